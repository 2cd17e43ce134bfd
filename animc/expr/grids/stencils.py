"""Stencils: the linear operations that read nearby cells, such as `laplace`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from animc.expr.graph import Node
from animc.expr.grids.lattice import Lattice, lines
from animc.expr.state import Numbers, Population, State

_ABSORBING_GAIN = 1.5  # allows for what `absorption.py` adds at the rim


@dataclass(frozen=True)
class Stencil:
    """The function of a node. Equal stencils of one value are one node."""

    lattice: Lattice

    def __call__(self, _: State, values: Numbers) -> np.ndarray:
        return self.applied(self.lattice.table(values)).reshape(-1)

    def of(self, node: Node, cells: Population) -> Node:
        return node.graph.combine("stateful", [node], (self, ()), cells, (cells.roster,))

    def applied(self, table: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    @property
    def gain(self) -> float:
        """The most by which it can magnify a pattern of values."""
        return 1.0

    @property
    def weight(self) -> float:
        """What it makes of a value that is 1 everywhere."""
        return 0.0

    @property
    def reach(self) -> int:
        """How many rows away it reads."""
        return 1

    def _both_sides(self, table: np.ndarray, axis: int, join: np.ufunc) -> np.ndarray:
        """`join` of the next cell and the one before. `zero` mirrors with the other sign, to 0 at the rim."""
        result, step = np.empty(table.shape), table.shape[1] if axis else 1
        flat = table.reshape(-1)  # one run is quickest; it is wrong only at the rims
        join(flat[2 * step :], flat[: max(0, len(flat) - 2 * step)], out=result.reshape(-1)[step:-step])
        given, joined, boundary = lines(table, axis), lines(result, axis), self.lattice.boundary
        before, after = (given[-1], given[0]) if boundary == "wrap" else (given[0], given[-1])
        if boundary == "zero":
            before, after = -before, -after
        if len(given) == 1:
            joined[0] = join(after, before)
        else:
            joined[0], joined[-1] = join(given[1], before), join(after, given[-2])
        return result


class Laplace(Stencil):
    def applied(self, table: np.ndarray) -> np.ndarray:
        twice, parts = table + table, []
        for number, axis in enumerate(self.lattice.axes):
            part = self._both_sides(table, number, np.add)
            part -= twice
            part *= 1 / (axis.spacing * axis.spacing)
            parts.append(part)
        return np.add(*parts, out=parts[0]) if parts[1:] else parts[0]

    @property
    def gain(self) -> float:
        gain = 0.0
        for axis in self.lattice.axes:
            gain += 4 / (axis.spacing * axis.spacing)
        return gain * (_ABSORBING_GAIN if self.lattice.boundary == "absorb" else 1.0)


@dataclass(frozen=True)
class CentralDifference(Stencil):
    """One part of `gradient`."""

    axis: int

    def applied(self, table: np.ndarray) -> np.ndarray:
        result = self._both_sides(table, self.axis, np.subtract)
        result *= self.gain / 2
        return result

    @property
    def gain(self) -> float:
        return 1 / self.lattice.axes[self.axis].spacing


@dataclass(frozen=True)
class Shift(Stencil):
    offsets: tuple[int, ...]  # in columns and rows

    def applied(self, table: np.ndarray) -> np.ndarray:
        for axis, offset in enumerate(self.offsets):
            table = _shifted(table, axis, offset, self.lattice.boundary)
        return table

    @property
    def weight(self) -> float:
        return 1.0

    @property
    def reach(self) -> int:
        return abs(self.offsets[-1])


class Neighbors(Stencil):
    def applied(self, table: np.ndarray) -> np.ndarray:
        boundary = self.lattice.boundary
        beside = _shifted(table, 0, -1, boundary) + _shifted(table, 0, 1, boundary)
        if len(self.lattice.axes) == 1:
            return beside
        three = beside + table
        return beside + (_shifted(three, 1, -1, boundary) + _shifted(three, 1, 1, boundary))

    @property
    def gain(self) -> float:
        return 2.0 if len(self.lattice.axes) == 1 else 8.0

    @property
    def weight(self) -> float:
        return self.gain


def _shifted(table: np.ndarray, axis: int, offset: int, boundary: str) -> np.ndarray:
    """Each cell's value from `offset` cells further on. Past the rim, `zero` has 0 and `free` the last."""
    if not offset:
        return table
    count = table.shape[1 - axis]
    wanted = np.arange(count) + offset
    found = wanted % count if boundary == "wrap" else wanted.clip(0, count - 1)
    result = table.take(found, axis=1 - axis)
    if boundary == "zero":
        lines(result, axis)[wanted != found] = 0.0
    return result
