"""Operations that read other copies or times: reductions such as sum(), indexing, random draws and past().

Each has a public function that makes the node, and a private one that computes it. The latter takes the
state and its fixed arguments first.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from animc import limits, portable_math
from animc.expr import random_draws
from animc.expr.graph import Graph, Node
from animc.expr.program import program_for
from animc.expr.state import HISTORY, NEVER, Numbers, Population, Slot, State
from animc.geometry.ragged import distinct

_NO_COPY, _NO_INDEX = -1, -2  # rows that `_gather` reads as 0 and as nan
_INDEX_RANGE = 2.0**32


def draw(graph: Graph, normal: bool, key: int, copies: Population | None, firing: Node) -> Node:
    """A uniform or normal random number, different for each copy and each value of `firing`."""
    generator = random_draws.normal if normal else random_draws.uniform
    if copies is None:
        return graph.call(generator, firing, fixed=(key, 0))
    return graph.combine("stateful", [firing], (_draw, (normal, key, copies)), copies)


def _draw(state: State, normal: bool, key: int, copies: Population, firing: Numbers) -> np.ndarray:
    roster, generator = state[copies.roster_index], random_draws.normal if normal else random_draws.uniform
    if isinstance(firing, np.ndarray) or copies.is_grid:  # whose memo lasts for the whole run
        return generator(key, roster.serial, firing)
    if (draw := (normal, key, firing)) not in roster.memo:  # both parts of a vector may need it
        roster.memo[draw] = generator(key, roster.serial, firing)
    return roster.memo[draw]


def row(graph: Graph, copies: Population) -> Node:
    """Each copy's row number in the arrays of its population."""
    return graph.node("stateful", (), (_row, (copies,)), copies, reads=(copies.roster,))


def _row(state: State, copies: Population) -> np.ndarray:
    return np.arange(float(copies.size(state)))


def each(node: Node, copies: Population) -> Node:
    """The node as a column with a row for each of the copies, which is the form that `reduce` takes."""
    if node.copies is None:
        return node
    return node.graph.node("each", (node.graph.lift(node, copies),), None, None, copies, (copies.roster,))


def reduce(kind: str, node: Node, over: Population, within: Population | None) -> Node:
    """The sum, mean, min or max over those copies that lie in the same copy of `within`."""
    graph = node.graph
    if node.copies is None:
        return graph.node("stateful", (node,), (_reduce, (kind, over, within)), within, None, (over.roster,))
    copies = graph.innermost(node.copies, within)
    data = (_reduce_pairs, (kind, over, within, copies))
    return graph.node("stateful", (graph.lift(node, copies),), data, copies, None, (over.roster,))


def reduce_where(counted: Node, kind: str, node: Node, over: Population, within: Population | None) -> Node:
    """Like `reduce`, over only the copies for which `counted` is true."""
    if counted.constant == 1:
        return reduce(kind, node, over, within)
    members = reduce("sum", counted, over, within)
    if kind in ("sum", "mean"):
        total = reduce("sum", counted.select(node, 0), over, within)
        return total / members.apply("max", 1) if kind == "mean" else total
    neutral = NEVER if kind == "min" else -NEVER
    return members.select(reduce(kind, counted.select(node, neutral), over, within), 0)


def linear_like(node: Node, term: Node) -> Node | None:
    """If the node is a sum or a mean over copies, the same of another term."""
    if node.data[0] not in (_reduce, _reduce_pairs) or node.data[1][0] not in ("sum", "mean"):
        return None
    kind, over, within = node.data[1][:3]
    return reduce(kind, term, over, within)


def only_where(counted: Node, node: Node) -> Node:
    """A value for each copy, without the rows for which `counted` is false."""
    if counted.constant == 1:
        return node
    return node.graph.node("stateful", (node, counted), (_only_where, ()), None, node.each)


def _only_where(_: State, column: np.ndarray, counted: Numbers) -> np.ndarray:
    return column[np.broadcast_to(counted, column.shape)[:, 0] != 0]


def _reduce(state: State, kind: str, over: Population, within: Population | None, column: Numbers) -> Numbers:
    values = np.broadcast_to(column, (over.size(state), 1))
    if within is None:
        return float(_along_rows(kind, values, len(values))[0])
    groups, size = over.rows_in(within, state), within.size(state)
    members = np.bincount(groups, minlength=size)
    if kind in ("sum", "mean"):
        return np.bincount(groups, values[:, 0], size) / (np.maximum(members, 1) if kind == "mean" else 1.0)
    result = np.full(size, math.inf if kind == "min" else -math.inf)
    (np.minimum if kind == "min" else np.maximum).at(result, groups, values[:, 0])
    return np.where(members, result, 0.0) + 0.0  # settles the sign of a zero, on which CPUs disagree


