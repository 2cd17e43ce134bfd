"""The `plot` object: series under its objects, and the legend over them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import cycle
from typing import TYPE_CHECKING

from animc.bind.entity import Entity
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.series_data import PlotData, SeriesData
from animc.evaluate.text_colors import cluster_colors
from animc.expr.values import Color, color_of
from animc.frame.context import FrameContext
from animc.geometry import outlines
from animc.geometry.path import Affine, Box
from animc.layout.legend import GAP, SWATCH, Legend
from animc.layout.pinned_text import objects_in
from animc.layout.scene_layout import SceneLayout
from animc.layout.text_placement import placed
from animc.objects.containers.panel import PanelSpec
from animc.objects.containers.stage import StageBuilder
from animc.objects.plot.series import DOT, SeriesBuilder, SeriesStyle, series_builder
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.paints import dash_of, rgba
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import size_of
from animc.schema.forms import ByShape, Choice, RecordForm
from animc.schema.keys import Key, Properties
from animc.schema.objects import ObjectSpec
from animc.schema.series import SeriesKeys, SeriesSpec
from animc.schema.spec import Problem
from animc.schema.stages import AxesSpec, ViewSpec

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_LINE_WIDTH = 1.2  # as a share of the theme's stroke width, so that data stand out from what is around


class PlotSpec(SeriesKeys, PanelSpec):
    """A graph that grows as time passes: a stretched panel with axes and a legend."""

    view = Key[ViewSpec | str | None](ByShape(RecordForm(ViewSpec), Choice("auto")), "Its ranges.", "auto")

    @property
    def stretched(self) -> bool:
        return not (isinstance(self.view, ViewSpec) and self.view.stretch is False)

    @property
    def has_axes(self) -> bool:
        return self.axes is not None or not self.has(PlotSpec.axes)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        if self.has_depth:
            hint = 'for a path through space, use a "panel" with this view, and a "point" with a "trail"'
            yield Problem(PlotSpec.view, 'a plot is flat, so its view cannot have "z"', hint)
        for key in filter(self.has, (PlotSpec.x_label, PlotSpec.y_label, PlotSpec.title)):
            if not self.has_axes:
                yield Problem(key, f'"{key}" has no effect without axes', 'remove either it or "axes: false"')
            elif self.axes and self.axes.has(key):
                yield Problem(key, f'"{key}" is given here and in "axes"', "keep one of them")
        if self.logs[0] and any(series.density for series in self.series):
            message = '"density" has no meaning for bins that widen along a logarithmic x axis'
            yield Problem(PlotSpec.axes, message, 'remove "density" or "x_scale"')
        bars = [series for series in self.series if series.has(SeriesSpec.bar)]
        if not bars:
            return
        if len(bars) < len(self.series):
            yield Problem(
                PlotSpec.series, "bars cannot share a plot with other series", "give them a plot of their own"
            )
        if isinstance(self.view, ViewSpec) and (self.view.has(ViewSpec.x) or self.view.stretch is False):
            yield Problem(
                PlotSpec.view, "bars share the plot's width among them", 'give the view only its "y"'
            )
        if self.axes and self.axes.has(AxesSpec.x_step):
            yield Problem(PlotSpec.axes, "bars have names under them, not numbers", 'remove "x_step"')
        if self.logs[0]:
            yield Problem(PlotSpec.axes, "bars have names under them, not numbers", 'remove "x_scale"')
        if self.axes and self.axes.style == "cross":
            yield Problem(PlotSpec.axes, "bars have no x axis to cross", 'remove "style"')
        if not self.has_axes and any(bar.has(SeriesSpec.label) for bar in bars):
            yield Problem(
                PlotSpec.axes, "the labels of bars are written along the axes", 'remove "axes: false"'
            )


class PlotBuilder(StageBuilder[PlotSpec]):
    spec_type = PlotSpec

    def __init__(self, entity: Entity[PlotSpec]) -> None:
        super().__init__(entity)
        self._palette = self.space.palette.get()
        self._width = _LINE_WIDTH * self.theme.stroke_width
        self._builders: dict[SeriesData, SeriesBuilder] = {}

        # Series take the accents in turn, but for those of other series and of curves.
        records = entity.parts(PlotSpec.series)
        curves = [one for one in objects_in(entity) if one.spec.is_curve]
        paints = [
            one.values.get(key) for one in (*records, *curves) for key in (ObjectSpec.fill, ObjectSpec.stroke)
        ]
        taken = {tuple(c.constant for c in paint.channels) for paint in paints if isinstance(paint, Color)}
        accents = cycle([one for one in self._palette.accents if one not in taken] or self._palette.accents)
        self._styles = []
        for record in records:
            values = record.values.only(SeriesSpec.stroke, SeriesSpec.stroke_width, SeriesSpec.dash)
            if SeriesSpec.stroke not in values:
                values[SeriesSpec.stroke] = color_of(entity.graph, next(accents))
            self._styles.append(Evaluator(values, entity.copies))

    def series_nodes(
        self, frame: FrameContext, inside: Transform
    ) -> tuple[list[SceneNode], dict[SeriesData, SeriesStyle]]:
        """A node for each series, and the styles that they have now."""
        data, nodes, styles = frame.layout.plot_data(self.space), list[SceneNode](), {}
        for series, evaluator in zip(data.series, self._styles, strict=True):
            props: Properties = of_rows(evaluator(frame.state), inside.row)
            dash = dash_of(props.get(SeriesSpec.dash, ()), inside.zoom)
            width = max(props.get(SeriesSpec.stroke_width, self._width), 0.0) * inside.zoom
            style = styles[series] = SeriesStyle(rgba(props[SeriesSpec.stroke]), width, dash)
            builder = self._builder(series, frame.layout)
            clip = self._clip(data, series, inside, (DOT * width + 1) * builder.overhangs)
            nodes.append(
                self.group(frame, inside, series, builder.nodes(frame, inside, style), clip, "series")
            )
        return nodes, styles

    def over_axes(self, frame: FrameContext, inside: Transform, objects: list[SceneNode]) -> list[SceneNode]:
        own, styles = self.series_nodes(frame, inside)
        nodes = [*frame.earlier_series(self.entity, inside), *own, *objects]
        if legend := frame.layout.legend(self.space):
            listed = tuple(styles[series] for series in legend.series)
            memo, row, where = frame.memo, inside.row, (inside.viewport.window, inside.screen)
            parts = [*memo.get((self, "swatches", row), self._swatches, legend, listed, *where)]
            for entry, block in enumerate(legend.blocks(frame.state, row)):
                parts.append(memo.get((self, "entry", entry, row), self._name, legend, entry, block, *where))
            nodes.append(self.group(frame, inside, "legend", parts, name="legend", opacity=inside.reveal))
        return nodes

    def _builder(self, series: SeriesData, layout: SceneLayout) -> SeriesBuilder:
        if series not in self._builders:
            self._builders[series] = series_builder(
                series, layout.midway_viewport(self.space).scale, self._width
            )
        return self._builders[series]

    def _clip(self, data: PlotData, series: SeriesData, transform: Transform, overhang: float) -> Box:
        """The window, with room for a dot on its edge at each side that the data do not cross."""
        viewport, box, clip = transform.viewport, series.box, list(transform.window)
        scrolls = data.window is not None and self.space.written_range(0) is None
        for axis, ends in enumerate((viewport.x, viewport.y)):
            slack = 1e-6 * abs(ends[1] - ends[0])
            holds = (
                box[axis] >= min(ends) - slack and not series.dives[axis],
                box[axis + 2] <= max(ends) + slack or (scrolls and not axis),
            )
            first, second = holds if ends[0] < ends[1] else holds[::-1]
            clip[axis] -= overhang * first
            clip[axis + 2] += overhang * second
        return clip[0], clip[1], clip[2], clip[3]

    def _swatches(
        self, legend: Legend, styles: tuple[SeriesStyle, ...], window: Box, screen: Affine
    ) -> list[SceneNode]:
        """The legend but for its words."""
        box, em, nodes = legend.box(window), legend.em, list[SceneNode]()
        if not legend.above:
            card = outlines.rounded_rect(*size_of(box), em / 4, em / 4, 0.02 / screen.xx)
            middle = screen.after(Affine(dx=(box[0] + box[2]) / 2, dy=(box[1] + box[3]) / 2))
            edge = Pen(self._palette.grid, max(em / 16 * screen.xx, 1.0))
            nodes.append(PathNode(card, (*self._palette.paper[:3], 0.9), edge, middle))
        for series, style, (x, y) in zip(legend.series, styles, legend.arrangement.entries, strict=True):
            left, level = box[0] + x, box[1] + y
            corners = screen.point(left, level - em / 3), screen.point(left + SWATCH * em, level + em / 3)
            nodes += self._builders[series].swatch((*corners[0], *corners[1]), style)
        return nodes

    def _name(self, legend: Legend, entry: int, block: TextBlock, window: Box, screen: Affine) -> SceneNode:
        (left, top, _, _), (x, y) = legend.box(window), legend.arrangement.entries[entry]
        shrink = min(1.0, legend.max_width / max(block.width, 1e-9))  # a formula cannot be wrapped
        about = Affine(shrink, 0, 0, shrink, left + x + (SWATCH + GAP) * legend.em, top + y)
        colors = cluster_colors(self.entity, block, palette=self._palette)
        return placed(block, (0.0, 0.0), self._palette.ink, "left", screen.after(about), colors=colors)
