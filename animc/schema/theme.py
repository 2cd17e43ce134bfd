"""Default colours, font and sizes."""

from __future__ import annotations

from typing import NamedTuple

from animc import color
from animc.color import Rgba
from animc.expr.signal import Signal
from animc.schema.forms import Choice, Flag, FontFile, Kind, Many, Named, Plain, SignalForm, Word
from animc.schema.keys import ColorKey, Key, NumberKey
from animc.schema.spec import Spec

_COLOR = SignalForm(Kind.COLOR, constant=True)
_SIZE = SignalForm(Kind.PIXELS, constant=True, positive=True)
FONT_SIZE_AT_720P = 30.0  # px
STROKE_WIDTH_AT_720P = 3.0  # px
_LEGIBLE = 4.5  # WCAG's least contrast for text
_VISIBLE = 3.0  # and for graphics and large text
_WHITE, _BLACK = (255.0, 255.0, 255.0, 1.0), (0.0, 0.0, 0.0, 1.0)


class ThemeSpec(Spec):
    """Changes to the light or the dark theme."""

    base = Key[str | None](
        Choice("light", "dark"), "The theme to start from; by default the one that suits the paper."
    )
    paper = ColorKey(_COLOR, "The background.")
    ink = ColorKey(_COLOR, "Text and lines.")
    muted = ColorKey(_COLOR, "Axes and other things that stand back.")
    grid = ColorKey(_COLOR, "Grid lines.")
    accents = Key[tuple[Signal, ...]](
        Many(_COLOR), "`accent1`, `accent2` and so on, which shapes take in turn."
    )
    colors = Key[tuple[tuple[Word, Signal], ...]](
        Named(_COLOR), "Words and pieces of maths, each with the colour that it has in every text."
    )
    color_emoji = Key[bool | None](
        Flag(),
        "Colours even the emoji that the text fonts have, such as 👍. By default if another is in colour.",
    )
    symbols = Key[str](Choice("iec", "ansi"), "The standard that the symbols of circuits follow.", "iec")
    dots = Key[bool](Flag(), "Whether moving dots show the current in circuits.", True)
    macros = Key[Word | None](Plain(), "LaTeX's `\\newcommand` and `\\sisetup`, for all maths.")
    font = Key[bytes | None](FontFile(), "A TTF or OTF file for all text.")
    scale = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, positive=True),
        "Multiplies the default sizes of text, lines, margins, arrowheads, springs and fields.",
    )
    font_size = NumberKey(_SIZE, "By default 30 at 720p or 720x1280, and in proportion at other sizes.")
    stroke_width = NumberKey(_SIZE, "By default 3 at 720p or 720x1280, and in proportion at other sizes.")


class Palette(NamedTuple):
    paper: Rgba
    ink: Rgba
    muted: Rgba
    grid: Rgba
    accents: tuple[Rgba, ...]

    def named(self) -> dict[str, Rgba]:
        accents = {
            f"accent{n + 1}": self.accents[n % len(self.accents)] for n in range(max(8, len(self.accents)))
        }
        return {"paper": self.paper, "ink": self.ink, "muted": self.muted, **accents}

    def ink_on(self, fill: Rgba) -> Rgba:
        """Its ink or its paper, whichever stands out more from that colour."""
        return max(self.ink, self.paper, key=lambda one: color.contrast(one, fill))


class Theme(NamedTuple):
    palette: Palette
    font: bytes | None
    font_size: float  # px
    stroke_width: float  # px
    unit: float  # what 1 px at 720p is at this design size


def _palette(paper: str, ink: str, muted: str, grid: str, accents: str) -> Palette:
    def read(code: str) -> Rgba:
        return color.parse_hex(f"#{code}") or _BLACK

    return Palette(read(paper), read(ink), read(muted), read(grid), tuple(map(read, accents.split())))


# The accents have Okabe and Ito's hues, shifted so that each shows on its paper and all stay apart
# with any kind of colour blindness.
PALETTES = {
    "light": _palette(
        "ffffff", "1c2430", "5b6675", "dfe3e9", "036baa c85302 04956b 583596 c28a00 e9679d 199dde 6b4a2b"
    ),
    "dark": _palette(
        "141a23", "eef2f7", "a3afbf", "2d3746", "54aae0 ff8b41 2ddbaf cfc5fb efe23f c986ae 3b7eef a17e5d"
    ),
}


def is_portrait(width: float, height: float) -> bool:
    """From 4:5 on. What is nearly square, such as 640x720 for half a slide, is not."""
    return 4 * height >= 5 * width


def unit_for(width: float, height: float, portrait: bool) -> float:
    """What 1 px is at this size, once it is fitted to a 720p screen in landscape or portrait."""
    return max(width / 720, height / 1280) if portrait else max(width / 1280, height / 720)


def base_for(paper: Rgba) -> str:
    return max(PALETTES, key=lambda name: color.contrast(PALETTES[name].ink, paper))


def on_paper(palette: Palette, paper: Rgba) -> Palette:
    """The palette with ink, axes, grid and accents that can be read on another paper."""
    if paper == palette.paper:
        return palette
    ink, extreme = palette.ink, max(_WHITE, _BLACK, key=lambda extreme: color.contrast(extreme, paper))
    if color.contrast(ink, paper) < _LEGIBLE:
        ink = PALETTES[base_for(paper)].ink
    if color.contrast(ink, paper) < _LEGIBLE:
        ink = extreme
    suited = palette if ink == palette.ink else PALETTES[base_for(paper)]
    accents = tuple(_tint(accent, extreme, paper, _VISIBLE) for accent in suited.accents)
    return Palette(paper, ink, _tint(paper, ink, paper, 5.5), _tint(paper, ink, paper, 1.4), accents)


def _tint(start: Rgba, goal: Rgba, paper: Rgba, contrast: float) -> Rgba:
    """The first colour on the way from one to another that has this contrast with the paper."""
    for step in range(50):
        r, g, b, _ = color.mix(start, goal, step / 50)
        mixed = float(round(r)), float(round(g)), float(round(b)), 1.0
        if color.contrast(mixed, paper) >= contrast:
            return mixed
    return goal


def legible_on(paper: Rgba, ink: Rgba) -> Rgba:
    """The colour, made just light or dark enough to be read as text on that paper."""
    extreme = max(_WHITE, _BLACK, key=lambda extreme: color.contrast(extreme, paper))
    return _tint(ink, extreme, paper, _LEGIBLE)
