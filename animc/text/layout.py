"""Lays out words and formulas as a block of text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from animc.geometry.path import Affine, Box, Path
from animc.immutable import immutable
from animc.text import lists
from animc.text.boxes import Cluster, GlyphBox, Picture, arranged
from animc.text.characters import NEWLINE, as_drawn
from animc.text.errors import TextError
from animc.text.fonts import Family, font_for
from animc.text.outlines import bounds_of, detail_for, path_of
from animc.text.paragraph import (
    Paragraph,
    TextLine,
    has_leftward_letters,
    is_list_leftwards,
    lay_out_paragraph,
)
from animc.text.pieces import LineStart, Maths, SourceRange, Words

if TYPE_CHECKING:
    from animc.text.color.layers import LayerPaint
    from animc.text.source_map import SourceMap

__all__ = ["Maths", "SourceRange", "TextBlock", "TextError", "TextStyle", "Words", "lay_out"]

# A line's box in em, whatever it shows. Capitals are in its middle.
_ASCENT = 0.945
_DESCENT = 0.255
_LINE_GAP = 0.1
# Indices and accents may stick out of that box, so that "v_x" and "v_y" line up. Taller maths grows it.
_OVERHANG = 0.17
_FORMULA_MARGIN = 0.06
_KEPT_PARTS = 64  # outlines of parts of one block


@immutable()
class TextStyle:
    """How a whole block of text is set."""

    size: float  # of the em
    bold: bool = False
    font: bytes | None = None  # the content of a TTF, OTF or TTC file
    align: Literal["left", "center", "right", "auto"] = "auto"
    max_width: float | None = None
    language: str | None = None
    mono: bool = False
    color_emoji: bool = False  # also for those that the text fonts have


class TextBlock:
    """Laid-out text, in the units of its size. The origin is its top left corner, and y runs down."""

    def __init__(
        self,
        box: GlyphBox,
        size: float,
        baseline: float,
        cap_height: float,
        pieces: tuple[Words | Maths, ...],
        family: Family,
        paragraphs: list[Paragraph],
        items: tuple[tuple[int, ...], ...] = (),
    ) -> None:
        self.pieces = pieces
        self.items = items  # the clusters of each item of a Markdown list, without the items inside it
        self.width = box.width * size  # of the longest line
        self.height = box.depth * size
        self.baseline = baseline * size  # of the first line
        self.cap_height = cap_height * size
        self.size = size  # of the em
        self._family = family
        self._paragraphs = paragraphs
        self.inks: tuple[Cluster, ...] = box.clusters  # of each cluster, in em with y up
        self._path: tuple[int, Path] | None = None
        self._part_paths: dict[tuple[int, tuple[int, ...]], Path] = {}
        self._found: dict[str, list[tuple[int, ...]]] = {}
        self._cluster_paths: tuple[int, list[Path]] | None = None

    def path(self, zoom: float = 1.0) -> Path:
        """The outline, fine enough to be magnified by `zoom`."""
        detail = detail_for(abs(self.size * zoom))
        if self._path is None or self._path[0] != detail:
            inks = (ink for cluster in self.inks for ink in cluster)
            self._path = detail, path_of(inks, self.size, detail)
        return self._path[1]

    def letters(self, clusters: tuple[int, ...], zoom: float = 1.0) -> Path:
        """The outline of some of the clusters, without their pictures, in which no area is covered twice."""
        key = detail_for(abs(self.size * zoom)), clusters
        if key not in self._part_paths:
            if len(self._part_paths) >= _KEPT_PARTS:
                self._part_paths.clear()
            inks = (
                ink for index in clusters for ink in self.inks[index] if not isinstance(ink.shape, Picture)
            )
            self._part_paths[key] = path_of(inks, self.size, key[0])
        return self._part_paths[key]

    @cached_property
    def pictures(self) -> frozenset[int]:
        """The clusters that have colours of their own, such as emoji. Their outlines are silhouettes."""
        return frozenset(
            n for n, inks in enumerate(self.inks) for ink in inks if isinstance(ink.shape, Picture)
        )

    def layers(self, cluster: int, zoom: float = 1.0) -> Iterator[tuple[Path, LayerPaint, Affine]]:
        """Those of a cluster's pictures from the bottom up, each with the map from its em to the block."""
        for ink in self.inks[cluster]:
            if isinstance(ink.shape, Picture):
                em = ink.scale * self.size
                placement = Affine(em, 0, 0, -em, ink.x * self.size, -ink.y * self.size)
                for path, paint in ink.shape.painted(detail_for(abs(self.size * zoom))):
                    yield path, paint, placement

    def clusters(self, zoom: float = 1.0) -> list[Path]:
        """The visible characters in reading order, each in its place. Neighbours may overlap."""
        detail = detail_for(abs(self.size * zoom))
        if self._cluster_paths is None or self._cluster_paths[0] != detail:
            self._cluster_paths = detail, [path_of(inks, self.size, detail) for inks in self.inks]
        return list(self._cluster_paths[1])

    @cached_property
    def cluster_boxes(self) -> tuple[Box, ...]:
        """The bounds of the ink of each of `clusters`."""
        detail = detail_for(self.size)
        return tuple(bounds_of(inks, self.size, detail) for inks in self.inks)

    @cached_property
    def named_colors(self) -> dict[int, str]:
        r"""The colours that `\color` gives to clusters, by their indices, as they are written."""
        return {n: ink.color for n, inks in enumerate(self.inks) for ink in inks if ink.color is not None}

    @property
    def sources(self) -> tuple[SourceRange, ...]:
        r"""The part of `pieces` that each of `clusters` draws.

        What has no character of its own has the range of its cause: `\frac` for a bar, `\sin` for each of
        its letters, `\end{pmatrix}` for a bracket, the soft hyphen for a hyphen.
        """
        return self._source_map.ranges

    def find(self, text: str) -> list[tuple[int, ...]]:
        r"""For each place where this part of the source is drawn, the indices of its `clusters`.

        It matches whole words, whole numbers and whole LaTeX tokens, and ignores spaces, also those like
        `\,`. Letters in `\text` and `\mathrm` form words, and each Han or kana character is one. A match
        may run across pieces, with or without the dollars around maths.
        """
        if text not in self._found:
            self._found[text] = self._source_map.find(text)
        return list(self._found[text])

    @cached_property
    def _source_map(self) -> SourceMap:
        from animc.text.source_map import SourceMap

        return SourceMap(self.pieces, self._family, self._paragraphs)


