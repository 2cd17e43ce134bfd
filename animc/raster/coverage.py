"""The exact area that contours cover of each pixel, for many shapes at once.

Each shape is a *layer* with a box, and the boxes' rows are numbered end to end. An edge changes the
signed area only in the cells that it passes, so sorting those changes and summing them gives runs
of equal coverage. The work follows the length of the outline, not the area of the box. The sums are
of whole numbers, so a layer's coverage does not depend on which others share its batch.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.geometry import ragged
from animc.geometry.regions import Region

FILL, STROKE = 0, 1  # a layer's two channels; a contour's slot is 2 * layer + channel
BATCH_OUTLINE = 12_000  # px of outline in a batch whose arrays still fit the CPU's cache

_ONE = 1 << 16  # a whole pixel, as a length and as an area
_CHANGE_BITS = 18  # a change is sorted as one number: its cell, its channel, then its size plus _ONE
_MOST_SORTED = 1 << 20  # px of outline; more is summed in a plane, to bound the memory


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
    slot = slots.repeat(ragged.sizes(ends))
    layer = slot >> 1
    x, y = np.rint(points[:, 0] * _ONE) / _ONE, np.rint(points[:, 1] * _ONE) / _ONE
    boxes = _boxes(x, y, layer, layers)
    left, top, right, bottom = boxes.T
    width = right - left
    offsets = np.zeros(layers + 1, np.int64)
    (width * (bottom - top)).cumsum(out=offsets[1:])

    following = ragged.successors(ends)
    edge = (y != y[following]).nonzero()[0]  # level edges change nothing
    following, layer = following[edge], layer[edge]
    # For each edge: its ends, then the doubled number of cell (0, 0) with the channel, and of a row.
    origin = 2 * (offsets[:-1] - top * width - left)[layer] + (slot[edge] & 1)
    edges = x[edge], y[edge], x[following], y[following], origin, 2 * width[layer]
    outline = np.abs(edges[2] - edges[0]) + np.abs(edges[3] - edges[1]) + 1
    if len(edge) and outline.cumsum()[-1] > _MOST_SORTED:
        cells, sums = _summed_in_plane(edges, outline, offsets)
    else:
        cells, sums = _summed_in_order(edges, offsets)

    fill = sums.astype(np.int32)
    stroke = ((sums - fill) >> 32).astype(np.int32)
    return Runs(boxes, cells.searchsorted(offsets), cells[1:] - cells[:-1], _level(fill), _level(stroke))


def _boxes(x: np.ndarray, y: np.ndarray, layer: np.ndarray, layers: int) -> np.ndarray:
    sides = np.empty((4, layers))
    sides[:2], sides[2:] = np.inf, -np.inf
    for side, extreme, values in zip(sides, (np.minimum,) * 2 + (np.maximum,) * 2, (x, y, x, y), strict=True):
        extreme.at(side, layer, values)
    sides[:, sides[0] == np.inf] = 0
    np.floor(sides[:2], out=sides[:2])
    return np.ceil(sides).astype(np.int64).T


def _row_pieces(edges: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
    """Edges cut at every row: the doubled number of the row's cell 0, the range of x, the signed height."""
    x0, y0, x1, y1, origin, stride = edges
    first_row = np.floor(np.minimum(y0, y1))
    rows = (np.ceil(np.maximum(y0, y1)) - first_row).astype(np.intp)
    edge = np.arange(len(rows)).repeat(rows)
    row = ragged.ranges(first_row.astype(np.int64), rows)
    slope, x0, y0, y1 = ((x1 - x0) / (y1 - y0) * _ONE)[edge], (x0 * _ONE)[edge], y0[edge], y1[edge]
    above = row.astype(float)
    below = above + 1
    enters, leaves = np.minimum(np.maximum(y0, above), below), np.minimum(np.maximum(y1, above), below)
    height = (leaves - enters) * _ONE
    enters, leaves = np.rint(x0 + (enters - y0) * slope), np.rint(x0 + (leaves - y0) * slope)
    low, high = np.minimum(enters, leaves) * (1 / _ONE), np.maximum(enters, leaves) * (1 / _ONE)
    return origin[edge] + row * stride[edge], low, high, height


def _changes(edges: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Twice the cell plus the channel, and by how much the signed area there exceeds the cell's before."""
    row_start, low, high, height = _row_pieces(edges)
    # A piece changes the cells from its low end to the first that lies wholly beyond it. That may be
    # the first cell of the next row, which is where the sum has to be back at zero.
    first, last = np.floor(low), np.ceil(high)
    width = np.maximum(high - low, 1 / (_ONE * 16))  # an upright piece is given a sliver
    rate = height / width
    room = first + 1 - low
    inside = np.minimum(room, width)
    in_first = np.rint(rate * inside * (room - 0.5 * inside))
    in_last = height - in_first

    # Between the ends of a flat piece the area grows steadily. Taking differences of rounded areas
    # makes the changes add up to the height exactly.
    flat = (last - first > 1).nonzero()[0]
    between = (last - first)[flat].astype(np.intp) - 1
    stops = between.cumsum()
    tail = (high - last)[flat] + 1
    in_last[flat] = np.rint(0.5 * rate[flat] * tail * tail)
    piece = flat.repeat(between)
    step = ragged.ranges(np.ones_like(between), between)
    area = np.rint(rate[piece] * (room[piece] + (step - 0.5)))
    area[stops - 1] = height[flat] - in_last[flat]
    before = np.empty_like(area)
    before[1:] = area[:-1]
    before[stops - between] = in_first[flat]

    first_cell = row_start + 2 * first.astype(np.int64)
    places = [first_cell, row_start + 2 * last.astype(np.int64), first_cell[piece] + 2 * step]
    changes = np.concatenate([in_first, in_last, area - before], dtype=np.int64, casting="unsafe")
    return np.concatenate(places), changes


def _summed_in_order(edges: Sequence[np.ndarray], offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells where runs start (and the last one ends), and each run's two areas in one number."""
    places, changes = _changes(edges)
    places <<= _CHANGE_BITS
    places += changes
    keys = np.concatenate([places, offsets << (_CHANGE_BITS + 1)])
    keys += _ONE
    keys.sort()  # equal keys are interchangeable, so any sort gives the same result
    cells = keys >> (_CHANGE_BITS + 1)
    changes = (keys & ((1 << _CHANGE_BITS) - 1)) - _ONE
    changes <<= (keys >> (_CHANGE_BITS - 5)) & 32
    last = (cells[1:] != cells[:-1]).nonzero()[0]
    return np.concatenate([cells[last], offsets[-1:]]), changes.cumsum()[last]


def _summed_in_plane(
    edges: Sequence[np.ndarray], outline: np.ndarray, offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    plane = np.zeros(offsets[-1] + 1, np.int64)
    starts = np.zeros(len(plane), bool)
    starts[offsets] = True
    for batch in ragged.batches(outline, 4 * BATCH_OUTLINE):
        places, changes = _changes([column[batch] for column in edges])
        np.add.at(plane, places >> 1, changes << ((places & 1) << 5))
        starts[places >> 1] = True
    cells = starts.nonzero()[0]
    return cells, plane[cells[:-1]].cumsum()


def _level(area: np.ndarray) -> np.ndarray:
    return ((np.minimum(np.abs(area), _ONE) * 255 + _ONE // 2) >> 16).astype(np.uint8)
