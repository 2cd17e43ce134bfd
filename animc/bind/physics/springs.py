"""The spring force: its two ends, its pull on each, and its id in formulas."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from animc.bind import outline_formulas
from animc.bind.entity import BoundRecord, Entity, Site
from animc.bind.formulas.references import Reference
from animc.bind.formulas.signals import bind_keeping_px, bind_signal, binder_for
from animc.bind.mechanics.targets import named_object, require_off_rim
from animc.bind.physics.point_masses import mapped_mass, point_mass
from animc.bind.scope import Namespace
from animc.diagnostics import InputError
from animc.expr import stateful_ops
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal
from animc.expr.state import is_within
from animc.expr.values import ADD_Z, Point, Value, Vector, WrongKind
from animc.schema.forces import Force, PointMass, SpringForce
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import Values
from animc.schema.mechanics.ends import OWN_POINT, EndSpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys


class _End(NamedTuple):
    """One end of a spring."""

    mass: PointMass
    present: Node
    entity: Entity | None = None
    rows: Node | None = None  # set where the end is one of the entity's copies
    own: Point | None = None  # its place in the entity's coordinates


class SpringName(Namespace):
    """A spring force, by its id."""

    def __init__(self, stage: Entity, force: BoundRecord[Force], name: str) -> None:
        self._stage, self._force, self.name = stage, force, name

    @property
    def example(self) -> str:
        return f"{self.name}.tension"

    def member(self, name: str, site: Site) -> Value:
        stage, spec = self._stage, self._force.spec
        assert isinstance(spec, SpringForce)
        space, lazies = stage.inside or stage.space, self._force.values.lazies
        if name != "tension" and name not in lazies:
            raise WrongKind(f'"{self.name}" has no "{name}"', f"it has tension, {', '.join(lazies)}")
        if not is_within(site.scope.copies, stage.copies):
            raise WrongKind(
                f'each copy of "{stage.name}" has its own "{self.name}"', "read it inside that panel"
            )
        if name in lazies:
            return space.resolve_px(lazies[name].get())
        values: Any = {key: space.resolve_px(lazy.get()) for key, lazy in lazies.items()}
        end, other = _ends(stage, spec)
        tension = (end.present & other.present).select(spec.tension(end.mass, other.mass, values), 0)
        if not is_within(site.scope.copies, tension.copies):
            raise WrongKind(f'"{self.name}" holds many copies', "read it in a key of those copies")
        return tension


def declare_force_ids(stage: Entity) -> None:
    for force in stage.parts(StageKeys.forces):
        if word := force.spec.get(SpringForce.id):
            with stage.binding.report.collecting():
                stage.top_scope_at(word.span).define(
                    word.text, SpringName(stage, force, word.text), word.span
                )


def _ends(stage: Entity, force: SpringForce) -> list[_End]:
    if len(force.between) != 2:
        raise InputError([])  # reported when the file was read
    ends = []
    for written in force.between:
        try:
            ends.append(_end(stage, written))
        except WrongKind as error:
            raise error.at(written.span) from None
    held = {len(end.mass.at) for end in ends if end.entity}
    if len(held) > 1 or any(held == {2} and end.mass.at[2:] and end.mass.at[2].constant != 0 for end in ends):
        raise InputError("one end of this spring is in a flat view, and one is not", force.span, ADD_Z)
    if held == {2}:  # a fixed end has three numbers wherever the scene also has a space
        ends = [
            end._replace(mass=end.mass._replace(at=end.mass.at[:2], velocity=end.mass.velocity[:2]))
            for end in ends
        ]
    return ends


def spring_ends(stage: Entity, force: SpringForce) -> list[Entity | None]:
    return [end.entity for end in _ends(stage, force)]


def _end(stage: Entity, written: Signal | EndSpec) -> _End:
    site, zero = stage.site("forces.between", follows_t=True), stage.graph.number(0)
    found, own = None, (zero, zero)
    if isinstance(written, EndSpec):
        found, at = named_object(stage, written.body, "forces.between"), written.get(EndSpec.at)
        if found is None or at is None:
            raise InputError("expected the id of one object", written.where(EndSpec.body))
        require_off_rim(found, written.span)
        own = found.entity.space.resolve_px(bind_keeping_px(at, OWN_POINT, site))
    elif isinstance(written, Formula):
        meaning = binder_for(written, site).value_or_namespace(written.tree)
        found = meaning if isinstance(meaning, Reference) else None
    if found:
        mass = mapped_mass(found.selected, point_mass(found.entity, own=own))
        return _End(mass, found.present(), found.entity, found.rows, own)
    assert not isinstance(written, EndSpec)
    point = bind_signal(written, SignalForm(Kind.POINT), site)
    return _End(PointMass(point, (zero,) * len(point), zero, zero), stage.graph.number(1))


def spring_pulls(
    body: Entity, stage: Entity, force: SpringForce, values: Values
) -> Iterator[tuple[Vector, Point | None]]:
    """The acceleration, and its lever arm, at each end that the body has."""
    ends = _ends(stage, force)
    for end, other in (ends, ends[::-1]):
        if end.entity is body and end.own:
            present = other.present & end.present
            pull = tuple(
                _on_end(present.select(part, 0), end) for part in force.force_on(end.mass, other.mass, values)
            )
            yield pull, outline_formulas.arm_to(body, end.own)


def _on_end(force: Node, end: _End) -> Node:
    """The acceleration of the end's entity, where many springs may pull at one body, or one at one copy."""
    body = end.entity
    assert body
    if end.rows is not None:
        assert body.copies
        if force.copies and not is_within(body.copies.parent, force.copies):
            force = stateful_ops.reduce("sum", stateful_ops.each(force, force.copies), force.copies, None)
        force = stateful_ops.row(body.graph, body.copies).apply("==", end.rows).select(force, 0)
    elif force.copies and not is_within(body.copies, force.copies):
        force = stateful_ops.reduce("sum", stateful_ops.each(force, force.copies), force.copies, body.copies)
    return force / body.values[ObjectSpec.mass]
