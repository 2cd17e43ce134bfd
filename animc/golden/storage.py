"""Reads and writes a golden's golden.json, frames.txt and pictures, as docs/stored-formats.md describes."""

from __future__ import annotations

import json
import math
import os
import re
import string
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from animc import limits
from animc.diagnostics import RunError
from animc.files.atomic import publish_all, scratch_beside
from animc.golden.cues import GoldenCue, GoldenCues
from animc.golden.fingerprint import STRIPS, SUMS, checksum
from animc.golden.inputs import SceneInputs
from animc.golden.physics import PhysicsSamples, SampledSeries
from animc.golden.pictures import from_png
from animc.golden.steps.contact_sheet import ContactSheet
from animc.golden.steps.outline import KINDS, GoldenOutline, GoldenSection
from animc.golden.variables import SimulationPlace

FORMAT = 2  # which adds the cues and the outline to format 1
# The renderer's revision. It goes up with any release that changes a pixel or a last digit of some scene.
RENDERER = 1

INDEX, FRAMES, SHEET = "golden.json", "frames.txt", "steps.webp"
_PICTURE = re.compile(r"frame-[0-9]{4,}\.png")
_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_PAIRS = [high + low for high in _DIGITS for low in _DIGITS]
_NUMBERS = {pair: number for number, pair in enumerate(_PAIRS)}
_STRIP = re.compile(rf"\.|[A-Za-z0-9+/]{{{2 * (SUMS + 1)}}}")
_CUE_LISTS = "captions", "chapters", "sounds"
_Record = TypeVar("_Record", SimulationPlace, SceneInputs, GoldenSection)
_RESTORE = "restore it from version control, or record it afresh with --update"


class DamagedGolden(RunError):
    """A golden that cannot be read. `--update` may record it afresh."""


class Fingerprint(NamedTuple):
    """A frame's fingerprint."""

    checksum: int
    strips: tuple[str, ...]

    @classmethod
    def of(cls, checksum: int, sketch: np.ndarray) -> Fingerprint:
        return cls(checksum, tuple("".join(_PAIRS[number] for number in strip) for strip in sketch.tolist()))

    @property
    def sketch(self) -> np.ndarray:
        return np.array([[_NUMBERS[text[n : n + 2]] for n in range(0, len(text), 2)] for text in self.strips])


@dataclass
class Golden:
    renderer: int
    size: tuple[int, int]
    fps: Fraction
    duration: Fraction  # with the hold
    overrides: dict[str, str]
    physics: list[PhysicsSamples] = field(default_factory=list)  # for each part of a lesson
    fingerprints: list[Fingerprint] = field(default_factory=list)
    pictures: dict[int, bytes] = field(default_factory=dict)  # PNG files, by frame
    cues: GoldenCues | None = None  # unknown in format 1
    outline: GoldenOutline | None = None  # unknown in format 1, and optional in format 2
    sheet: ContactSheet | None = None

    def picture_like(self, frame: int) -> bytes | None:
        """A picture of that frame, or of one that looks the same."""
        wanted = self.fingerprints[frame].checksum
        return next(
            (png for n, png in self.pictures.items() if self.fingerprints[n].checksum == wanted), None
        )


def _picture_name(frame: int) -> str:
    return f"frame-{frame:04d}.png"


def _own_files(folder: Path) -> list[Path]:
    names = sorted(os.listdir(folder)) if folder.is_dir() else []
    return [folder / name for name in names if name in (INDEX, FRAMES, SHEET) or _PICTURE.fullmatch(name)]


def write_golden(golden: Golden, folder: Path) -> bool:
    """Replaces the files that differ, all or none, and says whether any did. Unknown files stay."""
    frames = "".join(_frame_lines(golden.fingerprints))
    files = {INDEX: (_json(_index(golden, frames)) + "\n").encode(errors="replace"), FRAMES: frames.encode()}
    files |= {_picture_name(frame): png for frame, png in golden.pictures.items()}
    if golden.sheet:
        files[SHEET] = golden.sheet.webp
    changed = [name for name, data in files.items() if not _has_content(folder / name, data)]
    stale = [file for file in _own_files(folder) if file.name not in files]
    if not (changed or stale):
        return False
    with scratch_beside(folder / INDEX) as scratch:
        for name in changed:
            (scratch / name).write_bytes(files[name])
        publish_all({scratch / name: folder / name for name in changed}, stale, scratch)
    return True


def _has_content(file: Path, data: bytes) -> bool:
    try:
        found = file.read_bytes()
    except OSError:
        return False
    return data == (found if file.suffix in (".png", ".webp") else found.replace(b"\r\n", b"\n"))


def _frame_lines(fingerprints: list[Fingerprint]) -> Iterator[str]:
    before = Fingerprint(-1, ("",) * 2 * STRIPS)
    for frame, now in enumerate(fingerprints):
        if now != before:
            strips = ("." if new == old else new for new, old in zip(now.strips, before.strips, strict=True))
            yield f"{frame} {now.checksum:08x} {''.join(strips)}\n"
        before = now


