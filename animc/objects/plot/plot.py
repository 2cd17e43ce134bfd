"""The painter of plots: series under the plot's objects, and the legend over them."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING

from animc.bind.entity import Entity
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.series_data import PlotData, SeriesData
from animc.evaluate.text_templates import placed
from animc.expr.values import Color, color_of
from animc.frame.builder import Sketch, faded
from animc.geometry import outlines
from animc.geometry.path import Affine, Box
from animc.layout.legend import GAP, SWATCH, Legend
from animc.layout.pinned_text import objects_in
from animc.layout.scene_layout import SceneLayout
from animc.objects.containers.panel import StagePainter
from animc.objects.plot.series import DOT, SeriesDrawing, SeriesStyle, drawing_for
from animc.scenegraph.display_list import Item, Pen, Shape
from animc.scenegraph.paints import dash_of, rgba
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import size_of
from animc.schema.annotations import CurveSpec

if TYPE_CHECKING:
    from animc.text.layout import TextBlock

_LINE_WIDTH = 1.2  # as a share of the theme's stroke width, so that data stand out from what is around


class PlotPainter(StagePainter):
    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        assert entity.inside
        self._space, self._palette = entity.inside, entity.inside.palette.get()
        self._width = _LINE_WIDTH * entity.binding.theme.get().stroke_width
        self._drawings: dict[SeriesData, SeriesDrawing] = {}

        # Series take the accents in turn, but for those of other series and of curves.
        bounds = entity.parts.get("series", ())
        curves = [one for one in objects_in(entity) if isinstance(one.spec, CurveSpec)]
        paints = [one.values.get(key) for one in (*bounds, *curves) for key in ("fill", "stroke")]
        taken = {tuple(c.constant for c in paint.channels) for paint in paints if isinstance(paint, Color)}
        accents = cycle([one for one in self._palette.accents if one not in taken] or self._palette.accents)
        self._looks = []
        for bound in bounds:
            values = {
                key: bound.values[key] for key in ("stroke", "stroke_width", "dash") if key in bound.values
            }
            if "stroke" not in values:
                values["stroke"] = color_of(entity.graph, next(accents))
            self._looks.append(Evaluator(values, entity.copies))

    def inside(self, sketch: Sketch, place: Transform, objects: list[Item]) -> list[Item]:
        layout, state = sketch.moment.layout, sketch.moment.state
        chart, items, looks = layout.chart(self._space), [], {}
        for series, readout in zip(chart.series, self._looks, strict=True):
            values = of_rows(readout(state), place.row)
            dash = dash_of(values.get("dash", ()), place.zoom)
            width = max(values.get("stroke_width", self._width), 0.0) * place.zoom
            look = looks[series] = SeriesStyle(rgba(values["stroke"]), width, dash)
            drawing = self._drawing(series, layout)
            clip = self._clip(chart, series, place, (DOT * width + 1) * drawing.overhangs)
            items += self.clipped(series, drawing.items(state, place, look), clip, place)
        items += objects
        if legend := layout.legend(self._space):
            listed = tuple(looks[series] for series in legend.series)
            blocks, frame = legend.blocks(state, place.row), (place.viewport.window, place.screen)
            key = self.kept.get(("key", place.row), self._key, legend, listed, *frame)
            for entry, block in enumerate(blocks):
                key = [*key, self.kept.get((entry, place.row), self._name, legend, entry, block, *frame)]
            items += faded(key, place.reveal)
        return items

    def _drawing(self, series: SeriesData, layout: SceneLayout) -> SeriesDrawing:
        if series not in self._drawings:
            self._drawings[series] = drawing_for(
                series, layout.usual_viewport(self._space).scale, self._width
            )
        return self._drawings[series]

    def _clip(self, chart: PlotData, series: SeriesData, place: Transform, overhang: float) -> Box:
        """The window, with room for a dot on its edge at each side that the data do not cross."""
        viewport, box, clip = place.viewport, series.box, list(place.on_screen(place.viewport.window))
        scrolls = chart.window is not None and self._space.written_range(0) is None
        for axis, ends in enumerate((viewport.x, viewport.y)):
            slack = 1e-6 * abs(ends[1] - ends[0])
            holds = (
                box[axis] >= min(ends) - slack,
                box[axis + 2] <= max(ends) + slack or (scrolls and not axis),
            )
            first, second = holds if ends[0] < ends[1] else holds[::-1]
            clip[axis] -= overhang * first
            clip[axis + 2] += overhang * second
        return clip[0], clip[1], clip[2], clip[3]

    def _key(self, legend: Legend, looks: tuple[SeriesStyle, ...], window: Box, screen: Affine) -> list[Item]:
        """The legend but for its words."""
        box, em, items = legend.box(window), legend.em, list[Item]()
        if not legend.above:
            card = outlines.rounded_rect(*size_of(box), em / 4, em / 4, 0.02 / screen.xx)
            middle = screen.after(Affine(dx=(box[0] + box[2]) / 2, dy=(box[1] + box[3]) / 2))
            edge = Pen(self._palette.grid, max(em / 16 * screen.xx, 1.0))
            items.append(Shape(card.transformed(middle), (*self._palette.paper[:3], 0.9), edge))
        for series, look, (x, y) in zip(legend.series, looks, legend.arrangement.entries, strict=True):
            left, level = box[0] + x, box[1] + y
            corners = screen.point(left, level - em / 3), screen.point(left + SWATCH * em, level + em / 3)
            items += self._drawings[series].swatch((*corners[0], *corners[1]), look)
        return items

    def _name(self, legend: Legend, entry: int, block: TextBlock, window: Box, screen: Affine) -> Item:
        (left, top, _, _), (x, y) = legend.box(window), legend.arrangement.entries[entry]
        shrink = min(1.0, legend.max_width / max(block.width, 1e-9))  # a formula cannot be wrapped
        about = Affine(shrink, 0, 0, shrink, left + x + (SWATCH + GAP) * legend.em, top + y)
        return placed(block, (0.0, 0.0), self._palette.ink, "left", screen.after(about))
