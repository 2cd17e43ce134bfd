"""The keys for translations and measured data."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from animc.expr.signal import Signal
from animc.schema.forms import (
    AnyFile,
    Asset,
    Choice,
    Kind,
    Many,
    Name,
    Named,
    Plain,
    RecordForm,
    SignalForm,
    Word,
)
from animc.schema.keys import Key, NumberKey
from animc.schema.spec import Problem, Spec

if TYPE_CHECKING:
    import numpy as np

    from animc.tracing.record import ProgramRecord

Strings = tuple[tuple[Word, Signal], ...]
_OF_ROWS = SignalForm(Kind.NUMBER, follows_t=True)
_ABOUT_TIME = re.compile(r"(?i)time|date|zeit|datum|время|дата|時|日|זמן|שעה|תאריך|^t\b")


class WrittenColumn(NamedTuple):
    """A column as the file has it."""

    heading: str  # with a line for each row of headings and units
    cells: Sequence[str]
    numbers: Sequence[str | None]  # each cell as a plain 9.810, or None if it is no number


class Readings(NamedTuple):
    """The numbers in a file of measurements."""

    columns: Mapping[str, Callable[[], np.ndarray]]  # each read when first needed, with nan for an empty cell
    line_of: Callable[[int], int]  # a row's line in the file
    headings: Sequence[str]
    shape: tuple[int, int]  # the numbers of rows and columns that `written` gives
    written: Callable[[], list[WrittenColumn]]  # the columns that the scene names, or else all
    converted_from: str | None = None  # the unit in the heading of the times, unless that is seconds


class DataSpec(Spec):
    """A table of measured data. Under the name `run`, `run.h` is its column `h` at `t`, interpolated.

    Or a record from `animc trace`; then `run.h` is the program's variable `h`.
    """

    file = Key[Asset](
        AnyFile(), "A CSV, TSV or text file, an `.xlsx` or `.ods` workbook, or a `.json` record."
    )
    rate = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, positive=True),
        "Of a record: its steps in a second of `t`.",
        "2",
    )
    sheet = Key[Word | None](
        Plain(), "Of a workbook, by name or from 1; by default the first with any cells."
    )
    rows = Key[tuple[tuple[Word, tuple[Word, ...]], ...]](
        Named(Many(Plain())), "In place of `file`: each column's values, as in `{F: [1, 2], x: [0.5, 1.1]}`."
    )
    columns = Key[tuple[tuple[Word, Word], ...]](
        Named(Plain()),
        "A name for each column that you use, by heading, letter or number, as in `{t: Time (s), h: C}`; "
        "`t` is the time.",
    )
    offset = NumberKey(SignalForm(Kind.TIME, constant=True), "Seconds added to every time in the file.", "0")
    time_unit = Key[Word | None](
        Plain(),
        "What the times count in, such as `ms`, `min`, `h` or `1/30`. By default, what their heading says, "
        "or else seconds.",
    )
    date_order = Key[str | None](
        Choice("dmy", "mdy", "ymd"), "The order of day, month and year in dates such as 01/02/2026."
    )
    decimal = Key[Word | None](
        Plain(), "`point` or `comma`, where the file leaves the decimal mark in doubt."
    )
    encoding = Key[Word | None](Plain(), "Such as `cp1252`, where the file leaves it in doubt.")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a table", DataSpec.file, DataSpec.rows)
        yield from self.only_with(DataSpec.file, DataSpec.sheet, DataSpec.encoding)
        if self.is_record:
            for key in self.keys.values():
                if self.has(key) and key not in (DataSpec.file, DataSpec.rate, DataSpec.offset):
                    yield Problem(
                        key, f'"{key}" is for tables, and not for the record of a program', "remove it"
                    )
        elif self.has(DataSpec.rate) and (self.was_read(DataSpec.file) or self.has(DataSpec.rows)):
            hint = 'a table plays by its column "t"; a record is a .json file from "animc trace"'
            yield Problem(DataSpec.rate, '"rate" is for the record of a program', hint)

    @property
    def is_record(self) -> bool:
        """Whether its file is meant as the record of a program."""
        if not self.was_read(DataSpec.file):
            return False
        suffix = self.file.path.suffix.lower()
        return suffix in (".json", ".py") or b'"animc trace"' in self.file.data[:64]

    @property
    def record(self) -> ProgramRecord | None:
        """None if the file could not be read."""
        return self.given.get("record")

    @property
    def readings(self) -> Readings | None:
        """None if the file could not be read."""
        return self.given.get("readings")

    def hint_to_add(self, entries: str) -> str:
        """A hint to give this table more keys, for which `run: drop.csv` has to be spelt out."""
        if self.has(DataSpec.rows):
            return f'beside "rows", write {entries}'
        if self.where(DataSpec.file) == self.span == self.file.span:
            return f"write the table as {{file: ...}} with {entries}"
        return f'beside "file", write {entries}'

    def hint_to_name(self, name: str, headings: Sequence[str]) -> str:
        """A hint to give a column this name."""
        likely = [heading for heading in headings if name == "t" and _ABOUT_TIME.search(heading)]
        listed = ", ".join(f'"{heading}"' for heading in headings[:20])
        entry = f'{name}: "{likely[0]}"' if likely else f"{name}: HEADING"
        how = (
            f'add {entry} to "columns"'
            if self.has(DataSpec.columns)
            else self.hint_to_add(f"columns: {{{entry}}}")
        )
        what = "the column of times" if name == "t" else "it"
        return f"name {what}: {how}" + ("" if likely else f"; the headings are {listed}")


class FitSpec(Spec):
    """A least-squares fit. Under the name `hooke`, its results are `hooke.k`, `hooke.k_error` and so on."""

    data = Key[Word](Name(), "A table under `data`.", required=True)
    x = NumberKey(_OF_ROWS, "A column, or a formula of columns.", "t")
    y = NumberKey(_OF_ROWS, "What was measured: a column, or a formula of columns.", required=True)
    y_error = NumberKey(_OF_ROWS, "The standard deviation of `y`: a column, a number or a formula.")
    formula = NumberKey(_OF_ROWS, "What `y` should be, from the columns and the parameters.", required=True)
    guess = Key[tuple[tuple[Word, Signal], ...]](
        Named(SignalForm(Kind.NUMBER)), "Each parameter, with a value to start from.", required=True
    )

    def problems(self) -> Iterator[Problem]:
        if self.was_read(FitSpec.guess) and not self.guess:
            yield Problem(FitSpec.guess, "a fit needs a parameter", "write it like guess: {k: 1}")


class SourceKeys(Spec):
    data = Key[tuple[tuple[Word, DataSpec], ...]](
        Named(RecordForm(DataSpec, short="file")),
        "Tables of measured data and records of programs, each under a name.",
    )
    fits = Key[tuple[tuple[Word, FitSpec], ...]](
        Named(RecordForm(FitSpec)), "Formulas fitted to tables, each under a name."
    )
    strings = Key[tuple[tuple[Word, Strings], ...]](
        Named(Named(SignalForm(Kind.TEXT))), "For each language, named texts that any text shows as `{name}`."
    )
    language = Key[Word | None](
        Plain(),
        "A code such as `de`. It picks the strings and the decimal mark; by default the first listed.",
    )

    @property
    def has_records(self) -> bool:
        return any(spec.is_record for _, spec in self.data)
