"""Constants and lookup tables (pi, ln 2, atan, 2^x, ln), computed in fixed point with Python's integers."""

from __future__ import annotations

from functools import cache
from math import isqrt

_BITS = 192
_ONE = 1 << _BITS


def _arctangent(rise: int, run: int, bits: int = _BITS) -> int:
    """atan(rise / run), by Euler's series."""
    square = rise * rise + run * run
    term, result, n = (rise * run << bits) // square, 0, 0
    while term:
        result += term
        n += 2
        term = term * n * rise * rise // ((n + 1) * square)
    return result


def _logarithm(top: int, bottom: int) -> int:
    """ln(top / bottom), by the series of atanh."""
    if top < bottom:
        return -_logarithm(bottom, top)
    gap, width = top - bottom, top + bottom
    term, result, n = 2 * _ONE * gap // width, 0, 1
    while term:
        result += term // n
        n += 2
        term = term * gap * gap // (width * width)
    return result


def _pieces(value: int, *places: int) -> tuple[float, ...]:
    """Floats that add up to `value`: one cut off at each binary place, then the rest."""
    pieces = []
    for place in places:
        piece = value >> (_BITS - place) << (_BITS - place)
        pieces.append(piece / _ONE)
        value -= piece
    return (*pieces, value / _ONE)


def _roots_of_two() -> list[tuple[float, ...]]:
    root = 2 * _ONE
    for _ in range(6):
        root = isqrt(root << _BITS)
    rows, value = [], _ONE
    for _ in range(64):
        rows.append(_pieces(value, 52))
        value = value * root >> _BITS
    return rows


def _ln_row(n: int) -> tuple[float, ...]:
    # Fractions below sqrt(1/2) count as doubled, so that nothing cancels just above x = 1.
    carry, bottom = (-1.0, 64) if n < 91 else (0.0, 128)
    return n / 128, carry, *_pieces(_logarithm(n, bottom), 36)


_PI = 4 * _arctangent(1, 1)

PI_LOW = _pieces(_PI, 51)[1]  # pi - math.pi
HALF_PI_PIECES = _pieces(_PI // 2, 29, 59, 89)
LN2 = _pieces(_logarithm(2, 1), 36)
LOG10_E = _pieces(_ONE * _ONE // (3 * _logarithm(2, 1) + _logarithm(5, 4)), 27)
ATAN = [_pieces(_arctangent(n, 16), 53) for n in range(17)]  # atan(n/16): high, low
EXP2 = _roots_of_two()  # 2^(n/64): high, low
LN = [_ln_row(n) for n in range(64, 129)]  # n/128, the power of two to carry, and the logarithm: high, low

_LONG_BITS = 1216  # enough for the largest float to keep a full-precision remainder


@cache
def _long_half_pi() -> int:
    return 2 * _arctangent(1, 1, _LONG_BITS)


def reduce_exactly(angle: float) -> tuple[int, float]:
    """The quadrant of a finite angle of any size, and the rest within pi/4."""
    top, bottom = angle.as_integer_ratio()
    half_pi = _long_half_pi()
    turns, rest = divmod((top << _LONG_BITS) // bottom + half_pi // 2, half_pi)
    return turns & 3, (rest - half_pi // 2) / (1 << _LONG_BITS)
