"""LaTeX as one line of ordinary characters, for subtitles and speech, which cannot show a formula."""

from __future__ import annotations

import re
import unicodedata
from contextlib import suppress

from animc.text.errors import TextError
from animc.text.maths import symbols
from animc.text.maths.environments import ROW_SPACING
from animc.text.maths.expansion.names import EXPANDED
from animc.text.maths.tokens import LatexTokens

_RAISED = dict(zip("0123456789+-−=()ni∘′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ°′", strict=True))
_LOWERED = dict(zip("0123456789-−", "₀₁₂₃₄₅₆₇₈₉₋₋", strict=True))
_FRACTIONS = ("frac", "dfrac", "tfrac", "cfrac")
_WITH_A_SETTING = ("begin", "end", "label", "hspace", "phantom", "hphantom", "vphantom")  # not shown
_UNMARKED = ("ensuremath", "underline", "overbrace", "underbrace", "overparen")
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
        if token in (r"\over", r"\choose"):
            return (_fraction if token == r"\over" else _binomial)(
                text.strip(), _row(tokens, closing).strip()
            )
        text += _item(token, tokens)
    return text


def _fraction(above: str, below: str) -> str:
    is_product = len(below) > 1 and not re.fullmatch(r"[0-9.,]+|.[₀-₉²³]*", below)
    return f"{_grouped(above)}/({below})" if is_product else f"{_grouped(above)}/{below}"


def _binomial(above: str, below: str) -> str:
    return f"C({above}, {below})"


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
        return _fraction(_argument(tokens), _argument(tokens))
    if name in ("binom", "dbinom", "tbinom"):
        return _binomial(_argument(tokens), _argument(tokens))
    if name == "not":
        return unicodedata.normalize("NFC", _argument(tokens) + "\u0338")
    if name in ("bmod", "mod", "pmod"):
        return f" (mod {_argument(tokens)})" if name == "pmod" else " mod "
    if name in ("overset", "stackrel", "underset"):
        note, body = _argument(tokens), _argument(tokens)
        return f"{body} ({note}) "
    if name == "sqrt":
        degree = _row(tokens, "]") if tokens.take_if("[") else ""
        root = _argument(tokens)
        return "".join(_RAISED.get(c, c) for c in degree) + (f"√({root})" if len(root) > 1 else f"√{root}")
    if name in symbols.ACCENTS:
        return _argument(tokens) + symbols.ACCENTS[name]
    if name == "overline":
        return "".join(char + "\u0305" for char in _argument(tokens))
    if name in symbols.WIDE_ACCENTS and name not in _UNMARKED:
        return _argument(tokens) + symbols.WIDE_ACCENTS[name]
    if name == "operatorname":
        tokens.take_if("*")
        return _argument(tokens)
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
    if name.startswith("text") or name in symbols.ALPHABETS or name in _UNMARKED:
        return _argument(tokens)
    return symbols.names().get(name, "")


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"
