"""Times as people write them, and as exact fractions."""

import math
import re
from fractions import Fraction

from animc.diagnostics import InputError

_DAY = Fraction(86_400)
_YEAR = _DAY * Fraction("365.25")
# Seconds in each. There is no "h", as 2h may be a slip for 2*h.
TIME_UNITS: dict[str, Fraction] = {
    "ns": Fraction(1, 10**9),
    **dict.fromkeys(("\N{MICRO SIGN}s", "\N{GREEK SMALL LETTER MU}s", "us"), Fraction(1, 10**6)),
    "ms": Fraction(1, 1000),
    "s": Fraction(1),
    "min": Fraction(60),
    **dict.fromkeys(("hours", "hour"), Fraction(3600)),
    **dict.fromkeys(("days", "day"), _DAY),
    **dict.fromkeys(("years", "year"), _YEAR),
}
TIME_UNIT = "|".join(TIME_UNITS)  # for regular expressions

_NUMBER = r"(?:[0-9]{1,15}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?"
_SECONDS = re.compile(rf"(-?{_NUMBER})(?:\s*/\s*({_NUMBER}))?\s*({TIME_UNIT})?")
_CLOCK = re.compile(r"(?:([0-9]{1,6}):)?([0-9]{1,6}):([0-5][0-9](?:\.[0-9]{1,20})?)")


def match_time(text: str) -> Fraction | None:
    """The seconds meant by `2`, `2s`, `500ms`, `3 days`, `1:30` or `1/60`; None for anything else."""
    text = text.strip()
    if clock := _CLOCK.fullmatch(text):
        return 3600 * int(clock[1] or 0) + 60 * int(clock[2]) + Fraction(clock[3])
    if (found := _SECONDS.fullmatch(text)) and (divisor := Fraction(found[2] or 1)):
        return Fraction(found[1]) / divisor * TIME_UNITS[found[3] or "s"]
    return None


def parse_time(text: str, end: Fraction | None = None) -> Fraction:
    """Where an `end` is known, the word "end" stands for it."""
    if end is not None and text.strip().lower() == "end":
        return end
    seconds = match_time(text)
    if seconds is None:
        raise InputError(f'"{text}" is not a time', hint="write it like 2, 2.5s, 500ms, 1:30 or 1/60")
    return seconds


def exact(number: float) -> Fraction:
    """The simple fraction that a computed number stands for, so that 4.1 s at 30 fps is 123 frames."""
    simple = Fraction(number).limit_denominator(10**7)
    return simple if abs(float(simple) - number) <= 4 * math.ulp(number) else Fraction(repr(number))
