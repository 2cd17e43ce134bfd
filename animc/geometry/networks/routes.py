"""The lines of a network's links, and the places of its weights and labels, once the nodes have theirs."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from animc import portable_math
from animc.geometry import outlines
from animc.geometry.measure import arc_lengths, interpolated_points
from animc.geometry.networks.structure import Topology, lengths, off_segments
from animc.portable_math import total

_CLEAR = 1.25  # that a link keeps from the middles of other nodes
_FAN = 1.3  # between the middles of links that join the same two nodes
_DETOURS = tuple(sign * 0.4 * n for n in range(1, 16) for sign in (1, -1))  # tried in turn
_ALONG = np.arange(25)[:, None] / 24
_WEIGHT_SHARES = np.array([0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82])  # of a link, best first
_LOOP_RADIUS, _LOOP_GROWTH = 0.85, 0.9
# The directions that are tried around a node: from above, alternately to the right and the left.
_TURNS = np.array([0, *(sign * n for n in range(1, 8) for sign in (1, -1)), 8]) * (math.tau / 16)
_WAYS = np.stack(portable_math.sincos(_TURNS), axis=1) * (1, -1)


def routes(topology: Topology, points: np.ndarray) -> list[np.ndarray]:
    """A polyline for each link, from the rim of its tail to that of its head."""
    bundles: dict[tuple[int, int], list[int]] = {}
    for number, link in enumerate(topology.links):
        bundles.setdefault((min(link), max(link)), []).append(number)
    found: dict[int, np.ndarray] = {}
    for (a, b), numbers in bundles.items():
        if a != b:
            lines = _bundle(points[a], points[b], len(numbers), np.delete(points, (a, b), axis=0))
            for number, line in zip(numbers, lines, strict=True):
                found[number] = line if topology.links[number][0] == a else line[::-1]
    for (a, b), numbers in bundles.items():
        if a == b:
            spots, others = points[a] + 2 * _WAYS, np.delete(points, a, axis=0)
            crowding = _crowding(spots, np.ones(2) * 1.4, others, _dots(list(found.values())))
            way = _WAYS[(crowding + 1e-3 * np.abs(_TURNS)).argmin()]
            found |= {number: _loop(points[a], way, place) for place, number in enumerate(numbers)}
    return [found[number] for number in range(len(topology.links))]


def _bundle(start: np.ndarray, end: np.ndarray, count: int, others: np.ndarray) -> list[np.ndarray]:
    """Links between the same two nodes. They bend as little as it takes to pass the other nodes."""
    best, widest = [], -1.0
    for detour in (0.0, *_DETOURS):
        lines = [_arc(start, end, detour + _FAN * (n - (count - 1) / 2)) for n in range(count)]
        clear = min(off_segments(others[:, None], one[:-1], one[1:]).min(initial=_CLEAR) for one in lines)
        if clear > widest:
            best, widest = lines, clear
        if clear >= _CLEAR:
            break
    return [_outside(_outside(line, start)[::-1], end)[::-1] for line in best]


def _arc(start: np.ndarray, end: np.ndarray, bulge: float) -> np.ndarray:
    if not bulge:
        return np.stack([start, end])
    way = end - start
    aside = way[::-1] * (1, -1) / max(float(lengths(way)), 1e-9)
    return start + way * _ALONG + aside * (4 * bulge) * _ALONG * (1 - _ALONG)


def _outside(line: np.ndarray, middle: np.ndarray) -> np.ndarray:
    """From where a line that starts in a node leaves it."""
    apart = lengths(line - middle)
    if not (first := int((apart > 1).argmax())):
        return line
    share = (1 - apart[first - 1]) / (apart[first] - apart[first - 1])
    return np.concatenate([[line[first - 1] + (line[first] - line[first - 1]) * share], line[first:]])


def _loop(middle: np.ndarray, way: np.ndarray, place: int) -> np.ndarray:
    radius = _LOOP_RADIUS + _LOOP_GROWTH * place
    along, aside = outlines.arc(radius, radius, -math.pi, math.pi, 0.002).T[..., None]
    line = middle + way * (0.65 + radius + along) + way[::-1] * (-1, 1) * aside
    return _outside(_outside(line, middle)[::-1], middle)[::-1]


def points_along(line: np.ndarray, distances: np.ndarray) -> np.ndarray:
    return interpolated_points(distances, arc_lengths(line), line)


def _dots(lines: Sequence[np.ndarray]) -> np.ndarray:
    """Points along the lines, so close that no text fits between two."""
    spaced = (points_along(line, np.arange(0, min(arc_lengths(line)[-1], 400.0), 0.4)) for line in lines)
    return np.concatenate([np.zeros((0, 2)), *spaced])


def _overlaps(
    spots: np.ndarray, half: np.ndarray, middles: np.ndarray, halves: np.ndarray | float
) -> np.ndarray:
    """For a box at each spot, the area that it shares with the other boxes."""
    sides = np.maximum(half + halves - np.abs(spots[:, None] - middles), 0.0)
    return total(sides[..., 0] * sides[..., 1], 1)


def _crowding(spots: np.ndarray, half: np.ndarray, nodes: np.ndarray, dots: np.ndarray) -> np.ndarray:
    return 6 * _overlaps(spots, half, nodes, 1.0) + _overlaps(spots, half, dots, 0.15)


def text_places(
    topology: Topology,
    points: np.ndarray,
    lines: Sequence[np.ndarray],
    weights: np.ndarray,
    labels: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The middle of each link's weight, and the direction in which each node's label lies.

    `weights` and `labels` are half their widths and heights, which are 0 where there is none.
    """
    dots = [_dots([line]) for line in lines]
    every, owners = _dots(lines), np.repeat(np.arange(len(lines)), [len(own) for own in dots])
    halves = np.concatenate([weights, labels])
    middles, ways = np.full(halves.shape, 1e9), np.zeros(labels.shape)
    for _ in range(2):  # the second time, each knows of all the others
        for n in halves[:, 0].nonzero()[0].tolist():
            middles[n], node = 1e9, n - len(lines)
            if node < 0 and (link := topology.links[n])[0] == link[1]:  # on a loop, it would hide too much
                tip, middle = lines[n][len(lines[n]) // 2], points[link[0]]
                way = (tip - middle) / lengths(tip - middle)
                spots, costs = beside(tip - 0.85 * way, way, halves[n])[None], np.zeros(1)
            elif node < 0:
                spots = points_along(lines[n], arc_lengths(lines[n])[-1] * _WEIGHT_SHARES)
                costs = _crowding(spots, halves[n], points, every[owners != n]) + np.abs(_WEIGHT_SHARES - 0.5)
            else:
                spots = beside(points[node], _WAYS, halves[n])
                costs = _crowding(spots, halves[n], np.delete(points, node, axis=0), every)
                # It should be clear whose it is.
                nearest = lengths(spots[:, None] - np.delete(points, node, axis=0)).min(1, initial=9.0)
                costs += 0.01 * np.abs(_TURNS) + 0.3 * np.maximum(3.2 - nearest, 0.0)
            best = (costs + 8 * _overlaps(spots, halves[n], middles, halves)).argmin()
            middles[n] = spots[best]
            if node >= 0:
                ways[node] = _WAYS[best]
    return middles[: len(lines)], ways


def beside(middle: np.ndarray, way: np.ndarray, half: np.ndarray) -> np.ndarray:
    """The middle of a box that just clears a node, on the side that a unit vector points to."""
    return middle + way * 1.12 + half * np.minimum(np.maximum(2 * way, -1.0), 1.0)
