"""The nodes of one series of a plot, and of its swatch in the legend. Units are output px."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.color import Rgba
from animc.evaluate.history import Samples
from animc.evaluate.round_numbers import round_sizes
from animc.evaluate.series_data import BarData, HistogramData, MeasuredData, SeriesData, TimeSeriesData
from animc.expr.state import T
from animc.frame.context import FrameContext
from animc.geometry import decimation, outlines
from animc.geometry.measure import arc_lengths, distances, leading_part
from animc.geometry.path import Affine, Box, Path
from animc.geometry.regions import PIECE_POINTS
from animc.scenegraph.display_list import Instances, Pen, Prototype
from animc.scenegraph.memo import Memo
from animc.scenegraph.nodes import InstancesNode, PathNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.series import SeriesSpec

DOT = 1.6  # the radius of a point, and of the tip of a line, in stroke widths
_SHADE, _BINS = 0.22, 0.6  # the opacity under an area, and of a histogram
_BAR_WIDTH = 0.62  # of its room
_ERROR_WIDTH, _CAP = 0.55, 1.6  # in stroke widths: of an error bar's line, and half of its cap
_FARTHEST = 1e9
_STRETCH = PIECE_POINTS - 1  # segments
_DISC = Prototype(outlines.ellipse(1.0, 1.0, 0.002), round=True)


class SeriesStyle(NamedTuple):
    color: Rgba
    width: float
    dash: tuple[float, ...]

    @property
    def pen(self) -> Pen | None:
        return Pen(self.color, self.width, "round", self.dash) if self.width > 0 else None

    def shade(self, opacity: float) -> Rgba:
        return (*self.color[:3], self.color[3] * opacity)


def dots(points: np.ndarray, style: SeriesStyle) -> SceneNode:
    ones = np.ones(len(points))
    fill = np.array(style.color) * ones[:, None]
    prototype, radius = np.zeros(len(points), np.intp), ones * (DOT * style.width)
    x, y = points[:, 0], points[:, 1]
    return InstancesNode(
        Instances((_DISC,), prototype, x, y, radius, 0 * ones, ones, fill, 0 * fill, 0 * ones)
    )


class SeriesBuilder:
    overhangs = False  # whether its ink goes beyond its data

    def nodes(self, frame: FrameContext, transform: Transform, style: SeriesStyle) -> list[SceneNode]:
        raise NotImplementedError

    def swatch(self, box: Box, style: SeriesStyle) -> list[SceneNode]:
        raise NotImplementedError


class _Identical:
    """Samples that compare by identity, as a key for what is worked out from them."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Identical) and other.samples is self.samples


def _part(path: Path, start: int, stop: int) -> Path:
    ends = (*(end - start for end in path.ends if start < end < stop), stop - start)
    return Path(path.points[start:stop], ends, (False,) * len(ends))


def _lengths_along(same: _Identical, scale: tuple[float, float]) -> np.ndarray:
    pixels = same.samples.values * scale
    return arc_lengths(pixels)


class _GrowingSeriesBuilder(SeriesBuilder):
    overhangs = True

    def __init__(self, series: TimeSeriesData | MeasuredData) -> None:
        self.series, self.window = series, series.constant(SeriesSpec.window)

    def shown(self, samples: Samples, t: float) -> slice:
        first = int(np.searchsorted(samples.t, t - self.window)) if self.window else 0
        return slice(first, samples.until(t + 1e-12 * abs(t)))


