"""The heads of arrows in space: cones that keep the outline of a flat arrow's head from most sides."""

from __future__ import annotations

from functools import cache

import numpy as np

from animc.geometry.solids.faces import TriangleMesh
from animc.geometry.solids.shapes import unit_circle
from animc.geometry.solids.vectors import crosses, dots, frames_along, norms

_FLATTENING = 0.8  # the most of its thickness that a head loses
_ROUND_WITHIN = 0.2  # the sine of the angle from the sight at which it has lost half of that
_MOST_FORESHORTENED = 0.4


@cache
def unit_head(sides: int) -> TriangleMesh:
    """A cone for arrows. It is too small to need a sharp rim, so it has few points."""
    rim = unit_circle(sides)[:-1]
    points = np.concatenate([rim, [(0.0, 0.0, 1.0), (0.0, 0.0, 0.0)]])
    normals = np.concatenate([rim + np.array([0.0, 0.0, 0.5]), [(0.0, 0.0, 1.0), (0.0, 0.0, -1.0)]])
    one, tip = np.arange(sides), np.full(sides, sides)
    other = np.roll(one, -1)
    triangles = np.stack([one, other, tip, other, one, tip + 1], axis=1).reshape(-1, 3)
    return TriangleMesh(points, normals, np.zeros((sides + 2, 2)), triangles)


def head_axes(ways: np.ndarray, sights: np.ndarray, radii: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The axes of `unit_head` for heads along unit vectors, which are looked at along other ones.

    A cone that points nearly along the sight looks like a blob. So it is flattened towards the viewer, which
    keeps its base thin and its barbs sharp. Seen end on it is round again.
    """
    across = sights - ways * dots(ways, sights)[:, None]
    flatter = across * (_FLATTENING / (dots(across, across) + _ROUND_WITHIN * _ROUND_WITHIN))[:, None]
    axes = frames_along(ways)
    axes -= dots(axes, across[:, None])[..., None] * flatter[:, None]
    return axes * np.stack([radii, radii, lengths], axis=1)[..., None]


def foreshortening(ways: np.ndarray, sights: np.ndarray) -> np.ndarray:
    """The share of a head's length that is seen, but no less than can be made up for by a longer head."""
    return np.maximum(norms(crosses(ways, sights)), _MOST_FORESHORTENED)
