"""The syntax tree of a LaTeX formula."""

from __future__ import annotations

from dataclasses import field, replace
from typing import Literal

from animc.immutable import immutable
from animc.text.boxes import Offsets

# TeX's classes of atom, which decide the spaces between neighbours.
AtomKind = Literal["ord", "op", "bin", "rel", "open", "close", "punct", "inner"]
DISPLAY, TEXT, SCRIPT, SCRIPT_SCRIPT = range(4)


@immutable(kw_only=True)
class MathsNode:
    """The base class of the parts of a formula."""

    kind: AtomKind = "ord"
    limits: bool | None = False  # whether scripts go above and below; None: in display style only
    # The LaTeX behind what the node itself draws, such as a fraction's bar. None leaves it to the parent.
    source: Offsets | None = field(default=None, compare=False)
    color: str | None = None  # of all in it that has none of its own


@immutable()
class Symbol(MathsNode):
    """One character."""

    char: str


@immutable()
class MathsRow(MathsNode):
    """Parts side by side."""

    items: tuple[MathsNode, ...] = ()


@immutable()
class ColoredRow(MathsRow):
    """Parts that are grouped only by their colour, and are spaced as if they were not."""


@immutable()
class Shifted(MathsNode):
    """A body that is scaled, and then raised."""

    body: MathsNode
    rise: float  # em
    scale: float = 1.0


@immutable()
class CancelledTo(MathsNode):
    """A body struck through by an arrow that points at a value."""

    body: MathsNode
    value: MathsNode


@immutable()
class MathsSpace(MathsNode):
    """A horizontal gap."""

    width: float  # em


@immutable()
class StyleChange(MathsNode):
    """A change of style for the rest of its row."""

    level: int


@immutable()
class Delimiter(MathsNode):
    """A bracket or a bar that can grow."""

    char: str  # empty for none
    size: float | None = None  # em; None fits the rest of the row


@immutable()
class Scripts(MathsNode):
    """A base with a subscript, a superscript or both."""

    base: MathsNode
    below: MathsNode | None
    above: MathsNode | None


@immutable()
class Fraction(MathsNode):
    """One part over another, with or without a bar."""

    numerator: MathsNode
    denominator: MathsNode
    bar: bool = True


@immutable()
class Root(MathsNode):
    """A radical."""

    body: MathsNode
    degree: MathsNode | None


@immutable()
class Accent(MathsNode):
    """A mark such as a hat or an arrow, over or under its body."""

    body: MathsNode
    char: str
    wide: bool = False
    below: bool = False


@immutable()
class Marked(MathsNode):
    """A body with a line or a frame."""

    body: MathsNode
    mark: str  # the command's name: overline, boxed, cancel, phantom and the like


@immutable()
class LongArrow(MathsNode):
    """An arrow that stretches to its labels."""

    char: str
    below: MathsNode | None
    above: MathsNode


@immutable()
class MathsTable(MathsNode):
    """Rows and columns: a matrix, cases or aligned equations."""

    rows: tuple[tuple[MathsNode, ...], ...]
    align: str  # l, c or r for each column, repeating
    gaps: tuple[float, ...]  # em after each column, repeating
    level: int
    bars: tuple[int, ...] = ()  # the columns that have a line before them
    lines: tuple[int, ...] = ()  # the rows that have a line above them
    skips: tuple[float, ...] = ()  # extra em below each row
    bar_sources: tuple[Offsets, ...] = ()
    line_sources: tuple[Offsets, ...] = ()
    tags: tuple[MathsNode, ...] = ()  # what stands to the right of each row, if any has a tag


@immutable()
class LiveValue(MathsNode):
    """A number that may change from frame to frame."""

    text: str
    start: int  # the offset of the text in the LaTeX


@immutable()
class MathsText(MathsNode):
    """Words inside a formula."""

    parts: tuple[str | MathsNode, ...]
    bold: bool = False
    slanted: bool = False
    mono: bool = False
    sans: bool = False
    # For each character of the parts, where a node counts as one. Without them, all have the node's source.
    sources: tuple[Offsets, ...] = ()


def fenced(
    left: str,
    body: MathsNode,
    right: str,
    left_source: Offsets | None = None,
    right_source: Offsets | None = None,
) -> MathsRow:
    """The body between brackets that fit it."""
    opening = Delimiter(left, kind="open", source=left_source)
    return MathsRow((opening, body, Delimiter(right, kind="close", source=right_source)), kind="inner")


def each_character(start: int, end: int) -> tuple[Offsets, ...]:
    return tuple((at, at + 1) for at in range(start, end))


def in_color(node: MathsNode, color: str | None) -> MathsNode:
    return node if color is None or node.color else replace(node, color=color)


def ungrouped(node: MathsNode, color: str | None = None) -> MathsNode:
    """What a pair of braces holds, so that they do not change its spacing."""
    if type(node) is not MathsRow or node.kind != "ord" or node.limits is not False:
        return in_color(node, color)
    items = tuple(in_color(item, node.color or color) for item in node.items if not _is_switch(item))
    if any(isinstance(item, StyleChange) for item in items):
        return in_color(node, color)
    return items[0] if len(items) == 1 else ColoredRow(items)


def _is_switch(node: MathsNode) -> bool:
    return isinstance(node, MathsSpace) and not node.width
