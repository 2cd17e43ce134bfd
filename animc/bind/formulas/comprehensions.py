"""Binds `for` and `range`: as lists, and as the terms of a sum or another reduction."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from animc import limits
from animc.bind.formulas.arguments import ArgumentBinder, drawing_from, require_numbers, with_variable
from animc.bind.formulas.references import Reference
from animc.bind.plots.table_rows import column_named
from animc.bind.scope import Dynamic, Namespace
from animc.diagnostics import InputError
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.loops import iteration
from animc.expr.loops.body import NotPure, variable
from animc.expr.loops.folds import NEUTRAL, Range, counter_at, fold, fold_in_state
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.parser import Expr
from animc.expr.values import Value, arithmetic, describe, joined, list_of, map_nodes, nodes_of

Clause = tuple[str | None, Expr]  # a name and what it runs over, or None and a condition
_MOST_WRITTEN_OUT = 256  # terms that read other copies or times; more are left to a loop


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
            yield with_variable(drawing_from(binder, draws), name, source.item(j), source.place(j))
        else:
            yield with_variable(drawing_from(binder, draws), name, source[j], graph.number(j))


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
        self.kind, self.op, self.term = kind, operations.REDUCED_BY[kind], term

    def over(self, binder: ArgumentBinder, clauses: list[Clause]) -> tuple[Value, Node]:
        """The terms under these clauses joined, and their number."""
        graph, neutral = binder.graph, binder.graph.number(NEUTRAL[self.op])
        if not clauses:
            term = binder.value(self.term)
            if self.kind == "len":
                return neutral, graph.number(1)
            require_numbers(term, self.kind)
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
            inner = with_variable(
                drawing_from(binder, draws), name, source.item(counter), source.place(counter)
            )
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
