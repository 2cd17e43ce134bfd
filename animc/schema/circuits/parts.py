"""The keys of the parts of a circuit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, ClassVar

from animc.expr.values import Point
from animc.schema.behaviour import HiddenMotion, TextExtent
from animc.schema.common_forms import FONT_SIZE, POINT
from animc.schema.forms import Flag, Kind, SignalForm
from animc.schema.keys import AnyKey, Key, NumberKey, PairKey, PointsKey, TextKey, Values
from animc.schema.objects import BESIDE_KEYS, BODY_KEYS, LABEL, MATERIAL_KEYS, ObjectSpec, SegmentSpec
from animc.schema.spec import Problem

CAPTION = TextKey.named("caption")  # its label and its value as one text; binding adds it
SYMBOL_REACH = 30.0  # px at 720p that a symbol takes on each side of its line
THROW_SECONDS = 0.25  # of video, in which a switch's lever moves

_RESISTANCE = SignalForm(Kind.RESISTANCE, follows_t=True, least=0)


class CircuitPartSpec(SegmentSpec):
    """What all parts of a circuit have."""

    is_circuit_part = True
    has_inside = False
    kind: ClassVar[str]
    value_name: ClassVar[str | None] = None  # the key that the solver needs
    shown: ClassVar[tuple[str, str] | None] = None  # the quantity that stands beside it, and its unit
    refused: ClassVar[tuple[AnyKey, ...]] = (
        *BODY_KEYS,
        *MATERIAL_KEYS,
        *BESIDE_KEYS,
        ObjectSpec.gap,
        ObjectSpec.edges,
        ObjectSpec.bounds,
        ObjectSpec.trail,
        ObjectSpec.emit,
        ObjectSpec.fill,
    )

    from_ = PairKey(POINT, "One end, relative to `at`.", "[0, 0]")
    to = PairKey(POINT, "The other end, relative to `at`.", required=True)
    label = TextKey(LABEL, "Words beside it, above any value.")
    font_size = NumberKey(FONT_SIZE, "Of the label and the value.")
    dots = Key[bool | None](Flag(), "Whether moving dots show its current; by default as the theme says.")

    @property
    def label_side(self) -> str | None:
        return None

    @property
    def label_keys(self) -> tuple[AnyKey, ...]:
        return CircuitPartSpec.label, CircuitPartSpec.font_size

    def problems(self) -> Iterator[Problem]:
        refused = list(filter(self.has, self.refused))
        for key in refused:
            hint = {
                "fill": 'colour it with "stroke"',
                "charge": 'a capacitor starts at the voltage "initial"',
                "emit": 'make copies with "count"',
            }.get(key, 'it stays where "from" and "to" put it')
            yield Problem(key, f'a part of a circuit cannot have "{key}"', hint)

    def text_extent(self, values: Values) -> TextExtent | None:
        (x, y), (to_x, to_y) = self.corners(values)[:2]
        middle = (x + to_x) / 2, (y + to_y) / 2
        return TextExtent(
            values[CAPTION], values[CircuitPartSpec.font_size], middle, clearance=SYMBOL_REACH + 8
        )


class ValuedSpec(CircuitPartSpec):
    show_value = Key[bool](Flag(), "Whether its value stands beside it.", True)


class WireSpec(CircuitPartSpec):
    """A wire of a circuit. It joins whatever ends on it, and not what only crosses it."""

    kind = "wire"

    to = PairKey(POINT, "The other end, relative to `at`.")
    points = PointsKey(SignalForm(Kind.POINTS), "The points that it joins, in place of `from` and `to`.")

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of("a wire", WireSpec.to, WireSpec.points)
        yield from self.one_of("a wire", WireSpec.from_, WireSpec.points, needed=False)

    def corners(self, values: Values) -> list[Point]:
        return list(values[WireSpec.points]) if self.has(WireSpec.points) else super().corners(values)

    def text_extent(self, values: Values) -> TextExtent | None:
        return super().text_extent(values) if self.has(CircuitPartSpec.label) else None


class BatterySpec(ValuedSpec):
    """An ideal source of voltage, with its plus pole at `to`. One that alternates is drawn so."""

    kind, shown = "battery", ("voltage", "V")

    voltage = NumberKey(
        SignalForm(Kind.VOLTAGE, follows_t=True), "Such as `9 V` or `10*sin(2*pi*50*t)`.", required=True
    )
    value_name = "voltage"


class ResistorSpec(ValuedSpec):
    """A resistor of a circuit."""

    kind, shown = "resistor", ("resistance", "Ω")

    resistance = NumberKey(_RESISTANCE, "Such as `470` or `4.7 kΩ`.", required=True)
    value_name = "resistance"


class LampSpec(ResistorSpec):
    """A resistor that glows by its power, on one scale for all lamps of the scene."""

    kind = "lamp"


class CapacitorSpec(ValuedSpec):
    """A capacitor of a circuit. Formulas read its `.charge` and `.energy` too."""

    kind, shown = "capacitor", ("capacitance", "F")

    capacitance = NumberKey(
        SignalForm(Kind.CAPACITANCE, follows_t=True, positive=True), "Such as `100 µF`.", required=True
    )
    initial = NumberKey(
        SignalForm(Kind.VOLTAGE, constant=True, follows_t=True),
        "Its voltage at the start; positive if the plate at `from` is.",
        "0",
    )
    value_name = "capacitance"


class InductorSpec(ValuedSpec):
    """An ideal coil of a circuit. Formulas read its `.energy` too."""

    kind, shown = "inductor", ("inductance", "H")

    inductance = NumberKey(
        SignalForm(Kind.INDUCTANCE, follows_t=True, positive=True), "Such as `2.2 mH`.", required=True
    )
    initial = NumberKey(
        SignalForm(Kind.CURRENT, constant=True, follows_t=True), "Its current at the start.", "0"
    )
    value_name = "inductance"


class SwitchSpec(CircuitPartSpec):
    """A switch of a circuit, hinged at the side of `from`."""

    kind = "switch"

    closed = NumberKey(SignalForm(Kind.BOOLEAN, follows_t=True), "Such as `t > 2`.", "false")
    open_to = PairKey(
        POINT, "Makes it a two-way switch, which joins `from` to this point unless it is closed."
    )
    value_name = "closed"

    def corners(self, values: Values) -> list[Point]:
        """Those of a two-way switch have its hinge in the middle."""
        ends = super().corners(values)
        return [*ends[::-1], values[SwitchSpec.open_to]] if self.has(SwitchSpec.open_to) else ends

    def hidden_motion(self, entity: Any) -> HiddenMotion:
        return HiddenMotion(glide=THROW_SECONDS)


class DiodeSpec(CircuitPartSpec):
    """An ideal diode, which lets current pass only from `from` to `to`."""

    kind = "diode"


class AmmeterSpec(ValuedSpec):
    """An ideal ammeter, which shows the current from `from` to `to`."""

    kind, shown = "ammeter", ("current", "A")


class VoltmeterSpec(ValuedSpec):
    """An ideal voltmeter, which shows by how much `from` is above `to`."""

    kind, shown = "voltmeter", ("voltage", "V")
