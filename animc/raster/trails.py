"""Draws streaks by each pixel's distance from them, so that joints and crossings add no ink."""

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
_MOST_RIVALS = 1 << 21  # pixels gathered before the weaker ones are dropped
_WIDEST = 4096.0  # px
# From the top, one key holds a set of streaks, a pixel's y, x and level, and the streak's number, so that
# a sort brings rivals together.
_SIDE_BITS, _LEVEL_BITS = 14, 8
_MOST_TOGETHER = 1 << 18  # px of ink; it also leaves the keys room enough


class _Ink(NamedTuple):
    place: np.ndarray  # y and x as one number, ascending
    words: np.ndarray

    def under(self, later: _Ink) -> _Ink:
        words, index, new = self._contest(later)
        return _Ink(np.insert(self.place, index, new.place), np.insert(words, index, new.words))

    def scattered_under(self, later: _Ink) -> Scatter:
        words, _, new = self._contest(later)
        return _Ink(np.concatenate([self.place, new.place]), np.concatenate([words, new.words])).scattered()

    def scattered(self) -> Scatter:
        return Scatter(self.words, self.place & ((1 << _SIDE_BITS) - 1), self.place >> _SIDE_BITS)

    def _contest(self, later: _Ink) -> tuple[np.ndarray, np.ndarray, _Ink]:
        """The words that win its own pixels, and where the pixels that it lacks belong among those."""
        index = self.place.searchsorted(later.place)
        if not len(self.place):
            return self.words, index, later
        nearest = np.minimum(index, len(self.place) - 1)
        new = self.place[nearest] != later.place
        stronger = ~new & (colors.alphas(later.words) >= colors.alphas(self.words)[nearest])
        words = self.words.copy()
        words[index[stronger]] = later.words[stronger]
        return words, index[new], _Ink(later.place[new], later.words[new])


_NO_INK = _Ink(np.empty(0, np.int64), np.empty(0, np.uint32))


class _Settled(NamedTuple):
    streaks: tuple[Segments, ...]
    ink: _Ink
    lineage: object  # the same for as long as the ink only grows


class TrailPatch(NamedTuple):
    patch: Scatter
    name: Hashable
    news: list[PixelBox]  # outside these and its own, a patch of that name in the last frame was the same


class TrailRasterizer:
    def __init__(self) -> None:
        self._settled: dict[object, _Settled] = {}
        self._settled_before = self._settled.copy()
        self._foreseen: dict[tuple[TrailStroke, PixelBox], _Ink] = {}

    def foresee(self, traces: list[tuple[TrailStroke, PixelBox]]) -> None:
        """Inks the fresh streaks of these together, where that takes little memory."""
        alike: dict[tuple[tuple[float, ...], PixelBox], list[TrailStroke]] = {}
        for trace, clip in traces:
            alike.setdefault((trace.dash, clip), []).append(trace)
        self._foreseen = {}
        room: float = _MOST_TOGETHER
        for (dash, clip), group in alike.items():
            streaks = _joined([trace.segments[-1] for trace in group])
            if (room := room - _most_ink(streaks)) > 0:
                inks = _inks(streaks, [len(trace.segments[-1].width) for trace in group], dash, clip)
                self._foreseen.update(zip([(trace, clip) for trace in group], inks, strict=True))

    def end_frame(self) -> None:
        self._settled_before, self._settled = self._settled, {}

    def patch(self, trace: TrailStroke, clip: PixelBox) -> TrailPatch:
        done, ink, lineage = _Settled((), _NO_INK, object())
        added = []
        settled = trace.segments[:-1]
        if settled:
            key = settled[0], trace.dash, clip
            known = self._settled_before.pop(key, None)
            if known and settled[: len(known.streaks)] == known.streaks:
                done, ink, lineage = known
            for streaks in settled[len(done) :]:
                ink = ink.under(more := _ink(streaks, trace.dash, clip))
                added.append(more.scattered().box)
            self._settled[key] = _Settled(settled, ink, lineage)
        fresh = self._foreseen.get((trace, clip)) or _ink(trace.segments[-1], trace.dash, clip)
        level = 255 if trace.opacity >= 1 else int(colors.levels(np.array(trace.opacity)))
        patch = ink.scattered_under(fresh) if len(ink.place) else fresh.scattered()
        if level < 255:
            patch = patch._replace(pixels=colors.faded(patch.pixels, level))
        return TrailPatch(patch, (lineage, level), [*added, fresh.scattered().box] if settled else [])


def _joined(sets: list[Segments]) -> Segments:
    x, y, alpha, travelled = np.concatenate([(s.x, s.y, s.alpha, s.travelled) for s in sets], axis=2)
    color, width = np.concatenate([s.color for s in sets]), np.concatenate([s.width for s in sets])
    return Segments(x, y, alpha, travelled, color, width)


@np.errstate(all="ignore")
def _most_ink(streaks: Segments) -> float:
    """In px. It may be no number."""
    side = np.abs(streaks.width) + 2
    return float(
        ((np.abs(streaks.x[1] - streaks.x[0]) + np.abs(streaks.y[1] - streaks.y[0]) + side) * side).sum()
    )


def _ink(streaks: Segments, dash: tuple[float, ...], clip: PixelBox) -> _Ink:
    return _inks(streaks, [len(streaks.width)], dash, clip)[0]


