"""Evaluates the formulas of a curve or a field at many points at once."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.properties import is_changing
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Roster, State

_PAIRS = 1 << 20  # points times copies in one batch, for a formula that sums over copies at each point


class FieldSampler:
    def __init__(self, entity: Entity, nodes: Sequence[Node]) -> None:
        assert entity.samples
        self._entity, self._samples = entity, entity.samples
        self._program = Program([node.graph.lift(node, entity.samples) for node in nodes])
        reads = {slot for node in nodes for slot in node.reads if slot.copies is not entity.samples}
        self._populations = {slot.copies for slot in reads if slot.copies}
        self.changing = is_changing(entity, nodes)

    def __call__(self, state: State, row: int, **names: np.ndarray) -> np.ndarray:
        """A row for each node and a column for each point; nan where it has no value.

        `row` is the entity's copy, and `names` are the points' coordinates, such as a curve's x.
        """
        count = len(next(iter(names.values())))
        batch = max(1, _PAIRS // max([16, *(copies.size(state) for copies in self._populations)]))
        results = np.empty((len(self._program.outputs), count))
        copies, state = self._entity.copies, list(state)
        serial = state[copies.roster.index].serial[row] if copies else np.uint64(0)
        for start in range(0, count, batch):
            part = slice(start, min(start + batch, count))
            size = part.stop - start
            # All points have their copy's serial, so that a random number is drawn once for the copy.
            state[self._samples.roster.index] = Roster(np.full(size, serial), np.full(size, row))
            state[self._samples.index.index] = np.zeros(size)
            for name, slot in self._entity.sample_slots.items():
                state[slot.index] = names[name][part]
            for result, column in zip(results, self._program(state), strict=True):
                result[part] = column
        return results
