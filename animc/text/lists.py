"""The measures of Markdown lists, in em: indents, and the space between items."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from animc.text.pieces import LineStart

MARKER_GAP = 0.45  # between a bullet or number and its item
_ITEM_SPACE = 0.3
_NESTED_ITEM_SPACE = 0.15
_BLANK_SPACE = 0.6  # for an empty line


def lists_in(starts: Sequence[LineStart | None]) -> list[list[int]]:
    """The indices of the lines of each list, with the lists inside it."""
    runs = groupby(range(len(starts)), lambda n: bool((start := starts[n]) and start.depth))
    return [list(lines) for is_list, lines in runs if is_list]


def indents(starts: Sequence[LineStart], marker_widths: Sequence[float]) -> list[float]:
    """For the lines of one list. Items of one depth and kind line up, however wide their numbers are."""
    columns: dict[tuple[int, bool], float] = {}
    for start, width in zip(starts, marker_widths, strict=True):
        columns[_kind(start)] = max(columns.get(_kind(start), 0.0), width + MARKER_GAP)
    found: list[float] = []
    around = {0: 0.0}  # the indent of the latest item at each depth
    for start in starts:
        if start.marker:
            around[start.depth] = around[start.depth - 1] + columns[_kind(start)]
        found.append(around[start.depth])
    return found


def _kind(start: LineStart) -> tuple[int, bool]:
    return start.depth, start.marker[:1].isdigit()


def space_above(start: LineStart) -> float:
    if start.after_blank:
        return _BLANK_SPACE
    return 0.0 if not start.marker else _ITEM_SPACE if start.depth == 1 else _NESTED_ITEM_SPACE
