"""A part of the screen, and the part of the world that it shows."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from animc.geometry.path import Affine, Box

if TYPE_CHECKING:
    from animc.scenegraph.projection import Projection

Range = tuple[float, float]
Size = tuple[float, float]
LOG_OF_ZERO = -1000.0  # where 0 and less lie along a logarithmic axis: far out of any view


class Viewport(NamedTuple):
    """A view at one instant. Boxes are in design px, from the top left of the scene or panel around it."""

    area: Box
    window: Box  # the area without the room made for axes
    x: Range  # the coordinates at the window's left and right
    y: Range  # and at its top and bottom
    moved: bool = False  # by a step, from where its axes were laid out
    projection: Projection | None = None  # of a view with z; then x and y are those of its picture

    @property
    def scale(self) -> tuple[float, float]:
        """Design px for a unit along x and y, negative where the coordinate runs against the screen's."""
        left, top, right, bottom = self.window
        return (right - left) / (self.x[1] - self.x[0]), (bottom - top) / (self.y[1] - self.y[0])

    @property
    def scales(self) -> tuple[float, ...]:
        """As `scale`, but in space along the world's three axes."""
        if self.projection is None:
            return self.scale
        return tuple(self.scale[0] * factor for factor in self.projection.stretch)

    @property
    def affine(self) -> Affine:
        across, down = self.scale
        return Affine(
            across, 0, 0, down, self.window[0] - across * self.x[0], self.window[1] - down * self.y[0]
        )

    def ends(self, axis: int) -> Range:
        """The least and the greatest coordinate that shows."""
        ends = self.y if axis else self.x
        return min(ends), max(ends)


def size_of(box: Box) -> Size:
    return box[2] - box[0], box[3] - box[1]


def centered(size: Size, box: Box, covering: bool = False) -> Affine:
    """Takes a picture to the middle of a box, scaled so that it just fits in the box, or just covers it."""
    left, top, right, bottom = box
    zoom = (max if covering else min)((right - left) / size[0], (bottom - top) / size[1])
    return Affine(zoom, 0, 0, zoom, (left + right - zoom * size[0]) / 2, (top + bottom - zoom * size[1]) / 2)


def inset(box: Box, margins: Box) -> Box:
    """The box less a margin at each side. The margins give way before it shrinks to under a quarter."""
    (left, top, right, bottom), (width, height) = margins, size_of(box)
    across = min(1.0, 0.75 * width / (left + right)) if left + right > 0 else 1.0
    down = min(1.0, 0.75 * height / (top + bottom)) if top + bottom > 0 else 1.0
    return box[0] + left * across, box[1] + top * down, box[2] - right * across, box[3] - bottom * down
