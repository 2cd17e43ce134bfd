"""The keys of models, events, emitters and edges."""

from __future__ import annotations

from collections.abc import Iterator

from animc.expr.signal import Signal
from animc.schema.forms import Choice, Flag, Kind, Many, Name, Named, RecordForm, SignalForm, Word
from animc.schema.keys import Key, NumberKey, PairKey
from animc.schema.spec import Problem, Spec

Entries = tuple[tuple[Word, Signal], ...]
SIDES = ("left", "right", "top", "bottom")
EDGE = Choice("bounce", "wrap", "remove", "none")
_EQUATION = SignalForm(Kind.ANY, follows_t=True)
_CONDITION = SignalForm(Kind.BOOLEAN, follows_t=True)


class EventSpec(Spec):
    """Something that happens at an instant. It has one trigger: `when`, `at` or `every`."""

    id = Key[Word | None](Name(), "Makes the first firing readable as `id.t` and `id.time`.")
    when = NumberKey(_CONDITION, "Fires as this turns true, at the instant found inside the step.")
    at = NumberKey(SignalForm(Kind.TIME, constant=True, follows_t=True, least=0), "Fires at this `t`.")
    every = NumberKey(
        SignalForm(Kind.TIME, follows_t=True, positive=True),
        "Fires after each interval; `dt` makes a per-step rule.",
    )
    if_ = NumberKey(_CONDITION, "When false, the firing is discarded.")
    set = Key[tuple[Entries, ...]](
        Many(Named(_EQUATION, dotted=True), or_one=True),
        "New values: a mapping assigns all at once, a list of mappings in order.",
    )
    together = Key[bool](Flag(), "Of copies: all of them read before any is set, as in an automaton.", False)
    remove = Key[bool](Flag(), "Removes the object or copy.", False)
    stop = Key[bool](Flag(), "`t` goes no further.", False)
    pause = NumberKey(SignalForm(Kind.TIME, follows_t=True, least=0), "Holds `t` for this long in the video.")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("an event", EventSpec.when, EventSpec.at, EventSpec.every)
        if not any(
            map(self.has, (EventSpec.id, EventSpec.set, EventSpec.remove, EventSpec.stop, EventSpec.pause))
        ):
            yield Problem(None, "this event does nothing", 'add "set", "remove", "stop", "pause" or an "id"')


class ModelKeys(Spec):
    model = Key[Entries](
        Named(_EQUATION),
        "Equations such as `y'': -g`, starting values such as `y(0): 10`, derived values and functions.",
    )
    events = Key[tuple[EventSpec, ...]](Many(RecordForm(EventSpec)), "What happens at instants.")


class EmitSpec(Spec):
    """Makes copies over time. Inside a copy, `start` and `end` count from that copy's birth."""

    rate = NumberKey(SignalForm(Kind.NUMBER, follows_t=True, least=0), "Births a second; without it, one.")
    burst = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, follows_t=True, least=0, whole=True),
        "Copies at each birth.",
        "1",
    )
    life = NumberKey(
        SignalForm(Kind.TIME, follows_t=True, positive=True),
        "How long a copy lives; without it, until removed.",
    )
    start = NumberKey(SignalForm(Kind.TIME, constant=True, follows_t=True, least=0), "The first birth.", "0")
    end = NumberKey(SignalForm(Kind.TIME, constant=True, follows_t=True), "No births from then on.")

    def problems(self) -> Iterator[Problem]:
        if not (self.has(EmitSpec.rate) or self.has(EmitSpec.burst)):
            yield Problem(None, '"emit" needs "rate" or "burst"', "for example emit: {rate: 20, life: 2}")


class EdgesSpec(Spec):
    """What a body does at each side, as seen on screen."""

    left = Key[str](EDGE, "At the left.", "none")
    right = Key[str](EDGE, "At the right.", "none")
    top = Key[str](EDGE, "At the top.", "none")
    bottom = Key[str](EDGE, "At the bottom.", "none")


class BoundsSpec(Spec):
    """Where the edges are, if not at the bounds of the view."""

    x = PairKey(SignalForm(Kind.RANGE, constant=True, follows_t=True), "Left and right.")
    y = PairKey(SignalForm(Kind.RANGE, constant=True, follows_t=True), "The lower and the higher y.")
    z = PairKey(SignalForm(Kind.RANGE, constant=True, follows_t=True), "In a view with `z`: bottom and top.")

    def problems(self) -> Iterator[Problem]:
        if not self.spans:
            yield Problem(None, '"bounds" needs "x" or "y"', "for example bounds: {x: [0, 10], y: [0, 5]}")
