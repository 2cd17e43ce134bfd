"""Finds flashing that WCAG 2.3.1 rules out, from a coarse grid of each frame's pixels.

It is a screening, not a certificate: it sees only the grid, and takes the picture to fill the screen.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

_ROWS, _COLUMNS = 27, 48
SAMPLE_BYTES = _ROWS * _COLUMNS * 4
_FIELD = (_ROWS // 3, _COLUMNS // 3)  # ten degrees of vision are about a third of a screen each way
_LARGE_AREA = _FIELD[0] * _FIELD[1] // 4  # cells
_TRANSITIONS = 7  # within a second, these are more than three flashes
_LUMINANCE_STEP = 0.1
_DARK_BELOW = 0.8
_RED_STEP = 20 / 320
_SATURATED_SHARE = 0.8

_LINEAR = np.array(
    [v / 12.92 if v <= 0.04045 else math.pow((v + 0.055) / 1.055, 2.4) for v in np.arange(256) / 255],
    np.float32,
)


@lru_cache(maxsize=4)
def _grid(height: int, width: int) -> np.ndarray:
    rows = (2 * np.arange(_ROWS) + 1) * height // (2 * _ROWS)
    columns = (2 * np.arange(_COLUMNS) + 1) * width // (2 * _COLUMNS)
    return (rows[:, None] * width + columns).reshape(-1)


def sample(frame: np.ndarray) -> bytes:
    """The grid of pixels that `first_flashing` needs from a (height, width, 4) frame."""
    return frame.reshape(-1).view(np.uint32).take(_grid(*frame.shape[:2])).tobytes()


def edge_color(samples: bytes) -> str:
    """The commonest colour of a sample's outermost cells, as RRGGBB."""
    cells = np.frombuffer(samples, "<u4").reshape(_ROWS, _COLUMNS)
    colors, counts = np.unique(np.concatenate([*cells[[0, -1]], *cells.T[[0, -1]]]), return_counts=True)
    return int(colors[counts.argmax()]).to_bytes(4, "little")[:3].hex().upper()


def first_flashing(samples: Callable[[], Iterable[bytes]], fps: Fraction) -> int | None:
    """The index of the first frame at which a large area has flashed more than three times in a second."""
    cells = (np.frombuffer(each, np.uint32) for each, _ in groupby(samples()))
    if all(np.count_nonzero(old != new) <= _LARGE_AREA for old, new in pairwise(cells)):
        return None  # a cell turns only in a frame in which it changes
    brightness, redness = _Swings(_LUMINANCE_STEP, fps), _Swings(_RED_STEP, fps)
    previous = None
    for index, current in enumerate(samples()):
        if current == previous:
            continue
        previous = current
        pixels = np.frombuffer(current, np.uint8).reshape(-1, 4).T
        opacity = pixels[3] / np.float32(255)
        red, green, blue = _LINEAR[pixels[:3]] * opacity + (1 - opacity)  # over white, as on most slides
        luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
        saturated = red >= _SATURATED_SHARE * (red + green + blue)
        if brightness.flashes(index, luminance, luminance < _DARK_BELOW):
            return index
        if redness.flashes(index, np.maximum(red - green - blue, 0), saturated & (red > 0)):
            return index
    return None


class _Swings:
    """Follows one quantity in every cell, and remembers the frames at which it last changed direction."""

    def __init__(self, step: float, fps: Fraction) -> None:
        self._step = step
        self._second = float(fps)
        self._low = np.full(_ROWS * _COLUMNS, np.inf, np.float32)  # since the last turn
        self._high = -self._low
        self._direction = np.zeros(_ROWS * _COLUMNS, np.int8)
        self._harmful = np.zeros(_ROWS * _COLUMNS, bool)
        self._turns = np.full((_ROWS * _COLUMNS, _TRANSITIONS), -np.inf)

    def flashes(self, index: int, value: np.ndarray, harmful: np.ndarray) -> bool:
        """A swing counts only if it passes through a `harmful` state: dark, or saturated red."""
        np.minimum(self._low, value, out=self._low)
        np.maximum(self._high, value, out=self._high)
        self._harmful |= harmful
        rose = (value - self._low >= self._step) & (self._direction <= 0) & self._harmful
        fell = (self._high - value >= self._step) & (self._direction >= 0) & self._harmful
        turned = np.flatnonzero(rose | fell)
        if not len(turned):
            return False
        self._direction[turned] = np.where(rose[turned], 1, -1)
        self._low[turned] = self._high[turned] = value[turned]
        self._harmful[turned] = harmful[turned]
        self._turns[turned, :-1] = self._turns[turned, 1:]
        self._turns[turned, -1] = index
        fast = index - self._turns[:, 0] < self._second
        # Only cells that swing the same way at once: the specks of a crowd cancel out in the eye.
        return _is_large(fast & rose) or _is_large(fast & fell)


def _is_large(cells: np.ndarray) -> bool:
    if np.count_nonzero(cells) <= _LARGE_AREA:
        return False
    fields = np.lib.stride_tricks.sliding_window_view(cells.reshape(_ROWS, _COLUMNS), _FIELD)
    return bool(fields.sum(axis=(2, 3)).max() > _LARGE_AREA)
