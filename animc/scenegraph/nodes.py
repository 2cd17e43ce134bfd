"""The scene tree: what one frame shows, as immutable nodes with bounds and named parts.

A node's `transform` takes its geometry to output px, with y down. Nodes compare by identity, and one that
has not changed is the same object in the next frame, which is how later stages know what they can reuse.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc import portable_math
from animc.color import Rgba
from animc.diagnostics import Span
from animc.geometry.boxes import union
from animc.geometry.clipping import bounds, grown
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.depth import Polylines, Primitive, places
from animc.scenegraph.display_list import Bitmap, Instances, Paint, Pen, Sprite, TrailStroke

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

CODE_LINE = "line"  # the name of each line of a listing, by which a morph knows to pair them as lines

ClusterColors = tuple[Rgba | None, ...]  # one for each cluster of a text's block; None leaves it the fill

IDENTITY = Affine()
_PAIRS = 1 << 20  # of an instance and a point, measured in one go


class Extent(NamedTuple):
    """What a node's bounds enclose: these points, each widened to an ellipse with these radii.

    That is exact for circles, ellipses and rounded rectangles, whose paths are only flattened to polygons.
    """

    points: Sequence[tuple[float, float]] | np.ndarray
    radii: tuple[float, float] = (0.0, 0.0)

    @staticmethod
    def of_box(box: Box) -> Extent:
        left, top, right, bottom = box
        return Extent(((left, top), (right, top), (right, bottom), (left, bottom)))

    def bounds(self, to: Affine) -> Box | None:
        if not len(self.points):
            return None
        left, top, right, bottom = bounds(to.points(np.asarray(self.points, float)))
        x, y = self.radii
        across, down = portable_math.hypot(to.xx * x, to.xy * y), portable_math.hypot(to.yx * x, to.yy * y)
        return left - across, top - down, right + across, bottom + down


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SceneNode:
    """The base class of nodes."""

    name: str = ""  # an object's id, or the name of a part such as "label"
    opacity: float = 1.0  # of the node as a whole
    item: int | None = None  # which line of a derivation or row of a table it draws, from 0
    decoration: bool = False  # a label or a trail, which is outside the bounds of the node around it

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        """The box around its geometry, without strokes, after `to` is applied to output px. None if empty."""
        raise NotImplementedError

    def ink_bounds(self) -> Box | None:
        """A box in output px that holds all that it may draw, with strokes and decorations."""
        return self.bounds()

    def baseline(self, to: Affine = IDENTITY) -> float | None:
        """The y of the first baseline, if it is one text that lies level after `to`."""
        return None

    def part(self, name: str) -> SceneNode | None:
        """The first node with this name, at any depth, in drawing order."""
        return self if self.name == name else None


@dataclass(frozen=True, eq=False, repr=False)
class PathNode(SceneNode):
    """A path, filled and then stroked. The paints and the pen are in output px."""

    path: Path
    fill: Paint | None = None
    pen: Pen | None = None
    transform: Affine = IDENTITY
    extent: Extent | None = None  # by default the path's points

    @property
    def output_path(self) -> Path:
        return self.path if self.transform is IDENTITY else self.path.transformed(self.transform)

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        return (self.extent or Extent(self.path.points)).bounds(to.after(self.transform))

    def ink_bounds(self) -> Box | None:
        box = self.output_path.bounds()
        return grown(box, 2 * self.pen.width) if box and self.pen else box  # a mitre reaches that far


@dataclass(frozen=True, eq=False, repr=False)
class TextNode(SceneNode):
    """A block of text over its halo. The block knows the source and the box of each cluster of glyphs."""

    block: TextBlock
    fill: Paint | None
    transform: Affine  # from the top left of the block
    halo: Pen | None = None
    only: tuple[int, ...] | None = None  # the clusters that it draws; by default all
    colors: ClusterColors | None = None  # from `cluster_colors`
    steady: bool = False  # whether the values in it are known to be the same in every frame

    @property
    def drawn(self) -> Sequence[int]:
        """The indices of the clusters that it draws."""
        return range(len(self.block.inks)) if self.only is None else self.only

    def fill_of(self, cluster: int) -> Paint | None:
        return (self.colors[cluster] if self.colors else None) or self.fill

    def filled_paths(self) -> list[tuple[Path, Paint]]:
        """Its letters, but for emoji, in the coordinates of the block."""
        if self.colors is None and not self.block.pictures:
            return [(self.path, self.fill)] if self.fill else []
        by_fill: dict[Paint, list[int]] = {}
        for index in self.drawn:
            if fill := self.fill_of(index):
                by_fill.setdefault(fill, []).append(index)
        zoom = self.transform.zoom
        paths = ((self.block.letters(tuple(clusters), zoom), fill) for fill, clusters in by_fill.items())
        return [(path, fill) for path, fill in paths if len(path.points)]

    @property
    def path(self) -> Path:
        """In the coordinates of the block."""
        if self.only is None:
            return self.block.path(self.transform.zoom)
        clusters = self.block.clusters(self.transform.zoom)
        return Path.joined([clusters[index] for index in self.only])

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        """Around its lines and not its ink, so that it does not depend on which letters it has."""
        return Extent.of_box((0.0, 0.0, self.block.width, self.block.height)).bounds(to.after(self.transform))

    def ink_bounds(self) -> Box | None:
        return PathNode(self.path, None, self.halo, self.transform).ink_bounds()

    def baseline(self, to: Affine = IDENTITY) -> float | None:
        affine = to.after(self.transform)
        return affine.point(0.0, self.block.baseline)[1] if abs(affine.yx) <= 1e-9 * abs(affine.xx) else None


@dataclass(frozen=True, eq=False, repr=False)
class ImageNode(SceneNode):
    """A bitmap, or the present frame of an animated one."""

    bitmap: Bitmap
    transform: Affine  # from the bitmap's pixels

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        width, height = self.bitmap.size
        return Extent.of_box((0.0, 0.0, width, height)).bounds(to.after(self.transform))


@dataclass(frozen=True, eq=False, repr=False)
class InstancesNode(SceneNode):
    """Many copies of a few shapes, which stay arrays."""

    instances: Instances

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        table, boxes = self.instances, []
        sin, cos = (part * table.size for part in portable_math.sincos(table.angle))
        for number, prototype in enumerate(table.prototypes):
            x, y = _outline_of(prototype.shape).T
            rows = (table.prototype == number).nonzero()[0]
            for some in np.array_split(rows[:, None], len(rows) * len(x) // _PAIRS + 1):
                across, down = x * cos[some] - y * sin[some], x * sin[some] + y * cos[some]
                points = np.stack([across + table.x[some], down + table.y[some]], axis=-1)
                boxes.append(Extent(points.reshape(-1, 2)).bounds(to))
        return enclosing(boxes)

    def ink_bounds(self) -> Box | None:
        box = self.bounds()
        return box and grown(box, 2 * float(self.instances.stroke_width.max()))


@dataclass(frozen=True, eq=False, repr=False)
class TrailNode(SceneNode):
    """The line behind an object and its copies."""

    stroke: TrailStroke

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        ends = (np.stack([part.x.ravel(), part.y.ravel()], axis=1) for part in self.stroke.segments)
        return enclosing(Extent(points).bounds(to) for points in ends)

    def ink_bounds(self) -> Box | None:
        box = self.bounds()
        return box and grown(box, max(float(part.width.max(initial=0.0)) for part in self.stroke.segments))


@dataclass(frozen=True, eq=False, repr=False)
class DepthNode(SceneNode):
    """Things in space, which hide each other and those of other such nodes in a group that is `by_depth`."""

    primitives: tuple[Primitive, ...]

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        across, down = portable_math.hypot(to.xx, to.xy), portable_math.hypot(to.yx, to.yy)
        boxes = []
        for points, radii in map(places, self.primitives):
            if len(points):
                centers, reach = to.points(points), radii[:, None] * (across, down)
                boxes.append(bounds(np.concatenate([centers - reach, centers + reach])))
        return enclosing(boxes)

    def ink_bounds(self) -> Box | None:
        box = self.bounds()
        widths = [each.width for each in self.primitives if isinstance(each, Polylines)]
        return box and grown(box, max(widths, default=0.0) / 2)


@dataclass(frozen=True, eq=False, repr=False)
class GroupNode(SceneNode):
    """Nodes that are drawn in order, and fade as a whole."""

    children: tuple[SceneNode, ...]
    clip: Box | None = None  # in output px
    box: Box | None = None  # its bounds in output px, where they are not those of its children
    accumulates: bool = False  # from frame to frame it mostly only gains children, as strobe pictures do
    by_depth: bool = False  # all DepthNodes within are drawn together, beneath all else that is within
    span: Span | None = None  # of its view, if it is `by_depth`

    def bounds(self, to: Affine = IDENTITY) -> Box | None:
        if self.box:
            return Extent.of_box(self.box).bounds(to)
        return enclosing(child.bounds(to) for child in self.children if not child.decoration)

    def ink_bounds(self) -> Box | None:
        return enclosing(child.ink_bounds() for child in self.children)

    def baseline(self, to: Affine = IDENTITY) -> float | None:
        if self.box:
            return None
        found = [child.baseline(to) for child in self.children if not child.decoration]
        of_texts = [baseline for baseline in found if baseline is not None]
        return of_texts[0] if len(of_texts) == 1 else None

    def part(self, name: str) -> SceneNode | None:
        return super().part(name) or next(filter(None, (child.part(name) for child in self.children)), None)


def enclosing(boxes: Iterable[Box | None]) -> Box | None:
    found = [box for box in boxes if box]
    return union(*found) if found else None


def _outline_of(shape: Path | Sprite) -> np.ndarray:
    if isinstance(shape, Path):
        return shape.points
    width, height = shape.bitmap.size
    return shape.placement.points(Path.boxes((0, 0, width, height)).points)
