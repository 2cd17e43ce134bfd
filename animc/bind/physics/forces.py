"""Applies each force's law to the bodies and the pairs of copies that it acts on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from animc import limits
from animc.bind import outline_formulas
from animc.bind.entity import AppliedForce, BoundRecord, Entity, Site
from animc.bind.formulas.references import Reference
from animc.bind.formulas.signals import bind_signal, binder_for
from animc.bind.scope import Namespace
from animc.diagnostics import InputError, did_you_mean
from animc.expr import stateful_ops
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal
from animc.expr.state import is_within
from animc.expr.values import Point, Value, WrongKind, map_nodes, rotated
from animc.schema.forces import (
    BodyForce,
    ChargeForce,
    FieldForce,
    Force,
    PairForce,
    PointMass,
    Push,
    SpringForce,
)
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import AnyKey, Values
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys


class _End(NamedTuple):
    """One end of a spring."""

    mass: PointMass
    present: Node
    entity: Entity | None = None
    rows: Node | None = None  # set where the end is one of the entity's copies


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
        values: Any = self._force.values.by_name()
        values = {key: (stage.inside or stage.space).resolve_px(value) for key, value in values.items()}
        if name != "tension" and name not in values:
            raise WrongKind(f'"{self.name}" has no "{name}"', f"it has tension, {', '.join(values)}")
        if not is_within(site.scope.copies, stage.copies):
            raise WrongKind(
                f'each copy of "{stage.name}" has its own "{self.name}"', "read it inside that panel"
            )
        if name in values:
            return values[name]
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


def applied_forces(body: Entity) -> Iterator[AppliedForce]:
    """What each force of the scene adds to the body's acceleration."""
    for stage in body.root.subtree():
        for force in stage.parts(StageKeys.forces):
            # So that a division by zero in the law points at the force.
            origin = Formula.read("force", force.spec.span)._replace(text=_name(force))
            outer, body.graph.origin = body.graph.origin, origin
            try:
                pulls, arm = list(_accelerations(body, stage, force)), None
                if pulls:
                    arm = _arm(body, force)
                yield from (AppliedForce(_name(force), pull, arm) for pull in pulls)
            finally:
                body.graph.origin = outer


def _name(force: BoundRecord[Force]) -> str:
    return type(force.spec).__name__.lower().removesuffix("force")


def _arm(body: Entity, force: BoundRecord[Force]) -> Point | None:
    """From the body's centre of mass to where the force acts. A spring holds it by its `at`."""
    offset, values = outline_formulas.mass_offset(body), body.values
    if isinstance(force.spec, SpringForce):
        return offset and (-offset[0], -offset[1])
    if not (isinstance(force.spec, Push) and Push.at in force.values):
        return None
    (x, y), scale = body.space.resolve_px(force.values[Push.at]), values[ObjectSpec.scale]
    x, y = rotated((x * scale[0], y * scale[1]), values[ObjectSpec.rotation])
    return (x - offset[0], y - offset[1]) if offset else (x, y)


def _field(body: Entity, stage: Entity, force: ChargeForce) -> Value:
    """The field where the body is."""
    key = force.keys["field"]
    if (signal := force.get(key)) is None:
        raise InputError([])  # reported when the file was read
    scope = stage.scope_at(force.span).inner(dict(zip("xy", _mass(body).at, strict=True)), body.copies)
    assert isinstance(key.form, SignalForm)
    return bind_signal(signal, key.form, stage.site("forces.field", True, scope))


def _accelerations(body: Entity, stage: Entity, force: BoundRecord[Force]) -> Iterator[Point]:
    spec = force.spec
    values: Any = {name: body.space.resolve_px(value) for name, value in force.values.by_name().items()}
    if isinstance(spec, SpringForce):
        ends = _ends(stage, spec)
        for end, other in (ends, ends[::-1]):
            if end.entity is body:
                pull = spec.force_on(end.mass, other.mass, values)
                present = other.present & end.present
                yield map_nodes(
                    lambda part, end=end, present=present: _on_end(present.select(part, 0), end), pull
                )
    elif isinstance(spec, BodyForce) and body in (members := members_of(stage, spec)):
        if isinstance(spec, FieldForce):
            if spec.moves_groups_whole and any(group in members for group in body.groups_around()):
                return  # it falls with its group already
            down = body.space.direction(1)
            if isinstance(spec, ChargeForce):
                values["field"], down = _field(body, stage, spec), down * body.space.direction(0)
            yield spec.acceleration_of(_mass(body, absolute=False), values, down)
        elif isinstance(spec, PairForce):
            for member in members:
                if member.space is body.space and (member is not body or _is_many(body)):
                    yield _pair(spec, body, member, values)


def _is_many(entity: Entity) -> bool:
    """Whether one scene or one copy of a panel holds several of it."""
    return entity.copies is not entity.space.stage.copies


