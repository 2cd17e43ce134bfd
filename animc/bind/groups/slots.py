"""`layout`: the `at` of each object in a row or a column, from the boxes of them all."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from animc.bind.bounding_boxes import NO_BASELINE, local_box, with_labels
from animc.bind.entity import Entity
from animc.bind.groups.solved import Solved
from animc.bind.lazy import Lazy
from animc.bind.placement import gap_in_view_units
from animc.expr.graph import Node
from animc.expr.state import Numbers, State
from animc.expr.values import Point
from animc.geometry.stacking import StackedBox, stacked
from animc.schema.common_forms import ANCHORS
from animc.schema.objects import LayoutKeys, ObjectSpec

_GAP = 24.0  # px at 720p
_MEASURES = 5  # the sides of a box, and its baseline
_CYCLE_HINT = "the boxes in a layout depend on all that is in it; move what reads one out of the group"


def has_layout(entity: Entity) -> bool:
    return entity.spec.is_group and entity.spec.was_read(LayoutKeys.layout)


def axis_of(group: Entity) -> int:
    """Along which its objects follow each other."""
    return int(group.spec.get(LayoutKeys.layout) == "column")


def alignment(group: Entity) -> float:
    """As a share of the breadth. A pinned column lines up as it is pinned, as the lines of a text do."""
    name = group.spec.get(LayoutKeys.align) or (axis_of(group) and group.spec.pin) or "center"
    return ANCHORS[name][1 - axis_of(group)]


def gap_of(group: Entity) -> Point:
    if group.spec.was_read(ObjectSpec.gap):
        return group.values[ObjectSpec.gap]
    return gap_in_view_units(group, _GAP)


def declare_slots(group: Entity) -> None:
    """Call it once the group has its children."""
    name, span = f"{group.name}.layout", group.spec.where(LayoutKeys.layout)
    slots = Lazy(group.binding.resolver, name, span, partial(_bound, group), cycle_hint=_CYCLE_HINT)
    for place, child in enumerate(group.children):
        at = partial(_slot, slots, place, child)
        child.values.lazies[ObjectSpec.at] = child.lazy(ObjectSpec.at, child.spec.span, at)
        if child.spec.label_side:  # unless one is written; the labels of neighbours should be alike
            child.spec = child.spec.replacing(side_in_layout="right" if axis_of(group) else "below")
        if has_lines(child) and not child.spec.has(LayoutKeys.anchor):  # which decides how they line up
            side = {0.0: "left", 0.5: "center", 1.0: "right"}[alignment(group) if axis_of(group) else 0.0]
            child.spec = child.spec.replacing(anchor=side)


def has_lines(entity: Entity) -> bool:
    """Whether it is text, which can wrap."""
    return "max_width" in entity.spec.keys and LayoutKeys.anchor in entity.spec.keys


def _slot(slots: Lazy[Solved], place: int, child: Entity) -> Point:
    return slots.get().output(2 * place, child.copies), slots.get().output(2 * place + 1, child.copies)


def _bound(group: Entity) -> Solved:
    boxes = (node for child in group.children for node in _measures(child))
    gap = group.graph.lift(gap_of(group)[axis_of(group)], group.copies)
    return Solved(group, [gap, *boxes], partial(_places, group))


def _measures(child: Entity) -> tuple[Node, ...]:
    """It lines up by its own box, and keeps its distance by the box with its labels."""
    own, axis = local_box(child, child), axis_of(child.parent or child)
    sides = list(own[:_MEASURES])
    sides[axis:4:2] = with_labels(own)[axis:4:2]
    return tuple(sides)


def _places(group: Entity, values: list[Any], state: State) -> list[Numbers]:
    """x and y for each child, with a row for each of its copies. Each copy of the group is laid out."""
    across, down = group.space.direction(0), group.space.direction(1)
    count = group.copies.size(state) if group.copies else 1
    members: list[list[tuple[int, int, StackedBox]]] = [[] for _ in range(count)]
    places = []
    for place, child in enumerate(group.children):
        measures = np.array(values[1 + _MEASURES * place :][:_MEASURES], float).reshape(_MEASURES, -1).T
        places.append(np.zeros((2, len(measures))))
        owners = child.copies.rows_in(group.copies, state) if child.copies and group.copies else None
        for row, (left, top, right, bottom, baseline) in enumerate(measures.tolist()):
            box = left * across, top * down, right * across, bottom * down
            item = StackedBox(box, baseline * down if baseline < NO_BASELINE else None)
            members[0 if owners is None else owners[row]].append((place, row, item))
    style = alignment(group), group.spec.anchor_shares
    for own, gap in zip(members, np.broadcast_to(values[0], count).tolist(), strict=True):
        moves = stacked([item for _, _, item in own], axis_of(group), gap, *style)
        for (place, row, _), (x, y) in zip(own, moves, strict=True):
            places[place][:, row] = x * across, y * down
    return [
        column if child.copies else column.item()
        for child, columns in zip(group.children, places, strict=True)
        for column in columns
    ]
