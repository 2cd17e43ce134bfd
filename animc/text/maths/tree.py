"""The parts of a parsed formula."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# TeX's classes of atom, which decide the spaces between neighbours.
Kind = Literal["ord", "op", "bin", "rel", "open", "close", "punct", "inner"]
DISPLAY, TEXT, SCRIPT, SCRIPT_SCRIPT = range(4)


@dataclass(frozen=True, kw_only=True)
class Node:
    kind: Kind = "ord"
    limits: bool | None = False  # whether scripts go above and below; None: in display style only


@dataclass(frozen=True)
class Symbol(Node):
    char: str


@dataclass(frozen=True)
class Row(Node):
    items: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Space(Node):
    width: float  # em


@dataclass(frozen=True)
class StyleChange(Node):
    level: int  # for the rest of the row


@dataclass(frozen=True)
class Delimiter(Node):
    char: str  # empty for none
    size: float | None = None  # em; None fits the rest of the row


@dataclass(frozen=True)
class Scripts(Node):
    base: Node
    below: Node | None
    above: Node | None


@dataclass(frozen=True)
class Fraction(Node):
    numerator: Node
    denominator: Node
    bar: bool = True


@dataclass(frozen=True)
class Root(Node):
    body: Node
    degree: Node | None


@dataclass(frozen=True)
class Accent(Node):
    body: Node
    char: str
    wide: bool = False
    below: bool = False


@dataclass(frozen=True)
class Marked(Node):
    body: Node
    mark: str  # the command's name: overline, boxed, cancel, phantom and the like


@dataclass(frozen=True)
class LongArrow(Node):
    char: str
    below: Node | None
    above: Node


@dataclass(frozen=True)
class Table(Node):
    rows: tuple[tuple[Node, ...], ...]
    align: str  # l, c or r for each column, repeating
    gaps: tuple[float, ...]  # em after each column, repeating
    level: int
    bars: tuple[int, ...] = ()  # the columns that have a line before them
    lines: tuple[int, ...] = ()  # the rows that have a line above them
    skips: tuple[float, ...] = ()  # extra em below each row


@dataclass(frozen=True)
class Value(Node):
    text: str
    first_digit: int  # how many live digits come before it in the formula


@dataclass(frozen=True)
class Text(Node):
    parts: tuple[str | Node, ...]
    bold: bool = False
    slanted: bool = False
    mono: bool = False
    sans: bool = False


def fenced(left: str, body: Node, right: str) -> Row:
    """The body between brackets that fit it."""
    return Row((Delimiter(left, kind="open"), body, Delimiter(right, kind="close")), kind="inner")
