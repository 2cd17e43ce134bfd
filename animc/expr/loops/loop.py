"""What all loops share: their nodes, their limits, and running for many lanes at once.

A lane is one set of arguments: a copy, a point of a curve, or a round of an outer loop. No lane's result
depends on which others are computed with it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np

from animc import limits
from animc.diagnostics import Span
from animc.expr.derivatives import Differentiator
from animc.expr.graph import Node
from animc.expr.loops.body import LoopBody
from animc.expr.state import Numbers

_OUTER_ROUNDS = ContextVar("outer_rounds", default=1.0)


@contextmanager
def counted(rounds: float, lanes: int, span: Span | None) -> Iterator[None]:
    """Refuses too much work before it starts. Loops inside the block count once for each round."""
    nested = _OUTER_ROUNDS.get() * max(rounds, 1.0)
    limits.require_within(nested, limits.REPETITIONS, "repetitions for one value", span)
    what = "repetitions for the copies or points that are computed together"
    limits.require_within(rounds * lanes, limits.REPETITIONS_AT_ONCE, what, span)
    token = _OUTER_ROUNDS.set(nested)
    try:
        yield
    finally:
        _OUTER_ROUNDS.reset(token)


def most(counts: Numbers) -> float:
    """The largest count that is a number."""
    return float(np.fmax.reduce(np.ravel(counts), initial=0.0))


def of_lanes(values: Sequence[Numbers], lanes: Any) -> list[Numbers]:
    return [value[lanes] if isinstance(value, np.ndarray) else value for value in values]


class Loop:
    """The function of a `call` node. Its fixed argument says which of its results the node is."""

    lanes_at_once = 16_384  # so that the arrays stay in the CPU's cache

    def __init__(self, body: LoopBody, span: Span | None, *settings: object) -> None:
        self.body, self.span = body, span
        self._key = (type(self), body, *settings)
        self._latest: tuple[Sequence[Numbers], Sequence[Numbers]] | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Loop) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def nodes(self, results: int, *args: Node) -> list[Node]:
        return [args[0].graph.call(self, *args, fixed=(place,)) for place in range(results)]

    def __call__(self, place: int, *args: Numbers) -> Numbers:
        # The nodes for the parts of one result ask in turn, with the very same arguments.
        latest = self._latest
        if latest is None or any(new is not old for new, old in zip(args, latest[0], strict=True)):
            latest = self._latest = args, self._results(args)
        return latest[1][place]

    def _results(self, args: Sequence[Numbers]) -> Sequence[Numbers]:
        shapes = {arg.shape for arg in args if isinstance(arg, np.ndarray)}
        shape = np.broadcast_shapes(*shapes) if shapes else ()
        size = math.prod(shape)
        with counted(self.rounds(args), size, self.span), np.errstate(all="ignore"):
            if not shapes:
                return self.for_one(*map(float, args))
            flat = [np.broadcast_to(a, shape).ravel() if isinstance(a, np.ndarray) else a for a in args]
            parts = [
                self.for_many(min(self.lanes_at_once, size - first), *of_lanes(flat, lanes))
                for first in range(0, max(size, 1), self.lanes_at_once)
                for lanes in [slice(first, first + self.lanes_at_once)]
            ]
        return [np.concatenate(pieces).reshape(shape) for pieces in zip(*parts, strict=True)]

    def rounds(self, args: Sequence[Numbers]) -> float:
        """How often the body runs for one lane."""
        return most(args[0])

    def for_one(self, *args: float) -> Sequence[float]:
        return [float(result[0]) for result in self.for_many(1, *args)]

    def for_many(self, size: int, *args: Numbers) -> Sequence[np.ndarray]:
        """Each result for `size` lanes. An argument is a float where all lanes share it."""
        raise NotImplementedError

    def failure(self, place: int, *args: float) -> str:
        """Why there is no finite result for these arguments."""
        raise NotImplementedError

    def rate(self, node: Node, rates: Differentiator) -> Node:
        """The derivative of one of its nodes."""
        raise NotImplementedError
