"""Finds a table in a text: its separator, its header among titles and units, and its rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

from animc.assets.table_numbers import MISSING, SPREADSHEET_ERROR, is_number, is_spreadsheet_error
from animc.assets.time_units import is_time_unit
from animc.assets.timestamps import read_timestamp
from animc.diagnostics import InputError, Source, Span
from animc.syntax.source_text import span_at

SPACES, NO_SEPARATOR = " ", "\n"
_SEPARATORS = ("\t", ";", "|", SPACES, ",")  # the earlier, the less likely inside a cell
_SAMPLE_ROWS = 400
_PADDING = " \t\u00a0\u202f\u3000\u200b\u200e\u200f"
_DECLARED = re.compile(r'\s*"?sep=([^\n"])"?[^\w\n]*\n', re.IGNORECASE)
# "#1", colours, a spreadsheet's #DIV/0! or #####, and a column named "#" are cells, not comments.
_HASH_CELL = r"\d|[0-9a-fA-F]{6}\b|[0-9a-fA-F]{3}[,;\t\n]|[A-Z/0]{3,}[!?]|N/[AV]|NV|#*[,;\t]"
_COMMENT = re.compile(
    rf" *(?!(?:{SPREADSHEET_ERROR}) *[,;|\t]|(?!##)(?:{SPREADSHEET_ERROR})\s)(?:#(?!{_HASH_CELL})#*|//|% )"
)
_SUMMARY = re.compile(
    r"(?:total|sum|mean|average|summe|gesamt|mittelwert|итого|всего|合計|平均|סה[\"״]כ):?", re.I
)
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
_SYMBOL = r"(?:[kcmµμnMGh]?(?:m|s|g|N|J|W|V|A|Hz|Pa|K|T|C|Ω|l|L)|rad|deg|°[CF]?|%|min|h|sec|px|[кмс]?[мсгН])"
_UNIT = re.compile(
    rf"{_BRACKETED.pattern}|-?|(?:1/)?{_SYMBOL}(?:\^?-?\d|[²³])?(?:[/·*. ]{_SYMBOL}(?:\^?-?\d|[²³])?)*"
)


class TableRow(NamedTuple):
    start: int  # offset in the text
    cells: list[str]  # without empty ones at the end
    after_gap: bool = False
    is_comment: bool = False


@dataclass(frozen=True)
class TableLayout:
    separator: str
    names: list[str]
    other_names: list[list[str]]  # further header rows
    rows: list[TableRow]
    units: tuple[list[str], ...] = ()  # rows between the names and the values


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    quoted = r'"(?P<quoted>(?:[^"]++|"")*+)"'
    if separator == SPACES:
        unit = r"(?<![\])])[ ][(\[][^\n()\[\]]*+[)\]]"  # "Time (s)" is one name
        return re.compile(
            rf"[ \t]*+(?:{quoted}(?=[ \t\n])|(?P<bare>[^ \t\n]*+(?:{unit})?))[ \t]*+(?P<end>\n?)"
        )
    mark = re.escape(separator)
    return re.compile(rf" *+(?:{quoted} *+(?=[{mark}\n])|(?P<bare>[^{mark}\n]*+))(?:(?P<end>\n)|{mark})")


def _cells(text: str, at: int, separator: str) -> Iterator[re.Match[str]]:
    for cell in _cell_pattern(separator).finditer(text, at):
        yield cell
        if cell["end"]:
            return


def locate(source: Source, separator: str, row: TableRow, column: int) -> Span:
    """The place of a cell, or the end of its row if that is too short. The text ends with a line break."""
    *_, cell = islice(_cells(source.text, row.start, separator), column + 1)
    return span_at(source, *cell.span("bare" if cell["quoted"] is None else "quoted"))


def _rows(text: str, at: int, separator: str) -> Iterator[TableRow]:
    after_gap = False
    while at < len(text):
        start, end = at, text.index("\n", at)
        if comment := _COMMENT.match(text, at):
            start = comment.end()
        line = text[start:end]
        if separator != SPACES and '"' not in line:
            cells, at = line.split(separator), end + 1
        else:
            found = list(_cells(line + "\n", 0, separator) if comment else _cells(text, at, separator))
            cells = [cell["bare"] or (cell["quoted"] or "").replace('""', '"') for cell in found]
            at = end + 1 if comment else found[-1].end()
        cells = [cell.strip(_PADDING) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield TableRow(start, cells, after_gap, bool(comment))
        after_gap = not cells


def find_layout(source: Source, decimal: str | None, separator: str | None = None) -> TableLayout:
    """Splits the text into a header and rows. `decimal` is the decimal mark, if the user gave one."""
    text = source.text
    declared = _DECLARED.match(text)
    start = declared.end() if declared else 0
    separator = separator or (declared[1] if declared else _choose_separator(source, decimal))
    layout = _arrange(list(_rows(text, start, separator)), separator)
    if not layout.names:
        raise InputError(
            "this table is empty", Span(source), "give it a row of column names, and rows of values"
        )
    for row in layout.rows:
        _check_row(source, layout, row)
    if len(layout.rows) > 1 and _is_summary(layout.rows[-1], layout.rows[-2]):
        span = locate(source, separator, layout.rows[-1], 0)
        hint = 'delete it, or start it with "# "; if it is a row like the others, move it up'
        raise InputError(f"row {span.line} seems to sum up the rows above it", span, hint)
    return layout


def _is_summary(last: TableRow, before: TableRow) -> bool:
    return bool(_SUMMARY.fullmatch(last.cells[0])) and any(map(is_number, last.cells + before.cells))


def _choose_separator(source: Source, decimal: str | None) -> str:
    best: TableLayout | None = None
    for separator in (mark for mark in _SEPARATORS if mark in source.text):
        layout = _arrange(list(islice(_rows(source.text, 0, separator), _SAMPLE_ROWS)), separator)
        if (best is None or _explains_more(layout, best)) and _splits_well(source, layout, decimal):
            best = layout
            if len(_numeric_columns(best.rows)) == len(best.names):
                break
    return best.separator if best else NO_SEPARATOR


def _explains_more(layout: TableLayout, best: TableLayout) -> bool:
    """Whether what `best` took for a title is a header, and its separator only a sign inside cells."""
    if layout.separator == SPACES or not layout.rows or _is_numbered(layout):
        return False
    is_even = max(len(row.cells) for row in layout.rows) == len(layout.names)
    starts_earlier = not best.rows or layout.rows[0].start < best.rows[0].start
    # Split in the wrong place, the true header would be a row that is left in one piece.
    has_lumps = any(len(row.cells) == 1 and best.separator in row.cells[0] for row in layout.rows)
    return is_even and starts_earlier and not has_lumps


def _splits_well(source: Source, layout: TableLayout, decimal: str | None) -> bool:
    rows, separator = layout.rows, layout.separator
    lines = [source.text[row.start : source.text.index("\n", row.start)] for row in rows]
    if len(layout.names) < 2 and not all(line.rstrip().endswith(separator) for line in lines or [""]):
        return False
    if separator == SPACES:
        numeric = _numeric_columns(rows)
        # In "1, 2" and "Anna Meier,3" the commas separate; in "1,5 2,5" they do not.
        with_commas = sum(any("," in cell and not _is_value(cell) for cell in row.cells) for row in rows)
        has_commas = 2 * with_commas >= len(rows)
        in_names = any("," in name for name in layout.names)
        return bool(numeric) and not has_commas and not in_names and _usual_width(rows) > 1
    if separator == "," and _is_numbered(layout) and len(layout.names) == 2 and all(map(is_number, lines)):
        if decimal is None and not rows[0].start:
            message = f'"{lines[0]}" could be one number with a decimal comma, or two numbers'
            raise InputError(
                message, Span(source, 1, 1, len(lines[0])), "add a first row that names the columns"
            )
        return decimal == "."
    return sum(separator in line or line.count('"') % 2 for line in lines) * 2 >= len(lines)


def _is_numbered(layout: TableLayout) -> bool:
    return layout.names == _numbered(len(layout.names))


def _numbered(width: int) -> list[str]:
    return [str(number) for number in range(1, width + 1)]


def _usual_width(rows: list[TableRow]) -> int:
    widths = Counter(len(row.cells) for row in rows[len(rows) // 2 :])
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_value(cell: str) -> bool:
    return is_number(cell) or read_timestamp(cell) is not None


def _numeric_columns(rows: list[TableRow], is_value: Callable[[str], bool] = is_number) -> set[int]:
    """Judged by the later rows, which are past any titles."""
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 2 :][-20:]:
        for column, cell in enumerate(row.cells):
            if cell.lower() not in MISSING:
                votes[column] += 2 if is_value(cell) or is_spreadsheet_error(cell) else -1
    return {column for column, vote in votes.items() if vote > 0}


def _arrange(everything: list[TableRow], separator: str) -> TableLayout:
    rows = [row for row in everything if not row.is_comment]
    if not rows:
        return TableLayout(separator, [], [], [])
    width, numeric = _usual_width(rows), _numeric_columns(rows)
    stamped = _numeric_columns(rows, _is_value) - numeric
    only_numbers = bool(numeric) and numeric | stamped >= set(range(width)) - _blank_columns(rows, width)
    if only_numbers:
        numeric |= stamped
    first_data = next((i for i, row in enumerate(rows) if _is_data(row, numeric, stamped, width)), len(rows))
    above = [i for i in range(first_data) if _may_name(rows[i], numeric, stamped)]
    widest = max((_filled(rows[i]) for i in above), default=0)
    # A title is narrower than the table. So is a header above rows that decimal commas have split.
    wide = [i for i in above if len(rows[i].cells) >= width and _filled(rows[i]) >= min(widest, 2)]
    if not wide and widest > 1 and separator != SPACES:
        wide = [i for i in above if _filled(rows[i]) == widest]
    if not wide and only_numbers:
        start = next((i for i in range(first_data) if _is_faulty_data(rows[i], width)), first_data)
        return _without_header(everything, rows[start:], separator, width)
    if not wide:
        header = next(i for i, row in enumerate(rows) if len(row.cells) >= width or separator == SPACES)
        return TableLayout(separator, rows[header].cells, [], rows[header + 1 :])
    if only_numbers:
        return _measurements(rows, wide, separator)
    named = [i for i in wide if not _is_units(rows[i], numeric)] or wide
    # Notes on top may be as wide as the table; then an empty row sets the header off from them.
    last = named[-1]
    is_set_off = rows[last].after_gap and first_data < len(rows) and not rows[last + 1].after_gap
    header = last if is_set_off else named[0]
    if header + 1 < first_data and _follows_as_units(rows[header + 1], numeric, stamped):
        return TableLayout(separator, rows[header].cells, [], rows[header + 2 :], (rows[header + 1].cells,))
    return TableLayout(separator, rows[header].cells, [], rows[header + 1 :])


def _blank_columns(rows: list[TableRow], width: int) -> set[int]:
    later = rows[len(rows) // 2 :][-20:]
    return set(range(width)) - {
        i for row in later for i, cell in enumerate(row.cells) if cell.lower() not in MISSING
    }


def _measurements(rows: list[TableRow], wide: list[int], separator: str) -> TableLayout:
    """A table of numbers alone, in which every row of words above them belongs to the header."""
    header = wide[0]
    for index in wide[1:]:
        if all(_UNIT.fullmatch(cell) for cell in rows[index].cells) and not rows[index].after_gap:
            break
        header = index
    start = wide[-1] + 1
    while start < len(rows) and all(_UNIT.fullmatch(cell) for cell in rows[start].cells):
        start += 1
    others = [rows[index].cells for index in wide if index < header]
    units = tuple(row.cells for row in rows[header + 1 : start])
    return TableLayout(separator, rows[header].cells, others, rows[start:], units)


def _without_header(
    everything: list[TableRow], rows: list[TableRow], separator: str, width: int
) -> TableLayout:
    """The names are in a comment, as numpy and gnuplot write them, or else the columns go by number."""
    comments = [row for row in everything if row.is_comment and rows and row.start < rows[0].start]
    fitting = [row for row in comments if len(row.cells) == width and _may_name(row, set(range(width)))]
    if fitting:
        named = _measurements(fitting, list(range(len(fitting))), separator)
        return TableLayout(separator, named.names, named.other_names, rows, named.units)
    return TableLayout(separator, _numbered(width), [], rows)


def _filled(row: TableRow) -> int:
    return sum(map(bool, row.cells))


def _is_data(row: TableRow, numeric: set[int], stamped: set[int], width: int) -> bool:
    values = [
        is_number(cell) or is_spreadsheet_error(cell) or (i in stamped and _is_value(cell))
        for i, cell in enumerate(row.cells)
        if i in numeric and cell.lower() not in MISSING
    ]
    is_note = row.cells[0].endswith(":") or (_filled(row) == 1 and width > 1 and not is_number(row.cells[-1]))
    return bool(values) and all(values) and not is_note


def _is_faulty_data(row: TableRow, width: int) -> bool:
    return len(row.cells) == width and any(map(is_number, row.cells)) and not row.cells[0].endswith(":")


def _may_name(row: TableRow, numeric: set[int], stamped: Collection[int] = ()) -> bool:
    """Whether a row has words where the rows below it have numbers."""
    cells = [cell for column, cell in enumerate(row.cells) if column in numeric]
    if row.cells[0].endswith(":") or any(is_number(cell.partition(" ")[0]) for cell in cells):
        return False
    stamps = [cell for column, cell in enumerate(row.cells) if column in numeric and column in stamped]
    if any(map(is_spreadsheet_error, cells)) or any(map(read_timestamp, stamps)):
        return False
    if cells and all(cell.lstrip("-−")[:1].isdigit() for cell in cells):
        return False
    return not cells or any(cell.lower() not in MISSING for cell in cells) or len(row.cells) == 1


def _is_units(row: TableRow, numeric: set[int]) -> bool:
    return bool(numeric) and all(
        _UNIT.fullmatch(cell) if column in numeric else cell in ("", "-") or _BRACKETED.fullmatch(cell)
        for column, cell in enumerate(row.cells)
    )


def _follows_as_units(row: TableRow, numeric: set[int], stamped: set[int]) -> bool:
    """Below a header, one unit of time is enough to tell, whatever the units beside it are."""
    measured = [cell for column, cell in enumerate(row.cells) if column in numeric | stamped]
    others = [cell for column, cell in enumerate(row.cells) if column not in numeric | stamped]
    return _is_units(row, numeric) or (
        any(map(is_time_unit, measured))
        and not any(map(_is_value, measured))
        and all(cell in ("", "-") or _BRACKETED.fullmatch(cell) for cell in others)
    )


def _check_row(source: Source, layout: TableLayout, row: TableRow) -> None:
    count, width = len(row.cells), len(layout.names)
    if count > width or (count < width and layout.separator == SPACES):
        span = locate(source, layout.separator, row, min(count, width))
        hint = {
            ",": "put quotes around cells that hold a comma, or separate cells with semicolons",
            SPACES: "write nan for a missing value, and put quotes around names that hold spaces",
        }.get(layout.separator, "give every column a name, and keep one table in a file")
        raise InputError(f"row {span.line} has {count} cells, but the table has {width} columns", span, hint)
    for column, cell in enumerate(row.cells):
        if cell.startswith('"') and cell.count('"') == 1:
            span = locate(source, layout.separator, row, column)
            if source.lines[span.line - 1][span.column - 2 : span.column + 1] != '"""':
                raise InputError(f"a quote in row {span.line} is never closed", span, 'end the cell with "')
