"""A circuit's time in whole ticks, and the pieces into which the run's switch times divide it."""

from __future__ import annotations

import math
from decimal import Decimal

from animc.simulate.circuits.equations import DIGITS
from animc.simulate.circuits.exponential import STEP
from animc.simulate.step_settings import StepSettings

_GRID = 1024  # parts of a step, to which a time is rounded if it differs only in its last bits


class Timeline:
    def __init__(self, stepping: StepSettings) -> None:
        self._dt = stepping.dt
        self.dt = DIGITS.divide(Decimal(self._dt.numerator), self._dt.denominator)
        self.near = 4 * stepping.switch_width  # s on each side of a switch, in which it may lie
        self.switches = [self._as_written(t) for t in stepping.switch_times]

    def _as_written(self, t: float) -> float:
        short = round(t, -4 - Decimal(self.near).adjusted())
        return short if abs(short - t) <= self.near / 2 else t

    def tick(self, t: float) -> int:
        parts = t / float(self._dt) * _GRID
        return int((round(parts) if abs(parts - round(parts)) <= 4e-16 * parts else parts) * (STEP // _GRID))

    def time(self, tick: int) -> float:
        return tick * self._dt.numerator / (STEP * self._dt.denominator)

    def end_of(self, piece: int) -> float:
        """In ticks."""
        return self.tick(self.switches[piece]) if piece < len(self.switches) else math.inf

    def time_in(self, piece: int, tick: int) -> float:
        """The time, moved just inside its piece so that no formula sees past a switch."""
        t = self.time(tick)
        if piece < len(self.switches):
            t = min(t, self.switches[piece] - self.near)
        return max(t, self.switches[piece - 1] + self.near if piece else 0.0)
