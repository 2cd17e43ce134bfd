"""One step of RK4 for an island with grids, with their fixed cells held at every stage."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from animc.bind.physics.system import Grid, HeldCells
from animc.expr.derivatives import reads_elsewhere
from animc.expr.graph import Node, walk
from animc.expr.program import Program, is_finite
from animc.expr.state import Numbers, Slot, State, T
from animc.simulate.grids.bands import BAND_CELLS, Bands, margin_for
from animc.simulate.ode.clock_batching import at_time


class _Holder:
    """One entry of `fixed`."""

    def __init__(self, grid: Grid, held: HeldCells) -> None:
        self._roster, self._moves = grid.cells.roster_index, held.where.varies
        self._where = Program([held.where])
        self.indices = [slot.index for slot, _ in held.values]
        self._values = Program([node for _, node in held.values])
        # Values that change are worked out for the held cells alone, unless they read other cells.
        nodes = walk(self._values.outputs)
        is_local = not (self._moves or any(map(reads_elsewhere, nodes)))
        reads = {slot.index for node in nodes for slot in node.reads if slot.copies is grid.cells}
        self._narrows = is_local and any(node.copies and node.varies for node in nodes)
        self._arrays = sorted(reads - {self._roster})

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
        for index, value in zip(self.indices, self._values_in(cells, state), strict=True):
            state[index][cells] = value

    def _values_in(self, cells: np.ndarray, state: State) -> Sequence[Numbers]:
        if not self._narrows:
            return [value[cells] if isinstance(value, np.ndarray) else value for value in self._values(state)]
        part, roster, key = state[:], state[self._roster], ("roster", *self._where.outputs)
        part[self._roster] = roster.memo.get(key) or roster.memo.setdefault(key, roster[cells])
        for index in self._arrays:
            part[index] = state[index][cells]
        return self._values(part)

    def require_finite(self, state: State) -> None:
        chosen = self._where.checked(state)[0] != 0
        for node in self._values.outputs:
            Program([node]).checked(state, chosen if node.copies else bool(np.any(chosen)))


class GridScheme:
    def __init__(self, equations: Sequence[tuple[Slot, Node]], grids: Sequence[Grid]) -> None:
        self._indices = [slot.index for slot, _ in equations]
        scaled = [_factored(node.graph.lift(node, slot.copies)) for slot, node in equations]
        self._factors, self._slopes = [factor for factor, _ in scaled], Program([node for _, node in scaled])
        self._holders = [_Holder(grid, held) for grid in grids for held in grid.held]
        self._held = sorted({index for holder in self._holders for index in holder.indices})
        self._changed = sorted({*self._indices, *self._held})  # the slots that a step writes
        is_large = len(grids) == 1 and grids[0].lattice.size >= 2 * BAND_CELLS
        margin = margin_for(grids[0], equations, stages=4) if is_large else None
        self._bands = None if margin is None else Bands(grids[0], margin)

    def held(self, state: State, fresh: Sequence[int] = ()) -> State:
        """The state with the fixed cells at their values. Only the `fresh` arrays are changed in place."""
        state = state[:]
        for index in self._held:
            if index not in fresh:
                state[index] = state[index].copy()
        for holder in self._holders:
            holder.hold(state)
        return state

    def step(self, state: State, h: float) -> State:
        if self._bands:
            return self._bands.stepped(state, partial(self._rk4, h=h), self._changed)
        return self._rk4(state, h)

    def _rk4(self, state: State, h: float) -> State:
        slopes = self._slopes.run
        first = slopes(state)
        second = slopes(self._moved(state, h / 2, h / 2, first))
        third = slopes(self._moved(state, h / 2, h / 2, second))
        fourth = slopes(self._moved(state, h, h, third))
        return self._moved(state, h, h / 6, map(_weighted, first, second, third, fourth))

    def _moved(self, state: State, h: float, factor: float, slopes: Iterable[Numbers]) -> State:
        stage = at_time(state, state[T] + h)
        for index, slope, own in zip(self._indices, slopes, self._factors, strict=True):
            value = slope * (factor * own)
            value += state[index]
            stage[index] = value
        return self.held(stage, self._indices) if self._holders else stage

    def is_finite(self, state: State) -> bool:
        known = set(map(id, self._bands.finite)) if self._bands else set()
        return all(id(state[index]) in known or is_finite(state[index]) for index in self._changed)

    def require_finite(self, state: State, h: float) -> None:
        """Raises the error of the first formula that has no value in a step from this state."""
        for holder in self._holders:
            holder.require_finite(state)
        for share in (0.5, 1.0):
            stage = self._moved(state, share * h, share * h, self._slopes.checked(state))
            for holder in self._holders:
                holder.require_finite(stage)
            self._slopes.checked(stage)


def _factored(node: Node) -> tuple[float, Node]:
    """A constant factor and the rest. It is multiplied into the step, which spares a pass over the cells."""
    for factor, rest in (node.args, node.args[::-1]) if node.op == "*" else ():
        if factor.constant is not None:
            return factor.constant, rest
    return 1.0, node


def _weighted(first: Numbers, second: Numbers, third: Numbers, fourth: Numbers) -> Numbers:
    total = second + third
    total *= 2.0
    total += first
    total += fourth
    return total
