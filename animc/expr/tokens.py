"""The tokenizer for formulas: splits text into numbers, names and operators."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

_NUMBER = re.compile(r"(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?")
_SIGN = re.compile(r"\*\*|//|<=|>=|==|!=|[-+*/%@^<>()\[\],.°]")
_HEX = re.compile(r"#\w*")
_RAISED = re.compile("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_FROM_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_PASTED = {
    "−": "-",
    "–": "-",
    "·": "*",
    "⋅": "*",
    "×": "*",
    "÷": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "º": "°",
}
_PRIMES = {"'": "'", "’": "'", "′": "'", "´": "'", "″": "''"}
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"  # editors for right-to-left text put these anywhere
_HINTS = {
    "=<": 'write "<="',
    "=>": 'write ">="',
    "=": 'to compare, write "=="; to give a value, write only what follows the "="',
    "&": 'write "and"',
    "|": 'write "or", or abs(x) for |x|',
    "!": 'write "not"; for a factorial, write factorial(n)',
    "?": 'write "a if condition else b"',
    "√": "write sqrt(x)",
    "∞": "as a limit of an integral, write inf",
    "{": "group with round brackets",
    ";": "separate values with commas",
}
_SLICE_HINT = (
    "for values, write [a[k] for k in range(0, 2)] or sum(a[k] for k in range(0, 2)); "
    "for parts of an object, list them, as in ['a[0]', 'a[1]']"
)
KEYWORDS = ("and", "or", "not", "if", "else")
NAME_RULE = "a name has letters, digits and _, and does not begin with a digit"


class FormulaError(Exception):
    """A syntax error at the offsets `start` to `end` of a formula's text."""

    def __init__(self, message: str, start: int, end: int, hint: str | None = None) -> None:
        super().__init__(message)
        self.message, self.start, self.end, self.hint = message, start, end, hint


class Token(NamedTuple):
    kind: str  # number, imaginary, name, text, color, raised, end; or the sign or keyword itself
    text: str
    start: int
    end: int


def tokenize(formula: str) -> list[Token]:
    tokens = []
    position = 0
    while position < len(formula):
        if formula[position].isspace() or formula[position] in _INVISIBLE:
            position += 1
        else:
            tokens.append(_token_at(formula, position))
            position = tokens[-1].end
    return [*tokens, Token("end", "", position, position + 1)]


def as_name(text: str) -> str | None:
    """The text normalized as a name, or None if it is not exactly one name."""
    try:
        tokens = tokenize(text)
    except FormulaError:
        return None
    return tokens[0].text if len(tokens) == 2 and tokens[0].kind == "name" else None


def is_in_square_brackets(before: str) -> bool:
    """Whether what follows this beginning of a formula is inside an index, as the 2 in `a[0:2]` is."""
    bare = re.sub(r'"[^"]*"', "", before)
    return bare.count("[") > bare.count("]") and re.search(r"[\w\]]\[", bare) is not None


def _token_at(formula: str, start: int) -> Token:
    first = formula[start]
    if first in _PASTED:
        return Token(_PASTED[first], first, start, start + 1)
    if found := _NUMBER.match(formula, start):
        digits, end = found[0].replace("−", "-"), found.end()
        if formula[end : end + 1] == "i" and not _continues_name(formula[end + 1 : end + 2] or " "):
            return Token("imaginary", digits, start, end + 1)
        return Token("number", digits, start, end)
    if found := _SIGN.match(formula, start):
        return Token("^" if found[0] == "**" else found[0], found[0], start, found.end())
    if found := _HEX.match(formula, start):
        return Token("color", found[0], start, found.end())
    if found := _RAISED.match(formula, start):
        return Token("raised", found[0].translate(_FROM_RAISED), start, found.end())
    if first in "\"'":
        close = formula.find(first, start + 1)
        if close < 0:
            raise FormulaError("this text has no closing quote", start, start + 1)
        return Token("text", formula[start + 1 : close], start, close + 1)
    if first.isidentifier():
        return _name_at(formula, start)
    if first == ":" and is_in_square_brackets(formula[:start]):
        raise FormulaError('there are no slices such as "a[0:2]"', start, start + 1, _SLICE_HINT)
    hint = _HINTS.get(formula[start : start + 2]) or _HINTS.get(first)
    if first == "=" and not start:
        hint = 'leave out the "="'
    raise FormulaError(f'"{first}" has no meaning in a formula', start, start + 1, hint)


def _name_at(formula: str, start: int) -> Token:
    end = start + 1
    while end < len(formula) and _continues_name(formula[end]):
        end += 1
    name = unicodedata.normalize("NFKC", formula[start:end])
    if name in KEYWORDS:
        return Token(name, name, start, end)
    while end < len(formula) and formula[end] in _PRIMES:
        name += _PRIMES[formula[end]]
        end += 1
    return Token("name", name, start, end)


def _continues_name(character: str) -> bool:
    # Unicode lets a middle dot continue a name; here it multiplies.
    return character not in _PASTED and (f"a{character}".isidentifier() or "₀" <= character <= "₉")
