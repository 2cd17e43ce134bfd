"""LaTeX as one line of ordinary characters, for subtitles and speech, which cannot show a formula."""

from __future__ import annotations

import re
from contextlib import suppress

from animc.text.errors import TextError
from animc.text.maths import symbols
from animc.text.maths.environments import ROW_SPACING
from animc.text.maths.expansion.names import EXPANDED
from animc.text.maths.tokens import LatexTokens

_RAISED = dict(zip("0123456789+-−=()ni∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ°′", strict=True))
_LOWERED = dict(zip("0123456789-−", "₀₁₂₃₄₅₆₇₈₉₋₋", strict=True))
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac")
_WITH_A_SETTING = ("begin", "end", "label", "hspace", "phantom")  # which is not shown
_SIGNS = {"~": " ", "&": " ", "\\\\": "; "}
_TEXT_SIGNS = {**symbols.TEXT_SYMBOLS, "textdegree": "°"}
_SIMPLE = re.compile(r"[\w.,°′\u0300-\u036f]*")


def plain_maths(latex: str, language: str | None = None) -> str:
    r"""`\frac{v_0^2}{2g}` gives `v₀²/(2g)`. The formula has been typeset, so it is well formed."""
    if EXPANDED.search(latex):
        from animc.text.maths.expansion.expand import expand
        from animc.text.maths.expansion.traced import SEPARATOR

        # Speech is timed before texts are checked, and that check names the mistake.
        with suppress(TextError):
            expanded = expand(latex, language, plain=True).text
            return " ".join(_row(LatexTokens(expanded), "").replace(SEPARATOR, "").split())
    return " ".join(_row(LatexTokens(latex), "").split())


def _row(tokens: LatexTokens, closing: str) -> str:
    text = ""
    while (token := tokens.take_any()) not in ("", closing):
        text += _item(token, tokens)
    return text


def _argument(tokens: LatexTokens) -> str:
    return _item(tokens.take(), tokens)


def _item(token: str, tokens: LatexTokens) -> str:
    if token == "{":
        return _row(tokens, "}")
    if token in ("^", "_"):
        script, small = _argument(tokens), _RAISED if token == "^" else _LOWERED
        return (
            "".join(map(small.__getitem__, script)) if set(script) <= set(small) else token + _grouped(script)
        )
    if token == "\\\\":
        tokens.skip(ROW_SPACING)
    if token in _SIGNS or not token.startswith("\\"):
        return _SIGNS.get(token, token)
    name = token[1:]
    if name in _FRACTIONS:
        above, below = _argument(tokens), _argument(tokens)
        is_product = len(below) > 1 and not re.fullmatch(r"[0-9.,]+|.[₀-₉²³]*", below)
        return f"{_grouped(above)}/({below})" if is_product else f"{_grouped(above)}/{below}"
    if name == "sqrt":
        degree = _row(tokens, "]") if tokens.take_if("[") else ""
        root = _argument(tokens)
        return "".join(_RAISED.get(c, c) for c in degree) + (f"√({root})" if len(root) > 1 else f"√{root}")
    if name in symbols.ACCENTS:
        return _argument(tokens) + symbols.ACCENTS[name]
    if name in ("color", "textcolor", "mathcolor"):
        if tokens.take_if("["):
            _row(tokens, "]")
        _argument(tokens)
        return "" if name == "color" else _argument(tokens)
    if name == "cancelto":
        value, body = _argument(tokens), _argument(tokens)
        return f"({body} → {value})"
    if name in symbols.LONG_ARROWS:
        below = _row(tokens, "]") if tokens.take_if("[") else ""
        notes = ", ".join(filter(None, (_argument(tokens).strip(), below.strip())))
        return f" {symbols.LONG_ARROWS[name]} " + (f"({notes}) " if notes else "")
    if name == "tag":
        return f" {_argument(tokens)}" if tokens.take_if("*") else f" ({_argument(tokens)})"
    if name in ("LaTeX", "TeX"):
        return name
    if name in _WITH_A_SETTING:
        if _argument(tokens) == "array" and name == "begin":
            _argument(tokens)  # its columns
        return ""
    if name in ("left", "right"):
        return "" if tokens.take_if(".") else _argument(tokens)
    if name in symbols.FUNCTIONS | symbols.LIMIT_FUNCTIONS:
        return f" {name}" + " " * (tokens.peek() not in ("(", "^", "_", r"\left"))
    if name in symbols.SPACES:
        return " " * (symbols.SPACES[name] > 0)
    if name in _TEXT_SIGNS:
        return _TEXT_SIGNS[name]
    if name.startswith("text") or name in symbols.ALPHABETS or name == "ensuremath":
        return _argument(tokens)
    return symbols.names().get(name, "")


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"
