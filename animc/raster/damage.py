"""The parts of a frame that have been drawn on, as a few boxes."""

from __future__ import annotations

from collections.abc import Iterable

from animc.raster.pillow_bridge import PixelBox

_MOST_BOXES = 16  # more are not worth telling apart


def around(boxes: Iterable[PixelBox]) -> PixelBox:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def gathered(boxes: list[PixelBox]) -> list[PixelBox]:
    """Boxes that cover those given. Two become one where that covers little more."""
    if len(boxes) > _MOST_BOXES:
        return [around(boxes)]
    result: list[PixelBox] = []
    for box in boxes:
        for place, other in enumerate(result):
            if _area(both := around((box, other))) <= _area(box) + _area(other):
                result[place] = both
                break
        else:
            result.append(box)
    return result


def _area(box: PixelBox) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
