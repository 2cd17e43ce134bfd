"""Finds the unit of time in a column's heading, as in `Time (ms)`, `t in min` or `Время, с`."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from animc.expr.times import TIME_UNITS

# English, German, Russian, Japanese and Hebrew, in lower case and without Hebrew's abbreviation marks.
_SPELLINGS = {
    "ns": "ns nsec nanos nanosecond nanoseconds nanosekunde nanosekunden нс наносекунды наносекунд "
    "наносекундах ナノ秒 ננושניות",
    "us": "us μs usec usecs μsec micros microsecond microseconds mikrosekunde mikrosekunden мкс мксек "
    "микросекунды микросекунд микросекундах マイクロ秒 μ秒 מיקרושניות מיקרושנייה מיקרושניה",
    "ms": "ms msec msecs millis millisec millisecs millisecond milliseconds msek millisekunde millisekunden "
    "мс мсек миллисекунды миллисекунд миллисекундах ミリ秒 m秒 מילישניות מילישנייה מילישניה אלפיות מש",
    "s": "s sec secs second seconds sek sekunde sekunden с c сек секунда секунды секунд секундах 秒 秒数 "
    "שניות שנייה שניה ש שנ",
    "min": "min mins minute minutes minuten мин минута минуты минут минутах 分 分間 דקות דקה דק",
    "hours": "h hr hrs hour hours std stunde stunden ч час часы часов часах 時 時間 שעות שעה",
    "days": "d day days tag tage tagen д дн сут сутки суток сутках день дни дней днях 日 日間 日数 ימים יום",
    "years": "a y yr yrs year years jahr jahre jahren год годы года годах лет 年 年数 שנים שנה",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in words.split()}
# Outside brackets these number the rows, as in "Year" or "Day of the trial", or just mean "time".
_LABELS = re.compile("hour|day|year|stunde|tag|jahr|час|день|год|時|日|年|שעה|יום|שנה")
_NEVER_ALONE = re.compile("時間|std|us|года|[^分秒]")
_TIME_OF_DAY = re.compile(r"time of day|uhrzeit|tageszeit|время суток|時刻|שעה|utc|gmt")

_BEFORE_UNIT = re.compile(r"[(\[{<〔【/,;、]|\b(?:in|в)\b|\bב[-־]")
_WORD = re.compile(r"[μm]秒|[a-zA-ZÀ-ÿμ]+|[^\W\d_a-zA-ZÀ-ÿμ]+")
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_POWER_OF_TEN = re.compile(r"\s*[x×·*]?\s*(?:10\^?|1[eE])[({]?[-−](\d{1,2})[)}]?")
_PATTERN = re.compile(
    r"(?<![^\W\d_])(?:(hh?|std|чч?|時)|mm?|min|мм|мин|分):(?:mm|min|m|ss|se[ck]|s|мм|мин|сс?|сек|分|秒)"
)
_SPLIT_PREFIX = re.compile(r"(?i)(milli|micro|nano|מילי|מיקרו|ננו)[- ־](?=sec|שני)")


class TimeUnit(NamedTuple):
    word: str  # as the heading has it
    seconds: Fraction | None  # None if the word leaves that open
    is_pattern: bool = False  # as in mm:ss, where `seconds` are those of the first field


def unit_named(word: str) -> Fraction | None:
    """The seconds in a unit, given its name or symbol."""
    word = _plain(word).strip(" .")
    if word in ("A", "C", "D", "Y"):  # amperes, coulombs, or just a letter
        return None
    name = _UNITS.get(word.lower())
    if name is None and word.startswith("ב") and len(word) > 3:  # Hebrew joins "in" to the word
        name = _UNITS.get(word[1:])
    return TIME_UNITS[name] if name else None


def is_time_unit(cell: str) -> bool:
    """Whether a cell holds a unit of time and nothing else, as in a row of units."""
    word = _plain(cell).strip("()[] ").removeprefix("in ").removeprefix("в ")
    return bool(unit_named(word) or _PATTERN.match(word.lower()))


def is_time_of_day(heading: str) -> bool:
    return bool(_TIME_OF_DAY.search(_plain(heading).lower()))


def unit_in(heading: str) -> TimeUnit | None:
    """None if the heading seems to say nothing of a unit."""
    text = _CAMEL_CASE.sub(" ", _plain(heading))
    if pattern := _PATTERN.search(text.lower()):
        return TimeUnit(pattern[0], TIME_UNITS["hours" if pattern[1] else "min"], is_pattern=True)
    text = re.sub(r"(?<=10\^)[({]", "", text)
    name, *parts = _BEFORE_UNIT.split(text)
    marked = next(filter(None, map(_marked_unit, parts)), None)
    return marked or _unit_among(_WORD.findall(name)) or _unknown_unit(text)


def _plain(text: str) -> str:
    text = re.sub("['\"׳״’\u200e\u200f]", "", unicodedata.normalize("NFKC", text))
    return _SPLIT_PREFIX.sub(r"\1", text)


def _marked_unit(part: str) -> TimeUnit | None:
    """The unit at the start of what follows a bracket, a slash, a comma or "in"."""
    power = _POWER_OF_TEN.match(part)
    start = power.end() if power else 0
    word = _WORD.search(part, start)
    if word is None or (seconds := unit_named(word[0])) is None:
        return None
    rest = part[word.end() :]
    if re.match(r" ?#?\d", rest) or (word[0] in ("a", "d", "y", "с") and re.match(r" \w", rest)):
        return None  # as in "day 2", or "in a vacuum"
    if any(map(str.isdigit, part[start : word.start()])):  # "10 ms" may be the unit or the interval
        return TimeUnit(part[: word.end()].strip(), None)
    return TimeUnit(part[: word.end()].strip(), seconds / 10 ** int(power[1]) if power else seconds)


def _unit_among(words: list[str]) -> TimeUnit | None:
    """The unit in a name such as `time_ms` or `Minutes elapsed`."""
    for place, word in reversed(list(enumerate(words))):
        if (seconds := unit_named(word)) is None:
            continue
        if _LABELS.fullmatch(word.lower()):
            if len(words) == 1:
                return TimeUnit(word, None)
        elif not _NEVER_ALONE.fullmatch(word.lower()) or (place and word in ("s", "h", "с", "ч", "us")):
            return TimeUnit(word, seconds)
    return None


def _unknown_unit(text: str) -> TimeUnit | None:
    found = re.search(r"[(\[]([^\W\d_]+)\.?[)\]]\s*$", text)
    return TimeUnit(found[1], None) if found and not is_time_of_day(found[1]) else None
