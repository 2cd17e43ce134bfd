"""The limits of an H.264 level, from annex A of the standard."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

_MACROBLOCK = 16  # px a side
MOST_FPS = Fraction(172)  # at any level below 6


class H264Level(NamedTuple):
    name: str
    macroblocks: int  # in a frame
    macroblocks_per_second: int

    def highest_fps(self, size: tuple[int, int]) -> Fraction:
        """0 if even one frame is too large."""
        columns, rows = (-(-side // _MACROBLOCK) for side in size)
        if columns * rows > self.macroblocks or max(columns, rows) ** 2 > 8 * self.macroblocks:
            return Fraction(0)
        return min(Fraction(self.macroblocks_per_second, columns * rows), MOST_FPS)


LEVEL_5_1 = H264Level("5.1", 36_864, 983_040)
