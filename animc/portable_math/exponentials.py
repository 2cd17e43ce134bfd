"""exp, sinh, cosh and tanh, from a power of two, a table of 2^(n/64), and a series for the rest."""

from __future__ import annotations

from math import copysign, inf, ldexp

import numpy as np
from numpy import ndarray

from animc.portable_math.constants import EXP2, LN2
from animc.portable_math.kernels import ROUNDER, Values, even_series, odd_series, on_arrays

EXP_RANGE = 750.0  # past it, exp is 0 or inf
_LN2_HIGH, _LN2_LOW = LN2
_EXP2_COLUMNS = np.array(EXP2).T.copy()


def _exp_reduced(x: Values, extra: Values) -> tuple[Values, Values]:
    """n and g, where exp(x + extra) = 2^(n/64) * (1 + g)."""
    steps = x * 92.33248261689366 + ROUNDER - ROUNDER
    r = x - steps * (_LN2_HIGH / 64) + (extra - steps * (_LN2_LOW / 64))
    return steps, r + r * r * (0.5 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720)))))


def exp_array(x: ndarray, extra: Values = 0.0, doublings: int = 0) -> ndarray:
    """exp(x + extra) * 2^doublings, where `extra` is a low-order correction to x."""
    steps, growth = _exp_reduced(np.minimum(np.maximum(x, -EXP_RANGE), EXP_RANGE), extra)
    steps = steps.astype(np.int32)
    high, low = _EXP2_COLUMNS.take(steps & 63, axis=1)
    return np.ldexp(high + (low + high * growth), (steps >> 6) + doublings)


def exp_float(x: float, extra: float = 0.0, doublings: int = 0) -> float:
    """`exp_array` for one float."""
    if not -EXP_RANGE < x < EXP_RANGE:
        return 0.0 if x < 0.0 else x * inf
    steps, growth = _exp_reduced(x, extra)
    steps = int(steps)
    high, low = EXP2[steps & 63]
    try:
        return ldexp(high + (low + high * growth), (steps >> 6) + doublings)
    except OverflowError:
        return inf


def exp(x: Values) -> Values:
    return on_arrays(exp_array, x) if isinstance(x, ndarray) else exp_float(float(x))


def _sinh_array(x: ndarray) -> ndarray:
    half = exp_array(np.abs(x), doublings=-1)
    return np.where(np.abs(x) < 1.0, odd_series(x, x * x), np.copysign(half - 0.25 / half, x))


def sinh(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(_sinh_array, x)
    x = float(x)
    if abs(x) < 1.0:
        return odd_series(x, x * x)
    half = exp_float(abs(x), doublings=-1)
    return copysign(half - 0.25 / half, x)


def _cosh_array(x: ndarray) -> ndarray:
    half = exp_array(np.abs(x), doublings=-1)
    return half + 0.25 / half


def cosh(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(_cosh_array, x)
    half = exp_float(abs(float(x)), doublings=-1)
    return half + 0.25 / half


def _tanh_array(x: ndarray) -> ndarray:
    far = np.copysign(1.0 - 2.0 / (exp_array(2.0 * np.abs(x)) + 1.0), x)
    return np.where(np.abs(x) < 0.55, odd_series(x, x * x) / even_series(x * x), far)


def tanh(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(_tanh_array, x)
    x = float(x)
    if abs(x) < 0.55:
        return odd_series(x, x * x) / even_series(x * x)
    return copysign(1.0 - 2.0 / (exp_float(2.0 * abs(x)) + 1.0), x)
