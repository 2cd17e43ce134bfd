"""RGBA frames to planar BT.709 4:2:0, in integers, converting only what differs from the frame before.

A block of 2 x 2 pixels is one uint64 from an even row, and the one below it. The unit of work is a cell: up
to four blocks side by side, as picking one out of an array costs much the same whatever its size.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

Box = tuple[int, int, int, int]  # left, top, right, bottom, in px

# BT.709 for limited range, times 65536. The chroma rows sum to zero, so greys stay exactly grey.
_LUMA = (11966, 40254, 4064)
_BLUE_DIFFERENCE = (-6596, -22188, 28784)
_RED_DIFFERENCE = (28784, -26145, -2639)

_CELL_BLOCKS = 4
_BAND_BLOCKS = 65_536  # compared at a time, so that they are still in the CPU's cache when they are picked
_BATCH_BLOCKS = 16_384  # converted at a time, for the same reason
_DENSE_SHARE = 0.7  # of the cells in a band's rows; above it, converting them all is faster than picking
_UNBUFFERED = 64  # numpy copies the rows of a window that are shorter than its buffer, at twice the time


class YuvFrame:
    """A YUV buffer that is updated frame by frame. An odd size is padded by repeating the last pixels."""

    def __init__(self, size: tuple[int, int], alpha: bool) -> None:
        width, height = size
        rows, columns = (height + 1) // 2, (width + 1) // 2
        self.size = (2 * columns, 2 * rows)
        self._wide = wide = math.gcd(columns, _CELL_BLOCKS)  # blocks in a cell
        self._rows, self._cells = rows, columns // wide
        blocks = rows * columns
        self._planes = np.empty(blocks * (10 if alpha else 6), np.uint8)
        # In these views an entry is a cell's samples in one row.
        self._luma = self._planes[: 4 * blocks].view(f"u{2 * wide}")
        self._chroma = self._planes[4 * blocks : 6 * blocks].view(f"u{wide}").reshape(2, -1)
        self._alpha = self._planes[6 * blocks :].view(self._luma.dtype) if alpha else None
        self._half_cell = np.dtype(f"V{8 * wide}")
        self._padded = None if self.size == size else np.empty((2 * rows, 2 * columns, 4), np.uint8)
        self._previous: np.ndarray | None = None
        self.is_new = True  # whether the last frame differed from the one before it

    def update(self, frame: np.ndarray, changed: Sequence[Box] | None = None) -> np.ndarray:
        """The planes of this (height, width, 4) frame. The next call overwrites them.

        `changed` may promise that the frame is as the last one outside these boxes.
        """
        pairs = self._pad(frame).reshape(-1).view("<u8").reshape(self._rows, 2, -1)
        if self._previous is None:
            self._previous = pairs.copy()
            self._convert_rows(pairs, slice(0, self._rows))
            return self._planes
        self.is_new = False
        halves, previous = (each.reshape(-1).view(self._half_cell) for each in (pairs, self._previous))
        places: list[np.ndarray] = []
        picked: list[np.ndarray] = []
        with np.errstate():  # which also restores the size of the buffer
            np.setbufsize(_UNBUFFERED)
            for rows, cells in self._bands([(0, 0, *self.size)] if changed is None else changed):
                band = rows, slice(None), slice(cells.start * self._wide, cells.stop * self._wide)
                differs = (pairs[band] != self._previous[band]).view(self._chroma.dtype)
                found = ((differs[:, 0] | differs[:, 1]) != 0).reshape(-1).nonzero()[0]
                self.is_new |= len(found) > 0
                if len(found) > _DENSE_SHARE * len(differs) * self._cells:
                    self._previous[rows] = pairs[rows]
                    self._convert_rows(pairs, rows)
                elif len(found):
                    found += found // len(cells) * (2 * self._cells - len(cells))
                    first = 2 * rows.start * self._cells + cells.start
                    places.append(found + np.array([[first], [first + self._cells]]))
                    picked.append(halves.take(places[-1]))
                    previous.put(places[-1], picked[-1])
                if sum(each.shape[1] for each in places) * self._wide > _BATCH_BLOCKS:
                    self._convert_cells(places, picked)
                    places, picked = [], []
            if places:
                self._convert_cells(places, picked)
        return self._planes

    def _pad(self, frame: np.ndarray) -> np.ndarray:
        if self._padded is None:
            return np.ascontiguousarray(frame)
        height, width = frame.shape[:2]
        self._padded[:height, :width] = frame
        self._padded[:height, width:] = frame[:, -1:]
        self._padded[height:] = self._padded[height - 1]
        return self._padded

    def _bands(self, boxes: Sequence[Box]) -> Iterator[tuple[slice, range]]:
        """The rows and columns of cells in the boxes, a few rows at a time."""
        for left, top, right, bottom in boxes:
            cells, last = range(left // (2 * self._wide), -(-right // (2 * self._wide))), (bottom + 1) // 2
            step = max(1, _BAND_BLOCKS // (len(cells) * self._wide))
            for row in range(top // 2, last, step):
                yield slice(row, min(row + step, last)), cells

    def _convert_rows(self, pairs: np.ndarray, rows: slice) -> None:
        step = max(1, _BATCH_BLOCKS // pairs.shape[2])
        for first in range(rows.start, rows.stop, step):
            start, stop = first * self._cells, min(first + step, rows.stop) * self._cells
            pixels = pairs[first : stop // self._cells].view("<u4")
            self._store(pixels, slice(2 * start, 2 * stop), slice(start, stop))

    def _convert_cells(self, places: list[np.ndarray], picked: list[np.ndarray]) -> None:
        """Each array has two rows: the upper halves of some cells, and the lower ones."""
        halves, pixels = (np.concatenate(each, axis=1) for each in (places, picked))
        cells = halves[0] - halves[0] // (2 * self._cells) * self._cells
        self._store(pixels.view("<u4")[None], halves.reshape(-1), cells)

    def _store(self, pixels: np.ndarray, halves: np.ndarray | slice, cells: np.ndarray | slice) -> None:
        luma, *chroma = _convert(pixels, self._alpha is not None)
        self._luma[halves] = luma.reshape(-1).view(self._luma.dtype)
        for plane, samples in zip(self._chroma, chroma, strict=True):
            plane[cells] = samples.view(plane.dtype)
        if self._alpha is not None:
            self._alpha[halves] = (pixels >> 24).astype(np.uint8).reshape(-1).view(self._alpha.dtype)


def _convert(pixels: np.ndarray, alpha: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Luma for each of (rows, 2, width) packed pixels, and the two chroma values for each block."""
    red_and_blue, green = pixels & 0x00FF00FF, pixels & 0xFF00
    if alpha:  # Weighted, or the black of invisible pixels would dull every edge.
        weight = pixels >> 24
        total = np.maximum(_block_sums(weight), 1)
        channels = (red_and_blue & 0xFF, green >> 8, red_and_blue >> 16)
        sums = [(4 * _block_sums(channel * weight) + total // 2) // total for channel in channels]
    else:
        both = _block_sums(red_and_blue)
        sums = [both & 0xFFFF, _block_sums(green) >> 8, both >> 16]

    # Luma forms in the top byte, so green needs no shift. Multiplying the packed pair drags blue along;
    # blue's own factor takes it out again.
    luma = red_and_blue * (_LUMA[0] << 8)
    red_and_blue >>= 16
    red_and_blue *= ((_LUMA[2] << 8) - (_LUMA[0] << 24)) % (1 << 32)
    luma += red_and_blue
    green *= _LUMA[1]
    luma += green
    luma += (16 << 24) + (1 << 23)
    luma >>= 24
    return luma.astype(np.uint8), _chroma(sums, _BLUE_DIFFERENCE), _chroma(sums, _RED_DIFFERENCE)


def _block_sums(values: np.ndarray) -> np.ndarray:
    columns = (values[:, 0] + values[:, 1]).reshape(-1)
    return columns[0::2] + columns[1::2]


def _chroma(sums: list[np.ndarray], factors: tuple[int, int, int]) -> np.ndarray:
    red, green, blue = (channel.view(np.int32) for channel in sums)
    value = red * factors[0]
    value += green * factors[1]
    value += blue * factors[2]
    value += (128 << 18) + (1 << 17)
    value >>= 18
    return value.astype(np.uint8)
