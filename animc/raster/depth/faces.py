"""The triangles of all meshes as one table, with the planes of their depths and colours."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from animc.geometry.space.affine import dot
from animc.raster.depth.ordering import Planes, sorted_order
from animc.raster.depth.scanning import Band, Edges, Footprints, first_pixel, fractions, run_starts, usable
from animc.raster.pillow_bridge import PixelBox
from animc.scenegraph.depth import Mesh

_THINNEST = 1e-7  # px; a thinner triangle has no plane that can be trusted
# px by which each face lies nearer than the one before. It outweighs rounding, so the last wins a tie.
_FACE_STEP = 1e-8
_MOST_SAG = 0.06  # of a face's longest side
_NEXT = [1, 2, 0]


class Spans(NamedTuple):
    """Runs of pixels in a row whose middles lie in one face, by their numbers in a band."""

    face: np.ndarray
    start: np.ndarray
    stop: np.ndarray


class Ramps(NamedTuple):
    """Values that are linear on each face: at its first corner, and their growth for a px across and down."""

    value: np.ndarray
    across: np.ndarray
    down: np.ndarray

    def at(self, face: np.ndarray, offsets: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        result, down = self.across.take(face, axis=-1), self.down.take(face, axis=-1)
        result *= offsets[0]
        down *= offsets[1]
        result += down
        result += self.value.take(face, axis=-1)
        return result


class FaceTable:
    """The triangles that may show in a box, in the order of their meshes."""

    def __init__(self, meshes: Sequence[tuple[Mesh, float, float]], clip: PixelBox) -> None:
        """Each mesh comes with a factor on its alpha, and the px by which it is brought nearer."""
        self.meshes = [mesh for mesh, _, _ in meshes]
        sizes = np.array([len(mesh.points) for mesh in self.meshes])
        mesh = np.arange(len(sizes)).repeat([len(each.triangles) for each in self.meshes])
        indices = np.concatenate([each.triangles for each in self.meshes], dtype=np.intp, casting="unsafe")
        indices = indices.T + (sizes.cumsum() - sizes).take(mesh)
        points = np.concatenate([each.points for each in self.meshes], dtype=float).T.copy()
        whole = usable(points)
        points[:, ~whole] = 0
        points[2] -= np.repeat([lead for _, _, lead in meshes], sizes)

        # The colours of the fronts, and after them those of the backs.
        backs = [each.colors if each.back_colors is None else each.back_colors for each in self.meshes]
        colors = fractions(
            np.concatenate([*(each.colors for each in self.meshes), *backs], dtype=float).T.copy()
        )
        colors[3] *= np.tile(np.repeat([fade for _, fade, _ in meshes], sizes), 2)
        colors[:3] *= colors[3]

        x, y = points[:2].take(indices, axis=1)
        area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])  # doubled; positive if clockwise
        left, top, right, bottom = x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0)
        shows = whole.take(indices).all(axis=0) & (abs(area) > _THINNEST * (right - left + bottom - top))
        shows &= (right > clip[0]) & (left < clip[2]) & (bottom > clip[1]) & (top < clip[3])
        solid = np.minimum.reduceat(np.append(colors[3, : len(whole)], 1), sizes.cumsum() - sizes) >= 1
        shows &= ~((solid & [each.closed for each in self.meshes]).take(mesh) & (area > 0))
        color_indices = indices + (area > 0) * len(whole)
        shows &= colors[3].take(color_indices).any(axis=0)
        kept = shows.nonzero()[0]

        self.mesh, self.indices, self._area = mesh.take(kept), indices.take(kept, axis=1), area.take(kept)
        self._points, self._corners = points, points.take(self.indices, axis=1)  # axis, corner, face
        left, top, right, bottom = (side.take(kept) for side in (left, top, right, bottom))
        row_width = (abs(self._area) / 2 + right - left) / (bottom - top + 1)
        self.footprints = Footprints(left, top, right, bottom, row_width)
        self.edges = Edges.between(self._corners, self._corners[:, _NEXT])  # side, face
        self.depths = self.ramps(self._corners[2] - _FACE_STEP * np.arange(len(kept)))
        corner_colors = colors.take(color_indices.take(kept, axis=1), axis=1)
        self.colors = self.ramps(corner_colors)
        self.nearest = self._corners[2].min(axis=0) - _FACE_STEP * len(kept)
        self.opaque = (corner_colors[3] >= 1).all(axis=0)

    def __len__(self) -> int:
        return len(self.mesh)

    def ramps(self, values: np.ndarray) -> Ramps:
        """From values whose last two axes are the corner and the face."""
        (x1, x2), (y1, y2) = (self._corners[:2, 1:] - self._corners[:2, :1]) / self._area
        first = values[..., 0, :].copy()
        second, third = values[..., 1, :] - first, values[..., 2, :] - first
        return Ramps(first, second * y2 - third * y1, third * x1 - second * x2)

    def offsets(self, face: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Places as `Ramps.at` takes them."""
        return x - self._corners[0, 0].take(face), y - self._corners[1, 0].take(face)

    def planes(self, face: np.ndarray, x: np.ndarray, y: np.ndarray) -> Planes:
        right, below = self.offsets(face, x, y)
        z, across, down = (each.take(face) for each in self.depths)
        return Planes(z + across * right + down * below, across, down)

    def spans(self, band: Band) -> Spans:
        """A pixel whose middle is on an edge belongs to the face to the right of it, or below it."""
        faces, tops, bottoms, sides = self._halves
        some = ((bottoms > band.top) & (tops < band.bottom)).nonzero()[0]
        half, y = band.rows(tops.take(some), bottoms.take(some))
        half, middle = some.take(half), y + 0.5
        one, other = (
            first_pixel(x.take(half) + (middle - top.take(half)) * slope.take(half), band.left, band.right)
            for x, top, _, slope, _ in sides
        )
        filled = (one != other).nonzero()[0]
        one, other, y = one.take(filled), other.take(filled), y.take(filled)
        start = band.pixel(np.minimum(one, other), y)
        return Spans(faces.take(half.take(filled)), start, start + abs(one - other))

    @cached_property
    def _halves(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, tuple[Edges, Edges]]:
        """The parts of each face above and below its middle corner: face, top, bottom and both sides."""
        edges, face = self.edges, np.arange(len(self)).repeat(2)
        spanning = (edges.top == self.footprints.top) & (edges.bottom == self.footprints.bottom)
        long = spanning.argmax(axis=0).repeat(2)
        short = (long + np.tile([1, 2], len(self))) % 3
        flat = Edges(*(each.reshape(-1) for each in edges))
        sides = flat.take(short * len(self) + face), flat.take(long * len(self) + face)
        return face, sides[0].top, sides[0].bottom, sides

    @cached_property
    def contours(self) -> Edges:
        """The borders and folds: all edges but those between two faces that lie on either side of them."""
        start, end, count = self.indices, self.indices[_NEXT], self._points.shape[1]
        keys = (np.minimum(start, end) * count + np.maximum(start, end)).reshape(-1)
        order = sorted_order(keys, count * count)
        side = ((start < end) == (self._area > 0)).reshape(-1).take(order)
        first = run_starts(keys.take(order)).nonzero()[0]
        inner = (np.diff(first, append=len(keys)) == 2) & (
            side.take(first) != side.take(first + 1, mode="clip")
        )
        return Edges(*(each.reshape(-1) for each in self.edges)).take(order.take(first[~inner]))

    @cached_property
    def curvature(self) -> tuple[np.ndarray, np.ndarray]:
        """About how many px each face is from the curved surface that it stands for, and its radius."""
        across, down = self.depths.across, self.depths.down
        scale = np.sign(self._area) / np.sqrt(1 + across * across + down * down)
        corner, count = self.indices.reshape(-1), self._points.shape[1]
        normals = np.array(
            [np.bincount(corner, np.tile(part * scale, 3), count) for part in (across, down, -1.0)]
        ).take(self.indices, axis=1)
        normals /= np.maximum(np.sqrt(dot(normals, normals)), 1e-9)
        sides = self._corners[:, _NEXT] - self._corners
        # An arc lies an eighth of its length times its angle from its chord. Twice that is safe.
        sag = abs(dot(normals[:, _NEXT] - normals, sides)).max(axis=0) / 4
        square = dot(sides, sides).max(axis=0)
        sag = np.minimum(sag, _MOST_SAG * np.sqrt(square))
        return sag, square / np.maximum(4 * sag, 1e-9)
