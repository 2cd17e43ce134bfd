"""Signals as written: a formula, a list, keyframes or text, with names not yet looked up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from animc.diagnostics import InputError, Span
from animc.expr.parser import Expr, parse
from animc.expr.times import match_time
from animc.expr.tokens import FormulaError

_CSS_VALUE = r"([-+]?[0-9.]+(?:%|deg|rad)?)"
_SPACED_COLOR = re.compile(
    rf"(rgba?|hsla?)\(\s*{_CSS_VALUE}\s+{_CSS_VALUE}\s+{_CSS_VALUE}\s*(?:/\s*{_CSS_VALUE}\s*)?\)"
)


def part_of(span: Span, text: str, start: int, end: int) -> Span:
    """Where text[start:end] stands, if the text is in the file letter for letter; else the whole span."""
    if span.length != len(text):
        return span
    return Span(span.source, span.line, span.column + max(0, start), max(1, end - start))


@contextmanager
def located(text: str, span: Span) -> Iterator[None]:
    """Turns a mistake at an offset of the text into one at a place in the file."""
    try:
        yield
    except FormulaError as error:
        raise InputError(error.message, part_of(span, text, error.start, error.end), error.hint) from None


class Formula(NamedTuple):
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
    speed: Signal
    angle: Signal
    span: Span


class WrittenGradient(NamedTuple):
    """A gradient."""

    colors: tuple[Signal, ...]
    angle: Signal | None
    radial: bool
    span: Span


class Placeholder(NamedTuple):
    formula: Formula
    format: str


@dataclass(frozen=True)
class Latex:
    parts: tuple[str | Placeholder, ...]


class WrittenText(NamedTuple):
    """Text with its placeholders and maths picked out."""

    parts: tuple[str | Placeholder | Latex, ...]
    text: str
    span: Span


class Unreadable(NamedTuple):
    """A signal whose mistake has been reported."""

    span: Span


Signal = Formula | Listed | Keyframes | Polar | WrittenGradient | WrittenText | Unreadable