class LineSeriesBuilder(_GrowingSeriesBuilder):
    """A line, and for the `area` style, a shade from it to the x axis."""

    def _thinned(self, same: _Identical, scale: tuple[float, float], dashed: bool) -> Samples:
        """Its `jumps` say where the pen is lifted. Against t, a jump is drawn as an upright stroke."""
        t, values, jumps = same.samples
        if len(t) < 2:
            return same.samples
        pixels, against_t = values * scale, self.series.against_t
        lifted = jumps & (not against_t)
        keep = (decimation.column_extremes if against_t else decimation.cell_changes)(pixels) | lifted
        keep[:-1] |= lifted[1:]
        keep[[0, -1]] = True
        t, values, lifted = t[keep], values[keep], lifted[keep]
        if not (against_t or dashed or self.window or self.series.spec.style == "area"):
            lifted[1:] |= decimation.retraced(pixels[keep])
            keep = ~(lifted & np.append(lifted[1:], False))
            t, values, lifted = t[keep], values[keep], lifted[keep]
        return Samples(t, values, lifted)

    def nodes(self, frame: FrameContext, transform: Transform, style: SeriesStyle) -> list[SceneNode]:
        affine, whole = transform.affine, self.series.samples(frame.state, transform.row)
        # Powers of two, so that a moving camera seldom changes which points are kept.
        scale = tuple(math.ldexp(1.0, math.frexp(side * 0.999)[1]) for side in (affine.xx, affine.yy))
        samples = frame.memo.get(
            (self, transform.row), self._thinned, _Identical(whole), scale, bool(style.dash)
        )
        t, present = frame.state[T], self.series.current_point(frame.state, transform.row)
        shown = self.shown(samples, t)
        values, lifted = samples.values[shown], samples.jumps[shown]
        if 0 < shown.start < len(samples.t) and not samples.jumps[shown.start]:
            first, tail = self._tail(frame.memo, samples, shown.start, t - self.window, affine, style)
            values = np.concatenate([[tail], samples.values[first : shown.stop]])
            lifted = np.append(False, samples.jumps[first : shown.stop])
        if present:
            # While it goes over old ground, the points up to now have been dropped.
            adrift = shown.stop < len(samples.t) and bool(samples.jumps[shown.stop])
            values, lifted = np.concatenate([values, [present]]), np.append(lifted, adrift)
        if not len(values):
            return []
        points = affine.points(values).clip(-_FARTHEST, _FARTHEST)
        ends = (*(lifted[1:].nonzero()[0] + 1).tolist(), len(points))
        path = Path(points, ends, (False,) * len(ends))
        path = leading_part(path, transform.reveal) if transform.reveal < 1 else path
        if not len(path.points):
            return []
        nodes = [
            *self._shade(path, affine.yy * self.series.floor + affine.dy, style),
            *self._strokes(frame.memo, path, samples, transform, style),
        ]
        if present and style.width > 0:
            disc = outlines.ellipse(DOT * style.width, DOT * style.width, 0.02)
            nodes.append(
                PathNode(disc.transformed(Affine(1, 0, 0, 1, *path.points[-1].tolist())), style.color)
            )
        return nodes

    def _strokes(
        self, memo: Memo, path: Path, samples: Samples, transform: Transform, style: SeriesStyle
    ) -> list[SceneNode]:
        """Where the joint cannot be seen, all but the newest stretch is one node for many frames."""
        done = (len(path.points) - 2) // _STRETCH * _STRETCH
        if style.dash or self.window:
            return [PathNode(path, None, style.pen)]
        if done <= 0 or style.color[3] < 1 or transform.reveal < 1:
            return [PathNode(decimation.in_stretches(path), None, style.pen)]
        older = memo.keep(
            (self, "older", transform.row),
            (_Identical(samples), done, transform.affine, style),
            lambda: PathNode(decimation.in_stretches(_part(path, 0, done + 1)), None, style.pen),
        )
        return [older, PathNode(_part(path, done, len(path.points)), None, style.pen)]

    def _tail(
        self, memo: Memo, samples: Samples, first: int, t: float, affine: Affine, style: SeriesStyle
    ) -> tuple[int, np.ndarray]:
        """The first sample that shows, and the point before it where the line leaves the window at t."""
        early, late = samples.t[first - 1 : first + 1]
        share = (t - early) / (late - early)
        if style.dash:  # it goes back to the start of a dash, or they would crawl along the line
            scale = float(f"{affine.xx:.9e}"), float(f"{affine.yy:.9e}")
            along = memo.get((self, "along"), _lengths_along, _Identical(samples), scale)
            gone = along[first - 1] + share * (along[first] - along[first - 1])
            gone -= gone % (math.fsum(style.dash) * (1 + len(style.dash) % 2))
            first = min(max(int(np.searchsorted(along, gone, side="right")), 1), first)
            share = (gone - along[first - 1]) / max(along[first] - along[first - 1], 1e-12)
        before, after = samples.values[first - 1 : first + 1]
        return first, before + (after - before) * share

    def _shade(self, path: Path, floor: float, style: SeriesStyle) -> Iterator[SceneNode]:
        floor = min(max(floor, -_FARTHEST), _FARTHEST)
        for points, _ in path.contours() if self.series.spec.style == "area" else ():
            outline = np.concatenate([points, [(points[-1, 0], floor), (points[0, 0], floor)]])
            one_sided = points[:, 1].max() <= floor or points[:, 1].min() >= floor
            yield PathNode(
                Path.polygon(outline, bool(self.series.against_t and one_sided)), style.shade(_SHADE)
            )

    def swatch(self, box: Box, style: SeriesStyle) -> list[SceneNode]:
        left, top, right, bottom = box
        shaded = self.series.spec.style == "area"
        y = top if shaded else (top + bottom) / 2
        line = PathNode(Path.polyline(np.array([(left, y), (right, y)])), None, style.pen)
        return [PathNode(Path.boxes(box), style.shade(_SHADE)), line] if shaded else [line]