@dataclass
class _Content:
    """One paragraph before it is laid out."""

    parts: list[str | GlyphBox] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)  # one for each part
    start: LineStart | None = None

    @property
    def words(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))


class _Row(NamedTuple):
    """A paragraph, with the bullet or number before it."""

    body: Paragraph
    start: LineStart | None = None
    marker: Paragraph | None = None
    indent: float = 0.0
    list_width: float | None = None  # of the whole list that it is in
    leftwards: bool | None = None  # the direction of that list, or else its own

    @property
    def width(self) -> float:
        return self.indent + max(line.width for line in self.body.lines)


@lru_cache(maxsize=512)
def lay_out(pieces: tuple[Words | Maths, ...], style: TextStyle) -> TextBlock:
    """Raises TextError. Only what cannot be divided, such as a formula, can exceed `max_width`."""
    language = re.sub("[^a-z0-9]", "-", (style.language or "").lower())
    family = Family(style.font, style.bold, style.mono, language, color_emoji=style.color_emoji)
    size = max(style.size, 0.0)
    max_width = style.max_width / size if style.max_width is not None and size else math.inf
    rows = _rows(_contents(pieces, family), family, max_width)
    width = max(row.width for row in rows)

    # A paragraph without letters, such as a formula, is aligned like the one before it.
    leftwards = next((row.leftwards for row in rows if row.leftwards is not None), False)
    parts: list[tuple[GlyphBox, float, float]] = []
    baselines, bottom, items, count = list[float](), -_LINE_GAP, dict[int, list[int]](), 0
    for row in rows:
        if row.leftwards is not None:
            leftwards = row.leftwards
        share = {"left": 0.0, "center": 0.5, "right": 1.0, "auto": float(leftwards)}[style.align]
        if row.start and baselines:
            bottom += lists.space_above(row.start)
        first = len(parts)
        for line in row.body.lines:
            baselines.append(bottom + _LINE_GAP + _room(_ASCENT, [box.height for box in line.formulas]))
            bottom = baselines[-1] + _room(_DESCENT, [box.depth for box in line.formulas])
            if row.marker and line is row.body.lines[0]:
                marker = row.marker.lines[0]
                left = _left_of(marker, row, row.indent - lists.MARKER_GAP - marker.width, width, share)
                parts += _placed(marker, left, -baselines[-1])
            parts += _placed(line, _left_of(line, row, row.indent, width, share), -baselines[-1])
        before, count = count, count + sum(len(box.clusters) for box, _, _ in parts[first:])
        if row.start and row.start.item is not None:
            items.setdefault(row.start.item, []).extend(range(before, count))
    capitals = font_for("H", family)
    cap_height = capitals.extents(capitals.glyph("H"))[3]
    box = arranged(width, parts)._replace(depth=bottom)
    paragraphs = [paragraph for row in rows for paragraph in (row.marker, row.body) if paragraph]
    listed = tuple(map(tuple, items.values()))
    return TextBlock(box, size, baselines[0], cap_height, pieces, family, paragraphs, listed)


