"""Rods, ropes, pulleys and hinges: their ends, the values that they add, and their records."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.lazy import Lazy
from animc.bind.mechanics.bodies import declare_inertia, require_constant
from animc.bind.mechanics.members import (
    changes,
    frozen,
    members_of_space,
    named,
    named_object,
    required_object,
)
from animc.bind.mechanics.outlines import DrivenFrames, own_mount, placement
from animc.bind.mechanics.records import Attachment, JointRecord, Mount
from animc.bind.mechanics.starts import rowwise
from animc.bind.records import bind_key
from animc.diagnostics import InputError, Span
from animc.expr.graph import Node
from animc.expr.signal import Signal
from animc.expr.state import is_within
from animc.expr.values import Point, WrongKind, map_nodes, rotated
from animc.geometry.collision import ropes
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import AnyKey
from animc.schema.mechanics.apparatus import (
    COURSE,
    FIRST_END,
    SECOND_END,
    EndSpec,
    HingeSpec,
    LinkSpec,
    PulleySpec,
    RopeSpec,
)
from animc.schema.objects import ObjectSpec

_POINT = SignalForm(Kind.POINT, follows_t=True)


class JointEnd(NamedTuple):
    """All is for each copy of the joint."""

    place: Point  # in the coordinates of the scene or panel
    present: Node
    body: Reference | None = None  # or a pulley with inertia
    own: Point | None = None  # its place in that body's frame


def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def _are_one(one: JointEnd, other: JointEnd) -> bool:
    """Whether they are on the same body."""
    a, b = one.body, other.body
    return a is not None and b is not None and a.entity is b.entity and a.rows is b.rows


def _require_one(joint: Entity, found: Reference, span: Span) -> None:
    other = found.entity
    if found.rows is None and not is_within(joint.copies, other.copies):
        hint = f'name one, as in {found.name}[0]; or give this a "count" too, and write {found.name}[index]'
        raise InputError(f'"{found.name}" has many copies', span, hint)
    for outer in other.outwards():
        if outer.spec.has(ObjectSpec.emit) and not is_within(joint.copies, outer.copies):
            message = f'"{found.name}" is born during the run, so this cannot hold it'
            raise InputError(message, span, 'put both in one group, and give that the "emit"')
    if group := next((group for group in other.groups_around() if group.spec.is_rigid), None):
        hint = f"write {{body: {group.name}, at: [0, 0]}}, with the place in that group"
        raise InputError(f'"{found.name}" is only a part of the body "{group.name}"', span, hint)


def _on_object(joint: Entity, found: Reference, span: Span, own: Point) -> JointEnd:
    """The end at a point in an object's own coordinates."""
    _require_one(joint, found, span)
    other = found.entity
    is_origin = all(part.constant == 0 for part in own)
    if other.spec.has(ObjectSpec.spin) and not (other.spec.is_rigid or is_origin):
        raise InputError(f'nothing can slow the spin of "{other.name}"', span, 'give it "rigid: true"')
    whole = placement(other)
    whole = whole._make(map(found.selected, whole))
    place = (whole.dx, whole.dy) if is_origin else whole.point(*own)
    if not other.is_body:
        return JointEnd(place, found.present())
    scale = map_nodes(found.selected, other.values[ObjectSpec.scale])
    return JointEnd(
        place, found.present(), found, own if is_origin else (own[0] * scale[0], own[1] * scale[1])
    )


def _end(joint: Entity, written: Signal | EndSpec) -> JointEnd:
    zero = joint.graph.number(0)
    if isinstance(written, EndSpec):
        found, at = required_object(joint, written.body, "between"), written.get(EndSpec.at)
        assert at
        own = bind_key(joint, at, EndSpec.at.form, "between.at", joint.scope_at(written.span))  # type: ignore[arg-type]
        return _on_object(joint, found, written.span, own)
    if other := named_object(joint, written, "between"):
        return _on_object(joint, other, written.span, (zero, zero))
    x, y = bind_key(joint, written, _POINT, "between", joint.scope_at(written.span))
    origin = outline_formulas.origin(joint)
    return JointEnd((x + origin[0], y + origin[1]), joint.graph.number(1))


