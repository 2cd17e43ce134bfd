"""Turns tomli's errors into messages that name the typo and its fix."""

from __future__ import annotations

import re

from animc.diagnostics import InputError, Source, Span
from animc.syntax import typos
from animc.syntax.source_text import span_at
from animc.syntax.typos import Typo, shorten

_WITHOUT_EQUALS = re.compile(r"""\s*([A-Za-z0-9_.-]+|"[^"]*")(?:\s*:|\s+(?=[-\d\["'{]|[^=,]*(?:$|[,}])))""")
_ASSIGNMENT = re.compile(r"\s*([^=]+?)\s*=\s*(.*)")
_BRACKET = re.compile(r"[\[\]{}]")
_NEEDS_QUOTES = "in TOML, everything but plain numbers, true and false needs quotes"
_CLOSER = {"[": "]", "{": "}"}
_BARE_VALUE = re.compile(r"(?:[^,()\[\]{}\n]|\((?:[^()\n]|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\])*+")


def explain(problem: str, at: int, masked: str, source: Source) -> InputError:
    """`at` is where the parser stopped, and `masked` the text with strings and comments replaced."""
    if typo := _typo_in_brackets(problem, at, masked, source.text):
        return InputError(typo.message, span_at(source, typo.start, typo.end), typo.hint)
    place = span_at(source, min(at, len(source.text.rstrip())))
    typo = _typo_in_line(problem, source.lines[place.line - 1], place.column - 1)
    span = Span(source, place.line, typo.start + 1, max(1, typo.end - typo.start))
    return InputError(typo.message, span, typo.hint)


def _typo_in_brackets(problem: str, at: int, masked: str, text: str) -> Typo | None:
    """Brackets may span lines, so the parser can stop well below the typo."""
    opened: list[int] = []
    for bracket in _BRACKET.finditer(masked, 0, at):
        opened = [*opened, bracket.start()] if bracket[0] in _CLOSER else opened[:-1]
    if (
        not opened
        or text.startswith("//", at)
        or text[at : at + 1] in (*typos.CURLY_QUOTES, *typos.FULL_WIDTH)
    ):
        return None
    opener, before = masked[opened[-1]], len(masked[:at].rstrip())
    closer, starts_line = _CLOSER[opener], "\n" in masked[before:at] or at == len(masked)
    is_value = problem.startswith(("Unclosed", "Invalid value"))
    is_left_open = masked.count(opener, opened[0]) > masked.count(closer, opened[0])
    if starts_line and is_left_open and (is_value or "key part" in problem):
        hint = f'put commas between its entries, and "{closer}" after the last'
        return Typo(opened[-1], opened[-1] + 1, f'this "{opener}" is never closed', hint)
    if not is_value:
        return None
    if problem.startswith("Unclosed") and (starts_line or re.match(r"[\w.-]+ *=", masked[at : at + 100])):
        return Typo(before - 1, before, "a comma is missing after this", "put one between two entries")
    start = max(masked.rfind(mark, 0, at) for mark in "=,[{\n") + 1
    start += len(masked[start:at]) - len(masked[start:at].lstrip())
    found = _BARE_VALUE.match(masked, start)
    value = text[start : start + len(found[0].rstrip())] if found else ""
    if not value or value[0] in "\"'":
        return None
    return Typo(start, start + len(value), _NEEDS_QUOTES, f"put it in quotes: {_in_quotes(value)}")


def _typo_in_line(problem: str, line: str, at: int) -> Typo:
    indent, end = len(line) - len(line.lstrip()), len(line.rstrip())
    found = line[at : at + 1]
    if (comment := typos.foreign_comment(line, at)) and (at == indent or found == "/"):
        return comment
    if found and found in typos.CURLY_QUOTES:
        return typos.curly_quotes(line, indent, end)
    if found in typos.FULL_WIDTH and (wide := typos.full_width(line, indent, end)):
        return wide
    if re.search("overwrite|twice|Duplicate|redefine|mutate", problem):
        hint = "keep one of them; each table of a list starts with double brackets, as in [[objects]]"
        return Typo(indent, end, "duplicate key: this is already set above", hint)
    if re.search("Illegal character|Unterminated|Expected \"'", problem):
        return Typo(
            at, at, "a quote is never closed", "end the text with the straight quote that it starts with"
        )
    if found == "," and "key part" in problem:
        return Typo(at, at, "there is a stray comma here", "delete it")
    if "after a key" in problem or "initial character" in problem or "Invalid statement" in problem:
        start = max(line.rfind(c, 0, at) for c in "{,") + 1
        if pair := _WITHOUT_EQUALS.match(line[start:][:200]):
            hint = f'TOML puts "=" after a key, where YAML puts ":"; write {pair[1]} = …'
            return Typo(start + pair.start(1), start + pair.end(1), f'"=" is missing after "{pair[1]}"', hint)
        if key := re.match(r"\s*([^\s{,=](?:[^{,=(]|\([^()=]*\)){0,80}?)\s*=", line[start:][:200]):
            message = "in TOML, a key with anything but Latin letters, digits, _ and - needs quotes"
            return Typo(at, at, message, f'write "{key[1]}" = …')
        return Typo(
            at, at, 'this is not a "key = value" line', 'TOML puts "=" after a key, where YAML puts ":"'
        )
    assignment = _ASSIGNMENT.fullmatch(line[:end]) if end < 1000 else None
    if assignment and not assignment[2].startswith(("[", "{", '"', "'")):
        name, value = assignment[1], re.sub(r"\s+# .*", "", assignment[2])
        where = assignment.start(2), assignment.start(2) + len(value)
        if not value or value.startswith("# "):
            return Typo(indent, end, f'"{name}" has no value', "give it one, or remove the line")
        if re.fullmatch(r"[-+]?\d+,\d+", value):
            return Typo(
                *where, "decimals need a point, not a comma", f"write {name} = {value.replace(',', '.')}"
            )
        if re.fullmatch(r"\(?[-+\d.]+(?:, *[-+\d.]+)+\)?", value):
            return Typo(
                *where, "a point or a list needs square brackets", f"write {name} = [{value.strip('()')}]"
            )
        return Typo(*where, _NEEDS_QUOTES, f"write {name} = {_in_quotes(value)}")
    hint = "put formulas, colours and text in quotes, commas between entries, and close every bracket"
    return Typo(at, at, f"this is not valid TOML: {problem[:1].lower()}{shorten(problem[1:])}", hint)


def _in_quotes(value: str) -> str:
    return f"'{shorten(value)}'" if "\\" in value or '"' in value else f'"{shorten(value)}"'
