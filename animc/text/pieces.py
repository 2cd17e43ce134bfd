"""The input of text layout: pieces of words and of maths, and ranges in them."""

from __future__ import annotations

from typing import ClassVar, NamedTuple

from animc.immutable import immutable
from animc.lazy_regex import regex


@immutable()
class Words:
    """Plain text, which may hold newlines. Pad live numbers with U+2007, the space as wide as a digit."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False


@immutable()
class LineStart(Words):
    """Sets a line of Markdown apart. Its text is the bullet or number, if it has one, and a newline."""

    depth: int = 0  # the number of lists around the line
    item: int | None = None  # the list item that the line belongs to, counted through the whole text
    after_blank: bool = False  # it follows an empty line

    @property
    def marker(self) -> str:
        return self.text[:-1]


@immutable()
class CodeWords(Words):
    """A line of source code. Its names are whole words, with their digits and underscores."""

    TOKEN: ClassVar = regex(r"(?s)\d+\.\d\w*|\w+|.")


@immutable()
class Maths:
    r"""LaTeX without its dollars. `\val{-1.5}` holds a formatted value, which is cheap to change."""

    latex: str
    bold: bool = False


class SourceRange(NamedTuple):
    """The characters from `start` up to `end` in the string of `pieces[piece]`, exactly as it was given."""

    piece: int
    start: int
    end: int
