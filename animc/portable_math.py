"""Private. Elementary functions that give the same bits on every machine.

The C library's and numpy's differ in the last bit from one CPU to the next, and one bit soon moves a chaotic
pendulum. These use only the operations that IEEE 754 rounds one way, and Python's exact integers.

Each takes floats or float64 arrays, and gives the same bits for both, as both go through one kernel.
None raises or warns: outside its domain the result is nan or inf.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from math import copysign, frexp, inf, ldexp, nan
from typing import Any

import numpy as np
from numpy import ndarray

from animc import math_tables as tables
from animc.math_tables import ATAN, EXP2, LN

Values = Any  # a float or a float64 array; the result is an array if any argument is

_ROUNDER = 6755399441055744.0  # 1.5 * 2^52: adding it and taking it away rounds to a whole number
_HALF_PI_1, _HALF_PI_2, _HALF_PI_3, _HALF_PI_4 = tables.HALF_PI_PIECES
_LN2_HIGH, _LN2_LOW = tables.LN2
_LOG10_E_HIGH, _LOG10_E_LOW = tables.LOG10_E
_PI_LOW = tables.PI_LOW
_LARGE_ANGLE = 8e6  # below 2^23, so quarter turns times a 30-bit piece of pi/2 is exact
_EXP_RANGE = 750.0  # past it, exp is 0 or inf
_ATAN_COLUMNS, _EXP2_COLUMNS, _LN_COLUMNS = (np.array(table).T.copy() for table in (ATAN, EXP2, LN))


def _on_arrays(function: Callable[..., Any], *arguments: Values) -> Any:
    """Call `function` on float64 arrays of at least one dimension, with numpy's warnings off."""
    arrays = [np.asarray(argument, dtype=np.float64) for argument in arguments]
    with np.errstate(all="ignore"):
        if any(array.ndim for array in arrays):
            return function(*arrays)
        return function(*(array.reshape(1) for array in arrays))[..., 0]


def _halves(x: Values) -> tuple[Values, Values]:
    """Two parts of 26 bits, whose products are exact (Veltkamp's split)."""
    scaled = x * 134217729.0
    high = scaled - (scaled - x)
    return high, x - high


# Sine, cosine and tangent: Taylor series on what is left of the angle after whole quarter turns.


def _reduced(x: Values) -> tuple[Values, Values]:
    """Quarter turns, and the rest within pi/4 (Cody and Waite's method)."""
    turns = x * 0.6366197723675814 + _ROUNDER - _ROUNDER
    first, second, third = x - turns * _HALF_PI_1, turns * _HALF_PI_2, turns * _HALF_PI_3
    rough = first - second
    rest = rough - third
    return turns, rest + ((first - rough - second) + (rough - rest - third) - turns * _HALF_PI_4)


def _odd_series(x: Values, z: Values) -> Values:
    """sin x for z = -x², and sinh x for z = x², where |x| < 1."""
    tail = 1 / 39916800 + z * (1 / 6227020800 + z * (1 / 1307674368000 + z * (1 / 355687428096000)))
    return x + x * z * (1 / 6 + z * (1 / 120 + z * (1 / 5040 + z * (1 / 362880 + z * tail))))


def _even_series(z: Values) -> Values:
    """cos x for z = -x², where |x| < 1."""
    tail = 1 / 3628800 + z * (1 / 479001600 + z * (1 / 87178291200 + z * (1 / 20922789888000)))
    return 1.0 + z * (0.5 + z * (1 / 24 + z * (1 / 720 + z * (1 / 40320 + z * tail))))


def _quadrant(x: float) -> tuple[int, float]:
    if -0.78 < x < 0.78:
        return 0, x
    if -_LARGE_ANGLE < x < _LARGE_ANGLE:
        turns, rest = _reduced(x)
        return int(turns) & 3, rest
    return tables.reduce_exactly(x) if math.isfinite(x) else (0, nan)


def _sincos_array(x: ndarray) -> ndarray:
    turns, rest = _reduced(x)
    quadrant = turns.astype(np.int64)
    large = np.abs(x) >= _LARGE_ANGLE
    if large.any():
        quadrant[large], rest[large] = zip(*map(_quadrant, x[large].tolist()), strict=True)
    z = -rest * rest
    sine, cosine = _odd_series(rest, z), _even_series(z)
    odd = (quadrant & 1).astype(bool)
    both = np.empty((2, *x.shape))
    np.multiply(np.where(odd, cosine, sine), 1 - (quadrant & 2), out=both[0])
    np.multiply(np.where(odd, sine, cosine), 1 - ((quadrant + 1) & 2), out=both[1])
    return both


