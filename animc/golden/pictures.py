"""Encodes and decodes a golden's PNG files, and draws the difference of two frames."""

from __future__ import annotations

import io

import numpy as np
from PIL import Image


def to_png(frame: np.ndarray, effort: int = 9) -> bytes:
    """Lossless, in the smallest of the usual modes."""
    image = Image.fromarray(frame)
    if frame[..., 3].min() == 255:
        if few := image.getcolors(256):
            palette = np.sort(np.array([color for _, color in few], np.uint8).view(np.uint32)[:, 0])
            image = Image.fromarray(palette.searchsorted(frame.view(np.uint32)[..., 0]).astype(np.uint8))
            image.putpalette(palette.view(np.uint8).reshape(-1, 4)[:, :3].tobytes())
        else:
            image = image.convert("RGB")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=effort)
    return file.getvalue()


def from_png(data: bytes, size: tuple[int, int]) -> np.ndarray:
    """Raises ValueError for anything but a whole PNG file of that size."""
    try:
        with Image.open(io.BytesIO(data), formats=["PNG"]) as image:
            if image.size != size:
                raise ValueError("another size")
            return np.array(image.convert("RGBA"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(str(error)) from error


def difference_picture(frame: np.ndarray, changed: np.ndarray, tolerated: np.ndarray) -> np.ndarray:
    """The frame in pale grey, with changed pixels in magenta and tolerated ones in amber."""
    picture = np.full(frame.shape, 255, np.uint8)
    picture[..., :3] = (205 + frame[..., :3].sum(axis=-1, dtype=np.uint16) // 16)[..., None]
    picture[tolerated] = 240, 170, 20, 255
    picture[changed] = 214, 0, 96, 255
    return picture
