"""The keys that every object takes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar, cast

from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point
from animc.schema.behaviour import DefaultPaint, EntitySpec
from animc.schema.common_forms import (
    ANCHOR,
    AREA,
    FONT_SIZE,
    PAINT,
    POINT,
    REFERENCE,
    SHARE,
    STROKE_WIDTH,
    TARGET,
    TEXT,
)
from animc.schema.dynamics import EDGE, SIDES, BoundsSpec, EdgesSpec, EmitSpec
from animc.schema.forms import ByShape, Choice, Flag, Kind, Name, RecordForm, SignalForm, Word
from animc.schema.keys import (
    AnyKey,
    AreaKey,
    ColorKey,
    Key,
    NumberKey,
    NumbersKey,
    PaintKey,
    Pair,
    PairKey,
    PointsKey,
    Properties,
    SignalKey,
    TargetKey,
    TextKey,
    TripleKey,
    Values,
)
from animc.schema.spec import Problem, Spec


class TrailSpec(Spec):
    """The way that its `at` has travelled (a line's `to`, if only that moves)."""

    length = NumberKey(
        SignalForm(Kind.TIME, constant=True, positive=True), "Seconds of it to show; by default all."
    )
    fade = Key[bool | None](Flag(), "Whether it fades with age; by default, if it has a `length`.")
    stroke = ColorKey(SignalForm(Kind.COLOR), "Its colour as it is laid; by default the object's.")
    stroke_width = NumberKey(STROKE_WIDTH, "Its width; by default the theme's.")
    dash = NumbersKey(SignalForm(Kind.DASHES), "Lengths on and off.")
    every = NumberKey(
        SignalForm(Kind.TIME, constant=True, positive=True),
        "Leaves a picture of the object this often, in place of a line.",
    )

    def problems(self) -> Iterator[Problem]:
        for key in (TrailSpec.stroke, TrailSpec.stroke_width, TrailSpec.dash):
            if self.has(TrailSpec.every) and self.has(key):
                hint = f'remove "{key}" for pictures, or "every" for a line'
                yield Problem(key, f'strobe pictures look like the object, so they take no "{key}"', hint)


_SIDES = ("above", "below", "left", "right", "above_left", "above_right", "below_left", "below_right")
_AS_ANCHORS = ("top", "bottom", "top_left", "top_right", "bottom_left", "bottom_right")


class LabelSpec(Spec):
    """A label, with the side of its object that it stands on."""

    text = TextKey(TEXT, "What it says.", required=True)
    side = Key[str](
        Choice("auto", *_SIDES, "inside", "center", *_AS_ANCHORS),
        "On screen; `auto` is the least obstructed. Without it, an arrow or an arc uses its usual place.",
        "auto",
    )

    @property
    def usual_side(self) -> str:
        """`top` and `bottom`, as anchors and braces say, are `above` and `below`."""
        return self.side.replace("top", "above").replace("bottom", "below")


_LABEL_MAPPING = RecordForm(LabelSpec)
LABEL = ByShape(_LABEL_MAPPING, ByShape(_LABEL_MAPPING, TEXT, marker="text"), marker="side")


_FRICTION_HINT = "write a coefficient such as 0.3, or two as {static: 0.4, kinetic: 0.3}"
_COEFFICIENT = SignalForm(Kind.NUMBER, constant=True, follows_t=True, least=0, hint=_FRICTION_HINT)
ROUND_INERTIAS = {"disc": 1 / 2, "hoop": 1.0, "sphere": 2 / 5, "shell": 2 / 3}  # as shares of m·r²


class FrictionSpec(Spec):
    """Coulomb's two coefficients. One that is left out is the same as the other."""

    static = NumberKey(_COEFFICIENT, "Up to this share of the normal force, it sticks.")
    kinetic = NumberKey(_COEFFICIENT, "The share of the normal force that brakes it while it slides.")

    def problems(self) -> Iterator[Problem]:
        if not (self.has(FrictionSpec.static) or self.has(FrictionSpec.kinetic)):
            yield Problem(None, 'friction needs "static" or "kinetic"')


class ObjectSpec(EntitySpec):
    """What every object has. Later objects draw on top."""

    references: ClassVar[tuple[str, ...]] = ("rest_on", "track")

    id = Key[Word | None](Name(), "The name that formulas read it by, as in `ball.x`.")
    at = PairKey(POINT, "Where it is; for a body, where it starts.", "[0, 0]")
    below = TargetKey(TARGET, "In place of `at`: puts it below that object, centred on it.")
    above = TargetKey(TARGET, "In place of `at`: puts it above that object.")
    left_of = TargetKey(TARGET, "In place of `at`: puts it to the left. Two texts share a baseline.")
    right_of = TargetKey(TARGET, "In place of `at`: puts it to the right.")
    gap = PairKey(
        SignalForm(Kind.SIZE),
        "From that object. At 720p: 16 px, 8 for `around` and `of`, and 24 in a `layout`.",
    )
    rotation = NumberKey(SignalForm(Kind.ANGLE), "Turns it about `at`, +x towards +y.", "0")
    axis = TripleKey(POINT, "In a view with `z`: the direction that `rotation` turns about; by default z.")
    scale = PairKey(SignalForm(Kind.SIZE, in_depth=True), "Magnifies it about `at`, strokes and all.", "1")
    opacity = NumberKey(SHARE, "From 0 to 1, for the object as a whole.", "1")
    visible = NumberKey(SignalForm(Kind.BOOLEAN), "Whether it is drawn.", "true")
    fill = PaintKey(PAINT, "The inside: a colour, `none` or `{gradient: [red, blue], angle: 90°}`.")
    stroke = PaintKey(PAINT, "The outline.")
    stroke_width = NumberKey(STROKE_WIDTH, "By default the theme's.")
    dash = NumbersKey(SignalForm(Kind.DASHES), "Lengths on and off; one number serves for both.")
    reveal = NumberKey(SHARE, "From 0 to 1: it draws itself on.", "1")
    start = NumberKey(SignalForm(Kind.TIME), "The video time at which it appears.")
    end = NumberKey(SignalForm(Kind.TIME), "The video time at which it is gone.")
    fade = NumberKey(SignalForm(Kind.TIME, least=0), "Seconds to fade in after `start` and out before `end`.")
    label = TextKey(LABEL, "Words beside it, on the least obstructed side.")
    font_size = NumberKey(FONT_SIZE, "Of the label.")
    trail = Key[TrailSpec | None](RecordForm(TrailSpec, switch=True), "Draws the way travelled.")

    velocity = PairKey(
        SignalForm(Kind.POINT, follows_t=True),
        "At the start: `[vx, vy]` or `{speed, angle}`. Makes it a body.",
    )
    acceleration = PairKey(SignalForm(Kind.POINT, follows_t=True), "All the time. Makes it a body.")
    spin = NumberKey(SignalForm(Kind.ANGLE, follows_t=True), "Radians a second. Makes it a body.")
    mass = NumberKey(SignalForm(Kind.NUMBER, follows_t=True, positive=True), "Makes it a body.", "1")
    charge = NumberKey(
        SignalForm(Kind.NUMBER, follows_t=True), "For the `coulomb`, `electric` and `magnetic` forces.", "0"
    )
    edges = Key[EdgesSpec | str](
        ByShape(RecordForm(EdgesSpec), EDGE), "What a body does at the edges.", "none"
    )
    bounds = Key[BoundsSpec | None](
        RecordForm(BoundsSpec), "Where the edges are; by default at the view's bounds."
    )
    restitution = NumberKey(
        SignalForm(Kind.NUMBER, follows_t=True, least=0),
        "The share of its speed that a bounce leaves; a pair uses the smaller. 0 for a rigid body.",
        "1",
    )
    collide = Key[bool](Flag(), "Bounces off others that collide. What is no body is then a wall.", False)
    rigid = Key[bool](Flag(), "Makes it a body that turns and collides.", False)
    inertia = NumberKey(
        Choice(
            *ROUND_INERTIAS, otherwise=SignalForm(Kind.NUMBER, constant=True, follows_t=True, positive=True)
        ),
        "Of a rigid body, about its centre of mass; by default that of a uniform plate.",
    )
    friction = SignalKey[Any, Node, float](
        ByShape(RecordForm(FrictionSpec), _COEFFICIENT),
        "Makes it collide. A pair uses the one that is given, or the smaller of two.",
    )
    rest_on = Key[Signal | None](
        REFERENCE, "At the start it is moved straight down onto that object, and laid flat. Makes it a body."
    )
    track = Key[Signal | None](
        REFERENCE, "Makes it a bead that stays on that outline. Its `velocity` may then be a speed along it."
    )

    count = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, follows_t=True, least=0, whole=True),
        "Makes copies, with `index` from 0.",
    )
    emit = Key[EmitSpec | None](RecordForm(EmitSpec), "Makes copies over time.")

    @cached_property
    def is_body(self) -> bool:
        moves = self.is_rigid or any(self.has(key) for key in BODY_KEYS if key is not ObjectSpec.rigid)
        return moves and not self.is_wall

    @property
    def is_rigid(self) -> bool:
        """One that could not be read counts, so that its mistake brings no others."""
        return (
            self.given.get(ObjectSpec.rigid, self.has(ObjectSpec.rigid))
            and ObjectSpec.rigid not in self.refused
        )

    @property
    def label_side(self) -> str | None:
        written = self.get(ObjectSpec.label)
        if isinstance(written, LabelSpec) and written.has(LabelSpec.side):
            return written.usual_side
        return self.given.get("side_in_layout", "auto") if written else None

    @property
    def label_keys(self) -> tuple[AnyKey, ...]:
        """Text has a `font_size` of its own."""
        sized = self.keys[ObjectSpec.font_size] is ObjectSpec.font_size
        return (ObjectSpec.label, ObjectSpec.font_size) if sized else (ObjectSpec.label,)

    @property
    def edge_actions(self) -> dict[str, str]:
        """What it does at each side where it does anything."""
        actions = {
            side: self.edges if isinstance(self.edges, str) else self.edges.get(EdgesSpec.keys[side])
            for side in SIDES
        }
        return {side: action for side, action in actions.items() if action != "none"}

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("an object", ObjectSpec.count, ObjectSpec.emit, needed=False)
        yield from self._placement_problems()
        yield from self.only_with(ObjectSpec.label, *self.label_keys)
        yield from self.only_with(ObjectSpec.edges, ObjectSpec.bounds)
        if self.has(ObjectSpec.edges) and not self.is_body:
            yield Problem(
                ObjectSpec.edges, "only a body meets the edges", 'give it a "velocity" or an "acceleration"'
            )
        unread = self.has(ObjectSpec.edges) and not self.was_read(ObjectSpec.edges)
        yield from self.inertia_problems()
        yield from self.one_of("a body", ObjectSpec.rest_on, ObjectSpec.track, needed=False)
        yield from self._contact_problems()
        touches = (ObjectSpec.collide, *CONTACT_KEYS)
        if self.has(ObjectSpec.restitution) and not (
            unread or self.bounces_off_edges or self.is_wall or any(map(self.has, touches))
        ):
            hint = 'add "edges: bounce" or "collide: true"' + ("" if self.is_body else ', and a "velocity"')
            yield Problem(ObjectSpec.restitution, "this object never bounces", hint)

    def _contact_problems(self) -> Iterator[Problem]:
        for key in filter(self.has, BODY_KEYS if self.is_wall else ()):
            hint = f'remove "{key}"; a wall moves by a formula of t, as in at: [0, 2*t]'
            yield Problem(key, "a ground is a wall, and cannot be a body", hint)
        yield from self.not_a_switch(ObjectSpec.friction, _FRICTION_HINT)
        if self.has(ObjectSpec.rest_on) and not self.given.get(ObjectSpec.collide, True):
            hint = "remove this; bodies that must not meet each other need a ground or a panel each"
            yield Problem(ObjectSpec.collide, "it would fall through what it rests on", hint)

    def inertia_problems(self) -> Iterator[Problem]:
        if self.has(ObjectSpec.inertia) and not self.is_rigid:
            yield Problem(
                ObjectSpec.inertia, "only a rigid body has a moment of inertia", 'add "rigid: true"'
            )

    def _placement_problems(self) -> Iterator[Problem]:
        placing = next(filter(self.has, self.target_keys), None)
        if placing is None:
            if self.has(ObjectSpec.gap):
                hint = 'add "below", "above", "left_of" or "right_of" with an id, or remove it'
                yield Problem(ObjectSpec.gap, '"gap" has no effect without an object to be beside', hint)
            return
        yield from self.one_of("an object", ObjectSpec.at, *self.target_keys, needed=False)
        for key in filter(self.has, (*BODY_KEYS, *WALL_KEYS)):
            message = f'what "{placing}" places is no body or wall, so it cannot have "{key}"'
            yield Problem(key, message, f'remove "{placing}", and place it with "at"')


