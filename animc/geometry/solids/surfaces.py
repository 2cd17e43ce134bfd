"""Samples a surface: finer where it bends, and cut exactly along the rims of holes and along jumps.

Whether an edge is split or cut depends on that edge alone, so neighbouring triangles always agree.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from animc import limits
from animc.diagnostics import Span
from animc.geometry.solids.faces import TriangleMesh, edges_of, from_corner, grid_of
from animc.geometry.solids.vectors import crosses, dots, largest, units

PointsAt = Callable[[np.ndarray], np.ndarray]  # from places in the unit square, (n, 2), to points, (n, 3)

_FLATNESS = 0.5  # px by which the middle of an edge may stray
_LEAST_JUMP = 0.5  # px
_LEVELS = 3
_MOST_SPLITS = 12_000  # in all; what needs more is too rough to gain from them
_FAR = 1e9  # px
_PARTS, _ROUNDS = np.arange(9) / 8, 6  # of the search along an edge
_INSET, _PROBE = 1 / 64, 1 / 2048  # of a triangle's sides: where a normal is found, and across how much
_CREASE = 0.97  # the cosine between a face and the normal at its corner, below which it gets its own


@lru_cache(maxsize=8)
def _grid_edges(columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    return edges_of(grid_of(columns, rows)[1])


@np.errstate(all="ignore")
def sample_surface(
    points_at: PointsAt,
    cells: tuple[int, int],
    low: np.ndarray,
    high: np.ndarray,
    with_more: PointsAt | None = None,
    span: Span | None = None,
) -> TriangleMesh:
    """Points are on the scale of px. Only the parts in the box from `low` to `high` are refined.

    `with_more` gives the same points and further columns, such as a colour. Those are followed as closely,
    and end up after the two of `places`. `span` is where to report a surface that is too rough.
    """
    sampled = partial(_sampled, with_more or points_at)
    places, triangles = grid_of(*cells)
    (ends, edges), points = _grid_edges(*cells), sampled(places)
    finished, most = [], len(points) + _MOST_SPLITS
    for level in range(_LEVELS + 1):
        first, second = ends.T
        between = (places.take(first, axis=0) + places.take(second, axis=0)) / 2
        middles = sampled(between)
        rough = _is_rough(points.take(first, axis=0), middles, points.take(second, axis=0), low, high)
        count = int(np.count_nonzero(rough))
        if not count or level == _LEVELS or len(points) + count > most:
            break
        added = np.where(rough, len(points) - 1 + rough.cumsum(), -1)[edges]
        places, points = np.concatenate([places, between[rough]]), np.concatenate([points, middles[rough]])
        whole = np.maximum(np.maximum(added[:, 0], added[:, 1]), added[:, 2]) < 0
        finished.append(triangles[whole])
        triangles = _split(triangles[~whole], added[~whole])
        ends, edges = edges_of(triangles)
    if count:
        hint = 'it changes faster than its cells can follow: smooth its formula, or lower its "resolution"'
        limits.require_within(
            count, limits.ROUGH_EDGES, "edges of this surface bend sharply or jump", span, hint
        )
        broken, sides = _outermost_breaks(
            sampled, places[ends[rough]], np.isfinite(points[ends[rough], 0]).all(axis=1)
        )
        breaks = np.full(len(ends), -1)
        breaks[rough.nonzero()[0][broken]] = len(places) + 2 * np.arange(len(sides))
        sides = sides.reshape(-1, 2)
        places, points = np.concatenate([places, sides]), np.concatenate([points, sampled(sides)])
        triangles = _parted(triangles, breaks[edges])
    triangles = np.concatenate([*finished, triangles])
    if (missing := np.isnan(points[:, 0])).any():
        triangles = triangles[~missing[triangles].any(axis=1)]
    places, points = np.concatenate([places, points[:, 3:]], axis=1), np.ascontiguousarray(points[:, :3])
    return _with_normals(
        partial(_sampled, points_at), TriangleMesh(points, points, places, triangles).compacted()
    )


def _sampled(points_at: PointsAt, places: np.ndarray) -> np.ndarray:
    points = points_at(places)
    points[~np.isfinite(largest(points))] = np.nan
    return points.clip(-_FAR, _FAR)


def _is_rough(
    a: np.ndarray, middle: np.ndarray, b: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """Whether each edge bends within the box, or meets a hole."""
    rough = ~(largest((a + b) / 2 - middle) <= _FLATNESS)
    some = rough.nonzero()[0]
    three = np.stack([a[some], middle[some], b[some]])[..., :3]
    unseen = ~((np.fmax.reduce(three) >= low) & (np.fmin.reduce(three) <= high)).all(axis=1)
    rough[some[unseen]] = False
    return rough


def _split(triangles: np.ndarray, added: np.ndarray) -> np.ndarray:
    """`added` has the new point on the edge after each corner, or -1."""
    is_split = added >= 0
    count = is_split.sum(axis=1)
    first = np.where(count == 2, is_split.argmin(axis=1) + 1, is_split.argmax(axis=1))
    (a, b, c), (ab, bc, ca) = from_corner(triangles, first), from_corner(added, first)
    patterns = (
        (a, ab, c, ab, b, c),
        (ab, b, bc, a, ab, bc, a, bc, c),
        (a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca),
    )
    return _by_count(patterns, count)


def _by_count(patterns: tuple[tuple[np.ndarray, ...], ...], count: np.ndarray) -> np.ndarray:
    """The triangles of the first pattern where the count is 1, of the second where it is 2, and so on."""
    return np.concatenate(
        [np.stack(corners, axis=1)[count == n].reshape(-1, 3) for n, corners in enumerate(patterns, 1)]
    )


def _outermost_breaks(
    sampled: PointsAt, ends: np.ndarray, has_ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `_breaks`. An edge that grazes a rim crosses it twice, and loses all between."""
    which, sides = _breaks(sampled, ends)
    rows = has_ends[which].nonzero()[0]
    again, further = _breaks(sampled, np.stack([ends[which[rows]], sides[rows]], axis=2).reshape(-1, 2, 2))
    sides[rows[again // 2], again % 2] = further[:, 0]
    return which, sides


def _breaks(sampled: PointsAt, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which edges meet a hole or a jump, and the places just before and after it.

    `ends` is (n, 2, 2). A step that is still long, however finely it is cut, is a jump.
    """
    which = np.arange(len(ends))
    for _ in range(_ROUNDS):
        if not len(which):
            break
        places = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * _PARTS[:, None]
        places[:, -1] = ends[:, 1]
        points = sampled(places.reshape(-1, 2)).reshape(len(ends), len(_PARTS), -1)
        missing = np.isnan(points[..., 0])
        lengths = np.where(
            missing[:, 1:] != missing[:, :-1], np.inf, np.fmax(largest(np.diff(points, axis=1)), 0.0)
        )
        step = lengths.argmax(axis=1)
        rows = (lengths.max(axis=1) > _LEAST_JUMP).nonzero()[0]
        which, ends = which[rows], places[rows[:, None], step[rows, None] + np.arange(2)]
    return which, ends


def _parted(triangles: np.ndarray, breaks: np.ndarray) -> np.ndarray:
    """`breaks` has, for the edge after each corner, the first of the two points at its break, or -1."""
    is_broken, backwards = breaks >= 0, triangles > triangles[:, (1, 2, 0)]
    count = is_broken.sum(axis=1)
    first = np.where(count == 2, is_broken.argmin(axis=1) + 1, is_broken.argmax(axis=1))
    a, b, c = from_corner(triangles, first)
    # `ab` is the last point on the way from a to b, and `ba` the last on the way back.
    (ab, bc, ca), (ba, cb, ac) = (
        from_corner(breaks + backwards, first),
        from_corner(breaks + ~backwards, first),
    )
    patterns = ((a, ab, c, ba, b, c), (ba, b, bc, a, ab, cb, a, cb, c), (a, ab, ac, ba, b, bc, cb, c, ca))
    return np.concatenate([triangles[count == 0], _by_count(patterns, count)])


def _with_normals(sampled: PointsAt, faces: TriangleMesh) -> TriangleMesh:
    """Normals come from the formula, just inside a triangle, so they agree at seams and exist at poles."""
    points, _, places, triangles = faces
    a, b, c = (points.take(corner, axis=0) for corner in triangles.T)
    flat = units(crosses(b - a, c - a))
    if (empty := np.isnan(flat[:, 0])).any():
        points, _, places, triangles = faces._replace(triangles=triangles[~empty]).compacted()
        flat = flat[~empty]

    def normals_at(corners: np.ndarray) -> np.ndarray:
        face, first = np.divmod(corners, 3)
        here, after, before = places[:, :2].take(from_corner(triangles[face], first), axis=0)
        one, other = after - here, before - here
        here, one, other = here + (one + other) * _INSET, one * _PROBE, other * _PROBE
        p, q, r = sampled(np.concatenate([here, here + one, here + other])).reshape(3, -1, 3)
        found = units(crosses(q - p, r - p))
        # A triangle that straddles a jump too small to be cut would have a normal that is far off.
        return np.where((dots(found, flat[face]) > 0)[:, None], found, flat[face])

    corners = triangles.ravel().copy()
    owners = np.zeros(len(points), np.intp)
    np.maximum.at(owners, corners, np.arange(len(corners)))
    normals = normals_at(owners)
    creased = (dots(normals.take(triangles, axis=0), flat[:, None]) < _CREASE).ravel().nonzero()[0]
    if not len(creased):
        return TriangleMesh(points, normals, places, triangles)
    again = np.concatenate([np.arange(len(points)), corners[creased]])
    corners[creased] = len(points) + np.arange(len(creased))
    normals = np.concatenate([normals, normals_at(creased)])
    return TriangleMesh(points[again], normals, places[again], corners.reshape(-1, 3))
