"""Measured data in formulas: a column at `t`, and a series of the measured points."""

from __future__ import annotations

import math
from bisect import bisect_right
from functools import partial
from typing import NamedTuple

import numpy as np

from animc.bind.entity import BoundRecord, Entity, Scope, Site
from animc.bind.formulas.signals import bind_signal
from animc.bind.lazy import Lazy
from animc.bind.scope import Namespace
from animc.diagnostics import InputError, did_you_mean
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Numbers, Slot, State, T
from animc.expr.times import TIME_UNITS
from animc.expr.tokens import NAME_RULE, as_name
from animc.expr.values import Value, WrongKind
from animc.schema.document import Document
from animc.schema.forms import Kind, SignalForm, Word
from animc.schema.series import MEASURED_POINTS, SeriesSpec
from animc.schema.sources import DataSpec, Readings

_OFFSET = SignalForm(Kind.TIME, constant=True)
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


class Dataset(Namespace):
    """A table under `data`, whose columns formulas read as functions of t."""

    def __init__(self, name: str, spec: DataSpec, scene: Entity) -> None:
        self.name, self.spec, self._scene = name, spec, scene
        self.offset: Lazy[Node] = scene.lazy(f"{name}.offset", spec.where(DataSpec.offset), self._bind_offset)
        self._interpolators: dict[str, LinearInterpolator] = {}
        self.is_used = False  # whether anything reads its times
        self.is_plotted = False  # whether a series shows its points

    def _bind_offset(self) -> Node:
        site = self._scene.site(f"data.{self.name}.offset", follows_t=True)
        assert self.spec.offset
        offset = bind_signal(self.spec.offset, _OFFSET, site)
        if offset.constant is None:
            raise InputError(
                '"offset" must be known before the simulation runs', self.spec.where(DataSpec.offset)
            )
        return offset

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
            values, times = self.column(name), self.column("t")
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
            dataset, record = Dataset(name, spec, scene), BoundRecord(spec)
            scene.scope.define(name, dataset, word.span)
            record.values.lazies[DataSpec.offset] = dataset.offset
            scene.inner[Document.data] = (*scene.parts(Document.data), record)


def declare_points(series: BoundRecord[SeriesSpec], entity: Entity, stream: str) -> None:
    """Gives a series of measured data the value `points`, in place of `x` and `y`."""
    lazies = series.values.lazies
    has_y = lazies.pop(SeriesSpec.y, None) is not None
    lazies.pop(SeriesSpec.x, None)
    if has_y:
        compute = partial(_points, series, entity, stream)
        lazies[MEASURED_POINTS] = entity.lazy(f"{stream}points", series.spec.span, compute, once=True)


def dataset_named(word: Word, scope: Scope) -> Dataset:
    if not isinstance(found := scope.names.get(word.text), Dataset):
        known = [name for name, meaning in scope.names.items() if isinstance(meaning, Dataset)]
        hint = did_you_mean(word.text, known) or f"add data: {{{word.text}: {{file: ...}}}} to the scene"
        raise InputError(f'there is no data called "{word.text}"', word.span, hint)
    return found


def _points(series: BoundRecord[SeriesSpec], entity: Entity, stream: str) -> MeasuredPoints:
    spec, graph = series.spec, entity.graph
    dataset = dataset_named(spec.given[SeriesSpec.data], entity.root.scope)
    rows = graph.population(dataset.name, None, dynamic=True, sampled=True)
    slots = {name: graph.slot(name, rows) for name in dataset.readings.columns if name != "t"}
    scope = entity.scope.inner({name: graph.read(slot) for name, slot in slots.items()})
    nodes: list[Node] = []
    for axis in (SeriesSpec.x, SeriesSpec.y):
        if (signal := spec.get(axis)) is None:
            raise InputError([])  # that it is missing has been reported
        nodes.append(bind_signal(signal, _COORDINATE, entity.site(stream + axis, True, scope)))
        if nodes[-1].reads - {graph.t.data, *slots.values()}:
            hint = (
                f"its columns are {', '.join(dataset.readings.columns)}; give the model a series of its own"
            )
            raise InputError(
                f'this can use only params and the columns of "{dataset.name}"', spec.where(axis), hint
            )
    reads = nodes[0].reads | nodes[1].reads
    columns = {slot: dataset.column(name) for name, slot in slots.items() if slot in reads}
    if "t" in dataset.readings.columns or graph.t.data in reads or not columns:
        times = dataset.column("t")
    else:
        times = np.zeros_like(next(iter(columns.values())))
    dataset.is_plotted = True
    return _evaluated(nodes, times, columns, series, dataset)


def _evaluated(
    nodes: list[Node],
    times: np.ndarray,
    columns: dict[Slot, np.ndarray],
    series: BoundRecord[SeriesSpec],
    dataset: Dataset,
) -> MeasuredPoints:
    slack = min(_SAME_TIME, 1e-6 * np.nanmax(abs(times), initial=0.0))  # less for a table of nanoseconds
    kept = np.flatnonzero((times >= -slack) & ~np.isnan([times, *columns.values()]).any(axis=0))
    if not len(kept):
        hint = 'a point needs a number in each column used, and a time of 0 or more, which "offset" shifts'
        if not (times >= -slack).any() and (times < 0).any():
            hint = f"every row is before t = 0; {dataset.hint_to_start_at_zero()}"
        raise InputError(f'"{dataset.name}" has no points to show', series.spec.where(SeriesSpec.data), hint)
    state: State = [math.nan] * len(nodes[0].graph.slots)
    state[T] = np.maximum(times[kept], 0.0)
    for slot, column in columns.items():
        state[slot.index] = column[kept]
    x, y = (value + np.zeros(len(kept)) for value in Program(nodes, own_clocks=True, remember=False)(state))
    for axis, values in ((SeriesSpec.x, x), (SeriesSpec.y, y)):
        if len(bad := kept[~np.isfinite(values)]):
            message = f"this has no finite value in row {dataset.readings.line_of(int(bad[0]))} of the data"
            raise InputError(message, series.spec.where(axis), "guard it, as in 1/h if h != 0 else 0")
    return MeasuredPoints(state[T], x, y)
