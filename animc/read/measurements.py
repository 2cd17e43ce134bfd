"""The columns that a scene's `data` asks of a table."""

from __future__ import annotations

from functools import cache, partial

import numpy as np

from animc.diagnostics import InputError, Report
from animc.read.tables import Table, read_table
from animc.scene.forms import Word
from animc.scene.sources import NAME_THE_TIME, Measurements, Readings
from animc.signals.tokens import as_name


def with_readings(spec: Measurements, report: Report) -> Measurements:
    """Columns that are named are read at once, and the file's other columns when a formula uses them."""
    if "file" not in spec.given:
        return spec
    with report.collecting():
        table = _table(spec)
        headings = {name: Word(heading, spec.span) for heading in table.columns if (name := as_name(heading))}
        named = {_name(word): heading for word, heading in spec.columns}
        headings |= named
        columns = {name: cache(partial(table.numbers, *heading)) for name, heading in headings.items()}
        for name in named:
            with report.collecting():
                columns[name]()
        if "t" in columns:
            _require_order(table, columns["t"](), headings["t"].text)
        elif spec.has("offset"):
            raise InputError(
                '"offset" shifts the column "t", and there is none', spec.where("offset"), NAME_THE_TIME
            )
        return spec.replacing(readings=Readings(columns, table.line_of))
    return spec


def _table(spec: Measurements) -> Table:
    decimal, encoding = (word.text if word else None for word in (spec.decimal, spec.encoding))
    if decimal not in (None, ".", ",", "point", "comma"):
        hint = "write decimal: point or decimal: comma"
        raise InputError(f'"{decimal}" is not a decimal mark', spec.where("decimal"), hint)
    return read_table(spec.file.data, str(spec.file.path), decimal=decimal, encoding=encoding)


def _name(word: Word) -> str:
    if (name := as_name(word.text)) is None:
        hint = "your name comes first and the file's heading second, as in {t: Time (s)}"
        raise InputError(f'"{word.text}" cannot be the name of a column', word.span, hint)
    return name


def _require_order(table: Table, times: np.ndarray, heading: str) -> None:
    rows = np.flatnonzero(~np.isnan(times))
    backwards = np.flatnonzero(np.diff(times[rows]) < 0)
    if len(backwards):
        before, row = rows[backwards[0] : backwards[0] + 2].tolist()
        span = table.cell_span(row, heading)
        message = f"the time in row {span.line} goes back, from {times[before]:.9g} to {times[row]:.9g}"
        raise InputError(message, span, "sort the rows by time, and keep each run in a file of its own")
