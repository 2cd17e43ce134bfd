"""Decodes PNG, JPEG, WebP and GIF files to the pixels that a browser shows."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from typing import Any

import numpy as np

from animc import limits
from animc.assets.animations import Reel, play, split_gif, split_png
from animc.diagnostics import InputError, Span
from animc.schema.decoded_image import DecodedImage
from animc.syntax.source_text import refuse_lfs_pointer

# By first bytes: the format's name, and the stem of Pillow's names for its plugin and class.
_FORMATS = (
    (rb"\x89PNG", "PNG", "Png"),
    (rb"\xff\xd8\xff", "JPEG", "Jpeg"),
    (rb"GIF8[79]a", "GIF", "Gif"),
    (rb"RIFF....WEBP", "WebP", "WebP"),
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
_ORIENTATION_TAG = 0x0112
# For each EXIF orientation: whether to mirror, and then how many quarter turns to make anticlockwise.
_UPRIGHT = {
    2: (True, 0),
    3: (False, 2),
    4: (True, 2),
    5: (True, 1),
    6: (False, 3),
    7: (True, 3),
    8: (False, 1),
}
_PNG_DEPTH_OFFSET = 24
_SCALE_DOWN = "scale it down in an image editor"


def decode_image(data: bytes, name: str, span: Span | None) -> DecodedImage:
    """Decodes the whole file once, so that damage shows now and not in the middle of a render."""
    kind, stem = _identify(data, name, span)

    def check(width: int, height: int) -> None:
        limits.require_within(width * height, limits.IMAGE_PIXELS, f'pixels in "{name}"', span, _SCALE_DOWN)

    with _translating(kind, name, span):
        if reel := _split(data, stem):
            for size in (reel.size, *(patch.box[2:] for patch in reel.patches)):
                check(*size)
            for patch in reel.patches:
                _open(patch.still, stem).load()
            delays = [patch.delay for patch in reel.patches]
        else:
            file = _open(data, stem)
            check(*file.size)
            delays = [file.info.get("duration", 0) for _ in _whole_frames(file)] if _is_moving(file) else []
        frames = _Frames(data, stem)
        first = frames(0)
    if len(delays) < 2:
        return DecodedImage((first.shape[1], first.shape[0]), _Frames(data, stem, first))
    shown = tuple(delay if delay > _TOO_SHORT_MS else _USUAL_MS for delay in delays)
    return DecodedImage((first.shape[1], first.shape[0]), frames, shown)


def _identify(data: bytes, name: str, span: Span | None) -> tuple[str, str]:
    for start, kind, stem in _FORMATS:
        if re.match(start, data, re.DOTALL):
            return kind, stem
    refuse_lfs_pointer(data, name, span)
    if not data:
        raise InputError(f'"{name}" is empty', span, "copy or download it again")
    hint = "open it in an image editor or viewer, and export it as PNG or JPEG"
    for start, kind in _OTHER_FORMATS:
        if re.match(start, data[:4096], re.DOTALL | re.IGNORECASE):
            raise InputError(f'"{name}" is {kind}; images must be PNG, JPEG, WebP or GIF', span, hint)
    raise InputError(f'"{name}" is not a PNG, JPEG, WebP or GIF image', span, hint)


@contextmanager
def _translating(kind: str, name: str, span: Span | None) -> Iterator[None]:
    try:
        with _quietly():
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Pillow's decoders raise a dozen kinds
        state = "cut short" if "truncated" in str(error).lower() else "damaged or cut short"
        hint = "copy or download it again, or export it anew"
        raise InputError(f'the {kind} image "{name}" is {state}', span, hint) from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of sizes that are within our limit, and of odd metadata that browsers pass over."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


class _Frames:
    """Gives a file's frames by number. Only the file's bytes travel to another process."""

    def __init__(self, data: bytes, stem: str, still: np.ndarray | None = None) -> None:
        self._data, self._stem, self._still = data, stem, still
        self._ahead: Iterator[np.ndarray] = iter(())
        self._next: int | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frames, (self._data, self._stem)

    def __call__(self, index: int) -> np.ndarray:
        if self._still is not None:
            return self._still
        # A frame builds on those before it, so going back means starting again.
        if self._next is None or index < self._next:
            self._ahead, self._next = self._play(), 0
        skipped, self._next = index - self._next, None
        with _quietly():
            pixels = next(islice(self._ahead, skipped, None))
        self._next = index + 1
        pixels = pixels.copy() if pixels.flags.writeable else pixels
        pixels.flags.writeable = False
        return pixels

    def _play(self) -> Iterator[np.ndarray]:
        data, stem = self._data, self._stem
        if reel := _split(data, stem):
            return play(reel, lambda still: _pixels(_open(still, stem), still))
        file = _open(data, stem)
        if _is_moving(file):
            return (_pixels(file, data) for _ in _whole_frames(file))
        return iter([_pixels(file, data)])


def _split(data: bytes, stem: str) -> Reel | None:
    return split_gif(data) if stem == "Gif" else split_png(data) if stem == "Png" else None


def _open(data: bytes, stem: str) -> Any:
    """Reads the header alone. Naming the class keeps Pillow's other decoders away from the file."""
    return getattr(import_module(f"PIL.{stem}ImagePlugin"), f"{stem}ImageFile")(io.BytesIO(data))


