"""Set type: glyphs and rules at their places. Lengths are in em, from a baseline, with y up."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from animc.text.fonts import Font, Point


class Glyph(NamedTuple):
    font: Font
    number: int


class Polygon(NamedTuple):
    corners: tuple[Point, ...]


class Ink(NamedTuple):
    """A shape at a place."""

    shape: Glyph | Polygon
    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0
    digit: int | None = None  # which of a formula's live digits this stands in for


Cluster = tuple[Ink, ...]  # what appears at once when text is revealed


class Box(NamedTuple):
    width: float = 0.0
    height: float = 0.0  # above the baseline
    depth: float = 0.0  # below it
    clusters: tuple[Cluster, ...] = ()  # in reading order

    def scaled(self, factor: float) -> Box:
        clusters = tuple(
            tuple(
                Ink(shape, x * factor, y * factor, scale * factor, digit) for shape, x, y, scale, digit in c
            )
            for c in self.clusters
        )
        return Box(self.width * factor, self.height * factor, self.depth * factor, clusters)

    def fused(self) -> Box:
        """The same, as one cluster."""
        return self._replace(clusters=(tuple(ink for cluster in self.clusters for ink in cluster),))


def arranged(width: float, parts: Iterable[tuple[Box, float, float]]) -> Box:
    """A box of the given width that holds each part at its x and y."""
    height = depth = 0.0
    clusters = []
    for box, dx, dy in parts:
        height, depth = max(height, box.height + dy), max(depth, box.depth - dy)
        for cluster in box.clusters:
            clusters.append(tuple([Ink(shape, x + dx, y + dy, k, n) for shape, x, y, k, n in cluster]))
    return Box(width, height, depth, tuple(clusters))


def side_by_side(boxes: Iterable[Box]) -> Box:
    parts, x = [], 0.0
    for box in boxes:
        parts.append((box, x, 0.0))
        x += box.width
    return arranged(x, parts)


def raised(box: Box, dy: float) -> Box:
    return arranged(box.width, [(box, 0.0, dy)])


def rule(width: float, height: float) -> Box:
    corners = ((0.0, 0.0), (width, 0.0), (width, height), (0.0, height))
    return Box(width, height, 0.0, ((Ink(Polygon(corners)),),))