def _index(golden: Golden, frames: str) -> dict[str, Any]:
    return {
        "format": FORMAT if golden.cues else 1,
        "renderer": golden.renderer,
        "size": golden.size,
        "fps": str(golden.fps),
        "duration": str(golden.duration),
        "overrides": golden.overrides,
        "frames": len(golden.fingerprints),
        "frames_checksum": f"{zlib.crc32(frames.encode()):08x}",
        "pictures": sorted(golden.pictures),
        "physics": [
            {
                "frames": samples.frames,
                "variables": {
                    name: {"at": _row(series.at), "mean": _row(series.mean)}
                    for name, series in samples.variables.items()
                },
                "digests": samples.digests,
            }
            for samples in golden.physics
        ],
        **(_written_cues(golden.cues) if golden.cues else {}),
        **(_written_outline(golden, golden.outline) if golden.cues and golden.outline else {}),
    }


def _written_outline(golden: Golden, outline: GoldenOutline) -> dict[str, Any]:
    written: dict[str, Any] = {
        "scenes": list(map(_record, outline.scenes)),
        "sections": list(map(_record, outline.sections)),
        "simulations": [_record(samples.origin) for samples in golden.physics if samples.origin],
    }
    if sheet := golden.sheet:
        layout = {"frames": sheet.frames, "tile": sheet.tile, "columns": sheet.columns}
        written["sheet"] = layout | {"checksum": f"{zlib.crc32(sheet.webp):08x}"}
    return written


def _record(record: SimulationPlace | SceneInputs | GoldenSection) -> dict[str, Any]:
    """Without what is empty or 0. Times are exact fractions."""
    fields = record._asdict().items()
    return {key: str(value) if isinstance(value, Fraction) else value for key, value in fields if value}


def _written_cues(cues: GoldenCues) -> dict[str, Any]:
    def written(cue: GoldenCue) -> dict[str, Any]:
        return {
            key: value for key, value in cue._asdict().items() if value != GoldenCue._field_defaults.get(key)
        }

    return {"language": cues.language} | {key: list(map(written, getattr(cues, key))) for key in _CUE_LISTS}


def _row(numbers: list[float]) -> str:
    """Numbers as text, since JSON has no nan. A constant is written once."""
    words = [repr(number).removesuffix(".0") for number in numbers]
    return " ".join(words if len(set(words)) > 1 else words[:1])


def _json(value: Any, indent: str = "") -> str:
    """JSON with a line for each key, so that diffs read well."""
    inner = indent + "  "
    if value and isinstance(value, dict):
        lines = (f"{inner}{_json(key)}: {_json(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if value and isinstance(value, list) and isinstance(value[0], dict):
        return "[" + ", ".join(_json(item, indent) for item in value) + "]"
    return json.dumps(value, ensure_ascii=False)


def read_golden(folder: Path) -> Golden | None:
    """None if there is no golden. Every part is verified, so that damage is never taken for a change."""
    if not _own_files(folder):
        return None
    with _reading(folder / INDEX) as data:
        index = json.loads(data.decode("utf-8-sig"))
        if _whole(index["format"], 1) > FORMAT:
            message = f'"{folder}" has golden format {index["format"]}, and this animc reads up to {FORMAT}'
            raise RunError(message, hint="install a newer animc")
        width, height = (_whole(side, 1) for side in index["size"])
        fps, duration = (_fraction(index[key]) for key in ("fps", "duration"))
        golden = Golden(_whole(index["renderer"]), (width, height), fps, duration, dict(index["overrides"]))
        count, frames_checksum = _whole(index["frames"], 1, limits.FRAMES), int(index["frames_checksum"], 16)
        pictures = [_whole(frame, 0, count - 1) for frame in index["pictures"]]
        origins: list[SimulationPlace | None] = [None] * len(index["physics"])
        if "scenes" in index:
            origins = [_read_record(SimulationPlace, each) for each in index["simulations"]]
        golden.physics = [_samples(*pair) for pair in zip(index["physics"], origins, strict=True)]
        if index["format"] > 1:
            _require(isinstance(index["language"], str | None))
            golden.cues = GoldenCues(index["language"], *(list(map(_cue, index[key])) for key in _CUE_LISTS))
        if "scenes" in index:
            golden.outline = _outline(index, golden)
        if sheet := index.get("sheet"):
            sheet_checksum, (across, down) = int(sheet["checksum"], 16), sheet["tile"]
            tiles, tile = (
                [_whole(frame) for frame in sheet["frames"]],
                (_whole(across, 1, width), _whole(down, 1, height)),
            )
            golden.sheet = ContactSheet(tiles, tile, _whole(sheet["columns"], 1, len(tiles)), b"")
    if golden.sheet:
        with _reading(folder / SHEET) as data:
            _require(zlib.crc32(data) == sheet_checksum)
            golden.sheet.webp = data
    with _reading(folder / FRAMES) as data:
        lines = data.decode("utf-8-sig").split()
        frames = list(zip(lines[0::3], lines[1::3], lines[2::3], strict=True))
        _require(zlib.crc32("".join(" ".join(line) + "\n" for line in frames).encode()) == frames_checksum)
        golden.fingerprints = _fingerprints(frames, count)
    for frame in pictures:
        with _reading(folder / _picture_name(frame)) as data:
            _require(checksum(from_png(data, golden.size)) == golden.fingerprints[frame].checksum)
            golden.pictures[frame] = data
    return golden


@contextmanager
def _reading(file: Path) -> Iterator[bytes]:
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        raise DamagedGolden(f'the golden has lost "{file}"', hint=_RESTORE) from None
    except OSError as error:
        raise RunError(f'cannot read "{file}": {(error.strerror or "").lower()}') from error
    if data.startswith(b"version https://git-lfs."):
        hint = 'run "git lfs pull"; in GitHub Actions, give actions/checkout "lfs: true"'
        raise DamagedGolden(f'"{file}" is a Git LFS pointer, not the file itself', hint=hint)
    try:
        yield data
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError):
        cause, hint = "", _RESTORE
        if re.search(rb"^<<<<<<< ", data, re.MULTILINE):
            cause = " by an unresolved merge conflict"
        elif data.startswith((b"\x89PNG\n", b"\x89PNG\r\n\x1a\r\n", b"\x89PNG\r\r")):
            cause, hint = " by a change of line endings", f'put "*.png binary" in .gitattributes, then {hint}'
        raise DamagedGolden(f'"{file}" is damaged{cause}', hint=hint) from None


