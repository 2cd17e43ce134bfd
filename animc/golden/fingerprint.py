"""A few bytes for each frame: an exact checksum, and a sketch that says where and how far it has changed.

The frame is cut into 16 rows and, again, into 16 columns. For each such strip the sketch has four sums of
its pixels with fixed random weights, and their mean. The sums are linear, so two frames' sums differ by the
sums of their difference, whose size shows however busy the rest of the strip is.

Goldens store these numbers, so nothing that `checksum` or `Sketcher` computes may ever change.
"""

from __future__ import annotations

import hashlib
import zlib
from itertools import pairwise
from typing import NamedTuple

import numpy as np

STRIPS = 16  # each way
SUMS = 4
MODULUS = 4096  # only differences matter, so the sums may wrap round
_CELL = 4  # px a side that share a weight; this lifts a patch of change above the noise of edges
_STEP = 64  # of a sum
_MEAN_STEPS = 16  # to a level
_WEIGHTS = np.array([*range(-8, 0), *range(1, 9)], np.int16)
_MEAN_SQUARE_WEIGHT = 25.5
# A strip has changed once its sums are this many variances off. One variance is what three channels would
# give if every pixel used up its whole allowance, all in one direction.
_VARIANCES = 6


class ChangedArea(NamedTuple):
    """Pixels from `left` and `top` up to, but not including, `right` and `bottom`."""

    left: int
    top: int
    right: int
    bottom: int

    def __str__(self) -> str:
        return f"x {self.left} to {self.right}, y {self.top} to {self.bottom}"


def checksum(frame: np.ndarray) -> int:
    return zlib.crc32(frame.data)


def premultiplied(pixels: np.ndarray) -> np.ndarray:
    """Colours times alpha, so that nearly transparent pixels hardly count."""
    alpha = pixels[..., 3:]
    if alpha.min(initial=255) == 255:
        return pixels
    weighted = ((pixels * alpha.astype(np.uint16) + 127) // 255).astype(np.uint8)
    weighted[..., 3:] = alpha
    return weighted


def on_edges(frame: np.ndarray) -> np.ndarray:
    """Whether each pixel differs from any of the eight around it."""
    words = np.pad(frame.view(np.uint32)[..., 0], 1, mode="edge")
    steps = words[:, 1:] != words[:, :-1]
    across = steps[:, 1:] | steps[:, :-1]
    down = words[1:, 1:-1] != words[:-1, 1:-1]
    return across[:-2] | across[1:-1] | across[2:] | down[1:] | down[:-1]


class Sketcher:
    """Sketches frames of one size. A row that has not changed since the last frame is not redone."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._columns, self._rows = (np.arange(STRIPS + 1) * -(-side // _CELL) // STRIPS for side in size)
        self._xs = np.minimum(self._columns * _CELL, size[0])
        self._ys = np.minimum(self._rows * _CELL, size[1])
        areas = np.concatenate([np.diff(self._ys) * size[0], np.diff(self._xs) * size[1]])
        self._areas = np.maximum(areas, 1)
        self._weights: dict[int, np.ndarray] = {}
        self._before = np.zeros((size[1], size[0], 4), np.uint8)
        self._tiles = np.zeros((STRIPS, STRIPS, 2 * SUMS + 1), np.int64)  # by row and column

    def sketch(self, frame: np.ndarray) -> np.ndarray:
        """(32, 5) numbers below MODULUS: for each row and then each column, its sums and its mean."""
        for row, (top, bottom) in enumerate(pairwise(self._ys)):
            pixels, before = frame[top:bottom], self._before[top:bottom]
            if not np.array_equal(pixels.view(np.uint32), before.view(np.uint32)):
                before[:] = pixels
                cells = _cell_sums(premultiplied(pixels)).view(np.int16)
                weighted = (self._weights_of(row, cells.shape) * cells).sum(axis=1, dtype=np.int32)
                both = np.concatenate([weighted, cells.sum(axis=0, dtype=np.int32)[None]])
                self._tiles[row] = _between(both.reshape(len(both), -1).T, 4 * self._columns)
        rows, columns = self._tiles.sum(axis=1), self._tiles.sum(axis=0)
        sums = np.concatenate([rows[:, :SUMS], columns[:, SUMS:-1]]) // _STEP % MODULUS
        means = np.concatenate([rows[:, -1], columns[:, -1]]) * _MEAN_STEPS // (4 * self._areas)
        return np.column_stack([sums, means]).astype(np.uint16)

    def _weights_of(self, row: int, shape: tuple[int, ...]) -> np.ndarray:
        if row not in self._weights:
            stream = hashlib.shake_128(b"animc golden %d" % row).digest(2 * SUMS * int(np.prod(shape)))
            self._weights[row] = _WEIGHTS[np.frombuffer(stream, np.uint8) & 15].reshape(2 * SUMS, *shape)
        return self._weights[row]

    def changed_strips(self, expected: np.ndarray, actual: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        """Which strips differ by more than they could if each pixel kept to its `allowed` levels."""
        cells = _cell_sums(allowed[..., None])[..., 0].astype(np.int64)
        total, squares = (
            np.concatenate([_between(of.sum(axis=1), self._rows), _between(of.sum(axis=0), self._columns)])
            for of in (cells, cells * cells)
        )
        half = MODULUS // 2
        difference = actual.astype(np.int64) - expected
        sums = np.maximum(np.abs((difference[:, :SUMS] + half) % MODULUS - half) - 1, 0) * _STEP
        uneven = (sums * sums).sum(axis=1) > SUMS * _VARIANCES * 3 * _MEAN_SQUARE_WEIGHT * squares
        brighter = (np.abs(difference[:, SUMS]) - 1) * self._areas > total * _MEAN_STEPS
        return np.where(total == 0, difference.any(axis=1), uneven | brighter)

    def region(self, strips: np.ndarray) -> ChangedArea:
        """The box in which the marked rows and columns cross."""
        rows, columns = (
            np.flatnonzero(marks) if marks.any() else np.arange(STRIPS) for marks in strips.reshape(2, STRIPS)
        )
        sides = self._xs[columns[0]], self._ys[rows[0]], self._xs[columns[-1] + 1], self._ys[rows[-1] + 1]
        return ChangedArea(*map(int, sides))


def _cell_sums(pixels: np.ndarray) -> np.ndarray:
    height, width, channels = pixels.shape
    if height % _CELL or width % _CELL:
        pixels = np.pad(pixels, ((0, -height % _CELL), (0, -width % _CELL), (0, 0)))
    bands = pixels.reshape(-1, _CELL, pixels.shape[1], channels).sum(axis=1, dtype=np.uint16)
    if channels == 4:  # No channel can overflow into the next, so all four are added as one number.
        bands = bands.view(np.uint64)
    return (bands[:, 0::4] + bands[:, 1::4] + bands[:, 2::4] + bands[:, 3::4]).view(np.uint16)


def _between(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The sums along the first axis from each bound to the next, which may be the same."""
    running = np.zeros((len(values) + 1, *values.shape[1:]), np.int64)
    np.cumsum(values, axis=0, dtype=np.int64, out=running[1:])
    return np.diff(running[bounds], axis=0)
