"""Fits a view with `z` once for the whole video, so that its scale holds while the camera turns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from animc.bind.entity import Space
from animc.geometry.path import Box
from animc.geometry.space.affine import dot
from animc.layout.pinned_text import PinnedTextMargins, objects_in
from animc.layout.space.axes import NUMBER_SIZE, SpaceAxes
from animc.layout.space.box_view import BoxView, on_axis
from animc.layout.space.proportions import Proportions, fitted_ranges, spans_of
from animc.layout.space.survey import SpaceSurvey, Whereabouts
from animc.layout.view_fit import ViewFit, ViewSample
from animc.scenegraph.projection import Projection
from animc.scenegraph.viewport import Range, Size, Viewport, inset, size_of
from animc.schema.stages import StageKeys, ViewSpec

_DISTANCE = 5.0  # from the viewer to the middle of the box, in half its diagonals, with `perspective: true`
_MARGIN = 18.0  # px at 720p around all that is fitted
_OVER = 1.3  # of half a range, up to which what stands out of the box is fitted
_MOST_VIEWS = 90  # that are looked at; more are thinned out by their likeness
_ROUNDS = 3  # of choosing the ticks for a scale, and the scale for their numbers


def needs_survey(space: Space) -> bool:
    """A box that is not drawn is fitted by what is in it, since its corners are mostly empty."""
    return not (_has_frame(space) and all(map(space.written_range, range(3))))


def _has_frame(space: Space) -> bool:
    axes = space.stage.spec.get(StageKeys.axes)
    return bool(axes and axes.style == "frame")


class SpaceFit(ViewFit):
    """`surveys` are those of all takes, if it `needs_survey`."""

    def __init__(
        self,
        space: Space,
        samples: Sequence[ViewSample],
        surveys: Sequence[SpaceSurvey],
        margins: PinnedTextMargins,
    ) -> None:
        super().__init__(space, samples, None, margins.reserved(space.stage, False))
        stage, view = space.stage, space.stage.spec.get(StageKeys.view)
        assert isinstance(view, ViewSpec)
        self._stretch, theme = view.stretch, stage.binding.theme.get()
        self._margin = _MARGIN * theme.unit
        self._has_graph = any(one.space is space and one.spec.is_height_map for one in objects_in(stage))
        self._ranges, whereabouts = self._surveyed(surveys)
        spans = {tuple(spans_of(self._ranges_of(sample))) for sample in samples}
        self._proportions = Proportions.suiting(list(spans), view.stretch, self._has_graph)
        views = _distinct([self.projection(sample) for sample in samples])
        shows_box = _has_frame(space) or not whereabouts or any(survey.is_filled for survey in surveys)
        written = [axis for axis in range(3) if space.written_range(axis)]
        contents = np.concatenate([_outline(one, whereabouts, shows_box, written) for one in views])
        self.space_axes: SpaceAxes | None = None
        self._placed: dict[Size, tuple[float, float, float]] = {}
        # Text in a corner takes no height from a picture that passes it.
        gaps = self._settle(contents, views)
        if not all(_passes(gaps, *corner, shows_box) for corner in margins.corners(stage)):
            self._reserved = margins.reserved(stage)
            self._settle(contents, views)

    def _settle(self, contents: np.ndarray, views: list[BoxView]) -> np.ndarray:
        """Fits the contents with their axes. It returns how far each part is from the stage's four edges."""
        stage, rooms = self._space.stage, [size_of(self._room(sample.area)) for sample in self.samples]
        # An area that opens from nothing is laid out for when it is half open.
        width, height = (max(min(sides), max(sides) / 2) for sides in zip(*rooms, strict=True))
        self._outline, self._placed = contents, {}
        scale = self._scale_and_middle((width, height))[0]
        if stage.spec.has_axes:
            em = min(NUMBER_SIZE * stage.binding.theme.get().font_size, min(width, height) / 17)
            ranges_move = len({self._ranges_of(one) for one in self.samples}) > 1
            self.space_axes = axes = SpaceAxes(stage, em, ranges_move)
            for _ in range(_ROUNDS):
                words = [_of_axes(axes, one, scale) for one in views]
                self._outline, self._placed = np.concatenate([contents, *words]), {}
                before, scale = scale, self._scale_and_middle((width, height))[0]
                if abs(before - scale) < 0.01 * before:
                    break
        reach = (self._outline[:, :4] * scale + self._outline[:, 4:]) * (1, 1, -1, -1)
        least = reach.min(axis=0)
        spare = (least[:2] + least[2:] + (width, height)) / 2
        return reach - least + np.tile(spare, 2) + self._margin + self._reserved

    def _sides(self, scale: float) -> list[float]:
        """The box around all that is fitted, from the middle of the view's box."""
        reach = self._outline[:, :4] * scale + self._outline[:, 4:]
        return [*reach[:, :2].min(axis=0).tolist(), *reach[:, 2:].max(axis=0).tolist()]

    def _surveyed(self, surveys: Sequence[SpaceSurvey]) -> tuple[list[Range], list[Whereabouts]]:
        ends = [[end for one in self.samples for end in one.ranges[axis] or ()] for axis in range(3)]
        written = [(min(own), max(own)) if own else None for own in ends]
        has_axes = self._space.stage.spec.has_axes
        axes = self._space.stage.spec.get(StageKeys.axes)

        def fitted(whereabouts: list[Whereabouts], written: list[Range | None]) -> list[Range]:
            balls = np.concatenate([np.empty((0, 4)), *(one.balls for one in whereabouts)])
            if axes and axes.style == "cross" and len(balls):
                balls = np.concatenate([balls, _origin_near(balls)])
            return fitted_ranges(balls, written, self._stretch, self._has_graph, has_axes)

        whereabouts = [one for survey in surveys for one in survey.bounded]
        ranges = fitted(whereabouts, written)
        if graphs := [one for survey in surveys for one in survey.graphs(ranges[0], ranges[1])]:
            ranges = fitted(whereabouts + graphs, [*ranges[:2], written[2]])
        return ranges, [one for one in whereabouts + graphs if len(one.balls)]

    def _ranges_of(self, sample: ViewSample) -> tuple[Range, ...]:
        return tuple(own or fitted for own, fitted in zip(sample.ranges, self._ranges, strict=True))

    def projection(self, sample: ViewSample) -> Projection:
        ranges, (azimuth, elevation, perspective) = self._ranges_of(sample), sample.camera
        spans, shared = spans_of(ranges), self._proportions.shared
        half = self._proportions.half_sides(spans)
        unit = 2 * half[0] / spans[0]
        x, y, z = (
            math.copysign(
                1.0 if 0 in shared and axis in shared else 2 * half[axis] / spans[axis] / unit,
                high - low,
            )
            for axis, (low, high) in enumerate(ranges)
        )
        return Projection(
            ranges, (x, y, z), azimuth, elevation, min(max(perspective, 0.0), 3.0) / _DISTANCE * unit
        )

    def _room(self, area: Box) -> Box:
        left, top, right, bottom = (side + self._margin for side in self._reserved)
        return inset(area, (left, top, right, bottom))

    def _scale_and_middle(self, room: Size) -> tuple[float, float, float]:
        """Design px for half the box's diagonal, and where its middle lies from that of the room."""
        if room not in self._placed:
            low, high = 0.1 * min(room), 4 * max(room)  # words too large for the room cannot be helped
            for _ in range(20):
                left, top, right, bottom = self._sides(scale := (low + high) / 2)
                low, high = (
                    (scale, high) if right - left <= room[0] and bottom - top <= room[1] else (low, scale)
                )
            left, top, right, bottom = self._sides(low)
            self._placed = {room: (low, -(left + right) / 2, -(top + bottom) / 2)}
        return self._placed[room]

    def scale(self, area: Box) -> float:
        return self._scale_and_middle(size_of(self._room(area)))[0]

    def viewport(self, sample: ViewSample) -> Viewport:
        area, room, projection = sample.area, self._room(sample.area), self.projection(sample)
        scale, across, down = self._scale_and_middle(size_of(room))
        x, y = (room[0] + room[2]) / 2 + across, (room[1] + room[3]) / 2 + down
        scale *= BoxView.of(projection).unit
        ranges = (
            ((area[0] - x) / scale, (area[2] - x) / scale),
            ((y - area[1]) / scale, (y - area[3]) / scale),
        )
        return Viewport(area, area, *ranges, projection=projection)


