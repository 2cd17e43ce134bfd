"""The coverage of a long stroke, which is outlined in pieces.

Each pixel takes the most that any piece covers, so overlaps are no darker. Pieces are cached by value:
of a growing line, only the last one is new.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from animc.geometry.regions import Region, StrokePiece
from animc.raster.byte_cache import MEGABYTE, ByteCache
from animc.raster.coverage import BATCH_OUTLINE, cover_regions

_MOST_FRAGMENTS = 1 << 21  # pixels gathered from pieces before the weaker ones are dropped


class LongStrokes:
    def __init__(self) -> None:
        # A pixel's y, x and coverage are one number, so that a sort groups the values of each pixel.
        self._covered: ByteCache[np.ndarray] = ByteCache(6 * MEGABYTE)

    def coverage(self, pieces: Sequence[StrokePiece]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """x, y and level of each covered pixel."""
        found: list[np.ndarray] = []
        waiting = 0
        for pixels in self._pixels(pieces):
            found.append(pixels)
            waiting += len(pixels)
            if waiting > _MOST_FRAGMENTS:
                found, waiting = [_max_per_pixel(found)], 0
        pixels = _max_per_pixel(found)
        return pixels >> 8 & 0xFFFFFF, pixels >> 32, pixels & 255

    def _pixels(self, pieces: Sequence[StrokePiece]) -> Iterator[np.ndarray]:
        batch: dict[StrokePiece, Region] = {}
        outline = 0
        for piece in pieces:
            known = self._covered.get(piece)
            if known is not None:
                yield known
                continue
            batch[piece] = region = piece.region()
            outline += len(region.points) + np.abs(np.diff(region.points, axis=0)).astype(int).sum()
            if outline > BATCH_OUTLINE:
                yield from self._cover(batch)
                batch, outline = {}, 0
        if batch:
            yield from self._cover(batch)

    def _cover(self, batch: dict[StrokePiece, Region]) -> Iterator[np.ndarray]:
        runs = cover_regions(list(batch.values()), range(0, 2 * len(batch), 2), len(batch))
        for layer, piece in enumerate(batch):
            levels = runs.fill[runs.of(layer)]
            x, y, run = runs.pixels(layer, levels != 0)
            nbytes = x.nbytes + sum(len(points) + 100 for points, _ in piece.lines)
            yield self._covered.put(piece, y << 32 | x << 8 | levels[run], nbytes)


def _max_per_pixel(found: list[np.ndarray]) -> np.ndarray:
    pixels = np.concatenate(found)
    pixels.sort()
    last = np.ones(len(pixels), bool)
    last[:-1] = pixels[1:] >> 8 != pixels[:-1] >> 8
    return pixels[last]
