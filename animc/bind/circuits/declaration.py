"""Gives the parts of circuits what formulas can read of them, and hands them to the simulation."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import Any, cast

import numpy as np

from animc.bind.circuits.records import Circuit, CircuitPart
from animc.bind.entity import Entity
from animc.bind.group_matrices import matrix_of, through_matrix
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.state import Numbers, Population, Slot, State
from animc.expr.values import Point, TemplateField, Text, TextTemplate, nodes_of, rotated
from animc.schema.circuits.parts import CAPTION, CapacitorSpec, CircuitPartSpec, InductorSpec, ValuedSpec
from animc.schema.objects import PINNED_SCALE, ObjectSpec
from animc.text.russian_units import unit_in

_PLACING = (ObjectSpec.at, ObjectSpec.rotation, ObjectSpec.scale)


def declare_parts(entities: list[Entity]) -> Slot:
    """Returns the slot in which the solver keeps what it finds."""
    solution = entities[0].graph.slot("the circuit", span=entities[0].spec.span)
    for entity in cast("list[Entity[CircuitPartSpec]]", entities):
        lazies, binding, span = entity.values.lazies, entity.binding, entity.spec.span
        entity.derived |= {name: partial(_reading, entity, solution, name) for name in ("current", "voltage")}
        entity.derived["power"] = partial(_power, entity)
        if isinstance(entity.spec, CapacitorSpec | InductorSpec):
            entity.derived["energy"] = partial(_energy, entity)
        if isinstance(entity.spec, CapacitorSpec):
            lazies[ObjectSpec.charge] = entity.lazy("charge", span, partial(_charge, entity))
        else:
            lazies.pop(ObjectSpec.charge, None)
        lazies[CAPTION] = entity.lazy("label", span, partial(_caption, entity))
        if CircuitPartSpec.font_size not in lazies:
            size = partial(_font_size, binding)
            lazies[CircuitPartSpec.font_size] = entity.lazy("font_size", span, size)
    return solution


def _font_size(binding: Any) -> Node:
    return binding.graph.number(binding.theme.get().font_size)


def _reading(entity: Entity, solution: Slot, what: str) -> Node:
    data = _read, (solution.index, entity.identity, entity.copies, what)
    return entity.graph.node("stateful", (), data, entity.copies, None, (solution,))


def _read(state: State, index: int, identity: str, copies: Population | None, what: str) -> Numbers:
    rows = range(copies.size(state) if copies else 1)
    is_solved = not isinstance(state[index], float)
    values = [state[index].reading(what, identity, row) if is_solved else 0.0 for row in rows]
    return np.array(values, float) if copies else values[0]


def _quantity(entity: Entity, name: str) -> Any:
    lazies = entity.values.lazies
    return lazies[name].get() if name in lazies else entity.derived[name]()


def _power(entity: Entity) -> Node:
    return _quantity(entity, "voltage") * _quantity(entity, "current")


def _charge(entity: Entity) -> Node:
    return entity.values[CapacitorSpec.capacitance] * _quantity(entity, "voltage")


def _energy(entity: Entity[CircuitPartSpec]) -> Node:
    held = _quantity(entity, "voltage" if isinstance(entity.spec, CapacitorSpec) else "current")
    return _quantity(entity, str(entity.spec.value_name)) * held * held / 2


def _caption(entity: Entity[CircuitPartSpec]) -> Text:
    spec, label = entity.spec, entity.values.get(CircuitPartSpec.label)
    if not (spec.shown and spec.get(ValuedSpec.show_value)):
        return label or entity.binding.plain_text("", spec.span)
    name, unit = spec.shown[0], unit_in(entity.binding.language, spec.shown[1])
    above = (TemplateField(label, ""), "\n") if label else ()
    parts = *above, TemplateField(_quantity(entity, name), "si"), unit
    return entity.binding.text(TextTemplate(parts, unit, spec.span))


def circuit_of(entities: list[Entity], solution: Slot) -> Circuit:
    boards = [_board(entity) for entity in entities]
    company = Counter(boards)
    for entity, board in zip(entities, boards, strict=True):
        if board.spec.is_group and company[board] == 1 and entity.copies is board.copies and len(boards) > 1:
            message = "this part is in a group that moves or is laid out, so it cannot be joined to others"
            raise InputError(message, entity.spec.span, "put the whole circuit in that group")
    return Circuit(solution, tuple(map(_record, cast("list[Entity[CircuitPartSpec]]", entities), boards)))


def _is_still(entity: Entity, nodes: list[Node]) -> bool:
    return not (any(node.varies for node in nodes) or entity.binding.reads_bbox(nodes))


def _board(entity: Entity) -> Entity:
    for group in entity.groups_around():
        placing = [*group.values.only(*_PLACING).values(), matrix_of(group) or ()]
        if PINNED_SCALE in group.values or not _is_still(group, list(nodes_of(tuple(placing)))):
            return group
    return entity.space.stage


def _on_board(entity: Entity, board: Entity, point: Point) -> Point:
    for one in entity.outwards():
        if one is board:
            break
        at, scale, point = one.values[ObjectSpec.at], one.values[ObjectSpec.scale], through_matrix(one, point)
        x, y = rotated((point[0] * scale[0], point[1] * scale[1]), one.values[ObjectSpec.rotation])
        point = at[0] + x, at[1] + y
    return point


def _record(entity: Entity[CircuitPartSpec], board: Entity) -> CircuitPart:
    spec, values, zero = entity.spec, entity.values, entity.graph.number(0)
    if entity.present.constant != 1 or (entity.copies and entity.copies.dynamic):
        hint = 'use a switch, whose "closed" an event can decide'
        raise InputError("a part of a circuit cannot be emitted or removed", spec.span, hint)
    points = [node for corner in spec.corners(values) for node in _on_board(entity, board, corner)]
    if not _is_still(entity, points):
        hint = "put the whole circuit in a group, and move that"
        raise InputError("a part of a circuit cannot move, or be placed by a bbox", spec.span, hint)
    value = _quantity(entity, spec.value_name) if spec.value_name else zero
    entity.binding.changes.refuse_reading([value], f"{entity.id or 'its_id'}.{spec.value_name}")
    return CircuitPart(
        spec.kind,
        entity.id,
        entity.identity,
        spec.span,
        entity.copies,
        board.identity,
        board.copies,
        tuple(points),
        value.truth() if spec.kind == "switch" else value,
        values.get(CapacitorSpec.initial) or zero,
    )
