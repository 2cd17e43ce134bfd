"""Plain shapes and images."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import ClassVar

from animc.expr.functions import length, polar
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point, Value, WrongKind, as_point
from animc.geometry.svg_path import SvgPath
from animc.schema.decoded_image import DecodedImage
from animc.schema.keys import ImageFile, Key, Kind, PathData, Problem, SignalForm
from animc.schema.objects import ANCHOR, ANCHORS, EXTENT, POINT, DefaultPaint, ObjectSpec, Values

_SIZE = SignalForm(Kind.SIZE, least=0)
_MOST_CORNERS = 1000


def _corner_count(least: int) -> SignalForm:
    return SignalForm(Kind.NUMBER, least=least, most=_MOST_CORNERS, whole=True)


def _ring(radii: tuple[Node, ...], count: Node) -> list[Point]:
    """Corners at even angles, the first towards +y, taking the radii in turn."""
    if count.constant is None:
        hint = "give every copy the same number, or use a group with one child for each"
        raise WrongKind("an outline that meets edges or walls needs a fixed number of corners", hint)
    total = int(count.constant) * len(radii)
    return [
        polar(radii[k % len(radii)], count.graph.number(math.pi / 2 + math.tau * k / total))
        for k in range(total)
    ]


def _around(corners: list[Point]) -> list[Point]:
    return corners + corners[:1]


class FilledSpec(ObjectSpec):
    usual_paint = ("fill", "accent")


class CircleSpec(FilledSpec):
    """A disc."""

    collider = "disc"
    radius = Key[Signal](EXTENT, "Its radius.", "20px")

    @property
    def rigid(self) -> bool:
        return True

    def reach(self, values: Values, direction: Point) -> Node:
        return values["radius"] * length(direction)


class EllipseSpec(FilledSpec):
    """An ellipse."""

    size = Key[Signal](_SIZE, "Its width and height.", "[60px, 40px]")

    def reach(self, values: Values, direction: Point) -> Node:
        return length((values["size"][0] * direction[0], values["size"][1] * direction[1])) / 2


class AnchoredSpec(ObjectSpec):
    anchor = Key[str](ANCHOR, "The point of it that goes at `at`, as seen on screen.", "center")

    def center(self, values: Values, down: float) -> Point | None:
        (width, height), (across, downwards) = values["size"], ANCHORS[self.anchor]
        return (
            None if self.anchor == "center" else (width * (0.5 - across), height * ((0.5 - downwards) * down))
        )

    def corners(self, values: Values) -> list[Point]:
        x, y = values["size"][0] / 2, values["size"][1] / 2
        return [(-x, -y), (x, -y), (x, y), (-x, y)]


class RectSpec(FilledSpec, AnchoredSpec):
    """A rectangle."""

    collider = "cart"
    size = Key[Signal](_SIZE, "Its width and height; one number makes a square.", "40px")
    corner = Key[Signal](EXTENT, "The radius of its corners.", "0")

    def wall(self, values: Values) -> list[Point]:
        return _around(self.corners(values))


class PolygonSpec(FilledSpec):
    """A polygon through `points`, or a regular one with its first corner towards +y."""

    points = Key[Signal | None](SignalForm(Kind.POINTS), "Its corners, relative to `at`.")
    sides_ = Key[Signal | None](_corner_count(3), "The number of sides of a regular polygon.")
    radius = Key[Signal](EXTENT, "From the middle to a corner of a regular polygon.", "30px")

    @property
    def rigid(self) -> bool:
        return not self.has("points")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a polygon", "points", "sides")
        yield from self.only_with("sides", "radius")

    def corners(self, values: Values) -> list[Point]:
        return list(values["points"]) if self.has("points") else _ring((values["radius"],), values["sides"])

    def wall(self, values: Values) -> list[Point]:
        return _around(self.corners(values))


class StarSpec(FilledSpec):
    """A star with its first tip towards +y."""

    tips = Key[Signal](_corner_count(2), "The number of tips.", "5")
    radius = Key[Signal](EXTENT, "From the middle to a tip.", "30px")
    inner_radius = Key[Signal | None](EXTENT, "From the middle to a notch; by default half the radius.")

    @property
    def rigid(self) -> bool:
        return True

    def corners(self, values: Values) -> list[Point]:
        inner = (values["inner_radius"],) if self.has("inner_radius") else ()
        return _ring((values["radius"], *inner), values["tips"])


class SegmentSpec(ObjectSpec):
    usual_paint: ClassVar[DefaultPaint] = ("stroke", "ink")

    from_ = Key[Signal](POINT, "Where it begins, relative to `at`.", "[0, 0]")
    to = Key[Signal | None](POINT, "Where it ends, relative to `at`.")

    def corners(self, values: Values) -> list[Point]:
        return [values["from"], values["to"]]


class LineSpec(SegmentSpec):
    """A straight line, or several joined."""

    points = Key[Signal | None](
        SignalForm(Kind.POINTS), "The points that it joins, in place of `from` and `to`."
    )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a line", "to", "points")
        yield from self.one_of("a line", "from", "points", needed=False)
        if self.has("fill") and self.has("stroke"):
            yield Problem("fill", "a line has no inside to fill", 'remove "fill", or use a polygon')

    def corners(self, values: Values) -> list[Point]:
        return list(values["points"]) if self.has("points") else super().corners(values)

    def wall(self, values: Values) -> list[Point]:
        return self.corners(values)


class PathSpec(ObjectSpec):
    """Any outline, written as in SVG. Without colours, a closed one is filled and an open one stroked."""

    d = Key[SvgPath](PathData(), "SVG path data, such as `M 0 0 L 10 0 Q 10 10 0 10 Z`.", required=True)

    def _rough(self) -> tuple[list[list[float]], bool]:
        coarse = self.d.flattened(math.inf)
        box = coarse.bounds() or (0, 0, 0, 0)
        path = self.d.flattened(max(box[2] - box[0], box[3] - box[1], 1e-9) / 500)
        return path.points.tolist(), any(path.closed)

    @property
    def default_paint(self) -> DefaultPaint:
        filled = self.has("fill") or ("d" in self.given and self._rough()[1])
        return ("fill", "accent") if filled else ("stroke", "ink")

    def corners(self, values: Values) -> list[Point]:
        graph = values["rotation"].graph
        return [(graph.number(x), graph.number(y)) for x, y in self._rough()[0]]


class ImageSpec(AnchoredSpec):
    """A PNG, JPEG, WebP or GIF file. An animated one plays."""

    completes = ("size",)
    file = Key[DecodedImage](ImageFile(), "The file, relative to the scene.", required=True)
    size = Key[Signal | None](
        SignalForm(Kind.ANY, least=0), "A width, or `[width, height]`; by default its own pixels."
    )

    @property
    def rigid(self) -> bool:
        return True

    def completed(self, key: str, value: Value | None, px: Node) -> Value:
        width, height = self.file.size if "file" in self.given else (1, 1)
        if value is None:
            return px * width, px * height
        return (value, value * height / width) if isinstance(value, Node) else as_point(value)
