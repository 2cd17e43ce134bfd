"""Local errors of independent copies, each relative to its own range, so that large copies hide none."""

from __future__ import annotations

import numpy as np

from animc.expr.graph import walk
from animc.expr.state import State
from animc.simulate.ode.continuous_step import ContinuousStepper

_ROUNDING = 1e-13  # as a share of a value


class CopyErrors:
    """The range and the accumulated error of one variable, for each copy."""

    def __init__(self, index: int, state: State) -> None:
        self._index = index
        self._low = self._high = state[index]
        self._totals = self._peaks = np.zeros(len(state[index]))

    @staticmethod
    def of(stepper: ContinuousStepper, state: State) -> dict[int, CopyErrors]:
        """One for each variable of independent copies, by its place in the equations.

        Copies that read each other, or that come and go, get none: they are judged against one shared
        range.
        """
        equations = stepper.equations
        variables = set(equations.slots)
        if any(
            node.op == "stateful" and not node.reads.isdisjoint(variables) for node in walk(equations.nodes)
        ):
            return {}
        return {
            place: CopyErrors(slot.index, state)
            for place, slot in enumerate(equations.slots)
            if slot.copies and not slot.copies.dynamic
        }

    def widen(self, state: State) -> None:
        """Extends each copy's range to its value in this state."""
        values = state[self._index]
        if len(values) == len(self._low):  # between their own events, only some are stepped
            self._low, self._high = np.minimum(self._low, values), np.maximum(self._high, values)

    def add(self, errors: np.ndarray, steps: float) -> None:
        if len(errors) != len(self._low):
            return
        errors = np.where(np.isfinite(errors) & (errors > self._least), errors, 0.0)
        self._totals, self._peaks = self._totals + steps * errors, np.maximum(self._peaks, errors)

    @property
    def _least(self) -> np.ndarray:
        return _ROUNDING * np.maximum(abs(self._low), abs(self._high))

    @property
    def ranges(self) -> np.ndarray:
        """The range of each copy; infinite for one that hardly moves, so that its errors do not count."""
        ranges = self._high - self._low
        return np.where(ranges > 1e6 * self._least, ranges, np.inf)

    @property
    def total(self) -> float:
        """The largest sum of errors of any copy, as a share of its range."""
        return float((self._totals / self.ranges).max(initial=0.0))

    @property
    def peak(self) -> float:
        """The largest error of a single step in any copy, as a share of its range."""
        return float((self._peaks / self.ranges).max(initial=0.0))
