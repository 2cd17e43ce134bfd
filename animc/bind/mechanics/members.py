"""Which objects of a scene or panel collide, and which bodies the mechanics solver moves."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from animc.bind import outline_formulas
from animc.bind.entity import Entity, Space
from animc.bind.formulas.references import Reference
from animc.bind.formulas.signals import binder_for
from animc.bind.mechanics import results
from animc.bind.mechanics.records import Named
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal, Unreadable
from animc.expr.values import WrongKind, nodes_of
from animc.schema.mechanics.apparatus import EndSpec, FreeBodySpec, HingeSpec, LinkSpec, PulleySpec
from animc.schema.objects import ObjectSpec

_ONLY_SOLVED = (ObjectSpec.friction, ObjectSpec.rest_on)


def named_object(entity: Entity, signal: Signal | None, key: str) -> Reference | None:
    """The object that a value of the entity's key names, if it names one."""
    if signal is None or isinstance(signal, Unreadable):
        raise InputError([])  # reported when the file was read
    if not isinstance(signal, Formula):
        return None
    with binder_for(signal, entity.site(key, True, entity.scope_at(signal.span))).as_origin() as binder:
        try:
            found = binder.value_or_namespace(signal.tree)
        except WrongKind as error:
            raise error.at(signal.span) from None
    if (
        isinstance(found, Reference)
        and found.entity.space is not entity.space
        and not entity.spec.shows_forces
    ):
        message = f'"{found.name}" is in another panel, or is pinned to the screen'
        raise InputError(message, signal.span, "put the two side by side in one list of objects")
    return found if isinstance(found, Reference) else None


def required_object(entity: Entity, signal: Signal | None, key: str) -> Reference:
    if found := named_object(entity, signal, key):
        return found
    assert signal
    raise InputError("expected the id of an object", signal.span, "write one such as ramp or box[0]")


def named(entity: Entity) -> Named:
    return Named(entity.identity, entity.name, entity.spec.span, entity.copies, entity.present)


def changes(entity: Entity, *values: Any) -> bool:
    """Whether any of the values can change during the run."""
    slots = {slot for node in nodes_of(values) for slot in node.reads if slot.varies}
    return bool(slots.difference(entity.space.px_slots))


def frozen(entity: Entity, name: str, node: Node) -> Node:
    """The value that the node has when the entity is born."""
    if node.op == "constant":
        return node
    return entity.graph.read(entity.binding.system.variable(entity.slot(name, varies=False), node))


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
        self._supports = set(_targets(entities, ObjectSpec.rest_on).values())
        self.colliding = [one for one in entities if self._collides(one)]
        solved = {one for one in entities if one.spec.is_rigid} | set(self.tracks)
        solved.update(chain.from_iterable(map(joined_by, self.joints)))
        diagrams = [one for one in space.stage.root.subtree() if one.spec.shows_forces]
        shown = _targets(diagrams, FreeBodySpec.of).values()
        solved.update(one for one in shown if one in self.colliding or one.spec.bounces_off_edges)
        solved.update(one for one in self.colliding if any(map(one.spec.has, _ONLY_SOLVED)))
        self.solves_collisions = any(one.is_body for one in self.colliding) and any(
            one in solved or not (one.is_body or _is_plain_wall(one)) for one in self.colliding
        )
        if self.solves_collisions:
            solved.update(self.colliding)
        self.bodies = [one for one in entities if one.is_body and one in solved]
        self._solved = set(self.bodies)
        self.solution = space.stage.graph.slot("the solved forces") if self.bodies or self.joints else None

    def solves(self, entity: Entity) -> bool:
        return entity in self._solved

    def result(self, entity: Entity, *what: str | int) -> Node:
        """See `results.result`."""
        assert self.solution
        return results.result(entity.graph, self.solution, entity.identity, entity.copies, *what)

    def _collides(self, entity: Entity) -> bool:
        spec = entity.spec
        if any(group.spec.is_rigid for group in entity.groups_around()):
            return False  # it is a part of that body
        if spec.was_read(ObjectSpec.collide):
            return spec.get(ObjectSpec.collide)
        if spec.is_rigid or spec.has(ObjectSpec.rest_on) or spec.is_wall or entity in self._supports:
            return True
        return spec.has(ObjectSpec.friction) and not (entity in self.tracks or entity in self.tracks.values())


def _targets(entities: list[Entity], key: str) -> dict[Entity, Entity]:
    found = {}
    for entity in entities:
        if signal := entity.spec.given.get(key):
            with entity.binding.report.collecting():
                found[entity] = required_object(entity, signal, key).entity
    return found


def joined_by(joint: Entity) -> Iterator[Entity]:
    spec = joint.spec
    for end in spec.between if isinstance(spec, LinkSpec) else map(spec.get, (HingeSpec.body, HingeSpec.to)):
        with joint.binding.report.collecting():
            if end and (
                found := named_object(joint, end.body if isinstance(end, EndSpec) else end, "between")
            ):
                yield found.entity


def _is_plain_wall(entity: Entity) -> bool:
    """Whether it is straight and stays in place."""
    try:
        points = tuple(outline_formulas.placed(entity, corner) for corner in entity.spec.wall(entity.values))
    except WrongKind:
        return False
    return bool(points) and not changes(entity, points)
