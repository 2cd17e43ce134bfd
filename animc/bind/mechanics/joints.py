"""Declares rods, ropes and hinges, and the pulleys that turn with ropes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from animc.bind.entity import Entity
from animc.bind.mechanics.bodies import declare_inertia
from animc.bind.mechanics.hinges import Hinge
from animc.bind.mechanics.links import Link
from animc.bind.physics.system import Rate
from animc.expr.graph import Node
from animc.schema.mechanics.apparatus import HingeSpec, PulleySpec
from animc.schema.objects import ObjectSpec


def declare_joint(entity: Entity[Any], joints: dict[Entity, Link | Hinge]) -> None:
    """Adds a rod, a rope or a hinge to the scene's `joints`. A pulley only looks its rope up there."""
    if isinstance(entity.spec, PulleySpec):
        _declare_pulley(entity, joints)
    else:
        joints[entity] = Hinge(entity) if isinstance(entity.spec, HingeSpec) else Link(entity)


def _declare_pulley(entity: Entity[PulleySpec], joints: dict[Entity, Link | Hinge]) -> None:
    """With inertia, the solver turns it. Without, it goes round with its rope."""
    written, graph, system = entity.values.lazies[ObjectSpec.rotation], entity.graph, entity.binding.system

    def variable(name: str, start: Callable[[], Node]) -> Node:
        return graph.read(system.variable(entity.slot(name), start(), shown=entity.spec.has_inertia))

    def zero() -> Node:
        return graph.number(0)

    def carried_spin() -> Node:
        count = total = zero()
        for link in joints.values():
            for more, spin in link.spins_of(entity) if isinstance(link, Link) else ():
                count, total = count + more, total + spin
        spin = total / count.apply("max", 1)
        if spin.constant != 0:
            system.rates.append(Rate(turned.get().data, spin))
        return spin

    if entity.spec.has_inertia:
        declare_inertia(entity)
        entity.declare(ObjectSpec.rotation, partial(variable, "rotation", written.get))
        entity.declare(ObjectSpec.spin, partial(variable, "spin", zero))
        values = entity.values
        entity.derived["kinetic_energy"] = lambda: (
            values[ObjectSpec.inertia] * values[ObjectSpec.spin] * values[ObjectSpec.spin] / 2
        )
    else:
        turned = entity.lazy("rotation", entity.spec.span, partial(variable, "rotation", zero), once=True)
        entity.declare(ObjectSpec.rotation, lambda: written.get() + turned.get())
        entity.declare(ObjectSpec.spin, carried_spin)
        entity.derived["kinetic_energy"] = zero
