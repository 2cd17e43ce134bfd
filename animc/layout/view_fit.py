"""Fits a view once for the whole run: its margins, and the ranges that the file leaves out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from animc.bind.entity import Space
from animc.evaluate.series_data import PlotData
from animc.geometry.boxes import NOWHERE, box_of, union
from animc.geometry.path import Box
from animc.layout.auto_view_extents import NO_PX, Extents
from animc.layout.axis_ticks import AxisLayout
from animc.scenegraph.viewport import Range, Size, Viewport, inset, size_of

NO_MARGINS: Box = (0.0, 0.0, 0.0, 0.0)
_PADDING, _PADDING_WITH_AXES = 0.05, 0.015  # at each end, as a share of the range
_ROUNDS = 8  # of fitting a view to sizes in px, which depend on the view


class ViewSample(NamedTuple):
    """What the file says about a space at one instant. A range is None where it is to be fitted."""

    time: float
    area: Box
    x: Range | None
    y: Range | None
    z: Range | None = None
    camera: tuple[float, float, float] = (0.0, 0.0, 0.0)  # with z: azimuth, elevation and perspective

    @property
    def ranges(self) -> tuple[Range | None, ...]:
        return self.x, self.y, self.z


class ViewContents(NamedTuple):
    """What a view has to show."""

    extents: Extents
    data: PlotData
    others: tuple[ViewContents, ...] = ()  # in the other takes of a storyboard

    def data_box(self) -> Box:
        return union(*(one.data.box for one in (self, *self.others)))

    def curve_box(self, view: Range | None = None) -> Box:
        return union(*(box_of(one.extents.curves(view)) for one in (self, *self.others)))

    def boxes(self, px: Size) -> list[Box]:
        return [box for one in (self, *self.others) for box in one.extents.boxes(px)]

    def exact_ends(self) -> set[float]:
        return {x for one in (self, *self.others) for series in one.data.series for x in series.exact_ends}


class ViewFit:
    """`samples` cover the whole video. `reserved` is the room kept for text at each side.

    `aligned_y` is the range of y, from the bottom of its area to the top, that lines it up with a plot.
    """

    def __init__(
        self,
        space: Space,
        samples: Sequence[ViewSample],
        contents: ViewContents | None = None,
        reserved: Box = NO_MARGINS,
        least_margins: Box = NO_MARGINS,
        aligned_y: Range | None = None,
    ) -> None:
        self._space, self._contents, self.samples = space, contents, samples
        self._stretched: bool = space.stage.spec.stretched
        self._reserved, self._aligned_y = reserved, aligned_y
        self.margins = NO_MARGINS
        self.axes: AxisLayout | None = None
        self._fitted: tuple[Range, Range] = (0.0, 1.0), (0.0, 1.0)
        if space.has_depth or not space.stage.spec.has_axes:
            self._fit()
            return
        widths, heights = zip(*(size_of(inset(one.area, self._reserved)) for one in samples), strict=True)
        # An area that opens from nothing is laid out for when it is half open.
        smallest = max(min(widths), max(widths) / 2), max(min(heights), max(heights) / 2)
        self.axes = axes = AxisLayout(space.stage, smallest)
        axes.whole_y = bool(contents and contents.data.shows_counts)
        self.margins = least_margins
        for _ in range(12):  # the numbers depend on the window, and the window on their size
            self._fit()
            em = axes.em
            own = axes.arrange([(one.time, self.viewport(one)) for one in samples])
            needed = [margin + room for margin, room in zip(own, reserved, strict=True)]
            if axes.em != em:
                self.margins = least_margins
            elif all(new <= old for new, old in zip(needed, self.margins, strict=True)):
                break
            self.margins = tuple(
                max(math.ceil(new), old) for new, old in zip(needed, self.margins, strict=True)
            )  # type: ignore[assignment]

    def viewport(self, sample: ViewSample) -> Viewport:
        area = sample.area
        window = inset(area, self.margins) if self.axes else area
        width, height = size_of(window)
        if self._space.in_pixels:
            across, down = size_of(area)
            if self.axes:  # all of it shows, smaller
                shrink = min(width / across, height / down)
                spare = (width - across * shrink) / 2, (height - down * shrink) / 2
                window = (
                    window[0] + spare[0],
                    window[1] + spare[1],
                    window[2] - spare[0],
                    window[3] - spare[1],
                )
            return Viewport(area, window, (0.0, across), (0.0, down))
        x, y = self._in_proportion(
            sample.x or self._fitted[0], self._aligned_y or sample.y or self._fitted[1], (width, height)
        )
        return Viewport(area, window, x, (y[1], y[0]))

    def reframed(self, sample: ViewSample, x: Range | None, y: Range | None) -> tuple[Range, Range]:
        """The ranges that show if these take the place of the sample's own."""
        size = size_of(self.viewport(sample).window)
        return self._in_proportion(x or sample.x or self._fitted[0], y or sample.y or self._fitted[1], size)

    def _in_proportion(self, x: Range, y: Range, size: Size) -> tuple[Range, Range]:
        if self._stretched:
            return x, y
        px = max(abs(x[1] - x[0]) / size[0], abs(y[1] - y[0]) / size[1])
        return _widened(x, px * size[0]), _widened(y, px * size[1])

    def _fit(self) -> None:
        first = max(self.samples, key=lambda one: min(size_of(one.area)), default=None)
        if self._contents is None or first is None or self._space.in_pixels or (first.x and first.y):
            return
        contents = self._contents
        size = size_of(inset(first.area, self.margins if self.axes else self._reserved))
        without_px = union(contents.data_box(), contents.curve_box(), *contents.boxes(NO_PX))
        if first.y is None:
            seen = [end for one in self.samples for end in one.x or _nonempty_ranges(without_px, True)[0]]
            _, low, _, high = contents.curve_box((min(seen), max(seen)))
            if self.axes and any(self.axes.logs) and low < high:
                high += (high - low) * _PADDING_WITH_AXES  # or the edge would halve the plateau of a filter
            without_px = union(without_px, (NOWHERE[0], low, NOWHERE[2], high))
        data_range = _nonempty_ranges(without_px, self._stretched, (first.x, first.y))
        if self.axes and self.axes.is_cross:
            data_range = [
                ends if log else _with_origin(ends)
                for ends, log in zip(data_range, self.axes.logs, strict=True)
            ]
        exact_ends = [{0.0, *contents.exact_ends()}, {0.0}] if contents.data.series else [()] * 2

        box, px = without_px, NO_PX
        for _ in range(_ROUNDS):
            drawn = box[::2], box[1::2]
            x, y = (
                written or self._range(axis, data_range[axis], drawn[axis], size[axis], exact_ends[axis])
                for axis, written in enumerate((first.x, first.y))
            )
            wide, high = (abs(ends[1] - ends[0]) for ends in self._in_proportion(x, y, size))
            if px == (px := (wide / size[0], high / size[1])):
                break
            # What is larger in px than the window cannot be made to fit, however far the view widens.
            limit = max(data_range[0][1] - data_range[0][0], data_range[1][1] - data_range[1][0])
            reach = [2 * (high - low if self._stretched else limit) for low, high in data_range]
            left, bottom, right, top = union(box, *contents.boxes(px))
            box = (
                max(left, data_range[0][0] - reach[0]),
                max(bottom, data_range[1][0] - reach[1]),
                min(right, data_range[0][1] + reach[0]),
                min(top, data_range[1][1] + reach[1]),
            )
        if not self.axes:  # the window is the whole area, with the reserved room
            (left, right), (bottom, top) = self._in_proportion(x, y, size)
            if first.x is None and (self._reserved[0] or self._reserved[2]):
                x = left - self._reserved[0] * px[0], right + self._reserved[2] * px[0]
            y = bottom - self._reserved[3] * px[1], top + self._reserved[1] * px[1]
        self._fitted = x, y

    def _range(
        self, axis: int, data_range: Range, drawn: Range, length: float, exact_ends: set[float] | tuple[()]
    ) -> Range:
        """`data_range` is the range of the data, and `drawn` that with sizes in px."""
        if self.axes and self.axes.bars and axis == 0:
            return 0.0, float(len(self.axes.bars))
        low, high = min(data_range[0], drawn[0]), max(data_range[1], drawn[1])
        padding = (high - low) * (_PADDING_WITH_AXES if self.axes else _PADDING)
        if not self.axes or high == low:
            return low - padding, high + padding
        if self.axes.logs[axis]:
            return self.axes.rounded(axis, (low, high), length)
        # An axis starts at zero, or ends with the run, even if a marker there hangs over.
        near = 1e-9 * (data_range[1] - data_range[0])
        start = next((end for end in exact_ends if abs(data_range[0] - end) <= near), low - padding)
        stop = next((end for end in exact_ends if abs(data_range[1] - end) <= near), high + padding)
        # Padding alone must not give negative numbers to what is never negative, or the other way round.
        start, stop = max(start, 0.0) if low >= 0 else start, min(stop, 0.0) if high <= 0 else stop
        start, stop = self.axes.rounded(axis, (start, stop), length)
        return low if low < start - near else start, high if high > stop + near else stop


