"""Draws streaks by each pixel's distance from them, so that joints and crossings add no ink."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.display import Streaks, Trace
from animc.geometry import ragged
from animc.geometry.clipping import bounds, contains
from animc.geometry.measure import interpolated
from animc.geometry.regions import FINEST_DASH_PERIOD
from animc.raster import colors
from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Scatter

_BATCH = 1 << 15  # pixels tried at a time
_MOST_RIVALS = 1 << 21  # pixels gathered before the weaker ones are dropped
_WIDEST = 4096.0  # px
# A pixel's y, x and level and the streak's number are one number, so that a sort brings rivals together.
_NUMBER_BITS, _SIDE_BITS = 26, 14
_PLACE = _NUMBER_BITS + 8


class _Ink(NamedTuple):
    place: np.ndarray  # y and x as one number, ascending
    words: np.ndarray

    def under(self, later: _Ink) -> _Ink:
        if not (len(self.place) and len(later.place)):
            return self if len(self.place) else later
        index = self.place.searchsorted(later.place)
        nearest = index.clip(max=len(self.place) - 1)
        new = self.place[nearest] != later.place
        stronger = ~new & (colors.alphas(later.words) >= colors.alphas(self.words)[nearest])
        words = self.words.copy()
        words[index[stronger]] = later.words[stronger]
        return _Ink(
            np.insert(self.place, index[new], later.place[new]),
            np.insert(words, index[new], later.words[new]),
        )


_NO_INK = _Ink(np.empty(0, np.int64), np.empty(0, np.uint32))


class Traces:
    def __init__(self) -> None:
        self._settled: dict[object, tuple[tuple[Streaks, ...], _Ink]] = {}
        self._settled_before = self._settled.copy()

    def end_frame(self) -> None:
        self._settled_before, self._settled = self._settled, {}

    def patch(self, trace: Trace, clip: PixelBox) -> Scatter:
        ink = _NO_INK
        if trace.settled:
            key = trace.settled[0], trace.dash, clip
            done, ink = self._settled_before.get(key, ((), _NO_INK))
            if trace.settled[: len(done)] != done:
                done, ink = (), _NO_INK
            for streaks in trace.settled[len(done) :]:
                ink = ink.under(_ink(streaks, trace.dash, clip))
            self._settled[key] = trace.settled, ink
        place, words = ink.under(_ink(trace.fresh, trace.dash, clip))
        level = int(colors.levels(np.array(trace.opacity)))
        words = words if level == 255 else colors.faded(words, level)
        return Scatter(words, place & ((1 << _SIDE_BITS) - 1), place >> _SIDE_BITS)


def _ink(streaks: Streaks, dash: tuple[float, ...], clip: PixelBox) -> _Ink:
    found, waiting = [_NO_INK.place], 0
    for keys in _rivals(streaks, dash, clip):
        found.append(keys)
        waiting += len(keys)
        if waiting > _MOST_RIVALS:
            found, waiting = [_strongest(found)], 0
    keys = _strongest(found)
    opaque = colors.premultiplied(np.concatenate([streaks.color, np.ones((len(streaks.color), 1))], axis=1))
    words = colors.faded(opaque.take(keys & ((1 << _NUMBER_BITS) - 1)), keys >> _NUMBER_BITS & 255)
    return _Ink(keys >> _PLACE, words)


def _strongest(found: list[np.ndarray]) -> np.ndarray:
    keys = np.concatenate(found)
    keys.sort()  # equal keys are interchangeable, so any sort gives the same result
    place = keys >> _PLACE
    last = np.ones(len(keys), bool)
    last[:-1] = place[1:] != place[:-1]
    return keys[last]


@np.errstate(all="ignore")
def _cut(streaks: Streaks, clip: PixelBox) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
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


def _rivals(streaks: Streaks, dash: tuple[float, ...], clip: PixelBox) -> Iterator[np.ndarray]:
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
    u_shift, v_shift = _PLACE + _SIDE_BITS * steep, _PLACE + _SIDE_BITS * ~steep

    for batch in ragged.batches(columns * (2 * half + 1), _BATCH):
        streak = np.arange(batch.start, batch.stop).repeat(columns[batch])
        column = ragged.ranges(first[batch], columns[batch])
        along_u, start_v = column + 0.5 - u[0, streak], v[0, streak]
        top = np.ceil(start_v + along_u * (dv / du)[streak] - half[streak] - 0.5).astype(np.int64)
        top = np.maximum(top, box[1, streak])
        rows = np.arange(min(math.floor(2 * half[batch].max()) + 1, 1 << _SIDE_BITS))[:, None]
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
        row, each = np.divmod(
            ((level > 0) & (rows < box[3, streak] - top)).reshape(-1).nonzero()[0], len(streak) or 1
        )
        base = column << u_shift[streak] | number[streak]
        yield (
            base[each]
            | (top[each] + row) << v_shift[streak][each]
            | level[row, each].astype(np.int64) << _NUMBER_BITS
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
