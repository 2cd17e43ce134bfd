"""The video codecs, H.264, VP9 and ProRes, with their ffmpeg arguments.

Thread counts are fixed, as they are part of the bytes. No codec reorders frames, so chunks join exactly.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Quality = Literal["low", "normal", "high"]

ENCODER_THREADS = 3
X264_CRF: Mapping[Quality, int] = {"low": 24, "normal": 18, "high": 14}


@dataclass(frozen=True)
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

    def arguments(self, quality: Quality, crf: int | None) -> list[str]:
        chosen = f"{self.encoder} {self.efforts[quality]} -threads {ENCODER_THREADS}".split()
        return chosen if crf is None else [*chosen, "-crf", str(crf)]


H264 = Codec(
    container="mp4",
    encoder="-c:v libx264 -bf 0 -x264-params cpu-independent=1:stitchable=1:chromaloc=1",
    efforts={
        "low": f"-preset superfast -crf {X264_CRF['low']}",  # ultrafast would leave the High profile
        "normal": f"-preset veryfast -crf {X264_CRF['normal']}",
        "high": f"-preset medium -rc-lookahead 10 -crf {X264_CRF['high']}",  # looking further costs memory
    },
    muxer="-movflags +faststart",
    nanoseconds_per_pixel=5,
    needs_even_size=True,
)

VP9 = Codec(
    container="webm",
    encoder="-c:v libvpx-vp9 -b:v 0 -auto-alt-ref 0 -lag-in-frames 0 -row-mt 1 -g 240",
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
    encoder="-c:v prores_ks -profile:v 4 -vendor apl0",
    # A fixed quantiser spares the search for one, which is most of the work.
    efforts={"low": "-qscale:v 9", "normal": "-qscale:v 4", "high": "-qscale:v 1"},
    muxer="-movflags +faststart",
    nanoseconds_per_pixel=30,
    full_chroma=True,
)
