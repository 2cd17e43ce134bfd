"""The pieces of an outline, and where a straight line crosses them. None is flattened to a polygon.

`crossings` takes the line's point (x, y) and its way (dx, dy), which need not have length 1. `slack` is the
distance by which the line may pass an end and still meet it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from animc.geometry.path import Vector
from animc.portable_math import atan2, sincos

Crossing = tuple[float, float, float]  # how many ways along the line, and the surface's tangent there
Course = Callable[[Any], Sequence[Any]]  # x, y and their slopes, at a parameter or an array of them

_ROUNDS = 100  # of a search for a root
_SAMPLES = 8  # points that stand for a piece where one shape is tested for lying in another


class Straight:
    def __init__(self, start: Vector, end: Vector) -> None:
        self.start, self.end = start, end

    def hull(self) -> list[Vector]:
        """Points whose bounding box holds it."""
        return [self.start, self.end]

    def samples(self) -> list[tuple[float, ...]]:
        """Some of its points, each with its tangent."""
        (x, y), (dx, dy) = self.start, (self.end[0] - self.start[0], self.end[1] - self.start[1])
        return [(x + dx * share, y + dy * share, dx, dy) for share in (0.001, 0.5, 0.999)]

    def crossings(self, x: float, y: float, dx: float, dy: float, slack: float) -> list[Crossing]:
        (ax, ay), (bx, by) = self.start, self.end
        first, last = dx * (ay - y) - dy * (ax - x), dx * (by - y) - dy * (bx - x)
        if (first > slack and last > slack) or (first < -slack and last < -slack):
            return []
        ex, ey = bx - ax, by - ay
        if abs(first) <= slack and abs(last) <= slack:
            return [(math.nan, ex, ey)]  # the line runs along it
        turn = dx * ey - dy * ex
        return [(((ax - x) * ey - (ay - y) * ex) / turn, ex, ey)] if turn else []


class Elliptic:
    """The points centre + a·cos φ + b·sin φ, for φ from 0 to `sweep`, which may be negative."""

    def __init__(self, centre: Vector, a: Vector, b: Vector, sweep: float = math.tau) -> None:
        self.centre, self.a, self.sweep = centre, a, abs(sweep)
        self.b = b if sweep >= 0 else (-b[0], -b[1])
        self._area = self.a[0] * self.b[1] - self.a[1] * self.b[0]
        self._radius = max(map(abs, (*a, *b)))

    @staticmethod
    def arc(centre: Vector, radii: Vector, start: float, sweep: float) -> Elliptic:
        sin, cos = sincos(start)
        return Elliptic(centre, (radii[0] * cos, radii[1] * sin), (-radii[0] * sin, radii[1] * cos), sweep)

    def at(self, angle: float) -> tuple[float, ...]:
        (x, y), (ax, ay), (bx, by), (sin, cos) = self.centre, self.a, self.b, sincos(angle)
        return x + ax * cos + bx * sin, y + ay * cos + by * sin, bx * cos - ax * sin, by * cos - ay * sin

    def hull(self) -> list[Vector]:
        (x, y), (ax, ay), (bx, by) = self.centre, self.a, self.b
        across, up = math.sqrt(ax * ax + bx * bx), math.sqrt(ay * ay + by * by)
        return [(x - across, y - up), (x + across, y + up)]

    def samples(self) -> list[tuple[float, ...]]:
        count = 8 * _SAMPLES
        return [self.at(self.sweep * (n + 0.5) / count) for n in range(count)]

    def crossings(self, x: float, y: float, dx: float, dy: float, slack: float) -> list[Crossing]:
        (ax, ay), (bx, by), area = self.a, self.b, self._area
        if not area:
            return []
        # In the coordinates where it is the unit circle, from the point nearest to the centre.
        x, y = x - self.centre[0], y - self.centre[1]
        u, v = (x * by - y * bx) / area, (y * ax - x * ay) / area
        du, dv = (dx * by - dy * bx) / area, (dy * ax - dx * ay) / area
        speed = math.sqrt(du * du + dv * dv)
        du, dv = du / speed, dv / speed
        aside, nearest = du * v - dv * u, -(u * du + v * dv)
        if not abs(aside) < 1:
            return []
        half, found = math.sqrt((1 - aside) * (1 + aside)), []
        for along in (-half, half):
            cos, sin = du * along - dv * aside, dv * along + du * aside
            if self.sweep < math.tau:
                spare = slack / (self._radius * math.sqrt(dx * dx + dy * dy))
                if (atan2(sin, cos) + spare) % math.tau > self.sweep + 2 * spare:
                    continue
            found.append(((nearest + along) / speed, bx * cos - ax * sin, by * cos - ay * sin))
        return found


class Curved:
    """A curve with a formula. Its samples only tell where to look; each crossing is a root of the formula."""

    def __init__(self, on_floats: Course, on_arrays: Course, start: float, end: float, steps: int) -> None:
        self._at, self._sign = on_floats, math.copysign(1.0, end - start)
        places = np.append(start + (end - start) * (np.arange(steps) / steps), end)
        table = _tabulated(on_arrays, places)
        known = np.isfinite(table[0] + table[1])
        if edges := (known[1:] != known[:-1]).nonzero()[0].tolist():
            pairs = (places[n : n + 2].tolist()[:: 1 if known[n] else -1] for n in edges)
            places = np.insert(places, [n + 1 for n in edges], [self._last_known(*pair) for pair in pairs])
            table = _tabulated(on_arrays, places)
            known = np.isfinite(table[0] + table[1])
        table[:, ~known] = math.nan
        self._places, self._table, self._known = places.tolist(), table, table[:, known]
        self._open = (known & ~(np.append(False, known[:-1]) & np.append(known[1:], False))).nonzero()[0]

    def _last_known(self, known: float, unknown: float) -> float:
        """Where the formula ceases to have a value, as a square root does."""
        for _ in range(60):
            x, y, *_slopes = self._at(middle := (known + unknown) / 2)
            known, unknown = (middle, unknown) if math.isfinite(x + y) else (known, middle)
        return known

    def ends(self) -> list[Vector]:
        """Its first and its last point; none if it has no value anywhere."""
        return [(x, y) for x, y in self._known[:2, [0, -1]].T.tolist()] if self._known.size else []

    def hull(self) -> list[Vector]:
        if not self._known.size:
            return []
        low, high = self._known[:2].min(axis=1), self._known[:2].max(axis=1)
        spare = (high - low).max() / 8  # for what bulges between two samples
        return [(x, y) for x, y in np.array([low - spare, high + spare]).tolist()]

    def samples(self) -> list[tuple[float, ...]]:
        return list(map(tuple, self._known[:, 1:-1:2].T.tolist()))

    def crossings(self, x: float, y: float, dx: float, dy: float, slack: float) -> list[Crossing]:
        at, places = self._at, self._places

        def side(place: float) -> float:
            point = at(place)
            return dx * (point[1] - y) - dy * (point[0] - x)

        def slope(place: float) -> float:
            point = at(place)
            return dx * point[3] - dy * point[2]

        xs, ys, x_slopes, y_slopes = self._table
        sides = dx * (ys - y) - dy * (xs - x)
        left, rising = sides > 0, dx * y_slopes > dy * x_slopes
        roots = [places[n] for n in self._open.tolist() if abs(sides[n]) <= slack]
        touched = set(roots)
        for n in ((left[1:] != left[:-1]) | (rising[1:] != rising[:-1])).nonzero()[0].tolist():
            marks = [(places[n], float(sides[n])), (places[n + 1], float(sides[n + 1]))]
            if math.isnan(marks[0][1] + marks[1][1]):
                continue
            # Where it turns towards the line and back, it may cross twice between two samples.
            if rising[n] != rising[n + 1] and left[n] == left[n + 1] != (rising[n] == (self._sign > 0)):
                turn = _root(slope, places[n], slope(places[n]), places[n + 1], slope(places[n + 1]))
                marks.insert(1, (turn, side(turn)))
            for (low, below), (high, above) in pairwise(marks):
                if (below > 0) != (above > 0) and touched.isdisjoint((low, high)):
                    root = _root(side, low, below, high, above)
                    if abs(side(root)) <= 1e-6 * abs(above - below) + slack:  # not a pole or a jump
                        roots.append(root)
        found = []
        for root in roots:
            px, py, tx, ty = self._with_tangent(root)
            along = ((px - x) * dx + (py - y) * dy) / (dx * dx + dy * dy)
            found.append((along, tx * self._sign, ty * self._sign))
        return found

    def _with_tangent(self, place: float) -> Sequence[float]:
        """Where the slopes give no direction, as at the end of a square root, those just beside it do."""
        point, step = self._at(place), (self._places[-1] - self._places[0]) * 1e-14
        for near in (place, place + step, place - step):
            tangent = self._at(near)[2:]
            if 0 < abs(tangent[0]) + abs(tangent[1]) < math.inf:
                return *point[:2], *tangent
        return *point[:2], 0.0, 0.0


Surface = Straight | Elliptic | Curved


def _tabulated(course: Course, places: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        table = np.array([np.broadcast_to(column, places.shape) for column in course(places)], float)
    return np.where(np.isinf(table), math.nan, table)


def _root(function: Callable[[float], float], a: float, at_a: float, b: float, at_b: float) -> float:
    """Between two places where its signs differ, by the Illinois method."""
    if at_a == 0:
        return a
    for _ in range(_ROUNDS):
        if at_b == 0:
            break
        place = b - (b - a) * (at_b / (at_b - at_a)) if at_b != at_a else math.nan
        if place in (a, b):
            return place
        if not min(a, b) < place < max(a, b):
            place = (a + b) / 2
        value = function(place)
        a, at_a = (b, at_b) if (value > 0) != (at_b > 0) else (a, at_a / 2)
        b, at_b = place, value
    return b


def bezier(controls: Sequence[Vector]) -> Curved:
    def at(share: Any) -> Sequence[Any]:
        points: Sequence[Any] = controls
        while len(points) > 2:  # de Casteljau's construction
            points = [(x + (u - x) * share, y + (v - y) * share) for (x, y), (u, v) in pairwise(points)]
        (x, y), (u, v) = points
        return x + (u - x) * share, y + (v - y) * share, u - x, v - y

    return Curved(at, at, 0.0, 1.0, 4 * _SAMPLES)
