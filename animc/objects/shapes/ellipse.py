"""The `ellipse` object."""

from __future__ import annotations

import math

from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.values import Point
from animc.frame.builder import BuildContext
from animc.frame.instanced_builder import Directions
from animc.geometry import outlines
from animc.geometry.path import Path
from animc.objects.shapes.boxed import EnclosingSpec
from animc.objects.shapes.outline import NO_OUTLINE, OutlineBuilder
from animc.scenegraph.nodes import Extent, PathNode
from animc.scenegraph.transform import tolerance
from animc.schema.behaviour import CollisionOutline
from animc.schema.common_forms import SIZE
from animc.schema.keys import PairKey, Properties, Values


class EllipseSpec(EnclosingSpec):
    """An ellipse."""

    takes_log_axes = True
    enlargement = math.sqrt(2)

    size = PairKey(SIZE, "Its width and height.", "[60px, 40px]")

    def collision_outline(self, values: Values) -> CollisionOutline:
        width, height = values[EllipseSpec.size]
        return CollisionOutline("arc", (width / 2, height / 2, *map(width.graph.number, (0.0, math.tau))))

    def reach(self, values: Values, direction: Point) -> Node:
        width, height = values[EllipseSpec.size]
        return length((width * direction[0], height * direction[1])) / 2


class EllipseBuilder(OutlineBuilder[EllipseSpec]):
    spec_type = EllipseSpec
    lengths, pen_style = (EllipseSpec.size,), "round"

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        width, height = props[EllipseSpec.size]
        return outlines.ellipse(width / 2, height / 2, tolerance) if min(width, height) > 0 else NO_OUTLINE

    def node(self, context: BuildContext) -> PathNode:
        width, height = context.props[EllipseSpec.size]
        path = self.outline(context.props, (1.0, 1.0), tolerance(context.affine))
        return self.painted(context, path, Extent(((0.0, 0.0),), (max(width, 0.0) / 2, max(height, 0.0) / 2)))
