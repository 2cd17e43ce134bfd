"""Splits animated GIF and PNG files into their stored frames, and composites those as browsers do.

Pillow would do both, but it fills a GIF's cleared areas with a colour and blends a PNG's alpha wrongly.
So each frame is wrapped as a still file of its own, and Pillow only decodes that.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np
from PIL.Image import alpha_composite, fromarray

Disposal = Literal["keep", "clear", "restore"]  # what happens to a frame's area after it has been shown
_GIF_DISPOSALS: dict[int, Disposal] = {2: "clear", 3: "restore", 4: "restore"}
_PNG_DISPOSALS: tuple[Disposal, ...] = ("keep", "clear", "restore")


class StoredFrame(NamedTuple):
    """A frame as the file has it, which may cover only a part of the picture."""

    still: bytes  # as a file of its own
    box: tuple[int, int, int, int]  # left, top, width, height
    delay: float  # milliseconds
    disposal: Disposal
    blends: bool


class StoredAnimation(NamedTuple):
    size: tuple[int, int]
    frames: list[StoredFrame]


def split_animation(data: bytes) -> StoredAnimation | None:
    """None for anything but a GIF or an animated PNG."""
    if data.startswith((b"GIF87a", b"GIF89a")):
        return _split_gif(data)
    return _split_png(data) if data.startswith(b"\x89PNG") else None


def _split_gif(data: bytes) -> StoredAnimation:
    width, height, flags = struct.unpack_from("<HHB", data, 6)
    at = 13 + _palette_bytes(flags)
    screen, control = data[10:at], b""
    frames = []
    while data[at : at + 1] not in (b";", b""):
        start = at
        if data[at] == ord("!"):
            at = _past_blocks(data, at + 2)
            control = data[start:at] if data[start + 1] == 0xF9 else control
        elif data[at] == ord(","):
            *box, flags = struct.unpack_from("<4HB", data, at + 1)
            at = _past_blocks(data, at + 11 + _palette_bytes(flags))
            image = b",\0\0\0\0" + data[start + 5 : at]
            still = b"GIF89a" + image[5:9] + screen + control + image + b";"
            flags, hundredths = struct.unpack_from("<BH", control, 3) if control else (0, 0)
            disposal = _GIF_DISPOSALS.get(flags >> 2 & 7, "keep")
            frames.append(
                StoredFrame(still, (box[0], box[1], box[2], box[3]), hundredths * 10, disposal, True)
            )
            control = b""
        else:
            at += 1  # some writers pad between blocks
    left, top, across, down = frames[0].box
    return StoredAnimation((max(width, left + across), max(height, top + down)), frames)


def _palette_bytes(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0


def _past_blocks(data: bytes, at: int) -> int:
    while data[at]:
        at += data[at] + 1
    return at + 1


def _split_png(data: bytes) -> StoredAnimation | None:
    """None for a still. A picture before the first frame is only for viewers that cannot play."""
    shared, count = b"", 0
    found: list[tuple[bytes, list[bytes]]] = []
    for kind, body in _chunks(data):
        if kind == b"acTL":
            count = int.from_bytes(body[:4], "big")
        elif kind == b"IDAT" and not count:
            return None
        elif kind == b"fcTL":
            found.append((body, []))
        elif kind in (b"IDAT", b"fdAT") and found:
            found[-1][1].append(body[4:] if kind == b"fdAT" else body)
        elif kind in (b"PLTE", b"tRNS", b"iCCP"):
            shared += _chunk(kind, body)
    if not found or len(found) < count:
        raise EOFError("truncated")
    frames = []
    for control, parts in found:
        _, width, height, left, top, ticks, rate, disposal, blend = struct.unpack(">5I2H2B", control)
        header = _chunk(b"IHDR", control[4:12] + data[24:29])
        still = data[:8] + header + shared + _chunk(b"IDAT", b"".join(parts)) + _chunk(b"IEND", b"")
        delay = 1000 * ticks / (rate or 100)
        frames.append(
            StoredFrame(still, (left, top, width, height), delay, _PNG_DISPOSALS[disposal], blend == 1)
        )
    width, height = struct.unpack_from(">II", data, 16)
    return StoredAnimation((width, height), frames)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 8
    while at < len(data) and data[at + 4 : at + 8] != b"IEND":
        end = at + 8 + int.from_bytes(data[at : at + 4], "big")
        yield data[at + 4 : at + 8], data[at + 8 : end]
        at = end + 4


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def composite_frames(
    animation: StoredAnimation, decode: Callable[[bytes], np.ndarray]
) -> Iterator[np.ndarray]:
    """The frames in order. Each is the same array, so copy one to keep it."""
    canvas = np.zeros((animation.size[1], animation.size[0], 4), np.uint8)
    for frame in animation.frames:
        left, top, width, height = frame.box
        area = canvas[top : top + height, left : left + width]
        pixels = decode(frame.still)[: area.shape[0], : area.shape[1]]
        before = area.copy() if frame.disposal == "restore" else 0
        area[:] = _over(area, pixels) if frame.blends and area.size else pixels
        yield canvas
        if frame.disposal != "keep":
            area[:] = before


def _over(below: np.ndarray, above: np.ndarray) -> np.ndarray:
    return np.asarray(alpha_composite(fromarray(below), fromarray(above)))
