"""The sum, product, least or greatest of the terms of a range, taken strictly from first to last."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from animc.diagnostics import Span
from animc.expr import operations
from animc.expr.derivatives import Differentiator
from animc.expr.graph import Graph, Node, walk
from animc.expr.loops.body import LoopBody, NotPure, close, variable
from animc.expr.loops.iteration import iterate
from animc.expr.loops.loop import Loop, counted, most
from animc.expr.program import Program
from animc.expr.state import NEVER, Numbers, Slot, State, T

NEUTRAL = {"+": 0.0, "*": 1.0, "min": NEVER, "max": -NEVER}
_UFUNCS: dict[str, np.ufunc] = {"+": np.add, "*": np.multiply, "min": np.minimum, "max": np.maximum}
_FEW = 24  # up to this many terms, floats are quicker than an array
_WRITTEN_OUT = 400  # operations, up to which a loop of a few terms is unrolled
_BLOCK = 32_768  # terms times lanes in one array
_SLACK = 1e-8  # of a step, so that rounding adds no term to range(0, 0.9, 0.3)


class Range(NamedTuple):
    """The numbers start + j*step, for whole j from 0 to below `length`; or the rows of a column."""

    start: Node
    step: Node
    length: Node
    column: tuple[float, ...] = ()

    @staticmethod
    def between(start: Node, stop: Node, step: Node) -> Range:
        return Range(start, step, (-(_SLACK - (stop - start) / step).apply("floor")).apply("max", 0))

    def place(self, counter: Node | float) -> Node:
        return self.start + self.step * counter

    def item(self, counter: Node | float) -> Node:
        place = self.place(counter)
        return place.graph.call(operations.look_up, place, fixed=(self.column,)) if self.column else place


def counter_at(graph: Graph, depth: int) -> Node:
    """The variable that counts the rounds of a range inside `depth` others. It has a place in the state."""
    while len(graph.counters) <= depth:
        graph.counters.append(graph.slot("for"))
    return graph.read(graph.counters[depth])


def fold(op: str, name: str, over: Range, counter: Node, term: Node) -> Node:
    """The terms joined by the operation. `name` is what the user calls the items of the range."""
    graph = term.graph
    body, captured = close([counter], [term])
    length = over.length.constant
    if length is not None and length <= _FEW and length * len(body.instructions) <= _WRITTEN_OUT:
        terms = [body.applied(graph.number(j), *captured)[0] for j in range(int(length))]
        return reduce(lambda a, b: a.apply(op, b), terms, graph.number(NEUTRAL[op]))
    return Fold(body, graph.span, op, "row" if over.column else name).nodes(
        1, over.length, over.start, over.step, *captured
    )[0]


class Fold(Loop):
    """Its arguments are the range's length, start and step, and what the body captures."""

    def __init__(self, body: LoopBody, span: Span | None, op: str, name: str) -> None:
        super().__init__(body, span, op, name)
        self.op, self.name = op, name

    def for_one(self, *args: float) -> Sequence[float]:
        if not args[0] <= _FEW:
            return super().for_one(*args)
        terms = (self.body.on_floats(float(j), *args[3:])[0] for j in range(int(args[0])))
        return [reduce(operations.on_floats(self.op), terms, NEUTRAL[self.op]) + 0.0]

    def for_many(self, size: int, *args: Numbers) -> Sequence[np.ndarray]:
        length, join, neutral = args[0], _UFUNCS[self.op], NEUTRAL[self.op]
        result, rounds, rows = np.full(size, neutral), int(most(length)), max(1, _BLOCK // max(size, 1))
        for first in range(0, rounds, rows):
            counter = np.arange(float(first), min(first + rows, rounds))[:, None]
            terms = np.broadcast_to(self.body.on_arrays(counter, *args[3:])[0], (len(counter), size))
            if isinstance(length, np.ndarray):
                terms = np.where(counter < length, terms, neutral)
            if size > 256:  # then numpy accumulates down a column more slowly
                result = reduce(join, terms, result)
            else:
                result = join.accumulate(np.vstack((result, terms)))[-1]
        return [result + 0.0 * length]

    def failure(self, place: int, *args: float) -> str:
        length, start, step = args[:3]
        for first in range(0, int(length), _BLOCK):
            counter = np.arange(float(first), min(first + _BLOCK, length))
            bad = ~np.isfinite(self.body.on_arrays(counter, *args[3:])[0] + 0.0 * counter)
            if bad.any():
                return f"its term for {self.name} = {start + step * counter[bad][0]:.12g} has none"
        return "its value is too large"

    def rate(self, node: Node, rates: Differentiator) -> Node:
        graph, (length, start, step, *captured) = node.graph, node.args
        counter = variable(graph)
        (term,) = self.body.applied(counter, *captured)
        if self.op == "+":
            return fold("+", self.name, Range(start, step, length), counter, rates.of(term))
        so_far, change = variable(graph), variable(graph)
        joined = so_far.apply(self.op, term)
        following = [joined, rates.also({so_far.data: change}).of(joined)]
        first = [graph.number(NEUTRAL[self.op]), graph.number(0)]
        return iterate([so_far, change], counter, following, first, length)[1]


def fold_in_state(op: str, over: Range, counter: Node, term: Node) -> Node:
    """Like `fold`, for a term that reads other copies or times by its counter. It is far slower."""
    graph = term.graph
    for node in walk([term]):
        if node.op == "stateful" and _holds(node.data[1], counter.data):
            raise NotPure("this value cannot be looked back at", "give the range a fixed, short length")
    copies = graph.innermost(term.copies, over.length.copies)
    # Adding the length times zero gives the term a value for each copy that has a length of its own.
    term = (counter < over.length).select(term, NEUTRAL[op]) + 0 * over.length
    programs = Program([term]), Program([term], own_clocks=True)
    data = (_fold_in_state, (op, counter.data, programs, graph.span))
    length = graph.lift(over.length, copies)
    return graph.node("stateful", [length], data, copies, term.each, term.reads - {counter.data})


def _holds(fixed: object, counter: Slot) -> bool:
    """Whether an operation keeps a node that reads the counter, to compute it in an earlier state."""
    if isinstance(fixed, tuple):
        return any(_holds(item, counter) for item in fixed)
    return isinstance(fixed, Node) and counter in fixed.reads


def _fold_in_state(
    state: State, op: str, counter: Slot, programs: tuple[Program, ...], span: Span | None, length: Numbers
) -> Numbers:
    program, result = programs[isinstance(state[T], np.ndarray)], NEUTRAL[op]
    state = state + [None] * (counter.index + 1 - len(state))
    with counted(100 * most(length), 1, span), np.errstate(all="ignore"):
        for j in range(max(1, math.ceil(most(length)))):
            state[counter.index] = float(j)
            result = _UFUNCS[op](result, program(state)[0])
    return result + 0.0 if np.ndim(result) else float(result) + 0.0
