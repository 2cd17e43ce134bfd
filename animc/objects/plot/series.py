"""Draws one series of a plot, and its swatch in the legend. Units are output px."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.evaluate.history import Samples
from animc.evaluate.series_data import BarData, HistogramData, MeasuredData, SeriesData, TimeSeriesData
from animc.expr.state import State, T
from animc.geometry import decimation, outlines
from animc.geometry.measure import distances, leading_part
from animc.geometry.path import Affine, Box, Path
from animc.geometry.regions import PIECE
from animc.layout.ticks import round_sizes
from animc.scenegraph.display_list import Instances, Item, Pen, Prototype, Rgba, Shape
from animc.scenegraph.memo import Kept
from animc.scenegraph.transform import Transform

DOT = 1.6  # the radius of a point, and of the tip of a line, in stroke widths
_SHADE, _BINS = 0.22, 0.6  # the opacity under an area, and of a histogram
_BAR_WIDTH = 0.62  # of its room
_FARTHEST = 1e9
_STRETCH = PIECE - 1  # segments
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


def dots(points: np.ndarray, look: SeriesStyle) -> Item:
    ones = np.ones(len(points))
    fill = np.array(look.color) * ones[:, None]
    figure, radius = np.zeros(len(points), np.intp), ones * (DOT * look.width)
    return Instances(
        (_DISC,), figure, points[:, 0], points[:, 1], radius, 0 * ones, ones, fill, 0 * fill, 0 * ones
    )


class SeriesDrawing:
    overhangs = False  # whether its ink goes beyond its data

    def items(self, state: State, place: Transform, look: SeriesStyle) -> list[Item]:
        raise NotImplementedError

    def swatch(self, box: Box, look: SeriesStyle) -> list[Item]:
        raise NotImplementedError


class _Known:
    """Samples that compare by identity, as a key for what is worked out from them."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Known) and other.samples is self.samples


def _part(path: Path, start: int, stop: int) -> Path:
    ends = (*(end - start for end in path.ends if start < end < stop), stop - start)
    return Path(path.points[start:stop], ends, (False,) * len(ends))


def _lengths_along(known: _Known, scale: tuple[float, float]) -> np.ndarray:
    pixels = known.samples.values * scale
    return np.append(0.0, distances(pixels[:-1], pixels[1:]).cumsum())


class _Growing(SeriesDrawing):
    overhangs = True

    def __init__(self, series: TimeSeriesData | MeasuredData) -> None:
        self.series, self.window, self.kept = series, series.constant("window"), Kept()

    def shown(self, samples: Samples, t: float) -> slice:
        first = int(np.searchsorted(samples.t, t - self.window)) if self.window else 0
        return slice(first, samples.until(t + 1e-12 * abs(t)))


class LineDrawing(_Growing):
    """A line, and for the `area` style, a shade from it to the x axis."""

    def _thinned(self, known: _Known, scale: tuple[float, float], dashed: bool) -> Samples:
        """Its `jumps` say where the pen is lifted. Against t, a jump is drawn as an upright stroke."""
        t, values, jumps = known.samples
        if len(t) < 2:
            return known.samples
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

    def items(self, state: State, place: Transform, look: SeriesStyle) -> list[Item]:
        affine, whole = place.affine, self.series.samples(state, place.row)
        # Powers of two, so that a moving camera seldom changes which points are kept.
        scale = tuple(math.ldexp(1.0, math.frexp(side * 0.999)[1]) for side in (affine.xx, affine.yy))
        samples = self.kept.get(place.row, self._thinned, _Known(whole), scale, bool(look.dash))
        t, present = state[T], self.series.present(state, place.row)
        shown = self.shown(samples, t)
        values, lifted = samples.values[shown], samples.jumps[shown]
        if 0 < shown.start < len(samples.t) and not samples.jumps[shown.start]:
            first, tail = self._tail(samples, shown.start, t - self.window, affine, look)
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
        path = leading_part(path, place.reveal) if place.reveal < 1 else path
        if not len(path.points):
            return []
        items = [*self._shade(path, affine.dy, look), *self._strokes(path, samples, place, look)]
        if present and look.width > 0:
            disc = outlines.ellipse(DOT * look.width, DOT * look.width, 0.02)
            items.append(Shape(disc.transformed(Affine(1, 0, 0, 1, *path.points[-1].tolist())), look.color))
        return items

    def _strokes(self, path: Path, samples: Samples, place: Transform, look: SeriesStyle) -> list[Item]:
        """Where the joint cannot be seen, all but the newest stretch is one item for many frames."""
        done = (len(path.points) - 2) // _STRETCH * _STRETCH
        if look.dash or self.window:
            return [Shape(path, None, look.pen)]
        if done <= 0 or look.color[3] < 1 or place.reveal < 1:
            return [Shape(decimation.in_stretches(path), None, look.pen)]
        name, same = ("done", place.row), (_Known(samples), done, place.affine, look)
        older = self.kept.get(name, lambda *_: decimation.in_stretches(_part(path, 0, done + 1)), *same)
        newest = _part(path, done, len(path.points))
        return [self.kept.get((name, "shape"), Shape, older, None, look.pen), Shape(newest, None, look.pen)]

    def _tail(
        self, samples: Samples, first: int, t: float, affine: Affine, look: SeriesStyle
    ) -> tuple[int, np.ndarray]:
        """The first sample that shows, and the point before it where the line leaves the window at t."""
        early, late = samples.t[first - 1 : first + 1]
        share = (t - early) / (late - early)
        if look.dash:  # it goes back to the start of a dash, or they would crawl along the line
            scale = float(f"{affine.xx:.9e}"), float(f"{affine.yy:.9e}")
            along = self.kept.get("along", _lengths_along, _Known(samples), scale)
            gone = along[first - 1] + share * (along[first] - along[first - 1])
            gone -= gone % (math.fsum(look.dash) * (1 + len(look.dash) % 2))
            first = min(max(int(np.searchsorted(along, gone, side="right")), 1), first)
            share = (gone - along[first - 1]) / max(along[first] - along[first - 1], 1e-12)
        before, after = samples.values[first - 1 : first + 1]
        return first, before + (after - before) * share

    def _shade(self, path: Path, floor: float, look: SeriesStyle) -> Iterator[Item]:
        floor = min(max(floor, -_FARTHEST), _FARTHEST)
        for points, _ in path.contours() if self.series.spec.style == "area" else ():
            outline = np.concatenate([points, [(points[-1, 0], floor), (points[0, 0], floor)]])
            one_sided = points[:, 1].max() <= floor or points[:, 1].min() >= floor
            yield Shape(Path.polygon(outline, bool(self.series.against_t and one_sided)), look.shade(_SHADE))

    def swatch(self, box: Box, look: SeriesStyle) -> list[Item]:
        left, top, right, bottom = box
        shaded = self.series.spec.style == "area"
        y = top if shaded else (top + bottom) / 2
        line = Shape(Path.polyline(np.array([(left, y), (right, y)])), None, look.pen)
        return [Shape(Path.boxes(box), look.shade(_SHADE)), line] if shaded else [line]


