"""Rods, ropes, hinges and beads as constraints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf
from typing import NamedTuple, Self

from animc import portable_math
from animc.bind.mechanics.results import CopyId
from animc.geometry.collision import ropes, tracks
from animc.geometry.collision.convex import Face
from animc.geometry.path import Vector
from animc.simulate.mechanics.constraints import WORLD, Configuration, Constraint, Row, Rows
from animc.simulate.mechanics.contacts import Manifold, OnFace, OnSpline

_OFF_TRACK = 1e-3  # a bead that is so far from where it was, as a share of the track's size, has been moved


class Knot(NamedTuple):
    """An end of a rod or a rope, or a pulley on its way."""

    frame: int
    point: Vector
    radius: float = 0.0  # signed, as in `ropes`


class RopeStretch(NamedTuple):
    """A straight part of a rope, whose length and direction can change."""

    start: Knot
    end: Knot
    heading: Vector  # at first; the rope winds onto a pulley by the angle that it has turned since


@dataclass(frozen=True, eq=False, kw_only=True)
class Tether(Constraint):
    """A rod, or a rope between two things that can move. Its multiplier is its tension."""

    stretches: tuple[RopeStretch, ...]  # the one at each end, which may be the same
    allowance: float  # the length that they may have together
    sign: float = 1.0  # -1 keeps them from getting any shorter instead
    gives_tension: bool = False  # whether it is the one that formulas read

    def rows(self, pose: Configuration) -> Rows:
        q, v, sign = pose.q, pose.v, self.sign
        used = bending = 0.0
        ends = []
        for (a, own, radius), (b, other, other_radius), (hx, hy) in self.stretches:
            (ax, ay), (bx, by), growth = pose.turned(a, *own), pose.turned(b, *other), other_radius - radius
            length, dx, dy = ropes.tangent(q[b] + bx - q[a] - ax, q[b + 1] + by - q[a + 1] - ay, growth)
            spin_a, spin_b = v[a + 2], v[b + 2]
            across = (v[b + 1] + spin_b * bx - v[a + 1] - spin_a * ax) * dx
            across -= (v[b] - spin_b * by - v[a] + spin_a * ay) * dy
            bending += spin_a * spin_a * (ax * dx + ay * dy) - spin_b * spin_b * (bx * dx + by * dy)
            bending += across * across / length if length else 0.0
            used += length + other_radius * q[b + 2] - radius * q[a + 2]
            if growth:
                used -= growth * portable_math.atan2(hx * dy - hy * dx, hx * dx + hy * dy)
            ends.append(
                (ax + radius * dy, ay - radius * dx, bx + other_radius * dy, by - other_radius * dx, dx, dy)
            )
        (ax, ay, _, _, dx, dy), (_, _, bx, by, ex, ey) = ends[0], ends[-1]
        dx, dy, ex, ey, a, b = sign * dx, sign * dy, -sign * ex, -sign * ey, self.a, self.b
        points = q[a] + ax, q[a + 1] + ay, q[b] + bx, q[b + 1] + by
        gap = sign * (self.allowance - used)
        return (
            Row(a, dx, dy, ax * dy - ay * dx, b, ex, ey, bx * ey - by * ex, -sign * bending, gap, points),
        ), ()


def rod(name: CopyId, first: Knot, second: Knot, length: float) -> Tether:
    return Tether(
        a=first.frame,
        b=second.frame,
        sources=(name, name),
        scale=length / 10,
        kind="tension",
        is_unilateral=False,
        stretches=(RopeStretch(first, second, (1.0, 0.0)),),
        allowance=length,
        gives_tension=True,
    )


def rope(
    name: CopyId, knots: Sequence[Knot], length: float, starts: Sequence[Sequence[float]]
) -> Iterator[Tether]:
    """A span for each part between pulleys with inertia, and one that stops each end short of its pulley.

    `starts` has the x and y of each knot at the start, and a pulley's rotation or the room that an end needs.
    """
    circles = [(x, y, knot.radius) for knot, (x, y, _) in zip(knots, starts, strict=True)]
    straight, last = ropes.stretches(circles), len(knots) - 1
    slack = length - ropes.length_of(circles)
    whole = replace(rod(name, knots[0], knots[-1], length), is_unilateral=True)
    stretches = [RopeStretch(*ends, found[1:]) for ends, found in zip(pairwise(knots), straight, strict=True)]
    cuts = [place for place, knot in enumerate(knots) if knot.frame or place in (0, last)]
    for start, end in pairwise(cuts):
        moving = sorted({start, end - 1})
        allowance = straight[start][0] + (straight[end - 1][0] if len(moving) > 1 else 0.0)
        allowance += knots[end].radius * starts[end][2] - knots[start].radius * starts[start][2]
        yield replace(
            whole,
            a=knots[start].frame,
            b=knots[end].frame,
            stretches=tuple(stretches[place] for place in moving),
            allowance=allowance + (0.0 if start else slack),
            gives_tension=not start,
        )
    for end, pulley in ((0, 1), (last, last - 1)) if last > 1 else ():
        free, *heading = straight[min(end, pulley)]
        axle = Knot(WORLD, circles[pulley][:2], knots[pulley].radius)
        ends = (axle, knots[end]) if end else (knots[end], axle)
        if knots[end].frame:
            yield replace(
                whole,
                a=ends[0].frame,
                b=ends[1].frame,
                kind="normal",
                stretches=(RopeStretch(*ends, (heading[0], heading[1])),),
                allowance=min(abs(axle.radius) + starts[end][2], free / 2),
                sign=-1.0,
                gives_tension=False,
            )


@dataclass(frozen=True, eq=False, kw_only=True)
class Pin(Constraint):
    """A hinge."""

    points: tuple[Vector, Vector]  # in a, and in b
    motor: int | None = None  # where its spin is in `Configuration.motors`

    def rows(self, pose: Configuration) -> Rows:
        q, v, a, b = pose.q, pose.v, self.a, self.b
        (ax, ay), (bx, by) = pose.turned(a, *self.points[0]), pose.turned(b, *self.points[1])
        points = x, y, other_x, other_y = q[a] + ax, q[a + 1] + ay, q[b] + bx, q[b + 1] + by
        spin_a, spin_b = v[a + 2] * v[a + 2], v[b + 2] * v[b + 2]
        rows = [
            Row(a, 1.0, 0.0, -ay, b, -1.0, 0.0, by, spin_b * bx - spin_a * ax, x - other_x, points),
            Row(a, 0.0, 1.0, ax, b, 0.0, -1.0, -bx, spin_b * by - spin_a * ay, y - other_y, points),
        ]
        if self.motor is not None:
            lever = self.scale  # so that this row is a length like all others
            spin, rate = pose.motors[self.motor : self.motor + 2]
            rows.append(
                Row(a, 0.0, 0.0, lever, b, 0.0, 0.0, -lever, -rate * lever, 0.0, points, inf, -spin * lever)
            )
        return rows, ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Bead(Constraint):
    """A point of a on a track of b. With friction it takes two, each of which pushes from one side."""

    choices: tuple[tracks.SmoothTrack, ...]
    track: tracks.SmoothTrack
    place: int  # which of its splines
    point: OnSpline
    end_restitution: float

    def rows(self, pose: Configuration) -> Rows:
        normal, tangent = self.point.rows(pose)
        return (normal,), (tangent,)

    def followed(self, pose: Configuration) -> Self:
        return replace(self, point=self.point.followed(pose))

    def _local(self, pose: Configuration) -> Vector:
        return pose.local(self.b, *pose.point(self.a, *self.point.centre))

    def _moved(self, track: tracks.SmoothTrack, place: int, u: float) -> Self:
        return replace(
            self, track=track, place=place, point=self.point._replace(spline=track.splines[place], u=u)
        )

    def threaded(self, pose: Configuration, before: Bead | None) -> Self:
        """Where it was `before`, unless it has been moved from there; else on the nearest point."""
        x, y = self._local(pose)
        if before:
            foot = before.point.spline.foot(x, y, before.point.u)
            if max(abs(foot.distance), -foot.margin) < _OFF_TRACK * before.track.size:
                return self._moved(before.track, before.place, foot.u)
        return self._moved(*tracks.nearest(self.choices, x, y))

    def relocated(self, pose: Configuration) -> Self:
        (x, y), splines, place, u, way = self._local(pose), self.track.splines, self.place, self.point.u, 0
        for _ in range(len(splines) + 1):
            spline = splines[place]
            foot = spline.foot(x, y, u)
            u, onwards = foot.u, 1 if 2 * foot.u > spline.first + spline.last else -1
            if foot.margin >= 0 or onwards == -way:
                break
            if not (self.track.is_closed or 0 <= place + onwards < len(splines)):
                break
            way, place = onwards, (place + onwards) % len(splines)
            u = splines[place].first if way > 0 else splines[place].last
        return self._moved(self.track, place, u)

    def stops(self, pose: Configuration, near: float) -> Sequence[Constraint]:
        point, spline, found = self.point, self.point.spline, []
        for place, u, inwards in ((0, spline.first, 1), (len(self.track.splines) - 1, spline.last, -1)):
            if self.track.is_closed or self.place != place or point.side < 0:
                continue
            x, y, tx, ty = spline.heading(u)
            nx, ny, size = inwards * tx, inwards * ty, self.track.size
            if abs(point.u - u) * portable_math.hypot(*spline.at(u)[2:4]) <= near:
                face = Face(x + ny * size, y - nx * size, nx, ny, 2 * size)
                found.append(
                    Manifold(
                        a=self.a,
                        b=self.b,
                        sources=self.sources,
                        scale=self.scale,
                        restitution=self.end_restitution,
                        points=(OnFace(self.a, point.centre, 0.0, self.b, face),),
                    )
                )
        return found
