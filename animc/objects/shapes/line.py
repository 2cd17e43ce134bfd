"""The `line` object."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.expr.state import Numbers
from animc.expr.values import Point
from animc.frame.instanced_builder import Directions
from animc.geometry.path import Path
from animc.objects.shapes.outline import OutlineBuilder
from animc.schema.behaviour import CollisionOutline
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import ArrayProperties, PointsKey, Properties, Values
from animc.schema.objects import SegmentSpec
from animc.schema.spec import Problem


class LineSpec(SegmentSpec):
    """A straight line, or several joined."""

    takes_log_axes = True

    points = PointsKey(SignalForm(Kind.POINTS), "The points that it joins, in place of `from` and `to`.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a line", LineSpec.to, LineSpec.points)
        yield from self.one_of("a line", LineSpec.from_, LineSpec.points, needed=False)
        if self.has(LineSpec.fill) and self.has(LineSpec.stroke):
            yield Problem(LineSpec.fill, "a line has no inside to fill", 'remove "fill", or use a polygon')

    def corners(self, values: Values) -> list[Point]:
        return list(values[LineSpec.points]) if self.has(LineSpec.points) else super().corners(values)

    def collision_outline(self, values: Values) -> CollisionOutline:
        return CollisionOutline.through("polyline", self.corners(values))

    def wall(self, values: Values) -> list[Point]:
        return self.corners(values)


class LineBuilder(OutlineBuilder[LineSpec]):
    spec_type = LineSpec
    lengths, pen_style, filled = (LineSpec.from_, LineSpec.to, LineSpec.points), "round", False

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        return Path.polyline(
            np.array(props.get(LineSpec.points) or (props[LineSpec.from_], props[LineSpec.to]))
        )

    def segment(self, props: ArrayProperties) -> tuple[tuple[Numbers, Numbers], ...] | None:
        return None if LineSpec.points in props else (props[LineSpec.from_], props[LineSpec.to])
