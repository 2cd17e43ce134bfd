"""Output, a file to render with its options, and the checks on it that need no scene."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from animc import limits
from animc.diagnostics import InputError, Report, did_you_mean
from animc.encode.codecs import Quality
from animc.encode.png import FrameNumbering
from animc.files.atomic import require_writable
from animc.files.names import require_possible_name
from animc.immutable import immutable
from animc.render.formats import DECK, FORMATS, SEQUENCE, STEP_DECK, TARGETS, Format, format_of
from animc.render.moments import Moment
from animc.render.renderable import Renderable
from animc.schema.forms import FrameSize

FLAGS = {
    "size": "--size",
    "at": "--at",
    "start": "--from",
    "end": "--to",
    "draft": "--draft",
    "quality": "--quality",
    "loop": "--loop",
    "max_size": "--max-size",
    "target": "--for",
}
_MOST_PLAYS = 65_535  # GIF and WebP count them in 16 bits
_UNITS = {
    "": 1,
    "k": 1000,
    "m": 1000_000,
    "g": 1000_000_000,
    "ki": 1 << 10,
    "mi": 1 << 20,
    "gi": 1 << 30,
}


@immutable()
class Output:
    """A file to render, with the options as they were given."""

    file: Path
    size: tuple[int, int] | int | None = None
    """Width and height in px, or the width alone."""
    at: Moment | None = None
    start: Moment | None = None
    end: Moment | None = None
    draft: bool = False
    quality: Quality | None = None
    loop: int | None = None
    """Plays; 0 is endless."""
    max_size: int | None = None
    """Bytes."""
    target: str | None = None

    @property
    def format(self) -> Format:
        return format_of(self.file)

    def format_for(self, scene: Renderable) -> Format:
        return STEP_DECK if self.format is DECK and scene.has_steps else self.format


def parse_size(text: str) -> tuple[int, int] | int:
    """Reads `1280x720`, `640` or `1080p`."""
    plain = text.strip().lower()
    if plain in FrameSize.named:
        return FrameSize.named[plain]
    if found := re.fullmatch(r"([0-9]{1,12})(?:\s*[x×х]\s*([0-9]{1,12}))?", plain):
        return (int(found[1]), int(found[2])) if found[2] else int(found[1])
    raise InputError(f'"{text}" is not a size in pixels', hint="write 1280x720, 1080p, or a width alone: 640")


def parse_bytes(text: str) -> int:
    """Reads `5MB`, `1.5 MB` or `800kB`. A megabyte is 1,000,000 bytes, which is safe on either reading."""
    found = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]{1,9})?)\s*(?:([kmg]i?)b?|b?)", text.strip().lower())
    if not found:
        raise InputError(f'"{text}" is not a file size', hint="write it as 5MB, 1.5MB or 800kB")
    return int(Fraction(found[1]) * _UNITS[found[2] or ""])


def share_options(files: Sequence[Path], **options: Any) -> list[Output]:
    """Checked Outputs, each with the options that apply to it. An option that applies to none is refused."""
    report = Report()
    outputs = [Output(file, **options) for file in files]
    for output in outputs:
        with report.collecting():
            format_of(output.file)
    report.raise_errors()
    unset = Output(Path())
    for option in options:
        if any(_applies(option, output) for output in outputs):
            blank = {option: getattr(unset, option)}
            outputs = [output if _applies(option, output) else replace(output, **blank) for output in outputs]
    check_outputs(outputs)
    return outputs


def check_outputs(outputs: Sequence[Output]) -> None:
    """Raises one InputError with all that is wrong. It writes nothing."""
    report = Report()
    for output in outputs:
        with report.collecting():
            _check_path(output.file)
            _check_values(output, report)
            for option, flag in FLAGS.items():
                value = getattr(output, option)
                if value is not None and value is not False and not _applies(option, output):
                    report.error(
                        f'{flag} does not apply to "{output.file}"', hint=_where_it_applies(option, output)
                    )
    report.raise_errors()
    _check_distinct(outputs)


def require_writable_output(output: Output) -> None:
    """Raises RunError if the output's files could not be written."""
    if output.format is SEQUENCE and (numbering := FrameNumbering.of(output.file)):
        require_writable(numbering.path(0), numbering.left_over(1))
    else:
        require_writable(output.file)


