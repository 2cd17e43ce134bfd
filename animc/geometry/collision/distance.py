"""The narrow phase for one pair: how far apart two pieces are, and which of their features are near.

Both pieces are in the same coordinates. A normal points from the second piece to the first.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf, sqrt
from typing import Literal, NamedTuple

from animc.geometry.collision.convex import Convex
from animc.geometry.collision.splines import Spline

Separation = tuple[float, float, float]  # the gap, negative where they overlap, and the normal


class Feature(NamedTuple):
    """A corner or a disc's centre, facing a face, a corner or a spline; or a spline facing a face."""

    kind: Literal["face", "corner", "spline", "crest"]
    swapped: bool  # whether the second piece has the corner
    corner: int
    other: int  # the number of the face or corner that it faces; for a spline, 1 on its left, or -1
    gap: float
    u: float = 0.0  # on a spline

    @property
    def name(self) -> tuple[bool, int]:
        """What tells it from the other features of the pair, as they move."""
        return self.swapped, self.other if self.kind == "crest" else self.corner


def separation(one: Convex, other: Convex) -> Separation:
    """Exact with a disc. Between polygons it is the best separating axis, which is exact where they touch."""
    if one.radius or not (one.faces or other.faces):
        return _of_disc(one, other)[:3]
    if other.radius:
        gap, nx, ny = _of_disc(other, one)[:3]
        return gap, -nx, -ny
    best, best_x, best_y = -inf, 0.0, 0.0
    for faces, corners, sign in ((other.faces, one.corners, 1.0), (one.faces, other.corners, -1.0)):
        for x, y, nx, ny, _ in faces:
            gap = inf
            for px, py in corners:
                if (height := (px - x) * nx + (py - y) * ny) < gap:
                    gap = height
            if gap > best:
                best, best_x, best_y = gap, sign * nx, sign * ny
    return best, best_x, best_y


def _of_disc(disc: Convex, other: Convex) -> tuple[float, float, float, bool, int]:
    """The separation, whether the nearest feature is a face, and its number."""
    px, py = disc.corners[0]
    if other.faces:
        best, number = -inf, 0
        for place, (x, y, nx, ny, _) in enumerate(other.faces):
            if (height := (px - x) * nx + (py - y) * ny) > best:
                best, number = height, place
        x, y, nx, ny, length = other.faces[number]
        along = (py - y) * nx - (px - x) * ny
        if best < 0 or 0 <= along <= length:
            return best - disc.radius, nx, ny, True, number
        number = number if along < 0 else (number + 1) % len(other.corners)
    else:
        number = 0
    x, y = other.corners[number]
    x, y = px - x, py - y
    distance = sqrt(x * x + y * y)
    nx, ny = (x / distance, y / distance) if distance else (0.0, 1.0)
    return distance - disc.radius - other.radius, nx, ny, False, number


def manifolds(one: Convex, other: Convex, near: float, slack: float) -> list[list[Feature]]:
    """The ways in which they may touch, each with one or two features whose gap is at most `near`.

    There are several only where a corner meets a corner. A corner counts up to `slack` past a face's end.
    """
    if one.radius or other.radius or not (one.faces or other.faces):
        swapped = bool(other.radius and not one.radius)
        gap, _, _, is_face, number = _of_disc(other, one) if swapped else _of_disc(one, other)
        return [[Feature("face" if is_face else "corner", swapped, 0, number, gap)]] if gap <= near else []
    axes = [
        (min((px - x) * nx + (py - y) * ny for px, py in facing.corners), swapped, number)
        for swapped, owner, facing in ((False, other, one), (True, one, other))
        for number, (x, y, nx, ny, _) in enumerate(owner.faces)
    ]
    best = max(axes)[0]
    ways = [
        _clipped(*((one, other) if swapped else (other, one)), swapped, number, near, slack)
        for gap, swapped, number in axes
        if best <= near and gap >= best - 100 * slack
    ]
    return [features for _, features in sorted(ways, key=lambda way: -way[0]) if features]


def _clipped(
    owner: Convex, facing: Convex, swapped: bool, number: int, near: float, slack: float
) -> tuple[float, list[Feature]]:
    """The length over which a face of `owner` lies opposite the other piece, and the features at its ends."""
    x, y, nx, ny, length = owner.faces[number]
    found, corners = [], [0]
    if facing.faces:
        incident = min(
            range(len(facing.faces)), key=lambda n: facing.faces[n].nx * nx + facing.faces[n].ny * ny
        )
        corners = [incident, (incident + 1) % len(facing.corners)]
        fx, fy, mx, my, extent = facing.faces[incident]
        for corner, along in ((number, 0.0), ((number + 1) % len(owner.corners), length)):
            px, py = owner.corners[corner]
            gap = (px - fx) * mx + (py - fy) * my
            if slack < (py - fy) * mx - (px - fx) * my < extent - slack and mx * nx + my * ny < -0.9:
                found.append((along, Feature("face", not swapped, corner, incident, gap)))
    for corner in corners:
        px, py = facing.corners[corner]
        if -slack <= (along := (py - y) * nx - (px - x) * ny) <= length + slack:
            found.append((along, Feature("face", swapped, corner, number, (px - x) * nx + (py - y) * ny)))
    found = sorted(item for item in found if item[1].gap <= near)
    if not found:
        return 0.0, []
    width = found[-1][0] - found[0][0]
    return width, [found[0][1], found[-1][1]] if width > slack else [found[0][1]]


def near_spline(
    piece: Convex, spline: Spline, points: Sequence[tuple[float, ...]], slack: float
) -> Iterator[tuple[Feature, float, float]]:
    """Where the piece comes nearest to a stretch of the spline's `polyline`, with the normals there."""
    for number, (px, py) in enumerate(piece.corners):
        # The distance is least where the tangent stops pointing towards the corner.
        before = 1.0
        for place, (u, x, y, tx, ty) in enumerate(points):
            ahead = (px - x) * tx + (py - y) * ty
            if place == len(points) - 1 and ahead <= slack:
                ahead = -1.0
            if ahead < 0 <= before and (place or ahead >= -slack):
                foot = spline.foot(px, py, u)
                if side := _side(piece, number, foot.nx, foot.ny, foot.distance):
                    feature = Feature(
                        "spline", False, number, side, side * foot.distance - piece.radius, foot.u
                    )
                    yield feature, side * foot.nx, side * foot.ny
            before = ahead
    for number, (fx, fy, nx, ny, length) in enumerate(piece.faces):
        before = 0.0
        for u, _, _, tx, ty in points:
            rise = tx * nx + ty * ny
            if before < 0 <= rise:
                u = spline.level(nx, ny, u)
                x, y = spline.at(u)[:2]
                gap = (x - fx) * nx + (y - fy) * ny
                if gap > -piece.thickness and -slack <= (y - fy) * nx - (x - fx) * ny <= length + slack:
                    yield Feature("crest", True, 0, number, gap, u), -nx, -ny
            before = rise


def _side(piece: Convex, corner: int, nx: float, ny: float, distance: float) -> int:
    """The side of the spline that the piece is on, or 0 if this corner cannot be the one that touches."""
    if not piece.faces:
        return 1 if distance > 0 else -1
    leaving, arriving = piece.faces[corner], piece.faces[corner - 1]
    rises = leaving.nx * ny - leaving.ny * nx, arriving.ny * nx - arriving.nx * ny
    side = 1 if rises[0] + rises[1] > 0 else -1
    return side if min(side * rises[0], side * rises[1]) > -0.1 and side * distance > -piece.thickness else 0
