"""sqrt, hypot, an ordered sum, and clamp."""

from __future__ import annotations

import math
from math import inf, ldexp, nan

import numpy as np
from numpy import ndarray

from animc.portable_math.kernels import Values, on_arrays

_HUGE, _TINY = ldexp(1.0, 600), ldexp(1.0, -600)  # exact scales that keep squares in range


def sqrt(x: Values) -> Values:
    if isinstance(x, ndarray):
        return on_arrays(np.sqrt, x)
    return math.sqrt(x) if x >= 0.0 else nan


def _hypot_array(x: ndarray, y: ndarray) -> ndarray:
    square = x * x + y * y
    if not square.size or (square.min() > 1e-290 and square.max() < inf):
        return np.sqrt(square)
    scale = np.where(square == inf, _TINY, np.where(square > 1e-290, 1.0, _HUGE))
    x, y = x * scale, y * scale
    return np.sqrt(x * x + y * y) / scale


def hypot(x: Values, y: Values) -> Values:
    if isinstance(x, ndarray) or isinstance(y, ndarray):
        return on_arrays(_hypot_array, x, y)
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
