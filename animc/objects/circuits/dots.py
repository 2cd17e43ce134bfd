"""The dots of one part: those at junctions, and those that move with the current."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry import outlines
from animc.geometry.path import Affine, Path, Vector
from animc.objects.circuits.drawing_plan import plan_of
from animc.scenegraph.display_list import Paint
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.simulate.circuits.wiring import Wiring

JUNCTION_RADIUS, DOT_RADIUS = 6.5, 4.5  # px at 720p
DOT_SPACING = 36.0  # px at 720p
_FLATNESS = 0.08  # output px

Dot = tuple[float, float, float]  # x, y and radius, in output px


class DrawnBranch(NamedTuple):
    """A branch, in output px."""

    branch: int
    start: Vector
    end: Vector
    length: float

    @staticmethod
    def between(branch: int, start: Vector, end: Vector) -> DrawnBranch:
        return DrawnBranch(branch, start, end, portable_math.hypot(end[0] - start[0], end[1] - start[1]))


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


def arriving_from(
    piece: DrawnBranch, wiring: Wiring, is_mirrored: bool
) -> Iterator[tuple[DrawnBranch, Vector]]:
    """The branches of earlier parts that only this one continues, each with the point where they meet.

    Its line would cover half of a dot of theirs there, so it draws that dot again.
    """
    own, flip = wiring.branches[piece.branch], -1.0 if is_mirrored else 1.0
    origin = wiring.places[own.start]

    def offset(node: int) -> Vector:
        return wiring.places[node][0] - origin[0], (wiring.places[node][1] - origin[1]) * flip

    (x, y), across, down = offset(own.end), piece.end[0] - piece.start[0], piece.end[1] - piece.start[1]
    cos, sin = (across * x + down * y) / (x * x + y * y), (down * x - across * y) / (x * x + y * y)
    to_px = Affine(cos, -sin, sin, cos, *piece.start)
    for node, joint in ((own.start, piece.start), (own.end, piece.end)):
        first, *others = plan_of(wiring).meeting[node]
        other = wiring.branches[first]
        if others == [piece.branch] and (other.part, other.row) != (own.part, own.row):
            yield (
                DrawnBranch.between(first, *(to_px.point(*offset(n)) for n in (other.start, other.end))),
                joint,
            )


def discs(dots: Sequence[Dot], paint: Paint, name: str) -> tuple[SceneNode, ...]:
    if not dots:
        return ()
    table = np.array(dots)[:, None]
    disc = outlines.unit_disc(sides := outlines.circle_sides(float(table[..., 2].max()), _FLATNESS))
    points = (table[..., :2] + table[..., 2:] * disc).reshape(-1, 2)
    path = Path(points, tuple(range(sides, len(points) + 1, sides)), (True,) * len(dots), simple=True)
    return (PathNode(path, paint, name=name, decoration=True),)
