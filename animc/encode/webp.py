"""A streaming writer of lossless animated WebP.

Pillow's own animation writer holds every frame, so here it codes single patches and we build the container.
"""

from __future__ import annotations

import io
import struct
from pathlib import Path

from PIL import Image

from animc.diagnostics import InputError, RunError
from animc.encode.clip import Clip
from animc.encode.codecs import Quality
from animc.encode.frame_changes import FramePatch, patches
from animc.encode.frame_delays import split_delay, timed_frames

_LONGEST_SIDE = 16383  # px
_LONGEST_DELAY = 0xFFFFFF  # ms
_LARGEST_FILE = 0xFFFFFFFE  # bytes
_EFFORT = {"low": (1, 0), "normal": (1, 25), "high": (4, 75)}  # libwebp's method and lossless quality
_ANIMATED, _HAS_ALPHA = 0x02, 0x10
_REPLACE = 0x02


def write_webp(path: Path, clip: Clip, *, plays: int = 0, quality: Quality = "normal") -> None:
    """Writes the clip to play `plays` times (0 is endless). Higher `quality` packs harder."""
    if max(clip.size) > _LONGEST_SIDE:
        raise InputError(
            f"a WebP is at most {_LONGEST_SIDE} px wide and high", hint="choose a smaller --size"
        )
    flags = _ANIMATED
    with path.open("wb") as file:
        file.write(_header(0, flags, clip.size))
        file.write(_chunk(b"ANIM", struct.pack("<IH", 0, min(plays, 0xFFFF))))
        for patch in patches(timed_frames(clip, 1000), grid=2):
            patch.delay, *pauses = split_delay(patch.delay, _LONGEST_DELAY)
            for part in (patch, *map(FramePatch.pause, pauses)):
                file.write(_frame(part, *_EFFORT[quality]))
                # Even an opaque clip's patches may be clear where nothing has changed.
                if part.pixels[..., 3].min() < 255:
                    flags |= _HAS_ALPHA
            if file.tell() > _LARGEST_FILE:
                raise RunError("a WebP holds at most 4 GB", hint="choose a smaller --size, or write a .webm")
        size = file.tell() - 8
        file.seek(0)
        file.write(_header(size, flags, clip.size))


def _header(length: int, flags: int, size: tuple[int, int]) -> bytes:
    features = _chunk(b"VP8X", struct.pack("<I", flags) + _uint24s(size[0] - 1, size[1] - 1))
    return b"RIFF" + struct.pack("<I", length) + b"WEBP" + features


def _frame(patch: FramePatch, method: int, effort: int) -> bytes:
    still = io.BytesIO()
    Image.fromarray(patch.pixels).save(still, "WEBP", lossless=True, method=method, quality=effort)
    height, width = patch.pixels.shape[:2]
    place = _uint24s(patch.left // 2, patch.top // 2, width - 1, height - 1, patch.delay)
    # A lossless still without metadata is a 12-byte header and one VP8L chunk.
    return _chunk(b"ANMF", place + bytes([0 if patch.blend else _REPLACE]) + still.getvalue()[12:])


def _chunk(kind: bytes, data: bytes) -> bytes:
    return kind + struct.pack("<I", len(data)) + data + b"\0" * (len(data) % 2)


def _uint24s(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)
