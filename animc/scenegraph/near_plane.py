"""Projects primitives, after cutting off what is behind the viewer or too near to be drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Protocol

import numpy as np

from animc.geometry.solids.cutting import cut_triangles
from animc.scenegraph.depth import Balls, Mesh, Polylines

NEAREST = 0.9  # of the way from the middle of the box to the viewer; what is nearer is cut off


class Viewer(Protocol):
    @property
    def convergence(self) -> float: ...
    def magnification(self, eye: np.ndarray) -> np.ndarray: ...
    def project(self, eye: np.ndarray) -> np.ndarray: ...


def projected(primitive: Any, viewer: Viewer) -> Any:
    points = primitive.centers if isinstance(primitive, Balls) else primitive.points
    room = points[:, 2] * viewer.convergence + NEAREST  # negative where it is too near
    if isinstance(primitive, Balls):
        kept = room >= 0
        radii = (primitive.radii * viewer.magnification(points))[kept]
        return replace(
            primitive, centers=viewer.project(points[kept]), radii=radii, colors=primitive.colors[kept]
        )
    if (room < 0).any():
        primitive = _cut_mesh(primitive, room) if isinstance(primitive, Mesh) else _cut_lines(primitive, room)
    return replace(primitive, points=viewer.project(primitive.points))


def _between(values: np.ndarray, room: np.ndarray, kept: np.ndarray, lost: np.ndarray) -> np.ndarray:
    """The values where the edges from those points to these meet the near plane."""
    share = (room[kept] / (room[kept] - room[lost]))[:, None]
    return values[kept] + (values[lost] - values[kept]) * share


def _cut_mesh(mesh: Mesh, room: np.ndarray) -> Mesh:
    triangles, carried = cut_triangles(mesh.triangles, -room)
    return replace(
        mesh,
        points=carried(mesh.points),
        triangles=triangles,
        colors=carried(mesh.colors),
        back_colors=None if mesh.back_colors is None else carried(mesh.back_colors),
        lines=mesh.lines and replace(mesh.lines, coordinates=carried(mesh.lines.coordinates)),
    )


def _cut_lines(lines: Polylines, room: np.ndarray) -> Polylines:
    """Each stretch in front becomes a line, with a new end wherever it was cut."""
    inside, line = ~(room < 0), np.repeat(np.arange(len(lines.sizes)), lines.sizes)
    joined = line[1:] == line[:-1]
    crossing = (joined & (inside[1:] != inside[:-1])).nonzero()[0]
    leaves = inside[crossing]
    kept, lost = crossing + ~leaves, crossing + leaves
    order = np.argsort(np.concatenate([2 * inside.nonzero()[0], 2 * crossing + 1]), kind="stable")
    begins = np.concatenate([np.concatenate([[True], ~joined])[inside], ~leaves])[order]
    points, colors = (
        np.concatenate([values[inside], _between(values, room, kept, lost)])[order]
        for values in (lines.points, lines.colors)
    )
    return replace(lines, points=points, colors=colors, sizes=np.diff(begins.nonzero()[0], append=len(order)))
