"""Binds events to triggers and assignments."""

from __future__ import annotations

from collections.abc import Iterator

from animc import limits
from animc.bind.entity import Entity, Site
from animc.bind.formulas.references import Reference, own_value
from animc.bind.formulas.signals import ANY, bind_signal, binder_for
from animc.bind.physics.conditions import find_contact, margin_of, tests_one_instant, tie_of
from animc.bind.physics.copies import is_alive
from animc.bind.physics.system import Assignment, Condition, Event, Timer
from animc.diagnostics import InputError
from animc.expr import stateful_ops
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal
from animc.expr.state import NEVER, Slot, is_within
from animc.expr.times import exact
from animc.expr.values import Value, WrongKind, alike, describe, is_wider, nodes_of, shaped_like
from animc.schema.document import Document
from animc.schema.dynamics import EventSpec
from animc.schema.forms import SignalForm, Word
from animc.schema.keys import AnyKey


def counter(entity: Entity, name: str) -> Slot:
    """A new variable that starts at 0."""
    return entity.binding.system.variable(entity.slot(name), entity.graph.number(0))


def condition_of(entity: Entity, condition: Node, resting: Slot | None = None) -> Condition:
    active = is_alive(entity)
    if resting:
        active &= ~entity.graph.read(resting)
    return Condition(active & condition, active.select(margin_of(condition), -1), counter(entity, "status"))


def removal(entity: Entity) -> tuple[Assignment, ...]:
    """The assignments that remove the entity, or the copy that fires."""
    graph = entity.graph
    if entity.death:
        return (Assignment(entity.death, graph.t),)
    assert entity.removed
    halted = (slot for one in entity.subtree() if one.copies is entity.copies for slot in one.velocities)
    halts = (Assignment(slot, graph.number(0)) for slot in halted)
    return Assignment(entity.removed, graph.number(1)), *halts


def bind_event(entity: Entity, spec: EventSpec, place: int) -> Event:
    graph, report = entity.graph, entity.binding.report
    firings = counter(entity, "firings")

    def site(key: str) -> Site:
        firing = None if key == EventSpec.at else graph.read(firings)
        return entity.site(f"events[{place}].{key}", True, entity.scope_at(spec.span), firing)

    values: dict[AnyKey, Node] = {}
    for key in spec.keys.values():
        if isinstance(key.form, SignalForm) and key in spec.given:
            with report.collecting():
                values[key] = bind_signal(spec.given[key], key.form, site(key))
    if spec.together and not (entity.copies or entity.cells):
        hint = 'put the event on the object with "count" or "emit", or remove this'
        report.error('"together" is for an event of copies', spec.where(EventSpec.together), hint)
    steps = []
    for number, entries in enumerate(spec.set):
        assignments: list[Assignment] = []
        for word, signal in entries:
            with report.collecting():
                fresh = list(assignments_of(word, signal, site(f"set[{number}].{word.text}")))
                if {(new.slot, new.row) for new in fresh} & {(old.slot, old.row) for old in assignments}:
                    hint = 'keep one, or write "set" as a list, whose items are assigned in order'
                    raise InputError(f'this sets "{word.text}" a second time', word.span, hint)
                if spec.together and entity.copies:
                    _require_own(entity, word, fresh)
                assignments += fresh
        steps.append(tuple(assignments))
    if spec.remove:
        if entity.parent is None:
            raise InputError(
                "the scene cannot be removed", spec.where(EventSpec.remove), "put this event on an object"
            )
        steps.append(removal(entity))

    event_id = entity.full_name(spec.id) if spec.id else None
    name = f'the event "{event_id}"' if event_id else "this event"
    event = Event(
        name, spec.span, entity.copies, firings, guard=values.get(EventSpec.if_), steps=tuple(steps)
    )
    event = event._replace(
        stop=spec.stop, pause=values.get(EventSpec.pause), id=event_id, together=spec.together
    )
    if EventSpec.when in values:
        if tests_one_instant(entity, values[EventSpec.when]):
            hint = 'write < or > in place of ==, as in y < 0; for a time, write "at"'
            report.warn(
                "a value that moves may step past this without ever equalling it",
                spec.where(EventSpec.when),
                hint,
            )
        contact = find_contact(entity, values[EventSpec.when], event.steps)
        trigger = condition_of(entity, values[EventSpec.when], contact.resting if contact else None)
        return event._replace(
            condition=trigger._replace(tie=tie_of(entity, values[EventSpec.when])), contact=contact
        )
    if EventSpec.at in values:
        due = entity.binding.system.variable(
            entity.slot("due"), (values[EventSpec.at] < entity.birth).select(NEVER, values[EventSpec.at])
        )
        return event._replace(timer=Timer(due, graph.number(NEVER), is_alive(entity)))
    if EventSpec.every in values:
        return event._replace(timer=_repeating(entity, spec, values[EventSpec.every], firings))
    raise InputError([])  # what is wrong with its trigger has been reported


