"""Arranges the cells and rules of a table, as a textbook does."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from animc.lazy_regex import regex
from animc.objects.text.rows import Cell, CellArrangement, CellSetter, PlacedCell
from animc.text import bidi
from animc.text.boxes import Glyph
from animc.text.numerals import separators_of
from animc.text.pieces import Maths, Words

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

# Lengths in em.
_COLUMN_GAP, _MARGIN = 1.5, 0.45
_ROW_GAP, _RULE_GAP = 0.3, 0.3
_OUTER_RULE, _INNER_RULE = 0.07, 0.04
_NARROWEST = 7.0  # of a column whose words wrap
_SHORT = 2.0  # words that are no wider are centred, as maths is

# A number with at most a power of ten and a unit. The group is all of it up to the end of its digits.
_NUMBER = regex(
    r"(?:[-+−±≈<>~\s$€£¥{]|\\(?:val|approx|pm)\b)*"
    r"(\d+(?:(?:[.,’\s]|\\,|\{,\})\d+)*)"
    r"(?:[\s}]*|[eE][-+−]?\d+|[\s}]*(?:[\s~%°×±]|\\(?:[,;: %]|times|cdot|pm|mathrm|text)|\^\{?\\circ).*)"
)
_UNIT_WORDS = 2
_GROUP_SPACE = r"(?:[’\s]|\\,)"


class _Column(NamedTuple):
    width: float
    blocks: list[TextBlock]
    lefts: list[float]  # from the left of the column


def arranged_table(
    rows: Sequence[Sequence[Cell]], setter: CellSetter, aligns: Sequence[str], longest: float | None
) -> CellArrangement:
    """The first row is that of the headings, and may be empty."""
    em, first = setter.size, 0 if rows[0] else 1
    mirrored = is_right_to_left(rows, setter.language)
    cells = list(zip(*rows[first:], strict=True))
    # Bold letters in maths would be vectors.
    bold = first == 0 and not any(isinstance(piece, Maths) for cell in rows[0] for piece in cell.pieces)

    def column(n: int, wrap: float | None = None) -> _Column:
        return _column(cells[n], first == 0, bold, setter, aligns[n % len(aligns)], mirrored, wrap)

    columns = [column(n) for n in range(len(cells))]
    spacing = (2 * _MARGIN + _COLUMN_GAP * (len(columns) - 1)) * em
    if longest is not None and (wrap := _wrap([own.width for own in columns], longest - spacing)):
        wrap = max(wrap, _NARROWEST * em)
        columns = [column(n, wrap) if own.width > wrap else own for n, own in enumerate(columns)]
    width = spacing + math.fsum(own.width for own in columns)
    lefts, x = [], _MARGIN * em
    for own in columns:
        lefts.append(width - x - own.width if mirrored else x)
        x += own.width + _COLUMN_GAP * em

    placed, rules = [], [(0.0, 0.0, width, _OUTER_RULE * em)]
    top = (_OUTER_RULE + _RULE_GAP) * em
    for place, row in enumerate(range(first, len(rows))):
        blocks = [own.blocks[place] for own in columns]
        baseline = top + max(block.baseline for block in blocks)
        bottom = baseline + max(block.height - block.baseline for block in blocks)
        for cell, block, own, left in zip(rows[row], blocks, columns, lefts, strict=True):
            placed.append(PlacedCell(row, cell, block, left + own.lefts[place], baseline - block.baseline))
        top = bottom + _ROW_GAP * em
        if row in (0, len(rows) - 1):
            rule_top = bottom + _RULE_GAP * em
            rules.append((0.0, rule_top, width, rule_top + (_OUTER_RULE if row else _INNER_RULE) * em))
            top = rules[-1][3] + _RULE_GAP * em
    return CellArrangement((width, rules[-1][3]), placed, rules)


def _wrap(widths: Sequence[float], room: float) -> float | None:
    """The width to which the widest columns must shrink, so that all fit. None if they do already."""
    for count, width in zip(range(len(widths), 0, -1), sorted(widths), strict=True):
        if width * count > room:
            return max(room / count, 1e-9)
        room -= width
    return None


def _column(
    cells: Sequence[Cell],
    headed: bool,
    bold: bool,
    setter: CellSetter,
    align: str,
    mirrored: bool,
    wrap: float | None,
) -> _Column:
    body = cells[headed:]
    ends = _integer_ends(body, setter.language) if align == "auto" else {}
    if 2 * len(ends) < sum(bool(cell.pieces) for cell in body):
        ends = {}
    if align == "auto":
        words = (cell for cell in body if any(isinstance(piece, Words) for piece in cell.pieces))
        is_prose = not ends and any(setter(cell).width > _SHORT * setter.size for cell in words)
        align = "center" if not is_prose else "right" if mirrored else "left"
    blocks = [
        setter(
            cell,
            align=align,
            max_width=None if n - headed in ends else wrap,
            **{"bold": True} if bold and not n else {},
        )
        for n, cell in enumerate(cells)
    ]
    marks = {n + headed: _x_after(blocks[n + headed], end) for n, end in ends.items()}
    before = max(marks.values(), default=0.0)
    numbers = before + max((blocks[n].width - x for n, x in marks.items()), default=0.0)
    width = max(numbers, *(block.width for block in blocks))
    share = {"left": 0.0, "center": 0.5, "right": 1.0}[align]
    lefts = [
        (width - numbers) / 2 + before - marks[n] if n in marks else share * (width - block.width)
        for n, block in enumerate(blocks)
    ]
    return _Column(width, blocks, lefts)


def _integer_ends(cells: Sequence[Cell], language: str | None) -> dict[int, int]:
    """For each cell that is a number, the offset of the last digit before its decimal sign.

    The language's mark for thousands is a decimal sign too, unless it could group thousands in every cell.
    """
    numbers = {n: found for n, cell in enumerate(cells) if (found := _number_in(cell))}
    group = re.escape(separators_of(language).group)
    grouped = re.compile(rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?!\d)|(?!.*{group})")
    is_group = all(grouped.match(digits.replace("{,}", ",")) for _, digits in numbers.values())
    marks = rf"{_GROUP_SPACE}|{group}|\{{{group}\}}" if is_group else _GROUP_SPACE
    whole = re.compile(rf"\d+(?:(?:{marks})\d{{3}}(?!\d))*")
    return {
        n: start + match.end() - 1 for n, (start, digits) in numbers.items() if (match := whole.match(digits))
    }


@lru_cache(maxsize=4096)
def _number_in(cell: Cell) -> tuple[int, str] | None:
    """The offset and the digits of the number that a cell is."""
    texts = [piece.latex if isinstance(piece, Maths) else piece.text for piece in cell.pieces]
    if not texts or not (found := _NUMBER.fullmatch(texts[0])):
        return None
    words = " ".join([texts[0][found.end(1) :], *texts[1:]])
    return (
        (found.start(1), found[1]) if len(re.findall(r"(?<!\S)[^\W\d]{2,}", words)) <= _UNIT_WORDS else None
    )


@lru_cache(maxsize=4096)
def _x_after(block: TextBlock, offset: int) -> float:
    """Where the cell of the digit at this offset of the first piece ends. It is the same for every digit."""
    for (piece, start, end), (ink, *_) in zip(block.sources, block.inks, strict=True):
        if piece == 0 and start <= offset < end and isinstance(ink.shape, Glyph):
            font, glyph = ink.shape
            return (ink.x + ink.scale * (font.advance(glyph) + font.digit_width) / 2) * block.size
    return block.width


def is_right_to_left(rows: Sequence[Sequence[Cell]], language: str | None) -> bool:
    """By the scene's language, or without one, by whether any heading or else most words run that way."""
    if language:
        return language.partition("-")[0] in bidi.LEFTWARD_LANGUAGES
    cells = rows[0] or [cell for row in rows for cell in row]
    words = "".join(piece.text for cell in cells for piece in cell.pieces if isinstance(piece, Words))
    classes = [] if words.isascii() else bidi.classes_of(words)
    return classes.count("R") + classes.count("AL") > classes.count("L")
