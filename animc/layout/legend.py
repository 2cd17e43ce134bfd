"""A plot's legend: how its entries are set out, and where it hides least over the whole run."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc.bind.text_choices import can_change
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.series_data import BarData, SeriesData
from animc.evaluate.text_templates import TextFiller
from animc.evaluate.value_ranges import video_states
from animc.expr.state import State
from animc.geometry.decimation import densified
from animc.geometry.path import Box
from animc.layout.axis_ticks import NUMBER_SIZE
from animc.layout.text_size import longest_word
from animc.layout.view_fit import ViewContents, ViewFit, ViewSample
from animc.scenegraph.viewport import Size, Viewport, size_of
from animc.schema.series import SeriesSpec
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

# All in em:
SWATCH, GAP, PADDING = 1.3, 0.4, 0.35
_ENTRY_GAP, _INSET = 1.0, 0.45
# As shares of the free width and height:
_POSITIONS = ((1, 0), (0, 0), (1, 1), (0, 1), (0.5, 0), (0.5, 1), (1, 0.5), (0, 0.5))  # best first
_VIEWS = 24  # viewports tested, if the view moves


def is_listed(series: SeriesData) -> bool:
    """Whether the series has an entry in the legend. A bar's label goes under the bar."""
    return SeriesSpec.label in series.bound.values and not isinstance(series, BarData)


class Arrangement(NamedTuple):
    size: Size
    entries: tuple[tuple[float, float], ...]  # the middle of each one's left end, from the top left


class Legend:
    """Units are design px. With `above`, it is placed above the plot's window and not inside it."""

    def __init__(
        self,
        run: Run,
        contents: ViewContents,
        fit: ViewFit,
        samples: Sequence[ViewSample],
        above: bool = False,
    ) -> None:
        self.series = [series for series in contents.data.series if is_listed(series)]
        self.above, plot = above, self.series[0].plot
        views = list(dict.fromkeys(map(fit.viewport, samples[:: len(samples) // _VIEWS + 1])))
        width, height = max(size_of(view.window) for view in views)
        self.em = fit.axes.em if fit.axes else NUMBER_SIZE * plot.binding.theme.get().font_size
        self.em = min(self.em, height / (0.7 * len(self.series) + 1))
        self.max_width = max(width - (SWATCH + GAP + 2 * PADDING + 2 * _INSET) * self.em, self.em)
        self._filler = TextFiller(plot.binding, plot.copies)
        self._filler.stabilize_numbers(run)
        labels = {str(n): series.bound.values[SeriesSpec.label] for n, series in enumerate(self.series)}
        self._labels = Evaluator(labels, plot.copies)
        # Smaller letters read better than a word in two pieces.
        self._wrap = max(
            self.max_width, *(1.01 * self.em * longest_word(plot.binding, one) for one in labels.values())
        )

        sizes = self._largest(run, any(can_change(plot.binding, label) for label in labels.values()))
        in_rows = self._arranged(sizes, width - 2 * _INSET * self.em)
        self.room_above = in_rows.size[1] - 0.4 * self.em
        self.arrangement, self._position, hidden = in_rows, (1.0, 0.0), 0
        if not above:
            takes = contents, *contents.others  # so that it keeps its place in a rerun
            drawn = [
                (view, np.concatenate([points for own in takes for points in self._drawn_points(own, view)]))
                for view in views
            ]
            hidden = -1
            for arrangement in (self._arranged(sizes, 0.0), in_rows):
                if arrangement is not in_rows and arrangement.size[1] > height - 2 * _INSET * self.em:
                    continue
                for position in _POSITIONS:
                    count = sum(
                        self._count_hidden(arrangement, position, view, points) for view, points in drawn
                    )
                    if hidden < 0 or count < hidden:
                        self.arrangement, self._position, hidden = arrangement, position, count
        self.should_move_above = hidden > 0 and in_rows.size[1] < height / 3

    def blocks(self, state: State, row: int) -> tuple[TextBlock, ...]:
        return tuple(
            self._filler.block(number, state, row, size=self.em, max_width=self._wrap)
            for number in of_rows(self._labels(state), row).values()
        )

    def _largest(self, run: Run, live: bool) -> list[Size]:
        """The most room that each label takes, so that the legend keeps its size."""
        plot, sizes = self.series[0].plot, [(0.0, self.em)] * len(self.series)
        for state in video_states(run, 10, 24 if live or plot.copies else 2):
            for row in range(min(plot.copies.size(state), 16) if plot.copies else 1):
                sizes = [
                    (
                        max(wide, min(block.width + live * self.em / 2, self.max_width)),
                        max(high, block.height),
                    )
                    for (wide, high), block in zip(sizes, self.blocks(state, row), strict=True)
                ]
        return sizes

    def _arranged(self, sizes: list[Size], width: float) -> Arrangement:
        """As many entries to a row as fit the width, and at least one."""
        em, padding = self.em, PADDING * self.em
        rows: list[list[tuple[float, float]]] = []  # each entry's left and its height
        x = right = 0.0
        for wide, high in sizes:
            length = (SWATCH + GAP) * em + wide
            if not rows or x + length + 1.5 * padding > width:
                rows.append([])
                x = 1.5 * padding
            rows[-1].append((x, high))
            right, x = max(right, x + length), x + length + _ENTRY_GAP * em
        entries, y = [], padding
        for row in rows:
            high = max(high for _, high in row) + 0.1 * em
            entries += [(x, y + high / 2) for x, _ in row]
            y += high
        return Arrangement((right + 1.5 * padding, y + padding), tuple(entries))

    def _drawn_points(self, contents: ViewContents, view: Viewport) -> Iterator[np.ndarray]:
        """Points all over what is ever drawn, in design px."""
        affine, px = view.affine, tuple(1 / abs(scale) for scale in view.scale)
        left, top, right, bottom = view.window
        for series in contents.data.series:
            line = affine.points(series.polyline()).clip((left - 99, top - 99), (right + 99, bottom + 99))
            line = densified(line, self.em / 3, 50_000)[0]
            yield from (line, affine.points(series.marks()))
            if series.spec.style == "area":
                floor = bottom if series.logs[1] else affine.dy
                yield from (line + (floor - line) * (0, share / 4) for share in range(1, 5))
        yield affine.points(contents.extents.curves())
        yield affine.points(contents.extents.curves(view.ends(0)))
        shares = np.array([(across, down) for across in range(9) for down in range(9)]) / 8
        for box in contents.extents.boxes((px[0], px[1])):
            yield affine.points(box[:2] + shares * np.subtract(box[2:], box[:2]))

    def _box(self, size: Size, position: tuple[float, float], window: Box) -> Box:
        margin = _INSET * self.em
        left, top = (
            window[axis] + margin + position[axis] * (size_of(window)[axis] - size[axis] - 2 * margin)
            for axis in (0, 1)
        )
        return left, top, left + size[0], top + size[1]

    def _count_hidden(
        self, arrangement: Arrangement, position: tuple[float, float], view: Viewport, points: np.ndarray
    ) -> int:
        left, top, right, bottom = self._box(arrangement.size, position, view.window)
        (x, y), gap = points.T, 0.2 * self.em
        return int(
            np.count_nonzero((x > left - gap) & (x < right + gap) & (y > top - gap) & (y < bottom + gap))
        )

    def box(self, window: Box) -> Box:
        width, height = self.arrangement.size
        if self.above:
            right = window[2] + 1.5 * PADDING * self.em
            return right - width, window[1] - height, right, window[1]
        return self._box((width, height), self._position, window)
