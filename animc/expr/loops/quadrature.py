"""Adaptive Clenshaw-Curtis quadrature, for many integrals at once.

A panel's error is judged by the last Chebyshev coefficients of its samples, and measured against the
integral of |f|, so that no scale is special. The samples include the panel's ends, so a jump cannot hide
beside one. Where an end has no value, Fejér's open rule is used: in x, and in the root of the distance from
that end, which makes 1/sqrt(x) smooth. The better of the two counts.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from animc import limits
from animc.portable_math import cos, total

# Gives f at a table of x, which has a column for each of the lanes named.
Integrand = Callable[[np.ndarray, np.ndarray], np.ndarray]

SAMPLES = 25  # in a panel
_AIM, _ENOUGH = 1e-10, 1e-9  # errors, as shares of the integral of |f|
_EPSILON = 2.0**-52
_PATIENCE, _MOST_ROUNDS = 40, 300
_WIDE = 64.0  # a longer range may stand for an endless one, with all that matters in a small part
_PANELS_AT_ONCE = 1024


class Integrals(NamedTuple):
    values: np.ndarray  # nan where one failed
    trouble: np.ndarray  # the x where it did
    cause: np.ndarray  # one of those below


UNDEFINED, UNBOUNDED, ROUGH = 1, 2, 3
# The rows of a table of panels. CUT is where the panel is to be split.
_LOW, _HIGH, _VALUE, _SIZE, _ERROR, _CUT, _SPREAD = range(7)


@cache
def _rule(closed: bool) -> tuple[np.ndarray, np.ndarray]:
    """Nodes in 0..1; and for each its weight in the integral and in each of the last four coefficients."""
    order = np.arange(float(SAMPLES))
    angles = math.pi * (order / (SAMPLES - 1) if closed else (order + 0.5) / SAMPLES)
    coefficients = cos(order[:, None] * angles) * (2 / (SAMPLES - closed))
    coefficients[0] /= 2
    if closed:
        coefficients[-1] /= 2
        coefficients[:, [0, -1]] /= 2
    weights = total(coefficients[::2] / (1 - order[::2] * order[::2])[:, None])
    return (1 - cos(angles))[:, None] / 2, np.vstack((weights, coefficients[-4:])).T[:, :, None]


def _sums(samples: np.ndarray, closed: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean of f and of |f|, and the error of the first."""
    weights = _rule(closed)[1]
    sums, size = np.zeros((5, samples.shape[1])), total(abs(samples) * weights[:, 0])
    if samples.shape[1] <= 64:  # the same sums in fewer calls
        sums += total(weights * samples[:, None])
        return sums[0], size, total(abs(sums[1:]))
    for weight, row in zip(weights, samples, strict=True):
        sums += weight * row
    return sums[0], size, total(abs(sums[1:]))


