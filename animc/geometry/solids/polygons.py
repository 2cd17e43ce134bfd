"""Fills a polygon in any plane with triangles, by the non-zero rule."""

from __future__ import annotations

import numpy as np

from animc.geometry.ragged import distinct, ranges
from animc.geometry.solids.faces import TriangleMesh, convex_triangles
from animc.geometry.solids.vectors import crosses, dots, largest, norms, units

_SMALL_FAN = 8  # corners
_MOST_ROUNDS = 12  # of the search for crossings


@np.errstate(all="ignore")
def polygon_faces(corners: np.ndarray) -> TriangleMesh | None:
    """None if it has no area."""
    spokes = corners - corners[0]
    spokes = spokes / largest(spokes).max()
    wedges = crosses(spokes[1:-1], spokes[2:])
    if not (len(wedges) and (sizes := norms(wedges)).max() > 1e-12):
        return None
    normal = units(wedges[sizes.argmax()])
    if (dots(wedges, normal) >= -1e-12).all() and _is_one_lap(spokes, normal):
        second = np.arange(1, len(corners) - 1)
        points, triangles = corners, np.stack([0 * second, second, second + 1], axis=1)
        sides = np.roll(spokes, -1, axis=0) - spokes
        if len(corners) > _SMALL_FAN and (dots(crosses(np.roll(sides, 1, axis=0), sides), normal) > 0).all():
            triangles = convex_triangles(len(corners))
    else:
        across = units(spokes[sizes.argmax() + 1])
        points = _trapezoids(corners, dots(spokes, across), dots(spokes, crosses(normal, across)))
        triangles = (np.arange(0, len(points), 4)[:, None] + (0, 1, 2, 0, 2, 3)).reshape(-1, 3)
    return TriangleMesh(points, np.tile(normal, (len(points), 1)), np.zeros((len(points), 2)), triangles)


def _is_one_lap(spokes: np.ndarray, normal: np.ndarray) -> bool:
    """Whether all corners lie to one side of the first edge, so that a fan covers nothing twice."""
    first = spokes[(largest(spokes) > 0).argmax()]
    return bool((dots(crosses(first, spokes), normal) >= -1e-12).all())


def _trapezoids(corners: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The four corners of each piece between two edges, and between levels where edges end or cross."""
    y = np.rint(y * 2**40) / 2**40  # so that a level edge stays level
    after, levels = np.roll(np.arange(len(x)), -1), distinct(y)
    for _ in range(_MOST_ROUNDS):
        first, stop = (levels.searchsorted(end(y, y[after])) for end in (np.minimum, np.maximum))
        edge, band = np.arange(len(x)).repeat(stop - first), ranges(first, stop - first)
        heights = np.stack([levels[band], levels[band + 1]])
        shares = (heights - y[edge]) / (y[after] - y)[edge]
        places = x[edge] + (x[after] - x)[edge] * shares
        order = np.lexsort((places[0] + places[1], band))
        edge, band, shares, heights = edge[order], band[order], shares[:, order], heights[:, order]
        below, above = np.diff(places[:, order], axis=1)
        swapped = (np.diff(band) == 0) & (np.minimum(below, above) < -1e-9)
        if not swapped.any():
            break
        low, high = heights[:, :-1][:, swapped]
        levels = distinct(np.append(levels, low + (high - low) * (below / (below - above))[swapped]))
    left = np.where(y[after] > y, 1, -1)[edge].cumsum().nonzero()[0]
    low, high = corners[edge] + (corners[after] - corners)[edge] * shares[..., None]
    return np.stack([low[left], low[left + 1], high[left + 1], high[left]], axis=1).reshape(-1, 3)
