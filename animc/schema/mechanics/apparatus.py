"""Rods, ropes, pulleys, hinges and free-body diagrams."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from animc.expr.functions import length
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.values import Point
from animc.schema.common_forms import FONT_SIZE, REFERENCE, TEXT
from animc.schema.forms import Choice, Flag, Kind, Many, RecordForm, SignalForm
from animc.schema.keys import AnyKey, Key, NumberKey, PairKey, TextKey, ValueKey, Values
from animc.schema.mechanics.ends import BETWEEN
from animc.schema.mechanics.force_kinds import FORCE_COLORS
from animc.schema.objects import BESIDE_KEYS, BODY_KEYS, MATERIAL_KEYS, ObjectSpec
from animc.schema.spec import Problem, Spec

# Binding gives these to a rod or a rope: where its ends are, in the coordinates around it.
FIRST_END, SECOND_END = PairKey.named("from"), PairKey.named("to")
# And this to a rope: x, y and the radius of each pulley, which is positive if it winds from +x towards +y.
COURSE = ValueKey.named("course")

_PHYSICAL: tuple[AnyKey, ...] = (*BODY_KEYS, *MATERIAL_KEYS, ObjectSpec.edges, ObjectSpec.bounds)
_PLACING = (ObjectSpec.at, ObjectSpec.rotation, ObjectSpec.scale, ObjectSpec.gap, *BESIDE_KEYS)


class ApparatusSpec(ObjectSpec):
    """What belongs to a mechanism, and is neither a body nor a wall."""

    noun: ClassVar[str]
    instead: ClassVar[str]  # the hint for a key that it refuses

    @property
    def is_body(self) -> bool:
        return False

    def problems(self) -> Iterator[Problem]:
        refused = list(filter(self.has, self.refused))
        for key in refused:
            yield Problem(key, f'{self.noun} cannot have "{key}"', self.instead)
        if not refused:
            yield from super().problems()


class LinkSpec(ApparatusSpec):
    """What joins two ends."""

    usual_paint = ("stroke", "ink")
    has_inside = False
    refused = (*_PHYSICAL, *_PLACING, ObjectSpec.trail)
    instead = 'it is massless, and goes where its ends do; for a beam with mass, use a "rigid" rect on hinges'
    references = (*ObjectSpec.references, "between", "over")

    between = BETWEEN
    length = NumberKey(
        SignalForm(Kind.LENGTH, follows_t=True, positive=True), "By default that at the start."
    )

    def corners(self, values: Values) -> list[Point]:
        return [values[FIRST_END], values[SECOND_END]]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.was_read(LinkSpec.between) and len(self.between) != 2:
            yield Problem(
                LinkSpec.between, f"{self.noun} has two ends", "for example between: [[0, 2], ball]"
            )


class RodSpec(LinkSpec):
    """Keeps its two ends at a fixed distance. Formulas can read its `tension`."""

    noun = "a rod"
    stroke_weight = 5 / 3


class RopeSpec(LinkSpec):
    """Pulls but does not push, so it can go slack. Formulas can read its `tension`, at the first end."""

    noun = "a rope"

    over = Key[tuple[Signal, ...]](
        Many(REFERENCE, or_one=True), "The pulleys that it passes over without slipping, from its first end."
    )


class PulleySpec(ApparatusSpec):
    """A wheel on a fixed axle, for a `rope` to pass `over`."""

    noun = "a pulley"
    instead = 'it stays in place and only turns; a "mass" gives it inertia'
    usual_paint = ("stroke", "ink")
    stroke_weight = 2 / 3
    is_round = True
    refused = (
        *(key for key in _PHYSICAL if key not in (ObjectSpec.mass, ObjectSpec.inertia)),
        ObjectSpec.scale,
        ObjectSpec.gap,
        *BESIDE_KEYS,
    )

    radius = NumberKey(SignalForm(Kind.LENGTH, positive=True), "Where the rope lies on it.", "30px")
    mass = NumberKey(
        SignalForm(Kind.NUMBER, follows_t=True, positive=True, hint='a pulley without "mass" is massless'),
        "Gives it the inertia of a disc; by default it is massless.",
    )

    @property
    def has_inertia(self) -> bool:
        return self.has(ObjectSpec.mass)

    @property
    def keeps_proportions(self) -> bool:
        return True

    def reach(self, values: Values, direction: Point) -> Node:
        return values[PulleySpec.radius] * length(direction)

    def round_radius(self, values: Values) -> Node:
        return values[PulleySpec.radius]

    def inertia_problems(self) -> Iterator[Problem]:
        return self.only_with(ObjectSpec.mass, ObjectSpec.inertia)


class HingeSpec(ApparatusSpec):
    """Pins a rigid body to the world, or to another body, at the place `at`; by default at the body's own.

    One to the world stands on a support, which `rotation` turns.
    """

    noun = "a hinge"
    instead = 'give that to its "body"; "motor" drives it'
    usual_paint = ("stroke", "ink")
    stroke_weight = 5 / 6
    refused = (*_PHYSICAL, ObjectSpec.gap, *BESIDE_KEYS)
    references = (*ObjectSpec.references, "body", "to")

    body = Key[Signal | None](REFERENCE, "The rigid body that turns about it.", required=True)
    to = Key[Signal | None](REFERENCE, "Another body, in place of the world. The two do not collide.")
    motor = NumberKey(SignalForm(Kind.ANGLE, follows_t=True), "Drives it, at so many radians a second.")
    height = NumberKey(
        SignalForm(Kind.LENGTH, least=0),
        "Of its support, to reach a `ground`; then it has no base of its own.",
    )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.has(HingeSpec.height) and self.has(HingeSpec.to):
            yield Problem(HingeSpec.height, "a hinge between two bodies has no support", 'remove "height"')
        yield from self.not_a_switch(HingeSpec.motor, "write its spin in radians a second, as in motor: 2")

    @property
    def keeps_proportions(self) -> bool:
        return True


class ForceLabelsSpec(Spec):
    """What the arrows of a free-body diagram are called. `""` leaves one without a label."""

    weight = TextKey(TEXT, "From `gravity`.")
    attraction = TextKey(TEXT, "From `attraction`.")
    push = TextKey(TEXT, "From `push`, or from the body's own `acceleration`.")
    electric = TextKey(TEXT, "From `electric` or `coulomb`.")
    magnetic = TextKey(TEXT, "From `magnetic`.")
    spring = TextKey(TEXT, "From a `spring` force.")
    tension = TextKey(TEXT, "From a rope or a rod.")
    hinge = TextKey(TEXT, "From a hinge.")
    normal = TextKey(TEXT, "From a wall, a track or another body, across the surface.")
    friction = TextKey(TEXT, "From the same, along the surface.")
    drag = TextKey(TEXT, "From `drag`.")
    parallel = TextKey(TEXT, "The weight's component along the surface, or along a pendulum's path.")
    perpendicular = TextKey(TEXT, "Its component across that.")


class FreeBodySpec(ApparatusSpec):
    """A labelled arrow for each force on a body, to one scale. With `at`, they start from a dot there."""

    noun = "a free-body diagram"
    instead = 'give that to the body; "force_scale" sets the length of the arrows, and "stroke" their colour'
    stroke_weight = 1.6
    shows_forces = True
    refused = (
        *_PHYSICAL,
        *(ObjectSpec.rotation, ObjectSpec.scale, ObjectSpec.trail, ObjectSpec.fill, ObjectSpec.dash),
    )
    references = (*ObjectSpec.references, "of")

    of = Key[Signal | None](REFERENCE, "The body, one copy such as `ball[0]`, or all copies.", required=True)
    components = Key[bool](
        Flag(), "Resolves the weight along and across the surface that it is on, or its rope.", False
    )
    force_scale = NumberKey(
        SignalForm(Kind.LENGTH, positive=True),
        "The length of the arrow for 1 N. By default it suits the run, and is shared in a scene or panel.",
    )
    values = Key[bool](Flag(), "Adds the size of each force to its label, in newtons.", False)
    labels = Key[ForceLabelsSpec | None](
        RecordForm(ForceLabelsSpec), "Other names than the usual symbols of the scene's language."
    )
    hide = Key[tuple[str, ...]](Many(Choice(*FORCE_COLORS), or_one=True), "Kinds of force to leave out.")
    font_size = NumberKey(FONT_SIZE, "Of the labels.")

    @property
    def has_items(self) -> bool:
        return True
