"""Puts a network's nodes, links and texts in their places, at a size that suits its room."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from animc.geometry.networks.automatic import automatic_layout
from animc.geometry.networks.regular import circle_layout, tree_layout
from animc.geometry.networks.routes import beside, routes, text_places
from animc.geometry.networks.structure import centred
from animc.geometry.path import Box
from animc.objects.networks.links import Network
from animc.scenegraph.viewport import Size

_SPACING = 4.2  # radii between the middles of linked nodes
_FOR_ARROWS, _FOR_LABELS = 0.6, 0.8  # and more, in radii
_FREE_SHAPE = 1.6, 1.0  # of the room that it gets where it has none


class TextSizes(NamedTuple):
    """Half the width and height of each weight and each label, in radii of a node."""

    weights: tuple[Size, ...]
    labels: tuple[Size, ...]


@dataclass(frozen=True, eq=False)
class NetworkArrangement:
    """In radii of a node, which differ along x and y where the nodes are ellipses."""

    points: np.ndarray
    lines: list[np.ndarray]
    weights: np.ndarray  # their middles
    label_ways: np.ndarray
    box: Box  # around all of it


def laid_out(network: Network, layout: str, sizes: TextSizes, room: Size | None) -> np.ndarray:
    """The middles of the nodes."""
    topology, widest = network.topology, max((2 * size[0] for size in sizes.weights), default=0.0)
    has_labels = any(size[0] for size in sizes.labels)
    spacing = _SPACING + min(widest, 4.0) + _FOR_ARROWS * network.directed + _FOR_LABELS * has_labels
    if room is None:
        side = spacing * np.sqrt(topology.size).item() * 0.9
        inner = side * _FREE_SHAPE[0], side * _FREE_SHAPE[1]
    else:
        inner = _inside(room, network, sizes)
    if layout == "tree":
        return tree_layout(topology, network.directed, inner, spacing)
    return (circle_layout if layout == "circle" else automatic_layout)(topology, inner, spacing)


def scaled_into(points: np.ndarray, network: Network, sizes: TextSizes, room: Size) -> np.ndarray:
    """Written positions, in their own proportions."""
    spans = np.ptp(points, axis=0).tolist()
    factors = [side / span for side, span in zip(_inside(room, network, sizes), spans, strict=True) if span]
    return centred(points) * min(factors, default=1.0)


def _inside(room: Size, network: Network, sizes: TextSizes) -> Size:
    """What is left for the middles of the nodes. It is rounded, so that every output size gets the same."""
    loops = 1.4 * any(tail == head for tail, head in network.topology.links)
    across, down = (2 + 2 * max([loops, *(1.5 * size[axis] for size in sizes.labels)]) for axis in (0, 1))
    return round(max(room[0] - across, room[0] / 2, 1.0), 2), round(max(room[1] - down, room[1] / 2, 1.0), 2)


def arranged(network: Network, points: np.ndarray, sizes: TextSizes) -> NetworkArrangement:
    lines = routes(network.topology, points)
    weights, labels = (np.array(own).reshape(-1, 2) for own in sizes)
    middles, ways = text_places(network.topology, points, lines, weights, labels)
    texts = np.concatenate([middles, beside(points, ways, labels)]), np.concatenate([weights, labels])
    middle, half = (one[texts[1][:, 0] > 0] for one in texts)
    every = np.concatenate([points - 1, points + 1, middle - half, middle + half, *lines])
    return NetworkArrangement(points, lines, middles, ways, (*every.min(0).tolist(), *every.max(0).tolist()))
