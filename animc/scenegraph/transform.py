"""The coordinates in force at one point of the scene tree."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.clipping import bounds
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.viewport import Viewport

if TYPE_CHECKING:
    from animc.scenegraph.projection import Placement

_FLATNESS = 0.02  # output px by which a flattened curve may stray
_NUDGE, _LEAST_MATRIX = 1e-9, 1e-100
_FARTHEST = 16  # sizes of the window that are searched where a matrix has nearly flattened the plane


class Transform(NamedTuple):
    """The maps from an object's coordinates to output px, with what else it inherits from its parents.

    In a view with `z`, `space` has the maps of three dimensions. The flat ones are then for what faces the
    viewer: they have their origin where the object's own is seen, with x to the right and y up.
    """

    affine: Affine  # to output px
    rigid: Affine  # the same for what does not stretch with the view, which is measured by its x scale
    zoom: float  # output px for a design px, with the `scale` of every object so far
    viewport: Viewport
    screen: Affine  # from the design px that the viewport's boxes are in, to output px
    row: int = 0  # which copy of the innermost copied object
    reveal: float = 1.0  # the product of the `reveal` of the groups around
    undistorted: Affine | None = None  # inside a group with a `matrix`: `rigid` as it would be without
    space: Placement | None = None

    @staticmethod
    def inside(viewport: Viewport, screen: Affine, row: int = 0) -> Transform:
        """The coordinates of a stage that is seen through this viewport."""
        across, down = viewport.scale
        rigid = viewport.affine._replace(yy=math.copysign(across, down))
        flat = Transform(screen.after(viewport.affine), screen.after(rigid), screen.xx, viewport, screen, row)
        if viewport.projection is None:
            return flat
        from animc.scenegraph.projection import Placement

        return flat._replace(space=Placement.of_view(viewport.projection, flat.affine))

    @property
    def placement(self) -> Placement:
        """`space`, for a builder that is only used there."""
        assert self.space
        return self.space

    def seen(self, points: np.ndarray) -> np.ndarray:
        """Points of two or three numbers, in output px."""
        if self.space and points.shape[-1] == 3:
            return self.space.on_screen(points)[..., :2]
        return self.affine.points(points)

    def placed(
        self, at: Sequence[float], rotation: float, axis: Sequence[float] | None, scale: Sequence[float]
    ) -> Transform:
        """As `moved`, in space. What has no `axis` faces the viewer, and turns on the screen."""
        space = self.placement.moved(at, rotation if axis else 0.0, axis or (0.0, 0.0, 1.0), scale)
        x, y, _ = space.project(origin := np.array(space.to_eye.shift)).tolist()
        size = sorted(map(abs, scale))[1]  # so that flattening or stretching one way leaves strokes alone
        flat = self.moved(
            (0.0, 0.0), 0.0 if axis else rotation, (size, size) if axis else (scale[0], scale[1])
        )
        affine, shows = flat.affine._replace(dx=x, dy=y), axis or space.in_front(origin)
        return flat._replace(affine=affine, rigid=affine, zoom=flat.zoom if shows else 0.0, space=space)

    def entering(self, viewport: Viewport) -> Transform:
        """The coordinates inside a panel that lies here."""
        left, top = self.viewport.area[:2]
        return Transform.inside(viewport, self.screen.after(Affine(dx=left, dy=top)), self.row)

    def moved(
        self, at: tuple[float, float], rotation: float = 0.0, scale: tuple[float, float] = (1.0, 1.0)
    ) -> Transform:
        """The coordinates of an object that has these keys."""
        sin, cos = portable_math.sincos(rotation) if rotation else (0.0, 1.0)
        own = Affine(cos * scale[0], -sin * scale[1], sin * scale[0], cos * scale[1], *at)
        affine = self.affine.after(own)
        rigid = Affine(*self.rigid.after(own)[:4], affine.dx, affine.dy)
        zoom, undistorted = (
            self.zoom * math.sqrt(abs(scale[0] * scale[1])),
            self.undistorted and self.undistorted.after(own),
        )
        return Transform(
            affine, rigid, zoom, self.viewport, self.screen, self.row, self.reveal, undistorted, self.space
        )

    def through(self, matrix: Sequence[tuple[float, float]]) -> Transform:
        """The coordinates inside a group with this matrix.

        One that is singular is changed by less than can be seen, so that there is always a way back.
        """
        if self.space:
            return self._replace(space=self.space.distorted(matrix))
        (a, b), (c, d) = matrix
        size = max(abs(a), abs(b), abs(c), abs(d))
        if size < _LEAST_MATRIX:
            a, b, c, d = _LEAST_MATRIX, 0.0, 0.0, _LEAST_MATRIX
        elif abs(a * d - b * c) <= 1e-13 * (abs(a * d) + abs(b * c)):
            a, b, c, d = a + _NUDGE * d, b - _NUDGE * c, c - _NUDGE * b, d + _NUDGE * a
        own = Affine(a, b, c, d)
        return self._replace(
            affine=self.affine.after(own), rigid=self.rigid.after(own), undistorted=self.level
        )

    @property
    def level(self) -> Affine:
        """As `rigid`, for what a group's `matrix` moves but does not distort."""
        plain = self.undistorted
        return plain._replace(dx=self.rigid.dx, dy=self.rigid.dy) if plain else self.rigid

    @property
    def directions(self) -> tuple[float, float]:
        """1 for an axis of the view that runs as the screen's does, else -1."""
        across, down = self.viewport.scale
        return math.copysign(1, across), math.copysign(1, down)

    @property
    def upright(self) -> Affine:
        """As `level`, for text, which has y down and which the view never mirrors."""
        across, down = self.directions
        return self.level.after(Affine(across, 0, 0, down))

    @property
    def px(self) -> float:
        """The length of a design px in rigid units."""
        return 1 / abs(self.viewport.scale[0])

    @property
    def window(self) -> Box:
        """The part of the output that the view fills, in output px."""
        return self.screen.box(self.viewport.window)

    def visible_part(self, affine: Affine) -> Box:
        """The box around the window, in the coordinates that `affine` takes to output px."""
        corners = Path.boxes(self.window).points
        box = bounds(affine.inverse().points(corners))
        if self.undistorted is None:
            return box
        reach = _FARTHEST * float(abs(corners - (affine.dx, affine.dy)).max())
        x, y = (reach / max(abs(p) + abs(q), 1e-300) for p, q in (affine[0:3:2], affine[1:4:2]))
        left, top, right, bottom = (
            min(max(side, -most), most) for side, most in zip(box, (x, y) * 2, strict=True)
        )
        return left, top, right, bottom

    def on_screen(self, box: Box) -> Box:
        """One of the viewport's boxes, in output px."""
        return self.screen.box(box)


def tolerance(affine: Affine) -> float:
    """How far a flattened curve may stray, in the units that this map takes to output px."""
    return _FLATNESS / max(abs(affine.xx) + abs(affine.xy), abs(affine.yx) + abs(affine.yy), 1e-300)
