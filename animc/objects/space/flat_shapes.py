"""Polygons, circles and the other flat shapes in space. Each lies in its own plane of x and y."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

import numpy as np

from animc import portable_math
from animc.bind.entity import S
from animc.expr.graph import Node
from animc.frame.builder import BuildContext
from animc.geometry import outlines
from animc.geometry.solids.polygons import polygon_faces
from animc.geometry.solids.shapes import sides_for, unit_circle
from animc.objects.annotations.arc import ArcBuilder, ArcSpec, label_distance
from animc.objects.shapes.circle import CircleSpec
from animc.objects.shapes.ellipse import EllipseSpec
from animc.objects.shapes.polygon import PolygonSpec
from animc.objects.shapes.rect import RectSpec
from animc.objects.shapes.regular import clamped_count, unit_corners
from animc.objects.space.builder import DrawnInSpace
from animc.objects.space.copies import PlacedCopies
from animc.objects.space.solid import SolidBuilder, sized
from animc.scenegraph.depth import Primitive
from animc.scenegraph.nodes import SceneNode
from animc.schema.keys import Values
from animc.schema.spec import Problem

_SHADING = 0.6  # a flat shape has one tone, which should stay near its colour
_FLATNESS = 0.1  # px
_AROUND = 'place it with "at"; a step can "highlight" an object'


class FlatInSpace(DrawnInSpace):
    def half_sides(self, values: Any) -> tuple[Node, Node]:
        """Of the rectangle that holds it."""
        return values["radius"], values["radius"]

    def corners(self, values: Values) -> list[Any]:
        x, y = self.half_sides(values)
        return [(x * a, y * b, x.graph.number(0)) for a in (-1, 1) for b in (-1, 1)]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.axis_without_turn('to stand it upright, write "rotation: 90°" and "axis: [1, 0, 0]"')


class SpacePolygonSpec(FlatInSpace, PolygonSpec):
    def corners(self, values: Values) -> list[Any]:
        return list(values[PolygonSpec.points]) if self.has(PolygonSpec.points) else super().corners(values)


class SpaceCircleSpec(FlatInSpace, CircleSpec):
    flat_keys: ClassVar = {"mark": "remove it"}


class SpaceEllipseSpec(FlatInSpace, EllipseSpec):
    flat_keys: ClassVar = {"around": _AROUND}

    def half_sides(self, values: Any) -> tuple[Node, Node]:
        return values[EllipseSpec.size][0] / 2, values[EllipseSpec.size][1] / 2


class SpaceRectSpec(FlatInSpace, RectSpec):
    flat_keys: ClassVar = {"around": _AROUND, "anchor": '"at" is its middle; a "polygon" takes its corners'}

    half_sides = SpaceEllipseSpec.half_sides


class SpaceArcSpec(FlatInSpace, ArcSpec):
    pass


class FlatBuilder(SolidBuilder[S]):
    def rim(self, copies: PlacedCopies) -> np.ndarray:
        """Its corners in the coordinates that `shaped` gives, without the first one again."""
        return unit_circle(sides_for(copies.reach(2)))[:-1]

    def faces(self, copies: PlacedCopies, colors: np.ndarray) -> Iterator[Primitive]:
        if faces := polygon_faces(self.rim(copies)):
            self.require_faces(copies.size * len(faces.triangles))
            yield copies.mesh(faces, colors, strength=_SHADING)

    def edges(self, copies: PlacedCopies) -> np.ndarray:
        rim = self.rim(copies)
        return np.concatenate([rim, rim[:1]])


def _level(points: np.ndarray) -> np.ndarray:
    return np.column_stack([points, np.zeros(len(points))])


class SpacePolygonBuilder(FlatBuilder[SpacePolygonSpec]):
    spec_type = SpacePolygonSpec
    alike = (PolygonSpec.points, PolygonSpec.sides_)

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        return (
            copies
            if PolygonSpec.points in copies.props
            else sized(copies, copies.numbers(PolygonSpec.radius))
        )

    def rim(self, copies: PlacedCopies) -> np.ndarray:
        if points := copies.props.get(PolygonSpec.points):
            return np.array(points)
        return _level(unit_corners(clamped_count(copies.props[PolygonSpec.sides_], 3)))


class SpaceCircleBuilder(FlatBuilder[SpaceCircleSpec]):
    spec_type = SpaceCircleSpec

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        return sized(copies, copies.numbers(CircleSpec.radius))


class SpaceEllipseBuilder(FlatBuilder[SpaceEllipseSpec]):
    spec_type = SpaceEllipseSpec

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        width, height = copies.props[EllipseSpec.size]
        return sized(copies, copies.vectors((width, height, width)) / 2)


class SpaceRectBuilder(FlatBuilder[SpaceRectSpec]):
    spec_type = SpaceRectSpec
    alike = (RectSpec.size, RectSpec.corner)

    def rim(self, copies: PlacedCopies) -> np.ndarray:
        width, height = copies.props[RectSpec.size]
        corner = min(copies.props[RectSpec.corner], abs(width) / 2, abs(height) / 2)
        tolerance = _FLATNESS / max(copies.reach(2), 1e-300)
        return _level(outlines.rounded_rect(width, height, corner, corner, tolerance).points)


class SpaceArcBuilder(ArcBuilder, FlatBuilder[Any]):
    spec_type = SpaceArcSpec
    alike = (ArcSpec.angle,)

    def shaped(self, copies: PlacedCopies) -> PlacedCopies:
        return sized(copies, copies.numbers(ArcSpec.radius))

    def edges(self, copies: PlacedCopies) -> np.ndarray:
        start, end = copies.props[ArcSpec.angle]
        end = start + min(max(end - start, -math.tau), math.tau)
        return _level(outlines.arc(1.0, 1.0, start, end, _FLATNESS / max(copies.reach(2), 1e-300)))

    def rim(self, copies: PlacedCopies) -> np.ndarray:
        return np.concatenate([np.zeros((1, 3)), self.edges(copies)])

    def can_batch(self, props: Any) -> bool:
        return ArcSpec.label not in props and super().can_batch(props)

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        props, nodes = context.props, self.nodes(PlacedCopies.of(context))
        if not (reading and nodes):
            return nodes
        (start, end), radius = props[ArcSpec.angle], props[ArcSpec.radius]
        sin, cos = portable_math.sincos((start + end) / 2)
        points = np.array([(0.0, 0.0, 0.0), (radius * cos, radius * sin, 0.0)])
        (x, y, _), (to_x, to_y, _) = context.transform.placement.on_screen(points).tolist()
        seen = portable_math.hypot(to_x - x, to_y - y)
        way = ((to_x - x) / seen, (to_y - y) / seen) if seen else (0.0, -1.0)
        away = label_distance(self.clearance(context, reading), way, seen, abs(end - start))
        color, opacity = context.paint_over(ArcSpec.stroke, points), min(1.0, 2 * context.reveal - 1)
        middle = x + way[0] * away, y + way[1] * away
        return [*nodes, self.label_node(context, reading, middle, color or self.palette.ink, opacity)]
