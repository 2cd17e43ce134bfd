"""Lays out any network: by stress majorization, and then by moving single nodes out of each other's way.

The starts come from a fixed seed, every sum is ordered, and the numbers of rounds are fixed. So the result
has the same bits on every machine.
"""

from __future__ import annotations

import math
import random
from functools import lru_cache

import numpy as np

from animc.geometry.networks.structure import (
    LEAST_APART,
    Topology,
    are_crossing,
    breadth_first,
    centred,
    least_distance,
    lengths,
    off_segments,
)
from animc.portable_math import total

_STARTS, _ROUNDS = 12, 80
_MOST_STRETCH = 1.7  # along one axis, to fill the room
_LEAST_AREA, _MOST_AREA = 0.9, 2.6  # for a node, in squares of the spacing
_OFF_LINKS = 1.9  # that a node's middle tries to keep
_TRIALS, _SWEEPS = 24, 14  # places tried for a node at a time, and the times that all nodes get a turn
_WORK = 4_000_000  # pairs of links that the sweeps may look at, for each trial


@lru_cache(maxsize=16)
def automatic_layout(topology: Topology, room: tuple[float, float], spacing: float) -> np.ndarray:
    """`spacing` is the length that a link should have. The result outgrows a `room` that is too small."""
    if topology.size == 1:
        return np.zeros((1, 2))
    draws, hops, pairs = random.Random(0), _hops(topology), topology.pairs()
    area = room[0] * room[1] / (topology.size * spacing * spacing)
    half = np.array(room) / 2 * math.sqrt(min(max(area, _LEAST_AREA), _MOST_AREA) / area)

    starts = _drawn(draws, _STARTS, topology.size, 2) * hops.max()
    starts[0] = hops[hops[0].argmax(), :, None] * (1, 0)  # from any other, a chain is slow to straighten
    starts = _majorized(starts, hops)
    points = _aligned(min(starts, key=lambda one: _badness(one, hops, pairs)), room[0] >= 0.8 * room[1])
    scales = half / np.maximum(points.max(0), 1e-6)
    scales = np.minimum(scales, min(_MOST_STRETCH * scales.min(), 2 * spacing))
    if scales.max() < 0.8 * spacing:  # such as a long chain, which has to wind
        points = points * scales + _drawn(draws, topology.size, 2) * spacing / 2
        points = _majorized(points, hops * 0.8 * spacing, half)
    else:
        points = points * scales
    points = _untangled(points, pairs, half, spacing, draws)
    points = centred(points * max(1.0, LEAST_APART / least_distance(points)))
    points.flags.writeable = False
    return points


def _drawn(draws: random.Random, *shape: int) -> np.ndarray:
    """From -1 to 1. Python promises the same sequence in every version for `random` alone."""
    return np.array([2 * draws.random() - 1 for _ in range(math.prod(shape))]).reshape(shape)


def _hops(topology: Topology) -> np.ndarray:
    """The fewest links between each two nodes. Those with no way between them count as a little further."""
    hops, neighbours = np.full((topology.size, topology.size), -1.0), topology.neighbours()
    for root in range(topology.size):
        parents: dict[int, int | None] = {}
        for node in breadth_first(neighbours, root, parents):
            hops[root, node] = 0 if (parent := parents[node]) is None else hops[root, parent] + 1
    return np.where(hops < 0, max(hops.max() * 0.75, 1.0) + 0.5, hops)


def _weights(wanted: np.ndarray) -> np.ndarray:
    return (wanted > 0) / np.maximum(wanted * wanted, 1e-12)