def _require_own(entity: Entity, word: Word, assignments: list[Assignment]) -> None:
    """Of several copies that set one variable at once, all but one would be lost."""
    if any(one.row or one.slot.copies is not entity.copies for one in assignments):
        hint = (
            f"let each read the others, as in v: {entity.id or 'cell'}[index - 1].v, and count with sum(...)"
        )
        message = f'copies that fire "together" set only their own variables, and "{word.text}" is not one'
        raise InputError(message, word.span, hint)


def _repeating(entity: Entity, spec: EventSpec, interval: Node, firings: Slot) -> Timer:
    graph = entity.graph
    due = entity.binding.system.variable(entity.slot("due"), entity.birth + interval)
    number = graph.read(firings) + 1
    if interval.constant is not None:
        per_step = entity.root.values[Document.dt].data / interval.constant
        limits.require_within(
            per_step, limits.FIRINGS_PER_STEP, "firings in one step", spec.where(EventSpec.every)
        )
        fraction = exact(interval.constant)
        # Multiplied, not added up, so that the thousandth firing is as exact as the first.
        following = entity.birth + number * float(fraction.numerator) / float(fraction.denominator)
    else:
        following = graph.read(due) + interval if interval.varies else entity.birth + number * interval
    return Timer(due, following, is_alive(entity))


def assignments_of(word: Word, signal: Signal, site: Site) -> Iterator[Assignment]:
    try:
        target, row = _target(Formula.read(word.text, word.span), site)
    except WrongKind as error:
        raise error.at(word.span) from None
    binding, graph, own = site.scope.entity.binding, site.graph, site.scope.copies
    if not all(
        node.op == "slot" and node.data in binding.system.starts and node.data.varies
        for node in nodes_of(target)
    ):
        if binding.report.failed and all(node.op == "slot" for node in nodes_of(target)):
            return  # a variable whose own mistake has been reported
        hint = "events set a body's at, velocity and spin, and model variables, which start like n(0): 0"
        raise InputError(f'"{word.text}" is not a variable, so it cannot be set', word.span, hint)
    value = bind_signal(signal, ANY, site)
    try:
        value = shaped_like(alike(value, target)[0] if binding.has_depth else value, target)
    except WrongKind:
        hint = f"start it as a complex number, like {word.text}(0): 1 + 0i"
        message = f"this is {describe(value)}, but {word.text} is {describe(target)}"
        raise InputError(message, signal.span, hint if is_wider(value, target) else None) from None
    for node, part in zip(nodes_of(target), nodes_of(value), strict=True):
        slot = node.data
        if slot.copies and slot.copies.is_grid and slot.copies is not own:
            hint = f'put the event on "{slot.copies.name}" itself; it can read all that is outside'
            raise InputError("only a grid's own events can set its cells", word.span, hint)
        which = row
        if row is None and slot.copies not in (None, own):
            which = stateful_ops.row(graph, slot.copies)
        yield Assignment(slot, graph.lift(part, own), which and graph.lift(which, own))


def _target(formula: Formula, site: Site) -> tuple[Value, Node | None]:
    """What is set, and for a target such as bar[j].v, in which copy."""
    binder, tree, members = binder_for(formula, site), formula.tree, []
    while tree.kind == "member":
        members.append(tree.value)
        tree = tree.parts[0]
    owner = binder.value_or_namespace(tree)
    while isinstance(owner, Reference) and members and (inner := owner.inner(members[-1])):
        owner, members = inner, members[:-1]
    if not (isinstance(owner, Reference) and members):
        return binder.value(formula.tree), None
    if owner.rows is None and not is_within(site.scope.copies, owner.entity.copies):
        hint = f"set one, as in {owner.name}[0].{members[-1]}, or put the event on {owner.name} itself"
        raise WrongKind(f'"{owner.name}" has many copies', hint)
    target = own_value(owner.entity, members.pop())
    for name in reversed(members):
        if not (isinstance(target, tuple) and name in ("x", "y", "z")[: len(target)]):
            raise WrongKind(f'{describe(target)} has no "{name}"')
        target = target["xyz".index(name)]
    return target, owner.rows
