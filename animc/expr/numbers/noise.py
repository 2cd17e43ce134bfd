"""Smooth noise as operations of the graph, so that it has exact derivatives."""

from __future__ import annotations

from animc.expr import random_draws
from animc.expr.graph import Node


def _blend(a: Node, b: Node, p: Node) -> Node:
    return a + (b - a) * (p * p * p * (10 + p * (6 * p - 15)))


def along_line(key: int, x: Node) -> Node:
    """The same function as `random_draws.noise`."""
    cell = x.apply("floor")

    def tangent(knot: Node) -> Node:
        height, raised = (x.graph.call(random_draws.tangent, knot, fixed=(key, at)) for at in (0.0, 1.0))
        return height + (raised - height) * (x - knot)

    return _blend(tangent(cell), tangent(cell + 1), x - cell)


def in_plane(key: int, x: Node, y: Node) -> Node:
    """A blend of random planes through the corners of a unit grid. It stays between -1 and 1."""
    left, bottom = x.apply("floor"), y.apply("floor")

    def plane(column: Node, row: Node) -> Node:
        draw = x.graph.call(random_draws.of_numbers, column, row, fixed=(False, key))
        height, across, up = (
            draw * scale - (draw * scale).apply("floor") - 0.5 for scale in (1, 2**16, 2**32)
        )
        return height + across * (x - column) + up * (y - row)

    rows = (_blend(plane(left, row), plane(left + 1, row), x - left) for row in (bottom, bottom + 1))
    return _blend(next(rows), next(rows), y - bottom)
