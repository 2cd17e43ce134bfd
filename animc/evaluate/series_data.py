"""The numbers behind a plot's series, over the whole run."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from animc import portable_math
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
from animc.scenegraph.viewport import LOG_OF_ZERO, Range
from animc.schema.keys import SignalKey
from animc.schema.series import MEASURED_POINTS, SeriesKeys, SeriesSpec

_LEAST_BAR = 0.3  # powers of ten: the height of the lowest bar on a logarithmic axis


def _exponents(values: np.ndarray) -> np.ndarray:
    return np.where(values <= 0, LOG_OF_ZERO, portable_math.log10(np.ascontiguousarray(values)))


def _off_axis(values: np.ndarray) -> float | None:
    return float(values.min()) if (values <= 0).any() else None


class SeriesData:
    """One series. `box` bounds all that it ever shows, as least x and y and greatest x and y."""

    box: Box
    exact_ends: tuple[float, ...] = ()  # values of x at which the axis may end without padding

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        self.plot, self.bound, self.spec, self.history = plot, bound, bound.spec, history
        self.logs = plot.spec.logs
        self.floor = LOG_OF_ZERO if self.logs[1] else 0.0  # where y is 0

    def charted(self, points: np.ndarray) -> np.ndarray:
        """The points in the coordinates of the view, as all that a series gives is."""
        if not any(self.logs):
            return points
        columns = zip(points.T, self.logs, strict=True)
        return np.stack([_exponents(column) if log else column for column, log in columns], axis=1)

    def box_around(self, points: np.ndarray) -> Box:
        """Without those that a logarithmic axis has no place for."""
        if any(self.logs):
            points = points[~((points == LOG_OF_ZERO) & self.logs).any(axis=1)]
        return box_of(points)

    @cached_property
    def dives(self) -> tuple[bool, ...]:
        """For x and y: whether a logarithmic axis sends some of its ink off towards 0."""
        drawn = np.concatenate([self.polyline(), self.marks()]) if any(self.logs) else np.empty((0, 2))
        x, y = (drawn == LOG_OF_ZERO).any(axis=0).tolist()
        return x and self.logs[0], (y or self.spec.style == "area") and self.logs[1]

    def lowest_off_axis(self, axis: int) -> float | None:
        """Its least value along a logarithmic axis, if that is 0 or less and so cannot be shown."""
        return None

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

    def marks(self) -> np.ndarray:
        """More points for the legend to avoid, which no line joins."""
        return np.empty((0, 2))


class _Sampled(SeriesData):
    """A series of one point over time, taken from the run's history."""

    def __init__(
        self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History, point: tuple[Node, Node]
    ) -> None:
        super().__init__(plot, bound, history)
        self._track = history.track(point, plot.copies)
        self._program = Program([plot.graph.lift(node, plot.copies) for node in point])
        self._charted: dict[int | None, Samples] = {}  # by the serial of the plot's copy

    def samples(self, state: State, row: int) -> Samples:
        copies = self.plot.copies
        serial = int(state[copies.roster.index].serial[row]) if copies else None
        samples = self._track.of(serial)
        if any(self.logs) and serial not in self._charted:
            self._charted[serial] = samples._replace(values=self.charted(samples.values))
        return self._charted.get(serial, samples)

    def current_point(self, state: State, row: int) -> tuple[float, float] | None:
        point = of_rows(self._program.checked(state), row)
        return tuple(self.charted(np.array([point]))[0].tolist()) if any(self.logs) else point

    def polyline(self) -> np.ndarray:
        return self.charted(self._checked)

    def lowest_off_axis(self, axis: int) -> float | None:
        """It may start from 0, as t does."""
        values = self._checked[:, axis]
        return _off_axis(values if self.plot.copies else values[(values != 0).argmax() :])

    @cached_property
    def _checked(self) -> np.ndarray:
        t, points = self._track.table[1:] if self.plot.copies else self._track.of()[:2]
        if len(bad := t[~np.isfinite(points).all(axis=1)]):
            self._program.checked(self.history.state_at(float(bad.min())))
        return points

    @cached_property
    def box(self) -> Box:  # type: ignore[override]
        return self.box_around(self.polyline())


class TimeSeriesData(_Sampled):
    """y against x, as time passes."""

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        super().__init__(plot, bound, history, (bound.values[SeriesSpec.x], bound.values[SeriesSpec.y]))
        self.against_t = bound.values[SeriesSpec.x] is plot.graph.t and not self.logs[0]
        self.exact_ends = (history.run.last_t,) if self.against_t else ()


