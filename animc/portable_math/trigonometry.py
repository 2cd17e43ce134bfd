"""sin, cos and tan: range reduction by quarter turns, then a Taylor series."""

from __future__ import annotations

import math
from math import nan

import numpy as np
from numpy import ndarray

from animc.portable_math import constants as tables
from animc.portable_math.kernels import ROUNDER, Values, even_series, odd_series, on_arrays

_HALF_PI_1, _HALF_PI_2, _HALF_PI_3, _HALF_PI_4 = tables.HALF_PI_PIECES
_LARGE_ANGLE = 8e6  # below 2^23, so quarter turns times a 30-bit piece of pi/2 is exact


def _reduced(x: Values) -> tuple[Values, Values]:
    """Quarter turns, and the rest within pi/4 (Cody and Waite's method)."""
    turns = x * 0.6366197723675814 + ROUNDER - ROUNDER
    first, second, third = x - turns * _HALF_PI_1, turns * _HALF_PI_2, turns * _HALF_PI_3
    rough = first - second
    rest = rough - third
    return turns, rest + ((first - rough - second) + (rough - rest - third) - turns * _HALF_PI_4)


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
    sine, cosine = odd_series(rest, z), even_series(z)
    odd = (quadrant & 1).astype(bool)
    both = np.empty((2, *x.shape))
    np.multiply(np.where(odd, cosine, sine), 1 - (quadrant & 2), out=both[0])
    np.multiply(np.where(odd, sine, cosine), 1 - ((quadrant + 1) & 2), out=both[1])
    return both


def sincos(x: Values) -> tuple[Values, Values]:
    if isinstance(x, ndarray):
        return tuple(on_arrays(_sincos_array, x))
    quadrant, rest = _quadrant(float(x))
    z = -rest * rest
    sine, cosine = odd_series(rest, z), even_series(z)
    if quadrant & 1:
        sine, cosine = cosine, -sine
    return (-sine, -cosine) if quadrant & 2 else (sine, cosine)


def sin(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(_sincos_array, x)[0]
    quadrant, rest = _quadrant(float(x))
    value = even_series(-rest * rest) if quadrant & 1 else odd_series(rest, -rest * rest)
    return -value if quadrant & 2 else value


def cos(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(_sincos_array, x)[1]
    quadrant, rest = _quadrant(float(x))
    value = odd_series(rest, -rest * rest) if quadrant & 1 else even_series(-rest * rest)
    return -value if (quadrant + 1) & 2 else value


def tan(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(np.divide, *sincos(x))
    sine, cosine = sincos(x)
    return sine / cosine  # no float is an odd multiple of pi/2
