"""Counter-based random numbers and noise: a draw is a hash of its `key`, `serial` and `firing`.

Those name the stream, the copy and the occasion, so no draw depends on any other or on the order in which
frames are made. Saved scenes rely on these very numbers: nothing here may change its results.
"""

from __future__ import annotations

import math
import struct
from typing import Any

import numpy as np

from animc.portable_math import Values, cos, ln, sqrt

Words = Any  # 64 bits: a Python int or a uint64 array

_MASK = (1 << 64) - 1
_STRIDE = 0x9E3779B97F4A7C15  # 2^64 over the golden ratio
_WRAP = float(1 << 63)


def key(*parts: str | int) -> int:
    """A 64-bit name for one stream of draws, the same in every process."""
    import hashlib

    digest = hashlib.blake2b(digest_size=8)
    for part in parts:
        text = f"s{len(part)}:{part}" if isinstance(part, str) else f"i{int(part):x};"
        digest.update(text.encode("utf-8", "surrogatepass"))
    return int.from_bytes(digest.digest(), "big")


def serial(parent: Words, index: Values) -> np.ndarray:
    """The 64-bit id of a copy, from its parent's id and its index. Two scalars give a 0-d array."""
    return np.asarray(_hash(_hash(0, _words(parent)), _words(index)), dtype=np.uint64)


def uniform(key: int, serial: Words, firing: Values) -> Values:
    """A draw from 0 up to, but never, 1."""
    return _fraction(_draw(key, serial, firing))


def normal(key: int, serial: Words, firing: Values) -> Values:
    """A draw with mean 0 and standard deviation 1 (Box and Muller's method)."""
    return _gaussian(_draw(key, serial, firing))


def of_numbers(is_normal: bool, key: int, *numbers: Values) -> Values:
    """A uniform or normal draw that differs for each set of floats."""
    bits = key
    for number in numbers:
        if isinstance(number, np.ndarray) and number.ndim:
            bits = _hash(bits, (number + 0.0).view(np.uint64))
        else:
            bits = _hash(bits, int.from_bytes(struct.pack("<d", number + 0.0), "little"))
    return _gaussian(bits) if is_normal else _fraction(bits)


def _gaussian(bits: Words) -> Values:
    return sqrt(-2.0 * ln(1.0 - _fraction(bits))) * cos(math.tau * _fraction(_hash(bits, 0)))


def noise(key: int, x: Values) -> Values:
    """Smooth noise between -1 and 1, with about one feature per unit of x and a continuous curvature."""
    if isinstance(x, np.ndarray) and x.ndim:
        with np.errstate(invalid="ignore"):
            cell = np.floor(x, dtype=np.float64)
            return _noise_in_cell(key, _words(cell), x - cell)
    x = float(x)
    return _noise_in_cell(key, _words(x // 1.0), x - x // 1.0) if math.isfinite(x) else math.nan


def _noise_in_cell(key: int, cell: Words, along: Values) -> Values:
    left, right = _tangent(key, cell, along), _tangent(key, cell + 1, along - 1.0)
    return left + (right - left) * (along * along * along * (10.0 + along * (6.0 * along - 15.0)))


def tangent(key: int, offset: float, knot: Values) -> Values:
    """The line that `noise` follows at a whole number, at this distance from it."""
    return _tangent(key, _words(knot), offset) if np.ndim(knot) or math.isfinite(knot) else math.nan


def _tangent(key: int, knot: Words, offset: Values) -> Values:
    """A random line through a knot. A blend of two stays within height + slope / 2, which is 1."""
    bits = _hash(key, knot)
    height, slope = 1.2 * (_fraction(bits) - 0.5), 1.6 * (_fraction((bits << 32) & _MASK) - 0.5)
    return height + slope * offset


def _draw(key: int, serial: Words, firing: Values) -> Words:
    return _hash(_hash(key, _words(serial)), _words(firing))


def _hash(state: Words, counter: Words) -> Words:
    """Output number `counter` of SplitMix64 (Steele, Lea and Flood) started from `state`."""
    bits = (state + (((counter + 1) * _STRIDE) & _MASK)) & _MASK
    bits = ((bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9) & _MASK
    bits = ((bits ^ (bits >> 27)) * 0x94D049BB133111EB) & _MASK
    return bits ^ (bits >> 31)


def _words(whole: Values) -> Words:
    """Whole numbers as 64 bits, negative ones in two's complement."""
    if not isinstance(whole, np.ndarray):
        return int(math.fmod(whole, _WRAP) if isinstance(whole, float) else whole) & _MASK
    if not whole.ndim:
        return _words(whole.item())
    if whole.dtype.kind == "f":
        # CPUs disagree on casting a float that is too large.
        whole = (whole if (np.abs(whole) < _WRAP).all() else np.fmod(whole, _WRAP)).astype(np.int64)
    return whole.astype(np.uint64, copy=False)


def _fraction(bits: Words) -> Values:
    """The top 53 bits as a float in [0, 1)."""
    return (bits >> 11) * (1 / (1 << 53))
