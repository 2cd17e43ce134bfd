"""The `dimension` object: a double arrow between two extension lines, as on a technical drawing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.values import Point
from animc.frame.builder import BuildContext
from animc.geometry.arrowheads import arrow_corners, head_length, proportions
from animc.geometry.path import Path
from animc.objects.annotations.brace import SIDE, BraceBuilder, BraceSpec
from animc.objects.annotations.segment import segment_of
from animc.objects.text.label import extent_along
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.keys import Key, TextKey, Values
from animc.schema.objects import LABEL

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_OVERHANG = 9.0  # px at 720p by which an extension line passes the arrow
_STANDOFF = 16.0  # px at 720p that are added to the default `gap` from an object
_CLEAR = 4.0  # px at 720p between an extension line and what is measured
_THIN = 0.7  # the width of an extension line, for that of the arrow


class DimensionSpec(BraceSpec):
    """A double arrow between two points, or along one side of an object. Formulas read its `.length`."""

    noun = "a dimension"
    stroke_weight = 2 / 3

    side = Key[str | None](
        SIDE, "Where it stands. By default below, or to the right of the way from `from` to `to`."
    )
    label = TextKey(LABEL, "Words beside its middle.")

    def reach(self, values: Values, direction: Point) -> Node:
        """With room for its `gap`, on whichever side that is."""
        reach, gap = super().reach(values, direction), values.get(DimensionSpec.gap)
        return reach + length((gap[0] * direction[0], gap[1] * direction[1])) if gap else reach


class DimensionBuilder(BraceBuilder):
    spec_type = DimensionSpec

    def build_from(self, context: BuildContext, reading: TextBlock | None) -> Iterable[SceneNode]:
        if (segment := segment_of(context)) is None:
            return ()
        (start, end, span), unit = segment, self.theme.unit * context.transform.zoom
        along = (end - start) / span
        outwards = self._outwards(context, along)
        gap = self._gap(context, outwards)
        if self.spec.has(DimensionSpec.of) and not self.spec.has(DimensionSpec.gap):
            gap += _STANDOFF * unit
        if gap < 0:
            outwards, gap = -outwards, -gap
        middle = (start + end) / 2 + outwards * gap
        half = span * context.reveal / 2  # it opens from the middle
        color = context.paint_over(DimensionSpec.stroke, np.array([start, end]))
        if color is None:
            return ()
        nodes: list[SceneNode] = []
        if pen := context.pen(color, "sharp"):
            width, head = map(float, proportions(half, pen.width, head_length(pen.width, unit)))
            halves = (arrow_corners(middle + way * half, way, half, width, head) for way in (along, -along))
            arrow = np.concatenate([np.roll(corners, -4, axis=0) for corners in halves])
            reach = np.array([[-max(gap - _CLEAR * unit, _OVERHANG * unit)], [_OVERHANG * unit]]) * outwards
            lines = [Path.polyline(middle + way * half + reach) for way in (along, -along)]
            nodes.append(PathNode(Path.joined(lines), None, replace(pen, width=_THIN * pen.width)))
            nodes.append(PathNode(Path.polygon(arrow), color, name="dimension"))
        if reading:
            room = self.clearance(context, reading)
            # A label that is too long for the room between the extension lines stands beyond them.
            excess = extent_along(room, tuple(along.tolist())) - span / 2
            beyond = extent_along(room, tuple(outwards.tolist())) + min(max(excess, 0.0), _OVERHANG * unit)
            opacity = min(1.0, span / (8 * context.transform.zoom), max(0.0, 2 * context.reveal - 1))
            position = tuple((middle + outwards * beyond).tolist())
            nodes.append(self.label_node(context, reading, position, color, opacity))
        return nodes
