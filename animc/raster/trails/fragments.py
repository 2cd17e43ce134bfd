"""Shades the pixels around a trail's segments by their distance from them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.measure import interpolated
from animc.geometry.regions import FINEST_DASH_PERIOD
from animc.raster import colors
from animc.raster.pillow_bridge import PixelBox
from animc.scenegraph.display_list import Segments

SIDE_BITS = 14  # of a pixel's x or y
_BATCH = 1 << 18  # pixels tried at a time
_WIDEST = 4096.0  # px


class Fragments(NamedTuple):
    """Columns of pixels across segments. A column runs along y, or along x if its segment is steep."""

    number: np.ndarray  # of each column's segment
    steep: np.ndarray  # 0 for the first columns, and 1 for the rest
    column: np.ndarray
    top: np.ndarray  # where its first pixel is
    level: np.ndarray  # (rows, columns); 0 for a pixel that is not covered, or is outside the clip


class SegmentScan:
    """The segments that come near a box. Each is scanned along its longer axis, u; the other is v."""

    def __init__(self, segments: Segments, dash: tuple[float, ...], clip: PixelBox) -> None:
        number, radius, (x, y, alpha, travelled) = _clipped(segments, clip)
        alpha = alpha * np.minimum(2 * radius, 1.0) * 255  # a hairline is a paler line of one px
        reach = np.maximum(radius, 0.5) + 0.5
        steep = np.abs(y[1] - y[0]) > np.abs(x[1] - x[0])
        u, v = np.where(steep, y, x), np.where(steep, x, y)
        du, dv = u[1] - u[0], v[1] - v[0]
        length = np.sqrt(du * du + dv * dv)
        dot = length < 1e-6
        length[dot], du[dot], dv[dot] = 1e-6, 1e-6, 0.0
        left, top, right, bottom = clip
        box = np.array([(left, top), (top, left), (right, bottom), (bottom, right)]).take(steep, axis=1)
        first = np.maximum(np.ceil(np.minimum(*u) - reach - 0.5), box[0]).astype(np.int64)
        stop = np.minimum(np.floor(np.maximum(*u) + reach + 0.5), box[2]).astype(np.int64)
        half = reach * length / np.abs(du)  # of the covered part of a column
        rise = np.where(dot, 0.0, (alpha[1] - alpha[0]) / length)
        tallest = np.minimum(np.floor(2 * half) + 1, 1 << SIDE_BITS).astype(np.int64)
        columns = np.maximum(stop - first, 0)
        dashing = [travelled[0], (travelled[1] - travelled[0]) / length] if dash else []
        # A batch has as many rows as its tallest column, and `repeat` is quicker for equal counts.
        order = ((steep.astype(np.int64) << 16 | tallest) << 16 | columns).argsort()
        # Tables with a column for each segment.
        self._whole = np.array([tallest, first, number, steep, box[1], box[3]], np.int32).take(order, axis=1)
        self._places = np.array([u[0], v[0], dv / du, half, *dashing]).take(order, axis=1)
        self._shading = np.array([du / length, dv / length, length, reach, alpha[1], rise], np.float32).take(
            order, axis=1
        )
        self._dash, self._columns = dash, columns[order]
        opaque = np.concatenate([segments.color, np.ones((len(segments.color), 1))], axis=1)
        self.words = colors.premultiplied(opaque)  # of each segment
        self.tallest = int(tallest.max(initial=0))
        self.pixels = int((columns * tallest).sum())  # that are tried

    def fragments(self) -> Iterator[Fragments]:
        """In no particular order."""
        for batch in ragged.batches(self._columns * self._whole[0], _BATCH):
            if self._columns[batch].any():
                yield self._shaded(batch)

    def _shaded(self, batch: slice) -> Fragments:
        columns, whole = self._columns[batch], self._whole[:, batch].copy()
        whole[1] -= columns.cumsum() - columns
        tallest, column, number, steep, lowest, beyond_box = whole.repeat(columns, axis=1)
        start_u, start_v, incline, half, *dashing = self._places[:, batch].repeat(columns, axis=1)
        cos, sin, span, outer, end_alpha, slope = self._shading[:, batch].repeat(columns, axis=1)
        column += np.arange(len(column), dtype=np.int32)
        along_u = column + 0.5 - start_u
        top = np.maximum(np.ceil(start_v + along_u * incline - half - 0.5).astype(np.int32), lowest)
        np.minimum(top, beyond_box, out=top)
        height = np.minimum(beyond_box - top, tallest)
        rows = np.arange(height.max(), dtype=np.float32)[:, None]
        # Against a row, numpy takes a minimum five times as fast as against a number.
        zero = np.zeros(len(column), np.float32)

        off_u = along_u.astype(np.float32)
        aside = (top + 0.5 - start_v).astype(np.float32) + rows
        along = aside * sin
        along += off_u * cos
        aside *= cos
        aside -= off_u * sin
        aside *= aside
        cover = np.maximum(along, zero)
        np.minimum(cover, span, out=cover)
        cover -= along
        cover *= cover
        cover += aside
        np.sqrt(cover, out=cover)
        np.subtract(outer, cover, out=cover)
        np.minimum(cover, zero + 1, out=cover)
        # The alpha goes on falling behind a segment's start, or its round end would show as a bead.
        alpha = np.subtract(along, span, out=aside)
        np.minimum(alpha, zero, out=alpha)
        alpha *= slope
        alpha += end_alpha
        cover *= np.maximum(alpha, zero, out=alpha)
        if dashing:
            travelled, pace = dashing
            cover *= _dashed(travelled + along * pace, self._dash).astype(np.float32)
        cover.clip(0, 255, out=cover)
        cover += np.float32(0.5)
        level = cover.astype(np.uint8)
        first_cut = height.min()
        level[first_cut:] *= rows[first_cut:] < height.astype(np.float32)
        return Fragments(number, steep, column, top, level)


@np.errstate(all="ignore")
def _clipped(segments: Segments, clip: PixelBox) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The segments that come near the box: their numbers, their radii, and (4, 2, n) values at their ends."""
    ends = np.array([segments.x, segments.y, segments.alpha, segments.travelled])
    radius = np.minimum(segments.width, _WIDEST) / 2
    (x, y), (left, top, right, bottom) = ends[:2], clip
    inside = ((x >= left) & (x <= right) & (y >= top) & (y <= bottom)).all(axis=0) & (radius > 0)
    inside &= np.isfinite(ends[2:]).all(axis=(0, 1))
    others = (~inside).nonzero()[0]
    cut = ends.take(others, axis=2)
    ends[:, 1] = ends[:, 0] + (ends[:, 1] - ends[:, 0])  # rounded like those that are cut
    if not len(others):
        return np.arange(len(radius)), radius, ends
    near, cut = _cut(cut, radius[others], clip)
    ends[..., others[near]], inside[others[near]] = cut, True
    rows = inside.nonzero()[0]
    return rows, radius[rows], ends.take(rows, axis=2)


def _cut(ends: np.ndarray, radius: np.ndarray, clip: PixelBox) -> tuple[np.ndarray, np.ndarray]:
    """Which segments come near the box, and the ends of their parts that do."""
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
    return rows, np.nan_to_num(ends)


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