def require_effect(stage: Entity, force: Force) -> None:
    """Refuses a force that would do nothing."""
    if isinstance(force, SpringForce):
        acts, needs = any(end.entity and end.entity.is_body for end in _ends(stage, force)), ""
    else:
        assert isinstance(force, BodyForce)
        members = members_of(stage, force)
        acts, needs = any(member.is_body for member in members), ' and a "charge"' * force.on_charges
        if acts and isinstance(force, PairForce) and len(members) == 1 and not _is_many(members[0]):
            message = f'this force acts between two objects, and has only "{members[0].name}"'
            raise InputError(message, force.span, f'give a second object a "{_needed_key(force)}"')
    if not acts:
        raise InputError("this force has no body to act on", force.span, f'give an object a "mass"{needs}')


def _needed_key(force: BodyForce) -> AnyKey:
    return ObjectSpec.charge if force.on_charges else ObjectSpec.mass


def members_of(stage: Entity, force: BodyForce) -> list[Entity]:
    """The entities that a force of this stage acts on, or that exert it."""

    def takes_part(entity: Entity) -> bool:
        return entity.spec.has(ObjectSpec.charge) if force.on_charges else entity.is_body

    if not force.bodies:
        return [entity for entity in stage.subtree() if entity is not stage and takes_part(entity)]
    by_id = {entity.id: entity for entity in stage.root.subtree() if entity.id}
    members: list[Entity] = []
    for word in force.bodies:
        named = by_id.get(stage.full_name(word)) or by_id.get(word.text)
        if named is None:
            raise InputError(f'no object has the id "{word.text}"', word.span, did_you_mean(word.text, by_id))
        if not is_within(named.copies, stage.copies):
            message = f'the forces of a copied panel cannot act on "{word.text}", which is outside it'
            raise InputError(message, word.span, 'move the force to the "forces" of the scene')
        found = [named] if takes_part(named) else list(filter(takes_part, named.subtree()))
        if not found:
            raise InputError(
                f'this force cannot act on "{word.text}"', word.span, f'give it a "{_needed_key(force)}"'
            )
        members += [entity for entity in found if entity not in members]
    return members


def _mass(entity: Entity, absolute: bool = True, at_origin: bool = False) -> PointMass:
    """The entity as a point: its centre of mass, or its `at`."""
    values, zero = entity.values, entity.graph.number(0)
    x, y = outline_formulas.position(entity) if absolute else values[ObjectSpec.at]
    vx, vy = values[ObjectSpec.velocity] if entity.is_body else (zero, zero)
    if (offset := outline_formulas.mass_offset(entity)) and at_origin:
        vx, vy = vx + values[ObjectSpec.spin] * offset[1], vy - values[ObjectSpec.spin] * offset[0]
    elif offset:
        x, y = x + offset[0], y + offset[1]
    return PointMass((x, y), (vx, vy), values[ObjectSpec.mass], values[ObjectSpec.charge])


def _mapped(function: Callable[[Node], Node], mass: PointMass) -> PointMass:
    return PointMass(*map_nodes(function, tuple(mass)))


def _pair(force: PairForce, body: Entity, other: Entity, values: Values) -> Point:
    """The body's acceleration due to another entity, summed over that one's copies."""
    over = other.copies
    if over is None or not _is_many(other):
        pull = force.acceleration_of(_mass(body), _mass(other), values)
        return map_nodes(lambda part: other.present.select(part, 0), pull)
    count = other.values.get(ObjectSpec.count)
    if count is not None and count.constant is not None and body.copies:
        limits.require_within(
            count.constant, limits.INTERACTING_COPIES, "copies that act on each other", force.span
        )
    pull = force.acceleration_of(
        _mass(body), _mapped(lambda node: stateful_ops.each(node, over), _mass(other)), values
    )
    acts = stateful_ops.each(other.present, over)
    if other is body:
        row = stateful_ops.row(body.graph, over)
        acts &= stateful_ops.each(row, over).apply("!=", row)
    panel = body.space.stage.copies  # each copy of a panel is a world of its own
    return map_nodes(lambda part: stateful_ops.reduce("sum", acts.select(part, 0), over, panel), pull)


def _ends(stage: Entity, force: SpringForce) -> list[_End]:
    if len(force.between) != 2:
        raise InputError([])  # reported when the file was read
    return [_end(stage, signal) for signal in force.between]


def _end(stage: Entity, signal: Signal) -> _End:
    site, zero = stage.site("forces.between", follows_t=True), stage.graph.number(0)
    if isinstance(signal, Formula) and isinstance(
        found := binder_for(signal, site).value_or_namespace(signal.tree), Reference
    ):
        mass = _mapped(found.selected, _mass(found.entity, at_origin=True))
        return _End(mass, found.present(), found.entity, found.rows)
    point = bind_signal(signal, SignalForm(Kind.POINT), site)
    return _End(PointMass(point, (zero, zero), zero, zero), stage.graph.number(1))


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
