"""What a network is made of, and the measures that its layouts share."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import numpy as np

LEAST_APART = 2.6  # the middles of any two nodes


class Topology(NamedTuple):
    size: int  # the number of nodes
    links: tuple[tuple[int, int], ...]  # the tail and the head of each

    def neighbours(self, directed: bool = False) -> list[list[int]]:
        """Of each node, in the order of the links."""
        found: list[dict[int, None]] = [{} for _ in range(self.size)]
        for tail, head in self.links:
            if tail != head:
                found[tail][head] = None
                if not directed:
                    found[head][tail] = None
        return [list(own) for own in found]

    def pairs(self) -> np.ndarray:
        """A row for each two nodes that are linked."""
        pairs = sorted({(min(link), max(link)) for link in self.links if link[0] != link[1]})
        return np.array(pairs, int).reshape(-1, 2)


def breadth_first(neighbours: list[list[int]], root: int, parents: dict[int, int | None]) -> list[int]:
    """The nodes that are reached and not yet in `parents`, to which they are added."""
    order, waiting, parents[root] = [], deque([root]), None
    while waiting:
        order.append(node := waiting.popleft())
        fresh = [other for other in neighbours[node] if other not in parents]
        parents.update(dict.fromkeys(fresh, node))
        waiting.extend(fresh)
    return order


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(vectors[..., 0] * vectors[..., 0] + vectors[..., 1] * vectors[..., 1])


def least_distance(points: np.ndarray) -> float:
    apart = lengths(points[:, None] - points)
    return float(apart[np.triu_indices(len(points), 1)].min(initial=np.inf))


def off_segments(points: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """The distances of points from segments. The three are broadcast together."""
    x, y = points[..., 0] - starts[..., 0], points[..., 1] - starts[..., 1]
    dx, dy = ends[..., 0] - starts[..., 0], ends[..., 1] - starts[..., 1]
    share = np.minimum(np.maximum((x * dx + y * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
    x, y = x - share * dx, y - share * dy
    return np.sqrt(x * x + y * y)


def are_crossing(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """Whether the segments ab and cd cross. Those that share an end do not."""

    def side(p: np.ndarray, q: np.ndarray, r: np.ndarray) -> np.ndarray:
        (dx, dy), (x, y) = ((one[..., 0] - p[..., 0], one[..., 1] - p[..., 1]) for one in (q, r))
        return dx * y - dy * x

    return (side(a, b, c) * side(a, b, d) < 0) & (side(c, d, a) * side(c, d, b) < 0)


def centred(points: np.ndarray) -> np.ndarray:
    return points - (points.min(0) + points.max(0)) / 2
