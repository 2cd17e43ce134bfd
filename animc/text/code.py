"""Source code as lines of text, with the role of each character, such as keyword or comment."""

from __future__ import annotations

from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from animc.lazy_regex import regex
from animc.text.paragraph import has_leftward_letters
from animc.text.pieces import CodeWords

if TYPE_CHECKING:
    from pygments.lexer import Lexer

Role = Literal["plain", "keyword", "definition", "builtin", "string", "number", "comment"]
TAB_COLUMNS = 4
_ROLES: dict[str, Role] = {  # by Pygments' names for its tokens; the most specific one counts
    "Keyword": "keyword",
    "Keyword.Type": "builtin",
    "Operator.Word": "keyword",
    "Comment": "comment",
    "Comment.Preproc": "keyword",
    "Comment.PreprocFile": "string",
    "Literal.String": "string",
    "Literal.String.Interpol": "keyword",
    "Literal.Number": "number",
    "Name.Function": "definition",
    "Name.Class": "definition",
    "Name.Decorator": "definition",
    "Name.Tag": "keyword",
    "Name.Attribute": "definition",
    "Name.Builtin": "builtin",
    "Name.Exception": "builtin",
    "Generic.Prompt": "comment",
    "Generic.Heading": "keyword",
    "Generic.Inserted": "string",
    "Generic.Deleted": "number",
}
# Unicode's isolates. Code runs from left to right, and Hebrew or Arabic prose in it the other way.
_RIGHTWARDS, _LEFTWARDS, _END = "\u2066", "\u2067", "\u2069"
_PROSE = regex(r"""(?:[A-Za-z]{1,2}(?=["']))?[^\w(\[]*(.*?)\s*(?:["'`]+|\*/|-->|\*\))?\s*""")


class CodeLine(NamedTuple):
    indent: int  # in columns
    words: CodeWords  # without the indent
    roles: tuple[Role, ...]  # of each character in them


@cache
def _languages() -> list[tuple[str, Any, Any, Any]]:
    """Without those of plug-ins, which differ between machines."""
    from pygments.lexers import get_all_lexers

    return sorted(get_all_lexers(plugins=False))


@cache
def language_names() -> dict[str, str]:
    """What each language may be called, in lower case, with its full name."""
    full = {name.lower(): name for name, *_ in _languages()}
    return full | {alias: name for name, aliases, *_ in _languages() for alias in aliases}


def language_of_file(file_name: str, source: str) -> str | None:
    """The source decides between languages that share a suffix, such as .h."""
    spellings = file_name, file_name.lower()
    names = [
        name
        for name, _, patterns, _ in _languages()
        if any(fnmatchcase(spelling, pattern) for pattern in patterns for spelling in spellings)
    ]
    if len(names) < 2:
        return names[0] if names else None
    return max(names, key=lambda name: (_lexer(name).analyse_text(source), _lexer(name).priority))


@cache
def _lexer(language: str) -> Lexer:
    from pygments.lexers import find_lexer_class

    return find_lexer_class(language)(stripnl=False, startinline=True)  # PHP needs no "<?php" then


@cache
def _role(token: tuple[str, ...]) -> Role:
    return _ROLES.get(".".join(token)) or _role(token[:-1]) if token else "plain"


@lru_cache(maxsize=32)
def code_lines(source: str, language: str | None) -> tuple[CodeLine, ...]:
    """`language` is a full name. The characters come from the source, so no lexer can alter them."""
    roles: list[Role] = []
    for token, text in _lexer(language).get_tokens(source) if language else ():
        roles += [_role(token)] * len(text)
    roles += ["plain"] * (len(source) - len(roles))
    lines, start = [], 0
    for text in source.split("\n"):
        lines.append(_line(text.rstrip(" \t"), roles[start : start + len(text)]))
        start += len(text) + 1
    return tuple(lines)


def _line(text: str, roles: list[Role]) -> CodeLine:
    marked: list[tuple[str, Role]] = []
    for char, role in zip(text, roles, strict=False):
        marked += (
            [(" ", role)] * (TAB_COLUMNS - len(marked) % TAB_COLUMNS) if char == "\t" else [(char, role)]
        )
    indent = next((column for column, (char, _) in enumerate(marked) if char != " "), 0)
    runs = [
        ("".join(char for char, _ in run), role) for role, run in groupby(marked[indent:], lambda one: one[1])
    ]
    if not text.isascii() and has_leftward_letters(text):
        runs = [(_RIGHTWARDS, "plain"), *((_isolated(*run), run[1]) for run in runs), (_END, "plain")]
    words = CodeWords("".join(run for run, _ in runs))
    return CodeLine(indent, words, tuple(role for run, role in runs for _ in run))


def _isolated(text: str, role: Role) -> str:
    """Keeps `f(א, ב)` in its order, and the quotes and the `#` in their places."""
    if not has_leftward_letters(text):
        return text
    if role in ("comment", "string") and (match := _PROSE.fullmatch(text)):
        start, end = match.span(1)
        return f"{text[:start]}{_LEFTWARDS}{match[1]}{_END}{text[end:]}"
    return CodeWords.TOKEN.sub(
        lambda name: f"{_LEFTWARDS}{name[0]}{_END}" if has_leftward_letters(name[0]) else name[0], text
    )
