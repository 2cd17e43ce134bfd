"""Binds `derivative`, `integral` and `solve`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from animc.bind.formulas.arguments import (
    ArgumentBinder,
    drawing_from,
    require_numbers,
    variable_name,
    with_variable,
)
from animc.bind.formulas.name_hints import INFINITY
from animc.diagnostics import InputError
from animc.expr.derivatives import Differentiator, tagged
from animc.expr.graph import Node
from animc.expr.loops import calculus
from animc.expr.loops.body import NotPure, substituted, variable
from animc.expr.loops.quadrature import ENDLESS
from animc.expr.parser import Expr
from animc.expr.values import Value, WrongKind, describe, map_nodes, nodes_of, with_nodes


def derivative(binder: ArgumentBinder, formula: Expr, named: Expr, where: Expr | None = None) -> Value:
    """At a point it is the gradient. At a complex number it is taken along the real axis."""
    name = variable_name(binder, "derivative", formula, named)
    if where is None and binder.site.scope.find(name) is None:
        raise WrongKind(
            "say where to take this derivative", f"write derivative(..., {name}, 2) for {name} = 2"
        )
    at = binder.value(where or named)
    require_numbers(at, "derivative")
    graph, places, draws = binder.graph, list(nodes_of(at)), next(binder.site.draws)

    def bound(variables: list[Node]) -> Value:
        value = with_variable(drawing_from(binder, draws), name, with_nodes(at, variables)).value(formula)
        require_numbers(value, "derivative")
        return value

    try:
        variables = [variable(graph, name) for _ in places]
        tags, value = [node.data for node in variables], bound(variables)
        placed: Callable[[list[Node]], list[Node]] = partial(substituted, variables=variables, values=places)
        heights = placed(list(nodes_of(value)))
    except NotPure:  # a sum over copies takes its shape from its terms, so they need the place itself
        tags = [graph.slot(name, varies=False) for _ in places]
        variables = list(map(tagged, places, tags))
        value, placed = bound(variables), list
        heights = list(nodes_of(value))

    def by(part: Value) -> Value:
        if isinstance(part, tuple):
            if not isinstance(value, Node):
                raise WrongKind(f"the gradient is that of a number, not of {describe(value)}")
            return tuple(map(by, part))
        rates = Differentiator({tags[variables.index(next(nodes_of(part)))]: graph.number(1)}, exact=True)
        slopes = placed([rates.of(node) for node in nodes_of(value)])
        # Where the function has no value it has no slope, though the slope's formula may: ln(x) at -1.
        return with_nodes(value, [slope + 0 * height for slope, height in zip(slopes, heights, strict=True)])

    return by(with_nodes(at, variables))


def _limit(binder: ArgumentBinder, tree: Expr) -> Node:
    """A limit of an integral, which alone may be `inf` or `-inf`."""
    inner = tree.parts[0] if tree.kind == "negate" else tree
    if inner.kind == "name" and inner.value in INFINITY and binder.site.scope.find(inner.value) is None:
        return binder.graph.number(ENDLESS if inner is tree else -ENDLESS)
    return binder.number(tree)


def integral(binder: ArgumentBinder, formula: Expr, named: Expr, start: Expr, end: Expr) -> Value:
    x = variable(binder.graph, variable_name(binder, "integral", formula, named))
    value = with_variable(binder, x.data.name, x).value(formula)
    require_numbers(value, "integral")
    ends = _limit(binder, start), _limit(binder, end)
    return map_nodes(lambda node: calculus.integral(x, node, *ends), value)


def solve(binder: ArgumentBinder, formula: Expr, named: Expr, guess: Expr) -> Value:
    x = variable(binder.graph, variable_name(binder, "solve", formula, named))
    if formula.kind == "compare" and formula.value == ("==",):
        formula = formula._replace(kind="arithmetic", value=("-",))
    function = with_variable(binder, x.data.name, x).number(formula)
    if function.is_boolean() and function.constant is None:
        hint = "write what is to be 0, or an equation such as x^2 == 2"
        raise InputError("solve cannot solve a condition", binder.span(formula), hint)
    return calculus.root(x, function, binder.number(guess))
