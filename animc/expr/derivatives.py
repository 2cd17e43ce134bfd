"""Symbolic differentiation of nodes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from animc import portable_math
from animc.expr import easing, operations, random_draws, stateful_ops
from animc.expr.graph import Node, walk
from animc.expr.loops.pair_tables import is_tabulated, written_out
from animc.expr.numbers import noise
from animc.expr.state import Slot
from animc.expr.values import WrongKind
from animc.portable_math import special

_STEP = 2.0**-12  # of the differences that stand in where a function has no rule, as for an easing
STEPWISE = ("floor", "sign", "<", "<=", "==", "!=")

# Each gives the slope of a function from its argument and its value.
_SLOPES: dict[Any, Callable[[Node, Node], Node]] = {
    portable_math.sin: lambda x, _: x.graph.call(portable_math.cos, x),
    portable_math.cos: lambda x, _: -x.graph.call(portable_math.sin, x),
    portable_math.tan: lambda _, y: 1 + y * y,
    portable_math.asin: lambda x, _: _reciprocal(((1 - x) * (1 + x)).apply("sqrt")),
    portable_math.acos: lambda x, _: -_reciprocal(((1 - x) * (1 + x)).apply("sqrt")),
    portable_math.atan: lambda x, _: _reciprocal(1 + x * x),
    portable_math.sinh: lambda x, _: x.graph.call(portable_math.cosh, x),
    portable_math.cosh: lambda x, _: x.graph.call(portable_math.sinh, x),
    portable_math.tanh: lambda x, _: _squared(_reciprocal(x.graph.call(portable_math.cosh, x))),
    special.erf: lambda x, _: 2 / math.sqrt(math.pi) * x.graph.call(portable_math.exp, -(x * x)),
    portable_math.exp: lambda _, y: y,
    portable_math.ln: lambda x, _: _reciprocal(x),
    portable_math.log10: lambda x, _: _reciprocal(x * portable_math.ln(10.0)),
}


def _squared(node: Node) -> Node:
    return node * node


def _reciprocal(node: Node) -> Node:
    return node.graph.number(1) / node


def derivative(node: Node, rates: Mapping[Slot, Node]) -> Node:
    """How fast the node changes, given how fast some slots do. The others stand still; jumps count as 0."""
    return Differentiator(rates).of(node)


def reads_elsewhere(node: Node) -> bool:
    """Whether the node's own operation reads other copies, cells or times."""
    return node.op in ("stateful", "each", "item")


def partial_derivative(node: Node, part: Node) -> Node:
    """By one of its parts: a variable, or one that `reads_elsewhere`. All others of those stand still.

    It is 0 where a function has no derivative, as those of whole numbers change only in jumps.
    """
    zero = node.graph.number(0)
    rates = Differentiator(dict.fromkeys(part.reads, zero))
    rates._found = dict.fromkeys(filter(reads_elsewhere, walk([node], reads_elsewhere)), zero)
    rates._found[part] = node.graph.number(1)
    try:
        return rates.of(node)
    except WrongKind:
        return zero


def frequencies(nodes: Iterable[Node]) -> dict[Node, Node]:
    """How fast the angle of each sine and cosine of t turns."""
    found = {}
    for node in walk(nodes):
        is_sine = node.op == "call" and node.data[0] in (portable_math.sin, portable_math.cos)
        if is_sine and node.graph.t.data in node.reads:
            with suppress(WrongKind):
                found[node] = derivative(node.args[0], {node.graph.t.data: node.graph.number(1)})
    return found


def tagged(node: Node, tag: Slot) -> Node:
    """The same value, which changes at the rate that is given for the tag."""
    return node.graph.combine("call", [node], (_tagged, (tag,)), reads=[tag])


def _tagged(_: Slot, value: Any) -> Any:
    return value


class Differentiator:
    """With `exact`, easings and noise are written out. Otherwise differences keep their slopes finite."""

    def __init__(self, rates: Mapping[Slot, Node], exact: bool = False) -> None:
        self._rates, self.exact = rates, exact
        self._found: dict[Node, Node] = {}

    def also(self, rates: Mapping[Slot, Node]) -> Differentiator:
        """One for which some new variables change too."""
        wider = Differentiator({**self._rates, **rates}, self.exact)
        wider._found = dict(self._found)
        return wider

    def changes(self, node: Node) -> bool:
        return not node.reads.isdisjoint(self._rates)

    def of(self, node: Node) -> Node:
        zero, found = node.graph.number(0), self._found

        def is_flat(part: Node) -> bool:
            return part.op in STEPWISE or not self.changes(part)

        for part in walk([node], lambda part: part in found or is_flat(part) or is_tabulated(part)):
            if part in found:
                continue
            if is_flat(part):
                found[part] = zero
            elif part.op == "call" and part.data[0] is _tagged:
                tag = part.data[1][0]
                found[part] = self._rates[tag] if tag in self._rates else found[part.args[0]]
            elif is_tabulated(part):
                found[part] = self.of(written_out(part))
            elif part.op == "slot":
                found[part] = self._rates[part.data]
            else:
                found[part] = _of_operation(part, [found[arg] for arg in part.args], self)
        return found[node]


