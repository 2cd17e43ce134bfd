"""Decodes PNG, JPEG, WebP and GIF files to the pixels that a browser shows."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

import numpy as np
from PIL import Image, ImageOps

from animc import limits
from animc.assets.animations import composite_frames, split_animation
from animc.diagnostics import InputError, Span
from animc.schema.decoded_image import DecodedImage
from animc.syntax.source_text import refuse_lfs_pointer

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")  # Pillow's other decoders never see a file
# First bytes, only to say what a file is that could not be decoded.
_DAMAGED_FORMATS = (
    (rb"\x89PNG", "PNG"),
    (rb"\xff\xd8\xff", "JPEG"),
    (rb"GIF8[79]a", "GIF"),
    (rb"RIFF....WEBP", "WebP"),
)
_OTHER_FORMATS = (
    (rb".*<!doctype html|.*<html", "a web page"),
    (rb".*<svg", "an SVG drawing"),
    (rb"....ftypavi[fs]", "an AVIF image"),
    (rb"....ftyp(hei|hev|mif1|msf1)", "a HEIC photo"),
    (rb"....ftyp", "a video"),
    (rb"%PDF", "a PDF document"),
    (rb"BM", "a BMP image"),
    (rb"II\*\0|MM\0\*", "a TIFF image"),
    (rb"8BPS", "a Photoshop document"),
)
# Browsers show a frame that asks for 10 ms or less for 100 ms.
_TOO_SHORT_MS, _USUAL_MS = 10, 100
_PNG_DEPTH_OFFSET = 24
_SCALE_DOWN = "scale it down in an image editor"


def decode_image(data: bytes, name: str, span: Span | None) -> DecodedImage:
    """Decodes the whole file once, so that damage shows now and not in the middle of a render."""

    def check(pixels: int) -> None:
        limits.require_within(pixels, limits.IMAGE_PIXELS, f'pixels in "{name}"', span, _SCALE_DOWN)

    try:
        with _quietly():
            delays = _checked_delays(data, check)
            frames = _Frames(data)
            first = frames(0)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise a dozen kinds
        if isinstance(error, Image.DecompressionBombError):
            # Pillow's own limit is above ours. Only its message has the number of pixels.
            check(int(re.findall(r"\d+", str(error))[0]))
        refuse_lfs_pointer(data, name, span)
        raise _decoding_error(data, name, span, error) from error
    if len(delays) < 2:
        return DecodedImage((first.shape[1], first.shape[0]), _Frames(data, first))
    shown = tuple(delay if delay > _TOO_SHORT_MS else _USUAL_MS for delay in delays)
    return DecodedImage((first.shape[1], first.shape[0]), frames, shown)


def _checked_delays(data: bytes, check: Callable[[int], None]) -> list[float]:
    """Each frame's delay in ms. `check` gets each number of pixels before they are decoded."""
    if animation := split_animation(data):
        for width, height in (animation.size, *(frame.box[2:] for frame in animation.frames)):
            check(width * height)
        for frame in animation.frames:
            _open(frame.still).load()
        return [frame.delay for frame in animation.frames]
    file = _open(data)
    check(file.width * file.height)
    return [file.info.get("duration", 0) for _ in _webp_frames(file)] if _is_animated_webp(file) else []


