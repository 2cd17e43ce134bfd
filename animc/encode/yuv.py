"""RGBA frames to planar BT.709 4:2:0, in integers, converting only what differs from the frame before.

The unit of work is a block of 2 x 2 pixels: one uint64 from an even row, and the one below it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

Box = tuple[int, int, int, int]  # left, top, right, bottom, in px

# BT.709 for limited range, times 65536. The chroma rows sum to zero, so greys stay exactly grey.
_LUMA = (11966, 40254, 4064)
_BLUE_DIFFERENCE = (-6596, -22188, 28784)
_RED_DIFFERENCE = (28784, -26145, -2639)

_BAND_BLOCKS = 32_768  # converted at a time, so that the intermediate arrays stay in the CPU's cache
_DENSE_SHARE = 0.4  # of a band's blocks; above it, converting them all is faster than picking
_FEW_BLOCKS = 1000  # not worth a conversion of their own


class YuvFrame:
    """One buffer that follows a run of frames. An odd size is made even by repeating the last pixels."""

    def __init__(self, size: tuple[int, int], alpha: bool) -> None:
        width, height = size
        self._rows, self._columns = rows, columns = (height + 1) // 2, (width + 1) // 2
        self.size = (2 * columns, 2 * rows)
        blocks = rows * columns
        self._planes = np.empty(blocks * (10 if alpha else 6), np.uint8)
        self._luma = self._planes[: 4 * blocks].view("<u2")
        self._chroma = self._planes[4 * blocks : 6 * blocks].reshape(2, blocks)
        self._alpha = self._planes[6 * blocks :].view("<u2") if alpha else None
        self._padded = None if self.size == size else np.empty((2 * rows, 2 * columns, 4), np.uint8)
        self._previous: np.ndarray | None = None

    def update(self, frame: np.ndarray, changed: Sequence[Box] | None = None) -> np.ndarray:
        """The planes of this (height, width, 4) frame. The next call overwrites them.

        `changed` may promise that the frame is as the last one outside these boxes.
        """
        pairs = self._pad(frame).reshape(-1).view("<u8").reshape(self._rows, 2, self._columns)
        if self._previous is None:
            self._previous, changed = ~pairs, None
        scattered = []
        for rows, columns in _bands([(0, 0, *self.size)] if changed is None else changed):
            differs = pairs[rows, :, columns] != self._previous[rows, :, columns]
            found = differs[:, 0] | differs[:, 1]
            count = np.count_nonzero(found)
            if not count:
                continue
            used = found.any(axis=0).nonzero()[0]
            if count > _DENSE_SHARE * len(found) * (used[-1] + 1 - used[0]) and count > _FEW_BLOCKS:
                columns = slice(columns.start + used[0], columns.start + used[-1] + 1)
                self._previous[rows, :, columns] = pairs[rows, :, columns]
                self._convert_band(pairs, rows, columns)
            else:
                row, column = np.divmod(np.flatnonzero(found), found.shape[1])
                scattered.append((row + rows.start) * self._columns + (column + columns.start))
        if scattered:
            blocks = np.concatenate(scattered)
            for start in range(0, len(blocks), _BAND_BLOCKS):
                self._convert_blocks(pairs, self._previous, blocks[start : start + _BAND_BLOCKS])
        return self._planes

    def _pad(self, frame: np.ndarray) -> np.ndarray:
        if self._padded is None:
            return np.ascontiguousarray(frame)
        height, width = frame.shape[:2]
        self._padded[:height, :width] = frame
        self._padded[:height, width:] = frame[:, -1:]
        self._padded[height:] = self._padded[height - 1]
        return self._padded

    def _convert_band(self, pairs: np.ndarray, rows: slice, columns: slice) -> None:
        pixels = np.ascontiguousarray(pairs[rows, :, columns]).view("<u4")
        luma, blue, red = _convert(pixels, self._alpha is not None)
        self._luma.reshape(pairs.shape)[rows, :, columns] = luma.view("<u2")
        chroma = self._chroma.reshape(2, self._rows, self._columns)
        chroma[0, rows, columns], chroma[1, rows, columns] = blue, red
        if self._alpha is not None:
            self._alpha.reshape(pairs.shape)[rows, :, columns] = (pixels >> 24).astype(np.uint8).view("<u2")

    def _convert_blocks(self, pairs: np.ndarray, previous: np.ndarray, blocks: np.ndarray) -> None:
        upper = blocks + blocks // self._columns * self._columns
        places = np.concatenate([upper, upper + self._columns])
        picked = pairs.reshape(-1).take(places)
        previous.reshape(-1)[places] = picked
        pixels = picked.view("<u4")
        luma, blue, red = _convert(pixels.reshape(1, 2, -1), self._alpha is not None)
        self._luma[places] = luma.reshape(-1).view("<u2")
        self._chroma[0][blocks], self._chroma[1][blocks] = blue[0], red[0]
        if self._alpha is not None:
            self._alpha[places] = (pixels >> 24).astype(np.uint8).view("<u2")


def _bands(boxes: Sequence[Box]) -> Iterator[tuple[slice, slice]]:
    """The rows and columns of blocks in the boxes, a few rows at a time."""
    for left, top, right, bottom in boxes:
        columns, last = slice(left // 2, (right + 1) // 2), (bottom + 1) // 2
        step = max(1, _BAND_BLOCKS // (columns.stop - columns.start))
        for row in range(top // 2, last, step):
            yield slice(row, min(row + step, last)), columns


def _convert(pixels: np.ndarray, alpha: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Luma for each of (rows, 2, width) packed pixels, and the two chroma values for each block."""
    red_and_blue = pixels & 0x00FF00FF
    green = pixels >> 8
    green &= 0xFF
    if alpha:  # Weighted, or the black of invisible pixels would dull every edge.
        weight = pixels >> 24
        total = np.maximum(_block_sums(weight), 1)
        channels = (red_and_blue & 0xFF, green, red_and_blue >> 16)
        sums = [(4 * _block_sums(channel * weight) + total // 2) // total for channel in channels]
    else:
        both = _block_sums(red_and_blue)
        sums = [both & 0xFFFF, _block_sums(green), both >> 16]

    # Multiplying the packed pair drags blue along in the upper half; blue's own factor takes it out again.
    luma = red_and_blue * _LUMA[0]
    red_and_blue >>= 16
    red_and_blue *= (_LUMA[2] - (_LUMA[0] << 16)) % (1 << 32)
    luma += red_and_blue
    green *= _LUMA[1]
    luma += green
    luma += (16 << 16) + (1 << 15)
    luma >>= 16
    return luma.astype(np.uint8), _chroma(sums, _BLUE_DIFFERENCE), _chroma(sums, _RED_DIFFERENCE)


def _block_sums(values: np.ndarray) -> np.ndarray:
    columns = values[:, 0] + values[:, 1]
    return columns[:, 0::2] + columns[:, 1::2]


def _chroma(sums: list[np.ndarray], factors: tuple[int, int, int]) -> np.ndarray:
    red, green, blue = (channel.view(np.int32) for channel in sums)
    value = red * factors[0]
    value += green * factors[1]
    value += blue * factors[2]
    value += (128 << 18) + (1 << 17)
    value >>= 18
    return value.astype(np.uint8)
