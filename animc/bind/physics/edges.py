"""`edges`, as events on the body's outline."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.mechanics.members import members_of_space
from animc.bind.physics.events import condition_of, counter, removal
from animc.bind.physics.system import Assignment, Contact, Event
from animc.expr.graph import Node
from animc.expr.state import NEVER
from animc.expr.values import Point, WrongKind
from animc.schema.dynamics import BoundsSpec
from animc.schema.objects import HITS, ObjectSpec


class Side(NamedTuple):
    name: str
    action: str
    axis: int
    outward: float  # 1 if the coordinate grows towards this side, else -1
    low: Node  # the bounds on this axis, in the body's own coordinates
    high: Node

    @property
    def wall(self) -> Node:
        return self.high if self.outward > 0 else self.low


def sides_of(body: Entity) -> Iterator[Side]:
    if body.space.has_depth:
        yield from _sides_in_space(body)
        return
    for name, action in body.spec.edge_actions.items():
        axis = int(name in ("top", "bottom"))
        outward = body.space.direction(axis) * (1 if name in ("right", "bottom") else -1)
        one, other = _bounds(body, axis)
        yield Side(name, action, axis, outward, one.apply("min", other), one.apply("max", other))


def _sides_in_space(body: Entity) -> Iterator[Side]:
    """The bottom and the top are along z. One word for `edges` is for the four walls as well."""
    actions, every = body.spec.edge_actions, body.spec.get(ObjectSpec.edges)
    for axis, names in enumerate((("low x", "high x"), ("low y", "high y"), ("bottom", "top"))):
        for name, outward in zip(names, (-1.0, 1.0), strict=True):
            if (action := every if isinstance(every, str) else actions.get(name, "none")) != "none":
                one, other = _bounds(body, axis)
                yield Side(name, action, axis, outward, one.apply("min", other), one.apply("max", other))


def _bounds(body: Entity, axis: int) -> Point:
    space, written = body.space, body.part(ObjectSpec.bounds)
    if written and (bounds := written.values.get((BoundsSpec.x, BoundsSpec.y, BoundsSpec.z)[axis])):
        return bounds
    ends = space.extent(axis)
    if ends is None or any(end.varies for end in ends):
        depth = ", z: [0, 5]" * space.has_depth
        hint = f"say where the edges are, as in bounds: {{x: [0, 10], y: [0, 5]{depth}}}"
        raise WrongKind('with a moving or automatic view, "edges" needs "bounds"', hint)
    offset = outline_formulas.origin(body)[axis]
    return ends[0] - offset, ends[1] - offset


def bounce_limits(body: Entity) -> tuple[Node, ...]:
    """The least and most x, and y, that its edges allow, in the coordinates of its scene or panel."""
    bounds = [body.graph.number(sign * NEVER) for sign in (-1, 1, -1, 1)]
    for side in sides_of(body):
        if side.action == "bounce":
            bounds[2 * side.axis + (side.outward > 0)] = side.wall + outline_formulas.origin(body)[side.axis]
    return tuple(bounds)


def edge_events(body: Entity) -> Iterator[Event]:
    sides = list(sides_of(body))
    for axis in (0, 1, 2):
        _require_room(body, [side for side in sides if side.axis == axis and side.action == "bounce"])
    has_solver = body.spec.get(ObjectSpec.collide) or members_of_space(body).solves(body)
    for side in sides:
        if not (side.action == "bounce" and has_solver):
            name = f'the {side.name} edge of "{body.name}"'
            event = Event(name, body.spec.where(ObjectSpec.edges), body.copies, counter(body, "firings"))
            yield _bounce(body, side, event) if side.action == "bounce" else _leave(body, side, event)


def _require_room(body: Entity, walls: list[Side]) -> None:
    if len(walls) == 2:
        side = walls[0]
        extent = _reach(body, side.axis, 1) + _reach(body, side.axis, -1)
        if (extent > side.high - side.low).constant:
            message = (
                f'"{body.name}" is too large to bounce between the {side.name} and {walls[1].name} edges'
            )
            raise WrongKind(
                message, "make it smaller; lengths are in the view's units unless written like 12px"
            )


def _reach(body: Entity, axis: int, sign: float) -> Node:
    if body.space.has_depth:
        from animc.bind.formulas import space_places

        return space_places.reach(body, axis, sign)
    along, across = body.graph.number(sign), body.graph.number(0)
    return outline_formulas.reach(body, (across, along) if axis else (along, across))


def _bounce(body: Entity, side: Side, event: Event) -> Event:
    values, outward = body.values, side.outward
    at, velocity, hits = (
        values[ObjectSpec.at][side.axis],
        values[ObjectSpec.velocity][side.axis],
        values[HITS],
    )
    boundary = side.wall - outward * _reach(body, side.axis, outward)
    approaching = outward * velocity > 0
    bounce = (
        Assignment(at.data, boundary),
        Assignment(velocity.data, approaching.select(-values[ObjectSpec.restitution] * velocity, velocity)),
        Assignment(hits.data, hits + approaching),
    )
    resting, acceleration = counter(body, "resting"), values[ObjectSpec.acceleration][side.axis]
    contact = Contact(
        at.data, velocity.data, resting, boundary, -outward, acceleration, body.graph.number(1), False
    )
    beyond = at > boundary if outward > 0 else at < boundary
    return event._replace(condition=condition_of(body, beyond, resting), steps=(bounce,), contact=contact)


def _leave(body: Entity, side: Side, event: Event) -> Event:
    """The event for `wrap` or `remove`. A body that is outside and on its way in is left alone."""
    outward = side.outward
    at, velocity = body.values[ObjectSpec.at][side.axis], body.values[ObjectSpec.velocity][side.axis]
    behind = _reach(body, side.axis, -outward)
    past = outward * (at - side.wall) - behind
    if side.action == "remove":
        step = removal(body)
    else:
        period = side.high - side.low + behind + _reach(body, side.axis, outward)
        step = (Assignment(at.data, at - outward * period * ((past / period).apply("floor") + 1)),)
    return event._replace(condition=condition_of(body, (past > 0) & (outward * velocity > 0)), steps=(step,))
