"""The entry point of binding: a Document to a Plan, with all of its mistakes reported together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from typing import Any

from animc import limits
from animc.bind.declarations import Declarations
from animc.bind.entity import Binding, BoundRecord, Entity
from animc.bind.formulas.macros import share_macros
from animc.bind.lazy import Lazy
from animc.bind.lints import lint
from animc.bind.physics.collision_worlds import collision_world_of
from animc.bind.physics.copies import add_copies
from animc.bind.physics.edges import edge_events
from animc.bind.physics.events import bind_event
from animc.bind.physics.forbidden_reads import require_simulable
from animc.bind.physics.forces import require_effect
from animc.bind.physics.models import check_functions
from animc.bind.physics.system import Event, System
from animc.bind.placement import require_few_labels
from animc.bind.plan import Plan, Settings, unlink
from animc.bind.timing import can_end_early, exact_dt, require_few_steps
from animc.diagnostics import InputError, Report, Span
from animc.expr.state import Slot
from animc.expr.times import exact
from animc.expr.values import WrongKind, nodes_of
from animc.schema.document import Document, ParamSpec
from animc.schema.keys import AnyKey, NumberKey, SignalKey
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.stages import StageKeys, ViewSpec


def bind(document: Document, report: Report) -> Plan:
    """The plan of a scene. It raises with everything in the report, if that has any error."""
    # That a variable with a real start is complex shows only in its equation, which needs it bound first.
    complex_variables: set[int] = set()
    take_back = report.checkpoint()
    while (plan := _bind(document, report, complex_variables)) is None:
        take_back()
    return plan


def _bind(document: Document, report: Report, complex_variables: set[int]) -> Plan | None:
    """None if more variables turn out to be complex."""
    binding = Binding(document, report)
    binding.complex_variables, known = complex_variables, len(complex_variables)
    declared = Declarations(binding, bind)
    scene = declared.scene
    entities = list(scene.subtree())

    @contextmanager
    def attempt(span: Span | None) -> Iterator[None]:
        with report.collecting():
            try:
                yield
            except WrongKind as error:
                raise error.at(span) from None
            except RecursionError:
                hint = "define each name before those that use it"
                raise InputError("too many names build on one another here", span, hint) from None

    settings = None
    with attempt(document.span):
        settings = _settings(scene)
    for word, param in document.params:
        with attempt(word.span):
            declared.require_declared_kind(word, param)
    for lazy in _all_lazies(entities):
        with attempt(lazy.span):
            lazy.get()
    for entity in entities:
        check_functions(entity)
        with attempt(entity.spec.span):
            _require_order(entity)
            require_few_labels(entity)
    for item in declared.stateful:
        with attempt(item.entity.spec.span):
            item.add_to_system()
    if len(complex_variables) > known:
        unlink(scene)
        return None
    for entity in entities:
        with attempt(entity.spec.span):
            add_copies(entity)
    _add_events(entities, attempt)
    for grid in binding.grids.values():
        from animc.bind.grids.equations import add_grid

        with attempt(grid.spec.span):
            add_grid(grid)
    storyboard = None
    with attempt(document.where(Document.steps)):
        if steps := declared.steps:
            binding.system.events[:0] = steps.events()
            storyboard = steps.storyboard()
            if binding.optics:
                binding.optics.presences.settle(storyboard)
    for entity in entities:
        for force in entity.parts(StageKeys.forces):
            with attempt(force.spec.span):
                require_effect(entity, force.spec)
        if entity.inside:
            with attempt(entity.spec.span):
                _require_window(entity)
                binding.system.collision_worlds += filter(None, [collision_world_of(entity.inside)])
                if entity.inside.members.get().solution and not report.failed:
                    from animc.bind.mechanics.mechanisms import mechanism_of

                    binding.system.mechanisms.append(mechanism_of(entity.inside, declared.joints))
    if declared.circuit_parts and not report.failed:
        from animc.bind.circuits.declaration import circuit_of

        with attempt(document.span):
            binding.system.circuits.append(circuit_of(declared.circuit_parts, declared.circuit_solution))
    if not report.failed:
        with attempt(document.span):
            require_simulable(scene)
            _order_starts(binding.system)
            report.extend(lint(scene))
            share_macros(binding)
    if report.failed:
        unlink(scene)
    report.raise_errors()
    assert settings
    params = {name: binding.changes.at_first(lazy.get()) for name, lazy in declared.params.items()}
    return Plan(settings, scene, params, storyboard)


def _settings(scene: Entity[Document]) -> Settings:
    spec = scene.spec

    def number(key: SignalKey[Any, Any, Any], part: int = 0) -> float:
        return list(nodes_of(scene.values[key]))[part].data

    size = round(number(Document.size)), round(number(Document.size, 1))
    duration, hold, fps = (exact(number(key)) for key in (Document.duration, Document.hold, Document.fps))
    settings = Settings(
        size, duration, hold, fps, exact_dt(scene), spec.integrator, number(Document.tolerance)
    )
    report = scene.binding.report
    with report.collecting():
        limits.require_within(max(size), limits.SIDE_PX, "px on a side", spec.where(Document.size))
    frames = (number(Document.duration) + number(Document.hold)) * number(Document.fps)
    cause: AnyKey
    cause, hint = Document.duration, "lower the duration or fps"
    if not spec.has(cause):
        cause, hint = Document.steps, 'make the steps shorter; a long run needs a "speed", such as "3 days"'
        if not spec.has(cause) and spec.has_records:
            cause, hint = Document.data, 'give the record a higher "rate", or write a "duration"'
    limits.require_within(frames - 1e-6, limits.FRAMES, "frames", spec.where(cause), hint)
    if not (spec.has(Document.clock) or spec.has_runs or can_end_early(scene)):  # or only the run can tell
        end = Document.simulate if spec.has(Document.simulate) else Document.duration
        require_few_steps(spec, number(end) / number(Document.dt))
    return settings


def _all_lazies(entities: list[Entity]) -> Iterator[Lazy[Any]]:
    """Everything that can be bound, so that even what nothing uses is checked. Colours come first."""
    yield entities[0].binding.theme
    yield from (entity.inside.palette for entity in entities if entity.inside)
    for entity in entities:
        yield from (meaning for meaning in entity.names.values() if isinstance(meaning, Lazy))
        for record in entity.records():
            yield from record.values.lazies.values()
    yield from (entity.diagram for entity in entities if entity.spec.shows_forces)
    if optics := entities[0].binding.optics:
        yield from optics.lazies()


def _add_events(entities: list[Entity], attempt: Callable[[Span], Any]) -> None:
    written: list[Event] = []
    edges: list[Event] = []
    for entity in entities:
        for place, event in enumerate(entity.spec.events):
            with attempt(event.span):
                if entity.cells:
                    from animc.bind.grids.events import bind_grid_event

                    written += bind_grid_event(entity, event, place)
                else:
                    written.append(bind_event(entity, event, place))
        if entity.is_body:
            with attempt(entity.spec.where(ObjectSpec.edges)):
                edges += edge_events(entity)
        if entity.field_sides:
            from animc.bind.physics.field_edges import crossing_events

            edges += crossing_events(entity)
    system, graph = entities[0].binding.system, entities[0].graph
    system.events = sorted(written, key=lambda event: event.span.position()) + edges
    # What rests on a fixed floor is held by it, so that no stage of a step sees it falling.
    floors = [event.contact for event in system.events if event.contact and not event.contact.moves]
    for floor in floors:
        for place, motion in enumerate(system.motions):
            if motion.position is floor.position:
                held = graph.read(floor.resting) & (floor.side * motion.acceleration < 0)
                system.motions[place] = motion._replace(acceleration=held.select(0, motion.acceleration))


def _require_order(entity: Entity) -> None:
    """Refuses an object that ends before it starts, and a slider that does."""
    pairs: list[tuple[BoundRecord, NumberKey, NumberKey, str]] = [
        (param, ParamSpec.min, ParamSpec.max, "swap them") for param in entity.parts(Document.params)
    ]
    pairs.append((entity, ObjectSpec.start, ObjectSpec.end, '"end" is a time in the video, not a duration'))
    for record, first, last, hint in pairs:
        values = record.values
        if first in values and last in values and (values[last] < values[first]).constant:
            raise InputError(f'"{last}" is less than "{first}"', record.spec.where(last), hint)


def _require_window(stage: Entity) -> None:
    """Refuses a view or an area that is empty."""
    assert stage.inside
    for axis in (0, 1, 2):
        written, view = stage.inside.written_range(axis), stage.part(StageKeys.view)
        if view and written and written[0].apply("==", written[1]).constant:
            raise InputError(
                "this range is empty",
                view.spec.where((ViewSpec.x, ViewSpec.y, ViewSpec.z)[axis]),
                "its two ends must differ",
            )
    if any((side <= 0).constant for side in stage.inside.size):
        raise InputError(
            "this area is empty", stage.spec.where(AreaKeys.area), "write [left, top, width, height]"
        )
    if stage.parent and any((side <= 1).constant for side in stage.inside.size):
        hint = "an area is in px; for half of the screen, write 50%"
        raise InputError("this area is too small to see", stage.spec.where(AreaKeys.area), hint)


def _order_starts(system: System) -> None:
    """Sorts the starting values so that each comes after those that it reads."""
    needs: dict[Slot, list[Slot]] = {
        slot: sorted(start.reads.intersection(system.starts), key=lambda other: other.index)
        for slot, start in system.starts.items()
    }
    try:
        system.starts = {slot: system.starts[slot] for slot in TopologicalSorter(needs).static_order()}
    except CycleError as error:
        loop: list[Slot] = error.args[1][::-1]
        names = " → ".join(slot.name for slot in loop)
        message = f"the starting value of {loop[0].name} depends on itself: {names}"
        raise InputError(message, loop[0].span, "give one of them a start of its own") from None
