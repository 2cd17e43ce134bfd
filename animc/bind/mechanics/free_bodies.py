"""Free-body diagrams: which body each is of, which forces can act on that, and what they are called."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from animc import limits
from animc.bind import outline_formulas
from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.group_matrices import through_matrix
from animc.bind.groups.pins import is_pinned
from animc.bind.groups.slots import has_layout
from animc.bind.mechanics.members import joined_by, members_of_space
from animc.bind.mechanics.targets import required_object
from animc.bind.steps.targets import copy_count
from animc.bind.text_choices import formula_nodes
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.state import Population, Slot, is_within
from animc.expr.values import Point, Text, TextTemplate, Value, WrongKind, nodes_of, rotated
from animc.schema.mechanics.apparatus import FreeBodySpec, HingeSpec
from animc.schema.mechanics.force_kinds import COMPONENTS, FORCE_COLORS, symbol_of
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Spec

_KIND_OF_TYPE = {"gravity": "weight", "coulomb": "electric", "acceleration": "push"}
_STYLE_KEYS = (FreeBodySpec.force_scale, FreeBodySpec.font_size, ObjectSpec.stroke_width)


class Diagram(NamedTuple):
    """Points and forces are in the coordinates of the body's scene or panel, for each copy of the body."""

    entity: Entity[FreeBodySpec]
    body: Entity
    row: Node | None  # of the one copy that it names, or -1 once that is gone
    shared: Population | None  # otherwise it is of all those in the same copy of this
    is_apart: bool  # whether its arrows start from a dot, and not on the body
    origin: Point | None  # of its own coordinates, in those of its stage; None if boxes decide that
    centre: Point  # of mass
    reaches: tuple[Node, ...]  # of the outline from there, towards -x, -y, +x and +y
    applied: tuple[tuple[str, Point, Point], ...]  # the kind, the force, and where it acts
    solution: Slot | None  # holds the other forces
    labels: dict[str, Text]


def declare_diagrams(diagrams: Sequence[Entity[Any]]) -> None:
    for entity in diagrams:
        where = entity.spec.where(FreeBodySpec.of)
        entity.item_names = entity.lazy("of", where, partial(_parts, entity), once=True)
        entity.diagram = entity.lazy("forces", where, partial(_diagram, entity), once=True)
        givers = (one for one in diagrams if one.spec.was_read(FreeBodySpec.force_scale))
        fitting = (
            one for one in givers if one.space is entity.space and is_within(entity.copies, one.copies)
        )
        if giver := next(fitting, None):  # so that the arrows of all can be compared
            scale = giver.values.lazies[FreeBodySpec.force_scale]
            entity.values.lazies.setdefault(FreeBodySpec.force_scale, scale)


def _body_of(entity: Entity) -> Reference:
    signal = entity.spec.get(FreeBodySpec.of)
    found = required_object(entity, signal, FreeBodySpec.of)
    body = found.entity
    assert signal
    if carrier := next((group for group in body.groups_around() if group.is_body), None):
        message = f'"{found.name}" moves with the body "{carrier.name}", so its own forces are not known'
        raise InputError(message, signal.span, "name that group instead")
    if not body.is_body:
        hint = "name one of the bodies in it" if any(one.is_body for one in body.subtree()) else None
        raise InputError(f'"{found.name}" is not a body', signal.span, hint or _how_to_be_a_body(body))
    return found


def _how_to_be_a_body(entity: Entity) -> str:
    return "name a body that it acts on" if ObjectSpec.velocity in entity.spec.refused else 'give it a "mass"'


def _kinds(body: Entity) -> Iterator[str]:
    """Those that can act on it at some time, but for the push of a pulley that it is hauled up to."""
    members = members_of_space(body)
    yield from (_KIND_OF_TYPE.get(force.kind, force.kind) for force in body.applied.get())
    for joint in members.joints:
        if body in joined_by(joint):
            yield "hinge" if isinstance(joint.spec, HingeSpec) else "tension"
    touching = [body] if body.spec.bounces_off_edges else []
    touching += members.colliding if body in members.colliding else []
    touching += [body, members.tracks[body]] if body in members.tracks else []
    if touching:
        yield "normal"
    if any(part.spec.has(ObjectSpec.friction) for one in touching for part in one.subtree()):
        yield "friction"


def _parts(entity: Entity[FreeBodySpec]) -> tuple[str, ...]:
    kinds = set(_kinds(_body_of(entity).entity))
    if entity.spec.components and "weight" not in kinds:
        hint = 'add "forces: [{type: gravity}]" to the scene'
        raise InputError(
            "this body has no weight to resolve", entity.spec.where(FreeBodySpec.components), hint
        )
    shown = [kind for kind in FORCE_COLORS if kind in kinds and kind not in entity.spec.hide]
    return (*shown, *[COMPONENTS] * entity.spec.components)


def _in_stage(entity: Entity, point: Point) -> Point:
    """From the coordinates that its `at` is in."""
    for group in entity.groups_around():
        at, scale = group.values[ObjectSpec.at], group.values[ObjectSpec.scale]
        point = through_matrix(group, point)
        x, y = rotated((point[0] * scale[0], point[1] * scale[1]), group.values[ObjectSpec.rotation])
        point = at[0] + x, at[1] + y
    return point


