"""Covers balls with fragments, and flat dots with marks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc.raster.depth.fragments import DepthFragments, Marks
from animc.raster.depth.ordering import least_of_group
from animc.raster.depth.scanning import FARTHEST, Band, Footprints, fractions, usable
from animc.scenegraph.depth import Balls
from animc.scenegraph.lighting import lit

_STEEPEST = 5.0  # px of depth for a px, where the rim turns away
_BALL_STEP = 1e-8  # px by which each lies nearer than the one before


class Discs:
    """The outlines of balls, in order."""

    def __init__(self, balls: Sequence[tuple[Balls, float, float]]) -> None:
        """Each comes with a factor on its alpha, and the px by which it is brought nearer."""
        all_balls, fades, leads = zip(*balls, strict=True)
        sizes = [len(each.radii) for each in all_balls]
        centers = np.concatenate([each.centers for each in all_balls], dtype=float).T
        radii = np.concatenate([each.radii for each in all_balls], dtype=float)
        colors = fractions(np.concatenate([each.colors for each in all_balls], dtype=float).T)
        colors[3] *= np.repeat(fades, sizes)
        kept = (usable(centers) & (radii > 0) & (radii < FARTHEST) & (colors[3] > 0)).nonzero()[0]
        self._x, self._y, z = centers.take(kept, axis=1)
        self._z = z - np.repeat(leads, sizes).take(kept) - _BALL_STEP * kept
        self._radius, self._colors = radii.take(kept), colors.take(kept, axis=1)
        # A disc within a pixel is drawn as wide as one, and fainter. A soft rim adds a twelfth to the square.
        square = self._radius * self._radius
        self._reach = reach = np.sqrt(np.maximum(square - 1 / 12, 0.25)) + 0.5
        self._colors[3] *= np.minimum(3 * square, 1)
        self.footprints = Footprints(
            self._x - reach, self._y - reach, self._x + reach, self._y + reach, 1.6 * reach
        )

    def marks(self, band: Band) -> Marks:
        """As flat dots. Each lies as near as the front of its ball, and so over a line that ends in it."""
        ball, pixel, _, _, cover = self._covered(band)
        color = self._colors.take(ball, axis=1)
        color[3] *= cover
        color[:3] *= color[3]
        x, y, z, reach = (each.take(ball) for each in (self._x, self._y, self._z - self._radius, self._reach))
        return Marks(pixel, x, y, z, reach, color)

    def fragments(self, band: Band) -> DepthFragments:
        """As shaded spheres."""
        ball, pixel, right, below, cover = self._covered(band)
        radius = self._radius.take(ball)
        height = np.sqrt(np.maximum(radius * radius - right * right - below * below, 0))
        z = self._z.take(ball) - height
        cover *= self._colors[3].take(ball)

        # In a crowd most is hidden, and need not be shaded.
        nearest = least_of_group(pixel, np.where(cover >= 1, z, np.inf), band.size)
        shown = (z < nearest + 2 * _STEEPEST).nonzero()[0]
        ball, pixel, right, below, cover, radius, height, z = (
            each.take(shown) for each in (ball, pixel, right, below, cover, radius, height, z)
        )

        color, distance = (
            self._colors.take(ball, axis=1),
            np.maximum(radius, np.sqrt(right * right + below * below)),
        )
        color[:3] = lit(color[:3], right / distance, below / distance, -height / distance)
        color[:3] *= cover
        color[3] = cover
        height = np.maximum(height, np.maximum(radius, 1) / _STEEPEST)
        return DepthFragments(pixel, z, right / height, below / height, color)

    def _covered(self, band: Band) -> tuple[np.ndarray, ...]:
        """For each pixel of each disc: the disc, the pixel, its offsets from the middle, and its share."""
        some = self.footprints.touching(band)
        ball, y = band.rows(self.footprints.top.take(some), self.footprints.bottom.take(some))
        ball = some.take(ball)
        middle, below, reach = self._x.take(ball), y + 0.5 - self._y.take(ball), self._reach.take(ball)
        half = np.sqrt(np.maximum(reach * reach - below * below, 0))
        row, x = band.columns(middle - half, middle + half)
        right, below = x + (0.5 - middle).take(row), below.take(row)
        cover = (reach.take(row) - np.sqrt(right * right + below * below)).clip(0, 1)
        return ball.take(row), band.pixel(x, y.take(row)), right, below, cover
