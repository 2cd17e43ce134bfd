"""The dots of one part: those at junctions, and those that move with the current."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from animc.geometry import outlines
from animc.geometry.path import Path
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import PathNode, SceneNode

JUNCTION_RADIUS, DOT_RADIUS = 6.5, 4.5  # px at 720p
DOT_SPACING = 36.0  # px at 720p
_FLATNESS = 0.08  # output px

Dot = tuple[float, float, float]  # x, y and radius, in output px


class DrawnBranch(NamedTuple):
    """A branch, in output px."""

    branch: int
    start: tuple[float, float]
    end: tuple[float, float]
    length: float


def moving_dots(
    piece: DrawnBranch, track: tuple[float, float], moved: float, radius: float, gap: float
) -> Iterator[Dot]:
    """`track` and `moved` count in dots. They shrink away at the symbol, `gap` from the middle."""
    (x, y), (to_x, to_y), count = piece.start, piece.end, track[1] - track[0]
    place, largest = (moved - track[0]) % 1, min(radius, piece.length / count / 4)
    while place < count:
        share, place = place / count, place + 1
        size = min(abs(share - 0.5) * piece.length - gap, largest) if gap else largest
        if size > 0:
            yield x + share * (to_x - x), y + share * (to_y - y), size


def discs(dots: Sequence[Dot], paint: Paint, name: str) -> tuple[SceneNode, ...]:
    if not dots:
        return ()
    table = np.array(dots)[:, None]
    disc = outlines.unit_disc(sides := outlines.circle_sides(float(table[..., 2].max()), _FLATNESS))
    points = (table[..., :2] + table[..., 2:] * disc).reshape(-1, 2)

    path = Path(points, tuple(range(sides, len(points) + 1, sides)), (True,) * len(dots), simple=True)
    return (PathNode(path, paint, name=name, decoration=True),)
