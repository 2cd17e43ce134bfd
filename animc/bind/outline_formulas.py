"""An object's outline as formulas, in the coordinates of its scene or panel, for edges and collisions."""

from __future__ import annotations

from typing import Any

from animc.bind.entity import Entity
from animc.bind.group_matrices import against_matrix, matrix_of
from animc.expr.graph import Node
from animc.expr.values import Point, WrongKind, rotated
from animc.schema.objects import CENTRE_OF_MASS, ObjectSpec


def origin(entity: Entity) -> Any:
    """Where the origin of the entity's coordinates lies. In a view with z, this and `position` have three."""
    found = entity.space.zero
    for group in entity.groups_around():
        if group.spec.is_rigid:
            hint = f"move it out of the group; an end on it is written {{body: {group.name}, at: [0, 0]}}"
            raise WrongKind(f'"{entity.name}" is only a part of the body "{group.name}"', hint)
        if matrix_of(group):
            message = f'"{entity.name}" is in a group with a "matrix", so it cannot meet what is outside'
            raise WrongKind(message, 'move it out of the group; for edges, you can also give it "bounds"')
        if any(
            map(group.spec.has, (ObjectSpec.rotation, ObjectSpec.spin, ObjectSpec.scale, ObjectSpec.rest_on))
        ):
            hint = 'move it out of the group; for edges, you can also give it "bounds" of its own'
            raise WrongKind("inside a turned or scaled group, an object cannot meet what is outside", hint)
        found = tuple(map(Node.__add__, found, group.values[ObjectSpec.at]))
    return found


def position(entity: Entity) -> Any:
    return tuple(map(Node.__add__, origin(entity), entity.values[ObjectSpec.at]))


def mass_offset(entity: Entity) -> Point | None:
    """From `at` to the centre of mass, where the two can differ."""
    own = entity.values.get(CENTRE_OF_MASS)
    if own is None or all(part.constant == 0 for part in own):
        return None
    return rotated(own, entity.values[ObjectSpec.rotation])


def centre_of_mass(entity: Entity) -> Any:
    at, offset = position(entity), mass_offset(entity)
    return (at[0] + offset[0], at[1] + offset[1]) if offset else at


def arm_to(entity: Entity, own: Point) -> Point | None:
    """From the centre of mass to a point in the entity's own coordinates, where the two can differ."""
    offset = mass_offset(entity)
    if all(part.constant == 0 for part in own):
        return offset and (-offset[0], -offset[1])
    if entity.space.has_depth:
        raise WrongKind('in a view with "z", a force acts at the middle of a body', 'remove its "at"')
    scale = entity.values[ObjectSpec.scale]
    x, y = rotated((own[0] * scale[0], own[1] * scale[1]), entity.values[ObjectSpec.rotation])
    return (x - offset[0], y - offset[1]) if offset else (x, y)


def center(entity: Entity) -> Point:
    """Its middle relative to `at`, before it is turned or scaled."""
    zero = entity.graph.number(0)
    return entity.spec.center(entity.values, entity.space.direction(1)) or (zero, zero)


def placed(entity: Entity, corner: Point) -> Point:
    """Where a point given about the entity's middle lies."""
    (middle_x, middle_y), (scale_x, scale_y) = center(entity), entity.values[ObjectSpec.scale]
    x, y = rotated(
        ((corner[0] + middle_x) * scale_x, (corner[1] + middle_y) * scale_y),
        entity.values[ObjectSpec.rotation],
    )
    at = position(entity)
    return at[0] + x, at[1] + y


def reach(entity: Entity, direction: Point) -> Node:
    """How far the outline extends from `at` along a unit vector."""
    spec, values, px = entity.spec, entity.values, entity.space.px
    scale = values[ObjectSpec.scale]
    if spec.keeps_proportions and px[0] is not px[1]:
        direction = direction[0], direction[1] * (px[1] / px[0])
    if not (spec.is_round and scale[0] is scale[1]):
        direction = rotated(direction, -values[ObjectSpec.rotation])
    direction = direction[0] * scale[0], direction[1] * scale[1]
    if spec.is_group:
        direction = against_matrix(entity, direction)
        reaches = [
            _along(child.values[ObjectSpec.at], direction) + reach(child, direction)
            for child in entity.children
            if not child.own_copies
        ]
        furthest = reaches.pop() if reaches else entity.graph.number(0)
        for other in reaches:
            furthest = furthest.apply("max", other)
        return furthest
    return _along(center(entity), direction) + spec.reach(values, direction)


def _along(point: Point, direction: Point) -> Node:
    return point[0] * direction[0] + point[1] * direction[1]
