"""Tick steps along an axis, and the tick labels written at them. All in exact arithmetic."""

from __future__ import annotations

import math
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from animc.evaluate.round_numbers import SLACK, enclosing_steps
from animc.expr.times import TIME_UNITS
from animc.scenegraph.viewport import Range
from animc.text.numerals import format_number, power_of_ten

MOST_WASTED = 0.17  # of a range, to reach a tick at one end
_DIGITS = Context(prec=40)
# The fewest of each unit that an axis spans. Just under a round number, as ranges are rounded.
_FEWEST = {"years": 1.9, "days": 2.9, "hours": 2.9, "min": 2.9, "s": 0.9, "ms": 0.9, "us": 0.9}
_SYMBOLS = {"us": "µs", "hours": "h", "days": "d", "years": "a"}
_OWN_SYMBOLS = {
    "en": {"years": "yr"},
    "he": {"years": "yr"},
    "ja": {"days": "日", "years": "年"},
    "zh": {"days": "天", "years": "年"},
    "ko": {"days": "일", "years": "년"},
    "ru": {
        "ns": "нс",
        "us": "мкс",
        "ms": "мс",
        "s": "с",
        "min": "мин",
        "hours": "ч",
        "days": "сут",
        "years": "г.",
    },
}


class TickStep(NamedTuple):
    """Tick k lies at k times the size. Every `numbered`th tick has a number."""

    size: Fraction
    numbered: int = 1
    of_pi: bool = False
    padded: bool = True  # whether all numbers have as many decimals as the step
    unit: str = ""  # on a time axis, what its numbers count; the size is in seconds all the same

    @property
    def length(self) -> float:
        return self.at(1)

    def at(self, k: int) -> float:
        return k * self.size.numerator / self.size.denominator * (math.pi if self.of_pi else 1.0)

    def within(self, ends: Range) -> range:
        length = self.length
        return range(math.ceil(ends[0] / length - SLACK), math.floor(ends[1] / length + SLACK) + 1)

    def numbered_within(self, ends: Range) -> range:
        ticks = self.within(ends)
        return range(ticks.start + -ticks.start % self.numbered, ticks.stop, self.numbered)

    def spacing(self, ends: Range, length: float) -> float:
        """From number to number, on an axis of this length."""
        return self.length * self.numbered * length / (ends[1] - ends[0])

    def around(self, ends: Range) -> Range:
        """The nearest ticks that enclose the range."""
        low, high = enclosing_steps(ends, self.length)
        return self.at(low), self.at(high)


def time_unit(seconds: float) -> str:
    """The unit in which an axis of this length counts."""
    return next((unit for unit, least in _FEWEST.items() if seconds >= least * TIME_UNITS[unit]), "ns")


def _symbol(unit: str, language: str | None) -> str:
    own = _OWN_SYMBOLS.get((language or "en").partition("-")[0].lower(), {})
    return own.get(unit) or _SYMBOLS.get(unit, unit)


def written_step(length: float) -> TickStep:
    """A step from the scene file. A simple fraction of π is recognised as that."""
    turns = Fraction(length / math.pi).limit_denominator(24)
    if 0 < turns < 1000 and abs(float(turns) * math.pi - length) < 1e-12 * length:
        return TickStep(turns, of_pi=True)
    simple = Fraction(length).limit_denominator(1000)
    return TickStep(simple if float(simple) == length else Fraction(f"{length:.12e}"))


@lru_cache(maxsize=4096)
def numeral(step: TickStep, k: int, language: str | None = None) -> str:
    """The number at a tick. Unless it is padded, it stays as it is when the step changes."""
    value = abs(k) * step.size
    if not value:
        return "0"
    if step.unit:
        in_unit = step._replace(size=step.size / TIME_UNITS[step.unit], unit="")
        return f"{numeral(in_unit, k, language)}\N{NO-BREAK SPACE}{_symbol(step.unit, language)}"
    sign = "−" if k < 0 else ""
    if step.of_pi:
        over = f"/{value.denominator}" if value.denominator > 1 else ""
        return f"{sign}{value.numerator if value.numerator > 1 else ''}π{over}"
    between = step.size * step.numbered
    size, number = (_DIGITS.divide(part.numerator, part.denominator) for part in (between, value))
    last_place = int(size.normalize(_DIGITS).as_tuple().exponent)
    if size.adjusted() - last_place > 5:  # such as a third
        last_place = size.adjusted() - 2
        number = number.quantize(Decimal(f"1e{last_place}"), context=_DIGITS)
    number, exponent, power = number.normalize(_DIGITS), number.adjusted(), ""
    if min(size.adjusted(), exponent) >= 5 or (size.adjusted() <= -5 and exponent <= -4):
        number, power = number.scaleb(-exponent, _DIGITS), power_of_ten(exponent)
    elif step.padded and last_place < 0:
        number = number.quantize(Decimal(f"1e{last_place}"), context=_DIGITS)
    return sign + f"{number:f}".replace(".", format_number(0.5, ".1f", language)[1:-1]) + power
