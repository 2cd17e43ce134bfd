"""Errors of copies that never meet, each against its own range, so that a large one hides no small one."""

from __future__ import annotations

import numpy as np

from animc.expr.graph import walk
from animc.expr.state import State
from animc.simulate.ode.continuous_step import ContinuousStepper

_ROUNDING = 1e-13  # of a value


class CopyErrors:
    """For one variable."""

    def __init__(self, index: int, state: State) -> None:
        self._index = index
        self._low = self._high = state[index]
        self._totals = self._peaks = np.zeros(len(state[index]))

    @staticmethod
    def of(stepper: ContinuousStepper, state: State) -> dict[int, CopyErrors]:
        """By the variable's place. Copies that read each other, or come and go, share one range."""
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
        """Endless for a copy that hardly moves."""
        ranges = self._high - self._low
        return np.where(ranges > 1e6 * self._least, ranges, np.inf)

    @property
    def total(self) -> float:
        """As a share of the worst copy's range, like `peak`."""
        return float((self._totals / self.ranges).max(initial=0.0))

    @property
    def peak(self) -> float:
        return float((self._peaks / self.ranges).max(initial=0.0))
