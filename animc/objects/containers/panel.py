"""Painters of what holds other objects: groups, panels and the scene itself."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any

from animc.bind.entity import Entity
from animc.expr.state import TIME
from animc.frame.builder import Painter, Sketch, faded
from animc.geometry.clipping import grown
from animc.geometry.measure import leading_part
from animc.geometry.path import Affine, Box, Path
from animc.objects.plot.axes import AxesDrawing
from animc.scenegraph.display_list import Bitmap, Group, Item, Pen, Shape, Sprite
from animc.scenegraph.memo import Kept
from animc.scenegraph.paints import paint
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import centered, size_of
from animc.schema.containers import BackgroundImageSpec

_AXES_BY = 0.3  # the share of a panel's reveal in which its axes fade in


class GroupPainter(Painter):
    live = True

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        return sketch.moment.draw_children(self.entity, sketch.place._replace(reveal=sketch.reveal))


class StagePainter(Painter):
    """A panel: its background and axes, then its objects, cut to its window, and its border."""

    live = True

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        self._axes: AxesDrawing | None = None
        self.kept = Kept()
        self._resizes = bool(entity.inside and any(side.varies for side in entity.inside.size))
        # What is placed by `area` may lie beside the axes.
        self._on_screen = {
            child: any(one.inside or one.spec.has("area") for one in child.family())
            for child in entity.children
        }

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        outer = sketch.outer
        assert self.entity.inside
        viewport = sketch.moment.layout.enter(self.entity.inside, sketch.moment.state, outer.row)
        left, top = outer.viewport.area[:2]
        place = Transform.inside(viewport, outer.screen.after(Affine(dx=left, dy=top)), outer.row)
        if min(size_of(viewport.area)) < 1:
            return []
        items = self.contents(sketch, place._replace(reveal=sketch.reveal))
        # Axes do not fit an area that is just opening.
        return self.clipped("all", items, place.on_screen(viewport.area), place) if self._resizes else items

    def contents(self, sketch: Sketch, place: Transform, clip: bool = True) -> list[Item]:
        """`place` is the stage's inside."""
        moment, viewport, items = sketch.moment, place.viewport, list[Item]()
        for run, (on_screen, children) in enumerate(
            groupby(moment.children(self.entity), self._on_screen.get)
        ):
            drawn = [item for child in children for item in moment.draw(child, place)]
            box = place.on_screen(viewport.area if on_screen else viewport.window)
            items += self.clipped(run, drawn, box, place) if clip else drawn
        axes = faded(self.axes(sketch, place), min(1.0, place.reveal / _AXES_BY))
        return [
            *self.background(sketch, place),
            *axes,
            *self.inside(sketch, place, items),
            *self.border(sketch, place),
        ]

    def inside(self, sketch: Sketch, place: Transform, objects: list[Item]) -> list[Item]:
        """All that lies over the axes."""
        return objects

    def clipped(self, name: object, items: list[Item], box: Box, place: Transform) -> list[Item]:
        return [self.kept.get((name, place.row), Group, tuple(items), 1.0, box)] if items else []

    def axes(self, sketch: Sketch, place: Transform) -> list[Item]:
        assert self.entity.inside
        if self._axes is None and (rulers := sketch.moment.layout.framing(self.entity.inside).rulers):
            self._axes = AxesDrawing(rulers, sketch.moment.composer.run)
        return self._axes.items(sketch.moment.state, place) if self._axes else []

    def border(self, sketch: Sketch, place: Transform) -> list[Item]:
        """A panel's `stroke`, just inside its area."""
        if "stroke" not in sketch.values:
            return []
        half = sketch.values["stroke_width"] * place.zoom / 2
        box = grown(place.on_screen(place.viewport.area), -half)
        stroke = paint(sketch.values["stroke"], Path.boxes(box).points, Affine())
        pen = replace(sketch, place=place).pen(stroke, "sharp")
        return [self.kept.get(("border", place.row), _border, box, pen, place.reveal)] if pen else []

    def background(self, sketch: Sketch, place: Transform) -> list[Item]:
        written, box = self.entity.spec.background, place.on_screen(place.viewport.area)
        name = "background", place.row
        if isinstance(written, BackgroundImageSpec):
            bitmap = written.image.bitmap_at(sketch.moment.state[TIME])
            return self.kept.get(name, _covered, box, bitmap, written.image.size)
        return self.kept.get(name, _filled, box, sketch.values.get("background"), place.directions)


def _covered(box: Box, bitmap: Bitmap, size: tuple[int, int]) -> list[Item]:
    return [Group((Sprite(bitmap, centered(size, box, covering=True)),), clip=box)]


def _filled(box: Box, look: Any, directions: tuple[float, float]) -> list[Item]:
    """A gradient's angle turns as all others in the view."""
    path, turned = Path.boxes(box), Affine(directions[0], 0, 0, directions[1])
    fill = paint(look, turned.points(path.points), turned)
    return [Shape(path, fill)] if fill else []


def _border(box: Box, pen: Pen, reveal: float) -> Item:
    return Shape(leading_part(Path.boxes(box), reveal) if reveal < 1 else Path.boxes(box), None, pen)
