"""Measured data in formulas: a column at `t`, and a series of the measured points."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from animc.bind.entity import BoundRecord, Entity, Scope, Site
from animc.bind.formulas.signals import bind_signal
from animc.bind.lazy import Lazy
from animc.bind.plots.table_rows import evaluated
from animc.bind.scope import Dynamic, Tabular
from animc.diagnostics import InputError, did_you_mean
from animc.expr.graph import Node
from animc.expr.state import Numbers, Slot
from animc.expr.times import TIME_UNITS
from animc.expr.tokens import NAME_RULE, as_name
from animc.expr.values import Value, WrongKind
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm, Word
from animc.schema.keys import NumberKey
from animc.schema.series import MEASURED_POINTS, SeriesSpec
from animc.schema.sources import DataSpec, Readings
from animc.schema.spec import Spec

_COORDINATE = SignalForm(Kind.NUMBER, follows_t=True)
_SAME_TIME = 1e-9  # s
_UNIX_TIMES = (0.9e9, 4e9)  # s since 1970, from 1998 to 2096
_SERIAL_DATES = (36_526, 73_050)  # days since 1900, from 2000 to 2099


class MeasuredPoints(NamedTuple):
    """A series' measured points in order of time, from t = 0 on. Without a column of times, t is 0."""

    t: np.ndarray
    x: np.ndarray
    y: np.ndarray
    x_error: np.ndarray | None = None  # nan for a point that has none
    y_error: np.ndarray | None = None
    gaps: np.ndarray | None = None  # true where no line leads to a point


class LinearInterpolator:
    """Holds its end values outside the samples. `np.interp` differs between CPUs, so it is not used."""

    def __init__(self, times: np.ndarray, values: np.ndarray) -> None:
        self.times, spans = times, np.diff(times)
        with np.errstate(all="ignore"):
            slopes = np.append(np.where(spans > 0, np.diff(values) / spans, 0.0), 0.0)
        # The sample in front holds the first value until the first time.
        self._arrays = np.append(times[0], times), np.append(values[0], values), np.append(0.0, slopes)
        self._lists = [array.tolist() for array in self._arrays]

    def __call__(self, now: Numbers) -> Numbers:
        if isinstance(now, float):
            times, values, slopes = self._lists
            row = bisect_right(times, now, 1) - 1
            return values[row] + slopes[row] * (now - times[row])
        all_times, all_values, all_slopes = self._arrays
        rows = np.searchsorted(all_times[1:], now, side="right")
        return all_values[rows] + all_slopes[rows] * (now - all_times[rows])

    def slope(self, now: Numbers) -> Numbers:
        slopes = self._arrays[2][np.searchsorted(self.times, now, side="right")]
        return float(slopes) if isinstance(now, float) else slopes


def data_setting(scene: Entity, name: str, spec: DataSpec, key: NumberKey) -> Lazy[Node]:
    """A number of an entry under `data`, which must be a constant."""

    def bind() -> Node:
        signal = spec.get(key)
        assert signal and isinstance(key.form, SignalForm)
        node = bind_signal(signal, key.form, scene.site(f"data.{name}.{key}", follows_t=True))
        if node.constant is None:
            raise InputError(f'"{key}" must be known before the simulation runs', spec.where(key))
        return node

    return scene.lazy(f"{name}.{key}", spec.where(key), bind)


