"""Bodies, whose `at`, `velocity` and `rotation` are variables with the same integrators as any model."""

from __future__ import annotations

from typing import Any

from animc.bind.entity import Entity
from animc.bind.formulas.signals import mentions
from animc.bind.lazy import Lazy
from animc.bind.physics.forces import accelerations
from animc.bind.physics.system import Motion, Rate
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.values import Point, nodes_of
from animc.schema.keys import AnyKey, SignalKey
from animc.schema.objects import HITS, ObjectSpec

_PARTS: dict[AnyKey, tuple[str, ...]] = {
    ObjectSpec.at: ("x", "y"),
    ObjectSpec.velocity: ("vx", "vy"),
    ObjectSpec.rotation: ("rotation",),
}


class Body:
    def __init__(self, entity: Entity) -> None:
        """Turns the entity's keys into variables, keeping what was written as their starting values."""
        self.entity = entity
        spec, lazies = entity.spec, entity.values.lazies
        self.written: dict[str, Lazy[Any]] = dict(lazies)
        turns = spec.has(ObjectSpec.rotation) or spec.has(ObjectSpec.spin)
        self.keys: list[SignalKey[Any, Any, Any]] = [ObjectSpec.at, ObjectSpec.velocity]
        self.keys += [ObjectSpec.rotation] * turns
        for key in self.keys:
            self._replace(key, lambda key=key: self._variables(key))
        if spec.has(ObjectSpec.edges) or spec.get(ObjectSpec.collide):
            self._replace(HITS, lambda: entity.graph.read(entity.slot("hits")))
        if ObjectSpec.spin in lazies:
            self._replace(ObjectSpec.spin, self._spin)
        lazies[ObjectSpec.acceleration] = entity.lazy(
            "acceleration", spec.where(ObjectSpec.acceleration), self._acceleration
        )

    def _replace(self, key: AnyKey, compute: Any) -> None:
        self.entity.values.lazies[key] = self.entity.lazy(
            key, self.entity.spec.where(key), compute, once=True
        )

    def _variables(self, key: AnyKey) -> Node | tuple[Node, ...]:
        entity = self.entity
        nodes = tuple(entity.graph.read(entity.slot(name, entity.spec.where(key))) for name in _PARTS[key])
        return nodes if len(nodes) > 1 else nodes[0]

    def _spin(self) -> Node:
        """A steady spin is a variable, so that events can set it."""
        spin = self.written[ObjectSpec.spin].get()
        return spin if spin.varies else self.entity.graph.read(self.entity.slot("spin"))

    def _acceleration(self) -> Point:
        zero = self.entity.graph.number(0)
        x, y = (
            self.written[ObjectSpec.acceleration].get()
            if ObjectSpec.acceleration in self.written
            else (zero, zero)
        )
        for more_x, more_y in accelerations(self.entity):
            x, y = x + more_x, y + more_y
        return x, y

    def add_to_system(self) -> None:
        entity, system = self.entity, self.entity.binding.system
        values, zero = entity.values, entity.graph.number(0)
        slots = []
        for key in self.keys:
            with entity.binding.report.collecting():
                self._require_starting_value(key)
                starts = nodes_of(self.written[key].get()) if key in self.written else (zero, zero)
                for node, start in zip(nodes_of(values[key]), starts, strict=True):
                    slots.append(system.variable(node.data, start, shown=True))
        if HITS in values:
            slots.append(system.variable(values[HITS].data, zero, shown=True))
        if ObjectSpec.spin in values:
            if not (spin := self.written[ObjectSpec.spin].get()).varies:
                slots.append(system.variable(values[ObjectSpec.spin].data, spin))
            system.rates.append(
                Rate(values[ObjectSpec.rotation].data, entity.present.select(values[ObjectSpec.spin], 0))
            )
        system.variable_groups.append(tuple(slots))
        for at, velocity, acceleration in zip(
            values[ObjectSpec.at], values[ObjectSpec.velocity], values[ObjectSpec.acceleration], strict=True
        ):
            system.motions.append(Motion(at.data, velocity.data, entity.present.select(acceleration, 0)))
            entity.velocities.append(velocity.data)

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