class MeasuredData(SeriesData):
    """Points from a data file, each of which appears at its t."""

    def __init__(self, plot: Entity, bound: BoundRecord[SeriesSpec], history: History) -> None:
        super().__init__(plot, bound, history)
        found = bound.values[MEASURED_POINTS]
        rows = (found.t <= history.run.last_t + 1e-9 * min(history.run.last_t, 1.0)).nonzero()[0]
        self._written = points = np.stack([found.x, found.y], axis=1)[rows]
        if self.spec.dotted and any(self.logs):
            rows = rows[~((points <= 0) & self.logs).any(axis=1)]
            points = np.stack([found.x, found.y], axis=1)[rows]
        gaps = np.zeros(len(rows), bool) if found.gaps is None else found.gaps[rows]
        self._samples = Samples(found.t[rows], self.charted(points), gaps)
        self.last_t = float(found.t[rows].max(initial=0.0))  # when its last point appears
        self.against_t = bool(np.array_equal(found.t, found.x)) and not self.logs[0]
        self.exact_ends = (history.run.last_t,) if self.against_t else ()
        # For x and y, if it has errors there: the lower and the upper end of each bar, nan where it has none.
        self.error_bars: dict[int, tuple[np.ndarray, np.ndarray]] = {}
        for axis, errors in enumerate((found.x_error, found.y_error)):
            if errors is not None:
                reach = np.where(np.arange(2) == axis, errors[rows, None], 0.0)
                self.error_bars[axis] = self.charted(points - reach), self.charted(points + reach)
        self.box = self.box_around(self.polyline() if not self.error_bars else self._with_bars(1))
        if self.error_bars and self.box != NOWHERE:  # room for a bar that runs off, beyond its point
            left, bottom = (self.box[axis] - _LEAST_BAR * self.dives[axis] for axis in (0, 1))
            self.box = left, bottom, *self.box[2:]

    def _with_bars(self, parts: int) -> np.ndarray:
        """Its points, and each half of each error bar in so many parts."""
        middles = self._samples.values
        ends = [end for bar in self.error_bars.values() for end in bar]
        inner = [middles + (end - middles) * (k / parts) for end in ends for k in range(1, parts)]
        points = np.concatenate([middles, *ends, *inner])
        return points[~np.isnan(points).any(axis=1)]

    def lowest_off_axis(self, axis: int) -> float | None:
        return _off_axis(self._written[:, axis])

    def marks(self) -> np.ndarray:
        return self._with_bars(4) if self.error_bars else super().marks()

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
        box = self.box_around(self.polyline())
        base, top = (box[1] - _LEAST_BAR, box[3]) if self.logs[1] else (0.0, 0.0)
        return union(box, (self.exact_ends[0], base, self.exact_ends[1], top))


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
        if self._written and self.logs[0]:
            if min(self._written) <= 0:
                message = "the x axis is logarithmic, so both ends of this range must be above 0"
                raise InputError(message, self.spec.where(SeriesSpec.range), "write it like [0.1, 100]")
            self._written = tuple(map(portable_math.log10, self._written))
        self._seen_range = [FARTHEST_DATA, -FARTHEST_DATA]
        self._lowest, self._shortest = FARTHEST_DATA, FARTHEST_DATA  # of all values, and of all bars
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
        values = values[each.rows_in(copies, state) == row] if copies and is_within(each, copies) else values
        if self.logs[0]:
            self._lowest = float(values.min(initial=self._lowest))
            return portable_math.log10(values[values > 0])
        return values

    def lowest_off_axis(self, axis: int) -> float | None:
        self.history.replay()
        return self._lowest if axis == 0 and self._lowest <= 0 else None

    def _rows(self, state: State) -> range:
        return range(self.plot.copies.size(state) if self.plot.copies else 1)

    def _observe_range(self, state: State) -> None:
        for row in self._rows(state):
            values, (low, high) = self._values(state, row), self._seen_range
            self._seen_range = [float(values.min(initial=low)), float(values.max(initial=high))]

    def _observe_heights(self, state: State) -> None:
        for row in self._rows(state):
            heights = self.heights(state, row)
            self._tallest = np.maximum(self._tallest, heights)
            self._shortest = float(heights[heights > 0].min(initial=self._shortest))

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
        if self.logs[1]:
            shortest, tallest = (self._shortest, self._tallest.max()) if self._tallest.any() else (1.0, 1.0)
            return low, portable_math.log10(shortest) - _LEAST_BAR, high, portable_math.log10(float(tallest))
        return low, 0.0, high, float(self._tallest.max())

    def tops(self, state: State, row: int) -> np.ndarray:
        """The heights, in the coordinates of the view."""
        return _exponents(self.heights(state, row)) if self.logs[1] else self.heights(state, row)

    def polyline(self) -> np.ndarray:
        base = self.box[1]
        tops = np.maximum(_exponents(self._tallest), base) if self.logs[1] else self._tallest
        heights = np.stack([np.full(self._bins, base), tops] * 2, axis=1)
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
            elif MEASURED_POINTS in bound.values:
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
        areas = (series for series in self.series if series.spec.style == "area" and not series.logs[1])
        floors = [(NOWHERE[0], 0.0, NOWHERE[2], 0.0) for _ in areas]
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