def _panels(f: Integrand, lanes: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """A column for each panel. The error is inf if it must be split to be judged, and nan if it is lost."""
    if len(lanes) > _PANELS_AT_ONCE:
        parts = (slice(n, n + _PANELS_AT_ONCE) for n in range(0, len(lanes), _PANELS_AT_ONCE))
        return np.hstack([_panels(f, lanes[part], low[part], high[part]) for part in parts])
    width = high - low
    x = low + width * _rule(True)[0]
    x[-1] = high
    samples = f(x, lanes)
    spread = samples.max(0) - samples.min(0)
    table = np.array([low, high, *(width * part for part in _sums(samples, True)), low + width / 2, spread])
    bad = ~np.isfinite(samples)
    if not bad.any():
        return table
    inner = bad[1:-1].sum(0)
    unjudged = (inner > 0) | (bad[0] & bad[-1])
    table[_VALUE:_ERROR, unjudged] = 0.0
    table[_ERROR, unjudged] = np.where(inner > 2, math.nan, math.inf)[unjudged]
    first_bad = x[1 + bad[1:-1].argmax(0), np.arange(len(lanes))]
    table[_CUT] = np.where(inner > 0, first_bad, table[_CUT])
    if len(ends := np.flatnonzero((bad[0] | bad[-1]) & ~unjudged)):
        end, way = np.where(bad[0], low, high)[ends], np.where(bad[0], width, -width)[ends]
        x = end + way * (_rule(False)[0] * _rule(False)[0])
        samples = f(x, lanes[ends]) * (2 * np.sqrt((x - end) / way))  # of x as it was rounded
        rooted = np.array(_sums(samples, False))
        plain = np.array(_sums(f(end + way * _rule(False)[0], lanes[ends]), False))
        is_plain = (plain[2] <= rooted[2]) | ~np.isfinite(rooted[2])
        table[_VALUE:_CUT, ends] = width[ends] * np.where(is_plain, plain, rooted)
        table[_SPREAD, ends] = 0.0
        table[_CUT, ends] = end + way / 8
    return table


def _between(f: Integrand, lanes: np.ndarray, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lane and the column of each panel between sorted cuts, which have a row for each lane."""
    rows, columns = np.nonzero(cuts[:, 1:] > cuts[:, :-1])
    return lanes[rows], _panels(f, lanes[rows], cuts[rows, columns], cuts[rows, columns + 1])


def _even_cuts(low: np.ndarray, high: np.ndarray, panels: int) -> np.ndarray:
    return np.column_stack((low[:, None] + (high - low)[:, None] * (np.arange(panels) / panels), high))


def _searching_cuts(low: np.ndarray, high: np.ndarray, depth: int) -> np.ndarray:
    """Cuts at every scale from 8^-depth up, around 0, where a function that dies away has its weight."""
    reach = np.maximum(abs(low), abs(high))
    large = np.ldexp(1.0, np.arange(max(1, math.frexp(reach.max())[1])))
    small = np.minimum(reach, 1.0)[:, None] * np.ldexp(1.0, -3 * np.arange(1, depth + 1))
    ladder = np.hstack((small, np.tile(large, (len(low), 1))))
    cuts = np.column_stack((_even_cuts(low, high, 16), ladder, -ladder, 0.0 * low))
    return np.sort(np.clip(cuts, low[:, None], high[:, None]), axis=1) + 0.0


def integrate(f: Integrand, start: np.ndarray, end: np.ndarray) -> Integrals:
    count, low, high = len(start), np.minimum(start, end), np.maximum(start, end)
    found = Integrals(np.where(low == high, 0.0, math.nan), low.copy(), np.zeros(count, int))
    wanted = np.isfinite(high - low) & (low < high)
    if len(lanes := np.flatnonzero(wanted & (high - low <= _WIDE))):
        owners, table = _between(f, lanes, _even_cuts(low[lanes], high[lanes], 4))
        value, size, error, spread = (
            np.bincount(owners, table[row], count) for row in (_VALUE, _SIZE, _ERROR, _SPREAD)
        )
        # In a very short range the rounding of x shows, and no splitting helps.
        rounding = 4 * _EPSILON * np.maximum(abs(low), abs(high)) * spread
        easy = (size > 0) & np.isfinite(size + rounding) & (error <= _AIM * size + rounding)
        found.values[easy] = value[easy]
        wanted &= ~easy
    if len(lanes := np.flatnonzero(wanted)):
        _refine(f, *_between(f, lanes, _searching_cuts(low[lanes], high[lanes], 0)), found)
    # Small scales come last, since rounding spoils a formula such as (1 - cos(x))/x^2 there.
    if len(lanes := np.flatnonzero(wanted & (found.values == 0))):
        found.values[lanes] = math.nan
        _refine(f, *_between(f, lanes, _searching_cuts(low[lanes], high[lanes], 40)), found)
    return found._replace(values=np.where(end < start, -found.values, found.values) + 0.0)


def _refine(f: Integrand, owners: np.ndarray, table: np.ndarray, found: Integrals) -> None:
    """Splits the worst panels until each lane is done or hopeless, and keeps its best value that will do."""
    count = len(found.values)
    best, reach = np.full(count, _ENOUGH), np.bincount(owners, table[_HIGH] - table[_LOW], count)
    for round_ in range(_MOST_ROUNDS + 1):
        value, size, error = (np.bincount(owners, table[row], count) for row in (_VALUE, _SIZE, _ERROR))
        panels = np.bincount(owners, minlength=count)
        share = np.where(error == 0, 0.0, error / size)
        better = (panels > 0) & (share <= best) & np.isfinite(size)
        found.values[better], best[better] = value[better], share[better]
        low, high, errors, cut = table[[_LOW, _HIGH, _ERROR, _CUT]]
        # Only the worst are split, or the noise beside a pole would use up the panels.
        allowed = np.maximum(_AIM * size, np.where(np.isfinite(error), error / 2, 0.0)) / panels
        split = ~(errors <= allowed[owners])
        narrow = (high - low < 1024 * _EPSILON * abs(cut)) | (round_ == _MOST_ROUNDS)
        if round_ >= _PATIENCE:  # beside 0, floats would allow a thousand rounds more
            narrow |= (errors > 1e-3 * size[owners]) & (high - low < 1e-35 * reach[owners])
        causes = np.select([np.isnan(errors), split & narrow], [UNDEFINED, UNBOUNDED], 0)
        causes[(causes == 0) & split & (panels > limits.INTEGRAL_PANELS)[owners]] = ROUGH
        for cause in (ROUGH, UNBOUNDED, UNDEFINED):
            if len(hit := np.flatnonzero(causes == cause)):
                hit = hit[np.argsort(-errors[hit], kind="stable")]
                lanes, worst = np.unique(owners[hit], return_index=True)
                found.cause[lanes], found.trouble[lanes] = cause, cut[hit[worst]]
        going = (~(share <= _AIM) & (found.cause == 0))[owners]
        kept, split = going & ~split, going & split
        if not split.any():
            return
        halves = np.tile(owners[split], 2)
        fresh = _panels(f, halves, np.append(low[split], cut[split]), np.append(cut[split], high[split]))
        owners, table = np.append(owners[kept], halves), np.hstack((table[:, kept], fresh))
