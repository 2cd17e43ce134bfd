"""The course of a taut rope from one end over pulleys to the other.

A pulley's radius has a sign: it is positive if the rope goes round it from +x towards +y. An end has none.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt

from animc import portable_math

Circle = tuple[float, float, float]  # x, y and the radius


def tangent(dx: float, dy: float, growth: float) -> tuple[float, float, float]:
    """The length and direction of the stretch to a centre (dx, dy) away, with `growth` more radius."""
    square = dx * dx + dy * dy
    if not square:
        return 0.0, 1.0, 0.0
    length = sqrt(max(square - growth * growth, 1e-12 * square))
    x, y = length * dx + growth * dy, length * dy - growth * dx
    size = sqrt(x * x + y * y)
    return length, x / size, y / size


def wound(circles: Sequence[Circle], up: float) -> list[Circle]:
    """The same with signed radii: the rope goes round the far side of each pulley, or else over its top."""
    result = [circles[0]]
    for (ax, ay, _), (x, y, radius), (bx, by, _) in zip(circles, circles[1:], circles[2:], strict=False):
        bend = (x - ax) * (by - y) - (y - ay) * (bx - x)
        if abs(bend) <= 1e-9 * radius * radius:
            bend = up * (ax - bx) or 1.0
        result.append((x, y, math.copysign(radius, bend)))
    return [*result, circles[-1]]


def stretches(circles: Sequence[Circle]) -> list[tuple[float, float, float]]:
    return [tangent(b[0] - a[0], b[1] - a[1], b[2] - a[2]) for a, b in pairwise(circles)]


def wrap(radius: float, arriving: Sequence[float], leaving: Sequence[float]) -> float:
    """The angle over which the rope lies on a pulley, between two directions."""
    (ax, ay), (bx, by) = arriving, leaving
    angle = portable_math.atan2(math.copysign(1.0, radius) * (ax * by - ay * bx), ax * bx + ay * by)
    return angle + math.tau if angle < -math.pi / 4 else angle


def length_of(circles: Sequence[Circle]) -> float:
    straight = stretches(circles)
    around = (
        abs(circle[2]) * wrap(circle[2], before[1:], after[1:])
        for circle, before, after in zip(circles[1:], straight, straight[1:], strict=False)
    )
    return math.fsum((*(stretch[0] for stretch in straight), *around))