BODY_KEYS: tuple[AnyKey, ...] = (
    ObjectSpec.velocity,
    ObjectSpec.acceleration,
    ObjectSpec.spin,
    ObjectSpec.mass,
    ObjectSpec.rigid,
    ObjectSpec.rest_on,
    ObjectSpec.track,
)
TURNING_KEYS = (ObjectSpec.rotation, ObjectSpec.spin, ObjectSpec.rigid, ObjectSpec.rest_on)  # of a body
CONTACT_KEYS = (ObjectSpec.rigid, ObjectSpec.friction, ObjectSpec.rest_on, ObjectSpec.track)
WALL_KEYS = (ObjectSpec.collide, ObjectSpec.friction)
MATERIAL_KEYS = (*WALL_KEYS, ObjectSpec.restitution, ObjectSpec.inertia, ObjectSpec.charge)
BESIDE_KEYS = (ObjectSpec.below, ObjectSpec.above, ObjectSpec.left_of, ObjectSpec.right_of)
MOVING_KEYS = (
    ObjectSpec.at,
    *BESIDE_KEYS,
    ObjectSpec.gap,
    ObjectSpec.rotation,
    ObjectSpec.scale,
    ObjectSpec.trail,
    *BODY_KEYS,
)
HITS = NumberKey.named("hits")  # how often a body has bounced; binding adds it
CENTRE_OF_MASS = PairKey.named("centre of mass")  # of a rigid body, from `at` and before it is turned


