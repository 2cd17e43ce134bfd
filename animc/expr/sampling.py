"""Evaluates formulas of sample names, such as a curve's x, at many points at once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Population, Roster, Slot, State

_PAIRS = 1 << 20  # points times copies in one batch, for a formula that sums over copies at each point


class PointSampler:
    def __init__(self, nodes: Sequence[Node], samples: Population, slots: Mapping[str, Slot]) -> None:
        self._samples, self._slots = samples, slots
        self._program = Program([node.graph.lift(node, samples) for node in nodes])
        self.reads = frozenset(slot for node in nodes for slot in node.reads if slot.copies is not samples)
        self._populations = {slot.copies for slot in self.reads if slot.copies}

    def __call__(self, state: State, row: int, **names: np.ndarray) -> np.ndarray:
        """A row for each node and a column for each point; nan where it has no value.

        `row` is the entity's copy, and `names` are the points' coordinates, such as a curve's x.
        """
        count = len(next(iter(names.values())))
        batch = max(1, _PAIRS // max([16, *(copies.size(state) for copies in self._populations)]))
        results = np.empty((len(self._program.outputs), count))
        for start in range(0, count, batch):
            part = slice(start, start + batch)
            inside = self.state_at(state, row, **{name: column[part] for name, column in names.items()})
            for result, column in zip(results, self._program(inside), strict=True):
                result[part] = column
        return results

    def state_at(self, state: State, row: int, **names: np.ndarray) -> State:
        """A copy of the state that holds these points."""
        copies, state, size = self._samples.parent, list(state), len(next(iter(names.values())))
        serial = state[copies.roster.index].serial[row] if copies else np.uint64(0)
        # All points have their copy's serial, so that a random number is drawn once for the copy.
        state[self._samples.roster.index] = Roster(np.full(size, serial), np.full(size, row))
        state[self._samples.index.index] = np.zeros(size)
        for name, slot in self._slots.items():
            state[slot.index] = names[name]
        return state
