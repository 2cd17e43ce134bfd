"""Default colours, font and sizes."""

from __future__ import annotations

from typing import NamedTuple

from animc import color
from animc.display import Rgba
from animc.scene.forms import Choice, FontFile, Key, Kind, Many, Spec, Valued
from animc.signals.signal import Signal

_COLOR = Valued(Kind.COLOR, constant=True)
_SIZE = Valued(Kind.PIXELS, constant=True, positive=True)
FONT_SIZE_AT_720P = 30.0  # px
STROKE_WIDTH_AT_720P = 3.0  # px
_LEGIBLE = 4.5  # WCAG's least contrast for text
_WHITE, _BLACK = (255.0, 255.0, 255.0, 1.0), (0.0, 0.0, 0.0, 1.0)


class ThemeSpec(Spec):
    """Changes to the light or the dark theme."""

    base = Key[str | None](
        Choice("light", "dark"), "The theme to start from; by default the one that suits the paper."
    )
    paper = Key[Signal | None](_COLOR, "The background.")
    ink = Key[Signal | None](_COLOR, "Text and lines.")
    muted = Key[Signal | None](_COLOR, "Axes and other things that stand back.")
    grid = Key[Signal | None](_COLOR, "Grid lines.")
    accents = Key[tuple[Signal, ...]](
        Many(_COLOR), "`accent1`, `accent2` and so on, which shapes take in turn."
    )
    font = Key[bytes | None](FontFile(), "A TTF or OTF file for all text.")
    font_size = Key[Signal | None](_SIZE, "By default 30 at 720p, and in proportion at other sizes.")
    stroke_width = Key[Signal | None](_SIZE, "By default 3 at 720p, and in proportion at other sizes.")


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


# The accents start from Okabe and Ito's colours, which stay apart with any kind of colour blindness.
PALETTES = {
    "light": _palette(
        "ffffff", "1c2430", "5b6675", "dfe3e9", "0072b2 d55e00 009e73 e69f00 cc79a7 56b4e9 5d3a9b 6b4a2b"
    ),
    "dark": _palette(
        "141a23", "eef2f7", "a3afbf", "2d3746", "56b4e9 ff8c42 2fc79b f0e442 e08fbe 3d7ff0 d9ccff b08968"
    ),
}


def base_for(paper: Rgba) -> str:
    return max(PALETTES, key=lambda name: color.contrast(PALETTES[name].ink, paper))


def on_paper(palette: Palette, paper: Rgba) -> Palette:
    """The palette with ink, axes and grid that can be read on another paper."""
    if paper == palette.paper:
        return palette
    ink = palette.ink
    if color.contrast(ink, paper) < _LEGIBLE:
        ink = PALETTES[base_for(paper)].ink
    if color.contrast(ink, paper) < _LEGIBLE:
        ink = max(_WHITE, _BLACK, key=lambda extreme: color.contrast(extreme, paper))
    return palette._replace(paper=paper, ink=ink, muted=_tint(paper, ink, 5.5), grid=_tint(paper, ink, 1.4))


def _tint(paper: Rgba, ink: Rgba, contrast: float) -> Rgba:
    """The faintest mix of ink into the paper that has this contrast."""
    mixes = (color.mix(paper, ink, step / 50) for step in range(50))
    r, g, b, _ = next((mix for mix in mixes if color.contrast(mix, paper) >= contrast), ink)
    return float(round(r)), float(round(g)), float(round(b)), 1.0
