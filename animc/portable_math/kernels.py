"""Shared parts of the functions: dispatch to arrays, exact splitting of floats, and two Taylor series."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

Values = Any  # a float or a float64 array; the result is an array if any argument is

ROUNDER = 6755399441055744.0  # 1.5 * 2^52: adding it and taking it away rounds to a whole number


def on_arrays(function: Callable[..., Any], *arguments: Values) -> Any:
    """Call `function` on float64 arrays of at least one dimension, with numpy's warnings off."""
    arrays = [np.asarray(argument, dtype=np.float64) for argument in arguments]
    with np.errstate(all="ignore"):
        if any(array.ndim for array in arrays):
            return function(*arrays)
        return function(*(array.reshape(1) for array in arrays))[..., 0]


def split_float(x: Values) -> tuple[Values, Values]:
    """Two parts of 26 bits, whose products are exact (Veltkamp's split)."""
    scaled = x * 134217729.0
    high = scaled - (scaled - x)
    return high, x - high


def odd_series(x: Values, z: Values) -> Values:
    """sin x for z = -x², and sinh x for z = x², where |x| < 1."""
    tail = 1 / 39916800 + z * (1 / 6227020800 + z * (1 / 1307674368000 + z * (1 / 355687428096000)))
    return x + x * z * (1 / 6 + z * (1 / 120 + z * (1 / 5040 + z * (1 / 362880 + z * tail))))


def even_series(z: Values) -> Values:
    """cos x for z = -x², where |x| < 1."""
    tail = 1 / 3628800 + z * (1 / 479001600 + z * (1 / 87178291200 + z * (1 / 20922789888000)))
    return 1.0 + z * (0.5 + z * (1 / 24 + z * (1 / 720 + z * (1 / 40320 + z * tail))))
