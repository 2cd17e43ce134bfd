"""Triangles that share their corners, and the grid of them that most meshes start from."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np


class TriangleMesh(NamedTuple):
    """Triangles run anticlockwise as seen from where the normals point. Sharp edges have points twice."""

    points: np.ndarray  # (n, 3)
    normals: np.ndarray  # (n, 3)
    places: np.ndarray  # (n, 2): where each point is in the mesh's own grid, from 0 to 1; more may follow
    triangles: np.ndarray  # (m, 3)

    @staticmethod
    def joined(parts: Sequence[TriangleMesh]) -> TriangleMesh:
        starts = np.cumsum([0, *(len(part.points) for part in parts)])
        shifted = (
            part._replace(triangles=part.triangles + n) for part, n in zip(parts, starts, strict=False)
        )
        return TriangleMesh(*map(np.concatenate, zip(*shifted, strict=True)))

    def compacted(self) -> TriangleMesh:
        """Without the points that no triangle uses."""
        used = np.zeros(len(self.points), bool)
        used[self.triangles] = True
        if used.all():
            return self
        return TriangleMesh(
            self.points[used], self.normals[used], self.places[used], (used.cumsum() - 1)[self.triangles]
        )


@lru_cache(maxsize=32)
def grid_of(columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The corners of so many cells in the unit square, and two triangles for each cell."""
    across, up = np.meshgrid(np.arange(columns + 1) / columns, np.arange(rows + 1) / rows)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).reshape(-1, 1)
    triangles = first + np.array([0, 1, columns + 2, 0, columns + 2, columns + 1])
    return np.stack([across.ravel(), up.ravel()], axis=1), triangles.reshape(-1, 3)


@lru_cache(maxsize=32)
def convex_triangles(count: int) -> np.ndarray:
    """For so many corners. Every other one is cut off in turn, which leaves far shorter edges than a fan."""
    corners, found = list(range(count)), list[tuple[int, int, int]]()
    while len(corners) > 2:
        found += zip(corners[::2], corners[1::2], [*corners[2::2], 0], strict=False)
        corners = corners[::2]
    return np.array(found)


def edges_of(triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The two ends of each distinct edge, and for each corner of a triangle the edge to the next corner."""
    following, count = triangles[:, (1, 2, 0)], int(triangles.max(initial=0)) + 1
    keys = np.minimum(triangles, following).astype(np.int64) * count + np.maximum(triangles, following)
    distinct, which = np.unique(keys.ravel(), return_inverse=True)
    return np.stack(np.divmod(distinct, count), axis=1), which.reshape(-1, 3)


def from_corner(table: np.ndarray, first: np.ndarray) -> np.ndarray:
    """The three columns of a table of corners, with each row turned so that it begins at `first`."""
    return np.take_along_axis(table, (first[:, None] + np.arange(3)) % 3, axis=1).T
