"""Painters of plain shapes and images."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.expr.state import TIME
from animc.frame.builder import Painter, PenStyle, Sketch
from animc.geometry import outlines
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Bitmap, Group, Item, Prototype, Shape, Sprite
from animc.scenegraph.paints import paint
from animc.scenegraph.transform import tolerance
from animc.schema.objects import ANCHORS

Values = dict[str, Any]
Directions = tuple[float, float]


class FigurePainter(Painter):
    """Its copies can be drawn as a crowd. Those whose `lengths` are in proportion share a figure."""

    lengths: ClassVar[tuple[str, ...]] = ()  # the keys that grow with it
    counts: ClassVar[tuple[str, ...]] = ()  # the other keys that its outline depends on

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        self.figures: dict[object, Prototype | None] = {}


class ShapePainter(FigurePainter):
    """A shape that is one outline."""

    pen_style: ClassVar[PenStyle] = "sharp"
    filled: ClassVar[bool] = True

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        raise NotImplementedError

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        path = self.outline(sketch.values, sketch.place.directions, tolerance(sketch.affine))
        return sketch.shapes(path, self.pen_style, self.filled) if len(path.points) else ()


_NOTHING = Path.joined([])


class CirclePainter(ShapePainter):
    lengths, pen_style = ("radius",), "round"

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        radius = values["radius"]
        return outlines.ellipse(radius, radius, tolerance) if radius > 0 else _NOTHING


class EllipsePainter(ShapePainter):
    lengths, pen_style = ("size",), "round"

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        width, height = values["size"]
        return outlines.ellipse(width / 2, height / 2, tolerance) if min(width, height) > 0 else _NOTHING


class RectPainter(ShapePainter):
    lengths = ("size", "corner")

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        (width, height), (across, down) = values["size"], ANCHORS[self.entity.spec.anchor]
        if width == 0 or height == 0:
            return _NOTHING
        aspect = values.get("aspect", 1.0)
        corner = min(values["corner"], abs(width) / 2, abs(height) / 2 / aspect)
        path = outlines.rounded_rect(width, height, corner, corner * aspect, tolerance)
        return path.transformed(
            Affine(dx=width * (0.5 - across) * directions[0], dy=height * (0.5 - down) * directions[1])
        )

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        across, down = sketch.place.viewport.scale  # corners stay round in a stretched view
        values = sketch.values | {"aspect": abs(across / down)}
        path = self.outline(values, sketch.place.directions, tolerance(sketch.affine))
        return sketch.shapes(path, self.pen_style) if len(path.points) else ()


@lru_cache(maxsize=64)
def _spokes(count: int) -> np.ndarray:
    sin, cos = portable_math.sincos(np.arange(count) * (math.tau / count))
    return np.stack([-sin, cos], axis=1)


def _whole(number: float, least: int) -> int:
    return min(max(round(number), least), 1000)


class PolygonPainter(ShapePainter):
    lengths, counts = ("radius", "points"), ("sides",)

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        if "points" in values:
            return Path.polygon(np.array(values["points"]), simple=len(values["points"]) == 3)
        corners = _spokes(_whole(values["sides"], 3)) * values["radius"]
        return Path.polygon(corners, simple=True) if values["radius"] > 0 else _NOTHING


class StarPainter(ShapePainter):
    lengths, counts = ("radius", "inner_radius"), ("tips",)

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        tips = _whole(values["tips"], 2)
        radii = np.array([[values["radius"]], [max(values["inner_radius"], 0.0)]] * tips)
        return Path.polygon(_spokes(2 * tips) * radii, simple=True) if values["radius"] > 0 else _NOTHING


class LinePainter(ShapePainter):
    lengths, pen_style, filled = ("from", "to", "points"), "round", False

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        return Path.polyline(np.array(values.get("points") or (values["from"], values["to"])))


class OutlinePainter(ShapePainter):
    pen_style = "round"

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        self._flattened = lru_cache(maxsize=8)(entity.spec.d.flattened)

    def outline(self, values: Values, directions: Directions, tolerance: float) -> Path:
        # A power of two, so that a path that grows or turns is seldom flattened again.
        return self._flattened(math.ldexp(0.5, math.frexp(tolerance)[1]))


class ImagePainter(FigurePainter):
    lengths = ("size",)

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        self.live = entity.spec.file.animated

    def sprite(self, size: tuple[float, float], bitmap: Bitmap, affine: Affine) -> Sprite:
        """`affine` places the anchor, with y down."""
        image, (across, down) = self.entity.spec.file, ANCHORS[self.entity.spec.anchor]
        fitted = Affine(
            size[0] / image.size[0], 0, 0, size[1] / image.size[1], -across * size[0], -down * size[1]
        )
        return Sprite(bitmap, affine.after(fitted))

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        values = sketch.values
        if min(values["size"]) <= 0:
            return ()
        played = sketch.moment.state[TIME] - values.get("start", 0.0)
        sprite = self.sprite(values["size"], self.entity.spec.file.bitmap_at(played), sketch.place.upright)
        width, height = self.entity.spec.file.size
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], float)
        frame = Path.polygon(corners, simple=True).transformed(sprite.placement)
        behind, border = (paint(values.get(key), corners, sprite.placement) for key in ("fill", "stroke"))
        items: list[Item] = [Shape(frame, behind)] if behind else []
        items.append(sprite)
        if pen := sketch.pen(border, "sharp"):
            items.append(Shape(frame, None, pen))
        if sketch.reveal < 1:  # it is uncovered from the left
            left, top, right, bottom = frame.bounds() or (0, 0, 0, 0)
            margin = pen.width if pen else 1.0
            edge = left - margin + (right - left + 2 * margin) * sketch.reveal
            return [Group(tuple(items), clip=(left - margin, top - margin, edge, bottom + margin))]
        return items