def sincos(x: Values) -> tuple[Values, Values]:
    if isinstance(x, ndarray):
        return tuple(_on_arrays(_sincos_array, x))
    quadrant, rest = _quadrant(float(x))
    z = -rest * rest
    sine, cosine = _odd_series(rest, z), _even_series(z)
    if quadrant & 1:
        sine, cosine = cosine, -sine
    return (-sine, -cosine) if quadrant & 2 else (sine, cosine)


def sin(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(_sincos_array, x)[0]
    quadrant, rest = _quadrant(float(x))
    value = _even_series(-rest * rest) if quadrant & 1 else _odd_series(rest, -rest * rest)
    return -value if quadrant & 2 else value


def cos(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(_sincos_array, x)[1]
    quadrant, rest = _quadrant(float(x))
    value = _odd_series(rest, -rest * rest) if quadrant & 1 else _even_series(-rest * rest)
    return -value if (quadrant + 1) & 2 else value


def tan(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(np.divide, *sincos(x))
    sine, cosine = sincos(x)
    return sine / cosine  # no float is an odd multiple of pi/2


# Their inverses: a table at sixteenths, and a series for the angle from the nearest entry.


def _arctangent(ratio: Values, nearest: Values, high: Values, low: Values) -> Values:
    u = (ratio - nearest) / (1.0 + ratio * nearest)
    z = u * u
    return high + (u + (low - u * z * (1 / 3 - z * (1 / 5 - z * (1 / 7 - z * (1 / 9 - z * (1 / 11)))))))


def _atan2_array(y: ndarray, x: ndarray) -> ndarray:
    rise, run = np.abs(y), np.abs(x)
    ratio = np.where(rise == run, np.sign(rise), np.minimum(rise, run) / np.maximum(rise, run))
    row = (ratio * 16.0 + 0.5).astype(np.intp)
    angle = _arctangent(ratio, row / 16, *_ATAN_COLUMNS.take(row, axis=1, mode="clip"))
    steep, backwards = rise > run, np.signbit(x)
    half_turns = np.where(steep, 0.5, backwards)
    angle = np.where(steep == backwards, angle, -angle)
    return np.copysign(half_turns * math.pi + (half_turns * _PI_LOW + angle), y)


def atan2(y: Values, x: Values) -> Values:
    if isinstance(y, ndarray) or isinstance(x, ndarray):
        return _on_arrays(_atan2_array, y, x)
    rise, run = abs(float(y)), abs(float(x))
    if rise != rise or run != run:
        return nan
    steep, backwards = rise > run, copysign(1.0, x) < 0.0
    ratio = run / rise if steep else rise / run if rise < run else float(rise > 0.0)
    row = int(ratio * 16.0 + 0.5)
    angle = _arctangent(ratio, row / 16, *ATAN[row])
    half_turns = 0.5 if steep else float(backwards)
    return copysign(
        half_turns * math.pi + (half_turns * _PI_LOW + (angle if steep == backwards else -angle)), y
    )


def atan(x: Values) -> Values:
    return atan2(x, 1.0)


def _other_leg(x: Values) -> Values:
    return sqrt((1.0 - x) * (1.0 + x))


def asin(x: Values) -> Values:
    return atan2(x, _on_arrays(_other_leg, x) if isinstance(x, ndarray) else _other_leg(float(x)))


def acos(x: Values) -> Values:
    return atan2(_on_arrays(_other_leg, x) if isinstance(x, ndarray) else _other_leg(float(x)), x)


# Exponentials: a power of two, a table of 2^(n/64), and a series for the rest.


def _exp_reduced(x: Values, extra: Values) -> tuple[Values, Values]:
    """n and g, where exp(x + extra) = 2^(n/64) * (1 + g)."""
    steps = x * 92.33248261689366 + _ROUNDER - _ROUNDER
    r = x - steps * (_LN2_HIGH / 64) + (extra - steps * (_LN2_LOW / 64))
    return steps, r + r * r * (0.5 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720)))))


def _exp_array(x: ndarray, extra: Values = 0.0, doublings: int = 0) -> ndarray:
    steps, growth = _exp_reduced(np.minimum(np.maximum(x, -_EXP_RANGE), _EXP_RANGE), extra)
    steps = steps.astype(np.int32)
    high, low = _EXP2_COLUMNS.take(steps & 63, axis=1)
    return np.ldexp(high + (low + high * growth), (steps >> 6) + doublings)


