"""Hinges: where they hold their bodies, and their records."""

from __future__ import annotations

from functools import partial

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.signals import mentions
from animc.bind.lazy import Lazy
from animc.bind.mechanics.ends import JointEnd, joint_record, minus, require_no_steady_spin, require_one
from animc.bind.mechanics.members import frozen
from animc.bind.mechanics.outlines import DrivenFrames
from animc.bind.mechanics.records import JointRecord
from animc.bind.mechanics.targets import required_object, total_for_target
from animc.diagnostics import InputError
from animc.expr.signal import Formula
from animc.expr.values import Point, map_nodes, rotated
from animc.schema.keys import AnyKey
from animc.schema.mechanics.apparatus import HingeSpec
from animc.schema.objects import ObjectSpec


class Hinge:
    def __init__(self, entity: Entity[HingeSpec]) -> None:
        self.entity, spec = entity, entity.spec
        self._written: Lazy[Point] = entity.values.lazies[ObjectSpec.at]
        self._ends: Lazy[list[JointEnd]] = entity.lazy("body", spec.span, self._bind_ends, once=True)
        body, at = spec.get(HingeSpec.body), spec.given.get(ObjectSpec.at)
        names = body.tree.names() if isinstance(body, Formula) else ()
        # A place given by the body's own means that at the start.
        self._is_by_body = at is None or any(mentions(at, name) for name in names if name != "index")
        if spec.has(HingeSpec.to) or self._is_by_body:
            entity.declare(ObjectSpec.at, lambda: minus(self._ends.get()[1].place, self._origin))

    @property
    def _origin(self) -> Point:
        return outline_formulas.origin(self.entity)

    def _place(self) -> Point:
        entity = self.entity
        if entity.spec.has(ObjectSpec.at):
            (x, y), origin = self._written.get(), self._origin
            place = x + origin[0], y + origin[1]
        else:
            found = required_object(entity, entity.spec.body, HingeSpec.body)
            require_one(entity, found, entity.spec.where(HingeSpec.body))
            place = map_nodes(found.selected, outline_formulas.position(found.entity))
        return map_nodes(partial(frozen, entity, "place"), place) if self._is_by_body else place

    def _bind_ends(self) -> list[JointEnd]:
        entity, spec, place = self.entity, self.entity.spec, self._place()
        first = self._pinned(HingeSpec.body, place)
        assert first.body
        if not first.body.entity.spec.is_rigid:
            message = f'"{first.body.name}" cannot turn about a hinge'
            raise InputError(message, spec.where(HingeSpec.body), 'give it "rigid: true"')
        if not spec.has(HingeSpec.to):
            return [first, JointEnd(place, entity.graph.number(1))]
        second = self._pinned(HingeSpec.to, place)
        assert second.body
        if not second.body.entity.is_body or first.shares_body(second):
            hint = 'name another body; without "to", it is pinned to the world, where "at" may move'
            raise InputError(f'this cannot be pinned to "{second.body.name}"', spec.where(HingeSpec.to), hint)
        return [first, second]

    def _pinned(self, key: AnyKey, place: Point) -> JointEnd:
        """The point of a body that is at this place at the start."""
        entity, signal = self.entity, self.entity.spec.given.get(key)
        found = required_object(entity, signal, key)
        assert signal
        require_one(entity, found, signal.span)
        require_no_steady_spin(found, signal.span)
        at = map_nodes(found.selected, outline_formulas.position(found.entity))
        rotation = found.selected(found.entity.values[ObjectSpec.rotation])
        own = map_nodes(partial(frozen, entity, "pin"), rotated(minus(place, at), -rotation))
        arm = rotated(own, rotation)
        return JointEnd((at[0] + arm[0], at[1] + arm[1]), found.present(), found, own)

    def record(self, frames: DrivenFrames) -> JointRecord:
        entity = self.entity
        motor = entity.values.get(HingeSpec.motor)
        driven = () if motor is None else (motor, frames.rate_of(entity, motor))
        return joint_record(entity, "hinge", self._ends.get(), frames)._replace(motor=driven)

    def complete_start(self) -> None:
        """About a fixed pin, a body's `spin` follows from its `velocity`, or that from this."""
        entity, (end, other) = self.entity, self._ends.get()
        assert end.body
        found, body, (x, y) = end.body, end.body.entity, end.arm()
        has_spin = body.spec.has(ObjectSpec.spin)
        if other.body or entity.birth is not body.birth or has_spin == body.spec.has(ObjectSpec.velocity):
            return
        spin, velocity = body.values[ObjectSpec.spin], body.values[ObjectSpec.velocity]
        if has_spin:
            implied = {velocity[0]: found.selected(spin) * y, velocity[1]: -found.selected(spin) * x}
        else:
            (vx, vy), square = map_nodes(found.selected, velocity), x * x + y * y
            is_apart = square * 1e18 > found.selected(
                body.values[ObjectSpec.inertia] / body.values[ObjectSpec.mass]
            )
            implied = {spin: is_apart.select((y * vx - x * vy) / is_apart.select(square, 1), 0)}
        count = total_for_target(entity, found, entity.graph.number(1)).apply("max", 1)
        for variable, value in implied.items():
            entity.binding.system.starts[variable.data] = total_for_target(entity, found, value) / count
