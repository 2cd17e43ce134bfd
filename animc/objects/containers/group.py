"""The `group` object."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from animc.frame.builder import BuildContext, Builder
from animc.scenegraph.nodes import SceneNode
from animc.schema.objects import MOVING_KEYS, ObjectSpec
from animc.schema.spec import Problem
from animc.schema.stages import ContainerKeys


class GroupSpec(ContainerKeys, ObjectSpec):
    """Objects that move, turn and fade together. Its colours and strokes are their defaults."""

    is_group = True

    def holds_panel(self) -> bool:
        inner = (one.holds_panel() for one in self.objects if isinstance(one, GroupSpec))
        return any(one.is_stage for one in self.objects) or any(inner)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key in filter(self.has, MOVING_KEYS if self.holds_panel() else ()):
            yield Problem(
                key,
                f'a group that holds a panel or a plot cannot have "{key}"',
                'place the panel with its "area", which can change over time',
            )


class GroupBuilder(Builder[GroupSpec]):
    spec_type = GroupSpec
    live = True

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        frame, inside = context.frame, context.transform._replace(reveal=context.reveal)
        return [node for child in frame.children(self.entity) for node in frame.nodes(child, inside)]
