"""Evaluates bound values to plain numbers, at one instant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from animc.bind.entity import BoundRecord, Entity
from animc.expr.graph import Node
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.program import Program
from animc.expr.state import Numbers, Population, State
from animc.expr.values import Color, GradientNodes, Text, Value, nodes_of
from animc.scenegraph.paints import GradientValue
from animc.schema.keys import Properties
from animc.schema.spec import Spec


class Evaluator:
    """Evaluates named values. Points and colours come as tuples, and text as the number of its template.

    They keep their order. With `copies`, a number is a float where it is the same for all, or else an array.
    """

    def __init__(self, values: Mapping[str, Value], copies: Population | None = None) -> None:
        self._fixed: dict[str, Any] = {}
        self._changing: dict[str, Value] = {}
        for name, value in values.items():
            name = str(name)  # a dict with only plain strings as keys is quicker
            if all(node.op == "constant" for node in nodes_of(value)):
                self._fixed[name] = _rebuilt(value, (node.data for node in nodes_of(value)))
            else:
                self._fixed[name] = None  # holds its place in the order
                self._changing[name] = value
        nodes = [node for value in self._changing.values() for node in nodes_of(value)]
        self._program = Program([node.graph.lift(node, copies) for node in nodes])

    def __call__(self, state: State, rows: Numbers = True) -> dict[str, Any]:
        """A value that is not finite is an error, but only in the `rows` that count."""
        if not self._changing:
            return self._fixed
        numbers = iter(self._program.checked(state, rows))
        return self._fixed | {name: _rebuilt(value, numbers) for name, value in self._changing.items()}


def _rebuilt(value: Value, numbers: Iterator[Numbers]) -> Any:
    """A value of the same shape, with the next numbers in place of its nodes."""
    if isinstance(value, Node | Text):
        return next(numbers)
    if isinstance(value, Complex):
        return next(numbers), next(numbers)
    if isinstance(value, GradientNodes):
        return GradientValue(_rebuilt(value.colors, numbers), next(numbers), value.radial)
    return tuple(_rebuilt(item, numbers) for item in (value.channels if isinstance(value, Color) else value))


def row_around(copies: Population | None, outer: Population | None, state: State, row: int) -> int:
    """The row of the outer copy, such as a panel's, that one of these copies lies in."""
    return int(copies.rows_in(outer, state)[row]) if copies and outer else 0


def of_rows(value: Any, rows: Any) -> Any:
    """Selects from an Evaluator's result: one row as floats, or a slice of rows."""
    if isinstance(value, np.ndarray):
        return value.item(rows) if isinstance(rows, int) else value[rows]
    if isinstance(value, dict):
        return {name: of_rows(item, rows) for name, item in value.items()}
    if isinstance(value, GradientValue):
        return GradientValue(of_rows(value.colors, rows), of_rows(value.angle, rows), value.radial)
    return tuple(of_rows(item, rows) for item in value) if isinstance(value, tuple) else value


def properties_of(record: BoundRecord[Spec], state: State) -> Properties:
    """All the keys of a record that has no copies, for a single use."""
    return Evaluator(record.values.by_name())(state)


def is_changing(entity: Entity, nodes: Iterable[Node]) -> bool:
    """Whether the nodes can differ between two frames that draw the same copy with the same transform."""
    reads = {slot for node in nodes for slot in node.reads} - {*entity.space.px_slots}
    return any(
        slot.varies or (slot.copies and slot.copies.dynamic)
        for slot in reads
        if not (slot.copies and slot.copies is entity.samples)
    )
