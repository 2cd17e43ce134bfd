"""Fades several things as a whole, by drawing them on a clear layer first."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from animc.raster import colors
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Scatter, Surface, Tile, worth_scattering


def flattened(patches: Iterable[Patch], box: PixelBox, opacity: int) -> Patch:
    layer = Surface.blank(box)
    for patch in patches:
        patch.onto(layer)
    return faded_layer(layer, opacity)


def faded_layer(layer: Surface, opacity: int) -> Patch:
    words = layer.pixels.reshape(-1)
    covered = words != 0
    if not worth_scattering(int(np.count_nonzero(covered)), len(words)):
        return Tile.of(colors.faded(words, opacity), layer.box)
    index = covered.nonzero()[0]
    rows = index // layer.stride
    x, y = index - rows * layer.stride + layer.box[0], rows + layer.box[1]
    return Scatter(colors.faded(words[index], opacity), x, y)
