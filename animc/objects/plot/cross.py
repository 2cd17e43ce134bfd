"""Axes that cross at the origin, as in a school book. Units are design px."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.geometry.path import Affine, Box, Path
from animc.layout.axis_ticks import EDGE, GAP, TIP, AxisLayout
from animc.scenegraph.viewport import Size, Viewport

_HEAD_LENGTH, _HEAD_WIDTH = 0.7, 0.5  # em
_SAME = 0.5  # px


class Cross(NamedTuple):
    """An axis whose 0 is out of view lies along the nearest edge."""

    window: Box
    at: tuple[float, float]  # where the two meet
    ways: tuple[int, int]  # 1 for an axis whose values grow rightwards or downwards, else -1
    at_origin: bool
    moved: bool  # by a step

    @staticmethod
    def of(axes: AxisLayout, viewport: Viewport) -> Cross:
        window, ranges = viewport.window, (viewport.x, viewport.y)
        x, y = (
            window[axis] + axes.crossing(axis, ends) * (window[axis + 2] - window[axis])
            for axis, ends in enumerate(ranges)
        )
        across, down = (1 if ends[0] < ends[1] else -1 for ends in ranges)
        at_origin = not any(axes.logs) and all(min(ends) <= 0 <= max(ends) for ends in ranges)
        return Cross(window, (x, y), (across, down), at_origin, viewport.moved)

    def _tip(self, axis: int, em: float) -> float:
        way = self.ways[axis]
        return self.window[axis + 1 + way] + way * TIP * em

    def meets(self, axis: int, where: float) -> bool:
        """Whether this place on an axis is where the other one runs, on both of its sides."""
        return abs(where - self.at[axis]) < _SAME and self._runs_among_numbers(1 - axis)

    def _runs_among_numbers(self, axis: int) -> bool:
        """Whether the axis goes on past the other, to the side that has the other's numbers."""
        if axis:
            return self.ways[1] > 0 or self.at[1] < self.window[3] - _SAME
        return self.ways[0] < 0 or self.at[0] > self.window[0] + _SAME

    def beside(self, axis: int, where: float, clearance: float) -> float:
        """The place of a number along its axis, moved off the other axis if that would strike it out."""
        offset = where - self.at[axis]
        is_origin = self.at_origin and abs(offset) < _SAME
        if not is_origin and (abs(offset) >= clearance or not self._runs_among_numbers(1 - axis)):
            return where
        side = math.copysign(1.0, offset) if abs(offset) >= _SAME else -1.0
        return self.at[axis] + side * clearance

    def name_at(self, axis: int, em: float, size: Size, area: Box) -> tuple[float, float]:
        """The middle of an axis' name, just past its tip and inside the area."""
        along = self._tip(axis, em) + self.ways[axis] * (GAP * em + size[axis] / 2)
        half = size[1 - axis] / 2 + EDGE * em / 2
        across = max(min(self.at[1 - axis], area[3 - axis] - half), area[1 - axis] + half)
        return (across, along) if axis else (along, across)

    def arrows(self, em: float, screen: Affine, width: int, crisp: bool) -> Iterator[Path]:
        """In output px, as is `width`. Those that are `crisp` lie on whole pixels, as the grid does."""
        for axis, way in enumerate(self.ways):
            tail, tip = (
                screen.point(end, end)[axis] for end in (self.window[axis + 1 - way], self._tip(axis, em))
            )
            middle, tail = screen.point(*self.at)[1 - axis], tail - way * width / 2
            if crisp:
                middle = math.floor(middle + 0.5) + (width / 2 - width // 2) * (1 if axis else -1)
            head, wing = way * _HEAD_LENGTH * em * screen.xx, max(_HEAD_WIDTH * em * screen.xx / 2, width)
            side = [(tail, width / 2), (tip - 0.85 * head, width / 2), (tip - head, wing)]
            outline = np.array([*side, (tip, 0.0), *((along, -out) for along, out in reversed(side))])
            outline[:, 1] += middle
            yield Path.polygon(outline[:, ::-1].copy() if axis else outline, simple=True)
