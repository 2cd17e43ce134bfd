"""The painter of `text`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from animc.bind.entity import Entity
from animc.evaluate.properties import Evaluator, GradientValue, of_rows
from animc.evaluate.text_choices import nodes_in
from animc.evaluate.text_templates import TextFiller, anchored
from animc.expr.values import nodes_of
from animc.frame.builder import ReadingPainter, Sketch
from animc.geometry import outlines
from animc.geometry.path import Affine, Box, Path
from animc.layout.pinned_text import MARGIN
from animc.scenegraph.display_list import Item, Paint, Pen, Shape
from animc.scenegraph.paints import dash_of, paint
from animc.scenegraph.transform import Transform, tolerance
from animc.scenegraph.viewport import Size
from animc.schema.objects import ANCHORS, BODY_KEYS

if TYPE_CHECKING:
    from animc.text.layout import TextBlock


_PADDING = 0.5, 0.3  # em beside and above the text in a box
_CORNER = 0.3  # em
_FADING_IN = 3  # characters at a time, while text is revealed


class LabelPainter(ReadingPainter):
    def __init__(self, entity: Entity) -> None:
        box = entity.part("box")
        box_values = dict(box.values) if box else {}
        nodes = [node for value in box_values.values() for node in nodes_of(value)]
        super().__init__(entity, [*nodes, *nodes_in(entity.binding, entity.values["text"])])
        self._lettering = TextFiller(entity.binding, entity.copies)
        self._box = Evaluator(box_values, entity.copies) if box else None
        self._pin = _pin(entity)

    def read(self, sketch: Sketch) -> Any:
        moment, row = sketch.moment, sketch.place.row
        self._lettering.steady_in(moment.composer.run)
        box = None
        if self._box:
            box = of_rows(self._box(moment.state, moment.pose(self.entity).opacity > 0), row)
        return self._lettering.pieces(sketch.values["text"], moment.state, row), box

    def draw(self, sketch: Sketch, reading: Any) -> Iterable[Item]:
        (pieces, box), values, spec = reading, sketch.values, self.entity.spec
        size, px = values["font_size"], sketch.place.px
        if size <= 0 or not pieces:
            return ()
        pad_x, pad_y = (0.0, 0.0) if box is None else (box.get("padding", share * size) for share in _PADDING)
        anchor = ANCHORS[self._pin or spec.anchor]
        room = self._room(sketch) if self._pin or spec.has("area") else None
        place = sketch.place if room is None else _unmoved(sketch)
        affine = place.upright.after(Affine(px, 0, 0, px))

        widths = [values["max_width"] / px] if "max_width" in values else []
        widths += [_longest_in(room, affine) - 2 * pad_x] if room else []
        block = self._lettering.lay_out(
            values["text"],
            pieces,
            size=size,
            bold=spec.bold,
            font=spec.font,
            align=spec.align or {0.0: "auto", 0.5: "center", 1.0: "right"}[anchor[0]],
            max_width=max(min(widths), size) if widths else None,
        )
        width, height = block.width + 2 * pad_x, block.height + 2 * pad_y
        if room:
            affine = _fitted(affine, (width, height), room, anchor)
        else:
            affine = affine.after(Affine(dx=(0.5 - anchor[0]) * width, dy=(0.5 - anchor[1]) * height))
        behind = [] if box is None else self._boxed(sketch, box, (width, height), affine)
        return [*behind, *_written(sketch, block, affine.after(anchored(block)))]

    def _room(self, sketch: Sketch) -> Box:
        """What pinned text must stay inside, in output px."""
        place, viewport = sketch.outer, sketch.outer.viewport
        if "area" in sketch.values:
            left, top, width, height = sketch.values["area"]
            left, top = left + viewport.area[0], top + viewport.area[1]
            return place.on_screen((left, top, left + width, top + height))
        assert self._pin
        headings, stage = sketch.moment.layout.headings, self.entity.space.stage
        (across, down), (left, top, right, bottom) = ANCHORS[self._pin], viewport.area
        bottom -= headings.foot(stage)
        if down == 0.5:  # in the middle of the axes, or in the column that they leave
            top, bottom = viewport.window[1], min(viewport.window[3], bottom)
            column = None if across == 0.5 else headings.column(stage, int(across))
            if column is None:
                left, right = viewport.window[::2]
        margin = min(MARGIN * self.entity.binding.theme.get().unit, min(right - left, bottom - top) / 16)
        if down == 0.5 and column:
            left, right = (right - column - margin, right) if across else (left, left + column + margin)
        return place.on_screen((left + margin, top + margin, right - margin, bottom - margin))

    def _boxed(self, sketch: Sketch, box: dict[str, Any], size: Size, affine: Affine) -> list[Item]:
        palette, unit = self.entity.space.palette.get(), self.entity.binding.theme.get().unit
        corner = box.get("corner", _CORNER * sketch.values["font_size"])
        path, zoom = outlines.rounded_rect(*size, corner, corner, tolerance(affine)), affine.zoom
        dash = dash_of(sketch.values.get("dash", ()), zoom)
        bordered = "fill" not in box or "stroke_width" in box or sketch.values.get("dash")
        border = box.get("stroke", palette.muted if bordered else None)
        fill, stroke = (
            _paint(sketch, look, path, affine) for look in (box.get("fill", palette.paper), border)
        )
        width = box.get("stroke_width", 1.5 * unit) * zoom
        pen = Pen(stroke, width, "sharp", dash) if stroke and width > 0 else None
        return [Shape(path.transformed(affine), fill, pen, min(1.0, 5 * sketch.reveal))]


def _pin(label: Entity) -> str | None:
    """Where it is pinned. Text with no place at all would be cut off by the corner of a pixel screen."""
    spec = label.spec
    if isinstance(spec.area, str):
        return spec.area
    unplaced = not any(map(spec.has, ("at", "area", "anchor", "trail", *BODY_KEYS)))
    return "center" if unplaced and label.space.in_pixels and label.parent is label.space.stage else None


def _unmoved(sketch: Sketch) -> Transform:
    """Pinned text has its own rotation and scale, but not those of the groups around it."""
    outer = Transform.inside(sketch.outer.viewport, sketch.outer.screen)
    return outer.moved((0.0, 0.0), sketch.values["rotation"], sketch.values["scale"])


def _longest_in(room: Box, affine: Affine) -> float:
    """The longest line of text that fits, however it is turned."""
    sides = (room[2] - room[0], affine.xx), (room[3] - room[1], affine.yx)
    return min(side / abs(step) for side, step in sides if step)


def _fitted(affine: Affine, size: Size, room: Box, anchor: tuple[float, float]) -> Affine:
    """Puts a rectangle about the origin at that side of the room, and shrinks it if it must."""
    xx, xy, yx, yy, _, _ = affine
    width, height = abs(xx) * size[0] + abs(xy) * size[1], abs(yx) * size[0] + abs(yy) * size[1]
    across, down = max(room[2] - room[0], 0.0), max(room[3] - room[1], 0.0)
    k = min(1.0, across / max(width, 1e-9), down / max(height, 1e-9))
    x = room[0] + anchor[0] * (across - k * width) + k * width / 2
    y = room[1] + anchor[1] * (down - k * height) + k * height / 2
    return Affine(k * xx, k * xy, k * yx, k * yy, x, y)


def _paint(sketch: Sketch, look: Any, path: Path, affine: Affine) -> Paint | None:
    """Text has y down, but a gradient's angle turns as all others in the view."""
    if not isinstance(look, GradientValue):
        return paint(look, path.points, affine)
    across, down = sketch.place.directions
    return paint(look, path.points * (across, down), affine.after(Affine(across, 0, 0, down)))


