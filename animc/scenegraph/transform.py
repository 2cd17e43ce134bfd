"""The coordinates in force at one point of the scene tree."""

from __future__ import annotations

import math
from typing import NamedTuple

from animc import portable_math
from animc.geometry.clipping import bounds
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.viewport import Viewport

_FLATNESS = 0.02  # output px by which a flattened curve may stray


class Transform(NamedTuple):
    """The maps from an object's coordinates to output px, with what else it inherits from its parents."""

    affine: Affine  # to output px
    rigid: Affine  # the same for what does not stretch with the view, which is measured by its x scale
    zoom: float  # output px for a design px, with the `scale` of every object so far
    viewport: Viewport
    screen: Affine  # from the design px that the viewport's boxes are in, to output px
    row: int = 0  # which copy of the innermost copied object
    reveal: float = 1.0  # the product of the `reveal` of the groups around

    @staticmethod
    def inside(viewport: Viewport, screen: Affine, row: int = 0) -> Transform:
        """The coordinates of a stage that is seen through this viewport."""
        across, down = viewport.scale
        rigid = viewport.affine._replace(yy=math.copysign(across, down))
        return Transform(screen.after(viewport.affine), screen.after(rigid), screen.xx, viewport, screen, row)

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
        return Transform(affine, rigid, self.zoom * math.sqrt(abs(scale[0] * scale[1])), *self[3:])

    @property
    def directions(self) -> tuple[float, float]:
        """1 for an axis of the view that runs as the screen's does, else -1."""
        across, down = self.viewport.scale
        return math.copysign(1, across), math.copysign(1, down)

    @property
    def upright(self) -> Affine:
        """As `rigid`, for text and images, which have y down and which the view never mirrors."""
        across, down = self.directions
        return self.rigid.after(Affine(across, 0, 0, down))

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
        return bounds(affine.inverse().points(Path.boxes(self.window).points))

    def on_screen(self, box: Box) -> Box:
        """One of the viewport's boxes, in output px."""
        return self.screen.box(box)


def tolerance(affine: Affine) -> float:
    """How far a flattened curve may stray, in the units that this map takes to output px."""
    return _FLATNESS / max(abs(affine.xx) + abs(affine.xy), abs(affine.yx) + abs(affine.yy), 1e-300)
