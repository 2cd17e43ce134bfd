"""The ends of springs, rods and ropes."""

from __future__ import annotations

from animc.expr.signal import Signal
from animc.schema.common_forms import REFERENCE
from animc.schema.forms import ByShape, Kind, Many, RecordForm, SignalForm
from animc.schema.keys import Key, PairKey
from animc.schema.spec import Spec

END_POINT = SignalForm(Kind.POINT, follows_t=True, hint="an end is an id or a point, as in [[0, 2], ball]")
OWN_POINT = SignalForm(Kind.POINT, follows_t=True)


class EndSpec(Spec):
    """A place on a body."""

    body = Key[Signal | None](REFERENCE, "The body.", required=True)
    at = PairKey(OWN_POINT, "In the body's own coordinates.", "[0, 0]")


_ON_BODY = RecordForm(EndSpec)
BETWEEN = Key[tuple[Signal | EndSpec, ...]](
    Many(ByShape(_ON_BODY, ByShape(_ON_BODY, END_POINT, marker="at"), marker="body")),
    "The two ends, each an id, one copy such as `ball[0]`, a point, or `{body, at}`.",
    required=True,
)
