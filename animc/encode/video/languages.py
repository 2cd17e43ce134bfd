"""The language of a video's sound and subtitle tracks, as each container spells it."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO


def track_language(tag: str, container: str) -> str | None:
    """The ISO 639-2 code for a scene's de or de-CH, if it has one: deu, but the bibliographic ger in WebM."""
    from langcodes import Language

    code = tag.replace("_", "-").partition("-")[0]
    try:
        # Normalizing turns ger into de, but also tl into fil, which is another language.
        language = Language.get(code, normalize=len(code) == 3)
        return language.to_alpha3("B" if container == "webm" else "T")
    except (LookupError, ValueError):
        return None


def set_quicktime_language(path: Path, tracks: range, code: str) -> None:
    """ffmpeg gives a MOV only Macintosh language numbers, and loses any language that it has none for."""
    packed = sum((ord(letter) - 0x60) << shift for letter, shift in zip(code, (10, 5, 0), strict=True))
    with path.open("r+b") as file:
        headers = list(_boxes(file, 0, path.stat().st_size, b"moov", b"trak", b"mdia", b"mdhd"))
        for track in tracks:
            file.seek(headers[track].stop - 4)  # A media header ends with its language and its quality.
            file.write(struct.pack(">H", packed))


def _boxes(file: BinaryIO, start: int, end: int, kind: bytes, *inner: bytes) -> Iterator[range]:
    """The byte range of the content of each box found by that path through nested boxes."""
    while start < end:
        file.seek(start)
        size, found = struct.unpack(">I4s", file.read(8))
        if size == 1:  # over 4 GB
            (size,) = struct.unpack(">Q", file.read(8))
        content = range(file.tell(), start + size if size else end)
        if found == kind:
            yield from _boxes(file, content.start, content.stop, *inner) if inner else [content]
        start = content.stop