def _exp_float(x: float, extra: float = 0.0, doublings: int = 0) -> float:
    if not -_EXP_RANGE < x < _EXP_RANGE:
        return 0.0 if x < 0.0 else x * inf
    steps, growth = _exp_reduced(x, extra)
    steps = int(steps)
    high, low = EXP2[steps & 63]
    try:
        return ldexp(high + (low + high * growth), (steps >> 6) + doublings)
    except OverflowError:
        return inf


def exp(x: Values) -> Values:
    return _on_arrays(_exp_array, x) if isinstance(x, ndarray) else _exp_float(float(x))


def _sinh_array(x: ndarray) -> ndarray:
    half = _exp_array(np.abs(x), doublings=-1)
    return np.where(np.abs(x) < 1.0, _odd_series(x, x * x), np.copysign(half - 0.25 / half, x))


def sinh(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(_sinh_array, x)
    x = float(x)
    if abs(x) < 1.0:
        return _odd_series(x, x * x)
    half = _exp_float(abs(x), doublings=-1)
    return copysign(half - 0.25 / half, x)


def _cosh_array(x: ndarray) -> ndarray:
    half = _exp_array(np.abs(x), doublings=-1)
    return half + 0.25 / half


def cosh(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(_cosh_array, x)
    half = _exp_float(abs(float(x)), doublings=-1)
    return half + 0.25 / half


def _tanh_array(x: ndarray) -> ndarray:
    far = np.copysign(1.0 - 2.0 / (_exp_array(2.0 * np.abs(x)) + 1.0), x)
    return np.where(np.abs(x) < 0.55, _odd_series(x, x * x) / _even_series(x * x), far)


def tanh(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(_tanh_array, x)
    x = float(x)
    if abs(x) < 0.55:
        return _odd_series(x, x * x) / _even_series(x * x)
    return copysign(1.0 - 2.0 / (_exp_float(2.0 * abs(x)) + 1.0), x)


# Logarithms and powers. The logarithm is carried as two floats, so that a power such as 10^15 is exact.


def _ln_pair(x: Values) -> tuple[Values, Values]:
    """ln x, for finite x > 0, as a float and what that float lacks."""
    fraction: Values
    twos: Values
    if isinstance(x, ndarray):
        fraction, twos = np.frexp(x)
        row = (fraction * 128.0 - 63.5).astype(np.intp)
        nearest, carry, high, low = _LN_COLUMNS.take(row, axis=1, mode="clip")
    else:
        fraction, twos = frexp(x)
        nearest, carry, high, low = LN[int(fraction * 128.0 - 63.5)]
    twos = twos + carry
    # ln(fraction / nearest) = 2 atanh(s)
    gap, width = fraction - nearest, fraction + nearest
    s = gap / width
    s_high, (gap_high, gap_low) = _halves(s)[0], _halves(gap)
    s_low = (gap - s_high * 2.0 * nearest - s_high * gap_high - s_high * gap_low) / width
    z = s * s
    low = low + twos * _LN2_LOW + 2.0 * (s_low + s * z * (1 / 3 + z * (1 / 5 + z * (1 / 7))))
    high = high + twos * _LN2_HIGH
    rough = high + 2.0 * s_high
    low = low + (high - rough + 2.0 * s_high)
    value = rough + low
    return value, rough - value + low


def _logarithm(x: Values, kernel: Callable[[Values], Values]) -> Values:
    if isinstance(x, ndarray):
        edges = np.where(x == 0.0, -inf, np.where(x == inf, inf, nan))
        return np.where((x > 0.0) & (x < inf), _on_arrays(kernel, x), edges)
    return kernel(float(x)) if 0.0 < x < inf else -inf if x == 0.0 else inf if x == inf else nan


def _ln(x: Values) -> Values:
    return _ln_pair(x)[0]


def _log10(x: Values) -> Values:
    value, lack = _ln_pair(x)
    high, low = _halves(value)
    return high * _LOG10_E_HIGH + ((low + lack) * _LOG10_E_HIGH + value * _LOG10_E_LOW)


def ln(x: Values) -> Values:
    return _logarithm(x, _ln)


def log10(x: Values) -> Values:
    return _logarithm(x, _log10)


def _times_ln(factor: Values, x: Values) -> tuple[Values, Values]:
    """factor * ln x, as a float and what that float lacks (Dekker's product)."""
    value, lack = _ln_pair(x)
    (a, b), (c, d) = _halves(factor), _halves(value)
    product = factor * value
    return product, a * c - product + a * d + b * c + b * d + factor * lack


# The exponents that physics uses most are far quicker by multiplication.
_PLAIN_POWERS: dict[float, Callable[[Values], Values]] = {
    0.5: lambda x: sqrt(x),
    1.5: lambda x: x * sqrt(x),
    2.0: lambda x: x * x,
    3.0: lambda x: x * x * x,
    4.0: lambda x: (x * x) * (x * x),
}


def _power_array(base: ndarray, exponent: ndarray) -> ndarray:
    if exponent.ndim == 0 and float(exponent) in _PLAIN_POWERS:
        return _PLAIN_POWERS[float(exponent)](base)
    size = np.abs(np.atleast_1d(base))
    product, lack = _times_ln(exponent, size)
    result = _exp_array(product, np.where(np.abs(product) < _EXP_RANGE, lack, 0.0))
    result = np.where(np.signbit(base) & (np.abs(np.fmod(exponent, 2.0)) == 1.0), -result, result)
    result[(base < 0.0) & (np.floor(exponent) != exponent)] = nan
    for plain, function in _PLAIN_POWERS.items():
        if (exponent == plain).any():
            result = np.where(exponent == plain, function(base), result)
    edge = ~((size > 0.0) & (size < inf) & (np.abs(exponent) < 1e300))
    if edge.any():
        bases, exponents = (array[edge].tolist() for array in np.broadcast_arrays(base, exponent))
        result[edge] = list(map(power, bases, exponents))
    return result


def power(base: Values, exponent: Values) -> Values:
    if isinstance(base, ndarray) or isinstance(exponent, ndarray):
        return _on_arrays(_power_array, base, exponent)
    base, exponent = float(base), float(exponent)
    if exponent in _PLAIN_POWERS:
        return _PLAIN_POWERS[exponent](base)
    if exponent == 0.0 or base == 1.0:
        return 1.0
    if base != base or exponent != exponent or (-inf < base < 0.0 and exponent % 1.0 > 0.0):
        return nan
    size = abs(base)
    if 0.0 < size < inf and abs(exponent) < 1e300:
        result = _exp_float(*_times_ln(exponent, size))
    else:
        result = 1.0 if size == 1.0 else inf if (size > 1.0) == (exponent > 0.0) else 0.0
    return copysign(result, base) if abs(exponent) % 2.0 == 1.0 else result


def sqrt(x: Values) -> Values:
    if isinstance(x, ndarray):
        return _on_arrays(np.sqrt, x)
    return math.sqrt(x) if x >= 0.0 else nan


_HUGE, _TINY = ldexp(1.0, 600), ldexp(1.0, -600)  # exact scales that keep squares in range


def _hypot_array(x: ndarray, y: ndarray) -> ndarray:
    square = x * x + y * y
    if not square.size or (square.min() > 1e-290 and square.max() < inf):
        return np.sqrt(square)
    scale = np.where(square == inf, _TINY, np.where(square > 1e-290, 1.0, _HUGE))
    x, y = x * scale, y * scale
    return np.sqrt(x * x + y * y) / scale


def hypot(x: Values, y: Values) -> Values:
    if isinstance(x, ndarray) or isinstance(y, ndarray):
        return _on_arrays(_hypot_array, x, y)
    x, y = float(x), float(y)
    square = x * x + y * y
    if 1e-290 < square < inf:
        return math.sqrt(square)
    scale = _TINY if square == inf else _HUGE
    x, y = x * scale, y * scale
    return math.sqrt(x * x + y * y) / scale


def total(array: Values, axis: int = 0) -> Values:
    """The sum along an axis, added strictly from first to last. A single sum is a Python float."""
    terms = np.atleast_1d(np.asarray(array, dtype=np.float64))
    with np.errstate(all="ignore"):
        sums = terms.cumsum(axis).take(-1, axis) if terms.shape[axis] else terms.sum(axis)
    return sums if sums.ndim else float(sums)


def clamp(x: Values, low: float, high: float) -> Values:
    """x held between two bounds; nan stays nan. Unlike np.clip, it treats -0.0 alike on every CPU."""
    if isinstance(x, ndarray):
        return np.where(x <= low, low, np.minimum(x, high))
    return low if x <= low else high if x > high else float(x)
