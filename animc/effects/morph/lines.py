"""Pairs the lines of a listing before an edit with those after it."""

from __future__ import annotations

from collections.abc import Hashable
from difflib import SequenceMatcher
from functools import lru_cache

_Lines = tuple[tuple[Hashable, ...], ...]  # each as its tokens
_ALIKE = 0.55  # the share of their tokens that two lines must have in common to count as one, edited


@lru_cache(maxsize=16)
def paired_lines(before: _Lines, after: _Lines) -> list[tuple[int, int]]:
    """First the lines that stay in order, then those that have moved or been edited, the most alike first."""
    ones, others = ([n for n, line in enumerate(lines) if line] for lines in (before, after))
    matcher = SequenceMatcher(None, [before[n] for n in ones], [after[n] for n in others], autojunk=False)
    pairs = {ones[i + n]: others[j + n] for i, j, size in matcher.get_matching_blocks() for n in range(size)}
    free = set(others) - set(pairs.values())
    candidates = sorted(
        (-SequenceMatcher(None, before[i], after[j], autojunk=False).ratio(), abs(i - j), i, j)
        for i in ones
        if i not in pairs
        for j in free
    )
    for negative_likeness, _, i, j in candidates:
        if -negative_likeness >= _ALIKE and i not in pairs and j in free:
            pairs[i] = j
            free.remove(j)
    return sorted(pairs.items())
