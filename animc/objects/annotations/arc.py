"""Arcs and sectors."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from animc import portable_math
from animc.frame.builder import Sketch
from animc.geometry import outlines
from animc.geometry.path import Path
from animc.objects.text.label import LabelledPainter, Vector, edge_along, extent_along
from animc.scenegraph.display_list import Item, Shape
from animc.scenegraph.paints import paint
from animc.scenegraph.transform import Transform, tolerance

if TYPE_CHECKING:
    from animc.text.layout import TextBlock


class ArcPainter(LabelledPainter):
    def draw(self, sketch: Sketch, reading: Any) -> Iterable[Item]:
        values, affine, radius = sketch.values, sketch.affine, sketch.values["radius"]
        if radius <= 0:
            return ()
        start, end = (_as_seen(angle, sketch.place) for angle in values["angle"])
        sweep = min(max(end - start, -math.tau), math.tau)

        def outline(share: float) -> np.ndarray:
            return outlines.arc(radius, radius, start, start + sweep * share, tolerance(affine))

        rim = outline(1.0)
        sector = np.concatenate([rim, [(0.0, 0.0)]])
        fill, stroke = paint(values.get("fill"), sector, affine), paint(values.get("stroke"), rim, affine)
        if sketch.reveal < 1:
            rim = outline(sketch.reveal)
            sector = np.concatenate([rim, [(0.0, 0.0)]])
        items: list[Item] = []
        if fill and sweep:
            items.append(Shape(Path.polygon(affine.points(sector), simple=True), fill))
        if (pen := sketch.pen(stroke, "sharp")) and sweep:
            whole = abs(sweep) * sketch.reveal > math.tau - 1e-9
            path = Path.polygon(rim[:-1], simple=True) if whole else Path.polyline(rim)
            items.append(Shape(path.transformed(affine), None, pen))
        if reading:
            middle = self._beside(sketch, reading, start + sweep / 2, abs(sweep))
            color = stroke or self.entity.space.palette.get().ink
            items += self.labelled(sketch, reading, middle, color, min(1.0, 2 * sketch.reveal - 1))
        return items

    def _beside(self, sketch: Sketch, label: TextBlock, angle: float, sweep: float) -> Vector:
        """Outside the middle of the arc, and further out where the angle is too narrow for it."""
        affine, half = sketch.affine, self.clearance(sketch, label)
        sin, cos = portable_math.sincos(angle)
        x, y = affine._replace(dx=0.0, dy=0.0).point(cos, sin)
        scale = portable_math.hypot(x, y)
        way, radius = (x / scale, y / scale), sketch.values["radius"] * scale
        distance = _outside_circle(half, way, radius)
        if sweep < 3:
            between_legs = 0.7 * extent_along(half, way[::-1]) / max(portable_math.tan(sweep / 2), 1e-9)
            distance = min(max(distance, between_legs), distance + radius / 2)
        return affine.dx + way[0] * distance, affine.dy + way[1] * distance


def _outside_circle(half: Vector, way: Vector, radius: float) -> float:
    """How far along a unit vector the middle of a box lies, when the box just touches a circle."""
    across, down = abs(way[0]), abs(way[1])
    distance = edge_along((half[0] + radius, half[1] + radius), way)
    if distance * across <= half[0] or distance * down <= half[1]:  # it touches with a side
        return distance
    aside = half[0] * down - half[1] * across
    return extent_along(half, way) + math.sqrt(max(radius * radius - aside * aside, 0.0))


def _as_seen(angle: float, place: Transform) -> float:
    """In a stretched view the arc stays round, but it must still end on a line drawn at this angle."""
    if place.affine == place.rigid:
        return angle
    sin, cos = portable_math.sincos(angle)
    x, y = place.rigid.inverse().after(place.affine)._replace(dx=0.0, dy=0.0).point(cos, sin)
    return angle + portable_math.atan2(cos * y - sin * x, cos * x + sin * y)
