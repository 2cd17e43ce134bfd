"""Corrects pyclipper's edge crossings on builds with fused multiply-add (FMA) to those of x86-64.

The two roundings differ only for a crossing that lies midway between grid points, so few are recomputed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.rings import Point, Rings

_MultiplyAdd = Callable[[float, float, float], float]

_MIDWAY = 1e-4  # grid steps; far more than rounding moves a crossing
_MOST_POINTS = 256  # that are matched with edges at once, to bound the memory


class _Edge(NamedTuple):
    """An edge that starts at its end with the larger y, as in pyclipper's sweep."""

    slope: float  # x over y
    x: int
    y: int
    last_x: int
    last_y: int

    @staticmethod
    def between(x0: int, y0: int, x1: int, y1: int) -> _Edge:
        return _Edge((x1 - x0) / (y1 - y0), *((x0, y0, x1, y1) if y0 > y1 else (x1, y1, x0, y0)))

    def x_at(self, y: int) -> int:
        return self.last_x if y == self.last_y else self.x + _rounded(self.slope * (y - self.y))


def correct(union: Rings, given: Rings) -> None:
    """Corrects in place the `union` that an FMA build made of the `given` rings."""
    if not len(union.points):
        return
    known, keys = np.sort(_keys(given.points)), _keys(union.points)
    crossings = np.sort(keys[known.take(known.searchsorted(keys), mode="clip") != keys])
    if not len(crossings) or not any(_midway_pairs(given, crossings)):
        return
    given = Rings.of([_without_straight_corners(contour) for contour in given.contours()])
    levels = np.unique(given.points[:, 1])[::-1].tolist()
    for left, right in _midway_pairs(given, crossings):
        fused, plain = (_crossing(left, right, levels, arithmetic) for arithmetic in (_fused, _plain))
        if fused != plain:
            union.points[keys == _keys(np.array([fused]))] = plain


def _keys(points: np.ndarray) -> np.ndarray:
    """Complex numbers that sort by y, the axis that pyclipper sweeps and callers choose to be cheap."""
    return points[:, ::-1].astype(float, order="C").view(complex)[:, 0]


def _midway_pairs(rings: Rings, points: np.ndarray) -> Iterator[list[_Edge]]:
    """Pairs of edges that cross half a step from one of the sorted points, the one of lesser slope first."""
    starts, stops = rings.points, rings.points.take(ragged.successors(rings.ends), axis=0)
    (x, y), (dx, dy) = starts.T.astype(float, order="C"), (stops - starts).T.astype(float, order="C")
    slanted = (dx * dy).nonzero()[0]  # A crossing with any other edge takes no sum of a product.
    top = (y + np.minimum(dy, 0))[slanted]
    bottom = top + np.abs(dy)[slanted]
    for batch in range(0, len(points), _MOST_POINTS):
        py, px = points.real[batch : batch + _MOST_POINTS], points.imag[batch : batch + _MOST_POINTS]
        first = py.searchsorted(top)
        counts = py.searchsorted(bottom, side="right") - first
        edge, point = slanted.repeat(counts), ragged.ranges(first, counts)
        run, rise = dx[edge], dy[edge]
        side = (px[point] - x[edge]) * rise - (py[point] - y[edge]) * run
        near = (np.abs(side) < 0.6 * (np.abs(run) + np.abs(rise))).nonzero()[0]
        near = near[point[near].argsort()]
        point = point[near]
        later = point.searchsorted(point, side="right") - np.arange(1, len(near) + 1)
        a, b = near.repeat(later), near[ragged.ranges(np.arange(1, len(near) + 1), later)]
        run_a, run_b, rise_a, rise_b, side_a, side_b = run[a], run[b], rise[a], rise[b], side[a], side[b]
        # By Cramer's rule, these over the area are how far the crossing is from the point, along x and y.
        across, down = np.abs(side_a * run_b - side_b * run_a), np.abs(side_a * rise_b - side_b * rise_a)
        area = np.abs(run_a * rise_b - run_b * rise_a)
        off_midway = np.minimum(np.abs(across - 0.5 * area), np.abs(down - 0.5 * area))
        for pair in ((off_midway < _MIDWAY * area) & (down < area)).nonzero()[0]:
            edges = edge[a[pair]], edge[b[pair]]
            yield sorted(_Edge.between(*starts[i].tolist(), *stops[i].tolist()) for i in edges)


def _without_straight_corners(contour: Sequence[Point]) -> list[Point]:
    """Drops collinear points as pyclipper does, since its rounding depends on where an edge starts."""
    kept: list[Point] = []
    for point in contour:
        while len(kept) > 1 and _in_line(kept[-2], kept[-1], point):
            kept.pop()
        kept.append(point)
    while len(kept) > 2:
        if _in_line(kept[-2], kept[-1], kept[0]):
            kept.pop()
        elif _in_line(kept[-1], kept[0], kept[1]):
            del kept[0]
        else:
            return kept
    return []


def _in_line(a: Point, b: Point, c: Point) -> bool:
    return (b[0] - a[0]) * (c[1] - b[1]) == (b[1] - a[1]) * (c[0] - b[0])


def _crossing(
    left: _Edge, right: _Edge, levels: Sequence[int], multiply_add: _MultiplyAdd
) -> tuple[int, int] | None:
    """Where pyclipper's sweep puts the crossing of two edges, or None. `levels` are the y of all corners."""
    start, last = min(left.y, right.y), max(left.last_y, right.last_y)
    for end in (level for level in levels if last <= level < start):
        if left.x_at(end) > right.x_at(end):
            break
        start = end
    else:
        return None
    steeper = left if abs(left.slope) < abs(right.slope) else right
    intercepts = {edge: multiply_add(-edge.y, edge.slope, edge.x) for edge in (left, right)}
    exact_y = (intercepts[right] - intercepts[left]) / (left.slope - right.slope)
    y = _rounded(exact_y)
    if y > start:
        return (right if abs(left.slope) > abs(right.slope) else left).x_at(start), start
    if y < end:
        return (steeper if end == last else left).x_at(end), end
    return _rounded(multiply_add(steeper.slope, exact_y, intercepts[steeper])), y


def _plain(a: float, b: float, c: float) -> float:
    return a * b + c


def _fused(a: float, b: float, c: float) -> float:
    return float(Fraction(a) * Fraction(b) + Fraction(c))


def _rounded(value: float) -> int:
    return int(value - 0.5 if value < 0 else value + 0.5)
