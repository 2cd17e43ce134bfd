"""Complex numbers as pairs of nodes. Roots, logarithms and powers give their principal values."""

from __future__ import annotations

from collections.abc import Callable

from animc import portable_math
from animc.expr.graph import Node
from animc.immutable import immutable

_MOST_MULTIPLIED = 1024  # a constant whole power up to this is multiplied out, and so exact where it can be


@immutable()
class Complex:
    re: Node
    im: Node

    @staticmethod
    def of(value: Complex | Node) -> Complex:
        return value if isinstance(value, Complex) else Complex(value, value.graph.number(0))

    def __add__(self, other: Complex) -> Complex:
        return Complex(self.re + other.re, self.im + other.im)

    def __sub__(self, other: Complex) -> Complex:
        return Complex(self.re - other.re, self.im - other.im)

    def __mul__(self, other: Complex) -> Complex:
        (a, b), (c, d) = (self.re, self.im), (other.re, other.im)
        if d.constant == 0:
            return Complex(a * c, b * c)
        if b.constant == 0:
            return Complex(a * c, a * d)
        return Complex(a * c - b * d, 2 * (a * b) if self == other else a * d + b * c)

    def __truediv__(self, other: Complex) -> Complex:
        if other.im.constant == 0:
            return Complex(self.re / other.re, self.im / other.re)
        # An exact scale keeps the squares in range.
        size = abs(other.re) + abs(other.im)
        scale = (size > 1e100).select(2.0**-600, (size < 1e-100).select(2.0**600, 1))
        c, d = other.re * scale, other.im * scale
        top, bottom = self * Complex(c, -d), c * c + d * d
        return Complex(top.re / bottom * scale, top.im / bottom * scale)

    def __pow__(self, exponent: Complex) -> Complex:
        graph, whole = self.re.graph, exponent.re.constant
        one = Complex.of(graph.number(1))
        if exponent.im.constant == 0 and whole is not None and whole % 1 == 0:
            if -_MOST_MULTIPLIED <= whole < 0:
                return one / self ** Complex.of(-exponent.re)
            if 0 <= whole <= _MOST_MULTIPLIED:
                result = one
                for digit in f"{int(whole):b}":
                    result = result * result * self if digit == "1" else result * result
                return result
        # At 0 there is no logarithm. The first power is written out there, so that it has its slope.
        general, nonzero = exp(exponent * ln(self)), self.re.truth() | self.im.truth()
        at_zero = graph.call(portable_math.power, 0, exponent.re)
        first = exponent.re.apply("==", 1)
        return Complex(
            nonzero.select(general.re, first.select(self.re, at_zero)),
            nonzero.select(general.im, first.select(self.im, 0 * at_zero)),
        )


def _of(function: Callable[..., object], *args: Node) -> Node:
    return args[0].graph.call(function, *args)


def modulus(z: Complex) -> Node:
    return _of(portable_math.hypot, z.re, z.im)


def argument(z: Complex) -> Node:
    """From above -π to π. A zero of either sign counts as +0."""
    return _of(portable_math.atan2, z.im + 0 * abs(z.im), z.re + 0 * abs(z.re))


def exp(z: Complex) -> Complex:
    size = _of(portable_math.exp, z.re)
    return Complex(size * _of(portable_math.cos, z.im), size * _of(portable_math.sin, z.im))


def ln(z: Complex) -> Complex:
    return Complex(_of(portable_math.ln, modulus(z)), argument(z))


def sqrt(z: Complex) -> Complex:
    larger = (modulus(z) / 2 + abs(z.re) / 2).apply("sqrt")
    smaller, sign, left = z.im / (2 * larger.select(larger, 1)), (z.im < 0).select(-1, 1), z.re < 0
    return Complex(left.select(sign * smaller, larger), left.select(sign * larger, smaller))


def sinh(z: Complex) -> Complex:
    return Complex(
        _of(portable_math.sinh, z.re) * _of(portable_math.cos, z.im),
        _of(portable_math.cosh, z.re) * _of(portable_math.sin, z.im),
    )


def cosh(z: Complex) -> Complex:
    return Complex(
        _of(portable_math.cosh, z.re) * _of(portable_math.cos, z.im),
        _of(portable_math.sinh, z.re) * _of(portable_math.sin, z.im),
    )


def tanh(z: Complex) -> Complex:
    # Beyond this it is ±1 to the last bit, and further out cosh overflows.
    held = Complex(z.re.apply("max", -300).apply("min", 300), z.im)
    return sinh(held) / cosh(held)


def _times_i(z: Complex) -> Complex:
    return Complex(-z.im, z.re)


def _over_i(z: Complex) -> Complex:
    return Complex(z.im, -z.re)


# The built-in functions of one number that take a complex one too.
COMPLEX_FUNCTIONS: dict[str, Callable[[Complex], Complex | Node]] = {
    "abs": modulus,
    "length": modulus,
    "arg": argument,
    "conj": lambda z: Complex(z.re, -z.im),
    "exp": exp,
    "ln": ln,
    "sqrt": sqrt,
    "sinh": sinh,
    "cosh": cosh,
    "tanh": tanh,
    "sin": lambda z: _over_i(sinh(_times_i(z))),
    "cos": lambda z: cosh(_times_i(z)),
    "tan": lambda z: _over_i(tanh(_times_i(z))),
}
