"""Formulas over the rows of a table: `run.F[i]`, a column as a list, and reductions such as `sum(run.F)`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import count as counter
from typing import Any

import numpy as np

from animc import limits, portable_math
from animc.bind.entity import Site
from animc.bind.scope import Namespace, Tabular
from animc.diagnostics import InputError
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.parser import Expr
from animc.expr.program import Program
from animc.expr.state import Slot, State
from animc.expr.values import Value, WrongKind

_OF_WHOLE_COLUMNS = ("sum", "mean", "min", "max", "len")


def table_of(tree: Expr, site: Site) -> Tabular | None:
    """The table, if the formula is one of its columns, such as run.F."""
    if tree.kind != "member" or tree.parts[0].kind != "name":
        return None
    found = site.scope.find(tree.parts[0].value)
    return found if isinstance(found, Tabular) else None


def column_named(tree: Expr, site: Site) -> np.ndarray | None:
    table = table_of(tree, site)
    return table.rows_of(tree.value) if table else None


def row_value(column: np.ndarray, index: Node) -> Node:
    if (row := index.constant) is None:
        return index.graph.call(operations.look_up, index, fixed=(tuple(column.tolist()),))
    if not 0 <= row < len(column):
        hint = f"they are numbered from 0 to {len(column) - 1}"
        raise WrongKind(f"this table has {len(column)} rows, so there is no row {row:g}", hint)
    if math.isnan(column[int(row)]):
        raise WrongKind(f"this column is empty in row {row:g}", "sum, mean, min and max skip empty cells")
    return index.graph.number(column[int(row)])


class _Row(Tabular):
    """What a table's name stands for in a reduction over its rows."""

    def __init__(self, table: Tabular, cell: Callable[[str], Node], inner: dict[int, Node | None]) -> None:
        self.name, self._table, self._cell = table.name, table, cell
        self.inner = inner  # the reductions inside this one, by the id of their argument

    def rows_of(self, name: str) -> np.ndarray:
        return self._table.rows_of(name)

    def member(self, name: str, site: Site) -> Value | Namespace:
        return self._cell(name)


def _columns_in(tree: Expr, site: Site) -> Iterator[Expr]:
    """But for those that are indexed, or taken whole by a call inside."""
    if table_of(tree, site):
        yield tree
    elif tree.kind == "index" and table_of(tree.parts[0], site):
        yield from _columns_in(tree.parts[1], site)
    elif not (tree.kind == "call" and tree.value in _OF_WHOLE_COLUMNS and len(tree.parts) == 1):
        for part in tree.parts:
            yield from _columns_in(part, site)


def over_rows(kind: str, argument: Expr, site: Site, bind: Callable[[Site], Any]) -> Node | None:
    """The reduction over the rows that have each column used. `bind` binds the argument at a site.

    None if the argument names no column, or is a list: in `max([run.h, 0])` the column is read at t.
    """
    named = list(_columns_in(argument, site))
    names = list(dict.fromkeys(part.parts[0].value for part in named))
    if not names:
        return None
    # A reduction inside another is the same for each row of that one.
    around = site.scope.names.get(names[0])
    known = around.inner if isinstance(around, _Row) else {}
    if id(argument) not in known:
        inner: dict[int, Node | None] = {}
        trial = {name: _Row(site.scope.find(name), lambda _: site.graph.t, inner) for name in names}
        is_number = isinstance(bind(replace(site, scope=site.scope.inner(trial), draws=counter())), Node)
        known[id(argument)] = _over_rows(kind, named, names, site, bind, inner) if is_number else None
    return known[id(argument)]


def _over_rows(
    kind: str,
    named: list[Expr],
    names: list[str],
    site: Site,
    bind: Callable[[Site], Any],
    inner: dict[int, Node | None],
) -> Node:
    if names[1:]:
        hint = f"for tables whose rows match, write {kind}(a.x[i] * b.y[i] for i in range(len(a.x)))"
        raise WrongKind(f'this {kind} mixes the rows of "{names[0]}" and of "{names[1]}"', hint)
    table, graph = site.scope.find(names[0]), site.graph
    columns = {part.value: table.rows_of(part.value) for part in named}
    filled = ~np.isnan(list(columns.values())).any(axis=0)
    columns, count = {name: column[filled] for name, column in columns.items()}, int(filled.sum())
    if not count:
        raise WrongKind(f'no row of "{table.name}" has a number in each column used')

    def in_row(cell: Callable[[str], Node]) -> Node:
        return bind(replace(site, scope=site.scope.inner({names[0]: _Row(table, cell, inner)})))

    rows = graph.population(table.name, None, dynamic=True, sampled=True)
    slots = {name: graph.slot(name, rows) for name in columns}
    with suppress(InputError, WrongKind):  # such as for copies; a true mistake is met again below
        node = in_row(lambda name: graph.read(slots[name]))
        if node.reads <= {*slots.values()}:
            values = evaluated([node], {slots[name]: columns[name] for name in columns}, count)[0]
            if math.isfinite(result := _reduced(kind, values)):
                return graph.number(result)
    hint = f"over more rows, {kind} can use only columns and params, and must be finite in each row"
    limits.require_within(count, limits.CHANGING_ROWS, "rows in a formula that changes", graph.span, hint)

    def cell(row: int, name: str) -> Node:
        return graph.number(columns[name][row])

    terms = [in_row(partial(cell, row)) for row in range(count)]
    joined = reduce(lambda one, other: one.apply(operations.REDUCED_BY[kind], other), terms)
    return joined / count if kind == "mean" else joined


def _reduced(kind: str, values: np.ndarray) -> float:
    if not np.isfinite(values).all():
        return math.nan
    if kind in ("min", "max"):
        return float(values.min() if kind == "min" else values.max())
    return float(portable_math.total(values)) / (len(values) if kind == "mean" else 1)


def evaluated(nodes: list[Node], columns: dict[Slot, np.ndarray], count: int) -> list[np.ndarray]:
    """Formulas of columns, in each of so many rows. One of the columns may be that of t."""
    program = Program(nodes, own_clocks=True, remember=False)
    return [value + np.zeros(count) for value in program(state_of(nodes[0], columns))]


def state_of(node: Node, columns: dict[Slot, np.ndarray]) -> State:
    state: State = [math.nan] * len(node.graph.slots)
    for slot, column in columns.items():
        state[slot.index] = column
    return state
