"""Decimation: which points of a long polyline matter at the size it is drawn. Units are output px."""

from __future__ import annotations

import numpy as np

from animc.geometry.measure import distances
from animc.geometry.path import Path
from animc.geometry.regions import PIECE_POINTS

_CELL = 0.4
_STRETCH = 32  # points that are kept or dropped together
_WORTH_SEARCHING = 4000  # points; a shorter line is not searched for retraced stretches
_FARTHEST = 1e6


def densified(points: np.ndarray, spacing: float, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Points along the line, `spacing` apart but about `most` at most, and the segment that each lies on."""
    if len(points) < 2:
        return points, np.zeros(len(points), np.intp)
    lengths = distances(points[:-1], points[1:])
    spacing = max(spacing, float(lengths.cumsum()[-1]) / most)
    counts = (lengths / spacing).astype(np.intp) + 1
    segment = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(segment)) - (counts.cumsum() - counts)[segment]) / counts[segment]
    return points[segment] + (points[segment + 1] - points[segment]) * share[:, None], segment


def in_stretches(path: Path) -> Path:
    """The line split into short contours, so that as it grows, all but the last stay cached when drawn."""
    return Path.joined(
        [
            Path.polyline(points[start : start + PIECE_POINTS])
            for points, _ in path.contours()
            for start in range(0, max(len(points) - 1, 1), PIECE_POINTS - 1)
        ]
    )


def column_extremes(points: np.ndarray) -> np.ndarray:
    """For a line monotonic in x, a mask of the highest and lowest point in each pixel column."""
    columns = np.floor(points[:, 0])
    order = np.lexsort((points[:, 1], columns))
    changes = np.diff(columns[order]) != 0
    keep = np.zeros(len(points), bool)
    keep[order[np.append(True, changes) | np.append(changes, True)]] = True
    return keep


def cell_changes(points: np.ndarray) -> np.ndarray:
    """A mask of the points that lie in another sub-pixel cell than the point before."""
    cells = np.floor(points / _CELL)
    return np.append(True, (cells[1:] != cells[:-1]).any(axis=1))


def retraced(points: np.ndarray) -> np.ndarray:
    """For each segment, whether it lies in a stretch that only goes over what is drawn already."""
    if len(points) < _WORTH_SEARCHING or not np.abs(points).max() < _FARTHEST:
        return np.zeros(max(len(points) - 1, 0), bool)
    dense, segment = densified(points, _CELL, 500_000)
    x, y = np.floor((dense + _FARTHEST) / _CELL).astype(np.int64).T
    cells, cell_of = np.unique(x << 32 | y, return_inverse=True)
    # Each cell with those beside it that the line also visits.
    wanted = cells[:, None] + np.array([0, 1, -1, 1 << 32, -1 << 32])
    near = np.minimum(np.searchsorted(cells, wanted), len(cells) - 1)
    near = np.where(cells[near] == wanted, near, near[:, :1])
    drawn, old = np.zeros(len(cells), bool), []
    for stretch in np.split(
        cell_of, np.searchsorted(segment, np.arange(_STRETCH, len(points) - 1, _STRETCH))
    ):
        old.append(drawn[stretch].all())
        if not old[-1]:
            drawn[near[stretch]] = True
    return np.repeat(old, _STRETCH)[: len(points) - 1]
