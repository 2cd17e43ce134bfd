"""Writes subtitles as SRT and WebVTT."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from animc.diagnostics import printable

# SRT has no escapes, so an invisible word joiner breaks up whatever a player would take for markup.
_SRT_MARKUP = re.compile(r"<(?=[^<>]*>)|\{(?=\\|[A-Za-z]:)|\\(?=[Nnh])|-(?=->)|&(?=#?\w+;)")
_VTT_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


class TimedText(NamedTuple):
    """A subtitle or a chapter."""

    start: Fraction
    end: Fraction
    text: str

    @property
    def milliseconds(self) -> tuple[int, int]:
        return round(self.start * 1000), round(self.end * 1000)


def within(items: Iterable[TimedText], start: Fraction, seconds: Fraction) -> list[TimedText]:
    """The items that fall in a time range, clipped to it and timed from its start."""
    moved = (TimedText(max(Fraction(0), a - start), min(seconds, b - start), text) for a, b, text in items)
    return [item for item in moved if item.milliseconds[0] < item.milliseconds[1]]


def one_at_a_time(cues: Sequence[TimedText]) -> Iterator[TimedText]:
    """The same text on the screen without overlaps, which an MP4 track cannot hold."""
    for start, end in pairwise(sorted({time for cue in cues for time in cue[:2]})):
        if texts := [cue.text for cue in cues if cue.start <= start < cue.end]:
            yield TimedText(start, end, "\n".join(texts))


def srt(cues: Iterable[TimedText]) -> bytes:
    blocks = (
        f"{number}\n{_times(cue, ',')}\n" + _SRT_MARKUP.sub("\\g<0>\u2060", _lines(cue)) + "\n\n"
        for number, cue in enumerate(cues, 1)
    )
    return "".join(blocks).encode()


def vtt(cues: Iterable[TimedText]) -> bytes:
    blocks = (f"{_times(cue, '.')}\n{_lines(cue).translate(_VTT_ESCAPES)}\n\n" for cue in cues)
    return "".join(["WEBVTT\n\n", *blocks]).encode()


def _lines(cue: TimedText) -> str:
    """A blank line would end the cue."""
    return "\n".join(filter(None, (printable(line).strip() for line in cue.text.splitlines())))


def _times(cue: TimedText, mark: str) -> str:
    return " --> ".join(
        f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}{mark}{ms % 1000:03}"
        for ms in cue.milliseconds
    )
