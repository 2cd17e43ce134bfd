"""The `star` object."""

from __future__ import annotations

from typing import Any

import numpy as np

from animc.expr.graph import Node
from animc.expr.values import Point, Value
from animc.frame.instanced_builder import Directions
from animc.geometry.path import Path
from animc.objects.shapes.outline import NO_OUTLINE, FilledSpec, OutlineBuilder
from animc.objects.shapes.regular import clamped_count, corner_count, corner_nodes, unit_corners
from animc.schema.behaviour import CollisionOutline
from animc.schema.common_forms import EXTENT
from animc.schema.keys import AnyKey, NumberKey, Properties, SignalKey, Values


class StarSpec(FilledSpec):
    """A star with its first tip towards +y."""

    takes_log_axes = True

    tips = NumberKey(corner_count(2), "The number of tips.", "5")
    radius = NumberKey(EXTENT, "From the middle to a tip.", "30px")
    inner_radius = NumberKey(EXTENT, "From the middle to a notch; by default half the radius.")

    @property
    def keeps_proportions(self) -> bool:
        return True

    def corners(self, values: Values) -> list[Point]:
        inner = (values[StarSpec.inner_radius],) if self.has(StarSpec.inner_radius) else ()
        return corner_nodes((values[StarSpec.radius], *inner), values[StarSpec.tips])

    def collision_outline(self, values: Values) -> CollisionOutline:
        radii = values[StarSpec.radius], values[StarSpec.inner_radius].apply("max", 0)
        return CollisionOutline.through("polygon", corner_nodes(radii, values[StarSpec.tips]))

    def circumradius(self, values: Values) -> Node:
        return values[StarSpec.radius]

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        return () if self.has(StarSpec.inner_radius) else (StarSpec.inner_radius,)

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        return values[StarSpec.radius] / 2


class StarBuilder(OutlineBuilder[StarSpec]):
    spec_type = StarSpec
    lengths, counts = (StarSpec.radius, StarSpec.inner_radius), (StarSpec.tips,)

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        tips, radius = clamped_count(props[StarSpec.tips], 2), props[StarSpec.radius]
        radii = np.array([[radius], [max(props[StarSpec.inner_radius], 0.0)]] * tips)
        return Path.polygon(unit_corners(2 * tips) * radii, simple=True) if radius > 0 else NO_OUTLINE
