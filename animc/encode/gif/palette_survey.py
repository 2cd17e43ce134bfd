"""Colour histograms of sample frames: all colours, the flat ones, and those of gradients and photos."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from animc.encode.frame_changes import OPAQUE, PACKED, channels, runs

_MOST_RUNS = 60_000  # counted in one frame; more are sampled, which bounds time and memory
_FEWEST_FLAT_PIXELS = 24
_MOST_FLAT_COLORS = 1024  # looked for in one frame
_NEIGHBOURS = np.array(
    [r + (g << 8) + (b << 16) for r, g, b in product(range(-2, 3), repeat=3) if r or g or b]
)
_TILE = 16  # px
_FEWEST_SHADED_TILES = 6


@dataclass(frozen=True)
class Histogram:
    """Distinct opaque colours, packed and in rising order, with the number of pixels of each."""

    colors: np.ndarray
    counts: np.ndarray

    @classmethod
    def of_pixels(cls, pixels: np.ndarray) -> Histogram:
        pixels = pixels.ravel()
        starts, lengths = runs(pixels)
        if starts.size > _MOST_RUNS:
            stride = (starts.size // _MOST_RUNS + 1) | 1
            starts, lengths = starts[::stride], lengths[::stride] * stride
        colors = pixels[starts]
        return cls.of_counts(colors[colors >= OPAQUE], lengths[colors >= OPAQUE])

    @classmethod
    def of_counts(cls, colors: np.ndarray, counts: np.ndarray) -> Histogram:
        """Adds up the counts of colours that repeat."""
        pairs = np.sort((colors.astype(np.int64) & 0xFFFFFF) << 39 | counts)
        starts = np.flatnonzero(np.diff(pairs >> 39, prepend=-1))
        totals = np.add.reduceat(pairs & (1 << 39) - 1, starts)
        return cls((pairs[starts] >> 39).astype(PACKED) | OPAQUE, totals)

    def __add__(self, other: Histogram) -> Histogram:
        return self.of_counts(np.append(self.colors, other.colors), np.append(self.counts, other.counts))

    def peaks(self, other: Histogram) -> Histogram:
        """The colours of both, each with the greater of its counts."""
        colors = (self + other).colors
        return Histogram(colors, np.maximum(self.count(colors), other.count(colors)))

    def count(self, colors: np.ndarray) -> np.ndarray:
        """The number of pixels of each given colour."""
        if not self.colors.size:
            return np.zeros(colors.shape, np.int64)
        at = np.searchsorted(self.colors, colors).clip(max=self.colors.size - 1)
        return self.counts[at] * (self.colors[at] == colors)

    def only(self, chosen: np.ndarray) -> Histogram:
        return Histogram(self.colors[chosen], self.counts[chosen])

    def commonest(self, limit: int) -> np.ndarray:
        return self.colors[np.argsort(-self.counts, kind="stable")[:limit]]

    def stand_out(self, colors: np.ndarray) -> np.ndarray:
        """Which colours far outnumber those like them. A flat colour does; a gradient's band does not."""
        similar = self.count((colors[:, None] + _NEIGHBOURS).astype(PACKED)).sum(axis=1)
        return self.count(colors) >= 3 * similar


NO_COLORS = Histogram(np.zeros(0, PACKED), np.zeros(0, np.int64))


@dataclass(frozen=True)
class ColorSurvey:
    everything: Histogram
    flat: Histogram
    """Flat colours, each counted in the frame that has most of it."""
    shaded: Histogram
    """The colours found in gradients and photos."""

    @classmethod
    def of_frames(cls, frames: Iterable[np.ndarray]) -> ColorSurvey:
        everything = flat = shaded = NO_COLORS
        for pixels in frames:
            seen = Histogram.of_pixels(pixels)
            common = seen.only(seen.counts >= _FEWEST_FLAT_PIXELS).commonest(_MOST_FLAT_COLORS)
            common = common[seen.stand_out(common)]
            everything += seen
            flat = flat.peaks(Histogram.of_counts(common, seen.count(common)))
            shaded += shaded_colors(pixels)
        return cls(everything, flat, shaded)


def shaded_colors(pixels: np.ndarray) -> Histogram:
    """The colours of tiles that change gently, judged by the middle row and column of each."""
    rows, columns = pixels.shape[0] // _TILE, pixels.shape[1] // _TILE
    tiles = pixels[: rows * _TILE, : columns * _TILE].reshape(rows, _TILE, columns, _TILE).swapaxes(1, 2)
    crosses = np.stack([tiles[:, :, _TILE // 2], tiles[:, :, :, _TILE // 2]], axis=2)
    varied = (crosses != crosses[:, :, :1, :1]).any(axis=(2, 3))
    change = np.abs(np.diff(channels(crosses[varied]), axis=2)).reshape(-1, 2 * (_TILE - 1), 3)
    steps = np.maximum(np.maximum(change[..., 0], change[..., 1]), change[..., 2])
    gradient = steps.max(axis=1) <= 3
    photo = (np.count_nonzero(steps, axis=1) >= 27) & (steps.sum(axis=1) <= 8 * steps.shape[1])
    shaded = varied.copy()
    shaded[varied] = gradient | photo
    # A gentle tile among rough ones is a faint shape in a crowd, not part of a gradient.
    rough = np.pad(varied & ~shaded, 1)
    shaded &= ~(rough[:-2, 1:-1] | rough[2:, 1:-1] | rough[1:-1, :-2] | rough[1:-1, 2:])
    if np.count_nonzero(shaded) < _FEWEST_SHADED_TILES:
        return NO_COLORS
    return Histogram.of_pixels(tiles[shaded])
