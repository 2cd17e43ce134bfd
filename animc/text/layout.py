"""Lays out words and formulas as a block of text. This module is all that other packages need."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from animc.geometry.path import Path
from animc.text.boxes import Box, Cluster, arranged
from animc.text.characters import as_drawn
from animc.text.errors import TextError
from animc.text.fonts import Family, font_for
from animc.text.outlines import detail_for, path_of
from animc.text.paragraph import set_paragraph

__all__ = ["Maths", "TextBlock", "TextError", "TextStyle", "Words", "lay_out"]

# A line's box in em, whatever it shows. Capitals are in its middle.
_ASCENT = 0.945
_DESCENT = 0.255
_LINE_GAP = 0.1
# Indices and accents may stick out of that box, so that "v_x" and "v_y" line up. Taller maths grows it.
_OVERHANG = 0.17
_FORMULA_MARGIN = 0.06
_NEWLINE = re.compile("\r\n|[\n\r\x85\u2028\u2029]")


@dataclass(frozen=True)
class Words:
    """Plain text, which may hold newlines. Pad live numbers with U+2007, the space as wide as a digit."""

    text: str


@dataclass(frozen=True)
class Maths:
    r"""LaTeX without its dollars. `\val{-1.5}` holds a formatted value, which is cheap to change."""

    latex: str


@dataclass(frozen=True)
class TextStyle:
    size: float  # of the em
    bold: bool = False
    font: bytes | None = None  # the content of a TTF, OTF or TTC file
    align: Literal["left", "center", "right", "auto"] = "auto"
    max_width: float | None = None
    language: str | None = None
    mono: bool = False


class TextBlock:
    """Set text, in the units of its size. The origin is its top left corner, and y runs down."""

    def __init__(self, box: Box, size: float, baseline: float, cap_height: float) -> None:
        self.width = box.width * size  # of the longest line
        self.height = box.depth * size
        self.baseline = baseline * size  # of the first line
        self.cap_height = cap_height * size
        self._size = size
        self._clusters: tuple[Cluster, ...] = box.clusters
        self._path: tuple[int, Path] | None = None
        self._cluster_paths: tuple[int, list[Path]] | None = None

    def path(self, zoom: float = 1.0) -> Path:
        """The outline, fine enough to be magnified by `zoom`."""
        detail = detail_for(abs(self._size * zoom))
        if self._path is None or self._path[0] != detail:
            inks = (ink for cluster in self._clusters for ink in cluster)
            self._path = detail, path_of(inks, self._size, detail)
        return self._path[1]

    def clusters(self, zoom: float = 1.0) -> list[Path]:
        """The visible characters in reading order, each in its place. Neighbours may overlap."""
        detail = detail_for(abs(self._size * zoom))
        if self._cluster_paths is None or self._cluster_paths[0] != detail:
            self._cluster_paths = detail, [path_of(inks, self._size, detail) for inks in self._clusters]
        return list(self._cluster_paths[1])


@lru_cache(maxsize=512)
def lay_out(pieces: tuple[Words | Maths, ...], style: TextStyle) -> TextBlock:
    """Raises TextError. Only what cannot be divided, such as a formula, can exceed `max_width`."""
    language = re.sub("[^a-z0-9]", "-", (style.language or "").lower())
    family = Family(style.font, style.bold, style.mono, language)
    size = max(style.size, 0.0)
    max_width = style.max_width / size if style.max_width is not None and size else math.inf
    paragraphs = [set_paragraph(content, family, max_width) for content in _paragraphs(pieces, family)]
    width = max(line.width for paragraph in paragraphs for line in paragraph.lines)

    # A paragraph without letters, such as a formula, is aligned like the one before it.
    leftwards = next((p.right_to_left for p in paragraphs if p.right_to_left is not None), False)
    parts, baselines, bottom = [], [], -_LINE_GAP
    for paragraph in paragraphs:
        if paragraph.right_to_left is not None:
            leftwards = paragraph.right_to_left
        share = {"left": 0.0, "center": 0.5, "right": 1.0, "auto": float(leftwards)}[style.align]
        for line in paragraph.lines:
            baselines.append(bottom + _LINE_GAP + _room(_ASCENT, [box.height for box in line.formulas]))
            bottom = baselines[-1] + _room(_DESCENT, [box.depth for box in line.formulas])
            parts += [(box, x + share * (width - line.width), -baselines[-1]) for box, x in line.parts]
    capitals = font_for("H", family)
    cap_height = capitals.extents(capitals.glyph("H"))[3]
    return TextBlock(arranged(width, parts)._replace(depth=bottom), size, baselines[0], cap_height)


def _room(usual: float, formulas: list[float]) -> float:
    needed = max(formulas, default=0.0)
    return needed + _FORMULA_MARGIN if needed > usual + _OVERHANG else usual


def _paragraphs(pieces: tuple[Words | Maths, ...], family: Family) -> list[list[str | Box]]:
    paragraphs: list[list[str | Box]] = [[]]
    for piece in pieces:
        if isinstance(piece, Maths):
            from animc.text.maths.formula import set_formula

            paragraphs[-1].append(set_formula(as_drawn(piece.latex), family))
        else:
            first, *others = _NEWLINE.split(as_drawn(piece.text).replace("\t", " "))
            paragraphs[-1].append(first)
            paragraphs += [[text] for text in others]
    return paragraphs
