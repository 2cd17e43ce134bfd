"""Contacts as constraints: a circle of one frame, which may be a mere point, on a surface of another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from math import inf, sqrt
from typing import ClassVar, NamedTuple, Self

from animc.geometry.collision.convex import Face
from animc.geometry.collision.splines import Spline
from animc.geometry.path import Vector
from animc.simulate.mechanics.constraints import Configuration, Constraint, Row, Rows


def _rows(
    pose: Configuration,
    a: int,
    b: int,
    circle: tuple[float, ...],
    normal: Vector,
    gap: float,
    bend: float,
    margin: float,
) -> tuple[Row, Row]:
    """Along the normal, which points from b to a, and along the surface.

    `bend` is the curvature of the way that the circle's centre would take around b; negative in a hollow.
    """
    q, v, (x, y, radius), (nx, ny) = pose.q, pose.v, circle, normal
    ax, ay, bx, by, spin_a, spin_b = x - q[a], y - q[a + 1], x - q[b], y - q[b + 1], v[a + 2], v[b + 2]
    wx, wy = v[a] - spin_a * ay - v[b] + spin_b * by, v[a + 1] + spin_a * ax - v[b + 1] - spin_b * bx
    wn, wt = wx * nx + wy * ny, wy * nx - wx * ny
    an, at, bn, bt = ax * nx + ay * ny, ay * nx - ax * ny, bx * nx + by * ny, by * nx - bx * ny
    x, y, turning = x - radius * nx, y - radius * ny, 2 * spin_b + bend * wt
    spin_a, spin_b, points = spin_a * spin_a, spin_b * spin_b, (x, y, x, y)
    return (
        Row(a, nx, ny, -at, b, -nx, -ny, bt, spin_b * bn - spin_a * an + turning * wt, gap, points, margin),
        Row(
            a,
            -ny,
            nx,
            an - radius,
            b,
            ny,
            -nx,
            radius - bn,
            spin_b * bt - spin_a * at - turning * wn,
            0.0,
            points,
        ),
    )


class OnFace(NamedTuple):
    a: int
    centre: Vector
    radius: float
    b: int
    face: Face

    def rows(self, pose: Configuration) -> tuple[Row, Row]:
        a, centre, radius, b, face = self
        return _on_face(pose, a, (*pose.point(a, *centre), radius), b, face, inf)


def _on_face(
    pose: Configuration, a: int, circle: tuple[float, ...], b: int, face: Face, margin: float
) -> tuple[Row, Row]:
    (x, y), (nx, ny) = pose.point(b, face.x, face.y), pose.turned(b, face.nx, face.ny)
    x, y = circle[0] - x, circle[1] - y
    along = y * nx - x * ny
    margin = min(along, face.length - along, margin)
    return _rows(pose, a, b, circle, (nx, ny), x * nx + y * ny - circle[2], 0.0, margin)


class OnCorner(NamedTuple):
    """Or on a disc."""

    a: int
    centre: Vector
    radius: float
    b: int
    corner: Vector
    rounding: float

    def rows(self, pose: Configuration) -> tuple[Row, Row]:
        a, centre, radius, b, corner, rounding = self
        (x, y), (other_x, other_y) = pose.point(a, *centre), pose.point(b, *corner)
        dx, dy = x - other_x, y - other_y
        distance = sqrt(dx * dx + dy * dy)
        if not distance:
            dy = distance = 1e-9 * radius
        normal = dx / distance, dy / distance
        return _rows(pose, a, b, (x, y, radius), normal, distance - radius - rounding, 1 / distance, inf)


class OnSpline(NamedTuple):
    a: int
    centre: Vector
    radius: float
    b: int
    spline: Spline
    u: float
    side: int  # 1 on its left, -1 on its right

    def rows(self, pose: Configuration) -> tuple[Row, Row]:
        a, centre, radius, b, spline, u, side = self
        x, y = pose.point(a, *centre)
        _, nx, ny, distance, curvature, margin = spline.foot(*pose.local(b, x, y), u)
        normal = pose.turned(b, side * nx, side * ny)
        return _rows(pose, a, b, (x, y, radius), normal, side * distance - radius, -side * curvature, margin)

    def followed(self, pose: Configuration) -> OnSpline:
        return self._replace(
            u=self.spline.foot(*pose.local(self.b, *pose.point(self.a, *self.centre)), self.u).u
        )


class OnCrest(NamedTuple):
    """A spline of a bulges against a face of b. It acts as its osculating circle."""

    a: int
    spline: Spline
    u: float
    b: int
    face: Face

    def _normal(self, pose: Configuration) -> Vector:
        """Of the face, in the spline's frame."""
        (x, y), (sin, cos) = pose.turned(self.b, self.face.nx, self.face.ny), pose.turn(self.a)
        return cos * x + sin * y, cos * y - sin * x

    def rows(self, pose: Configuration) -> tuple[Row, Row]:
        spline, (nx, ny) = self.spline, self._normal(pose)
        u = spline.level(nx, ny, self.u)
        x, y, dx, dy, ddx, ddy = spline.at(u)
        speed = sqrt(dx * dx + dy * dy)
        side = 1 / speed if dx * ny > dy * nx else -1 / speed
        inwards = -dy * side, dx * side
        radius = 1 / max((ddx * inwards[0] + ddy * inwards[1]) / (speed * speed), 1e-6 / self.face.length)
        along = -radius * (dx * nx + dy * ny) / speed
        margin = min((u - spline.first) * speed + along, (spline.last - u) * speed - along)
        centre = pose.point(self.a, x + radius * inwards[0], y + radius * inwards[1])
        return _on_face(pose, self.a, (*centre, radius), self.b, self.face, margin)

    def followed(self, pose: Configuration) -> OnCrest:
        return self._replace(u=self.spline.level(*self._normal(pose), self.u))


ContactPoint = OnFace | OnCorner | OnSpline | OnCrest


@dataclass(frozen=True, eq=False, kw_only=True)
class Manifold(Constraint):
    """One point, or the two ends of where two faces lie on each other."""

    is_contact: ClassVar[bool] = True

    points: tuple[ContactPoint, ...]
    pair: tuple[int, int] = (-1, -1)  # the pieces
    features: tuple[tuple[bool, int], ...] = ()  # for each point, as `Feature.name` tells them apart
    kept_gaps: tuple[float, ...] = ()  # that its points had on closing; to take those out would cost energy

    def rows(self, pose: Configuration) -> Rows:
        normals, tangents = zip(*[point.rows(pose) for point in self.points], strict=True)
        if self.kept_gaps:
            return [
                row.with_gap(row.gap - gap) for row, gap in zip(normals, self.kept_gaps, strict=True)
            ], tangents
        return normals, tangents

    def followed(self, pose: Configuration) -> Self:
        if isinstance(point := self.points[0], OnSpline | OnCrest):
            return replace(self, points=(point.followed(pose),))
        return self

    def only(self, which: Sequence[bool], normals: Sequence[Row] = ()) -> Self:
        """With only these points, which keep the gaps of their `normals`."""
        points, features = tuple(compress(self.points, which)), tuple(compress(self.features, which))
        gaps = tuple(row.gap for row in compress(normals, which))
        return replace(self, points=points, features=features, kept_gaps=gaps)
