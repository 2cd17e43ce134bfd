"""Caches the composited layers of an accumulation, so that a frame draws only its new ones."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from animc.raster import colors
from animc.raster.damage import union
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Surface, Tile
from animc.scenegraph.display_list import Accumulation, Group, Item

_BATCH = 32  # layers drawn at a time, and how far back a rewind can go before it starts again

Draw = Callable[[Sequence[Item], Surface], PixelBox | None]  # it returns a box around what it drew
Layers = tuple[tuple[Item, ...], ...]


@dataclass
class _Composite:
    """The first layers of an accumulation, composited on a surface."""

    surface: Surface
    layers: Layers = ()
    extent: PixelBox | None = None
    earlier: _Composite | None = None  # a checkpoint with fewer layers, for seeking backwards

    def is_prefix_of(self, layers: Layers) -> bool:
        return layers[: len(self.layers)] == self.layers

    def copy(self) -> _Composite:
        surface = Surface.blank(self.surface.box)
        if self.extent:
            surface.window(self.extent).pixels[:] = self.surface.window(self.extent).pixels
        return _Composite(surface, self.layers, self.extent)

    def extend_to(self, layers: Layers, draw: Draw) -> _Composite:
        for first in range(len(self.layers), len(layers), _BATCH):
            items = [item for layer in layers[first : first + _BATCH] for item in layer]
            if items and (box := draw(items, self.surface)):
                self.extent = union([self.extent or box, box])
        self.layers = layers
        return self


class AccumulationCache:
    """Identifies an accumulation by its bottom item. What a frame does not use is dropped."""

    def __init__(self) -> None:
        self._composites: dict[tuple[Item, PixelBox], _Composite] = {}

    def patches(self, accumulation: Accumulation, clip: PixelBox, draw: Draw) -> list[Patch]:
        """`draw` is not stored: that would be a reference cycle, and delay freeing the canvas's buffers."""
        layers = accumulation.layers
        if (bottom := _bottom_item(accumulation)) is None:
            return []
        key = bottom, clip
        composite = self._composites.pop(key, None)  # an error must not leave it half drawn
        if composite is None:
            composite = _Composite(Surface.blank(clip))
        elif not composite.is_prefix_of(layers):
            earlier = composite.earlier
            if earlier is None or not earlier.is_prefix_of(layers):
                earlier = _Composite(Surface.blank(clip)).extend_to(layers[:-_BATCH], draw)
            composite = earlier.copy()
            composite.earlier = earlier
        self._composites[key] = composite.extend_to(layers, draw)
        if composite.extent is None:
            return []
        words = composite.surface.window(composite.extent).pixels.flatten()
        level = int(colors.levels(np.array(accumulation.opacity)))
        return [Tile.of(words if level == 255 else colors.faded(words, level), composite.extent)]

    def retain(self, *item_lists: Iterable[Item]) -> None:
        """Drops all but the accumulations among these items."""
        if self._composites:
            bottom = {item for items in item_lists for item in _bottom_items(items)}
            self._composites = {
                key: composite for key, composite in self._composites.items() if key[0] in bottom
            }


def _bottom_item(accumulation: Accumulation) -> Item | None:
    return next((layer[0] for layer in accumulation.layers if layer), None)


def _bottom_items(items: Iterable[Item]) -> Iterator[Item | None]:
    for item in items:
        if isinstance(item, Group):
            yield from _bottom_items(item.items)
        elif isinstance(item, Accumulation):
            yield _bottom_item(item)
