"""A streaming writer of animated PNG, which is lossless.

Pillow's own animation writer holds every frame, so here it codes single patches and we build the container.
"""

from __future__ import annotations

import io
import math
import struct
import zlib
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path

import numpy as np
from PIL import Image

from animc.encode.clip import Clip
from animc.encode.codecs import Quality
from animc.encode.frame_changes import FramePatch, patches
from animc.encode.frame_delays import split_delay, timed_frames

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_LARGEST_TERM = 0xFFFF  # of the fraction of a second that a delay is stored as
_COMPRESSION = {"low": 2, "normal": 6, "high": 9}
_RGBA = 6  # even for opaque clips, where clear pixels mean "unchanged"


def write_apng(path: Path, clip: Clip, *, plays: int = 0, quality: Quality = "normal") -> None:
    """Writes the clip to play `plays` times (0 is endless). Higher `quality` packs harder."""
    ticks_per_second = _ticks_per_second(clip)
    sequence, frames = count(), 0
    with path.open("wb") as file:
        file.write(_SIGNATURE + _chunk(b"IHDR", struct.pack(">IIBBBBB", *clip.size, 8, _RGBA, 0, 0, 0)))
        control_at = file.tell()
        file.write(_chunk(b"acTL", bytes(8)))
        for patch in patches(timed_frames(clip, ticks_per_second)):
            patch.delay, *pauses = split_delay(patch.delay, _LARGEST_TERM)
            for part in (patch, *map(FramePatch.pause, pauses)):
                file.write(_frame_control(next(sequence), part, Fraction(part.delay, ticks_per_second)))
                data = b"".join(_compressed(part.pixels, _COMPRESSION[quality]))
                if frames == 0:
                    file.write(_chunk(b"IDAT", data))
                else:
                    file.write(_chunk(b"fdAT", struct.pack(">I", next(sequence)) + data))
                frames += 1
        file.write(_chunk(b"IEND", b""))
        file.seek(control_at)
        file.write(_chunk(b"acTL", struct.pack(">II", frames, min(plays, 0x7FFFFFFF))))


def _ticks_per_second(clip: Clip) -> int:
    """Milliseconds if they give the exact duration, since browsers drop any fraction of one from a delay."""
    needed = clip.duration.denominator
    if 1000 % needed == 0:
        return 1000
    exact = math.lcm(clip.fps.numerator, needed)
    return exact if exact <= _LARGEST_TERM else _LARGEST_TERM // needed * needed or _LARGEST_TERM


def _frame_control(number: int, patch: FramePatch, seconds: Fraction) -> bytes:
    height, width = patch.pixels.shape[:2]
    place = struct.pack(">IIIII", number, width, height, patch.left, patch.top)
    return _chunk(
        b"fcTL", place + struct.pack(">HHBB", seconds.numerator, seconds.denominator, 0, patch.blend)
    )


def _compressed(pixels: np.ndarray, level: int) -> Iterator[bytes]:
    """The image data of the pixels saved as a still."""
    still = io.BytesIO()
    Image.fromarray(pixels).save(still, "PNG", compress_level=level)
    still.seek(len(_SIGNATURE))
    while head := still.read(8):
        length, kind = struct.unpack(">I4s", head)
        data = still.read(length + 4)[:length]
        if kind == b"IDAT":
            yield data


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(data, zlib.crc32(kind)))
