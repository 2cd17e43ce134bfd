"""The box of a view with `z`: the ranges that the file leaves out, and which axes share their unit."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.evaluate.round_numbers import enclosing_steps, round_sizes
from animc.geometry.space.affine import Triple
from animc.scenegraph.viewport import Range

_UNEVEN = 12.0  # the most between two ranges that are drawn with one unit
_TALL, _TALL_GRAPH = 6.0, 1.6  # the same for z over the wider of x and y; a graph's height has its own unit
_HEIGHT = 0.7  # of the width, for a z with a unit of its own
_THINNEST = 0.25  # of the longest range, to which a fitted one is widened
_NEGLIGIBLE = 1e-3  # of the longest; a range below that is taken to be of another kind, and is not widened
_ROUNDING = 1e-13
_PADDING, _MOST_WASTED = 0.03, 0.12  # at each end, as shares of a range


def spans_of(ranges: Sequence[Range]) -> list[float]:
    return [abs(high - low) for low, high in ranges]


class Proportions(NamedTuple):
    """The axes in `shared` have one unit. Each other is as long as the longest of those."""

    shared: tuple[int, ...]
    height: float = _HEIGHT

    @staticmethod
    def suiting(all_spans: Sequence[Sequence[float]], stretch: bool | None, has_graph: bool) -> Proportions:
        """For all the spans that the ranges have during the video."""
        if stretch is not None:
            return Proportions((0,), 1.0) if stretch else Proportions((0, 1, 2))

        def suits(axes: tuple[int, ...], spans: Sequence[float]) -> bool:
            own = [spans[axis] for axis in axes]
            most = _TALL_GRAPH if has_graph else _TALL
            return max(own) <= _UNEVEN * min(own) and (2 not in axes or spans[2] <= most * max(own[:-1]))

        choices = [(0, 1, 2), (0, 1), *([] if has_graph else [(1, 2), (0, 2)]), (0,)]
        return Proportions(next(axes for axes in choices if all(suits(axes, spans) for spans in all_spans)))

    def half_sides(self, spans: Sequence[float]) -> Triple:
        """Of the box, at such a size that its corners are 1 from its middle."""
        longest = max(spans[axis] for axis in self.shared)
        # A long x is the way of a beam or a wave.
        usual = (1.0 if 0 in self.shared else 2.0), 1.0, self.height
        x, y, z = (spans[axis] / longest if axis in self.shared else usual[axis] for axis in range(3))
        diagonal = math.sqrt(x * x + y * y + z * z)
        return x / diagonal, y / diagonal, z / diagonal


def fitted_ranges(
    balls: np.ndarray, written: Sequence[Range | None], stretch: bool | None, has_graph: bool, to_ticks: bool
) -> list[Range]:
    """Ranges that hold the balls, where none is written."""

    def around(factors: Sequence[float]) -> list[Range]:
        reach = balls[:, 3:] * factors
        low, high = (balls[:, :3] - reach).min(axis=0).tolist(), (balls[:, :3] + reach).max(axis=0).tolist()
        ranges = [own or ends for own, ends in zip(written, zip(low, high, strict=True), strict=True)]
        return _widened(ranges, written, stretch, has_graph)

    balls = balls if len(balls) else np.zeros((1, 4))
    spans, factors = spans_of(around((0.0, 0.0, 0.0))), [1.0, 1.0, 1.0]
    if 2 * balls[:, 3].max() < spans[0]:  # a ball stays round, so its reach follows each axis' unit
        sides = Proportions.suiting([spans], stretch, has_graph).half_sides(spans)
        factors = [span / side * sides[0] / spans[0] for span, side in zip(spans, sides, strict=True)]
    finish = _to_ticks if to_ticks else _padded
    return [own or finish(ends) for own, ends in zip(written, around(factors), strict=True)]


def _widened(
    ranges: list[Range], written: Sequence[Range | None], stretch: bool | None, has_graph: bool
) -> list[Range]:
    """As a flat view does, it rather widens a thin range than gives it another unit."""
    spans = spans_of(ranges)
    noise = [_ROUNDING * max(*spans, abs(low)) + 1e-80 for low, _ in ranges]
    if all(span <= least for span, least in zip(spans, noise, strict=True)):
        return [
            own or (low - (half := max(abs(low) * 1e-6, 1.0)), low + half)
            for own, (low, _) in zip(written, ranges, strict=True)
        ]
    longest, second = sorted(spans)[:0:-1]
    found = []
    for axis, ((low, high), span) in enumerate(zip(ranges, spans, strict=True)):
        is_plate = longest <= _UNEVEN * second and span >= _NEGLIGIBLE * longest
        may_widen = not (stretch or (has_graph and axis == 2)) and (is_plate or longest <= _UNEVEN * span)
        if written[axis] is None and (span <= noise[axis] or may_widen or stretch is False):
            extra = max(_THINNEST * longest - span, 0.0)
            on_floor = low == 0 and span > noise[axis]
            low, high = (low, high + extra) if on_floor else (low - extra / 2, high + extra / 2)
        found.append((low, high))
    return found


def _padded(ends: Range) -> Range:
    padding = _PADDING * (ends[1] - ends[0])
    return ends[0] - padding, ends[1] + padding


def _to_ticks(ends: Range) -> Range:
    """To a round step, or to half of one where that would waste room."""
    span = ends[1] - ends[0]
    size = next(round_sizes(span / 7))
    whole, half = ([float(k * step) for k in enclosing_steps(ends, float(step))] for step in (size, size / 2))
    low, high = (
        a if abs(a - end) <= _MOST_WASTED * span else b for a, b, end in zip(whole, half, ends, strict=True)
    )
    return low, high
