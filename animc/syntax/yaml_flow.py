"""Preprocesses YAML's flow style: the parts of a text that stand in quotes or brackets."""

from __future__ import annotations

import re
from typing import NoReturn

from animc import limits
from animc.diagnostics import InputError, Report, Source
from animc.lazy_regex import regex
from animc.syntax import typos
from animc.syntax.source_text import span_at
from animc.syntax.typos import Typo, in_quotes, shorten
from animc.syntax.yaml_masks import BROKEN, join_surrogates, mask

BLANKS = " \t" + typos.ODD_SPACES
COLOUR = r"#(?:[0-9a-fA-F]{8}|[0-9a-fA-F]{6}|[0-9a-fA-F]{3,4})(?!\w)"
CURLY_QUOTED = r"(?:[“„”][^“”„\n]*+[”“]|[‘‚’][^‘’\n]*+[’‘])"
TEXT_KEY = regex(r"text|title|(?:\w+_)?label")
END = "\0"  # follows the text, so that there is always a next character

_SPACE = BLANKS + "\n"
_GAP = regex(f"[{_SPACE}]*")
_QUOTED = {"'": regex(r"'(?:[^']++|'')*+'"), '"': regex(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)}
_PROPERTY = regex(rf"&[\w-]+(?=[{_SPACE}])|![^{_SPACE}\0]*", re.ASCII)
_COLOUR = regex(rf"({COLOUR})(?:([{BLANKS}]*[,\]}}])|(?=[{_SPACE}]+[,\]}}#]))")
_CURLY = regex(rf"{CURLY_QUOTED}(?=[{_SPACE}]*[,\]}}])")
_PLAIN_STOP = regex(rf"[,()\[\]{{}}\0]|:(?=[{_SPACE},\[\]{{}}])|(?<=[{_SPACE}])#")
_BRACKET = regex(rf"[()\[\]{{}}\0]|: |(?<=[{_SPACE}])(?!{COLOUR})#")
_ENTRY_END = regex(r"[,()\[\]{}\n\0]")
_TROUBLE = regex(r"[,\[\]{}#:?]|^[|>@`%]|^-(?![\w.(])")
_FULL_WIDTH_SYNTAX = regex(r"[ -~]*+[，、：［］｛｝][ -~，、：［］｛｝\u3000]*+")
_MISSING_COMMA = regex(r"[\[{\"']|\w+: ")
# Such a value may have colons of its own, which YAML would take for the key's.
KEY_AND_ENCLOSED = regex(r"""[^\W\d][\w']*+ ++(?=[{"]|'(?!')|\[[^\[\]{}\n]*+\{)""")
_FOR = regex(r"\s+for\s+\w+\s+in\b")
_CLOSER = {"(": ")", "[": "]", "{": "}"}
# Entries with nothing to change, which make up most of a long file, are passed over in one step.
WORD = r"-?\.?\w[\w.*/+^°-]*+(?: [\w.*/+^°-]++)*+"
_ATOM = rf"""(?:{WORD}|"[^"\\\n]*+"|'[^'\n]*+')"""
_FLAT = rf"(?:{_ATOM}(?:: (?:{_ATOM}))?+(?:, *+|(?=[\]}}])))*+"
SIMPLE = rf"(?:{_ATOM}|\*\w++|\[{_FLAT}\]|\{{{_FLAT}\}})"
_SIMPLE_ENTRIES = regex(rf"(?:(?:{_ATOM}: )?{SIMPLE},[ \n]*+)*+")