class PointSeriesBuilder(_GrowingSeriesBuilder):
    """Measurements, or a formula at every step, or at every so many if they would touch."""

    def __init__(
        self, series: TimeSeriesData | MeasuredData, scale: tuple[float, float], apart: float
    ) -> None:
        """Both are in design px, so that the size of the output does not change which points show."""
        super().__init__(series)
        self._scale, self._apart = scale, apart

    def _chosen(self, same: _Identical) -> Samples:
        (t, values, jumps), scale, apart = same.samples, self._scale, self._apart
        rows = np.arange(len(t))
        if isinstance(self.series, TimeSeriesData):
            steps = t / float(self.series.history.run.dt)
            rows = rows[np.abs(steps - np.rint(steps)) < 1e-6]
            if len(rows) > 1:
                pixels, steps = values[rows] * scale, np.rint(steps[rows])
                pace = np.sort(distances(pixels[:-1], pixels[1:]) / np.maximum(np.diff(steps), 1))
                every = apart / max(float(pace[len(pace) // 2]), apart * 8 / (steps[-1] - steps[0] + 1))
                unit = max(int(np.diff(steps).min()), 1)
                rows = rows[steps % (unit * int(next(round_sizes(max(every / unit, 1.0))))) == 0]
        if len(rows) and not self.window:  # one dot to a pixel
            cells = np.floor(values[rows] * scale)
            rows = rows[np.sort(np.unique(cells, axis=0, return_index=True)[1])]
        return Samples(t[rows], values[rows], jumps[rows])

    def nodes(self, frame: FrameContext, transform: Transform, style: SeriesStyle) -> list[SceneNode]:
        samples = frame.memo.get(
            (self, transform.row), self._chosen, _Identical(self.series.samples(frame.state, transform.row))
        )
        shown = self.shown(samples, frame.state[T])
        stop = shown.start + math.ceil((shown.stop - shown.start) * transform.reveal)
        if stop <= shown.start or style.width <= 0:
            return []
        return frame.memo.get(
            (self, "dots", transform.row),
            self._dots,
            _Identical(samples),
            shown.start,
            stop,
            transform.affine,
            style,
        )

    def _dots(
        self, same: _Identical, start: int, stop: int, affine: Affine, style: SeriesStyle
    ) -> list[SceneNode]:
        return [dots(affine.points(same.samples.values[start:stop]).clip(-_FARTHEST, _FARTHEST), style)]

    def swatch(self, box: Box, style: SeriesStyle) -> list[SceneNode]:
        return [dots(np.array([((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)]), style)]


class ErrorBarBuilder(_GrowingSeriesBuilder):
    """Error bars with caps, beneath the points or the line of measured data."""

    def __init__(self, series: MeasuredData, inner: SeriesBuilder) -> None:
        super().__init__(series)
        self._bars, self._inner = series.error_bars, inner

    def nodes(self, frame: FrameContext, transform: Transform, style: SeriesStyle) -> list[SceneNode]:
        shown = self.shown(self.series.samples(frame.state, transform.row), frame.state[T])
        stop = shown.start + math.ceil((shown.stop - shown.start) * transform.reveal)
        bars = frame.memo.get((self, transform.row), self._placed, shown.start, stop, transform.affine, style)
        return [*bars, *self._inner.nodes(frame, transform, style)]

    def _placed(self, start: int, stop: int, affine: Affine, style: SeriesStyle) -> list[SceneNode]:
        return [
            node
            for axis, (lower, upper) in self._bars.items()
            for node in _capped(
                axis, affine.points(lower[start:stop]), affine.points(upper[start:stop]), style
            )
        ]

    def swatch(self, box: Box, style: SeriesStyle) -> list[SceneNode]:
        middle = np.array([((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)])
        reach = np.eye(2) * 0.62 * (box[3] - box[1])
        bars = (_capped(axis, middle - reach[axis], middle + reach[axis], style) for axis in self._bars)
        return [*(node for bar in bars for node in bar), *self._inner.swatch(box, style)]


def _capped(axis: int, starts: np.ndarray, ends: np.ndarray, style: SeriesStyle) -> list[SceneNode]:
    """Bars along an axis between these points. One that is nan, or has no length, is left out."""
    drawn = np.abs(ends - starts)[:, axis] > 0
    if style.width <= 0 or not drawn.any():
        return []
    starts, ends = (points[drawn].clip(-_FARTHEST, _FARTHEST) for points in (starts, ends))
    cap = np.eye(2)[1 - axis] * _CAP * style.width
    points = np.stack([starts, ends, starts - cap, starts + cap, ends - cap, ends + cap], axis=1).reshape(
        -1, 2
    )
    path = Path(points, tuple(range(2, len(points) + 1, 2)), (False,) * (len(points) // 2))
    return [PathNode(path, None, Pen(style.color, _ERROR_WIDTH * style.width, "sharp", ()))]


class ColumnSeriesBuilder(SeriesBuilder):
    """A bar, or the bins of a histogram. With `stroke_width` or `dash` they are outlined."""

    def __init__(self, series: BarData | HistogramData) -> None:
        self.series = series
        self._outlined = series.spec.has(SeriesSpec.stroke_width) or series.spec.has(SeriesSpec.dash)

    def nodes(self, frame: FrameContext, transform: Transform, style: SeriesStyle) -> list[SceneNode]:
        if isinstance(self.series, BarData):
            middle, height = self.series.current_point(frame.state, transform.row) or (0.0, 0.0)
            edges, heights = (middle - _BAR_WIDTH / 2, middle + _BAR_WIDTH / 2), [height]
        else:
            edges, heights = (
                tuple(self.series.edges.tolist()),
                self.series.tops(frame.state, transform.row).tolist(),
            )
        return frame.memo.get((self, transform.row), self._columns, edges, heights, transform, style)

    def _columns(
        self, edges: tuple[float, ...], heights: list[float], transform: Transform, style: SeriesStyle
    ) -> list[SceneNode]:
        affine = transform.affine
        sides = [affine.xx * edge + affine.dx for edge in edges]
        # A hairline parts bins that are wide enough.
        gap = (
            0.75 * transform.zoom
            if len(heights) > 1 and abs(sides[1] - sides[0]) > 8 * transform.zoom
            else 0.0
        )
        base = transform.viewport.ends(1)[0] if self.series.logs[1] else 0.0
        heights = [max(height - base, 0.0) for height in heights] if self.series.logs[1] else heights
        floor = affine.yy * base + affine.dy
        boxes = [
            (min(one, other) + gap, min(top, floor), max(one, other) - gap, max(top, floor))
            for one, other, height in zip(sides, sides[1:], heights, strict=False)
            if (top := affine.yy * height * transform.reveal + floor) != floor
        ]
        return self._painted(np.clip(boxes, -_FARTHEST, _FARTHEST).tolist(), style) if boxes else []

    def _painted(self, boxes: list[Box], style: SeriesStyle) -> list[SceneNode]:
        if self._outlined and style.width > 0:
            return [
                PathNode(
                    Path.boxes(*boxes),
                    style.shade(_SHADE),
                    Pen(style.color, style.width, "sharp", style.dash),
                )
            ]
        return [PathNode(Path.boxes(*boxes), style.shade(1.0 if isinstance(self.series, BarData) else _BINS))]

    def swatch(self, box: Box, style: SeriesStyle) -> list[SceneNode]:
        return self._painted([box], style)


def series_builder(series: SeriesData, scale: tuple[float, float], stroke_width: float) -> SeriesBuilder:
    """`scale` is in design px for a unit, halfway through the video."""
    if isinstance(series, BarData | HistogramData):
        return ColumnSeriesBuilder(series)
    assert isinstance(series, TimeSeriesData | MeasuredData)
    builder = (
        PointSeriesBuilder(series, scale, 2.8 * DOT * stroke_width)
        if series.spec.dotted
        else LineSeriesBuilder(series)
    )
    return (
        ErrorBarBuilder(series, builder)
        if isinstance(series, MeasuredData) and series.error_bars
        else builder
    )
