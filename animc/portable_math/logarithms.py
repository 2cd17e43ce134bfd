"""ln, log10 and power. The logarithm is carried as two floats, so that a power such as 10^15 is exact."""

from __future__ import annotations

from collections.abc import Callable
from math import copysign, frexp, inf, nan

import numpy as np
from numpy import ndarray

from animc.portable_math.arithmetic import sqrt
from animc.portable_math.constants import LN, LN2, LOG10_E
from animc.portable_math.exponentials import EXP_RANGE, exp_array, exp_float
from animc.portable_math.kernels import Values, on_arrays, split_float

_LN2_HIGH, _LN2_LOW = LN2
_LOG10_E_HIGH, _LOG10_E_LOW = LOG10_E
_LN_COLUMNS = np.array(LN).T.copy()


def _ln_pair(x: Values) -> tuple[Values, Values]:
    """ln x, for finite x > 0, as a float and its rounding residual."""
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
    s_high, (gap_high, gap_low) = split_float(s)[0], split_float(gap)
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
        return np.where((x > 0.0) & (x < inf), on_arrays(kernel, x), edges)
    return kernel(float(x)) if 0.0 < x < inf else -inf if x == 0.0 else inf if x == inf else nan


def _ln(x: Values) -> Values:
    return _ln_pair(x)[0]


def _log10(x: Values) -> Values:
    value, residual = _ln_pair(x)
    high, low = split_float(value)
    return high * _LOG10_E_HIGH + ((low + residual) * _LOG10_E_HIGH + value * _LOG10_E_LOW)


def ln(x: Values) -> Values:
    return _logarithm(x, _ln)


def log10(x: Values) -> Values:
    return _logarithm(x, _log10)


def _times_ln(factor: Values, x: Values) -> tuple[Values, Values]:
    """factor * ln x, as a float and its rounding residual (Dekker's product)."""
    value, residual = _ln_pair(x)
    (a, b), (c, d) = split_float(factor), split_float(value)
    product = factor * value
    return product, a * c - product + a * d + b * c + b * d + factor * residual


# The exponents that physics uses most are far quicker by multiplication.
_PLAIN_POWERS: dict[float, Callable[[Values], Values]] = {
    0.5: sqrt,
    1.5: lambda x: x * sqrt(x),
    2.0: lambda x: x * x,
    3.0: lambda x: x * x * x,
    4.0: lambda x: (x * x) * (x * x),
}


def _power_array(base: ndarray, exponent: ndarray) -> ndarray:
    if exponent.ndim == 0 and float(exponent) in _PLAIN_POWERS:
        return _PLAIN_POWERS[float(exponent)](base)
    size = np.abs(np.atleast_1d(base))
    product, residual = _times_ln(exponent, size)
    result = exp_array(product, np.where(np.abs(product) < EXP_RANGE, residual, 0.0))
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
        return on_arrays(_power_array, base, exponent)
    base, exponent = float(base), float(exponent)
    if exponent in _PLAIN_POWERS:
        return _PLAIN_POWERS[exponent](base)
    if exponent == 0.0 or base == 1.0:
        return 1.0
    if base != base or exponent != exponent or (-inf < base < 0.0 and exponent % 1.0 > 0.0):
        return nan
    size = abs(base)
    if 0.0 < size < inf and abs(exponent) < 1e300:
        result = exp_float(*_times_ln(exponent, size))
    else:
        result = 1.0 if size == 1.0 else inf if (size > 1.0) == (exponent > 0.0) else 0.0
    return copysign(result, base) if abs(exponent) % 2.0 == 1.0 else result