class PointsDrawing(_Growing):
    """Measurements, or a formula at every step, or at every so many if they would touch."""

    def __init__(
        self, series: TimeSeriesData | MeasuredData, scale: tuple[float, float], apart: float
    ) -> None:
        """Both are in design px, so that the size of the output does not change which points show."""
        super().__init__(series)
        self._scale, self._apart = scale, apart

    def _chosen(self, known: _Known) -> Samples:
        (t, values, jumps), scale, apart = known.samples, self._scale, self._apart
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

    def items(self, state: State, place: Transform, look: SeriesStyle) -> list[Item]:
        samples = self.kept.get(place.row, self._chosen, _Known(self.series.samples(state, place.row)))
        shown = self.shown(samples, state[T])
        stop = shown.start + math.ceil((shown.stop - shown.start) * place.reveal)
        if stop <= shown.start or look.width <= 0:
            return []
        return self.kept.get(
            ("dots", place.row), self._dots, _Known(samples), shown.start, stop, place.affine, look
        )

    def _dots(self, known: _Known, start: int, stop: int, affine: Affine, look: SeriesStyle) -> list[Item]:
        return [dots(affine.points(known.samples.values[start:stop]).clip(-_FARTHEST, _FARTHEST), look)]

    def swatch(self, box: Box, look: SeriesStyle) -> list[Item]:
        return [dots(np.array([((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)]), look)]


class ColumnsDrawing(SeriesDrawing):
    """A bar, or the bins of a histogram. With `stroke_width` or `dash` they are outlined."""

    def __init__(self, series: BarData | HistogramData) -> None:
        self.series, self._kept = series, Kept()
        self._outlined = series.spec.has("stroke_width") or series.spec.has("dash")

    def items(self, state: State, place: Transform, look: SeriesStyle) -> list[Item]:
        if isinstance(self.series, BarData):
            middle, height = self.series.present(state, place.row) or (0.0, 0.0)
            edges, heights = (middle - _BAR_WIDTH / 2, middle + _BAR_WIDTH / 2), [height]
        else:
            edges, heights = tuple(self.series.edges.tolist()), self.series.heights(state, place.row).tolist()
        return self._kept.get(place.row, self._columns, edges, heights, place, look)

    def _columns(
        self, edges: tuple[float, ...], heights: list[float], place: Transform, look: SeriesStyle
    ) -> list[Item]:
        affine = place.affine
        sides = [affine.xx * edge + affine.dx for edge in edges]
        # A hairline parts bins that are wide enough.
        gap = 0.75 * place.zoom if len(heights) > 1 and abs(sides[1] - sides[0]) > 8 * place.zoom else 0.0
        boxes = [
            (min(one, other) + gap, min(top, affine.dy), max(one, other) - gap, max(top, affine.dy))
            for one, other, height in zip(sides, sides[1:], heights, strict=False)
            if (top := affine.yy * height * place.reveal + affine.dy) != affine.dy
        ]
        return self._painted(np.clip(boxes, -_FARTHEST, _FARTHEST).tolist(), look) if boxes else []

    def _painted(self, boxes: list[Box], look: SeriesStyle) -> list[Item]:
        if self._outlined and look.width > 0:
            return [
                Shape(Path.boxes(*boxes), look.shade(_SHADE), Pen(look.color, look.width, "sharp", look.dash))
            ]
        return [Shape(Path.boxes(*boxes), look.shade(1.0 if isinstance(self.series, BarData) else _BINS))]

    def swatch(self, box: Box, look: SeriesStyle) -> list[Item]:
        return self._painted([box], look)


def drawing_for(series: SeriesData, scale: tuple[float, float], stroke_width: float) -> SeriesDrawing:
    """`scale` is in design px for a unit, as the video opens."""
    if isinstance(series, BarData | HistogramData):
        return ColumnsDrawing(series)
    assert isinstance(series, TimeSeriesData | MeasuredData)
    return (
        PointsDrawing(series, scale, 2.8 * DOT * stroke_width) if series.spec.dotted else LineDrawing(series)
    )
