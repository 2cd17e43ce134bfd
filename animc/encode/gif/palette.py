"""Colour quantization and dithering: chooses a palette, and finds the nearest entry for a colour.

All arithmetic is on whole numbers (exact even where numpy holds them as floats), so every machine agrees.
Errors are squared distances in 8-bit RGB.
"""

from __future__ import annotations

import numpy as np

from animc.encode.frame_changes import OPAQUE, PACKED, channels
from animc.encode.gif.palette_survey import ColorSurvey, Histogram

_MOST_POINTS = 12_000  # colours clustered; more are pooled with their neighbours first
_REFINEMENTS = 4
_BATCH = 512  # colours compared with the palette at once, to stay in the processor's cache
_INVISIBLE_STEP = 12  # between two bands: 2 levels in each channel
_WHOLE_SHARE = 16
# A 2 x 2 pattern hides bands nearly as well as a larger one, and compresses far better.
_THRESHOLDS = np.array([[3, 9], [12, 6]], np.uint8)


class GifPalette:
    """At most 255 packed colours. Those that mostly serve gradients and photos may be mixed by dithering."""

    def __init__(self, colors: np.ndarray, dithered: ColorSurvey | None = None) -> None:
        self.colors = colors
        self._rgb = channels(colors)
        # Per channel and level, the error to each entry, capped so that three add up within 16 bits.
        squares = np.square(np.arange(256)).clip(max=0xFFFF // 3).astype(np.uint16)
        self._errors = squares[np.abs(np.arange(256)[:, None] - self._rgb.T[:, None, :])].copy()
        self._mixable = np.zeros(len(colors), bool)
        if dithered is not None and dithered.shaded.colors.size:
            self._mixable = 4 * self._uses(dithered.shaded) > self._uses(dithered.everything)
        self.dithers = bool(self._mixable.any())

    def _uses(self, histogram: Histogram) -> np.ndarray:
        points, weights = _pooled(histogram)
        return np.bincount(self.nearest(points)[0], weights, len(self.colors))

    def nearest(self, rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each (r, g, b) row, the index of the nearest entry and the error."""
        best = np.empty(len(rgb), np.int32)
        for start in range(0, len(rgb), _BATCH):
            red, green, blue = rgb[start : start + _BATCH].T
            errors = self._errors[0].take(red, axis=0)
            errors += self._errors[1].take(green, axis=0)
            errors += self._errors[2].take(blue, axis=0)
            best[start : start + _BATCH] = errors.argmin(axis=1)
        red, green, blue = np.square(rgb - self._rgb.take(best, axis=0)).T
        return best, red + green + blue

    def mix(self, rgb: np.ndarray, nearest: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each colour, two entries on either side of it and the second one's share in sixteenths.

        Where mixing is not `wanted` or would not help, the first is the nearest and the share is 0.
        """
        partner, share = nearest.copy(), np.zeros_like(nearest)
        offset = rgb - self._rgb[nearest]
        waiting = np.flatnonzero(wanted & self._mixable[nearest])
        for reach in (1, 3, 7):
            beyond = self.nearest((rgb[waiting] + reach * offset[waiting]).clip(0, 255))[0]
            partner[waiting] = beyond
            waiting = waiting[beyond == nearest[waiting]]
        step = self._rgb[partner] - self._rgb[nearest]
        length = (step * step).sum(axis=1)
        mixed = self._mixable[partner] & (length > _INVISIBLE_STEP)
        along = (offset * step).sum(axis=1)[mixed]
        share[mixed] = ((_WHOLE_SHARE * along + length[mixed] // 2) // length[mixed]).clip(0, _WHOLE_SHARE)
        swap = mixed & (partner < nearest)  # keeps the pattern in step where the nearer of a pair changes
        first, second = np.where(swap, partner, nearest), np.where(swap, nearest, partner)
        return first, second, np.where(swap, _WHOLE_SHARE - share, share)


def dither_thresholds(height: int, width: int) -> np.ndarray:
    """A pixel takes a mix's second entry where its share exceeds this. Fixed in place, it never crawls."""
    return np.tile(_THRESHOLDS, (height // 2 + 1, width // 2 + 1))[:height, :width].copy()


def choose_colors(wanted: Histogram, pinned: np.ndarray, limit: int) -> np.ndarray:
    """The pinned colours, then those that serve `wanted` best, up to `limit` in all."""
    others = wanted.only(~np.isin(wanted.colors, pinned))
    if len(pinned) + len(others.colors) <= limit:
        return np.append(pinned, others.colors)
    if not len(pinned):
        pinned = others.commonest(1)
    # The last eighth of a palette would make the file larger for a gain that nobody can see.
    limit -= (limit - len(pinned)) // 8
    points, weights = _pooled(others)
    centres = _spread_centres(points, weights, pinned, limit)
    for _ in range(_REFINEMENTS):
        owner = GifPalette(_pack(centres)).nearest(points)[0]
        means, mass = _means(points, weights, owner, len(centres))
        moves = (mass > 0) & (np.arange(len(centres)) >= len(pinned))
        centres[moves] = means[moves]
    return _pack(centres)


def _spread_centres(points: np.ndarray, weights: np.ndarray, pinned: np.ndarray, limit: int) -> np.ndarray:
    """Adds one centre after another, each at the worst point of the cluster with the most error."""
    centres = list(channels(pinned))
    owner, error = GifPalette(pinned).nearest(points)
    owner = owner.astype(np.intp)
    red, green, blue = points.T.copy()
    cost = (weights * error).astype(np.float64)
    while len(centres) < limit and cost.any():
        members = np.flatnonzero(owner == np.bincount(owner, cost).argmax())
        centre = points[members[cost[members].argmax()]]
        distance = np.square(red - centre[0]) + np.square(green - centre[1]) + np.square(blue - centre[2])
        won = np.flatnonzero(distance < error)
        owner[won], error[won], cost[won] = len(centres), distance[won], weights[won] * distance[won]
        centres.append(centre)
    return np.array(centres)


def _pooled(histogram: Histogram) -> tuple[np.ndarray, np.ndarray]:
    """At most _MOST_POINTS weighted (r, g, b) rows that stand for the histogram."""
    points, weights = channels(histogram.colors), histogram.counts
    if len(points) <= _MOST_POINTS:
        return points, weights
    for mask in (0xFEFEFE, 0xFCFCFC, 0xF8F8F8, 0xF0F0F0):
        cells = np.sort(histogram.colors & mask)
        cells = cells[np.append(True, cells[1:] != cells[:-1])]
        if len(cells) <= _MOST_POINTS:
            break
    return _means(points, weights, np.searchsorted(cells, histogram.colors & mask), len(cells))


def _means(
    points: np.ndarray, weights: np.ndarray, group: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's rounded mean and total weight."""
    mass = np.bincount(group, weights, size).astype(np.int64)
    sums = np.stack([np.bincount(group, weights * channel, size) for channel in points.T], axis=1)
    means = (sums.astype(np.int64) + mass[:, None] // 2) // mass[:, None].clip(min=1)
    return means.astype(np.int32), mass


def _pack(rgb: np.ndarray) -> np.ndarray:
    return (rgb[:, 0] | rgb[:, 1] << 8 | rgb[:, 2] << 16).astype(PACKED) | OPAQUE
