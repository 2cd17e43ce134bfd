"""The canvas, which rasterizes one frame after another and redraws only what has changed."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from animc.geometry.path import Box
from animc.raster import colors
from animc.raster.accumulation_cache import AccumulationCache
from animc.raster.backdrop import LayeredFrame
from animc.raster.bitmaps import Bitmaps
from animc.raster.byte_cache import ENTRY_BYTES, MEGABYTE
from animc.raster.damage import Damage, union
from animc.raster.layers import faded_layer
from animc.raster.long_strokes import LongStrokes
from animc.raster.pillow_bridge import PixelBox
from animc.raster.prefetch import prefetched_patches
from animc.raster.shapes import shape_bounds, shape_patches
from animc.raster.surface import Block, Patch, Surface, pixels_touched
from animc.raster.trails.rasterizer import TrailRasterizer
from animc.scenegraph.depth import DepthGroup
from animc.scenegraph.display_list import (
    Accumulation,
    Group,
    Instances,
    Item,
    Shape,
    Sprite,
    TrailStroke,
)

if TYPE_CHECKING:
    from animc.raster.growing_crowds import GrowingCrowds
    from animc.raster.instances import InstanceRasterizer

KEPT_BYTES = 20 * MEGABYTE  # of patches, for items that stay the same from frame to frame
_WORKING_BYTES = 16 * MEGABYTE

_Key = tuple[Item, PixelBox]


class Canvas:
    """Draws frames. What it caches between them changes the speed, never the pixels."""

    def __init__(self) -> None:
        # glibc keeps freed memory up to twice the largest block that was ever freed. Without this one, it
        # hands the arrays of each batch back to the system, and page faults take a quarter of the time.
        np.empty(_WORKING_BYTES, np.uint8)
        self._bitmaps = Bitmaps()
        self._strokes = LongStrokes()
        self._crowds: GrowingCrowds | None = None
        self._trails, self._accumulations = TrailRasterizer(), AccumulationCache()
        self._surface = self._backdrop = Surface.blank((0, 0, 1, 1))
        self._backdrop_key: object = None
        self._straight_backdrop: np.ndarray | None = None
        # The items of this frame and the last. One that is in both keeps its patches, with their bytes.
        self._seen: dict[_Key, tuple[list[Patch], int] | None] = {}
        self._seen_before = self._seen
        self._kept_bytes = 0
        self._prefetched: dict[_Key, list[Patch]] = {}
        self._damage = Damage()  # where the surface differs from the backdrop
        self._new_damage = Damage()  # of the draw that is under way
        self.changed: list[PixelBox] = []  # boxes around all that the last draw changed

    @cached_property
    def _instances(self) -> InstanceRasterizer:
        from animc.raster.instances import InstanceRasterizer

        return InstanceRasterizer(self._bitmaps, self._strokes)

    def _draw_crowd(self, item: Instances, target: Surface) -> bool:
        if self._crowds is None:
            from animc.raster.growing_crowds import GrowingCrowds

            self._crowds = GrowingCrowds(self._instances)
        return self._crowds.draw(item, target)

    def prefetch(self, frames: Sequence[LayeredFrame]) -> None:
        """Rasterizes the shapes and trails of the next frames in one batch, which is quicker."""
        leaves = dict.fromkeys(leaf for each in frames for leaf in _leaves(each.items, (0, 0, *each.size)))
        shapes = [
            (item, box) for item, box in leaves if isinstance(item, Shape) and not self._seen.get((item, box))
        ]
        self._prefetched = prefetched_patches(shapes, self._strokes)
        self._trails.prefetch([(item, box) for item, box in leaves if isinstance(item, TrailStroke)])

    def draw(self, frame: LayeredFrame) -> np.ndarray:
        """The (height, width, 4) uint8 frame, with straight alpha. The next draw may overwrite it."""
        width, height = frame.size
        if self._surface.box != (0, 0, width, height) or self._surface is self._backdrop:
            self._surface, self._backdrop = (Surface.blank((0, 0, width, height)) for _ in range(2))
        self._seen_before, self._seen = self._seen, {}
        self._kept_bytes = sum(kept[1] for kept in self._seen_before.values() if kept)

        self._accumulations.retain(frame.backdrop, frame.items)
        color = colors.premultiplied(np.array([frame.color], float))
        backdrop = frame.size, int(color[0]), frame.backdrop
        if backdrop != self._backdrop_key:
            self._backdrop_key = self._straight_backdrop = None
            self._backdrop.pixels[:] = color[0]
            self._draw(frame.backdrop, self._backdrop)
            self._backdrop_key, self._damage = backdrop, Damage(self._surface.box)
        pixels, before = self._surface.pixels, self._damage
        before.restore(self._surface, self._backdrop if frame.backdrop else color[0])
        self._damage = Damage(self._surface.box)  # all of it, should the drawing fail
        self._new_damage = Damage()
        self._draw(frame.items, self._surface)
        self._seen_before = {}
        self._trails.end_frame()
        if self._crowds:
            self._crowds.end_frame()

        if colors.alphas(color)[0] < 255:
            self._straighten(pixels)
        else:
            self._damage = self._new_damage
        self.changed = self._damage.changes_since(before)
        image = pixels.view(np.uint8).reshape(height, width, 4)
        image.flags.writeable = False  # the next frame builds on it
        return image

    def _straighten(self, pixels: np.ndarray) -> None:
        """Un-premultiplies a translucent frame. Most of it is bare backdrop, which is converted only once."""
        if self._straight_backdrop is None:
            self._straight_backdrop = self._backdrop.pixels.copy()
            colors.straighten(self._straight_backdrop)
        drawn_on = (pixels != self._backdrop.pixels).reshape(-1).nonzero()[0]
        words = pixels.reshape(-1)[drawn_on]
        colors.straighten(words)
        pixels[:] = self._straight_backdrop
        pixels.reshape(-1)[drawn_on] = words

    def _draw_once(self, items: Sequence[Item], surface: Surface) -> PixelBox | None:
        """Draws items without caching their patches, and returns a box around them."""
        seen, self._seen = self._seen, {}
        self._draw(items, surface)
        self._seen = seen
        return self._extent(items, surface.box)

    def _draw(self, items: Iterable[Item], surface: Surface) -> None:
        leaves = [(key, self._seen_before.get(key)) for key in _leaves(items, surface.box)]
        # Shapes are covered in batches, whatever lies between them, and pasted in their turn.
        uncached = (key for key, kept in leaves if not kept and key not in self._prefetched)
        shapes = shape_patches(
            ((item, box) for item, box in uncached if isinstance(item, Shape)), self._strokes
        )
        target = surface
        for key, kept in leaves:
            item, box = key
            if box != target.box:
                target = surface.window(box)
            if isinstance(item, Instances) and self._draw_crowd(item, target):
                if target.buffer is self._surface.buffer:
                    self._new_damage.add(key, Block(target.pixels, box), target)
            elif kept:
                for patch in kept[0]:
                    self._composite(key, patch, target)
                self._seen[key] = kept
            elif isinstance(item, TrailStroke):
                patch, identity, changed = self._trails.patch(item, box)
                self._composite(identity, patch, target)
                if target.buffer is self._surface.buffer:
                    self._new_damage.add_changed(changed)
            elif key in self._prefetched:
                self._seen[key] = self._composite_and_keep(key, self._prefetched[key], target)
            else:
                patches = next(shapes) if isinstance(item, Shape) else self._patches(item, box)
                self._seen[key] = self._composite_and_keep(key, patches, target)

    def _composite(self, identity: Hashable, patch: Patch, surface: Surface) -> None:
        patch.onto(surface)
        if surface.buffer is self._surface.buffer:
            self._new_damage.add(identity, patch, surface)

    def _composite_and_keep(
        self, key: _Key, patches: Iterable[Patch], surface: Surface
    ) -> tuple[list[Patch], int] | None:
        """Returns the patches and their size in bytes, if they are to be kept and there is room."""
        kept: list[Patch] = []
        nbytes, keep = 0, key in self._seen_before
        for patch in patches:
            self._composite(key, patch, surface)
            if keep:
                kept.append(patch)
                nbytes += patch.nbytes + ENTRY_BYTES
                keep = self._kept_bytes + nbytes <= KEPT_BYTES
        if not keep:
            return None
        self._kept_bytes += nbytes
        return kept, nbytes

    def _patches(
        self, item: Sprite | Instances | Group | Accumulation | DepthGroup, clip: PixelBox
    ) -> Iterable[Patch]:
        if isinstance(item, DepthGroup):
            from animc.raster.depth.rasterizer import depth_patches

            return depth_patches(item, clip)
        if isinstance(item, Sprite):
            from animc.raster.sprites import sprite_patches

            return sprite_patches(item, clip, self._bitmaps)
        if isinstance(item, Instances):
            return self._instances.patches(item, clip)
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
        return union(boxes) if boxes else None

    def _bounds(self, item: Item, clip: PixelBox) -> Box | None:
        if isinstance(item, Shape):
            return shape_bounds(item)
        if isinstance(item, Sprite):
            from animc.raster.sprites import sprite_bounds

            return sprite_bounds(item)
        if isinstance(item, Instances):
            return self._instances.bounds(item, clip)
        if isinstance(item, TrailStroke | Accumulation | DepthGroup):
            return clip
        box = _group_clip(item, clip)
        return self._extent(item.items, box) if box else None


def _leaves(items: Iterable[Item], clip: PixelBox) -> Iterator[_Key]:
    """Each item with the box that it is clipped to. Opaque groups are replaced by their contents."""
    for item in items:
        if not isinstance(item, Group):
            yield item, clip
        elif item.opacity > 0 and (box := _group_clip(item, clip)):
            if item.opacity >= 1:
                yield from _leaves(item.items, box)
            else:
                yield item, box


def _group_clip(group: Group, clip: PixelBox) -> PixelBox | None:
    """The part of `clip` inside the group's own clip, rounded to whole pixels."""
    if group.clip is None:
        return clip
    left, top, right, bottom = (
        math.floor(side + 0.5) if math.isfinite(side) else side for side in group.clip
    )
    return pixels_touched((left, top, right, bottom), clip)
