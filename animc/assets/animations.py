"""Splits animated GIF and PNG files into patches, and lays those over each other as browsers do.

Pillow would do both, but it fills a GIF's cleared areas with a colour and blends a PNG's alpha wrongly.
So each patch is wrapped as a still file of its own, and Pillow only decodes that.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

Disposal = Literal["keep", "clear", "restore"]  # what happens to a patch's area after it has been shown
_GIF_DISPOSALS: dict[int, Disposal] = {2: "clear", 3: "restore", 4: "restore"}
_PNG_DISPOSALS: tuple[Disposal, ...] = ("keep", "clear", "restore")


class Patch(NamedTuple):
    still: bytes
    box: tuple[int, int, int, int]  # left, top, width, height
    delay: float  # milliseconds
    disposal: Disposal
    blends: bool


class Reel(NamedTuple):
    size: tuple[int, int]
    patches: list[Patch]


def split_gif(data: bytes) -> Reel:
    width, height, flags = struct.unpack_from("<HHB", data, 6)
    at = 13 + _palette_bytes(flags)
    screen, control = data[10:at], b""
    patches = []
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
            patches.append(Patch(still, (box[0], box[1], box[2], box[3]), hundredths * 10, disposal, True))
            control = b""
        else:
            at += 1  # some writers pad between blocks
    left, top, across, down = patches[0].box
    return Reel((max(width, left + across), max(height, top + down)), patches)


def _palette_bytes(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0


def _past_blocks(data: bytes, at: int) -> int:
    while data[at]:
        at += data[at] + 1
    return at + 1


def split_png(data: bytes) -> Reel | None:
    """None for a still. A picture before the first frame is only for viewers that cannot play."""
    shared, count = b"", 0
    frames: list[tuple[bytes, list[bytes]]] = []
    for kind, body in _chunks(data):
        if kind == b"acTL":
            count = int.from_bytes(body[:4], "big")
        elif kind == b"IDAT" and not count:
            return None
        elif kind == b"fcTL":
            frames.append((body, []))
        elif kind in (b"IDAT", b"fdAT") and frames:
            frames[-1][1].append(body[4:] if kind == b"fdAT" else body)
        elif kind in (b"PLTE", b"tRNS", b"iCCP"):
            shared += _chunk(kind, body)
    if not frames or len(frames) < count:
        raise EOFError("truncated")
    patches = []
    for control, parts in frames:
        _, width, height, left, top, ticks, rate, disposal, blend = struct.unpack(">5I2H2B", control)
        header = _chunk(b"IHDR", control[4:12] + data[24:29])
        still = data[:8] + header + shared + _chunk(b"IDAT", b"".join(parts)) + _chunk(b"IEND", b"")
        delay = 1000 * ticks / (rate or 100)
        patches.append(Patch(still, (left, top, width, height), delay, _PNG_DISPOSALS[disposal], blend == 1))
    width, height = struct.unpack_from(">II", data, 16)
    return Reel((width, height), patches)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    at = 8
    while at < len(data) and data[at + 4 : at + 8] != b"IEND":
        end = at + 8 + int.from_bytes(data[at : at + 4], "big")
        yield data[at + 4 : at + 8], data[at + 8 : end]
        at = end + 4


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def play(reel: Reel, decode: Callable[[bytes], np.ndarray]) -> Iterator[np.ndarray]:
    """The frames in order. Each is the same array, so copy one to keep it."""
    canvas = np.zeros((reel.size[1], reel.size[0], 4), np.uint8)
    for patch in reel.patches:
        left, top, width, height = patch.box
        area = canvas[top : top + height, left : left + width]
        pixels = decode(patch.still)[: area.shape[0], : area.shape[1]]
        before = area.copy() if patch.disposal == "restore" else 0
        area[:] = _over(area, pixels) if patch.blends and area.size else pixels
        yield canvas
        if patch.disposal != "keep":
            area[:] = before


def _over(below: np.ndarray, above: np.ndarray) -> np.ndarray:
    from PIL.Image import alpha_composite, fromarray

    return np.asarray(alpha_composite(fromarray(below), fromarray(above)))
