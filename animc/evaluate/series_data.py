"""The numbers behind a plot's series, over the whole run."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from animc.bind.entity import BoundRecord, Entity
from animc.diagnostics import InputError
from animc.evaluate.history import History, Samples
from animc.evaluate.properties import of_rows
from animc.evaluate.round_numbers import enclosing_steps, round_sizes
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import State, T, is_within
from animc.geometry.boxes import FARTHEST_DATA, NOWHERE, box_of, union
from animc.geometry.path import Box
from animc.scenegraph.viewport import Range
from animc.schema.keys import SignalKey
from animc.schema.series import MEASURED_POINTS, SeriesKeys, SeriesSpec


class SeriesData:
    """One series. `box` bounds all that it ever shows, as least x and y and greatest x and y."""

    box: Box
    exact_ends: tuple[float, ...] = ()  # values of x at which the axis may end without padding

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        self.plot, self.bound, self.spec, self.history = plot, bound, bound.spec, history

    def constant(self, key: SignalKey[Any, Any, Any]) -> Any:
        """A key's number or numbers, if it has the key."""
        value = self.bound.values.get(key)
        numbers = [node.constant for node in (value if isinstance(value, tuple) else (value,)) if node]
        if None in numbers:
            raise InputError(f'"{key}" must be the same in every copy of the plot', self.spec.where(key))
        return tuple(numbers) if isinstance(value, tuple) else next(iter(numbers), None)

    def polyline(self) -> np.ndarray:
        """Points along all that it ever draws, so that the legend can avoid it."""
        return np.empty((0, 2))


class _Sampled(SeriesData):
    """A series of one point over time, taken from the run's history."""

    def __init__(
        self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History, point: tuple[Node, Node]
    ) -> None:
        super().__init__(plot, bound, history)
        self._track = history.track(point, plot.copies)
        self._program = Program([plot.graph.lift(node, plot.copies) for node in point])

    def samples(self, state: State, row: int) -> Samples:
        copies = self.plot.copies
        return self._track.of(int(state[copies.roster.index].serial[row]) if copies else None)

    def current_point(self, state: State, row: int) -> tuple[float, float] | None:
        return of_rows(self._program.checked(state), row)

    def polyline(self) -> np.ndarray:
        return self._checked

    @cached_property
    def _checked(self) -> np.ndarray:
        t, points = self._track.table[1:] if self.plot.copies else self._track.of()[:2]
        if len(bad := t[~np.isfinite(points).all(axis=1)]):
            self._program.checked(self.history.state_at(float(bad.min())))
        return points

    @cached_property
    def box(self) -> Box:  # type: ignore[override]
        return box_of(self._checked)


class TimeSeriesData(_Sampled):
    """y against x, as time passes."""

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        super().__init__(plot, bound, history, (bound.values[SeriesSpec.x], bound.values[SeriesSpec.y]))
        self.against_t = bound.values[SeriesSpec.x] is plot.graph.t
        self.exact_ends = (history.run.last_t,) if self.against_t else ()


class MeasuredData(SeriesData):
    """Points from a data file, each of which appears at its t."""

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        super().__init__(plot, bound, history)
        t, x, y = bound.values[MEASURED_POINTS]
        rows = (t <= history.run.last_t + 1e-9 * min(history.run.last_t, 1.0)).nonzero()[0]
        self._samples = Samples(t[rows], np.stack([x, y], axis=1)[rows], np.zeros(len(rows), bool))
        self.against_t = bool(np.array_equal(t, x))
        self.box = box_of(self._samples.values)
        self.exact_ends = (history.run.last_t,) if self.against_t else ()

    def samples(self, state: State, row: int) -> Samples:
        return self._samples

    def current_point(self, state: State, row: int) -> tuple[float, float] | None:
        return None

    def polyline(self) -> np.ndarray:
        return self._samples.values


class BarData(_Sampled):
    """Bar n stands between x = n and x = n + 1."""

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History, place: int) -> None:
        super().__init__(plot, bound, history, (plot.graph.number(place + 0.5), bound.values[SeriesSpec.bar]))
        self.exact_ends = float(place), place + 1.0

    @cached_property
    def box(self) -> Box:  # type: ignore[override]
        return union(box_of(self._checked), (self.exact_ends[0], 0.0, self.exact_ends[1], 0.0))


