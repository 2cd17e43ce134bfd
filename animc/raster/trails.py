"""Rasterizes trails by each pixel's distance from their segments.

A *fragment* is one segment's alpha at one pixel. A pixel shows only its strongest fragment, so that joints
and crossings are no darker than the rest.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.clipping import bounds, contains
from animc.geometry.measure import interpolated
from animc.geometry.regions import FINEST_DASH_PERIOD
from animc.raster import colors
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Scatter
from animc.scenegraph.display_list import Segments, TrailStroke

_BATCH = 1 << 15  # pixels tried at a time
_MOST_FRAGMENTS = 1 << 21  # fragments gathered before the weaker ones are dropped
_WIDEST = 4096.0  # px
# A fragment is one integer. From the top bit down: its batch, y, x, level and segment number. So a sort
# brings the fragments of a pixel together, with the strongest last.
_SIDE_BITS, _LEVEL_BITS = 14, 8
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
        return Scatter(self.words, self.place & ((1 << _SIDE_BITS) - 1), self.place >> _SIDE_BITS)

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


_NO_PIXELS = _Pixels(np.empty(0, np.int64), np.empty(0, np.uint32))


class _Prefix(NamedTuple):
    """All batches of a trail but the newest, rasterized. The next frame mostly starts with the same ones."""

    segments: tuple[Segments, ...]
    pixels: _Pixels
    identity: object  # the same for as long as the trail only grows


class TrailPatch(NamedTuple):
    patch: Scatter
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
                rasterized = _rasterize_batches(segments, counts, dash, clip)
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
                pixels = pixels.under(more := _rasterize(segments, trail.dash, clip))
                added.append(more.scattered().box)
            self._prefixes[key] = _Prefix(older, pixels, identity)
        newest = self._prefetched.get((trail, clip)) or _rasterize(trail.segments[-1], trail.dash, clip)
        level = 255 if trail.opacity >= 1 else int(colors.levels(np.array(trail.opacity)))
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


def _rasterize(segments: Segments, dash: tuple[float, ...], clip: PixelBox) -> _Pixels:
    return _rasterize_batches(segments, [len(segments.width)], dash, clip)[0]


def _rasterize_batches(
    segments: Segments, counts: list[int], dash: tuple[float, ...], clip: PixelBox
) -> list[_Pixels]:
    """The pixels of each batch. The batches lie end to end, with `counts` segments in each."""
    number_bits = len(segments.width).bit_length()
    place_shift = number_bits + _LEVEL_BITS
    firsts = np.arange(len(counts) + 1) << (place_shift + 2 * _SIDE_BITS)
    labels = firsts[:-1].repeat(counts) + np.arange(len(segments.width))
    found, waiting = [_NO_PIXELS.place], 0
    for keys in _fragments(segments, labels, number_bits, dash, clip):
        found.append(keys)
        waiting += len(keys)
        if waiting > _MOST_FRAGMENTS:
            found, waiting = [_max_per_pixel(found, place_shift)], 0
    keys = _max_per_pixel(found, place_shift)
    opaque = colors.premultiplied(np.concatenate([segments.color, np.ones((len(segments.color), 1))], axis=1))
    words = colors.faded(opaque.take(keys & ((1 << number_bits) - 1)), keys >> number_bits & 255)
    place = keys >> place_shift & ((1 << 2 * _SIDE_BITS) - 1)
    return [
        _Pixels(place[start:stop], words[start:stop]) for start, stop in pairwise(keys.searchsorted(firsts))
    ]


def _max_per_pixel(found: list[np.ndarray], place_shift: int) -> np.ndarray:
    keys = np.concatenate(found)
    keys.sort()  # equal keys are interchangeable, so any sort gives the same result
    place = keys >> place_shift
    last = np.ones(len(keys), bool)
    last[:-1] = place[1:] != place[:-1]
    return keys[last]


@np.errstate(all="ignore")
def _clipped(segments: Segments, clip: PixelBox) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The segments that come near the box: their numbers, their radii, and (4, 2, n) values at their ends."""
    ends = np.array([segments.x, segments.y, segments.alpha, segments.travelled])
    radius = np.minimum(segments.width, _WIDEST) / 2
    valid = len(radius) and radius.min() > 0 and np.isfinite(ends).all()
    if valid and contains(clip, bounds(ends[:2].reshape(2, -1).T)):
        ends[:, 1] = ends[:, 0] + (ends[:, 1] - ends[:, 0])  # rounded as below, where others are cut
        return np.arange(len(radius)), radius, ends
    low = np.array(clip[:2], float)[:, None] - (radius + 1)
    high = np.array(clip[2:], float)[:, None] + (radius + 1)
    start, moved = ends[:2, 0], ends[:2, 1] - ends[:2, 0]
    to_low, to_high = (low - start) / moved, (high - start) / moved
    enters = np.maximum(np.minimum(to_low, to_high).max(axis=0), 0.0)
    leaves = np.minimum(np.maximum(to_low, to_high).min(axis=0), 1.0)
    rows = ((enters <= leaves) & (radius > 0)).nonzero()[0]
    ends, shares = ends.take(rows, axis=2), np.stack([enters[rows], leaves[rows]])
    ends = ends[:, :1] + (ends[:, 1:] - ends[:, :1]) * shares
    ends[:2] = ends[:2].clip(low[:, None, rows], high[:, None, rows])  # against rounding, from very far away
    return rows, radius[rows], np.nan_to_num(ends)


