"""Gathers the bodies, walls and joints of one scene or panel into a `Mechanism`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from animc.bind import outline_formulas
from animc.bind.entity import Entity, Space
from animc.bind.mechanics.bodies import require_constant, track_of
from animc.bind.mechanics.hinges import Hinge
from animc.bind.mechanics.links import Link
from animc.bind.mechanics.members import Members, changes, named, require_few_interacting
from animc.bind.mechanics.outlines import DrivenFrames, own_mount, solid_outlines, wall_parts
from animc.bind.mechanics.records import (
    NO_FRICTION,
    Attachment,
    BodyRecord,
    ColliderRecord,
    JointRecord,
    Mechanism,
    Mount,
    OutlineRecord,
)
from animc.bind.physics.edges import bounce_limits
from animc.diagnostics import InputError, Span
from animc.expr import stateful_ops
from animc.expr.state import NEVER
from animc.expr.values import Point, WrongKind, map_nodes
from animc.schema.keys import AnyKey
from animc.schema.objects import CENTRE_OF_MASS, HITS, FrictionSpec, ObjectSpec


def mechanism_of(space: Space, joints: Mapping[Entity, Link | Hinge]) -> Mechanism:
    members: Members = space.members.get()
    assert members.solution
    frames, report = DrivenFrames(space.stage), space.stage.binding.report
    bodies: list[BodyRecord] = []
    colliders: list[ColliderRecord] = []
    records: list[JointRecord] = []

    @contextmanager
    def attempt(span: Span) -> Iterator[None]:
        with report.collecting():
            try:
                yield
            except WrongKind as error:
                raise error.at(span) from None

    colliding = set(members.colliding if members.solves_collisions else ())
    for body in members.bodies:
        with attempt(body.spec.span):
            bodies.append(_body(body))
            if body in colliding or body.spec.bounces_off_edges:
                colliders += _body_colliders(body, body in colliding)
            if body in members.tracks:
                records.append(_track(body, frames))
    bodies += [_pulley(one) for one in members.pulleys if one.spec.has(ObjectSpec.mass)]
    for wall in members.colliding:
        if wall in colliding and not wall.is_body:
            with attempt(wall.spec.where(ObjectSpec.collide)):
                colliders += _wall_colliders(wall, frames, colliding)
    for joint in () if report.failed else map(joints.__getitem__, members.joints):
        with attempt(joint.entity.spec.span):
            records.append(joint.record(frames))
            if isinstance(joint, Hinge):
                joint.complete_start()
    span = (members.bodies or members.joints)[0].spec.span
    made = Mechanism(
        span, members.solution, tuple(bodies), tuple(frames.frames), tuple(colliders), tuple(records), ()
    )
    rosters = dict.fromkeys(of.copies.roster for of, _ in made.owned_records() if of.copies)
    return made._replace(rosters=tuple(rosters))


def _body(body: Entity) -> BodyRecord:
    spec, values, zero = body.spec, body.values, body.graph.number(0)
    origin = outline_formulas.origin(body)
    if changes(body, origin):
        hint = "move it out of that group, or keep the group still"
        if body.binding.reads_bbox(origin):
            hint = 'place that group with "at", and not by a "layout" or beside another object'
        raise WrongKind(f'"{body.name}" is in a group that moves, so its forces cannot be found', hint)
    require_constant(body, ObjectSpec.mass, values[ObjectSpec.mass])
    require_few_interacting(body)
    x = y = angular = zero
    for force in body.applied.get():
        (more_x, more_y), arm = force.acceleration, force.arm
        x, y = x + more_x, y + more_y
        if arm and spec.is_rigid:
            angular += (arm[0] * more_y - arm[1] * more_x) * (
                values[ObjectSpec.mass] / values[ObjectSpec.inertia]
            )
    rotation = values[ObjectSpec.rotation]
    has_frame_angle = rotation.op == "slot" and (spec.is_rigid or not spec.has(ObjectSpec.spin))
    return BodyRecord(
        named(body),
        tuple(node.data for node in (*values[ObjectSpec.at], *values[ObjectSpec.velocity])),
        rotation.data if has_frame_angle else None,
        values[ObjectSpec.spin].data if spec.is_rigid else None,
        values[HITS].data if HITS in values else None,
        origin,
        values.get(CENTRE_OF_MASS) or (zero, zero),
        values[ObjectSpec.mass],
        values[ObjectSpec.inertia] if spec.is_rigid else zero,
        bounce_limits(body),
        (x, y, angular),
    )


def _pulley(pulley: Entity) -> BodyRecord:
    values, zero = pulley.values, pulley.graph.number(0)
    require_constant(pulley, ObjectSpec.mass, values[ObjectSpec.mass])
    return BodyRecord(
        named(pulley),
        (),
        values[ObjectSpec.rotation].data,
        values[ObjectSpec.spin].data,
        None,
        outline_formulas.position(pulley),
        (zero, zero),
        zero,
        values[ObjectSpec.inertia],
        tuple(zero + sign * NEVER for sign in (-1, 1, -1, 1)),
        (zero, zero, zero),
    )


def _friction(entity: Entity) -> Point:
    if written := entity.part(ObjectSpec.friction):
        static, kinetic = (written.values.get(key) for key in (FrictionSpec.static, FrictionSpec.kinetic))
        static, kinetic = static or kinetic, kinetic or static
        assert static
        assert kinetic
        if (static < kinetic).constant:
            hint = "it is harder to start something sliding than to keep it sliding; swap the two"
            raise InputError("static friction cannot be less than kinetic", written.spec.span, hint)
        return static, kinetic
    number = entity.values.get(ObjectSpec.friction) or entity.graph.number(NO_FRICTION)
    return number, number


def _giver(part: Entity, whole: Entity, key: AnyKey) -> Entity:
    """A part of a group may be of a material of its own."""
    return next(one for one in part.outwards() if one is whole or one.spec.has(key))


def _collider(part: Entity, whole: Entity, outline: OutlineRecord, mount: Mount) -> ColliderRecord:
    panel = whole.space.stage.copies
    return ColliderRecord(
        outline,
        mount,
        not whole.is_body,
        True,
        stateful_ops.row(whole.graph, panel) if panel else whole.graph.number(0),
        _friction(_giver(part, whole, ObjectSpec.friction)),
        _giver(part, whole, ObjectSpec.restitution).values[ObjectSpec.restitution],
    )


def _body_colliders(body: Entity, meets_others: bool) -> Iterator[ColliderRecord]:
    spec, parts = body.spec, {part.identity: part for part in body.subtree()}
    if spec.has(ObjectSpec.spin) and not (spec.is_rigid or spec.is_round):
        raise WrongKind(f'nothing that "{body.name}" hits can change its spin', 'give it "rigid: true"')
    for outline in solid_outlines(body):
        collider = _collider(parts[outline.of.identity], body, outline, own_mount(named(body)))
        yield collider._replace(meets_others=meets_others)


def _wall_colliders(wall: Entity, frames: DrivenFrames, colliding: set[Entity]) -> Iterator[ColliderRecord]:
    for part, placed in wall_parts(wall):
        if part is wall or part not in colliding:
            for outline, mount in frames.mounted(part, placed, whole=False):
                yield _collider(part, wall, outline, mount)


def _track(body: Entity, frames: DrivenFrames) -> JointRecord:
    found, target = track_of(body)
    zero = body.graph.number(0)
    ((outline, mount),) = frames.mounted(found.entity, target.outlines[0], whole=True)
    own_row = own_mount(outline.of).row
    friction = (*_friction(body), *map_nodes(found.selected, _friction(found.entity)))
    return JointRecord(
        named(body)._replace(present=body.present & found.present()),
        "track",
        (
            Attachment(own_mount(named(body)), (zero, zero)),
            Attachment(mount._replace(row=found.selected(mount.row)), (zero, zero)),
        ),
        (found.selected(own_row), *friction),
        outline=outline,
        restitution=body.values[ObjectSpec.restitution],
    )