class HistogramData(SeriesData):
    """The distribution of a value over copies. Its bins and its y range are fixed for the whole run."""

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        super().__init__(plot, bound, history)
        self._node: Node = bound.values[SeriesSpec.histogram]
        self._program = Program([self._node])
        self._bins, self._written = round(self.constant(SeriesSpec.bins)), self.constant(SeriesSpec.range)
        if self._written and self._written[0] == self._written[1]:
            raise InputError(
                "this range is empty", self.spec.where(SeriesSpec.range), "its two ends must differ"
            )
        self._seen_range = [FARTHEST_DATA, -FARTHEST_DATA]
        self._tallest = np.zeros(self._bins)
        self._reads_time = plot.graph.time.data in self._node.reads
        history.subscribe(
            self._observe_heights if self._written else self._observe_range,
            self._reads_time,
            between_steps=False,
        )

    def _values(self, state: State, row: int) -> np.ndarray:
        each, copies = self._node.each, self.plot.copies
        assert each
        table = self._program.checked(state)[0]
        values = table[:, row if table.shape[1] > 1 else 0]
        return values[each.rows_in(copies, state) == row] if copies and is_within(each, copies) else values

    def _rows(self, state: State) -> range:
        return range(self.plot.copies.size(state) if self.plot.copies else 1)

    def _observe_range(self, state: State) -> None:
        for row in self._rows(state):
            values, (low, high) = self._values(state, row), self._seen_range
            self._seen_range = [float(values.min(initial=low)), float(values.max(initial=high))]

    def _observe_heights(self, state: State) -> None:
        for row in self._rows(state):
            self._tallest = np.maximum(self._tallest, self.heights(state, row))

    @cached_property
    def ends(self) -> Range:
        if self._written:
            return min(self._written), max(self._written)
        self.history.replay()
        low, high = self._seen_range if self._seen_range[0] <= self._seen_range[1] else (0.0, 1.0)
        if high - low <= 1e-9 * abs(high):
            low, high = low - (abs(low) / 10 or 1), high + (abs(high) / 10 or 1)
        self.history.subscribe(self._observe_heights, self._reads_time, between_steps=False)
        step = next(round_sizes((high - low) / 20))
        rounded = [float(k * step) for k in enclosing_steps((low, high), float(step))]
        return min(rounded[0], low), max(rounded[1], high)

    @property
    def exact_ends(self) -> Range:  # type: ignore[override]
        return self.ends

    @property
    def edges(self) -> np.ndarray:
        low, high = self.ends
        return low + (high - low) * np.arange(self._bins + 1) / self._bins

    def heights(self, state: State, row: int) -> np.ndarray:
        """A value on an edge counts in the bin above, but for the last edge."""
        (low, high), values = self.ends, self._values(state, row)
        values = values[(values >= low) & (values <= high)]
        bins = np.minimum(((values - low) * self._bins / (high - low) + 1e-9).astype(np.intp), self._bins - 1)
        counts = np.bincount(bins, minlength=self._bins).astype(float)
        return counts * (self._bins / (max(len(values), 1) * (high - low))) if self.spec.density else counts

    @cached_property
    def box(self) -> Box:  # type: ignore[override]
        low, high = self.ends
        self.history.replay()
        return low, 0.0, high, float(self._tallest.max())

    def polyline(self) -> np.ndarray:
        heights = np.stack([0 * self._tallest, self._tallest * (self.box[3] > 0)] * 2, axis=1)
        heights[:, 2:] = heights[:, 1::-1]
        return np.stack([np.repeat(self.edges, 4)[2:-2], heights.reshape(-1)], axis=1)


class PlotData:
    """All the series of one plot."""

    def __init__(self, plot: Entity, history: History) -> None:
        self.series: list[SeriesData] = []
        for place, bound in enumerate(plot.parts(SeriesKeys.series)):
            if bound.spec.has(SeriesSpec.bar):
                self.series.append(BarData(plot, bound, history, place))
            elif bound.spec.has(SeriesSpec.histogram):
                self.series.append(HistogramData(plot, bound, history))
            elif bound.spec.has(SeriesSpec.data):
                self.series.append(MeasuredData(plot, bound, history))
            else:
                self.series.append(TimeSeriesData(plot, bound, history))
        timed = [series for series in self.series if getattr(series, "against_t", False)]
        windows = [series.constant(SeriesSpec.window) for series in timed]
        # The seconds that the x axis spans as it scrolls, if it does.
        scrolls = windows and len(timed) == len(self.series) and None not in windows
        self.window: float | None = max(windows) if scrolls else None
        self._run_boxes = [(0.0, NOWHERE[1], history.run.last_t, NOWHERE[3])] if timed else []

    @property
    def box(self) -> Box:
        floors = [(NOWHERE[0], 0.0, NOWHERE[2], 0.0) for series in self.series if series.spec.style == "area"]
        return union(*(series.box for series in self.series), *floors, *self._run_boxes)

    @property
    def shows_counts(self) -> bool:
        """Whether y is a count, so that its ticks should be whole numbers."""
        return bool(self.series) and all(
            isinstance(s, HistogramData) and not s.spec.density for s in self.series
        )

    def scrolled(self, state: State) -> Range | None:
        """The x range in this state, if the plot scrolls."""
        if self.window is None:
            return None
        return max(state[T] - self.window, 0.0), max(state[T], self.window)
