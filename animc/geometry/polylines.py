"""Simplifies polylines and cuts them into dashes. Units are pixels."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.geometry.measure import distances, interpolated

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


def dashes(points: np.ndarray, pattern: np.ndarray, phase: float) -> Iterator[np.ndarray]:
    """The dashes of a line that starts `phase` into a pattern of an even number of lengths."""
    travelled = np.concatenate([[phase], distances(points[:-1], points[1:])]).cumsum()
    marks = np.concatenate([[0.0], pattern]).cumsum()
    laps = np.arange(int(travelled[-1] / marks[-1]) + 1) * marks[-1]
    spans = (laps[:, None] + marks[:-1]).reshape(-1, 2).clip(phase, travelled[-1])
    spans = spans[spans[:, 1] > spans[:, 0]]
    tips = np.stack([interpolated(spans, travelled, column) for column in points.T], axis=2)
    firsts = travelled.searchsorted(spans[:, 0], side="right").tolist()
    stops = travelled.searchsorted(spans[:, 1]).tolist()
    for pair, first, stop in zip(tips, firsts, stops, strict=True):
        yield np.concatenate([pair[:1], points[first:stop], pair[1:]]) if stop > first else pair
