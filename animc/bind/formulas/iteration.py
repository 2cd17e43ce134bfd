"""Binds `iterate` and `escape`."""

from __future__ import annotations

from animc import limits
from animc.bind.formulas.arguments import (
    ArgumentBinder,
    drawing_from,
    require_numbers,
    variable_name,
    with_variable,
)
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.loops import iteration
from animc.expr.loops.body import variable
from animc.expr.parser import Expr
from animc.expr.values import Value, WrongKind, describe, map_nodes, nodes_of, shaped_like, with_nodes

_SLACK = 1e-9  # so that rounding takes no step from a whole number of them


def _steps(binder: ArgumentBinder, tree: Expr) -> Node:
    steps = (binder.number(tree) + _SLACK).apply("floor")
    if steps.constant is not None:
        if steps.constant < 0:
            raise InputError("the number of steps cannot be negative", binder.span(tree))
        limits.require_within(steps.constant, limits.REPETITIONS, "steps", binder.span(tree))
    return steps


def _rule(
    binder: ArgumentBinder, function: str, rule: Expr, named: Expr, first: Expr
) -> tuple[ArgumentBinder, tuple[list[Node], Node, list[Node], list[Node]], Value]:
    """The binder inside an iteration; its state, counter, next state and start; and the state's shape."""
    name, start = variable_name(binder, function, rule, named), binder.value(first)
    require_numbers(start, function)
    draws, counter = next(binder.site.draws), variable(binder.graph, name)
    while True:  # a real start turns complex if the rule makes it so
        state = map_nodes(lambda _: variable(binder.graph, name), start)
        inner = with_variable(drawing_from(binder, draws), name, state, counter)
        following = inner.value(rule)
        try:
            require_numbers(following, function)
            widened = map_nodes(lambda node, _: node, start, following)
        except WrongKind:
            message = f"this gives {describe(following)}, but {name} starts as {describe(start)}"
            raise InputError(message, binder.span(rule)) from None
        if widened == start:
            parts = [list(nodes_of(value)) for value in (state, shaped_like(following, state), start)]
            return inner, (parts[0], counter, parts[1], parts[2]), state
        start = widened


def iterate(binder: ArgumentBinder, rule: Expr, name: Expr, start: Expr, steps: Expr) -> Value:
    _, parts, shape = _rule(binder, "iterate", rule, name, start)
    return with_nodes(shape, iteration.iterate(*parts, _steps(binder, steps)))


def escape(
    binder: ArgumentBinder, rule: Expr, name: Expr, start: Expr, condition: Expr, steps: Expr
) -> Value:
    inner, parts, _ = _rule(binder, "escape", rule, name, start)
    return iteration.escape(*parts, inner.number(condition), _steps(binder, steps))