def _nonempty_ranges(
    box: Box, stretched: bool, written: tuple[Range | None, ...] = (None, None)
) -> list[Range]:
    """The box's ranges, with some length given to a single point or to nothing at all."""
    ranges = [(box[axis], box[axis + 2]) if box[axis] <= box[axis + 2] else (0.0, 0.0) for axis in (0, 1)]
    ranges = [(min(own), max(own)) if own else ends for own, ends in zip(written, ranges, strict=True)]
    flat = [high - low <= max(1e-11 * abs(high), 1e-80) for low, high in ranges]
    for axis, (low, high) in enumerate(ranges):
        if flat[axis] and (stretched or all(flat)):
            size = abs(high) if abs(high) > 1e-80 else 0.0
            half = (size / 5 or 1.0) if stretched else max(size * 1e-6, 1.0)
            ranges[axis] = low - half, high + half
        elif flat[axis]:
            ranges[axis] = high, high
    return ranges


def _with_origin(ends: Range) -> Range:
    """Unless the origin is so far off that the data would be left less than a third of the axis."""
    low, high = min(ends[0], 0.0), max(ends[1], 0.0)
    return (low, high) if high - low <= 3 * (ends[1] - ends[0]) else ends


def _widened(ends: Range, length: float) -> Range:
    extra = math.copysign(max(length - abs(ends[1] - ends[0]), 0.0), ends[1] - ends[0]) / 2
    return ends[0] - extra, ends[1] + extra
