"""Points, lines and springs in space."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from animc import portable_math
from animc.expr.graph import Node
from animc.frame.builder import BuildContext
from animc.geometry.solids.cutting import spans_in_box
from animc.geometry.solids.shapes import sides_for
from animc.geometry.solids.vectors import combined, frames_along, largest, norms, units
from animc.objects.annotations.spring import SPRING_RADIUS, SpringSpec
from animc.objects.geometry.point import PointBuilder, PointSpec
from animc.objects.shapes.line import LineSpec
from animc.objects.space.builder import DrawnInSpace, SpaceBuilder, projected
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.depth import Balls, Primitive
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.schema.keys import Values
from animc.schema.space.keys import SpaceExtent

_LIFT = 2.0  # radii towards the viewer, so that a point on a surface shows whole


class SpacePointSpec(DrawnInSpace, PointSpec):
    flat_keys: ClassVar = {"mark": "remove it", "dash": "remove it"}


class SpacePointBuilder(SpaceBuilder[Any], PointBuilder):
    spec_type = SpacePointSpec

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        return super().build(context) or (GroupNode(()),)  # without a dot, it still has its label

    def primitives(self, copies: PlacedCopies) -> Iterator[Primitive]:
        radii = copies.px_of(copies.props[PointSpec.radius]) * copies.reveal
        fill, stroke = copies.colors(PointSpec.fill), copies.colors(PointSpec.stroke)
        rim = 0.0 if stroke is None else copies.numbers(PointSpec.stroke_width) * copies.zoom * copies.reveal
        towards = copies.placement.to_viewer(copies.origins)
        for colors, size, lift in (
            (stroke, radii + rim / 2, 0.0),
            (fill, radii - rim / 2, 2 * rim + radii * (stroke is not None)),
        ):
            if colors is not None:
                centers = copies.origins + towards * (_LIFT * radii + lift)[:, None]
                yield Balls(
                    centers,
                    np.maximum(size, 0.0) / copies.placement.magnification(centers),
                    colors,
                    shaded=False,
                )


class SpaceLineSpec(DrawnInSpace, LineSpec):
    pass


class SpaceLineBuilder(SpaceBuilder[SpaceLineSpec]):
    spec_type = SpaceLineSpec

    def primitives(self, copies: PlacedCopies, whole: bool = True) -> Iterable[Primitive]:
        if (colors := copies.colors(LineSpec.stroke)) is None:
            return ()
        own: Any = copies.props
        points = copies.placed_own(self.spec.bare_points(own))
        return copies.lines(_extended(copies, points) if self.spec.extend and whole else points, colors)

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """Even if it is extended, its box is that of its two points."""
        copies = self.measured(context)
        return projected(copies, self.primitives(copies, whole=False))


def _extended(copies: PlacedCopies, ends: np.ndarray) -> np.ndarray:
    """The part of each endless line that is in the view's box."""
    placement = copies.view.inside(copies.view.viewport, copies.view.screen).placement
    low, high = np.array(placement.projection.limits).T
    near, ahead = np.moveaxis(placement.to_eye.inverse().points(ends), 1, 0)
    way = (ahead - near) / largest((ahead - near) / (high - low))[:, None]
    way *= 2 + largest((near - low) / (high - low))[:, None]
    enters, leaves = spans_in_box(near - way, near + way, low, high)
    shares = np.where(enters < leaves, [enters, leaves], np.nan).T[..., None]
    return placement.to_eye.points(near[:, None] + way[:, None] * (2 * shares - 1))


class SpaceSpringSpec(DrawnInSpace, SpringSpec):
    def space_extents(self, values: Values, samples: Mapping[str, Node]) -> list[SpaceExtent]:
        return [
            one._replace(radius=values.get(SpringSpec.radius))
            for one in super().space_extents(values, samples)
        ]


class SpaceSpringBuilder(SpaceBuilder[SpaceSpringSpec]):
    spec_type = SpaceSpringSpec
    alike = (SpringSpec.coils,)

    def primitives(self, copies: PlacedCopies) -> Iterable[Primitive]:
        if (colors := copies.colors(SpringSpec.stroke)) is None:
            return ()
        props, to_eye = copies.props, copies.placement.projection.turn
        ends = copies.placed_own([props[SpringSpec.from_], props[SpringSpec.to]])
        radius = copies.px_of(props.get(SpringSpec.radius, SPRING_RADIUS * self.theme.unit * copies.view.px))
        coils, sides = (
            min(max(round(props[SpringSpec.coils]), 1), 1000),
            max(sides_for(float(radius.max())), 16),
        )
        self.require_faces(copies.size * coils * sides)
        # The coil is oriented in the world, so that it does not turn with the camera.
        world = np.array(to_eye.columns) * (1.0, -1.0, -1.0)
        way, length = ends[:, 1] - ends[:, 0], norms(ends[:, 1] - ends[:, 0])
        frames = combined(frames_along(units(combined(way, world.T))), world)
        steps = np.arange(coils * sides + 1)
        sin, cos = portable_math.sincos(steps % sides * (math.tau / sides))
        lead = np.minimum(radius, length / 8)[:, None]  # the straight piece at each end
        helix = np.zeros((copies.size, len(steps) + 4, 3))
        helix[:, 2:-2, 0], helix[:, 2:-2, 1] = radius[:, None] * cos, radius[:, None] * sin
        helix[:, 1:-1, 2] = lead + (length[:, None] - 2 * lead) * np.pad(steps / steps[-1], 1, "edge")
        helix[:, -1, 2] = length
        return copies.lines(combined(helix, frames[:, None]) + ends[:, :1], colors)