class FlowScanner:
    """Walks a text and edits a copy of the same length. Methods take an offset and return the next."""

    def __init__(self, source: Source, text: str, report: Report) -> None:
        self.source, self.report = source, report
        self.text = text + "\n" + END
        self.edited = list(self.text)
        self._unreported: list[Typo] = []
        self._unpaired: set[int] = set()
        self._collections = 0

    def overwrite(self, start: int, replacement: str) -> None:
        self.edited[start : start + len(replacement)] = replacement

    def blank(self, start: int, end: int) -> None:
        """Makes plain spaces of whatever stands between two tokens."""
        if self.text[start:end].strip(" \n"):
            self.overwrite(start, re.sub(r".", " ", self.text[start:end]))

    def add_typo(self, typo: Typo) -> None:
        """Records a typo after which reading can go on."""
        self._unreported.append(typo)
        if len(self._unreported) > typos.MOST_TYPOS:
            self.fail(self._unreported.pop())

    def discard(self, start: int, end: int, typo: Typo) -> int:
        """Reports a value in place of anything found inside it, and hides it from the parser."""
        self._forget(start)
        self.add_typo(typo)
        self.overwrite(start, BROKEN + re.sub(r".", " ", self.text[start + 1 : end]))
        return end

    def fail(self, typo: Typo) -> NoReturn:
        """Reports the typos before this one, and raises it."""
        self._forget(typo.start)
        self.flush()
        raise InputError(typo.message, span_at(self.source, typo.start, typo.end), typo.hint)

    def fail_if_colon_missing(self, start: int, end: int) -> None:
        """Fails if a key and a value stand between the offsets, without their colon."""
        if typo := typos.colon_missing(self.text, start, end):
            self._forget(start)
            self.fail(typo)

    def flush(self) -> None:
        for typo in self._unreported:
            self.report.error(typo.message, span_at(self.source, typo.start, typo.end), typo.hint)

    def _forget(self, start: int) -> None:
        while self._unreported and self._unreported[-1].start >= start:
            self._unreported.pop()

    def skip(self, pattern: re.Pattern[str], at: int) -> int:
        found = pattern.match(self.text, at)
        return found.end() if found else at

    def find(self, pattern: re.Pattern[str], at: int) -> int:
        found = pattern.search(self.text, at)
        return found.start() if found else len(self.text) - 1

    def trimmed(self, start: int, end: int) -> int:
        """The end, without any spaces before it."""
        return start + len(self.text[start:end].rstrip(_SPACE))

    def anchor_or_tag(self, at: int) -> int:
        end = self.skip(_PROPERTY, at)
        if self.text[at] == "!":
            hint = 'remove it, or put the value in quotes if it is text that starts with "!"'
            self.fail(Typo(at, end, f"YAML tags such as {shorten(self.text[at:end])} are not allowed", hint))
        return end

    def quoted(self, start: int) -> int:
        quote = self.text[start]
        end = self.skip(_QUOTED[quote], start)
        if end == start:
            self.fail(self.unclosed_quote(start))
        if quote == '"' and "\\" in self.text[start:end]:
            if typo := typos.bad_escape(self.text, start + 1, end - 1):
                return self.discard(start, end, typo)
            self.overwrite(start, join_surrogates(self.text[start:end]))
        return end

    def unclosed_quote(self, start: int) -> Typo:
        quote = self.text[start]
        line = self.text[start : self.text.index("\n", start)]
        curly = ", not a curly one" if any(mark in line for mark in "“”‘’") else ""
        return Typo(
            start, start + 1, "this quote is never closed", f"end the text with a straight {quote}{curly}"
        )

    def text_after_closing(self, start: int, end: int) -> Typo:
        """Explains a value that goes on after its closing quote or bracket."""
        value = self.text[start:end]
        if typo := value[-1] in typos.FULL_WIDTH and typos.full_width(self.text, start, end):
            return typo
        if value[0] in "[{":
            kind = "list" if value[0] == "[" else "mapping"
            message = (
                f'a value that starts with "{value[0]}" is read as a {kind}, but this one goes on after it'
            )
        else:
            message = "this text goes on after its closing quote"
            value = value[1:-1] if value[-1] == value[0] and value.count(value[0]) != 4 else value
        return Typo(start, end, message, f"put the whole value in quotes: {in_quotes(value)}")

    def collection(self, start: int, depth: int = 1) -> int:
        """A list or mapping in brackets."""
        text = self.text
        self._collections += 1
        if depth > limits.NESTING or self._collections > limits.NODES:
            typos.check_nesting(depth, span_at(self.source, start))
            typos.check_nodes(self._collections, span_at(self.source, start))
        at = start + 1
        while True:
            at = self._gap(self.skip(_SIMPLE_ENTRIES, at))
            if text[at] not in ",]}\0":
                at = self._entry(at, start, depth)
            if text[at] == _CLOSER[text[start]]:
                return at + 1
            if text[at] != ",":
                self.fail(self._unclosed_bracket(start, ""))
            at += 1

    def _unclosed_bracket(self, start: int, other_cause: str) -> Typo:
        opener, closer = self.text[start], _CLOSER[self.text[start]]
        line_end = self.text.index("\n", start)
        if re.search("[］｝]", self.text[start:line_end]) and (
            typo := typos.full_width(self.text, start, line_end)
        ):
            return typo
        message = f'this "{opener}" is never closed{other_cause}'
        return Typo(
            start, start + 1, message, f'put commas between its entries, and "{closer}" after the last'
        )

    def _entry(self, start: int, opener: int, depth: int) -> int:
        text = self.text
        value = start
        if text[opener] == "{" and (comment := typos.foreign_comment(text, start)):
            self.fail(comment)
        if text[opener] == "{" and (key := KEY_AND_ENCLOSED.match(text, start)):
            quoted = _QUOTED.get(text[key.end()])
            end = self.skip(quoted, key.end()) if quoted else self.collection(key.end(), depth + 1)
            self.fail_if_colon_missing(start, end)
        end = self._node(start, depth, "")
        at = self._gap(end)
        if text[at] == ":":
            if text[opener] == "{" and text[start] not in "\"'" and "\n" in text[start:end]:
                self.fail_if_colon_missing(start, self.trimmed(start, text.index("\n", start)))
            self.check_key(start, end)
            if text[at + 1] in ",[]{}" and text[start] not in "\"'":
                hint = f"write {shorten(text[start:end])}: and then a space and its value"
                self.fail(Typo(at, at + 1, "a space is missing after this colon", hint))
            value = self._gap(at + 1, is_value=True)
            at = self._gap(self._node(value, depth, text[start:end]))
        if text[at] in ",]}\0":
            return at
        if "\n" in text[start:at]:
            self.fail(self._unclosed_bracket(opener, ", or a comma is missing at the end of a line"))
        end = self.trimmed(value, self._entry_end(at))
        return self._gap(self.discard(value, end, self._unended_entry(value, at, end)))

    def _unended_entry(self, start: int, at: int, end: int) -> Typo:
        """Explains why an entry does not end at `at`, where it should."""
        text = self.text
        if text[at] in "，、：" or (text[at] == ":" and re.search("[，、]", text[start:at])):
            return typos.full_width(text, start, end) or self.text_after_closing(start, end)
        if text[at] == ":":
            hint = f"put a comma before the next key, or quotes around text: {in_quotes(text[start:end])}"
            return Typo(at, at + 1, 'there is a second ": " in this entry', hint)
        if _MISSING_COMMA.match(text, at) and text[at - 1] in _SPACE:
            fixed = shorten(f"{text[start:at].rstrip()}, {text[at:end]}")
            return Typo(at, at + 1, "a comma is missing before this", f"write {fixed}")
        return self.text_after_closing(start, end)

    def check_key(self, start: int, end: int) -> None:
        key = self.text[start:end]
        if key.isascii() or key[0] in "\"'":
            return
        if any(mark in key for mark in typos.CURLY_QUOTES):
            self.discard(start, end, typos.curly_quotes(self.text, start, end))
        elif wide := typos.full_width(self.text, start, end):
            self.discard(start, end, wide)

    def _entry_end(self, at: int) -> int:
        while self.text[at := self.find(_ENTRY_END, at)] in "()[{":
            at = self._past_pair(at)
        return at

    def _gap(self, at: int, *, is_value: bool = False) -> int:
        """Passes spaces and comments."""
        text = self.text
        while text[at] in _SPACE or text[at] == "#":
            if text[at] != "#":
                start, at = at, self.skip(_GAP, at)
                self.blank(start, at)
            elif self._is_colour(at, is_value):
                break
            else:
                at = text.index("\n", at)
        return at

    def _is_colour(self, at: int, is_value: bool) -> bool:
        """Tells a colour from a comment, such as a number that was commented out of a list."""
        found = _COLOUR.match(self.text, at)
        if not found or is_value:
            return bool(found)
        before = at - 1
        while self.text[before] in BLANKS:
            before -= 1
        if self.text[before] not in "[,\n":
            return False
        is_number = found[1][1:].isdigit() and found[1][1] != "0"
        return len(found[1]) > 5 or bool(found[2] and not (is_number and self.text[before] == "\n"))

    def _node(self, at: int, depth: int, key: str) -> int:
        text = self.text
        if text[at] in "&!":
            at = self._gap(self.anchor_or_tag(at), is_value=True)
        if text[at] in "[{":
            end = self.collection(at, depth + 1)
            if text[at] == "[" and _FOR.match(text, end):  # a formula, as in [[k, k^2] for k in range(5)]
                self._forget(at)
                self.overwrite(at, mask(text[at:end]))
                return self._plain(at, key)
            return end
        if text[at] in "\"'":
            return self.quoted(at)
        if text[at] in typos.CURLY_QUOTES and (curly := _CURLY.match(text, at)):
            return self.discard(at, curly.end(), typos.curly_quotes(text, *curly.span()))
        return at if text[at] in ",]}\0" else self._plain(at, key)

    def _plain(self, start: int, key: str) -> int:
        """A value without quotes, in which calls and subscripts stay whole."""
        text = self.text
        at = start + (text[start] == "#")
        while text[at := self.find(_PLAIN_STOP, at)] in "()[{":
            at = self._past_pair(at)
        end = self.trimmed(start, at)
        value = text[start:end]
        is_syntax = (
            not value.isascii() and _FULL_WIDTH_SYNTAX.fullmatch(value) and not TEXT_KEY.fullmatch(key)
        )
        if is_syntax and text[at] != ":" and (typo := typos.full_width(text, start, end)):
            return self.discard(start, end, typo)
        if _TROUBLE.search(value):
            self.overwrite(start, mask(value))
        return end

    def _past_pair(self, start: int) -> int:
        """The offset after a bracket's partner, or after the bracket itself if it has none."""
        text = self.text
        if text[start] == ")" or start in self._unpaired:
            return start + 1
        opened = [start]
        for found in _BRACKET.finditer(text, start + 1):
            if found[0] in _CLOSER:
                opened.append(found.start())
                if len(opened) > limits.FORMULA_CHARACTERS:
                    typos.check_nesting(len(opened), span_at(self.source, start))
            elif found[0] != _CLOSER[text[opened[-1]]]:
                break
            elif opened.pop() == start:
                return found.end()
        self._unpaired.update(opened)  # so that no stretch is searched again and again
        return start + 1