class AreaKeys(Spec):
    area = AreaKey(AREA, "Its part of the screen or of the panel around it; by default all.")


class LayoutKeys(Spec):
    """How a group arranges its objects, and where it is pinned."""

    layout = Key[str | None](Choice("row", "column"), "Puts its objects side by side, or one under another.")
    align = Key[str | None](
        Choice("left", "center", "right", "top", "bottom"),
        "The edges that line up in a `layout`. By default the middles, and the baselines of texts in a row.",
    )
    anchor = Key[str](
        ANCHOR, "The point of its `layout` that goes at `at`, or in an `area` of numbers.", "center"
    )
    area = AreaKey(AREA, "In place of `at`: pins it to the screen or panel. Lengths in it are then px.")


class MatrixKeys(Spec):
    matrix = PointsKey(
        SignalForm(Kind.MATRIX), "Moves its objects, about `at`. Strokes, text and points keep their shape."
    )


MATRIX = MatrixKeys.matrix

# Binding gives this to a pinned group: the factor by which it shrinks to fit. Its `at` is then in design px.
PINNED_SCALE = NumberKey.named("pinned scale")


class SegmentSpec(ObjectSpec):
    """What runs from one point to another."""

    usual_paint: ClassVar[DefaultPaint] = ("stroke", "ink")

    from_ = PairKey(POINT, "Where it begins, relative to `at`.", "[0, 0]")
    to = PairKey(POINT, "Where it ends, relative to `at`.")

    def corners(self, values: Values) -> list[Point]:
        return [values[SegmentSpec.from_], values[SegmentSpec.to]]

    def bare_points(self, props: Properties) -> list[Pair]:
        return cast(Any, self.corners)(props)  # it only picks and adds, so it serves numbers as well

    def moving_end(self, values: Values) -> Point | None:
        return values.get(SegmentSpec.to)
