"""Where a listing is scrolled to. It is planned for the whole video, so that it moves as seldom as it can."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from animc.effects.morph.blending import lerp, smoothstep
from animc.objects.listings.source import PITCH

SCROLL_SECONDS = 0.5
_CONTEXT = 2  # lines that stay in view on each side of the marker


class ListingWindow(NamedTuple):
    """The lines that show: `rows` of them, from `top`. While they move, these are fractions."""

    first: float
    last: float
    rows: float
    top: float

    def opacity(self, line: float) -> float:
        """A line fades as it leaves, and is gone before it is half out."""
        outside = max(self.top - line, line - (self.top + self.rows - 1), 0.0)
        return max(1 - outside / 0.45, 0.0)

    def y(self, line: float) -> float:
        """The middle of a line, in em from the top."""
        return (line - self.top + 0.5) * PITCH


class ScrollPlan:
    """`marks` are video times in order, each with the line that is marked from then on. `rows` lines show."""

    def __init__(self, marks: Sequence[tuple[float, float]], rows: int, first: float, last: float) -> None:
        context, end = min(_CONTEXT, (rows - 1) // 4), last - rows + 1
        self._times: list[float] = []
        ranges: list[tuple[float, float]] = []  # of the top lines that suit all marks since that time
        for time, line in marks:
            if not first <= line <= last:
                continue
            least, most = (min(max(top, first), end) for top in (line + context - rows + 1, line - context))
            if ranges and max(least, ranges[-1][0]) <= min(most, ranges[-1][1]):
                ranges[-1] = max(least, ranges[-1][0]), min(most, ranges[-1][1])
            else:
                self._times.append(time)
                ranges.append((least, most))
        self._tops = [
            least if least == first else most if most == end else math.floor((least + most) / 2 + 0.5)
            for least, most in ranges
        ] or [first]

    def top(self, time: float) -> float:
        """The line at the top of the window. Each glide is half over when the marker jumps."""
        times, tops = self._times, self._tops
        place = max(bisect_right(times, time) - 1, 0)
        for jump in (place, place + 1):
            if 0 < jump < len(times):
                following = times[jump + 1] if jump + 1 < len(times) else math.inf
                length = min(SCROLL_SECONDS, times[jump] - times[jump - 1], following - times[jump])
                if abs(time - times[jump]) < length / 2:
                    return lerp(tops[jump - 1], tops[jump], smoothstep((time - times[jump]) / length + 0.5))
        return tops[place]