def _require(sound: object) -> None:
    if not sound:
        raise ValueError("not as it was written")


def _whole(value: Any, least: int = 0, most: int = 10**9) -> int:
    _require(type(value) is int and least <= value <= most)
    return value


def _fraction(text: str) -> Fraction:
    _require(re.fullmatch(r"[1-9][0-9]{0,40}(/[0-9]{1,40})?", text))
    return Fraction(text)


def _samples(part: dict[str, Any], origin: SimulationPlace | None) -> PhysicsSamples:
    frames = [_whole(frame) for frame in part["frames"]]
    _require(frames == sorted(set(frames)) and isinstance(part["digests"], str))
    _require((origin or frames[0] == 0) and frames[-1] <= limits.FRAMES)

    def row(text: str) -> list[float]:
        numbers = [float(word) for word in text.split()]
        _require(len(numbers) in (1, len(frames)))
        return numbers * (len(frames) // len(numbers))

    variables = {
        name: SampledSeries(row(rows["at"]), row(rows["mean"])) for name, rows in part["variables"].items()
    }
    return PhysicsSamples(frames, variables, part["digests"], origin)


def _time(text: str) -> Fraction:
    return _fraction(text) if text else Fraction(0)


def _text(text: Any) -> str:
    _require(isinstance(text, str))
    return text


def _read_record(kind: type[_Record], written: dict[str, Any]) -> _Record:
    def read(key: str) -> Any:
        if key in ("start", "end"):
            return _time(written.get(key, ""))
        if key in ("params", "settings", "written"):
            return {name: _text(value) for name, value in written.get(key, {}).items()}
        if key == "part":
            return tuple(map(_whole, written.get(key, ())))
        return _whole(written.get(key, 0)) if key == "step" else _text(written.get(key, ""))

    _require(set(written) <= set(kind._fields))
    return kind(*map(read, kind._fields))


def _outline(index: dict[str, Any], golden: Golden) -> GoldenOutline:
    scenes = [_read_record(SceneInputs, each) for each in index["scenes"]]
    sections = [_read_record(GoldenSection, each) for each in index["sections"]]
    outline = GoldenOutline(scenes, sections)
    _require(not scenes[0].part and all(each.kind in KINDS and each.length >= 0 for each in sections))
    _require([0, *(each.end for each in sections)] == [*(each.start for each in sections), golden.duration])
    parts = [each.part for each in sections] + [each.origin.part for each in golden.physics if each.origin]
    _require(set(parts) <= outline.starts.keys())
    return outline


def _cue(written: dict[str, Any]) -> GoldenCue:
    cue = GoldenCue(**written)
    _require(all(isinstance(text, str) for text in (cue.text, cue.voice, cue.sha256)))
    _require(all(map(math.isfinite, (cue.start, cue.end, cue.volume))))
    return cue


def _fingerprints(lines: list[tuple[str, str, str]], count: int) -> list[Fingerprint]:
    fingerprints: list[Fingerprint] = []
    strips = ("",) * 2 * STRIPS
    for frame, crc, sketch in lines:
        fingerprints += fingerprints[-1:] * (
            _whole(int(frame), len(fingerprints), count - 1) - len(fingerprints)
        )
        strips = tuple(
            old if new == "." else new for new, old in zip(_STRIP.findall(sketch), strips, strict=True)
        )
        _require(all(strips) and len(fingerprints) == int(frame))
        fingerprints.append(Fingerprint(int(crc, 16), strips))
    return fingerprints + [fingerprints[-1]] * (count - len(fingerprints))
