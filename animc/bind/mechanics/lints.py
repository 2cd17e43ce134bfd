"""Warnings about apparatus that is accepted, but does not do what it seems to."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind import outline_formulas
from animc.bind.entity import Entity, Space
from animc.bind.mechanics.members import Members
from animc.bind.physics.force_members import members_of
from animc.bind.physics.springs import spring_ends
from animc.diagnostics import Diagnostic, Span
from animc.expr.values import WrongKind
from animc.schema.dynamics import EventSpec
from animc.schema.forces import Push, SpringForce
from animc.schema.mechanics.apparatus import RopeSpec
from animc.schema.objects import ObjectSpec
from animc.schema.stages import StageKeys

_ADD_GRAVITY = 'add "forces: [{type: gravity}]"'


def _warning(message: str, span: Span, hint: str) -> Diagnostic:
    return Diagnostic(message, span, hint, "warning")


def lint_mechanics(space: Space) -> Iterator[Diagnostic]:
    members: Members = space.members.get()
    yield from _idle_levers(space.stage)
    yield from _falling_through_ground(space, members)
    if members.solution:
        yield from _idle_pulleys(members)
        yield from _without_gravity(members)
        yield from _idle_friction(members)
    if members.solves_collisions:
        yield from _idle_restitution(members)


def _idle_levers(stage: Entity) -> Iterator[Diagnostic]:
    for force in (one.spec for one in stage.parts(StageKeys.forces)):
        if isinstance(force, Push) and force.has(Push.at):
            bodies = members_of(stage, force)
            if not any(body.spec.is_rigid for body in bodies):
                message = f'"{bodies[0].name}" cannot turn, so it makes no difference where this acts'
                yield _warning(message, force.where(Push.at), 'give it "rigid: true", or remove "at"')


def _idle_pulleys(members: Members) -> Iterator[Diagnostic]:
    ropes = [one for one in members.joints if isinstance(one.spec, RopeSpec)]
    if any(not rope.spec.has(RopeSpec.over) for rope in ropes):
        for pulley in members.pulleys:
            if pulley not in members.carrying:
                hint = (
                    f'give the rope "over: {pulley.id}"'
                    if pulley.id
                    else 'name its "id" in the rope\'s "over"'
                )
                yield _warning("no rope passes over this pulley", pulley.spec.span, hint)


def _falls(body: Entity) -> bool:
    return any(force.kind in ("gravity", "acceleration") for force in body.applied.get())


def _without_gravity(members: Members) -> Iterator[Diagnostic]:
    resting = [body for body in members.bodies if body.spec.has(ObjectSpec.rest_on)]
    if not resting or any(map(_falls, members.bodies)):
        return
    body, scene = resting[0], resting[0].root
    is_still = not (
        any(
            one.applied.get() or one.spec.has(ObjectSpec.velocity) or one.spec.has(ObjectSpec.spin)
            for one in members.bodies
        )
        or any(one.spec.events for one in scene.subtree())
        or any(
            one.driven or any(joint.motor for joint in one.joints) for one in scene.binding.system.mechanisms
        )
    )
    is_rough = any(one.spec.has(ObjectSpec.friction) for one in members.colliding)
    if is_still or (is_rough and not any(_is_pressed(one) for one in resting)):
        effect = "it stays as it is" if is_still else "it feels no friction"
        yield _warning(
            f'"{body.name}" has no weight, so {effect}', body.spec.where(ObjectSpec.rest_on), _ADD_GRAVITY
        )


def _is_pressed(body: Entity) -> bool:
    return any(force.acceleration[1].constant != 0 for force in body.applied.get())


def _idle_friction(members: Members) -> Iterator[Diagnostic]:
    colliding = members.colliding
    for body in colliding if len(colliding) == 1 else ():
        rubs = body.copies or body.spec.bounces_off_edges or body in members.tracks
        if body.spec.has(ObjectSpec.friction) and not rubs:
            message = f'there is nothing for "{body.name}" to rub on'
            hint = 'let it "rest_on" a ground; air resistance is the force {type: drag, linear: 0.1}'
            yield _warning(message, body.spec.where(ObjectSpec.friction), hint)
    for body, support in members.supports.items():
        spec = body.spec
        is_rough = spec.has(ObjectSpec.friction) or support.spec.has(ObjectSpec.friction)
        if is_rough and spec.is_round and not spec.has(ObjectSpec.rigid):
            hint = 'write "rigid: true" to let it roll, or "rigid: false" if it is meant to slide'
            yield _warning(f'"{body.name}" cannot turn, so it slides like a block', spec.span, hint)


def _idle_restitution(members: Members) -> Iterator[Diagnostic]:
    def is_elastic(entity: Entity) -> bool:
        return entity.values[ObjectSpec.restitution].constant != 0

    if not any(is_elastic(one) for one in members.colliding if one.is_body):
        for wall in members.colliding:
            if wall.spec.has(ObjectSpec.restitution) and is_elastic(wall):
                message = (
                    "nothing bounces off this: a pair uses the smaller restitution, and the bodies' is 0"
                )
                yield _warning(
                    message, wall.spec.where(ObjectSpec.restitution), 'give the body the "restitution"'
                )


def _falling_through_ground(space: Space, members: Members) -> Iterator[Diagnostic]:
    """Not where anything else may stop the body in time: an edge, a joint, a spring or a condition."""
    grounds = [one for one in members.colliding if one.spec.is_wall]
    if not grounds:
        return
    scene = space.stage.root
    if any(event.condition for event in scene.binding.system.events if event.id or event.stop) or any(
        event.has(EventSpec.when) for event in scene.subtree_events()
    ):
        return
    held = (members.joined - members.hanging) | {*members.tracks, *members.colliding}
    for stage in scene.subtree():
        for force in stage.parts(StageKeys.forces):
            if isinstance(force.spec, SpringForce):
                held.update(filter(None, spring_ends(stage, force.spec)))
    for body in space.stage.subtree():
        spec = body.spec
        if not body.is_body or body.space is not space or body in held:
            continue
        if spec.has(ObjectSpec.collide) or spec.edge_actions or not _falls(body):
            continue
        if ground := next((one for one in grounds if _is_under(one, body)), None):
            message = f'"{body.name}" does not collide, so it can fall through {_name_of(ground)}'
            hint = 'give it "rigid: true" to let it land, or "collide: false" if that is meant'
            yield _warning(message, spec.span, hint)


def _name_of(ground: Entity) -> str:
    return f'"{ground.id}"' if ground.id else "the ground"


def _is_under(ground: Entity, body: Entity) -> bool:
    """Whether some of it lies in the way that the body falls, as far as constants say."""
    starts, down = body.binding.system.starts, body.space.direction(1)
    try:
        origin = outline_formulas.origin(body)
        corners = [outline_formulas.placed(ground, corner) for corner in ground.spec.wall(ground.values)]
    except WrongKind:
        return False
    x, y = (starts[part.data] + shift for part, shift in zip(body.values[ObjectSpec.at], origin, strict=True))
    sides = {(corner[0] < x).constant for corner in corners}
    is_beside = sides in ({0}, {1}) and not body.spec.has(ObjectSpec.velocity)
    return not is_beside and any((down * (corner[1] - y) > 0).constant for corner in corners)
