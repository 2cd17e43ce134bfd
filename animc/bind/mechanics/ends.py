"""The places where rods, ropes and hinges hold, and their records."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.mechanics.members import changes, named
from animc.bind.mechanics.outlines import DrivenFrames, own_mount, placement
from animc.bind.mechanics.records import Attachment, JointRecord, Mount
from animc.bind.mechanics.targets import named_object, neighbour, require_off_rim, required_object
from animc.bind.records import bind_key
from animc.diagnostics import InputError, Span
from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal
from animc.expr.state import is_within
from animc.expr.values import Point, map_nodes
from animc.schema.mechanics.apparatus import RopeSpec
from animc.schema.mechanics.ends import END_POINT, OWN_POINT, EndSpec
from animc.schema.objects import ObjectSpec

_SPREAD_KEYS = ("from", "points", "d", "between")  # of objects that lie elsewhere than at their `at`


class JointEnd(NamedTuple):
    """All is for each copy of the joint."""

    place: Point  # in the coordinates of the scene or panel
    present: Node
    body: Reference | None = None  # or a pulley with inertia
    own: Point | None = None  # its place in that body's frame

    def shares_body(self, other: JointEnd) -> bool:
        a, b = self.body, other.body
        return a is not None and b is not None and a.entity is b.entity and a.rows is b.rows

    def arm(self) -> Point:
        """To it from its body's centre of mass."""
        assert self.body
        centre = map_nodes(self.body.selected, outline_formulas.centre_of_mass(self.body.entity))
        return minus(self.place, centre)

    def velocity(self) -> Point:
        """Of one on a body."""
        assert self.body
        values, (x, y) = self.body.entity.values, self.arm()
        vx, vy = map_nodes(self.body.selected, values[ObjectSpec.velocity])
        if not self.body.entity.spec.is_rigid:
            return vx, vy
        spin = self.body.selected(values[ObjectSpec.spin])
        return vx - spin * y, vy + spin * x


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def require_one(joint: Entity, found: Reference, span: Span) -> None:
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


def require_no_steady_spin(found: Reference, span: Span) -> None:
    if found.entity.spec.has(ObjectSpec.spin) and not found.entity.spec.is_rigid:
        raise InputError(f'nothing can slow the spin of "{found.name}"', span, 'give it "rigid: true"')


def bind_end(joint: Entity, written: Signal | EndSpec) -> JointEnd:
    zero, span, scope = joint.graph.number(0), written.span, joint.scope_at(written.span)
    if isinstance(written, EndSpec):
        found, at = required_object(joint, written.body, "between"), written.get(EndSpec.at)
        assert at
        require_off_rim(found, span)
        own = bind_key(joint, at, OWN_POINT, "between.at", scope)
        if changes(joint, own):
            hint = 'it is measured from the body\'s "at", and turns with the body; use numbers and params'
            raise InputError("this place on the body must not change over time", at.span, hint)
        return _on_object(joint, found, span, own)
    if other := neighbour(joint, written, "between"):
        spec = other.entity.spec
        if isinstance(joint.spec, RopeSpec):
            require_off_rim(other, span)
        if not (spec.is_body or spec.has(ObjectSpec.at)) and (
            spec.is_curve or any(key in spec.spans for key in _SPREAD_KEYS)
        ):
            raise InputError(f'"{other.name}" is not in one place', span, "write the point on it, as [x, y]")
        return _on_object(joint, other, span, (zero, zero))
    _refuse_place_of_body(joint, written)
    x, y = bind_key(joint, written, END_POINT, "between", scope)
    origin = outline_formulas.origin(joint)
    return JointEnd((x + origin[0], y + origin[1]), joint.graph.number(1))


def _refuse_place_of_body(joint: Entity, written: Signal) -> None:
    """A line goes to ball.at, but a rope to there would not pull at the ball."""
    if isinstance(written, Formula) and (written.tree.kind, written.tree.value) == ("member", "at"):
        found = named_object(joint, written._replace(tree=written.tree.parts[0]), "between")
        if found and found.entity.is_body:
            hint = 'leave out ".at", to hold the body itself'
            raise InputError(
                f'this only follows "{found.name}", and would not pull at it', written.span, hint
            )


def _on_object(joint: Entity, found: Reference, span: Span, own: Point) -> JointEnd:
    """The end at a point in an object's own coordinates."""
    require_one(joint, found, span)
    other = found.entity
    is_origin = all(part.constant == 0 for part in own)
    if not is_origin:
        require_no_steady_spin(found, span)
    whole = placement(other)
    whole = whole._make(map(found.selected, whole))
    place = (whole.dx, whole.dy) if is_origin else whole.point(*own)
    if not other.is_body:
        return JointEnd(place, found.present())
    scale = map_nodes(found.selected, other.values[ObjectSpec.scale])
    return JointEnd(
        place, found.present(), found, own if is_origin else (own[0] * scale[0], own[1] * scale[1])
    )


def all_present(joint: Entity, ends: Sequence[JointEnd]) -> Node:
    present = joint.present
    for end in ends:
        present &= end.present
    return present


def joint_record(joint: Entity, kind: Any, ends: Sequence[JointEnd], frames: DrivenFrames) -> JointRecord:
    attachments = tuple(_attachment(joint, end, frames) for end in ends)
    return JointRecord(named(joint)._replace(present=all_present(joint, ends)), kind, attachments)


def _attachment(joint: Entity, end: JointEnd, frames: DrivenFrames) -> Attachment:
    zero = joint.graph.number(0)
    if end.body and end.own:
        mount = own_mount(named(end.body.entity))
        return Attachment(mount._replace(row=end.body.selected(mount.row)), end.own)
    if changes(joint, end.place):
        return Attachment(frames.mount(joint, (*end.place, zero)), (zero, zero))
    return Attachment(Mount(None, zero), end.place)
