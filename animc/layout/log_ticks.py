"""The ticks of a logarithmic axis. Places along it are powers of ten, and lengths are design px."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from animc import portable_math
from animc.evaluate.round_numbers import round_sizes
from animc.layout.tick_format import MOST_WASTED, TickStep, numeral
from animc.scenegraph.viewport import Range
from animc.text.numerals import TIMES_TEN, power_of_ten

_PLAIN = range(-3, 5)  # an axis that keeps within these powers is numbered 0.001 to 10000
_MOST_NUMBERS = 12
_FINEST_GRID = 0.12  # em between the lines for 9 and 10
_SLACK = 1e-6  # of the range, by which a tick may miss its end and still count
_DIGITS = tuple(range(1, 10))
_PLACES = {digit: portable_math.log10(float(digit)) for digit in _DIGITS}


class LogTick(NamedTuple):
    place: float
    number: str = ""  # empty for a tick between those with numbers


def log_ticks(
    ends: Range, length: float, em: float, room: Callable[[str], float], language: str | None
) -> list[LogTick]:
    """The finest ticks whose numbers fit. `room` is what a number needs along the axis."""
    scale = length / (ends[1] - ends[0])

    def fits(ticks: list[LogTick]) -> bool:
        numbered = [tick for tick in ticks if tick.number]
        return len(numbered) <= _MOST_NUMBERS and all(
            (two.place - one.place) * scale >= (room(one.number) + room(two.number)) / 2
            for one, two in pairwise(numbered)
        )

    decades = next(filter(fits, _by_decades(ends, scale / em, language)))
    if ends[1] - ends[0] >= 1 - _SLACK:
        return decades
    even = next(filter(fits, _by_round_numbers(ends, language)))
    return max(even, decades, key=lambda ticks: sum(bool(tick.number) for tick in ticks))


def _by_decades(ends: Range, decade: float, language: str | None) -> Iterator[list[LogTick]]:
    """From a number at 1, 2 and 5 to one at ever fewer powers of ten. A decade is so many em long."""
    slack = _SLACK * (ends[1] - ends[0])
    low, high = ends[0] - slack, ends[1] + slack
    is_plain = low > _PLAIN[0] - 1 and high < _PLAIN[-1] + 1

    def written(digit: int, power: int) -> str:
        if is_plain:
            return numeral(TickStep(Fraction(10) ** power, padded=False), digit, language)
        raised = power_of_ten(power)
        return "10" + raised.removeprefix(TIMES_TEN) if digit == 1 else f"{digit}{raised}"

    def ticks(digits: tuple[int, ...], stride: int, numbered: tuple[int, ...], every: int) -> list[LogTick]:
        return [
            LogTick(place, written(digit, power) if digit in numbered and power % every == 0 else "")
            for power in range(math.floor(low / stride) * stride, math.floor(high) + 1, stride)
            for digit in digits
            if low <= (place := power + _PLACES[digit]) <= high
        ]

    digits = _DIGITS if decade * (1 - _PLACES[9]) >= _FINEST_GRID else (1,)
    if high - low < (3.5 if is_plain else 2):
        yield ticks(_DIGITS if digits == _DIGITS else (1, 2, 5), 1, (1, 2, 5), 1)
    for every in map(int, round_sizes(max(1.0, (high - low) / (_MOST_NUMBERS + 1)))):
        yield ticks(digits if every == 1 else (1,), 1 if decade >= 0.5 else every, (1,), every)


def _by_round_numbers(ends: Range, language: str | None) -> Iterator[list[LogTick]]:
    """Within one decade: the numbers of a linear axis, each at its logarithmic place."""
    low, high = (portable_math.power(10.0, min(max(end, -300.0), 300.0)) for end in ends)
    for size in round_sizes(max((high - low) / (_MOST_NUMBERS + 1), 1e-15 * high)):
        step = TickStep(size)
        yield [
            LogTick(portable_math.log10(step.at(k)), numeral(step, k, language))
            for k in step.within((low, high))
            if k > 0
        ]


def rounded_to_ticks(ends: Range) -> Range:
    """The range, widened to powers of ten, or to 2 or 5 times one where that would waste room."""
    waste = MOST_WASTED * (ends[1] - ends[0])

    def outwards(end: float, way: int) -> float:
        for digits in ((1,), (1, 2, 5), _DIGITS):
            places = (math.floor(end) + power + _PLACES[digit] for power in (0, 1) for digit in digits)
            nearest = way * min(way * place for place in places if way * (place - end) >= 0)
            if abs(nearest - end) <= waste:
                return nearest
        return end

    return outwards(ends[0], -1), outwards(ends[1], 1)
