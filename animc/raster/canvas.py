"""Draws pictures into frames."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from animc.display import Crowd, Group, Item, Picture, Pile, Shape, Sprite, Trace
from animc.geometry.path import Box
from animc.raster import colors, damage
from animc.raster.bitmaps import Bitmaps
from animc.raster.cache import ENTRY_BYTES, MEGABYTE
from animc.raster.crowds import Crowds
from animc.raster.layers import faded_layer
from animc.raster.long_strokes import LongStrokes
from animc.raster.piles import Piles
from animc.raster.pillow_bridge import PixelBox
from animc.raster.shapes import shape_bounds, shape_patches
from animc.raster.sprites import sprite_bounds, sprite_patches
from animc.raster.surface import Patch, Surface, pixels_touched
from animc.raster.traces import Traces

KEPT_BYTES = 20 * MEGABYTE  # of patches, for items that stay the same from frame to frame

_Key = tuple[Item, PixelBox]


class Canvas:
    """Draws one frame after another. What it keeps in between changes the speed, never the pixels."""

    def __init__(self) -> None:
        self._bitmaps = Bitmaps()
        self._strokes = LongStrokes()
        self._crowds = Crowds(self._bitmaps, self._strokes)
        self._traces, self._piles = Traces(), Piles(self._draw_once)
        self._frame = self._backdrop = Surface.blank((0, 0, 1, 1))
        self._backdrop_shows: object = None
        self._straight_backdrop: np.ndarray | None = None
        # The items of this frame and the last. One that turns up twice running keeps its patches.
        self._seen: dict[_Key, tuple[list[Patch], int] | None] = {}
        self._seen_before = self._seen
        self._kept_bytes = 0
        self._drawn_on: list[PixelBox] = []  # where the frame differs from the backdrop
        self._pasted: list[PixelBox] = []
        self.changed: list[PixelBox] = []  # boxes around all that the last draw changed

    def draw(self, picture: Picture) -> np.ndarray:
        """The (height, width, 4) uint8 frame, with straight alpha. The next draw may overwrite it."""
        width, height = picture.size
        if self._frame.box != (0, 0, width, height) or self._frame is self._backdrop:
            self._frame, self._backdrop = (Surface.blank((0, 0, width, height)) for _ in range(2))
        self._seen_before, self._seen = self._seen, {}
        self._kept_bytes = sum(kept[1] for kept in self._seen_before.values() if kept)

        color = colors.premultiplied(np.array([picture.color], float))
        backdrop = picture.size, int(color[0]), picture.backdrop
        if backdrop != self._backdrop_shows:
            self._backdrop_shows = self._straight_backdrop = None
            self._backdrop.pixels[:] = color[0]
            self._draw(picture.backdrop, self._backdrop)
            self._backdrop_shows, self._drawn_on = backdrop, [self._frame.box]
        pixels, before = self._frame.pixels, self._drawn_on
        for left, top, right, bottom in before:
            area = slice(top, bottom), slice(left, right)
            pixels[area] = self._backdrop.pixels[area] if picture.backdrop else color[0]  # half the traffic
        self._drawn_on, self._pasted = [self._frame.box], []  # all of it, should the drawing fail midway
        self._draw(picture.items, self._frame)
        self._seen_before = {}
        self._traces.end_frame()

        if colors.alphas(color)[0] < 255:
            self._straighten(pixels)
        else:
            self._drawn_on = damage.gathered(self._pasted)
        self.changed = damage.gathered(before + self._drawn_on)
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
        leaves = [
            (item, target, self._seen_before.get((item, target.box)))
            for item, target in _leaves(items, surface)
        ]
        # Shapes are covered in batches, whatever lies between them, and pasted in their turn.
        fresh = ((item, target.box) for item, target, kept in leaves if isinstance(item, Shape) and not kept)
        shapes = shape_patches(fresh, self._strokes)
        for item, target, kept in leaves:
            key = item, target.box
            if kept:
                for patch in kept[0]:
                    self._lay(patch, target)
                self._seen[key] = kept
            else:
                patches = next(shapes) if isinstance(item, Shape) else self._patches(item, target.box)
                self._seen[key] = self._paste(patches, target, keep=key in self._seen_before)

    def _lay(self, patch: Patch, surface: Surface) -> None:
        patch.onto(surface)
        if surface.buffer is self._frame.buffer and (box := pixels_touched(patch.box, surface.box)):
            self._pasted.append(box)

    def _paste(
        self, patches: Iterable[Patch], surface: Surface, keep: bool
    ) -> tuple[list[Patch], int] | None:
        """Returns the patches and their size in bytes, if they are to be kept and there is room."""
        kept: list[Patch] = []
        nbytes = 0
        for patch in patches:
            self._lay(patch, surface)
            if keep:
                kept.append(patch)
                nbytes += patch.nbytes + ENTRY_BYTES
                keep = self._kept_bytes + nbytes <= KEPT_BYTES
        if not keep:
            return None
        self._kept_bytes += nbytes
        return kept, nbytes

    def _patches(self, item: Sprite | Crowd | Group | Trace | Pile, clip: PixelBox) -> Iterable[Patch]:
        if isinstance(item, Sprite):
            return sprite_patches(item, clip, self._bitmaps)
        if isinstance(item, Crowd):
            return self._crowds.patches(item, clip)
        if isinstance(item, Trace):
            return [self._traces.patch(item, clip)]
        if isinstance(item, Pile):
            return self._piles.patches(item, clip)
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
        return damage.around(boxes) if boxes else None

    def _bounds(self, item: Item, clip: PixelBox) -> Box | None:
        if isinstance(item, Shape):
            return shape_bounds(item)
        if isinstance(item, Sprite):
            return sprite_bounds(item)
        if isinstance(item, Crowd):
            return self._crowds.bounds(item, clip)
        if isinstance(item, Trace | Pile):
            return clip
        box = _cut(item, clip)
        return self._extent(item.items, box) if box else None


def _leaves(items: Iterable[Item], surface: Surface) -> Iterator[tuple[Item, Surface]]:
    """Each item with the window that it is cut to. Of groups, only the translucent ones are left."""
    for item in items:
        if not isinstance(item, Group):
            yield item, surface
        elif item.opacity > 0 and (box := _cut(item, surface.box)):
            if item.opacity >= 1:
                yield from _leaves(item.items, surface.window(box))
            else:
                yield item, surface.window(box)


def _cut(group: Group, clip: PixelBox) -> PixelBox | None:
    if group.clip is None:
        return clip
    left, top, right, bottom = (
        math.floor(side + 0.5) if math.isfinite(side) else side for side in group.clip
    )
    return pixels_touched((left, top, right, bottom), clip)
