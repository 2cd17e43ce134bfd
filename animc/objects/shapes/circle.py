"""The `circle` object."""

from __future__ import annotations

from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.state import Numbers
from animc.expr.values import Point
from animc.frame.builder import BuildContext
from animc.frame.instanced_builder import Directions
from animc.geometry import outlines
from animc.geometry.path import Path
from animc.objects.shapes.outline import NO_OUTLINE, FilledSpec, OutlineBuilder
from animc.scenegraph.nodes import Extent, PathNode
from animc.scenegraph.transform import tolerance
from animc.schema.behaviour import CollisionOutline
from animc.schema.common_forms import EXTENT
from animc.schema.keys import ArrayProperties, NumberKey, Properties, Values


class CircleSpec(FilledSpec):
    """A disc."""

    collider = "disc"
    is_round = True
    radius = NumberKey(EXTENT, "Its radius.", "20px")

    @property
    def keeps_proportions(self) -> bool:
        return True

    def reach(self, values: Values, direction: Point) -> Node:
        return values[CircleSpec.radius] * length(direction)

    def collision_outline(self, values: Values) -> CollisionOutline:
        return CollisionOutline("disc", (values[CircleSpec.radius],))

    def round_radius(self, values: Values) -> Node:
        return values[CircleSpec.radius]

    def half_size(self, values: Values, scale: Point) -> Point:
        radius = abs(values[CircleSpec.radius] * scale[0])
        return radius, radius


class CircleBuilder(OutlineBuilder[CircleSpec]):
    spec_type = CircleSpec
    lengths, pen_style = (CircleSpec.radius,), "round"

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        radius = props[CircleSpec.radius]
        return outlines.ellipse(radius, radius, tolerance) if radius > 0 else NO_OUTLINE

    def node(self, context: BuildContext) -> PathNode:
        radius = max(context.props[CircleSpec.radius], 0.0)
        path = self.outline(context.props, (1.0, 1.0), tolerance(context.affine))
        return self.painted(context, path, Extent(((0.0, 0.0),), (radius, radius)))

    def disc_radius(self, props: ArrayProperties) -> Numbers:
        return props[CircleSpec.radius]
