"""The `table` object."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from animc import limits
from animc.bind.entity import Entity
from animc.bind.measurements import dataset_named
from animc.bind.records import bind_key
from animc.bind.text_choices import TextRows
from animc.diagnostics import InputError, Span
from animc.expr.signal import Signal, WrittenText
from animc.expr.values import TemplateField, Text
from animc.lazy_regex import regex
from animc.objects.text.rows import Cell, CellArrangement, CellSetter, RowsBuilder, RowsSpec, bound_together
from animc.objects.text.table_layout import arranged_table
from animc.objects.text.table_values import shown_column
from animc.schema.common_forms import TEXT
from animc.schema.forms import Choice, Kind, Many, Name, SignalForm, Word
from animc.schema.keys import AnyKey, Key
from animc.schema.spec import Problem
from animc.text.numerals import MINUS

_DECIMALS = SignalForm(Kind.NUMBER, constant=True, least=0, most=15, whole=True)
_NEGATIVE = regex(r"-\d[\d.,]*(?:\s.*|[%°].*)?")
_LEGIBLE_ROWS = 50  # more leave letters under 9 px high at 720p
_Binder = Callable[[], Text]


class TableSpec(RowsSpec):
    """A table with text in each cell. Numbers are aligned at their decimal sign."""

    noun = "a table"

    headings = Key[tuple[Signal, ...]](
        Many(TEXT), "A text over each column. With `data`, by default those of the file; `[]` for none."
    )
    rows = Key[tuple[tuple[Signal, ...], ...]](Many(Many(TEXT)), "Each has a text for every column.")
    data = Key[Word | None](
        Name(), "In place of `rows`: a table under `data`. It shows the `columns` named there, or else all."
    )
    decimals = Key[tuple[Signal, ...]](
        Many(_DECIMALS, or_one=True),
        "With `data`: for all columns, or for each. By default as in the file; long numbers are rounded.",
    )
    align = Key[tuple[str, ...]](
        Many(Choice("auto", "left", "center", "right"), or_one=True), "For all columns, or for each."
    )

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.one_of(self.noun, TableSpec.rows, TableSpec.data)
        yield from self.only_with(TableSpec.data, TableSpec.decimals)

    def items(self, entity: Entity, text: Text | None) -> Iterable[int]:
        """As written, since the values in its cells may depend on the times of steps."""
        return range(len(self.rows)) or super().items(entity, text)

    def bound_rows(self, entity: Entity) -> TextRows:
        if self.data:
            headings, rows = self._from_data(entity, self.data)
        elif self.was_read(TableSpec.rows):
            headings, rows = [], self._written_rows(entity)
        else:
            raise InputError([])  # which has been reported
        self._require_one_each(TableSpec.align, len(self.align), len(rows[0]))
        if len(rows) > _LEGIBLE_ROWS and not self.has(TableSpec.at):
            message = f"a table of {len(rows):,} rows is too small to read, if it is to fit the screen"
            hint = 'show fewer, or let it scroll with an "at" that changes'
            entity.binding.report.warn(
                message, self.where(TableSpec.data if self.data else TableSpec.rows), hint
            )
        if self.has(TableSpec.headings):
            headings = [
                partial(_cell, entity, text, f"headings[{n}]") for n, text in enumerate(self.headings)
            ]
        return bound_together(entity, [headings, *rows])

    def _written_rows(self, entity: Entity) -> list[list[_Binder]]:
        where = self.where(TableSpec.rows)
        _require_few_cells(sum(map(len, self.rows)), where)
        if not any(self.rows):
            raise InputError("a table needs a row with a cell", where, "write rows: [[1, 2], [3, 4]]")
        count = len(self.headings) or len(self.rows[0])
        for row in self.rows:
            if len(row) != count:
                other = _there_are(count, "heading")
                message = f"this row has {_counted(len(row), 'cell')}, but "
                message += other if self.headings else f"the first has {count}"
                hint = 'put quotes around a cell with a comma, as in "1,5"'
                raise InputError(
                    message,
                    row[0].span if row else where,
                    hint if len(row) > count else 'write "" for an empty cell',
                )
        return [
            [partial(_cell, entity, text, f"rows[{i}][{j}]") for j, text in enumerate(row)]
            for i, row in enumerate(self.rows)
        ]

    def _from_data(self, entity: Entity, name: Word) -> tuple[list[_Binder], list[list[_Binder]]]:
        binding, readings = entity.binding, dataset_named(name, entity.root.scope).readings
        _require_few_cells(readings.shape[0] * readings.shape[1], name.span)
        columns = readings.written()
        if not (columns and columns[0].cells):
            raise InputError(f'"{name.text}" has no rows to show', name.span)
        if self.headings and len(self.headings) != len(columns):
            message = f'"{name.text}" has {_counted(len(columns), "column")}, but '
            message += _there_are(len(self.headings), "heading")
            hint = f'write one for each column, or choose some under "columns" of "{name.text}"'
            raise InputError(message, self.where(TableSpec.headings), hint)
        self._require_one_each(TableSpec.decimals, len(self.decimals), len(columns))
        decimals = [self._decimals(entity, signal) for signal in self.decimals] or [None]
        shown = [
            shown_column(column, decimals[n % len(decimals)], binding.language)
            for n, column in enumerate(columns)
        ]

        def plain(words: str) -> _Binder:
            return partial(binding.plain_text, words, name.span)

        headings = [column.heading for column in columns]
        rows = [list(map(plain, row)) for row in zip(*shown, strict=True)]
        return list(map(plain, headings)) if any(headings) else [], rows

    @staticmethod
    def _decimals(entity: Entity, signal: Signal) -> int | None:
        if (value := bind_key(entity, signal, _DECIMALS, "decimals").constant) is None:
            raise InputError('"decimals" must be the same for all copies', signal.span, "write a number")
        return round(value)

    def _require_one_each(self, key: AnyKey, given: int, columns: int) -> None:
        if given not in (0, 1, columns):
            message = f'"{key}" has {given} values, but the table has {_counted(columns, "column")}'
            raise InputError(message, self.where(key), "write one for all, or one for each")

    def arranged(
        self, rows: Sequence[Sequence[Cell]], setter: CellSetter, longest: float | None
    ) -> CellArrangement:
        return arranged_table(rows, setter, self.align or ("auto",), longest)


class TableBuilder(RowsBuilder[TableSpec]):
    spec_type = TableSpec


def _cell(entity: Entity, signal: Signal, stream: str) -> Text:
    if (
        isinstance(signal, WrittenText)
        and signal.parts == (signal.text,)
        and _NEGATIVE.fullmatch(signal.text)
    ):
        signal = signal._replace(parts=(MINUS + signal.text[1:],))
    text: Text = bind_key(entity, signal, TEXT, stream)
    if (number := text.number.constant) is not None:
        template = entity.binding.templates[int(number)]
        if template.parts and isinstance(template.parts[-1], TemplateField):
            # A count that ends a text is not padded in front, and its column would change its width.
            return entity.binding.text(replace(template, parts=(*template.parts, "")))
    return text


def _require_few_cells(count: int, span: Span) -> None:
    hint = "show a part of it; a plot's series can show all the data"
    limits.require_within(count, limits.TABLE_CELLS, "cells in a table", span, hint)


def _there_are(count: int, noun: str) -> str:
    return f"there {'is' if count == 1 else 'are'} {_counted(count, noun)}"


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
