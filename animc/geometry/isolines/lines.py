"""Traces isolines: finds them on a grid, then refines them against the function itself."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.clipping import bounds, clip_polyline, contains
from animc.geometry.isolines.cells import chains, linked
from animc.geometry.isolines.crossings import grid_crossings
from animc.geometry.isolines.grid import sampled_grid
from animc.geometry.isolines.search import ScalarField, nearest_roots
from animc.geometry.measure import distances
from animc.geometry.path import Box

_FLATNESS = 0.08  # px by which a chord may stray
_SHORTEST = 0.002  # px of a chord that is still divided, as it may cut off a cusp
_DIRECTED = 0.1  # px of a chord whose direction can be trusted
_DIVISIONS = 9
_END_STEPS = 14
_MOST_CELLS = 400  # along a side
_SIDES = np.array([-1.0, 0.0, 1.0])[:, None, None]


class Isoline(NamedTuple):
    points: np.ndarray  # a loop ends with its first point again
    level: float

    @property
    def closed(self) -> bool:
        return len(self.points) > 3 and bool((self.points[0] == self.points[-1]).all())


@np.errstate(all="ignore")
def isolines(f: ScalarField, levels: Sequence[float], window: Box, cell: float, most: int) -> list[Isoline]:
    """The lines in the window on which f has these values. They break where it jumps or has no value.

    Where each starts, and which way it runs, follows from its shape and not from the grid, so dashes hold
    still. `cell` is the grid's spacing. Raises TooIntricate if it is crossed more than `most` times.
    """
    values = ragged.distinct(np.array(levels, float))
    cell = max(cell, (window[2] - window[0]) / _MOST_CELLS, (window[3] - window[1]) / _MOST_CELLS)
    grid = sampled_grid(f, window, cell, values)
    found = grid_crossings(f, grid, values, most)
    if not len(found.points):
        return []
    points, level, links = linked(f, grid, found, values)
    order, joined = chains(len(points), links)
    touches = np.append(found.rising == 0, np.zeros(len(points) - len(found.points), bool))[order]
    points, heights, joined = _refined(f, points[order], values[level[order]], joined, ~touches, cell, most)
    stops = ((~joined).nonzero()[0] + 1).tolist()
    lines = [Isoline(points[a:b], float(heights[a])) for a, b in zip([0, *stops], stops, strict=False)]
    lines = _oriented(f, _extended(f, lines, window, cell))
    return [part for line in lines for part in _clipped(line, window)]


def _normals(steps: np.ndarray) -> np.ndarray:
    """Unit vectors to the left of the steps, as seen on the screen."""
    return steps[:, ::-1] * (1.0, -1.0) / np.maximum(distances(steps * 0, steps), 1e-300)[:, None]


def _refined(
    f: ScalarField,
    points: np.ndarray,
    level: np.ndarray,
    joined: np.ndarray,
    rough: np.ndarray,
    cell: float,
    most: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Divides each chord until it lies on its line, and cuts those that turn out to span a gap."""
    rough = rough & joined
    for _ in range(_DIVISIONS):
        at = rough.nonzero()[0]
        at = at[distances(points[at], points[at + 1]) > _SHORTEST]
        middles, normals = (points[at] + points[at + 1]) / 2, _normals(points[at + 1] - points[at])
        if not len(at) or len(points) > 4 * most:
            break
        right, middle, left = f(middles + _SIDES * _FLATNESS * normals) - level[at]
        smooth = np.abs(left + right - 2 * middle) < 0.25 * np.abs(left - right)
        bent = ~(smooth & ((left >= 0) != (right >= 0)))
        if not bent.any():
            break
        # Most need only one step of Newton's method.
        shift = (2 * _FLATNESS * middle / (right - left))[bent]
        at, middles, normals, middle = at[bent], middles[bent], normals[bent], middle[bent]
        found = middles + normals * np.nan_to_num(shift).clip(-1.0, 1.0)[:, None]
        real = smooth[bent] & (np.abs(f(found) - level[at]) < 0.02 * np.abs(middle))
        if len(hard := (~real).nonzero()[0]):
            found[hard], real[hard], leaps = nearest_roots(
                f, middles[hard], normals[hard] * cell, level[at[hard]]
            )
            joined[at[hard[leaps | (np.isnan(middle[hard]) & ~real[hard])]]] = False
        real &= distances(found, middles) > _FLATNESS / 4
        at, rough = at[real], np.zeros(len(points), bool)
        rough[at] = True
        points, level = np.insert(points, at + 1, found[real], axis=0), np.insert(level, at + 1, level[at])
        joined, rough = np.insert(joined, at + 1, True), np.insert(rough, at + 1, True)
    return points, level, joined


