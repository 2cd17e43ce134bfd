"""The input of text layout: pieces of words and of maths, and ranges in them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Words:
    """Plain text, which may hold newlines. Pad live numbers with U+2007, the space as wide as a digit."""

    text: str


@dataclass(frozen=True)
class Maths:
    r"""LaTeX without its dollars. `\val{-1.5}` holds a formatted value, which is cheap to change."""

    latex: str


class SourceRange(NamedTuple):
    """The characters from `start` up to `end` in the string of `pieces[piece]`, exactly as it was given."""

    piece: int
    start: int
    end: int
