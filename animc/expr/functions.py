"""The built-in pure functions of formulas: sin, sqrt, min, mix, length, the easings and so on.

`FUNCTIONS` lists them. The arithmetic of sin and its kin is in `portable_math`. Functions that need the
scene, such as sum(), random() and past(), are bound in `bind/formulas`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from animc import portable_math
from animc.expr import easing
from animc.expr.graph import Node
from animc.expr.linear import matrices
from animc.expr.numbers.complex_numbers import Complex, argument
from animc.expr.values import (
    Color,
    Point,
    Value,
    WrongKind,
    as_color,
    as_number,
    as_point,
    as_triple,
    blend,
    describe,
    elementwise,
    is_point,
    is_triple,
    joined,
    nodes_of,
)
from animc.portable_math import special


class Function(NamedTuple):
    """A built-in function: how many arguments it takes, and how to build its nodes from them."""

    usage: str  # its arguments, as the manual and error messages show them
    least: int
    most: float
    build: Callable[..., Value]


def _from_numeric(function: Callable[..., Any], usage: str = "x") -> Function:
    """A built-in that calls a Python function of floats or arrays, item by item on lists."""

    def build(*values: Value) -> Value:
        return elementwise(lambda *nodes: nodes[0].graph.call(function, *nodes), *values)

    count = usage.count(",") + 1
    return Function(usage, count, count, build)


def _from_nodes(build: Callable[..., Node], usage: str = "x", optional: int = 0) -> Function:
    """A built-in that is composed of other operations, item by item on lists."""
    count = usage.count(",") + 1
    return Function(usage, count - optional, count, lambda *values: elementwise(build, *values))


def _extreme(op: str) -> Function:
    def of_numbers(*nodes: Node) -> Node:
        return reduce(lambda a, b: a.apply(op, b), nodes)

    return Function("a, b, ...", 2, math.inf, lambda *values: elementwise(of_numbers, *values))


def clamp(x: Node, low: Node | float = 0.0, high: Node | float = 1.0) -> Node:
    return x.apply("max", low).apply("min", high)


def _round(x: Node, digits: Node | None = None) -> Node:
    """Halves go away from zero, as at school."""
    scale = x.graph.call(portable_math.power, 10, digits or 0)
    return (abs(x * scale) + 0.5).apply("floor") * x.apply("sign") / scale + x.graph.number(0)


def _vector(value: Value) -> tuple[Node, ...]:
    if not (isinstance(value, tuple) and value):
        raise WrongKind(f"expected a vector, not {describe(value)}", "write it as [x, y]")
    return tuple(map(as_number, value))


def dot(a: Value, b: Value) -> Node:
    return reduce(Node.__add__, elementwise(Node.__mul__, _vector(a), _vector(b)))


def length(value: Value) -> Node:
    return abs(value) if isinstance(value, Node) else dot(value, value).apply("sqrt")


def unit(value: Value) -> Value:
    """The unit vector. A zero vector stays zero, so that a drag force can start from rest."""
    size = length(value)
    return elementwise(lambda part: part / size.select(size, 1), value)


def _len(value: Value) -> Node:
    if not isinstance(value, tuple):
        raise WrongKind(f"len needs a list, not {describe(value)}")
    return next(nodes_of(value)).graph.number(len(value))


def _prod(value: Value) -> Value:
    if not isinstance(value, tuple):
        raise WrongKind(f"prod needs a list, not {describe(value)}", "write prod(k for k in range(1, 6))")
    return reduce(lambda a, b: joined("*", a, b), value)


def cross(a: Value, b: Value) -> Value:
    """A number for two flat vectors. With one in space, the other may be flat too, and has z = 0."""
    if is_triple(a) or is_triple(b):
        (ax, ay, az), (bx, by, bz) = as_triple(a), as_triple(b)
        return ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    (ax, ay), (bx, by) = as_point(a), as_point(b)
    return ax * by - ay * bx


def polar(radius: Value, angle: Value) -> Point:
    r, turn = as_number(radius), as_number(angle)
    return r * r.graph.call(portable_math.cos, turn), r * r.graph.call(portable_math.sin, turn)


def _mix(a: Value, b: Value, p: Value | None = None) -> Value:
    if not (isinstance(a, Node | Complex) or is_point(a)):
        a = as_color(a)
    share = as_number(p) if p is not None else None
    if isinstance(a, Color):
        return blend(a, b, a.channels[0].graph.number(0.5) if share is None else clamp(share))
    if share is None:
        raise WrongKind("mix needs a third argument for numbers", "write mix(a, b, 0.5)")
    return blend(a, b, share)


_TRANSCENDENTAL = ("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "ln", "log10")

FUNCTIONS: dict[str, Function] = {
    **{name: _from_numeric(getattr(portable_math, name)) for name in _TRANSCENDENTAL},
    "atan2": _from_numeric(portable_math.atan2, "y, x"),
    "sqrt": _from_nodes(lambda x: x.apply("sqrt")),
    "abs": _from_nodes(abs),
    "sign": _from_nodes(lambda x: x.apply("sign")),
    "floor": _from_nodes(lambda x: x.apply("floor")),
    "ceil": _from_nodes(lambda x: 0 - (-x).apply("floor")),
    "round": _from_nodes(_round, "x, digits", optional=1),
    "min": _extreme("min"),
    "max": _extreme("max"),
    "clamp": _from_nodes(clamp, "x, low, high"),
    "lerp": Function("a, b, p", 3, 3, lambda a, b, p: blend(a, b, as_number(p))),
    "mix": Function("a, b, p", 2, 3, _mix),
    "radians": _from_nodes(lambda x: x * math.pi / 180),
    "degrees": _from_nodes(lambda x: x * 180 / math.pi),
    "length": Function("v", 1, 1, length),
    "len": Function("list", 1, 1, _len),
    "prod": Function("list", 1, 1, _prod),
    "erf": _from_numeric(special.erf),
    "factorial": _from_numeric(special.factorial, "n"),
    "binom": _from_numeric(special.binom, "n, k"),
    "gcd": _from_numeric(special.gcd, "a, b"),
    "conj": _from_nodes(lambda z: z, "z"),
    "arg": _from_nodes(lambda z: argument(Complex.of(z)), "z"),
    "unit": Function("v", 1, 1, unit),
    "dot": Function("a, b", 2, 2, dot),
    "cross": Function("a, b", 2, 2, cross),
    "det": Function("M", 1, 1, matrices.determinant),
    "inverse": Function("M", 1, 1, matrices.inverse),
    "transpose": Function("M", 1, 1, matrices.transpose),
    "polar": Function("r, angle", 2, 2, polar),
    **{name: _from_numeric(function, "p") for name, function in easing.EASINGS.items()},
    "cubic_bezier": _from_numeric(easing.cubic_bezier, "a, b, c, d, p"),
}
