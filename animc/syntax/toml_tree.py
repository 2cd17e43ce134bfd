"""Builds the syntax tree of TOML 1.1. tomli only validates the text, as it gives no positions."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass, field

import tomli

from animc import limits
from animc.diagnostics import InputError, Report, Source, Span
from animc.syntax import typos
from animc.syntax.nodes import Broken, Mapping, MappingEntry, Node, Scalar, Sequence
from animc.syntax.source_text import span_at
from animc.syntax.toml_typos import explain

_STRING = "|".join(
    (
        r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}',
        r"'''[\s\S]*?'{3,5}",
        r'"(?:[^"\\\n]++|\\.)*+"',
        r"'[^'\n]*+'",
    )
)
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|#.*|[\"'].*")
_GAP = re.compile(r"(?:[ \t\n,]++|#.*)*+")
_KEY = re.compile(rf"[ \t]*+({_STRING}|[\w-]++)[ \t]*+")
_VALUE = re.compile(rf"{_STRING}|[^,\]}}#\n]++")
_LONG_KEY = re.compile(rf"(?<![\w.-])(?:[\w-]++[ \t]*+\.[ \t]*+){{{limits.NESTING}}}")
_WORD = re.compile(r"[^\s,=\[\]{}]+")
_PLAIN_SPACES = str.maketrans(dict.fromkeys(typos.ODD_SPACES, " "))


def read_toml(source: Source, report: Report) -> Node:
    text, broken = _prepare(source, report)
    try:
        tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        raise explain(error.msg, error.pos, _masked(text), source) from None
    except ValueError:
        raise InputError("a number in this file has too many digits", Span(source), "shorten it") from None
    return _TreeBuilder(source, text, broken).document()


def _prepare(source: Source, report: Report) -> tuple[str, set[int]]:
    """The text with plain spaces and without bad escapes, and the offsets of the strings that had those."""
    text = source.text
    spaced = text.translate(_PLAIN_SPACES)
    _check_extent(_masked(spaced), source)
    broken: set[int] = set()

    def restore(found: re.Match[str]) -> str:
        start, end = found.span()
        typed = text[start:end]
        if typed[0] != '"' or typed[-1] != '"' or "\\" not in typed:
            return typed
        quotes = 3 if typed.startswith('"""') else 1
        typo = typos.bad_escape(text, start + quotes, end - quotes, toml=True)
        if not typo:
            return typed
        span = span_at(source, typo.start, typo.end)
        if len(broken) >= typos.MOST_TYPOS:
            raise InputError(typo.message, span, typo.hint)
        report.error(typo.message, span, typo.hint)
        broken.add(start)
        return re.sub(r"\\.", "__", typed)

    return _STRING_OR_COMMENT.sub(restore, spaced), broken


def _masked(text: str) -> str:
    """The text with strings replaced by "s" and comments by spaces, at the same length."""
    return _STRING_OR_COMMENT.sub(lambda m: (" " if m[0][0] == "#" else "s") * len(m[0]), text)


def _check_extent(masked: str, source: Source) -> None:
    """Refuses what would exhaust tomli."""
    if long_key := _LONG_KEY.search(masked):
        typos.check_nesting(limits.NESTING + 1, span_at(source, long_key.start()))
    values = _WORD.subn("", masked)[1] + masked.count("[") + masked.count("{") - masked.count("\n[[")
    typos.check_nodes(values, Span(source))
    depth = 1
    for bracket in re.finditer(r"[\[\]{}]", masked):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > limits.NESTING:
            typos.check_nesting(depth, span_at(source, bracket.start()))