def _times(change: Node, factor: Node) -> Node:
    return change if change.constant == 0 else change * factor


def _of_operation(node: Node, changes: list[Node], rates: Differentiator) -> Node:
    args, graph = node.args, node.graph
    if args and all(change.constant == 0 for change in changes):
        return changes[0]
    match node.op:
        case "+" | "-" | "negate":
            return graph.apply(node.op, *changes)
        case "*":
            return _times(changes[0], args[1]) + _times(changes[1], args[0])
        case "/":
            return (changes[0] - _times(changes[1], node)) / args[1]
        case "%":
            return changes[0] - _times(changes[1], (args[0] / args[1]).apply("floor"))
        case "abs":
            return (args[0] < 0).select(-changes[0], changes[0])
        case "sqrt":
            return changes[0].select(changes[0] / (2 * node), 0)
        case "min" | "max":
            return (args[0] <= args[1] if node.op == "min" else args[1] <= args[0]).select(*changes)
        case "select":
            return args[0].select(*changes[1:])
        case "lift":
            return graph.lift(changes[0], node.copies)
        case "call":
            return _of_call(node, changes, rates)
        case "stateful" if rates.exact and changes and (summed := stateful_ops.linear_like(node, changes[0])):
            return summed
    raise WrongKind("the rate of change of this cannot be found, as it reads other copies or times")


def _of_call(node: Node, changes: list[Node], rates: Differentiator) -> Node:
    (function, fixed), args, graph = node.data, node.args, node.graph
    if function in (operations.look_up, operations.count_reached, random_draws.of_numbers):
        return graph.number(0)
    if function in (special.factorial, special.binom, special.gcd):
        raise WrongKind(f"{function.__name__} is a function of whole numbers, so it has no derivative")
    if rate := getattr(function, "rate", None):  # a loop
        return rate(node, rates)
    if function is portable_math.hypot:
        # At 0 it has the corner of abs, but abs(z)^2 is smooth there.
        size = node.select(node, 1)
        return _times(changes[0], args[0] / size) + _times(changes[1], args[1] / size)
    if rates.exact and (written := _written_out(function, fixed, args)):
        return rates.of(written)
    if function is operations.pick:
        return graph.pick(args[0], changes[1:])
    if function in _SLOPES:
        return changes[0] * _SLOPES[function](args[0], node)
    if function is easing.bezier_parameter:
        return easing.bezier_parameter_rate(node, changes)
    if function is portable_math.atan2:
        y, x = args
        return (_times(changes[0], x) - _times(changes[1], y)) / (x * x + y * y)
    if function is portable_math.power:
        base, exponent = args
        by_base = _times(changes[0], exponent.select(exponent * graph.call(function, base, exponent - 1), 0))
        return by_base + _times(changes[1], node.select(node * graph.call(portable_math.ln, base), 0))
    if slope := getattr(function, "slope", None):
        return changes[0] * graph.call(slope, *args)
    total = graph.number(0)
    for place, change in enumerate(changes):
        if change.constant != 0:
            total += change * graph.call(_difference, *args, fixed=(function, fixed, place))
    return total


def _written_out(function: Callable[..., Any], fixed: tuple[Any, ...], args: tuple[Node, ...]) -> Node | None:
    """The same function in operations that have rules."""
    if function is random_draws.noise:
        return noise.along_line(fixed[0], args[0])
    if function is easing.cubic_bezier:
        return easing.bezier_written_out(*args)
    return function(*args) if function in easing.EASINGS.values() else None


def _difference(function: Callable[..., Any], fixed: tuple[Any, ...], place: int, *args: Any) -> Any:
    """A slope by three points that keep to one side of each whole number, where easings bend."""
    x = args[place]
    share = x - x // 1.0 + (x == 1.0)
    middle = x + _STEP * (1.0 * (share < _STEP) - 1.0 * (share > 1 - _STEP))
    low, centre, high = (
        function(*fixed, *args[:place], middle + shift, *args[place + 1 :]) for shift in (-_STEP, 0.0, _STEP)
    )
    return ((high - low) / 2 + (x - middle) / _STEP * (high + low - 2 * centre)) / _STEP
