"""Covers polylines with marks, by each pixel's distance from them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from animc.geometry.measure import interpolated
from animc.raster.depth.fragments import Marks
from animc.raster.depth.ordering import sorted_order
from animc.raster.depth.scanning import Band, Edges, Footprints, fractions, run_starts, usable
from animc.scenegraph.depth import Polylines

_STRAY = 0.03  # px by which one round of thinning may move a line
_COLOR_STRAY = 0.002
_THINNING_ROUNDS, _FEW_POINTS = 6, 400
# The rows of a table of points.
_X, _Y, _Z, _TRAVELLED, _COLOR = 0, 1, 2, 3, slice(4, 8)


class Strokes:
    """The segments of all polylines, in order."""

    def __init__(self, strokes: Sequence[tuple[Polylines, float, float]]) -> None:
        """Each comes with a factor on its alpha, and the px by which it is brought nearer."""
        all_lines, fades, leads = zip(*strokes, strict=True)
        owner = np.arange(len(strokes)).repeat([len(lines.points) for lines in all_lines])
        points = np.zeros((8, len(owner)))
        points[:3] = np.concatenate([lines.points for lines in all_lines]).T
        points[_COLOR] = fractions(np.concatenate([lines.colors for lines in all_lines]).T)
        points[_Z] -= np.take(leads, owner)
        points[-1] *= np.take(fades, owner)
        whole = usable(points[:3])
        points[:, ~whole] = 0
        sizes = np.concatenate([lines.sizes for lines in all_lines]).astype(np.intp)
        line = np.arange(len(sizes)).repeat(sizes)
        joined = whole & np.roll(whole, -1) & (np.diff(line, append=-1) == 0)  # to the next point

        self._dashes = {number: lines.dash for number, lines in enumerate(all_lines) if any(lines.dash)}
        if self._dashes:
            points[_TRAVELLED] = _travelled(points, joined & np.isin(owner, list(self._dashes)), line)
        kept = _thinned(points, joined)
        points, joined = points.take(kept, axis=1), joined.take(kept)
        first = joined.nonzero()[0]
        self._owner = owner.take(kept.take(first))
        self._start, end = points.take(first, axis=1), points.take(first + 1, axis=1)
        self._change = end - self._start
        self._continued = joined.take(first + 1)
        self._continues = np.roll(self._continued, 1)
        self._width = np.array([lines.width for lines in all_lines], float).take(self._owner)
        self._reach = reach = (self._width + 1) / 2
        dx, dy = self._change[:2]
        self._length = np.maximum(np.sqrt(dx * dx + dy * dy), 1e-9)
        # A segment of no length is a dot, and any direction will do.
        self._direction = np.where(self._length > 1e-9, self._change[:2] / self._length, [[1.0], [0.0]])
        self._edges = edges = Edges.between(self._start, end)
        left, right = np.minimum(edges.x, edges.far_x) - reach, np.maximum(edges.x, edges.far_x) + reach
        row_width = 2 * reach * (1 + abs(dx) / (abs(dy) + 2 * reach))
        self.footprints = Footprints(left, edges.top - reach, right, edges.bottom + reach, row_width)

    def marks(self, band: Band) -> Marks:
        some = self.footprints.touching(band)
        segment, x, y = self._edges.take(some).pixels(self._reach.take(some), band)
        segment = some.take(segment)
        right, below = x + (0.5 - self._start[_X]).take(segment), y + (0.5 - self._start[_Y]).take(segment)
        dx, dy = self._direction.take(segment, axis=1)
        along, aside, length = right * dx + below * dy, right * dy - below * dx, self._length.take(segment)
        # A pixel past a joint is left to the next segment, and one before it to the last, if that has it.
        kept = (along <= length) | ~self._continued.take(segment)
        dx, dy = self._direction.take(segment - 1, axis=1)
        kept &= (along >= 0) | (right * dx + below * dy > -1e-6) | ~self._continues.take(segment)
        kept &= abs(aside) < self._reach.take(segment)
        index = kept.nonzero()[0]
        segment, x, y, along, aside, length = (
            each.take(index) for each in (segment, x, y, along, aside, length)
        )

        within = along.clip(0, length)
        beyond, share, reach = along - within, within / length, self._reach.take(segment)
        cover = (reach - np.sqrt(aside * aside + beyond * beyond)).clip(
            0, np.minimum(self._width, 1).take(segment)
        )
        if self._dashes:
            cover *= self._dashed(segment, share, beyond)
        alpha = cover * self._at(-1, segment, share)
        inked = (alpha > 0).nonzero()[0]
        pixel, z = band.pixel(x, y), self._at(_Z, segment, share)
        shown = inked.take(self._strongest(band, *(each.take(inked) for each in (pixel, segment, z, alpha))))
        segment, share, alpha = segment.take(shown), share.take(shown), alpha.take(shown)
        color = self._at(_COLOR, segment, share)
        color[3] = 1
        color *= alpha
        x, y = self._at(slice(2), segment, share)
        return Marks(pixel.take(shown), x, y, z.take(shown), reach.take(shown), color)

    def _at(self, rows: int | slice, segment: np.ndarray, share: np.ndarray) -> np.ndarray:
        values = self._change[rows].take(segment, axis=-1)
        values *= share
        values += self._start[rows].take(segment, axis=-1)
        return values

    def _dashed(self, segment: np.ndarray, share: np.ndarray, beyond: np.ndarray) -> np.ndarray:
        """The share of each pixel's length that lies in a dash."""
        result, owner = np.ones(len(segment)), self._owner.take(segment)
        for number, dash in self._dashes.items():
            own = slice(*owner.searchsorted([number, number + 1]))
            pattern = np.array(dash * (1 + len(dash) % 2), float)
            places = np.append(0, pattern.cumsum())
            inked = np.append(0, (pattern * (np.arange(len(pattern)) % 2 == 0)).cumsum())
            travelled = self._at(_TRAVELLED, segment[own], share[own])
            ink = []
            for side in (travelled - 0.5, travelled + 0.5):
                periods = np.floor(side / places[-1])
                ink.append(periods * inked[-1] + interpolated(side - periods * places[-1], places, inked))
            result[own] = fractions(ink[1] - ink[0])
        # The ends of a dashed line are flat, like those of its dashes.
        at_end = np.where(beyond < 0, ~self._continues.take(segment), ~self._continued.take(segment))
        flat = np.isin(owner, list(self._dashes)) & at_end & (beyond != 0)
        return np.where(flat, np.minimum(result, fractions(0.5 - abs(beyond))), result)

    def _strongest(
        self, band: Band, pixel: np.ndarray, segment: np.ndarray, z: np.ndarray, alpha: np.ndarray
    ) -> np.ndarray:
        """Which marks to keep, so that a stroke adds no ink at its joints, nor where it meets itself."""
        if not len(pixel):
            return pixel
        order = sorted_order(pixel, band.size)[::-1]
        pixel, segment, z, alpha = (each.take(order) for each in (pixel, segment, z, alpha))
        starts = run_starts(pixel) | run_starts(self._owner.take(segment))
        neighbours = (np.diff(segment) <= 2) & self._continued.take(segment[:-1])
        starts[1:] |= ~neighbours & (abs(np.diff(z)) > 4 * self._reach.take(segment[1:]))
        meeting = starts.cumsum() - 1
        # Of those that are equally strong, the nearest.
        score = alpha - 1e-7 * (z - z.take(starts.nonzero()[0]).take(meeting))
        best = np.full(meeting[-1] + 1, -np.inf)
        np.maximum.at(best, meeting, score)
        winners = (score == best.take(meeting)).nonzero()[0]
        return order.take(winners[np.roll(run_starts(meeting.take(winners)), -1)])


