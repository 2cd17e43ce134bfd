"""Results that may not exist. They are then nan, and the error for using one says why."""

from __future__ import annotations

import math

from animc.expr.graph import Node


def no_value(cause: str, hint: str, place: object) -> float:
    """`not_finite` reads the cause and the hint. `place` keeps the nodes of two formulas apart."""
    return math.nan


def undefined_if(missing: Node, values: tuple[Node, ...], cause: str, hint: str) -> tuple[Node, ...]:
    graph = missing.graph
    nothing = graph.node("call", (), (no_value, (cause, hint, graph.span)))
    return tuple(missing.select(nothing, value) for value in values)
