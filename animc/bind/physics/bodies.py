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

_PARTS = {"at": ("x", "y"), "velocity": ("vx", "vy"), "rotation": ("rotation",)}


class Body:
    def __init__(self, entity: Entity) -> None:
        """Turns the entity's keys into variables, keeping what was written as their starting values."""
        self.entity = entity
        spec, lazies = entity.spec, entity.values.lazies
        self.written: dict[str, Lazy[Any]] = dict(lazies)
        turns = spec.has("rotation") or spec.has("spin")
        self.keys = ("at", "velocity", "rotation") if turns else ("at", "velocity")
        for key in self.keys:
            self._replace(key, lambda key=key: self._variables(key))
        if spec.has("edges") or spec.collide:
            self._replace("hits", lambda: entity.graph.read(entity.slot("hits")))
        if "spin" in lazies:
            self._replace("spin", self._spin)
        lazies["acceleration"] = entity.lazy("acceleration", spec.where("acceleration"), self._acceleration)

    def _replace(self, key: str, compute: Any) -> None:
        self.entity.values.lazies[key] = self.entity.lazy(
            key, self.entity.spec.where(key), compute, once=True
        )

    def _variables(self, key: str) -> Node | tuple[Node, ...]:
        entity = self.entity
        nodes = tuple(entity.graph.read(entity.slot(name, entity.spec.where(key))) for name in _PARTS[key])
        return nodes if len(nodes) > 1 else nodes[0]

    def _spin(self) -> Node:
        """A steady spin is a variable, so that events can set it."""
        spin = self.written["spin"].get()
        return spin if spin.varies else self.entity.graph.read(self.entity.slot("spin"))

    def _acceleration(self) -> Point:
        zero = self.entity.graph.number(0)
        x, y = self.written["acceleration"].get() if "acceleration" in self.written else (zero, zero)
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
        if "hits" in values:
            slots.append(system.variable(values["hits"].data, zero, shown=True))
        if "spin" in values:
            if not (spin := self.written["spin"].get()).varies:
                slots.append(system.variable(values["spin"].data, spin))
            system.rates.append(Rate(values["rotation"].data, entity.present.select(values["spin"], 0)))
        system.ties.append(tuple(slots))
        for at, velocity, acceleration in zip(
            values["at"], values["velocity"], values["acceleration"], strict=True
        ):
            system.motions.append(Motion(at.data, velocity.data, entity.present.select(acceleration, 0)))
            entity.velocities.append(velocity.data)

    def _require_starting_value(self, key: str) -> None:
        """Only for something born later does `t` make sense in a starting value."""
        signal = self.entity.spec.given.get(key)
        if signal and (
            mentions(signal, "time") or (mentions(signal, "t") and self.entity.birth.op == "constant")
        ):
            hint = 'change it with "acceleration", "spin" or an event; or leave out what makes this a body'
            raise InputError(
                f'on a body, "{key}" is only a starting value and cannot follow time', signal.span, hint
            )