def _passes(gaps: np.ndarray, anchor: tuple[float, float], size: Size, is_outline: bool) -> bool:
    """Whether a straight line parts a picture from what is in a corner.

    It may slant if the gaps are those of the whole outline, and not only of its outermost points.
    """
    across, down = gaps[:, 2 * int(anchor[0])] - size[0], gaps[:, 1 + 2 * int(anchor[1])] - size[1]
    shares = np.arange(0, 9, 1 if is_outline else 8)[:, None] / 8
    return bool((across * shares + down * (1 - shares) >= 0).all(axis=1).any())


def _origin_near(balls: np.ndarray) -> np.ndarray:
    """A ball that takes each axis to 0, unless that would leave the rest less than a third of it."""
    low, high = (balls[:, :3] - balls[:, 3:]).min(axis=0), (balls[:, :3] + balls[:, 3:]).max(axis=0)
    is_near = np.maximum(high, 0) - np.minimum(low, 0) <= 3 * (high - low).max()
    return np.array([[*np.where(is_near, 0.0, balls[0, :3]), 0.0]])


def _distinct(projections: list[Projection]) -> list[BoxView]:
    """One of each kind, where kinds grow coarser until there are few."""
    views, grain = list(map(BoxView.of, dict.fromkeys(projections))), 0.01
    while len(views) > _MOST_VIEWS:
        kinds: dict[Any, BoxView] = {}
        for view in views:
            numbers = view.projection.azimuth % math.tau, view.projection.elevation % math.tau, *view.half
            kinds.setdefault(tuple(round(number / grain) for number in (*numbers, view.convergence)), view)
        views, grain = list(kinds.values()), grain * 1.25
    return views


