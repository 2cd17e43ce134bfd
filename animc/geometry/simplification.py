"""Simplifies a polyline: drops the points that lie almost on its way. Units are pixels."""

from __future__ import annotations

import numpy as np

SIMPLIFY_TOLERANCE = 0.03  # px
WORTH_SIMPLIFYING = 128  # points


def simplified(points: np.ndarray) -> np.ndarray:
    """The polyline simplified to within SIMPLIFY_TOLERANCE. Its end points stay."""
    if len(points) <= WORTH_SIMPLIFYING:
        return points
    x, y = points.T
    strayed = np.zeros(len(x))  # at most how far the original is from the segment after each point
    while len(x) > 2:
        before, middle, after = slice(0, -2, 2), slice(1, -1, 2), slice(2, None, 2)
        chord_x, chord_y = x[after] - x[before], y[after] - y[before]
        off_x, off_y = x[middle] - x[before], y[middle] - y[before]
        along = (off_x * chord_x + off_y * chord_y) / (chord_x * chord_x + chord_y * chord_y + 1e-30)
        along = np.minimum(np.maximum(along, 0.0), 1.0)
        off_x -= along * chord_x
        off_y -= along * chord_y
        error = np.sqrt(off_x * off_x + off_y * off_y) + np.maximum(strayed[before], strayed[middle])
        spare = error <= SIMPLIFY_TOLERANCE
        if np.count_nonzero(spare) * 16 < len(x):
            break
        np.copyto(strayed[before], error, where=spare)
        keep = np.ones(len(x), bool)
        keep[middle] = ~spare
        x, y, strayed = x[keep], y[keep], strayed[keep]
    return np.stack([x, y], axis=1)
