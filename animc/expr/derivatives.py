"""Symbolic differentiation of nodes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from animc import portable_math
from animc.expr import operations
from animc.expr.graph import Node, walk
from animc.expr.state import Slot
from animc.expr.values import WrongKind

_STEP = 2.0**-12  # of the differences that stand in where a function has no rule, as for an easing
_STEPWISE = ("floor", "sign", "<", "<=", "==", "!=")

# Each gives the slope of a function from its argument and its value.
_SLOPES: dict[Any, Callable[[Node, Node], Node]] = {
    portable_math.sin: lambda x, _: x.graph.call(portable_math.cos, x),
    portable_math.cos: lambda x, _: -x.graph.call(portable_math.sin, x),
    portable_math.tan: lambda _, y: 1 + y * y,
    portable_math.asin: lambda x, _: _reciprocal((1 - x * x).apply("sqrt")),
    portable_math.acos: lambda x, _: -_reciprocal((1 - x * x).apply("sqrt")),
    portable_math.atan: lambda x, _: _reciprocal(1 + x * x),
    portable_math.sinh: lambda x, _: x.graph.call(portable_math.cosh, x),
    portable_math.cosh: lambda x, _: x.graph.call(portable_math.sinh, x),
    portable_math.tanh: lambda _, y: 1 - y * y,
    portable_math.exp: lambda _, y: y,
    portable_math.ln: lambda x, _: _reciprocal(x),
    portable_math.log10: lambda x, _: _reciprocal(x * portable_math.ln(10.0)),
}


def _reciprocal(node: Node) -> Node:
    return node.graph.number(1) / node


def derivative(node: Node, rates: Mapping[Slot, Node]) -> Node:
    """How fast the node changes, given how fast some slots do. The others stand still; jumps count as 0."""
    zero, found = node.graph.number(0), dict[Node, Node]()
    for part in walk([node], lambda part: part.reads.isdisjoint(rates)):
        if part.reads.isdisjoint(rates) or part.op in _STEPWISE:
            found[part] = zero
        elif part.op == "slot":
            found[part] = rates[part.data]
        else:
            found[part] = _of_operation(part, [found[arg] for arg in part.args])
    return found[node]


def _times(change: Node, factor: Node) -> Node:
    return change if change.constant == 0 else change * factor


def _of_operation(node: Node, changes: list[Node]) -> Node:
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
            return _of_call(node, changes)
    raise WrongKind("the rate of change of this cannot be found, as it reads other copies or times")


def _of_call(node: Node, changes: list[Node]) -> Node:
    (function, fixed), args, graph = node.data, node.args, node.graph
    if function in (operations.look_up, operations.count_reached):
        return graph.number(0)
    if function is operations.pick:
        return graph.pick(args[0], changes[1:])
    if function in _SLOPES:
        return changes[0] * _SLOPES[function](args[0], node)
    if function is portable_math.atan2:
        y, x = args
        return (_times(changes[0], x) - _times(changes[1], y)) / (x * x + y * y)
    if function is portable_math.power:
        base, exponent = args
        by_base = _times(changes[0], exponent.select(exponent * graph.call(function, base, exponent - 1), 0))
        return by_base + _times(changes[1], node * graph.call(portable_math.ln, base))
    if slope := getattr(function, "slope", None):
        return changes[0] * graph.call(slope, *args)
    total = graph.number(0)
    for place, change in enumerate(changes):
        if change.constant != 0:
            total += change * graph.call(_difference, *args, fixed=(function, fixed, place))
    return total


def _difference(function: Callable[..., Any], fixed: tuple[Any, ...], place: int, *args: Any) -> Any:
    """A slope by three points that keep to one side of each whole number, where easings bend."""
    x = args[place]
    share = x - x // 1.0 + (x == 1.0)
    middle = x + _STEP * (1.0 * (share < _STEP) - 1.0 * (share > 1 - _STEP))
    low, centre, high = (
        function(*fixed, *args[:place], middle + shift, *args[place + 1 :]) for shift in (-_STEP, 0.0, _STEP)
    )
    return ((high - low) / 2 + (x - middle) / _STEP * (high + low - 2 * centre)) / _STEP
