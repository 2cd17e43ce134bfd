"""Reads one sheet of an .xlsx or .ods workbook as a table, whose header is found as in a text file."""

from __future__ import annotations

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

import python_calamine as calamine

from animc import limits
from animc.assets.table_detection import find_layout
from animc.assets.tables import Table, decimal_mark
from animc.diagnostics import InputError, Source, Span, did_you_mean
from animc.schema.forms import Asset, Word

_SMALLER = "copy the table to a new workbook, and use that"
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_REPEATED = re.compile(rb"""-repeated=["'](\d{1,12})""")
# One with an error, or one that a script wrote and no spreadsheet program has computed.
_FAILED_FORMULA = re.compile(
    rb"""\bt=["']e["']|value-type=["']error|(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>"""
)


class Sheet(Table):
    """Its cells are text, as in any table. Those that the workbook holds as numbers have a decimal point."""

    other_sheets: Sequence[str] = ()  # that could have been meant, if none was named
    has_failures = False  # whether any formula of the workbook has no value

    def __init__(self, name: str, rows: list[list[object]], decimal: str | None) -> None:
        lines = ["\t".join(map(_text, row)).rstrip("\t") + "\n" for row in rows]
        source, start = Source(name, "".join(lines)), 0
        self._values: dict[int, list[object]] = {}  # each row, by its offset in the text
        for line, row in zip(lines, rows, strict=True):
            self._values[start], start = row, start + len(line)
        super().__init__(source, find_layout(source, decimal, "\t"), decimal)

    def hidden_failure(self, index: int) -> Span | None:
        if not (self.has_failures and len(self)):
            return None
        if "" in (cells := self.cells(index)):
            return self._span(cells.index(""), index)
        # A row in which all has failed is no row of the table.
        first = self.line_of(0) - 1
        lines = enumerate(self._values.values(), 1)
        blank = (line for line, row in lines if line >= first and all(cell == "" for cell in row))
        return next((Span(self._source, line, 1) for line in blank), None)

    def _number(self, row: int, index: int) -> str | None:
        values = self._values[self._layout.rows[row].start]
        is_number = index < len(values) and type(values[index]) in (int, float)
        return self._cell(row, index) if is_number else super()._number(row, index)

    def _listed_columns(self) -> str:
        others = " or ".join(f'"{name}"' for name in self.other_sheets[:6])
        return super()._listed_columns() + (
            f'; for another sheet, add "sheet" with {others}' if others else ""
        )

    @cached_property
    def _file_marks(self) -> set[str]:
        """True numbers say nothing about the mark in those that were typed as text."""
        return set()


def read_sheet(file: Asset, sheet: Word | None, decimal: str | None) -> Sheet:
    """The sheet with this name or number, or the first that shows and is not empty."""
    with _refusing_damage(file):
        has_failures = _inspect(file)
        workbook = calamine.load_workbook(io.BytesIO(file.data))
        for name in (names := _candidates(workbook, sheet)):
            if (found := workbook.get_sheet_by_name(name, load_merged_cells=False)).end:
                height, width = (last + 1 for last in found.end)
                limits.require_within(height * width, limits.SHEET_CELLS, "cells", file.span, _SMALLER)
                rows: list[list[object]] = list(map(list, found.to_python(skip_empty_area=False)))
                break
        else:
            what = f'the sheet "{sheet.text}"' if sheet else f'"{file.path}"'
            raise InputError(f"{what} is empty", sheet.span if sheet else file.span)
    table = Sheet(f"{file.path}[{name}]", rows, decimal_mark(decimal))
    table.has_failures, table.other_sheets = has_failures, names[names.index(name) + 1 :]
    return table


@contextmanager
def _refusing_damage(file: Asset) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        damage = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, OSError, EOFError)
        is_damage = isinstance(error, (*damage, RuntimeError, ValueError, OverflowError))
        # The library's panics are no Exception, and their class cannot be imported.
        if not (is_damage or type(error).__name__ == "PanicException"):
            raise
        message = f'"{file.path}" cannot be read as an .xlsx or .ods workbook: {error}'
        hint = "open it in the spreadsheet program, and save it again without a password"
        raise InputError(message, file.span, hint) from None


def _candidates(workbook: calamine.CalamineWorkbook, sheet: Word | None) -> list[str]:
    sheets = [one for one in workbook.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet]
    names = [one.name for one in sheets]
    if sheet is None:
        return [one.name for one in sheets if one.visible == calamine.SheetVisibleEnum.Visible]
    by_number = {str(place + 1): name for place, name in enumerate(names)}
    if name := sheet.text if sheet.text in names else by_number.get(sheet.text):
        return [name]
    hint = did_you_mean(sheet.text, names) or "its sheets are " + ", ".join(f'"{one}"' for one in names[:20])
    raise InputError(f'the workbook has no sheet "{sheet.text}"', sheet.span, hint)


def _inspect(file: Asset) -> bool:
    """Refuses a workbook that is too large, and tells whether any formula in it has failed.

    The library fills the whole rectangle around a sheet's cells, and ends the process if memory runs out.
    """
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
        size = sum(part.file_size for part in parts)
        limits.require_within(
            size, limits.WORKBOOK_BYTES, "bytes in the unpacked workbook", file.span, _SMALLER
        )
        if any(part.filename.endswith("workbook.bin") for part in archive.infolist()):
            raise ValueError("it is a binary workbook, .xlsb")
        has_failures = False
        for part in parts:
            xml = archive.read(part)
            cells = _ods_cells(xml) if part.filename == "content.xml" else _xlsx_cells(xml)
            hint = f"delete cells that lie far from the table, or {_SMALLER}"
            limits.require_within(cells, limits.WORKBOOK_CELLS, "cells, with the empty ones", file.span, hint)
            has_failures = has_failures or bool(cells and _FAILED_FORMULA.search(xml))
    return has_failures


def _xlsx_cells(xml: bytes) -> int:
    places, width = _XLSX_CELL.findall(xml), 0
    for letter in max({letters for letters, _ in places}, key=lambda one: (len(one), one), default=b""):
        width = 26 * width + letter - ord("A") + 1
    return width * max((int(row) for _, row in places), default=0)


def _ods_cells(xml: bytes) -> int:
    """In all of its sheets, as they are read at once."""
    earlier = width = height = column = row = 0
    for tag, attributes in _ODS_TAG.findall(xml):
        count = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if tag == b"table":
            earlier, width, height, row = earlier + width * height, 0, 0, 0
        elif tag == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes or b"formula" in attributes:
                width, height = max(width, column), row
    return earlier + width * height


def _text(cell: object) -> str:
    """As a spreadsheet shows it: a number to 15 digits, and a time to the millisecond."""
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime.timedelta):
        minutes, milliseconds = divmod(round(abs(cell.total_seconds()) * 1000), 60_000)
        sign = "-" if cell.days < 0 else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}".removesuffix(".000")
    if isinstance(cell, datetime.datetime | datetime.time):
        return str(cell).removesuffix("000") if cell.microsecond else str(cell)
    text = " ".join(str(cell).split())
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
