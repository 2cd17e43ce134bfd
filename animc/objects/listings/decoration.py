"""A listing's syntax colours, its marker and its scroll bar."""

from __future__ import annotations

from functools import lru_cache

from animc import color
from animc.color import Rgba
from animc.geometry.outlines import rounded_rect
from animc.geometry.path import Affine, Path
from animc.objects.listings.scrolling import ListingWindow
from animc.objects.listings.source import PITCH
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode
from animc.scenegraph.transform import tolerance
from animc.schema.theme import Palette, legible_on, on_paper
from animc.text.code import Role

_BAR = 0.18  # em; the width of the marker's edge, and of the scroll bar
_MARKER_TINT = 0.16
_ACCENTS: dict[Role, int] = {"keyword": 0, "number": 1, "string": 2, "builtin": 3, "definition": 5}


@lru_cache(maxsize=16)
def palette_over(palette: Palette, cover: Rgba, is_own: bool) -> Palette:
    paper = color.mix(palette.paper, (*cover[:3], 1.0), cover[3])
    return on_paper(palette, paper) if is_own else palette._replace(paper=paper)


@lru_cache(maxsize=16)
def syntax_colors(palette: Palette) -> dict[Role, Rgba]:
    accents = {role: palette.accents[place % len(palette.accents)] for role, place in _ACCENTS.items()}
    return {role: legible_on(palette.paper, own) for role, own in accents.items()} | {
        "comment": palette.muted
    }


def marker_band(
    y: float, width: float, padding: float, affine: Affine, ink: Rgba, opacity: float
) -> SceneNode:
    top, bottom = y - PITCH / 2, y + PITCH / 2
    band = PathNode(
        Path.boxes((-padding, top, width + padding, bottom)), (*ink[:3], _MARKER_TINT), None, affine
    )
    edge = PathNode(Path.boxes((-padding, top, _BAR - padding, bottom)), ink, None, affine)
    return GroupNode((band, edge), name="marker", opacity=opacity, decoration=True)


def scroll_bar(window: ListingWindow, x: float, affine: Affine, ink: Rgba, opacity: float) -> SceneNode:
    height, count = window.rows * PITCH, window.last - window.first + 1
    length = min(max(height * window.rows / count, PITCH), height)
    y = length / 2 + (height - length) * (window.top - window.first) / (count - window.rows)
    path = rounded_rect(_BAR, length, _BAR / 2, _BAR / 2, tolerance(affine))
    return PathNode(
        path,
        ink,
        None,
        affine.after(Affine(dx=x, dy=y)),
        name="scroll bar",
        opacity=0.45 * opacity,
        decoration=True,
    )
