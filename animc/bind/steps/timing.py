"""How long each step lasts, and how far it takes t."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from animc.diagnostics import Span
from animc.expr.times import exact

_TICKS = 1_000_000  # a second; the length of a run is rounded to these


class Advance(NamedTuple):
    """A step's `run`, as numbers."""

    kind: Literal["by", "to", "until"]
    amount: float  # of t; for `until`, the most that it may take
    speed: float
    span: Span
    event: str = ""  # for `until`: the id of the event that ends it

    def target(self, t: float) -> float:
        """Where it takes t if nothing ends it sooner."""
        return self.amount if self.kind == "to" else float(exact(t) + exact(self.amount))


class Pace(NamedTuple):
    """All that a step says about its length, in seconds."""

    duration: Fraction | None  # of each of its motions; None for the length of its run
    stagger: Fraction
    followers: int  # how many targets follow the first
    speech: Fraction
    wait: Fraction
    advance: Advance | None
    reruns: bool
    settling: Fraction = Fraction(0)  # after its run, until the picture has caught up


class StepTiming(NamedTuple):
    motion: Fraction  # s for each of its motions
    stagger: Fraction
    length: Fraction
    t_from: float
    t_to: float


def timings_of(paces: Iterable[Pace], ends: Mapping[int, float]) -> list[StepTiming]:
    """`ends` has the t at which runs end, by step, as the simulation has found them.

    An `until` that is not among them gets a second, which serves until the simulation has run.
    """
    timings, t = [], 0.0
    for number, pace in enumerate(paces):
        t_from = t = 0.0 if pace.reruns else t
        motion = pace.duration
        if advance := pace.advance:
            t = ends.get(number, t + advance.speed if advance.kind == "until" else advance.target(t))
            if motion is None:
                motion = Fraction(
                    round(abs(exact(t) - exact(t_from)) / exact(advance.speed) * _TICKS), _TICKS
                )
        assert motion is not None
        length = max(motion + max(pace.followers * pace.stagger, pace.settling), pace.speech) + pace.wait
        timings.append(StepTiming(motion, pace.stagger, length, t_from, t))
    return timings
