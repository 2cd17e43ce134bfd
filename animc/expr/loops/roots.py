"""Finds the root near a guess, for many equations at once.

Newton's method comes first. Where it fails, or may have leapt past a nearer root, both sides of the guess
are searched at every scale, and the likely places narrowed down, the nearest first. Each result is tested,
so that no pole, jump or tail that fades to 0 is taken for a root.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from animc.expr.state import Numbers

# Gives f and its slope at x, whose last axis runs over the lanes named.
Equation = Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]

_NEWTON_STEPS = 24
_ON_THE_WAY = (0.07, 0.19, 0.34, 0.5, 0.63, 0.78, 0.91, 0.99)  # uneven, so that no period fits them all
_MOST_TRIES = 24  # likely places for one root
_SEARCHED_AT_ONCE = 256
_PROBES = np.array([-8e-4, -1e-4, 1e-4, 8e-4])[:, None]  # as shares of the root's scale
_MAGNITUDE = np.int64(2**63 - 1)


def _where(condition: Any, yes: Numbers, no: Numbers) -> Numbers:
    return np.where(condition, yes, no) if isinstance(condition, np.ndarray) else yes if condition else no


def _any(condition: Any) -> bool:
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def newton(f: Callable[[Numbers], tuple[Numbers, ...]], guess: Numbers) -> Numbers:
    """The root, or nan where it is not easily found. Floats and arrays give the same bits."""
    x, (first, slope) = guess, f(guess)
    value, going = first, (first != 0) & (abs(slope) > 0)
    for _ in range(_NEWTON_STEPS):
        if not _any(going):
            break
        step = value / _where(going, slope, 1.0)
        x = _where(going, x - step, x)
        value, slope = f(x)
        going = going & (abs(step) > 1e-14 * abs(x)) & (value != 0) & (abs(slope) > 0)
    # Across a pole the sign changes too, but against the slope.
    margin, rising = 1e-10 * _where(x == 0, abs(guess), abs(x)), _where(slope > 0, 1.0, -1.0)
    good = (abs(slope) > 0) & (abs(value) <= abs(slope) * margin)
    good = good & (f(x - margin)[0] * rising < 0) & (f(x + margin)[0] * rising > 0)
    # No root seems nearer if f falls all the way to this one, and keeps its sign as far on the other side.
    sign, before, far = _where(first > 0, 1.0, -1.0), abs(first), abs(x - guess) > 1000 * margin
    for share in _ON_THE_WAY if _any(good & far) else ():
        ahead, behind = (sign * f(guess + side * share * (x - guess))[0] for side in (1.0, -1.0))
        is_clear = (ahead > 0) & (ahead < before) & ((behind > 0) | (behind != behind))
        good, before = good & _where(far, is_clear, True), ahead
    return _where(first == 0, guess, _where(good, x, math.nan)) + 0.0


def find_roots(f: Equation, guess: np.ndarray) -> np.ndarray:
    """nan where there is none."""
    everyone = np.arange(len(guess))
    roots = newton(lambda x: f(x, everyone), guess)
    hard = np.flatnonzero(np.isnan(roots) & np.isfinite(guess))
    for first in range(0, len(hard), _SEARCHED_AT_ONCE):
        lanes = hard[first : first + _SEARCHED_AT_ONCE]
        roots[lanes] = _search(f, lanes, guess[lanes])
    return roots


@cache
def _ladder() -> np.ndarray:
    """Factors from 2^-200 to 2^200, closest together near 1."""
    near = np.ldexp(np.array([1.0, 1.2, 1.45, 1.7]), np.arange(-10, 10)[:, None]).ravel()
    powers = np.array([*range(11, 32), *range(32, 201, 8)])
    return np.concatenate((np.ldexp(1.0, -powers), near, np.ldexp(1.0, powers - 1)))[:, None]


def _search(f: Equation, lanes: np.ndarray, guess: np.ndarray) -> np.ndarray:
    scale = np.where(guess == 0, 1.0, abs(guess))
    away, small = _ladder() * scale, _ladder()[_ladder() < 0.1][::2, None] * scale
    x = np.sort(np.vstack((guess, guess + away, guess - away, small, -small, 0.0 * guess)), axis=0) + 0.0
    value, slope = f(x, lanes)
    side, trend = _side(value), np.sign(value) * np.sign(slope)
    changes = side[1:] != side[:-1]
    dips = ~changes & (trend[:-1] < 0) & (trend[1:] >= 0)
    distance = np.where(changes | dips, abs(x[1:] / 2 + x[:-1] / 2 - guess), math.inf)
    roots, columns = np.full(len(lanes), math.nan), np.arange(len(lanes))
    for _ in range(_MOST_TRIES):
        # Only a place that begins nearer than the best root so far can hold a better one.
        begins = np.minimum(abs(x[1:] - guess), abs(x[:-1] - guess))
        distance[begins >= abs(roots - guess)] = math.inf
        rows = len(distance) - 1 - distance[::-1].argmin(0)  # of two as near, the greater
        if not len(left := np.flatnonzero(distance[rows, columns] < math.inf)):
            break
        rows = rows[left]
        distance[rows, left] = math.inf
        low, high = x[rows, left], x[rows + 1, left]
        ends = np.where(low >= guess[left], (low, high), (high, low))
        found = _root_between(f, lanes[left], ends, dips[rows, left], scale[left])
        nearer = np.isnan(roots[left]) | (abs(found - guess[left]) < abs(roots - guess)[left] * (1 - 1e-12))
        roots[left[nearer]] = found[nearer]
    return roots + 0.0


def _side(value: np.ndarray) -> np.ndarray:
    """The sign, or 2 where there is no value."""
    return np.where(np.isnan(value), 2.0, np.sign(value))


def _root_between(
    f: Equation, lanes: np.ndarray, ends: np.ndarray, is_dip: np.ndarray, scale: np.ndarray
) -> np.ndarray:
    """`ends` has a row for the end nearer to the guess, and one for the other."""
    roots = np.full(len(lanes), math.nan)
    if len(dips := np.flatnonzero(is_dip)):
        # The graph turns back here. It may touch the axis, or cross it twice.
        near = ends[0, dips]
        turn = _narrowed(lambda x: _side(f(x, lanes[dips])[1]), ends[:, dips])
        roots[dips] = _tested(f, lanes[dips], turn, scale[dips], 1e-6)
        ends[:, dips] = near, turn[1]
    sides = _side(f(ends, lanes)[0])
    if len(left := np.flatnonzero(np.isnan(roots) & (sides[0] != sides[1]))):
        # Starting from an end with a value, a root is met before the edge of the domain.
        pair = np.where(sides[0] == 2, ends[::-1], ends)[:, left]
        pair = _narrowed(lambda x: _side(f(x, lanes[left])[0]), pair)
        roots[left] = _tested(f, lanes[left], pair, scale[left], 1e-3)
    return roots


def _ordinal(bits: np.ndarray) -> np.ndarray:
    """Maps the bits of floats to integers in the same order, and back."""
    return np.where(bits < 0, bits ^ _MAGNITUDE, bits)


def _narrowed(kind: Callable[[np.ndarray], np.ndarray], ends: np.ndarray) -> np.ndarray:
    """The two neighbouring floats where the kind first changes, on the way from one end to the other."""
    near, far = _ordinal(np.ascontiguousarray(ends).view(np.int64))
    columns, eighths = np.arange(len(near)), np.arange(9)[:, None]
    # The ends never lie on both sides of 0, so the gap cannot overflow.
    while (abs(gap := far - near) > 1).any():
        cuts = near + gap // 8 * eighths + gap % 8 * eighths // 8
        kinds = kind(_ordinal(cuts).view(np.float64))
        changed = kinds != kinds[0]
        changed[-1] = True
        first, is_open = changed.argmax(0), abs(gap) > 1
        near, far = np.where(is_open, (cuts[first - 1, columns], cuts[first, columns]), (near, far))
    return _ordinal(np.array([near, far])).view(np.float64)


def _tested(f: Equation, lanes: np.ndarray, pair: np.ndarray, scale: np.ndarray, share: float) -> np.ndarray:
    """The better of two neighbours, if |f| grows on both sides of it, from at most that share; else nan."""
    sizes = np.nan_to_num(abs(f(pair, lanes)[0]), nan=math.inf, posinf=math.inf)
    x, least = np.where(sizes[1] < sizes[0], pair[1], pair[0]), sizes.min(0)
    # Around a root at 0, rounding may make a whole stretch 0, as in x - sin(x).
    flat = (f(np.array([0.0 * x, x / 2]), lanes)[0] == 0).all(0) & (abs(x) < 1e-4 * scale)
    x, least = np.where(flat, 0.0, x), np.where(flat, 0.0, least)

    def stands_out(reach: np.ndarray) -> np.ndarray:
        around = abs(f(x + _PROBES * reach, lanes)[0])
        close, far = around[1:3], around[[0, 3]]
        grows = (close > 0) & (far > close) & (least <= share * close)
        return (grows | np.isnan(close)).all(0) & grows.any(0)

    # Near 0 the root's own size says nothing about the scale of the function.
    wider = ((least == 0) | (sizes.max(0) < math.inf) & (share > 1e-6)) & (abs(x) < 1e-4 * scale)
    good = stands_out(abs(x)) | (wider & (stands_out(scale) | (flat & stands_out(1000 * scale))))
    return np.where(good, x, math.nan)