def _declare(entity: Entity, key: AnyKey, compute: Callable[[], Any]) -> None:
    entity.values.lazies[key] = entity.lazy(key, entity.spec.where(key), compute, once=True)


def _attachment(joint: Entity, end: JointEnd, frames: DrivenFrames) -> Attachment:
    zero = joint.graph.number(0)
    if end.body and end.own:
        mount = own_mount(named(end.body.entity))
        return Attachment(mount._replace(row=end.body.selected(mount.row)), end.own)
    if changes(joint, end.place):
        return Attachment(frames.mount(joint, (*end.place, zero)), (zero, zero))
    return Attachment(Mount(None, zero), end.place)


def _record(joint: Entity, kind: Any, ends: Sequence[JointEnd], frames: DrivenFrames) -> JointRecord:
    present = joint.present
    for end in ends:
        present &= end.present
    attachments = tuple(_attachment(joint, end, frames) for end in ends)
    return JointRecord(named(joint)._replace(present=present), kind, attachments)


def _circles(numbers: Sequence[float]) -> list[ropes.Circle]:
    return list(zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True))


def _signed_radii(up: float, *numbers: float) -> list[float]:
    return [circle[2] for circle in ropes.wound(_circles(numbers), up)]


def _rope_length(*numbers: float) -> list[float]:
    return [ropes.length_of(_circles(numbers))]


def _paid_out(*numbers: float) -> list[float]:
    """For each pulley, how far it has turned, but for a constant."""
    circles = _circles(numbers)
    return [ropes.turned(circles[: place + 2]) for place in range(1, len(circles) - 1)]


