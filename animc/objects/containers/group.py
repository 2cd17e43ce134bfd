"""The `group` object."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from animc.bind.entity import Entity
from animc.expr.values import Value
from animc.frame.builder import BuildContext, Builder
from animc.frame.cutting import cut_children, cut_to_window
from animc.scenegraph.nodes import SceneNode
from animc.schema.common_forms import ANCHORS
from animc.schema.keys import AnyKey, Pair
from animc.schema.objects import (
    BODY_KEYS,
    CONTACT_KEYS,
    MATRIX,
    MOVING_KEYS,
    PINNED_SCALE,
    WALL_KEYS,
    LayoutKeys,
    MatrixKeys,
    ObjectSpec,
)
from animc.schema.spec import Problem
from animc.schema.stages import ContainerKeys

MEETING_KEYS = (ObjectSpec.collide, *CONTACT_KEYS)


def members_of(group: ObjectSpec) -> Iterator[ObjectSpec]:
    """At any depth."""
    for one in group.get(ContainerKeys.objects):
        yield one
        yield from members_of(one) if one.is_group else ()


def named(spec: ObjectSpec) -> str:
    return f'"{spec.id.text}"' if spec.id else f"the object on line {spec.span.line}"


class GroupSpec(ContainerKeys, LayoutKeys, MatrixKeys, ObjectSpec):
    """Objects that move, turn and fade together. Its colours and strokes are their defaults."""

    takes_log_axes = True
    is_group = True

    @property
    def pin(self) -> str | None:
        return self.area if isinstance(self.area, str) else None

    @property
    def anchor_shares(self) -> Pair:
        return ANCHORS[self.pin or self.anchor]

    def holds_panel(self) -> bool:
        inner = (one.holds_panel() for one in self.objects if isinstance(one, GroupSpec))
        return any(one.is_stage for one in self.objects) or any(inner)

    def problems(self) -> Iterator[Problem]:
        spaced = self.has(GroupSpec.layout)  # then `gap` is between its objects
        yield from (one for one in super().problems() if not (spaced and one.key is GroupSpec.gap))
        yield from self._layout_problems()
        yield from self._pin_problems()
        yield from self._matrix_problems() if self.has(MATRIX) else ()
        for key in filter(self.has, MOVING_KEYS if self.holds_panel() else ()):
            yield Problem(
                key,
                f'a group that holds a panel or a plot cannot have "{key}"',
                'place the panel with its "area", which can change over time',
            )

    def _matrix_problems(self) -> Iterator[Problem]:
        for key in filter(self.has, MEETING_KEYS):
            yield Problem(key, f'a group with a "matrix" cannot have "{key}"', "remove one of them")
        for one in members_of(self):
            if one.is_wall or one.shows_forces or any(one.has(key) and one.get(key) for key in MEETING_KEYS):
                message = f'{named(one)} collides or shows forces, so it cannot be in a group with a "matrix"'
                yield Problem(MATRIX, message, "move it out of the group")
            elif one.fills_area:
                message = f'{named(one)} lies on the screen, so it cannot be in a group with a "matrix"'
                yield Problem(MATRIX, message, "move it out of the group")

    def _layout_problems(self) -> Iterator[Problem]:
        yield from self.only_with(GroupSpec.layout, GroupSpec.align)
        if not self.has(GroupSpec.area):
            yield from self.only_with(GroupSpec.layout, GroupSpec.anchor)
        edges = ("top", "center", "bottom") if self.layout == "row" else ("left", "center", "right")
        if self.layout and self.align and self.align not in edges:
            hint = f"write {edges[0]}, {edges[1]} or {edges[2]}"
            yield Problem(GroupSpec.align, f'a {self.layout} cannot line up at the "{self.align}"', hint)

    def _pin_problems(self) -> Iterator[Problem]:
        if not self.has(GroupSpec.area):
            return
        key: AnyKey
        for key in (GroupSpec.at, *self.target_keys):
            yield from self.one_of("a group", key, GroupSpec.area, needed=False)
        if self.pin and self.has(GroupSpec.anchor):
            hint = 'remove it; "align" says how the objects line up'
            yield Problem(GroupSpec.anchor, f'"area: {self.pin}" already anchors this group', hint)
        for key in filter(self.has, (*BODY_KEYS, *WALL_KEYS, GroupSpec.trail)):
            yield Problem(
                key, 'a group that "area" pins cannot move', 'remove "area", and place it with "at"'
            )


class GroupBuilder(Builder[GroupSpec]):
    spec_type = GroupSpec
    live = True

    def __init__(self, entity: Entity[GroupSpec]) -> None:
        super().__init__(entity)
        self._cut = cut_children(entity)

    def drawn_values(self) -> dict[str, Value]:
        return super().drawn_values() | self.entity.values.only(PINNED_SCALE)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        frame, inside = context.frame, context.transform._replace(reveal=context.reveal)
        if MATRIX in context.props:
            inside = inside.through(context.props[MATRIX])
        nodes: list[SceneNode] = []
        for child in frame.children(self.entity):
            own = frame.nodes(child, inside)
            nodes += cut_to_window(frame, child, inside, own) if child in self._cut else own
        return nodes