def _inks(streaks: Segments, counts: list[int], dash: tuple[float, ...], clip: PixelBox) -> list[_Ink]:
    """The ink of each set of streaks, which lie end to end."""
    number_bits = len(streaks.width).bit_length()
    place_shift = number_bits + _LEVEL_BITS
    firsts = np.arange(len(counts) + 1) << (place_shift + 2 * _SIDE_BITS)
    labels = firsts[:-1].repeat(counts) + np.arange(len(streaks.width))
    found, waiting = [_NO_INK.place], 0
    for keys in _rivals(streaks, labels, number_bits, dash, clip):
        found.append(keys)
        waiting += len(keys)
        if waiting > _MOST_RIVALS:
            found, waiting = [_strongest(found, place_shift)], 0
    keys = _strongest(found, place_shift)
    opaque = colors.premultiplied(np.concatenate([streaks.color, np.ones((len(streaks.color), 1))], axis=1))
    words = colors.faded(opaque.take(keys & ((1 << number_bits) - 1)), keys >> number_bits & 255)
    place = keys >> place_shift & ((1 << 2 * _SIDE_BITS) - 1)
    return [_Ink(place[start:stop], words[start:stop]) for start, stop in pairwise(keys.searchsorted(firsts))]


def _strongest(found: list[np.ndarray], place_shift: int) -> np.ndarray:
    keys = np.concatenate(found)
    keys.sort()  # equal keys are interchangeable, so any sort gives the same result
    place = keys >> place_shift
    last = np.ones(len(keys), bool)
    last[:-1] = place[1:] != place[:-1]
    return keys[last]


@np.errstate(all="ignore")
def _cut(streaks: Segments, clip: PixelBox) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The streaks that come near the box: their numbers, their radii, and (4, 2, n) values at their ends."""
    ends = np.array([streaks.x, streaks.y, streaks.alpha, streaks.travelled])
    radius = np.minimum(streaks.width, _WIDEST) / 2
    sound = len(radius) and radius.min() > 0 and np.isfinite(ends).all()
    if sound and contains(clip, bounds(ends[:2].reshape(2, -1).T)):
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


def _rivals(
    streaks: Segments, labels: np.ndarray, number_bits: int, dash: tuple[float, ...], clip: PixelBox
) -> Iterator[np.ndarray]:
    """The keys of all pixels that any streak inks. Each streak is scanned along its longer axis, u."""
    number, radius, (x, y, alpha, travelled) = _cut(streaks, clip)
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
    half = reach * length / np.abs(du)  # of a column's inked stretch
    rise = np.where(dot, 0.0, (alpha[1] - alpha[0]) / length)
    traits = np.array([du / length, dv / length, length, reach, alpha[1], rise], np.float32)
    u_shift, v_shift = (number_bits + _LEVEL_BITS + _SIDE_BITS * is_y for is_y in (steep, ~steep))
    tallest, label = np.minimum(np.floor(2 * half) + 1, 1 << _SIDE_BITS).astype(np.int64), labels[number]

    for batch in ragged.batches(columns * (2 * half + 1), _BATCH):
        streak = np.arange(batch.start, batch.stop).repeat(columns[batch])
        column = ragged.ranges(first[batch], columns[batch])
        along_u, start_v = column + 0.5 - u[0, streak], v[0, streak]
        top = np.ceil(start_v + along_u * (dv / du)[streak] - half[streak] - 0.5).astype(np.int64)
        top = np.maximum(top, box[1, streak])
        rows = np.arange(tallest[batch].max())[:, None]
        cos, sin, span, outer, end_alpha, slope = traits.take(streak, axis=1)
        off_u = along_u.astype(np.float32)
        off_v = (top + 0.5 - start_v).astype(np.float32) + rows.astype(np.float32)
        along, aside = off_u * cos + off_v * sin, off_v * cos - off_u * sin
        beyond = along - np.minimum(np.maximum(along, 0), span)
        cover = np.minimum(outer - np.sqrt(aside * aside + beyond * beyond), 1)
        # The alpha goes on falling behind a streak's start, or its round end would show as a bead.
        cover *= np.maximum(end_alpha + slope * np.minimum(along - span, 0), 0)
        if dash:
            pace = ((travelled[1] - travelled[0]) / length)[streak]
            cover *= _dashed(travelled[0, streak] + along * pace, dash).astype(np.float32)
        level = (np.minimum(cover, 255) + np.float32(0.5)).astype(np.int32)
        inked = (level > 0) & (rows < np.minimum(box[3, streak] - top, tallest[streak]))
        row, each = np.divmod(inked.reshape(-1).nonzero()[0], len(streak) or 1)
        base = column << u_shift[streak] | label[streak]
        yield (
            base[each]
            | (top[each] + row) << v_shift[streak][each]
            | level[row, each].astype(np.int64) << number_bits
        )


def _dashed(travelled: np.ndarray, dash: tuple[float, ...]) -> np.ndarray:
    """The share of the px around each place that a dash covers."""
    pattern = np.array([0.0, *dash * (1 + len(dash) % 2)]).clip(0, 1e12)
    marks, inked = pattern.cumsum(), (pattern * (np.arange(len(pattern)) % 2)).cumsum()
    if marks[-1] < FINEST_DASH_PERIOD:
        return np.full(travelled.shape, inked[-1] / marks[-1])

    def ink_before(place: np.ndarray) -> np.ndarray:
        laps = np.floor(place / marks[-1])
        return laps * inked[-1] + interpolated(place - laps * marks[-1], marks, inked)

    return ink_before(travelled + 0.5) - ink_before(travelled - 0.5)