class Link:
    """A rod or a rope."""

    def __init__(self, entity: Entity[LinkSpec]) -> None:
        self.entity, spec = entity, entity.spec
        self._ends: Lazy[list[JointEnd]] = entity.lazy(
            "between", spec.where(LinkSpec.between), self._bind_ends
        )
        self._starts: Lazy[list[Node]] = entity.lazy("length", spec.span, self._bind_starts, once=True)
        self._pulleys: list[Reference] = []
        for key, place in ((FIRST_END, 0), (SECOND_END, -1)):
            _declare(entity, key, partial(self._around, place))
        if not spec.has(LinkSpec.length):
            _declare(entity, LinkSpec.length, self._length)
        if spec.has(RopeSpec.over):
            _declare(entity, COURSE, self._course)
        entity.derived["tension"] = lambda: members_of_space(entity).result(entity, "tension")

    def _bind_ends(self) -> list[JointEnd]:
        """With the pulleys between them."""
        entity, spec = self.entity, self.entity.spec
        if len(spec.between) != 2:
            raise InputError([])  # reported when the file was read
        first, second = (_end(entity, written) for written in spec.between)
        if not (first.body or second.body):
            hint = 'give one end a "mass"; to merely draw it, use a "line"'
            raise WrongKind("neither end of this is a body", hint)
        if _are_one(first, second) and not spec.has(RopeSpec.over):
            raise WrongKind("both ends of this are on the same body", "make one a point")
        return [first, *map(self._pulley, spec.get(RopeSpec.over)), second]

    def _pulley(self, signal: Signal) -> JointEnd:
        found, zero = required_object(self.entity, signal, "over"), self.entity.graph.number(0)
        pulley = found.entity
        if not isinstance(pulley.spec, PulleySpec):
            raise InputError(f'"{found.name}" is no pulley', signal.span, 'give it "type: pulley"')
        _require_one(self.entity, found, signal.span)
        place = outline_formulas.position(pulley)
        if changes(pulley, place):
            hint = "a pulley that moves with its load is not supported"
            raise InputError("a pulley must stay in place", pulley.spec.where(ObjectSpec.at), hint)
        require_constant(pulley, PulleySpec.radius, pulley.values[PulleySpec.radius])
        self._pulleys.append(found)
        end = JointEnd(map_nodes(found.selected, place), found.present())
        return end._replace(body=found, own=(zero, zero)) if pulley.spec.has_inertia else end

    def _bind_starts(self) -> list[Node]:
        """The x, y and signed radius of each end and pulley, at the start."""
        entity, zero, ends = self.entity, self.entity.graph.number(0), self._ends.get()
        radii = [zero, *(one.selected(one.entity.values[PulleySpec.radius]) for one in self._pulleys), zero]
        numbers = [
            node
            for end, radius in zip(ends, radii, strict=True)
            for node in (*(frozen(entity, "start", part) for part in end.place), radius)
        ]
        up = entity.graph.number(-entity.space.direction(1))
        signed = [rowwise(_signed_radii, place, up, *numbers) for place in range(1, len(ends) - 1)]
        numbers[5:-3:3] = [frozen(entity, "side", node) for node in signed]
        return numbers

    def _around(self, place: int) -> Point:
        return _minus(self._ends.get()[place].place, outline_formulas.origin(self.entity))

    def _length(self) -> Node:
        return frozen(self.entity, "length", rowwise(_rope_length, 0, *self._starts.get()))

    def _course(self) -> tuple[tuple[Node, ...], ...]:
        return tuple((*self._around(n), radius) for n, radius in enumerate(self._starts.get()[5:-3:3], 1))

    def turn_of(self, pulley: Entity) -> Node | None:
        """How far it has turned a massless pulley, if it passes over that one."""
        ends, starts = self._ends.get(), self._starts.get()
        for place, found in enumerate(self._pulleys):
            if found.entity is pulley and found.rows is None and self.entity.copies is pulley.copies:
                now = [*ends[0].place, *starts[2:]]
                return rowwise(_paid_out, place, *now) - rowwise(_paid_out, place, *starts)
        return None

    def _rotation(self, pulley: JointEnd) -> Node:
        found = pulley.body
        return (
            found.selected(found.entity.values[ObjectSpec.rotation]) if found else self.entity.graph.number(0)
        )

    def _room(self, end: JointEnd) -> Node:
        """How far its body reaches above the end, and so stops it short of a pulley."""
        space, zero = self.entity.space, self.entity.graph.number(0)
        if not (end.body and self._pulleys and space.fixed):
            return zero
        body, up = end.body.entity, -space.direction(1)
        top = up * outline_formulas.position(body)[1] + outline_formulas.reach(body, (zero, zero + up))
        return zero if self.entity.binding.reads_bbox([top]) else end.body.selected(top) - up * end.place[1]

    def record(self, frames: DrivenFrames) -> JointRecord:
        entity, ends, starts = self.entity, self._ends.get(), self._starts.get()
        numbers = [entity.values[LinkSpec.length]]
        if not isinstance(entity.spec, RopeSpec):
            return _record(entity, "rod", ends, frames)._replace(numbers=tuple(numbers))
        for place, end in enumerate(ends):
            x, y, radius = starts[3 * place : 3 * place + 3]
            more = self._room(end) if place in (0, len(ends) - 1) else self._rotation(end)
            numbers += radius, x, y, frozen(entity, "start", more)
        return _record(entity, "rope", ends, frames)._replace(numbers=tuple(numbers))