def _applies(option: str, output: Output) -> bool:
    if option == "target" and output.target in TARGETS:
        return output.format.name in TARGETS[output.target]
    return option in output.format.options


def _where_it_applies(option: str, output: Output) -> str:
    if option == "target" and output.target in TARGETS:
        taken = (name for name in TARGETS[output.target] if name != STEP_DECK.name)
        return f"{output.target} takes: {', '.join(taken)}"
    names = ", ".join(each.name for each in FORMATS if option in each.options)
    advice = {"at": "; add -o still.png, or use --from and --to", "start": "; a still takes --at"}
    return f"it applies to: {names}{advice.get(option, '')}"


def _is_whole(value: object, least: int) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= least


def _check_values(output: Output, report: Report) -> None:
    if output.size is not None:
        sides = output.size if isinstance(output.size, tuple) and len(output.size) == 2 else (output.size,)
        if not all(_is_whole(side, 1) for side in sides):
            report.error("--size must be whole pixels, 1 or more", hint="for example 1280x720, or 640")
        else:
            with report.collecting():
                limits.require_within(max(sides), limits.SIDE_PX, "px a side", None, "use a smaller --size")
    moments = {"at": output.at, "start": output.start, "end": output.end}
    times = {
        option: time for option, time in moments.items() if time is not None and not isinstance(time, str)
    }
    for option, time in times.items():
        if time < 0:
            report.error(f"{FLAGS[option]} cannot be negative", hint="the video starts at 0")
    if "end" in times and 0 <= times["end"] <= times.get("start", 0):
        report.error(
            "--to must be later than --from", hint="both count from the video's start: --from 1 --to 3"
        )
    if output.quality not in (None, "low", "normal", "high"):
        report.error(f'unknown quality "{output.quality}"', hint="choose low, normal or high")
    if output.loop is not None and not (_is_whole(output.loop, 0) and output.loop <= _MOST_PLAYS):
        report.error(
            f"--loop must be from 0 to {_MOST_PLAYS:,}", hint="it is the number of plays; 0 is endless"
        )
    if output.max_size is not None and not _is_whole(output.max_size, 100):
        report.error(
            f"no file fits in a --max-size of {output.max_size} bytes", hint="give a unit, as in 5MB"
        )
    if output.target is not None and output.target not in TARGETS:
        hint = did_you_mean(str(output.target), TARGETS) or f"choose one of {', '.join(TARGETS)}"
        report.error(f'unknown target "{output.target}"', hint=hint)


def _check_path(path: Path) -> None:
    require_possible_name(path)
    if os.path.exists(path) and not os.path.isfile(path):
        kind = "a folder" if os.path.isdir(path) else "not an ordinary file"
        raise InputError(f'"{path}" is {kind}', hint="name a file to write, such as outputs/lesson.mp4")
    nearest = next((folder for folder in path.parents if os.path.exists(folder)), None)
    if nearest and not os.path.isdir(nearest):
        raise InputError(f'cannot write "{path}": "{nearest}" is a file', hint="choose another folder")


def _check_distinct(outputs: Sequence[Output]) -> None:
    report = Report()
    seen: set[Path] = set()
    places = [_identity(output.file) for output in outputs]
    sequences = [
        FrameNumbering.of(p) for p, each in zip(places, outputs, strict=True) if each.format is SEQUENCE
    ]
    for output, place in zip(outputs, places, strict=True):
        if place in seen or any(each and each.includes(place) for each in sequences):
            report.error(f'two outputs would be written to "{output.file}"', hint="give each its own name")
        seen.add(place)
    report.raise_errors()


def _identity(path: Path) -> Path:
    real = os.path.realpath(path)
    return Path(real.lower() if sys.platform in ("win32", "darwin") else real)
