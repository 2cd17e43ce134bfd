"""Binds what has a variable of its own: comprehensions, `iterate`, `escape` and calculus."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial, reduce

from animc import limits
from animc.bind.formulas.arguments import ArgumentBinder
from animc.bind.formulas.name_hints import INFINITY
from animc.bind.formulas.references import Reference
from animc.bind.plots.table_rows import column_named
from animc.bind.scope import Dynamic, Namespace
from animc.diagnostics import InputError
from animc.expr import operations
from animc.expr.derivatives import Differentiator, tagged
from animc.expr.graph import Node
from animc.expr.loops import calculus, iteration
from animc.expr.loops.body import NotPure, substituted, variable
from animc.expr.loops.folds import NEUTRAL, Range, counter_at, fold, fold_in_state
from animc.expr.loops.quadrature import ENDLESS
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.parser import Expr
from animc.expr.values import (
    Value,
    WrongKind,
    arithmetic,
    describe,
    joined,
    list_of,
    map_nodes,
    nodes_of,
    shaped_like,
    with_nodes,
)

Clause = tuple[str | None, Expr]  # a name and what it runs over, or None and a condition
_OPERATIONS = {"sum": "+", "mean": "+", "len": "+", "prod": "*", "min": "min", "max": "max"}
_MOST_WRITTEN_OUT = 256  # terms that read other copies or times; more are left to a loop
_SLACK = 1e-9  # so that rounding takes no step from a whole number of them


def _inside(binder: ArgumentBinder, name: str, value: Value, round_: Node | None = None) -> ArgumentBinder:
    """The binder where the name has that value. With `round_`, random draws differ for each value of it."""
    site = binder.site
    rounds = site.rounds if round_ is None else (*site.rounds, round_)
    return binder.at(replace(site, scope=site.scope.inner({name: value}), rounds=rounds))


def _drawing_from(binder: ArgumentBinder, number: int) -> ArgumentBinder:
    """Numbers its draws afresh, so that they are the same however often a term is bound."""
    return binder.at(replace(binder.site, draws=itertools.count((number + 1) << 32)))


def _require_numbers(value: Value, what: str) -> None:
    if isinstance(value, tuple):
        for item in value:
            _require_numbers(item, what)
    elif not isinstance(value, Node | Complex):
        raise WrongKind(f"{what} needs numbers or points, not {describe(value)}")


def _clauses(binder: ArgumentBinder, tree: Expr) -> list[Clause]:
    if reserved := {"t", "time"}.intersection(tree.value):
        message = f'"{min(reserved)}" is the time, so it cannot follow "for"'
        raise InputError(message, binder.span(tree), "call it k or s")
    return list(zip(tree.value, tree.parts[1:], strict=True))


def _range(binder: ArgumentBinder, call: Expr) -> Range:
    if not 1 <= len(call.parts) <= 3:
        hint = "write range(stop), range(start, stop) or range(start, stop, step)"
        raise InputError("range takes one to three numbers", binder.span(call), hint)
    given, number = [binder.number(part) for part in call.parts], binder.graph.number
    start, stop, step = (*([number(0)] * (len(given) == 1)), *given, number(1))[:3]
    if step.constant == 0:
        raise InputError("the step of a range cannot be 0", binder.span(call.parts[2]))
    return Range.between(start, stop, step)


def _source(binder: ArgumentBinder, tree: Expr) -> Range | tuple[Value, ...]:
    """What follows `in`."""
    if tree.kind == "call" and tree.value == "range" and not binder.site.scope.find("range", function=True):
        return _range(binder, tree)
    if (column := column_named(tree, binder.site)) is not None:
        filled, number = tuple(x for x in column.tolist() if not math.isnan(x)), binder.graph.number
        return Range(number(0), number(1), number(len(filled)), filled)
    found = binder.value_or_namespace(tree)
    found = found.as_value(binder.site) if isinstance(found, Dynamic) else found
    if isinstance(found, tuple):
        return found
    hint = "to count, write range(n)"
    if isinstance(found, Reference) and found.entity.copies:
        name = found.name
        hint = f"for its copies, write sum({name}.x), or sum({name}[k].x for k in range({name}.count))"
    what = f'"{found.name}"' if isinstance(found, Namespace) else describe(found)
    raise InputError(f'"for" runs over a range or a list, not {what}', binder.span(tree), hint)


def _each(
    binder: ArgumentBinder, name: str, source: Range | tuple[Value, ...], draws: int, tree: Expr
) -> Iterator[ArgumentBinder]:
    """A binder for each item of a list, or of a range of constant length."""
    graph = binder.graph
    length = source.length.constant if isinstance(source, Range) else len(source)
    if length is None:
        hint = (
            "sum, mean, min, max and prod take such a range; to draw a changing number of things, use copies"
        )
        raise InputError("the length of a list cannot change or differ by copy", binder.span(tree), hint)
    written = binder.site.written_out * int(length)
    hint = "sum, mean, min, max and prod take far longer ranges"
    limits.require_within(written, limits.LISTED_ITEMS, 'items made with "for"', binder.span(tree), hint)
    binder = binder.at(replace(binder.site, written_out=written))
    for j in range(int(length)):
        if isinstance(source, Range):
            yield _inside(_drawing_from(binder, draws), name, source.item(j), source.place(j))
        else:
            yield _inside(_drawing_from(binder, draws), name, source[j], graph.number(j))


def listed(binder: ArgumentBinder, tree: Expr) -> Value:
    """The list that a comprehension stands for."""

    def items(binder: ArgumentBinder, clauses: list[Clause]) -> Iterator[Value]:
        if not clauses:
            yield binder.value(tree.parts[0])
        elif (name := clauses[0][0]) is not None:
            source = _source(binder, clauses[0][1])
            for inner in _each(binder, name, source, next(binder.site.draws), clauses[0][1]):
                yield from items(inner, clauses[1:])
        elif (kept := binder.number(clauses[0][1]).constant) is None:
            hint = 'sum, mean, min, max, prod and len take such an "if"'
            message = "the length of a list cannot change, so this condition must be constant"
            raise InputError(message, binder.span(clauses[0][1]), hint)
        elif kept:
            yield from items(binder, clauses[1:])

    return list_of(list(items(binder, _clauses(binder, tree))), binder.span(tree))


def listed_range(binder: ArgumentBinder, call: Expr) -> Value:
    """`range(...)` where no `for` runs over it."""
    return listed(binder, _each_item(call))


def _each_item(source: Expr) -> Expr:
    """The comprehension `x for x in source`, with a name that no file can have."""
    item = Expr("name", source.start, source.end, "")
    return Expr("for", source.start, source.end, ("",), (item, source))


def reduced(binder: ArgumentBinder, kind: str, tree: Expr) -> Value:
    """The sum, mean, product, least, greatest or number of the terms of a comprehension or a range."""
    if tree.kind != "for":
        tree = _each_item(tree)
    reduction = _Reduction(kind, tree.parts[0])
    total, count = reduction.over(binder, _clauses(binder, tree))
    if kind == "len":
        return count
    if kind in ("sum", "prod"):
        return total
    count = binder.graph.call(operations.require_terms, count)
    if kind == "mean":
        return arithmetic("/", total, count)
    return map_nodes(lambda node: count.select(node, 0), total)


class _Reduction:
    def __init__(self, kind: str, term: Expr) -> None:
        self.kind, self.op, self.term = kind, _OPERATIONS[kind], term

    def over(self, binder: ArgumentBinder, clauses: list[Clause]) -> tuple[Value, Node]:
        """The terms under these clauses joined, and their number."""
        graph, neutral = binder.graph, binder.graph.number(NEUTRAL[self.op])
        if not clauses:
            term = binder.value(self.term)
            if self.kind == "len":
                return neutral, graph.number(1)
            _require_numbers(term, self.kind)
            joined(self.op, term, term)  # refuses the least of complex numbers
            return term, graph.number(1)
        (name, tree), rest = clauses[0], clauses[1:]
        if name is None:
            kept = binder.number(tree)
            total, count = self.over(binder, rest)
            return map_nodes(kept.select, total, self._neutral(total, neutral)), kept.select(count, 0)
        source, draws = _source(binder, tree), next(binder.site.draws)
        if isinstance(source, Range):
            counter = counter_at(graph, len(binder.site.rounds))
            inner = _inside(_drawing_from(binder, draws), name, source.item(counter), source.place(counter))
            total, count = self.over(inner, rest)
            if found := self._folded(binder, name, source, counter, total, count):
                return found
        parts = [self.over(inner, rest) for inner in _each(binder, name, source, draws, tree)]
        totals, counts = zip(*parts, strict=True)
        return reduce(lambda a, b: joined(self.op, a, b), totals), reduce(Node.__add__, counts)

    def _neutral(self, shape: Value, neutral: Node) -> Value:
        if isinstance(shape, tuple):
            return tuple(self._neutral(item, neutral) for item in shape)
        return neutral

    def _folded(
        self, binder: ArgumentBinder, name: str, over: Range, counter: Node, total: Value, count: Node
    ) -> tuple[Value, Node] | None:
        """None if the terms are better bound one by one."""
        graph = binder.graph
        length, is_counted = over.length.constant, self.kind not in ("sum", "prod")
        if length is not None:
            limits.require_within(length, limits.REPETITIONS, "repetitions for one value", graph.span)
        are_few = length and length * binder.site.written_out <= _MOST_WRITTEN_OUT

        def of_numbers(op: str, term: Node) -> Node:
            try:
                return fold(op, name, over, counter, term)
            except NotPure:
                if are_few:
                    raise
            return fold_in_state(op, over, counter, binder.entity.space.resolve_px(term))

        def of_value(term: Value) -> Value:
            if isinstance(term, tuple):
                return tuple(map(of_value, term))
            if not (isinstance(term, Complex) and self.op == "*"):
                return map_nodes(lambda node: of_numbers(self.op, node), term)
            so_far = [variable(graph, name), variable(graph, name)]
            following = list(nodes_of(Complex(*so_far) * term))
            first = [graph.number(1), graph.number(0)]
            return Complex(*iteration.iterate(so_far, counter, following, first, over.length))

        try:
            is_even = counter.data not in count.reads or not is_counted
            terms = over.length * count if is_even else of_numbers("+", count)
            return of_value(total), terms if is_counted else graph.number(1)
        except NotPure:
            if are_few:
                return None
            raise


def _variable_name(binder: ArgumentBinder, function: str, formula: Expr, tree: Expr) -> str:
    if tree.kind != "name":
        message = f"the second argument of {function} must be the name of its variable, such as x"
        raise InputError(message, binder.span(tree))
    name = tree.value
    if name in ("t", "time"):
        hint = f"use another letter, as in {function}(f(s), s, ...), and pass {name} as a value"
        raise InputError(f'"{name}" cannot be the variable of {function}', binder.span(tree), hint)
    if name not in formula.names():
        hint = f"write the formula out here, or make it a function and write f({name})"
        message = f'"{name}" does not occur in the first argument of {function}'
        raise InputError(message, binder.span(tree), hint)
    return name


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
    name, start = _variable_name(binder, function, rule, named), binder.value(first)
    _require_numbers(start, function)
    draws, counter = next(binder.site.draws), variable(binder.graph, name)
    while True:  # a real start turns complex if the rule makes it so
        state = map_nodes(lambda _: variable(binder.graph, name), start)
        inner = _inside(_drawing_from(binder, draws), name, state, counter)
        following = inner.value(rule)
        try:
            _require_numbers(following, function)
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


def derivative(binder: ArgumentBinder, formula: Expr, named: Expr, where: Expr | None = None) -> Value:
    """At a point it is the gradient. At a complex number it is taken along the real axis."""
    name = _variable_name(binder, "derivative", formula, named)
    if where is None and binder.site.scope.find(name) is None:
        raise WrongKind(
            "say where to take this derivative", f"write derivative(..., {name}, 2) for {name} = 2"
        )
    at = binder.value(where or named)
    _require_numbers(at, "derivative")
    graph, places, draws = binder.graph, list(nodes_of(at)), next(binder.site.draws)

    def bound(variables: list[Node]) -> Value:
        value = _inside(_drawing_from(binder, draws), name, with_nodes(at, variables)).value(formula)
        _require_numbers(value, "derivative")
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
    x = variable(binder.graph, _variable_name(binder, "integral", formula, named))
    value = _inside(binder, x.data.name, x).value(formula)
    _require_numbers(value, "integral")
    ends = _limit(binder, start), _limit(binder, end)
    return map_nodes(lambda node: calculus.integral(x, node, *ends), value)


def solve(binder: ArgumentBinder, formula: Expr, named: Expr, guess: Expr) -> Value:
    x = variable(binder.graph, _variable_name(binder, "solve", formula, named))
    if formula.kind == "compare" and formula.value == ("==",):
        formula = formula._replace(kind="arithmetic", value=("-",))
    function = _inside(binder, x.data.name, x).number(formula)
    if function.is_boolean() and function.constant is None:
        hint = "write what is to be 0, or an equation such as x^2 == 2"
        raise InputError("solve cannot solve a condition", binder.span(formula), hint)
    return calculus.root(x, function, binder.number(guess))
