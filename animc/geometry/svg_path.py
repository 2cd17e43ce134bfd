"""Parses SVG path data (the `d` attribute), and flattens its curves as finely as a drawing needs."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from animc.geometry.path import Path
from animc.portable_math import asin, hypot, sin, sincos

Point = tuple[float, float]

MAX_STEPS = 1024  # for one curve
MAX_POINTS = 100_000  # shared by a path's curves; every segment keeps its end point besides

_LARGEST = 1e15  # keeps every product of coordinates finite
_PARAMETERS = {
    "M": "x y",
    "L": "x y",
    "H": "x",
    "V": "y",
    "C": "x1 y1 x2 y2 x y",
    "S": "x2 y2 x y",
    "Q": "x1 y1 x y",
    "T": "x y",
    "A": "rx ry rotation large-arc sweep x y",
    "Z": "",
}
_COMMAND = re.compile(r"[MLHVCSQTAZmlhvcsqtaz]")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_FLAG = re.compile(r"[01]")
_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"\s*,?\s*")


class SvgPathError(ValueError):
    """A mistake in path data, `offset` characters from its start."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message, offset)
        self.message, self.offset = message, offset

    def __str__(self) -> str:
        return self.message


# Every segment has an `end`, and `bend`: the largest second derivative along it, for a parameter from 0 to 1.
# Chords at n even steps then stray from it by at most bend / (8 n²).


class _Line(NamedTuple):
    end: Point
    bend: float = 0.0


class BezierSegment(NamedTuple):
    controls: tuple[Point, ...]  # both ends included

    @property
    def end(self) -> Point:
        return self.controls[-1]

    @property
    def bend(self) -> float:
        degree = len(self.controls) - 1
        triples = zip(self.controls, self.controls[1:], self.controls[2:], strict=False)
        kink = max(hypot(a[0] - 2 * b[0] + c[0], a[1] - 2 * b[1] + c[1]) for a, b, c in triples)
        return degree * (degree - 1) * kink

    def at(self, along: np.ndarray) -> np.ndarray:
        points = np.array(self.controls)[:, None, :]
        while len(points) > 1:  # de Casteljau's construction
            points = points[:-1] + (points[1:] - points[:-1]) * along
        return points[0]


class ArcSegment(NamedTuple):
    start: Point
    end: Point
    outward: Point  # from the centre to the start
    onward: Point  # from the centre to the point a quarter turn on
    sweep: float  # radians
    bend: float

    def at(self, along: np.ndarray) -> np.ndarray:
        # Measured from the start, so that a huge radius loses no precision.
        half_sine = sin(along * (self.sweep / 2))
        return self.start + sin(along * self.sweep) * self.onward - 2 * half_sine * half_sine * self.outward


_Segment = _Line | BezierSegment | ArcSegment


class _Subpath(NamedTuple):
    start: Point
    segments: tuple[_Segment, ...]
    closed: bool


