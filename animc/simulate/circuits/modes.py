"""A circuit's modes, in each of which it is linear: which one holds now, and until when."""

from __future__ import annotations

from decimal import Context, Decimal
from functools import cached_property
from typing import Any

import numpy as np

from animc.diagnostics import RunError
from animc.simulate.circuits.equations import INSTANT, NEGLIGIBLE, CircuitEquations, Columns, Setting
from animc.simulate.circuits.exponential import STEP, Exponential
from animc.simulate.circuits.wiring import Wiring, listed

_KEPT = 256  # modes
_SETTLING = 4  # instants, within which all that is sudden is over
_FORWARD, _BACKWARD = Decimal("1e-80"), Decimal("1e-45")  # V and A that switch a diode: above any rounding
_MOST_PIVOTS = 2000
_SHORT = Context(prec=17)  # a long decimal is slow to become a float
_ZERO = float(NEGLIGIBLE)
_STRAIGHT = 1e-5  # how far a margin may bend, for its rise, if interpolation is to find its zero
_GUESS_BITS = 30
_FINEST = STEP >> 52  # ticks to which a diode's switching is found

_Sample = tuple[np.ndarray, list[float], list[float]]  # z, the diodes' margins, and their slopes


class CircuitMode(CircuitEquations):
    @cached_property
    def exponential(self) -> Exponential:
        return Exponential(self.rates)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "exponential"}

    @cached_property
    def _margins_and_slopes(self) -> np.ndarray:
        return np.concatenate([self.margins, self.margins.dot(self.rates)])

    def _sample(self, z: np.ndarray) -> _Sample:
        values = [float(_SHORT.plus(value)) for value in self._margins_and_slopes.dot(z)]
        return z, values[: len(self.margins)], values[len(self.margins) :]

    def lasts(self, z: np.ndarray, ticks: int, most_tests: int) -> tuple[int, int]:
        """The ticks until just after a diode must switch, or else all; and how many intervals were tested.

        An interval is halved until its ends and its middle show that no margin reaches zero in it.
        """
        done = tests = 0
        first = self._sample(z)
        pending: list[tuple[int, _Sample | None]] = [
            (1 << power, None) for power in range(ticks.bit_length()) if ticks >> power & 1
        ]
        while pending and tests <= most_tests:
            length, last = pending.pop()
            last = last or self._sample(self.exponential.after(first[0], length))
            if length > _FINEST:
                middle, tests = self._sample(self.exponential.after(first[0], length // 2)), tests + 1
                if unclear := _unclear(first, middle, last, length / STEP):
                    guess = _past_zero(first, middle, last, unclear) * length >> _GUESS_BITS
                    if guess and max(self._sample(self.exponential.after(first[0], guess))[1]) > _ZERO:
                        return done + guess, tests
                    pending += (length // 2, last), (length // 2, middle)
                    continue
            first, done = last, done + length
            if max(last[1]) > _ZERO:
                break
        return done, tests


def _unclear(first: _Sample, middle: _Sample, last: _Sample, h: float) -> list[int]:
    """The margins that may pass zero, by the Bézier points of a quartic whose last term is taken fourfold."""
    found = []
    for place, (start, rise, between, end, fall) in enumerate(
        zip(*first[1:], middle[1], *last[1:], strict=True)
    ):
        mean, bend = (start + end) / 2, h * (rise - fall)
        top = mean + bend / 6 + 11 * abs(mean + bend / 8 - between)
        if max(start + h * rise / 4, top, end - h * fall / 4, end) > _ZERO:
            found.append(place)
    return found


def _past_zero(first: _Sample, middle: _Sample, last: _Sample, places: list[int]) -> int:
    """Just after the first zero, in 2^-_GUESS_BITS of the time. 0 unless the margins are nearly straight."""
    shares = []
    for place in places:
        start, between, end = first[1][place], middle[1][place], last[1][place]
        sag = between - (start + end) / 2
        if not (start <= _ZERO < end and abs(sag) < _STRAIGHT * (end - start)):
            return 0
        share = -start / (end - start)
        shares.append(share - 4 * sag * share * (1 - share) / (end - start))
    return min(max(int(min(shares) * (1 << _GUESS_BITS)), 0) + 2, 1 << _GUESS_BITS)


class Modes:
    def __init__(self, wiring: Wiring, columns: Columns, dt: Decimal) -> None:
        self._wiring, self._columns, self._dt = wiring, columns, dt
        self._known: dict[Setting, CircuitMode] = {}

    def of(self, setting: Setting) -> CircuitMode:
        if setting not in self._known:
            if len(self._known) >= _KEPT:
                del self._known[next(iter(self._known))]
            self._known[setting] = CircuitMode(self._wiring, self._columns, setting, self._dt)
        return self._known[setting]

    def settled(self, mode: CircuitMode, z: np.ndarray) -> tuple[CircuitMode, np.ndarray]:
        """The mode and z once all that takes no time has happened, such as two capacitors sharing charge."""
        for _ in range(_SETTLING):
            mode = self._consistent(mode, z)
            z = z + mode.rates.dot(z) * (INSTANT / self._dt)
        return self._consistent(mode, z), z

    def _consistent(self, mode: CircuitMode, z: np.ndarray) -> CircuitMode:
        """Murty's rule for a complementarity problem: switch the first diode that is wrong, and repeat."""
        diodes = self._columns.diodes
        for _ in range(_MOST_PIVOTS):
            setting, margins = mode.setting, zip(diodes, mode.margins.dot(z), strict=True)
            wrong = next((n for n, by in margins if by > (_BACKWARD if setting[n] else _FORWARD)), None)
            if wrong is None:
                return mode
            mode = self.of((*setting[:wrong], 1 - setting[wrong], *setting[wrong + 1 :]))
        branches = [self._wiring.branches[number] for number in diodes]
        message = f"it cannot be settled which of {listed(one.name for one in branches)} conduct"
        raise RunError(message, branches[0].span, "put a small resistor in series with each")
