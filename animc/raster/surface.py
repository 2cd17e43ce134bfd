"""Surfaces, which are rectangles of premultiplied pixels, and the patches that are composited onto them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.geometry.path import Box
from animc.raster import pillow_bridge
from animc.raster.pillow_bridge import PixelBox, Source

ALWAYS_TILED = 40_000  # pixels of a box that is quicker to paste whole, however empty
_NOWHERE = (0, 0, 0, 0)
_CACHE_LINE, _FEWEST_FETCHED, _MOST_FETCHED = 16, 2000, 1 << 17  # pixels


class Surface:
    """The pixels of a box, addressed by their place in the frame. `offset` and `stride` are in pixels."""

    def __init__(self, box: PixelBox, buffer: np.ndarray, offset: int, stride: int) -> None:
        self.box = box
        self.buffer, self.offset, self.stride = buffer, offset, stride
        width, height = box[2] - box[0], box[3] - box[1]
        self.pixels = buffer[offset : offset + height * stride].reshape(height, stride)[:, :width]
        self.paste = pillow_bridge.paster(buffer, width, height, offset, stride)

    @staticmethod
    def blank(box: PixelBox) -> Surface:
        width, height = box[2] - box[0], box[3] - box[1]
        # The spare row lets a window in the last row claim a whole stride.
        return Surface(box, np.zeros((height + 1) * width, np.uint32), 0, width)

    def window(self, box: PixelBox) -> Surface:
        """The same pixels, cut to a box inside this one."""
        if box == self.box:
            return self
        offset = self.offset + (box[1] - self.box[1]) * self.stride + box[0] - self.box[0]
        return Surface(box, self.buffer, offset, self.stride)


def pixels_touched(area: Box, clip: PixelBox) -> PixelBox | None:
    """The pixels of `clip` that an area reaches. A side that is not a number reaches all the way."""
    left, top = max(clip[0], area[0]), max(clip[1], area[1])
    right, bottom = min(clip[2], area[2]), min(clip[3], area[3])
    if left >= right or top >= bottom:
        return None
    return math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom)


def worth_scattering(covered: int, area: int) -> bool:
    """Whether to visit only the covered pixels of a box, at about ten times the cost for each."""
    return 10 * covered + ALWAYS_TILED < area


class Tile(NamedTuple):
    """A box of pixels, which may stick out of the surface."""

    source: Source
    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def of(pixels: np.ndarray, box: Sequence[int]) -> Tile:
        left, top, right, bottom = box
        return Tile(pillow_bridge.source(pixels, right - left, bottom - top), left, top, right, bottom)

    @property
    def nbytes(self) -> int:
        return 4 * (self.right - self.left) * (self.bottom - self.top)

    @property
    def box(self) -> PixelBox:
        return self[1:]

    def onto(self, surface: Surface) -> None:
        source, left, top, right, bottom = self
        x, y, _, _ = surface.box
        left, top, right, bottom = left - x, top - y, right - x, bottom - y
        if _FEWEST_FETCHED < (right - left) * (bottom - top) < _MOST_FETCHED:
            # Pillow waits for each cache line in turn. This read fetches many at once, and halves its time.
            surface.pixels[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0) : _CACHE_LINE].copy()
        surface.paste(source, (left, top, right, bottom), source)


class Block(NamedTuple):
    """Opaque rows inside the surface, which need no blending."""

    pixels: np.ndarray
    box: PixelBox

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes

    def onto(self, surface: Surface) -> None:
        surface.window(self.box).pixels[:] = self.pixels


class Scatter(NamedTuple):
    """Single pixels inside the surface, none of them twice."""

    pixels: np.ndarray
    x: np.ndarray
    y: np.ndarray

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + self.x.nbytes + self.y.nbytes

    @property
    def box(self) -> PixelBox:
        if not len(self.pixels):
            return _NOWHERE
        return int(self.x.min()), int(self.y.min()), int(self.x.max()) + 1, int(self.y.max()) + 1

    def indices(self, surface: Surface) -> np.ndarray:
        """Where the pixels lie in the surface's buffer."""
        index = self.y * surface.stride + self.x
        index += surface.offset - surface.box[1] * surface.stride - surface.box[0]
        return index.astype(np.intp, copy=False)

    def onto(self, surface: Surface) -> None:
        if len(self.pixels):
            composite_at(surface.buffer, self.indices(surface), self.pixels)


def composite_at(buffer: np.ndarray, index: np.ndarray, pixels: np.ndarray) -> None:
    """Lays pixels over those at some places in a buffer, none of them twice."""
    count, row = len(pixels), buffer.take(index)
    source = pillow_bridge.source(pixels, count, 1)
    pillow_bridge.paster(row, count, 1, 0, count)(source, (0, 0, count, 1), source)
    buffer[index] = row


class PlacedTiles(NamedTuple):
    """Cached tiles, each moved by whole pixels."""

    tiles: Sequence[Tile]
    x: np.ndarray
    y: np.ndarray
    box: Box  # around all that they cover

    @property
    def nbytes(self) -> int:
        return sum(tile.nbytes for tile in self.tiles)

    def onto(self, surface: Surface) -> None:
        paste = surface.paste
        xs, ys = (self.x - surface.box[0]).tolist(), (self.y - surface.box[1]).tolist()
        for (source, left, top, right, bottom), x, y in zip(self.tiles, xs, ys, strict=True):
            paste(source, (x + left, y + top, x + right, y + bottom), source)


class Atlas(NamedTuple):
    """Many tiles whose pixels lie end to end, in the order in which they are pasted."""

    pixels: np.ndarray
    boxes: np.ndarray  # (tiles, 4); they may be empty, and may stick out of the surface

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + self.boxes.nbytes

    @property
    def box(self) -> PixelBox:
        sides = self.boxes.T.copy()
        return (*sides[:2].min(axis=1).tolist(), *sides[2:].max(axis=1).tolist())

    def onto(self, surface: Surface) -> None:
        pillow_bridge.paste_each(surface.paste, self.pixels, self.boxes - surface.box[:2] * 2)


Patch = Tile | Block | Scatter | PlacedTiles | Atlas
