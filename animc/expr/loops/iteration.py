"""`iterate` and `escape`: a rule applied to its own result, again and again."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from animc.expr.derivatives import Differentiator
from animc.expr.graph import Node
from animc.expr.loops.body import close, variable
from animc.expr.loops.loop import Loop, most, of_lanes
from animc.expr.state import Numbers

_NEGATIVE = "the number of steps is negative"


def iterate(
    state: Sequence[Node], counter: Node, following: Sequence[Node], start: Sequence[Node], steps: Node
) -> list[Node]:
    """The state after a whole number of steps. `following` reads the variables `state` and `counter`."""
    body, captured = close([*state, counter], following)
    return Iteration(body, steps.graph.span).nodes(len(state), steps, *start, *captured)


def escape(
    state: Sequence[Node],
    counter: Node,
    following: Sequence[Node],
    start: Sequence[Node],
    condition: Node,
    steps: Node,
) -> Node:
    """How many steps are taken until the condition holds, or `steps`."""
    body, captured = close([*state, counter], [*following, condition])
    return Escape(body, steps.graph.span).nodes(1, steps, *start, *captured)[0]


class Iteration(Loop):
    """Its arguments are the number of steps, the first state, and what the body captures."""

    iterates = True

    def for_one(self, *args: float) -> Sequence[float]:
        width, step = len(self.body.outputs), self.body.on_floats
        steps, state, captured = args[0], args[1 : width + 1], args[width + 1 :]
        if not steps >= 0:
            return [math.nan] * width
        for counter in range(int(steps)):
            state = step(*state, float(counter), *captured)
        return state

    def for_many(self, size: int, *args: Numbers) -> Sequence[np.ndarray]:
        width, steps = len(self.body.outputs), args[0]
        state = [np.where(steps >= 0, np.full(size, part), math.nan) for part in args[1 : width + 1]]
        for counter in np.arange(most(steps))[:, None]:
            following = self.body.on_arrays(*state, counter, *args[width + 1 :])
            if isinstance(steps, np.ndarray):
                state = [np.where(counter < steps, *pair) for pair in zip(following, state, strict=True)]
            else:
                state = _filled(following, size)
        return state

    def failure(self, place: int, *args: float) -> str:
        if args[0] < 0:
            return _NEGATIVE
        width = len(self.body.outputs)
        state, counter = args[1 : width + 1], 0.0
        while counter < args[0] and all(map(math.isfinite, state)):
            state, counter = self.body.on_floats(*state, counter, *args[width + 1 :]), counter + 1
        return f"step {counter:.0f} of the iteration is too large or has no value"

    def rate(self, node: Node, rates: Differentiator) -> Node:
        """The derivatives are iterated along with the state."""
        graph, width = node.graph, len(self.body.outputs)
        start, captured = node.args[1 : width + 1], node.args[width + 1 :]
        state, changes = ([variable(graph) for _ in start] for _ in range(2))
        counter = variable(graph)
        following = self.body.applied(*state, counter, *captured)
        inner = rates.also({part.data: change for part, change in zip(state, changes, strict=True)})
        following += [inner.of(part) for part in following]
        both = iterate(state + changes, counter, following, [*start, *map(rates.of, start)], node.args[0])
        return both[width + node.data[1][0]]


class Escape(Loop):
    """Like Iteration. The body's last output is the condition, for the state that it was given."""

    iterates = True

    def for_one(self, *args: float) -> Sequence[float]:
        width, step = len(self.body.outputs) - 1, self.body.on_floats
        steps, state, captured = args[0], list(args[1 : width + 1]), args[width + 1 :]
        if not steps >= 0:
            return [math.nan]
        for counter in range(int(steps)):
            *state, holds = step(*state, float(counter), *captured)
            if holds:
                return [math.nan if math.isnan(holds) else float(counter)]
        return [steps]

    def for_many(self, size: int, *args: Numbers) -> Sequence[np.ndarray]:
        width, steps = len(self.body.outputs) - 1, args[0]
        result = np.where(steps >= 0, np.full(size, steps), math.nan)
        state, captured = _filled(args[1 : width + 1], size), list(args[width + 1 :])
        lanes, running = np.arange(size), result > 0
        for counter in np.arange(most(steps))[:, None]:
            *following, holds = self.body.on_arrays(*state, counter, *captured)
            state = _filled(following, len(lanes))
            if isinstance(steps, np.ndarray):
                running &= counter < steps[lanes]
            ended = np.flatnonzero(running & (holds != 0))
            result[lanes[ended]] = np.where(np.isnan(of_lanes([holds], ended)[0]), math.nan, counter)
            running[ended] = False
            left = np.count_nonzero(running)
            if not left:
                break
            if left < 0.85 * len(lanes):  # dropping lanes costs about as much as a step
                kept = np.flatnonzero(running)
                state, captured = of_lanes(state, kept), of_lanes(captured, kept)
                lanes, running = lanes[kept], running[kept]
        return [result]

    def failure(self, place: int, *args: float) -> str:
        return _NEGATIVE if args[0] < 0 else "the iteration has no finite value before its condition holds"

    def rate(self, node: Node, rates: Differentiator) -> Node:
        return node.graph.number(0)


def _filled(parts: Sequence[Numbers], size: int) -> list[np.ndarray]:
    return [part if np.shape(part) == (size,) else np.full(size, part) for part in parts]
