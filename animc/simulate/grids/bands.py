"""Steps a large grid in bands of rows, so that its arrays stay in the CPU's cache. No bit changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from animc.bind.physics.system import Grid
from animc.expr.derivatives import reads_elsewhere
from animc.expr.graph import Node, walk
from animc.expr.grids.stencils import stencil_of
from animc.expr.state import Slot, State

BAND_CELLS = 56_000
_LEAST_HEIGHT = 4  # of a band, in its margins


def margin_for(grid: Grid, equations: Sequence[tuple[Slot, Node]], stages: int) -> int | None:
    """How many rows away a step reads. None if it may read any, as a sum does."""
    held = [
        (slot, node) for entry in grid.held for slot, value in entry.values for node in (entry.where, value)
    ]
    nodes = walk(node for _, node in (*equations, *held))
    stencils = set(filter(stencil_of, nodes))
    if any(reads_elsewhere(n) and n.args and n.args[0].copies is grid.cells for n in set(nodes) - stencils):
        return None
    of_slots: dict[Slot, int] = {}
    for assigned in [equations, *([pair] for pair in held)] * stages:
        found: dict[Node, int] = {}
        for node in walk(node for _, node in assigned):
            reaches = [found[arg] for arg in node.args] or [
                of_slots.get(node.data, 0) if node.op == "slot" else 0
            ]
            if node in stencils:
                reaches.append(node.data[0].reach + max(reaches[: node.data[0].reading]))
            found[node] = max(reaches)
        of_slots |= {slot: max(found[node], of_slots.get(slot, 0)) for slot, node in assigned}
    return max(of_slots.values(), default=0)


class Bands:
    """Each band is stepped with a margin of rows on both sides, in which its errors stay."""

    def __init__(self, grid: Grid, margin: int) -> None:
        lattice = grid.lattice
        self._roster, self._size = grid.cells.roster_index, lattice.size
        self.finite: list[np.ndarray] = []  # the last results, if they were found so while in the cache
        self._arrays = [slot.index for slot in (grid.cells.index, *grid.variables)]
        count = max(1, min(lattice.size // BAND_CELLS, lattice.rows // max(1, _LEAST_HEIGHT * margin)))
        cuts = [lattice.rows * n // count * lattice.columns for n in range(count + 1)]
        # Of each: its cells, those that it reads, and its place among those.
        self._bands: list[tuple[slice, slice | np.ndarray, slice]] = []
        for start, stop in pairwise(cuts if count > 1 else ()):
            first, last = start - margin * lattice.columns, stop + margin * lattice.columns
            read: slice | np.ndarray = slice(max(first, 0), last)
            if lattice.boundary == "wrap" and (first < 0 or last > lattice.size):
                read = np.arange(first, last) % lattice.size
            else:
                first = max(first, 0)
            self._bands.append((slice(start, stop), read, slice(start - first, stop - first)))

    def __bool__(self) -> bool:
        return bool(self._bands)

    def stepped(self, state: State, step: Callable[[State], State], changed: Sequence[int]) -> State:
        """`changed` are the slots that `step` writes."""
        roster, is_finite = state[self._roster], True
        whole = {index: np.empty(self._size) for index in self._arrays if index in changed}
        for cells, read, own in self._bands:
            band, key = state[:], (cells.start, cells.stop, own.start, own.stop)
            band[self._roster] = roster.memo.get(key) or roster.memo.setdefault(key, roster[read])
            for index in self._arrays:
                band[index] = state[index][read]
            band = step(band)
            for index, array in whole.items():
                is_finite = is_finite and bool(np.isfinite(band[index][own]).all())
                array[cells] = band[index][own]
        self.finite = list(whole.values()) if is_finite else []
        for index in (self._roster, *self._arrays):
            band[index] = whole.get(index, state[index])
        return band
