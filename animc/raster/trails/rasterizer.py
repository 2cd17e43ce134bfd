"""Rasterizes trails by each pixel's distance from their segments.

A *fragment* is one segment's alpha at one pixel. A pixel shows only its strongest fragment, so that joints
and crossings are no darker than the rest.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from animc.raster import colors
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Scatter, Tile
from animc.raster.trails.fragments import SIDE_BITS, Fragments, SegmentScan
from animc.raster.trails.plane import TrailPlane, worth_a_plane
from animc.scenegraph.display_list import Segments, TrailStroke

_MOST_FRAGMENTS = 1 << 21  # fragments gathered before the weaker ones are dropped
# A fragment is one integer. From the top bit down: its batch, y, x, level and segment number. So a sort
# brings the fragments of a pixel together, with the strongest last.
_LEVEL_BITS = 8
_MOST_PREFETCHED = 1 << 18  # px; it also keeps the fields of a fragment within 63 bits


class _Pixels(NamedTuple):
    """A sparse image."""

    place: np.ndarray  # y and x as one number, ascending
    words: np.ndarray

    def under(self, later: _Pixels) -> _Pixels:
        """The two merged. Where both have a pixel, the greater alpha wins, and of equals the later."""
        words, index, new = self._compare(later)
        return _Pixels(np.insert(self.place, index, new.place), np.insert(words, index, new.words))

    def scattered_under(self, later: _Pixels) -> Scatter:
        """As `under`, but quicker, as a patch need not be sorted."""
        words, _, new = self._compare(later)
        merged = _Pixels(np.concatenate([self.place, new.place]), np.concatenate([words, new.words]))
        return merged.scattered()

    def scattered(self) -> Scatter:
        return Scatter(self.words, self.place & ((1 << SIDE_BITS) - 1), self.place >> SIDE_BITS)

    def _compare(self, later: _Pixels) -> tuple[np.ndarray, np.ndarray, _Pixels]:
        """The winning words at its own places; where to insert the pixels that it lacks; and those."""
        index = self.place.searchsorted(later.place)
        if not len(self.place):
            return self.words, index, later
        nearest = np.minimum(index, len(self.place) - 1)
        new = self.place[nearest] != later.place
        stronger = ~new & (colors.alphas(later.words) >= colors.alphas(self.words)[nearest])
        words = self.words.copy()
        words[index[stronger]] = later.words[stronger]
        return words, index[new], _Pixels(later.place[new], later.words[new])


_NO_PIXELS = _Pixels(np.empty(0, np.int32), np.empty(0, np.uint32))


class _Prefix(NamedTuple):
    """All batches of a trail but the newest, rasterized. The next frame mostly starts with the same ones."""

    segments: tuple[Segments, ...]
    pixels: _Pixels
    identity: object  # the same for as long as the trail only grows


class TrailPatch(NamedTuple):
    patch: Scatter | Tile
    identity: Hashable
    changed: list[PixelBox]  # two frames' patches of one identity differ only in the boxes of either


class TrailRasterizer:
    def __init__(self) -> None:
        self._prefixes: dict[object, _Prefix] = {}
        self._prefixes_before = self._prefixes.copy()
        self._prefetched: dict[tuple[TrailStroke, PixelBox], _Pixels] = {}

    def prefetch(self, trails: list[tuple[TrailStroke, PixelBox]]) -> None:
        """Rasterizes the newest batches of these trails together, where that takes little memory."""
        alike: dict[tuple[tuple[float, ...], PixelBox], list[TrailStroke]] = {}
        for trail, clip in trails:
            alike.setdefault((trail.dash, clip), []).append(trail)
        self._prefetched = {}
        room: float = _MOST_PREFETCHED
        for (dash, clip), group in alike.items():
            segments = _joined([trail.segments[-1] for trail in group])
            if (room := room - _area_bound(segments)) > 0:
                counts = [len(trail.segments[-1].width) for trail in group]
                rasterized = _rasterize_batches(SegmentScan(segments, dash, clip), counts)
                self._prefetched.update(zip([(trail, clip) for trail in group], rasterized, strict=True))

    def end_frame(self) -> None:
        self._prefixes_before, self._prefixes = self._prefixes, {}

    def patch(self, trail: TrailStroke, clip: PixelBox) -> TrailPatch:
        done, pixels, identity = _Prefix((), _NO_PIXELS, object())
        added = []
        older = trail.segments[:-1]
        if older:
            key = older[0], trail.dash, clip
            known = self._prefixes_before.pop(key, None)
            if known and older[: len(known.segments)] == known.segments:
                done, pixels, identity = known
            for segments in older[len(done) :]:
                pixels = pixels.under(more := _rasterize(SegmentScan(segments, trail.dash, clip), clip))
                added.append(more.scattered().box)
            self._prefixes[key] = _Prefix(older, pixels, identity)
        level = 255 if trail.opacity >= 1 else int(colors.levels(np.array(trail.opacity)))
        if not (newest := self._prefetched.get((trail, clip))):
            scan = SegmentScan(trail.segments[-1], trail.dash, clip)
            plane = TrailPlane(scan, clip) if not older and worth_a_plane(scan, clip) else None
            if plane and (tile := plane.tile(level)):
                return TrailPatch(tile, identity, [])
            newest = _of_plane(plane) if plane else _rasterize(scan, clip)
        patch = pixels.scattered_under(newest) if len(pixels.place) else newest.scattered()
        if level < 255:
            patch = patch._replace(pixels=colors.faded(patch.pixels, level))
        return TrailPatch(patch, (identity, level), [*added, newest.scattered().box] if older else [])


def _joined(batches: list[Segments]) -> Segments:
    x, y, alpha, travelled = np.concatenate([(s.x, s.y, s.alpha, s.travelled) for s in batches], axis=2)
    color, width = np.concatenate([s.color for s in batches]), np.concatenate([s.width for s in batches])
    return Segments(x, y, alpha, travelled, color, width)


@np.errstate(all="ignore")
def _area_bound(segments: Segments) -> float:
    """An upper bound on the pixels that the segments cover. It may be NaN."""
    side = np.abs(segments.width) + 2
    return float(
        ((np.abs(segments.x[1] - segments.x[0]) + np.abs(segments.y[1] - segments.y[0]) + side) * side).sum()
    )


def _rasterize(scan: SegmentScan, clip: PixelBox) -> _Pixels:
    if worth_a_plane(scan, clip):
        return _of_plane(TrailPlane(scan, clip))
    return _rasterize_batches(scan, [len(scan.words)])[0]


def _of_plane(plane: TrailPlane) -> _Pixels:
    places, words = zip(*((y << SIDE_BITS | x, words) for x, y, words in plane.covered()), strict=True)
    return _Pixels(np.concatenate(places), np.concatenate(words))


def _rasterize_batches(scan: SegmentScan, counts: list[int]) -> list[_Pixels]:
    """The pixels of each batch. The batches lie end to end, with `counts` segments in each."""
    number_bits = len(scan.words).bit_length()
    place_shift = number_bits + _LEVEL_BITS
    firsts = np.arange(len(counts) + 1) << (place_shift + 2 * SIDE_BITS)
    labels = firsts[:-1].repeat(counts) + np.arange(len(scan.words))
    found, waiting = [np.empty(0, np.int64)], 0
    for fragments in scan.fragments():
        found.append(_sort_keys(fragments, labels, number_bits))
        waiting += len(found[-1])
        if waiting > _MOST_FRAGMENTS:
            found, waiting = [_max_per_pixel(found, place_shift)], 0
    keys = _max_per_pixel(found, place_shift)
    words = colors.faded(scan.words.take(keys & ((1 << number_bits) - 1)), keys >> number_bits & 255)
    place = (keys >> place_shift & ((1 << 2 * SIDE_BITS) - 1)).astype(np.int32)
    return [
        _Pixels(place[start:stop], words[start:stop]) for start, stop in pairwise(keys.searchsorted(firsts))
    ]


def _sort_keys(fragments: Fragments, labels: np.ndarray, number_bits: int) -> np.ndarray:
    """`labels` hold each segment's batch and number."""
    number, steep, column, top, level = fragments
    across = SIDE_BITS * steep
    place = (top + np.arange(len(level), dtype=np.int32)[:, None]) << (SIDE_BITS - across) | column << across
    keys = (place.astype(np.int64) << _LEVEL_BITS | level) << number_bits | labels[number]
    return keys.take((level > 0).reshape(-1).nonzero()[0])


def _max_per_pixel(found: list[np.ndarray], place_shift: int) -> np.ndarray:
    keys = np.concatenate(found)
    keys.sort()  # equal keys are interchangeable, so any sort gives the same result
    place = keys >> place_shift
    last = np.ones(len(keys), bool)
    last[:-1] = place[1:] != place[:-1]
    return keys[last]