@dataclass
class _Table:
    """A mapping that later lines may still add to."""

    span: Span
    entries: dict[str, tuple[Scalar, Node | _Table | list[_Table]]] = field(default_factory=dict)

    def descend(self, keys: list[Scalar]) -> _Table:
        table = self
        for key in keys:
            child = table.entries.setdefault(key.text, (key, _Table(key.span)))[1]
            child = child[-1] if isinstance(child, list) else child
            assert isinstance(child, _Table)
            table = child
        return table

    def finish(self) -> Mapping:
        entries = {}
        for name, (key, value) in self.entries.items():
            if isinstance(value, list):
                value = Sequence(tuple(table.finish() for table in value), key.span)
            entries[name] = MappingEntry(key, value.finish() if isinstance(value, _Table) else value)
        return Mapping(entries, self.span)


class _TreeBuilder:
    """Walks a text that tomli has accepted, so it need not look for mistakes."""

    def __init__(self, source: Source, text: str, broken: set[int]) -> None:
        self._source, self._text, self._broken = source, text + "\n", broken
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", self._text))]
        self._at = 0

    def document(self) -> Mapping:
        root = table = _Table(Span(self._source, 1))
        while first := self._next():
            if first == "[":
                table = self._header(root)
            else:
                self._pair(table)
        mapping = root.finish()
        _count(mapping, 1, 0)
        return mapping

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        found = pattern.match(self._text, self._at)
        assert found
        self._at = found.end()
        return found

    def _next(self) -> str:
        self._take(_GAP)
        return self._text[self._at : self._at + 1]

    def _span(self, start: int, end: int) -> Span:
        line = bisect_right(self._line_starts, start)
        length = min(end, self._line_starts[line] - 1) - start
        return Span(self._source, line, start - self._line_starts[line - 1] + 1, length)

    def _header(self, root: _Table) -> _Table:
        brackets = 2 if self._text.startswith("[[", self._at) else 1
        self._at += brackets
        *path, last = self._keys()
        self._at += brackets
        if brackets == 2:
            tables = root.descend(path).entries.setdefault(last.text, (last, []))[1]
            assert isinstance(tables, list)
            tables.append(_Table(last.span))
        return root.descend([*path, last])

    def _keys(self) -> list[Scalar]:
        keys = [self._scalar(*self._take(_KEY).span(1))]
        while self._text[self._at] == ".":
            self._at += 1
            keys.append(self._scalar(*self._take(_KEY).span(1)))
        return keys

    def _pair(self, table: _Table) -> None:
        *path, last = self._keys()
        self._at += 1
        table.descend(path).entries[last.text] = (last, self._value())

    def _value(self) -> Node:
        first, start = self._next(), self._at
        if first not in "[{":
            typed = self._take(_VALUE)[0].rstrip()
            scalar = self._scalar(start, start + len(typed))
            return Broken(scalar.span) if start in self._broken else scalar
        self._at += 1
        items, table = [], _Table(self._span(start, start + 1))
        while self._next() not in "]}":
            if first == "[":
                items.append(self._value())
            else:
                self._pair(table)
        self._at += 1
        table.span = self._span(start, self._at)
        return Sequence(tuple(items), table.span) if first == "[" else table.finish()

    def _scalar(self, start: int, end: int) -> Scalar:
        typed = self._text[start:end]
        if typed[0] not in "\"'":
            return Scalar(typed, self._span(start, end))
        quotes = 3 if typed.startswith(typed[0] * 3) else 1
        text = tomli.loads(f"s = {typed}")["s"] if quotes == 3 or "\\" in typed else typed[1:-1]
        return Scalar(text, typos.text_span(self._span(start + quotes, end - quotes), text), quoted=True)


def _count(node: Node, depth: int, count: int) -> int:
    """Adds a node's values to the count. Headers and dotted keys nest too, which only the tree shows."""
    count += 1
    if isinstance(node, Sequence | Mapping):
        typos.check_nesting(depth, node.span)
        if isinstance(node, Mapping):
            count += len(node.entries)
        for child in node.items if isinstance(node, Sequence) else (e.value for e in node.entries.values()):
            count = _count(child, depth + 1, count)
        typos.check_nodes(count, node.span)
    return count
