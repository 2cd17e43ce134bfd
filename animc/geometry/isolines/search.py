"""Finds roots, peaks, saddles and the edges of a domain, for many places at once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from animc.geometry.measure import distances

# From points, with x and y on the last axis, to a finite value for each, or nan.
ScalarField = Callable[[np.ndarray], np.ndarray]

_PARTS = np.arange(17) / 16
_ROUNDS = 9  # of dividing a bracket into those parts
_EXACT = 0.005  # px
_OFFSETS = np.arange(-4, 5) / 4
_DIFFERENCE = 0.002  # of a cell: the step of finite differences
_NEWTON_STEPS = 16
_LEVEL_SADDLE = 0.001  # of the change in f around a saddle, by which it may miss the level at a junction
_LADDER = np.array([0.0, 1 / 256, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1.0])


def lattice(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """The points of a grid, by row and column."""
    return np.stack(np.broadcast_arrays(xs, ys[:, None]), axis=-1)


def between(a: np.ndarray, b: np.ndarray, share: np.ndarray) -> np.ndarray:
    return a + (b - a) * share[..., None]


def roots(
    f: ScalarField, a: np.ndarray, b: np.ndarray, at_a: np.ndarray, at_b: np.ndarray, level: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Where f passes the level between each a and b, and whether it takes that value and does not leap it.

    `at_a` and `at_b` are its values there. `at_b` may be nan.
    """
    if not len(a):
        return a, np.zeros(0, bool)
    low, high = at_a - level, at_b - level
    share = low / (low - high)
    nearer = share < 0.5
    last, before = np.where(nearer, 0.0, 1.0), np.where(nearer, low, high)
    for _ in range(2):  # the secant method, which settles nearly all
        share = np.where(np.isnan(share), last, share).clip(0.0, 1.0)
        now = f(between(a, b, share)) - level
        step = np.where(now == before, 0.0, now * (share - last) / (now - before))
        last, before, share = share, now, share - step
    found = between(a, b, share.clip(0.0, 1.0))
    small = np.abs(before) <= 0.01 * np.minimum(np.abs(low), np.abs(high))
    real = small & (np.abs(step) * distances(a, b) < _EXACT)
    if len(hard := (~real).nonzero()[0]):
        found[hard], real[hard] = _bracketed(f, a[hard], b[hard], low[hard], high[hard], level[hard])
    return found, real


