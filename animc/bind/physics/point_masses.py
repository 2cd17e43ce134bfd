"""An object as the law of a force sees it."""

from __future__ import annotations

from collections.abc import Callable

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.expr.graph import Node
from animc.expr.values import Point, map_nodes
from animc.schema.forces import PointMass
from animc.schema.objects import ObjectSpec


def point_mass(entity: Entity, absolute: bool = True, own: Point | None = None) -> PointMass:
    """The entity as a point: its centre of mass, or one in its own coordinates."""
    values, zero = entity.values, entity.graph.number(0)
    at = outline_formulas.centre_of_mass(entity) if absolute else values[ObjectSpec.at]
    velocity = values[ObjectSpec.velocity] if entity.is_body else entity.space.zero
    if own and (arm := outline_formulas.arm_to(entity, own)):
        spin = values.get(ObjectSpec.spin) or zero
        at = at[0] + arm[0], at[1] + arm[1]
        velocity = velocity[0] - spin * arm[1], velocity[1] + spin * arm[0]
    return PointMass(at, velocity, values[ObjectSpec.mass], values[ObjectSpec.charge])


def mapped_mass(function: Callable[[Node], Node], mass: PointMass) -> PointMass:
    return PointMass(*map_nodes(function, tuple(mass)))
