"""One step of Dormand and Prince's method on an array, with the polynomial that interpolates it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from animc.simulate.ode.integrators import ERROR_WEIGHTS, STAGES

_QUARTIC = (
    -12715105075 / 11282082432,
    0.0,
    87487479700 / 32700410799,
    -10690763975 / 1880347072,
    701980252875 / 199316789632,
    -1453857185 / 822651844,
    69997945 / 29380423,
)


class Interpolant(NamedTuple):
    """Of fourth order, in the share of the step that has passed."""

    start: np.ndarray
    change: np.ndarray
    second: np.ndarray
    third: np.ndarray
    fourth: np.ndarray

    def at(self, share: float) -> np.ndarray:
        if not share:
            return self.start
        rest = 1 - share
        return self.start + share * (
            self.change + rest * (self.second + share * (self.third + rest * self.fourth))
        )

    def travel(self) -> np.ndarray:
        """A bound on how fast each variable changes, for a whole step."""
        return abs(self.change) + abs(self.second) + abs(self.third) + abs(self.fourth)

    def relative_travel(self, one: int, other: int) -> float:
        """The same for the difference of two."""
        a, b, c, d = (abs(term.item(one) - term.item(other)) for term in self[1:])
        return a + b + c + d


def _weighted(weights: Sequence[float], slopes: Sequence[np.ndarray], h: float) -> np.ndarray:
    total = h * weights[0] * slopes[0]
    for weight, slope in zip(weights[1:], slopes[1:], strict=False):
        if weight:
            total += h * weight * slope
    return total


def dormand_prince(
    slope_at: Callable[[float, np.ndarray], np.ndarray], y: np.ndarray, first: np.ndarray, h: float
) -> tuple[Interpolant, np.ndarray]:
    """The step and its errors. `slope_at` takes a share of the step, and is last called at its end."""
    slopes = [first]
    for share, weights in STAGES:
        change = _weighted(weights, slopes, h)
        slopes.append(slope_at(share, y + change))
    second = h * first - change
    third = change - h * slopes[-1] - second
    return Interpolant(y, change, second, third, _weighted(_QUARTIC, slopes, h)), abs(
        _weighted(ERROR_WEIGHTS, slopes, h)
    )
