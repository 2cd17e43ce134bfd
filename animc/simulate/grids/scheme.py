"""One step of RK4 for an island with grids, with their fixed cells held at every stage."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc.bind.physics.system import Grid, HeldCells
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Numbers, Slot, State, T
from animc.simulate.ode.clock_batching import at_time


class _Holder:
    """One entry of `fixed`."""

    def __init__(self, grid: Grid, held: HeldCells) -> None:
        self._roster, self._moves = grid.cells.roster_index, held.where.varies
        self._where = Program([held.where])
        self.indices = [slot.index for slot, _ in held.values]
        self._values = Program([node for _, node in held.values])

    def cells(self, state: State) -> np.ndarray:
        roster = state[self._roster]
        found = roster.memo.get(self._where.outputs)
        if found is None:
            found = np.broadcast_to(self._where.checked(state)[0] != 0, len(roster.serial)).nonzero()[0]
            if not self._moves:
                roster.memo[self._where.outputs] = found
        return found

    def hold(self, state: State) -> None:
        cells = self.cells(state)
        values = [value[cells] if isinstance(value, np.ndarray) else value for value in self._values(state)]
        for index, value in zip(self.indices, values, strict=True):
            state[index][cells] = value

    def require_finite(self, state: State) -> None:
        chosen = self._where.checked(state)[0] != 0
        for node in self._values.outputs:
            Program([node]).checked(state, chosen if node.copies else bool(np.any(chosen)))


class GridScheme:
    def __init__(self, equations: Sequence[tuple[Slot, Node]], grids: Sequence[Grid]) -> None:
        self._indices = [slot.index for slot, _ in equations]
        self._slopes = Program([node.graph.lift(node, slot.copies) for slot, node in equations])
        self._holders = [_Holder(grid, held) for grid in grids for held in grid.held]
        self._held = sorted({index for holder in self._holders for index in holder.indices})
        self.changed = sorted({*self._indices, *self._held})  # the slots that a step writes

    def held(self, state: State, fresh: Sequence[int] = ()) -> State:
        """The state with the fixed cells at their values. It writes into the `fresh` arrays, and no others."""
        state = state[:]
        for index in self._held:
            if index not in fresh:
                state[index] = state[index].copy()
        for holder in self._holders:
            holder.hold(state)
        return state

    def step(self, state: State, h: float) -> State:
        slopes = self._slopes.run
        first = slopes(state)
        second = slopes(self._moved(state, h / 2, h / 2, first))
        third = slopes(self._moved(state, h / 2, h / 2, second))
        fourth = slopes(self._moved(state, h, h, third))
        return self._moved(state, h, h / 6, list(map(_weighted, first, second, third, fourth)))

    def _moved(self, state: State, h: float, factor: float, slopes: Sequence[Numbers]) -> State:
        stage = at_time(state, state[T] + h)
        for index, slope in zip(self._indices, slopes, strict=True):
            value = slope * factor
            value += state[index]
            stage[index] = value
        return self.held(stage, self._indices) if self._holders else stage

    def require_finite(self, state: State, h: float) -> None:
        """Raises the error of the first formula that has no value in a step from this state."""
        for holder in self._holders:
            holder.require_finite(state)
        for share in (0.5, 1.0):
            stage = self._moved(state, share * h, share * h, self._slopes.checked(state))
            for holder in self._holders:
                holder.require_finite(stage)
            self._slopes.checked(stage)


def _weighted(first: Numbers, second: Numbers, third: Numbers, fourth: Numbers) -> Numbers:
    total = second + third
    total *= 2.0
    total += first
    total += fourth
    return total
