"""A law between many single things, worked out for all pairs at once.

Written out, 100 bodies that attract each other are 100,000 nodes. Here one node computes every term with
numpy, and one more for each body adds up its own. The bits are those of the written-out sum, which
`written_out` gives to whatever must see the single operations.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.expr.graph import Node
from animc.expr.loops.body import LoopBody
from animc.expr.state import Numbers
from animc.immutable import immutable


class _Terms:
    """The value of a table's node, which only `_added` reads."""

    def __init__(self, terms: np.ndarray) -> None:
        self.terms = terms  # by output of the law, column and row
        # By output and row. One sum of all rows is quicker, where it starts at 0 and takes every column.
        self.totals = terms.cumsum(axis=1)[:, -1].tolist() if terms.ndim == 3 else []
        self.columns = terms.shape[1]


@immutable()
class _Table:
    """Its arguments are the values of each row, those of each column, and then the shared ones."""

    law: LoopBody  # of the values of one row, those of one column and the shared ones
    diagonal: tuple[int, ...]  # for each row, the column that is the same thing
    columns: int
    per_row: int
    per_column: int

    @property
    def stops(self) -> tuple[int, int]:
        rows = len(self.diagonal) * self.per_row
        return rows, rows + self.columns * self.per_column

    @np.errstate(all="ignore")
    def __call__(self, *args: Numbers) -> _Terms:
        values = np.array(args if set(map(type, args)) == {float} else np.broadcast_arrays(*args))
        (middle, stop), rows, samples = self.stops, len(self.diagonal), values.shape[1:]
        own = values[:middle].reshape(1, rows, self.per_row, *samples)
        other = values[middle:stop].reshape(self.columns, 1, self.per_column, *samples)
        inputs = (*np.moveaxis(own, 2, 0).copy(), *np.moveaxis(other, 2, 0), *args[stop:])
        terms = np.array(self.law.on_arrays(*inputs))
        terms[:, self.diagonal, range(rows)] = -0.0  # adding this changes no number, not even a zero's sign
        return _Terms(terms)


class PairSum(NamedTuple):
    """The terms of one row of a table, in a range of its columns."""

    table: Node
    row: int
    first: int
    stop: int

    def added_to(self, starts: Sequence[Node]) -> list[Node]:
        """For each output of the law, a start with the terms added in turn."""
        return [
            start.graph.call(_added, start, self.table, fixed=(output, self.row, self.first, self.stop))
            for output, start in enumerate(starts)
        ]

    def terms(self) -> list[list[Node]]:
        """The law's outputs for each column, written out."""
        graph, args, table = self.table.graph, self.table.args, self.table.data[0]
        (middle, stop), width = table.stops, table.per_column
        own = args[self.row * table.per_row :][: table.per_row]
        outer, graph.origin = graph.origin, self.table.origin
        try:
            return [
                table.law.applied(*own, *args[middle + width * column :][:width], *args[stop:])
                for column in range(self.first, self.stop)
                if column != table.diagonal[self.row]
            ]
        finally:
            graph.origin = outer


def pair_table(
    law: LoopBody,
    rows: Sequence[Sequence[Node]],
    columns: Sequence[Sequence[Node]],
    shared: Sequence[Node],
    diagonal: Sequence[int],
) -> Node:
    """A node for `PairSum`. `diagonal` has the column that each row leaves out, as it is the same thing."""
    table = _Table(law, tuple(diagonal), len(columns), len(rows[0]), len(columns[0]))
    args = [node for nodes in (*rows, *columns, shared) for node in nodes]
    return args[0].graph.combine("call", args, (table, ()))


def _added(output: int, row: int, first: int, stop: int, start: Numbers, table: _Terms) -> Numbers:
    is_single = table.totals and type(start) is float
    if is_single and not start and stop - first == table.columns:
        return table.totals[output][row]
    own = table.terms[output, first:stop, row]
    with np.errstate(all="ignore"):
        for term in own.tolist() if is_single else own:
            start = start + term
    return start


def is_tabulated(node: Node) -> bool:
    """Whether it is a table, or a sum of a table's terms."""
    return node.op == "call" and (node.data[0] is _added or isinstance(node.data[0], _Table))


def written_out(node: Node) -> Node:
    """A sum of a table's terms, as single operations."""
    (total, table), (output, *place) = node.args, node.data[1]
    for term in PairSum(table, *place).terms():
        total += term[output]
    return total
