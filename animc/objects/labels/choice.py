"""Chooses one spot for each label, from how its spots fare at some instants. Costs are whole numbers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from animc.geometry.clipping import grown
from animc.geometry.path import Vector
from animc.objects.labels.builder import Label
from animc.objects.labels.obstacles import TEXT
from animc.objects.labels.spots import Figure, Spot

K = TypeVar("K", bound=Hashable)

_RANK = 3  # the cost of each step down the order of preference
_PUSHED = 6  # for each cell of a label that the window's edge would cut off
_FAR = 2  # for each cell's width that a label on a bending line lies further from it than it must
_GAP = 0.25  # em of a label's room that its letters leave empty
_AROUND, _NEAR = 0.4, 6  # em around its room in which things crowd it, and how many times less they cost
_ROUNDS = 3


class Sighting(NamedTuple):
    """A label at one instant, with a row for each of its spots."""

    instant: int
    boxes: np.ndarray
    costs: np.ndarray  # apart from other labels


class Candidates(NamedTuple):
    """The spots of a label at one instant, with a row for each."""

    boxes: np.ndarray  # its room, its letters, and its surroundings but for the side of its own object
    costs: np.ndarray  # whatever else is drawn

    def sighting(self, covered: np.ndarray) -> Sighting:
        """`covered` is the cost of what lies in each of the boxes."""
        return Sighting(0, self.boxes[:, 0], self.costs + covered[:, 1] + covered[:, 2] // _NEAR)


def candidates(label: Label, spots: Sequence[Spot], cell: float) -> Candidates:
    subject, half, boxes, costs = label.subject, label.half, [], []
    gap, around = (share * label.size * label.zoom for share in (_GAP, _AROUND))
    for spot, foot, wanted in _positions(label, spots):
        x, y = subject.in_window(spot, wanted, half)
        cut = min(abs(x - wanted[0]) / half[0], 2.0) + min(abs(y - wanted[1]) / half[1], 2.0)
        cost = _RANK * spot.rank + _PUSHED * cut * 2 * half[0] * half[1] / (cell * cell)
        if subject.figure is Figure.AREA:
            cost = _RANK * spot.rank
        dx, dy = wanted[0] - foot[0], wanted[1] - foot[1]
        if subject.course:
            if subject.figure in (Figure.LINE, Figure.CURVE):
                cost += _FAR * max(abs(dx) - half[0], abs(dy) - half[1], 0.0) / cell
            if subject.pivot:  # outside an arc
                cost += 4 * _RANK * (spot.way is not None and spot.way[1] > 0)
            elif spot.turns:  # above a line, or else to its right
                cost += _RANK * (dy - dx / 4 > 0)
        room = x - half[0], y - half[1], x + half[0], y + half[1]
        left, top, right, bottom = (-gap if away > gap else around for away in (dx, dy, -dx, -dy))
        boxes.append(
            (room, grown(room, -gap), (room[0] - left, room[1] - top, room[2] + right, room[3] + bottom))
        )
        costs.append(round(cost))
    return Candidates(np.array(boxes), np.array(costs, np.int64))


def _positions(label: Label, spots: Sequence[Spot]) -> Iterator[tuple[Spot, Vector, Vector]]:
    """Each spot, with the point of the object that it is beside, and the middle of the label."""
    for share, group in groupby(spots, lambda spot: spot.share):
        own = list(group)
        foot, middles = label.subject.positions(share, own, label.half)
        yield from ((spot, foot, middle) for spot, middle in zip(own, middles, strict=True))


def best_spots(sightings: Mapping[K, Sequence[Sighting]], kept: Mapping[K, int], cell: float) -> dict[K, int]:
    """Each label in turn takes its cheapest spot, given those of the others; then each may think again.

    Those with no choice go first: they have one spot, or are among the `kept`.
    """
    counts: dict[int, int] = defaultdict(int)
    slots: dict[K, list[int]] = {}
    for key, own in sightings.items():
        slots[key] = []
        for one in own:
            slots[key].append(counts[one.instant])
            counts[one.instant] += 1
    taken = np.zeros((max(counts, default=0) + 1, max(counts.values(), default=0), 4))
    chosen: dict[K, int] = {}
    order = sorted(sightings, key=lambda key: key not in kept and len(sightings[key][0].costs) > 1)
    for _ in range(_ROUNDS):
        before = dict(chosen)
        for key in order:
            instants = [one.instant for one in sightings[key]]
            boxes = np.stack([one.boxes for one in sightings[key]])
            taken[instants, slots[key]] = 0.0
            ours, others = boxes[:, :, None], taken[instants][:, None]
            sides = np.minimum(ours[..., 2:], others[..., 2:]) - np.maximum(ours[..., :2], others[..., :2])
            sides = np.ceil(sides / cell).clip(0, None).astype(np.int64)
            overlaps = (sides[..., 0] * sides[..., 1]).sum(axis=(0, 2))
            costs = np.stack([one.costs for one in sightings[key]]).sum(axis=0) + TEXT * overlaps
            chosen[key] = kept.get(key, int(costs.argmin()))
            taken[instants, slots[key]] = boxes[:, chosen[key]]
        if chosen == before:
            break
    return chosen
