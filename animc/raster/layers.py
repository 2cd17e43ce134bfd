"""Fades several things as a whole, by drawing them on a clear layer first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from animc.raster import colors, pillow_bridge
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import ALWAYS_TILED, Patch, Scatter, Surface, Tile, worth_scattering


def flattened(patches: Iterable[Patch], box: PixelBox, opacity: int) -> Patch:
    layer = Surface.blank(box)
    for patch in patches:
        patch.onto(layer)
    return faded_layer(layer, opacity)


def each_faded(
    bundles: Iterable[list[Patch]], boxes: np.ndarray, opacities: np.ndarray, clip: PixelBox
) -> Iterator[Patch]:
    """Many bundles of patches, each within its box and faded as a whole. Small ones share a sheet."""
    waiting: list[tuple[list[Any], PixelBox, int]] = []
    area = 0
    for patches, box, opacity in zip(bundles, boxes.tolist(), opacities.tolist(), strict=True):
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
        yield from _faded_sheet(waiting, area)
        waiting, area = [], 0
        if not (tiled and size <= ALWAYS_TILED):
            yield flattened(patches, tuple(box), opacity)
    yield from _faded_sheet(waiting, area)


def _faded_sheet(bundles: list[tuple[list[Tile], PixelBox, int]], area: int) -> Iterator[Tile]:
    sheet, ends = np.zeros(area, np.uint32), [0]
    for tiles, (x, y, far_x, far_y), _ in bundles:
        paste = pillow_bridge.paster(sheet, far_x - x, far_y - y, ends[-1], far_x - x)
        for source, left, top, right, bottom in tiles:
            paste(source, (left - x, top - y, right - x, bottom - y), source)
        ends.append(ends[-1] + (far_x - x) * (far_y - y))
    sheet = colors.faded(sheet, np.array([bundle[2] for bundle in bundles], np.uint8).repeat(np.diff(ends)))
    for (_, box, _), start, stop in zip(bundles, ends, ends[1:], strict=False):
        yield Tile.of(sheet[start:stop], box)


def faded_layer(layer: Surface, opacity: int) -> Patch:
    words = layer.pixels.reshape(-1)
    covered = words != 0
    if not worth_scattering(int(np.count_nonzero(covered)), len(words)):
        return Tile.of(colors.faded(words, opacity), layer.box)
    index = covered.nonzero()[0]
    rows = index // layer.stride
    x, y = index - rows * layer.stride + layer.box[0], rows + layer.box[1]
    return Scatter(colors.faded(words[index], opacity), x, y)
