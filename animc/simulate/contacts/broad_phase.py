"""Broad phase: finds overlapping bounding boxes, by sweep and prune along x within horizontal strips.

Boxes are arrays of shape (4, n): low x, high x, low y, high y.
"""

from typing import NamedTuple

import numpy as np

from animc.geometry.ragged import ranges
from animc.simulate.contacts.bodies import mean

Pairs = tuple[np.ndarray, np.ndarray]

_FEW_PAIRS = 20_000  # up to here, testing every pair is quicker than sorting
_MOST_PAIRS = 1_000_000  # bounds memory when thousands of bodies start on one spot


def boxes_around(centre: np.ndarray, half_size: np.ndarray, margin: np.ndarray) -> np.ndarray:
    x, y = centre[:, 0], centre[:, 1]
    across, up = half_size[:, 0] + margin, half_size[:, 1] + margin
    return np.array([x - across, x + across, y - up, y + up])


def boxes_overlapping(
    boxes: np.ndarray, low_x: float, high_x: float, low_y: float, high_y: float
) -> list[int]:
    """The indices of the boxes that overlap the given one."""
    found = (boxes[0] <= high_x) & (boxes[1] >= low_x) & (boxes[2] <= high_y) & (boxes[3] >= low_y)
    return found.nonzero()[0].tolist()


def pairs_among(boxes: np.ndarray) -> Pairs:
    """Each overlapping pair, once."""
    count = boxes.shape[1]
    if count * count <= _FEW_PAIRS:
        first, second = _every_pair(boxes, boxes)
        return first[first < second], second[first < second]
    (entries,) = _sort_into_strips(boxes)
    begin = np.arange(1, len(entries.box) + 1)
    found = np.searchsorted(entries.left, entries.right, "right") - begin
    if found.sum() > _MOST_PAIRS:
        found = np.minimum(found, max(16, _MOST_PAIRS // len(found)))
    return _confirm(entries, entries, begin, found)


def pairs_between(these: np.ndarray, those: np.ndarray) -> Pairs:
    """Each overlapping pair of one box from either set."""
    if these.shape[1] * those.shape[1] <= _FEW_PAIRS:
        return _every_pair(these, those)
    a, b = _sort_into_strips(these, those)
    begin = np.searchsorted(b.left, a.left, "left")
    a_leading, b_trailing = _confirm(a, b, begin, np.searchsorted(b.left, a.right, "right") - begin)
    begin = np.searchsorted(a.left, b.left, "right")
    b_leading, a_trailing = _confirm(b, a, begin, np.searchsorted(a.left, b.right, "right") - begin)
    return np.concatenate([a_leading, a_trailing]), np.concatenate([b_trailing, b_leading])


def _every_pair(a: np.ndarray, b: np.ndarray) -> Pairs:
    a = a[:, :, None]
    first, second = ((a[0] <= b[1]) & (a[1] >= b[0]) & (a[2] <= b[3]) & (a[3] >= b[2])).nonzero()
    return first, second


class _Entries(NamedTuple):
    """A box has an entry in each strip that it crosses. The strips are laid end to end on one line."""

    box: np.ndarray
    left: np.ndarray  # ascending
    right: np.ndarray
    bottom: np.ndarray
    top: np.ndarray
    is_lowest: np.ndarray  # whether this is the box's entry in its lowest strip


def _sort_into_strips(*sets: np.ndarray) -> list[_Entries]:
    every = np.concatenate(sets, axis=1)
    left, bottom = every[0].min(), every[2].min()
    width = 2 * (every[1].max() - left)
    height = max(2 * mean(every[3] - every[2]), (every[3].max() - bottom) / 1e6) or 1.0
    result = []
    for boxes in sets:
        lowest, highest = ((boxes[2:] - bottom) / height).astype(np.intp)
        box, strip = _expand_ranges(lowest, highest - lowest + 1)
        keys = strip * width + (boxes[0][box] - left)
        order = np.argsort(keys, kind="stable")
        box, strip = box[order], strip[order]
        right = strip * width + (boxes[1][box] - left)
        result.append(_Entries(box, keys[order], right, boxes[2][box], boxes[3][box], strip == lowest[box]))
    return result


def _confirm(a: _Entries, b: _Entries, begin: np.ndarray, count: np.ndarray) -> Pairs:
    """Of entries that overlap in x, keeps those that do in y, in the lowest strip that they share."""
    i, j = _expand_ranges(begin, count)
    keep = (a.bottom[i] <= b.top[j]) & (a.top[i] >= b.bottom[j]) & (a.is_lowest[i] | b.is_lowest[j])
    kept = keep.nonzero()[0]
    return a.box[i[kept]], b.box[j[kept]]


def _expand_ranges(begin: np.ndarray, count: np.ndarray) -> Pairs:
    """For ranges of consecutive integers, laid end to end: each item's range, and its value."""
    return np.repeat(np.arange(len(count)), count), ranges(begin, count)
