"""A group's `matrix` as formulas, for what needs it before any frame exists."""

from __future__ import annotations

from animc.bind.entity import Entity
from animc.expr.values import Point
from animc.schema.objects import MATRIX


def matrix_of(entity: Entity) -> tuple[Point, ...] | None:
    """A param of a defined type may have the same name, and is then no such matrix."""
    return entity.values.get(MATRIX) if entity.spec.keys.get(MATRIX) is MATRIX else None


def through_matrix(group: Entity, point: Point) -> Point:
    """Where the group's matrix puts a point of its contents."""
    if (matrix := matrix_of(group)) is None:
        return point
    (a, b), (c, d), (x, y) = *matrix, point
    return a * x + b * y, c * x + d * y


def against_matrix(group: Entity, direction: Point) -> Point:
    """The vector along which its contents reach as far as they do along this one once they are moved."""
    if (matrix := matrix_of(group)) is None:
        return direction
    (a, b), (c, d), (x, y) = *matrix, direction
    return a * x + c * y, b * x + d * y
