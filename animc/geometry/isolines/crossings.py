"""Finds where the levels cross the lines of a grid, even twice between two of its points."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.isolines.search import ScalarField, domain_edges, lattice, peaks, roots
from animc.geometry.path import Box

_SHIFTS = 0.3819660113, 0.7071067812  # of a cell, so that no round coordinate lies on the grid
_REACH = 4.0  # how far a peak may top its sample, in the drops to that sample's neighbours
_MOST_LOOPS = 64  # that are smaller than a cell; each adds a row and a column
_TOUCHING = 1e-6  # of that drop, by which a peak may miss a level that it touches
_FEWEST_TOUCHES = 4  # fewer are chance, and no line


class TooIntricate(Exception):
    """The lines cross the grid too often to be drawn."""


class SampledGrid(NamedTuple):
    xs: np.ndarray
    ys: np.ndarray
    values: np.ndarray  # by row and column
    cell: float


class GridCrossings(NamedTuple):
    """A row for each place where a level crosses the grid."""

    points: np.ndarray
    level: np.ndarray  # its number
    axis: np.ndarray  # 0 on a row of the grid, 1 on a column
    line: np.ndarray  # the number of that row or column
    rising: np.ndarray  # 1 where f rises along the axis, -1 where it falls, 0 where it only touches the level


def sampled_grid(f: ScalarField, window: Box, cell: float, levels: np.ndarray) -> SampledGrid:
    """A grid over the window and a margin, with a point inside each loop that would slip through it."""
    xs, ys = (
        window[n] + (np.arange(math.ceil((window[n + 2] - window[n]) / cell) + 4) - 1 - _SHIFTS[n]) * cell
        for n in (0, 1)
    )
    points = lattice(xs, ys)
    values = f(points)
    (rows, columns), sign, _ = _turning_points(values, levels, 1)
    inner = (rows > 0) & (rows < len(ys) - 1)
    rows, columns, sign = rows[inner], columns[inner], sign[inner]
    own = values[rows, columns]
    tops = (sign * (own - values[rows - 1, columns]) > 0) & (sign * (own - values[rows + 1, columns]) >= 0)
    if tops.any():
        places, heights = peaks(f, points[rows[tops], columns[tops]], sign[tops], (cell, cell), 7)
        hidden = places[levels.searchsorted(heights, "right") != levels.searchsorted(own[tops], "right")]
        if len(hidden):
            xs, ys = (ragged.distinct(np.append(old, hidden[:_MOST_LOOPS, n])) for n, old in enumerate((xs, ys)))
            values = f(lattice(xs, ys))
    return SampledGrid(xs, ys, values, cell)


def _turning_points(
    values: np.ndarray, levels: np.ndarray, axis: int
) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray, np.ndarray]:
    """The samples at which f turns along an axis of the array, near enough to a level to reach it unseen.

    Gives their indices, 1 for a maximum or -1 for a minimum, and the drop to their neighbours.
    """
    steps = np.diff(values if axis else values.T, axis=1)
    before, after = steps[:, :-1], steps[:, 1:]
    lines, places = (((before > 0) & (after <= 0)) | ((before < 0) & (after >= 0))).nonzero()
    sign = np.sign(before[lines, places])
    drop = np.maximum(np.abs(before[lines, places]), np.abs(after[lines, places]))
    rows, columns = (lines, places + 1) if axis else (places + 1, lines)
    own = values[rows, columns]
    near = levels.searchsorted(own, "right") != levels.searchsorted(own + _REACH * sign * drop, "right")
    return (rows[near], columns[near]), sign[near], drop[near]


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
    (line, index), sign, drop = _turning_points(table, levels, 1)
    if len(line) > most:
        raise TooIntricate
    if len(line):
        reach = (0.0, grid.cell) if axis else (grid.cell, 0.0)
        places, heights = peaks(f, points_at(line, marks[index]), sign, reach, 6)
        below, above = (levels.searchsorted(heights + side * _TOUCHING * drop) for side in (-1, 1))
        touch = below != above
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
