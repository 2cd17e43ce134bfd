"""What collides: the outlines of bodies and walls, cut into convex pieces and short splines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from math import inf
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.mechanics.results import CopyId
from animc.geometry.collision import convex, shapes
from animc.geometry.collision.convex import Convex, Face
from animc.geometry.collision.distance import separation
from animc.geometry.collision.shapes import CollisionShape, Contour
from animc.geometry.collision.splines import Spline
from animc.geometry.path import Vector
from animc.simulate.contacts.broad_phase import pairs_among

_CHUNK = 0.55  # radians that one piece of a curved wall may turn
# On a wall that crosses itself, as a loop does, a body ignores what is so many radians from where it touched.
OTHER_LAP = 4.7
# A wall lies on another within these shares of its length and of a body's thickness, as numbers get rounded.
_FLUSH_FOR_WALL, _FLUSH_FOR_BODY = 1e-3, 0.02
_EDGE_SIZE = 1e6  # of the block that stands for an edge, as a multiple of the body's size


class Part(NamedTuple):
    """The geometry of a piece, in its frame."""

    hull: Convex  # for a spline, its chord
    bulge: float  # how far a spline strays from that
    circle: tuple[float, float, float]  # that holds it
    sweep: float  # how far its outline moves when the frame turns by a radian
    spline: Spline | None = None
    turn: float | None = None  # on a wall that crosses itself: how far that has turned up to here


class Piece(NamedTuple):
    frame: int
    part: Part
    owner: CopyId  # the body or wall
    layer: float
    friction: Vector
    restitution: float
    meets_others: bool
    only: frozenset[int] = frozenset()  # for an edge: the frames that bounce off it


def part_of(hull: Convex, spline: Spline | None = None) -> Part:
    xs, ys = zip(*hull.corners, strict=True)
    x, y, bulge = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2, 0.0
    if spline:
        chord = hull.faces[0]
        strays = (
            abs((px - chord.x) * chord.nx + (py - chord.y) * chord.ny) for _, px, py, _, _ in spline.polyline
        )
        bulge = 1.05 * max(strays) + 0.005 * chord.length
    radius = max(portable_math.hypot(px - x, py - y) for px, py in hull.corners) + hull.radius + bulge
    sweep = max(portable_math.hypot(*corner) for corner in hull.corners) + bulge
    return Part(hull, bulge, (x, y, radius), sweep, spline)


def solid_parts(shape: CollisionShape, centre: Vector) -> list[Part]:
    """About the centre of mass."""
    return [part_of(piece.placed(-centre[0], -centre[1], 1.0, 0.0)) for piece in shapes.solids(shape)]


def wall_parts(shape: CollisionShape, is_hollow: bool) -> list[Part]:
    """A wall is only its outline, which bodies meet from either side. But a peg is quicker as a disc."""
    if shape.kind == "disc" and not is_hollow:
        return solid_parts(shape, (0.0, 0.0)) if shape.numbers[0] > 0 else []
    return [part for contour in shapes.contours(shape) for part in _of_contour(contour)]


def _of_contour(contour: Contour) -> list[Part]:
    parts: list[Part] = []
    for piece in shapes.wall_pieces(contour):
        for chunk in _chunks(piece) if isinstance(piece, Spline) else ():
            parts.append(part_of(convex.convex([chunk.at(chunk.first)[:2], chunk.at(chunk.last)[:2]]), chunk))
        if isinstance(piece, Convex):
            parts.append(part_of(piece))
    if shapes.is_closed(contour):
        return parts
    turns = list(_turns(parts))
    if max(turns) - min(turns) > OTHER_LAP and any(
        abs(turn - other_turn) > 1.1 * OTHER_LAP
        and separation(one.hull, other.hull)[0] <= one.bulge + other.bulge
        and portable_math.hypot(one.circle[0] - other.circle[0], one.circle[1] - other.circle[1])
        <= one.circle[2] + other.circle[2]
        for (one, turn), (other, other_turn) in combinations(zip(parts, turns, strict=True), 2)
    ):
        return [part._replace(turn=turn) for part, turn in zip(parts, turns, strict=True)]
    return parts


def _angle(one: Sequence[float], other: Sequence[float]) -> float:
    return portable_math.atan2(one[0] * other[1] - one[1] * other[0], one[0] * other[0] + one[1] * other[1])


def _chunks(spline: Spline) -> Iterator[Spline]:
    points, first, turned = spline.polyline, spline.first, 0.0
    for before, point in pairwise(points):
        turned += abs(_angle(before[3:], point[3:]))
        if turned >= _CHUNK:
            yield spline.between(first, point[0])
            first, turned = point[0], 0.0
    yield spline.between(first, spline.last)


def _turns(parts: Sequence[Part]) -> Iterator[float]:
    turn, before = 0.0, None
    for part in parts:
        if part.hull.faces:
            normal = part.hull.faces[0][2:4]
            turn, before = turn + (_angle(before, normal) if before else 0.0), normal
        yield turn


def with_patches(pieces: list[Piece], thinnest: float) -> list[Piece]:
    """Where one straight wall lies along another, as a rough patch on a floor, the shorter is the surface.

    `thinnest` is the least thickness of a body.
    """
    faces = {
        place: piece.part.hull.faces[0]
        for place, piece in enumerate(pieces)
        if len(piece.part.hull.faces) == 2 and not piece.part.spline
    }
    if len({_surface(pieces[place]) for place in faces}) < 2:
        return pieces
    # Of two that are equally long, the later one is on top.
    order, pieces = sorted(faces, key=lambda place: -faces[place].length), pieces[:]
    x, y, radius = np.array([pieces[place].part.circle for place in order]).T
    near = np.sort(pairs_among(np.array([x - radius, x + radius, y - radius, y + radius])), axis=0)
    covers: dict[int, list[Vector]] = {}
    for first, second in sorted(near.T.tolist()):
        under, over = order[first], order[second]
        if span := _covered(pieces[under], pieces[over], thinnest):
            covers.setdefault(under, []).append(span)
            pieces[over] = _along(pieces[over], pieces[under].part.hull.faces[0], *span)
    return [
        left
        for place, piece in enumerate(pieces)
        for left in (_uncovered(piece, covers[place]) if place in covers else (piece,))
    ]


def _surface(piece: Piece) -> tuple[Vector, float]:
    return piece.friction, piece.restitution


def _covered(under: Piece, over: Piece, thinnest: float) -> Vector | None:
    """From where to where along one segment another lies on it."""
    if (under.frame, under.layer) != (over.frame, over.layer) or _surface(under) == _surface(over):
        return None
    x, y, nx, ny, length = under.part.hull.faces[0]
    ends = [(px - x, py - y) for px, py in over.part.hull.corners]
    flush = min(_FLUSH_FOR_WALL * over.part.hull.faces[0].length, _FLUSH_FOR_BODY * thinnest)
    if any(abs(px * nx + py * ny) > flush for px, py in ends):
        return None
    start, end = sorted(py * nx - px * ny for px, py in ends)
    return (start, end) if min(end, length) - max(start, 0.0) > flush else None


def _along(piece: Piece, face: Face, start: float, end: float) -> Piece:
    """The piece, laid on that stretch of a face."""
    hull = convex.convex([(face.x - face.ny * way, face.y + face.nx * way) for way in (start, end)])
    return piece._replace(part=part_of(hull)._replace(turn=piece.part.turn))


def _uncovered(piece: Piece, spans: Sequence[Vector]) -> Iterator[Piece]:
    face, reached = piece.part.hull.faces[0], 0.0
    for start, end in (*sorted(spans), (face.length, face.length)):
        if start - reached > 1e-9 * face.length:
            yield _along(piece, face, reached, start)
        reached = max(reached, end)


def edge_part(side: int, limit: float, size: float) -> Part:
    """All that lies beyond an edge. The sides are least x, most x, least y and most y."""
    far = _EDGE_SIZE * size
    low, high = (limit, limit + far) if side % 2 else (limit - far, limit)
    left, right, bottom, top = (low, high, -far, far) if side < 2 else (-far, far, low, high)
    return part_of(convex.convex([(left, bottom), (right, bottom), (right, top), (left, top)]))


def scale_of(one: Piece, other: Piece) -> float:
    """The lesser thickness of the two. A wall's outline has none."""
    return min(one.part.hull.thickness or inf, other.part.hull.thickness or inf)
