"""Finds the strongest fragment of each pixel in a plane, which is quicker than sorting very many."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.raster import colors
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Tile
from animc.raster.trails.fragments import SegmentScan

_NUMBER_BITS = 23  # a pixel holds its level and then its segment's number, in 31 bits
_SPARSEST = 12  # pixels of the plane for each that is tried; with more, sorting is quicker
_SPARSEST_TILE = 5  # pixels of a tile for each that is covered; with more, scattering is quicker


def worth_a_plane(scan: SegmentScan, clip: PixelBox) -> bool:
    area = (clip[2] - clip[0]) * (clip[3] - clip[1])
    return scan.pixels * _SPARSEST > area and len(scan.words) < 1 << _NUMBER_BITS


class TrailPlane:
    def __init__(self, scan: SegmentScan, clip: PixelBox) -> None:
        left, top, right, bottom = self._clip = clip
        width, height = right - left, bottom - top
        # With one colour, it does not matter which segment is the strongest, and a pixel is just a level.
        self._words, self._one_color = scan.words, bool((scan.words == scan.words[0]).all())
        self._shades = colors.shades(scan.words[0])
        # A pixel outside the clip has level 0, so it does no harm where it lands, even in the spare rows.
        spare = min(scan.tallest, height) + 2
        plane: np.ndarray = np.zeros(width * (height + spare), np.uint8 if self._one_color else np.int32)
        for number, steep, column, start, level in scan.fragments():
            keys = level if self._one_color else level.astype(np.int32) << _NUMBER_BITS | number
            flat = int(steep.searchsorted(np.int32(1)))
            for own, along, down, most in (
                (slice(flat), 1, width, height),
                (slice(flat, None), width, 1, width),
            ):
                index = (column[own] * along + start[own] * down - (top * width + left)).astype(np.intp)
                for row, values in enumerate(keys[:most, own] if len(index) else ()):
                    np.maximum.at(plane[row * down :], index, values)
        self._plane = plane[: width * height].reshape(height, width)

    def covered(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """x, y and the word of each covered pixel, in reading order, a band at a time."""
        plane, width = self._plane.reshape(-1), self._plane.shape[1]
        for first in range(0, len(plane), 4 * colors.BAND):
            band = plane[first : first + 4 * colors.BAND]
            found = (band >= (1 if self._one_color else 1 << _NUMBER_BITS)).nonzero()[0]
            keys, index = band.take(found), found.astype(np.int32) + first
            if self._one_color:
                words = self._shades.take(keys)
            else:
                words = colors.faded(self._words.take(keys & ((1 << _NUMBER_BITS) - 1)), keys >> _NUMBER_BITS)
            row = index // width
            yield index - row * width + self._clip[0], row + self._clip[1], words

    def tile(self, opacity: int) -> Tile | None:
        """The same pixels, faded to a level, if a tile of them is quicker."""
        if not (self._one_color and (count := np.count_nonzero(self._plane))):
            return None
        rows, columns = (self._plane.max(axis=axis).nonzero()[0] for axis in (1, 0))
        left, top, right, bottom = int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1
        if count * _SPARSEST_TILE < (right - left) * (bottom - top):
            return None
        levels, shades = self._plane[top:bottom, left:right], colors.faded(self._shades, opacity)
        pixels, step = np.empty(levels.shape, np.uint32), colors.BAND // (right - left) + 1
        for first in range(0, len(levels), step):
            # No level is out of range, and "wrap" writes straight into `out`.
            shades.take(levels[first : first + step], out=pixels[first : first + step], mode="wrap")
        x, y, _, _ = self._clip
        return Tile.of(pixels, (x + left, y + top, x + right, y + bottom))
