"""Sets a formula once for each shape of its live values, and then only swaps their digits."""

from __future__ import annotations

import re
from functools import lru_cache

from animc.text.boxes import Box, Glyph, Ink
from animc.text.errors import TextError
from animc.text.fonts import MATHS, Family, bundled
from animc.text.maths.commands import is_command
from animc.text.maths.parser import Parser
from animc.text.maths.typeset import Style, Typesetter
from animc.text.numerals import marks_of

_SCALE = 1.08  # makes the maths font's letters as tall as the text font's
_COMMAND = re.compile(r"\\val[ \t\r\n]*\{([^{}]*)\}|\\.", re.DOTALL)
_DIGIT = re.compile("[0-9]")
_ESCAPES = {"\a": "a", "\b": "b", "\t": "t", "\v": "v", "\f": "f", "\r": "r", "\x1b": "e"}


def set_formula(latex: str, family: Family) -> Box:
    digits: list[str] = []

    def with_zeros(command: re.Match[str]) -> str:
        if command[1] is None:
            return command[0]
        digits.extend(_DIGIT.findall(command[1]))
        return _DIGIT.sub("0", command[0])

    box = _set_shape(_COMMAND.sub(with_zeros, latex), family)
    if not digits:
        return box
    font = bundled(MATHS, family.bold)
    glyphs = [Glyph(font, font.glyph(digit)) for digit in digits]
    clusters = tuple(
        tuple([ink if ink.digit is None else Ink(glyphs[ink.digit], *ink[1:]) for ink in cluster])
        for cluster in box.clusters
    )
    return box._replace(clusters=clusters)


@lru_cache(maxsize=512)
def _set_shape(latex: str, family: Family) -> Box:
    _refuse_swallowed_backslashes(latex)
    decimal_comma = marks_of(family.language).decimal == ","
    return Typesetter(family).box(Parser(latex, decimal_comma).formula(), Style()).scaled(_SCALE)


def _refuse_swallowed_backslashes(latex: str) -> None:
    r"""In double quotes, YAML and TOML read "\theta" as a tab and "heta"."""
    for match in re.finditer(f"([{''.join(_ESCAPES)}])([A-Za-z]+)", latex):
        if is_command(name := _ESCAPES[match[1]] + match[2]):
            hint = "put the text in single quotes, where a backslash stays a backslash"
            raise TextError(f"the backslash of \\{name} was read as an escape", hint, match[2])
