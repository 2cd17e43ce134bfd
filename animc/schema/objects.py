"""The keys that every object takes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Literal

from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point, Value
from animc.schema.dynamics import EDGE, SIDES, BoundsSpec, EdgesSpec, EmitSpec, ModelKeys
from animc.schema.keys import (
    ByShape,
    Choice,
    Flag,
    Key,
    Kind,
    Name,
    Problem,
    RecordForm,
    SignalForm,
    Spec,
    Word,
)

# Each name as shares of the width and the height, from the top left.
ANCHORS = {
    "center": (0.5, 0.5),
    "left": (0.0, 0.5),
    "right": (1.0, 0.5),
    "top": (0.5, 0.0),
    "bottom": (0.5, 1.0),
    "top_left": (0.0, 0.0),
    "top_right": (1.0, 0.0),
    "bottom_left": (0.0, 1.0),
    "bottom_right": (1.0, 1.0),
}
ANCHOR = Choice(*ANCHORS)
AREA = Choice(*ANCHORS, otherwise=SignalForm(Kind.AREA))
POINT = SignalForm(Kind.POINT)
EXTENT = SignalForm(Kind.LENGTH, least=0)
PAINT = SignalForm(Kind.PAINT)
SHARE = SignalForm(Kind.NUMBER, least=0, most=1)
STROKE_WIDTH = SignalForm(Kind.PIXELS, least=0)
TEXT = SignalForm(Kind.TEXT)
BODY_KEYS = ("velocity", "acceleration", "spin", "mass")

DefaultPaint = tuple[Literal["fill", "stroke"], Literal["accent", "ink"]]
Values = Mapping[str, Any]  # an object's bound keys


class TrailSpec(Spec):
    """The way that its `at` has travelled (a line's `to`, if only that moves)."""

    length = Key[Signal | None](
        SignalForm(Kind.TIME, constant=True, positive=True), "Seconds of it to show; by default all."
    )
    fade = Key[bool | None](Flag(), "Whether it fades with age; by default, if it has a `length`.")
    stroke = Key[Signal | None](SignalForm(Kind.COLOR), "Its colour as it is laid; by default the object's.")
    stroke_width = Key[Signal | None](STROKE_WIDTH, "Its width; by default the theme's.")
    dash = Key[Signal | None](SignalForm(Kind.DASHES), "Lengths on and off.")
    every = Key[Signal | None](
        SignalForm(Kind.TIME, constant=True, positive=True),
        "Leaves a picture of the object this often, in place of a line.",
    )

    def problems(self) -> Iterator[Problem]:
        for key in ("stroke", "stroke_width", "dash"):
            if self.has("every") and self.has(key):
                hint = f'remove "{key}" for pictures, or "every" for a line'
                yield Problem(key, f'strobe pictures look like the object, so they take no "{key}"', hint)


class ObjectSpec(ModelKeys):
    """What every object has. Later objects draw on top."""

    usual_paint: ClassVar[DefaultPaint | None] = None  # see `default_paint`
    completes: ClassVar[tuple[str, ...]] = ()  # the keys that go through `completed`
    collider: ClassVar[Literal["disc", "cart"] | None] = None  # what it is as a colliding body

    id = Key[Word | None](Name(), "The name that formulas read it by, as in `ball.x`.")
    at = Key[Signal](POINT, "Where it is; for a body, where it starts.", "[0, 0]")
    rotation = Key[Signal](SignalForm(Kind.ANGLE), "Turns it about `at`, +x towards +y.", "0")
    scale = Key[Signal](SignalForm(Kind.SIZE), "Magnifies it about `at`, strokes and all.", "1")
    opacity = Key[Signal](SHARE, "From 0 to 1, for the object as a whole.", "1")
    visible = Key[Signal](SignalForm(Kind.BOOLEAN), "Whether it is drawn.", "true")
    fill = Key[Signal | None](PAINT, "The inside: a colour, `none` or `{gradient: [red, blue], angle: 90°}`.")
    stroke = Key[Signal | None](PAINT, "The outline.")
    stroke_width = Key[Signal | None](STROKE_WIDTH, "By default the theme's.")
    dash = Key[Signal | None](SignalForm(Kind.DASHES), "Lengths on and off; one number serves for both.")
    reveal = Key[Signal](SHARE, "From 0 to 1: it draws itself on.", "1")
    start = Key[Signal | None](SignalForm(Kind.TIME), "The video time at which it appears.")
    end = Key[Signal | None](SignalForm(Kind.TIME), "The video time at which it is gone.")
    fade = Key[Signal | None](
        SignalForm(Kind.TIME, least=0), "Seconds to fade in after `start` and out before `end`."
    )
    trail = Key[TrailSpec | None](RecordForm(TrailSpec, switch=True), "Draws the way travelled.")

    velocity = Key[Signal | None](
        SignalForm(Kind.POINT, follows_t=True),
        "At the start: `[vx, vy]` or `{speed, angle}`. Makes it a body.",
    )
    acceleration = Key[Signal | None](
        SignalForm(Kind.POINT, follows_t=True), "All the time. Makes it a body."
    )
    spin = Key[Signal | None](SignalForm(Kind.ANGLE, follows_t=True), "Radians a second. Makes it a body.")
    mass = Key[Signal](SignalForm(Kind.NUMBER, follows_t=True, positive=True), "Makes it a body.", "1")
    charge = Key[Signal](SignalForm(Kind.NUMBER, follows_t=True), "For the `coulomb` force.", "0")
    edges = Key[EdgesSpec | str](
        ByShape(RecordForm(EdgesSpec), EDGE), "What a body does at the edges.", "none"
    )
    bounds = Key[BoundsSpec | None](
        RecordForm(BoundsSpec), "Where the edges are; by default at the view's bounds."
    )
    restitution = Key[Signal](
        SignalForm(Kind.NUMBER, follows_t=True, least=0),
        "The share of its speed that a bounce leaves; a pair uses the smaller.",
        "1",
    )
    collide = Key[bool](Flag(), "Bounces off others that collide.", False)

    count = Key[Signal | None](
        SignalForm(Kind.NUMBER, constant=True, follows_t=True, least=0, whole=True),
        "Makes copies, with `index` from 0.",
    )
    emit = Key[EmitSpec | None](RecordForm(EmitSpec), "Makes copies over time.")

    @property
    def default_paint(self) -> DefaultPaint | None:
        """Where it has no colour of its own: the key that gets one, and the theme's colour for it."""
        return self.usual_paint

    @property
    def samples(self) -> tuple[str, ...]:
        """The names that its `sampled` keys see."""
        return ()

    @property
    def is_body(self) -> bool:
        return any(map(self.has, BODY_KEYS))

    @property
    def edge_actions(self) -> dict[str, str]:
        """What it does at each side where it does anything."""
        actions = {
            side: self.edges if isinstance(self.edges, str) else self.edges.get(side) for side in SIDES
        }
        return {side: action for side, action in actions.items() if action != "none"}

    @property
    def removable(self) -> bool:
        return any(event.remove for event in self.events) or "remove" in self.edge_actions.values()

    @property
    def rigid(self) -> bool:
        """Whether it keeps its proportions in a stretched view, measured by the x scale."""
        return False

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("an object", "count", "emit", needed=False)
        yield from self.only_with("edges", "bounds")
        if self.has("edges") and not self.is_body:
            yield Problem("edges", "only a body meets the edges", 'give it a "velocity" or an "acceleration"')
        unread = self.has("edges") and "edges" not in self.given
        if self.has("restitution") and not (
            unread or "bounce" in self.edge_actions.values() or self.has("collide")
        ):
            hint = 'add "edges: bounce" or "collide: true"' + ("" if self.is_body else ', and a "velocity"')
            yield Problem("restitution", "this object never bounces", hint)

    def completed(self, key: str, value: Value | None, px: Node) -> Value:
        """A key's value with anything left out filled in. `px` is the length of a pixel."""
        raise NotImplementedError

    def center(self, values: Values, down: float) -> Point | None:
        """Its middle, if that is not at `at`. `down` is 1 where y points down the screen, else -1."""
        return None

    def corners(self, values: Values) -> list[Point]:
        """The points of its outline about its middle, if that is straight-edged."""
        return []

    def wall(self, values: Values) -> list[Point]:
        """The line along which bodies bounce off it, about its middle; empty if it cannot be a wall."""
        return []

    def reach(self, values: Values, direction: Point) -> Node:
        """The furthest that its outline goes from its middle along a vector, times that vector's length."""
        furthest = [x * direction[0] + y * direction[1] for x, y in self.corners(values)]
        reach = furthest.pop() if furthest else direction[0].graph.number(0)
        for other in furthest:
            reach = reach.apply("max", other)
        return reach