def _outline(
    view: BoxView, whereabouts: list[Whereabouts], with_corners: bool, written: list[int]
) -> np.ndarray:
    """Rows of a box that is multiplied by the scale, and a box in design px that is added to it."""
    # A range that is written shows from end to end, even if it is empty.
    ends = [on_axis(axis, by * view.half[axis]) for axis in written for by in (-1, 1)]
    rows = [
        np.array([(*seen, *seen, 0.0, 0.0, 0.0, 0.0)])
        for seen in map(view.seen, view.corners if with_corners else ends)
    ]
    for balls, (width, height) in whereabouts:
        # What stands out of a written range counts, but no further out than the box's corners are.
        places = [
            view.place(n, balls[:, n]).clip(-_OVER * side, _OVER * side) for n, side in enumerate(view.half)
        ]
        far = np.sqrt(np.maximum(dot(places, places), 1.0))
        places = [part / far for part in places]
        x, y = view.seen(places)
        radius = (balls[:, 3] * view.unit).clip(0, max(view.half)) * view.magnification(
            view.turn.vector(places)[2]
        )
        words = np.tile([-width, -height, width, height], (len(x), 1))
        table = np.column_stack([x - radius, y - radius, x + radius, y + radius, words])
        rows.append(table[[*table[:, :2].argmin(axis=0), *table[:, 2:4].argmax(axis=0)]])
    return np.concatenate(rows)


def _of_axes(axes: SpaceAxes, view: BoxView, scale: float) -> np.ndarray:
    """The same for the numbers and titles, and for the lines of a cross."""
    marks = axes.outer_marks(view, scale)
    rows = [
        (*word.root, *word.root, *box) for word in axes.words(view, scale, marks) for box in word.boxes(0.0)
    ]
    ends = [on_axis(axis, by * view.half[axis], axes.crossing(view)) for axis in range(3) for by in (-1, 1)]
    if axes.is_cross and axes.grid:
        ends += [on_axis(2, axes.crossing(view)[2], corner) for corner in view.corners]
    rows += [(*view.seen(end), *view.seen(end), 0.0, 0.0, 0.0, 0.0) for end in ends]
    return np.array(rows)
