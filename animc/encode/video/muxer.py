"""Muxes the finished video by stream copy: the encoded chunks, sound, subtitles, chapters and metadata."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path

from animc.diagnostics import printable
from animc.encode.codecs import H264, Encoding
from animc.encode.video.languages import set_quicktime_language, track_language
from animc.encode.video.subtitles import TimedText, one_at_a_time, srt, vtt
from animc.immutable import immutable

REPEATABLE = ("-fflags", "+bitexact", "-flags:v", "+bitexact")
_BARE_STREAM = ("-f", "h264", "-probesize", "32", "-i", "pipe:0")  # Probing on would decode more frames.
_BLOCK_BYTES = 1 << 20  # A chunk with a long pause can take hundreds of megabytes.
# Ticks a second. ffmpeg times a bare stream in 1/1,200,000 s, which must round to the right tick.
_COARSEST_TIMESCALE, _FINEST_TIMESCALE = 10_000, 250_000


@immutable()
class VideoExtras:
    """What a video holds beside its picture."""

    title: str | None = None
    chapters: Sequence[TimedText] = ()
    subtitles: Sequence[TimedText] = ()
    sound: Path | None = None
    """An encoded track, in the scratch folder."""
    language: str | None = None

    def metadata(self) -> str:
        """The text of an FFMETADATA file."""
        lines = [";FFMETADATA1"]
        if self.title:
            lines.append(f"title={_escaped(self.title)}")
        for chapter in self.chapters:
            start, end = chapter.milliseconds
            lines += ["[CHAPTER]", "TIMEBASE=1/1000", f"START={start}", f"END={end}"]
            lines.append(f"title={_escaped(chapter.text)}")
        return "\n".join([*lines, ""])


def _escaped(text: str) -> str:
    escaped = re.sub(r"[=;#\\]", r"\\\g<0>", printable(text))
    # ffmpeg joins the next line to one that ends in a backslash, even an escaped one.
    return f"{escaped} " if escaped.endswith("\\") else escaped


def _joined(chunks: Sequence[tuple[str, int]], fps: Fraction, folder: Path) -> list[str]:
    """The arguments that read chunks which have a container of their own."""
    # The running total is rounded, not each length, so that no error builds up.
    microseconds = [round(end * 1_000_000 / fps) for end in accumulate((n for _, n in chunks), initial=0)]
    listing = [
        f"file {name}\nduration {end - start}us\n"
        for (name, _), (start, end) in zip(chunks, pairwise(microseconds), strict=True)
    ]
    (folder / "chunks.txt").write_bytes("".join(listing).encode())
    return ["-f", "concat", "-auto_convert", "0", "-i", "chunks.txt"]


def _timed(fps: Fraction) -> list[str]:
    """The arguments that time a bare H.264 stream exactly, and leave its parameter sets to the header."""
    period = (1 / fps).limit_denominator(_FINEST_TIMESCALE)
    timescale = period.denominator
    while timescale < _COARSEST_TIMESCALE:
        timescale *= 2
    times = f"setts=ts=round(N*{period}/TB):duration=round({period}/TB)"
    return ["-bsf:v", f"extract_extradata=remove=1,{times}", "-video_track_timescale", str(timescale)]


def mux(
    chunks: Sequence[tuple[str, int]],
    path: Path,
    encoding: Encoding,
    extras: VideoExtras,
    meanwhile: Callable[[], object],
) -> None:
    """`chunks` are the plain name and the frame count of each file. They lie in the folder of `path`."""
    codec, is_bare = encoding.codec, encoding.codec == H264
    (path.parent / "metadata.txt").write_bytes(extras.metadata().encode())
    inputs = list(_BARE_STREAM) if is_bare else _joined(chunks, encoding.fps, path.parent)
    inputs += ["-f", "ffmetadata", "-i", "metadata.txt"]
    streams = ["-map", "0:v", "-c:v", "copy", "-map_metadata", "1", "-map_chapters", "1"]
    if is_bare:
        streams += _timed(encoding.fps)
    if extras.sound:
        streams += ["-map", f"{inputs.count('-i')}:a", "-c:a", "copy"]
        inputs += ["-i", f"file:{extras.sound.name}"]
    if extras.subtitles:
        is_webm = codec.container == "webm"
        text = vtt(extras.subtitles) if is_webm else srt(one_at_a_time(extras.subtitles))
        (path.parent / "subtitles.txt").write_bytes(text)
        streams += ["-map", f"{inputs.count('-i')}:s", "-c:s", "copy" if is_webm else "mov_text"]
        streams += ["-disposition:s:0", "default"]
        inputs += ["-f", "webvtt" if is_webm else "srt", "-i", "subtitles.txt"]
    tracks = range(1, streams.count("-map"))  # those after the picture
    language = track_language(extras.language, codec.container) if tracks and extras.language else None
    if language:
        streams += ["-metadata:s:a", f"language={language}", "-metadata:s:s", f"language={language}"]
    if encoding.alpha and codec.container == "webm":
        streams += ["-metadata:s:v:0", "alpha_mode=1"]
    output = [*REPEATABLE, *codec.muxer.split(), "-f", codec.container, f"file:{path.name}"]
    from animc.encode.video.ffmpeg import Ffmpeg

    with Ffmpeg(["-xerror", *inputs, *streams, *output], path.parent) as ffmpeg:
        for name, _ in chunks if is_bare else ():
            with (path.parent / name).open("rb") as chunk:
                while block := chunk.read(_BLOCK_BYTES):
                    ffmpeg.feed(memoryview(block))
        ffmpeg.end_input()
        meanwhile()
    if language and codec.container == "mov":
        set_quicktime_language(path, tracks, language)
