"""asin, acos, atan and atan2, from a table at sixteenths and a series about the nearest entry."""

from __future__ import annotations

import math
from math import copysign, nan

import numpy as np
from numpy import ndarray

from animc.portable_math.arithmetic import sqrt
from animc.portable_math.constants import ATAN, PI_LOW
from animc.portable_math.kernels import Values, on_arrays

_ATAN_COLUMNS = np.array(ATAN).T.copy()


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
    return np.copysign(half_turns * math.pi + (half_turns * PI_LOW + angle), y)


def atan2(y: Values, x: Values) -> Values:
    if isinstance(y, ndarray) or isinstance(x, ndarray):
        return on_arrays(_atan2_array, y, x)
    rise, run = abs(float(y)), abs(float(x))
    if rise != rise or run != run:
        return nan
    steep, backwards = rise > run, copysign(1.0, x) < 0.0
    ratio = run / rise if steep else rise / run if rise < run else float(rise > 0.0)
    row = int(ratio * 16.0 + 0.5)
    angle = _arctangent(ratio, row / 16, *ATAN[row])
    half_turns = 0.5 if steep else float(backwards)
    return copysign(
        half_turns * math.pi + (half_turns * PI_LOW + (angle if steep == backwards else -angle)), y
    )


def atan(x: Values) -> Values:
    return atan2(x, 1.0)


def _other_leg(x: Values) -> Values:
    return sqrt((1.0 - x) * (1.0 + x))


def asin(x: Values) -> Values:
    return atan2(x, on_arrays(_other_leg, x) if isinstance(x, ndarray) else _other_leg(float(x)))


def acos(x: Values) -> Values:
    return atan2(on_arrays(_other_leg, x) if isinstance(x, ndarray) else _other_leg(float(x)), x)
