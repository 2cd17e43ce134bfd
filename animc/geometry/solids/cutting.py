"""Cuts meshes and lines in space: at a box, or after a share of them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from animc.geometry.ragged import ranges
from animc.geometry.solids.faces import TriangleMesh, edges_of, from_corner
from animc.geometry.solids.vectors import norms

_SLACK = 1e-9  # of the box, so that what lies in one of its sides stays
_MOST_PERIODS = 64  # of dashes, on one segment


def faces_where(faces: TriangleMesh, excess: np.ndarray) -> TriangleMesh:
    """The part where a value, given at the points and linear between them, is at most 0."""
    if not (excess > 0).any():
        return faces
    triangles, carried = cut_triangles(faces.triangles, excess)
    return TriangleMesh(carried(faces.points), carried(faces.normals), carried(faces.places), triangles)


def cut_triangles(
    whole: np.ndarray, excess: np.ndarray
) -> tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """The triangles that are left where `excess` is at most 0, which run the same way round.

    The function takes a table with a row for each old point to one for the new points.
    """
    outside = excess > 0
    beyond = outside[whole]
    count = beyond[:, 0].astype(np.int8) + beyond[:, 1] + beyond[:, 2]
    crossing = (count == 1) | (count == 2)
    triangles, tip_stays = whole[crossing], count[crossing] == 2
    ends, edges = edges_of(triangles)
    # Measured from the end that stays, as the other may be very far away.
    near, far = np.where(outside[ends[:, :1]], ends[:, ::-1], ends).T
    is_cut = outside[far] & ~outside[near]
    near, far = near[is_cut], far[is_cut]
    share = (excess[near] / (excess[near] - excess[far]))[:, None]
    tip = (beyond[crossing] != tip_stays[:, None]).argmax(axis=1)
    a, b, c = from_corner(triangles, tip)
    ab, _, ca = from_corner((len(excess) - 1 + is_cut.cumsum())[edges], tip)
    pieces = (
        whole[count == 0],
        np.stack([a, ab, ca], axis=1)[tip_stays],
        np.stack([ab, b, c, ab, c, ca], axis=1)[~tip_stays].reshape(-1, 3),
    )
    left, used = np.concatenate(pieces), np.zeros(len(excess) + len(near), bool)
    used[left] = True

    def carried(table: np.ndarray) -> np.ndarray:
        return np.concatenate([table, table[near] + (table[far] - table[near]) * share])[used]

    return (used.cumsum() - 1)[left], carried


def faces_in_box(faces: TriangleMesh, low: np.ndarray, high: np.ndarray) -> TriangleMesh:
    slack = (high - low) * _SLACK
    for axis in range(3):
        faces = faces_where(faces, faces.points[:, axis] - (high[axis] + slack[axis]))
        faces = faces_where(faces, (low[axis] - slack[axis]) - faces.points[:, axis])
    return faces


@np.errstate(all="ignore")
def spans_in_box(
    starts: np.ndarray, ends: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The shares of each segment at which it enters and leaves. It misses unless the first is smaller."""
    slack, steps = (high - low) * _SLACK, ends - starts
    to_low, to_high = (low - slack - starts) / steps, (high + slack - starts) / steps
    enters, leaves = np.minimum(to_low, to_high).max(axis=1), np.maximum(to_low, to_high).min(axis=1)
    return np.maximum(enters, 0.0), np.minimum(leaves, 1.0)


@np.errstate(all="ignore")
def line_in_box(table: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The parts of a line inside, with a row of nan at each break. Columns after x, y and z go along."""
    points = table[:, :3]
    if not ((points < low) | (points > high)).any():
        return table
    enters, leaves = spans_in_box(points[:-1], points[1:], low, high)
    seen = (enters < leaves).nonzero()[0]
    enters, leaves, starts, ends = enters[seen, None], leaves[seen, None], table[seen], table[seen + 1]
    rows = np.stack(
        [starts * np.nan, starts + (ends - starts) * enters, starts + (ends - starts) * leaves], axis=1
    )
    kept = np.ones((len(seen), 3), bool)
    kept[1:, :2] = ((np.diff(seen) > 1) | (enters[1:, 0] > 0))[:, None]
    return rows[kept][1:]


def line_until(table: np.ndarray, marks: np.ndarray, goal: float) -> np.ndarray:
    """The start of a line, up to where the ascending marks of its points reach the goal."""
    count = int(marks.searchsorted(goal))
    if count in (0, len(marks)):
        return table[:count]
    share = (goal - marks[count - 1]) / (marks[count] - marks[count - 1])
    return np.concatenate([table[:count], [table[count - 1] + (table[count] - table[count - 1]) * share]])


def leading_line(table: np.ndarray, share: float) -> np.ndarray:
    """The first share of a line by length. Breaks count for nothing."""
    if share >= 1 or len(table) < 2:
        return table
    travelled = np.append(0.0, np.nan_to_num(norms(np.diff(table[:, :3], axis=0))).cumsum())
    return line_until(table, travelled, share * travelled[-1])


@np.errstate(all="ignore")
def dashes_of(
    starts: np.ndarray, ends: np.ndarray, pattern: tuple[float, ...], caps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The dashes on segments that start and end at these distances along their lines.

    It gives the segment of each piece, and (2, n) shares of it. Round ends add `caps` to a dash's length, so
    it is shorter by that. A segment with too many dashes to tell apart stays whole.
    """
    bounds = np.append(0.0, np.cumsum(pattern * (1 + len(pattern) % 2)))
    period, (on, off) = bounds[-1], bounds[:-1].reshape(-1, 2).T
    first = np.floor(starts / period)
    periods = np.floor(ends / period) - first + 1
    is_whole = ~(periods <= _MOST_PERIODS)
    counts = np.where(is_whole, 1, periods * len(on)).astype(np.intp)
    segment = np.arange(len(starts)).repeat(counts)
    cycle, dash = np.divmod(ranges(np.zeros_like(counts), counts), len(on))
    middle = (first[segment] + cycle) * period + (on + off)[dash] / 2
    half = np.maximum((off - on)[dash] - caps[segment], 0.01) / 2
    shares = (np.stack([middle - half, middle + half]) - starts[segment]) / (ends - starts)[segment]
    shares = np.where(is_whole[segment], [[0.0], [1.0]], shares.clip(0.0, 1.0))
    shown = shares[0] < shares[1]
    return segment[shown], shares[:, shown]


def level_lines(faces: TriangleMesh, values: np.ndarray) -> np.ndarray:
    """Segments along which a value is a whole number, each as its two ends and a row of nan."""
    order = np.argsort(values[faces.triangles], axis=1, kind="stable")
    corners = np.take_along_axis(faces.triangles, order, axis=1)
    first, stop = (np.ceil(values[corners[:, n]]).astype(np.intp) for n in (0, 2))
    level, (low, middle, high) = ranges(first, stop - first), corners.repeat(stop - first, axis=0).T
    is_early = level < values[middle]
    rows = np.full((len(level), 3, 3), np.nan)
    short = np.where(is_early, low, middle), np.where(is_early, middle, high)
    for end, (a, b) in enumerate([(low, high), short]):
        share = (level - values[a]) / (values[b] - values[a])
        rows[:, end] = faces.points[a] + (faces.points[b] - faces.points[a]) * share[:, None]
    return rows.reshape(-1, 3)
