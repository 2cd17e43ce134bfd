"""Reads a grid from outside: its value at a point, and the sum, mean, least or greatest of its cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from animc import portable_math
from animc.expr import stateful_ops
from animc.expr.graph import Node
from animc.expr.grids.lattice import Lattice, LatticeAxis, lines
from animc.expr.state import Numbers, Population, State


@dataclass(frozen=True)
class CellReduction:
    """The function of a node."""

    lattice: Lattice
    kind: str

    def of(self, node: Node, cells: Population) -> Node:
        return node.graph.node("stateful", (node,), (self, ()), reads=(cells.roster,))

    @property
    def gain(self) -> float:
        return float(self.lattice.size) if self.kind == "sum" else 1.0

    def __call__(self, _: State, values: Numbers) -> float:
        table = self.lattice.table(values)
        if self.kind in ("min", "max"):
            return float(table.min() if self.kind == "min" else table.max()) + 0.0
        return portable_math.total(table.reshape(-1)) / (self.lattice.size if self.kind == "mean" else 1)


def summary(name: str, node: Node, cells: Population) -> Iterator[tuple[str, Node]]:
    """The least, mean and greatest of a value of the cells, each with its heading."""
    for kind in ("min", "mean", "max"):
        yield f"{kind}({name})", stateful_ops.reduce(kind, stateful_ops.each(node, cells), cells, None)


def sample(lattice: Lattice, node: Node, point: Sequence[Node]) -> Node:
    """The value of the cells at a point, which may differ between copies, or the cells of another grid."""
    place = node.graph.combine("+", [point[0], point[-1]])  # only for its copies
    lifted = [node.graph.lift(part, place.copies) for part in point]
    return node.graph.node("stateful", (node, *lifted), (_sample, (lattice,)), place.copies, place.each)


@np.errstate(all="ignore")
def _sample(_: State, lattice: Lattice, values: Numbers, *point: Numbers) -> Numbers:
    """Linear between the centres of the cells. Outside the range it is as at the rim, unless that wraps."""
    table, wraps = lattice.table(values), lattice.boundary == "wrap"
    for axis in range(len(point)):
        table = _with_margins(table, axis, lattice.boundary)
    (column, across), *rest = (_place(axis, at, wraps) for axis, at in zip(lattice.axes, point, strict=True))
    row, up = rest[0] if rest else (0, None)

    def along(row: Numbers) -> Numbers:
        return table[row, column] + across * (table[row, column + 1] - table[row, column])

    found = along(row)
    if rest:
        found = found + up * (along(row + 1) - found)
    return found if np.ndim(found) else float(found)


def _place(axis: LatticeAxis, at: Numbers, wraps: bool) -> tuple[Numbers, Numbers]:
    """The cell before the coordinate, counted from the margin, and the share of the way to the next."""
    place = (at - axis.low) / axis.spacing
    place = (np.mod(place, axis.cells) if wraps else portable_math.clamp(place, 0.0, axis.cells)) + 0.5
    cell = np.fmax(place, 0.0).astype(np.intp)  # fmax gives nan a cell
    return cell, place - cell


def _with_margins(table: np.ndarray, axis: int, boundary: str) -> np.ndarray:
    """With one more cell at both ends. A slope goes on: the lesser of the last two, so that no jump does."""
    given = lines(table, axis)

    def beyond(ends: np.ndarray) -> np.ndarray:
        if len(ends) < 3 or boundary == "free":
            return ends[0]
        last, inner = ends[0] - ends[1], ends[1] - ends[2]
        slope = np.where(abs(last) < abs(inner), last, inner)
        return ends[0] + np.where(np.sign(last) == np.sign(inner), slope, 0.0)

    first, last = (given[-1], given[0]) if boundary == "wrap" else (beyond(given), beyond(given[::-1]))
    return np.concatenate([lines(first[None], axis), table, lines(last[None], axis)], axis=1 - axis)
