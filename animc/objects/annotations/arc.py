"""The `arc` object: an arc or a sector."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from animc import portable_math
from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.values import Point
from animc.frame.builder import BuildContext
from animc.geometry import outlines
from animc.geometry.path import Path, Vector
from animc.objects.text.label import LabelledBuilder, LabelledSpec, edge_along, extent_along
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.paints import paint
from animc.scenegraph.transform import Transform, tolerance
from animc.schema.behaviour import CollisionOutline
from animc.schema.common_forms import EXTENT
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey, PairKey, Values
from animc.schema.optics.keys import OpticalKeys

if TYPE_CHECKING:
    from animc.text.layout import TextBlock


class ArcSpec(LabelledSpec, OpticalKeys):
    """Part of a circle, as for marking an angle. With `fill`, a sector."""

    usual_paint = ("stroke", "ink")
    is_circular = True

    radius = NumberKey(EXTENT, "Its radius.", "60px")
    angle = PairKey(SignalForm(Kind.ANGLES), "Where it begins and ends, either way round.", required=True)

    @property
    def keeps_proportions(self) -> bool:
        return True

    def collision_outline(self, values: Values) -> CollisionOutline:
        radius = values[ArcSpec.radius]
        return CollisionOutline("arc", (radius, radius, *values[ArcSpec.angle]))

    def reach(self, values: Values, direction: Point) -> Node:
        return values[ArcSpec.radius] * length(direction)


class ArcBuilder(LabelledBuilder[ArcSpec]):
    spec_type = ArcSpec

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        props, affine, radius = context.props, context.affine, context.props[ArcSpec.radius]
        if radius <= 0:
            return ()
        start, end = (_as_seen(angle, context.transform) for angle in props[ArcSpec.angle])
        sweep = min(max(end - start, -math.tau), math.tau)

        def outline(share: float) -> np.ndarray:
            return outlines.arc(radius, radius, start, start + sweep * share, tolerance(affine))

        rim = outline(1.0)
        sector = np.concatenate([rim, [(0.0, 0.0)]])
        fill, stroke = (
            paint(props.get(ArcSpec.fill), sector, affine),
            paint(props.get(ArcSpec.stroke), rim, affine),
        )
        if context.reveal < 1:
            rim = outline(context.reveal)
            sector = np.concatenate([rim, [(0.0, 0.0)]])
        nodes: list[SceneNode] = []
        if fill and sweep:
            nodes.append(PathNode(Path.polygon(sector, simple=True), fill, None, affine))
        if (pen := context.pen(stroke, "sharp")) and sweep:
            whole = abs(sweep) * context.reveal > math.tau - 1e-9
            path = Path.polygon(rim[:-1], simple=True) if whole else Path.polyline(rim)
            if ArcSpec.refractive_index in props and not whole:  # its straight sides refract too
                path = Path.polygon(sector)
            nodes.append(PathNode(path, None, pen, affine))
        if reading:
            middle = self._label_position(context, reading, start + sweep / 2, abs(sweep))
            color = stroke or self.palette.ink
            nodes.append(self.label_node(context, reading, middle, color, min(1.0, 2 * context.reveal - 1)))
        return nodes

    def _label_position(self, context: BuildContext, label: TextBlock, angle: float, sweep: float) -> Vector:
        """Outside the middle of the arc, and further out where the angle is too narrow for it."""
        affine, half = context.affine, self.clearance(context, label)
        sin, cos = portable_math.sincos(angle)
        x, y = affine._replace(dx=0.0, dy=0.0).point(cos, sin)
        scale = portable_math.hypot(x, y)
        way, radius = (x / scale, y / scale) if scale else (1.0, 0.0), context.props[ArcSpec.radius] * scale
        distance = label_distance(half, way, radius, sweep)
        return affine.dx + way[0] * distance, affine.dy + way[1] * distance


def label_distance(half: Vector, way: Vector, radius: float, sweep: float) -> float:
    """From the centre of an arc to the middle of its label, in output px."""
    distance = _outside_circle(half, way, radius)
    if sweep < 3:
        between_legs = 0.7 * extent_along(half, way[::-1]) / max(portable_math.tan(sweep / 2), 1e-9)
        distance = min(max(distance, between_legs), distance + radius / 2)
    return distance


def _outside_circle(half: Vector, way: Vector, radius: float) -> float:
    """How far along a unit vector the middle of a box lies, when the box just touches a circle."""
    across, down = abs(way[0]), abs(way[1])
    distance = edge_along((half[0] + radius, half[1] + radius), way)
    if distance * across <= half[0] or distance * down <= half[1]:  # it touches with a side
        return distance
    aside = half[0] * down - half[1] * across
    return extent_along(half, way) + math.sqrt(max(radius * radius - aside * aside, 0.0))


def _as_seen(angle: float, transform: Transform) -> float:
    """In a stretched view the arc stays round, but it must still end on a line drawn at this angle."""
    if transform.affine == transform.rigid:
        return angle
    sin, cos = portable_math.sincos(angle)
    x, y = transform.rigid.inverse().after(transform.affine)._replace(dx=0.0, dy=0.0).point(cos, sin)
    return angle + portable_math.atan2(cos * y - sin * x, cos * x + sin * y)
