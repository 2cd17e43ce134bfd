"""The points that a series or a fit takes from a table, by formulas of its columns."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import numpy as np

from animc.bind.entity import BoundRecord, Entity
from animc.bind.formulas.signals import bind_signal
from animc.bind.measurements import Dataset, dataset_named
from animc.bind.plots.table_rows import evaluated
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.state import Slot
from animc.expr.values import WrongKind
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import NumberKey
from animc.schema.series import MEASURED_POINTS, SeriesSpec
from animc.schema.spec import Spec

_COORDINATE = SignalForm(Kind.NUMBER, follows_t=True)
_SAME_TIME = 1e-9  # s


class MeasuredPoints(NamedTuple):
    """A series' measured points in order of time, from t = 0 on. Without a column of times, t is 0."""

    t: np.ndarray
    x: np.ndarray
    y: np.ndarray
    x_error: np.ndarray | None = None  # nan for a point that has none
    y_error: np.ndarray | None = None
    gaps: np.ndarray | None = None  # true where no line leads to a point


def declare_points(series: BoundRecord[SeriesSpec], entity: Entity, stream: str) -> None:
    """Gives a series of measured data the value `points`, in place of `x` and `y`."""
    lazies = series.values.lazies
    has_y = lazies.pop(SeriesSpec.y, None) is not None
    for key in (SeriesSpec.x, SeriesSpec.x_error, SeriesSpec.y_error):
        lazies.pop(key, None)
    if has_y:
        compute = partial(_points, series, entity, stream)
        lazies[MEASURED_POINTS] = entity.lazy(f"{stream}points", series.spec.span, compute, once=True)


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
