"""Dashes for a line that changes its shape. Units are px.

Counted from one end, they would race whenever the line grows, and leap when it splits or joins another.
Here they are where the line crosses fixed stripes, so each depends only on the line right beside it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from animc import portable_math
from animc.geometry.dashing import dashes
from animc.geometry.measure import arc_lengths, interpolated_points

_WAYS = 3  # of stripes, of which a line takes the most nearly square; so dashes vary by 15%
_TURN = 0.1  # radians, so that no line at a round angle lies just between two of them
_SIN, _COS = portable_math.sincos(np.arange(_WAYS) * (math.pi / _WAYS) + _TURN)


def steady_dashes(
    points: np.ndarray, pattern: np.ndarray, origin: tuple[float, float]
) -> Iterator[np.ndarray]:
    """`pattern` has an even number of lengths. The stripes move with the `origin`."""
    period = math.fsum(pattern.tolist())
    for run, way in _runs(points):
        across = (run[:, 0] - origin[0]) * _COS[way] + (run[:, 1] - origin[1]) * _SIN[way]
        if across[0] > across[-1]:
            run, across = run[::-1], across[::-1]
        yield from dashes(run, pattern, across[0] % period, np.abs(np.diff(across)))


def _runs(points: np.ndarray) -> Iterator[tuple[np.ndarray, int]]:
    """The stretches that keep to one way of stripes. Their ends do not depend on where the corners lie."""
    if len(points) < 2:
        return
    travelled = arc_lengths(points)
    dx, dy = np.diff(points, axis=0).T
    # A chord points as the curve does at its middle. Whole headings are where the stripes change.
    headings = (portable_math.atan2(dy, dx) - _TURN) * (_WAYS / math.pi) + 0.5
    middles, ways = (travelled[:-1] + travelled[1:]) / 2, np.floor(headings).astype(np.intp) % _WAYS
    at = np.diff(ways).nonzero()[0]
    turns = (headings[at + 1] - headings[at] + _WAYS / 2) % _WAYS - _WAYS / 2
    shares = (np.floor(headings[at]) + (turns > 0) - headings[at]) / turns
    seams = middles[at] + (middles[at + 1] - middles[at]) * shares.clip(0, 1)
    for (start, stop), way in zip(pairwise([0.0, *seams, travelled[-1]]), ways[[0, *(at + 1)]], strict=True):
        places = np.concatenate([[start], travelled[(start < travelled) & (travelled < stop)], [stop]])
        yield interpolated_points(places, travelled, points), way
