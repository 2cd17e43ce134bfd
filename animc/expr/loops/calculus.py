"""The nodes of `integral` and `solve`, their derivatives, and the causes of their failures."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from animc.diagnostics import Span
from animc.expr.derivatives import STEPWISE, Differentiator
from animc.expr.graph import Node, walk
from animc.expr.loops import quadrature, roots
from animc.expr.loops.body import LoopBody, close, variable
from animc.expr.loops.landmarks import landmarks
from animc.expr.loops.loop import Loop, of_lanes
from animc.expr.state import Numbers
from animc.expr.values import WrongKind


def slope_by(x: Node, node: Node) -> Node:
    """The derivative by a variable."""
    return Differentiator({x.data: x.graph.number(1)}, exact=True).of(node)


def integral(x: Node, integrand: Node, start: Node, end: Node) -> Node:
    body, captured = close([x], [integrand])
    return Integral(body, x.graph.span, x.data.name).nodes(1, start, end, *captured)[0]


def root(x: Node, function: Node, guess: Node) -> Node:
    try:
        slope = slope_by(x, function)
    except WrongKind:  # the search needs none
        slope = x.graph.number(0)
    body, captured = close([x], [function, slope])
    return RootFinder(body, x.graph.span, x.data.name).nodes(1, guess, *captured)[0]


class _OfVariable(Loop):
    def __init__(self, body: LoopBody, span: Span | None, name: str) -> None:
        super().__init__(body, span, name)
        self.name = name

    def sampled(self, x: np.ndarray, lanes: np.ndarray, captured: Sequence[Numbers]) -> list[np.ndarray]:
        outputs = self.body.on_arrays(x, *of_lanes(captured, lanes))
        return [out if np.shape(out) == x.shape else np.broadcast_to(out, x.shape) for out in outputs]


class Integral(_OfVariable):
    """Its arguments are the two limits, and what the body captures."""

    lanes_at_once = 512

    def rounds(self, args: Sequence[Numbers]) -> float:
        return 4 * quadrature.SAMPLES

    def _integrals(self, size: int, args: Sequence[Numbers]) -> quadrature.Integrals:
        start, end = np.full(size, args[0]), np.full(size, args[1])
        marks = landmarks(self.body, size, args[2:])
        return quadrature.integrate(lambda x, lanes: self.sampled(x, lanes, args[2:])[0], start, end, marks)

    def for_many(self, size: int, *args: Numbers) -> Sequence[np.ndarray]:
        return [self._integrals(size, args).values]

    def failure(self, place: int, *args: float) -> str:
        found = self._integrals(1, args)
        x = float(found.trouble[0])
        where = f"{self.name} = {0 if abs(x) < 1e-30 * min(abs(args[1] - args[0]), 1) else x:.6g}"
        return {
            quadrature.UNDEFINED: f"what is integrated has no finite value near {where}",
            quadrature.UNBOUNDED: f"the integral diverges, or is too steep to compute, near {where}",
            quadrature.ROUGH: f"the integral does not settle: it swings or jumps too often near {where}",
            quadrature.LASTING: "the integral diverges, or settles too slowly, towards infinity",
        }.get(int(found.cause[0]), "the integral is too large")

    def rate(self, node: Node, rates: Differentiator) -> Node:
        """Leibniz's rule."""
        start, end, *captured = node.args
        x = variable(node.graph, self.name)
        (integrand,) = self.body.applied(x, *captured)
        for part in walk([integrand], lambda part: x.data not in part.reads):
            if part.op in (*STEPWISE, "%") and x.data in part.reads and rates.changes(part):
                message = "the derivative of an integral cannot be found across a jump that moves"
                raise WrongKind(message, "split the integral there, or use abs, min or max in place of if")
        change = rates.of(integrand)
        total = change if change.constant == 0 else integral(x, change, start, end)
        for limit, sign in ((end, 1), (start, -1)):
            if (speed := rates.of(limit)).constant != 0:
                total += sign * speed * self.body.applied(limit, *captured)[0]
        return total


class RootFinder(_OfVariable):
    """Its arguments are the guess, and what the body captures. The body gives the function and its slope."""

    def rounds(self, args: Sequence[Numbers]) -> float:
        return 10

    def for_one(self, *args: float) -> Sequence[float]:
        found = roots.newton(lambda x: self.body.on_floats(x, *args[1:]), args[0])
        return super().for_one(*args) if math.isnan(found) else [found]

    def for_many(self, size: int, *args: Numbers) -> Sequence[np.ndarray]:
        def equation(x: np.ndarray, lanes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            value, slope = self.sampled(x, lanes, args[1:])
            return value, slope

        return [roots.find_roots(equation, np.full(size, args[0]))]

    def failure(self, place: int, *args: float) -> str:
        return f"solve finds no root from {self.name} = {args[0]:.6g}; if there is one, start nearer to it"

    def rate(self, node: Node, rates: Differentiator) -> Node:
        """By the implicit function theorem."""
        x = variable(node.graph, self.name)
        function = self.body.applied(x, *node.args[1:])[0]
        body, captured = close([x], [-rates.of(function) / slope_by(x, function)])
        return body.applied(node, *captured)[0]