def _placed(line: TextLine, left: float, y: float) -> list[tuple[GlyphBox, float, float]]:
    return [(unit.box, x + left, y) for unit, x in zip(line.units, line.places, strict=True)]


def _left_of(line: TextLine, row: _Row, indent: float, width: float, share: float) -> float:
    """A list is aligned as a whole, and its lines start at the side that it is read from."""
    if row.list_width is None:
        return share * (width - line.width)
    inside = row.list_width - indent - line.width if row.leftwards else indent
    return share * (width - row.list_width) + inside


def _room(usual: float, formulas: list[float]) -> float:
    """A line's ascent or descent: the usual one, unless a formula sticks out too far."""
    needed = max(formulas, default=0.0)
    return needed + _FORMULA_MARGIN if needed > usual + _OVERHANG else usual


def _rows(contents: list[_Content], family: Family, max_width: float) -> list[_Row]:
    rows: dict[int, _Row] = {}
    for lines in lists.lists_in([content.start for content in contents]):
        rows |= zip(lines, _list_rows([contents[n] for n in lines], family, max_width), strict=True)
    for n, content in enumerate(contents):
        if n not in rows:
            body = lay_out_paragraph(content.parts, family, max_width, content.families)
            marker = lay_out_paragraph([], family) if content.start else None
            rows[n] = _Row(body, content.start, marker, leftwards=body.right_to_left)
    return [rows[n] for n in range(len(contents))]


def _list_rows(contents: list[_Content], family: Family, max_width: float) -> list[_Row]:
    starts = [content.start for content in contents if content.start]
    leftwards = is_list_leftwards([content.words for content in contents], family)
    markers = [lay_out_paragraph([start.marker], family, base=int(leftwards)) for start in starts]
    indents = lists.indents(starts, [marker.lines[0].width for marker in markers])
    rows = []
    for content, marker, indent in zip(contents, markers, indents, strict=True):
        base = 1 if leftwards and has_leftward_letters(content.words) else None
        body = lay_out_paragraph(content.parts, family, max(max_width - indent, 1.0), content.families, base)
        rows.append(_Row(body, content.start, marker, indent, leftwards=leftwards))
    width = max(row.width for row in rows)
    return [row._replace(list_width=width) for row in rows]


def _contents(pieces: tuple[Words | Maths, ...], family: Family) -> list[_Content]:
    contents = [_Content()]
    for piece in pieces:
        own = replace(family, bold=True) if piece.bold else family
        if isinstance(piece, LineStart):
            contents[-1].start = piece
        elif isinstance(piece, Maths):
            from animc.text.maths.formula import typeset_formula

            contents[-1].parts.append(typeset_formula(as_drawn(piece.latex), own))
            contents[-1].families.append(family)
        else:
            if piece.italic or piece.code:
                own = replace(own, italic=piece.italic, code=piece.code)
            first, *others = NEWLINE.split(as_drawn(piece.text).replace("\t", " "))
            contents[-1].parts.append(first)
            contents[-1].families.append(own)
            contents += [_Content([text], [own]) for text in others]
    return contents
