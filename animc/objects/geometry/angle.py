"""The `angle` object: the mark of the angle at the middle one of three points."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from animc import portable_math
from animc.effects.reveal import drawn_on
from animc.expr.graph import Node
from animc.expr.signal import Listed
from animc.expr.values import Color, Point, Value, WrongKind
from animc.frame.builder import BuildContext
from animc.geometry import outlines
from animc.geometry.measure import dot
from animc.geometry.path import Affine, Path, Vector
from animc.objects.annotations.arc import label_distance
from animc.objects.text.label import LabelledBuilder, LabelledSpec, extent_along
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.paints import rgba
from animc.schema.common_forms import EXTENT
from animc.schema.forms import Flag, Kind, SignalForm
from animc.schema.keys import AnyKey, Key, NumberKey, Pair, PointsKey, Properties, SignalKey, TextKey, Values
from animc.schema.objects import LABEL
from animc.schema.spec import Problem

_MEASURE = NumberKey.named("angle")  # radians, for formulas to read
_THREE = "write points: [A, B, C] for the angle at B"
_RADIUS, _ARC_GAP = 44.0, 7.0  # px at 720p
_NARROW = 0.7  # radians, below which the radius grows, so that the arc still shows
_SQUARE = 0.6  # the side of the mark for a right angle, for the radius
_RIGHT = 8.7e-4  # the largest cosine of a right angle: within 0.05°, it reads 90.0°
_SHADE = 0.15  # the opacity of its inside
_FLATNESS = 0.02  # output px


class AngleSpec(LabelledSpec):
    """Marks the angle at the second of three points. Formulas read its size as `.angle`."""

    usual_paint = ("stroke", "accent")

    points = PointsKey(SignalForm(Kind.POINTS), "`[A, B, C]` for the angle at B.", required=True)
    radius = NumberKey(EXTENT, "Of its arc. By default it suits the angle and its arms.")
    reflex = Key[bool](Flag(), "Marks the outside, which is more than 180°.", False)
    square = Key[bool](Flag(), "Whether a right angle is marked with a square.", True)
    arcs = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, whole=True, least=1, most=4), "More show equal angles.", "1"
    )
    label = TextKey(LABEL, "Words between its arms.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if isinstance(self.points, Listed) and len(self.points.items) != 3:
            yield Problem(AngleSpec.points, "an angle needs three points", _THREE)

    @property
    def completes(self) -> tuple[SignalKey[Any, Any, Any], ...]:
        return AngleSpec.points, _MEASURE

    def completed(self, key: AnyKey, written: Value | None, values: Values, px: Node) -> Value:
        if key is AngleSpec.points:
            if not (isinstance(written, tuple) and len(written) == 3):
                raise WrongKind("an angle needs three points", _THREE).at(self.where(key))
            return written
        a, (x, y), c = values[AngleSpec.points]
        ux, uy, vx, vy = a[0] - x, a[1] - y, c[0] - x, c[1] - y
        inner = px.graph.call(portable_math.atan2, abs(ux * vy - uy * vx), ux * vx + uy * vy)
        return math.tau - inner if self.reflex else inner

    def corners(self, values: Values) -> list[Point]:
        return list(values[AngleSpec.points])

    def bare_points(self, props: Properties) -> list[Pair]:
        return [props[AngleSpec.points][1]]

    def label_point(self, values: Values) -> Point:
        return values[AngleSpec.points][1]


class AngleBuilder(LabelledBuilder[AngleSpec]):
    """It is shaped in output px, so that it is round and lies between its arms in any view."""

    spec_type = AngleSpec

    def drawn_values(self) -> dict[str, Value]:
        values = super().drawn_values()
        if isinstance(stroke := values.get(AngleSpec.stroke), Color):
            values.setdefault(AngleSpec.fill, Color((*stroke.channels[:3], stroke.channels[3] * _SHADE)))
        return values

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        props, transform = context.props, context.transform
        (first, one), (last, other) = _arms(props[AngleSpec.points], transform.affine)
        if not (min(one, other) > 1e-6 and max(one, other) < 1e100):
            return ()
        unit = self.theme.unit * transform.zoom
        start = portable_math.atan2(first[1], first[0])
        sweep = portable_math.atan2(first[0] * last[1] - first[1] * last[0], dot(first, last))
        sweep -= math.copysign(math.tau, sweep) * self.spec.reflex
        radius = min(_RADIUS * unit * min(max(_NARROW / (abs(sweep) or 1), 1), 3), 0.6 * min(one, other))
        if AngleSpec.radius in props:
            radius = props[AngleSpec.radius] * transform.level.zoom
        if radius <= 0:
            return ()
        if self._is_square(context):
            lines = [np.array([first, np.add(first, last), last]) * (_SQUARE * radius)]
            radius = portable_math.hypot(*lines[0][1].tolist())
        else:
            radii = [radius + n * _ARC_GAP * unit for n in reversed(range(round(props[AngleSpec.arcs])))]
            lines, radius = [outlines.arc(r, r, start, start + sweep, _FLATNESS) for r in radii], radii[0]
        vertex = np.array(transform.affine.point(*props[AngleSpec.points][1]))
        inside = np.concatenate([lines[0], [(0.0, 0.0)]]) + vertex
        fill, stroke = (context.paint_over(key, inside) for key in (AngleSpec.fill, AngleSpec.stroke))
        nodes: list[SceneNode] = []
        if fill and sweep:
            nodes.append(PathNode(Path.polygon(inside, simple=True), fill, opacity=context.reveal))
        if (pen := context.pen(stroke, "sharp")) and sweep:
            for line in lines:
                nodes += drawn_on(PathNode(Path.polyline(line + vertex), None, pen), context.reveal)
        if reading:
            sin, cos = portable_math.sincos(start + sweep / 2)
            half = self.clearance(context, reading)
            distance = label_distance(half, (cos, sin), radius, abs(sweep))
            if abs(sweep) < 3:  # between narrow arms it moves out, though never far along them
                fitting = 0.8 * extent_along(half, (sin, cos)) / max(portable_math.tan(abs(sweep) / 2), 1e-9)
                distance = max(distance, min(fitting, 3 * distance, 0.7 * min(one, other)))
            middle = tuple((vertex + np.array([cos, sin]) * distance).tolist())
            color = stroke or rgba(self.palette.ink)
            nodes.append(self.label_node(context, reading, middle, color, 2 * context.reveal - 1))
        return nodes

    def _is_square(self, context: BuildContext) -> bool:
        """A group's matrix changes an angle, and a stretched view only how it looks."""
        (first, _), (last, _) = _arms(context.props[AngleSpec.points], context.transform.rigid)
        return self.spec.square and not self.spec.reflex and abs(dot(first, last)) < _RIGHT


def _arms(points: tuple[Pair, ...], affine: Affine) -> Iterator[tuple[Vector, float]]:
    """The unit vector and the length of each, in output px."""
    linear, (x, y) = affine._replace(dx=0.0, dy=0.0), points[1]
    for end in points[::2]:
        across, down = linear.point(end[0] - x, end[1] - y)
        length = portable_math.hypot(across, down)
        yield (across / (length or 1), down / (length or 1)), length
