"""The output formats by file extension, and the limits that each `--for` target sets on them."""

from __future__ import annotations

from pathlib import Path

from animc.diagnostics import InputError, did_you_mean
from animc.encode.codecs import H264, PRORES, VP9, Codec
from animc.encode.png import FrameNumbering
from animc.encode.video.h264_levels import LEVEL_5_1, H264Level
from animc.immutable import immutable


@immutable()
class Format:
    """A kind of output file."""

    name: str
    options: frozenset[str]
    """The fields of Output that apply to it."""
    codec: Codec | None = None
    alpha: bool = True
    max_fps: int | None = None
    """Browsers slow down frames that are briefer than this allows."""


_STILL = frozenset({"size", "draft", "quality"})
_MOVING = _STILL | {"start", "end"}

MP4 = Format("MP4", _MOVING | {"max_size", "target"}, H264, alpha=False)
WEBM = Format("WebM", _MOVING, VP9)
MOV = Format("ProRes", _MOVING, PRORES)
GIF = Format("GIF", _MOVING | {"loop", "max_size", "target"}, max_fps=50)
WEBP = Format("WebP", _MOVING | {"loop"}, max_fps=60)
APNG = Format("APNG", _MOVING | {"loop"}, max_fps=60)
PNG = Format("PNG still", _STILL | {"at", "target"})
SEQUENCE = Format("PNG sequence", _MOVING)
DECK = Format("PowerPoint deck", _MOVING | {"loop", "max_size", "target"}, max_fps=50)
# What a .pptx is for a scene with steps.
STEP_DECK = Format("PowerPoint deck of steps", _MOVING | {"max_size", "target"}, H264, alpha=False)
WEB_DECK = Format("HTML deck", _MOVING | {"max_size"}, H264, alpha=False)
SHEET = Format("PDF sheet", frozenset({"start", "end"}))
SRT = Format("SRT subtitles", frozenset({"start", "end"}))
VTT = Format("WebVTT subtitles", frozenset({"start", "end"}))

# A new format is a row here and a writer in writers.py.
BY_EXTENSION = {
    ".mp4": MP4,
    ".gif": GIF,
    ".png": PNG,
    ".webm": WEBM,
    ".mov": MOV,
    ".webp": WEBP,
    ".apng": APNG,
    ".pptx": DECK,
    ".html": WEB_DECK,
    ".pdf": SHEET,
    ".srt": SRT,
    ".vtt": VTT,
}
FORMATS = (*BY_EXTENSION.values(), SEQUENCE)

_NEAREST = {
    **dict.fromkeys([".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".svg"], ".png"),
    **dict.fromkeys([".avi", ".mkv", ".wmv", ".mpg", ".mpeg", ".m4v"], ".mp4"),
    **dict.fromkeys([".ppt", ".odp", ".key"], ".pptx"),
    ".htm": ".html",
}


def format_of(path: Path) -> Format:
    extension = path.suffix.lower()
    if found := BY_EXTENSION.get(extension):
        if found is DECK:
            from animc.encode.deck import require_slides

            require_slides()
        return SEQUENCE if found is PNG and FrameNumbering.of(path) else found
    known = f"end the name with one of {', '.join(BY_EXTENSION)}"
    if not extension:
        raise InputError(f'"{path}" has no extension to tell the format by', hint=known)
    near = did_you_mean(_NEAREST.get(extension, extension), BY_EXTENSION)
    raise InputError(
        f'unknown format "{path.suffix}" of "{path}"', hint=f"{near}\n{known}" if near else known
    )


@immutable()
class TargetLimits:
    """What a `--for` target accepts."""

    bytes: int | None = None
    pixels: int | None = None
    frames: int | None = None
    level: H264Level | None = None


_MB = 1_000_000

# For each target, the formats that it takes. Every MP4 is H.264 High in 4:2:0 with fast start, as all ask.
TARGETS: dict[str, dict[str, TargetLimits]] = {
    "google-slides": {
        GIF.name: TargetLimits(50 * _MB - 1, pixels=25_000_000, frames=1000),
        PNG.name: TargetLimits(50 * _MB - 1, pixels=25_000_000),
        MP4.name: TargetLimits(),
    },
    "powerpoint": {
        MP4.name: TargetLimits(256 * _MB, level=LEVEL_5_1),  # the highest that Windows' own decoder promises
        STEP_DECK.name: TargetLimits(256 * _MB, level=LEVEL_5_1),
        **dict.fromkeys([GIF.name, PNG.name, DECK.name], TargetLimits(256 * _MB)),
    },
    "github": dict.fromkeys([MP4.name, GIF.name, PNG.name], TargetLimits(10 * _MB)),
    "youtube": {MP4.name: TargetLimits()},
}
