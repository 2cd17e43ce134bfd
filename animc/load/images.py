"""Private. Decodes PNG, JPEG, WebP and GIF files to the pixels that a browser shows."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import numpy as np

from animc import limits
from animc.diagnostics import InputError, Span
from animc.load.decoding import refuse_lfs_pointer
from animc.scene.assets import Image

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


def decode_image(data: bytes, name: str, span: Span | None) -> Image:
    """Reads the whole file once, so that damage shows now and not in the middle of a render."""
    kind, stem = _identify(data, name, span)
    frames = _Frames(data, stem)
    with _translating(kind, name, span):
        width, height = frames.open().size
        hint = "scale it down in an image editor"
        limits.require_within(width * height, limits.IMAGE_PIXELS, f'pixels in "{name}"', span, hint)
        delays = frames.delays()
        first = frames(0)
    frames.unclaimed_first = first
    return Image((first.shape[1], first.shape[0]), frames, delays)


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
    from PIL.Image import DecompressionBombError

    try:
        yield
    except (InputError, MemoryError):
        raise
    except DecompressionBombError:
        message = f'too many pixels in "{name}": the limit is {limits.IMAGE_PIXELS:,}'
        raise InputError(message, span, "scale it down in an image editor") from None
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
    """Decodes a file's frames by number. Only the file's bytes travel to another process."""

    def __init__(self, data: bytes, stem: str) -> None:
        self._data, self._stem = data, stem
        self._file: Any = None
        self.unclaimed_first: np.ndarray | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Frames, (self._data, self._stem)

    def open(self) -> Any:
        """Reads the header alone. Naming the class keeps Pillow's other decoders away from the file."""
        plugin = import_module(f"PIL.{self._stem}ImagePlugin")
        with _quietly():
            return getattr(plugin, f"{self._stem}ImageFile")(io.BytesIO(self._data))

    def delays(self) -> tuple[float, ...]:
        file = self.open()
        delays = []
        with _quietly():
            if not getattr(file, "is_animated", False):
                return ()
            for index in range(_first_frame(file), file.n_frames):
                file.seek(index)
                limits.require_within(
                    file.width * file.height, limits.IMAGE_PIXELS, "pixels in a frame", None
                )
                file.load()
                delay = file.info.get("duration", 0)
                delays.append(delay if delay > _TOO_SHORT_MS else _USUAL_MS)
        return tuple(delays)

    def __call__(self, index: int) -> np.ndarray:
        if index == 0 and self.unclaimed_first is not None:
            pixels, self.unclaimed_first = self.unclaimed_first, None
            return pixels
        file = self._file
        if file is None or file.tell() > index + _first_frame(file):
            file = self.open()
        with _quietly():
            animated = getattr(file, "is_animated", False)
            if animated:
                file.seek(index + _first_frame(file))
            self._file = file if animated else None
            return _upright(_in_srgb(_rgba(file, self._data), file), file)


def _first_frame(file: Any) -> int:
    """An animated PNG may begin with a picture that is only for viewers that cannot play it."""
    return int(bool(getattr(file, "default_image", False)))


def _rgba(file: Any, data: bytes) -> np.ndarray:
    """The frame as stored. Pillow clips 16-bit grey, and misses transparent greys that are not 8-bit."""
    depth = data[_PNG_DEPTH_OFFSET] if file.format == "PNG" else 8
    if file.mode not in ("L", "I;16") or depth == 8:
        return np.asarray(file.convert("RGBA"))
    levels = np.asarray(file)
    pixels = np.empty((*levels.shape, 4), np.uint8)
    pixels[..., :3] = (levels >> 8 if depth == 16 else levels)[..., None]
    pixels[..., 3] = 255
    if (clear := file.info.get("transparency")) is not None:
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
