"""Where things lie in a view with `z`, as formulas, for what needs that before any frame exists."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any

from animc import portable_math
from animc.bind.entity import Entity
from animc.bind.group_matrices import matrix_of
from animc.expr.functions import dot, length, unit
from animc.expr.graph import Node
from animc.expr.values import Vector, WrongKind
from animc.geometry.space.affine import turn_rows
from animc.schema.objects import ObjectSpec
from animc.schema.space.keys import InSpace, SpaceExtent


def in_parent(entity: Entity, point: Vector, value_of: Callable[[Any], Any] | None = None) -> Vector:
    """A point in the entity's own coordinates, in those of its `at`. `value_of` reads its keys."""
    graph, value_of = entity.graph, value_of or entity.values.__getitem__
    if matrix := matrix_of(entity):
        point = tuple(dot(row, point) for row in matrix)
    point = tuple(map(Node.__mul__, point, value_of(ObjectSpec.scale)))
    if ObjectSpec.axis in entity.values and (angle := value_of(ObjectSpec.rotation)).constant != 0:
        axis: Any = unit(value_of(ObjectSpec.axis))
        angle = length(axis).select(angle, 0)
        rows = turn_rows(axis, graph.call(portable_math.sin, angle), graph.call(portable_math.cos, angle))
        point = tuple(dot(row, point) for row in rows)
    return tuple(map(Node.__add__, value_of(ObjectSpec.at), point))


def in_stage(entity: Entity, point: Vector) -> Vector:
    """The same in the coordinates of its scene or panel."""
    for one in (entity, *entity.groups_around()):
        point = in_parent(one, point)
    return point


def extents_of(entity: Entity) -> list[SpaceExtent]:
    """What faces the viewer has only its origin."""
    if not isinstance(entity.spec, InSpace):
        return [SpaceExtent((entity.graph.number(0),) * 3)]
    samples = {name: entity.graph.read(slot) for name, slot in entity.sample_slots.items()}
    return entity.spec.space_extents(entity.values, samples)


def magnification(entity: Entity) -> Node:
    """The most by which its `scale` enlarges a ball."""
    return _largest(list(map(abs, entity.values[ObjectSpec.scale])))


def reach(entity: Entity, axis: int, sign: float) -> Node:
    """How far it extends from `at` along an axis. Lengths in px, which follow the camera, count as 0."""
    origin = in_parent(entity, (entity.graph.number(0),) * 3)[axis]
    furthest = _largest([sign * (point[axis] - origin) + radius for point, radius in _balls(entity)])
    zero = entity.graph.number(0)
    for node in [*entity.values[ObjectSpec.at], *map(entity.graph.read, entity.space.px_slots)]:
        furthest = entity.graph.replace(furthest, node, zero) if node.op == "slot" else furthest
    return furthest


def _balls(entity: Entity) -> list[tuple[Vector, Node]]:
    """Middles and radii, in the coordinates of its `at`."""
    own = [ball for child in entity.children if not child.own_copies for ball in _balls(child)]
    for extent in () if own else extents_of(entity):
        if extent.ranges:
            raise WrongKind("a curve or a surface cannot meet the edges", "write an event instead")
        own.append((extent.point, extent.radius or entity.graph.number(0)))
    return [(in_parent(entity, point), radius * magnification(entity)) for point, radius in own]


def _largest(nodes: list[Node]) -> Node:
    return reduce(lambda a, b: a.apply("max", b), nodes)
