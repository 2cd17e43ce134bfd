"""The functions that depend on the seed: random draws and `noise`."""

from __future__ import annotations

from animc.bind.formulas.arguments import ArgumentBinder
from animc.expr import random_draws, stateful_ops
from animc.expr.graph import Node
from animc.expr.numbers import noise
from animc.expr.parser import Expr
from animc.expr.values import Value, WrongKind, elementwise, map_nodes
from animc.schema.document import Document


def _seed(binder: ArgumentBinder) -> int:
    return int(binder.entity.root.values[Document.seed].data)


def _draw(binder: ArgumentBinder, normal: bool = False) -> Node:
    site = binder.site
    copies = site.scope.copies
    if copies and copies.sampled:
        copies = copies.parent
    key = random_draws.key(_seed(binder), *site.stream, next(site.draws))
    draw = stateful_ops.draw(
        binder.graph, normal and not site.rounds, key, copies, site.firing or binder.graph.number(0)
    )
    if site.rounds:  # the one draw for the copy seeds another for each round
        return binder.graph.call(random_draws.of_numbers, draw, *site.rounds, fixed=(normal, key))
    return draw


def bind_random(binder: ArgumentBinder, *arguments: Expr) -> Value:
    share = _draw(binder)
    ends = [binder.value(argument) for argument in arguments]
    low, high = (
        ends if len(ends) == 2 else (binder.graph.number(0), ends[0] if ends else binder.graph.number(1))
    )
    if isinstance(low, Node) and isinstance(high, Node):
        return low + (high - low) * share
    return elementwise(lambda a, b: a + (b - a) * _draw(binder), low, high)


def bind_randint(binder: ArgumentBinder, first: Expr, last: Expr) -> Value:
    share = _draw(binder)
    low, high = -(-binder.number(first)).apply("floor"), binder.number(last).apply("floor")
    if (high < low).constant:
        raise WrongKind("there is no whole number in this range", "write the smaller end first")
    return low + ((high - low + 1) * share).apply("floor")


def bind_normal(binder: ArgumentBinder, *arguments: Expr) -> Value:
    given = [binder.value(argument) for argument in arguments]
    mean, deviation = given + [binder.graph.number(default) for default in (0, 1)[len(given) :]]
    return elementwise(lambda m, sd: m + sd * _draw(binder, normal=True), mean, deviation)


def bind_choice(binder: ArgumentBinder, *arguments: Expr) -> Value:
    share = _draw(binder)
    options = tuple(map(binder.value, arguments))
    if len(options) == 1 and isinstance(options[0], tuple) and options[0]:
        options = options[0]
    return map_nodes(lambda *nodes: binder.graph.pick(share * len(nodes), nodes), *options)


def bind_noise(binder: ArgumentBinder, argument: Expr, second: Expr | None = None) -> Value:
    key = random_draws.key(_seed(binder), "noise")
    if second:
        return elementwise(
            lambda x, y: noise.in_plane(key, x, y), binder.value(argument), binder.value(second)
        )
    return elementwise(
        lambda x: binder.graph.call(random_draws.noise, x, fixed=(key,)), binder.value(argument)
    )
