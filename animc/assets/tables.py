"""Reads tables of measured data and class lists from CSV, TSV or text files."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from animc.assets.table_detection import TableLayout, find_layout, locate
from animc.assets.table_numbers import (
    MARKS,
    MISSING,
    bare_numbers,
    is_number,
    is_spreadsheet_error,
    read_number,
    shown_mark,
)
from animc.assets.time_units import is_time_unit
from animc.diagnostics import InputError, Source, Span, did_you_mean
from animc.schema.forms import Word
from animc.schema.sources import WrittenColumn
from animc.syntax.encoding_guesser import guess_code_page, guess_unicode_encoding
from animc.syntax.source_text import decode_text, refuse_binary, refuse_control_characters
from animc.syntax.typos import shorten

_MARK_NAMES = {".": "point", ",": "comma"}
_ONE_NUMBER = 'a cell holds one number without its unit, or nothing; start a line of notes with "# "'
_ENCODING_HINT = (
    'save it as "CSV UTF-8", or name its encoding: "encoding: cp1252" (Western European), '
    "cp1250 (Central European), cp1251 (Russian), cp1255 (Hebrew) or cp932 (Japanese)"
)


def read_table(data: bytes, name: str, *, decimal: str | None = None, encoding: str | None = None) -> Table:
    """`decimal` ("." or ",") and `encoding` are needed only where the file itself does not tell."""
    whole = Span(Source(name))
    mark = decimal_mark(decimal)
    if mark not in (None, *MARKS):
        raise InputError(f'"{decimal}" is not a decimal mark', whole, 'write decimal: "." or decimal: ","')
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        kind = ".xls" if data[0] != ord("P") else ".ods" if b"opendocument" in data[:200] else ".xlsx"
        if kind != ".xlsx" or b"xl/" in data or name.lower().endswith(kind):
            hint = 'in the spreadsheet program, choose File, Save As, "CSV UTF-8", and use that file'
            raise InputError(f"this is a spreadsheet workbook ({kind}), not a CSV or text file", whole, hint)
    refuse_binary(data, name)
    source = Source(name, _decode(data, name, encoding).text + "\n")
    refuse_control_characters(source)
    return Table(source, find_layout(source, mark), mark)


def decimal_mark(written: str | None) -> str | None:
    return {word: mark for mark, word in _MARK_NAMES.items()}.get(written or "", written)


def _decode(data: bytes, name: str, encoding: str | None) -> Source:
    chosen = guess_unicode_encoding(data) or encoding
    if chosen:
        try:
            return decode_text(data, name, chosen, f"this is not {chosen} text", _ENCODING_HINT)
        except (LookupError, ValueError):
            raise InputError(f'unknown encoding "{chosen}"', Span(Source(name)), _ENCODING_HINT) from None
    problem = "this file is not UTF-8, and too little in it tells which Windows code page it has"
    try:
        return decode_text(data, name, "utf-8", problem, _ENCODING_HINT)
    except InputError:
        if page := guess_code_page(data):
            return decode_text(data, name, page, problem, _ENCODING_HINT)
        raise


def _canonical(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _references(index: int) -> tuple[str, str]:
    """A column's letter and number: A and 1 for the first, AA and 27 after Z."""
    letters, rest = "", index + 1
    while rest:
        rest, place = divmod(rest - 1, 26)
        letters = chr(ord("A") + place) + letters
    return letters, str(index + 1)


