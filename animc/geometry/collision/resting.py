"""`rest_on`: lowers a body until it touches its support, and lays it flat."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf, sqrt

from animc import portable_math
from animc.geometry.collision.convex import Convex
from animc.geometry.collision.distance import Separation, near_spline, separation
from animc.geometry.collision.splines import Spline
from animc.geometry.path import Vector

Support = Sequence[Convex | Spline]


def rested(
    body: Sequence[Convex], at: Vector, rotation: float, is_turned: bool, support: Support, up: float
) -> tuple[float, float] | None:
    """The y and the rotation at which it rests; None if the support is nowhere above or below it.

    `up` is 1 or -1, the way of y that is up. Unless the body `is_turned` already, it keeps its bottom down.
    """
    lowering = _Lowering(body, at, support, up)
    if (touch := lowering.touch(rotation)) is None:
        return None
    sin, cos = portable_math.sincos(rotation)
    x, y = (-touch[1], -touch[2]) if is_turned else (0.0, -up)
    if (face := _nearest_face(body, cos * x + sin * y, cos * y - sin * x)) is None:
        return touch[0], rotation
    longest, last = inf, 0.0
    for _ in range(60):
        sin, cos = portable_math.sincos(rotation)
        x, y = sin * face[1] - cos * face[0], -sin * face[0] - cos * face[1]
        turn = portable_math.atan2(x * touch[2] - y * touch[1], x * touch[1] + y * touch[2])
        if turn * last < 0:  # in a hollow it rocks from one corner to the other
            longest = min(longest, abs(last)) / 2
        last = min(max(turn, -longest), longest)
        if abs(last) < 1e-11 or (again := lowering.touch(rotation + last)) is None:
            break
        rotation, touch = rotation + last, again
    return touch[0], rotation


def _nearest_face(body: Sequence[Convex], x: float, y: float) -> Vector | None:
    """Of the lines that touch the body in two places, the outward normal nearest to a direction."""
    tips = [(px, py, piece.radius) for piece in body for px, py in piece.corners]
    ax, ay, radius = max(tips, key=lambda tip: tip[0] * x + tip[1] * y + tip[2])
    normals = []
    for bx, by, other in tips:
        dx, dy, less = bx - ax, by - ay, radius - other
        if (square := dx * dx + dy * dy) > less * less + 1e-20 * (ax * ax + ay * ay):
            free = sqrt(square - less * less)
            normals += [((less * dx - s * dy) / square, (less * dy + s * dx) / square) for s in (free, -free)]
    return max(normals, key=lambda normal: normal[0] * x + normal[1] * y, default=None)


def _box(piece: Convex | Spline) -> tuple[float, float, float, float]:
    if isinstance(piece, Spline):
        xs, ys = zip(*(point[1:3] for point in piece.polyline), strict=True)
        rim = 0.01 * (max(xs) - min(xs) + max(ys) - min(ys))
    else:
        (xs, ys), rim = zip(*piece.corners, strict=True), piece.radius
    return min(xs) - rim, max(xs) + rim, min(ys) - rim, max(ys) + rim


class _Lowering:
    def __init__(self, body: Sequence[Convex], at: Vector, support: Support, up: float) -> None:
        self._body, self._at, self._up = body, at, up
        reach = max(portable_math.hypot(*corner) + piece.radius for piece in body for corner in piece.corners)
        boxes = [(piece, _box(piece)) for piece in support]
        boxes = [(piece, box) for piece, box in boxes if box[0] - reach < at[0] < box[1] + reach]
        self._support = [piece for piece, _ in boxes]
        heights = [up * y for _, box in boxes for y in box[2:]] or [0.0]
        self._lowest, self._highest = min(heights) - 2 * reach, max(heights) + 2 * reach
        self._stride = min(piece.thickness for piece in body)

    def touch(self, rotation: float) -> Separation | None:
        """The y at which it touches, and the normal there. From below or inside the support, it is raised."""
        height = self._up * self._at[1]
        while height < self._highest and any(gap < 0 for gap, _, _ in self._gaps(height, rotation)):
            height += self._stride
        return self._lowered(height, rotation) or self._lowered(self._highest, rotation)

    def _lowered(self, height: float, rotation: float) -> Separation | None:
        """Conservative advancement: no step can take it through anything."""
        while height > self._lowest:
            drop, normal = inf, (0.0, 0.0)
            for gap, nx, ny in self._gaps(height, rotation):
                if ny * self._up > 1e-6 and gap / (ny * self._up) < drop:
                    drop, normal = gap / (ny * self._up), (nx, ny)
            if abs(drop) < 1e-12 * (self._stride + abs(height)):
                return self._up * (height - drop), *normal
            curved = (piece for piece in self._support if isinstance(piece, Spline))
            clear = min((piece.nearest(self._at[0], self._up * height)[0] for piece in curved), default=inf)
            height -= min(drop, max(clear / 4, self._stride / 2))
        return None

    def _gaps(self, height: float, rotation: float) -> Iterator[Separation]:
        sin, cos = portable_math.sincos(rotation)
        for own in self._body:
            piece = own.placed(self._at[0], self._up * height, cos, sin)
            for other in self._support:
                if isinstance(other, Spline):
                    found = near_spline(piece, other, other.polyline, 1e-9 * self._stride)
                    yield from ((feature.gap, nx, ny) for feature, nx, ny in found)
                else:
                    yield separation(piece, other)
