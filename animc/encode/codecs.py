"""The video codecs, H.264, VP9 and ProRes, with their ffmpeg arguments.

Thread counts are fixed, as they are part of the bytes. No codec reorders frames, so chunks join exactly.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from fractions import Fraction
from typing import Literal

from animc.immutable import immutable

Quality = Literal["low", "normal", "high"]

TAGS = "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"
LONGEST_GROUP = 250  # frames from one key frame to the next
X264_CRF: Mapping[Quality, float] = {"low": 24, "normal": 18, "high": 13.5}


@immutable()
class Codec:
    """A video codec, and how ffmpeg is told to use it."""

    container: str
    encoder: str
    efforts: Mapping[Quality, str] = field(hash=False)
    muxer: str
    nanoseconds_per_pixel: float
    """Rough CPU time for a quiet picture. It decides how many processes are worth starting."""
    needs_even_size: bool = False
    full_chroma: bool = False
    """4:4:4 at 10 bits, converted by ffmpeg, in place of our own 4:2:0."""

    @property
    def chunk_format(self) -> str:
        """A bare H.264 stream can have frames put in, and joins by concatenation."""
        return "h264" if self == H264 else self.container

    def arguments(self, quality: Quality) -> list[str]:
        return f"{self.encoder} {self.efforts[quality]}".split()


@immutable()
class Encoding:
    """How one video's picture is encoded."""

    codec: Codec
    size: tuple[int, int]
    fps: Fraction
    alpha: bool = False
    quality: Quality = "normal"
    crf: int | None = None  # of H.264, where a size budget has chosen one
    has_pauses: bool = True  # whether any frames before the last picture are known to be repeats


H264 = Codec(
    container="mp4",
    encoder="-c:v libx264 -threads 2",  # see video/x264.py for the rest
    efforts={
        "low": "-preset superfast -partitions p8x8,i8x8,i4x4",
        "normal": "-preset veryfast",
        "high": "-preset faster -subq 6",
    },
    muxer="-movflags +faststart",
    nanoseconds_per_pixel=3,
    needs_even_size=True,
)

VP9 = Codec(
    container="webm",
    encoder="-c:v libvpx-vp9 -b:v 0 -auto-alt-ref 0 -lag-in-frames 0 -row-mt 1 -g 240 -threads 3",
    efforts={
        "low": "-deadline realtime -cpu-used 8 -crf 34",
        "normal": "-deadline good -cpu-used 5 -crf 26",
        "high": "-deadline good -cpu-used 2 -crf 18",
    },
    muxer="",
    nanoseconds_per_pixel=30,
)

PRORES = Codec(
    container="mov",
    encoder="-c:v prores_ks -profile:v 4 -vendor apl0 -threads 3",
    # A fixed quantiser spares the search for one, which is most of the work.
    efforts={"low": "-qscale:v 9", "normal": "-qscale:v 4", "high": "-qscale:v 1"},
    muxer="-movflags +faststart",
    nanoseconds_per_pixel=30,
    full_chroma=True,
)
