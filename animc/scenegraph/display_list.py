"""The display list: what one frame shows, as plain data in output px, with y down.

Items are immutable and compare by identity. An item that does not change is the same object in
every frame, so a rasterizer may keep work that it did for it. Pixels never depend on that.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import numpy as np

from animc.color import Rgba
from animc.geometry.path import Affine, Box, Path
from animc.immutable import immutable
from animc.scenegraph.depth import DepthGroup


@immutable()
class Gradient:
    """Evenly spaced colours along x from 0 to 1, or outwards to radius 1; the end colours run on."""

    colors: tuple[Rgba, ...]
    placement: Affine  # from the gradient's own space to pixels
    radial: bool = False


Paint = Rgba | Gradient


@immutable()
class Pen:
    """A stroke centred on its path. A round pen has round ends and corners; a sharp one flat and mitred."""

    paint: Paint
    width: float
    style: Literal["round", "sharp"] = "round"
    dash: tuple[float, ...] = ()  # lengths on and off, in turn; dashes have flat ends


@immutable(eq=False)
class Shape:
    """A path filled and then stroked. Opacity applies to the two as a whole."""

    path: Path
    fill: Paint | None = None
    pen: Pen | None = None
    opacity: float = 1.0


@immutable(eq=False)
class Bitmap:
    """The pixels of an image."""

    pixels: np.ndarray  # (height, width, 4) uint8 with straight alpha

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height, in the units that a placement takes."""
        return self.pixels.shape[1], self.pixels.shape[0]


class CellBitmap(Bitmap):
    """A pixel for each cell of a grid. It is enlarged anew in each frame, and so by a quicker method."""


@immutable(eq=False)
class ScalableBitmap(Bitmap):
    """A drawing that the rasterizer asks for at the size that it needs. Its `pixels` are only a thumbnail."""

    extent: tuple[float, float]  # its own width and height
    finest: float  # the most px that it is drawn with, for each of its own
    # The pixels in a box of it, given the size in px of all of it. It is a pure function.
    draw: Callable[[tuple[int, int], tuple[int, int, int, int]], np.ndarray]

    @property
    def size(self) -> tuple[float, float]:
        return self.extent


@immutable(eq=False)
class Sprite:
    """A bitmap at its place."""

    bitmap: Bitmap
    placement: Affine  # from the bitmap's pixels to the output's
    opacity: float = 1.0


@immutable(eq=False)
class Prototype:
    """The shape that some instances share, about its own origin, at size 1 and angle 0."""

    shape: Path | Sprite
    pen_style: Literal["round", "sharp"] = "round"
    round: bool = False  # a disc about the origin, so turning it changes nothing


@immutable(eq=False)
class Instances:
    """Many placed copies of a few prototypes, drawn in the order of the arrays, which have a row for each."""

    prototypes: tuple[Prototype, ...]
    prototype: np.ndarray  # an index into `prototypes`
    x: np.ndarray
    y: np.ndarray
    size: np.ndarray  # a factor on the prototype, but not on `stroke_width`
    angle: np.ndarray  # radians, turning +x towards +y
    opacity: np.ndarray  # applies to an instance as a whole
    fill: np.ndarray  # (n, 4) as Rgba; alpha 0 for none. Sprites use neither this nor the stroke.
    stroke: np.ndarray  # (n, 4)
    stroke_width: np.ndarray
    # Whether small instances may snap to a quarter of a pixel, so that they can share pre-drawn tiles.
    # It follows from the scene, so that it is the same in every frame.
    snapped: bool = False
    # For instances that fade together: the number of each one's group, ascending, and each group's opacity.
    groups: tuple[np.ndarray, np.ndarray] | None = None


@immutable(eq=False)
class Group:
    """Items whose opacity applies to them as a whole, cut to a box (rounded to whole pixels)."""

    items: tuple[Item, ...]
    opacity: float = 1.0
    clip: Box | None = None


@immutable(eq=False)
class Segments:
    """Straight strokes with round ends. The first four arrays are (2, n): at each start, and at each end."""

    x: np.ndarray
    y: np.ndarray
    alpha: np.ndarray
    travelled: np.ndarray  # px along the dash pattern
    color: np.ndarray  # (n, 3)
    width: np.ndarray


@immutable(eq=False)
class TrailStroke:
    """Segments that add no ink where they meet: a pixel shows the strongest, and of equals the last."""

    segments: tuple[Segments, ...]  # in batches, from the oldest to the newest, of which there is always one
    dash: tuple[float, ...] = ()
    opacity: float = 1.0


@immutable(eq=False)
class Accumulation:
    """Layers of items, from the bottom up, which are composited together before they meet the frame."""

    layers: tuple[tuple[Item, ...], ...]
    opacity: float = 1.0


Item = Shape | Sprite | Instances | Group | TrailStroke | Accumulation | DepthGroup


@immutable(eq=False)
class DisplayList:
    """One frame: a flat colour, then the items."""

    size: tuple[int, int]
    color: Rgba  # with alpha 1 the frame is opaque
    items: tuple[Item, ...]
