"""Lets Pillow composite straight into numpy arrays. Nothing else uses Pillow's private interface.

Pixels are uint32 words that hold premultiplied R, G, B, A bytes. Where the private calls are missing
or misbehave, the public ones give the same pixels more slowly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any

import numpy as np
from PIL import Image

PixelBox = tuple[int, int, int, int]  # left, top, right, bottom
Source = Any  # what `source` returns
# paste(source, box, source) lays a source over a target. The box may stick out of the target.
Paste = Callable[[Source, PixelBox, Source], None]


def source(pixels: np.ndarray, width: int, height: int) -> Source:
    """Contiguous pixels, ready to be pasted. They must not change afterwards."""
    if DIRECT:
        return Image.core.map_buffer(pixels, (width, height), "raw", 0, ("RGBa", 0, 1))
    return Image.frombytes("RGBa", (width, height), pixels.tobytes())


def paste_each(paste: Paste, pixels: np.ndarray, boxes: np.ndarray) -> None:
    """Pastes the images that lie end to end in `pixels`, each into its box."""
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    areas = widths * heights
    starts, across, down, *sides = np.array([areas.cumsum() - areas, widths, heights, *boxes.T])[:, areas > 0]
    sizes = zip(across.tolist(), down.tolist(), strict=True)
    images: Iterable[Source]
    if DIRECT:
        data, layout = repeat(pixels.tobytes()), repeat(("RGBa", 0, 1))  # bytes are quicker to map
        images = map(Image.core.map_buffer, data, sizes, repeat("raw"), (4 * starts).tolist(), layout)
    else:
        images = (
            source(pixels[start : start + w * h], w, h) for start, (w, h) in zip(starts, sizes, strict=True)
        )
    for each, box in zip(images, zip(*(side.tolist() for side in sides), strict=True), strict=True):
        paste(each, box, each)


def paster(buffer: np.ndarray, width: int, height: int, offset: int, stride: int) -> Paste:
    """Pastes into the `height` rows, `stride` pixels apart, that start at buffer[offset]."""
    if DIRECT:
        return _mapped(buffer, width, height, offset, stride).paste
    target = buffer[offset : offset + height * stride].reshape(height, stride)[:, :width]

    def paste(image: Source, box: PixelBox, mask: Source) -> None:
        left, top = max(box[0], 0), max(box[1], 0)
        window = target[top : max(box[3], 0), left : max(box[2], 0)]
        if window.size:
            region = Image.frombytes("RGBa", window.shape[::-1], window.tobytes())
            region.paste(image, (box[0] - left, box[1] - top), mask)
            window[:] = np.frombuffer(region.tobytes(), np.uint32).reshape(window.shape)

    return paste


def image(pixels: np.ndarray, mode: str) -> Image.Image:
    """Rows of pixels as an image to read from. As RGBX, Pillow filters each channel on its own."""
    return Image.frombuffer(mode, pixels.shape[::-1], np.ascontiguousarray(pixels), "raw", mode, 0, 1)


def words(source_image: Image.Image) -> np.ndarray:
    """The rows of a four-channel image, as a new array."""
    width, height = source_image.size
    if not DIRECT:
        return np.frombuffer(source_image.tobytes(), np.uint32).reshape(height, width).copy()
    pixels = np.empty((height, width), np.uint32)
    _mapped(pixels, width, height, 0, width).paste(source_image.im, (0, 0, width, height))
    return pixels


def _mapped(buffer: np.ndarray, width: int, height: int, offset: int, stride: int) -> Any:
    return Image.core.map_buffer(buffer, (width, height), "raw", 4 * offset, ("RGBa", 4 * stride, 1))


def _private_calls_work() -> bool:
    target = np.full((6, 4), 255, np.uint8)
    try:
        half_red = _mapped(np.array([128, 0, 0, 128], np.uint8), 1, 1, 0, 1)
        _mapped(target, 1, 2, 1, 2).paste(half_red, (0, 1, 1, 2), half_red)
        _mapped(target, 1, 1, 0, 1).paste(Image.new("RGBX", (1, 1), (1, 2, 3, 4)).im, (0, 0, 1, 1))
    except Exception:
        return False
    return target[[0, 3]].tolist() == [[1, 2, 3, 4], [255, 127, 127, 255]]


DIRECT = _private_calls_work()
