"""Polynomials through seven samples of an interval from 0 to 1, with an eighth sample to test them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from animc.simulate.circuits.equations import DIGITS

# Nearly Chebyshev's points, but with few binary digits. The last is in step with no period.
SHARES = tuple(Fraction(n, 16) for n in (0, 1, 4, 8, 12, 15, 16))
TEST_SHARE = Fraction(400_511, 1 << 20)


def _lagrange(own: Fraction) -> list[Fraction]:
    """The coefficients of the polynomial that is 1 at this share and 0 at the others."""
    terms = [Fraction(1)]
    for other in SHARES:
        if other != own:
            raised, kept = [Fraction(0), *terms], [*terms, Fraction(0)]
            terms = [(a - other * b) / (own - other) for a, b in zip(raised, kept, strict=True)]
    return terms


_BASIS = [_lagrange(share) for share in SHARES]
with localcontext(DIGITS):
    COEFFICIENTS = np.array([[Decimal(c.numerator) / c.denominator for c in one] for one in _BASIS], object).T
_INTEGRATED = [[term / (power + 1) for power, term in enumerate(one)] for one in _BASIS]
_AT_TEST = [float(sum(term * TEST_SHARE**power for power, term in enumerate(one))) for one in _BASIS]
_INTEGRAL_TERMS = [[float(one[power]) for one in _INTEGRATED] for power in range(len(SHARES))]


def _weighted(weights: Sequence[float], samples: Sequence[Any]) -> Any:
    """Of the differences from the first sample, so that a constant gives exactly 0."""
    total = 0.0
    for weight, sample in zip(weights[1:], samples[1:], strict=False):
        total = total + weight * (sample - samples[0])
    return total


def misfit(samples: Sequence[Any]) -> Any:
    """By how much the polynomial misses the eighth sample. Samples are floats or arrays."""
    return abs(samples[0] - samples[-1] + _weighted(_AT_TEST, samples))


class Trajectory(NamedTuple):
    """A variable over the interval. `rest` is what rounding took off `start`, so tiny steps add up."""

    start: Any
    rest: Any = 0.0
    terms: Sequence[Any] = ()  # from the first power on

    def with_slopes(self, slopes: Sequence[Any], h: float) -> Trajectory:
        terms = [h * _weighted(weights, slopes) for weights in _INTEGRAL_TERMS]
        return Trajectory(self.start, self.rest, [h * slopes[0], *terms[1:]])

    def onwards(self, share: float) -> Trajectory:
        """What starts with its value there."""
        change = 0.0
        for term in reversed(self.terms):
            change = (change + term) * share
        change = change + self.rest
        value = self.start + change
        return Trajectory(value, change - (value - self.start))

    def at(self, share: float) -> Any:
        return self.onwards(share).start
