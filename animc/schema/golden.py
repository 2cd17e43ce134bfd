"""The keys that tune a scene's golden test."""

from __future__ import annotations

from animc.schema.forms import Kind, Many, RecordForm, SignalForm
from animc.schema.keys import Key, NumberKey
from animc.schema.spec import Spec

_LEVELS = SignalForm(Kind.NUMBER, constant=True, least=0, most=255, whole=True)
_AMOUNT = SignalForm(Kind.NUMBER, constant=True, least=0)


class TestTimeSpec(Spec):
    """A time of the video. A bare time is short for `{at: ...}`."""

    at = NumberKey(SignalForm(Kind.TIME, constant=True, least=0), "The video's time.", required=True)


class TestSpec(Spec):
    """What `animc test` keeps of a scene, and how far the scene may stray from it."""

    pictures = Key[tuple[TestTimeSpec, ...]](
        Many(RecordForm(TestTimeSpec, short="at"), or_one=True),
        "Times at which the golden keeps a picture as well.",
    )
    levels = NumberKey(_LEVELS, "How far any pixel may differ, in levels of 255.", "0")
    edge_levels = NumberKey(
        _LEVELS, "How far a pixel on an edge may differ: 0, or 2 if another renderer drew the golden."
    )
    relative = NumberKey(_AMOUNT, "How far a variable may differ, as a share of its largest value.", "1e-9")
    absolute = NumberKey(
        _AMOUNT, "How far a variable may differ besides: 0, or 1e-12 if another renderer made the golden."
    )


class TestKeys(Spec):
    test = Key[TestSpec | None](RecordForm(TestSpec), "Tolerances and extra pictures for `animc test`.")
