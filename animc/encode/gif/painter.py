"""Turns frames into GIF images that hold only what changes."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from animc.encode.frame_changes import OPAQUE, PACKED, PixelBox, bounds, count_steps, packed, runs
from animc.encode.gif.format import GifImage, compress
from animc.encode.gif.indexing import GifColors

_EXHAUSTIVE_PIXELS = 20_000  # up to this size, an image is compressed in each way to find the smallest


def visible(frame: np.ndarray, transparent: bool) -> np.ndarray:
    """Packed pixels, each opaque or 0, as a GIF knows nothing in between."""
    pixels = packed(frame)
    return (pixels | OPAQUE) * (pixels >= 0x80000000) if transparent else pixels


class ChunkEnds(NamedTuple):
    """The unfinished ends of a chunk, which may merge with equal frames in the neighbouring chunks."""

    wait: int  # hundredths of a second before its first image
    last: GifImage | None


class GifPainter:
    """Hands each image to `write` once the next one is known."""

    def __init__(
        self, size: tuple[int, int], colors: GifColors, transparent: bool, write: Callable[[bytes], object]
    ) -> None:
        self._colors, self._transparent, self._write = colors, transparent, write
        self._previous = np.zeros(size[::-1], PACKED)
        self._shown = np.zeros(size[::-1], np.uint8)  # 0 where clear, or perhaps from a local palette
        self._pending: GifImage | None = None
        self._begun, self._wait = False, 0

    def resume(self, frame: np.ndarray) -> None:
        """Goes on from an opaque frame that another painter has left on the canvas."""
        self._previous[:] = packed(frame)
        self._shown[:] = self._colors.sure_indices(self._previous)
        self._begun = True

    def add(self, frame: np.ndarray, delay: int) -> None:
        """An (h, w, 4) frame that shows for `delay` hundredths of a second."""
        pixels = visible(frame, self._transparent)
        if self._transparent:
            self._erase((pixels == 0) & (self._previous != 0))
        image = self._paint(pixels, delay)
        if image is not None or (self._pending and self._pending.erased):
            self._flush()
            self._pending, self._begun = image or self._blank(PixelBox(0, 0, 1, 1), delay), True
        elif self._pending:
            self._pending.delay += delay
        else:
            self._wait += delay

    @property
    def ends(self) -> ChunkEnds:
        return ChunkEnds(self._wait, self._pending)

    def append(self, images: bytes, ends: ChunkEnds) -> None:
        """Appends the next chunk: its encoded images, and its unfinished ends."""
        if self._pending:
            self._pending.delay += ends.wait
        if ends.last:
            self._flush()
            self._write(images)
            self._pending = ends.last

    def finish(self, repeats: bool) -> None:
        if self._transparent and repeats:
            self._erase(self._previous != 0)  # not every player clears the canvas between plays
        self._flush()

    def _flush(self) -> None:
        if self._pending is not None:
            self._write(self._pending.encode())

    def _erase(self, mask: np.ndarray) -> None:
        box = bounds(mask)
        if box is not None and self._pending is not None:
            self._pending.erase_afterwards(box)
            self._previous[self._pending.box.area] = 0
            self._shown[self._pending.box.area] = 0

    def _blank(self, box: PixelBox, delay: int) -> GifImage:
        return GifImage(box, np.zeros_like(self._shown[box.area]), self._colors.palette.colors, False, delay)

    def _paint(self, pixels: np.ndarray, delay: int) -> GifImage | None:
        """The image that brings the canvas up to date, or None if nothing would look different."""
        height, width = pixels.shape
        places = np.flatnonzero(pixels != self._previous)
        shown = self._shown.ravel()
        self._previous.ravel()[places] = pixels.ravel().take(places)
        indices, local, local_colors = self._colors.index(pixels, places)
        news = np.flatnonzero((indices != shown.take(places)) | (indices == 0))
        shown[places] = indices
        places = places.take(news)

        if not self._begun:
            box = PixelBox(0, 0, width, height)  # some players take their size from the first image
        elif places.size:
            columns = places - places // width * width
            top, bottom = int(places[0]) // width, int(places[-1]) // width + 1
            box = PixelBox(int(columns.min()), top, int(columns.max()) + 1, bottom)
        else:
            return None
        sparse = np.zeros((box.bottom - box.top, width), np.uint8)
        sparse.ravel()[places - box.top * width] = (indices if local is None else local).take(news)
        sparse = sparse[:, box.left : box.right]
        if local_colors is not None:
            return GifImage(box, sparse, local_colors, True, delay)
        return GifImage(
            box, _cheapest(sparse, self._shown[box.area]), self._colors.palette.colors, False, delay
        )


def _cheapest(sparse: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """An unchanged pixel may be left transparent or painted again. Picks what compresses better."""
    if sparse.size > _EXHAUSTIVE_PIXELS:
        return whole.copy() if count_steps(whole[::3]) < count_steps(sparse[::3]) else sparse
    return min(
        sparse, whole.copy(), _whole_runs(sparse, whole), key=lambda indices: len(compress(indices, 8))
    )


def _whole_runs(sparse: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """Paints all of each run of one colour in which some pixel changed, and nothing else."""
    starts, lengths = runs(whole)
    painted = np.maximum.reduceat(sparse.ravel(), starts)
    return np.repeat(painted, lengths).reshape(whole.shape)
