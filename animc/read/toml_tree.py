"""Reads TOML. tomllib judges the text; it gives no positions, so a walk over the tokens does."""

from __future__ import annotations

import re
import tomllib
from bisect import bisect_right
from dataclasses import dataclass, field

from animc import limits
from animc.diagnostics import InputError, Report, Source, Span
from animc.read import slips
from animc.read.decoding import span_at
from animc.read.nodes import Broken, Entry, Mapping, Node, Scalar, Sequence
from animc.read.slips import Slip, shorten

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
_PLAIN_SPACES = str.maketrans(dict.fromkeys(slips.ODD_SPACES, " "))
_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_ASSIGNMENT = re.compile(r"\s*([^=]+?)\s*=\s*(.*)")


def read_toml(source: Source, report: Report) -> Node:
    text, broken = _prepare(source, report)
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _explain(str(error), source) from None
    except ValueError:
        raise InputError("a number in this file has too many digits", Span(source), "shorten it") from None
    return _Walker(source, text, broken).document()


def _prepare(source: Source, report: Report) -> tuple[str, set[int]]:
    """The text with plain spaces and harmless strings, and the offsets of the strings that were not."""
    text = source.text
    spaced = text.translate(_PLAIN_SPACES)
    _check_extent(
        _STRING_OR_COMMENT.sub(lambda m: (" " if m[0][0] == "#" else "s") * len(m[0]), spaced), source
    )
    broken: set[int] = set()

    def restore(found: re.Match[str]) -> str:
        start, end = found.span()
        typed = text[start:end]
        if typed[0] != '"' or typed[-1] != '"' or "\\" not in typed:
            return typed
        quotes = 3 if typed.startswith('"""') else 1
        slip = slips.bad_escape(text, start + quotes, end - quotes, toml=True)
        if not slip:
            return typed
        span = span_at(source, slip.start, slip.end)
        if len(broken) >= slips.MOST_SLIPS:
            raise InputError(slip.message, span, slip.hint)
        report.error(slip.message, span, slip.hint)
        broken.add(start)
        return re.sub(r"\\.", "__", typed)

    return _STRING_OR_COMMENT.sub(restore, spaced), broken


def _check_extent(outline: str, source: Source) -> None:
    """Refuses what would exhaust tomllib. `outline` is the text with strings and comments blotted out."""
    if long_key := _LONG_KEY.search(outline):
        slips.check_nesting(limits.NESTING + 1, span_at(source, long_key.start()))
    values = _WORD.subn("", outline)[1] + outline.count("[") + outline.count("{") - outline.count("\n[[")
    slips.check_nodes(values, Span(source))
    depth = 1
    for bracket in re.finditer(r"[\[\]{}]", outline):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > limits.NESTING:
            slips.check_nesting(depth, span_at(source, bracket.start()))


def _explain(error: str, source: Source) -> InputError:
    place = _PLACE.search(error)
    problem = error[: place.start()] if place else error
    number = int(place[1]) if place and place[1] else source.text.rstrip().count("\n") + 1
    line = source.lines[number - 1]
    column = int(place[2]) - 1 if place and place[2] else len(line)
    slip = _slip(problem, line, column)
    return InputError(
        slip.message, Span(source, number, slip.start + 1, max(1, slip.end - slip.start)), slip.hint
    )


def _slip(problem: str, line: str, at: int) -> Slip:
    indent, end = len(line) - len(line.lstrip()), len(line.rstrip())
    found = line[at : at + 1]
    if found and found in slips.CURLY_QUOTES:
        return slips.curly_quotes(line, indent, end)
    if found in slips.FULL_WIDTH and (wide := slips.full_width(line, indent, end)):
        return wide
    if re.search("overwrite|twice|Duplicate|redefine|mutate", problem):
        hint = "keep one of them; each table of a list starts with double brackets, as in [[objects]]"
        return Slip(indent, end, "duplicate key: this is already set above", hint)
    if re.search("Illegal character|Unterminated|Expected \"'", problem):
        return Slip(
            at, at, "a quote is never closed", "end the text with the straight quote that it starts with"
        )
    if "after a key" in problem or "initial character" in problem or "Invalid statement" in problem:
        if key := re.search(
            r"([^\s{,=][^{,=]{0,80}?)\s*=", line[max(line.rfind(c, 0, at) for c in "{,") + 1 :][:200]
        ):
            message = "in TOML, a key with anything but Latin letters, digits, _ and - needs quotes"
            return Slip(at, at, message, f'write "{key[1]}" = …')
        return Slip(
            at, at, 'this is not a "key = value" line', 'TOML puts "=" after a key, where YAML puts ":"'
        )
    assignment = _ASSIGNMENT.fullmatch(line[:end]) if end < 1000 else None
    if assignment and not assignment[2].startswith(("[", "{", '"', "'")):
        name, value = assignment[1], re.sub(r"\s+# .*", "", assignment[2])
        where = assignment.start(2), assignment.start(2) + len(value)
        if not value or value.startswith("# "):
            return Slip(indent, end, f'"{name}" has no value', "give it one, or remove the line")
        if re.fullmatch(r"[-+]?\d+,\d+", value):
            return Slip(
                *where, "decimals need a point, not a comma", f"write {name} = {value.replace(',', '.')}"
            )
        message = "in TOML, everything but plain numbers, true and false needs quotes"
        return Slip(*where, message, f"write {name} = {_in_quotes(value)}")
    hint = "put formulas, colours and text in quotes, commas between entries, and close every bracket"
    return Slip(at, at, f"this is not valid TOML: {problem[:1].lower()}{shorten(problem[1:])}", hint)


def _in_quotes(value: str) -> str:
    return f"'{shorten(value)}'" if "\\" in value or '"' in value else f'"{shorten(value)}"'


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
            entries[name] = Entry(key, value.finish() if isinstance(value, _Table) else value)
        return Mapping(entries, self.span)


class _Walker:
    """Walks a text that tomllib has accepted, so it need not look for mistakes."""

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
        text = tomllib.loads(f"s = {typed}")["s"] if quotes == 3 or "\\" in typed else typed[1:-1]
        return Scalar(text, slips.text_span(self._span(start + quotes, end - quotes), text), quoted=True)


def _count(node: Node, depth: int, count: int) -> int:
    """Adds a node's values to the count. Headers and dotted keys nest too, which only the tree shows."""
    count += 1
    if isinstance(node, Sequence | Mapping):
        slips.check_nesting(depth, node.span)
        if isinstance(node, Mapping):
            count += len(node.entries)
        for child in node.items if isinstance(node, Sequence) else (e.value for e in node.entries.values()):
            count = _count(child, depth + 1, count)
        slips.check_nodes(count, node.span)
    return count