@dataclass(frozen=True)
class SvgPath:
    subpaths: tuple[_Subpath, ...]

    def flattened(self, tolerance: float) -> Path:
        """Straight edges within `tolerance` of the curves, as far as MAX_STEPS and MAX_POINTS allow."""
        wanted = [[_steps(segment.bend, tolerance) for segment in sub.segments] for sub in self.subpaths]
        demand = max(MAX_POINTS, sum(map(sum, wanted)))
        contours = [
            _contour(subpath, [count * MAX_POINTS // demand for count in counts])
            for subpath, counts in zip(self.subpaths, wanted, strict=True)
        ]
        return Path.joined(contours)

    def stretches(self) -> Iterator[list[tuple[Point, Point, Callable[[np.ndarray], np.ndarray] | None]]]:
        """For each subpath, the ends of each segment. A curved one also gives its x and y from 0 to 1."""
        for start, segments, closed in self.subpaths:
            whole = (*segments, _Line(start)) if closed else segments
            starts = (start, *(segment.end for segment in whole))
            yield [
                (first, segment.end, None if isinstance(segment, _Line) else partial(_traced, segment))
                for first, segment in zip(starts, whole, strict=False)
            ]


def _traced(segment: BezierSegment | ArcSegment, along: np.ndarray) -> np.ndarray:
    return segment.at(along[:, None]).T


def _steps(bend: float, tolerance: float) -> int:
    if bend == 0.0:
        return 0
    if bend < 8 * tolerance * MAX_STEPS * MAX_STEPS:
        return math.ceil(math.sqrt(bend / (8 * tolerance)))
    return MAX_STEPS


def _contour(subpath: _Subpath, steps: list[int]) -> Path:
    pieces = [np.array([subpath.start])]
    for segment, count in zip(subpath.segments, steps, strict=True):
        if count > 1 and not isinstance(segment, _Line):
            pieces.append(segment.at(np.arange(1, count)[:, None] / count))
        pieces.append(np.array([segment.end]))
    points = np.concatenate(pieces)
    if not subpath.closed:
        return Path.polyline(points)
    # Relative steps seldom return exactly to the start, and a sliver of an edge spoils a stroke's corner.
    repeats_start = len(points) > 1 and np.abs(points[-1] - points[0]).max() <= 1e-12 * np.abs(points).max()
    return Path.polygon(points[:-1] if repeats_start else points)


def parse(d: str) -> SvgPath:
    """Read path data, or raise SvgPathError."""
    reader, pen = _Reader(d), _Pen()
    if reader.peek() not in ("M", "m"):
        raise SvgPathError("a path starts with M and a point, as in 'M 0 0 L 10 5'", reader.offset)
    while reader.peek():
        command = reader.command()
        pen.draw(command, reader.arguments(command))
        while command not in "Zz" and reader.at_number():
            command = {"M": "L", "m": "l"}.get(command, command)
            pen.draw(command, reader.arguments(command))
    pen.lift(closed=False)
    return SvgPath(tuple(pen.subpaths))


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.offset = text, 0
        self._take(_SPACE)

    def peek(self) -> str:
        return self.text[self.offset : self.offset + 1]

    def at_number(self) -> bool:
        return _NUMBER.match(self.text, self.offset) is not None

    def command(self) -> str:
        letter = self._take(_COMMAND)
        if not letter:
            raise self._expected(f"a path command ({' '.join(_PARAMETERS)})")
        self._take(_SPACE)
        return letter

    def arguments(self, command: str) -> list[float]:
        names, values = _PARAMETERS[command.upper()], []
        for name in names.split():
            start, is_flag = self.offset, name in ("large-arc", "sweep")
            digits = self._take(_FLAG if is_flag else _NUMBER)
            if not digits:
                raise self._expected(
                    f"{'0 or 1' if is_flag else 'a number'} for {name} in '{command} {names}'"
                )
            if abs(float(digits)) > _LARGEST:
                raise SvgPathError("this number is too large for a path; the limit is 1e15", start)
            values.append(float(digits))
            self._take(_SEPARATOR)
        return values

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.offset)
        taken = match.group() if match else ""
        self.offset += len(taken)
        return taken

    def _expected(self, what: str) -> SvgPathError:
        found = f"found {self.peek()!r}" if self.peek() else "the path ends"
        return SvgPathError(f"expected {what}, but {found}", self.offset)


class _Pen:
    """Turns commands into subpaths in absolute coordinates."""

    def __init__(self) -> None:
        self.subpaths: list[_Subpath] = []
        self.segments: list[_Segment] = []
        self.start: Point = (0.0, 0.0)

    @property
    def position(self) -> Point:
        return self.segments[-1].end if self.segments else self.start

    def lift(self, closed: bool) -> None:
        if self.segments:
            self.subpaths.append(_Subpath(self.start, tuple(self.segments), closed))
        self.segments = []

    def draw(self, command: str, values: list[float]) -> None:
        here, kind = self.position, command.upper()
        x, y = here if command.islower() else (0.0, 0.0)
        pairs = values[5:] if kind == "A" else values
        points = [(x + dx, y + dy) for dx, dy in zip(pairs[::2], pairs[1::2], strict=False)]
        match kind:
            case "M":
                self.lift(closed=False)
                self.start = points[0]
            case "Z":
                self.lift(closed=True)
            case "L":
                self.segments.append(_Line(points[0]))
            case "H":
                self.segments.append(_Line((x + values[0], here[1])))
            case "V":
                self.segments.append(_Line((here[0], y + values[0])))
            case "C" | "Q":
                self.segments.append(BezierSegment((here, *points)))
            case "S" | "T":
                self.segments.append(BezierSegment((here, self._mirrored_control(len(points) + 1), *points)))
            case "A":
                self.segments.append(_arc(here, points[0], *values[:5]))

    def _mirrored_control(self, degree: int) -> Point:
        """The control point that carries on smoothly from a curve of the same degree."""
        x, y = self.position
        last = self.segments[-1] if self.segments else None
        if isinstance(last, BezierSegment) and len(last.controls) == degree + 1:
            return 2 * x - last.controls[-2][0], 2 * y - last.controls[-2][1]
        return x, y


def _arc(
    start: Point, end: Point, rx: float, ry: float, degrees: float, large: float, sweep: float
) -> _Segment:
    """An arc from its ends, worked out in the frame where its ellipse is the unit circle."""
    rx, ry = abs(rx), abs(ry)
    dx, dy = (start[0] - end[0]) / 2, (start[1] - end[1]) / 2
    if min(rx, ry, hypot(dx, dy)) < 1 / _LARGEST:
        return _Line(end)
    sine, cosine = sincos(degrees % 360 * (math.pi / 180))
    u, v = (cosine * dx + sine * dy) / rx, (cosine * dy - sine * dx) / ry
    half_chord = hypot(u, v)
    if half_chord > 1.0:  # radii too small to span the ends grow until they do
        rx, ry, u, v, half_chord = rx * half_chord, ry * half_chord, u / half_chord, v / half_chord, 1.0
    to_centre = math.sqrt(1.0 - half_chord * half_chord) / half_chord * (1 if large != sweep else -1)
    u, v = u - to_centre * v, v + to_centre * u
    angle = math.tau - 2 * asin(half_chord) if large else 2 * asin(half_chord)

    def on_ellipse(u: float, v: float) -> Point:
        return cosine * rx * u - sine * ry * v, sine * rx * u + cosine * ry * v

    bend = max(rx, ry) * angle * angle
    return ArcSegment(start, end, on_ellipse(u, v), on_ellipse(-v, u), angle if sweep else -angle, bend)