def _majorized(points: np.ndarray, wanted: np.ndarray, half: np.ndarray | None = None) -> np.ndarray:
    """Brings the distances between points near the wanted ones, for any number of layouts at once."""
    weights = _weights(wanted)
    shares = (weights / total(weights, 1)[:, None])[..., None]
    for _ in range(_ROUNDS):
        apart = points[..., :, None, :] - points[..., None, :, :]
        errors = apart * (wanted / np.maximum(lengths(apart), 1e-9) - 1)[..., None]
        points = points + 0.9 * total(shares * errors, -2)  # a whole step would let two nodes swing for ever
        points = points if half is None else np.minimum(np.maximum(points, -half), half)
    return points


def _badness(points: np.ndarray, hops: np.ndarray, pairs: np.ndarray) -> float:
    errors = lengths(points[:, None] - points) - hops
    tails, heads = points[pairs[:, 0]], points[pairs[:, 1]]
    crossings = np.count_nonzero(are_crossing(tails[:, None], heads[:, None], tails, heads))
    return total((_weights(hops) * errors * errors).ravel()) + 0.5 * crossings


def _aligned(points: np.ndarray, is_wide: bool) -> np.ndarray:
    """With its longest axis along the room's, and its first node at the top left."""
    x, y = (points - total(points) / len(points)).T
    # The doubled angle of the main axis points along (along, across), and the axis halves it.
    along, across = total(x * x - y * y), total(2 * x * y)
    size = math.sqrt(along * along + across * across)
    cos = math.sqrt(max(1 + along / size, 0.0) / 2) if size else 1.0
    sin = math.copysign(math.sqrt(max(1 - cos * cos, 0.0)), across)
    turned = centred(np.stack([x * cos + y * sin, y * cos - x * sin][:: 1 if is_wide else -1], axis=1))
    return turned * np.where(turned[0] > 0, -1.0, 1.0)


def _untangled(
    points: np.ndarray, pairs: np.ndarray, half: np.ndarray, spacing: float, draws: random.Random
) -> np.ndarray:
    """Each node in turn goes to the best of some places around it."""
    points, homes = points.copy(), points
    sweeps = min(max(_WORK // (2 * len(pairs) ** 2 + 1), 4), _SWEEPS)
    for sweep in range(sweeps):
        left = 1 - sweep / sweeps
        offsets = _drawn(draws, _TRIALS, 2) * (spacing * (0.08 + left * left))
        offsets *= (np.arange(_TRIALS) / _TRIALS)[:, None]  # the first is where it is
        for node in range(len(points)):
            trials = np.minimum(np.maximum(points[node] + offsets, -half), half)
            strayed = lengths(trials - homes[node]) / spacing
            costs = _costs(trials, node, points, pairs, spacing) + strayed * (0.7 + 0.3 * strayed)
            points[node] = trials[costs.argmin()]
    return points


def _costs(
    trials: np.ndarray, node: int, points: np.ndarray, pairs: np.ndarray, spacing: float
) -> np.ndarray:
    """For each place of one node: of lying near other nodes and links, and of what its own links meet."""

    def lack(distances: np.ndarray, wanted: float) -> np.ndarray:
        short = np.maximum(1 - distances / wanted, 0.0)
        return total((short * short).reshape(len(trials), -1), 1)

    is_own = (pairs == node).any(axis=1)
    linked, (tails, heads) = pairs[is_own][pairs[is_own] != node], points[pairs[~is_own].T]
    others, here = np.delete(np.arange(len(points)), node), trials[:, None]
    apart = lengths(here - points[others])
    costs = 10 * lack(apart, 0.8 * spacing) + 300 * lack(apart, 1.15 * LEAST_APART)
    costs += 12 * lack(lengths(here - points[linked]), 0.9 * spacing)
    costs += 25 * lack(off_segments(here, tails, heads), _OFF_LINKS)
    start, ends = here[:, None], points[linked][:, None]
    passed = np.where(others == linked[:, None], np.inf, off_segments(points[others], start, ends))
    crossings = np.count_nonzero(are_crossing(start, ends, tails, heads), axis=(1, 2))
    return costs + 25 * lack(passed, _OFF_LINKS) + 1.2 * crossings
