"""Typos that YAML and TOML files share, with their messages, and the limits on a tree's size."""

from __future__ import annotations

import re
from typing import NamedTuple

from animc import limits
from animc.diagnostics import Span
from animc.expr.math_delimiters import is_price
from animc.lazy_regex import regex

# Word processors and web pages put these where a space was meant.
ODD_SPACES = "\u00a0\u2002\u2003\u2007\u2009\u202f\u3000"
MOST_TYPOS = 100  # a file with more is not read further
CURLY_QUOTES = "“”„‘’‚″′´"
FULL_WIDTH = dict(zip("：，、［］｛｝（）＝＃－＂＇", ":,,[]{}()=#-\"'", strict=True))

_STRAIGHT = str.maketrans(dict.fromkeys("“”„", '"') | dict.fromkeys("‘’‚′´", "'") | {"″": "''"})
_NARROW = str.maketrans(FULL_WIDTH | {"：": ": ", "，": ", ", "、": ", "})
_ESCAPE = regex(r"\$|\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]{2})|[ \t]*\n|.)")
_COMMAND = regex(r"\\(?:[A-Za-z]{1,20}|.)")
_FOREIGN_COMMENT = regex(r"//|/\*|<!--|;|%(?= )")
_KEY_AND_VALUE = regex(
    r"""(?P<key>"[^"\n]*+"|'[^'\n]*+'|[^\W\d][\w.'’]*+(?:\([^()\n]*+\)|\[[^\[\]\n]*+\][\w.]*+)?+)"""
    r"(?:\s*+(?P<sign>[=;：:])\s*+|\s++(?![-+] |[*/^<]|> |(?:if|and|or) ))(?P<value>(?s:.+))"
)
_LONGEST_EXCERPT = 100  # characters


class Typo(NamedTuple):
    """A mistake between two offsets of a text, with its message and hint."""

    start: int
    end: int
    message: str
    hint: str


def shorten(text: str) -> str:
    """The start of the first line, to quote in a message."""
    line = text.partition("\n")[0]
    return text if line == text and len(text) <= _LONGEST_EXCERPT else line[:_LONGEST_EXCERPT] + "…"


def in_quotes(text: str) -> str:
    """The text as it must be typed in YAML to be taken literally."""
    text = shorten(text)
    if "\\" in text or '"' in text:
        return "'" + text.replace("'", "''") + "'"
    return f'"{text}"'


def curly_quotes(text: str, start: int, end: int) -> Typo:
    fixed = shorten(text[start:end]).translate(_STRAIGHT)
    return Typo(start, end, "curly quotes stand where straight ones are needed", f"write {fixed}")


def full_width(text: str, start: int, end: int) -> Typo | None:
    """The first full-width punctuation mark between the offsets, if there is one."""
    for at in range(start, end):
        if narrow := FULL_WIDTH.get(text[at]):
            fixed = re.sub(" +", " ", shorten(text[start:end]).translate(_NARROW)).strip()
            message = f'the full-width "{text[at]}" stands where a plain "{narrow}" is needed'
            return Typo(at, at + 1, message, f"switch to half-width input and write {fixed}")
    return None


def foreign_comment(text: str, start: int) -> Typo | None:
    """The typo, if a comment of another language, such as //, starts at the offset."""
    found = _FOREIGN_COMMENT.match(text, start)
    hint = 'start each line of a comment with "# "'
    return Typo(*found.span(), f'"{found[0]}" does not start a comment here', hint) if found else None


def colon_missing(text: str, start: int, end: int) -> Typo | None:
    """The typo, if the text between the offsets is a key and a value with no ": " between them."""
    found = _KEY_AND_VALUE.fullmatch(text, start, end)
    if not found:
        return None
    key, sign = shorten(found["key"]), found["sign"]
    hint = f"write {key}: {shorten(found['value'])}"
    if sign == "：":
        return full_width(text, found.start(), end)
    if sign == ":":
        return Typo(*found.span("sign"), "a space is missing after this colon", hint)
    if sign:
        message = (
            f'this is neither a key with a value nor a list item, as "{sign}" stands in place of a colon'
        )
        return Typo(*found.span("key"), message, hint)
    name = key[1:-1] if key[0] in "\"'" else key
    return Typo(*found.span("key"), f'a colon is missing after "{name}"', hint)


def bad_escape(text: str, start: int, end: int, *, toml: bool = False) -> Typo | None:
    """The first backslash inside double quotes that would not do what its writer meant."""
    last_dollar = text.rfind("$", start, end)
    in_maths, spaced = False, text[start:end].replace("\\n", "  ")
    for found in _ESCAPE.finditer(text, start, end):
        escape, code = found[0], found[1] or found[2] or found[3]
        if escape == "$":
            if text.endswith("\\", start, found.start()):  # written to show as it is
                continue
            in_maths = not in_maths and found.start() < last_dollar
            in_maths = in_maths and not is_price(spaced, found.start() - start)
        elif not _is_meant(escape, code, in_maths, toml):
            command = _COMMAND.match(text, found.start(), end) or found
            inner = shorten(text[start:end].replace('\\"', '"').replace("\\\\", "\\"))
            fixed = f"'''{inner}'''" if toml and "'" in inner else "'" + inner.replace("'", "''") + "'"
            effect = "becomes a control character" if escape[1] in "0abtnvfre" else "is read as an escape"
            message = f"in double quotes, the backslash of {command[0]} {effect}"
            return Typo(*command.span(), message, f"use single quotes, which keep backslashes: {fixed}")
    return None


def _is_meant(escape: str, code: str | None, in_maths: bool, toml: bool) -> bool:
    if toml and escape[1] in "x/":
        return False
    if code:
        number = int(code, 16)
        return 0x20 <= number < 0x7F or 0xA0 <= number < 0xFDD0 or 0xFDF0 <= number <= 0x10FFFF
    if escape == "\\n":
        return not in_maths
    return escape[1] in '\\"/' or escape.endswith("\n") or (escape == "\\ " and not (toml or in_maths))


def check_nesting(depth: int, span: Span) -> None:
    limits.require_within(depth, limits.NESTING, "levels of nesting", span, "look for brackets left open")


def check_nodes(count: int, span: Span) -> None:
    hint = 'use "count" for many like objects, and "data" for long lists of numbers'
    limits.require_within(
        count, limits.NODES, "values or more, counting each repeated part in full", span, hint
    )


def text_span(place: Span, text: str) -> Span:
    """The span of a scalar, which may be as long as its text only if the text stands there verbatim."""
    start = place.column - 1
    if place.length == len(text) and not place.source.lines[place.line - 1].startswith(text, start):
        return Span(place.source, place.line, place.column, place.length + 1)
    return place
