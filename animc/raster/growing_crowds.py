"""Redraws only what is new in a crowd that grows, such as the points of a measurement.

Such a crowd keeps the pixels that lay under it, and those that it made of them. Where the first are the
same in the next frame, so are the second.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from animc.raster.byte_cache import MEGABYTE
from animc.raster.instances import InstanceRasterizer
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Surface
from animc.scenegraph.display_list import Instances

_FEWEST = 100  # instances; fewer are quicker to draw again
_PATH_PIXELS, _TILE_PIXELS = 6000, 1000  # comparing and copying so many is quicker than one instance
_MOST_BYTES = 96 * MEGABYTE
_COLUMNS = "x", "y", "prototype", "size", "angle", "opacity", "fill", "stroke", "stroke_width"


@dataclass
class _Crowd:
    item: Instances
    surfaces: tuple[Surface, ...] = ()  # its clip before it was drawn, and after


class GrowingCrowds:
    def __init__(self, rasterizer: InstanceRasterizer) -> None:
        self._rasterizer = rasterizer
        self._crowds: dict[Hashable, _Crowd] = {}
        self._crowds_before = self._crowds.copy()

    def end_frame(self) -> None:
        self._crowds_before, self._crowds = self._crowds, {}

    def draw(self, item: Instances, surface: Surface) -> bool:
        """Draws the item if it has been growing, and tells whether it did."""
        saved = len(item.x) * (_TILE_PIXELS if item.snapped else _PATH_PIXELS)
        if len(item.x) < _FEWEST or saved < surface.pixels.size or item.groups is not None:
            return False
        key = item.prototypes, item.snapped, surface.box, item.x.item(0), item.y.item(0)
        old = self._crowds_before.pop(key, None)  # an error must not leave it half drawn
        crowd = _Crowd(item)
        if old and (old.surfaces or len(old.item.x) < len(item.x)) and _begins(item, old.item):
            held = sum(each.buffer.nbytes for one in self._crowds.values() for each in one.surfaces)
            reach = self._rasterizer.tiled_reach(item)
            if reach is not None and held + 2 * surface.pixels.nbytes <= _MOST_BYTES:
                crowd.surfaces = self._redraw(item, reach, old, surface)
        self._crowds[key] = crowd
        return bool(crowd.surfaces)

    def _redraw(self, item: Instances, reach: float, old: _Crowd, surface: Surface) -> tuple[Surface, ...]:
        """Returns the surfaces to keep, or none without drawing if too much is new beneath it."""
        clip, count = surface.box, len(old.item.x) if old.surfaces else 0
        before, after = old.surfaces or (Surface.blank(clip), Surface.blank(clip))
        if changed := _difference(before, surface):
            (left, top, right, bottom), x, y = changed, item.x[:count], item.y[:count]
            near = (x > left - reach) & (x < right + reach) & (y > top - reach) & (y < bottom + reach)
            if count == len(item.x) and 2 * np.count_nonzero(near) > count:
                return ()  # it stands still, so the canvas may keep its patches
            beneath = surface.window(changed).pixels
            before.window(changed).pixels[:] = after.window(changed).pixels[:] = beneath
            self._paste(item, near.nonzero()[0], clip, after.window(changed))
        self._paste(item, slice(count, None), clip, after)
        surface.pixels[:] = after.pixels
        return before, after

    def _paste(self, item: Instances, rows: np.ndarray | slice, clip: PixelBox, surface: Surface) -> None:
        part = replace(item, **{name: getattr(item, name)[rows] for name in _COLUMNS})
        for patch in self._rasterizer.patches(part, clip) if len(part.x) else ():
            patch.onto(surface)


def _begins(item: Instances, first: Instances) -> bool:
    """Whether the item's first instances are those of the other."""
    count = len(first.x)
    return item is first or all(
        np.array_equal(getattr(item, name)[:count], getattr(first, name)) for name in _COLUMNS
    )


def _difference(one: Surface, other: Surface) -> PixelBox | None:
    """The box around the pixels in which two surfaces of one box differ."""
    differs = one.pixels != other.pixels
    rows = differs.any(axis=1).nonzero()[0].tolist()
    if not rows:
        return None
    columns, (x, y, _, _) = differs[rows[0] : rows[-1] + 1].any(axis=0).nonzero()[0].tolist(), one.box
    return x + columns[0], y + rows[0], x + columns[-1] + 1, y + rows[-1] + 1
