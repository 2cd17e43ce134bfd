"""Finds where the levels cross the lines of a grid, even twice between two of its points."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.isolines.grid import SampledGrid
from animc.geometry.isolines.search import ScalarField, domain_edges, peaks, roots

_FINER = np.arange(-9, 10) / 8  # cells from a peak among the samples, at which it is looked at again
_REACH = 4.0  # how far a peak may top its sample, in the drops to that sample's neighbours
_TOUCHING = 1e-4  # px within which a peak that reaches a level only touches it
_FEWEST_TOUCHES = 4  # fewer are chance, and no line


class TooIntricate(Exception):
    """The lines cross the grid too often to be drawn."""


class GridCrossings(NamedTuple):
    """A row for each place where a level crosses the grid."""

    points: np.ndarray
    level: np.ndarray  # its number
    axis: np.ndarray  # 0 on a row of the grid, 1 on a column
    line: np.ndarray  # the number of that row or column
    rising: np.ndarray  # 1 where f rises along the axis, -1 where it falls, 0 where it only touches the level


def _turns(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The row and column of each peak along a row, 1 for a maximum or else -1, and the drop beside it."""
    steps = np.diff(rows, axis=1)
    before, after = steps[:, :-1], steps[:, 1:]
    at = (((before > 0) & (after <= 0)) | ((before < 0) & (after >= 0))).nonzero()
    return at[0], at[1] + 1, np.sign(before[at]), np.maximum(np.abs(before[at]), np.abs(after[at]))


def grid_crossings(f: ScalarField, grid: SampledGrid, levels: np.ndarray, most: int) -> GridCrossings:
    """`levels` must be in rising order. Raises TooIntricate if there are more than `most` crossings."""
    brackets, touches = zip(*(_along(f, grid, levels, axis, most) for axis in (0, 1)), strict=True)
    a, b, at_a, at_b, level, axis, line = map(np.concatenate, zip(*brackets, strict=True))
    points, real = roots(f, a, b, at_a, at_b, levels[level])
    parts = [[column[real] for column in (points, level, axis, line, np.sign(at_b - at_a))]]
    if sum(len(part[0]) for part in touches) >= _FEWEST_TOUCHES:
        parts += touches
    return GridCrossings(*map(np.concatenate, zip(*parts, strict=True)))


def _along(
    f: ScalarField, grid: SampledGrid, levels: np.ndarray, axis: int, most: int
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """The brackets around the crossings of the rows or the columns, and the points that touch a level."""
    marks, others = (grid.ys, grid.xs) if axis else (grid.xs, grid.ys)
    table = grid.values.T if axis else grid.values

    def points_at(line: np.ndarray, place: np.ndarray) -> np.ndarray:
        return np.stack([others[line], place] if axis else [place, others[line]], axis=1)

    extra, touches = [], [np.empty((0, 2)), *[np.empty(0, np.intp)] * 4]
    line, index, _, coarse = _turns(table)
    if len(line) > most:
        raise TooIntricate
    if len(line):
        along = np.eye(2)[axis]
        near = points_at(line, marks[index])[:, None] + _FINER[:, None] * grid.cell * along
        values = f(near)
        row, column, sign, drop = _turns(values)
        own = values[row, column]
        reaches = levels.searchsorted(own, "right") != levels.searchsorted(
            own + _REACH * sign * drop, "right"
        )
        passed = levels.searchsorted(own, "right") != levels.searchsorted(table[line, index][row], "right")
        keep = reaches | passed | (drop > coarse[row] / 4)  # one as sharp as that may be a pole
        line, places, sign = line[row[keep]], near[row[keep], column[keep]], sign[keep]
    if len(line):
        places, heights = peaks(f, places, sign, tuple(along * grid.cell / 8), 7)
        order = np.lexsort((places[:, axis], line))
        apart = np.diff(places[order, axis]) > _TOUCHING
        fresh = np.append(True, apart | (np.diff(line[order]) != 0) | (np.diff(sign[order]) != 0))
        line, places, heights, sign = (part[order[fresh]] for part in (line, places, heights, sign))
        beside = sign * (heights - f(places + np.array([-1, 1])[:, None, None] * _TOUCHING * along))
        slack = np.nan_to_num(beside.min(axis=0))
        below, above = (levels.searchsorted(heights + side * slack) for side in (-1, 1))
        touch = (below < above) & (beside.max(axis=0) < 10 * slack)  # and is not at a jump
        extra.append((line[~touch], places[~touch, axis], heights[~touch]))
        touches = [places[touch], below[touch], below[touch] * 0 + axis, line[touch], below[touch] * 0]
    unknown = np.isnan(table)
    line, index = (unknown[:, :-1] != unknown[:, 1:]).nonzero()
    if len(line) > most:
        raise TooIntricate
    if len(line):
        first = unknown[line, index]
        edges = domain_edges(f, points_at(line, marks[index + first]), points_at(line, marks[index + ~first]))
        extra.append((line, edges[:, axis], f(edges)))

    line, place = np.arange(len(others)).repeat(len(marks)), np.tile(marks, len(others))
    values = table.ravel()
    if extra:
        more = [np.concatenate(column) for column in zip(*extra, strict=True)]
        order = np.lexsort((more[1], more[0]))
        at = (more[0] * len(marks) + marks.searchsorted(more[1]))[order]
        line, place, values = (
            np.insert(old, at, new[order]) for old, new in zip((line, place, values), more, strict=True)
        )
    band = levels.searchsorted(values, "right")
    first = (band[:-1] != band[1:]).nonzero()[0]
    first = first[(line[first] == line[first + 1]) & ~np.isnan(values[first] - values[first + 1])]
    counts = np.abs(band[first + 1] - band[first])
    if counts.sum() > most:
        raise TooIntricate
    level = ragged.ranges(np.minimum(band[first], band[first + 1]), counts)
    first = first.repeat(counts)
    a, b = points_at(line[first], place[first]), points_at(line[first], place[first + 1])
    return [a, b, values[first], values[first + 1], level, level * 0 + axis, line[first]], touches
