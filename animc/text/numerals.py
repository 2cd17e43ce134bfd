"""Formats numbers with a language's separators, and at a steady width where they change."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import NamedTuple

from animc.lazy_regex import regex

FIGURE_SPACE = "\u2007"  # as wide as a digit
MINUS = "\u2212"
TIMES_TEN = "×10"

_FORMAT = regex(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ])?z?(?P<alternate>#)?(?P<zero>0)?"
    r"(?P<width>\d*)(?P<group>[,_])?(?P<precision>\.\d+)?(?P<type>.?)",
    re.DOTALL,
)
SI_FORMAT = regex(r"(?P<sign>\+)?(?:\.(?P<digits>[1-9]|1[0-5]))?si")
_PREFIXES = dict(zip(range(-18, 19, 3), [*"afpnµm", "", *"kMGTPE"], strict=True))
_BEFORE_UNIT = "\u00a0"
_EXPONENT = regex(r"e\+?(−?)0*(\d+)")
_LEVEL, _RAISED = "−0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
_LARGEST_WHOLE = 1e15  # beyond it, a float is whole only for lack of digits
_MOST_PADDING = 3  # characters, so that one spike does not leave a hole in the text for good
_WHOLE_TYPES = tuple("bdoxX")
_DECIMAL_POINT = (
    "en he iw yi ar fa ur ja zh ko hi bn ta te mr gu kn ml pa ne si th ms tl fil sw am my ga cy mt "
    "de-ch de-li it-ch es-mx es-us es-gt es-pr es-do es-hn es-ni es-pa es-sv es-pe"
)
_GROUPED_BY_POINTS = "de es it nl pt da el ro tr id vi hr sl sr bs ca is"


class Separators(NamedTuple):
    decimal: str
    group: str
    between: str  # between the coordinates of a point


@lru_cache(maxsize=32)
def separators_of(language: str | None) -> Separators:
    code = (language or "en").lower().replace("_", "-")
    names = {code, code.partition("-")[0]}
    if names.intersection(_DECIMAL_POINT.split()):
        return Separators(".", "’" if code.endswith(("-ch", "-li")) else ",", ", ")
    return Separators(",", "." if names.intersection(_GROUPED_BY_POINTS.split()) else "\u202f", "; ")


def format_number(value: float, number_format: str = "", language: str | None = None) -> str:
    """One of Python's formats, with a true minus, no negative zero, and padding as wide as digits.

    With neither a type nor a precision, it shows up to six digits and no needless zeros, and
    a power of ten as at school.
    """
    if engineering := SI_FORMAT.fullmatch(number_format):
        return _with_prefix(value, engineering, language)
    spec = _FORMAT.fullmatch(number_format)
    assert spec, number_format
    precision, kind = spec["precision"] or "", spec["type"]
    if left_open := not (precision or kind):
        precision, kind = (".0", "f") if 1e5 <= abs(value) < _LARGEST_WHOLE else (".6", "g")
    whole = kind in _WHOLE_TYPES
    # A private character stands for the padding, which must not be taken for a mark.
    padding = f"\ue000{spec['align']}" if spec["fill"] else spec["align"] or ""
    flags = f"{spec['sign'] or ''}{'' if whole else 'z'}{spec['alternate'] or ''}{spec['zero'] or ''}"
    digits = format(
        _rounded(value) if whole else float(value),
        f"{padding}{flags}{spec['width']}{spec['group'] or ''}{precision}{kind}",
    )
    marks, fill = separators_of(language), (spec["fill"] or " ").replace(" ", FIGURE_SPACE)
    swaps = {"-": MINUS, " ": FIGURE_SPACE, ".": marks.decimal, ",": marks.group, "\ue000": fill}
    digits = digits.translate({ord(old): new for old, new in swaps.items()})
    return _with_power(digits) if left_open else digits


def _with_prefix(value: float, spec: re.Match[str], language: str | None) -> str:
    """Such as "4.7 k", for a unit to follow. By default it has three digits and no needless zeros."""
    digits = int(spec["digits"] or 3)
    factor, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    power = int(exponent) // 3 * 3
    shift = int(exponent) - power
    number = float(f"{factor}e{shift}")
    kind = f".{max(digits - 1 - shift, 0)}f" if spec["digits"] else ""
    shown = format_number(number, (spec["sign"] or "") + kind, language)
    prefix = _PREFIXES.get(power)
    return shown + (power_of_ten(power) + _BEFORE_UNIT if prefix is None else _BEFORE_UNIT + prefix)


def power_of_ten(exponent: int) -> str:
    return TIMES_TEN + str(exponent).replace("-", MINUS).translate(str.maketrans(_LEVEL, _RAISED))


def _with_power(digits: str) -> str:
    return _EXPONENT.sub(lambda found: power_of_ten(int(found[2]) * (-1 if found[1] else 1)), digits)


def as_latex(digits: str) -> str:
    """A formatted number for use in a formula."""
    number, has_prefix, prefix = digits.partition(_BEFORE_UNIT)
    if has_prefix:
        return f"{as_latex(number)}\\,\\text{{{prefix}}}"
    factor, has_power, exponent = digits.partition(TIMES_TEN)
    if not has_power:
        return f"\\val{{{digits}}}"
    exponent = exponent.translate(str.maketrans(_RAISED, _LEVEL))
    return f"{{\\val{{{factor}}}\\times10^{{\\val{{{exponent}}}}}}}"


class LiveFormat(NamedTuple):
    """How a changing number is shown."""

    format: str
    language: str | None
    width: int  # characters to leave room for
    whole: bool  # it shows no decimals
    powers: bool = False  # it writes ×10³ for e+03
    least: float = 0.0  # what is smaller shows as 0

    def digits(self, value: float) -> str:
        value = value if abs(value) >= self.least else 0.0
        unforeseen = value != round(value) and _leaves_digits_open(self.format)
        digits = format_number(value, self.format + ".2f" * unforeseen, self.language)
        return _with_power(digits) if self.powers else digits


def live_format_for(seen: list[float], written: str, language: str | None) -> LiveFormat:
    """The format for a number that takes the values `seen`: about three digits, unless `written` says."""
    if spec := SI_FORMAT.fullmatch(written):
        # Zeros stay while it changes, so that its width does. What is left of 0 by rounding gets no prefix.
        sizes = sorted(map(abs, seen)) or [0.0]
        changes = len({format_number(value, written) for value in seen if value}) > 2
        chosen = written.replace("si", ".3si") if changes and not spec["digits"] else written
        return LiveFormat(chosen, language, 0, False, least=1e-9 * sizes[len(sizes) * 3 // 4])
    chosen = written
    if _leaves_digits_open(written) and any(v != round(v) or abs(v) >= _LARGEST_WHOLE for v in seen):
        sizes = sorted(abs(value) for value in seen if value)
        typical, largest = (int(f"{sizes[n]:e}".partition("e")[2]) for n in (len(sizes) // 2, -1))
        typical = max(typical, min(largest, 0), largest - 2)
        chosen += f".{max(2 - typical, 0)}f" if -5 < typical < 9 else ".2e"
    live = LiveFormat(chosen, language, 0, False, powers=chosen != written)
    shown = list(map(live.digits, seen))
    lengths = sorted(map(len, shown)) or [0]
    has_width = bool((spec := _FORMAT.fullmatch(written)) and spec["width"])
    width = 0 if has_width else min(lengths[-1], lengths[len(lengths) // 2] + _MOST_PADDING)
    decimal = separators_of(language).decimal
    return live._replace(width=width, whole=not any(decimal in text for text in shown))


def _leaves_digits_open(number_format: str) -> bool:
    spec = _FORMAT.fullmatch(number_format)
    return spec is not None and not (spec["precision"] or spec["type"])


def _rounded(value: float) -> int:
    """Halves go away from zero, as at school."""
    below = math.floor(abs(value))
    return (below + (abs(value) - below >= 0.5)) * (-1 if value < 0 else 1)