def _travelled(points: np.ndarray, counts: np.ndarray, line: np.ndarray) -> np.ndarray:
    """The px on the screen from the start of each point's line, over the segments that count."""
    dx, dy = np.diff(points[:2])
    lengths = np.minimum(np.sqrt(dx * dx + dy * dy), 1e9) * counts[:-1]
    total = np.append(0, lengths.cumsum())[: len(line)]
    return np.asarray(total - total.take(line.searchsorted(line)))


def _thinned(points: np.ndarray, joined: np.ndarray) -> np.ndarray:
    """The points that are needed. A long trail has many more than can be seen."""
    kept = np.arange(len(joined))
    for _ in range(_THINNING_ROUNDS):
        if len(kept) < _FEW_POINTS:
            break
        before, middle, after = (
            points.take(each, axis=1) for each in (kept[:-2:2], kept[1:-1:2], kept[2::2])
        )
        chord, offset = after - before, middle - before
        (x, y, z), (right, below, behind) = chord[:3], offset[:3]
        share = fractions((x * right + y * below + z * behind) / (x * x + y * y + z * z + 1e-30))
        stray = abs(offset - chord * share)
        needless = (stray[:4] < _STRAY).all(axis=0) & (stray[_COLOR] < _COLOR_STRAY).all(axis=0)
        needless &= joined.take(kept[:-2:2]) & joined.take(kept[1:-1:2])
        kept = np.delete(kept, 2 * needless.nonzero()[0] + 1)
    return kept
