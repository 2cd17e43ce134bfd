"""The nodes of the axes of a view with `z`: the far walls with their grid, or three arrows that cross."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from animc import color
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.text_colors import cluster_colors
from animc.evaluate.text_templates import TextFiller, lay_out_plain
from animc.frame.context import FrameContext
from animc.geometry.path import Affine, Path
from animc.geometry.solids.heads import foreshortening, head_axes, unit_head
from animc.geometry.solids.vectors import combined, units
from animc.layout.space.axes import TICK, TIP, AxisMark, AxisWord, Rail, SpaceAxes
from animc.layout.space.box_view import BoxView, on_axis
from animc.layout.space.fit import SpaceFit
from animc.layout.text_placement import placed
from animc.objects.plot.space_fades import MarkFades
from animc.scenegraph.depth import Mesh, Polylines, Primitive
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import DepthNode, GroupNode, PathNode, SceneNode
from animc.scenegraph.paints import unit_colors
from animc.scenegraph.silhouettes import transmission
from animc.scenegraph.transform import Transform

_GRID_WIDTH, _SPINE_WIDTH = 1.25, 2.0  # px at 720p
_FLOOR_TINT = 0.3  # of the grid's colour
_EDGE_ON = 0.12  # the sine below which a wall fades, as its lines crowd together
_HEAD_LENGTH, _HEAD_RADIUS, _HEAD_SIDES = 0.85, 0.3, 12  # em, em, and a count
# The em along an axis at which it is asked whether it is hidden.
_PROBES = -0.9, -0.6, -0.3, 0.0, 0.3, 0.6, 0.9
_HALO, _HALO_OPACITY = 0.26, 0.85  # around the words of a cross, in em


class _Sight(NamedTuple):
    """The box in one frame."""

    view: BoxView
    scale: float  # design px for a length of 1 among places
    screen: Affine  # from design px about the middle of the box

    def path(self, places: list[Any], closed: bool = False) -> Path:
        points = self.screen.points(np.array([self.view.seen(place) for place in places]) * self.scale)
        return Path.polygon(points, simple=True) if closed else Path.polyline(points)

    def points(self, places: Any) -> np.ndarray:
        """In output px, with their depth."""
        right, up, near = self.view.turn.vector(list(np.array(places).T))
        factor = self.view.magnification(near) * self.scale
        flat = self.screen.points(np.stack([right * factor, -up * factor], axis=1))
        return np.column_stack([flat, -near * factor * self.screen.xx])


class SpaceAxesBuilder:
    def __init__(self, stage: Entity, frame: FrameContext) -> None:
        assert stage.inside
        fit = frame.layout.view_fit(stage.inside)
        assert isinstance(fit, SpaceFit) and fit.space_axes
        self._fit, self._axes = fit, fit.space_axes
        self._palette, self._unit = stage.inside.palette.get(), stage.binding.theme.get().unit
        self._filler = TextFiller(stage.binding, stage.copies)
        self._filler.stabilize_numbers(frame.run)
        self._titles = Evaluator(dict(zip("xyz", self._axes.titles, strict=True)), stage.copies)
        moves = frame.layout.changes(stage.inside) and not stage.copies
        self._fades = MarkFades(stage.inside, fit) if moves else None

    def nodes(
        self, frame: FrameContext, transform: Transform, objects: tuple[SceneNode, ...]
    ) -> tuple[list[SceneNode], list[SceneNode]]:
        """What lies under the objects, and what lies among them by its depth."""
        axes, viewport, row = self._axes, transform.viewport, transform.row
        assert viewport.projection
        view = BoxView.of(viewport.projection)
        screen = transform.screen.after(Affine(dx=viewport.affine.dx, dy=viewport.affine.dy))
        sight = _Sight(view, viewport.scale[0] / view.unit, screen)
        marks = axes.marks(view, self._fit.scale(viewport.area))
        opacities = self._fades.opacities(frame, view, marks) if self._fades else (1.0,) * len(marks)
        titles = tuple(
            self._filler.block(
                number, frame.state, row, size=axes.title_size, max_width=axes.longest_title, align="center"
            )
            for number in of_rows(self._titles(frame.state), row).values()
        )
        shown = tuple(pair for pair in zip(marks, opacities, strict=True) if pair[1] > 0)
        return frame.memo.get((self, row), self._nodes, sight, shown, titles, objects * axes.is_cross)

    def _nodes(
        self,
        sight: _Sight,
        marks: tuple[tuple[AxisMark, float], ...],
        titles: tuple[Any, ...],
        objects: tuple[SceneNode, ...],
    ) -> tuple[list[SceneNode], list[SceneNode]]:
        axes, view = self._axes, sight.view
        lines = [(mark.rail.axis, mark.value, share) for mark, share in marks if not mark.rail.side]
        spoken = [(mark, share) for mark, share in marks if mark.rail.side]
        spoken = self._unhidden(sight, spoken, objects) if objects and spoken else spoken
        words = axes.words(view, sight.scale, [mark for mark, _ in spoken])
        texts = [self._text(sight, *one, word, titles) for one, word in zip(spoken, words, strict=True)]
        if not axes.is_cross:
            return [*self._walls(sight, lines), *self._spines(sight, spoken, words), *texts], []
        floor = axes.crossing(view)[2]
        seen = abs(view.turn.rows[2][2] - floor * view.convergence)
        arrows = _arrows(axes, sight, lines, self._palette.ink, self._width(sight, _SPINE_WIDTH))
        return [*self._grid(sight, 2, floor, lines, min(seen / _EDGE_ON, 1.0))], [
            DepthNode(tuple(arrows)),
            *texts,
        ]

    def _unhidden(
        self, sight: _Sight, spoken: list[tuple[AxisMark, float]], objects: tuple[SceneNode, ...]
    ) -> list[tuple[AxisMark, float]]:
        """A word of a cross shows as much as the stretch of its axis beside it does."""
        axes, view, places = self._axes, sight.view, []
        for mark, _ in spoken:
            axis = mark.rail.axis
            along = (
                axes.tip(view, axis, sight.scale)[axis]
                if mark.value is None
                else view.place(axis, mark.value)
            )
            places += [
                on_axis(axis, along + by * axes.em / sight.scale, axes.crossing(view)) for by in _PROBES
            ]
        points = sight.points(places) - (0.0, 0.0, axes.em * sight.screen.xx / 4)  # it may lie on a surface
        shares = transmission(GroupNode(objects), points).reshape(len(spoken), -1).tolist()
        seen = [min(1.5 * math.fsum(own) / len(own), 1.0) for own in shares]
        return [(mark, share * own) for (mark, share), own in zip(spoken, seen, strict=True) if own > 0]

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
            if axis == 2:
                yield PathNode(outline, (*palette.grid[:3], _FLOOR_TINT * opacity))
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
        self, sight: _Sight, spoken: list[tuple[AxisMark, float]], words: list[AxisWord]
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
        self, sight: _Sight, mark: AxisMark, opacity: float, word: AxisWord, titles: tuple[Any, ...]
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
            node = placed(block, (0.0, 0.0), palette.ink, "center", about, opacity=opacity, colors=colors)
        else:
            block = lay_out_plain(axes.stage.binding, mark.text, size=axes.em)
            anchor = 0.5, (block.baseline - block.cap_height / 2) / block.height  # the middle of its digits
            ink = palette.ink if axes.is_cross else palette.muted
            node = placed(block, (0.0, 0.0), ink, anchor, about, opacity=opacity)
        halo = Pen((*palette.paper[:3], _HALO_OPACITY), _HALO * axes.em * sight.screen.xx)
        return replace(node, halo=halo) if axes.is_cross else node


def _arrows(axes: SpaceAxes, sight: _Sight, lines: list[Any], ink: Rgba, width: float) -> Iterator[Primitive]:
    """Three shafts with their ticks, and a cone at the end of each."""
    view, crossing, em = sight.view, axes.crossing(sight.view), axes.em / sight.scale

    def drawn(places: Any, shares: Any) -> tuple[np.ndarray, np.ndarray]:
        colors = np.tile(unit_colors(np.array(ink)), (len(places), 1))
        colors[:, 3] *= shares
        return sight.points(places), colors

    ends, shares = [], []
    cone = unit_head(_HEAD_SIDES)
    for axis in range(3):
        tip = axes.tip(view, axis, sight.scale)
        way = math.copysign(1.0, view.projection.stretch[axis])
        ways, sights = (
            np.array([on_axis(axis, way)]),
            units(np.array([tip]) * view.convergence - view.turn.rows[2]),
        )
        length = np.minimum(_HEAD_LENGTH / foreshortening(ways, sights), TIP) * em
        neck = on_axis(axis, tip[axis] - way * length.item(), tip)
        head = head_axes(ways, sights, np.array([_HEAD_RADIUS * em]), length)
        points, colors = drawn(combined(cone.points, head) + neck, 1.0)
        yield Mesh(points, cone.triangles, colors)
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
