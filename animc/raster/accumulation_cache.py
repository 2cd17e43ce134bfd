"""Keeps what has been drawn of a pile, so that a frame draws only its new layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from animc.raster import colors
from animc.raster.damage import around
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Surface, Tile
from animc.scenegraph.display_list import Accumulation, Item

_BATCH = 32  # layers drawn at a time, and how far back a rewind can go before it starts again

Draw = Callable[[Sequence[Item], Surface], PixelBox | None]  # it returns a box around what it drew


@dataclass
class _Heap:
    surface: Surface
    count: int = 0
    extent: PixelBox | None = None
    earlier: _Heap | None = None  # kept while going backwards

    def copy(self) -> _Heap:
        surface = Surface.blank(self.surface.box)
        if self.extent:
            surface.window(self.extent).pixels[:] = self.surface.window(self.extent).pixels
        return _Heap(surface, self.count, self.extent)


class AccumulationCache:
    def __init__(self) -> None:
        self._heaps: dict[object, _Heap] = {}  # by owner
        self._keys: dict[object, object] = {}

    def patches(self, pile: Accumulation, clip: PixelBox, draw: Draw) -> list[Patch]:
        """`draw` is not kept: it would tie a canvas to itself, and its frames would outlive their use."""
        heap = self._heaps.get(pile.owner)
        if heap is None or self._keys[pile.owner] != (pile.key, clip):
            heap = _Heap(Surface.blank(clip))
        elif heap.count > pile.count:
            earlier = heap.earlier
            if earlier is None or earlier.count > pile.count:
                earlier = _grown(_Heap(Surface.blank(clip)), pile, max(pile.count - _BATCH, 0), draw)
            heap = earlier.copy()
            heap.earlier = earlier
        self._heaps.pop(pile.owner, None)  # an error must not leave it half drawn
        self._heaps[pile.owner], self._keys[pile.owner] = (
            _grown(heap, pile, pile.count, draw),
            (pile.key, clip),
        )
        if heap.extent is None:
            return []
        words, level = (
            heap.surface.window(heap.extent).pixels.flatten(),
            int(colors.levels(np.array(pile.opacity))),
        )
        return [Tile.of(words if level == 255 else colors.faded(words, level), heap.extent)]


def _grown(heap: _Heap, pile: Accumulation, count: int, draw: Draw) -> _Heap:
    for first in range(heap.count, count, _BATCH):
        items = [item for number in range(first, min(first + _BATCH, count)) for item in pile.layer(number)]
        if items and (box := draw(items, heap.surface)):
            heap.extent = around([heap.extent or box, box])
    heap.count = count
    return heap
