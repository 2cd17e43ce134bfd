"""Bounding boxes, and clipping of polygons and polylines to a box, which bounds later work."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from animc.geometry import ragged
from animc.geometry.measure import FARTHEST
from animc.geometry.path import Box

_FEW = 8  # segments that are quicker to cut as floats than as arrays


def grown(box: Box, margin: float) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def contains(outer: Box, inner: Box) -> bool:
    return outer[0] <= inner[0] and outer[1] <= inner[1] and inner[2] <= outer[2] and inner[3] <= outer[3]


def bounds(points: np.ndarray) -> Box:
    """The box around at least one point. It holds NaN if they do, and then lies inside no other."""
    if len(points) < 64:  # fewer calls, but slow on long arrays
        return (*np.minimum.reduce(points).tolist(), *np.maximum.reduce(points).tolist())
    x, y = points.T
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def clip_polygons(points: np.ndarray, ends: np.ndarray, box: Box) -> tuple[np.ndarray, np.ndarray]:
    """Clips closed contours to the box (Sutherland-Hodgman), keeping the winding numbers inside it.

    A contour that vanishes keeps its entry in `ends`. Points that are not numbers are left out.
    """
    if not len(points) or contains(box, bounds(points)):
        return points, ends
    if not np.abs(points).max() <= FARTHEST:
        known = ~np.isnan(points).any(axis=1)
        points, ends = points[known].clip(-FARTHEST, FARTHEST), _recounted(ends, known)
    for axis, limit, beyond in _sides(box):
        outside = beyond(points[:, axis], limit)
        if not np.count_nonzero(outside):
            continue
        following = ragged.successors(ends)
        crosses = outside != outside[following]
        counts = np.add(~outside, crosses, dtype=np.intp)
        edges = crosses.nonzero()[0]
        crossings = _crossings(points[edges], points[following[edges]], axis, limit)
        points, ends = points.repeat(counts, axis=0), _recounted(ends, counts)
        points[counts.cumsum()[edges] - 1] = crossings
    return points, ends


def clip_polyline(points: np.ndarray, box: Box) -> Iterator[tuple[int, np.ndarray]]:
    """The stretches of a line inside the box, each with the index of the segment that it starts on.

    A point that is not a number breaks the line. The others must be within FARTHEST.
    """
    known = ~np.isnan(points[:, 0] + points[:, 1])
    index = (known[:-1] & known[1:]).nonzero()[0]
    start, end = points[index], points[index + 1]
    for axis, limit, beyond in _sides(box):
        enters, leaves = beyond(start[:, axis], limit), beyond(end[:, axis], limit)
        if not np.count_nonzero(enters | leaves):
            continue
        if np.count_nonzero(hidden := enters & leaves):
            index, start, end, enters, leaves = (
                column[~hidden] for column in (index, start, end, enters, leaves)
            )
        for cut, beyond_it in (start, enters), (end, leaves):
            if len(rows := beyond_it.nonzero()[0]):
                cut[rows] = _crossings(start.take(rows, axis=0), end.take(rows, axis=0), axis, limit)
    if not len(index):
        return
    broken = (index[1:] != index[:-1] + 1) | (start[1:] != end[:-1]).any(axis=1)
    breaks = (broken.nonzero()[0] + 1).tolist()
    for first, stop in zip([0, *breaks], [*breaks, len(index)], strict=True):
        yield int(index[first]), np.concatenate([start[first : first + 1], end[first:stop]])


def _sides(box: Box) -> list[tuple[int, float, np.ufunc]]:
    return [(0, box[0], np.less), (0, box[2], np.greater), (1, box[1], np.less), (1, box[3], np.greater)]


def _recounted(ends: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The contours' ends after each point is repeated `counts` times."""
    return np.concatenate([[0], counts.cumsum()])[ends]


def _crossings(start: np.ndarray, end: np.ndarray, axis: int, limit: float) -> np.ndarray:
    """Where segments cross the line on which coordinate `axis` equals `limit`."""
    if len(start) <= _FEW:
        pairs = zip(start.tolist(), end.tolist(), strict=True)
        return np.array([_crossing(one, other, axis, limit) for one, other in pairs], float).reshape(-1, 2)
    swap = (np.abs(start[:, axis] - limit) > np.abs(end[:, axis] - limit))[:, None]
    near, far = np.where(swap, end, start), np.where(swap, start, end)
    u0, v0, u1, v1 = near[:, axis], near[:, 1 - axis], far[:, axis], far[:, 1 - axis]
    v = v0 + (limit - u0) / (u1 - u0) * (v1 - v0)
    crossings = np.empty_like(near)
    crossings[:, axis] = limit
    crossings[:, 1 - axis] = np.minimum(np.maximum(v, np.minimum(v0, v1)), np.maximum(v0, v1))
    for i in _is_swallowed(v, v0).nonzero()[0]:
        crossings[i] = _crossing(near[i].tolist(), far[i].tolist(), axis, limit)
    return crossings


def _crossing(near: list[float], far: list[float], axis: int, limit: float) -> tuple[float, float]:
    """One row of `_crossings`, with the same bits."""
    if abs(near[axis] - limit) > abs(far[axis] - limit):
        near, far = far, near
    u0, v0, u1, v1 = near[axis], near[1 - axis], far[axis], far[1 - axis]
    v = v0 + (limit - u0) / (u1 - u0) * (v1 - v0)
    if _is_swallowed(v, v0):
        a0, b0, a1, b1 = map(Fraction, (u0, v0, u1, v1))
        v = float(b0 + (Fraction(limit) - a0) / (a1 - a0) * (b1 - b0))
    v = min(max(v, min(v0, v1)), max(v0, v1))
    return (v, limit) if axis else (limit, v)


def _is_swallowed(value: Any, start: Any) -> Any:
    """Between two very distant ends, rounding can swallow the answer; fractions cannot."""
    return abs(start) > 1e9 + 1e3 * abs(value)
