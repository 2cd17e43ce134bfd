"""Makes strokes in space of lines with breaks, and of lines whose widths differ."""

from __future__ import annotations

import numpy as np

from animc.geometry.ragged import distinct, ranges, runs
from animc.scenegraph.depth import Polylines

_WIDTH_STEPS = 4  # in a px, to which unlike widths are rounded


def strokes(
    points: np.ndarray, colors: np.ndarray, widths: np.ndarray | float, dash: tuple[float, ...] = ()
) -> list[Polylines]:
    """A point that is not finite is a break. A segment has the width of the point that it ends at."""
    known = np.isfinite(points[:, 0] + points[:, 1] + points[:, 2])
    joins = known[:-1] & known[1:]
    colors, widths = np.broadcast_to(colors, (len(points), 4)), np.broadcast_to(widths, len(points))[1:]
    if not len(used := widths[joins]):
        return []
    kinds = [float(used[0])]
    if used.min() < used.max():
        widths = np.rint(widths * _WIDTH_STEPS) / _WIDTH_STEPS
        kinds = distinct(widths[joins]).tolist()
    found = []
    for width in (kind for kind in kinds if kind > 0):
        first, last = runs(joins & (widths == width)).T
        sizes = last + 1 - first
        kept = ranges(first, sizes)
        found.append(Polylines(points.take(kept, axis=0), sizes, colors.take(kept, axis=0), width, dash))
    return found