def _extended(f: ScalarField, lines: list[Isoline], window: Box, cell: float) -> list[Isoline]:
    """Follows each loose end from the grid to where its line really stops."""
    ends = [
        (n, end)
        for n, line in enumerate(lines)
        for end in (0, -1)
        if not line.closed and contains(window, tuple(line.points[end].tolist() * 2))
    ]
    if not ends:
        return [line for line in lines if len(line.points) > 1]
    tips = np.array([lines[n].points[end] for n, end in ends])
    level = np.array([lines[n].level for n, _ in ends])
    back = np.array([_inward(lines[n].points[:: 1 if end == 0 else -1]) for n, end in ends])
    if (lone := (tips == back).all(axis=1)).any():
        slopes = np.stack([f(tips + h) - f(tips - h) for h in np.eye(2) * 0.001], axis=1)
        ways = np.nan_to_num(_normals(slopes)) * np.array([1.0 + 2 * end for _, end in ends])[:, None]
        back[lone] -= ways[lone]
    normals, step, trail = _normals(tips - back), np.full((len(ends), 1), cell / 4), []
    for _ in range(_END_STEPS):
        ahead = tips + normals[:, ::-1] * (-1.0, 1.0) * step
        found, real, _ = nearest_roots(f, ahead, normals * step / 2, level)
        normals[real] = _normals(found - tips)[real]
        tips, step = np.where(real[:, None], found, tips), np.where(real[:, None], step, step / 2)
        trail.append(tips)
    for (n, end), more in zip(ends, np.stack(trail, axis=1), strict=True):
        parts = (lines[n].points, more) if end else (more[::-1], lines[n].points)
        points = np.concatenate(parts)
        lines[n] = lines[n]._replace(points=points[np.append(True, np.diff(points, axis=0).any(axis=1))])
    return [line for line in lines if len(line.points) > 1]


def _inward(points: np.ndarray) -> np.ndarray:
    """The first point far enough from the start to give a direction; or the start, if none is."""
    return points[(np.abs(points - points[0]).max(axis=1) > _DIRECTED).argmax()]


def _oriented(f: ScalarField, lines: list[Isoline]) -> list[Isoline]:
    """Open lines get the higher values on their left. If that changes at a junction, they run rightwards."""
    if not lines:
        return lines
    a, b = (np.array([line.points[pick] for line in lines]).reshape(-1, 2) for pick in ([0, -2], [1, -1]))
    right, _, left = f((a + b) / 2 + _SIDES * 0.01 * _normals(b - a))
    votes = np.nan_to_num(np.sign(left - right))
    found = []
    for line, vote in zip(lines, (votes[::2] + votes[1::2]).tolist(), strict=True):
        dx, dy = (line.points[-1] - line.points[0]).tolist()
        points = (
            _anchored(line.points) if line.closed else line.points[:: -1 if (vote or dx - dy / 7) < 0 else 1]
        )
        found.append(line._replace(points=points))
    return found


def _anchored(loop: np.ndarray) -> np.ndarray:
    """The loop from its rightmost point at the height of its centre, going up from there."""
    x, y = loop.T
    lengths = distances(loop[:-1], loop[1:])
    height = math.fsum((lengths * (y[:-1] + y[1:])).tolist()) / (2 * math.fsum(lengths.tolist()) or 1.0)
    at = ((y[:-1] > height) != (y[1:] > height)).nonzero()[0]
    if not len(at):
        return loop
    across = x[at] + (height - y[at]) / (y[at + 1] - y[at]) * (x[at + 1] - x[at])
    n, start = at[across.argmax()], [(across.max(), height)]
    return np.concatenate([start, loop[n + 1 : -1], loop[: n + 1], start])[:: 1 if y[n] > height else -1]


def _clipped(line: Isoline, window: Box) -> Iterator[Isoline]:
    if contains(window, bounds(line.points)):
        yield line
        return
    parts = [part for _, part in clip_polyline(line.points, window)]
    if len(parts) > 1 and (parts[0][0] == parts[-1][-1]).all():  # a loop is not cut where it starts
        parts = [np.concatenate([parts[-1], parts[0][1:]]), *parts[1:-1]]
    yield from (line._replace(points=part) for part in parts)
