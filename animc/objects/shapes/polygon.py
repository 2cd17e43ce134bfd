"""The `polygon` object."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

import numpy as np

from animc.expr.graph import Node
from animc.expr.parser import Expr
from animc.expr.signal import Formula, Listed, Signal
from animc.expr.values import Point
from animc.frame.instanced_builder import Directions
from animc.geometry.path import Path
from animc.objects.shapes.outline import NO_OUTLINE, FilledSpec, OutlineBuilder
from animc.objects.shapes.regular import clamped_count, corner_count, corner_nodes, unit_corners
from animc.schema.behaviour import CollisionOutline, DefaultPaint, EntitySpec
from animc.schema.common_forms import EXTENT
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey, PointsKey, Properties, Values
from animc.schema.spec import Problem
from animc.schema.stages import ContainerKeys


class PolygonSpec(FilledSpec):
    """A polygon through `points`, or a regular one with its first corner towards +y."""

    takes_log_axes = True

    points = PointsKey(SignalForm(Kind.POINTS), "Its corners, relative to `at`.")
    sides_ = NumberKey(corner_count(3), "The number of sides of a regular polygon.")
    radius = NumberKey(EXTENT, "From the middle to a corner of a regular polygon.", "30px")

    @property
    def keeps_proportions(self) -> bool:
        return not self.has(PolygonSpec.points)

    def settled_in(self, parent: EntitySpec) -> Self:
        """Through `point` objects it is a figure of geometry, and a fill would hide its construction."""
        points = {one.id.text for one in parent.get(ContainerKeys.objects) if one.is_point and one.id}
        names = _corner_names(self.given.get(PolygonSpec.points))
        is_plain = not (self.has(PolygonSpec.fill) or self.has(PolygonSpec.stroke))
        return self.replacing(is_figure=True) if is_plain and names and names <= points else self

    @property
    def default_paint(self) -> DefaultPaint | None:
        return ("stroke", "accent") if "is_figure" in self.given else super().default_paint

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a polygon", PolygonSpec.points, PolygonSpec.sides_)
        yield from self.only_with(PolygonSpec.sides_, PolygonSpec.radius)

    def corners(self, values: Values) -> list[Point]:
        return (
            list(values[PolygonSpec.points])
            if self.has(PolygonSpec.points)
            else corner_nodes((values[PolygonSpec.radius],), values[PolygonSpec.sides_])
        )

    def wall(self, values: Values) -> list[Point]:
        corners = self.corners(values)
        return corners + corners[:1]

    def collision_outline(self, values: Values) -> CollisionOutline:
        return CollisionOutline.through("polygon", self.corners(values))

    def circumradius(self, values: Values) -> Node:
        return values[PolygonSpec.radius]


def _corner_names(points: Signal | None) -> set[str]:
    """The names that all its corners are written as; none if one of them is anything else."""
    if isinstance(points, Formula) and points.tree.kind == "list":
        trees: list[Expr | None] = list(points.tree.parts)
    else:
        items = points.items if isinstance(points, Listed) else ()
        trees = [item.tree if isinstance(item, Formula) else None for item in items]
    names = [tree.value for tree in trees if tree and tree.kind == "name"]
    return set(names) if len(names) == len(trees) else set()


class PolygonBuilder(OutlineBuilder[PolygonSpec]):
    spec_type = PolygonSpec
    lengths, counts = (PolygonSpec.radius, PolygonSpec.points), (PolygonSpec.sides_,)

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        if points := props.get(PolygonSpec.points):
            return Path.polygon(np.array(points), simple=len(points) == 3)
        radius = props[PolygonSpec.radius]
        corners = unit_corners(clamped_count(props[PolygonSpec.sides_], 3)) * radius
        return Path.polygon(corners, simple=True) if radius > 0 else NO_OUTLINE
