"""Stencils: the linear operations that read nearby cells, such as `laplace`."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from animc.expr.graph import Node
from animc.expr.grids.lattice import Lattice, lines
from animc.expr.state import Numbers, Population, State


@dataclass(frozen=True)
class Stencil:
    """The function of a node. Equal stencils of one value are one node."""

    lattice: Lattice

    def __call__(self, state: State, *values: Numbers) -> np.ndarray:
        return self.applied(self.lattice.table(values[0])).reshape(-1)

    def of(self, node: Node, cells: Population, *factors: Node) -> Node:
        graph = node.graph
        values = [part if part.copies else part + 0 * graph.read(cells.index) for part in (node, *factors)]
        return graph.combine("stateful", values, (self, ()), cells, (cells.roster,))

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

    @property
    def reading(self) -> int:
        """How many of its first arguments it reads in other cells."""
        return 1

    def _past_rim(self, given: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The lines before the first and after the last. With `zero`, the rim lies halfway to those."""
        if self.lattice.boundary == "zero":
            return -given[0], -given[-1]
        return (given[-1], given[0]) if self.lattice.boundary == "wrap" else (given[0], given[-1])

    def _both_sides(self, table: np.ndarray, axis: int, join: np.ufunc) -> np.ndarray:
        """`join` of the next cell and the one before."""
        result, step = np.empty(table.shape), table.shape[1] if axis else 1
        flat = table.reshape(-1)  # one run is quickest; it is wrong only at the rims
        join(flat[2 * step :], flat[: max(0, len(flat) - 2 * step)], out=result.reshape(-1)[step:-step])
        given, joined = lines(table, axis), lines(result, axis)
        before, after = self._past_rim(given)
        if len(given) == 1:
            joined[0] = join(after, before)
        else:
            joined[0], joined[-1] = join(given[1], before), join(after, given[-2])
        return result


def stencil_of(node: Node) -> Stencil | None:
    return node.data[0] if node.op == "stateful" and isinstance(node.data[0], Stencil) else None


class Laplace(Stencil):
    def applied(self, table: np.ndarray) -> np.ndarray:
        """The mean of the neighbours less the cell, all in one array, as memory is what takes the time."""
        result, weights = self._both_sides(table, 0, np.add), self._weights()
        if weights[1:]:
            if weights[0] != weights[1]:
                result *= weights[0] / weights[1]
            before, after = self._past_rim(table)
            result[1:] += table[:-1]
            result[0] += before
            result[:-1] += table[1:]
            result[-1] += after
        total = 2 * math.fsum(weights)
        result *= weights[-1] / total
        result -= table
        result *= total
        return result

    def _weights(self) -> list[float]:
        return [1 / (axis.spacing * axis.spacing) for axis in self.lattice.axes]

    @property
    def gain(self) -> float:
        return 4 * math.fsum(self._weights())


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
class Conduction(Stencil):
    """The slope of k times the slope of u, along one axis, from what flows between adjacent cells.

    Two central differences would skip every other cell, and let the wrong amount through the rim.
    """

    axis: int

    def __call__(self, state: State, *values: Numbers) -> np.ndarray:
        """The values are u and k."""
        u, k = (lines(self.lattice.table(value), self.axis) for value in values)
        before, after = self._past_rim(u)
        outer = (k[-1:], k[:1]) if self.lattice.boundary == "wrap" else (k[:1], k[-1:])
        k = np.concatenate([outer[0], k, outer[1]])
        flow = np.diff(u, axis=0, prepend=before[None], append=after[None]) * (k[1:] + k[:-1])
        return lines(np.diff(flow, axis=0) * (self.gain / 8), self.axis).reshape(-1)

    @property
    def gain(self) -> float:
        """For k = 1."""
        spacing = self.lattice.axes[self.axis].spacing
        return 4 / (spacing * spacing)

    @property
    def reading(self) -> int:
        return 2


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
