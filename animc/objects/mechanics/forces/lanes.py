"""Moves arrows that would lie on one another sideways, as a weight and the normal force under it.

Each has a lane for the whole run, and glides into it as far as it is crowded.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from animc.geometry.arrowheads import BARB
from animc.objects.mechanics.forces.arrows import ForceArrow
from animc.schema.mechanics.force_kinds import COMPONENTS

_LANES = np.array([0, 1, -1, 2, -2, 3, -3])
_ON_ANOTHER = 10  # the cost of lying on another arrow, where each lane from the middle costs 1
_PARALLEL, _CROSSING = 0.12, 0.3  # sines of the angle between two arrows
_LEAST_OVERLAP = 0.5  # of a lane's width, or of a shorter arrow, that two must run side by side to count

Lanes = Mapping[Hashable, int]


def _table(arrows: Sequence[ForceArrow]) -> np.ndarray:
    """A row for each: its tail, its way, its length, and the width of a lane."""
    return np.array([(*one.tail, *one.way, one.length, BARB * one.head + one.width) for one in arrows])


def _shifted(table: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    x, y, dx, dy, length, width = np.moveaxis(table, -1, 0)
    aside = lanes * width
    return np.stack(np.broadcast_arrays(x - dy * aside, y + dx * aside, dx, dy, length, width), axis=-1)


def _closeness(ours: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pair: from 0 to 1 as they run side by side, and how many lanes apart they are there."""
    x, y, dx, dy, length, width = np.moveaxis(ours[:, None], -1, 0)
    ox, oy, odx, ody, olength, owidth = np.moveaxis(others[None], -1, 0)
    cos, sin, width = dx * odx + dy * ody, dx * ody - dy * odx, np.maximum(width, owidth)
    start, aside = (ox - x) * dx + (oy - y) * dy, (oy - y) * dx - (ox - x) * dy
    end = start + olength * cos
    low, high = np.maximum(np.minimum(start, end), 0.0), np.minimum(np.maximum(start, end), length)
    overlap = ((high - low) / (_LEAST_OVERLAP * np.minimum(width, np.minimum(length, olength)))).clip(
        0.0, 1.0
    )
    parallel = ((_CROSSING - np.abs(sin)) / (_CROSSING - _PARALLEL)).clip(0.0, 1.0)
    middle = aside + ((low + high) / 2 - start) * sin / np.where(parallel > 0, cos, 1.0)
    return overlap * parallel, np.abs(middle) / width


def _is_fixed(arrow: ForceArrow) -> bool:
    """A weight stays with its components."""
    resolved = arrow.kind == "weight" and arrow.owner[0].spec.given.get("components")
    return bool(resolved) or arrow.part == COMPONENTS


def choose_lanes(instants: Sequence[Sequence[ForceArrow]]) -> Lanes:
    """Each arrow in turn takes the nearest lane in which it keeps clear of those before it."""
    places: dict[Hashable, list[tuple[int, int]]] = defaultdict(list)
    for instant, arrows in enumerate(instants):
        for row, arrow in enumerate(arrows):
            places[arrow[:2]].append((instant, row))
    firsts = {key: instants[own[0][0]][own[0][1]] for key, own in places.items()}
    tables = [_table(arrows) for arrows in instants]
    crowding = [_crowding(table) if len(table) else table for table in tables]
    settled = [np.zeros(len(arrows), bool) for arrows in instants]
    lanes = {}
    for key in sorted(places, key=lambda key: (not _is_fixed(firsts[key]), firsts[key].kind != "weight")):
        costs = np.zeros(len(_LANES), np.int64)
        for instant, row in () if _is_fixed(firsts[key]) else places[key]:
            if crowding[instant][row] > 0 and settled[instant].any():
                tried = _shifted(tables[instant][row], _LANES * crowding[instant][row])
                beside, apart = _closeness(tried, tables[instant][settled[instant]])
                costs += (_ON_ANOTHER * beside * (1.0 - apart).clip(0.0, 1.0)).astype(np.int64).sum(axis=1)
                costs += np.abs(_LANES)
        lanes[key] = lane = int(_LANES[costs.argmin()])
        for instant, row in places[key]:
            tables[instant][row] = _shifted(tables[instant][row], lane * crowding[instant][row])
            settled[instant][row] = True
    return lanes


def _crowding(table: np.ndarray) -> np.ndarray:
    beside, apart = _closeness(table, table)
    pairs = beside * (2.0 - apart).clip(0.0, 1.0)
    np.fill_diagonal(pairs, 0.0)
    return pairs.max(axis=1)


def in_lanes(arrows: Sequence[ForceArrow], lanes: Lanes) -> list[ForceArrow]:
    """One that was too brief to be given a lane takes the first beside the middle."""
    own = [lanes.get(arrow[:2], int(not _is_fixed(arrow))) for arrow in arrows]
    if not any(own):
        return list(arrows)
    table = _table(arrows)
    tails = _shifted(table, np.array(own) * _crowding(table))[:, :2].tolist()
    return [arrow._replace(tail=(x, y)) for arrow, (x, y) in zip(arrows, tails, strict=True)]
