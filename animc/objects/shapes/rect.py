"""The `rect` object."""

from __future__ import annotations

import numpy as np

from animc.expr.values import Point
from animc.frame.builder import BuildContext
from animc.frame.instanced_builder import Directions
from animc.geometry import outlines
from animc.geometry.path import Affine, Path
from animc.objects.shapes.boxed import AnchoredSpec, EnclosingSpec
from animc.objects.shapes.outline import NO_OUTLINE, OutlineBuilder
from animc.scenegraph.nodes import Extent, PathNode
from animc.scenegraph.transform import tolerance
from animc.schema.behaviour import CollisionOutline
from animc.schema.common_forms import EXTENT, SIZE
from animc.schema.keys import ArrayProperties, NumberKey, PairKey, Properties, Values


class RectSpec(AnchoredSpec, EnclosingSpec):
    """A rectangle."""

    takes_log_axes = True
    collider = "cart"
    size = PairKey(SIZE, "Its width and height; one number makes a square.", "40px")
    corner = NumberKey(EXTENT, "The radius of its corners.", "0")

    def wall(self, values: Values) -> list[Point]:
        corners = self.corners(values)
        return corners + corners[:1]

    def collision_outline(self, values: Values) -> CollisionOutline:
        return CollisionOutline("box", (*values[RectSpec.size], values[RectSpec.corner]))

    def half_size(self, values: Values, scale: Point) -> Point:
        width, height = values[RectSpec.size]
        return abs(width * scale[0] / 2), abs(height * scale[1] / 2)


class RectBuilder(OutlineBuilder[RectSpec]):
    spec_type = RectSpec
    lengths = (RectSpec.size, RectSpec.corner)

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        return self._rounded(props, directions, tolerance, 1.0)[0]

    def node(self, context: BuildContext) -> PathNode:
        transform = context.transform
        across, down = transform.viewport.scale  # corners stay round in a stretched view
        shape = self._rounded(
            context.props, transform.directions, tolerance(context.affine), abs(across / down)
        )
        return self.painted(context, *shape)

    def _rounded(
        self, props: Properties, directions: Directions, tolerance: float, aspect: float
    ) -> tuple[Path, Extent]:
        """`aspect` is the height of a corner, for its width."""
        (width, height), (across, down) = props[RectSpec.size], self.spec.anchor_shares
        x, y = width * (0.5 - across) * directions[0], height * (0.5 - down) * directions[1]
        corner = min(props[RectSpec.corner], abs(width) / 2, abs(height) / 2 / aspect)
        radius = max(corner, 0.0)
        dx, dy = abs(width) / 2 - radius, abs(height) / 2 - radius * aspect
        extent = Extent(
            ((x - dx, y - dy), (x + dx, y - dy), (x + dx, y + dy), (x - dx, y + dy)),
            (radius, radius * aspect),
        )
        if width == 0 or height == 0:
            return NO_OUTLINE, extent
        path = outlines.rounded_rect(width, height, corner, corner * aspect, tolerance)
        return path.transformed(Affine(dx=x, dy=y)), extent

    def can_instance(self, props: ArrayProperties, stretched: bool) -> bool:
        return not (stretched and np.any(props[RectSpec.corner]))
