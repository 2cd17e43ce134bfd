"""Collision detection for a few bodies: which pieces are near, how far apart, and where they touch."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import inf

import numpy as np

from animc.bind.mechanics.results import CopyId
from animc.geometry.collision.convex import Convex
from animc.geometry.collision.distance import Feature, manifolds, near_spline, separation
from animc.simulate.contacts.broad_phase import pairs_among, pairs_between
from animc.simulate.mechanics.apparatus import Apparatus
from animc.simulate.mechanics.constraints import TOUCH, WORLD, Configuration, pair_friction
from animc.simulate.mechanics.contacts import ContactPoint, Manifold, OnCorner, OnCrest, OnFace, OnSpline
from animc.simulate.mechanics.pieces import OTHER_LAP, Piece, scale_of

Pair = tuple[int, int]  # of pieces; the first is part of a body
Laps = Mapping[tuple[CopyId, CopyId], float]  # by body and wall: the `turn` of the piece that it last touched

# Pieces that are near are tested each time they have moved by so much of their thickness. A corner may
# graze another by 1% of that unseen, and a disc by far less.
_STRIDE = 0.02
_BLIND_STRIDE = 0.5  # the same while it passes the end of a spline, and cannot graze it


class Proximity:
    def __init__(self, apparatus: Apparatus) -> None:
        self._pieces, self._hinged, self._inverse = apparatus.pieces, apparatus.hinged, apparatus.inverse
        self._moving = [place for place, piece in enumerate(self._pieces) if piece.frame != WORLD]
        self._fixed = [place for place, piece in enumerate(self._pieces) if piece.frame == WORLD]
        self._fixed_boxes = np.array([_box(self._pieces[place]) for place in self._fixed]).reshape(-1, 4).T

    @staticmethod
    def of(apparatus: Apparatus) -> Proximity:
        return apparatus.cache.get(Proximity) or apparatus.cache.setdefault(Proximity, Proximity(apparatus))

    def pairs(
        self, pose: Configuration, awake: Collection[int], travel: Sequence[float], laps: Laps
    ) -> list[Pair]:
        """Those that may touch while each coordinate changes by up to its `travel`; one must be `awake`."""
        pieces, boxes = self._pieces, []
        for place in self._moving:
            piece = pieces[place]
            x, y = pose.point(piece.frame, *piece.part.circle[:2])
            across, up, turn = travel[piece.frame : piece.frame + 3]
            reach = piece.part.circle[2] * (1 + 4 * TOUCH) + turn * piece.part.sweep
            boxes.append((x - reach - across, x + reach + across, y - reach - up, y + reach + up))
        if not boxes:
            return []
        moving = np.array(boxes).T
        first, second = pairs_between(moving, self._fixed_boxes)
        found = [
            (self._moving[a], self._fixed[b]) for a, b in zip(first.tolist(), second.tolist(), strict=True)
        ]
        if len(boxes) > 1:
            first, second = pairs_among(moving)
            found += [
                (self._moving[a], self._moving[b])
                for a, b in zip(first.tolist(), second.tolist(), strict=True)
            ]
        found = [(a, b) if self._inverse[pieces[a].frame] else (b, a) for a, b in found]
        return sorted(pair for pair in found if self._can_meet(pieces[pair[0]], pieces[pair[1]], awake, laps))

    def _can_meet(self, one: Piece, other: Piece, awake: Collection[int], laps: Laps) -> bool:
        if not (self._inverse[one.frame] and (one.frame in awake or other.frame in awake)):
            return False
        if other.only:
            return one.frame in other.only
        if (turn := other.part.turn) is not None and abs(
            laps.get((one.owner, other.owner), turn) - turn
        ) > OTHER_LAP:
            return False
        return (
            one.meets_others
            and other.meets_others
            and one.layer == other.layer
            and one.frame != other.frame
            and (one.frame, other.frame) not in self._hinged
        )

    def _placed(self, pair: Pair, pose: Configuration) -> tuple[Convex, Piece, float]:
        """The first piece in the frame of the second; the second; and their scale."""
        one, other = self._pieces[pair[0]], self._pieces[pair[1]]
        hull, q = one.part.hull, pose.q
        if hull.radius:
            centre = pose.local(other.frame, *pose.point(one.frame, *hull.corners[0]))
            return Convex((centre,), hull.radius, (), hull.radius), other, scale_of(one, other)
        (sin, cos), (other_sin, other_cos) = pose.turn(one.frame), pose.turn(other.frame)
        turn = cos * other_cos + sin * other_sin, sin * other_cos - cos * other_sin
        return (
            hull.placed(*pose.local(other.frame, q[one.frame], q[one.frame + 1]), *turn),
            other,
            scale_of(one, other),
        )

    def clearance(self, pair: Pair, pose: Configuration, closed: Collection[Manifold]) -> tuple[float, float]:
        """The gap, but for the `closed` contacts, and how far they may move before the next test."""
        placed, other, scale = self._placed(pair, pose)
        hull, spline = other.part.hull, other.part.spline
        if not (closed or spline):
            gap = separation(placed, hull)[0]
            return gap, max(gap, _STRIDE * scale)
        known = [name for contact in closed for name in contact.features]
        if spline:
            gap = separation(placed, hull)[0] - other.part.bulge
            if gap > _STRIDE * scale:
                return gap, max(gap, _BLIND_STRIDE * scale)
            features = [found[0] for found in near_spline(placed, spline, spline.polyline, TOUCH * scale)]
        elif placed.radius or hull.radius:
            return separation(placed, hull)[0], _STRIDE * scale
        else:
            features = next(iter(manifolds(placed, hull, inf, TOUCH * scale)), [])
        gap = min((feature.gap for feature in features if feature.name not in known), default=inf)
        if gap == inf:
            return _STRIDE * scale, _BLIND_STRIDE * scale
        return gap, min(max(gap, _STRIDE * scale), _BLIND_STRIDE * scale)

    def contacts(self, pair: Pair, pose: Configuration) -> Iterator[Manifold]:
        """Where the two touch or overlap."""
        placed, other, scale = self._placed(pair, pose)
        one, near, spline = self._pieces[pair[0]], TOUCH * scale, other.part.spline
        if separation(placed, other.part.hull)[0] > near + other.part.bulge:
            return
        if spline:
            ways = [
                [found[0]]
                for found in near_spline(placed, spline, spline.polyline, near)
                if found[0].gap <= near
            ]
        else:
            ways = manifolds(placed, other.part.hull, near, near)
        found = [
            Manifold(
                a=one.frame,
                b=other.frame,
                sources=(other.owner, one.owner),
                scale=scale,
                friction=pair_friction(one.friction, other.friction),
                restitution=min(one.restitution, other.restitution),
                points=tuple(_point(feature, one, other) for feature in features),
                pair=pair,
                features=tuple(feature.name for feature in features),
            )
            for features in ways
        ]
        if spline or len(found) < 2:
            yield from found
            return
        # Corner on corner: it is held the way in which it approaches least, so that it slides over a seam.
        speeds = [min(min(row.times(pose.v), 0.0) for row in contact.rows(pose)[0]) for contact in found]
        yield next(
            contact
            for contact, speed in zip(found, speeds, strict=True)
            if speed >= max(speeds) + 1e-6 * min(speeds)
        )


def _box(piece: Piece) -> tuple[float, float, float, float]:
    xs, ys = zip(*piece.part.hull.corners, strict=True)
    rim = piece.part.hull.radius + piece.part.bulge
    return min(xs) - rim, max(xs) + rim, min(ys) - rim, max(ys) + rim


def _point(feature: Feature, one: Piece, other: Piece) -> ContactPoint:
    holder, surface = (other, one) if feature.swapped else (one, other)
    own, hull = holder.part.hull, surface.part.hull
    if holder.part.spline:
        return OnCrest(holder.frame, holder.part.spline, feature.u, surface.frame, hull.faces[feature.other])
    circle = holder.frame, own.corners[feature.corner], own.radius, surface.frame
    if surface.part.spline:
        return OnSpline(*circle, surface.part.spline, feature.u, feature.other)
    if feature.kind == "face":
        return OnFace(*circle, hull.faces[feature.other])
    return OnCorner(*circle, hull.corners[feature.other], hull.radius)
