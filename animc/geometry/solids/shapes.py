"""The meshes of solids of unit size, with the lines along their edges."""

from __future__ import annotations

import math
from functools import cache, lru_cache

import numpy as np

from animc import portable_math
from animc.geometry.solids.faces import TriangleMesh, convex_triangles, grid_of
from animc.geometry.solids.vectors import combined, frames_along, norms

BREAK = np.full((1, 3), np.nan)  # between two lines
_FLATNESS = 0.12  # px by which a side may sag
_SIDES = (8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)


def sides_for(radius: float) -> int:
    """For a circle of this many px. There are few different answers, so that meshes can be kept."""
    wanted = math.pi * math.sqrt(max(radius, 0.0) / (2 * _FLATNESS))
    return next((sides for sides in _SIDES if sides >= wanted), _SIDES[-1])


@cache
def unit_circle(sides: int) -> np.ndarray:
    """In z = 0, from +x round to the same point again."""
    sin, cos = portable_math.sincos(np.arange(sides + 1) % sides * (math.tau / sides))
    return np.stack([cos, sin, np.zeros(sides + 1)], axis=1)


def _revolved(profile: np.ndarray, sides: int) -> TriangleMesh:
    """About z. The profile's rows run upwards, and hold a radius, a height and the same two of a normal."""
    places, triangles = grid_of(sides, len(profile) - 1)
    circle, up = unit_circle(sides), np.array([0.0, 0.0, 1.0])
    points, normals = (
        (profile[:, n, None, None] * circle + profile[:, n + 1, None, None] * up).reshape(-1, 3)
        for n in (0, 2)
    )
    on_axis = (profile[:, 0] == 0).repeat(sides + 1)
    return TriangleMesh(points, normals, places, triangles[on_axis[triangles].sum(axis=1) < 2])


@cache
def unit_sphere(sides: int) -> TriangleMesh:
    up, out, _ = unit_circle(sides)[sides // 2 :: -1].T.copy()
    out[[0, -1]] = 0.0
    return _revolved(np.stack([out, up, out, up], axis=1), sides)


@lru_cache(maxsize=64)
def unit_frustum(sides: int, top: float, capped: bool = True, fine: bool = True) -> TriangleMesh:
    """From radius 1 at z = 0 to radius `top` at z = 1: a cylinder, a cone or what lies between."""
    # Towards a tip the triangles grow thin, and their colours would show as streaks without more rings.
    heights = np.array([0.0, 1.0] if top == 1 or not fine else [0.0, 0.5, 0.75, 0.9, 0.97, 1.0])
    side = np.stack(
        [1 + (top - 1) * heights, heights, np.ones_like(heights), np.full_like(heights, 1 - top)], axis=1
    )
    caps = [_disc(sides, 1.0, 0.0, -1), *([_disc(sides, top, 1.0, 1)] if top else [])]
    return TriangleMesh.joined([_revolved(side, sides), *(caps if capped else ())])


def _disc(sides: int, radius: float, height: float, up: int) -> TriangleMesh:
    points = unit_circle(sides)[:-1] * radius + np.array([0.0, 0.0, height])
    normals = np.tile((0.0, 0.0, up), (sides, 1))
    return TriangleMesh(points, normals, np.zeros((sides, 2)), convex_triangles(sides)[:, ::up])


def frustum_rims(sides: int, top: float) -> np.ndarray:
    circle = unit_circle(sides)
    return np.concatenate([circle, BREAK, circle * top + (0.0, 0.0, 1.0)]) if top else circle


@cache
def unit_cube() -> TriangleMesh:
    """About the origin."""
    places, triangles = grid_of(1, 1)
    parts = []
    for axis in range(3):
        for sign in (1.0, -1.0):
            face = np.column_stack([np.full(4, sign / 2), (places - 0.5) * (sign, 1.0)])
            normals = np.tile((sign, 0.0, 0.0), (4, 1))
            parts.append(
                TriangleMesh(np.roll(face, axis, axis=1), np.roll(normals, axis, axis=1), places, triangles)
            )
    return TriangleMesh.joined(parts)


@cache
def cube_edges() -> np.ndarray:
    ends = [(end, y, z) for y in (-0.5, 0.5) for z in (-0.5, 0.5) for end in (-0.5, 0.5, np.nan)]
    return np.concatenate([np.roll(ends, axis, axis=1) for axis in range(3)])


def sphere_outline(viewer: np.ndarray, weight: float, sides: int) -> np.ndarray:
    """The circle along which the unit sphere is seen edge on, from the point `viewer / weight`."""
    distance = float(norms(viewer))
    if not distance > abs(weight):
        return BREAK
    way, height = viewer / distance, weight / distance
    return combined(unit_circle(sides) * math.sqrt(1 - height * height), frames_along(way)) + way * height


def frustum_outline(viewer: np.ndarray, weight: float, top: float) -> np.ndarray:
    """The same for the side of a unit frustum: two straight lines."""
    x, y, z = viewer.tolist()
    level, rest = x * x + y * y, weight - (1 - top) * z
    if not level > rest * rest:
        return BREAK
    aside = math.sqrt(level - rest * rest) * np.array([[1.0], [-1.0]])
    one, other = (np.array([x, y, 0.0]) * rest + np.array([-y, x, 0.0]) * aside) / level
    up = np.array([0.0, 0.0, 1.0])
    return np.array([one, one * top + up, BREAK[0], other, other * top + up])
