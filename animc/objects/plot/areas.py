"""The area between two graphs, as polygons in px."""

from __future__ import annotations

import numpy as np

from animc.geometry import ragged
from animc.geometry.measure import interpolated_points
from animc.geometry.simplification import simplified

SampledGraph = tuple[np.ndarray, np.ndarray]  # as `sample_curve` gives it


def areas_between(one: SampledGraph, other: SampledGraph, until: float) -> list[np.ndarray]:
    """A polygon for each stretch where both have values and do not cross, up to this share of the way."""
    shares = ragged.distinct(np.concatenate([one[0], other[0], [until]]))
    shares = shares[shares <= until]
    first, second = _at(one, shares), _at(other, shares)
    gaps = first - second
    areas = []
    for start, stop in ragged.runs(~np.isnan(gaps[:, 0])).tolist():
        upper, lower, gap = first[start:stop], second[start:stop], gaps[start:stop]
        height = gap[:, np.abs(gap).max(axis=0).argmax()]  # along y, unless the curve is turned
        at = ((height[:-1] > 0) != (height[1:] > 0)).nonzero()[0]
        share = height[at] / (height[at] - height[at + 1])
        crossings = upper[at] + (upper[at + 1] - upper[at]) * share[:, None]
        upper, lower = (np.insert(side, at + 1, crossings, axis=0) for side in (upper, lower))
        cuts = (at + 1 + np.arange(len(at))).tolist()
        for a, b in zip([0, *cuts], [*cuts, len(upper) - 1], strict=True):
            if b > a:
                areas.append(
                    np.concatenate([simplified(upper[a : b + 1]), simplified(lower[a : b + 1])[::-1]])
                )
    return areas


def _at(graph: SampledGraph, shares: np.ndarray) -> np.ndarray:
    """Its points at these shares; nan in its gaps."""
    marks, points = graph
    found = interpolated_points(shares, marks, points)
    own = marks.searchsorted(shares).clip(None, len(marks) - 1)
    return np.where((marks[own] == shares)[:, None], points[own], found)
