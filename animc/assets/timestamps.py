"""Parses dates and clock readings, as loggers and spreadsheets write them in a cell."""

from __future__ import annotations

import re
import unicodedata
from datetime import date
from typing import NamedTuple

DATE_ORDERS = ("dmy", "mdy", "ymd")

_DATE = re.compile(
    r"(?:([0-9]{4})(?:[-/.]|年 ?)([0-9]{1,2})(?:(?:[-/.]|月 ?)([0-9]{1,2})日?|月|(?<=[-/][0-9]{2}))"
    r"|([0-9]{1,2})([-/.]) ?([0-9]{1,2})\5 ?([0-9]{4}|[0-9]{2}))"
    r"(?:$|[T_]|,? +|(?<=日))"
)
_CLOCK = re.compile(
    r"(?P<before>午前|午後)? ?(?P<first>[0-9]{1,6})[:時](?P<second>[0-5][0-9])(?:[:分](?P<third>[0-9]{2}))?"
    r"(?:(?:[.,]|:(?=[0-9]{3}))(?P<fraction>[0-9]{1,20}))?[分秒]?"
    r"(?: ?(?P<after>[ap]\.?m\.?|uhr))?"
    r"(?: ?(?P<zone>z|(?:utc|gmt)?(?P<sign>[-+])(?P<hours>[0-9]{1,2}):?(?P<minutes>[0-9]{2})?|utc|gmt))?",
    re.IGNORECASE,
)
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c"))


class Date(NamedTuple):
    fields: tuple[int, int, int]  # as written
    orders: tuple[str, ...]  # those that this way of writing allows

    def day(self, order: str) -> int | None:
        """The day's number in the calendar, if there is such a day."""
        if len(self.orders) == 1:
            (order,) = self.orders
        year, month, day = (self.fields[order.index(letter)] for letter in "ymd")
        if year < 100:
            year += 2000 if year < 69 else 1900  # as POSIX has it
        try:
            return date(year, month, day).toordinal() if order in self.orders else None
        except ValueError:
            return None


class Timestamp(NamedTuple):
    date: Date | None
    fields: tuple[int, ...] = ()  # two or three, or none after a bare date; hours run to 24
    nanoseconds: int = 0  # billionths of the last field
    has_fraction: bool = False
    is_time_of_day: bool = False  # for certain, as with "pm"
    zone: int | None = None  # seconds ahead of UTC


def read_timestamp(cell: str) -> Timestamp | None:
    text = unicodedata.normalize("NFKC", cell).translate(_DIRECTION_MARKS)
    day = None
    if dated := _DATE.match(text):
        day, text = _date(dated), text[dated.end() :]
        if not text:
            return Timestamp(day)
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    first, *rest = (int(field) for field in clock.group("first", "second", "third") if field)
    half = (clock["before"] or clock["after"] or "").lower()
    if half and half != "uhr":
        if first > 12:
            return None
        first = first % 12 + 12 * half.startswith(("p", "午後"))
    zone = None
    if clock["zone"]:
        zone = 3600 * int(clock["hours"] or 0) + 60 * int(clock["minutes"] or 0)
        zone = -zone if clock["sign"] == "-" else zone
    certain = bool(day or half or clock["zone"] or "時" in text)
    if certain and first > 24:
        return None
    nanoseconds = int((clock["fraction"] or "").ljust(9, "0")[:9])
    return Timestamp(day, (first, *rest), nanoseconds, bool(clock["fraction"]), certain, zone)


def _date(found: re.Match[str]) -> Date:
    year, month, day, first, mark, second, last = found.groups()
    if year:
        return Date((int(year), int(month), int(day or 1)), ("ymd",))
    # Those who write dots put the day first.
    orders = DATE_ORDERS if len(last) == 2 else ("dmy", "mdy")
    return Date((int(first), int(second), int(last)), ("dmy",) if mark == "." else orders)
