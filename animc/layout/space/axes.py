"""Arranges the axes of a view with `z` for one direction of view: their edges, ticks, numbers and titles.

Lengths are design px from where the middle of the box is seen, with y down.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from animc.bind.entity import Entity
from animc.evaluate.round_numbers import round_sizes
from animc.evaluate.text_templates import lay_out_plain
from animc.expr.values import Text
from animc.geometry.measure import dot
from animc.geometry.path import Box
from animc.geometry.space.affine import Triple
from animc.layout.axis_ticks import DIGIT_HEIGHT, GAP, LABEL_SIZE, letter
from animc.layout.memoized import memoized
from animc.layout.space.box_view import BoxView, Flat, on_axis
from animc.layout.text_size import largest_size
from animc.layout.tick_format import TickStep, numeral, written_step
from animc.scenegraph.viewport import Size
from animc.schema.stages import AxesSpec, StageKeys

# In em of the numbers:
TICK, TIP = 0.3, 1.5  # how far a tick stands out, and the arrow of a cross axis past the box
_CLEAR = (0.45, 0.3)  # the least between two words, across and down
_CLEAR_AT_CORNER = (1.6, 0.3)  # the same between a number of x and one of y
_SPACING = 2.6  # the least from number to number, on an axis that is seen from the side
_SHORTEST = 2.5  # of an axis that has numbers
_LEVEL_TITLE = 2.6  # a longer title runs along its edge
_FINEST_GRID = 0.4

_MOST_STEPS = 8.5
_FORESHORTENED = 0.6  # to which an axis may shrink and keep all its numbers
_END_ON = 0.2  # to which it has shrunk when it has none
_MOST_KEPT = 32  # arrangements, as fades look at those of the frames around
_SLACK = 1e-9  # so that a tie is not left to rounding

NUMBER_SIZE = 0.72  # as a share of the theme's font size


class Rail(NamedTuple):
    """The line along which an axis has its numbers, as a choice that holds for many directions of view."""

    axis: int
    signs: Triple  # the edge of the box; all 0 for an axis through the origin
    side: float  # 1 if the numbers are on the right, looking along it on the screen, else -1


class AxisMark(NamedTuple):
    """Something that may show: a number at its value, a title (no value), or a grid line (no text)."""

    rail: Rail
    value: float | None
    text: str = ""
    backwards: bool = False  # a title that reads against its axis


class AxisWord(NamedTuple):
    """Where a number or a title stands."""

    root: Flat  # the point of the axis that it belongs to, for a scale of 1
    offset: Flat  # from there to its middle
    size: Size
    way: Flat = (1.0, 0.0)  # in which it reads
    tick: Flat = (0.0, 0.0)  # from the root to the end of its tick

    def middle(self, scale: float) -> Flat:
        return self.root[0] * scale + self.offset[0], self.root[1] * scale + self.offset[1]

    def boxes(self, scale: float) -> list[Box]:
        """They cover it. One that is aslant takes several."""
        (x, y), (width, height), (across, down) = self.middle(scale), self.size, self.way
        count = math.ceil(width / height) if across and down else 1
        piece = width / count
        wide, high = ((abs(a) * piece + abs(b) * height) / 2 for a, b in (self.way, self.way[::-1]))
        middles = (
            (x + across * by, y + down * by) for by in ((n + 0.5) * piece - width / 2 for n in range(count))
        )
        return [(x - wide, y - high, x + wide, y + high) for x, y in middles]


class _Course(NamedTuple):
    """A rail as it is seen."""

    through: Triple
    along: Flat  # unit vectors
    normal: Flat
    slope: float  # of the ticks against the normal, as they continue the lines of the grid


class SpaceAxes:
    """`em` is the size of the numbers."""

    def __init__(self, stage: Entity, em: float, ranges_move: bool) -> None:
        axes = stage.part(StageKeys.axes)
        assert axes
        self.stage, self.em, self._ranges_move = stage, em, ranges_move
        self.is_cross, self.grid = axes.spec.style == "cross", axes.spec.grid
        steps = (axes.values.get(key) for key in (AxesSpec.x_step, AxesSpec.y_step, AxesSpec.z_step))
        self._written = [written_step(step.constant) if step and step.constant else None for step in steps]
        titles = (axes.values.get(key) for key in (AxesSpec.x_label, AxesSpec.y_label, AxesSpec.z_label))
        self.titles: list[Text] = [
            text or letter(stage, name) for text, name in zip(titles, "xyz", strict=True)
        ]
        self._latest: dict[tuple[BoxView, float], list[AxisMark]] = {}
        self.title_size = LABEL_SIZE * em
        self.longest_title = 13 * em
        self._title_sizes = [
            largest_size(stage.binding, text, self.title_size, max_width=self.longest_title)
            for text in self.titles
        ]

    @memoized
    def _size(self, number: str) -> Size:
        return lay_out_plain(self.stage.binding, number, size=self.em).width, DIGIT_HEIGHT * self.em

    def _numeral(self, step: TickStep, k: int) -> str:
        return numeral(step._replace(padded=not self._ranges_move), k, self.stage.binding.language)

    def _candidates(self, axis: int, ends: Flat, length: float) -> Iterator[TickStep]:
        """From fine to ever coarser."""
        span, written = ends[1] - ends[0], self._written[axis]
        if written is None:
            yield from map(TickStep, round_sizes(max(span / _MOST_STEPS, 1e-15 * max(map(abs, ends)))))
        else:
            for times in _strides(written):
                if written.length * times * length / span >= _FINEST_GRID * self.em:
                    yield written._replace(size=written.size * times)

    @memoized
    def step(self, axis: int, ends: Flat, length: float) -> TickStep:
        """For an axis that is so long when it is seen from the side. The camera's turn has no say."""
        finer = None
        for step in self._candidates(axis, ends, length):
            ticks, spacing = step.within(ends), step.length * length / (ends[1] - ends[0])
            if self._written[axis] or (len(ticks) < 2 and finer):
                return finer or step
            widest = max(
                (self._size(self._numeral(step, k))[0] for k in (*ticks[:2], *ticks[-2:])), default=0
            )
            room = 0.0 if axis == 2 else (widest + _CLEAR[0] * self.em) / _FORESHORTENED
            if spacing >= max(_SPACING * self.em, min(room, 4.5 * self.em + widest / 2)) or len(ticks) < 3:
                return step
            finer = step
        raise AssertionError

    def steps(self, view: BoxView, scale: float) -> list[TickStep]:
        """Where axes have one unit, their grid is square."""
        ranges = view.projection.limits
        steps = [self.step(axis, ranges[axis], round(2 * view.half[axis] * scale, 3)) for axis in range(3)]
        alike = [n for n in range(3) if abs(view.projection.stretch[n]) == 1 and not self._written[n]]
        shared = max((steps[n] for n in alike), default=None)
        for n in alike:
            steps[n] = shared if shared and len(shared.within(ranges[n])) >= 3 else steps[n]
        return steps

    def crossing(self, view: BoxView) -> Triple:
        """The place where cross axes meet: the origin, or the nearest to it in the box."""
        x, y, z = (min(max(view.place(axis, 0.0), -side), side) for axis, side in enumerate(view.half))
        return x, y, z

    def tip(self, view: BoxView, axis: int, scale: float) -> Triple:
        """The place of a cross axis' point, at the end where its values are greatest."""
        reach = view.half[axis] + TIP * self.em / scale
        return on_axis(axis, math.copysign(reach, view.projection.stretch[axis]), self.crossing(view))

    def _rail(self, view: BoxView, axis: int) -> Rail:
        """In a frame, x and y lie at the bottom of the box's outline, and z at its left."""
        signs: Triple = 0.0, 0.0, 0.0
        if self.is_cross:
            outwards = (-1.0, 0.0) if axis == 2 else (-_SLACK, 1.0)
        elif axis == 2:
            corners = [(x, y, 0.0) for x in (1.0, -1.0) for y in (1.0, -1.0)]
            signs = min(corners, key=lambda one: round(view.seen(_edge(view, one))[0], 9))
            outwards = view.way(signs)
        else:
            signs = _outer_edge(view, 1 - axis)
            outwards = view.way(signs)
        normal = self._course(view, Rail(axis, signs, 1.0)).normal
        return Rail(axis, signs, 1.0 if dot(normal, outwards) >= 0 else -1.0)

    def _course(self, view: BoxView, rail: Rail) -> _Course:
        through = self.crossing(view) if self.is_cross else _edge(view, rail.signs)
        start, end = (view.seen(on_axis(rail.axis, by * view.half[rail.axis], through)) for by in (-1, 1))
        along = _unit((end[0] - start[0], end[1] - start[1]))
        normal = -along[1] * rail.side, along[0] * rail.side
        grid = view.way(on_axis(2, 0.0, rail.signs)) if rail.axis < 2 else (0.0, 0.0)
        out = dot(grid, normal)
        return _Course(through, along, normal, dot(grid, along) * out / (out * out + 0.25))

    def words(self, view: BoxView, scale: float, marks: list[AxisMark]) -> list[AxisWord]:
        """Where these numbers and titles stand."""
        courses = {rail: self._course(view, rail) for rail in {mark.rail for mark in marks}}
        return [
            self._title(view, scale, mark, courses[mark.rail])
            if mark.value is None
            else self._number(view, mark, courses[mark.rail])
            for mark in marks
        ]

    def _number(self, view: BoxView, mark: AxisMark, course: _Course) -> AxisWord:
        axis, size = mark.rail.axis, self._size(mark.text)
        root = view.seen(on_axis(axis, view.place(axis, mark.value), course.through))
        reach, away = _reach(size, course.normal), (TICK + GAP) * self.em
        offset = _sum(course.normal, away + reach, course.along, course.slope * (away + reach / 2))
        length = TICK * self.em / math.sqrt(1 + course.slope * course.slope)
        return AxisWord(
            root, offset, size, tick=_sum(course.normal, length, course.along, course.slope * length)
        )

    def _title(self, view: BoxView, scale: float, mark: AxisMark, course: _Course) -> AxisWord:
        axis, em = mark.rail.axis, self.em
        size = self._title_sizes[axis]
        if self.is_cross:
            way = _sum(course.along, math.copysign(1, view.projection.stretch[axis]), course.along, 0.0)
            away = GAP * em + min(size[0] / 2 / max(abs(way[0]), 1e-9), size[1] / 2 / max(abs(way[1]), 1e-9))
            return AxisWord(view.seen(self.tip(view, axis, scale)), (way[0] * away, way[1] * away), size)
        step = self.steps(view, scale)[axis]
        ticks = step.within(view.projection.limits[axis])
        sizes = (self._size(self._numeral(step, k)) for k in (*ticks[:2], *ticks[-2:]))
        numbers = 2 * max((_reach(one, course.normal) for one in sizes), default=0.0)
        away, root = (TICK + 2 * GAP) * em + numbers, view.seen(on_axis(axis, 0.0, course.through))
        if size[0] <= _LEVEL_TITLE * em:
            away += _reach((size[0] + GAP * em, size[1]), course.normal)
            return AxisWord(root, _sum(course.normal, away, course.along, course.slope * away / 2), size)
        way = _sum(course.along, -1.0 if mark.backwards else 1.0, course.along, 0.0)
        return AxisWord(root, _sum(course.normal, away + size[1] / 2, course.along, 0.0), size, way)

    def marks(self, view: BoxView, scale: float) -> list[AxisMark]:
        """All that shows. No two of its words touch."""
        if (view, scale) not in self._latest:
            if len(self._latest) >= _MOST_KEPT:
                del self._latest[next(iter(self._latest))]
            self._latest[view, scale] = self._marks(view, scale)
        return self._latest[view, scale]

    def _marks(self, view: BoxView, scale: float) -> list[AxisMark]:
        steps, found, taken = self.steps(view, scale), list[AxisMark](), list[Box]()
        ranges = view.projection.limits
        for axis in range(3):
            line = Rail(axis, (0.0, 0.0, 0.0), 0.0)
            found += [AxisMark(line, steps[axis].at(k)) for k in steps[axis].within(ranges[axis])]
        rails = self._rails(view)
        for rail, _ in rails:
            found += self._free(view, scale, [self._title_mark(view, rail)], taken)
        numbers = {
            rail.axis: self._numbers(view, scale, rail, steps[rail.axis])
            for rail, length in rails
            if length * scale >= _SHORTEST * self.em
        }
        unclear = (
            set() if self.is_cross else self._at_corner(view, scale, numbers.get(0, []), numbers.get(1, []))
        )
        for marks in numbers.values():
            found += self._free(view, scale, [mark for mark in marks if mark not in unclear], taken)
        return found

    def _at_corner(
        self, view: BoxView, scale: float, xs: list[AxisMark], ys: list[AxisMark]
    ) -> set[AxisMark]:
        """The numbers to leave out where x and y meet, since two side by side read as one.

        If they are the same, one serves both axes. If not, either alone could be taken for the other axis'.
        """
        ends = [marks[:1] + marks[1:][-1:] for marks in (xs, ys)]
        placed = [zip(marks, self.words(view, scale, marks), strict=True) for marks in ends]
        unclear = set[AxisMark]()
        for (x, one), (y, other) in itertools.product(*placed):
            if self._touch(one.boxes(scale)[0], other.boxes(scale)[0], _CLEAR_AT_CORNER):
                unclear |= {y} if x.text == y.text else {x, y}
        return unclear

    def outer_marks(self, view: BoxView, scale: float) -> list[AxisMark]:
        """The titles, and the numbers near each end, whether or not they have room beside each other."""
        steps, found = self.steps(view, scale), []
        for rail, _ in self._rails(view):
            step = steps[rail.axis]
            ticks = step.within(view.projection.limits[rail.axis])
            found.append(self._title_mark(view, rail))
            found += [AxisMark(rail, step.at(k), self._numeral(step, k)) for k in {*ticks[:2], *ticks[-2:]}]
        return found

    def _rails(self, view: BoxView) -> list[tuple[Rail, float]]:
        """Of the axes that are not seen end on, each with its length for a scale of 1."""
        ways = {axis: view.way(on_axis(axis, 1.0)) for axis in (2, 0, 1)}
        shares = {axis: math.sqrt(dot(way, way)) for axis, way in ways.items()}
        return [
            (self._rail(view, n), 2 * view.half[n] * share) for n, share in shares.items() if share >= _END_ON
        ]

    def _title_mark(self, view: BoxView, rail: Rail) -> AxisMark:
        if self.is_cross:
            return AxisMark(rail._replace(side=1.0), None)
        if self._title_sizes[rail.axis][0] <= _LEVEL_TITLE * self.em:
            return AxisMark(rail, None)
        across, down = self._course(view, rail).along
        # A steep one reads upwards.
        return AxisMark(rail, None, backwards=down > 0 if abs(across) < 0.3 else across < 0)

    def _numbers(self, view: BoxView, scale: float, rail: Rail, step: TickStep) -> list[AxisMark]:
        """Every one, or every second, fifth and so on, as they have room beside each other."""
        ticks = step.within(view.projection.limits[rail.axis])
        for stride in _strides(step):
            chosen = [k for k in ticks if k % stride == 0 and (k or not self.is_cross)]
            marks = [AxisMark(rail, step.at(k), self._numeral(step, k)) for k in chosen]
            boxes = [word.boxes(scale)[0] for word in self.words(view, scale, marks)]
            if not any(map(self._touch, boxes, boxes[1:])):
                return marks
        raise AssertionError

    def _free(self, view: BoxView, scale: float, marks: list[AxisMark], taken: list[Box]) -> list[AxisMark]:
        """Those that keep off what is taken, and off the other axes of a cross. They then take their room."""
        free = []
        others = [axis for axis in range(3) if self.is_cross and marks and axis != marks[0].rail.axis]
        lines = [self._line(view, axis, scale) for axis in others]
        for mark, word in zip(marks, self.words(view, scale, marks), strict=True):
            boxes = word.boxes(scale)
            is_struck = mark.value is not None and any(
                _strikes(*line, boxes[0], 0.2 * self.em) for line in lines
            )
            if not (is_struck or any(self._touch(box, other) for box in boxes for other in taken)):
                free.append(mark)
                taken += boxes
        return free

    def _line(self, view: BoxView, axis: int, scale: float) -> tuple[Flat, Flat]:
        tip = self.tip(view, axis, scale)
        (x, y), (to_x, to_y) = (
            view.seen(on_axis(axis, -math.copysign(view.half[axis], tip[axis]), tip)),
            view.seen(tip),
        )
        return (x * scale, y * scale), (to_x * scale, to_y * scale)

    def _touch(self, one: Box, other: Box, clear: Flat = _CLEAR) -> bool:
        across, down = clear[0] * self.em, clear[1] * self.em
        return (
            one[0] < other[2] + across
            and other[0] < one[2] + across
            and one[1] < other[3] + down
            and other[1] < one[3] + down
        )


