"""The `line` object."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from animc import portable_math
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.signal import Listed
from animc.expr.state import Numbers
from animc.expr.values import Point, Value
from animc.frame.builder import BuildContext
from animc.frame.instanced_builder import Directions
from animc.geometry.clipping import grown
from animc.geometry.path import Path
from animc.objects.shapes.outline import NO_OUTLINE, OutlineBuilder
from animc.scenegraph.nodes import IDENTITY, PathNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.behaviour import CollisionOutline
from animc.schema.forms import Flag, Kind, SignalForm
from animc.schema.keys import AnyKey, ArrayProperties, Key, PointsKey, Properties, SignalKey, Values
from animc.schema.objects import WALL_KEYS, SegmentSpec
from animc.schema.optics.keys import OpticalKeys
from animc.schema.spec import Problem

_BENDS, _TWO_POINTS = "only a straight line can be extended", "give it two points"
_FLATTENED = 1e-7  # of its length, to which a matrix has shrunk a line that it takes to a point


class LineSpec(SegmentSpec, OpticalKeys):
    """A straight line, or several joined."""

    takes_log_axes = True
    refused = (OpticalKeys.refractive_index,)

    points = PointsKey(SignalForm(Kind.POINTS), "The points that it joins, in place of `from` and `to`.")
    extend = Key[bool](Flag(), "Draws it on through both points, to the edges of the view.", False)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a line", LineSpec.to, LineSpec.points)
        yield from self.one_of("a line", LineSpec.from_, LineSpec.points, needed=False)
        if self.has(LineSpec.fill) and self.has(LineSpec.stroke):
            yield Problem(LineSpec.fill, "a line has no inside to fill", 'remove "fill", or use a polygon')
        if self.extend and isinstance(self.points, Listed) and len(self.points.items) > 2:
            yield Problem(LineSpec.extend, _BENDS, _TWO_POINTS)
        if self.has(LineSpec.refractive_index):
            hint = "give it to a rect or a polygon on one side of the line"
            yield Problem(LineSpec.refractive_index, "a line has no inside to refract in", hint)
        elif self.extend and self.is_optical:
            hint = 'remove "extend", and make it long enough'
            yield Problem(LineSpec.extend, "rays cannot meet an extended line", hint)
        for key in filter(self.has, WALL_KEYS if self.extend else ()):
            yield Problem(
                key, "an extended line cannot be a wall", 'remove "extend", and make it long enough'
            )

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        return (LineSpec.points,) if self.extend and self.was_read(LineSpec.points) else ()

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        if not (isinstance(written, tuple) and len(written) == 2):
            raise InputError(_BENDS, self.where(LineSpec.extend), _TWO_POINTS)
        return written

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

    def node(self, context: BuildContext) -> PathNode:
        node = super().node(context)
        return _extended(node, context.transform) if self.spec.extend else node

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """Even if it is extended, its box is that of its two points."""
        return (super().node(context),)

    def can_instance(self, props: ArrayProperties, stretched: bool) -> bool:
        return not self.spec.extend

    def segment(self, props: ArrayProperties) -> tuple[tuple[Numbers, Numbers], ...] | None:
        return None if LineSpec.points in props else (props[LineSpec.from_], props[LineSpec.to])


def _extended(node: PathNode, transform: Transform) -> PathNode:
    """The part of the endless line that is in the window. It is empty if the line has no direction."""
    (x, y), (to_x, to_y) = node.path.points.tolist()
    affine, rigid, nothing = transform.affine, transform.rigid, replace(node, path=NO_OUTLINE)
    way, seen = (one._replace(dx=0.0, dy=0.0).point(to_x - x, to_y - y) for one in (affine, rigid))
    length, usual = (
        portable_math.hypot(*way),
        max(map(abs, rigid[:4])) * portable_math.hypot(to_x - x, to_y - y),
    )
    if not (node.pen and 1e-50 < length < math.inf and portable_math.hypot(*seen) > _FLATTENED * usual):
        return nothing
    start, way = affine.point(x, y), (way[0] / length, way[1] / length)
    window, first, last = grown(transform.window, node.pen.width), -math.inf, math.inf
    for at, step, low, high in zip(start, way, window[:2], window[2:], strict=True):
        if step:
            enters, leaves = sorted(((low - at) / step, (high - at) / step))
            first, last = max(first, enters), min(last, leaves)
        elif not low <= at <= high:
            return nothing
    if not first < last:
        return nothing
    if dash := node.pen.dash:  # dashes count from its first point, so that they move with it
        first -= first % (math.fsum(dash) * (1 + len(dash) % 2))
    ends = np.array(start) + np.array([[first], [last]]) * way
    return replace(node, path=Path.polyline(ends), transform=IDENTITY)
