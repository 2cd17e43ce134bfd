"""What the circuit solver keeps in the state, and what formulas and drawing read from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from animc.simulate.circuits.equations import DIGITS, NEGLIGIBLE, zeros
from animc.simulate.circuits.modes import CircuitMode
from animc.simulate.circuits.polynomials import Trajectory
from animc.simulate.circuits.wiring import Wiring


class Tally(NamedTuple):
    """What is carried on from all earlier segments."""

    charges: np.ndarray  # C that have passed through each branch
    scales: tuple[float, ...]  # the largest size so far of each input, and then of each variable
    stored: np.ndarray  # the same of each capacitor's voltage and inductor's current
    throws: tuple[tuple[float, int], ...] = ()  # when which switch was thrown
    work: int = 0  # trial segments


@dataclass(frozen=True, eq=False)
class CircuitSegment:
    """A stretch of time with one mode, and one polynomial for each input and each variable of the model."""

    wiring: Wiring
    dt: Decimal
    mode: CircuitMode
    z: np.ndarray  # at its start
    start: int  # ticks
    end: int
    window: int  # ticks that the polynomials span; a diode or a switch may end it sooner
    variables: Sequence[Trajectory]
    piece: int  # how many of the run's switch times lie before it
    next_length: int  # ticks to try next; 0 if something jumps at its end
    tally: Tally

    def variables_at(self, tick: int) -> list[Trajectory]:
        share = (tick - self.start) / self.window if self.window else 0.0
        return [trajectory.onwards(share) for trajectory in self.variables]

    def z_and_charges(self, tick: int) -> tuple[np.ndarray, np.ndarray]:
        integral = zeros(len(self.z))
        z = self.mode.exponential.after(self.z, tick - self.start, integral)
        return z, self.tally.charges + self.mode.currents.dot(integral * self.dt)


def rounded(value: Decimal) -> float:
    return float(value) if abs(value) > NEGLIGIBLE else 0.0


class MeterReadings:
    """The currents and voltages at one instant."""

    def __init__(self, wiring: Wiring, mode: CircuitMode, z: np.ndarray | None = None) -> None:
        self.wiring, self.mode = wiring, mode
        if z is not None:
            self.z = z

    def _rows(self, what: str) -> np.ndarray:
        return self.mode.currents if what == "current" else self.mode.voltages

    def of_branch(self, what: str, number: int) -> float:
        with localcontext(DIGITS):
            return rounded(self._rows(what)[number].dot(self.z))

    def of_all(self, what: str) -> list[float]:
        with localcontext(DIGITS):
            return list(map(rounded, self._rows(what).dot(self.z)))

    def reading(self, what: str, identity: str, row: int) -> float:
        """Of a wire with branches along it, that at its start."""
        return self.of_branch(what, self.wiring.of_copy[identity, row][0])


class CircuitSolution(MeterReadings):
    """An instant in a segment. Its numbers are worked out only if they are read."""

    def __init__(self, segment: CircuitSegment, tick: int, written: Sequence[Any]) -> None:
        super().__init__(segment.wiring, segment.mode)
        self.segment, self.tick = segment, tick
        self.written = written  # the slots that it depends on, as the solver left them

    @cached_property
    def z(self) -> np.ndarray:  # type: ignore[override]
        with localcontext(DIGITS):
            return self.mode.exponential.after(self.segment.z, self.tick - self.segment.start)

    @cached_property
    def charges(self) -> list[float]:
        """The charge that has passed through each branch since the start, but for sudden jumps."""
        with localcontext(DIGITS):
            return list(map(float, self.segment.z_and_charges(self.tick)[1]))
