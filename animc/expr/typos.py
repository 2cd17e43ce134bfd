"""Messages and hints for common syntax errors in formulas, such as `2x`, `sin x` or a decimal comma."""

from __future__ import annotations

import re

from animc.expr.functions import FUNCTIONS
from animc.expr.times import match_time
from animc.expr.tokens import FormulaError, Token
from animc.lazy_regex import regex

_PREFIXES = {"p": -12, "n": -9, "µ": -6, "μ": -6, "k": 3, "M": 6, "G": 9}
_DECIMAL_COMMA = regex(r"(?<![\w.,])([0-9]+),([0-9]+)(?![.,]?[0-9])")
_GROUPED = regex(r"(?<![\w.,])[1-9][0-9]{0,2}([.,\s])[0-9]{3}(?:\1[0-9]{3})*(?![0-9])")
_LIST = regex(r"\(?([-+]?[0-9.]+(?:[ ,]+[-+]?[0-9.]+)+)\)?")
_UNIT = regex(r"[^\W\d]+(?:\^-?\d|[²³])?(?:/[^\W\d]+(?:\^\d|[²³])?)*")
COMMENT_HINT = '"//" divides and rounds down; start a comment with " # "'
_NO_UNITS = ("t", "x", "y", "e", "pi", "π")


def unexpected(formula: str, tokens: list[Token], place: int) -> FormulaError:
    """The error for tokens[place], which cannot follow the value before it."""
    token, before = tokens[place], tokens[place - 1]
    if token.text == "for" and [one.text for one in tokens[place + 2 : place + 3]] == ["in"]:
        hint: str | None = "write sum(... for ...), or [... for ...] for a list"
        return FormulaError('a "for" cannot stand here', token.start, token.end, hint)
    if token.kind in ("name", "number", "imaginary", "("):
        message = f'a sign is missing before "{formula[token.start : token.end]}"'
        return FormulaError(message, before.start, token.end, _for_missing_sign(formula, tokens, place))
    if token.kind == ",":
        return _comma(formula, token)
    hint = "remove it, or add the bracket that it closes" if token.kind in (")", "]") else None
    return FormulaError(f'unexpected "{token.text}"', token.start, token.end, hint)


def _for_missing_sign(formula: str, tokens: list[Token], place: int) -> str:
    token, before = tokens[place], tokens[place - 1]
    left, right = formula[before.start : before.end], formula[token.start : token.end]
    earlier = [one.kind for one in tokens[max(0, place - 3) : place - 1]]
    if any(one.kind == "//" for one in tokens[:place]) and token.kind == "name" and before.kind == "name":
        return COMMENT_HINT
    if call := _as_call(formula, tokens, place):
        return call
    if before.kind == token.kind == "number":
        others = [_without_groups(formula, token), _as_list(formula)]
        if any(others) or right.startswith("."):
            return "; ".join(filter(None, others)) or "a number has one decimal point at most"
    if right in ("x", "х") and tokens[place + 1].kind == "number":
        return f'to multiply, write "*" in place of "{right}"'
    hint = f'to multiply, write "{left}*{right}"'
    if len(right) > 1 and tokens[place + 1].kind != "(" and (seconds := match_time(left + right)):
        return f"inside a formula, a time is a number of seconds: write {float(seconds):.12g}"
    if earlier[-1:] in (["^"], ["/"]) or earlier == ["^", "-"]:
        where = "below the line" if earlier[-1] == "/" else "in the exponent"
        return f"{hint}, with round brackets around all that belongs {where}"
    if before.kind == "number" and right in ("i", "j"):
        return f"{hint}; for an imaginary number, write {left}i"
    if before.kind == "number" and right in _PREFIXES:
        return f"{hint}; for a power of ten, write {left}e{_PREFIXES[right]}"
    if before.kind == "number" and right not in _NO_UNITS and (unit := _UNIT.match(formula, token.start)):
        return f"{hint}; if {unit[0]} is a unit, leave it out, and convert the number if need be"
    if before.kind == token.kind == "name":
        return f"{hint}; a name has no spaces, and text in a formula needs quotes"
    return hint


def _as_call(formula: str, tokens: list[Token], place: int) -> str | None:
    """The hint for a miswritten call: `sin x`, `math.sin(x)` or `sin^2(x)`."""
    token, before = tokens[place], tokens[place - 1]
    if before.kind == "name" and before.text in FUNCTIONS:
        if token.kind == "(":
            return f"write {before.text}(...), with nothing before its name"
        return f"a function needs round brackets, as in {before.text}({formula[token.start : token.end]})"
    length = 2 if before.kind == "raised" else 3 if tokens[place - 2].kind == "^" else 0
    if token.kind == "(" and 0 < length <= place and (name := tokens[place - length].text) in FUNCTIONS:
        return f"the power comes last: write {name}(...)^{before.text}"
    return None


def _comma(formula: str, token: Token) -> FormulaError:
    decimal = _DECIMAL_COMMA.sub(r"\1.\2", formula)
    is_decimal = any(found.start(2) == token.end for found in _DECIMAL_COMMA.finditer(formula))
    grouped, listed = _without_groups(formula, token), _as_list(formula)
    if is_decimal and not (listed and formula.startswith("(")):
        hint = "; ".join(filter(None, (f"write {decimal}", grouped, listed)))
        return FormulaError("decimals are written with a point, not a comma", token.start, token.end, hint)
    hint = grouped or listed or "a point or a list needs square brackets, like [3, 4]"
    return FormulaError('unexpected ","', token.start, token.end, hint)


def _without_groups(formula: str, token: Token) -> str | None:
    """The hint for a number with thousands separators."""
    for found in _GROUPED.finditer(formula):
        if found.start() < token.start < found.end():
            return f"if this is one number with its thousands marked, write {found[0].replace(found[1], '')}"
    return None


def _as_list(formula: str) -> str | None:
    """The hint for a list of numbers without square brackets."""
    found = _LIST.fullmatch(formula)
    items = re.split(r"[ ,]+", found[1]) if found else []
    if not items or any(re.match(r"0[0-9]", item) for item in items):
        return None
    return f"for a point or a list, write [{', '.join(items)}]"
