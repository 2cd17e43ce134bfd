"""Covers the small things of several frames in one go.

For a frame with a few shapes and a trail, nearly all the time goes into calling numpy, not into its loops.
"""

from __future__ import annotations

from collections.abc import Iterable

from animc.raster.byte_cache import MEGABYTE
from animc.raster.long_strokes import LongStrokes
from animc.raster.pillow_bridge import PixelBox
from animc.raster.shapes import shape_patches
from animc.raster.surface import Patch
from animc.scenegraph.display_list import Group, Item, Shape, TrailStroke

_FEW_ITEMS = 32  # more fill a batch by themselves
_FEW_STREAKS = 512
_MOST_BYTES = 4 * MEGABYTE


def is_light(items: Iterable[Item]) -> bool:
    """Whether they are few and small enough to be worth holding until the next frames are known."""
    waiting, count = list(items), 0
    while waiting and count <= _FEW_ITEMS:
        item, count = waiting.pop(), count + 1
        if isinstance(item, Group):
            waiting += item.items
        elif isinstance(item, TrailStroke):
            # Under a moving camera, all that is settled comes anew as one piece.
            if any(len(streaks.width) > _FEW_STREAKS for streaks in item.segments[-2:]):
                return False
        elif not isinstance(item, Shape):
            return False
    return not waiting


def foreseen_patches(
    shapes: list[tuple[Shape, PixelBox]], strokes: LongStrokes
) -> dict[tuple[Item, PixelBox], list[Patch]]:
    """The patches of as many of the shapes as there is room for."""
    foreseen: dict[tuple[Item, PixelBox], list[Patch]] = {}
    room = _MOST_BYTES
    for key, patches in zip(shapes, shape_patches(shapes, strokes), strict=True):
        foreseen[key] = patches
        room -= sum(patch.nbytes for patch in patches)
        if room < 0:
            break
    return foreseen
