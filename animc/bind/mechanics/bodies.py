"""What rigid, resting and tracked bodies add to a body: its inertia, and where it starts."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.lazy import Lazy
from animc.bind.mechanics import starts
from animc.bind.mechanics.members import changes, frozen, named, required_object
from animc.bind.mechanics.outlines import solid_outlines, wall_parts
from animc.bind.mechanics.records import OutlineRecord
from animc.diagnostics import InputError
from animc.expr.functions import dot
from animc.expr.graph import Node
from animc.expr.state import is_within
from animc.expr.values import Point, Value, WrongKind, as_point
from animc.schema.keys import AnyKey
from animc.schema.objects import BODY_KEYS, CENTRE_OF_MASS, ROUND_INERTIAS, ObjectSpec


def declare_inertia(entity: Entity) -> None:
    """Gives a rigid body, or a pulley with a mass, its `inertia` and its centre of mass."""
    spec, lazies = entity.spec, entity.values.lazies
    written = lazies.get(ObjectSpec.inertia)
    distribution: Lazy[list[Node]] = entity.lazy("mass", spec.span, lambda: _distribution(entity), once=True)

    def inertia() -> Node:
        return written.get() if written else entity.values[ObjectSpec.mass] * distribution.get()[2]

    lazies[ObjectSpec.inertia] = entity.lazy("inertia", spec.where(ObjectSpec.inertia), inertia)
    lazies[CENTRE_OF_MASS] = entity.lazy("centre of mass", spec.span, lambda: tuple(distribution.get()[:2]))


def _distribution(entity: Entity) -> list[Node]:
    spec, zero = entity.spec, entity.graph.number(0)
    if entity.space.stage.spec.stretched:
        raise WrongKind("nothing can turn truly in a stretched view", 'remove "stretch"')
    entity.binding.report.extend(error for own in _parts_that_move(entity) for error in own.diagnostics)
    scale, kind = entity.values[ObjectSpec.scale], spec.get(ObjectSpec.inertia)
    if (radius := spec.round_radius(entity.values)) is not None and scale[0] is scale[1]:
        radius *= scale[0]
        return [zero, zero, ROUND_INERTIAS[kind if isinstance(kind, str) else "disc"] * radius * radius]
    if isinstance(kind, str):
        hint = "write its moment of inertia as a number, or leave it out for that of a uniform plate"
        raise InputError(f'only a circle can be a "{kind}"', spec.where(ObjectSpec.inertia), hint)
    found = starts.mass_distribution(named(entity), solid_outlines(entity))
    return [frozen(entity, "mass distribution", node) for node in found]


def _parts_that_move(body: Entity) -> Iterator[InputError]:
    for part in list(body.subtree())[1:]:
        for key in filter(part.spec.has, BODY_KEYS):
            hint = 'give that to the group; for two masses, join two bodies with a "rod" or a "hinge"'
            yield InputError(f'a part of a rigid group cannot have "{key}"', part.spec.where(key), hint)


def _target(entity: Entity, key: AnyKey) -> tuple[Reference, starts.Target]:
    signal = entity.spec.given.get(key)
    found = required_object(entity, signal, key)
    assert signal
    other = found.entity
    if other is entity or other in entity.outwards():
        hint = "name what is under them all: copies come to lie on the earlier ones by themselves"
        raise InputError(f'"{entity.name}" cannot be on itself', signal.span, hint if entity.copies else None)
    try:
        outlines = (
            solid_outlines(other, placed=True) if other.is_body else [one for _, one in wall_parts(other)]
        )
    except WrongKind as error:
        raise error.at(signal.span) from None
    row = entity.graph.number(-1) if found.rows is None else found.rows
    return found, starts.Target(other.name, signal.span, tuple(outlines), other.copies, row)


def resting_start(entity: Entity, at: Point, rotation: Node) -> tuple[Point, Node]:
    """Where `rest_on` puts a body that is written to be there."""
    found, support = _target(entity, ObjectSpec.rest_on)
    other, origin = found.entity, outline_formulas.origin(entity)
    if not other.spec.given.get(ObjectSpec.collide, True):
        raise InputError(f'nothing can rest on "{other.name}"', support.span, 'remove its "collide: false"')
    filled = support.outlines if other.is_body else tuple(_filled(other))
    resting = starts.Resting(
        tuple(solid_outlines(entity)),
        (at[0] + origin[0], at[1] + origin[1], rotation),
        entity.spec.has(ObjectSpec.rotation),
        support,
        filled,
        -entity.space.direction(1),
        entity.space.stage.copies,
    )
    variables = entity.values[ObjectSpec.at][1].data, entity.values[ObjectSpec.rotation].data
    y, rotation = starts.resting_pose(named(entity), resting, *variables)
    return (at[0], y - origin[1]), rotation


def _filled(wall: Entity) -> Iterator[OutlineRecord]:
    """A body rests on top of a filled shape, but may rest inside a mere outline."""
    for part, outline in wall_parts(wall):
        if ObjectSpec.fill in part.values and outline.kind in ("disc", "box", "polygon"):
            yield outline


def track_of(entity: Entity) -> tuple[Reference, starts.Target]:
    found, track = _target(entity, ObjectSpec.track)
    if found.entity.is_body or found.entity.spec.is_group:
        hint = 'a track is a curve, a line, an arc, a circle or a path; it may move by formulas of "t"'
        raise InputError(f'"{found.name}" cannot be a track', track.span, hint)
    if found.rows is None and not is_within(entity.copies, track.copies):
        raise InputError(f'"{found.name}" has many copies', track.span, f"name one, as in {found.name}[0]")
    return found, track


def tracked_start(entity: Entity, at: Point, velocity: Value) -> tuple[Point, Point]:
    """Where a bead starts, and how fast. A number is a speed in the direction in which the track is drawn."""
    origin = outline_formulas.origin(entity)
    x, y, *way = starts.place_on_track(
        named(entity), (at[0] + origin[0], at[1] + origin[1]), track_of(entity)[1]
    )
    speed = velocity if isinstance(velocity, Node) else dot(as_point(velocity), tuple(way))
    return (x - origin[0], y - origin[1]), (speed * way[0], speed * way[1])


def require_constant(entity: Entity, key: AnyKey, value: object) -> None:
    if changes(entity, value):
        message = f'in a mechanism, the "{key}" of "{entity.name}" must not change over time'
        raise InputError(message, entity.spec.where(key), "use only numbers and params here")
