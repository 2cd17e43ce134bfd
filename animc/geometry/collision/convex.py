"""Convex pieces, which are what collides, and the decomposition of a polygon into them."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from animc.geometry.path import Vector

MOST_CORNERS = 8  # of one piece; arrays of pieces are padded to the largest


class Face(NamedTuple):
    """The edge from a corner to the next, anticlockwise."""

    x: float
    y: float
    nx: float  # its outward normal; the edge runs along (-ny, nx)
    ny: float
    length: float


class Convex(NamedTuple):
    """A disc or a bare point (one corner), a line segment (two), or a convex polygon."""

    corners: tuple[Vector, ...]
    radius: float  # only of a disc
    faces: tuple[Face, ...]
    thickness: float  # half of its least width

    def placed(self, x: float, y: float, cos: float, sin: float) -> Convex:
        """Turned about the origin, and then moved."""
        corners = tuple([(x + cos * px - sin * py, y + sin * px + cos * py) for px, py in self.corners])
        faces = [
            Face(*corner, cos * nx - sin * ny, sin * nx + cos * ny, length)
            for corner, (_, _, nx, ny, length) in zip(corners, self.faces, strict=False)
        ]
        return Convex(corners, self.radius, tuple(faces), self.thickness)


class NotSimple(ValueError):
    """A polygon crosses itself, or has no area."""


def disc(x: float, y: float, radius: float) -> Convex:
    return Convex(((x, y),), radius, (), radius)


def convex(corners: Sequence[Vector]) -> Convex:
    """From two corners, or more that run anticlockwise."""
    faces = []
    for (x, y), (next_x, next_y) in zip(corners, [*corners[1:], corners[0]], strict=True):
        length = sqrt((next_x - x) * (next_x - x) + (next_y - y) * (next_y - y))
        faces.append(Face(x, y, (next_y - y) / length, (x - next_x) / length, length))
    width = min(max((x - px) * nx + (y - py) * ny for px, py in corners) for x, y, nx, ny, _ in faces)
    return Convex(tuple(corners), 0.0, tuple(faces), width / 2 if len(corners) > 2 else 0.0)


def _turn(a: Vector, b: Vector, c: Vector) -> float:
    return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])


def moments(corners: Sequence[Vector]) -> tuple[float, float, float, float]:
    """A polygon's signed area, its first moments along x and y, and its polar moment about the origin."""
    area = along_x = along_y = polar = 0.0
    for (x, y), (u, v) in zip(corners, [*corners[1:], corners[0]], strict=True):
        cross = x * v - y * u
        area += cross
        along_x += cross * (x + u)
        along_y += cross * (y + v)
        polar += cross * (x * x + x * u + u * u + y * y + y * v + v * v)
    return area / 2, along_x / 6, along_y / 6, polar / 12


def decomposed(polygon: Sequence[Vector]) -> list[Convex]:
    """Convex pieces that tile a simple polygon, by ear clipping and merging (Hertel and Mehlhorn)."""
    area = moments(polygon)[0]
    flat = 1e-12 * abs(area)
    corners = list(polygon if area > 0 else polygon[::-1])
    corners = [corner for n, corner in enumerate(corners) if corner != corners[n - 1]]
    count = len(corners)
    corners = [
        b for n, b in enumerate(corners) if abs(_turn(corners[n - 1], b, corners[(n + 1) % count])) > flat
    ]
    if len(corners) < 3 or _crosses_itself(corners):
        raise NotSimple
    if all(_turn(corners[n - 2], corners[n - 1], corners[n]) > 0 for n in range(len(corners))):
        return _convex_pieces(corners)
    pieces = _merged(_triangles(corners, flat), corners, flat)
    return [part for piece in pieces for part in _convex_pieces([corners[n] for n in piece])]


def _convex_pieces(corners: list[Vector]) -> list[Convex]:
    """Sectors about the middle, if it has too many corners. Slices off the rim would be thin."""
    count = len(corners)
    if count <= MOST_CORNERS:
        return [convex(corners)]
    area, along_x, along_y, _ = moments(corners)
    middle, pieces, first = (along_x / area, along_y / area), [], 0
    while first < count:
        last = min(first + MOST_CORNERS - 2, count)
        while last > first + 1 and _turn(corners[last % count], middle, corners[first]) <= 1e-6 * area:
            last -= 1
        pieces.append(convex([middle, *(corners[n % count] for n in range(first, last + 1))]))
        first = last
    return pieces


def segments_cross(a: Vector, b: Vector, c: Vector, d: Vector) -> bool:
    return _turn(a, b, c) * _turn(a, b, d) < 0 and _turn(c, d, a) * _turn(c, d, b) < 0


def _crosses_itself(corners: list[Vector]) -> bool:
    return any(
        segments_cross(corners[n - 1], corners[n], corners[m - 1], corners[m])
        for n in range(len(corners))
        for m in range(n - 1)
    )


def _triangles(corners: list[Vector], flat: float) -> list[list[int]]:
    left, triangles = list(range(len(corners))), []
    while len(left) > 2:
        for place in range(len(left)):
            ear = [left[place - 2], left[place - 1], left[place]]
            a, b, c = (corners[n] for n in ear)
            if abs(_turn(a, b, c)) <= flat:
                break  # it has no area
            others = (corners[n] for n in left if corners[n] not in (a, b, c))
            if _turn(a, b, c) > 0 and not any(
                min(_turn(a, b, p), _turn(b, c, p), _turn(c, a, p)) >= -flat for p in others
            ):
                triangles.append(ear)
                break
        else:
            raise NotSimple
        left.remove(ear[1])
    return triangles


def _merged(triangles: list[list[int]], corners: list[Vector], flat: float) -> list[list[int]]:
    """Takes out each diagonal that leaves a convex piece."""
    pieces = dict(enumerate(triangles))
    owners = {(piece[n - 1], piece[n]): key for key, piece in pieces.items() for n in range(3)}
    for a, b in list(owners):
        if a > b or (b, a) not in owners:
            continue
        one, other = pieces[owners[a, b]], pieces[owners[b, a]]
        one, other = (
            one[one.index(b) :] + one[: one.index(b)],
            other[other.index(a) :] + other[: other.index(a)],
        )
        joined = one + other[1:-1]
        if all(_turn(*(corners[joined[n - k]] for k in (2, 1, 0))) >= -flat for n in range(len(joined))):
            key = owners[a, b]
            del pieces[owners[b, a]]
            pieces[key] = joined
            owners.update(((joined[n - 1], joined[n]), key) for n in range(len(joined)))
    return list(pieces.values())
