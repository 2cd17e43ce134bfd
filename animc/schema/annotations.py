"""What a teacher draws around the motion: words, arrows, springs, angles, curves and fields."""

from __future__ import annotations

from collections.abc import Iterator

from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point
from animc.schema.keys import Choice, Flag, FontFile, Key, Kind, Problem, RecordForm, SignalForm, Spec
from animc.schema.objects import (
    ANCHOR,
    AREA,
    BODY_KEYS,
    EXTENT,
    PAINT,
    POINT,
    STROKE_WIDTH,
    TEXT,
    ObjectSpec,
    Values,
)
from animc.schema.shapes import SegmentSpec

FONT_SIZE = SignalForm(Kind.PIXELS, least=0)


class TextBoxSpec(Spec):
    """A box behind text."""

    fill = Key[Signal | None](PAINT, "By default the theme's paper.")
    stroke = Key[Signal | None](PAINT, "Its border.")
    stroke_width = Key[Signal | None](STROKE_WIDTH, "The width of its border.")
    padding = Key[Signal | None](SignalForm(Kind.PIXELS, least=0), "Room around the text.")
    corner = Key[Signal | None](SignalForm(Kind.PIXELS, least=0), "The radius of its corners.")


class TextSpec(ObjectSpec):
    """Words in any script, with live `{values}` and `$maths$`."""

    usual_paint = ("fill", "ink")

    text = Key[Signal](TEXT, "What it says.", required=True)
    font_size = Key[Signal | None](FONT_SIZE, "By default the theme's.")
    font = Key[bytes | None](FontFile(), "A TTF or OTF file; the built-in fonts fill its gaps.")
    bold = Key[bool](Flag(), "Heavier letters.", False)
    anchor = Key[str](ANCHOR, "The point of it that goes at `at`.", "center")
    align = Key[str | None](
        Choice("left", "center", "right"), "How its lines line up; by default as it is anchored."
    )
    max_width = Key[Signal | None](SignalForm(Kind.LENGTH, positive=True), "Wraps lines that are longer.")
    box = Key[TextBoxSpec | None](
        RecordForm(TextBoxSpec, switch=True, short="fill"), "`true`, a colour or a mapping."
    )
    area = Key[Signal | str | None](AREA, "In place of `at`: pins it to that edge of the screen or panel.")

    @property
    def rigid(self) -> bool:
        return True

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("text", "at", "area", needed=False)
        yield from self.only_with("stroke", "stroke_width")
        if self.has("dash") and self.box is None:
            yield Problem("dash", "only the box around a text can be dashed", 'add "box: true", or remove it')
        if isinstance(self.area, str) and self.has("anchor"):
            hint = 'remove it; "align" says how the lines line up'
            yield Problem("anchor", f'"area: {self.area}" already anchors this text', hint)
        for name in (*BODY_KEYS, "trail") if self.has("area") else ():
            if self.has(name):
                yield Problem(
                    name, 'text that "area" pins cannot move', 'remove "area", and place it with "at"'
                )


class ArrowSpec(SegmentSpec):
    """An arrow."""

    usual_paint = ("stroke", "accent")

    vector = Key[Signal | None](POINT, "From its tail to its tip, in place of `to`.")
    label = Key[Signal | None](TEXT, "Words beside its tip.")
    font_size = Key[Signal | None](FONT_SIZE, "Of the label.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("an arrow", "to", "vector")
        yield from self.only_with("label", "font_size")

    def corners(self, values: Values) -> list[Point]:
        if self.has("to"):
            return super().corners(values)
        tail, vector = values["from"], values["vector"]
        return [tail, (tail[0] + vector[0], tail[1] + vector[1])]


class SpringSpec(SegmentSpec):
    """A coil spring. It is only drawn; the force is in the model or in `forces`."""

    to = Key[Signal | None](POINT, "Where it ends, relative to `at`.", required=True)
    coils = Key[Signal](SignalForm(Kind.NUMBER, least=1, most=1000, whole=True), "The number of turns.", "10")
    radius = Key[Signal | None](EXTENT, "Half its width; by default 20 px at 720p.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a spring", "stroke", "fill", needed=False)


class ArcSpec(ObjectSpec):
    """Part of a circle, as for marking an angle. With `fill`, a sector."""

    usual_paint = ("stroke", "ink")

    radius = Key[Signal](EXTENT, "Its radius.", "60px")
    angle = Key[Signal](SignalForm(Kind.ANGLES), "Where it begins and ends, either way round.", required=True)
    label = Key[Signal | None](TEXT, "Words beside its middle.")
    font_size = Key[Signal | None](FONT_SIZE, "Of the label.")

    @property
    def rigid(self) -> bool:
        return True

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.only_with("label", "font_size")

    def reach(self, values: Values, direction: Point) -> Node:
        return values["radius"] * length(direction)


class CurveSpec(ObjectSpec):
    """The graph of `y` against `x`, or a `point` traced by `u`. It breaks at poles."""

    usual_paint = ("stroke", "accent")

    y = Key[Signal | None](
        SignalForm(Kind.NUMBER, sampled=True), "A formula of `x`. A `fill` reaches to the x axis."
    )
    point = Key[Signal | None](
        SignalForm(Kind.POINT, sampled=True),
        "A formula of `u`. A `fill` closes through the origin, `at`, like a sector.",
    )
    range = Key[Signal | None](
        SignalForm(Kind.RANGE), "Of `x`, by default the view's; or of `u`, by default 0 to 1."
    )

    @property
    def samples(self) -> tuple[str, ...]:
        return ("x",) * self.has("y") + ("u",) * self.has("point")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a curve", "y", "point")


class FieldSpec(ObjectSpec):
    """A vector field as arrows, or a colour map, as a formula of `x` and `y`."""

    vector = Key[Signal | None](SignalForm(Kind.POINT, sampled=True), "The vector at each point.")
    fill = Key[Signal | None](SignalForm(Kind.COLOR, sampled=True), "The colour at each point.")
    stroke = Key[Signal | None](SignalForm(Kind.COLOR, sampled=True), "The colour of the arrows.")
    spacing = Key[Signal | None](SignalForm(Kind.LENGTH, positive=True), "The distance between arrows.")

    @property
    def samples(self) -> tuple[str, ...]:
        return ("x", "y")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if not (self.has("vector") or self.has("fill")):
            yield Problem(None, 'a field needs "vector" or "fill"')
        yield from self.only_with("vector", "spacing", "stroke", "stroke_width")
        if self.has("dash"):
            yield Problem("dash", "the arrows of a field cannot be dashed", "remove it")
