"""Fragments: what one face, stroke or ball has in one pixel."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.raster.depth.ordering import Planes


class DepthFragments(NamedTuple):
    """The outline of a stroke or a ball is in its alpha. The depth is that in the middle of the pixel."""

    pixel: np.ndarray
    z: np.ndarray
    across: np.ndarray
    down: np.ndarray
    color: np.ndarray  # (4, n), premultiplied

    @staticmethod
    def joined(parts: Sequence[DepthFragments]) -> DepthFragments:
        if len(parts) == 1:
            return parts[0]
        return DepthFragments(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))

    @property
    def planes(self) -> Planes:
        return Planes(self.z, self.across, self.down)

    def take(self, index: np.ndarray) -> DepthFragments:
        return DepthFragments(*(each.take(index, axis=-1) for each in self))


class Marks(NamedTuple):
    """Fragments of strokes and dots. They face the viewer, and show over a face that they lie on."""

    pixel: np.ndarray
    # The nearest point of the stroke's middle line, or the middle of the dot.
    x: np.ndarray
    y: np.ndarray
    z: np.ndarray
    reach: np.ndarray  # px from there to the last pixel that it touches
    color: np.ndarray

    def take(self, index: np.ndarray) -> Marks:
        return Marks(*(each.take(index, axis=-1) for each in self))

    def fragments(self) -> DepthFragments:
        level = np.zeros(len(self.pixel))
        return DepthFragments(self.pixel, self.z, level, level, self.color)