def _turned(entity: Entity, force: Point) -> Point:
    """The same for a force, which groups turn and mirror but do not magnify."""
    for group in entity.groups_around():
        x, y = (
            (side < 0).select(-part, part)
            for side, part in zip(group.values[ObjectSpec.scale], force, strict=True)
        )
        force = rotated((x, y), group.values[ObjectSpec.rotation])
    return force


def _reaches(body: Entity, offset: Point) -> tuple[Node, ...]:
    zero, sides = body.graph.number(0), ((-1, 0), (0, -1), (1, 0), (0, 1))
    try:
        found = tuple(
            outline_formulas.reach(body, (zero + x, zero + y)) - offset[0] * x - offset[1] * y
            for x, y in sides
        )
    except WrongKind:  # a polygon or star whose corners vary in number
        return (zero,) * 4
    return (zero,) * 4 if body.binding.reads_bbox(found) else found


def _labels(entity: Entity) -> dict[str, Text]:
    binding, written = entity.binding, entity.part(FreeBodySpec.labels)
    labels = written.values.by_name() if written else {}
    for kind in (*_kinds(_body_of(entity).entity), "normal"):
        if kind not in labels:
            latex = symbol_of(kind, binding.language)
            labels[kind] = binding.text(TextTemplate(((latex,),), latex, entity.spec.span))
    return labels


def _refuse_boxes(entity: Entity) -> None:
    """The diagrams of a view are laid out together, before any box is known."""
    given: list[tuple[Spec, dict[str, Value]]] = [(entity.spec, entity.values.only(*_STYLE_KEYS))]
    given += [(labels.spec, labels.values.by_name()) for labels in entity.inner.get(FreeBodySpec.labels, ())]
    for spec, values in given:
        for key, value in values.items():
            if entity.binding.reads_bbox(formula_nodes(entity.binding, [value])):
                hint = 'use the object\'s own keys instead, such as "at" and "radius"'
                raise InputError("this key of a free-body diagram cannot read a bbox", spec.where(key), hint)


def _diagram(entity: Entity[FreeBodySpec]) -> Diagram:
    spec, found, zero = entity.spec, _body_of(entity), entity.graph.number(0)
    body, members = found.entity, members_of_space(found.entity)
    assert entity.item_names
    entity.item_names.get()
    _refuse_boxes(entity)
    for one in (entity, *entity.groups_around()):
        what, hint = "copies of a free-body diagram", "draw the forces on a few of the bodies"
        limits.require_within(copy_count(one) or 0, limits.FREE_BODIES, what, one.spec.where("count"), hint)
    is_apart = any(map(spec.has, (ObjectSpec.at, *spec.target_keys))) or any(
        has_layout(group) or is_pinned(group) for group in entity.groups_around()
    )
    lineage = body.copies.lineage() if body.copies else ()
    shared = next((copies for copies in lineage if is_within(entity.copies, copies)), None)
    if found.rows is None and shared is not body.copies:
        hint = f'name one, as in {found.name}[0]; or give this a "count" too, and write {found.name}[index]'
        if is_apart:
            raise WrongKind(f'"{found.name}" has many copies, and this has one place', hint)
        hint = f"name one, as in {found.name}[0]"
        what = "bodies in one free-body diagram"
        limits.require_within(copy_count(body) or 0, limits.FREE_BODIES, what, spec.where("of"), hint)
    if body.space is not entity.space and not is_apart:
        hint = 'put this beside it in one list of objects, or give this an "at" of its own'
        raise WrongKind(f'"{found.name}" is in another panel', hint)

    (x, y), mass = body.values[ObjectSpec.at], body.values[ObjectSpec.mass]
    offset = outline_formulas.mass_offset(body) or (zero, zero)
    x, y = x + offset[0], y + offset[1]
    applied = tuple(
        (
            _KIND_OF_TYPE.get(kind, kind),
            _turned(body, (acceleration[0] * mass, acceleration[1] * mass)),
            _in_stage(body, (x + arm[0], y + arm[1]) if arm else (x, y)),
        )
        for kind, acceleration, arm in body.applied.get()
    )
    centre, origin = _in_stage(body, (x, y)), _in_stage(entity, entity.values[ObjectSpec.at])
    follows_boxes = entity.binding.reads_bbox(origin) or entity.space is not entity.space.stage.inside
    if entity.binding.reads_bbox(nodes_of(centre)) or (follows_boxes and not is_apart):
        hint = 'place the group around it with "at"'
        raise WrongKind("forces cannot be drawn on a body in a group that a layout or a bbox places", hint)
    return Diagram(
        entity,
        body,
        found.rows and found.present().select(found.rows, -1),
        shared,
        is_apart,
        None if follows_boxes else origin,
        centre,
        _reaches(body, offset),
        applied,
        members.solution if members.solves(body) else None,
        _labels(entity),
    )
