"""What rigid, resting and tracked bodies add to a body: its inertia, and where it starts."""

from __future__ import annotations

from collections.abc import Iterator

from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.lazy import Lazy
from animc.bind.mechanics import starts
from animc.bind.mechanics.members import changes, frozen, named
from animc.bind.mechanics.outlines import solid_outlines, wall_parts
from animc.bind.mechanics.records import OutlineRecord
from animc.bind.mechanics.targets import required_object
from animc.diagnostics import InputError
from animc.expr.functions import dot
from animc.expr.graph import Node
from animc.expr.signal import Formula
from animc.expr.state import is_within
from animc.expr.values import Color, Point, Value, WrongKind, as_point, describe, is_point
from animc.schema.keys import AnyKey
from animc.schema.objects import CENTRE_OF_MASS, ROUND_INERTIAS, ObjectSpec

_OTHER_SHAPE_NAMES = {"ring": "hoop", "tube": "hoop", "pipe": "hoop", "cylinder": "disc", "ball": "sphere"}


def declare_inertia(entity: Entity) -> None:
    """Gives a rigid body, or a pulley with a mass, its `inertia` and its centre of mass."""
    spec, lazies = entity.spec, entity.values.lazies
    written = lazies.get(ObjectSpec.inertia)
    distribution: Lazy[list[Node]] = entity.lazy("mass", spec.span, lambda: _distribution(entity), once=True)

    def inertia() -> Node:
        _refuse_unknown_shape(entity)
        return written.get() if written else entity.values[ObjectSpec.mass] * distribution.get()[2]

    lazies[ObjectSpec.inertia] = entity.lazy("inertia", spec.where(ObjectSpec.inertia), inertia)
    lazies[CENTRE_OF_MASS] = entity.lazy("centre of mass", spec.span, lambda: tuple(distribution.get()[:2]))


def _refuse_unknown_shape(entity: Entity) -> None:
    signal = entity.spec.given.get(ObjectSpec.inertia)
    if isinstance(signal, Formula) and signal.tree.kind == "name":
        name = signal.tree.value
        if entity.scope_at(signal.span).find(name) is None and name != "pi":
            hint = f"write a number, or one of {', '.join(ROUND_INERTIAS)}; a rect or a polygon needs none"
            if name.lower() in _OTHER_SHAPE_NAMES:
                hint = f'did you mean "{_OTHER_SHAPE_NAMES[name.lower()]}"?'
            raise InputError(f'unknown moment of inertia "{name}"', signal.span, hint)


def _distribution(entity: Entity) -> list[Node]:
    spec, zero = entity.spec, entity.graph.number(0)
    if entity.space.stage.spec.stretched:
        raise WrongKind("nothing can turn truly in a stretched view", 'remove "stretch"')
    scale, kind = entity.values[ObjectSpec.scale], spec.get(ObjectSpec.inertia)
    if (radius := spec.round_radius(entity.values)) is not None and scale[0] is scale[1]:
        radius *= scale[0]
        return [zero, zero, ROUND_INERTIAS[kind if isinstance(kind, str) else "disc"] * radius * radius]
    if isinstance(kind, str):
        hint = "write its moment of inertia as a number, or leave it out for that of a uniform plate"
        raise InputError(f'only a circle can be a "{kind}"', spec.where(ObjectSpec.inertia), hint)
    found = starts.mass_distribution(named(entity), solid_outlines(entity))
    return [frozen(entity, "mass distribution", node) for node in found]


def _target(entity: Entity, key: AnyKey) -> tuple[Reference, starts.NamedOutlines]:
    signal = entity.spec.given.get(key)
    found = required_object(entity, signal, key)
    assert signal
    other = found.entity
    if other is entity or other in entity.outwards():
        hint = "name another object"
        if entity.copies and key is ObjectSpec.rest_on:
            hint = "name what is under them all: copies come to lie on the earlier ones by themselves"
        raise InputError(f'"{entity.name}" cannot be on itself', signal.span, hint)
    role = "a track" if key is ObjectSpec.track else "rested on"
    try:
        outlines = (
            solid_outlines(other, placed=True)
            if other.is_body
            else [one for _, one in wall_parts(other, role)]
        )
    except WrongKind as error:
        raise error.at(signal.span) from None
    row = entity.graph.number(-1) if found.rows is None else found.rows
    return found, starts.NamedOutlines(other.name, signal.span, tuple(outlines), other.copies, row)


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
        fill = part.values.get(ObjectSpec.fill)
        is_clear = fill is None or (isinstance(fill, Color) and fill.channels[3].constant == 0)
        if not is_clear and outline.kind in ("disc", "box", "polygon"):
            yield outline


def track_of(entity: Entity) -> tuple[Reference, starts.NamedOutlines]:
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
    if not (isinstance(velocity, Node) or is_point(velocity)):
        message = f"expected a speed along the track, or [vx, vy], not {describe(velocity)}"
        raise InputError(message, entity.spec.where(ObjectSpec.velocity), "for example velocity: 2")
    speed = velocity if isinstance(velocity, Node) else dot(as_point(velocity), tuple(way))
    return (x - origin[0], y - origin[1]), (speed * way[0], speed * way[1])


def require_constant(
    entity: Entity, key: AnyKey, value: object, hint: str = "use only numbers and params here"
) -> None:
    if changes(entity, value):
        message = f'in a mechanism, the "{key}" of "{entity.name}" must not change over time'
        raise InputError(message, entity.spec.where(key), hint)