def _outer_edge(view: BoxView, across: int) -> Triple:
    """Of the level edges at either end of an axis, one on the box's outline: the lowest, or the right one."""

    def rank(signs: Triple) -> tuple[bool, float, float]:
        is_outline = (view.facing(across, signs[across]) > _SLACK) != (view.facing(2, signs[2]) > -_SLACK)
        x, y = view.seen(_edge(view, signs))
        return is_outline, -signs[2], round(y + x / 4, 9)

    return max(
        (on_axis(across, side, (0.0, 0.0, level)) for side in (1.0, -1.0) for level in (-1.0, 1.0)), key=rank
    )


def _strides(step: TickStep) -> Iterator[int]:
    """Whole numbers of steps that are round again, from 1."""
    if step.of_pi or step.size != next(round_sizes(step.length)):
        yield from (1 << power for power in range(2048))
    else:
        ratios = (size / step.size for size in round_sizes(step.length))
        yield from (int(ratio) for ratio in ratios if ratio.denominator == 1)


def _edge(view: BoxView, signs: Triple) -> Triple:
    return signs[0] * view.half[0], signs[1] * view.half[1], signs[2] * view.half[2]


def _unit(way: Flat) -> Flat:
    length = math.sqrt(dot(way, way))
    return (way[0] / length, way[1] / length) if length > 1e-12 else (1.0, 0.0)


def _sum(a: Flat, times_a: float, b: Flat, times_b: float) -> Flat:
    return a[0] * times_a + b[0] * times_b, a[1] * times_a + b[1] * times_b


def _reach(size: Size, way: Flat) -> float:
    """From the middle of a level box, along a unit vector."""
    return (abs(way[0]) * size[0] + abs(way[1]) * size[1]) / 2


def _strikes(start: Flat, end: Flat, box: Box, margin: float) -> bool:
    """Whether the segment passes through the box, with a margin around it."""
    size = box[2] - box[0] + 2 * margin, box[3] - box[1] + 2 * margin
    along = _unit((end[0] - start[0], end[1] - start[1]))
    apart = (box[0] + box[2] - start[0] - end[0]) / 2, (box[1] + box[3] - start[1] - end[1]) / 2
    half = dot((end[0] - start[0], end[1] - start[1]), along) / 2
    ways = ((1.0, 0.0), (0.0, 1.0), (-along[1], along[0]))
    return all(abs(dot(apart, way)) < _reach(size, way) + half * abs(dot(along, way)) for way in ways)
