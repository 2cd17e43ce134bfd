"""Round step sizes, and ranges widened to whole steps, for the bins of histograms and the ticks of axes."""

from __future__ import annotations

import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from animc.scenegraph.viewport import Range

SLACK = 1e-6  # of a step, by which a multiple may miss the end of a range and still count


def round_sizes(least: float) -> Iterator[Fraction]:
    """1, 2 and 5 times the powers of ten, without end, from the first that is not below `least`."""
    exponent = Decimal(least).adjusted()
    while True:
        for digit in (1, 2, 5):
            if (size := Fraction(f"{digit}e{exponent}")) >= least * (1 - SLACK):
                yield size
        exponent += 1


def enclosing_steps(ends: Range, step: float) -> tuple[int, int]:
    """The nearest two whole numbers of steps that enclose the range."""
    low, high = math.floor(ends[0] / step + SLACK), math.ceil(ends[1] / step - SLACK)
    return low, max(high, low + 1)
