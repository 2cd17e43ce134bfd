"""A table that is written out in the scene, column by column."""

from __future__ import annotations

from animc.assets.table_detection import TableLayout, TableRow
from animc.assets.tables import Table, decimal_mark
from animc.diagnostics import InputError, Span
from animc.schema.forms import Word

_NOTHING = ("~", "null", "Null", "NULL", ".nan")  # YAML's ways to leave a cell empty


class WrittenTable(Table):
    def __init__(self, columns: tuple[tuple[Word, tuple[Word, ...]], ...], span: Span, decimal: str | None):
        if not (columns and columns[0][1]):
            raise InputError("this table is empty", span, "write it like rows: {F: [1, 2], x: [0.5, 1.1]}")
        first, count = columns[0][0].text, len(columns[0][1])
        for heading, cells in columns:
            if len(cells) != count:
                message = f'"{first}" has {count} values, but "{heading.text}" has {len(cells)}'
                hint = 'write "" for a missing value, and decimals with a point, as in 1.5'
                raise InputError(message, heading.span, hint)
        self._words = [cells for _, cells in columns]
        rows = [
            TableRow(0, ["" if word.text in _NOTHING else word.text.strip() for word in row])
            for row in zip(*self._words, strict=True)
        ]
        layout = TableLayout(",", [heading.text for heading, _ in columns], [], rows)
        super().__init__(span.source, layout, decimal_mark(decimal) or ".")

    def line_of(self, row: int) -> int:
        return row + 1

    def _span(self, row: int, index: int) -> Span:
        return self._words[index][row].span
