"""Prefetching: rasterizes the small shapes of several frames in one batch.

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
_FEW_SEGMENTS = 512
_MOST_BYTES = 4 * MEGABYTE


def is_small(items: Iterable[Item]) -> bool:
    """Whether a frame's items are few and small enough to be worth holding for a batch with later frames."""
    waiting, count = list(items), 0
    while waiting and count <= _FEW_ITEMS:
        item, count = waiting.pop(), count + 1
        if isinstance(item, Group):
            waiting += item.items
        elif isinstance(item, TrailStroke):
            # Under a moving camera, the whole of the older part is one new batch in each frame.
            if any(len(segments.width) > _FEW_SEGMENTS for segments in item.segments[-2:]):
                return False
        elif not isinstance(item, Shape):
            return False
    return not waiting


def prefetched_patches(
    shapes: list[tuple[Shape, PixelBox]], strokes: LongStrokes
) -> dict[tuple[Item, PixelBox], list[Patch]]:
    """The patches of as many of the shapes as there is room for."""
    prefetched: dict[tuple[Item, PixelBox], list[Patch]] = {}
    room = _MOST_BYTES
    for key, patches in zip(shapes, shape_patches(shapes, strokes), strict=True):
        prefetched[key] = patches
        room -= sum(patch.nbytes for patch in patches)
        if room < 0:
            break
    return prefetched
