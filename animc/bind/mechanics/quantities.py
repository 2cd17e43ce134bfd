"""What formulas can read of a body besides its keys: its weight, its energy, the forces of its contacts."""

from __future__ import annotations

from functools import partial

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.mechanics.members import members_of_space
from animc.bind.physics.forces import applied_forces, total_acceleration
from animc.expr.functions import dot
from animc.expr.graph import Node
from animc.expr.values import Point, Value, Vector, WrongKind
from animc.schema.forces import Attraction, Gravity
from animc.schema.objects import ObjectSpec


def declare_quantities(body: Entity) -> None:
    body.derived |= {
        "weight": partial(_weight, body),
        "momentum": lambda: _times_mass(body, body.values[ObjectSpec.velocity]),
        "kinetic_energy": partial(_kinetic_energy, body),
        "center_of_mass": partial(_center_of_mass, body),
        "normal": partial(_of_contacts, body, "normal"),
        "friction_force": partial(_of_contacts, body, "friction"),
        "slipping": partial(_of_contacts, body, "slipping"),
    }


def _times_mass(body: Entity, vector: Vector) -> Vector:
    return tuple(part * body.values[ObjectSpec.mass] for part in vector)


def _weight(body: Entity) -> Vector:
    total = body.space.zero
    for carrier in (body, *(group for group in body.groups_around() if group.is_body)):
        total = total_acceleration(total, applied_forces(carrier, Gravity, Attraction))
    return _times_mass(body, total)


def _kinetic_energy(body: Entity) -> Node:
    values = body.values
    twice = values[ObjectSpec.mass] * dot(values[ObjectSpec.velocity], values[ObjectSpec.velocity])
    if body.spec.is_rigid:
        twice += values[ObjectSpec.inertia] * values[ObjectSpec.spin] * values[ObjectSpec.spin]
    return twice / 2


def _center_of_mass(body: Entity) -> Point:
    at, offset = body.values[ObjectSpec.at], outline_formulas.mass_offset(body)
    return (at[0] + offset[0], at[1] + offset[1]) if offset else at


def _of_contacts(body: Entity, what: str) -> Value:
    members = members_of_space(body)
    if not members.solves(body):
        hint = 'give it "rigid: true", a "friction" (which may be 0), "rest_on" or a "track"'
        hint = 'nothing collides in a view with "z"' if body.space.has_depth else hint
        raise WrongKind(f'the forces of contacts on "{body.name}" are not worked out', hint)
    if what == "slipping":
        return members.result(body, what)
    return members.result(body, what, 0), members.result(body, what, 1)
