"""Splits a frame into a backdrop, which is drawn once for many frames, and the items that move over it."""

from __future__ import annotations

from typing import NamedTuple

from animc.color import Rgba
from animc.scenegraph.display_list import DisplayList, Item


class LayeredFrame(NamedTuple):
    """A display list whose items are split in two. Where the split falls never changes the pixels."""

    size: tuple[int, int]
    color: Rgba
    backdrop: tuple[Item, ...]
    items: tuple[Item, ...]


class BackdropFinder:
    """The backdrop is what has not changed since the frame before, from the bottom up."""

    def __init__(self) -> None:
        self._previous: tuple[Item, ...] = ()

    def split(self, frame: DisplayList) -> LayeredFrame:
        items, previous = frame.items, self._previous
        changes = (n for n, (new, old) in enumerate(zip(items, previous, strict=False)) if new is not old)
        same, self._previous = next(changes, min(len(items), len(previous))), items
        return LayeredFrame(frame.size, frame.color, items[:same], items[same:])
