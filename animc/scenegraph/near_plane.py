"""Projects primitives, after cutting off what is behind the viewer or too near to be drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Protocol

import numpy as np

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
    """A triangle that is cut leaves one or two, which run the same way round."""
    out = (room < 0)[mesh.triangles]
    count = out.sum(axis=1)
    cut = (count == 1) | (count == 2)
    tips = count[cut] == 2  # only one corner is left
    odd = np.argmax(out[cut] != tips[:, None], axis=1)  # the corner that is alone on its side
    a, b, c = np.take_along_axis(mesh.triangles[cut], (odd[:, None] + np.arange(3)) % 3, axis=1).T
    alone, others, both = np.tile(a, 2), np.concatenate([b, c]), np.tile(tips, 2)
    kept, lost = np.where(both, alone, others), np.where(both, others, alone)
    ab, ac = len(room) + np.arange(2 * len(a)).reshape(2, -1)
    pieces = np.stack([a, ab, ac], 1)[tips], np.stack([ab, b, c], 1)[~tips], np.stack([ab, c, ac], 1)[~tips]
    triangles = np.concatenate([mesh.triangles[count == 0], *pieces])
    used, triangles = np.unique(triangles, return_inverse=True)

    def extended(values: np.ndarray) -> np.ndarray:
        return np.concatenate([values, _between(values, room, kept, lost)])[used]

    return replace(
        mesh,
        points=extended(mesh.points),
        triangles=triangles.reshape(-1, 3),
        colors=extended(mesh.colors),
        back_colors=None if mesh.back_colors is None else extended(mesh.back_colors),
        lines=mesh.lines and replace(mesh.lines, coordinates=extended(mesh.lines.coordinates)),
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
