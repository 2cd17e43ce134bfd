"""Measured data in formulas: a table's columns, as functions of `t` or by their rows."""

from __future__ import annotations

from bisect import bisect_right

import numpy as np

from animc.bind.entity import BoundRecord, Entity, Scope, Site
from animc.bind.formulas.signals import bind_signal
from animc.bind.lazy import Lazy
from animc.bind.scope import Dynamic, Tabular
from animc.diagnostics import InputError, did_you_mean
from animc.expr.graph import Node
from animc.expr.state import Numbers
from animc.expr.times import TIME_UNITS
from animc.expr.tokens import NAME_RULE, as_name
from animc.expr.values import Value, WrongKind
from animc.schema.document import Document
from animc.schema.forms import SignalForm, Word
from animc.schema.keys import NumberKey
from animc.schema.sources import DataSpec, Readings

_UNIX_TIMES = (0.9e9, 4e9)  # s since 1970, from 1998 to 2096
_SERIAL_DATES = (36_526, 73_050)  # days since 1900, from 2000 to 2099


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


def dataset_named(word: Word, scope: Scope) -> Dataset:
    if not isinstance(found := scope.names.get(word.text), Dataset):
        if isinstance(found, Dynamic):
            hint = f'read its variables in formulas, as in {word.text}.x, or use the type "variables"'
            raise InputError(f'"{word.text}" is the record of a program, and not a table', word.span, hint)
        known = [name for name, meaning in scope.names.items() if isinstance(meaning, Dataset)]
        hint = did_you_mean(word.text, known) or f"add data: {{{word.text}: {{file: ...}}}} to the scene"
        raise InputError(f'there is no data called "{word.text}"', word.span, hint)
    return found