def _written(sketch: Sketch, block: TextBlock, affine: Affine) -> list[Item]:
    """The letters, over their halo."""
    zoom, values = affine.zoom, sketch.values
    whole = block.path(zoom)
    fill, stroke = (_paint(sketch, values.get(key), whole, affine) for key in ("fill", "stroke"))
    parts = [(whole, 1.0)] if sketch.reveal >= 1 else _revealed(block.clusters(zoom), sketch.reveal)
    parts = [(path.transformed(affine), opacity) for path, opacity in parts if len(path.points)]
    items: list[Item] = []
    if stroke and values["stroke_width"] > 0:  # the letters hide the inner half of a halo
        pen = Pen(stroke, values["stroke_width"] * zoom * (2 if fill else 1))
        items += [Shape(path, None, pen, opacity) for path, opacity in parts]
    return items + [Shape(path, fill, None, opacity) for path, opacity in parts if fill]


def _revealed(clusters: list[Path], reveal: float) -> list[tuple[Path, float]]:
    front = reveal * (len(clusters) + _FADING_IN - 1)
    done = max(0, math.floor(front) - _FADING_IN + 1)
    fading = range(done, min(len(clusters), math.ceil(front)))
    return [(Path.joined(clusters[:done]), 1.0), *((clusters[n], (front - n) / _FADING_IN) for n in fading)]
