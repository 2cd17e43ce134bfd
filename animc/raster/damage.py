"""Damage tracking: where a frame differs from its backdrop, and from the frame before."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

import numpy as np

from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Scatter, Surface, pixels_touched, worth_scattering

_MOST_BOXES = 16  # more are not worth telling apart
_BOX_PIXELS = 20_000  # this many pixels take as long as the overhead of one more box
_MOST_SCATTERED = 200_000  # pixels, which take as long to restore one by one as a whole frame does


class Damage:
    """The patches drawn on one frame, from the bottom up.

    Patches of one identity have the same pixels in every frame. The identity None matches nothing.
    """

    def __init__(self, everywhere: PixelBox | None = None) -> None:
        self._boxes = [everywhere] if everywhere else []
        self._scattered: list[np.ndarray] = []  # indices into the frame's buffer
        self._room = _MOST_SCATTERED
        self._entries: list[tuple[Hashable, PixelBox]] = [(None, box) for box in self._boxes]

    def add(self, identity: Hashable, patch: Patch, surface: Surface) -> None:
        if box := pixels_touched(patch.box, surface.box):
            self._entries.append((identity, box))
            if isinstance(patch, Scatter) and self._worth_listing(len(patch.pixels), box):
                self._scattered.append(patch.indices(surface))
                self._room -= len(patch.pixels)
            else:
                self._boxes.append(box)

    def _worth_listing(self, count: int, box: PixelBox) -> bool:
        return count <= self._room and worth_scattering(count, _area(box))

    def add_changed(self, boxes: Iterable[PixelBox]) -> None:
        """Marks boxes as changed, in this frame and the next, though the identity of their patch is not."""
        self._entries += [(None, box) for box in boxes if _area(box)]

    def restore(self, frame: Surface, backdrop: Surface | np.uint32) -> None:
        """Erases the patches. A plain colour as the backdrop takes half the memory traffic of a surface."""
        for left, top, right, bottom in merged(self._boxes):
            area = slice(top, bottom), slice(left, right)
            frame.pixels[area] = backdrop.pixels[area] if isinstance(backdrop, Surface) else backdrop
        for indices in self._scattered:
            frame.buffer[indices] = (
                backdrop.buffer.take(indices) if isinstance(backdrop, Surface) else backdrop
            )

    def changes_since(self, before: Damage) -> list[PixelBox]:
        """Boxes around all that differs from an earlier frame."""
        both = before._entries, self._entries
        unchanged = ({identity for identity, _ in both[0]} & {identity for identity, _ in both[1]}) - {None}
        old, new = ([identity for identity, _ in entries if identity in unchanged] for entries in both)
        if old != new:  # their stacking order has changed
            unchanged = set()
        return merged(
            [box for entries in both for identity, box in entries if identity not in unchanged],
            2 * _MOST_BOXES,
        )


def union(boxes: Iterable[PixelBox]) -> PixelBox:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def merged(boxes: list[PixelBox], most: int = _MOST_BOXES) -> list[PixelBox]:
    """Boxes that cover those given. Two become one where that covers little more."""
    if len(boxes) > most:
        return [union(boxes)]
    result: list[PixelBox] = []
    for left, top, right, bottom in boxes:
        area = (right - left) * (bottom - top)
        for place, other in enumerate(result):
            both = min(left, other[0]), min(top, other[1]), max(right, other[2]), max(bottom, other[3])
            if _area(both) <= area + _area(other) + _BOX_PIXELS:
                result[place] = both
                break
        else:
            result.append((left, top, right, bottom))
    return result


def _area(box: PixelBox) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
