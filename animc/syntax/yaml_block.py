"""Preprocesses YAML's block style, line by line, so that PyYAML reads it as its writer meant it.

Commas in calls and the "#" of a colour are masked, odd spaces become plain ones, and values that
YAML would refuse are reported and hidden, so that the rest of the file can still be read.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from animc import limits
from animc.diagnostics import Report, Source, Span
from animc.lazy_regex import regex
from animc.syntax import typos
from animc.syntax.source_text import span_at
from animc.syntax.typos import Typo, in_quotes, shorten
from animc.syntax.yaml_flow import (
    BLANKS,
    COLOUR,
    CURLY_QUOTED,
    END,
    KEY_AND_ENCLOSED,
    SIMPLE,
    TEXT_KEY,
    WORD,
    FlowScanner,
)
from animc.syntax.yaml_masks import LINE_SEPARATORS, mask

_SPACE = BLANKS + "\n"
_BLANKS = regex(f"[{BLANKS}]*")
_PLAIN_SPACES = str.maketrans(dict.fromkeys(BLANKS, " "))
_QUOTED_OR_COMMENT = regex(r""""[^"\n]*+"|'[^'\n]*+'|#.*""")
_LINE_END = rf"(?=[{BLANKS}]*+\n|[{BLANKS}]++#)"
_IGNORED_LINES = regex(rf"(?:[{BLANKS}]*+(?:#.*)?\n)*+")
_EMPTY_LINES = regex(rf"(?:[{BLANKS}]*+\n)*+")
_MARKER = regex(rf"(?:---|\.\.\.)(?=[{_SPACE}])|%(?:YAML|TAG) .*")
_DASH = regex(rf"[-?:](?=[{_SPACE}])")
_KEY_END = regex(rf":(?=[{_SPACE}])|(?<=[{BLANKS}])#|\n")
_COMMENT = regex(rf"(?<=[{BLANKS}])#|\n")
_COLON = regex(r":(?:[ \t]|$)")
_COLOUR = regex(COLOUR)
_LONE_COLOUR = regex(COLOUR + _LINE_END)
_CURLY = regex(CURLY_QUOTED + _LINE_END)
_BLOCK_TEXT = regex(r"[|>][-+1-9]{0,2}" + _LINE_END)
_TIGHT_KEY = regex(r"[A-Za-z_][A-Za-z0-9_'()]*+ ?(?:：|:(?![/\\]))")
_TIGHT_DASH = regex(r"-(?:[^\W\d]\w*+|\{[^:\n]*+):[ \n]")
_LONE_KEY = regex(r"[^\W\d]\w*+")
_BULLET = regex(rf"[－–—−•・][{BLANKS}]")
_NUMBER = regex(r"[-+\d.eE]+")
# A line with nothing to change, if the next one is not indented further and so cannot continue it.
_FORMULA = r"-?[\w(][\w.,*/+^°()\[\]<>=' -]*+"
_SIMPLE_VALUE = rf"(?:{SIMPLE}|{_FORMULA})"
_SIMPLE_LINES = regex(rf"(?:( *+)(?:- (?:{WORD}: )?|{WORD}: ){_SIMPLE_VALUE}\n(?= *+[-\w])(?!\1 ))*+")


def prepare(source: Source, report: Report) -> str:
    """The text to give to a YAML parser. Every character keeps its line and column."""
    text = source.text
    if _fewest_nodes(text) > limits.NODES:
        typos.check_nodes(_fewest_nodes(_QUOTED_OR_COMMENT.sub("", text)), Span(source))
    for separator in LINE_SEPARATORS:
        text = text.replace(separator, mask(separator))
    return _BlockScanner(source, text, report).run()


def _fewest_nodes(text: str) -> int:
    """A quick count from punctuation, which spares reading a file that is far too full."""
    dashes, colons = (text.count(mark + " ") + text.count(mark + "\n") for mark in "-:")
    return dashes + colons + max(colons, text.count(","))