def _is_moving(file: Any) -> bool:
    return file.format == "WEBP" and file.is_animated


def _whole_frames(file: Any) -> Iterator[None]:
    """Steps through an animated WebP, whose own library lays the frames over each other."""
    for index in range(file.n_frames):
        file.seek(index)
        file.load()
        yield


def _pixels(file: Any, data: bytes) -> np.ndarray:
    return _upright(_in_srgb(_rgba(file, data), file), file)


def _rgba(file: Any, data: bytes) -> np.ndarray:
    """The picture as stored. Pillow clips 16-bit grey, and takes a transparent colour to be 8-bit."""
    depth = data[_PNG_DEPTH_OFFSET] if file.format == "PNG" else 8
    clear = file.info.get("transparency")
    if depth == 16 and file.mode == "RGB" and clear:
        file.info["transparency"] = tuple(level >> 8 for level in clear)
    if file.mode not in ("L", "I;16") or depth == 8:
        return np.asarray(file.convert("RGBA"))
    levels = np.asarray(file)
    pixels = np.empty((*levels.shape, 4), np.uint8)
    pixels[..., :3] = (levels >> 8 if depth == 16 else levels)[..., None]
    pixels[..., 3] = 255
    if clear is not None:
        pixels[levels == (clear if depth == 16 else clear * 255 // ((1 << depth) - 1)), 3] = 0
    return pixels


def _in_srgb(pixels: np.ndarray, file: Any) -> np.ndarray:
    """Applies an embedded colour profile. As in a browser, one that cannot be used is passed over."""
    if not (embedded := file.info.get("icc_profile")):
        return pixels
    from PIL import ImageCms
    from PIL.Image import fromarray

    with suppress(ImageCms.PyCMSError, OSError, ValueError):
        profile = ImageCms.ImageCmsProfile(io.BytesIO(embedded))
        if (profile.profile.profile_description or "").startswith("sRGB IEC61966"):
            return pixels
        if file.mode == "CMYK":
            stored = file
        else:
            is_grey = profile.profile.xcolor_space == "GRAY" and file.mode in ("1", "L", "LA", "I;16")
            stored = fromarray(pixels[..., 0] if is_grey else pixels[..., :3])
        shown = ImageCms.profileToProfile(stored, profile, ImageCms.createProfile("sRGB"), outputMode="RGB")
        return np.dstack([np.asarray(shown), pixels[..., 3]])
    return pixels


def _upright(pixels: np.ndarray, file: Any) -> np.ndarray:
    mirror, turns = False, 0
    with suppress(Exception):  # a photo is still good when its metadata is not
        mirror, turns = _UPRIGHT[file.getexif()[_ORIENTATION_TAG]]
    pixels = np.ascontiguousarray(np.rot90(pixels[:, ::-1] if mirror else pixels, turns))
    pixels.flags.writeable = False
    return pixels
