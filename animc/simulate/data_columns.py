"""Samples formulas over a run as a table of numbers, for `animc data` and `Scene.data`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from animc.bind.formulas.references import own_value
from animc.bind.plan import Plan
from animc.diagnostics import InputError
from animc.expr import stateful_ops
from animc.expr.graph import Node
from animc.expr.grids.readings import summary
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.program import Program
from animc.expr.state import Population, State
from animc.expr.values import Color, Text, Value, item_suffixes, nodes_of
from animc.simulate.run import Run


class DataColumns:
    """The columns for some formulas, or without any, for all variables. Each copy gets its own column."""

    def __init__(self, plan: Plan, formulas: Sequence[str] = ()) -> None:
        self.values: list[tuple[str, Value]] = [(text, plan.formula(text)) for text in formulas] or list(
            _all_state(plan)
        )
        for text, value in self.values:
            if isinstance(value, Text):
                raise InputError(f'"{text}" is text, and data are numbers')
            if any(node.each and node.each.dynamic for node in nodes_of(value)):
                hint = f"ask for mean({text}), or for one copy, as in name[0].x"
                raise InputError(
                    f'"{text}" has no fixed number of columns, as its copies come and go', hint=hint
                )
        self._program = Program([node for _, value in self.values for node in nodes_of(value)])

    def names(self, run: Run) -> list[str]:
        state = run.at(0.0)
        return [
            _of_copy(text + suffix, node.each, row) if node.each else text + suffix
            for text, value in self.values
            for suffix, node in _parts(value, run.plan.binding.has_depth)
            for row in (_copy_numbers(node.each, state) if node.each else [""])
        ]

    def rows(self, run: Run, times: Iterable[float]) -> Iterator[list[float]]:
        for t in times:
            row = [t]
            for value in self._program.checked(run.at(t)):
                row += [value] if isinstance(value, float) else value[:, 0].tolist()
            yield row

    def arrays(self, run: Run, times: Sequence[float]) -> dict[str, np.ndarray]:
        """An array for each formula, with axes for time, for any copies, and for a point's parts."""
        table, state = np.array(list(self.rows(run, times))).reshape(len(times), -1), run.at(0.0)
        arrays, left = {"t": table[:, 0]}, 1
        for text, value in self.values:
            parts = []
            for node in nodes_of(value):
                width = node.each.size(state) if node.each else 1
                parts.append(table[:, left : left + width] if node.each else table[:, left])
                left += width
            if len({part.ndim for part in parts}) > 1:
                parts = list(np.broadcast_arrays(*(part.reshape(len(times), -1) for part in parts)))
            if isinstance(value, Complex):
                arrays[text] = parts[0] + 1j * parts[1]
            else:
                arrays[text] = parts[0] if isinstance(value, Node) else np.stack(parts, axis=-1)
        return arrays


def _all_state(plan: Plan) -> Iterator[tuple[str, Value]]:
    """The name and value of each variable. Copies that come and go give their count, and cells a summary."""
    system, graph = plan.binding.system, plan.binding.graph
    for slot in system.shown:
        if slot.copies is None:
            yield slot.name, graph.read(slot)
        elif slot.copies.is_grid:
            yield from summary(slot.name, graph.read(slot), slot.copies)
        elif not slot.copies.dynamic:
            yield slot.name, stateful_ops.each(graph.read(slot), slot.copies)
    for part in (one for one in plan.scene.subtree() if one.spec.is_circuit_part and one.id):
        for name in ("current", "voltage"):
            node = own_value(part, name)
            assert isinstance(node, Node)
            yield f"{part.name}.{name}", stateful_ops.each(node, part.copies) if part.copies else node
    for copies in system.copies:
        if copies.population.dynamic:
            yield (
                f"{copies.population.name}.count",
                stateful_ops.reduce("sum", graph.number(1), copies.population, None),
            )


def _parts(value: Value, in_space: bool) -> Iterator[tuple[str, Node]]:
    """Each node of a value with the suffix of its column, such as ".x"."""
    for place, (node, of_item) in enumerate(
        zip(nodes_of(value), item_suffixes(value, in_space), strict=True)
    ):
        if isinstance(value, Node):
            yield "", node
        elif isinstance(value, Complex):
            yield (".re", ".im")[place], node
        elif isinstance(value, Color):
            yield f".{'rgba'[place]}", node
        else:
            yield of_item, node


def _copy_numbers(copies: Population, state: State) -> list[str]:
    """The subscript of each copy, such as "[2][0]", outermost first."""
    indices = [state[outer.index.index][copies.rows_in(outer, state)] for outer in copies.lineage()]
    return ["".join(f"[{index:.0f}]" for index in reversed(row)) for row in zip(*indices, strict=True)]


def _of_copy(text: str, copies: Population, number: str) -> str:
    """The column name for one copy: "ball.x" and "[2]" give "ball[2].x"."""
    owner = f"{copies.name}."
    return f"{copies.name}{number}.{text.removeprefix(owner)}" if text.startswith(owner) else text + number
