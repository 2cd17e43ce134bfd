"""Networks as a circle and as a tree."""

from __future__ import annotations

import math

import numpy as np

from animc import portable_math
from animc.geometry.networks.structure import LEAST_APART, Topology, breadth_first, centred


def circle_layout(topology: Topology, room: tuple[float, float], spacing: float) -> np.ndarray:
    """Clockwise from the top. Neighbours are `spacing` apart, and further or closer to suit the room."""
    count = topology.size
    if count == 1:
        return np.zeros((1, 2))
    chord = 2 * portable_math.sin(math.pi / count)  # between neighbours, for a radius of 1
    radius = min(max(min(room) / 2, 0.7 * spacing / chord, LEAST_APART / chord), 1.6 * spacing / chord)
    sin, cos = portable_math.sincos(np.arange(count) * (math.tau / count) - (count == 2) * math.pi / 2)
    return centred(np.stack([sin, -cos], axis=1) * radius)


def tree_layout(topology: Topology, directed: bool, room: tuple[float, float], spacing: float) -> np.ndarray:
    """Each level in a row, with children in the order of their links and their parent over the middle."""
    heads = {head for tail, head in topology.links if tail != head} if directed else set()
    neighbours, parents = topology.neighbours(directed), dict[int, int | None]()
    order: list[int] = []
    for root in sorted(range(topology.size), key=lambda node: node in heads):
        order += [] if root in parents else breadth_first(neighbours, root, parents)
    children: dict[int | None, list[int]] = {}
    for node in order:
        children.setdefault(parents[node], []).append(node)

    # From the leaves up: how far each node lies from its parent, and its subtree's ends on each level.
    shifts, outlines = [0.0] * topology.size, dict[int | None, list[tuple[float, float]]]()
    for parent in (*reversed(order), None):
        own, below = children.get(parent, []), list[tuple[float, float]]()
        for child in own:
            outline = outlines.pop(child)
            shift = max((a[1] + 1 - b[0] for a, b in zip(below, outline, strict=False)), default=0.0)
            shifts[child] = shift
            moved = [(left + shift, right + shift) for left, right in outline]
            shared = [(a[0], b[1]) for a, b in zip(below, moved, strict=False)]
            below = shared + below[len(shared) :] + moved[len(shared) :]
        middle = shifts[own[-1]] / 2 if own else 0.0
        for child in own:
            shifts[child] -= middle
        outlines[parent] = [(0.0, 0.0), *((left - middle, right - middle) for left, right in below)]

    points = np.zeros((topology.size, 2))
    for node in order:
        above = parents[node]
        points[node] = (shifts[node], 0.0) if above is None else points[above] + (shifts[node], 1.0)
    least = max(LEAST_APART, 0.6 * spacing), 0.85 * spacing
    steps = np.minimum(
        np.maximum(np.array(room) / np.maximum(np.ptp(points, axis=0), 1), least), 1.3 * spacing
    )
    return centred(points * steps)