class Hinge:
    def __init__(self, entity: Entity[HingeSpec]) -> None:
        self.entity, spec = entity, entity.spec
        self._written: Lazy[Point] = entity.values.lazies[ObjectSpec.at]
        self._ends: Lazy[list[JointEnd]] = entity.lazy("body", spec.span, self._bind_ends, once=True)
        if spec.has(HingeSpec.to):  # it moves with the two bodies
            _declare(entity, ObjectSpec.at, lambda: _minus(self._ends.get()[0].place, self._origin))

    @property
    def _origin(self) -> Point:
        return outline_formulas.origin(self.entity)

    def _bind_ends(self) -> list[JointEnd]:
        entity, spec = self.entity, self.entity.spec
        (x, y), origin = self._written.get(), self._origin
        place = x + origin[0], y + origin[1]
        first = self._pinned(HingeSpec.body, place)
        assert first.body
        if not first.body.entity.spec.is_rigid:
            message = f'"{first.body.name}" cannot turn about a hinge'
            raise InputError(message, spec.where(HingeSpec.body), 'give it "rigid: true"')
        if not spec.has(HingeSpec.to):
            return [first, JointEnd(place, entity.graph.number(1))]
        second = self._pinned(HingeSpec.to, place)
        assert second.body
        if not second.body.entity.is_body or _are_one(first, second):
            hint = 'name another body; without "to", it is pinned to the world, where "at" may move'
            raise InputError(f'this cannot be pinned to "{second.body.name}"', spec.where(HingeSpec.to), hint)
        return [first, second]

    def _pinned(self, key: AnyKey, place: Point) -> JointEnd:
        """The point of a body that is at this place at the start."""
        entity, signal = self.entity, self.entity.spec.given.get(key)
        found = required_object(entity, signal, key)
        assert signal
        _require_one(entity, found, signal.span)
        at = map_nodes(found.selected, outline_formulas.position(found.entity))
        spec, rotation = found.entity.spec, found.selected(found.entity.values[ObjectSpec.rotation])
        if spec.has(ObjectSpec.spin) and not spec.is_rigid:
            raise InputError(
                f'nothing can slow the spin of "{found.name}"', signal.span, 'give it "rigid: true"'
            )
        own = map_nodes(partial(frozen, entity, "pin"), rotated(_minus(place, at), -rotation))
        arm = rotated(own, rotation)
        return JointEnd((at[0] + arm[0], at[1] + arm[1]), found.present(), found, own)

    def record(self, frames: DrivenFrames) -> JointRecord:
        entity = self.entity
        motor = entity.values.get(HingeSpec.motor)
        driven = () if motor is None else (motor, frames.rate_of(entity, motor))
        return _record(entity, "hinge", self._ends.get(), frames)._replace(motor=driven)


def declare_joint(entity: Entity[Any], joints: dict[Entity, Link | Hinge]) -> None:
    """Adds a rod, a rope or a hinge to the scene's `joints`. A pulley only looks its rope up there."""
    if isinstance(entity.spec, PulleySpec):
        _declare_pulley(entity, joints)
    else:
        joints[entity] = Hinge(entity) if isinstance(entity.spec, HingeSpec) else Link(entity)


def _declare_pulley(entity: Entity[PulleySpec], joints: dict[Entity, Link | Hinge]) -> None:
    """It turns with its rope. With inertia, its rotation and its spin are variables."""
    written, graph = entity.values.lazies[ObjectSpec.rotation], entity.graph

    def variable(name: str, start: Callable[[], Node]) -> Node:
        return graph.read(entity.binding.system.variable(entity.slot(name), start(), shown=True))

    def carried() -> Node:
        turns = (link.turn_of(entity) for link in joints.values() if isinstance(link, Link))
        return written.get() + next(filter(None, turns), 0.0)

    if entity.spec.has_inertia:
        declare_inertia(entity)
        _declare(entity, ObjectSpec.rotation, partial(variable, "rotation", written.get))
        _declare(entity, ObjectSpec.spin, partial(variable, "spin", lambda: graph.number(0)))
        values = entity.values
        entity.derived["kinetic_energy"] = lambda: (
            values[ObjectSpec.inertia] * values[ObjectSpec.spin] * values[ObjectSpec.spin] / 2
        )
    else:
        _declare(entity, ObjectSpec.rotation, carried)
