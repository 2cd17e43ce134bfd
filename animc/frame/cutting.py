"""Which objects are cut off at the window that axes leave, and which stay whole."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from animc.bind.drawn_keys import measured_keys
from animc.bind.entity import Entity
from animc.expr.values import nodes_of
from animc.frame.context import FrameContext
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.objects import AreaKeys
from animc.schema.stages import StageKeys

RIM = 0.5  # px by which the middle of a point may lie outside the window


def is_plotted_point(entity: Entity) -> bool:
    """Axes do not cut such a point, so it goes as a whole when its middle leaves them."""
    return entity.spec.is_point and entity.space.stage.spec.has_axes


def passes_axes(entity: Entity) -> bool:
    """Whether it, or some of what is in it, may be drawn outside the window."""
    return _holds_dot(entity) or _is_on_screen(entity)


def cut_children(group: Entity) -> set[Entity]:
    """A group with a dot in it is not cut as a whole, so it must cut its other objects itself."""
    if group.spec.merges or not _holds_dot(group) or _is_on_screen(group):
        return set()
    return {child for child in group.children if not _holds_dot(child)}


def cut_to_window(
    frame: FrameContext, entity: Entity, transform: Transform, nodes: Sequence[SceneNode]
) -> list[SceneNode]:
    children, window = tuple(nodes), transform.window
    if not children:
        return []
    decoration = all(node.decoration for node in children)
    make = partial(GroupNode, children, window, decoration=decoration)
    return [frame.memo.keep((entity, "cut", transform.row), (children, window), make)]


def _holds_dot(entity: Entity) -> bool:
    """Axes that cross have no frame, so there a circle, a word or the like is a dot too."""
    if entity.spec.is_group:
        return (all if entity.spec.merges else any)(map(_holds_dot, entity.children))
    axes = entity.space.stage.spec.get(StageKeys.axes)
    return is_plotted_point(entity) or bool(axes and axes.style == "cross" and entity.spec.keeps_proportions)


def _is_on_screen(entity: Entity) -> bool:
    """What is placed by `area` or by a box may lie beside the axes, with all that is in a group with it."""
    return any(map(_is_placed_on_screen, [entity, *entity.groups_around()][-1].subtree()))


def _is_placed_on_screen(entity: Entity) -> bool:
    spec, binding = entity.spec, entity.binding
    if entity.inside or spec.has(AreaKeys.area) or spec.passes_axes:
        return True
    return bool(binding.boxes) and binding.reads_bbox(
        nodes_of(tuple(entity.values.only(*measured_keys(entity)).values()))
    )
