"""The `circle` object."""

from __future__ import annotations

import math

import numpy as np

from animc import portable_math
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
from animc.schema.forms import Flag
from animc.schema.keys import ArrayProperties, Key, NumberKey, Properties, Values

_DOT_PLACE, _DOT_RADIUS, _HOLLOW = 0.68, 0.13, 0.82  # for a radius of 1; the last is inside a hoop


class CircleSpec(FilledSpec):
    """A disc."""

    takes_log_axes = True
    collider = "disc"
    is_round = True
    is_circular = True
    radius = NumberKey(EXTENT, "Its radius.", "20px")
    mark = Key[bool | None](
        Flag(),
        "Gives it a dot that shows it turning, and draws a `hoop` as a ring. By default if it is `rigid`.",
    )

    @property
    def is_marked(self) -> bool:
        return self.is_rigid if self.mark is None else self.mark

    @property
    def is_hollow(self) -> bool:
        return self.is_marked and self.get(CircleSpec.inertia) == "hoop"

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
        if not radius > 0:
            return NO_OUTLINE
        disc = outlines.ellipse(radius, radius, tolerance)
        if not self.spec.is_marked:
            return disc
        hole = (_hollow if self.spec.is_hollow else _dot)(tolerance / radius)
        return Path.joined([disc, Path.polygon(hole[::-1] * radius)], simple=True)

    def node(self, context: BuildContext) -> PathNode:
        radius = max(context.props[CircleSpec.radius], 0.0)
        path = self.outline(context.props, (1.0, 1.0), tolerance(context.affine))
        return self.painted(context, path, Extent(((0.0, 0.0),), (radius, radius)))

    def disc_radius(self, props: ArrayProperties) -> Numbers | None:
        return None if self.spec.is_marked else props[CircleSpec.radius]


def _dot(tolerance: float) -> np.ndarray:
    """On the +x axis of the unit disc. As a hole it shows in any colour, and copies stay one prototype."""
    return outlines.ellipse(_DOT_RADIUS, _DOT_RADIUS, tolerance).points + np.array([_DOT_PLACE, 0.0])


def _hollow(tolerance: float) -> np.ndarray:
    """The inside of a unit ring, with a knob on the +x axis."""
    gap = portable_math.asin(_DOT_RADIUS / _HOLLOW)
    knob = outlines.arc(_DOT_RADIUS, _DOT_RADIUS, 3 * math.pi / 2, math.pi / 2, tolerance)
    ring = outlines.arc(_HOLLOW, _HOLLOW, gap, math.tau - gap, tolerance)
    return np.concatenate([ring, knob + np.array([_HOLLOW - _DOT_RADIUS / 2, 0.0])])