class _BlockScanner(FlowScanner):
    _parent = -1  # the column of the key or dash that the next value belongs to
    _key = ""
    _warnings = 0
    _awaits_value = True  # so that a line without a key may be that value

    def run(self) -> str:
        at = 0
        while self.text[at := self._ignored_lines(at)] != END:
            if (after := self.skip(_SIMPLE_LINES, at)) > at:
                at, self._awaits_value = after, False
            at = self.text.index("\n", self._read_line(at)) + 1
        self.flush()
        return "".join(self.edited[: len(self.source.text)])

    def _ignored_lines(self, start: int) -> int:
        end = self.skip(_IGNORED_LINES, start)
        self.overwrite(start, self.text[start:end].translate(_PLAIN_SPACES))
        return end

    def _blanks(self, start: int) -> int:
        end = self.skip(_BLANKS, start)
        self.blank(start, end)
        return end

    def _indent(self, line: int) -> int:
        at = self._blanks(line)
        indent = self.text[line:at]
        for character, name in (("\t", "a tab"), ("\u3000", "a full-width space")):
            if character in indent:
                hint = "indent with plain spaces, two for each level"
                self.fail(
                    Typo(line, at, f"this line is indented with {name}, which YAML does not allow", hint)
                )
        return at

    def _read_line(self, line: int) -> int:
        text = self.text
        if _MARKER.match(text, line):
            at, self._awaits_value = self._blanks(self.skip(_MARKER, line)), True
        else:
            at = self._indent(line)
        dashes = 0
        while _DASH.match(text, at):
            self._parent, self._key, self._awaits_value = at - line, "", True
            if (dashes := dashes + 1) > limits.NESTING:
                typos.check_nesting(dashes, span_at(self.source, at))
            at = self._blanks(at + 1)
        if _BULLET.match(text, at):
            self.fail(Typo(at, at + 1, f'"{text[at]}" does not start a list item', 'write a plain "-"'))
        if _TIGHT_DASH.match(text, at):
            fixed = shorten(text[at + 1 : text.index("\n", at)])
            self.fail(Typo(at, at + 1, "a space is missing after this dash", f"write - {fixed}"))
        column = at - line
        at = self._past_anchor(at)
        if text[at] in "\"'[{":
            end = self._enclosed(at)
            colon = self._blanks(end)
            if text[colon] != ":":
                if text[colon] not in "#\n":
                    self._refuse_missing_colon(at, column)
                self._awaits_value = False
                return self._nothing_after(at, end)
        else:
            colon = at if text[at] == "#" else self.find(_KEY_END, at)
            if text[colon] != ":":
                self._refuse_tight_key(at, colon)
                self._refuse_missing_colon(at, column)
                return self._value(at)
            self._refuse_tight_key(at, colon)
            is_text = self._awaits_value and TEXT_KEY.fullmatch(self._key)
            if not is_text and (comment := typos.foreign_comment(text, at)):
                self.fail(comment)
            if KEY_AND_ENCLOSED.match(text, at) and not is_text:
                self.fail_if_colon_missing(at, self._content_end(at))
            end = self.trimmed(at, colon)
            self.blank(end, colon)
            self.check_key(at, end)
        self._parent, self._key, self._awaits_value = column, text[at:end], True
        return self._value(self._past_anchor(self._blanks(colon + 1)))

    def _refuse_tight_key(self, start: int, end: int) -> None:
        if key := _TIGHT_KEY.match(self.text, start, end):
            fixed = shorten(f"{key[0][:-1]}: {self.text[key.end() : end].strip()}")
            typo = Typo(key.end() - 1, key.end(), "a space is missing after this colon", f"write {fixed}")
            self.fail(typos.full_width(self.text, start, end) or typo if key[0][-1] == "：" else typo)

    def _refuse_missing_colon(self, start: int, column: int) -> None:
        """Fails at a line without a key where one must stand. The parser would only notice further down."""
        text = self.text
        if text[start] in "#\n" or _BLOCK_TEXT.match(text, start):
            return
        below = self._lines_below(start)
        next_column, next_start = next(below, (-1, 0))
        end = self._content_end(start)
        is_keyframes = text[start:end] == "keys" and text.startswith("- [", next_start)
        if self._awaits_value and column > self._parent and not is_keyframes:
            # It is a value, unless a key follows in the same mapping.
            inside = takewhile(lambda line: line[0] > self._parent, chain([(next_column, next_start)], below))
            if TEXT_KEY.fullmatch(self._key) or not any(
                text[self.find(_KEY_END, at)] == ":" for _, at in inside
            ):
                return
        if comment := typos.foreign_comment(text, start):
            self.fail(comment)
        has_children = next_column + bool(_DASH.match(text, next_start)) > column
        if has_children and _LONE_KEY.fullmatch(text, start, end):
            key = shorten(text[start:end])
            self.fail(Typo(start, end, f'a colon is missing after "{key}"', f"write {key}:"))
        self.fail_if_colon_missing(start, end)

    def _lines_below(self, at: int) -> Iterator[tuple[int, int]]:
        """The column and the offset at which each further line starts, up to the document's end."""
        while True:
            line = self.skip(_IGNORED_LINES, self.text.index("\n", at) + 1)
            at = self.skip(_BLANKS, line)
            if self.text[at] == END or _MARKER.match(self.text, line):
                return
            yield at - line, at

    def _content_end(self, start: int) -> int:
        end = self.find(_COMMENT, start)
        return self.trimmed(start, self.skip(_LONE_COLOUR, end))

    def _past_anchor(self, at: int) -> int:
        return self._blanks(self.anchor_or_tag(at)) if self.text[at] in "&!" else at

    def _enclosed(self, at: int) -> int:
        return self.collection(at) if self.text[at] in "[{" else self.quoted(at)

    def _value(self, at: int) -> int:
        text = self.text
        is_colour = _LONE_COLOUR.match(text, at) and not self._has_children(at)
        if text[at] in "#\n" and not is_colour:
            return at
        self._awaits_value = False
        if text[at] in "\"'[{":
            return self._nothing_after(at, self._enclosed(at))
        if is_colour:
            self.overwrite(at, mask("#"))
            return self._blanks(self.skip(_COLOUR, at))
        if header := _BLOCK_TEXT.match(text, at):
            return self._block_text(self._blanks(header.end()))
        return self._plain_lines(at)

    def _has_children(self, at: int) -> bool:
        """Whether the lines below hold the value, so that a "#add" on this one is a comment."""
        line = self.skip(_IGNORED_LINES, self.text.index("\n", at) + 1)
        start = self.skip(_BLANKS, line)
        is_item = bool(self._key and _DASH.match(self.text, start))
        return self.text[start] != END and start - line + is_item > self._parent

    def _nothing_after(self, start: int, end: int) -> int:
        text = self.text
        at = self._blanks(end)
        if text[at] in "#\n":
            return at
        if text[start] in "\"'" and "\n" in text[start:end]:
            self.fail(self.unclosed_quote(start))
        rest = self.trimmed(at, self.find(_COMMENT, at))
        typo = self.text_after_closing(start, rest)
        if not text[at:rest].strip(",;]}"):
            typo = Typo(
                at, rest, f'there is a stray "{shorten(text[at:rest])}" after this value', "delete it"
            )
        return self._blanks(self.discard(start, rest, typo))

    def _block_text(self, at: int) -> int:
        """The lines below a "|" or ">", which are the user's own."""
        text = self.text
        at = text.index("\n", at)
        margin = None
        while True:
            line = self.skip(_EMPTY_LINES, at + 1)
            self.overwrite(at, re.sub(r".", " ", text[at:line]))
            indent = self.skip(_BLANKS, line) - line
            if indent <= self._parent or text[line + indent] == END:
                return line - 1
            margin = margin or len(text[line : line + indent].partition("\t")[0]) or None
            if margin is None or "\t" in text[line : line + min(margin, indent)]:
                self._indent(line)
            self.blank(line, line + min(margin or 0, indent))
            at = text.index("\n", line)

    def _plain_lines(self, start: int) -> int:
        """A value without quotes, and the further indented lines that continue it."""
        text = self.text
        end = self._plain_end(start)
        if typo := self._plain_typo(start, end):
            self.discard(start, end, typo)
        elif text[start] in "-?:,]}|>@`%":
            self.overwrite(start, mask(text[start]))
        while text[at := self._blanks(end)] == "\n":
            line = self.skip(_EMPTY_LINES, at + 1)
            first = self.skip(_BLANKS, line)
            if first - line <= self._parent or text[first] in "#\0" or _MARKER.match(text, line):
                return at
            self.blank(at, line)
            end = self._plain_end(self._indent(line))
            if _COLON.search(text, first, end):
                if self._parent < 0 or typo:
                    return line - 1
                hint = "line it up with the keys beside it, or remove the value from the line above"
                self.fail(Typo(first, end, "this line is indented further than the key above it", hint))
        self._warn_of_comment(start, end, at)
        return at

    def _plain_end(self, start: int) -> int:
        """Where a comment or the line ends a value. A colour inside a call is no comment."""
        text = self.text
        at, unclosed = start, 0
        while True:
            before, at = at, self.find(_COMMENT, at + 1)
            unclosed += text.count("(", before, at) - text.count(")", before, at)
            if unclosed <= 0 or not _COLOUR.match(text, at):
                return self.trimmed(start, at)
            self.overwrite(at, mask("#"))

    def _plain_typo(self, start: int, end: int) -> Typo | None:
        text = self.text
        if curly := _CURLY.match(text, start):
            typo = typos.curly_quotes(text, start, curly.end())
            return typo._replace(hint=f"{typo.hint}, or {in_quotes(curly[0])} to show the curly ones")
        if text[start] in "［｛＂＇＃" and not TEXT_KEY.fullmatch(self._key):
            return typos.full_width(text, start, end)
        if colon := _COLON.search(text, start, end):
            hint = f"put text in quotes: {in_quotes(text[start:end])}, or give each key a line of its own"
            return Typo(colon.start(), colon.start() + 1, "a colon in a value starts another key", hint)
        if text[start] == "*" and not re.fullmatch(r"\*[\w-]+", text[start:end]):
            hint = f"put text in quotes: {in_quotes(text[start:end])}"
            return Typo(start, end, 'a value that starts with "*" is read as the name of an anchor', hint)
        return None

    def _warn_of_comment(self, start: int, end: int, at: int) -> None:
        text = self.text
        if text[at + 1] in _SPACE + "#" or self._warnings > typos.MOST_TYPOS:
            return
        looks_meant = text[at + 1].isdigit() or _LONE_COLOUR.match(text, at)
        if TEXT_KEY.fullmatch(self._key) or (looks_meant and not _NUMBER.fullmatch(text, start, end)):
            self._warnings += 1
            line_end = self.trimmed(at, text.index("\n", at))
            self.report.warn(
                'the rest of this line, from "#" on, is a comment',
                span_at(self.source, at, line_end),
                f'to keep it, write {in_quotes(text[start:line_end])}; for a comment, put a space after "#"',
            )