class Dataset(Tabular):
    """A table under `data`, whose columns formulas read as functions of t."""

    def __init__(self, name: str, spec: DataSpec, scene: Entity) -> None:
        self.name, self.spec, self._scene = name, spec, scene
        self.offset = data_setting(scene, name, spec, DataSpec.offset)
        self._interpolators: dict[str, LinearInterpolator] = {}
        self.is_used = False  # whether anything reads its times
        self.is_plotted = False  # whether a series shows its points

    @property
    def readings(self) -> Readings:
        if self.spec.readings is None:
            raise InputError([])  # reported when the file was read
        return self.spec.readings

    def column(self, name: str) -> np.ndarray:
        columns = self.readings.columns
        if name not in columns:
            near = None if name == "t" else did_you_mean(name, columns)
            hint = near or self.spec.hint_to_name(name, self.readings.headings)
            raise WrongKind(f'"{self.name}" has no column "{name}"', hint)
        if name != "t":
            return columns[name]()
        self.is_used = True
        return columns[name]() + self.offset.get().data

    def rows_of(self, name: str) -> np.ndarray:
        was_used, column = self.is_used, self.column(name)
        self.is_used = was_used  # rows do not have to fall in the run
        return column

    def hint_to_start_at_zero(self) -> str:
        """A hint with the keys that bring the first row to t = 0."""
        first = float(np.nanmin(self.readings.columns["t"]()))
        entries, otherwise = _offset_for(first), ""
        if not (self.spec.has(DataSpec.time_unit) or self.readings.converted_from):
            for unit in ("ms", "us", "ns"):
                if _UNIX_TIMES[0] < (seconds := first / float(1 / TIME_UNITS[unit])) < _UNIX_TIMES[1]:
                    entries = f"time_unit: {unit} and {_offset_for(seconds)}"
            if _SERIAL_DATES[0] < first < _SERIAL_DATES[1]:
                in_days = _offset_for(first * float(TIME_UNITS["days"]))
                otherwise = f"; or, if these are a spreadsheet's dates, time_unit: days and {in_days}"
        return f"to start at the first row, {self.spec.hint_to_add(entries)}{otherwise}"

    def member(self, name: str, site: Site) -> Value:
        if name not in self._interpolators:
            values = self.column(name)
            try:
                times = self.column("t")
            except WrongKind as error:
                by_rows = f"or read rows, as in {self.name}.{name}[0] or mean({self.name}.{name})"
                raise WrongKind(error.message, f"{error.hint}; {by_rows}") from None
            filled = ~(np.isnan(times) | np.isnan(values))
            if not filled.any():
                raise WrongKind(f'the column "{name}" of "{self.name}" holds no numbers')
            self._interpolators[name] = LinearInterpolator(times[filled], values[filled])
        return site.graph.call(self._interpolators[name], site.graph.t)


def _offset_for(first: float) -> str:
    """With every digit, so that the first row is at 0 and not just before it."""
    return f"offset: {np.format_float_positional(0.0 - first, trim='-')}"


def declare_data(scene: Entity[Document]) -> None:
    for word, spec in scene.spec.data:
        with scene.binding.report.collecting():
            if (name := as_name(word.text)) is None:
                raise InputError(f'"{word.text}" cannot be the name of a table', word.span, NAME_RULE)
            if spec.is_record:
                continue  # see programs/playback.py
            dataset, record = Dataset(name, spec, scene), BoundRecord(spec)
            scene.scope.define(name, dataset, word.span)
            record.values.lazies[DataSpec.offset] = dataset.offset
            scene.inner[Document.data] = (*scene.parts(Document.data), record)


def declare_points(series: BoundRecord[SeriesSpec], entity: Entity, stream: str) -> None:
    """Gives a series of measured data the value `points`, in place of `x` and `y`."""
    lazies = series.values.lazies
    has_y = lazies.pop(SeriesSpec.y, None) is not None
    for key in (SeriesSpec.x, SeriesSpec.x_error, SeriesSpec.y_error):
        lazies.pop(key, None)
    if has_y:
        compute = partial(_points, series, entity, stream)
        lazies[MEASURED_POINTS] = entity.lazy(f"{stream}points", series.spec.span, compute, once=True)


def dataset_named(word: Word, scope: Scope) -> Dataset:
    if not isinstance(found := scope.names.get(word.text), Dataset):
        if isinstance(found, Dynamic):
            hint = f'read its variables in formulas, as in {word.text}.x, or use the type "variables"'
            raise InputError(f'"{word.text}" is the record of a program, and not a table', word.span, hint)
        known = [name for name, meaning in scope.names.items() if isinstance(meaning, Dataset)]
        hint = did_you_mean(word.text, known) or f"add data: {{{word.text}: {{file: ...}}}} to the scene"
        raise InputError(f'there is no data called "{word.text}"', word.span, hint)
    return found


