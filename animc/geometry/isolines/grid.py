"""The grid on which isolines are sought. It is even, but for the places where they are hard to follow."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.isolines.search import ScalarField, flat_points, heights_at, lattice, peaks
from animc.geometry.path import Box

SHIFTS = 0.3819660113, 0.7071067812  # of a cell, so that no round coordinate lies on the grid
# The lines around a junction, in cells. While there are few, they close in on it, as its branches may.
_AROUND, _FEW = np.array([0.23, -0.26, 0.44, -0.47, 0.77, -0.8, 1.2, -1.23, 1.75, -1.78]), 4
_MOST_PLACES = 64  # small loops, and junctions, for which rows and columns are added


class SampledGrid(NamedTuple):
    xs: np.ndarray
    ys: np.ndarray
    values: np.ndarray  # by row and column
    cell: float


def sampled_grid(f: ScalarField, window: Box, cell: float, levels: np.ndarray) -> SampledGrid:
    """It covers the window and a margin. Each small loop gets a point inside it, and each junction a cell."""
    marks = [
        window[n] + (np.arange(math.ceil((window[n + 2] - window[n]) / cell) + 4) - 1 - SHIFTS[n]) * cell
        for n in (0, 1)
    ]
    points = lattice(*marks)
    values = f(points)
    loops, junctions = (
        _small_loops(f, points, values, levels, cell),
        _junctions(f, points, values, levels, cell),
    )
    if len(loops) or len(junctions):
        for n, old in enumerate(marks):
            middles = ragged.distinct(junctions[:, n])
            middles = middles[np.diff(middles, prepend=-np.inf) > cell / 4]
            around = _AROUND if len(junctions) <= _FEW else _AROUND[2:4]
            clear = (np.abs(old[:, None] - middles) > (0.15 - around[-1]) * cell).all(axis=1)
            added = (middles[:, None] + around * cell).ravel()
            marks[n] = ragged.distinct(np.concatenate([old[clear], loops[:, n], added]))
        values = f(lattice(*marks))
    return SampledGrid(marks[0], marks[1], values, cell)


def _small_loops(
    f: ScalarField, points: np.ndarray, values: np.ndarray, levels: np.ndarray, cell: float
) -> np.ndarray:
    """The peaks that have a level around them within a cell or so."""
    own = values[1:-1, 1:-1]
    sign = np.sign(own - values[1:-1, :-2])
    tops = (sign * (own - values[:-2, 1:-1]) > 0) & (sign * (own - values[1:-1, 2:]) >= 0)
    rows, columns = (index + 1 for index in (tops & (sign * (own - values[2:, 1:-1]) >= 0)).nonzero())
    around = values[rows[:, None] + (0, 0, -1, 1), columns[:, None] + (-1, 1, 0, 0)]
    top = values[rows, columns, None]
    reached = levels.searchsorted(around, "right") != levels.searchsorted(top + 4 * (top - around), "right")
    rows, columns, around = (part[reached.any(axis=1)] for part in (rows, columns, around))
    if not len(rows):
        return np.empty((0, 2))
    places, heights = peaks(f, points[rows, columns], sign[rows - 1, columns - 1], (cell, cell), 6)
    enclosed = (levels.searchsorted(around, "right") != levels.searchsorted(heights, "right")[:, None]).all(
        axis=1
    )
    return places[enclosed][:_MOST_PLACES]


def _junctions(
    f: ScalarField, points: np.ndarray, values: np.ndarray, levels: np.ndarray, cell: float
) -> np.ndarray:
    """The points on a level where f has no slope, which is where branches meet."""

    def anywhere(holds: np.ndarray) -> np.ndarray:
        """Within each block of 4 by 4 samples."""
        for size in values.shape:
            holds = np.logical_or.reduce([holds[n : n + size - 3] for n in range(len(holds) - size + 4)]).T
        return holds

    rises = [np.diff(values, axis=axis) for axis in (0, 1)]
    turning = [anywhere(rise > 0) & anywhere(rise < 0) for rise in rises]
    rows, columns = (turning[0] & turning[1]).nonzero()
    block = values[(rows[:, None] + np.arange(4))[:, :, None], (columns[:, None] + np.arange(4))[:, None]]
    low, high = block.min(axis=(1, 2)), block.max(axis=(1, 2))
    near = levels.searchsorted(low - (high - low) / 4) != levels.searchsorted(high + (high - low) / 4)
    places, found = flat_points(f, points[rows[near], columns[near]] + 1.5 * cell, cell)
    if not found.any():
        return np.empty((0, 2))
    heights, slack = heights_at(f, places[found], cell)
    places = places[found][
        levels.searchsorted(heights - slack) != levels.searchsorted(heights + slack, "right")
    ]
    places = places[((places > points[1, 1]) & (places < points[-2, -2])).all(axis=1)]
    cells = np.round(places[:, 0] / cell) * 1e6 + np.round(places[:, 1] / cell)
    _, first = np.unique(cells, return_index=True)
    return places[first[:_MOST_PLACES]]
