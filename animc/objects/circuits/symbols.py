"""The symbols of circuit parts, in px at 720p. x runs from `from` to `to`, and y away from the circuit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from animc import portable_math
from animc.geometry import outlines
from animc.geometry.path import Path

RADIUS = 27.0  # of a lamp, a meter or an alternating source
_FLATNESS = 0.01
_CLOSED, _OPEN = math.radians(8), math.radians(32)  # of a switch's lever


@dataclass(frozen=True, eq=False)
class CircuitSymbol:
    half: float  # where the leads end
    reach: float  # how far it stands out sideways
    lines: tuple[Path, ...] = ()
    heavy: tuple[Path, ...] = ()  # lines that are thicker
    solid: tuple[Path, ...] = ()
    upright: tuple[
        tuple[Path, tuple[float, float]], ...
    ] = ()  # thin signs that never turn, with their places
    letter: str = ""


def _line(*points: tuple[float, float]) -> Path:
    return Path.polyline(np.array(points, float))


def _polygon(*points: tuple[float, float]) -> Path:
    return Path.polygon(np.array(points, float))


def disc(radius: float, x: float = 0.0) -> Path:
    return Path.polygon(outlines.ellipse(radius, radius, _FLATNESS).points + np.array([x, 0.0]), simple=True)


_RING = disc(RADIUS)
_PLUS = Path.joined([_line((-6, 0), (6, 0)), _line((0, -6), (0, 6))])


def _resistor(ansi: bool) -> CircuitSymbol:
    if not ansi:
        return CircuitSymbol(42, 15, (_polygon((-42, -15), (42, -15), (42, 15), (-42, 15)),))
    teeth = ((-35.0 + 14 * n, 14.0 * (-1) ** n) for n in range(6))
    return CircuitSymbol(42, 14, (_line((-42, 0), *teeth, (42, 0)),))


def _looped(half: float, turns: int, lean: float, height: float) -> Path:
    """A coil seen from the side, whose ends are level with the leads."""
    angle = np.arange(32 * turns - 15) * (math.tau / 32)
    sin, cos = portable_math.sincos(angle)
    x = -half + lean * (1 - cos) + (2 * half - 2 * lean) * angle / angle[-1]
    return Path.polyline(np.stack([x, height * sin * np.where(sin < 0, 0.6, 1.0)], axis=1))


def _inductor(ansi: bool) -> CircuitSymbol:
    if ansi:
        return CircuitSymbol(46, 19, (_looped(46, 4, 11, 19),))
    arcs = [outlines.arc(12, 14, math.pi, 0, _FLATNESS)[:-1] + np.array([24 * n - 36, 0]) for n in range(4)]
    return CircuitSymbol(48, 14, (Path.polyline(np.concatenate([*arcs, [(48, 0)]])),))


def _lamp(ansi: bool) -> CircuitSymbol:
    if ansi:
        filament = np.concatenate([[(-RADIUS, 0)], _looped(15, 2, 8, 13).points, [(RADIUS, 0)]])
        return CircuitSymbol(RADIUS, RADIUS, (_RING, Path.polyline(filament)))
    d = RADIUS * math.sqrt(0.5)
    return CircuitSymbol(RADIUS, RADIUS, (_RING, _line((-d, -d), (d, d)), _line((-d, d), (d, -d))))


def _diode(ansi: bool) -> CircuitSymbol:
    triangle, bar = _polygon((-18, -19), (16, 0), (-18, 19)), _line((18, -19), (18, 19))
    if ansi:
        return CircuitSymbol(18, 19, (triangle, bar), solid=(triangle,))
    return CircuitSymbol(18, 19, (triangle, bar, _line((-18, 0), (18, 0))))


@lru_cache(maxsize=64)
def switch(opening: float) -> CircuitSymbol:
    """`opening` is 0 where it is closed, and 1 where it is wide open."""
    sin, cos = portable_math.sincos(_CLOSED + opening * (_OPEN - _CLOSED))
    lever = _line((-26 + 6 * cos, 6 * sin), (-26 + 60 * cos, 60 * sin))
    return CircuitSymbol(32, 30, (disc(6, -26), disc(6, 26)), heavy=(lever,))


@cache
def symbol_of(kind: str, ansi: bool) -> CircuitSymbol:
    """Besides the types, `kind` may be "alternating"."""
    match kind:
        case "battery":
            plates = (_line((8, -30), (8, 30)),), (_line((-8, -14), (-8, 14)),)
            return CircuitSymbol(8, 30, *plates, upright=((_PLUS, (24, -22)),))
        case "alternating":
            x = np.arange(-16, 17) / 16
            wave = Path.polyline(np.stack([15 * x, 8 * portable_math.sin(math.pi * x)], axis=1))
            return CircuitSymbol(RADIUS, RADIUS, (_RING,), upright=((wave, (0, 0)),))
        case "capacitor":
            return CircuitSymbol(8, 28, heavy=(_line((-8, -27), (-8, 27)), _line((8, -27), (8, 27))))
        case "ammeter" | "voltmeter":
            return CircuitSymbol(RADIUS, RADIUS, (_RING,), letter=kind[0].upper())
    return {"resistor": _resistor, "inductor": _inductor, "lamp": _lamp, "diode": _diode}[kind](ansi)
