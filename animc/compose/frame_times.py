"""The evenly spaced times of some frames, and the masks that tell which of them may change."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from animc.immutable import immutable


@immutable()
class FrameTimes:
    """Frame k shows the time `start + k / fps`.

    A *mask* has a bool for each frame: whether its picture may differ from that of the frame before.
    """

    start: Fraction
    fps: Fraction
    count: int

    @cached_property
    def seconds(self) -> np.ndarray:
        """Each is rounded once, so it is the very float that its frame is drawn at."""
        first, step = self.start.numerator * self.fps.numerator, self.start.denominator * self.fps.denominator
        unit = self.start.denominator * self.fps.numerator
        return np.array([ticks / unit for ticks in range(first, first + self.count * step, step)], float)

    def before(self, time: Fraction | float) -> int:
        """How many of the frames come before that time."""
        return min(max(math.ceil((Fraction(time) - self.start) * self.fps), 0), self.count)

    def between(self, start: Fraction, end: Fraction) -> tuple[slice, FrameTimes]:
        """The frames from one time until before another, with their times counted from the first."""
        first, stop = self.before(start), self.before(end)
        own = replace(self, start=self.start + first / self.fps - start, count=max(stop - first, 0))
        return slice(first, stop), own

    def during(self, start: Fraction | float, end: Fraction | float) -> slice:
        """The frames that a motion between these times changes, and one more at each end for rounding."""
        return slice(max(self.before(start) - 1, 0), self.before(end) + 2)


def differs(values: np.ndarray) -> np.ndarray:
    """The mask of a value for each frame."""
    return np.append(True, values[1:] != values[:-1])
