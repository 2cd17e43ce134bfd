"""Finds where, within one step of the integrator, a guard first fails or two pieces first touch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

Guard = Callable[[float], float]  # of the share of the step; in units of its tolerance, and negative past it

_MOST_TRIES = 100
_MOST_SAMPLES = 400  # of one pair in one step, which is cut short there


def crossing(guard: Guard, low: float, above: float, high: float, below: float) -> float:
    """A share at which the guard has only just failed, by regula falsi (Illinois variant)."""
    last, failed = 0, below
    above, below = above + 0.25, below + 0.25
    for attempt in range(_MOST_TRIES):
        if failed > -0.5 or high - low < 1e-14:
            break
        middle = low + (high - low) * (above / (above - below) if attempt % 4 < 3 and above > below else 0.5)
        middle = middle if low < middle < high else (low + high) / 2
        if (value := guard(middle)) < 0:
            high, failed, below, above, last = middle, value, value + 0.25, above / (2 if last < 0 else 1), -1
        else:
            low, above, below, last = middle, value + 0.25, below / (2 if last > 0 else 1), 1
    return high


def first_failure(
    guards: Callable[[float], Sequence[float]], first: Sequence[float], last: Sequence[float]
) -> float | None:
    """The guards are smooth, so a parabola through three values shows where one may dip below 0 unseen."""
    if not first:
        return None
    if min(first) < 0:
        return 0.0
    samples = {0.0: first, 0.5: guards(0.5), 1.0: last}
    for start, middle, end in zip(first, samples[0.5], last, strict=True):
        bend, slope = 2 * (start + end - 2 * middle), 4 * middle - 3 * start - end
        if 0 < -slope < 2 * bend and start - slope * slope / (4 * bend) < 0.05 * bend:
            samples[-slope / (2 * bend)] = guards(-slope / (2 * bend))
    low = 0.0
    for high in sorted(samples):
        values = samples[high]
        if min(values) < 0:
            break
        low = high
    else:
        return None
    for _ in range(2 * len(first)):
        place = min(range(len(values)), key=values.__getitem__)
        if values[place] > -0.5:
            break
        found = crossing(partial(_one_of, guards, place), low, samples[low][place], high, values[place])
        if found == high:
            break
        high, values = found, guards(found)
    return high


def _one_of(guards: Callable[[float], Sequence[float]], place: int, share: float) -> float:
    return guards(share)[place]


def first_touch(
    clearance: Callable[[float], tuple[float, float]], speed: float, level: float, slack: float, limit: float
) -> tuple[float, bool]:
    """By conservative advancement: the share at which a gap closes, or else how far it is known to stay open.

    The gap closes at `level`, but it takes `slack` more to be sure that it does. `speed` bounds its change.
    """
    low, (gap, stride) = 0.0, clearance(0.0)
    if gap < level - slack:
        return 0.0, True
    for _ in range(_MOST_SAMPLES):
        if stride <= gap and low + stride / speed >= limit:
            return limit, False
        high = min(low + stride / speed, limit)
        next_gap, stride = clearance(high)
        if next_gap < level - slack:
            return _closing(
                lambda share: clearance(share)[0] - level, low, gap - level, high, next_gap - level, slack
            ), True
        low, gap = high, next_gap
        if low >= limit:
            break
    return low, False


def _closing(gap: Guard, low: float, above: float, high: float, below: float, slack: float) -> float:
    """Where it reaches 0, if it has been clearly open: a bounce from any lower would gain energy."""
    fine = slack / 100
    if above <= fine:
        high = crossing(lambda share: gap(share) / slack + 1, low, above / slack + 1, high, below / slack + 1)
        low = (low + high) / 2
        above, below = gap(low), gap(high)
        if above <= fine:
            return high
    return crossing(lambda share: gap(share) / fine, low, above / fine, high, below / fine)
