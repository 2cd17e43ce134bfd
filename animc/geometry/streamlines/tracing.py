"""Follows a field from many seeds at once, by Runge-Kutta steps of the length that each line allows."""

from __future__ import annotations

import numpy as np

from animc.geometry import ragged
from animc.geometry.measure import dots
from animc.geometry.path import Box
from animc.geometry.streamlines.vectors import VectorField, size_of

NEAR = 0.1  # of a cell: a line leaves a source from this far, and is caught by a sink from half as far
_LONGEST = 4.0  # cells of a step in the window
_SHORTEST = 0.001  # cells; a line that needs less has met the edge of the field, or a charged plate
_SHARPEST = 0.3  # radians of turn in a step
_FARTHEST = 300.0  # window diagonals from which no line is expected back
_MOST_STEPS = 600
_FLATNESS = 0.05  # px


@np.errstate(all="ignore")
def traced(
    field: VectorField,
    seeds: np.ndarray,
    signs: np.ndarray,
    stops: np.ndarray,
    window: Box,
    cell: float,
    confined: int = 0,
) -> list[np.ndarray]:
    """A line from each seed, with the field or against it. It ends at one of the `stops`, or closes.

    The first `confined` of them also end once they have left the window.
    """
    if not len(seeds):
        return []
    far = _FARTHEST * float(size_of(np.subtract([window[2:]], [window[:2]]))[0])

    def way(points: np.ndarray) -> np.ndarray:
        vectors = field(points)
        return vectors * (signs[live] / size_of(vectors))[:, None]

    live, points, step = np.arange(len(seeds)), seeds, np.full(len(seeds), cell)
    first = k1 = way(points)
    knots = [(live, points, k1)]
    for _ in range(_MOST_STEPS):
        outside = np.maximum(window[:2] - points, points - window[2:]).max(axis=1)
        step = np.minimum(step, _LONGEST * cell + outside.clip(0, None) / 2)
        if len(stops):
            step = np.minimum(step, 0.6 * size_of(points[:, None] - stops).min(axis=1))
        # A line that comes round again steps right onto its seed.
        home = seeds[live] - points
        ahead = dots(home, k1)
        returns = (
            (ahead > 0) & (ahead <= step) & (size_of(home) < 1.1 * ahead) & (dots(first[live], k1) > 0.8)
        )
        h = np.where(returns, size_of(home), step)[:, None]
        k2 = way(points + h / 2 * k1)
        k3 = way(points + h / 2 * k2)
        k4 = way(points + h * k3)
        moved = points + h / 6 * (k1 + 2 * (k2 + k3) + k4)
        onward = way(moved)
        turn = np.maximum(size_of(k2 - k1) + size_of(onward - k3), 20 * size_of(k3 - k2))
        good = turn < _SHARPEST
        step = np.where(good, step * (0.8 * _SHARPEST / turn).clip(None, 2.0), h[:, 0] / 2)
        ends = good & returns & (size_of(moved - seeds[live]) < NEAR * cell)
        moved[ends] = seeds[live[ends]]
        if len(stops):
            apart = size_of(moved[:, None] - stops)
            caught = good & (apart.min(axis=1) < NEAR * cell / 2)
            moved[caught], ends = stops[apart[caught].argmin(axis=1)], ends | caught
        knots.append((live[good], moved[good], onward[good]))
        points, k1 = np.where(good[:, None], moved, points), np.where(good[:, None], onward, k1)
        going = ~ends & (step > _SHORTEST * cell) & (outside < np.where(live < confined, cell, far))
        live, points, k1, step = live[going], points[going], k1[going], step[going]
        if not len(live):
            break
    owner, points, ways = map(np.concatenate, zip(*knots, strict=True))
    order = np.argsort(owner, kind="stable")
    return _smoothed(owner[order], points[order], np.nan_to_num(ways[order]))


def _smoothed(owner: np.ndarray, points: np.ndarray, ways: np.ndarray) -> list[np.ndarray]:
    """Each line as a cubic Hermite spline through its knots, flattened."""
    following = np.arange(len(points)) + np.append(owner[1:] == owner[:-1], False)
    chords = points[following] - points
    lengths = size_of(chords)[:, None]
    leaving, arriving = ways * lengths - chords, ways[following] * lengths - chords
    sag = np.maximum(size_of(leaving), size_of(arriving)) / 4
    counts = np.ceil(np.sqrt(sag / _FLATNESS)).clip(1, 16).astype(np.intp)
    at = np.arange(len(points)).repeat(counts)
    u = (ragged.ranges(counts * 0, counts) / counts[at])[:, None]
    fine = points[at] + u * (chords[at] + (1 - u) * ((1 - u) * leaving[at] - u * arriving[at]))
    return np.split(fine, np.diff(owner[at]).nonzero()[0] + 1)