class Table:
    """Named columns of cells. Rows count from 0, below the header; messages give the file's own line.

    In a table of numbers that has no header, the columns are named "1", "2" and so on.
    """

    def __init__(self, source: Source, layout: TableLayout, decimal: str | None) -> None:
        self._source, self._layout, self._decimal = source, layout, decimal
        self._names = [_canonical(name) for name in layout.names]
        self._header = [self._names, *([_canonical(name) for name in row] for row in layout.other_names)]
        self._indices: dict[str, int] = {}
        self._votes: dict[int, Counter[str]] = {}
        self._bare_marks: dict[int, str | None] = {}
        self.columns = tuple(name for name in self._names if name)
        # A row of unusual units, such as "ms" and "mbar", passes for the names. The true ones are above it.
        are_units = any(not name or is_time_unit(name) for name in self._names)
        above = self._header[-1] if layout.other_names and are_units else []
        self.titles = (*filter(None, above), *self.columns)

    def __len__(self) -> int:
        return len(self._layout.rows)

    def texts(self, column: str, span: Span | None) -> list[str]:
        """A column's cells as typed. `span` is where the column was asked for."""
        return self.cells(self.index(column, span))

    def numbers(self, column: str, span: Span | None, hint: str = _ONE_NUMBER) -> np.ndarray:
        """A column's values, with nan for an empty cell. `hint` is for a cell that holds something else."""
        index = self.index(column, span)
        if (mark := self._bare_mark(index)) and mark == (self._decimal or self._file_mark):
            values = np.array([float(cell.replace(mark, ".") or "nan") for cell in self.cells(index)])
            if not np.isinf(values).any():
                return values
        values = np.full(len(self), np.nan)
        for row in range(len(self)):
            if self._cell(row, index).lower() in MISSING:
                continue
            plain = self._number(row, index)
            if plain is None or not math.isfinite(value := float(plain)):
                raise self.not_a_number(row, index, hint)
            values[row] = value
        return values

    def number_text(self, row: int, column: str) -> str | None:
        """The cell as a plain `9.81`, or None if it is no number. An ambiguous one is an error."""
        return self._number(row, self.index(column, None))

    def written(self, named: Mapping[str, Word]) -> list[WrittenColumn]:
        """These columns, or without any, all that have a heading. A name stands in for a missing heading."""
        columns = [(self.index(*heading), name) for name, heading in named.items()]
        columns = columns or [(index, "") for index, name in enumerate(self._names) if name]
        is_headed = self._names != [str(n + 1) for n in range(len(self._names))]
        return [
            WrittenColumn(
                "\n".join(self.headings_of(index)) * is_headed or name,
                ["" if cell.lower() in ("nan", "-nan") else cell for cell in self.cells(index)],
                self._plain_numbers(index),
            )
            for index, name in columns
        ]

    def _plain_numbers(self, index: int) -> list[str | None]:
        """A column that is mostly words has none."""
        cells = [cell for cell in self.cells(index) if cell.lower() not in MISSING]
        if 2 * sum(map(is_number, cells)) <= len(cells):
            return [None] * len(self)
        plain = (self._number(row, index) for row in range(len(self)))
        return [text if text and math.isfinite(float(text)) else None for text in plain]

    def hidden_failure(self, index: int) -> Span | None:
        """The first empty cell of a column that may hold a formula without a value. Text files have none."""
        return None

    def line_of(self, row: int) -> int:
        return self._span(row, 0).line

    def cell_span(self, row: int, column: str) -> Span:
        return self._span(row, self.index(column, None))

    def _span(self, row: int, index: int) -> Span:
        return locate(self._source, self._layout.separator, self._layout.rows[row], index)

    def _cell(self, row: int, index: int) -> str:
        cells = self._layout.rows[row].cells
        return cells[index] if index < len(cells) else ""

    def cells(self, index: int) -> list[str]:
        return [row.cells[index] if index < len(row.cells) else "" for row in self._layout.rows]

    def _bare_mark(self, index: int) -> str | None:
        """The mark that a column of bare numbers proves. Such a column need not be read cell by cell."""
        if index not in self._bare_marks:
            cells = self.cells(index)
            mark = next(filter(None, map(shown_mark, cells)), None)
            self._bare_marks[index] = mark if mark and bare_numbers(cells, mark) else None
        return self._bare_marks[index]

    def index(self, column: str, span: Span | None) -> int:
        """A column's place, from its heading or else its letter or number, as in a spreadsheet."""
        if column not in self._indices:
            self._indices[column] = self._find(_canonical(column), span or Span(self._source))
        return self._indices[column]

    def headings_of(self, index: int) -> list[str]:
        """What stands above a column's values, from the top."""
        rows = (*self._layout.other_names, self._layout.names, *self._layout.units)
        return [row[index] for row in rows if index < len(row) and row[index]]

    def _find(self, wanted: str, span: Span) -> int:
        for names in self._header:
            places = [index for index, name in enumerate(names) if name == wanted]
            if len(places) > 1:
                message = f'"{self._source.name}" has {len(places)} columns named "{wanted}"'
                choices = ", or ".join(self._choice(index, wanted) for index in places[:6])
                raise InputError(
                    message, span, f'under "columns", name one by its letter or number: {choices}'
                )
            if places:
                return places[0]
        if (index := self._by_place(wanted)) is not None:
            return index
        longer = [self._names[index] for index in self._starting_with(wanted)]
        hint = f'did you mean "{longer[0]}"?' if len(longer) == 1 else did_you_mean(wanted, self.titles)
        message = f'"{self._source.name}" has no column "{wanted}"'
        raise InputError(message, span, hint or self._listed_columns())

    def _listed_columns(self) -> str:
        return "its columns are " + ", ".join(f'"{shorten(name)}"' for name in self.columns[:20])

    def _starting_with(self, word: str) -> list[int]:
        """The columns whose heading is this word, in any capitals, and perhaps a unit."""
        start = re.compile(rf"{re.escape(word)}(?![^\W_])", re.IGNORECASE)
        return [index for index, name in enumerate(self._names) if start.match(name)]

    def _by_place(self, wanted: str) -> int | None:
        """None also for a "B" beside a heading "B (mT)", which is more likely what it stands for."""
        index = next((index for index in range(len(self._names)) if wanted in _references(index)), None)
        is_heading = any(wanted in names for names in self._header)
        return None if is_heading or self._starting_with(wanted) not in ([], [index]) else index

    def _choice(self, index: int, heading: str) -> str:
        usable = [word for word in _references(index) if self._by_place(word) == index]
        above = [name for name in self.headings_of(index)[:1] if _canonical(name) != heading]
        choice = " or ".join(usable) or f"give column {index + 1} another heading"
        return f'{choice} under "{shorten(above[0])}"' if above else choice

    def describe(self, row: int, index: int) -> str:
        name = self._names[index] if index < len(self._names) else ""
        if not name or self._names.count(name) > 1:
            name = _references(index)[0]
        return f'"{shorten(self._cell(row, index))}" in row {self.line_of(row)}, column "{name}"'

    def bad_cell(self, row: int, index: int, problem: str, hint: str) -> InputError:
        return InputError(f"{self.describe(row, index)} {problem}", self._span(row, index), hint)

    def not_a_number(self, row: int, index: int, hint: str) -> InputError:
        cell = self._cell(row, index)
        if cell.startswith("###"):
            hint = "the spreadsheet's column was too narrow for its value: widen it, and save the file again"
        elif is_spreadsheet_error(cell):
            hint = (
                "a formula of the spreadsheet failed here: mend it or delete the row, and save the file again"
            )
        return self.bad_cell(row, index, "is not a number", hint)

    def _number(self, row: int, index: int) -> str | None:
        cell = self._cell(row, index)
        with_point, with_comma = (read_number(cell, mark) for mark in MARKS)
        if with_point == with_comma:
            return with_point
        if with_point and with_comma:
            mark = self._decimal or self._file_mark or self._separator_mark(cell)
            if not mark:
                hint = 'say which mark starts the decimals, with decimal: "." or decimal: ","'
                raise self.bad_cell(row, index, f"could mean {with_point} or {with_comma}", hint)
        else:
            mark = self._decimal or self._shown_marks(index).most_common(1)[0][0]
        if plain := with_point if mark == "." else with_comma:
            return plain
        problem = f"does not have the decimal {_MARK_NAMES[mark]} that this column uses"
        raise self.bad_cell(
            row, index, problem, f"write {(with_point or with_comma or '').replace('.', mark)}"
        )

    def _shown_marks(self, index: int) -> Counter[str]:
        """How many cells of a column prove each decimal mark."""
        if index not in self._votes:
            marks = (shown_mark(self._cell(row, index)) for row in range(len(self)))
            self._votes[index] = Counter(mark for mark in marks if mark)
        return self._votes[index]

    @cached_property
    def _file_marks(self) -> set[str]:
        """The marks that columns of numbers prove. A "3.1" among chapter names proves nothing."""
        marks: set[str] = set()
        for index in range(len(self._names)):
            cells = list(filter(None, self.cells(index)))
            if mark := self._bare_mark(index):
                marks.add(mark)
            elif sum(map(is_number, cells)) * 2 > len(cells):
                marks.update(self._shown_marks(index))
        return marks

    @property
    def _file_mark(self) -> str | None:
        return next(iter(self._file_marks)) if len(self._file_marks) == 1 else None

    def _separator_mark(self, cell: str) -> str | None:
        """Programs separate with commas only where the decimal mark is a point."""
        return "." if self._layout.separator == "," and "." in cell and not self._file_marks else None
