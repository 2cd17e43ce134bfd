"""A curve that rays meet, as functions of its parameter."""

from __future__ import annotations

import math
from typing import Any

from animc.bind.entity import Entity
from animc.expr.derivatives import derivative
from animc.expr.functions import clamp
from animc.expr.graph import Node
from animc.expr.loops.body import LoopBody, close, variable
from animc.expr.values import Point, WrongKind
from animc.schema.keys import NumberKey

_Y, _FILL_TO = map(NumberKey.named, ("y", "fill_to"))
_VIEWS_ACROSS, _VIEWS_UP = 3, 1000  # over which a graph without a range acts


def curve_outline(curve: Entity, affine: Any, closed: bool) -> tuple[str, tuple[Node, ...], Any]:
    """Its kind, numbers and source. `affine` leads from its own coordinates to those of its view."""
    graph, values = curve.graph, curve.values
    samples = {name: graph.read(slot) for name, slot in curve.sample_slots.items()}
    point, ends = curve.spec.curve_extent(values, samples)
    (place,) = samples.values()
    points = [point]
    if closed and curve.spec.has(_Y):
        if _FILL_TO not in values and point[1].constant == 0:
            raise WrongKind("this graph has no inside", 'say where it ends below, as in "fill_to: -4"')
        points.append((place, values[_FILL_TO] if _FILL_TO in values else graph.number(0)))
    if ends is None:
        (x, across), (y, up) = _view_from(curve, affine)
        ends = x - across * (_VIEWS_ACROSS / 2), x + across * (_VIEWS_ACROSS / 2)
        points = [(place, _cut(one[1], abs(y) + up * _VIEWS_UP, closed)) for one in points]
    bodies = [_with_slopes(place, one) for one in points]
    return "curve", (*ends, *(node for _, own in bodies for node in own)), tuple(body for body, _ in bodies)


def _view_from(curve: Entity, affine: Any) -> list[Point]:
    """The middle and the length of the box around the view, along the curve's own x and y."""
    space = curve.space
    wide, high = space.size
    xs, ys = space.extent(0), space.extent(1)
    if not (xs and ys):
        hint = "write one, as in range: [-2, 2], or give the view its x and y"
        raise WrongKind('in an automatic view, a graph that rays meet needs a "range"', hint)
    width, height = abs(xs[1] - xs[0]), abs(ys[1] - ys[0])
    if not space.stage.spec.stretched:  # one of the ranges is widened to fill the area
        width, height = width.apply("max", height * wide / high), height.apply("max", width * high / wide)
    xx, xy, yx, yy, dx, dy = affine
    x, y, area = (xs[0] + xs[1]) / 2 - dx, (ys[0] + ys[1]) / 2 - dy, xx * yy - xy * yx
    return [
        ((a * x + b * y) / area, (abs(a) * width + abs(b) * height) / abs(area))
        for a, b in ((yy, -xy), (-yx, xx))
    ]


def _cut(y: Node, most: Node, closed: bool) -> Node:
    """The tracer's resolution follows a shape's size, so one as steep as exp(x) must end somewhere."""
    return clamp(y, -most, most) if closed else (abs(y) <= most).select(y, math.nan)


def _with_slopes(place: Node, point: Point) -> tuple[LoopBody, list[Node]]:
    """A function from the curve's parameter to its x, its y and their derivatives; and what that captures."""
    graph, parameter = place.graph, variable(place.graph, "u")
    body, captured = close([place], point)
    captured = [
        node.args[0] if node.op == "lift" and node.copies is place.copies else node for node in captured
    ]
    plain = body.applied(parameter, *captured)
    slopes = [derivative(node, {parameter.data: graph.number(1)}) for node in plain]
    return close([parameter], [*plain, *slopes])
