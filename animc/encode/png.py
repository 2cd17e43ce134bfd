"""PNG stills, and the names of a numbered sequence of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from animc.diagnostics import InputError
from animc.encode.codecs import Quality
from animc.immutable import immutable

if TYPE_CHECKING:
    import numpy as np

_ZLIB_LEVEL = {"low": 1, "normal": 4, "high": 9}
_NUMBER = re.compile(r"%0([1-9])d|%d(?![^\W\d_])")  # but not the %d of "100%done"


def write_png(path: Path, frame: np.ndarray, *, alpha: bool, quality: Quality = "normal") -> None:
    from PIL import Image

    size = (frame.shape[1], frame.shape[0])
    mode, layout = ("RGBA", "RGBA") if alpha else ("RGB", "RGBX")
    image = Image.frombytes(mode, size, frame.data, "raw", layout)  # type: ignore[arg-type, unused-ignore]
    # Given a format's name, Pillow loads five plugins. Left to go by the extension, it loads one.
    image.save(path, None if path.suffix == ".png" else "PNG", compress_level=_ZLIB_LEVEL[quality])


@immutable()
class FrameNumbering:
    """The names that a pattern such as frames/%04d.png stands for."""

    folder: Path
    prefix: str
    digits: int
    suffix: str

    @classmethod
    def of(cls, path: Path) -> FrameNumbering | None:
        """None for a plain path. Only the file's name can hold the number; any other % is text."""
        found = list(_NUMBER.finditer(path.name))
        if not found:
            return None
        if len(found) > 1:
            raise InputError(f'"{path}" has two places for the frame number', hint="keep one, as in %04d.png")
        number = found[0]
        return cls(path.parent, path.name[: number.start()], int(number[1] or 1), path.name[number.end() :])

    def path(self, index: int) -> Path:
        return self.folder / f"{self.prefix}{index:0{self.digits}d}{self.suffix}"

    def includes(self, path: Path) -> bool:
        number = path.name.removeprefix(self.prefix).removesuffix(self.suffix)
        return number.isdecimal() and self.path(int(number)) == path

    def left_over(self, frames: int) -> Iterator[Path]:
        """The rest of an earlier, longer sequence. It ends at the first gap: 2024.png may be a photo."""
        return takewhile(Path.is_file, map(self.path, count(frames)))