def _reduce_pairs(
    state: State,
    kind: str,
    over: Population,
    within: Population | None,
    copies: Population,
    table: np.ndarray,
) -> np.ndarray:
    table = np.broadcast_to(table, (over.size(state), copies.size(state)))
    if within is None:
        return _along_rows(kind, table, len(table))
    together = over.rows_in(within, state)[:, None] == copies.rows_in(within, state)
    neutral = {"min": math.inf, "max": -math.inf}.get(kind, 0.0)
    return _along_rows(kind, np.where(together, table, neutral), np.count_nonzero(together, axis=0))


def _along_rows(kind: str, table: np.ndarray, members: Numbers) -> np.ndarray:
    if not table.size:
        return np.zeros(table.shape[1])
    if kind in ("sum", "mean"):
        return portable_math.total(table) / (np.maximum(members, 1) if kind == "mean" else 1.0)
    return np.where(members, table.min(0) if kind == "min" else table.max(0), 0.0) + 0.0


def locate(copies: Population, index: Node) -> Node:
    """The row of the copy with that index, among those in the reader's own enclosing copy."""
    graph = index.graph
    args = [index] if copies.parent is None else [index, row(graph, copies.parent)]
    return graph.combine("stateful", args, (_locate, (copies,)), reads=(copies.roster,))


def _locate(state: State, copies: Population, index: Numbers, parent: Numbers = 0.0) -> Numbers:
    parents = state[copies.roster_index].parent
    first, last = np.searchsorted(parents, parent), np.searchsorted(parents, parent, side="right") - 1
    wanted = parent * _INDEX_RANGE + np.clip(np.floor(index), 0, _INDEX_RANGE - 1)
    rows = np.minimum(np.searchsorted(parents * _INDEX_RANGE + state[copies.index.index], wanted), last)
    return np.where(np.isnan(index), _NO_INDEX, np.where(last < first, _NO_COPY, rows))


def gather(node: Node, copies: Population, rows: Node) -> Node:
    """The value in the copies at `rows`, which come from `locate`."""
    if node.copies is None:
        return node
    args = (node.graph.lift(node, copies), rows)
    return node.graph.node("stateful", args, (_gather, ()), rows.copies, rows.each)


def _gather(_: State, values: np.ndarray, rows: np.ndarray) -> Numbers:
    found = np.concatenate((values, (math.nan, 0.0)))[rows]
    return found if found.ndim else float(found)


def chain(results: Sequence[Node], guesses: Sequence[Slot], copies: Population) -> list[Node]:
    """Solves a recurrence over copies by iteration. `results` read their own values through `guesses`."""
    graph = results[0].graph
    lifted = tuple(graph.lift(result, copies) for result in results)
    reads = frozenset().union(*(result.reads for result in lifted)).difference(guesses)
    whole = graph.node("stateful", (), (_chain, (lifted, tuple(guesses), copies)), copies, None, reads)
    return [graph.node("item", (whole,), position, copies) for position in range(len(results))]


def _chain(
    state: State, results: tuple[Node, ...], guesses: tuple[Slot, ...], copies: Population
) -> np.ndarray:
    size = copies.size(state)
    limits.require_within(size, limits.INTERACTING_COPIES, "copies that read each other", guesses[0].span)
    program = program_for(results)
    state = state + [None] * (guesses[-1].index + 1 - len(state))
    values = np.full((len(guesses), size), math.nan)
    for _ in range(size):  # each pass settles at least one more copy
        for slot, guess in zip(guesses, values, strict=True):
            state[slot.index] = guess
        previous, values = values, np.empty(values.shape)
        for target, value in zip(values, program(state), strict=True):
            target[:] = value
        if not np.isnan(values).any() or values.tobytes() == previous.tobytes():
            break
    return values


def past(node: Node, when: Node) -> Node:
    """The value that the node had at t = `when`."""
    graph = node.graph
    if not node.varies:
        return node
    copies = graph.innermost(node.copies, when.copies)
    return graph.combine("stateful", [when], (_past, (node, copies)), copies, (graph.history, *node.reads))


def _past(state: State, node: Node, copies: Population | None, when: Numbers) -> Numbers:
    if copies is None:
        return _value_then(state, node, when)
    times = np.broadcast_to(when, (copies.size(state),))
    if copies.sampled and node.copies is None:
        return state[HISTORY].along(node, times, state)
    rows = copies.rows_in(node.copies, state) if node.copies else None
    result = np.full(times.shape, math.nan)
    for time in distinct(times).tolist():
        value, asking = _value_then(state, node, time), times == time
        result[asking] = value if rows is None else value[rows[asking]]
    return result


def _value_then(state: State, node: Node, when: float) -> Numbers:
    """The node at another time, for the copies alive now. One not alive then gives its present value."""
    program = program_for((node,))
    if not math.isfinite(when):
        return program(state)[0] * math.nan
    earlier = state[HISTORY].state(when, state)
    value = program(earlier)[0]
    if node.copies is None or not node.copies.dynamic:
        return value
    now, then = (moment[node.copies.roster_index].serial for moment in (state, earlier))
    _, rows_now, rows_then = np.intersect1d(now, then, return_indices=True)
    result = program(state)[0].copy()
    result[rows_now] = value[rows_then]
    return result
