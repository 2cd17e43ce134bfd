"""Estimates the size of a pinned group, and shares its width among the texts in it. All is in design px."""

from __future__ import annotations

import math
from collections.abc import Mapping

from animc.bind import outline_formulas
from animc.bind.bounding_boxes import has_fixed_label
from animc.bind.entity import Entity
from animc.bind.groups.pins import wraps
from animc.bind.groups.slots import axis_of, gap_of, has_layout, has_lines
from animc.bind.text_choices import ROW_TEXTS
from animc.expr.graph import Node
from animc.expr.values import WrongKind
from animc.geometry.boxes import union
from animc.geometry.path import Box
from animc.layout.memoized import memoized
from animc.layout.text_size import label_size, text_size
from animc.scenegraph.viewport import Size, size_of
from animc.schema.objects import ObjectSpec

_LEAST_SHARE = 0.3  # of a row's width stays for its texts, however wide the rest is
_UNKNOWN = 0.25  # of the screen's height, for the side of what only a frame can measure


class GroupSizer:
    """`sizes` and `gaps` are those that have been measured. Others are taken from formulas."""

    def __init__(self, sizes: Mapping[Entity, Size] = {}, gaps: Mapping[Entity, Size] = {}) -> None:
        self._sizes, self._gaps = sizes, gaps
        self.widths: dict[Entity, float] = {}  # what the last `size` gave each text, in its own px

    def size(self, entity: Entity, room: float) -> Size:
        """Of one copy, with its texts wrapped to fit this width if they can."""
        wider, higher = (abs(_at_start(node) or 1.0) for node in entity.values[ObjectSpec.scale][:2])
        if entity in self._sizes:
            return self._sizes[entity]
        if wraps(entity):
            self.widths[entity] = room / wider - self._padding(entity)
            whole = self._text_size(entity, None)
            return whole if whole[0] <= room else self._text_size(entity, self.widths[entity])
        if not has_layout(entity):
            return size_of(_box(entity))
        axis, room = axis_of(entity), room / wider
        gaps = self._gaps.get(entity) or [_at_start(node) or 0.0 for node in gap_of(entity)]
        counts = {child: _count(child) for child in entity.children}
        between = gaps[axis] * max(math.fsum(counts.values()) - 1, 0)
        rooms = dict.fromkeys(counts, room) if axis else self._shared(counts, room - between, room)
        sizes = {child: self._with_label(child, self.size(child, rooms[child])) for child in counts}
        along = between + math.fsum(size[axis] * counts[child] for child, size in sizes.items())
        across = max((size[1 - axis] for size in sizes.values()), default=0.0)
        return (across * wider, along * higher) if axis else (along * wider, across * higher)

    def _with_label(self, entity: Entity, size: Size) -> Size:
        """A size that was measured holds its label already."""
        if entity in self._sizes or not has_fixed_label(entity):
            return size
        side, label = entity.spec.label_side or "above right", label_size(entity)
        beside = "left" in side or "right" in side, "above" in side or "below" in side
        wide, high = (size[n] + label[n] if beside[n] else max(size[n], label[n]) for n in (0, 1))
        return wide, high

    def _shared(self, counts: dict[Entity, float], free: float, whole: float) -> dict[Entity, float]:
        """The room for each object of a row. Short texts stay whole, and long ones share the rest evenly."""
        rooms = dict.fromkeys(counts, whole)
        if whole == math.inf:
            return rooms
        needs = {child: self._natural_width(child) for child in counts}
        flexible = sorted(filter(_can_narrow, counts), key=needs.__getitem__)
        free -= math.fsum(needs[child] * counts[child] for child in counts if not _can_narrow(child))
        free, left = max(free, _LEAST_SHARE * whole), math.fsum(counts[child] for child in flexible)
        for child in flexible:
            share = free / max(left, 1.0)
            if needs[child] > share:
                rooms[child] = share
            free, left = free - min(needs[child], share) * counts[child], left - counts[child]
        return rooms

    @memoized
    def _natural_width(self, entity: Entity) -> float:
        return self.size(entity, math.inf)[0]

    @memoized
    def _text_size(self, text: Entity, width: float | None) -> Size:
        return text_size(text, width)

    def _padding(self, text: Entity) -> float:
        """What its box adds to its width."""
        extent = text.spec.text_extent(text.values)
        assert extent
        return (extent.font_size.constant or text.binding.theme.get().font_size) if text.text_box else 0.0


def _can_narrow(entity: Entity) -> bool:
    return wraps(entity) or (has_layout(entity) and any(map(_can_narrow, entity.children)))


def _count(entity: Entity) -> float:
    count = entity.values.get(ObjectSpec.count)
    return 1.0 if count is None or count.constant is None else count.constant


def _at_start(node: Node) -> float | None:
    """Its value when the video begins, in the first copy, if the formula alone tells."""
    graph = node.graph
    for slot in sorted(node.reads, key=lambda slot: slot.index):
        if slot in (graph.t.data, graph.time.data) or (slot.copies and slot is slot.copies.index):
            node = graph.replace(node, graph.read(slot), graph.number(0))
    return node.constant


def _box(entity: Entity) -> Box:
    """About its `at`, for what does not wrap."""
    if has_lines(entity) or has_layout(entity) or ROW_TEXTS in entity.values:
        width, height = GroupSizer().size(entity, math.inf) if has_layout(entity) else text_size(entity, None)
        across, down = entity.spec.anchor_shares
        return -across * width, -down * height, (1 - across) * width, (1 - down) * height
    if entity.spec.is_group:
        wider, higher = (abs(_at_start(node) or 1.0) for node in entity.values[ObjectSpec.scale][:2])
        boxes = []
        for child in entity.children:
            x, y = (_at_start(node) or 0.0 for node in child.values[ObjectSpec.at])
            left, top, right, bottom = _box(child)
            boxes.append(((x + left) * wider, (y + top) * higher, (x + right) * wider, (y + bottom) * higher))
        return union(*boxes) if boxes else (0.0, 0.0, 0.0, 0.0)
    number, half = entity.graph.number, _UNKNOWN * (entity.space.size[1].constant or 0.0) / 2
    try:
        reaches = [
            _at_start(outline_formulas.reach(entity, (number(x), number(y))))
            for x, y in ((-1, 0), (0, -1), (1, 0), (0, 1))
        ]
    except WrongKind:  # a polygon whose corners vary in number
        reaches = [None] * 4
    left, top, right, bottom = (half if reach is None or not any(reaches) else reach for reach in reaches)
    return -left, -top, right, bottom
