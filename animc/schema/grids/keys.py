"""The keys of the `grid` object, which binding must know."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from animc.expr.signal import Listed
from animc.expr.values import Point
from animc.schema.dynamics import Entries, EventSpec
from animc.schema.forms import Choice, Flag, Kind, Many, Named, RecordForm, SignalForm
from animc.schema.keys import AnyKey, ColorKey, Key, NumberKey, PairKey, PointsKey, ValueKey, Values
from animc.schema.objects import MATERIAL_KEYS, MOVING_KEYS, ObjectSpec
from animc.schema.spec import Problem, Spec

_RANGE = SignalForm(Kind.RANGE, constant=True, follows_t=True)
_RIMS = (
    "zero is clamped, free is loose or insulated, wrap is periodic, and absorb is open. For another value, or"
    ' for one side alone, write "fixed: {where: column == 0, set: {u: 20}}"'
)
CORNERS = PointsKey.named("corners")  # binding adds it: of the range, if that has two dimensions


class GridRangeSpec(Spec):
    """What a grid covers. A range that is left out is that of the view."""

    x = PairKey(_RANGE, "From the rim before the first column to the rim after the last.")
    y = PairKey(_RANGE, "The same for the rows.")


class FixedSpec(Spec):
    """Cells whose variables are held at given values: walls, heaters and the sources of waves."""

    where_ = NumberKey(
        SignalForm(Kind.BOOLEAN, follows_t=True), "True in those cells. It may change.", required=True
    )
    set = Key[Entries](Named(SignalForm(Kind.ANY, follows_t=True)), "The values.", required=True)


class GridSpec(ObjectSpec):
    """Cells that each have the `model` and the `events`, and read those nearby: waves, heat and automata."""

    has_cells = True
    refused = (
        *MOVING_KEYS,
        *MATERIAL_KEYS,
        ObjectSpec.edges,
        ObjectSpec.bounds,
        ObjectSpec.count,
        ObjectSpec.emit,
        ObjectSpec.dash,
    )

    cells = ValueKey(
        SignalForm(Kind.ANY, constant=True, follows_t=True, least=1, whole=True),
        "`[columns, rows]`, or one number for a grid along x alone.",
        required=True,
    )
    range = Key[GridRangeSpec | None](RecordForm(GridRangeSpec), "What it covers; by default the view.")
    boundary = Key[str](
        Choice("zero", "free", "wrap", "absorb", hint=_RIMS),
        "At the rim: values are 0, have no slope, go on from the other side, or waves leave.",
        "zero",
    )
    fixed = Key[tuple[FixedSpec, ...]](
        Many(RecordForm(FixedSpec), or_one=True), "Cells that are held at values. Later entries win."
    )
    fill = ColorKey(SignalForm(Kind.COLOR, sampled=True), "The colour of each cell.")
    smooth = Key[bool](Flag(), "Whether colours blend from cell to cell.", True)

    @property
    def is_body(self) -> bool:
        return False

    @property
    def fits_view(self) -> bool:
        return self.has(GridSpec.fill)

    def declared_by_itself(self, entity: Any) -> tuple[AnyKey, ...]:
        return (GridSpec.fixed,)  # it is bound for the cells, with the equations

    def corners(self, values: Values) -> list[Point]:
        return list(values[CORNERS])

    def problems(self) -> Iterator[Problem]:
        for key in filter(self.has, self.refused):
            hint = "remove it"
            if key in (ObjectSpec.count, ObjectSpec.emit):
                hint = 'write each grid out, or make it a type under "define"'
            elif key in (ObjectSpec.at, ObjectSpec.rotation, ObjectSpec.scale, *self.target_keys):
                hint = 'give it a "range", or put it in a group or a panel'
            yield Problem(key, f'a grid cannot have "{key}"', hint)
        yield from self.only_with(ObjectSpec.label, *self.label_keys)
        yield from self.only_with(GridSpec.fill, GridSpec.smooth)
        yield from self.only_with(ObjectSpec.stroke, ObjectSpec.stroke_width)
        if isinstance(self.cells, Listed) and len(self.cells.items) == 2 and not self.has(GridSpec.fill):
            hint = 'write one such as "fill: colormap(viridis, u)", or "fill: none" to draw nothing'
            yield Problem(None, 'a grid of two dimensions needs "fill"', hint)
        if any(event.has(EventSpec.remove) for event in self.events):
            yield Problem(
                GridSpec.events, "cells cannot be removed", 'set a variable, and let "fill" read it'
            )