class RowFormulas:
    """The keys of a series or a fit that are formulas of a table's columns. Bind all, and then `select`."""

    def __init__(self, dataset: Dataset, entity: Entity, spec: Spec, stream: str) -> None:
        self._dataset, self._entity, self._spec, self._stream = dataset, entity, spec, stream
        graph = entity.graph
        self.population = graph.population(dataset.name, None, dynamic=True, sampled=True)
        self._slots = {
            name: graph.slot(name, self.population) for name in dataset.readings.columns if name != "t"
        }
        self.kept = np.empty(0, np.intp)  # the rows that are used
        self.columns: dict[Slot, np.ndarray] = {}  # in those rows, with the times

    def bind(self, key: NumberKey, more: Mapping[str, Slot] | None = None) -> Node:
        """`more` are names that it sees besides the columns."""
        graph, dataset, slots = self._entity.graph, self._dataset, {**self._slots, **(more or {})}
        if (signal := self._spec.get(key)) is None:
            raise InputError([])  # that it is missing has been reported
        scope = self._entity.scope.inner({name: graph.read(slot) for name, slot in slots.items()})
        node = bind_signal(signal, _COORDINATE, self._entity.site(self._stream + key, True, scope))
        if node.reads - {graph.t.data, *slots.values()}:
            self._entity.binding.changes.require_unchanged(node, signal.span)
            hint = f"its columns are {', '.join(dataset.readings.columns)}"
            hint += "; give the model a series of its own" if isinstance(self._spec, SeriesSpec) else ""
            message = f'this can use only params and the columns of "{dataset.name}"'
            raise InputError(message, self._spec.where(key), hint)
        return node

    def bind_error(self, key: NumberKey, of: Node) -> Node:
        """A plain percentage is a share of the value that it is the error of."""
        with self._entity.binding.resolver.noting_units() as units:
            node = self.bind(key)
        return node * abs(of) if "%" in units and not node.reads else node

    def select(self, nodes: list[Node]) -> None:
        """Keeps the rows from t = 0 on that have a number in each column that the nodes read."""
        dataset, clock = self._dataset, self._entity.graph.t.data
        reads = {slot for node in nodes for slot in node.reads}
        columns = {slot: dataset.column(name) for name, slot in self._slots.items() if slot in reads}
        if "t" in dataset.readings.columns or clock in reads or not columns:
            if "t" not in dataset.readings.columns and not self._spec.has(SeriesSpec.x) and columns:
                hint = f'give it an "x"; or {dataset.spec.hint_to_name("t", dataset.readings.headings)}'
                raise WrongKind(f'"{dataset.name}" has no column "t"', hint)
            times = dataset.column("t") if isinstance(self._spec, SeriesSpec) else dataset.rows_of("t")
        else:
            times = np.zeros_like(next(iter(columns.values())))
        slack = min(_SAME_TIME, 1e-6 * np.nanmax(abs(times), initial=0.0))  # less for a table of nanoseconds
        self.kept = np.flatnonzero((times >= -slack) & ~np.isnan([times, *columns.values()]).any(axis=0))
        if not len(self.kept):
            hint = (
                'a point needs a number in each column used, and a time of 0 or more, which "offset" shifts'
            )
            if not (times >= -slack).any() and (times < 0).any():
                hint = f"every row is before t = 0; {dataset.hint_to_start_at_zero()}"
            raise InputError(
                f'"{dataset.name}" has no points to show', self._spec.where(SeriesSpec.data), hint
            )
        self.columns = {slot: column[self.kept] for slot, column in columns.items()}
        self.columns[clock] = np.maximum(times[self.kept], 0.0)

    def values(self, key: NumberKey, node: Node, may_be_empty: bool = False) -> np.ndarray:
        """With `may_be_empty`, it is nan in the rows where a column that it reads is empty."""
        read = {
            slot: self._dataset.column(name)[self.kept]
            for name, slot in self._slots.items()
            if slot in node.reads
        }
        values = evaluated([node], self.columns | read, len(self.kept))[0]
        empty = np.isnan([np.zeros(len(values)), *read.values()]).any(axis=0)
        self.require(
            key, np.logical_or(~empty, may_be_empty), "has an empty cell", "fill it in, or delete the row"
        )
        self.require(
            key, np.isfinite(values) | empty, "has no finite value", "guard it, as in 1/h if h != 0 else 0"
        )
        return np.where(empty, np.nan, values)

    def require(self, key: NumberKey, holds: np.ndarray, problem: str, hint: str) -> None:
        if len(bad := self.kept[~holds]):
            message = f"this {problem} in row {self._dataset.readings.line_of(int(bad[0]))} of the data"
            raise InputError(message, self._spec.where(key), hint)


def _points(series: BoundRecord[SeriesSpec], entity: Entity, stream: str) -> MeasuredPoints:
    spec = series.spec
    dataset = dataset_named(spec.given[SeriesSpec.data], entity.root.scope)
    rows = RowFormulas(dataset, entity, spec, stream)
    x, y = rows.bind(SeriesSpec.x), rows.bind(SeriesSpec.y)
    dataset.is_plotted = True
    rows.select([x, y])

    def errors(key: NumberKey, of: Node) -> np.ndarray | None:
        if not spec.has(key):
            return None
        values = rows.values(key, rows.bind_error(key, of), may_be_empty=True)
        rows.require(key, ~(values < 0), "is negative", "an error is a distance; write abs(...) around it")
        return values

    return MeasuredPoints(
        rows.columns[entity.graph.t.data],
        rows.values(SeriesSpec.x, x),
        rows.values(SeriesSpec.y, y),
        errors(SeriesSpec.x_error, x),
        errors(SeriesSpec.y_error, y),
    )
