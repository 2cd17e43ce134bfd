"""The nodes of the axes of a view with `z`: the far walls with their grid, or three arrows that cross."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from animc import color, portable_math
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.text_colors import cluster_colors
from animc.evaluate.text_templates import TextFiller, lay_out_plain
from animc.expr.state import TIME
from animc.frame.context import FrameContext
from animc.geometry.path import Affine, Path
from animc.layout.space.axes import TICK, Mark, Rail, SpaceAxes, Word
from animc.layout.space.box_view import BoxView, on_axis
from animc.layout.space.fit import SpaceFit
from animc.layout.text_placement import placed
from animc.scenegraph.depth import Mesh, Polylines, Primitive
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import DepthNode, PathNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.behaviour import GLIDE_SAMPLES
from animc.schema.stages import AXES_FADE

_GRID_WIDTH, _SPINE_WIDTH = 1.25, 2.0  # px at 720p
_TINTS = (0.2, 0.2, 0.36)  # of the grid's colour, in the two kinds of wall and in the floor
_EDGE_ON = 0.12  # the sine below which a wall fades, as its lines crowd together
_HEAD_LENGTH, _HEAD_RADIUS, _HEAD_SIDES = 0.85, 0.27, 12  # em, em, and a count
_RATE = GLIDE_SAMPLES // 2  # a second, at which it is asked what shows
_MOST_KEPT = 64  # of those answers


class _Sight(NamedTuple):
    """The box in one frame."""

    view: BoxView
    scale: float  # design px for a length of 1 among places
    screen: Affine  # from design px about the middle of the box

    def path(self, places: list[Any], closed: bool = False) -> Path:
        points = self.screen.points(np.array([self.view.seen(place) for place in places]) * self.scale)
        return Path.polygon(points, simple=True) if closed else Path.polyline(points)


class SpaceAxesBuilder:
    def __init__(self, stage: Entity, fit: SpaceFit, frame: FrameContext) -> None:
        assert stage.inside and fit.space_axes
        self._space, self._fit, self._axes = stage.inside, fit, fit.space_axes
        self._palette, self._unit = stage.inside.palette.get(), stage.binding.theme.get().unit
        self._filler = TextFiller(stage.binding, stage.copies)
        self._filler.stabilize_numbers(frame.run)
        self._titles = Evaluator(dict(zip("xyz", self._axes.titles, strict=True)), stage.copies)
        self._moves = frame.layout.changes(stage.inside) and not stage.copies
        self._shown: dict[int, frozenset[Mark]] = {}

    def nodes(self, frame: FrameContext, transform: Transform) -> tuple[list[SceneNode], list[SceneNode]]:
        """What lies under the objects, and what lies among them by its depth."""
        axes, viewport, row = self._axes, transform.viewport, transform.row
        assert viewport.projection
        view = BoxView.of(viewport.projection)
        screen = transform.screen.after(Affine(dx=viewport.affine.dx, dy=viewport.affine.dy))
        sight = _Sight(view, viewport.scale[0] / view.unit, screen)
        marks = frame.memo.get((self, "marks", row), axes.marks, view, self._fit.scale(viewport.area))
        opacities = self._opacities(frame, marks) if self._moves else (1.0,) * len(marks)
        titles = tuple(
            self._filler.block(
                number, frame.state, row, size=axes.title_size, max_width=axes.longest_title, align="center"
            )
            for number in of_rows(self._titles(frame.state), row).values()
        )
        return frame.memo.get(
            (self, row), self._nodes, sight, tuple(zip(marks, opacities, strict=True)), titles
        )

    def _opacities(self, frame: FrameContext, marks: list[Mark]) -> tuple[float, ...]:
        """Each fades out before the camera takes its room away, and in after it has given it."""
        time, last = frame.state[TIME], math.floor(frame.run.plan.settings.duration * _RATE)
        reach = math.ceil(AXES_FADE * _RATE)
        opacities = [1.0] * len(marks)
        for number in range(
            max(math.floor(time * _RATE) - reach, 0), min(math.ceil(time * _RATE) + reach, last) + 1
        ):
            share = max(abs(number / _RATE - time) - 1 / _RATE, 0.0) / (AXES_FADE - 1 / _RATE)
            if share < 1:
                shown = self._shown_at(frame, number)
                opacities = [
                    own if mark in shown else min(own, share)
                    for mark, own in zip(marks, opacities, strict=True)
                ]
        return tuple(opacities)

    def _shown_at(self, frame: FrameContext, number: int) -> frozenset[Mark]:
        if number not in self._shown:
            if len(self._shown) >= _MOST_KEPT:
                del self._shown[next(iter(self._shown))]
            sample = frame.layout.sample_at(self._space, number / _RATE)
            view, scale = BoxView.of(self._fit.projection(sample)), self._fit.scale(sample.area)
            self._shown[number] = frozenset(frame.memo.get((self, "near"), self._axes.marks, view, scale))
        return self._shown[number]

    def _nodes(
        self, sight: _Sight, marks: tuple[tuple[Mark, float], ...], titles: tuple[Any, ...]
    ) -> tuple[list[SceneNode], list[SceneNode]]:
        axes = self._axes
        lines = [
            (mark.rail.axis, mark.value, share) for mark, share in marks if not mark.rail.side and share > 0
        ]
        spoken = [(mark, share) for mark, share in marks if mark.rail.side and share > 0]
        words = axes.words(sight.view, sight.scale, [mark for mark, _ in spoken])
        texts = [self._text(sight, *one, word, titles) for one, word in zip(spoken, words, strict=True)]
        if not axes.is_cross:
            return [*self._walls(sight, lines), *self._spines(sight, spoken, words), *texts], []
        floor = axes.crossing(sight.view)[2]
        seen = abs(sight.view.turn.rows[2][2] - floor * sight.view.convergence)
        grid = self._grid(sight, 2, floor, lines, min(seen / _EDGE_ON, 1.0))
        names = [text for text, (mark, _) in zip(texts, spoken, strict=True) if mark.value is None]
        arrows = DepthNode(
            tuple(_arrows(axes, sight, lines, self._palette.ink, self._width(sight, _SPINE_WIDTH)))
        )
        return [*grid, *(text for text in texts if text not in names)], [arrows, *names]

    def _width(self, sight: _Sight, px: float) -> float:
        return max(px * self._unit * sight.screen.xx, 0.8)

    def _walls(self, sight: _Sight, lines: list[Any]) -> Iterator[SceneNode]:
        """Those that are seen from the inside, which nothing in the box can be behind."""
        view, palette = sight.view, self._palette
        walls = [
            (axis, side, min(view.facing(axis, side) / _EDGE_ON, 1.0))
            for axis in range(3)
            for side in (-1, 1)
        ]
        pen = Pen(color.mix(palette.grid, palette.muted, 0.25), self._width(sight, _GRID_WIDTH))
        outlines = []
        for axis, side, opacity in (wall for wall in walls if wall[2] > 0):
            corners = [corner for corner in view.corners if corner[axis] * side > 0]
            outline = sight.path([corners[n] for n in (0, 1, 3, 2)], closed=True)
            yield PathNode(outline, (*palette.grid[:3], _TINTS[axis] * opacity))
            yield from self._grid(sight, axis, side * view.half[axis], lines, opacity)
            outlines.append(PathNode(outline, None, pen, opacity=opacity))
        yield from outlines

    def _grid(
        self, sight: _Sight, normal: int, place: float, lines: list[Any], opacity: float
    ) -> Iterator[SceneNode]:
        """On the plane across one axis."""
        view, paths = sight.view, defaultdict(list)
        for axis, value, share in lines if self._axes.grid and opacity > 0 else ():
            if axis != normal:
                through, along = (
                    on_axis(axis, view.place(axis, value), on_axis(normal, place)),
                    3 - axis - normal,
                )
                paths[share].append(
                    sight.path([on_axis(along, by * view.half[along], through) for by in (-1, 1)])
                )
        pen = Pen(self._palette.grid, self._width(sight, _GRID_WIDTH), "sharp")
        return (
            PathNode(Path.joined(own), None, pen, opacity=share * opacity) for share, own in paths.items()
        )

    def _spines(
        self, sight: _Sight, spoken: list[tuple[Mark, float]], words: list[Word]
    ) -> Iterator[SceneNode]:
        """The edges that have numbers or a title, with their ticks."""
        view, rails, paths = sight.view, dict[Rail, float](), defaultdict(list)
        for (mark, share), word in zip(spoken, words, strict=True):
            rails[mark.rail] = max(rails.get(mark.rail, 0.0), share)
            if mark.value is not None:
                root = np.array(word.root) * sight.scale
                paths[share].append(Path.polyline(sight.screen.points(np.array([root, root + word.tick]))))
        for (axis, signs, _), share in rails.items():
            edge = [sign * side for sign, side in zip(signs, view.half, strict=True)]
            paths[share].append(sight.path([on_axis(axis, by * view.half[axis], edge) for by in (-1, 1)]))
        pen = Pen(self._palette.muted, self._width(sight, _SPINE_WIDTH))
        return (PathNode(Path.joined(own), None, pen, opacity=share) for share, own in paths.items())

    def _text(
        self, sight: _Sight, mark: Mark, opacity: float, word: Word, titles: tuple[Any, ...]
    ) -> SceneNode:
        axes, palette, (across, down) = self._axes, self._palette, word.way
        about = sight.screen.after(Affine(across, -down, down, across, *word.middle(sight.scale)))
        if mark.value is None:
            block = titles[mark.rail.axis]
            shrink = (
                min(1.0, word.size[0] / max(block.width, 1e-9)) if block.width > axes.longest_title else 1.0
            )
            colors = cluster_colors(axes.stage, block, palette=palette)
            about = about.after(Affine(shrink, 0, 0, shrink))
            return placed(block, (0.0, 0.0), palette.ink, "center", about, opacity=opacity, colors=colors)
        block = lay_out_plain(axes.stage.binding, mark.text, size=axes.em)
        anchor = 0.5, (block.baseline - block.cap_height / 2) / block.height  # the middle of its digits
        return placed(
            block, (0.0, 0.0), palette.ink if axes.is_cross else palette.muted, anchor, about, opacity=opacity
        )


def _arrows(axes: SpaceAxes, sight: _Sight, lines: list[Any], ink: Rgba, width: float) -> Iterator[Primitive]:
    """Three shafts with their ticks, and a cone at the end of each."""
    view, crossing, em = sight.view, axes.crossing(sight.view), axes.em / sight.scale

    def drawn(places: Any, shares: Any) -> tuple[np.ndarray, np.ndarray]:
        right, up, near = view.turn.vector(list(np.array(places).T))
        factor = view.magnification(near) * sight.scale
        flat = sight.screen.points(np.stack([right * factor, -up * factor], axis=1))
        colors = np.outer(np.ones(len(flat)), (ink[0] / 255, ink[1] / 255, ink[2] / 255, ink[3]))
        colors[:, 3] *= shares
        return np.column_stack([flat, -near * factor * sight.screen.xx]), colors

    ends, shares = [], []
    sin, cos = portable_math.sincos(np.arange(_HEAD_SIDES) * (math.tau / _HEAD_SIDES))
    ring = np.arange(_HEAD_SIDES)
    following = (ring + 1) % _HEAD_SIDES
    triangles = np.concatenate(
        [np.stack([ring, following, ring * 0 + _HEAD_SIDES + n], axis=1) for n in (0, 1)]
    )
    for axis in range(3):
        tip = axes.tip(view, axis, sight.scale)
        way = math.copysign(1.0, view.projection.stretch[axis])
        neck = on_axis(axis, tip[axis] - way * _HEAD_LENGTH * em, tip)
        rim = np.tile(neck, (_HEAD_SIDES, 1))
        rim[:, [(axis + 1) % 3, (axis + 2) % 3]] += np.stack([cos, sin], axis=1) * (_HEAD_RADIUS * em)
        points, colors = drawn([*rim, tip, neck], 1.0)
        yield Mesh(points, triangles, colors)
        ends += [on_axis(axis, -way * view.half[axis], crossing), neck]
        shares += [1.0, 1.0]
    for axis, value, share in lines:
        place = np.array(on_axis(axis, view.place(axis, value), crossing))
        across = np.array(view.turn.rows[0] if axis == 2 else on_axis(1 - axis, 1.0)) * (0.8 * TICK * em)
        if abs(place[axis] - crossing[axis]) > 1e-9:
            ends += [place - across, place + across]
            shares += [share, share]
    points, colors = drawn(ends, np.array(shares))
    yield Polylines(points, np.full(len(ends) // 2, 2), colors, width)
