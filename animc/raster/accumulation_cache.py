"""Keeps what has been drawn of an accumulation, so that a frame draws only its new layers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from animc.raster import colors
from animc.raster.damage import around
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Surface, Tile
from animc.scenegraph.display_list import Accumulation, Group, Item

_BATCH = 32  # layers drawn at a time, and how far back a rewind can go before it starts again

Draw = Callable[[Sequence[Item], Surface], PixelBox | None]  # it returns a box around what it drew


Layers = tuple[tuple[Item, ...], ...]


@dataclass
class _Composite:
    """Some layers, drawn."""

    surface: Surface
    layers: Layers = ()
    extent: PixelBox | None = None
    earlier: _Composite | None = None  # kept while going backwards

    def begins(self, layers: Layers) -> bool:
        return layers[: len(self.layers)] == self.layers

    def copy(self) -> _Composite:
        surface = Surface.blank(self.surface.box)
        if self.extent:
            surface.window(self.extent).pixels[:] = self.surface.window(self.extent).pixels
        return _Composite(surface, self.layers, self.extent)

    def grown(self, layers: Layers, draw: Draw) -> _Composite:
        for first in range(len(self.layers), len(layers), _BATCH):
            items = [item for layer in layers[first : first + _BATCH] for item in layer]
            if items and (box := draw(items, self.surface)):
                self.extent = around([self.extent or box, box])
        self.layers = layers
        return self


class AccumulationCache:
    """An accumulation is known again by its lowest item. What a frame does not use is dropped."""

    def __init__(self) -> None:
        self._known: dict[tuple[Item, PixelBox], _Composite] = {}

    def patches(self, accumulation: Accumulation, clip: PixelBox, draw: Draw) -> list[Patch]:
        """`draw` is not kept: it would tie a canvas to itself, and its frames would outlive their use."""
        layers = accumulation.layers
        if (lowest := _lowest(accumulation)) is None:
            return []
        key = lowest, clip
        known = self._known.pop(key, None)  # an error must not leave it half drawn
        if known is None:
            known = _Composite(Surface.blank(clip))
        elif not known.begins(layers):
            earlier = known.earlier
            if earlier is None or not earlier.begins(layers):
                earlier = _Composite(Surface.blank(clip)).grown(layers[:-_BATCH], draw)
            known = earlier.copy()
            known.earlier = earlier
        self._known[key] = known.grown(layers, draw)
        if known.extent is None:
            return []
        words = known.surface.window(known.extent).pixels.flatten()
        level = int(colors.levels(np.array(accumulation.opacity)))
        return [Tile.of(words if level == 255 else colors.faded(words, level), known.extent)]

    def retain(self, *layers: Iterable[Item]) -> None:
        """Drops all but the accumulations among these items."""
        if self._known:
            lowest = {item for layer in layers for item in _lowest_items(layer)}
            self._known = {key: known for key, known in self._known.items() if key[0] in lowest}


def _lowest(accumulation: Accumulation) -> Item | None:
    return next((layer[0] for layer in accumulation.layers if layer), None)


def _lowest_items(items: Iterable[Item]) -> Iterator[Item | None]:
    for item in items:
        if isinstance(item, Group):
            yield from _lowest_items(item.items)
        elif isinstance(item, Accumulation):
            yield _lowest(item)