def _fragments(
    segments: Segments, labels: np.ndarray, number_bits: int, dash: tuple[float, ...], clip: PixelBox
) -> Iterator[np.ndarray]:
    """The sort keys of all fragments. Each segment is scanned along its longer axis, u."""
    number, radius, (x, y, alpha, travelled) = _clipped(segments, clip)
    if not len(number):
        return
    alpha = alpha * np.minimum(2 * radius, 1.0) * 255  # a hairline is a paler line of one px
    reach = np.maximum(radius, 0.5) + 0.5
    steep = np.abs(y[1] - y[0]) > np.abs(x[1] - x[0])
    u, v = np.where(steep, np.stack([y, x]), np.stack([x, y]))
    du, dv = u[1] - u[0], v[1] - v[0]
    length = np.sqrt(du * du + dv * dv)
    dot = length < 1e-6
    length[dot], du[dot], dv[dot] = 1e-6, 1e-6, 0.0
    box = np.where(steep, np.array(clip)[[1, 0, 3, 2], None], np.array(clip)[:, None])
    first = np.maximum(np.ceil(u.min(axis=0) - reach - 0.5), box[0]).astype(np.int64)
    columns = (np.minimum(np.floor(u.max(axis=0) + reach + 0.5), box[2]).astype(np.int64) - first).clip(0)
    half = reach * length / np.abs(du)  # of the covered part of a column
    rise = np.where(dot, 0.0, (alpha[1] - alpha[0]) / length)
    constants = np.array([du / length, dv / length, length, reach, alpha[1], rise], np.float32)
    u_shift, v_shift = (number_bits + _LEVEL_BITS + _SIDE_BITS * is_y for is_y in (steep, ~steep))
    tallest, label = np.minimum(np.floor(2 * half) + 1, 1 << _SIDE_BITS).astype(np.int64), labels[number]

    for batch in ragged.batches(columns * (2 * half + 1), _BATCH):
        segment = np.arange(batch.start, batch.stop).repeat(columns[batch])
        column = ragged.ranges(first[batch], columns[batch])
        along_u, start_v = column + 0.5 - u[0, segment], v[0, segment]
        top = np.ceil(start_v + along_u * (dv / du)[segment] - half[segment] - 0.5).astype(np.int64)
        top = np.maximum(top, box[1, segment])
        rows = np.arange(tallest[batch].max())[:, None]
        cos, sin, span, outer, end_alpha, slope = constants.take(segment, axis=1)
        off_u = along_u.astype(np.float32)
        off_v = (top + 0.5 - start_v).astype(np.float32) + rows.astype(np.float32)
        along, aside = off_u * cos + off_v * sin, off_v * cos - off_u * sin
        beyond = along - np.minimum(np.maximum(along, 0), span)
        cover = np.minimum(outer - np.sqrt(aside * aside + beyond * beyond), 1)
        # The alpha goes on falling behind a segment's start, or its round end would show as a bead.
        cover *= np.maximum(end_alpha + slope * np.minimum(along - span, 0), 0)
        if dash:
            pace = ((travelled[1] - travelled[0]) / length)[segment]
            cover *= _dashed(travelled[0, segment] + along * pace, dash).astype(np.float32)
        level = (np.minimum(cover, 255) + np.float32(0.5)).astype(np.int32)
        covered = (level > 0) & (rows < np.minimum(box[3, segment] - top, tallest[segment]))
        row, each = np.divmod(covered.reshape(-1).nonzero()[0], len(segment) or 1)
        base = column << u_shift[segment] | label[segment]
        yield (
            base[each]
            | (top[each] + row) << v_shift[segment][each]
            | level[row, each].astype(np.int64) << number_bits
        )


def _dashed(travelled: np.ndarray, dash: tuple[float, ...]) -> np.ndarray:
    """The share of the px around each place that a dash covers."""
    pattern = np.array([0.0, *dash * (1 + len(dash) % 2)]).clip(0, 1e12)
    marks, on_length = pattern.cumsum(), (pattern * (np.arange(len(pattern)) % 2)).cumsum()
    if marks[-1] < FINEST_DASH_PERIOD:
        return np.full(travelled.shape, on_length[-1] / marks[-1])

    def dashed_before(place: np.ndarray) -> np.ndarray:
        periods = np.floor(place / marks[-1])
        return periods * on_length[-1] + interpolated(place - periods * marks[-1], marks, on_length)

    return dashed_before(travelled + 0.5) - dashed_before(travelled - 0.5)
