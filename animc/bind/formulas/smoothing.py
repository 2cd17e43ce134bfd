"""`smooth(value, seconds)`: each change of the value is spread over that much of the video.

The value is sampled on a fixed grid of video times, and each difference between two samples is eased in.
So a frame needs only the time, and not the frames before it.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from animc.expr.graph import Node
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.parser import Expr
from animc.expr.program import program_for
from animc.expr.state import HISTORY, TIME, Numbers, Population, State
from animc.expr.values import Color, Value, WrongKind, describe, is_point, map_nodes, nodes_of

NOT_SIMULATED = (
    "smooth() works only in what is drawn",
    "let the simulation use the value itself, and smooth it where it is shown",
)
_SAMPLES = 32  # in the time of one glide


def bind_smooth(binder: Any, formula: Expr, duration: Expr) -> Value:
    graph, binding, space = binder.graph, binder.binding, binder.entity.space
    value, seconds = binder.value(formula), binder.number(duration).constant
    if seconds is None or seconds < 0:
        raise WrongKind("smooth() needs a fixed time of 0 or more", "write seconds, as in smooth(x, 0.3)")
    if not _has_only_numbers(value):
        raise WrongKind(f"smooth() works on numbers, points and colours, not on {describe(value)}")
    if is_point(value):
        value = space.resolve_px(value[0]), space.resolve_px(value[1], axis=1)
    value = space.resolve_px(value)
    nodes = tuple(dict.fromkeys(node for node in nodes_of(value) if node.varies))
    if not (nodes and seconds):
        return value
    copies = None
    for node in nodes:
        if node.each or (node.copies and node.copies.sampled):
            hint = "smooth what changes with time, as in sin(smooth(n, 0.3)*x), or the whole of a sum"
            raise WrongKind("smooth() cannot look back at this value", hint)
        copies = graph.innermost(copies, node.copies)
    lifted = tuple(graph.lift(node, copies) for node in nodes)
    binding.smooth_marker = binding.smooth_marker or graph.slot("smooth()", varies=False)
    data = _smoothed, (lifted, copies, seconds, binding.reads_bbox(nodes))
    whole = graph.node("stateful", lifted, data, copies, reads=(binding.smooth_marker, graph.time.data))
    items = {node: graph.node("item", (whole,), place, copies) for place, node in enumerate(nodes)}
    return map_nodes(lambda node: items.get(node) or node, value)


def _has_only_numbers(value: Value) -> bool:
    return (
        all(map(_has_only_numbers, value))
        if isinstance(value, tuple)
        else isinstance(value, Node | Complex | Color)
    )


def _smoothed(
    state: State,
    nodes: tuple[Node, ...],
    copies: Population | None,
    seconds: float,
    reads_bbox: bool,
    *present: Numbers,
) -> Any:
    """A row for each node. A value that did not exist earlier counts as having been what it first was."""
    spacing = seconds / _SAMPLES
    position = min(max(state[TIME], 0.0) / spacing, 2.0**52)
    newest, now = math.floor(position), _table(present, copies, state)
    later, lag = None, np.zeros(now.shape)
    for sample in range(newest, max(newest - _SAMPLES, -1), -1):
        earlier = _sampled(state, nodes, copies, sample * spacing, keep=not reads_bbox)
        earlier = np.where(np.isfinite(earlier), earlier, now if later is None else later)
        if later is None:
            latest = earlier
        else:
            # It starts at the first sample after a change, and ends in time whenever that change came.
            share = (position - sample - 1) / (_SAMPLES - 1)
            lag += (later - earlier) * (1 - share * share * (3 - 2 * share))
        later = earlier
    result = np.where(np.isfinite(now), latest - lag, math.nan)
    return result if copies else result[:, 0].tolist()


def _table(values: tuple[Numbers, ...], copies: Population | None, state: State) -> np.ndarray:
    table = np.empty((len(values), copies.size(state) if copies else 1))
    for row, value in zip(table, values, strict=True):
        row[:] = value
    return table


def _sampled(
    state: State, nodes: tuple[Node, ...], copies: Population | None, time: float, keep: bool
) -> np.ndarray:
    """The nodes at another video time, for the copies alive now; nan for those that were not alive then."""

    def sample(then: State) -> tuple[np.ndarray, np.ndarray | None]:
        serial = then[copies.roster_index].serial if copies and copies.dynamic else None
        return _table(program_for(nodes)(then), copies, then), serial

    table, serial = state[HISTORY].sampled(nodes, time, state, sample, keep)
    if copies is None or serial is None:
        return table
    _, rows_now, rows_then = np.intersect1d(state[copies.roster_index].serial, serial, return_indices=True)
    matched = np.full((len(nodes), copies.size(state)), math.nan)
    matched[:, rows_now] = table[:, rows_then]
    return matched
