"""Easings: curves from (0, 0) to (1, 1) that shape the progress p of a tween, for floats or arrays.

The named families follow Robert Penner's equations. Each is defined by its "in" curve alone. Given a node,
an easing gives its operations, from which `derivative` finds its exact slope.
"""

from __future__ import annotations

from collections.abc import Callable
from math import nan, pi, tau

import numpy as np

from animc import portable_math
from animc.expr.graph import Node
from animc.portable_math import Values, clamp

Easing = Callable[[Values], Values]

_OVERSHOOT = 1.70158  # takes `back` 10% past its end


def _where(condition: Values, then: Values, otherwise: Values) -> Values:
    if isinstance(condition, np.ndarray):
        return np.where(condition, then, otherwise)
    if isinstance(condition, Node):
        return condition.select(then, otherwise)
    return then if condition else otherwise


def _cos(x: Values) -> Values:
    return x.graph.call(portable_math.cos, x) if isinstance(x, Node) else portable_math.cos(x)


def _sqrt(x: Values) -> Values:
    return x.apply("sqrt") if isinstance(x, Node) else portable_math.sqrt(x)


def _power_of_two(x: Values) -> Values:
    return x.graph.call(portable_math.power, 2, x) if isinstance(x, Node) else portable_math.power(2.0, x)


def _with_exact_ends(curve: Easing) -> Easing:
    """The curve with p clamped to 0..1, and exactly 0 and 1 at the ends."""

    def easing(p: Values) -> Values:
        if isinstance(p, Node):
            return (p < 0).select(0, (p > 1).select(1, curve(p)))
        p = clamp(p, 0.0, 1.0)
        if isinstance(p, np.ndarray):
            return np.where((p > 0.0) & (p < 1.0), curve(p), p)
        return curve(p) if 0.0 < p < 1.0 else p

    return easing


def _out(curve: Easing) -> Easing:
    return lambda p: 1.0 - curve(1.0 - p)


def _in_out(curve: Easing) -> Easing:
    def both(p: Values) -> Values:
        early = p < 0.5
        half = curve(2.0 * _where(early, p, 1.0 - p)) / 2.0
        return _where(early, half, 1.0 - half)

    return both


def _expo(p: Values) -> Values:
    return _power_of_two(10.0 * (p - 1.0))


def _back(overshoot: float) -> Easing:
    return lambda p: p * p * (p + overshoot * (p - 1.0))


def _elastic(period: float) -> Easing:
    return lambda p: _expo(p) * _cos((p - 1.0) * tau / period)


def _bounce(p: Values) -> Values:
    # Four parabolas, each a quarter as high as the one before; x runs back from the top of the highest.
    x = 2.75 * (1.0 - p)
    height = 1.0 - x * x
    for landing, top, peak in ((1.0, 1.5, 1 / 4), (2.0, 2.25, 1 / 16), (2.5, 2.625, 1 / 64)):
        height = _where(x < landing, height, peak - (x - top) * (x - top))
    return height


_IN_CURVES: dict[str, Easing] = {
    "": lambda p: p * p,
    "_quad": lambda p: p * p,
    "_cubic": lambda p: p * p * p,
    "_quart": lambda p: p * p * p * p,
    "_quint": lambda p: p * p * p * p * p,
    "_sine": lambda p: 1.0 - _cos(p * (pi / 2)),
    "_expo": _expo,
    "_circ": lambda p: 1.0 - _sqrt(1.0 - p * p),
    "_back": _back(_OVERSHOOT),
    "_elastic": _elastic(0.3),
    "_bounce": _bounce,
}
# Penner widens these two when they are squeezed into half the time.
_IN_OUT_CURVES = _IN_CURVES | {"_back": _back(_OVERSHOOT * 1.525), "_elastic": _elastic(0.45)}

EASINGS: dict[str, Easing] = {
    "linear": _with_exact_ends(lambda p: p),
    "step": _with_exact_ends(lambda p: 0.0),
    **{f"ease_in{family}": _with_exact_ends(curve) for family, curve in _IN_CURVES.items()},
    **{f"ease_out{family}": _with_exact_ends(_out(curve)) for family, curve in _IN_CURVES.items()},
    **{f"ease_in_out{family}": _with_exact_ends(_in_out(curve)) for family, curve in _IN_OUT_CURVES.items()},
}


def cubic_bezier(a: Values, b: Values, c: Values, d: Values, p: Values) -> Values:
    """CSS's curve, with control points (a, b) and (c, d). It is nan unless a and c are from 0 to 1."""
    a, b, c, d = (x if isinstance(x, np.ndarray) else float(x) for x in (a, b, c, d))
    p = clamp(p, 0.0, 1.0)
    with np.errstate(all="ignore"):
        u = bezier_parameter(*_coefficients(a, c), p)
        eased = _where((p > 0.0) & (p < 1.0), _cubic(*_coefficients(b, d), u), p)
    return _where((a >= 0.0) & (a <= 1.0) & (c >= 0.0) & (c <= 1.0), eased, nan)


def bezier_parameter(linear: Values, square: Values, cube: Values, p: Values) -> Values:
    """Where the cubic is p. By bisection, because Newton's method fails where the curve stands upright."""
    u, step = 0.0, 1.0
    for _ in range(48):
        step /= 2.0
        trial = u + step
        u = u + step * (trial * (linear + trial * (square + trial * cube)) <= p)
    return u


def bezier_parameter_rate(u: Node, changes: list[Node]) -> Node:
    """The derivative of a node of `bezier_parameter`, from those of its arguments."""
    linear, square, cube, _ = u.args
    return (changes[3] - _cubic(changes[0], changes[1], changes[2], u)) / (
        linear + u * (2 * square + 3 * u * cube)
    )


def bezier_written_out(*args: Node) -> Node:
    a, b, c, d, p = args
    u = p.graph.call(bezier_parameter, *_coefficients(a, c), p)
    return (p < 0).select(0, (p > 1).select(1, _cubic(*_coefficients(b, d), u)))


def _cubic(linear: Values, square: Values, cube: Values, u: Values) -> Values:
    return u * (linear + u * (square + u * cube))


def _coefficients(first: Values, second: Values) -> tuple[Values, Values, Values]:
    """The coefficients of u, u² and u³ in one coordinate of a Bézier curve from 0 to 1."""
    return 3.0 * first, 3.0 * second - 6.0 * first, 1.0 + 3.0 * (first - second)
