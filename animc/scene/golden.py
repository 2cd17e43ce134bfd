"""The keys that tune a scene's golden test."""

from __future__ import annotations

from animc.scene.forms import Key, Kind, Many, Record, Spec, Valued
from animc.signals.signal import Signal

_LEVELS = Valued(Kind.NUMBER, constant=True, least=0, most=255, whole=True)
_AMOUNT = Valued(Kind.NUMBER, constant=True, least=0)


class Moment(Spec):
    """A time of the video. A bare time is short for `{at: ...}`."""

    at = Key[Signal](Valued(Kind.TIME, constant=True, least=0), "The video's time.", required=True)


class Testing(Spec):
    """What `animc test` keeps of a scene, and how far the scene may stray from it."""

    pictures = Key[tuple[Moment, ...]](
        Many(Record(Moment, short="at"), or_one=True), "Times at which the golden keeps a picture as well."
    )
    levels = Key[Signal](_LEVELS, "How far any pixel may differ, in levels of 255.", "0")
    edge_levels = Key[Signal | None](
        _LEVELS, "How far a pixel on an edge may differ: 0, or 2 if another renderer drew the golden."
    )
    relative = Key[Signal](_AMOUNT, "How far a variable may differ, as a share of its largest value.", "1e-9")
    absolute = Key[Signal | None](
        _AMOUNT, "How far a variable may differ besides: 0, or 1e-12 if another renderer made the golden."
    )


class Tested(Spec):
    test = Key[Testing | None](Record(Testing), "Tolerances and extra pictures for `animc test`.")
