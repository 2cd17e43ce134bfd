"""Draws frames by time. It composes a few ahead, as small shapes are quicker to rasterize together."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np

from animc.raster.backdrop import BackdropFinder, LayeredFrame
from animc.raster.canvas import Canvas
from animc.raster.prefetch import is_small
from animc.scenegraph.display_list import DisplayList

_AHEAD = 13  # frames composed at a time


class FramePipeline:
    def __init__(self, display_lists: Callable[[Fraction], DisplayList]) -> None:
        self._display_lists, self._backdrops, self._canvas = display_lists, BackdropFinder(), Canvas()
        self._expected: deque[Fraction] = deque()
        self._composed: deque[LayeredFrame] = deque()  # for the first of those times
        self._is_new = True

    def expect(self, times: Iterable[Fraction]) -> None:
        """The times of the next calls. They are drawn faster, and any other call ends the expectation."""
        self._expected, self._composed = deque(times), deque()

    def __call__(self, time: Fraction) -> np.ndarray:
        if not self._expected or self._expected[0] != time:
            self.expect([time])
        if not self._composed:
            self._compose_ahead()
        self._expected.popleft()
        return self._canvas.draw(self._composed.popleft())

    @property
    def changed(self) -> Sequence[tuple[int, int, int, int]]:
        return self._canvas.changed

    def _compose_ahead(self) -> None:
        if self._is_new and len(self._expected) > 1:
            # A frame has a backdrop only after another. In order, so that the first fault is named.
            for time in islice(self._expected, 2):
                self._backdrops.split(self._display_lists(time))
        self._is_new, small = False, []
        for time in self._expected:
            self._composed.append(frame := self._backdrops.split(self._display_lists(time)))
            # Any other frame may hold much memory.
            if len(self._expected) == 1 or not is_small(frame.items):
                break
            small.append(frame)
            if len(small) == _AHEAD:
                break
        self._canvas.prefetch(small)
