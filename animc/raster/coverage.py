"""The exact area that contours cover of each pixel, for many shapes at once.

Each shape is a *layer* with a box, and the boxes' rows are numbered end to end. An edge changes the
signed area only in the cells that it passes, so sorting those changes and summing them gives runs
of equal coverage. The work follows the length of the outline, not the area of the box. The sums are
of whole numbers, so a layer's coverage does not depend on which others share its batch.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.regions import Region

FILL, STROKE = 0, 1  # a layer's two channels; a contour's slot is 2 * layer + channel
BATCH_OUTLINE = 12_000  # px of outline in a batch whose arrays still fit the CPU's cache

_ONE_BITS = 16
_ONE = 1 << _ONE_BITS  # a whole pixel, as a length and as an area
_CHANGE_BITS = 25  # a change is sorted as one number: its cell, its channel, then its size plus _BIAS
_BIAS = 1 << (_CHANGE_BITS - 1)
_MOST_MERGED = 64  # edges in one change, so that it stays below _BIAS
_WORTH_MERGING = 1500  # points
_MOST_SORTED = 1 << 20  # px of outline; more is summed in a plane, to bound the memory
_SPARSEST_PLANE = 8  # cells for each px of outline; with more, sorting is quicker
_SLIVER = 1 / (_ONE * 16)  # px; the width that an upright piece is given

_Changes = tuple[np.ndarray, np.ndarray]  # twice the cell plus the channel, and the change in signed area


class Runs(NamedTuple):
    """Runs of equal coverage that fill each layer's box in reading order. Only empty runs span rows."""

    boxes: np.ndarray  # (layers, 4) whole pixels
    first: np.ndarray  # each layer's first run, and then the number of runs
    length: np.ndarray
    fill: np.ndarray  # uint8
    stroke: np.ndarray

    def of(self, layer: int) -> slice:
        return slice(self.first[layer], self.first[layer + 1])

    def spread(self, per_layer: np.ndarray) -> np.ndarray:
        """A value for each run, from one for each layer."""
        return per_layer.repeat(self.first[1:] - self.first[:-1])

    def pixels(self, layer: int, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """x, y and the run within the layer, for each pixel in the covered runs that a mask picks."""
        left, top, right, _ = self.boxes[layer].tolist()
        lengths = self.length[self.of(layer)]
        runs = chosen.nonzero()[0]
        counts = lengths[runs]
        starts = lengths.cumsum()[runs] - counts
        rows = starts // max(right - left, 1)
        x = ragged.ranges(starts - rows * (right - left) + left, counts)
        return x, (rows + top).repeat(counts), runs.repeat(counts)


def cover_regions(regions: Sequence[Region], slots: Sequence[int], layers: int) -> Runs:
    counts = [len(region.ends) for region in regions]
    sizes = np.array([len(region.points) for region in regions])
    ends = np.concatenate([region.ends for region in regions]) + (sizes.cumsum() - sizes).repeat(counts)
    points = np.concatenate([region.points for region in regions])
    return cover(points, ends, np.array(slots).repeat(counts), layers)


def cover(points: np.ndarray, ends: np.ndarray, slots: np.ndarray, layers: int) -> Runs:
    """The coverage of closed contours, already clipped, that do not overlap within a slot."""
    sizes = ragged.sizes(ends)
    if not sizes.all():
        ends, slots, sizes = ends[sizes > 0], slots[sizes > 0], sizes[sizes > 0]
    starts, layer = ends - sizes, slots >> 1
    scaled = np.multiply(points.T, _ONE, order="C")  # a row of x and one of y, in whole numbers
    np.rint(scaled, out=scaled)
    boxes = _boxes(scaled, starts, layer, layers)
    is_near = np.abs(boxes).max(initial=0) < 1 << (30 - _ONE_BITS)
    start, end = ends_of_edges = np.empty((2, *scaled.shape), np.int32 if is_near else np.int64)
    start[:] = scaled
    end[:, :-1] = start[:, 1:]
    end[:, ends - 1] = start[:, starts]

    left, top, right, bottom = boxes.T
    width = right - left
    offsets = np.zeros(layers + 1, np.int64)
    (width * (bottom - top)).cumsum(out=offsets[1:])
    # For each contour: the doubled number of cell (0, 0) with the channel, and of a row.
    numbering = np.array(
        [2 * (offsets[:-1] - top * width - left)[layer] + (slots & 1), 2 * width[layer]], float
    )
    contour = np.arange(len(sizes)).repeat(sizes)

    sloping = start[1] != end[1]  # level edges change nothing
    merged: list[_Changes] = []
    if len(points) > _WORTH_MERGING:
        short, changes = _short_edges(start, end, contour, numbering)
        sloping &= ~short
        merged.append(changes)
    edge = sloping.nonzero()[0]
    edges = [
        *ends_of_edges.reshape(4, -1).take(edge, axis=1) * (1 / _ONE),
        *numbering.take(contour[edge], axis=1),
    ]
    outline = np.abs(edges[2] - edges[0]) + np.abs(edges[3] - edges[1]) + 1
    length = int(outline.astype(np.int64).sum())
    strokes = int(np.count_nonzero(slots & STROKE))
    channels = [strokes < len(slots), strokes > 0]  # whether each is in use
    if length > _MOST_SORTED or length * _SPARSEST_PLANE > offsets[-1]:
        batches = ragged.batches(outline, 4 * BATCH_OUTLINE) if length > BATCH_OUTLINE else [slice(None)]
        parts = (_changes([column[batch] for column in edges]) for batch in batches)
        cells, areas = _summed_in_plane(chain(merged, parts), offsets, channels)
    else:
        cells, areas = _summed_in_order([*merged, _changes(edges)], offsets, channels)
    fill, stroke = (np.zeros(len(cells) - 1, np.uint8) if area is None else _level(area) for area in areas)
    return Runs(boxes, cells.searchsorted(offsets), cells[1:] - cells[:-1], fill, stroke)


def _boxes(points: np.ndarray, starts: np.ndarray, layer: np.ndarray, layers: int) -> np.ndarray:
    """`points` are a row of x and one of y, and `starts` and `layer` are those of each contour."""
    sides = np.empty((4, layers))
    sides[:2], sides[2:] = np.inf, -np.inf
    for side, extreme, values in zip(
        sides, (np.minimum,) * 2 + (np.maximum,) * 2, (*points, *points), strict=True
    ):
        extreme.at(side, layer, extreme.reduceat(values, starts))
    sides[:, sides[0] == np.inf] = 0
    sides *= 1 / _ONE
    np.floor(sides[:2], out=sides[:2])
    return np.ceil(sides).astype(np.int64).T


def _short_edges(
    start: np.ndarray, end: np.ndarray, contour: np.ndarray, numbering: np.ndarray
) -> tuple[np.ndarray, _Changes]:
    """Which edges stay within one cell, as most in a round cap do, and their changes.

    They need no cutting, and those that follow each other in a cell are added up at once.
    """
    low, high = np.minimum(start, end), np.maximum(start, end)
    cell = low >> _ONE_BITS
    within = (high - 1) >> _ONE_BITS == cell
    short = within[0] & within[1]
    height = ((end[1] - start[1]) * short.astype(np.int32)).astype(float)
    width = (high[0] - low[0]).astype(float).clip(_SLIVER * _ONE, np.inf)
    in_first = height / width
    in_first *= width
    width *= -0.5
    width += (_ONE - (low[0] & (_ONE - 1))).astype(float)  # from the edge's middle to the next cell
    in_first *= width
    in_first *= 1 / _ONE
    np.rint(in_first, out=in_first)

    apart = np.ones(len(short) + 1, bool)
    moved = cell[:, 1:] != cell[:, :-1]
    apart[1:-1] = moved[0] | moved[1] | (short[1:] != short[:-1]) | (contour[1:] != contour[:-1])
    apart[::_MOST_MERGED] = True
    groups = apart.nonzero()[0]
    wanted = short.take(groups[:-1]).nonzero()[0]
    firsts, lasts = groups.take(wanted), groups.take(wanted + 1) - 1
    # Only short edges have a height, so each group's sum starts where that of the one before ends.
    in_first = ragged.sizes(in_first.cumsum().take(lasts))
    height = end[1].take(lasts) - start[1].take(firsts)
    (x, y), (origin, stride) = cell.take(firsts, axis=1), numbering.take(contour[firsts], axis=1)
    place = (origin + y * stride + 2 * x).astype(np.int64)
    return short, (
        np.concatenate([place, place + 2]),
        np.concatenate([in_first, height - in_first]).astype(np.int32),
    )


def _row_pieces(edges: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
    """Edges cut at every row: the doubled number of the row's cell 0, the range of x, the signed height."""
    x0, y0, x1, y1, origin, stride = edges
    first_row = np.floor(np.minimum(y0, y1))
    rows = (np.ceil(np.maximum(y0, y1)) - first_row).astype(np.intp)
    slope = (x1 - x0) / (y1 - y0) * _ONE
    table = _repeated([first_row - (rows.cumsum() - rows), slope, x0 * _ONE, y0, y1, origin, stride], rows)
    above, slope, x0, y0, _, origin, stride = table
    above += np.arange(len(above), dtype=float)
    ends = np.maximum(table[3:5], above)  # where it enters the row and where it leaves: first y, and then x
    np.minimum(ends, above + 1, out=ends)
    height = (ends[1] - ends[0]) * _ONE
    ends -= y0
    ends *= slope
    ends += x0
    np.rint(ends, out=ends)
    ends *= 1 / _ONE
    return origin + above * stride, np.minimum(*ends), np.maximum(*ends), height


def _repeated(rows: list[np.ndarray], counts: np.ndarray) -> np.ndarray:
    """Each column so many times. `repeat` is slow where the counts are small and uneven."""
    table = np.array(rows)
    if counts.sum() > 8 * len(counts):
        return table.repeat(counts, axis=1)
    return table.take(np.arange(len(counts)).repeat(counts), axis=1, mode="wrap")


def _changes(edges: Sequence[np.ndarray]) -> _Changes:
    """By how much the signed area in cells exceeds that in the cell before."""
    row_start, low, high, height = _row_pieces(edges)
    # A piece changes the cells from its low end to the first that lies wholly beyond it. That may be
    # the first cell of the next row, which is where the sum has to be back at zero.
    first, last = np.floor(low), np.ceil(high)
    width = np.maximum(high - low, _SLIVER)
    rate = height / width
    room = first + 1 - low
    inside = np.minimum(room, width)
    in_first = np.rint(rate * inside * (room - 0.5 * inside))
    in_last = height - in_first
    first_cell = row_start + 2 * first
    cells = last - first

    # Between the ends of a flat piece the area grows steadily. Taking differences of rounded areas
    # makes the changes add up to the height exactly.
    flat = (cells > 1).nonzero()[0]
    tail = (high - last).take(flat) + 1
    in_tail = np.rint(0.5 * rate.take(flat) * tail * tail)
    rest = in_last.take(flat) - in_tail  # it goes to the last cell but one, less what those before it take
    in_last[flat] = in_tail
    last_cell = first_cell + 2 * cells

    long = (cells.take(flat) > 2).nonzero()[0]
    piece = flat.take(long)
    between = cells.take(piece).astype(np.intp) - 2
    stops = between.cumsum()
    starts = stops - between
    table = [1.0 - starts, rate.take(piece), room.take(piece), first_cell.take(piece)]
    step, rate, room, cell = _repeated(table, between)
    step += np.arange(len(step), dtype=float)
    area = np.rint(rate * (room + (step - 0.5)))
    before = np.empty_like(area)
    before[1:] = area[:-1]
    before[starts] = begun = in_first.take(piece)
    rest[long] -= area.take(stops - 1) - begun
    places = np.concatenate(
        [first_cell, last_cell, last_cell.take(flat) - 2, cell + 2 * step], dtype=np.int64, casting="unsafe"
    )
    changes = np.concatenate([in_first, in_last, rest, area - before], dtype=np.int32, casting="unsafe")
    return places, changes


def _summed_in_order(
    parts: list[_Changes], offsets: np.ndarray, channels: list[bool]
) -> tuple[np.ndarray, list[np.ndarray | None]]:
    """The cells where runs start (and the last one ends), and the runs' areas in the channels in use."""
    keys = np.concatenate([*(places for places, _ in parts), 2 * offsets])
    keys <<= _CHANGE_BITS
    keys += np.concatenate([*(changes for _, changes in parts), np.zeros(len(offsets), np.int32)]) + _BIAS
    keys.sort()  # equal keys are interchangeable, so any sort gives the same result
    cells = keys >> (_CHANGE_BITS + 1)
    last = (cells[1:] != cells[:-1]).nonzero()[0]
    cells = np.concatenate([cells.take(last), offsets[-1:]])
    changes = (keys & ((1 << _CHANGE_BITS) - 1)) - _BIAS
    if not all(channels):
        areas = changes.cumsum().take(last).astype(np.int32)
        return cells, [areas if used else None for used in channels]
    changes <<= (keys >> (_CHANGE_BITS - 5)) & 32  # so that one sum serves both
    sums = changes.cumsum().take(last)
    fill = sums.astype(np.int32)
    return cells, [fill, ((sums - fill) >> 32).astype(np.int32)]


def _summed_in_plane(
    parts: Iterable[_Changes], offsets: np.ndarray, channels: list[bool]
) -> tuple[np.ndarray, list[np.ndarray | None]]:
    both = all(channels)
    plane, starts = np.zeros((offsets[-1] + 1) << both, np.int32), np.zeros(offsets[-1] + 1, bool)
    starts[offsets] = True
    for places, changes in parts:
        cells = places >> 1
        np.add.at(plane, places if both else cells, changes)
        starts[cells] = True
    cells = starts.nonzero()[0]
    if both:
        return cells, list(plane.reshape(-1, 2).take(cells[:-1], axis=0).T.cumsum(axis=1, dtype=np.int32))
    areas = plane.take(cells[:-1]).cumsum(dtype=np.int32)
    return cells, [areas if used else None for used in channels]


def _level(area: np.ndarray) -> np.ndarray:
    return ((np.minimum(np.abs(area), _ONE) * 255 + _ONE // 2) >> 16).astype(np.uint8)
