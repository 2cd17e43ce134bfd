"""Arrows. They are shaped in output px, so that no view stretches their heads."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from animc import portable_math
from animc.expr.state import Numbers
from animc.frame.builder import Sketch
from animc.geometry.path import Path
from animc.objects.text.label import LabelledPainter, Vector, edge_along, extent_along
from animc.scenegraph.display_list import Item, Paint, Pen, Shape

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_BARB = 0.42  # half the width of a head, for its length
_NECK = 0.82  # where the shaft meets it, for its length
_LARGEST_HEAD = 0.6  # of the whole arrow
_SIDESTEPS = 4


def head_length(width: float, unit: float) -> float:
    """For a shaft of this width. `unit` is a px at 720p: a thin arrow still needs a head that shows."""
    return 3.25 * width + min(7 * unit, 5 * width)


def proportions(length: Numbers, width: float, head: float) -> tuple[Numbers, Numbers]:
    """The width and the head of arrows that may be too short for them. The head shrinks first."""
    fitting = np.minimum(head, _LARGEST_HEAD * length)
    return np.minimum(width, 0.36 * fitting), fitting


def arrow_corners(
    tip: np.ndarray, way: np.ndarray, length: Numbers, width: Numbers, head: Numbers
) -> np.ndarray:
    """The seven corners of each arrow. `tip` and the unit vector `way` have x and y on their last axis."""
    back = np.stack([0 * head, head, _NECK * head, length, length, _NECK * head, head], axis=-1)[..., None]
    barb, half = _BARB * head, width / 2
    aside = np.stack([0 * head, barb, half, half, -half, -half, -barb], axis=-1)[..., None]
    normal = way[..., ::-1] * (-1.0, 1.0)
    return tip[..., None, :] - back * way[..., None, :] + aside * normal[..., None, :]


class ArrowPainter(LabelledPainter):
    def draw(self, sketch: Sketch, reading: Any) -> Iterable[Item]:
        values, affine = sketch.values, sketch.place.affine
        start = values["from"]
        end = values.get("to") or (start[0] + values["vector"][0], start[1] + values["vector"][1])
        ends = np.array([affine.point(*start), affine.point(*end)])
        whole = portable_math.hypot(*(ends[1] - ends[0]).tolist())
        if not 1e-6 < whole < 1e100:
            return ()
        way, length = (ends[1] - ends[0]) / whole, whole * sketch.reveal
        tip, zoom = ends[0] + way * length, sketch.place.zoom
        full_width = values["stroke_width"] * zoom
        full_head = head_length(full_width, self.entity.binding.theme.get().unit * zoom)
        width, head = map(float, proportions(length, full_width, full_head))

        extent = arrow_corners(ends[1], way, whole, width, head)
        stroke, fill = (sketch.paint_over(key, extent) for key in ("stroke", "fill"))
        color = stroke or fill
        if color is None:
            return ()
        items: list[Item] = []
        if pen := sketch.pen(color, "sharp"):
            pen = replace(pen, width=width)
            if stroke and values.get("fill", values["stroke"]) != values["stroke"]:
                items = _with_outlined_head(tip, way, length, head, pen, fill)
            else:
                items = _in_one_color(tip, way, length, head, pen)
        if reading:
            # Where there is hardly an arrow, its label would leap about.
            opacity = min(1.0, length / (8 * zoom)) * min(1.0, max(0.0, 4 * sketch.reveal - 3))
            middle = self._beside(sketch, reading, tuple(tip.tolist()), tuple(way.tolist()), head)
            items += self.labelled(sketch, reading, middle, color, opacity)
        return items

    def _beside(self, sketch: Sketch, label: TextBlock, tip: Vector, way: Vector, head: float) -> Vector:
        """Beyond the tip; but where the window ends there, it steps back and to one side."""
        half = self.clearance(sketch, label)
        ahead = edge_along(half, way)
        left, top, right, bottom = sketch.place.on_screen(sketch.place.viewport.window)

        def inside(x: float, y: float) -> Vector:
            return (
                min(max(x, min(left, tip[0]) + half[0]), max(right, tip[0]) - half[0]),
                min(max(y, min(top, tip[1]) + half[1]), max(bottom, tip[1]) - half[1]),
            )

        wanted = tip[0] + way[0] * ahead, tip[1] + way[1] * ahead
        x, y = inside(*wanted)
        pushed_back = (wanted[0] - x) * way[0] + (wanted[1] - y) * way[1]
        if pushed_back <= 0:
            return x, y
        side = -way[1], way[0]
        if side[0] * (left + right - 2 * tip[0]) + side[1] * (top + bottom - 2 * tip[1]) < 0:
            side = way[1], -way[0]
        apart = extent_along(half, side) + _BARB * head / 2
        for _ in range(_SIDESTEPS):  # the edge of the window takes back a part of each
            lacking = apart - (x - tip[0]) * side[0] - (y - tip[1]) * side[1]
            step = min(max(lacking, 0.0), 2 * pushed_back)
            x, y = inside(x + side[0] * step, y + side[1] * step)
        return x, y


def _in_one_color(tip: np.ndarray, way: np.ndarray, length: float, head: float, pen: Pen) -> list[Item]:
    """The head and the shaft are one outline, so nothing is inked twice. Dashes count from the head."""
    dash = pen.dash * (1 + len(pen.dash) % 2)
    solid = min(length, _NECK * head + dash[0]) if dash else length
    items: list[Item] = [
        Shape(Path.polygon(arrow_corners(tip, way, solid, pen.width, head), True), pen.paint)
    ]
    if dash and solid + dash[1] < length:
        rest = Path.polyline(np.array([tip - way * (solid + dash[1]), tip - way * length]))
        items.append(Shape(rest, None, replace(pen, dash=dash[2:] + dash[:2])))
    return items


def _with_outlined_head(
    tip: np.ndarray, way: np.ndarray, length: float, head: float, pen: Pen, fill: Paint | None
) -> list[Item]:
    outline = Pen(pen.paint, pen.width * 0.6)
    triangle = arrow_corners(tip - way * outline.width / 2, way, length, pen.width, head)[[0, 1, 6]]
    shaft = Path.polyline(np.array([tip - way * (head + outline.width * 0.9), tip - way * length]))
    return [Shape(shaft, None, pen), Shape(Path.polygon(triangle, simple=True), fill, outline)]
