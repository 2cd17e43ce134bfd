"""The nodes of a stage's axes: grid, spines, ticks, numbers and labels."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from animc import color
from animc.color import Rgba
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.text_colors import cluster_colors
from animc.evaluate.text_templates import TextFiller, lay_out_plain
from animc.expr.state import TIME
from animc.frame.context import FrameContext
from animc.geometry.path import Affine, Box, Path
from animc.layout.axis_ticks import DIGIT_HEIGHT, FADING, GAP, TICK, AxisLayout
from animc.layout.text_placement import placed
from animc.layout.tick_format import TickStep, numeral
from animc.objects.plot.cross import Cross
from animc.objects.text.label import plate
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import Range
from animc.schema.objects import AreaKeys
from animc.schema.series import SeriesSpec
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_GRID_WIDTH, _SPINE_WIDTH = 1.25, 2.0  # px at 720p
_MINOR = 0.5  # the opacity of the grid lines between the numbers of a logarithmic axis
_PLATE = 0.15  # em around a number in which lines are faint
_Showing = tuple[TickStep, TickStep, float]  # see `AxisLayout.steps_at`


class _Tick(NamedTuple):
    where: float  # design px
    line: float  # the opacity of its grid line
    number: float  # and of its mark and its number
    text: str
    is_zero: bool = False


class AxesBuilder:
    def __init__(self, axes: AxisLayout, run: Run) -> None:
        self._axes, stage = axes, axes.stage
        assert stage.inside
        self._palette, self._unit = stage.inside.palette.get(), stage.binding.theme.get().unit
        self._filler = TextFiller(stage.binding, stage.copies)
        self._filler.stabilize_numbers(run)
        texts = {axis: label.text for axis, label in zip("xy", axes.labels, strict=True) if label}
        texts |= {"title": axes.title.text} if axes.title else {}
        texts |= {
            str(n): bar.values[SeriesSpec.label]
            for n, bar in enumerate(axes.bars)
            if SeriesSpec.label in bar.values
        }
        self._texts = Evaluator(texts, stage.copies)
        # Lines that stand still lie on whole pixels, to be crisp. Moving ones would jitter there.
        areas = [outer.values[AreaKeys.area] for outer in stage.outwards() if outer.parent and outer.inside]
        self._slides = any(node.varies for area in areas for node in area)

    def nodes(self, frame: FrameContext, transform: Transform) -> tuple[list[SceneNode], list[SceneNode]]:
        """What lies under the objects, and what lies over their lines: the numbers of axes that cross."""
        viewport, axes, row = transform.viewport, self._axes, transform.row
        state, memo, where = frame.state, frame.memo, (viewport.window, transform.screen)
        cross = Cross.of(axes, viewport) if axes.is_cross else None
        grids: list[SceneNode] = []
        marks: list[SceneNode] = []
        raised: list[SceneNode] = []
        for axis in (1,) if axes.bars else (1, 0):
            showing = None if axes.logs[axis] else axes.steps_at(axis, viewport, state[TIME])
            ends = viewport.y if axis else viewport.x
            grid, ticks, numbers = memo.get(
                (self, axis, row), self._axis, axis, ends, showing, *where, viewport.moved, cross
            )
            grids += grid
            marks += ticks
            (raised if cross else marks).extend(numbers)
        words = self._words(frame, transform, cross)
        # The grid runs under the spines, and only the numbers of a scrolling x axis need come last.
        return [*grids, *memo.get((self, "spines", row), self._spines, *where, cross), *words, *marks], raised

    def _thickness(self, width: float, screen: Affine) -> int:
        return max(1, round(width * self._unit * screen.xx))

    def _pixels(self, window: Box, screen: Affine) -> Any:
        sides = screen.box(window)
        return sides if self._slides else tuple(math.floor(side + 0.5) for side in sides)

    def _spines(self, window: Box, screen: Affine, cross: Cross | None) -> list[SceneNode]:
        left, top, right, bottom = self._pixels(window, screen)
        width = self._thickness(_SPINE_WIDTH, screen)
        if cross:
            crisp = not (any(self._axes.moves) or self._slides or cross.moved)
            arrows = cross.arrows(self._axes.em, screen, width, crisp)
            return [PathNode(arrow, self._palette.ink) for arrow in arrows]
        left, bottom = left - width // 2, bottom + width // 2
        upright, level = (left, top, left + width, bottom - width), (left, bottom - width, right, bottom)
        return [PathNode(Path.boxes(upright, level), self._palette.muted)]

    def _ticks(self, axis: int, ends: Range, showing: _Showing | None, window: Box) -> Iterator[_Tick]:
        start, stop, axes = window[axis], window[axis + 2], self._axes
        scale, fading = (stop - start) / (ends[1] - ends[0]), FADING * axes.em
        if showing is None:
            for place, text in axes.log_ticks(axis, ends, stop - start):
                yield _Tick(start + (place - ends[0]) * scale, 1.0 if text else _MINOR, 1.0, text)
            return
        step, other, opacity = showing
        beyond = fading / abs(scale) if axes.moves[axis] else 0.0
        for k in step.within((min(ends) - beyond, max(ends) + beyond)):
            where = start + (step.at(k) - ends[0]) * scale
            inside = 1 - min(max(start - where - 1e-3, where - stop - 1e-3, 0.0) / fading, 1.0)
            line, number = (
                inside * (1.0 if k * step.size % (other.size * every) == 0 else opacity)
                for every in (1, other.numbered)
            )
            number = 0.0 if k % step.numbered else number
            text = numeral(step, k, axes.binding.language) if number > 0 else ""
            yield _Tick(where, line, number, text, is_zero=k == 0)

    def _axis(
        self,
        axis: int,
        ends: Range,
        showing: _Showing | None,
        window: Box,
        screen: Affine,
        moved: bool,
        cross: Cross | None,
    ) -> tuple[list[SceneNode], list[SceneNode], list[SceneNode]]:
        """The grid lines across one axis, its ticks, and its numbers."""
        axes, palette = self._axes, self._palette
        pixels, em, crisp = (
            self._pixels(window, screen),
            axes.em,
            not (axes.moves[axis] or self._slides or moved),
        )
        lines: dict[tuple[Rgba, float], list[Box]] = defaultdict(list)
        ticks: dict[tuple[Rgba, float], list[Box]] = defaultdict(list)
        numbers: list[SceneNode] = []

        def bar(middle: float, width: float, start: float, stop: float) -> Box:
            thickness = self._thickness(width, screen)
            low = middle - thickness / 2
            if crisp:  # as the spines are laid, so that a tick at the corner continues one
                whole = math.floor(middle + 0.5)
                low = whole + thickness // 2 - thickness if axis else whole - thickness // 2
            return (start, low, stop, low + thickness) if axis else (low, start, low + thickness, stop)

        def across(place: float) -> float:
            return screen.point(place, place)[1 - axis]

        reach, away = max(2, round(TICK * em * screen.xx)), (TICK + GAP) * em
        spine = cross.at[1 - axis] if cross else window[0] if axis else window[3]
        base = round(across(spine)) if cross else pixels[0] if axis else pixels[3]
        ink = palette.ink if cross else palette.muted
        for where, line, number, text, is_zero in self._ticks(axis, ends, showing, window):
            middle, length = screen.point(where, where)[axis], reach if text else reach // 2 + 1
            stretches = [(pixels[1 - axis], pixels[3 - axis])]
            if number > 0:
                sides = (length, length) if cross else (length, 0) if axis else (0, length)
                if not (cross and cross.meets(axis, where)):
                    ticks[ink, number].append(bar(middle, _SPINE_WIDTH, base - sides[0], base + sides[1]))
            if text and not (cross and axis and is_zero and cross.at_origin):
                block = lay_out_plain(axes.binding, text, size=em)
                # Anchored at the middle of its digits.
                anchor = 1.0 if axis else 0.5, (block.baseline - block.cap_height / 2) / block.height
                size = (block.width, DIGIT_HEIGHT * em)
                along = cross.beside(axis, where, size[axis] / 2 + GAP * em) if cross else where
                at = (spine - away, along) if axis else (along, spine + away + DIGIT_HEIGHT * em / 2)
                node = placed(block, at, ink, anchor, screen, opacity=number)
                if cross and (letters := node.ink_bounds()):
                    numbers.append(
                        replace(plate(letters, _PLATE * em * screen.xx, palette.paper), opacity=number)
                    )
                numbers.append(node)
                if cross:  # the grid line stops short of its number
                    near, far = (
                        spine + (-1 if axis else 1) * by for by in (0.0, away + size[1 - axis] + em / 5)
                    )
                    (first, last), gap = stretches[0], sorted(round(across(end)) for end in (near, far))
                    stretches = [(first, min(gap[0], last)), (max(gap[1], first), last)]
            if axes.grid and line > 0:
                shade = color.mix(palette.grid, palette.muted, 0.45) if is_zero else palette.grid
                lines[shade, line] += [bar(middle, _GRID_WIDTH, *one) for one in stretches if one[0] < one[1]]
        grid, marks = (
            [
                PathNode(Path.boxes(*boxes), shade, opacity=share)
                for (shade, share), boxes in found.items()
                if boxes
            ]
            for found in (lines, ticks)
        )
        return [*grid], [*marks], numbers

    def _words(self, frame: FrameContext, transform: Transform, cross: Cross | None) -> Iterator[SceneNode]:
        """The title, the labels of the axes, and the names under bars."""
        axes, (left, top, right, bottom) = self._axes, transform.viewport.window
        em, away, area = axes.em, (TICK + GAP) * axes.em, transform.viewport.area
        for name, number in of_rows(self._texts(frame.state), transform.row).items():
            label = None if name.isdigit() else axes.title if name == "title" else axes.labels[name == "y"]
            size, room = (
                (label.size, label.max_width) if label else (axes.name_size, axes.bar_width(right - left))
            )
            block = self._filler.block(
                number, frame.state, transform.row, size=size, max_width=room, align="center"
            )
            if label is None:
                anchor = "top"
                at = left + (right - left) * (int(name) + 0.5) / len(axes.bars), bottom + TICK * em
            elif name == "title":
                taken = frame.layout.margins.reserved(axes.stage)[1]
                anchor, at = "top", ((left + right) / 2, area[1] + taken + 2 * GAP * em)
            elif cross:
                anchor, at = (
                    "center",
                    cross.name_at(name == "y", em, (min(block.width, room), block.height), area),
                )
            else:
                anchor, out = "center", away + axes.depths[name == "y"] + GAP * em + label.thickness / 2
                at = (left - out, (top + bottom) / 2) if name == "y" else ((left + right) / 2, bottom + out)
            upwards = bool(label and label.upwards)
            yield frame.memo.get(
                (self, name, transform.row), self._word, block, at, room, anchor, upwards, transform.screen
            )

    def _word(
        self,
        block: TextBlock,
        at: tuple[float, float],
        room: float,
        anchor: str,
        upwards: bool,
        screen: Affine,
    ) -> SceneNode:
        shrink = min(1.0, room / max(block.width, 1e-9))  # a formula cannot be wrapped
        about = screen.after(Affine(shrink, 0, 0, shrink, *at))
        colors = cluster_colors(self._axes.stage, block, palette=self._palette)
        return placed(block, (0.0, 0.0), self._palette.ink, anchor, about, upwards, colors=colors)
