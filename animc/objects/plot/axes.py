"""Draws a stage's grid, ticks, numbers and labels. What has not changed is the same item as before."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from animc import color
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.text_templates import TextFiller, lay_out_plain, placed
from animc.expr.state import TIME, State
from animc.geometry.path import Affine, Box, Path
from animc.layout.axis_layout import DIGIT_HEIGHT, FADING, GAP, TICK, AxisLayout
from animc.layout.ticks import TickStep, numeral
from animc.scenegraph.display_list import Item, Rgba, Shape
from animc.scenegraph.memo import Kept
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import Range
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_GRID_WIDTH, _SPINE_WIDTH = 1.25, 2.0  # px at 720p


class AxesDrawing:
    def __init__(self, rulers: AxisLayout, run: Run) -> None:
        self._rulers, stage = rulers, rulers.stage
        assert stage.inside
        self._palette, self._unit = stage.inside.palette.get(), stage.binding.theme.get().unit
        self._lettering = TextFiller(stage.binding, stage.copies)
        self._lettering.steady_in(run)
        texts = {axis: caption.text for axis, caption in zip("xy", rulers.captions, strict=True) if caption}
        texts |= {str(n): bar.values["label"] for n, bar in enumerate(rulers.bars) if "label" in bar.values}
        self._texts = Evaluator(texts, stage.copies)
        # Lines that stand still lie on whole pixels, to be crisp. Moving ones would jitter there.
        areas = [outer.values["area"] for outer in stage.outwards() if outer.parent and outer.inside]
        self._slides = any(node.varies for area in areas for node in area)
        self._kept = Kept()

    def items(self, state: State, place: Transform) -> list[Item]:
        viewport, rulers, row = place.viewport, self._rulers, place.row
        frame = viewport.window, place.screen
        grids: list[Item] = []
        marks: list[Item] = []
        for axis in (1,) if rulers.bars else (1, 0):
            showing = rulers.showing(axis, viewport, state[TIME])
            ends = viewport.y if axis else viewport.x
            grid, numbers = self._kept.get((axis, row), self._axis, axis, ends, *showing, *frame)
            grids += grid
            marks += numbers
        words = self._words(state, place)
        # The grid runs under the spines, and only the numbers of a scrolling x axis need come last.
        return [*grids, *self._kept.get(("spines", row), self._spines, *frame), *words, *marks]

    def _thickness(self, width: float, screen: Affine) -> int:
        return max(1, round(width * self._unit * screen.xx))

    def _pixels(self, window: Box, screen: Affine) -> Any:
        sides = screen.box(window)
        return sides if self._slides else tuple(math.floor(side + 0.5) for side in sides)

    def _spines(self, window: Box, screen: Affine) -> list[Item]:
        left, top, right, bottom = self._pixels(window, screen)
        width = self._thickness(_SPINE_WIDTH, screen)
        left, bottom = left - width // 2, bottom + width // 2
        upright, level = (left, top, left + width, bottom - width), (left, bottom - width, right, bottom)
        return [Shape(Path.boxes(upright, level), self._palette.muted)]

    def _ticks(
        self, axis: int, ends: Range, step: TickStep, other: TickStep, opacity: float, window: Box
    ) -> Iterator[tuple[int, float, float, float]]:
        """Each tick's k, its place in design px, and the opacity of its line and of its number."""
        start, stop, rulers = window[axis], window[axis + 2], self._rulers
        scale, fading = (stop - start) / (ends[1] - ends[0]), FADING * rulers.em
        beyond = fading / abs(scale) if rulers.moves[axis] else 0.0
        for k in step.within((min(ends) - beyond, max(ends) + beyond)):
            where = start + (step.at(k) - ends[0]) * scale
            inside = 1 - min(max(start - where - 1e-3, where - stop - 1e-3, 0.0) / fading, 1.0)
            line, number = (
                inside * (1.0 if k * step.size % (other.size * every) == 0 else opacity)
                for every in (1, other.numbered)
            )
            yield k, where, line, 0.0 if k % step.numbered else number

    def _axis(
        self,
        axis: int,
        ends: Range,
        step: TickStep,
        other: TickStep,
        opacity: float,
        window: Box,
        screen: Affine,
    ) -> tuple[list[Item], list[Item]]:
        """The grid lines across one axis, and its ticks and numbers."""
        rulers, palette = self._rulers, self._palette
        pixels, em, crisp = self._pixels(window, screen), rulers.em, not (rulers.moves[axis] or self._slides)
        lines: dict[tuple[Rgba, float], list[Box]] = defaultdict(list)
        ticks: dict[tuple[Rgba, float], list[Box]] = defaultdict(list)
        numbers: list[Item] = []

        def bar(middle: float, width: float, start: float, stop: float) -> Box:
            thickness = self._thickness(width, screen)
            low = middle - thickness / 2
            if crisp:  # as the spines are laid, so that a tick at the corner continues one
                whole = math.floor(middle + 0.5)
                low = whole + thickness // 2 - thickness if axis else whole - thickness // 2
            return (start, low, stop, low + thickness) if axis else (low, start, low + thickness, stop)

        reach = max(2, round(TICK * em * screen.xx))
        outside = (pixels[0] - reach, pixels[0]) if axis else (pixels[3], pixels[3] + reach)
        for k, where, line, number in self._ticks(axis, ends, step, other, opacity, window):
            middle = screen.point(where, where)[axis]
            if rulers.grid and line > 0:
                shade = palette.grid if k else color.mix(palette.grid, palette.muted, 0.45)
                lines[shade, line].append(bar(middle, _GRID_WIDTH, pixels[1 - axis], pixels[3 - axis]))
            if number > 0:
                ticks[palette.muted, number].append(bar(middle, _SPINE_WIDTH, *outside))
                block = lay_out_plain(rulers.binding, numeral(step, k, rulers.binding.language), size=em)
                # Anchored at the middle of its digits.
                anchor = 1.0 if axis else 0.5, (block.baseline - block.cap_height / 2) / block.height
                away = (TICK + GAP) * em
                at = (window[0] - away, where) if axis else (where, window[3] + away + DIGIT_HEIGHT * em / 2)
                numbers.append(replace(placed(block, at, palette.muted, anchor, screen), opacity=number))
        grid, marks = (
            [Shape(Path.boxes(*boxes), shade, None, share) for (shade, share), boxes in found.items()]
            for found in (lines, ticks)
        )
        return [*grid], [*marks, *numbers]

    def _words(self, state: State, place: Transform) -> Iterator[Item]:
        """The labels of the axes, and the names under bars."""
        rulers, (left, top, right, bottom) = self._rulers, place.viewport.window
        em, away = rulers.em, (TICK + GAP) * rulers.em
        for name, number in of_rows(self._texts(state), place.row).items():
            upwards = False
            if name.isdigit():
                size, room, anchor = rulers.name_size, rulers.bar_width(right - left), "top"
                at = left + (right - left) * (int(name) + 0.5) / len(rulers.bars), bottom + TICK * em
            else:
                axis = "xy".index(name)
                caption = rulers.captions[axis]
                assert caption
                size, room, anchor, upwards = caption.size, caption.max_width, "center", caption.upwards
                out = away + rulers.depths[axis] + GAP * em + caption.thickness / 2
                at = (left - out, (top + bottom) / 2) if axis else ((left + right) / 2, bottom + out)
            block = self._lettering.block(number, state, place.row, size=size, max_width=room, align="center")
            yield self._kept.get(
                (name, place.row), self._word, block, at, room, anchor, upwards, place.screen
            )

    def _word(
        self,
        block: TextBlock,
        at: tuple[float, float],
        room: float,
        anchor: str,
        upwards: bool,
        screen: Affine,
    ) -> Item:
        shrink = min(1.0, room / max(block.width, 1e-9))  # a formula cannot be wrapped
        about = screen.after(Affine(shrink, 0, 0, shrink, *at))
        return placed(block, (0.0, 0.0), self._palette.ink, anchor, about, upwards)
