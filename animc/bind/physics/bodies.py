"""Bodies, whose `at`, `velocity` and `rotation` are variables with the same integrators as any model."""

from __future__ import annotations

from functools import partial
from typing import Any

from animc.bind.entity import AppliedForce, Entity
from animc.bind.formulas.signals import mentions
from animc.bind.lazy import Lazy
from animc.bind.mechanics.members import members_of_space
from animc.bind.mechanics.quantities import declare_quantities
from animc.bind.physics.forces import PairForces, applied_forces, one_by_one, total_acceleration
from animc.bind.physics.system import Motion, Rate
from animc.bind.records import bind_key
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.values import Vector, nodes_of
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import AnyKey, SignalKey
from animc.schema.objects import CONTACT_KEYS, HITS, TURNING_KEYS, ObjectSpec

_SPEED_OR_VELOCITY = SignalForm(Kind.ANY, follows_t=True)
_PARTS: dict[AnyKey, tuple[str, ...]] = {
    ObjectSpec.at: ("x", "y", "z"),
    ObjectSpec.velocity: ("vx", "vy", "vz"),
    ObjectSpec.rotation: ("rotation",),
}


class Body:
    def __init__(self, entity: Entity) -> None:
        """Turns the entity's keys into variables, keeping what was written as their starting values."""
        self.entity = entity
        spec, lazies = entity.spec, entity.values.lazies
        self.written: dict[str, Lazy[Any]] = dict(lazies)
        turns = any(map(spec.has, TURNING_KEYS))
        self.keys: list[SignalKey[Any, Any, Any]] = [ObjectSpec.at, ObjectSpec.velocity]
        self.keys += [ObjectSpec.rotation] * turns
        for key in self.keys:
            entity.declare(key, partial(self._variables, key))
        if spec.get(ObjectSpec.collide) or any(map(spec.has, (ObjectSpec.edges, *CONTACT_KEYS))):
            entity.declare(HITS, lambda: entity.graph.read(entity.slot("hits")))
        if ObjectSpec.spin in lazies or spec.is_rigid:
            entity.declare(ObjectSpec.spin, self._spin)
        where = spec.where(ObjectSpec.acceleration)
        forces = entity.lazy("acceleration", where, self._applied)
        lazies[ObjectSpec.acceleration] = entity.lazy(
            "acceleration", where, partial(self._acceleration, forces)
        )
        entity.applied = entity.lazy("acceleration", where, lambda: list(one_by_one(forces.get())))
        declare_quantities(entity)
        bounces = spec.get(ObjectSpec.collide) or spec.bounces_off_edges
        is_inelastic = spec.is_rigid or (any(map(spec.has, CONTACT_KEYS)) and not bounces)
        if is_inelastic and not spec.has(ObjectSpec.restitution):
            entity.declare(ObjectSpec.restitution, lambda: entity.graph.number(0))
        if spec.is_rigid:
            from animc.bind.mechanics.bodies import declare_inertia

            declare_inertia(entity)

    def _variables(self, key: AnyKey) -> Node | tuple[Node, ...]:
        entity = self.entity
        names = _PARTS[key][: len(entity.space.zero)]
        nodes = tuple(entity.graph.read(entity.slot(name, entity.spec.where(key))) for name in names)
        return nodes if len(nodes) > 1 else nodes[0]

    def _spin(self) -> Node:
        """A steady spin is a variable, so that events can set it."""
        if not self.entity.spec.is_rigid and (spin := self.written[ObjectSpec.spin].get()).varies:
            return spin
        return self.entity.graph.read(self.entity.slot("spin"))

    def _applied(self) -> list[AppliedForce | PairForces]:
        own = self.written.get(ObjectSpec.acceleration)
        return [*([AppliedForce("acceleration", own.get())] if own else []), *applied_forces(self.entity)]

    def _acceleration(self, forces: Lazy[list[AppliedForce | PairForces]]) -> Vector:
        entity = self.entity
        total = total_acceleration(entity.space.zero, forces.get())
        if (members := members_of_space(entity)).solves(entity):
            mass = entity.values[ObjectSpec.mass]
            return tuple(part + members.result(entity, "all", axis) / mass for axis, part in enumerate(total))
        return total

    def _starts(self) -> dict[str, Any]:
        """The starting value of each key that is a variable."""
        entity, spec, zero = self.entity, self.entity.spec, self.entity.graph.number(0)
        starts: dict[str, Any] = {ObjectSpec.velocity: entity.space.zero, ObjectSpec.spin: zero}
        for key in (*self.keys, *[ObjectSpec.spin] * spec.is_rigid):
            with entity.binding.report.collecting():
                self._require_starting_value(key)
                if key is ObjectSpec.velocity and spec.has(ObjectSpec.track) and (speed := spec.get(key)):
                    starts[key] = bind_key(
                        entity, speed, _SPEED_OR_VELOCITY, key, entity.scope_at(speed.span)
                    )
                elif key in self.written:
                    starts[key] = self.written[key].get()
        if all(key in starts for key in self.keys) and any(
            map(spec.has, (ObjectSpec.rest_on, ObjectSpec.track))
        ):
            from animc.bind.mechanics.bodies import resting_start, tracked_start

            second, start = ObjectSpec.velocity, tracked_start
            if spec.has(ObjectSpec.rest_on):
                second, start = ObjectSpec.rotation, resting_start  # type: ignore[assignment]
            starts[ObjectSpec.at], starts[second] = start(entity, starts[ObjectSpec.at], starts[second])
        return starts

    def add_to_system(self) -> None:
        entity, system = self.entity, self.entity.binding.system
        values, starts, slots = entity.values, self._starts(), []
        for key in (*self.keys, *[ObjectSpec.spin] * entity.spec.is_rigid):
            for node, start in zip(nodes_of(values[key]), nodes_of(starts.get(key, ())), strict=False):
                slots.append(system.variable(node.data, start, shown=True))
        if HITS in values:
            slots.append(system.variable(values[HITS].data, entity.graph.number(0), shown=True))
        if entity.spec.is_rigid:
            entity.velocities.append(values[ObjectSpec.spin].data)
        elif ObjectSpec.spin in values:
            if not (spin := self.written[ObjectSpec.spin].get()).varies:
                slots.append(system.variable(values[ObjectSpec.spin].data, spin))
            system.rates.append(
                Rate(values[ObjectSpec.rotation].data, entity.present.select(values[ObjectSpec.spin], 0))
            )
        system.variable_groups.append(tuple(slots))
        entity.velocities += [velocity.data for velocity in values[ObjectSpec.velocity]]
        if members_of_space(entity).solves(entity):
            return
        for at, velocity, acceleration in zip(
            values[ObjectSpec.at], values[ObjectSpec.velocity], values[ObjectSpec.acceleration], strict=True
        ):
            system.motions.append(Motion(at.data, velocity.data, entity.present.select(acceleration, 0)))

    def _require_starting_value(self, key: AnyKey) -> None:
        """Only for something born later does `t` make sense in a starting value."""
        signal = self.entity.spec.given.get(key)
        if signal and (
            mentions(signal, "time") or (mentions(signal, "t") and self.entity.birth.op == "constant")
        ):
            hint = 'change it with "acceleration", "spin" or an event; or leave out what makes this a body'
            raise InputError(
                f'on a body, "{key}" is only a starting value and cannot follow time', signal.span, hint
            )
