"""Joins encoded chunks into the finished video by stream copy. Other streams and metadata enter here."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path

from animc.diagnostics import printable
from animc.encode.codecs import Codec
from animc.encode.ffmpeg import Ffmpeg

REPEATABLE = ("-fflags", "+bitexact", "-flags:v", "+bitexact")


@dataclass(frozen=True)
class Extras:
    """What a video holds beside its picture."""

    title: str | None = None

    def metadata(self) -> str:
        """The text of an FFMETADATA file."""
        lines = [";FFMETADATA1"]
        if self.title:
            lines.append(f"title={_escaped(self.title)}")
        return "\n".join([*lines, ""])


def _escaped(text: str) -> str:
    escaped = re.sub(r"[=;#\\]", r"\\\g<0>", printable(text))
    # ffmpeg joins the next line to one that ends in a backslash, even an escaped one.
    return f"{escaped} " if escaped.endswith("\\") else escaped


def join(
    chunks: Sequence[tuple[str, Fraction]], path: Path, codec: Codec, alpha: bool, extras: Extras
) -> None:
    """`chunks` are the plain name and the seconds of each file. They lie in the scratch folder of `path`."""
    # The running total is rounded, not each length, so that no error builds up.
    microseconds = [round(end * 1_000_000) for end in accumulate((s for _, s in chunks), initial=Fraction(0))]
    listing = [
        f"file {name}\nduration {end - start}us\n"
        for (name, _), (start, end) in zip(chunks, pairwise(microseconds), strict=True)
    ]
    (path.parent / "chunks.txt").write_bytes("".join(listing).encode())
    (path.parent / "metadata.txt").write_bytes(extras.metadata().encode())

    inputs = ["-f", "concat", "-auto_convert", "0", "-i", "chunks.txt"]
    inputs += ["-f", "ffmetadata", "-i", "metadata.txt"]
    streams = ["-map", "0:v", "-c:v", "copy", "-map_metadata", "1"]
    if alpha and codec.container == "webm":
        streams += ["-metadata:s:v:0", "alpha_mode=1"]
    output = [*REPEATABLE, *codec.muxer.split(), "-f", codec.container, f"file:{path.name}"]
    Ffmpeg(["-xerror", *inputs, *streams, *output], path.parent).finish()
