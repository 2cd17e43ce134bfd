"""The sheet of a scene with steps: the last picture of each slide above its words, on one page or several."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc import limits
from animc.encode.slide import is_right_to_left
from animc.evaluate.text_colors import cluster_colors
from animc.geometry.path import Affine
from animc.layout.text_placement import placed
from animc.raster.backdrop import LayeredFrame
from animc.raster.canvas import Canvas
from animc.render.contact_sheet import (
    INK,
    PAPER,
    centered_text,
    lay_out_title,
    paste_with_border,
    require_visible,
)
from animc.render.frame_pipeline import FramePipeline
from animc.render.renderable import Renderable
from animc.render.slides import SlideText, shared_slides, slide_spans, slide_texts
from animc.scenegraph.display_list import Item
from animc.scenegraph.emitter import emit
from animc.scenegraph.nodes import ClusterColors
from animc.schema.theme import legible_on
from animc.text.layout import TextBlock, TextStyle

if TYPE_CHECKING:
    from animc.compose.cues import Cue

_PAGE = 1.44  # A4's height over its width, within a printer's margins
_GREY = (104.0, 112.0, 126.0, 1.0)
_MOST_COLUMNS = 6  # that are chosen unasked, to fit one page
_LEADING = 0.25  # em between paragraphs


class _Paragraph(NamedTuple):
    block: TextBlock
    colors: ClusterColors | None
    scale: float  # below 1 for a formula that is wider than its column
    leftwards: bool


class _Cell(NamedTuple):
    number: int
    time: Fraction
    paragraphs: list[_Paragraph]


class Handout:
    """Lengths are in px. Unless it is `paged`, it is one page, as high as it needs to be."""

    def __init__(
        self,
        scene: Renderable,
        start: Fraction,
        end: Fraction,
        width: int,
        paged: bool,
        columns: int | None = None,
    ) -> None:
        spans = slide_spans(scene, start, end)
        self.count, self.notices = len(spans), shared_slides(scene, spans)
        self._scene, self._language = scene, scene.narration.language
        self._width, self._margin = width, width // 40
        self._times, self._texts = [span.rest for span in spans], slide_texts(scene, spans)
        said = [cue.text for text in self._texts for cue in text.cues] or [scene.title or ""]
        self._leftwards = 2 * sum(map(is_right_to_left, said)) > len(said)
        style = TextStyle(width / 36, True, align="center", max_width=0.9 * width, language=self._language)
        self._title = lay_out_title(scene.title, style) if scene.title else None
        self._top = self._margin + (math.ceil(self._title.height) + self._margin // 2 if self._title else 0)

        usual = 2 if scene.size[0] > scene.size[1] else 3
        if paged:
            self.size = width, round(width * _PAGE)
            self._arrange(columns or usual)
            self._pages = self._paginate()
        else:
            fewest = self.count if self.count < 4 else usual + (self.count > 4)
            for each in [columns] if columns else range(fewest, _MOST_COLUMNS + 1):
                self._arrange(each)
                self._pages = [list(self._rows())]
                self.size = width, self._top + sum(map(self._height, self._pages[0]))
                if self.size[1] <= limits.SIDE_PX:
                    break
        hint = "use a smaller --size" if paged else "write a .pdf, which has pages, or use --from and --to"
        limits.require_within(self.size[1], limits.SIDE_PX, "px on a side of the sheet", None, hint)

    def _arrange(self, columns: int) -> None:
        self._columns, self._gap = columns, self._width // (6 * max(columns, 5))
        self._across = (self._width - 2 * self._margin - (columns - 1) * self._gap) // columns
        require_visible(self._across)
        self._em = min(self._width / 54, self._across / 16)
        self._indent = self._em * (0.6 * len(str(self.count)) + 0.6)  # room for the number
        design = self._scene.size
        scale = min(self._across / design[0], self._width / design[1])
        self._picture = max(1, round(design[0] * scale)), max(1, round(design[1] * scale))

    def _rows(self) -> Iterator[list[_Cell]]:
        for first in range(0, self.count, self._columns):
            numbers = range(first, min(first + self._columns, self.count))
            yield [_Cell(n + 1, self._times[n], self._paragraphs(self._texts[n])) for n in numbers]

    def _paragraphs(self, text: SlideText) -> list[_Paragraph]:
        room = self._across - self._indent

        def paragraph(block: TextBlock, words: str, colors: ClusterColors | None = None) -> _Paragraph:
            return _Paragraph(block, colors, min(1, room / max(block.width, 1)), is_right_to_left(words))

        style = TextStyle(self._em, True, max_width=room, language=self._language)
        found = [paragraph(lay_out_title(text.heading, style), text.heading)] if text.heading else []
        for cue in text.cues:
            block = cue.filler.lay_out(cue.template, cue.pieces, size=self._em, max_width=room)
            found.append(paragraph(block, cue.text, _colors(cue, block)))
        return found

    def _depth(self, paragraph: _Paragraph) -> float:
        return (paragraph.block.height + _LEADING * self._em) * paragraph.scale

    def _height(self, row: list[_Cell]) -> int:
        words = max(math.fsum(map(self._depth, cell.paragraphs)) for cell in row)
        return self._picture[1] + math.ceil(max(words, 1.4 * self._em) + 1.2 * self._em)

    def _paginate(self) -> list[list[list[_Cell]]]:
        pages: list[list[list[_Cell]]] = [[]]
        y, bottom = self._top, self.size[1] - self._margin // 2
        for row in self._rows():
            if pages[-1] and y + self._height(row) > bottom:
                pages.append([])
                y = self._margin
            if y + self._height(row) > bottom:  # Its words fill more than a page.
                row = [self._shrunk(cell, bottom - y - self._picture[1] - 2 * self._em) for cell in row]
            pages[-1].append(row)
            y += self._height(row)
        return pages

    def _shrunk(self, cell: _Cell, room: float) -> _Cell:
        share = room / max(room, math.fsum(map(self._depth, cell.paragraphs)))
        return cell._replace(paragraphs=[each._replace(scale=each.scale * share) for each in cell.paragraphs])

    def pages(self) -> Iterator[np.ndarray]:
        """Each is drawn when it is asked for. The pictures have no captions, as those stand below them."""
        draw = FramePipeline(self._scene.display_lists(self._picture, True))
        across, down = self._picture
        for number, rows in enumerate(self._pages):
            items: list[Item] = []
            if self._title and not number:
                items.append(centered_text(self._title, self._width / 2, self._margin))
            if len(self._pages) > 1:
                folio = lay_out_title(f"{number + 1} / {len(self._pages)}", TextStyle(self._width / 70))
                items += emit(placed(folio, (self._width / 2, self.size[1]), _GREY, "bottom"))
            y, pictures = self._margin if number else self._top, []
            for row in rows:
                for column, cell in enumerate(row):
                    place = self._columns - 1 - column if self._leftwards else column
                    x = self._margin + place * (self._across + self._gap)
                    pictures.append((cell.time, x + (self._across - across) // 2, y))
                    items += self._words(cell, x, y + down + self._em / 3)
                y += self._height(row)
            page = Canvas().draw(LayeredFrame(self.size, PAPER, (), tuple(items))).copy()
            for time, x, y in pictures:
                paste_with_border(page, draw(min(time, self._scene.duration)), x, y)
            yield page

    def _words(self, cell: _Cell, x: float, y: float) -> Iterator[Item]:
        left, right = x, x + self._across
        numeral = lay_out_title(str(cell.number), TextStyle(self._em, True))
        # On the first line's baseline, which a tall formula lowers.
        top = y + next((each.block.baseline * each.scale - numeral.baseline for each in cell.paragraphs), 0)
        top = max(y, top)
        if self._leftwards:
            yield from emit(placed(numeral, (right, top), _GREY, "top_right"))
            right -= self._indent
        else:
            yield from emit(placed(numeral, (left, top), _GREY, "top_left"))
            left += self._indent
        for each in cell.paragraphs:
            edge, anchor = (right, "top_right") if each.leftwards or self._leftwards else (left, "top_left")
            to_page = Affine(each.scale, 0, 0, each.scale, edge, y)
            yield from emit(placed(each.block, (0, 0), INK, anchor, to_page, colors=each.colors))
            y += self._depth(each)


def _colors(cue: Cue, block: TextBlock) -> ClusterColors | None:
    """The page is white in any theme, so colours are darkened until they can be read on it."""
    colors = cluster_colors(cue.scene, block)
    legible = {color: legible_on(PAPER, color) for color in set(colors or ()) if color}
    return colors and tuple(color and legible[color] for color in colors)
