"""Adaptive Clenshaw-Curtis quadrature, for many integrals at once.

A panel's error is judged by the last Chebyshev coefficients of its samples, and measured against the
integral of |f|, so that no scale is special. The samples include the panel's ends, so a jump cannot hide
beside one. Where an end has no value, Fejér's open rule is used: in x, and in the root of the distance from
that end, which makes 1/sqrt(x) smooth. The better of the two counts. Panels also end at the formula's
landmarks, so that a sample falls on each peak there. An endless range is cut off where f has faded.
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
_ENOUGH_AT_END = 1e-5  # where rounding spoils f beside an end, as in 1/sqrt(cos(x) - cos(a)) at a
_NEGLIGIBLE = 1e-13  # a share of the integral
ENDLESS = 1e300  # the limit that stands for infinity
_HUGE = 1e30  # a written limit from here on probably stands for infinity too
_EPSILON = 2.0**-52
_PATIENCE, _MOST_ROUNDS = 40, 300
_WIDE = 64.0  # a longer range may stand for an endless one, with all that matters in a small part
_PANELS_AT_ONCE = 1024


class Integrals(NamedTuple):
    values: np.ndarray  # nan where one failed
    trouble: np.ndarray  # the x where it did
    cause: np.ndarray  # one of those below
    size: np.ndarray  # the integral of |f|
    error: np.ndarray  # as a share of that


UNDEFINED, UNBOUNDED, ROUGH, LASTING = 1, 2, 3, 4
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


def _even_cuts(low: np.ndarray, high: np.ndarray, marks: np.ndarray, panels: int) -> np.ndarray:
    """With those marks that leave more than a sliver beside the ends."""
    low, high, margin = low[:, None], high[:, None], 1e-13 * abs(marks)
    inner = np.where((marks - margin > low) & (marks + margin < high), marks, low)
    return np.sort(np.hstack((low + (high - low) * (np.arange(panels) / panels), inner, high)), axis=1) + 0.0


def _searching_cuts(low: np.ndarray, high: np.ndarray, marks: np.ndarray, depth: int) -> np.ndarray:
    """Cuts at every scale from 8^-depth up, around 0, where a function that dies away has its weight."""
    reach = np.maximum(abs(low), abs(high))
    large = np.ldexp(1.0, np.arange(max(1, math.frexp(reach.max())[1])))
    small = np.minimum(reach, 1.0)[:, None] * np.ldexp(1.0, -3 * np.arange(1, depth + 1))
    ladder = np.hstack((small, np.tile(large, (len(low), 1))))
    cuts = np.column_stack((_even_cuts(low, high, marks, 16), ladder, -ladder))
    return np.sort(np.clip(cuts, low[:, None], high[:, None]), axis=1) + 0.0


def _surrounded(
    f: Integrand, lanes: np.ndarray, low: np.ndarray, high: np.ndarray, marks: np.ndarray
) -> np.ndarray:
    """The marks, with ever closer ones beside them, for a peak that is 0 in its middle: x^2*exp(-x^2).

    There are none beside an end or a place without a value, since rounding may spoil f there.
    """
    inside = (marks > low[:, None]) & (marks < high[:, None])
    inside &= np.isfinite(f(np.where(inside, marks, low[:, None]).T, lanes)).T
    scales = np.where(marks == 0, np.minimum(high - low, 1.0)[:, None], marks) * inside
    offsets = [math.ldexp(side, -3 * depth) for depth in range(1, 10) for side in (-1, 1)]
    return np.hstack([marks, *(marks + scales * offset for offset in offsets)])


def _fading_distance(f: Integrand, lanes: np.ndarray, origin: np.ndarray, way: float) -> np.ndarray:
    """How far f counts, going that way, or inf. Much further out, overflow may leave it without a value."""
    distances, columns = np.ldexp(1.1, np.arange(-140, 400)), np.arange(len(lanes))
    weights = abs(f(origin + way * distances[:, None], lanes)) * distances[:, None]
    counts = weights > _NEGLIGIBLE * np.fmax.reduce(weights)
    counts[0] = True
    beyond = np.minimum(len(distances) - counts[::-1].argmax(0), len(distances) - 1)
    # A sudden 0 may be an overflow below the line of a fraction: far out, or before one above the line.
    is_sudden = (weights[beyond, columns] == 0) & (beyond > 1)
    overflows = is_sudden & ((weights[-1] != 0) | (distances[beyond] > _HUGE)) | np.isinf(weights).any(0)
    reach = np.where(np.isnan(weights).all(0), distances[-1], distances[beyond])
    return np.where(counts[-1] | overflows, math.inf, reach)


def _cut_off(f: Integrand, limit: np.ndarray, other: np.ndarray, marks: np.ndarray, way: float) -> np.ndarray:
    """The limit, brought in if it is huge and f has faded long before. `way` is 1 for the upper one."""
    limit = limit.copy()
    if len(lanes := np.flatnonzero((way * limit >= _HUGE) & (limit != other))):
        origin = np.where(way * other < 0, 0.0, other)[lanes]
        past_marks = 2 * abs(marks[lanes]).max(1)
        reach = np.maximum(way * origin + _fading_distance(f, lanes, origin, way), past_marks)
        limit[lanes] = way * np.minimum(reach, way * limit[lanes])
    return limit


def integrate(f: Integrand, start: np.ndarray, end: np.ndarray, marks: np.ndarray) -> Integrals:
    """`marks` has a row of landmarks for each lane."""
    count, low, high = len(start), np.minimum(start, end), np.maximum(start, end)
    low, high = _cut_off(f, low, high, marks, -1.0), _cut_off(f, high, low, marks, 1.0)
    is_endless = (np.maximum(-low, high) >= ENDLESS) & (low < high)
    values = np.where(low == high, 0.0, math.nan)
    found = Integrals(values, low.copy(), LASTING * is_endless, np.zeros(count), np.zeros(count))
    wanted = (low < high) & ~is_endless
    if len(lanes := np.flatnonzero(wanted & (high - low <= _WIDE))):
        owners, table = _between(f, lanes, _even_cuts(low[lanes], high[lanes], marks[lanes], 4))
        value, size, error, spread = (
            np.bincount(owners, table[row], count) for row in (_VALUE, _SIZE, _ERROR, _SPREAD)
        )
        # In a very short range the rounding of x shows, and no splitting helps.
        rounding = 4 * _EPSILON * np.maximum(abs(low), abs(high)) * spread
        easy = (size > 0) & np.isfinite(size + rounding) & (error <= _AIM * size + rounding)
        found.values[easy], found.size[easy] = value[easy], size[easy]
        wanted &= ~easy
    # Small scales come last, since rounding spoils a formula such as (1 - cos(x))/x^2 there.
    for depth in (0, 40):
        if len(lanes := np.flatnonzero(wanted)):
            found.values[lanes], ends = math.nan, (low[lanes], high[lanes])
            cuts = _searching_cuts(*ends, _surrounded(f, lanes, *ends, marks[lanes]), depth)
            _refine(f, *_between(f, lanes, cuts), found)
            wanted &= (found.values == 0) & (found.size == 0)
    at_end = np.minimum(found.trouble - low, high - found.trouble) <= 1e-3 * (high - low)
    values[abs(values) <= 16 * _EPSILON * found.size] = 0.0  # areas that cancel but for rounding
    values[found.error > np.where(at_end, _ENOUGH_AT_END, _ENOUGH)] = math.nan
    return found._replace(values=np.where(end < start, -values, values) + 0.0)


def _forgive_slivers(owners: np.ndarray, table: np.ndarray, count: int) -> None:
    """A stretch without values does not count if it is too short to, as where exp(x) - 1 rounds to 0."""
    if (lost := np.isnan(table[_ERROR])).any():
        width, peak = table[_HIGH] - table[_LOW], np.zeros(count)
        np.fmax.at(peak, owners, table[_SIZE] / width)
        size = np.bincount(owners, table[_SIZE], count)
        table[_ERROR, lost & (width * peak[owners] < 100 * _NEGLIGIBLE * size[owners])] = 0.0


def _refine(f: Integrand, owners: np.ndarray, table: np.ndarray, found: Integrals) -> None:
    """Splits the worst panels until each lane is done or hopeless, and keeps its best value that may do."""
    count = len(found.values)
    best, reach = found.error, np.bincount(owners, table[_HIGH] - table[_LOW], count)
    best[owners] = _ENOUGH_AT_END
    for round_ in range(_MOST_ROUNDS + 1):
        _forgive_slivers(owners, table, count)
        value, size, error = (np.bincount(owners, table[row], count) for row in (_VALUE, _SIZE, _ERROR))
        panels = np.bincount(owners, minlength=count)
        share = np.where(error == 0, 0.0, error / size)
        better = (panels > 0) & (share <= best) & np.isfinite(size)
        found.values[better], found.size[better], best[better] = value[better], size[better], share[better]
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
