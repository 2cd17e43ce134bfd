"""Resampling of bitmaps: a cache of their parts, premultiplied and scaled along their own axes."""

from __future__ import annotations

import math
import weakref
from typing import NamedTuple

import numpy as np
from PIL import Image

from animc.geometry.path import Box
from animc.raster import colors, pillow_bridge
from animc.raster.byte_cache import MEGABYTE, ByteCache
from animc.raster.pillow_bridge import PixelBox
from animc.raster.scalable import Renderings
from animc.scenegraph.display_list import Bitmap, CellBitmap, ScalableBitmap

STRIP = 1 << 21  # pixels of a bitmap that are premultiplied at a time
# Whole blocks are averaged first, which is quick, leaving at least this much for the smooth filter.
SMOOTH_SHRINK = 1.5
_BAND = 1 << 16  # levels that are blended at a time, so that they stay in the cache


class Scaled(NamedTuple):
    pixels: np.ndarray  # rows of words, not to be changed
    opaque: bool


class Bitmaps:
    """Identifies bitmaps by weak reference, so it keeps none of them alive."""

    def __init__(self) -> None:
        self._reduced: ByteCache[np.ndarray] = ByteCache(16 * MEGABYTE)
        self._scaled: ByteCache[Scaled] = ByteCache(12 * MEGABYTE)
        self._renderings = Renderings()

    def scaled(self, bitmap: Bitmap, area: Box, width: int, height: int) -> Scaled:
        """An area of a bitmap as `width` by `height` pixels. Past the bitmap, its edge is repeated."""
        key = weakref.ref(bitmap), area, width, height
        known = self._scaled.get(key)
        if known is None:
            if isinstance(bitmap, ScalableBitmap):
                pixels = self._drawn(bitmap, area, width, height)
            else:
                pixels = self._resampled(bitmap, area, width, height)
            opaque = np.bitwise_and.reduce(pixels, axis=None, keepdims=True)
            known = self._scaled.put(key, Scaled(pixels, bool(colors.alphas(opaque) == 255)), pixels.nbytes)
        return known

    def _drawn(self, bitmap: ScalableBitmap, area: Box, width: int, height: int) -> np.ndarray:
        """The mean of four samples for each pixel blurs an edge less than the triangle filter alone."""
        fine = self._resampled(*self._renderings.covering(bitmap, area, width, height), 2 * width, 2 * height)
        return pillow_bridge.words(pillow_bridge.image(fine, "RGBX").reduce(2))

    def _resampled(self, bitmap: Bitmap, area: Box, width: int, height: int) -> np.ndarray:
        rows, columns = bitmap.pixels.shape[:2]
        block_x, left, right, from_x, to_x = _span(area[0], area[2], width, columns)
        block_y, top, bottom, from_y, to_y = _span(area[1], area[3], height, rows)
        pixels = self._blocks(bitmap, (block_x, block_y), (left, top, right, bottom))
        if (to_x - from_x, to_y - from_y) == (width, height) and from_x % 1 == from_y % 1 == 0:
            return pixels[int(from_y) : int(to_y), int(from_x) : int(to_x)].copy()
        image = pillow_bridge.image(pixels, "RGBX")
        # One axis at a time, because versions of Pillow differ in which they round first. A triangle
        # filter cannot overshoot, so no colour comes to exceed its alpha.
        triangle = Image.Resampling.BILINEAR
        if isinstance(bitmap, CellBitmap) and height >= to_y - from_y:
            image = image.resize((width, image.height), triangle, (from_x, 0, to_x, image.height))
            return _heightened(pillow_bridge.words(image), from_y, to_y, height)
        image = image.resize((image.width, height), triangle, (0, from_y, image.width, to_y))
        return pillow_bridge.words(image.resize((width, height), triangle, (from_x, 0, to_x, height)))

    def _blocks(self, bitmap: Bitmap, block: tuple[int, int], box: PixelBox) -> np.ndarray:
        """A box of the image that has a pixel for each block of the bitmap."""
        rows, columns = -(-bitmap.pixels.shape[0] // block[1]), -(-bitmap.pixels.shape[1] // block[0])
        left, top = min(max(box[0], 0), columns - 1), min(max(box[1], 0), rows - 1)
        right, bottom = max(min(box[2], columns), left + 1), max(min(box[3], rows), top + 1)
        key = weakref.ref(bitmap), block
        whole = self._reduced.get(key)
        mostly_shown = 4 * (right - left) * (bottom - top) >= rows * columns
        if whole is None and mostly_shown and 4 * rows * columns < self._reduced.budget:
            whole = _reduced(bitmap, block, (0, 0, columns, rows))
            self._reduced.put(key, whole, whole.nbytes)
        if whole is None:
            part = _reduced(bitmap, block, (left, top, right, bottom))
        else:
            part = whole[top:bottom, left:right]
        if (left, top, right, bottom) == box:
            return part
        # Wholly past an edge, the box is narrower than what has to be repeated to reach it.
        margins = np.array([(top - box[1], box[3] - bottom), (left - box[0], box[2] - right)]).clip(0)
        return np.pad(part, margins, mode="edge")[: box[3] - box[1], : box[2] - box[0]]


def _heightened(pixels: np.ndarray, start: float, end: float, height: int) -> np.ndarray:
    """That many rows from the span, each a linear blend of the nearest two. Pillow takes twice as long."""
    places = ((start + (np.arange(height) + 0.5) * ((end - start) / height)) * 256 - 127.5).astype(np.intp)
    rows, weights = np.divmod(places.clip(0, 256 * (len(pixels) - 1)), 256)
    levels = pixels.view(np.uint8).astype(np.uint16)
    # A fall wraps round as a rise, and back again in the sum.
    bases, rises = (levels << 8) + 128, np.diff(levels, axis=0, append=levels[-1:])
    result, step = np.empty((height, levels.shape[1]), np.uint8), 1 + _BAND // levels.shape[1]
    for top in range(0, height, step):
        band = slice(top, top + step)
        blend = rises[rows[band]]
        blend *= weights[band, None].astype(np.uint16)
        blend += bases[rows[band]]
        blend >>= 8
        result[band] = blend
    return result.view(np.uint32)


def _span(start: float, end: float, count: int, size: int) -> tuple[int, int, int, float, float]:
    """For one axis: the block size, the blocks that the filter reads, and the span within those."""
    shrink = (end - start) / count
    block = 1 << max(0, math.frexp(shrink / SMOOTH_SHRINK)[1] - 1) if shrink > 0 else 1
    start, end = start / block, end / block
    margin = max(1.0, shrink / block)
    first, stop = math.floor(start - margin), math.ceil(end + margin)
    return min(block, size), first, stop, start - first, max(end, start + 1e-4) - first


def _reduced(bitmap: Bitmap, block: tuple[int, int], box: PixelBox) -> np.ndarray:
    left, top, right, bottom = box
    across, down = block
    step = STRIP // ((right - left) * across * down) + 1
    strips = []
    for row in range(top, bottom, step):
        part = bitmap.pixels[row * down : min(row + step, bottom) * down, left * across : right * across]
        image = pillow_bridge.image(np.ascontiguousarray(part).view(np.uint32)[..., 0], "RGBA").convert(
            "RGBa"
        )
        # Pillow's averages lose precision in blocks of many thousand pixels, so go in stages.
        rest_x, rest_y = block
        while rest_x > 1 or rest_y > 1:
            stage = min(rest_x, 16), min(rest_y, 16)
            image = image.reduce(stage)
            rest_x, rest_y = -(-rest_x // stage[0]), -(-rest_y // stage[1])
        strips.append(pillow_bridge.words(image))
    return np.concatenate(strips)
