"""Keyframe interpolation as nodes: find the segment, ease the progress through it, blend its two values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from animc.expr import operations
from animc.expr.functions import clamp
from animc.expr.graph import Node
from animc.expr.values import Text, Value, blend, map_nodes

_SAME_INSTANT = 1e-12  # s


class Ease(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Node, ...] = ()


def same_instant(times: Sequence[Node]) -> float:
    """The tolerance within which a key counts as reached, so that rounding never delays a jump."""
    reach = max(abs(time.constant or 0.0) for time in times)
    return min(max(_SAME_INSTANT, 1e-15 * reach), 1e-9 * reach) or _SAME_INSTANT


def keyed(
    now: Node,
    times: Sequence[Node],
    values: Sequence[Value],
    eases: Sequence[Ease],
    repeat: str | None,
    steps: bool,
) -> Value:
    """The value at `now`. With `steps`, each value holds until the next key."""
    graph, slack = now.graph, same_instant(times)
    if repeat:
        now = _repeated(now, times[0], times[-1], repeat, slack)
    if all(time.op == "constant" for time in times):
        early = tuple(time.data - slack for time in times)
        segment = graph.call(operations.count_reached, now, fixed=(early,))
    else:
        segment = reduce(Node.__add__, (time - slack <= now for time in times))

    def ends(items: Sequence[Value]) -> list[Value]:
        """The items at both ends of the segment; before and after all keys, the same one twice."""
        padded = ([items[0], *items], [*items, items[-1]])
        return [map_nodes(lambda *nodes: graph.pick(segment, nodes), *side) for side in padded]

    first, second = ends(values)
    if steps or isinstance(first, Text):
        return first
    start, end = ends(times)
    assert isinstance(start, Node) and isinstance(end, Node)
    progress = (end > start).select(clamp((now - start) / (end - start)), 0)
    eased = [graph.call(ease.function, *ease.arguments, progress) for ease in (*eases, eases[-1])]
    return blend(first, second, eased[-1] if len(set(eased[1:])) == 1 else graph.pick(segment, eased))


def _repeated(now: Node, first: Node, last: Node, repeat: str, slack: float) -> Node:
    """The time mapped back into the keys' span: wrapped for "loop", and otherwise reflected."""
    period = last - first
    if repeat == "loop":
        inside = (now - first + slack).apply("%", period) - slack
    else:
        inside = period - abs((now - first).apply("%", 2 * period) - period)
    return ((now > first) & (period > 0)).select(first + inside.apply("max", 0), now)
