"""Signals: the values of keys as written (formula, list, keyframes or text), before names are resolved."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from animc.diagnostics import InputError, Span
from animc.expr.parser import Expr, parse
from animc.expr.times import match_time
from animc.expr.tokens import FormulaError
from animc.immutable import immutable
from animc.lazy_regex import regex

_CSS_VALUE = r"([-+]?[0-9.]+(?:%|deg|rad)?)"
_SPACED_COLOR = regex(
    rf"(rgba?|hsla?)\(\s*{_CSS_VALUE}\s+{_CSS_VALUE}\s+{_CSS_VALUE}\s*(?:/\s*{_CSS_VALUE}\s*)?\)"
)


def part_of(span: Span, text: str, start: int, end: int) -> Span:
    """The span of text[start:end] if the file holds the text verbatim, and otherwise the whole span."""
    if span.length != len(text):
        return _in_block(span, text, max(0, start), end) or span
    return Span(span.source, span.line, span.column + max(0, start), max(1, end - start))


def _in_block(span: Span, text: str, start: int, end: int) -> Span | None:
    """For the lines under YAML's `|`, which the file holds verbatim but for their indentation."""
    lines = span.source.lines
    if not (0 < span.line <= len(lines) and lines[span.line - 1][span.column - 1 : span.column] == "|"):
        return None
    first = text.rfind("\n", 0, start) + 1
    line, number = text[first:].partition("\n")[0], span.line + 1 + text.count("\n", 0, start)
    if not (line and number <= len(lines) and lines[number - 1].endswith(line)):
        return None
    column = len(lines[number - 1]) - len(line) + start - first + 1
    return Span(span.source, number, column, max(1, min(end, first + len(line)) - start))


@contextmanager
def located(text: str, span: Span) -> Iterator[None]:
    """Turns a FormulaError at an offset of the text into an InputError at its place in the file."""
    try:
        yield
    except FormulaError as error:
        raise InputError(error.message, part_of(span, text, error.start, error.end), error.hint) from None


class Formula(NamedTuple):
    """A parsed formula, with its text and its place in the file."""

    text: str
    span: Span
    tree: Expr

    @staticmethod
    def read(text: str, span: Span, may_be_time: bool = False) -> Formula:
        if may_be_time and (seconds := match_time(text)) is not None:
            return Formula(text, span, Expr("number", 0, len(text), float(seconds)))
        if len(text) < 80 and (spaced := _SPACED_COLOR.fullmatch(text)):
            text = f"{spaced[1]}({', '.join(filter(None, spaced.groups()[1:]))})"
        with located(text, span):
            return Formula(text, span, parse(text))


class Listed(NamedTuple):
    """A list in the file, each item a signal of its own."""

    items: tuple[Signal, ...]
    span: Span


class Keyframe(NamedTuple):
    time: Signal | None  # None for the end of a tween that runs to the end of the scene
    value: Signal
    ease: Formula | None  # shapes the segment that arrives here


class Keyframes(NamedTuple):
    keys: tuple[Keyframe, ...]
    span: Span
    over: Signal | None = None
    repeat: str | None = None
    last_is_duration: bool = False  # in a tween, the second time counts from the first


class Polar(NamedTuple):
    """A vector written as a speed and an angle."""

    speed: Signal
    angle: Signal
    span: Span


class WrittenGradient(NamedTuple):
    """A linear or radial colour gradient."""

    colors: tuple[Signal, ...]
    angle: Signal | None
    radial: bool
    span: Span


class Placeholder(NamedTuple):
    """A `{formula:format}` in a text."""

    formula: Formula
    format: str


@immutable()
class Latex:
    """A piece of maths in a text: LaTeX source, and the placeholders within it."""

    parts: tuple[str | Placeholder, ...]


class WrittenText(NamedTuple):
    """Text with its placeholders and maths picked out."""

    parts: tuple[str | Placeholder | Latex, ...]
    text: str
    span: Span
    markdown: bool = False


class Unreadable(NamedTuple):
    """Stands in for a signal that could not be read. Its error has been reported already."""

    span: Span


Signal = Formula | Listed | Keyframes | Polar | WrittenGradient | WrittenText | Unreadable
