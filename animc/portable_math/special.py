"""The error function, and the functions of whole numbers: factorial, binom and gcd."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from math import inf, nan

import numpy as np
from numpy import ndarray

from animc.portable_math.arithmetic import clamp
from animc.portable_math.exponentials import exp
from animc.portable_math.kernels import Values, on_arrays

_ROOT_PI = 1.772453850905516
_SERIES_END = 2.0  # beyond it the continued fraction converges faster
_SLACK = 1e-9  # how far rounding may have moved a whole number
_EXACT = 2.0**53  # up to here, floats hold every whole number
_MOST_FACTORS = 10_000


def _erf_series(x: Values) -> Values:
    """Every term is positive, so nothing cancels."""
    square, series = x * x, 1.0
    for n in range(32, 0, -1):
        series = 1.0 + series * square / (n + 0.5)
    return 2.0 / _ROOT_PI * x * series * exp(-square)


def _erf_tail(x: Values) -> Values:
    """By Laplace's continued fraction for 1 - erf."""
    fraction = x = clamp(x, _SERIES_END, 7.0)
    for n in range(50, 0, -1):
        fraction = x + n / 2 / fraction
    return 1.0 - exp(-x * x) / (_ROOT_PI * fraction)


def _erf_array(x: ndarray) -> ndarray:
    return np.where(abs(x) < _SERIES_END, _erf_series(x), np.copysign(_erf_tail(abs(x)), x))


def erf(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(_erf_array, x)
    return _erf_series(x) if abs(x) < _SERIES_END else math.copysign(_erf_tail(abs(x)), x)


def _whole(x: float) -> int | None:
    return round(x) if math.isfinite(x) and abs(x - round(x)) <= _SLACK else None


@cache
def _factorials() -> ndarray:
    return np.array([*(float(math.factorial(n)) for n in range(171)), inf, nan])


def _factorial_array(x: ndarray) -> ndarray:
    whole = np.rint(x)
    rows = np.where((abs(x - whole) <= _SLACK) & (whole >= 0), np.minimum(whole, 171), 172)
    return _factorials()[rows.astype(np.intp)]


def factorial(x: Values) -> Values:
    """nan unless x is a whole number from 0 on."""
    if isinstance(x, ndarray):
        return on_arrays(_factorial_array, x)
    n = _whole(x)
    return nan if n is None or n < 0 else float(_factorials()[min(n, 171)])


@lru_cache(maxsize=4096)
def _binom(top: float, bottom: float) -> float:
    n, k = _whole(top), _whole(bottom)
    if k is None or not math.isfinite(top):
        return nan
    if k < 0 or (n is not None and 0 <= n < k):
        return 0.0
    if n is None:
        return math.prod((top - j) / (j + 1) for j in range(k)) + 0.0 if k <= _MOST_FACTORS else nan
    sign, n = (1.0, n) if n >= 0 else (-1.0 if k % 2 else 1.0, k - n - 1)
    ways = math.comb(n, k) if min(k, n - k) < 520 else None  # binom(1040, 520) is too large already
    return sign * (float(ways) if ways is not None and ways < 2**1024 - 2**970 else inf)


def _gcd(a: float, b: float) -> float:
    m, n = _whole(a), _whole(b)
    return nan if m is None or n is None or max(abs(a), abs(b)) > _EXACT else float(math.gcd(m, n))


def _for_pairs(function: Callable[[float, float], float], a: Values, b: Values) -> Values:
    """Calls a function of exact integers once for each different pair."""
    if not (isinstance(a, ndarray) or isinstance(b, ndarray)):
        return function(float(a), float(b))
    pairs = np.empty(np.broadcast_shapes(np.shape(a), np.shape(b)), complex)
    pairs.real, pairs.imag = a, b
    different, places = np.unique(pairs.ravel(), return_inverse=True)
    results = np.array([function(pair.real, pair.imag) for pair in different.tolist()], float)
    return results[places].reshape(pairs.shape)


def binom(n: Values, k: Values) -> Values:
    """k must be whole. n may be any number, as in the binomial series."""
    return _for_pairs(_binom, n, k)


def gcd(a: Values, b: Values) -> Values:
    return _for_pairs(_gcd, a, b)
