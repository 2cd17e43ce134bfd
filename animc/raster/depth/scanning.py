"""Lists the pixels that edges pass through, row by row. The last axis of an array runs over things."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc.raster.pillow_bridge import PixelBox

FARTHEST = 1e100  # px; products of larger numbers could overflow, so such points are holes


class Band(NamedTuple):
    """Rows of pixels that are drawn together, and numbered in reading order."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def size(self) -> int:
        return self.width * (self.bottom - self.top)

    def pixel(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return y * self.width + x - (self.top * self.width + self.left)

    def place(self, pixel: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        row = pixel // self.width
        return pixel - row * self.width + self.left, row + self.top

    def rows(self, top: np.ndarray, bottom: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row whose middle lies in a range: the number of the range, and the row."""
        first = first_pixel(top, self.top, self.bottom)
        return counted(first, first_pixel(bottom, self.top, self.bottom) - first)

    def columns(self, left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        first = first_pixel(left, self.left, self.right)
        return counted(first, first_pixel(right, self.left, self.right) - first)


class Edges(NamedTuple):
    """Straight lines, each from its upper end. So faces that share one get the same bits for its points."""

    x: np.ndarray
    top: np.ndarray
    bottom: np.ndarray
    slope: np.ndarray  # px across for one down; 0 if it is level
    far_x: np.ndarray

    @staticmethod
    def between(start: np.ndarray, end: np.ndarray) -> Edges:
        falls = start[1] <= end[1]
        (x, top), (far_x, bottom) = np.where(falls, start[:2], end[:2]), np.where(falls, end[:2], start[:2])
        height = bottom - top
        return Edges(x, top, bottom, (far_x - x) / np.where(height > 1 / FARTHEST, height, np.inf), far_x)

    def take(self, index: np.ndarray) -> Edges:
        return Edges(*(each.take(index, axis=-1) for each in self))

    def x_at(self, y: np.ndarray) -> np.ndarray:
        return self.x + (y - self.top) * self.slope

    def extent(self, top: np.ndarray, bottom: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The least and the greatest x between two heights, which each edge must reach."""
        upper = self.x_at(np.maximum(top, self.top))
        lower = np.where(bottom < self.bottom, self.x_at(bottom), self.far_x)
        return np.minimum(upper, lower), np.maximum(upper, lower)

    def pixels(self, reach: np.ndarray, band: Band) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The edge, x and y of each pixel whose middle is within that edge's reach along both axes."""
        edge, y = band.rows(self.top - reach, self.bottom + reach)
        reach, middle = reach.take(edge), y + 0.5
        left, right = self.take(edge).extent(middle - reach, middle + reach)
        row, x = band.columns(left - reach, right + reach)
        return edge.take(row), x, y.take(row)


class Footprints(NamedTuple):
    """Where things lie, and about how many pixels each covers in one of its rows."""

    left: np.ndarray
    top: np.ndarray
    right: np.ndarray
    bottom: np.ndarray
    row_width: np.ndarray

    def touching(self, box: PixelBox) -> np.ndarray:
        left, top, right, bottom = box
        inside = (self.right > left) & (self.left < right) & (self.bottom > top) & (self.top < bottom)
        return inside.nonzero()[0]


def first_pixel(side: np.ndarray, least: int, most: int) -> np.ndarray:
    """The first pixel whose middle is not before `side`."""
    return np.ceil((side - 0.5).clip(least, most)).astype(np.intp)


def counted(first: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Counts on from each first number. Returns where in `first` each result is from, and the results."""
    count = np.maximum(count, 0)
    owner = np.arange(len(count)).repeat(count)
    numbers = (first + count - count.cumsum()).take(owner)
    numbers += np.arange(len(owner))
    return owner, numbers


def run_starts(values: np.ndarray) -> np.ndarray:
    """Whether each value differs from the one before."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def usable(points: np.ndarray) -> np.ndarray:
    """Which of (3, n) points are no holes."""
    return np.asarray((abs(points) < FARTHEST).all(axis=0))


def fractions(values: np.ndarray) -> np.ndarray:
    """Cut to the range from 0 to 1, with 0 for what is not a number."""
    return np.fmin(np.fmax(values, 0.0), 1.0)
