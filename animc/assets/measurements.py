"""Reads the columns that a scene's `data` key names from its table."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from animc.assets.table_numbers import MISSING, NOT_AVAILABLE, is_number
from animc.assets.table_times import TimeColumn
from animc.assets.tables import Table, read_table
from animc.assets.written_tables import WrittenTable
from animc.diagnostics import InputError, Report
from animc.expr.tokens import as_name
from animc.schema.forms import Word
from animc.schema.keys import AnyKey
from animc.schema.sources import DataSpec, Readings

_OF_THE_TIME: dict[AnyKey, str] = {
    DataSpec.offset: "shifts",
    DataSpec.time_unit: "is the unit of",
    DataSpec.date_order: "is for the dates in",
}


def with_readings(spec: DataSpec, report: Report) -> DataSpec:
    """Columns that are named are read at once, and the file's other columns when a formula uses them."""
    if not (spec.was_read(DataSpec.file) or spec.was_read(DataSpec.rows)):
        return spec
    with report.collecting():
        table = _table(spec)
        headings = {name: Word(heading, spec.span) for heading in table.titles if (name := as_name(heading))}
        named = {_name(word): heading for word, heading in spec.columns}
        headings |= named
        columns = {name: cache(partial(_numbers, table, word, report)) for name, word in headings.items()}
        shape, written = (len(table), len(named or table.columns)), partial(table.written, named)
        readings = Readings(columns, table.line_of, table.columns, shape, written)
        for name in (name for name in named if name != "t"):
            with report.collecting():
                columns[name]()
        if "t" in headings:
            column = TimeColumn(table, headings["t"], spec, report)
            columns["t"] = cache(column.seconds)
            columns["t"]()
            _note_gaps(table, headings["t"], report)
            others = [
                word for name, word in (named if named.keys() - {"t"} else headings).items() if name != "t"
            ]
            _warn_of_untimed(table, headings["t"], others, report)
            readings = readings._replace(converted_from=column.converted_from)
        elif key := next(filter(spec.has, _OF_THE_TIME), None):
            message = f'"{key}" {_OF_THE_TIME[key]} the column "t", and there is none'
            raise InputError(message, spec.where(key), spec.hint_to_name("t", table.columns))
        return spec.replacing(readings=readings)
    return spec


def _table(spec: DataSpec) -> Table:
    decimal, encoding = (word.text if word else None for word in (spec.decimal, spec.encoding))
    if decimal not in (None, ".", ",", "point", "comma"):
        hint = "write decimal: point or decimal: comma"
        raise InputError(f'"{decimal}" is not a decimal mark', spec.where(DataSpec.decimal), hint)
    if spec.was_read(DataSpec.rows):
        return WrittenTable(spec.rows, spec.where(DataSpec.rows), decimal)
    if spec.file.data.startswith(b"PK\x03\x04"):
        from animc.assets.spreadsheets import read_sheet

        if encoding:
            raise InputError("a workbook knows its encoding", spec.where(DataSpec.encoding), "remove this")
        return read_sheet(spec.file, spec.sheet, decimal)
    if spec.file.data.startswith(b"\xd0\xcf\x11\xe0"):
        message = f'"{spec.file.path}" is an old workbook (.xls), or has a password'
        raise InputError(message, spec.file.span, "save it as .xlsx or .ods, without a password")
    if spec.sheet:
        raise InputError("only an .xlsx or .ods workbook has sheets", spec.sheet.span, 'remove "sheet"')
    return read_table(spec.file.data, str(spec.file.path), decimal=decimal, encoding=encoding)


def _name(word: Word) -> str:
    if (name := as_name(word.text)) is None:
        hint = "your name comes first and the file's heading second, as in {t: Time (s)}"
        raise InputError(f'"{word.text}" cannot be the name of a column', word.span, hint)
    return name


def _numbers(table: Table, heading: Word, report: Report) -> np.ndarray:
    values = table.numbers(*heading)
    _note_gaps(table, heading, report)
    return values


def _note_gaps(table: Table, heading: Word, report: Report) -> None:
    index = table.index(*heading)
    if span := table.hidden_failure(index):
        report.warn(
            f'row {span.line} is skipped: "{heading.text}" is empty or has failed there',
            span,
            "cells such as #DIV/0!, and formulas saved without a value, read as empty: mend or clear them",
        )
    if rows := [row for row, cell in enumerate(table.cells(index)) if cell.lower() in NOT_AVAILABLE]:
        others = f", like {len(rows) - 1} more" if len(rows) > 1 else ""
        report.notice(
            f"{table.describe(rows[0], index)} is not a number, so it is skipped{others}",
            table.cell_span(rows[0], heading.text),
            "an empty cell is skipped without a notice",
        )


def _warn_of_untimed(table: Table, time: Word, others: list[Word], report: Report) -> None:
    """Of a time such as NaN beside a measurement. `_note_gaps` tells of n/a."""
    index = table.index(*time)
    unnoted = MISSING - NOT_AVAILABLE - {""}
    gaps = [row for row, cell in enumerate(table.cells(index)) if cell.lower() in unnoted]
    columns = [table.texts(*word) for word in others] if gaps else []
    if rows := [row for row in gaps if any(is_number(cells[row]) for cells in columns)]:
        more = f", like {len(rows) - 1} more" if len(rows) > 1 else ""
        report.warn(
            f"this row has no time, so it is left out of all that runs against t{more}",
            table.cell_span(rows[0], time.text),
            "write its time, or delete the row",
        )
