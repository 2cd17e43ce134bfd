"""Chooses the ticks of a stage's axes, and makes room for their numbers and labels. Units are design px."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from animc.bind.entity import BoundRecord, Entity
from animc.bind.text_choices import can_change
from animc.evaluate.round_numbers import round_sizes
from animc.evaluate.text_templates import lay_out_plain
from animc.expr.times import TIME_UNITS
from animc.expr.values import Text, TextTemplate
from animc.geometry.path import Box
from animc.layout.memoized import memoized
from animc.layout.text_size import largest_size, longest_word
from animc.layout.tick_format import MOST_WASTED, TickStep, numeral, time_unit, written_step
from animc.scenegraph.viewport import Range, Size, Viewport, size_of
from animc.schema.document import Document
from animc.schema.series import MEASURED_POINTS, SeriesKeys, SeriesSpec
from animc.schema.stages import AxesSpec, StageKeys

if TYPE_CHECKING:
    from animc.layout.log_ticks import LogTick

NUMBER_SIZE = 0.8  # as a share of the theme's font size
# All in em of the numbers:
LABEL_SIZE, _TITLE_SIZE = 1.1, 1.25
TIP = 1.3  # how far the arrow of a cross axis reaches past the view
TICK, GAP, DIGIT_HEIGHT, EDGE = 0.25, 0.35, 0.75, 0.8
FADING = 0.35  # how far past the end of a moving axis a number takes to vanish
_SPACING = (3.0, 2.2)  # the least from number to number along x and y, for comfortable spacing
_MOST_STEPS = (13.5, 8.5)  # along x and y; a count, not in em
_CLEARANCE = (1.2, 0.6)  # the least gap between two numbers: comfortable, and just readable
_FINEST_GRID = 0.4  # the least between two grid lines

_ZOOMED_DIGITS = 1.2  # the room for longer numbers, where steps move the view

_MOST_MARGIN = 0.65  # of the width or the height
_CROSSFADE = 0.2  # s for the old ticks to fade out, and again for the new ones to fade in


class AxisLabel(NamedTuple):
    """An axis label and the room that it takes."""

    text: Text
    size: float
    max_width: float
    thickness: float  # across its axis
    upwards: bool


def _against_t(series: BoundRecord[SeriesSpec]) -> bool:
    if MEASURED_POINTS in series.values:
        points = series.values[MEASURED_POINTS]
        return bool((points.t == points.x).all())
    x = series.values[SeriesSpec.x]
    return series.spec.has(SeriesSpec.y) and x is x.graph.t


def letter(stage: Entity, name: str) -> Text:
    return stage.binding.text(TextTemplate(((name,),), f"${name}$", stage.spec.span))


class AxisLayout:
    """The axes of the scene or a panel. `smallest` is the least size that its area has during the run."""

    def __init__(self, stage: Entity, smallest: Size) -> None:
        self.stage, self.binding, self._smallest = stage, stage.binding, smallest
        self._square = not stage.spec.stretched
        axes = stage.part(StageKeys.axes)
        records = [axes.values] if axes else []
        self._steps = [axes.values.get(key) if axes else None for key in (AxesSpec.x_step, AxesSpec.y_step)]
        self._texts = [
            next(filter(None, (values.get(key) for values in (stage.values, *records))), None)
            for key in (AxesSpec.x_label, AxesSpec.y_label)
        ]
        self.grid: bool = axes.spec.grid if axes else True
        series = stage.parts(SeriesKeys.series)
        self.bars = [one for one in series if one.spec.has(SeriesSpec.bar)]
        self.logs = stage.spec.logs
        self.is_cross = bool(axes and axes.spec.style == "cross")
        if self.is_cross and not series:
            self._texts = [text or letter(stage, name) for text, name in zip(self._texts, "xy", strict=True)]
        self._is_time_axis = (
            bool(series) and stage.root.spec.has(Document.simulate) and all(map(_against_t, series))
        )
        self.whole_y = False  # whether y is a count, and so has whole ticks
        usual = NUMBER_SIZE * self.binding.theme.get().font_size
        self.em = min(usual, smallest[0] / 9, smallest[1] / 7)

        self._least_em = 0.6 * self.em

        # What `arrange` works out:
        self.labels: list[AxisLabel | None] = [None, None]
        self.title: AxisLabel | None = None
        self.depths = [0.0, 0.0]  # of the numbers, across each axis
        self.name_size = self.em  # of the names under bars
        self.moves = [False, False]  # whether each axis changes during the video
        self._changes: list[list[tuple[float, TickStep]]] = [[], []]

    @memoized
    def _advance(self, character: str) -> float:
        """In em."""
        return lay_out_plain(self.binding, character, size=1.0).width

    def widest(self, step: TickStep, ends: Range) -> float:
        """The width of the widest number in this range."""
        return self.em * self._widest(step, step.numbered_within(ends))

    @memoized
    def _widest(self, step: TickStep, ticks: range) -> float:
        numerals = (numeral(step, k, self.binding.language) for k in (*ticks[:3], *ticks[-3:]))
        return max((math.fsum(map(self._advance, text)) for text in numerals), default=0.0)

    def width_of(self, number: str) -> float:
        return self.em * math.fsum(map(self._advance, number))

    def log_ticks(self, axis: int, ends: Range, length: float) -> list[LogTick]:
        def room(number: str) -> float:
            return 1.6 * self.em if axis else self.width_of(number) + self.em * _CLEARANCE[0]

        from animc.layout.log_ticks import log_ticks

        return log_ticks((min(ends), max(ends)), length, self.em, room, self.binding.language)

    def crossing(self, axis: int, ends: Range) -> float:
        """Where the other axis crosses this one, as a share of the window: at 0, or else nearest to it."""
        if self.logs[axis]:
            return float(ends[0] > ends[1])
        return min(max(ends[0] / (ends[0] - ends[1]), 0.0), 1.0)

    def _fits(self, axis: int, step: TickStep, ends: Range, length: float, comfortable: bool) -> bool:
        spacing = step.spacing(ends, length)
        kind = 0 if self._square else axis
        length = 0.0 if self._steps[axis] else length  # as many as were asked for
        least = max(self.em * _SPACING[kind], length / _MOST_STEPS[kind]) if comfortable else 1.3 * self.em
        if spacing < least:
            return False
        return axis == 1 or spacing >= self.widest(step, ends) + self.em * _CLEARANCE[not comfortable]

    def _time_unit(self, seconds: float) -> str:
        """The unit of a time axis. A part of the run uses the unit of the whole, if one decimal is enough."""
        return time_unit(max(seconds, min(self.stage.root.values[Document.simulate].data, 10 * seconds)))

    def _candidates(self, axis: int, ends: Range, length: float) -> Iterator[TickStep]:
        """Tick steps, from too fine to ever coarser."""
        px = (ends[1] - ends[0]) / length
        least = max(px * self.em, 1e-15 * max(map(abs, ends)))
        written = self._steps[axis]
        unit = self._time_unit(abs(ends[1] - ends[0])) if axis == 0 and self._is_time_axis else ""
        if written is None or written.constant is None:
            seconds = TIME_UNITS.get(unit, 1)
            sizes = round_sizes(max(least, 1.0) if axis and self.whole_y else least / seconds)
            yield from (TickStep(size * seconds, unit=unit) for size in sizes)
            return
        step = written_step(written.constant)._replace(unit=unit)
        doubling = (1 << n for n in count())
        for times in doubling if step.of_pi else map(int, round_sizes(max(1.0, least / step.length))):
            if step.length >= max(_FINEST_GRID * self.em * px, 1e-15 * max(map(abs, ends))):
                yield step._replace(numbered=times)
            else:
                yield step._replace(size=step.size * times)

    def _finest(self, axis: int, ends: Range, length: float) -> TickStep:
        def first(comfortable: bool) -> TickStep:
            steps = self._candidates(axis, ends, length)
            return next(step for step in steps if self._fits(axis, step, ends, length, comfortable))

        step = first(comfortable=True)
        return step if len(step.numbered_within(ends)) >= 3 else self._denser(axis, step, ends, length)

    def _denser(self, axis: int, comfortable: TickStep, ends: Range, length: float) -> TickStep:
        """Where there is little room: the coarsest step that can be read and has three numbers, or two."""
        readable = []
        for step in self._candidates(axis, ends, length):
            if self._fits(axis, step, ends, length, comfortable=False):
                readable.append(step)
            if step == comfortable:
                break
        return max(reversed(readable), key=lambda step: min(len(step.numbered_within(ends)), 3))

    def step(self, axis: int, viewport: Viewport) -> TickStep:
        """The best for this viewport alone. Where circles are round, the grid is square."""
        size = size_of(viewport.window)
        own = self._finest(axis, viewport.ends(axis), size[axis])
        if not self._square or any(self._steps):
            return own
        shared = max(own, self._finest(1 - axis, viewport.ends(1 - axis), size[1 - axis]))
        return shared if len(shared.within(viewport.ends(axis))) >= 2 else own

    def rounded(self, axis: int, ends: Range, length: float) -> Range:
        """The range, widened to the ticks that it will have, or to halfway where that would waste room."""
        if self.logs[axis]:
            from animc.layout.log_ticks import rounded_to_ticks

            return rounded_to_ticks(ends)
        waste = MOST_WASTED * (ends[1] - ends[0])
        for step in self._candidates(axis, ends, length):
            (low, high), halves = step.around(ends), step._replace(size=step.size / 2).around(ends)
            wider = halves[0] if ends[0] - low > waste else low, halves[1] if high - ends[1] > waste else high
            few = len(step.numbered_within(wider)) <= 3
            if self._fits(axis, step, wider, length, comfortable=not few):
                return wider
            if len(step.within(ends)) < 2:
                break
        return ends

    def arrange(self, views: Sequence[tuple[float, Viewport]]) -> Box:
        """Settles the steps for these viewports, each with its video time, and returns the margins."""
        widest = [0.0, 0.0]
        for axis in (0, 1):
            placements = [(view.window, view.y if axis else view.x) for _, view in views]
            self.moves[axis] = len(set(placements)) > 1
            changes = self._changes[axis] = []
            for place, (time, view) in enumerate(views):
                if place and placements[place] == placements[place - 1]:
                    continue
                if self.logs[axis]:
                    ticks = self.log_ticks(axis, view.ends(axis), size_of(view.window)[axis])
                    widest[axis] = max([widest[axis], *(self.width_of(tick.number) for tick in ticks)])
                    continue
                if self.stage.copies or not (changes and self._can_keep(axis, changes[-1][1], view)):
                    step = self.step(axis, view)
                    changes += [(time, step)] if not changes or step != changes[-1][1] else []
                widest[axis] = max(widest[axis], self.widest(changes[-1][1], view.ends(axis)))
            if len(changes) > 1:
                changes[:] = [(time, step._replace(padded=False)) for time, step in changes]

        if self.stage.inside and self.stage.inside.has_camera:
            widest[1] += _ZOOMED_DIGITS * self.em
        largest = max((view for _, view in views), key=lambda view: size_of(view.window))
        em, window = self.em, size_of(largest.window)
        self.depths = [self._fit_bar_names(window[0]) if self.bars else DIGIT_HEIGHT * em, widest[1]]
        self.labels = [self._label(axis, window[axis]) for axis in (0, 1)]
        below, beside = (
            (TICK + GAP + EDGE) * em + depth + (GAP * em + label.thickness - 0.2 * em if label else 0.0)
            for depth, label in zip(self.depths, self.labels, strict=True)
        )
        overhang = 0.0 if self.bars else widest[0] / 2 + (FADING + 0.2) * em
        left, top, right = max(beside, overhang), 1.1 * em, max(1.2 * em, overhang)
        if self.is_cross:
            left, top, right, below = self._cross_margins([view for _, view in views], overhang)
        if text := self.stage.values.get(SeriesKeys.title):
            size, room = _TITLE_SIZE * em, window[0] + 1.6 * em
            height = largest_size(self.binding, text, size, max_width=room)[1]
            self.title = AxisLabel(text, size, room, height, upwards=False)
            top += height + GAP * em
        cramped = max((left + right) / self._smallest[0], (top + below) / self._smallest[1]) > _MOST_MARGIN
        if cramped or (em > self._least_em and self._is_unreadable(largest)):
            self.em *= 0.9  # long numbers in a small plot
            return self.arrange(views)
        return left, top, right, below

    def _cross_margins(self, views: list[Viewport], overhang: float) -> Box:
        """Room for the tips with their names, and for the numbers of an axis that comes near the edge."""
        em = self.em
        margins = [max(overhang, EDGE * em), EDGE * em, max(overhang, EDGE * em), EDGE * em]
        moves = bool(self.stage.inside and self.stage.inside.has_camera)
        for view in views:
            width, height = size_of(view.window)
            inside = (1 - self.crossing(1, view.y)) * height, self.crossing(0, view.x) * width
            for axis, ends in enumerate((view.x, view.y)):
                needed = (TICK + GAP + EDGE) * em + self.depths[axis] - (0.0 if moves else inside[axis])
                margins[3 - 3 * axis] = max(margins[3 - 3 * axis], needed)
                label, side = self.labels[axis], axis + 2 * (ends[0] < ends[1])
                name = GAP * em + label.thickness if label else 0.0
                margins[side] = max(margins[side], (TIP + EDGE * 0.75) * em + name)
        return margins[0], margins[1], margins[2], margins[3]

    def _is_unreadable(self, view: Viewport) -> bool:
        """Whether the x axis has room for fewer than two of its numbers."""
        if self.logs[0]:
            return sum(bool(one.number) for one in self.log_ticks(0, view.x, size_of(view.window)[0])) < 2
        step, ends = self.step(0, view), view.ends(0)
        return not self.bars and not self._steps[0] and len(step.numbered_within(ends)) < 2

    def _can_keep(self, axis: int, step: TickStep, view: Viewport) -> bool:
        """Whether a step that is in use can stay."""
        ends, length = view.ends(axis), size_of(view.window)[axis]
        spacing = step.spacing(ends, length)
        if not 2 * self.em <= spacing <= max(min(10 * self.em, length / 2), 2.6 * self.widest(step, ends)):
            return step == self.step(axis, view)
        return self._fits(axis, step, ends, length, comfortable=False)

    def _label(self, axis: int, length: float) -> AxisLabel | None:
        text = self._texts[axis]
        if text is None:
            return None
        if self.is_cross:  # its name is level, and its thickness is along the axis
            size, room = LABEL_SIZE * self.em, length * 0.2 if axis == 0 else self._smallest[0] * 0.6
            room = max(room, 1.01 * size * longest_word(self.binding, text))
            extent = largest_size(self.binding, text, size, max_width=room)[axis]
            return AxisLabel(text, size, room, min(extent, room), upwards=False)
        length += 1.6 * self.em  # it may reach into the margins
        for share in (LABEL_SIZE, 1.0, 0.8, 0.6, 0.4):
            size = share * self.em
            width, height = largest_size(self.binding, text, size, max_width=length)
            if height <= 0.25 * self._smallest[1 - axis]:
                break
        upwards = axis == 1 and (width > 1.5 * self.em or can_change(self.binding, text))
        return AxisLabel(
            text, size, length, height if upwards or axis == 0 else width + GAP * self.em, upwards
        )

    def bar_width(self, window_width: float) -> float:
        """The room for the name under a bar."""
        return 0.94 * window_width / len(self.bars)

    def _fit_bar_names(self, window_width: float) -> float:
        """Chooses the size of the names under bars, and returns their height."""
        names = [bar.values[SeriesSpec.label] for bar in self.bars if SeriesSpec.label in bar.values]
        room = self.bar_width(window_width)
        # Smaller letters read better than a word in two pieces.
        longest = max((longest_word(self.binding, name) for name in names), default=0.0)
        size = self.name_size = max(min(self.em, 0.98 * room / max(longest, 1.0)), 0.6 * self.em)
        return max((largest_size(self.binding, name, size, max_width=room)[1] for name in names), default=0.0)

    def steps_at(self, axis: int, viewport: Viewport, time: float) -> tuple[TickStep, TickStep, float]:
        """The step in use, the one before or after it, and the opacity of ticks that the two do not share."""
        changes = self._changes[axis]
        place = max(bisect_right(changes, time, key=lambda change: change[0]) - 1, 0)
        step = other = changes[place][1]
        is_unplanned = viewport.moved or (self.moves[axis] and not self._can_show(axis, step, viewport))
        if self.stage.copies or is_unplanned:
            step = self.step(axis, viewport)
            return step, step, 1.0
        to_change = _CROSSFADE
        if place and time - changes[place][0] < to_change:
            other, to_change = changes[place - 1][1], time - changes[place][0]
        if place + 1 < len(changes) and changes[place + 1][0] - time < to_change:
            other, to_change = changes[place + 1][1], changes[place + 1][0] - time
        return step, other, to_change / _CROSSFADE

    def crossfades(self) -> list[tuple[float, float]]:
        """From when to when in the video ticks fade out and in."""
        return [(time - _CROSSFADE, time + _CROSSFADE) for axis in self._changes for time, _ in axis[1:]]

    def _can_show(self, axis: int, step: TickStep, view: Viewport) -> bool:
        """A camera can jump between the times for which the steps were settled."""
        ends, length = view.ends(axis), size_of(view.window)[axis]
        spacing = step.spacing(ends, length)
        return self.em <= spacing <= 3 * length and (axis == 1 or spacing > self.widest(step, ends))
