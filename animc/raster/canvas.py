"""Draws pictures into frames."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np

from animc.geometry.path import Box
from animc.raster import colors
from animc.raster.accumulation_cache import AccumulationCache
from animc.raster.backdrop import LayeredFrame
from animc.raster.bitmaps import Bitmaps
from animc.raster.byte_cache import ENTRY_BYTES, MEGABYTE
from animc.raster.damage import Damage, around
from animc.raster.instances import InstanceRasterizer
from animc.raster.layers import faded_layer
from animc.raster.long_strokes import LongStrokes
from animc.raster.pillow_bridge import PixelBox
from animc.raster.prefetch import foreseen_patches
from animc.raster.shapes import shape_bounds, shape_patches
from animc.raster.sprites import sprite_bounds, sprite_patches
from animc.raster.surface import Patch, Surface, pixels_touched
from animc.raster.trails import TrailRasterizer
from animc.scenegraph.display_list import (
    Accumulation,
    Group,
    Instances,
    Item,
    Shape,
    Sprite,
    TrailStroke,
)

KEPT_BYTES = 20 * MEGABYTE  # of patches, for items that stay the same from frame to frame

_Key = tuple[Item, PixelBox]


class Canvas:
    """Draws one frame after another. What it keeps in between changes the speed, never the pixels."""

    def __init__(self) -> None:
        self._bitmaps = Bitmaps()
        self._strokes = LongStrokes()
        self._crowds = InstanceRasterizer(self._bitmaps, self._strokes)
        self._traces, self._accumulations = TrailRasterizer(), AccumulationCache()
        self._frame = self._backdrop = Surface.blank((0, 0, 1, 1))
        self._backdrop_shows: object = None
        self._straight_backdrop: np.ndarray | None = None
        # The items of this frame and the last. One that turns up twice running keeps its patches.
        self._seen: dict[_Key, tuple[list[Patch], int] | None] = {}
        self._seen_before = self._seen
        self._kept_bytes = 0
        self._foreseen: dict[_Key, list[Patch]] = {}
        self._on_frame = Damage()  # where it differs from the backdrop
        self._laid = Damage()  # by the draw that is under way
        self.changed: list[PixelBox] = []  # boxes around all that the last draw changed

    def foresee(self, pictures: Sequence[LayeredFrame]) -> None:
        """Does some of the work for the pictures that come next, which is quicker done together."""
        leaves = dict.fromkeys(leaf for each in pictures for leaf in _leaves(each.items, (0, 0, *each.size)))
        shapes = [
            (item, box) for item, box in leaves if isinstance(item, Shape) and not self._seen.get((item, box))
        ]
        self._foreseen = foreseen_patches(shapes, self._strokes)
        self._traces.foresee([(item, box) for item, box in leaves if isinstance(item, TrailStroke)])

    def draw(self, picture: LayeredFrame) -> np.ndarray:
        """The (height, width, 4) uint8 frame, with straight alpha. The next draw may overwrite it."""
        width, height = picture.size
        if self._frame.box != (0, 0, width, height) or self._frame is self._backdrop:
            self._frame, self._backdrop = (Surface.blank((0, 0, width, height)) for _ in range(2))
        self._seen_before, self._seen = self._seen, {}
        self._kept_bytes = sum(kept[1] for kept in self._seen_before.values() if kept)

        self._accumulations.retain(picture.backdrop, picture.items)
        color = colors.premultiplied(np.array([picture.color], float))
        backdrop = picture.size, int(color[0]), picture.backdrop
        if backdrop != self._backdrop_shows:
            self._backdrop_shows = self._straight_backdrop = None
            self._backdrop.pixels[:] = color[0]
            self._draw(picture.backdrop, self._backdrop)
            self._backdrop_shows, self._on_frame = backdrop, Damage(self._frame.box)
        pixels, before = self._frame.pixels, self._on_frame
        before.wipe(self._frame, self._backdrop if picture.backdrop else color[0])
        self._on_frame, self._laid = Damage(self._frame.box), Damage()  # all of it, should the drawing fail
        self._draw(picture.items, self._frame)
        self._seen_before = {}
        self._traces.end_frame()

        if colors.alphas(color)[0] < 255:
            self._straighten(pixels)
        else:
            self._on_frame = self._laid
        self.changed = self._on_frame.changes_since(before)
        frame = pixels.view(np.uint8).reshape(height, width, 4)
        frame.flags.writeable = False  # the next frame builds on it
        return frame

    def _straighten(self, pixels: np.ndarray) -> None:
        """Most of a translucent frame is bare backdrop, which need be straightened only once."""
        if self._straight_backdrop is None:
            self._straight_backdrop = self._backdrop.pixels.copy()
            colors.straighten(self._straight_backdrop)
        drawn_on = (pixels != self._backdrop.pixels).reshape(-1).nonzero()[0]
        words = pixels.reshape(-1)[drawn_on]
        colors.straighten(words)
        pixels[:] = self._straight_backdrop
        pixels.reshape(-1)[drawn_on] = words

    def _draw_once(self, items: Sequence[Item], surface: Surface) -> PixelBox | None:
        """Draws items that will not be seen again, and returns a box around them."""
        seen, self._seen = self._seen, {}
        self._draw(items, surface)
        self._seen = seen
        return self._extent(items, surface.box)

    def _draw(self, items: Iterable[Item], surface: Surface) -> None:
        leaves = [(key, self._seen_before.get(key)) for key in _leaves(items, surface.box)]
        # Shapes are covered in batches, whatever lies between them, and pasted in their turn.
        fresh = (key for key, kept in leaves if not kept and key not in self._foreseen)
        shapes = shape_patches(((item, box) for item, box in fresh if isinstance(item, Shape)), self._strokes)
        target = surface
        for key, kept in leaves:
            item, box = key
            if box != target.box:
                target = surface.window(box)
            if kept:
                for patch in kept[0]:
                    self._lay(key, patch, target)
                self._seen[key] = kept
            elif isinstance(item, TrailStroke):
                patch, name, news = self._traces.patch(item, box)
                self._lay(name, patch, target)
                if target.buffer is self._frame.buffer:
                    self._laid.add_news(news)
            elif key in self._foreseen:
                self._seen[key] = self._paste(key, self._foreseen[key], target)
            else:
                patches = next(shapes) if isinstance(item, Shape) else self._patches(item, box)
                self._seen[key] = self._paste(key, patches, target)

    def _lay(self, name: Hashable, patch: Patch, surface: Surface) -> None:
        patch.onto(surface)
        if surface.buffer is self._frame.buffer:
            self._laid.add(name, patch, surface)

    def _paste(self, key: _Key, patches: Iterable[Patch], surface: Surface) -> tuple[list[Patch], int] | None:
        """Returns the patches and their size in bytes, if they are to be kept and there is room."""
        kept: list[Patch] = []
        nbytes, keep = 0, key in self._seen_before
        for patch in patches:
            self._lay(key, patch, surface)
            if keep:
                kept.append(patch)
                nbytes += patch.nbytes + ENTRY_BYTES
                keep = self._kept_bytes + nbytes <= KEPT_BYTES
        if not keep:
            return None
        self._kept_bytes += nbytes
        return kept, nbytes

    def _patches(self, item: Sprite | Instances | Group | Accumulation, clip: PixelBox) -> Iterable[Patch]:
        if isinstance(item, Sprite):
            return sprite_patches(item, clip, self._bitmaps)
        if isinstance(item, Instances):
            return self._crowds.patches(item, clip)
        if isinstance(item, Accumulation):
            return self._accumulations.patches(item, clip, self._draw_once)
        box = self._extent(item.items, clip)
        if box is None:
            return []
        layer = Surface.blank(box)
        self._draw(item.items, layer)
        return [faded_layer(layer, int(colors.levels(np.array(item.opacity))))]

    def _extent(self, items: Iterable[Item], clip: PixelBox) -> PixelBox | None:
        """A box within `clip` that holds all that the items draw there."""
        boxes = [
            box
            for item in items
            if (area := self._bounds(item, clip)) and (box := pixels_touched(area, clip))
        ]
        return around(boxes) if boxes else None

    def _bounds(self, item: Item, clip: PixelBox) -> Box | None:
        if isinstance(item, Shape):
            return shape_bounds(item)
        if isinstance(item, Sprite):
            return sprite_bounds(item)
        if isinstance(item, Instances):
            return self._crowds.bounds(item, clip)
        if isinstance(item, TrailStroke | Accumulation):
            return clip
        box = _cut(item, clip)
        return self._extent(item.items, box) if box else None


def _leaves(items: Iterable[Item], clip: PixelBox) -> Iterator[_Key]:
    """Each item with the box that it is cut to. Of groups, only the translucent ones are left."""
    for item in items:
        if not isinstance(item, Group):
            yield item, clip
        elif item.opacity > 0 and (box := _cut(item, clip)):
            if item.opacity >= 1:
                yield from _leaves(item.items, box)
            else:
                yield item, box


def _cut(group: Group, clip: PixelBox) -> PixelBox | None:
    if group.clip is None:
        return clip
    left, top, right, bottom = (
        math.floor(side + 0.5) if math.isfinite(side) else side for side in group.clip
    )
    return pixels_touched((left, top, right, bottom), clip)
