"""Group opacity: patches are composited on a transparent layer, which is then faded as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from animc.raster import colors, pillow_bridge
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import ALWAYS_TILED, Patch, Scatter, Surface, Tile, worth_scattering


def flattened(patches: Iterable[Patch], box: PixelBox, opacity: int) -> Patch:
    """The patches as one, faded to a level."""
    layer = Surface.blank(box)
    for patch in patches:
        patch.onto(layer)
    return faded_layer(layer, opacity)


def faded_groups(
    groups: Iterable[list[Patch]], boxes: np.ndarray, opacities: np.ndarray, clip: PixelBox
) -> Iterator[Patch]:
    """Many groups of patches, each within its box and faded as a whole. Small ones are done in batches."""
    waiting: list[tuple[list[Any], PixelBox, int]] = []
    area = 0
    for patches, box, opacity in zip(groups, boxes.tolist(), opacities.tolist(), strict=True):
        if not patches:
            continue
        if tiled := all(type(patch) is Tile for patch in patches):
            _, lefts, tops, rights, bottoms = zip(*patches, strict=True)
            box = (
                max(min(lefts), clip[0]),
                max(min(tops), clip[1]),
                min(max(rights), clip[2]),
                min(max(bottoms), clip[3]),
            )
        if box[0] >= box[2] or box[1] >= box[3]:
            continue
        size = (box[2] - box[0]) * (box[3] - box[1])
        if tiled and size <= ALWAYS_TILED:
            waiting.append((patches, box, opacity))
            area += size
            if area < 4 * colors.BAND:
                continue
        yield from _faded_atlas(waiting, area)
        waiting, area = [], 0
        if not (tiled and size <= ALWAYS_TILED):
            yield flattened(patches, tuple(box), opacity)
    yield from _faded_atlas(waiting, area)


def _faded_atlas(groups: list[tuple[list[Tile], PixelBox, int]], area: int) -> Iterator[Tile]:
    """Composites the groups end to end in one buffer of `area` pixels, so that one call fades them all."""
    atlas, ends = np.zeros(area, np.uint32), [0]
    for tiles, (x, y, far_x, far_y), _ in groups:
        paste = pillow_bridge.paster(atlas, far_x - x, far_y - y, ends[-1], far_x - x)
        for source, left, top, right, bottom in tiles:
            paste(source, (left - x, top - y, right - x, bottom - y), source)
        ends.append(ends[-1] + (far_x - x) * (far_y - y))
    atlas = colors.faded(atlas, np.array([group[2] for group in groups], np.uint8).repeat(np.diff(ends)))
    for (_, box, _), start, stop in zip(groups, ends, ends[1:], strict=False):
        yield Tile.of(atlas[start:stop], box)


def faded_layer(layer: Surface, opacity: int) -> Patch:
    words = layer.pixels.reshape(-1)
    covered = words != 0
    if not worth_scattering(int(np.count_nonzero(covered)), len(words)):
        return Tile.of(colors.faded(words, opacity), layer.box)
    index = covered.nonzero()[0]
    rows = index // layer.stride
    x, y = index - rows * layer.stride + layer.box[0], rows + layer.box[1]
    return Scatter(colors.faded(words[index], opacity), x, y)
