"""Painters of what holds other objects: groups, panels and the scene itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from animc.bind.entity import Entity
from animc.compose.paints import paint
from animc.compose.place import Place
from animc.compose.sketch import Painter, Sketch
from animc.display import Group, Item, Shape, Sprite
from animc.geometry.path import Affine, Box, Path
from animc.scene.containers import Backdrop
from animc.signals.state import TIME


def box_path(box: Box) -> Path:
    left, top, right, bottom = box
    return Path.polygon(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]), simple=True)


class GroupPainter(Painter):
    live = True

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        return sketch.moment.draw_children(self.entity, sketch.place._replace(reveal=sketch.reveal))


class StagePainter(Painter):
    """A panel: its background, then its objects, cut to its window."""

    live = True

    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        self._background: tuple[object, list[Item]] = None, []
        self._clipped = Group(())

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        outer = sketch.outer
        assert self.entity.inside
        viewport = sketch.moment.layout.enter(self.entity.inside, sketch.moment.state, outer.row)
        left, top = outer.viewport.area[:2]
        place = Place.inside(viewport, outer.screen.after(Affine(dx=left, dy=top)), outer.row)
        return self.contents(sketch, place._replace(reveal=sketch.reveal))

    def contents(self, sketch: Sketch, place: Place, clip: bool = True) -> list[Item]:
        """`place` is the stage's inside."""
        items = sketch.moment.draw_children(self.entity, place)
        if clip:
            box = place.on_screen(place.viewport.window)
            if (self._clipped.items, self._clipped.clip) != (tuple(items), box):
                self._clipped = Group(tuple(items), clip=box)
            items = [self._clipped]
        return [*self.background(sketch, place), *items]

    def background(self, sketch: Sketch, place: Place) -> list[Item]:
        written, box = self.entity.spec.background, place.on_screen(place.viewport.area)
        is_image = isinstance(written, Backdrop)
        look: Any = (
            written.image.bitmap_at(sketch.moment.state[TIME])
            if is_image
            else sketch.values.get("background")
        )
        if self._background[0] != (look, box):
            if is_image:
                items: list[Item] = [Group((Sprite(look, _covering(written.image.size, box)),), clip=box)]
            else:
                path, (across, down) = box_path(box), place.directions
                turned = Affine(
                    across, 0, 0, down
                )  # so that a gradient's angle turns as all others in the view
                fill = paint(look, turned.points(path.points), turned)
                items = [Shape(path, fill)] if fill else []
            self._background = (look, box), items
        return self._background[1]


def _covering(size: tuple[int, int], box: Box) -> Affine:
    left, top, right, bottom = box
    scale = max((right - left) / size[0], (bottom - top) / size[1])
    return Affine(
        scale, 0, 0, scale, (left + right - scale * size[0]) / 2, (top + bottom - scale * size[1]) / 2
    )
