"""Lets one stepping algorithm serve both a shared clock and copies that each have their own clock.

With a shared clock, times and masks are plain floats and bools. With a clock for each copy, they are
arrays. The functions here take either, and avoid numpy's overhead for the plain ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from animc.expr.state import NEVER, TIME, Numbers, Population, State, T

Mask = Any  # a bool, or an array of them

# As shares of dt:
SAME_INSTANT = 1e-7  # closer times count as equal; it exceeds the rounding of t after limits.STEPS
LOOKAHEAD = 1e-6  # how far to look ahead for whether a bounce is leaving its wall
ROOT_WIDTH = 1e-12  # how closely the instant of an event is found


def where(mask: Mask, yes: Numbers, no: Numbers) -> Numbers:
    return np.where(mask, yes, no) if isinstance(mask, np.ndarray) else yes if mask else no


def any_true(mask: Mask) -> bool:
    return bool(mask.any() if isinstance(mask, np.ndarray) else mask)


def negated(mask: Mask) -> Mask:
    """`not` refuses an array, and `~` turns a bool into a number."""
    return mask ^ True


def and_not(mask: Mask, excluded: Mask) -> Mask:
    return mask & negated(excluded)


def minimum(a: Numbers, b: Numbers) -> Numbers:
    return where(a < b, a, b)


def maximum(a: Numbers, b: Numbers) -> Numbers:
    return where(a > b, a, b)


def largest(sizes: Numbers) -> float:
    """The maximum of a float or an array that is not negative; 0 for an empty array."""
    return float(sizes.max(initial=0.0)) if isinstance(sizes, np.ndarray) else sizes


def at_time(state: State, t: Numbers) -> State:
    """A copy of the state with both t and time set to t."""
    state = state[:]
    state[T] = state[TIME] = t
    return state


class SharedClock:
    """One clock for the whole island. Its reductions turn arrays over copies into one value."""

    own_clocks = False

    def any(self, mask: Mask) -> Mask:
        return any_true(mask)

    def earliest(self, times: Numbers) -> Numbers:
        return float(times.min(initial=NEVER)) if isinstance(times, np.ndarray) else times

    def largest(self, values: Numbers) -> Numbers:
        return float(values.max(initial=-NEVER)) if isinstance(values, np.ndarray) else values

    def take(self, state: State, rows: Mask) -> State:
        """The part of the state that belongs to the selected clocks."""
        return state

    def put(self, state: State, rows: Mask, part: State) -> State:
        """The state with a `part` from `take` written back."""
        return part


class OwnClocks(SharedClock):
    """A clock for each copy. Its reductions leave one value for each copy."""

    own_clocks = True

    def __init__(self, population: Population, columns: Sequence[int], variables: Sequence[int]) -> None:
        self.population = population
        self._columns = (T, *columns)  # every slot with a row for each copy
        self._variables = (T, *variables)  # those of them that stepping changes

    def any(self, mask: Mask) -> Mask:
        return mask

    def earliest(self, times: Numbers) -> Numbers:
        return times

    def largest(self, values: Numbers) -> Numbers:
        return values

    def take(self, state: State, rows: Mask) -> State:
        part = state[:]
        for index in self._columns:
            part[index] = state[index][rows]
        part[TIME] = part[T]
        return part

    def put(self, state: State, rows: Mask, part: State) -> State:
        state = state[:]
        for index in self._variables:
            state[index] = state[index].copy()
            state[index][rows] = part[index]
        state[TIME] = state[T]
        return state
