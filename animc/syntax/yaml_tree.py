"""Builds the syntax tree of YAML from PyYAML's parser events, so no Python object is ever constructed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import yaml

from animc import limits
from animc.diagnostics import InputError, Report, Source, Span, did_you_mean
from animc.expr.signal import part_of
from animc.lazy_regex import regex
from animc.syntax import typos
from animc.syntax.nodes import Broken, Mapping, MappingEntry, Node, Scalar, Sequence
from animc.syntax.typos import in_quotes, shorten
from animc.syntax.yaml_block import prepare
from animc.syntax.yaml_flow import TEXT_KEY
from animc.syntax.yaml_masks import BROKEN, unmask

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_STARTS = (yaml.SequenceStartEvent, yaml.MappingStartEvent)
_ALIAS = regex(r"[\s\[,]\*\w")
_LIKE_AN_ENTRY = regex(r"[a-z]+_.*|[a-z]+ +(?:\S+|\[.*|.*[*/(].*)")
_LONG = 200_000  # characters
_UNPREPARED_MARGIN = 10  # unprepared, each argument of a call counts as a value of its own
_ENDS = (yaml.SequenceEndEvent, yaml.MappingEndEvent)


def read_yaml(source: Source, report: Report) -> Node:
    if len(source.text) > _LONG and _ALIAS.search(source.text):
        # Preparing a long text takes seconds, so aliases that multiply wildly are looked for first.
        with suppress(yaml.YAMLError):
            _check_extent(_events(source.text), source, _UNPREPARED_MARGIN)
    text = prepare(source, report)
    try:
        _check_extent(_events(text), source)
        return _Builder(_events(text), source, report).document()
    except yaml.MarkedYAMLError as error:
        raise _explain(error, source) from None


def _events(text: str) -> Iterator[Any]:
    return iter(_LOADER(text).get_event, None)


def _place(source: Source, mark: Any, length: int = 1) -> Span:
    return Span(source, min(mark.line + 1, len(source.lines)), mark.column + 1, length)


def _check_extent(events: Iterator[Any], source: Source, margin: int = 1) -> None:
    """Refuses a tree that is too large or too deep once aliases are expanded, before any of it is built."""
    count = deepest = 0
    opened: list[tuple[str | None, int, int]] = []  # anchor, and count and deepest as they were before
    anchored: dict[str, tuple[int, int]] = {}  # nodes and levels
    for event in events:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            count += 1
            if event.anchor:
                anchored[event.anchor] = (1, 0)
        elif kind in _STARTS:
            opened.append((event.anchor, count, deepest))
            count, deepest = count + 1, len(opened)
        elif kind in _ENDS:
            anchor, count_before, deepest_before = opened.pop()
            if anchor:
                anchored[anchor] = (count - count_before, deepest - len(opened))
            deepest = max(deepest, deepest_before)
        elif kind is yaml.AliasEvent:
            nodes, levels = anchored.get(event.anchor, (1, 0))
            count, deepest = count + nodes, max(deepest, len(opened) + levels)
        if count > margin * limits.NODES or deepest > margin * limits.NESTING:
            typos.check_nesting(deepest, _place(source, event.start_mark))
            typos.check_nodes(count, _place(source, event.start_mark))


def _explain(error: yaml.MarkedYAMLError, source: Source) -> InputError:
    problem, context = error.problem or "", error.context or ""
    is_key = "simple key" in context
    span = _place(source, error.context_mark if is_key else error.problem_mark)
    line = source.lines[span.line - 1]
    if "：" in line and (typo := typos.full_width(line, 0, len(line))):
        return InputError(typo.message, Span(source, span.line, typo.start + 1), typo.hint)
    if is_key:
        fixed = re.sub(
            r"\s*=\s*|:(?=\S)|(?<=^-)(?=\w)", lambda m: ": " if m[0] else " ", line.strip(), count=1
        )
        hint = (
            f"write {shorten(fixed)}"
            if fixed != line.strip()
            else 'write "key: value", or "- " before an item'
        )
        return InputError("this line is neither a key with a value nor a list item", span, hint)
    if "block" in context or "document start" in problem:
        hint = "start the keys of one mapping in the same column, and likewise the dashes of one list"
        return InputError("this does not line up with the lines above it", span, hint)
    if "mapping values" in problem:
        hint = 'check that the line above has its ": " and that both line up; put text with a colon in quotes'
        return InputError("a key cannot start here", span, hint)
    if "flow" in context:
        return InputError(
            "a value or a comma is out of place here", span, "put one comma between two entries"
        )
    return InputError(f"this is not valid YAML: {problem}", span, "if it is text, put it in single quotes")


def _is_empty(event: Any) -> bool:
    return type(event) is yaml.ScalarEvent and not event.value and not event.style


def _quoting_hint(key: Scalar, value: Scalar, rest: Scalar) -> str:
    text = f"{shorten(value.text)}, {shorten(rest.text)}"
    return f"put text with a comma in quotes: {shorten(key.text)}: {in_quotes(text)}"


class _Builder:
    def __init__(self, events: Iterator[Any], source: Source, report: Report) -> None:
        self._events, self._source, self._report = events, source, report
        self._anchored: dict[str, Node] = {}
        self._problems = 0

    def document(self) -> Node:
        root: Node | None = None
        for event in self._events:
            if type(event) is yaml.DocumentStartEvent and not _is_empty(first := next(self._events)):
                if root is not None:
                    span = _place(self._source, event.start_mark, 3)
                    hint = 'remove the "---", or give each scene a file of its own'
                    raise InputError("a second YAML document starts here", span, hint)
                root = self._node(first)
        if root is None:
            raise InputError(
                "this file is empty", Span(self._source), 'a scene starts with a line like "duration: 5"'
            )
        return root

    def _broken(self, message: str, span: Span, hint: str) -> Broken:
        self._problems += 1
        if self._problems > typos.MOST_TYPOS:
            raise InputError(message, span, hint)
        self._report.error(message, span, hint)
        return Broken(span)

    def _span(self, start: Any, end: Any, inset: int = 0) -> Span:
        """From one mark to another or to the end of the line, less `inset` characters at each side."""
        last = end.column - inset if end.line == start.line else len(self._source.lines[start.line])
        return Span(self._source, start.line + 1, start.column + inset + 1, last - start.column - inset)

    def _typed(self, span: Span) -> str:
        return self._source.lines[span.line - 1][span.column - 1 : span.column - 1 + span.length]

    def _node(self, event: Any) -> Node:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._anchored.get(event.anchor) or self._unknown_alias(event)
        if event.tag:
            raise InputError("YAML tags are not allowed", _place(self._source, event.start_mark), "remove it")
        self._anchored.pop(event.anchor, None)
        node: Node
        if kind is yaml.ScalarEvent:
            node = self._scalar(event)
        elif kind is yaml.SequenceStartEvent:
            node = self._sequence(event)
        else:
            node = self._mapping(event)
        if event.anchor:
            self._anchored[event.anchor] = node
        return node

    def _unknown_alias(self, event: Any) -> Broken:
        name = shorten(event.anchor)
        hint = (
            did_you_mean(name, list(self._anchored)[:1000])
            or f'mark a value with "&{name}", or put text in quotes'
        )
        span = self._span(event.start_mark, event.end_mark)
        return self._broken(f'no finished value above is marked "&{name}"', span, hint)

    def _scalar(self, event: Any) -> Node:
        if _is_empty(event):
            mark = event.start_mark
            span = Span(self._source, min(mark.line + 1, len(self._source.lines)), max(1, mark.column))
            return self._broken("this item is empty", span, "give it a value, or remove it")
        text, inset = unmask(event.value), int(event.style in ("'", '"'))
        span = self._span(event.start_mark, event.end_mark, inset)
        if event.anchor:
            typed = self._typed(self._span(event.start_mark, event.end_mark))
            skipped = len(typed) - len(typed[1 + len(event.anchor) :].lstrip())
            span = Span(self._source, span.line, span.column + skipped, max(0, span.length - skipped))
        if text.startswith(BROKEN):
            return Broken(span)
        return Scalar(text, typos.text_span(span, text), bool(event.style))

    def _collection_span(self, start: Any, end: Any) -> Span:
        return (
            self._span(start.start_mark, end.end_mark)
            if start.flow_style
            else _place(self._source, start.start_mark)
        )

    def _sequence(self, start: Any) -> Sequence:
        items = []
        while type(event := next(self._events)) is not yaml.SequenceEndEvent:
            items.append(self._node(event))
        return Sequence(tuple(items), self._collection_span(start, event))

    def _mapping(self, start: Any) -> Node:
        pairs: list[tuple[Node, Node | None]] = []
        while type(event := next(self._events)) is not yaml.MappingEndEvent:
            key = self._node(event)
            value = next(self._events)
            pairs.append((key, None if _is_empty(value) else self._node(value)))
        span = self._collection_span(start, event)
        if start.flow_style and pairs and all(v is None and not self._has_colon(k) for k, v in pairs):
            return self._braces(pairs[0][0], span)
        if not start.flow_style and pairs:
            span = pairs[0][0].span
        return Mapping(self._entries(pairs), span)

    def _has_colon(self, key: Node) -> bool:
        span = key.span
        after = span.column - 1 + span.length
        return self._source.lines[span.line - 1][after : after + 40].lstrip("\"'").lstrip().startswith(":")

    def _braces(self, first: Node, span: Span) -> Broken:
        """Explains `text: {heading}`."""
        if isinstance(first, Broken):
            return first
        typed = self._typed(span)
        hint = f"put text in quotes: {in_quotes(typed)}"
        if re.search(r"\w:[^\W\d]\w|\w:\d+[,}]", typed):
            hint = f"for a mapping, put a space after each colon; or {hint}"
        elif isinstance(first, Scalar) and (typo := typos.colon_missing(first.text, 0, len(first.text))):
            return self._broken(typo.message, first.span, f"{typo.hint}; or {hint}")
        return self._broken('a value that starts with "{" is read as a mapping, not as text', span, hint)

    def _entries(self, pairs: list[tuple[Node, Node | None]]) -> dict[str, MappingEntry]:
        entries: dict[str, MappingEntry] = {}
        written: dict[str, Scalar] = {}
        previous: MappingEntry | None = None
        for key, value in pairs:
            if not isinstance(key, Scalar):
                if not isinstance(key, Broken):
                    self._broken("a key cannot be a list or a mapping", key.span, "put it in quotes")
            elif value is None and not self._has_colon(key):
                if name := self._lacks_colon(key, previous):
                    entries.setdefault(name, MappingEntry(Scalar(name, key.span), Broken(key.span)))
                    continue
                broken = self._stray(key, previous)
                if previous and entries.get(previous.key.text) is previous and ":" not in key.text:
                    entries[previous.key.text] = MappingEntry(previous.key, broken)
            elif key.text == "<<" and not key.quoted and value is not None:
                entries |= {name: entry for name, entry in self._merged(value).items() if name not in entries}
            elif first := written.get(key.text):
                hint = f'the first is on line {first.span.line}: keep one, or start a new item with "- "'
                self._broken(f'duplicate key "{shorten(key.text)}"', key.span, hint)
            else:
                written[key.text] = key
                entries[key.text] = previous = MappingEntry(key, value or self._no_value(key))
        return entries

    def _merged(self, value: Node) -> dict[str, MappingEntry]:
        merged: dict[str, MappingEntry] = {}
        for part in value.items if isinstance(value, Sequence) else (value,):
            if isinstance(part, Mapping):
                merged |= {name: entry for name, entry in part.entries.items() if name not in merged}
            elif not isinstance(part, Broken):
                self._broken(
                    '"<<" can only merge a mapping', part.span, 'write "<<: *name" for one marked "&name"'
                )
        return merged

    def _no_value(self, key: Scalar) -> Broken:
        name = shorten(key.text)
        rest = self._source.lines[key.span.line - 1][key.span.column - 1 + key.span.length :]
        hint = "give it one, or remove it; what belongs to it on the lines below must be indented further"
        if comment := re.match(r"[\"']?\s*:\s+(#\S.*)", rest):
            hint = f'"#" starts a comment or a colour like #e63946; for text write {in_quotes(comment[1])}'
        return self._broken(f'"{name}" has no value', key.span, hint)

    def _lacks_colon(self, key: Scalar, previous: MappingEntry | None) -> str | None:
        """Explains `radius 3` in braces and gives its key, unless it is more likely the rest of a text."""
        typo = typos.colon_missing(key.text, 0, len(key.text))
        if key.quoted or ":" in key.text or not typo:
            return None
        name, hint = key.text[: typo.end], typo.hint
        if previous and isinstance(previous.value, Scalar) and not previous.value.quoted:
            follows_text = TEXT_KEY.fullmatch(previous.key.text)
            if follows_text and not _LIKE_AN_ENTRY.fullmatch(key.text):
                return None
            if follows_text or not re.search(r"[-\d\[#=]", key.text):
                hint += f"; or {_quoting_hint(previous.key, previous.value, key)}"
        self._broken(typo.message, part_of(key.span, key.text, typo.start, typo.end), hint)
        return name

    def _stray(self, key: Scalar, previous: MappingEntry | None) -> Broken:
        """Explains a word in braces that has no colon after it."""
        word = shorten(key.text)
        if ":" in word:
            fixed = word.replace(":", ": ", 1)
            return self._broken("a space is missing after the colon", key.span, f"write {fixed}")
        if previous and isinstance(previous.value, Scalar):
            name, before = shorten(previous.key.text), shorten(previous.value.text)
            if before[-1:].isdigit() and word[:1].isdigit():
                message = f"the comma in {before},{word} ends the value: decimals need a point"
                return self._broken(message, key.span, f"write {name}: {before}.{word}")
            hint = _quoting_hint(previous.key, previous.value, key)
            return self._broken(
                f'"{word}" has no value: the comma before it starts a new key', key.span, hint
            )
        return self._broken(f'"{word}" has no value', key.span, f'write "{word}: " and a value')
