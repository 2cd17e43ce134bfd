"""Converts a table's time column to seconds, from numbers in some unit, clock readings or dates."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

import numpy as np

from animc.assets.table_numbers import MISSING, is_number
from animc.assets.tables import Table
from animc.assets.time_units import TimeUnit, is_time_of_day, unit_in, unit_named
from animc.assets.timestamps import DATE_ORDERS, Date, Timestamp, read_timestamp
from animc.diagnostics import InputError, Report
from animc.expr.times import match_time
from animc.schema.forms import Word
from animc.schema.sources import DataSpec

_SECOND = 10**9  # ns; whole numbers keep differences exact
_DAY = 86_400 * _SECOND
_FORMS = (
    "write all times as numbers, with their unit in the heading, or all like 1:30.5, 14:05:30 or "
    '2026-03-01 14:05:30; start a line of notes with "# "'
)
_ORDER_NAMES = {"dmy": "day", "mdy": "month", "ymd": "year"}


class TimeColumn:
    def __init__(self, table: Table, heading: Word, spec: DataSpec, report: Report) -> None:
        self._table, self._heading, self._spec, self._report = table, heading, spec, report
        self._index = table.index(*heading)
        self._written = _written_unit(spec.time_unit) if spec.time_unit else None
        self._headings = table.headings_of(self._index)
        units = [unit for unit in map(unit_in, reversed(self._headings)) if unit]
        self._stated: TimeUnit | None = next(
            (unit for unit in units if unit.seconds), units[0] if units else None
        )
        self.converted_from: str | None = None  # the heading's unit, if the numbers were not seconds

    def seconds(self) -> np.ndarray:
        """The times, which never decrease, with nan for an empty cell."""
        cells = self._filled(self._index)
        first, last = (
            None if is_number(cell := next(ends, "")) else read_timestamp(cell)
            for ends in (iter(cells.values()), reversed(cells.values()))
        )
        # A stopwatch may show 59.8 and then 1:00.3.
        is_stamped = first or (last and not last.date)
        times = self._from_timestamps(cells) if is_stamped else self._from_numbers()
        self._require_order(times, bool(is_stamped))
        return times

    def _filled(self, index: int) -> dict[int, str]:
        return {row: cell for row, cell in enumerate(self._table.cells(index)) if cell.lower() not in MISSING}

    def _from_numbers(self) -> np.ndarray:
        numbers, stated, unit = self._table.numbers(*self._heading, _FORMS), self._stated, self._written
        if unit is None and stated:
            if stated.seconds is None or stated.is_pattern:
                message = f'"{stated.word}" leaves the unit of these times open, so they are read as seconds'
                hint = (
                    self._spec.hint_to_add("time_unit: s")
                    + ", or ms, min, h, days, years, or a time such as 1/30"
                )
                self._report.warn(message, self._heading.span, hint)
            elif (unit := stated.seconds) != 1:
                self.converted_from = stated.word
        return numbers * float(unit.numerator) / float(unit.denominator) if unit else numbers

    def _from_timestamps(self, cells: dict[int, str]) -> np.ndarray:
        stamps = {row: stamp for row, cell in cells.items() if (stamp := read_timestamp(cell))}
        if not any(stamp.date for stamp in stamps.values()):
            stamps = self._with_dates_beside(stamps)
        first = next(iter(stamps.values()))
        is_of_day = any(stamp.is_time_of_day for stamp in stamps.values())
        by_hours = is_of_day or first.date is not None or self._starts_with_hours(stamps)
        times = np.full(len(self._table), np.nan)
        for row in (row for row in cells if row not in stamps):
            number = self._table.number_text(row, self._heading.text)
            if number is None or first.date or (by_hours and float(number)):
                raise self._table.bad_cell(row, self._index, "is not a time", _FORMS)
            times[row] = float(number)

        moments = [self._since_midnight(row, stamp, first, by_hours) for row, stamp in stamps.items()]
        if first.date:
            moments = [day * _DAY + moment for day, moment in zip(self._days(stamps), moments, strict=True)]
        elif by_hours:
            moments = _across_midnight(moments)
        # A stopwatch counts from its own zero. A reading in the first hour is taken for a stopwatch's.
        is_of_day = is_of_day or any(map(is_time_of_day, self._headings))
        counts_from_first = first.date or (by_hours and (is_of_day or first.fields[0] > 0))
        origin = moments[0] if counts_from_first and len(stamps) == len(cells) else 0
        times[list(stamps)] = [(moment - origin) / _SECOND for moment in moments]
        return times

    def _with_dates_beside(self, stamps: dict[int, Timestamp]) -> dict[int, Timestamp]:
        """Many loggers give the date and the time of day a column each."""
        readings = [(*stamp.fields, stamp.nanoseconds) for stamp in stamps.values()]
        is_stopwatch = readings[0][0] == 0 and all(one < two for one, two in pairwise(readings))
        in_minutes = self._written == 60 or any(
            stamp.fields[0] > 24 or (stamp.has_fraction and len(stamp.fields) == 2)
            for stamp in stamps.values()
        )
        if is_stopwatch or in_minutes:
            return stamps
        for index in (self._index - 1, self._index + 1):
            cells = self._filled(index) if index >= 0 else {}
            dated, day = {}, None
            for row, stamp in stamps.items():
                if row in cells:  # an empty cell repeats the date above it
                    found = read_timestamp(cells[row])
                    day = found.date if found and not found.fields else None
                if day is None:
                    break
                dated[row] = stamp._replace(date=day)
            if len(dated) == len(stamps):
                return dated
        return stamps

    def _starts_with_hours(self, stamps: dict[int, Timestamp]) -> bool:
        """Whether the first reading starts with hours, as 14:30 may, or with minutes."""
        (row, first), last = next(iter(stamps.items())), next(reversed(stamps.values()))
        stated = self._stated.seconds if self._stated else None
        if self._written:
            return self._written >= 3600 or (len(first.fields) == 3 and self._written != 60)
        if len(first.fields) == 3:
            if self._stated and self._stated.is_pattern and stated == 60:
                self._doubt(row, "hours, minutes and seconds", "min")
            return True
        if first.has_fraction:
            return False
        if stated:
            return stated >= 3600
        leads = [stamp.fields[0] for stamp in stamps.values()]
        if max(leads) > 24:
            return False
        if any(map(is_time_of_day, self._headings)) or any(one - two >= 12 for one, two in pairwise(leads)):
            return True
        if len(last.fields) == 2 or last.fields[0] > 1:
            self._doubt(row, "minutes and seconds", "h")
        return False

    def _doubt(self, row: int, reading: str, other: str) -> None:
        first = {"h": "hours", "min": "minutes"}
        (same,) = set(first) - {other}
        self._report.warn(
            f'times such as "{self._table.cells(self._index)[row]}" are read as {reading}',
            self._table.cell_span(row, self._heading.text),
            f"if they start with {first[other]}, {self._spec.hint_to_add(f'time_unit: {other}')}; "
            f"if with {first[same]}, time_unit: {same}",
        )

    def _since_midnight(self, row: int, stamp: Timestamp, first: Timestamp, by_hours: bool) -> int:
        """In nanoseconds, and in UTC where there is a zone."""
        for part, name in (("date", "date"), ("zone", "time zone")):
            if (getattr(stamp, part) is None) != (getattr(first, part) is None):
                problem = f"has {'no' if getattr(stamp, part) is None else 'a'} {name}, unlike the first time"
                raise self._table.bad_cell(row, self._index, problem, "write all times in the same way")
        one, two, three = (*stamp.fields, 0, 0, 0)[:3]
        if len(stamp.fields) == 3 and not by_hours and self._written == 60 and len(first.fields) == 3:
            return (60 * one + two) * _SECOND + three * _SECOND // 100
        if three > 60:  # 60 is a leap second
            hint = f"for minutes, seconds and hundredths, {self._spec.hint_to_add('time_unit: min')}"
            raise self._table.bad_cell(row, self._index, "is not a time", hint)
        if len(stamp.fields) == 3:
            whole, fraction = 3600 * one + 60 * two + three, stamp.nanoseconds
        else:
            size = 60 if by_hours else 1
            whole, fraction = (60 * one + two) * size, stamp.nanoseconds * size
        return (whole - (stamp.zone or 0)) * _SECOND + fraction

    def _days(self, stamps: dict[int, Timestamp]) -> list[int]:
        """Days since the first row, in the one order of day, month and year that fits."""
        dates: dict[Date, int] = {}  # each with its first row
        for row, stamp in stamps.items():
            assert stamp.date
            dates.setdefault(stamp.date, row)
        readings: dict[str, dict[Date, int]] = {}
        impossible = []
        for order in [self._spec.date_order] if self._spec.date_order else DATE_ORDERS:
            days = {date: day for date in dates if (day := date.day(order))}
            if len(days) == len(dates):
                start = next(iter(days.values()))
                readings[order] = {date: day - start for date, day in days.items()}
            else:
                impossible.append(next(row for date, row in dates.items() if date not in days))
        if not readings:
            hint = 'correct it, or "date_order"' if self._spec.date_order else "write it like 2026-03-01"
            raise self._table.bad_cell(max(impossible), self._index, "has no possible date", hint)
        chosen, *others = readings.values()
        if any(other != chosen for other in others):
            problem = f"could have the {' or the '.join(_ORDER_NAMES[order] for order in readings)} first"
            hint = self._spec.hint_to_add(" or ".join(f"date_order: {order}" for order in readings))
            raise self._table.bad_cell(next(iter(stamps)), self._index, problem, hint)
        return [chosen[stamp.date] for stamp in stamps.values() if stamp.date]

    def _require_order(self, times: np.ndarray, is_stamped: bool) -> None:
        rows = np.flatnonzero(~np.isnan(times))
        backwards = np.flatnonzero(np.diff(times[rows]) < 0)
        if len(backwards):
            before, row = rows[backwards[0] : backwards[0] + 2].tolist()
            span, cells = self._table.cell_span(row, self._heading.text), self._table.cells(self._index)
            hint = "sort the rows by time, and keep each run in a file of its own"
            if is_stamped:
                hint += "; where days pass or the clocks change, write times like 2026-03-01 14:05+01:00"
            message = (
                f"the time in row {self._table.line_of(row)} goes back, from {cells[before]} to {cells[row]}"
            )
            raise InputError(message, span, hint)


def _written_unit(word: Word) -> Fraction:
    unit = unit_named(word.text) or match_time(word.text)
    if unit is None or unit <= 0:
        hint = "write ns, us, ms, s, min, h, days or years, or the time that 1 stands for, such as 1/30"
        raise InputError(f'"{word.text}" is not a unit of time', word.span, hint)
    return unit


def _across_midnight(moments: list[int]) -> list[int]:
    """A clock that goes back by half a day or more has passed midnight."""
    days, before, later = 0, moments[0], []
    for moment in moments:
        days += _DAY // 2 <= before - moment <= _DAY and before <= _DAY
        before = moment
        later.append(moment + days * _DAY)
    return later