def _decoding_error(data: bytes, name: str, span: Span | None, cause: Exception) -> InputError:
    if not data:
        return InputError(f'"{name}" is empty', span, "copy or download it again")
    for start, kind in _DAMAGED_FORMATS:
        if re.match(start, data, re.DOTALL):
            state = "cut short" if "truncated" in str(cause).lower() else "damaged or cut short"
            hint = "copy or download it again, or export it anew"
            return InputError(f'the {kind} image "{name}" is {state}', span, hint)
    hint = "open it in an image editor or viewer, and export it as PNG or JPEG"
    for start, kind in _OTHER_FORMATS:
        if re.match(start, data[:4096], re.DOTALL | re.IGNORECASE):
            return InputError(f'"{name}" is {kind}; images must be PNG, JPEG, WebP or GIF', span, hint)
    return InputError(f'"{name}" is not a PNG, JPEG, WebP or GIF image', span, hint)


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of sizes that are within our limit, and of odd metadata that browsers pass over."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class _Frames:
    """Gives a file's frames by number. Only the file's bytes travel to another process."""

    def __init__(self, data: bytes, still: np.ndarray | None = None) -> None:
        self._data, self._still = data, still
        self._remaining: Iterator[np.ndarray] = iter(())
        self._next: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frames, (self._data,)

    def __call__(self, index: int) -> np.ndarray:
        if self._still is not None:
            return self._still
        # A frame builds on those before it, so going back means starting again.
        if self._next is None or index < self._next:
            self._remaining, self._next = self._decode(), 0
        skipped, self._next = index - self._next, None
        with _quietly():
            pixels = next(islice(self._remaining, skipped, None))
        self._next = index + 1
        pixels = pixels.copy() if pixels.flags.writeable else pixels
        pixels.flags.writeable = False
        return pixels

    def _decode(self) -> Iterator[np.ndarray]:
        data = self._data
        if animation := split_animation(data):
            return composite_frames(animation, lambda still: _pixels(_open(still), still))
        file = _open(data)
        if _is_animated_webp(file):
            return (_pixels(file, data) for _ in _webp_frames(file))
        return iter([_pixels(file, data)])


def _open(data: bytes) -> Any:
    """Reads the header alone."""
    return Image.open(io.BytesIO(data), formats=_FORMATS)


def _is_animated_webp(file: Any) -> bool:
    return file.format == "WEBP" and file.is_animated


def _webp_frames(file: Any) -> Iterator[None]:
    """Steps through an animated WebP, whose own library lays the frames over each other."""
    for index in range(file.n_frames):
        file.seek(index)
        file.load()
        yield


def _pixels(file: Any, data: bytes) -> np.ndarray:
    image = _in_srgb(_rgba(file, data), file)
    image.info = dict(file.info)
    with suppress(Exception):  # a photo is still good when its metadata is not
        ImageOps.exif_transpose(image, in_place=True)
    return np.asarray(image)


def _rgba(file: Any, data: bytes) -> Image.Image:
    """The picture as stored. Pillow clips 16-bit grey, and takes a transparent colour to be 8-bit."""
    depth = data[_PNG_DEPTH_OFFSET] if file.format == "PNG" else 8
    clear = file.info.get("transparency")
    if depth == 16 and file.mode == "RGB" and clear:
        file.info["transparency"] = tuple(level >> 8 for level in clear)
    if file.mode not in ("L", "I;16") or depth == 8:
        return file.convert("RGBA")
    levels = np.asarray(file)
    pixels = np.empty((*levels.shape, 4), np.uint8)
    pixels[..., :3] = (levels >> 8 if depth == 16 else levels)[..., None]
    pixels[..., 3] = 255
    if clear is not None:
        pixels[levels == (clear if depth == 16 else clear * 255 // ((1 << depth) - 1)), 3] = 0
    return Image.fromarray(pixels)


def _in_srgb(image: Image.Image, file: Any) -> Image.Image:
    """Applies an embedded colour profile. As in a browser, one that cannot be used is passed over."""
    if not (embedded := file.info.get("icc_profile")):
        return image
    from PIL import ImageCms

    with suppress(ImageCms.PyCMSError, OSError, ValueError):
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if (profile.profile.profile_description or "").startswith("sRGB IEC61966"):
            return image
        if file.mode == "CMYK":
            stored = file
        else:
            is_grey = profile.profile.xcolor_space == "GRAY" and file.mode in ("1", "L", "LA", "I;16")
            stored = image.getchannel("R") if is_grey else Image.merge("RGB", image.split()[:3])
        shown = ImageCms.profileToProfile(stored, profile, ImageCms.createProfile("sRGB"), outputMode="RGB")
        if shown is not None:
            return Image.merge("RGBA", (*shown.split(), image.getchannel("A")))
    return image