def _bracketed(
    f: ScalarField, a: np.ndarray, b: np.ndarray, low: np.ndarray, high: np.ndarray, level: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As a bracket narrows, the values at its ends close in at a root, but not at a jump or a pole."""
    found, real, open_ = a.copy(), np.zeros(len(a), bool), np.arange(len(a))
    for _ in range(_ROUNDS):
        points, rows = between(a[:, None], b[:, None], _PARTS), np.arange(len(a))
        values = np.column_stack([low, f(points[:, 1:-1]) - level[open_, None], high])
        past = np.where(low[:, None] >= 0, ~(values >= 0), ~(values < 0)).argmax(axis=1).clip(1, None)
        gap = np.abs(high - low)
        a, b, low, high = (
            points[rows, past - 1],
            points[rows, past],
            values[rows, past - 1],
            values[rows, past],
        )
        found[open_] = between(a, b, np.nan_to_num(low / (low - high)))
        done = (np.abs(high - low) < 0.6 * gap) & (distances(a, b) < _EXACT)
        real[open_[done]] = True
        a, b, low, high, open_ = (column[~done] for column in (a, b, low, high, open_))
        if not len(a):
            break
    return found, real


def nearest_roots(
    f: ScalarField, points: np.ndarray, reach: np.ndarray, level: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The root nearest to each point, within the vector `reach` either way.

    Also gives whether there is one, and whether f leaps the level there instead.
    """
    rungs = points[:, None, None] + reach[:, None, None] * np.stack([_LADDER, -_LADDER], axis=1)[..., None]
    values = f(rungs)
    inner, outer = (part.reshape(len(points), -1) for part in (values[:, :-1], values[:, 1:]))
    starts, ends = (part.reshape(len(points), -1, 2) for part in (rungs[:, :-1], rungs[:, 1:]))
    known = ~np.isnan(inner), ~np.isnan(outer)
    passes = known[0] & known[1] & ((inner >= level[:, None]) != (outer >= level[:, None]))
    # A root may also hide just inside the edge of the domain, as that of y - sqrt(x) does.
    rank = 2 * passes + (known[0] != known[1])
    rows = rank.any(axis=1).nonzero()[0]
    pick = rows, rank[rows].argmax(axis=1)
    swap = ~known[0][pick]
    a, b = (
        np.where(swap[:, None], ends[pick], starts[pick]),
        np.where(swap[:, None], starts[pick], ends[pick]),
    )
    at_a, at_b = np.where(swap, outer[pick], inner[pick]), np.where(swap, inner[pick], outer[pick])
    found, real, leaps = points.copy(), np.zeros(len(points), bool), np.zeros(len(points), bool)
    found[rows], real[rows] = roots(f, a, b, at_a, at_b, level[rows])
    leaps[rows] = passes[pick] & ~real[rows]
    return found, real, leaps


def domain_edges(f: ScalarField, inside: np.ndarray, outside: np.ndarray) -> np.ndarray:
    """The last point with a value on the way from each point that has one to a point that has none."""
    rows = np.arange(len(inside))
    for _ in range(_ROUNDS):
        points = between(inside[:, None], outside[:, None], _PARTS)
        unknown = np.column_stack([np.isnan(f(points[:, 1:-1])), np.ones(len(rows), bool)])
        first = unknown.argmax(axis=1) + 1
        inside, outside = points[rows, first - 1], points[rows, first]
    return inside


def peaks(
    f: ScalarField, points: np.ndarray, sign: np.ndarray, reach: tuple[float, float], rounds: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where sign * f is greatest within `reach` of each point, and f there. Each round is 4 times finer."""
    offsets = lattice(*(_OFFSETS * side if side else np.zeros(1) for side in reach)).reshape(-1, 2)
    rows = np.arange(len(points))
    for _ in range(rounds):
        near = points[:, None] + offsets
        values = f(near)
        best = np.where(np.isnan(values), -np.inf, values * sign[:, None]).argmax(axis=1)
        points, offsets = near[rows, best], offsets / 4
    return points, values[rows, best]


_STENCIL = lattice(np.arange(-1.0, 2.0), np.arange(-1.0, 2.0))


def flat_points(f: ScalarField, starts: np.ndarray, cell: float) -> tuple[np.ndarray, np.ndarray]:
    """The point near each start where f has no slope, by Newton's method, and whether there is one."""
    points, h = starts.copy(), _DIFFERENCE * cell
    found, live = np.zeros(len(starts), bool), np.arange(len(starts))
    for _ in range(_NEWTON_STEPS):
        if not len(live):
            break
        v = f(points[live, None, None] + h * _STENCIL)
        v = v - v[:, 1:2, 1:2]
        v /= np.abs(v).max(axis=(1, 2), keepdims=True)
        gx, gy = (v[:, 1, 2] - v[:, 1, 0]) / 2, (v[:, 2, 1] - v[:, 0, 1]) / 2
        xx, yy = v[:, 1, 2] + v[:, 1, 0], v[:, 2, 1] + v[:, 0, 1]
        xy = (v[:, 2, 2] - v[:, 2, 0] - v[:, 0, 2] + v[:, 0, 0]) / 4
        step = h * np.stack([yy * gx - xy * gy, xx * gy - xy * gx], axis=1) / (xx * yy - xy * xy)[:, None]
        points[live] -= step
        size, near = np.abs(step).max(axis=1), np.abs(points[live] - starts[live]).max(axis=1) < 3 * cell
        found[live] = near & (size < 2 * h)
        live = live[near & (size > h / 100)]
    return points, found


def heights_at(f: ScalarField, points: np.ndarray, cell: float) -> tuple[np.ndarray, np.ndarray]:
    """The value at each flat point, and how near a level must be to it for its branches to meet there."""
    v = f(points[:, None, None] + cell / 3 * _STENCIL)
    return v[:, 1, 1], _LEVEL_SADDLE * np.abs(v - v[:, 1:2, 1:2]).max(axis=(1, 2))
