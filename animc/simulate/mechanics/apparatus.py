"""The mechanisms of an island in numbers: every copy of a body, a wall and a joint that exists just now."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, sqrt
from typing import Any

import numpy as np

from animc import limits, portable_math
from animc.bind.mechanics.records import (
    BodyRecord,
    ColliderRecord,
    DrivenFrame,
    JointRecord,
    Mechanism,
    Mount,
    OutlineRecord,
    Owner,
)
from animc.bind.mechanics.results import CopyId, copy_ids
from animc.bind.mechanics.shapes import blaming, rows_of, shapes_of
from animc.diagnostics import InputError
from animc.expr.state import NEVER, State
from animc.geometry.collision import tracks
from animc.geometry.collision.shapes import CollisionShape
from animc.geometry.path import Vector
from animc.simulate.mechanics import joints, pieces
from animc.simulate.mechanics.constraints import SMOOTH, WORLD, Configuration, Constraint, pair_friction
from animc.simulate.mechanics.contacts import OnSpline
from animc.simulate.mechanics.pieces import Piece

EDGES: CopyId = ("the edges", 0)
_MOST_CACHED = 5000  # outlines
_POINT_SIZE = 1e-15  # of free bodies with no outline, whose accuracy is then relative to where they are


@dataclass(eq=False)
class Apparatus:
    """Its lists of frames have an entry for each, at a third of its index."""

    ids: list[CopyId] = field(default_factory=lambda: [("", 0)])
    inverse: list[float] = field(default_factory=lambda: [0.0] * 3)  # of the mass, for each coordinate
    origins: list[Vector] = field(default_factory=lambda: [(0.0, 0.0)])
    centres: list[Vector] = field(default_factory=lambda: [(0.0, 0.0)])
    reaches: list[float] = field(default_factory=lambda: [0.0])  # the length that turns an angle into a way
    first_frames: dict[str, int] = field(default_factory=dict)  # by identity
    bodies: list[int] = field(default_factory=list)  # the frames that forces move
    driven: list[int] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    pegs: list[tuple[CopyId, int, CollisionShape]] = field(default_factory=list)  # the walls that are circles
    joints: list[Constraint] = field(default_factory=list)
    hinged: set[tuple[int, int]] = field(default_factory=set)  # frames that pass through each other
    names: dict[str, Owner] = field(default_factory=dict)  # by identity
    length: float = inf  # of its smallest part
    cache: dict[type, Any] = field(default_factory=dict)  # what the solvers derive from it

    @property
    def size(self) -> int:
        """The number of coordinates."""
        return len(self.inverse)

    @cached_property
    def levers(self) -> np.ndarray:
        """For each coordinate, what makes a length of it."""
        return np.array([(1.0, 1.0, reach or self.length) for reach in self.reaches]).ravel()

    def hollow_pegs(self, pose: Configuration) -> frozenset[CopyId]:
        """The circular walls that have a body inside."""
        solid = [piece for piece in self.pieces if piece.meets_others and self.inverse[piece.frame]]
        points = [pose.point(piece.frame, *piece.part.circle[:2]) for piece in solid]
        thinnest, found = min((piece.part.hull.thickness for piece in solid), default=inf), set()
        for owner, frame, shape in self.pegs:
            (x, y), room = pose.point(frame, *shape.affine[4:]), shape.numbers[0] * shape.scale - thinnest
            if room > 0 and any(
                abs(px - x) < room and portable_math.hypot(px - x, py - y) < room + thinnest
                for px, py in points
            ):
                found.add(owner)
        return frozenset(found)


class Assembler:
    """Builds an apparatus from the state, anew whenever copies come or go."""

    def __init__(self, mechanisms: Sequence[Mechanism]) -> None:
        self._mechanisms = mechanisms
        self.bodies = [body for one in mechanisms for body in one.bodies]
        self.driven = [frame for one in mechanisms for frame in one.driven]
        self.joints = [joint for one in mechanisms for joint in one.joints]
        self._geometry: dict[Hashable, Any] = {}

    def build(self, state: State, hollow: frozenset[CopyId]) -> Apparatus:
        made = Apparatus()
        edges = [row for body in self.bodies for row in _add_bodies(made, body, state)]
        for frame in self.driven:
            _add_driven(made, frame, state)
        for number, mechanism in enumerate(self._mechanisms):
            limits.require_within(
                len(made.bodies), limits.INTERACTING_COPIES, "copies that act on each other", mechanism.span
            )
            for collider in mechanism.colliders:
                made.pieces += self._pieces(made, collider, number / len(self._mechanisms), state, hollow)
        for piece in made.pieces:
            made.reaches[piece.frame // 3] = max(made.reaches[piece.frame // 3], piece.part.sweep)
            if made.inverse[piece.frame]:
                made.length = min(made.length, piece.part.hull.thickness)
        made.pieces = [*pieces.with_patches(made.pieces, made.length), *_edge_pieces(made, edges)]
        motors = 0
        for joint in self.joints:
            made.names.setdefault(joint.of.identity, joint.of)
            made.joints += self._joints(made, joint, motors, state)
            motors += len(joint.motor) * (joint.of.copies.size(state) if joint.of.copies else 1)
        lengths = [10 * joint.scale for joint in made.joints] + [
            made.reaches[f // 3] or inf for f in made.bodies
        ]
        made.length = min([made.length, *lengths])
        if made.length == inf:
            made.length = _POINT_SIZE
        return made

    def _cached(
        self, outline: OutlineRecord, copy: CopyId, shape: CollisionShape, make: Any, *more: Hashable
    ) -> Any:
        key = (copy if shape.source else None, shape[:3], make, more)
        if key not in self._geometry:
            if len(self._geometry) >= _MOST_CACHED:
                self._geometry.clear()
            with blaming(outline):
                self._geometry[key] = make(shape, *more)
        return self._geometry[key]

    def _pieces(
        self, made: Apparatus, collider: ColliderRecord, space: float, state: State, hollow: frozenset[CopyId]
    ) -> Iterator[Piece]:
        outline, of = collider.outline, collider.outline.of
        made.names.setdefault(of.identity, of)
        nodes = of.present, collider.mount.row, collider.layer, *collider.friction, collider.restitution
        every = (
            copy_ids(of.identity, of.copies, state),
            shapes_of(outline, state),
            rows_of(nodes, of.copies, state),
        )
        for copy, shape, (present, row, layer, static, kinetic, restitution) in zip(*every, strict=True):
            if not present:
                continue
            frame, owner = _frame(made, collider.mount, row), copy
            if collider.is_wall:
                parts = self._cached(outline, copy, shape, pieces.wall_parts, copy in hollow)
                made.pegs += [(copy, frame, shape)] * (shape.kind == "disc")
            else:
                parts = self._cached(outline, copy, shape, pieces.solid_parts, made.centres[frame // 3])
                owner = made.ids[frame // 3]
            for part in parts:
                yield Piece(
                    frame, part, owner, layer + space, (static, kinetic), restitution, collider.meets_others
                )

    def _joints(self, made: Apparatus, joint: JointRecord, motors: int, state: State) -> Iterator[Constraint]:
        of, count = joint.of, len(joint.attachments)
        nodes = [of.present, *(node for one in joint.attachments for node in (one.mount.row, *one.point))]
        nodes += [*joint.numbers, *filter(None, [joint.restitution])]
        shapes = shapes_of(joint.outline, state) if joint.outline else []
        every = zip(copy_ids(of.identity, of.copies, state), rows_of(nodes, of.copies, state), strict=True)
        for place, (name, (present, *values)) in enumerate(every):
            if not present:
                continue
            knots, numbers = [], values[3 * count :]
            for attachment, row, x, y in zip(
                joint.attachments, *(values[n::3] for n in range(3)), strict=False
            ):
                frame = _frame(made, attachment.mount, row)
                centre = made.centres[frame // 3]
                knots.append(joints.Knot(frame, (x - centre[0], y - centre[1])))
            if joint.outline:
                yield from self._beads(made, joint.outline, shapes, knots, numbers, state)
            elif joint.kind == "hinge":
                yield _pin(made, name, knots, motors + 2 * place if joint.motor else None)
            elif not numbers[0] > 0:
                raise InputError(
                    "the two ends of this are in the same place", of.span, 'move one, or use a "hinge"'
                )
            elif joint.kind == "rod":
                yield joints.rod(name, knots[0], knots[1], numbers[0])
            else:
                knots = [
                    knot._replace(radius=radius) for knot, radius in zip(knots, numbers[1::4], strict=True)
                ]
                starts = [numbers[4 * n + 2 : 4 * n + 5] for n in range(count)]
                spans = joints.rope(name, knots, numbers[0], starts)
                yield from (
                    span
                    for span in spans
                    if any(made.inverse[f] or made.inverse[f + 2] for f in (span.a, span.b))
                )

    def _beads(
        self,
        made: Apparatus,
        outline: OutlineRecord,
        shapes: Sequence[CollisionShape],
        knots: Sequence[joints.Knot],
        numbers: Sequence[float],
        state: State,
    ) -> Iterator[Constraint]:
        row, (a, point, _), b = int(numbers[0]), knots[0], knots[1].frame
        made.names.setdefault(outline.of.identity, outline.of)
        name = copy_ids(outline.of.identity, outline.of.copies, state)[row]
        choices = tuple(self._cached(outline, name, shapes[row], tracks.tracks_of))
        friction, spline = (
            pair_friction((numbers[1], numbers[2]), (numbers[3], numbers[4])),
            choices[0].splines[0],
        )
        bead = joints.Bead(
            a=a,
            b=b,
            sources=(name, made.ids[a // 3]),
            scale=choices[0].size / 100,
            is_unilateral=friction != SMOOTH,
            friction=friction,
            choices=choices,
            track=choices[0],
            place=0,
            point=OnSpline(a, point, 0.0, b, spline, spline.first, 1),
            end_restitution=numbers[5],
        )
        yield bead
        if bead.is_unilateral:
            yield replace(bead, point=bead.point._replace(side=-1))


def _frame(made: Apparatus, mount: Mount, row: float) -> int:
    return WORLD if mount.identity is None else made.first_frames[mount.identity] + 3 * int(row)


def _add_bodies(made: Apparatus, body: BodyRecord, state: State) -> list[tuple[int, list[float]]]:
    """Returns each frame with its edges."""
    of, edges = body.of, []
    made.first_frames[of.identity], made.names[of.identity] = made.size, of
    made.ids += copy_ids(of.identity, of.copies, state)
    nodes = of.present, body.mass, body.inertia, *body.origin, *body.centre, *body.edges
    for present, mass, inertia, x, y, centre_x, centre_y, *limit in rows_of(nodes, of.copies, state):
        if (body.translation and mass <= 0) or (body.spin and inertia <= 0):
            raise InputError(f'"{of.name}" has no mass or no size', of.span, "both must be above 0")
        if present:
            edges.append((made.size, limit))
            made.bodies.append(made.size)
        made.inverse += [present / mass if mass else 0.0] * 2 + [present / inertia if inertia else 0.0]
        made.origins.append((x, y))
        made.centres.append((centre_x, centre_y))
        made.reaches.append(sqrt(inertia / mass) if mass else 0.0)
    return edges


def _add_driven(made: Apparatus, frame: DrivenFrame, state: State) -> None:
    made.first_frames[frame.of.identity] = made.size
    for copy in copy_ids(frame.of.identity, frame.of.copies, state):
        made.driven.append(made.size)
        made.ids.append(copy)
        made.inverse += [0.0] * 3
        made.origins.append((0.0, 0.0))
        made.centres.append((0.0, 0.0))
        made.reaches.append(0.0)


def _pin(made: Apparatus, name: CopyId, knots: Sequence[joints.Knot], motor: int | None) -> Constraint:
    (a, own, _), (b, other, _) = knots
    made.hinged |= {(a, b), (b, a)} if b else set()
    return joints.Pin(
        a=a,
        b=b,
        sources=(name, name),
        scale=made.reaches[a // 3],
        kind="hinge",
        is_unilateral=False,
        points=(own, other),
        motor=motor,
    )


def _edge_pieces(made: Apparatus, edges: Sequence[tuple[int, Sequence[float]]]) -> Iterator[Piece]:
    """One for each edge, however many bodies share it."""
    frames: dict[tuple[int, float], set[int]] = {}
    for frame, bounds in edges:
        for side, limit in enumerate(bounds):
            if abs(limit) < NEVER:
                frames.setdefault((side, limit), set()).add(frame)
    for (side, limit), only in frames.items():
        part = pieces.edge_part(side, limit, made.length)
        yield Piece(WORLD, part, EDGES, -1.0, (-1.0, -1.0), inf, False, frozenset(only))
