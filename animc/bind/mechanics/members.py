"""Which objects of a scene or panel collide, and which bodies the mechanics solver moves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from animc import limits
from animc.bind import outline_formulas
from animc.bind.entity import Entity, Space
from animc.bind.mechanics.targets import neighbour, required_object
from animc.bind.physics.force_members import members_of
from animc.bind.physics.forces import field_at
from animc.expr.graph import Node, walk
from animc.expr.signal import Signal
from animc.expr.values import WrongKind, nodes_of
from animc.schema.document import Document
from animc.schema.forces import ChargeForce, Magnetic
from animc.schema.mechanics.apparatus import FreeBodySpec, HingeSpec, LinkSpec, PulleySpec, RopeSpec
from animc.schema.mechanics.ends import EndSpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys

if TYPE_CHECKING:
    from animc.bind.mechanics.records import Owner

_FEW = 32  # copies; as many as the exact solver moves at once
_ONLY_SOLVED = (ObjectSpec.friction, ObjectSpec.rest_on)
_JUMPS = ("<", "<=", "floor", "sign")


def named(entity: Entity) -> Owner:
    from animc.bind.mechanics.records import Owner

    return Owner(entity.identity, entity.name, entity.spec.span, entity.copies, entity.present)


def changes(entity: Entity, *values: Any) -> bool:
    """Whether any of the values can change during the run."""
    slots = {slot for node in nodes_of(values) for slot in node.reads if slot.varies}
    return bool(slots.difference(entity.space.px_slots))


def frozen(entity: Entity, name: str, node: Node) -> Node:
    """The value that the node has when the entity is born."""
    if node.op == "constant":
        return node
    return entity.graph.read(entity.binding.system.variable(entity.slot(name, varies=False), node))


def require_few_interacting(body: Entity) -> None:
    what, span = "copies that act on each other", body.spec.where(ObjectSpec.count)
    limits.require_within(body.constant_count or 0, limits.INTERACTING_COPIES, what, span)


def members_of_space(entity: Entity) -> Members:
    space = entity.space.stage.inside
    assert space
    return space.members.get()


class Members:
    """Collisions stay with the solver of `simulate/contacts` unless something needs more than it can do."""

    def __init__(self, space: Space) -> None:
        entities = [one for one in space.stage.subtree() if one.parent and one.space is space]
        self.joints = [one for one in entities if isinstance(one.spec, LinkSpec | HingeSpec)]
        self.pulleys = [one for one in entities if isinstance(one.spec, PulleySpec)]
        self.tracks = _targets(entities, ObjectSpec.track)
        self.supports = _targets(entities, ObjectSpec.rest_on)
        self.joined = {body for joint in self.joints for body in joined_by(joint)}
        hoists = [one for one in self.joints if one.spec.has(RopeSpec.over)]
        self.hanging = {body for rope in hoists for body in joined_by(rope)}
        self.carrying = {one for rope in hoists for one in _named(rope, rope.spec.get(RopeSpec.over), "over")}
        self.colliding = [one for one in entities if self._collides(one)]
        solved = {one for one in entities if one.spec.is_rigid} | set(self.tracks) | self.joined
        diagrams = [one for one in space.stage.root.subtree() if one.spec.shows_forces]
        shown = _targets(diagrams, FreeBodySpec.of).values()
        solved.update(one for one in shown if one in self.colliding or one.spec.bounces_off_edges)
        solved.update(one for one in self.colliding if any(map(one.spec.has, _ONLY_SOLVED)))
        self.solves_collisions = any(one.is_body for one in self.colliding) and any(
            one in solved or not (one.is_body or _is_plain_wall(one)) for one in self.colliding
        )
        if self.solves_collisions:
            solved.update(self.colliding)
        solved.update(set(_charges_to_solve(space)).difference(self.colliding))
        self.bodies = [one for one in entities if one.is_body and one in solved]
        self._solved = set(self.bodies)
        self.solution = space.stage.graph.slot("the solved forces") if self.bodies or self.joints else None

    def solves(self, entity: Entity) -> bool:
        return entity in self._solved

    def result(self, entity: Entity, *what: str | int) -> Node:
        """See `results.result`."""
        from animc.bind.mechanics import results

        assert self.solution
        return results.result(entity.graph, self.solution, entity.identity, entity.copies, *what)

    def _collides(self, entity: Entity) -> bool:
        spec = entity.spec
        if any(group.spec.is_rigid for group in entity.groups_around()):
            return False  # it is a part of that body
        if spec.was_read(ObjectSpec.collide):
            return spec.get(ObjectSpec.collide)
        if spec.is_rigid or spec.has(ObjectSpec.rest_on) or spec.is_wall or entity in self.supports.values():
            return True
        return spec.has(ObjectSpec.friction) and not (entity in self.tracks or entity in self.tracks.values())


def _targets(entities: list[Entity], key: str) -> dict[Entity, Entity]:
    found = {}
    for entity in entities:
        if signal := entity.spec.given.get(key):
            with entity.binding.report.collecting():
                found[entity] = required_object(entity, signal, key).entity
    return found


def _named(joint: Entity, signals: Iterable[Signal | None], key: str) -> Iterator[Entity]:
    for signal in filter(None, signals):
        with joint.binding.report.collecting():
            if found := neighbour(joint, signal, key):
                yield found.entity


def joined_by(joint: Entity) -> Iterator[Entity]:
    spec = joint.spec
    if isinstance(spec, LinkSpec):
        return _named(
            joint, (end.body if isinstance(end, EndSpec) else end for end in spec.between), "between"
        )
    return _named(joint, map(spec.get, (HingeSpec.body, HingeSpec.to)), "body")


def _charges_to_solve(space: Space) -> Iterator[Entity]:
    """Fixed steps cannot find when a charge crosses a field's edge, and let its circling fall behind."""
    scene = space.stage.root
    for stage in () if space.has_depth or scene.spec.has(Document.integrator) else space.stage.outwards():
        for force in (one.spec for one in stage.parts(StageKeys.forces) if isinstance(one.spec, ChargeForce)):
            with scene.binding.report.collecting(), suppress(WrongKind):  # the force reports that itself
                for body in members_of(stage, force):
                    if body.space is space and _is_solvable(body):
                        place = {node.data for node in body.values[ObjectSpec.at]}
                        parts = walk(list(nodes_of(field_at(body, stage, force))))
                        has_edge = any(
                            part.op in _JUMPS and not place.isdisjoint(part.reads) for part in parts
                        )
                        if has_edge or (isinstance(force, Magnetic) and _is_few(body)):
                            yield body


def _is_few(body: Entity) -> bool:
    """A beam or a plasma is far quicker as arrays."""
    own = body.own_copies
    return body.copies is None or (
        own is not None and own.parent is None and 0 < (body.constant_count or 0) <= _FEW
    )


def _is_solvable(body: Entity) -> bool:
    """Whether the solver can take it, though nothing written on it asks for that."""
    return (
        body.is_body
        and not body.spec.bounces_off_edges
        and (body.constant_count or 0) <= limits.INTERACTING_COPIES
        and not changes(body, body.values[ObjectSpec.mass], outline_formulas.origin(body))
    )


def _is_plain_wall(entity: Entity) -> bool:
    """Whether it is straight and stays in place."""
    try:
        points = tuple(outline_formulas.placed(entity, corner) for corner in entity.spec.wall(entity.values))
    except WrongKind:
        return False
    return bool(points) and not changes(entity, points)
