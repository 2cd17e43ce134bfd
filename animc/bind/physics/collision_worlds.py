"""`collide`: the discs, carts and straight, fixed walls of a scene or panel that needs no mechanism."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from animc.bind import outline_formulas
from animc.bind.entity import Entity, Space
from animc.bind.mechanics.members import Members, require_few_interacting
from animc.bind.physics.edges import bounce_limits
from animc.bind.physics.system import Collider, CollisionWorld, WallSegment
from animc.diagnostics import InputError
from animc.expr.values import WrongKind
from animc.schema.objects import HITS, WALL_KEYS, ObjectSpec


def collision_world_of(space: Space) -> CollisionWorld | None:
    found: Members = space.members.get()
    members = [] if found.solves_collisions else found.colliding
    if not any(entity.is_body for entity in members):
        _refuse_idle_walls(members)
        return None
    if space.stage.copies:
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
    return (
        CollisionWorld(members[0].spec.where(ObjectSpec.collide), tuple(colliders), tuple(walls))
        if colliders
        else None
    )


def _refuse_idle_walls(walls: list[Entity]) -> None:
    for wall in walls:
        for key in WALL_KEYS:
            if wall.spec.has(key):
                hint = 'give a shape "rigid: true", or a circle a "velocity" and "collide: true"'
                raise InputError("there is no body that could collide with this", wall.spec.where(key), hint)


def _collider(body: Entity) -> Collider:
    spec, values = body.spec, body.values
    scale = values[ObjectSpec.scale]
    if spec.collider == "disc" and scale[0] is scale[1]:
        if body.space.stage.spec.stretched:
            raise WrongKind("circles cannot collide in a stretched view", 'remove "stretch"')
    elif spec.collider != "cart" or spec.has(ObjectSpec.rotation) or spec.has(ObjectSpec.spin):
        raise WrongKind(
            "this body cannot collide",
            'give it "rigid: true"; without that, only circles and unrotated rects do',
        )
    half = spec.half_size(values, scale)
    require_few_interacting(body)
    origin, center = outline_formulas.origin(body), outline_formulas.center(body)
    offset = [origin[axis] + center[axis] * scale[axis] for axis in (0, 1)]
    bounds = bounce_limits(body)
    state = tuple(node.data for node in (*values[ObjectSpec.at], *values[ObjectSpec.velocity], values[HITS]))
    shape = (*offset, *half, values[ObjectSpec.mass], values[ObjectSpec.restitution], *bounds, body.present)
    return Collider(body.copies, spec.collider == "cart", state, shape)


def _walls(entity: Entity) -> Iterator[WallSegment]:
    points = [outline_formulas.placed(entity, corner) for corner in entity.spec.wall(entity.values)]
    for start, end in pairwise(points):
        yield WallSegment(
            entity.copies, (*start, *end, entity.values[ObjectSpec.restitution], entity.present)
        )
