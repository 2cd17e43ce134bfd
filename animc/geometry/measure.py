"""Dot products, distances, portable linear interpolation, and trimming a path to a share of its length."""

from __future__ import annotations

import numpy as np

from animc.geometry.path import Path, Vector

FARTHEST = 1e300  # coordinates are held within this, so that their differences stay finite


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1]


def dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot products of arrays with x and y on the last axis."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def distances(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The distance between the points in each row of two arrays, computed without overflow."""
    dx, dy = np.abs(end - start).T
    longer = np.maximum(dx, dy)
    ratio = np.minimum(dx, dy) / np.where(longer > 0, longer, 1.0)
    return longer * np.sqrt(1 + ratio * ratio)


def arc_lengths(points: np.ndarray) -> np.ndarray:
    """How far each point of a polyline is from its start, along it."""
    return np.append(0.0, distances(points[:-1], points[1:]).cumsum())


def interpolated(places: np.ndarray, marks: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`np.interp` with the same bits on every CPU. numpy's own uses fused multiply-add on some."""
    places, spans = places.clip(marks[0], marks[-1]), np.diff(marks)
    slopes = np.append(np.diff(values) / np.where(spans > 0, spans, 1.0), 0.0)
    before = marks.searchsorted(places, side="right") - 1
    return slopes[before] * (places - marks[before]) + values[before]


def interpolated_points(places: np.ndarray, marks: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The same between points, which have a row for each mark. Their coordinates end up on the last axis."""
    return np.stack([interpolated(places, marks, column) for column in points.T], axis=-1)


def leading_part(path: Path, fraction: float) -> Path:
    """The first `fraction` of a path by length, contour after contour. The contour it ends in is open."""
    if fraction >= 1:
        return path
    if not fraction > 0 or not len(path.points):
        return Path.joined([])
    ends = np.array(path.ends)
    starts = np.concatenate([[0], ends[:-1]])
    used = ends > starts
    following = np.arange(1, len(path.points) + 1)
    following[ends[used] - 1] = np.where(path.closed, starts, ends - 1)[used]
    points = np.clip(path.points, -FARTHEST, FARTHEST)
    lengths = np.nan_to_num(distances(points, points[following]))
    travelled = np.cumsum(lengths)
    if not travelled[-1] > 0:
        return path
    goal = fraction * travelled[-1]
    last = int(np.searchsorted(travelled, goal))
    short = (travelled[last] - goal) / lengths[last] if lengths[last] else 0.0
    tip = points[following[last]] * (1 - short) + points[last] * short
    whole = int(np.searchsorted(ends, last, side="right"))
    return Path(
        np.concatenate([points[: last + 1], [tip]]),
        (*path.ends[:whole], last + 2),
        (*path.closed[:whole], False),
    )
