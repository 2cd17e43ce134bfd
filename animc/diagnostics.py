"""Errors, warnings and notices: their message, source location and hint, and the exceptions for them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import field
from functools import cached_property
from pathlib import Path
from typing import Literal

from animc.immutable import immutable

_EXCERPT_WIDTH = 100  # characters of a long line shown around the place
_LINE_BREAK = re.compile(r"\r\n|\r|\n")


@immutable(eq=False)
class Instantiation:
    """One use of a type under `define`."""

    type: str
    id: str | None
    span: Span | None  # None if the type is only tried out, as nothing uses it

    def __str__(self) -> str:
        if self.span is None:
            return f'in the type "{self.type}", which nothing uses'
        return f"in the {self.type}" + (f' "{self.id}"' if self.id else "") + f" at {self.span}"


@immutable()
class Source:
    """A text that a user wrote, such as a scene file, with the name that messages show for it."""

    name: str
    text: str = field(default="", repr=False)
    # For text that another file takes over: what its paths are relative to.
    folder: Path | None = field(default=None, repr=False, compare=False)
    # Each instance has its own copy of a definition's text.
    instantiation: Instantiation | None = field(default=None, repr=False, compare=False)

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)


@immutable(slots=True)
class Span:
    """A source location within one line. Lines and columns count from 1; line 0 means the whole source."""

    source: Source
    line: int = 0
    column: int = 1
    length: int = 1

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}" if self.line else self.source.name

    def instantiations(self) -> list[Instantiation]:
        """Inside a definition: the instance that this is for, and those that it is defined in."""
        if (inner := self.source.instantiation) is None:
            return []
        return [inner, *(inner.span.instantiations() if inner.span else ())]

    def position(self) -> list[tuple[int, int]]:
        """For sorting in the order of the file, where a definition stands in place of its instance."""
        spans = [self, *(around.span for around in self.instantiations())]
        return [(span.line, span.column) for span in reversed(spans) if span]

    def excerpt(self) -> list[str]:
        """The line with carets below it, or nothing where there is no line to show."""
        if not 0 < self.line <= len(self.source.lines):
            return []
        line = self.source.lines[self.line - 1]
        start = max(0, self.column - 1 - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
        shown = printable(line[start : start + _EXCERPT_WIDTH])
        offset = self.column - 1 - start
        carets = "^" * max(1, _cells(shown[offset : offset + self.length]))
        number = str(self.line)
        return [
            f"{number} | {shown}".rstrip(),
            f"{' ' * len(number)} | {' ' * _cells(shown[:offset])}{carets}",
        ]


def printable(text: str) -> str:
    """The text with a space for each control character, which could otherwise drive the terminal."""
    return "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)


def _cells(text: str) -> int:
    """The width of the text in terminal columns."""
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


@immutable()
class Diagnostic:
    """One error, warning or notice. Its text is ready to show to a user."""

    message: str
    span: Span | None = None
    hint: str | None = None
    severity: Literal["error", "warning", "notice"] = "error"

    def __str__(self) -> str:
        first, *rest = map(printable, self.message.split("\n"))
        if self.span:
            rest += [printable(str(self.span)), *self.span.excerpt()]
            rest += (printable(str(around)) for around in self.span.instantiations())
        if self.hint:
            rest += map(printable, f"hint: {self.hint}".split("\n"))
        return "\n  ".join([f"{self.severity}: {first}", *rest])


class AnimcError(Exception):
    """The root of every error that animc raises. Its text is ready to show to a user."""

    exit_status = 1

    def __init__(
        self, problem: str | Iterable[Diagnostic], span: Span | None = None, hint: str | None = None
    ) -> None:
        self.diagnostics = (Diagnostic(problem, span, hint),) if isinstance(problem, str) else tuple(problem)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class InputError(AnimcError):
    """A file, an option or an argument is wrong."""

    exit_status = 2


class RunError(AnimcError):
    """The input was accepted, but simulating, drawing or writing it failed."""


class Report:
    """Collects a file's problems, so that they are all shown at once."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self.unread_ids: set[str] = set()  # of objects with no known type; naming one is no further mistake

    def error(self, message: str, span: Span | None = None, hint: str | None = None) -> None:
        self._found[Diagnostic(message, span, hint)] = None

    def warn(self, message: str, span: Span | None = None, hint: str | None = None) -> None:
        self._found[Diagnostic(message, span, hint, "warning")] = None

    def notice(self, message: str, span: Span | None = None, hint: str | None = None) -> None:
        """Something worth knowing about a result that may well be what was meant."""
        self.extend([Diagnostic(message, span, hint, "notice")])

    def checkpoint(self) -> Callable[[], None]:
        """A function that takes back all that is reported from now on."""
        before = dict(self._found)

        def take_back() -> None:
            self._found = dict(before)

        return take_back

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._found.update(dict.fromkeys(diagnostics))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Records an InputError raised in the block, and carries on after it."""
        try:
            yield
        except InputError as error:
            self.extend(error.diagnostics)

    @property
    def failed(self) -> bool:
        return any(found.severity == "error" for found in self._found)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """All found, by file, line and column. A place in a definition is shown for one instance."""
        first: dict[tuple[Span, str], Instantiation | None] = {}
        return sorted(
            (
                d
                for d in self._found
                if d.span is None
                or d.span.source.instantiation is None
                or first.setdefault((d.span, d.severity), d.span.source.instantiation)
                is d.span.source.instantiation
            ),
            key=lambda d: (d.span.source.name, d.span.line, d.span.column) if d.span else ("", 0, 0),
        )

    def raise_errors(self) -> None:
        if self.failed:
            raise InputError(self.diagnostics)


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A hint naming the known word that was probably meant, if any is close enough."""
    from animc.spelling import probably_meant

    near = probably_meant(word, known)
    return f'did you mean "{near}"?' if near else None
