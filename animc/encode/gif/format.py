"""The bytes of a GIF89a file. Index 0 of every colour table is the transparent one."""

from __future__ import annotations

import struct
from dataclasses import dataclass

import numpy as np
from PIL import Image

from animc.encode.frame_changes import PixelBox, channels
from animc.encode.frame_delays import split_delay

TICKS_PER_SECOND = 100
LARGEST_NUMBER = 0xFFFF  # of a side, a delay or a count of repeats
TRAILER = b";"
_KEEP, _ERASE = 1, 2  # what becomes of an image's box when its delay is over


def header(size: tuple[int, int], colors: np.ndarray, plays: int) -> bytes:
    screen = b"GIF89a" + struct.pack("<HHBBB", *size, 0xF0 | _bits(colors) - 1, 0, 0) + _table(colors)
    if plays == 1:
        return screen
    repeats = min(max(plays - 1, 0), LARGEST_NUMBER)
    return screen + b"!\xff\x0bNETSCAPE2.0" + struct.pack("<BBHB", 3, 1, repeats, 0)


@dataclass
class GifImage:
    """Indices to be painted over what is there. It stays open to change until the next image is known."""

    box: PixelBox
    indices: np.ndarray
    colors: np.ndarray
    is_local: bool
    delay: int
    erased: bool = False

    def erase_afterwards(self, box: PixelBox) -> None:
        """Grows to cover `box`, since a GIF can make pixels clear again only by erasing a whole image."""
        old, new = self.box, self.box.union(box)
        margins = (old.top - new.top, new.bottom - old.bottom), (old.left - new.left, new.right - old.right)
        self.box, self.indices, self.erased = new, np.pad(self.indices, margins), True

    def encode(self) -> bytes:
        """The image, followed by blank ones if its delay is too long for one."""
        *earlier, last = split_delay(self.delay, LARGEST_NUMBER)
        parts, indices = [], self.indices
        for delay in earlier:
            parts.append(self._block(indices, delay, _KEEP))
            indices = np.zeros_like(indices if self.erased else indices[:1, :1])
        return b"".join([*parts, self._block(indices, last, _ERASE if self.erased else _KEEP)])

    def _block(self, indices: np.ndarray, delay: int, disposal: int) -> bytes:
        bits = _bits(self.colors)
        height, width = indices.shape
        flags = 0x80 | bits - 1 if self.is_local else 0
        return b"".join(
            [
                b"!\xf9" + struct.pack("<BBHBB", 4, disposal << 2 | 1, delay, 0, 0),
                b"," + struct.pack("<HHHHB", self.box.left, self.box.top, width, height, flags),
                _table(self.colors) if self.is_local else b"",
                bytes([bits]) + compress(indices, bits) + b"\0",
            ]
        )


def compress(indices: np.ndarray, bits: int) -> bytes:
    """LZW codes in sub-blocks, from Pillow's coder."""
    return Image.fromarray(np.ascontiguousarray(indices)).tobytes("gif", "L", bits, 0)


def _bits(colors: np.ndarray) -> int:
    return max(2, len(colors).bit_length())


def _table(colors: np.ndarray) -> bytes:
    table = np.zeros((1 << _bits(colors), 3), np.uint8)
    table[1 : len(colors) + 1] = channels(colors)
    table[0] = table[1]  # for players that paint the background colour
    return table.tobytes()
