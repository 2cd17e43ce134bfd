"""`collide`: the discs, carts and walls of each scene or panel."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from animc import limits
from animc.bind import outline_formulas
from animc.bind.entity import Entity, Space
from animc.bind.physics.edges import sides_of
from animc.bind.physics.system import Collider, CollisionWorld, WallSegment
from animc.diagnostics import InputError
from animc.expr.state import NEVER
from animc.expr.values import WrongKind
from animc.schema.objects import HITS, ObjectSpec

_WHAT_COLLIDES = (
    "circles and unrotated rects collide as bodies; lines, rects and polygons that are not bodies are walls"
)


def collision_world_of(space: Space) -> CollisionWorld | None:
    members = [
        entity
        for entity in space.stage.subtree()
        if entity.parent and entity.space is space and entity.spec.get(ObjectSpec.collide)
    ]
    if members and space.stage.copies:
        hint = "write the panel out once for each copy, or copy the bodies inside one panel"
        raise InputError(
            "bodies cannot collide inside a copied panel", members[0].spec.where(ObjectSpec.collide), hint
        )
    colliders: list[Collider] = []
    walls: list[WallSegment] = []
    for entity in members:
        with entity.binding.report.collecting():
            try:
                if entity.is_body:
                    colliders.append(_collider(entity))
                else:
                    walls += _walls(entity)
            except WrongKind as error:
                raise error.at(entity.spec.where(ObjectSpec.collide)) from None
    if members and not any(entity.is_body for entity in members):
        hint = 'give a circle a "velocity" and "collide: true"'
        raise InputError(
            "there is no body that could collide with this", members[0].spec.where(ObjectSpec.collide), hint
        )
    return (
        CollisionWorld(members[0].spec.where(ObjectSpec.collide), tuple(colliders), tuple(walls))
        if colliders
        else None
    )


def _collider(body: Entity) -> Collider:
    spec, values, graph = body.spec, body.values, body.graph
    scale = values[ObjectSpec.scale]
    if spec.collider == "disc" and scale[0] is scale[1]:
        if body.space.stage.spec.stretched:
            raise WrongKind("circles cannot collide in a stretched view", 'remove "stretch"')
    elif spec.collider != "cart" or spec.has(ObjectSpec.rotation) or spec.has(ObjectSpec.spin):
        raise WrongKind("this body cannot collide", _WHAT_COLLIDES)
    half = spec.half_size(values, scale)
    count = values.get(ObjectSpec.count)
    if count is not None and count.constant is not None:
        limits.require_within(
            count.constant,
            limits.INTERACTING_COPIES,
            "copies that act on each other",
            spec.where(ObjectSpec.count),
        )
    origin, center = outline_formulas.origin(body), outline_formulas.center(body)
    offset = [origin[axis] + center[axis] * scale[axis] for axis in (0, 1)]
    bounds = [graph.number(sign * NEVER) for sign in (-1, 1, -1, 1)]
    for side in sides_of(body):
        if side.action == "bounce":
            bounds[2 * side.axis + (side.outward > 0)] = side.wall + origin[side.axis]
    state = tuple(node.data for node in (*values[ObjectSpec.at], *values[ObjectSpec.velocity], values[HITS]))
    shape = (*offset, *half, values[ObjectSpec.mass], values[ObjectSpec.restitution], *bounds, body.present)
    return Collider(body.copies, spec.collider == "cart", state, shape)


def _walls(entity: Entity) -> Iterator[WallSegment]:
    points = [outline_formulas.placed(entity, corner) for corner in entity.spec.wall(entity.values)]
    if not points:
        raise WrongKind(
            "this cannot be a wall", f'{_WHAT_COLLIDES}; for a round peg, use a polygon with many "sides"'
        )
    moving = {slot for point in points for node in point for slot in node.reads if slot.varies}
    if moving.difference(entity.space.px_slots):
        raise WrongKind(
            "a wall must stay in place", 'for something that moves, use a rect with a large "mass"'
        )
    for start, end in pairwise(points):
        yield WallSegment(
            entity.copies, (*start, *end, entity.values[ObjectSpec.restitution], entity.present)
        )
