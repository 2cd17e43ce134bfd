"""Cuts a polyline into dashes. Units are pixels."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.geometry.measure import distances, interpolated_points


def dashes(
    points: np.ndarray, pattern: np.ndarray, phase: float, steps: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    """The dashes of a line that starts `phase` into a pattern of an even number of lengths.

    `steps` is how far each segment advances the pattern, by default its length.
    """
    steps = distances(points[:-1], points[1:]) if steps is None else steps
    travelled = np.concatenate([[phase], steps]).cumsum()
    marks = np.concatenate([[0.0], pattern]).cumsum()
    laps = np.arange(int(travelled[-1] / marks[-1]) + 1) * marks[-1]
    spans = (laps[:, None] + marks[:-1]).reshape(-1, 2).clip(phase, travelled[-1])
    spans = spans[spans[:, 1] > spans[:, 0]]
    tips = interpolated_points(spans, travelled, points)
    firsts = travelled.searchsorted(spans[:, 0], side="right").tolist()
    stops = travelled.searchsorted(spans[:, 1]).tolist()
    for pair, first, stop in zip(tips, firsts, stops, strict=True):
        yield np.concatenate([pair[:1], points[first:stop], pair[1:]]) if stop > first else pair
