"""Where endless lines and circles meet. What misses only by rounding touches."""

from __future__ import annotations

from typing import NamedTuple

from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.values import Point

_ROUNDING = 1e-14  # of a coordinate
_TOUCHING = 1e-12  # of a radius, which has often been through several constructions


class EndlessLine(NamedTuple):
    start: Point
    end: Point

    @property
    def way(self) -> Point:
        return _minus(self.end, self.start)

    @property
    def is_point(self) -> Node:
        """Whether its two points are the same, but for rounding."""
        x, y = (abs(b - a) <= _ROUNDING * abs(a) for a, b in zip(*self, strict=True))
        return x & y


class CircleNodes(NamedTuple):
    center: Point
    radius: Node


class Crossings(NamedTuple):
    """One point or two, which count only if none of the `failures` holds."""

    points: tuple[Point, ...]
    failures: dict[str, Node]  # each cause, with whether it holds


NO_DIRECTION = "the two points of a line are the same"


def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def _along(start: Point, way: Point, share: Node) -> Point:
    return start[0] + way[0] * share, start[1] + way[1] * share


def _nonzero(divisor: Node) -> Node:
    """So that a failure is reported by its cause, and not as a division by zero."""
    return divisor.select(divisor, 1)


def _slack(radii: Node, *points: Point) -> Node:
    slack = radii * _TOUCHING
    for x, y in points:
        slack += (abs(x) + abs(y)) * _ROUNDING
    return slack


def foot(point: Point, line: EndlessLine) -> Point:
    (x, y), (dx, dy) = line.way, _minus(point, line.start)
    return _along(line.start, line.way, (dx * x + dy * y) / _nonzero(x * x + y * y))


def of_lines(a: EndlessLine, b: EndlessLine) -> Crossings:
    (ux, uy), (vx, vy), (dx, dy) = a.way, b.way, _minus(b.start, a.start)
    cross = ux * vy - uy * vx
    (ax, ay), (bx, by) = ([abs(p) + abs(q) for p, q in zip(*line, strict=True)] for line in (a, b))
    rounding = _ROUNDING * (ax * abs(vy) + ay * abs(vx) + bx * abs(uy) + by * abs(ux))
    point = _along(a.start, a.way, (dx * vy - dy * vx) / _nonzero(cross))
    failures = {NO_DIRECTION: a.is_point | b.is_point, "the lines are parallel": abs(cross) <= rounding}
    return Crossings((point,), failures)


def of_line_and_circle(line: EndlessLine, circle: CircleNodes) -> Crossings:
    """In order along the line."""
    nearest, radius = foot(circle.center, line), circle.radius
    apart, slack = length(_minus(nearest, circle.center)), _slack(radius, circle.center, *line)
    depth = radius - apart
    half = (depth > slack).select(depth * (radius + apart), 0).apply("sqrt") / _nonzero(length(line.way))
    points = _along(nearest, line.way, -half), _along(nearest, line.way, half)
    return Crossings(points, {NO_DIRECTION: line.is_point, "the line misses the circle": depth < -slack})


def of_circles(a: CircleNodes, b: CircleNodes, left: float) -> Crossings:
    """First that to the left of the way from a to b. `left` is 1 where +y is left of +x, else -1."""
    way, total, difference = _minus(b.center, a.center), a.radius + b.radius, a.radius - b.radius
    apart, slack = length(way), _slack(total, a.center, b.center)
    outer, inner, divisor = total - apart, apart - abs(difference), _nonzero(2 * apart * apart)
    middle = _along(a.center, way, 0.5 + total * difference / divisor)
    # Heron's formula in factors, which keeps its digits where the circles nearly touch.
    heron = (outer * (total + apart) / divisor) * (inner * (apart + abs(difference)) / divisor)
    half = ((outer > slack) & (inner > slack)).select(heron, 0).apply("sqrt") * left
    across = -way[1], way[0]
    failures = {
        "the circles have the same centre": apart <= slack,
        "the circles lie apart": outer < -slack,
        "one circle lies inside the other": inner < -slack,
    }
    return Crossings((_along(middle, across, half), _along(middle, across, -half)), failures)
