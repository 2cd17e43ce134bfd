"""Takes an image that a Python program gives as an array or as a Pillow image."""

from __future__ import annotations

import io
from typing import Any

import numpy as np
from PIL import Image

from animc import limits
from animc.assets.images import decode_image
from animc.diagnostics import InputError, Report, Span
from animc.schema.decoded_image import DecodedImage

_TIFF_MODES = ("CMYK", "I", "F")  # which PNG cannot hold
_PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")


def image_from_python(picture: Any, span: Span, report: Report) -> DecodedImage:
    """It goes through a file in memory, so that it shows just as it would if it were saved."""
    size = picture.size[::-1] if isinstance(picture, Image.Image) else picture.shape[:2]
    limits.require_within(size[0] * size[1], limits.IMAGE_PIXELS, "pixels in an image", span, "scale it down")
    if 0 in size:
        raise InputError("this image has no pixels", span)
    image = (
        picture if isinstance(picture, Image.Image) else Image.fromarray(_levels(np.asarray(picture), span))
    )
    file = io.BytesIO()
    if image.mode in _TIFF_MODES:
        image.save(file, "TIFF")
    else:
        image = image if image.mode in _PNG_MODES else image.convert("RGBA")
        image.save(file, "PNG", compress_level=0, exif=image.getexif())
    return decode_image(file.getvalue(), span.source.name, span, report)


def _levels(array: np.ndarray, span: Span) -> np.ndarray:
    """From 0 to 255. No range is guessed, or a dark picture would come out bright."""
    array = array[..., 0] if array.shape[2:] == (1,) else array
    if array.shape[2:] not in ((), (3,), (4,)):
        hint = "give it the shape (height, width), (height, width, 3) or (height, width, 4)"
        raise InputError(f"an array of the shape {array.shape} is no image", span, hint)
    hint = "give whole numbers from 0 to 255, or floats from 0 to 1"
    if array.dtype.kind not in "buif":
        raise InputError(f"an array of {array.dtype} is no image", span, hint)
    white = 255 if array.dtype.kind in "ui" else 1
    if not 0 <= array.min() <= array.max() <= white:
        message = (
            f"the values of this image run from {array.min():g} to {array.max():g}, not from 0 to {white}"
        )
        raise InputError(message, span, hint)
    return (array if white == 255 else array.astype(float) * 255 + 0.5).astype(np.uint8)
