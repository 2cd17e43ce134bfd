"""The `arrow` object. It is shaped in output px, so that no view stretches its head."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from animc.expr.values import Point
from animc.frame.builder import BuildContext
from animc.geometry.arrowheads import BARB, NECK, arrow_corners, head_length, proportions
from animc.geometry.path import Path, Vector
from animc.objects.annotations.segment import segment_of
from animc.objects.text.label import LabelledBuilder, LabelledSpec, edge_along, extent_along
from animc.scenegraph.display_list import Paint, Pen
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.common_forms import POINT
from animc.schema.keys import PairKey, TextKey, Values
from animc.schema.objects import LABEL, SegmentSpec
from animc.schema.spec import Problem

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_SIDESTEPS = 4


class ArrowSpec(SegmentSpec, LabelledSpec):
    """An arrow."""

    takes_log_axes = True
    usual_paint = ("stroke", "accent")
    stroke_weight = 4 / 3
    has_inside = False

    vector = PairKey(POINT, "From its tail to its tip, in place of `to`.")
    label = TextKey(LABEL, "Words beside its tip.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("an arrow", ArrowSpec.to, ArrowSpec.vector)

    def corners(self, values: Values) -> list[Point]:
        if self.has(ArrowSpec.to):
            return super().corners(values)
        tail, vector = values[ArrowSpec.from_], values[ArrowSpec.vector]
        return [tail, (tail[0] + vector[0], tail[1] + vector[1])]

    def label_point(self, values: Values) -> Point:
        return self.corners(values)[1]


class ArrowBuilder(LabelledBuilder[ArrowSpec]):
    spec_type = ArrowSpec

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        if (segment := segment_of(context)) is None:
            return ()
        props, (start, end, whole) = context.props, segment
        way, length = (end - start) / whole, whole * context.reveal
        tip, zoom = start + way * length, context.transform.zoom
        full_width = props[ArrowSpec.stroke_width] * zoom
        full_head = head_length(full_width, self.theme.unit * zoom)
        width, head = map(float, proportions(length, full_width, full_head))

        extent = arrow_corners(end, way, whole, width, head)
        stroke, fill = (context.paint_over(key, extent) for key in (ArrowSpec.stroke, ArrowSpec.fill))
        color = stroke or fill
        if color is None:
            return ()
        nodes: list[SceneNode] = []
        if pen := context.pen(color, "sharp"):
            pen = replace(pen, width=width)
            if stroke and props.get(ArrowSpec.fill, props[ArrowSpec.stroke]) != props[ArrowSpec.stroke]:
                nodes = _with_outlined_head(tip, way, length, head, pen, fill)
            else:
                nodes = _in_one_color(tip, way, length, head, pen)
        if reading:
            # Where there is hardly an arrow, its label would leap about.
            opacity = min(1.0, length / (8 * zoom)) * min(1.0, max(0.0, 4 * context.reveal - 3))
            middle = self._label_position(context, reading, tuple(tip.tolist()), tuple(way.tolist()), head)
            nodes.append(self.label_node(context, reading, middle, color, opacity))
        return nodes

    def _label_position(
        self, context: BuildContext, label: TextBlock, tip: Vector, way: Vector, head: float
    ) -> Vector:
        """Beyond the tip; but where the window ends there, it steps back and to one side."""
        half = self.clearance(context, label)
        ahead = edge_along(half, way)
        wanted = tip[0] + way[0] * ahead, tip[1] + way[1] * ahead
        left, top, right, bottom = context.transform.window
        if context.frame.measuring:  # it may not be where it will be seen
            return wanted

        def inside(x: float, y: float) -> Vector:
            return (
                min(max(x, min(left, tip[0]) + half[0]), max(right, tip[0]) - half[0]),
                min(max(y, min(top, tip[1]) + half[1]), max(bottom, tip[1]) - half[1]),
            )

        x, y = inside(*wanted)
        pushed_back = (wanted[0] - x) * way[0] + (wanted[1] - y) * way[1]
        if pushed_back <= 0:
            return x, y
        side = -way[1], way[0]
        if side[0] * (left + right - 2 * tip[0]) + side[1] * (top + bottom - 2 * tip[1]) < 0:
            side = way[1], -way[0]
        apart = extent_along(half, side) + BARB * head / 2
        for _ in range(_SIDESTEPS):  # the edge of the window takes back a part of each
            lacking = apart - (x - tip[0]) * side[0] - (y - tip[1]) * side[1]
            step = min(max(lacking, 0.0), 2 * pushed_back)
            x, y = inside(x + side[0] * step, y + side[1] * step)
        return x, y


def _in_one_color(tip: np.ndarray, way: np.ndarray, length: float, head: float, pen: Pen) -> list[SceneNode]:
    """The head and the shaft are one outline, so nothing is inked twice. Dashes count from the head."""
    dash = pen.dash * (1 + len(pen.dash) % 2)
    solid = min(length, NECK * head + dash[0]) if dash else length
    nodes: list[SceneNode] = [
        PathNode(Path.polygon(arrow_corners(tip, way, solid, pen.width, head), True), pen.paint)
    ]
    if dash and solid + dash[1] < length:
        rest = Path.polyline(np.array([tip - way * (solid + dash[1]), tip - way * length]))
        nodes.append(PathNode(rest, None, replace(pen, dash=dash[2:] + dash[:2])))
    return nodes


def _with_outlined_head(
    tip: np.ndarray, way: np.ndarray, length: float, head: float, pen: Pen, fill: Paint | None
) -> list[SceneNode]:
    outline = Pen(pen.paint, pen.width * 0.6)
    triangle = arrow_corners(tip - way * outline.width / 2, way, length, pen.width, head)[[0, 1, 6]]
    shaft = Path.polyline(np.array([tip - way * (head + outline.width * 0.9), tip - way * length]))
    return [PathNode(shaft, None, pen), PathNode(Path.polygon(triangle, simple=True), fill, outline)]
