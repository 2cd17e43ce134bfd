"""Draws all the copies of an object in space at once, with no work in Python for each of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from animc.bind.entity import Entity
from animc.evaluate.properties import of_rows
from animc.frame.builder import MOST_MEMOIZED, Builder
from animc.frame.context import FrameContext
from animc.geometry.ragged import ranges
from animc.objects.space.builder import SpaceBuilder
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.objects import MATRIX, ObjectSpec


@np.errstate(all="ignore")
def crowd_of(
    frame: FrameContext,
    builders: Mapping[Entity, Builder[Any]],
    entity: Entity,
    outer: Transform,
    rows: slice,
) -> list[SceneNode] | None:
    """None if the copies in those rows must be drawn one by one."""
    waiting = [
        (
            entity,
            np.arange(rows.start, rows.stop),
            PlacedCopies.at(outer, {}).only(np.zeros(rows.stop - rows.start, np.intp)),
        )
    ]
    shapes: list[tuple[SpaceBuilder[Any], PlacedCopies]] = []
    while waiting:
        one, own, around = waiting.pop()
        pose, builder = frame.pose(one), builders[one]
        if not pose.props:
            continue
        if (
            ObjectSpec.axis not in pose.props
            or MATRIX in pose.props
            or (one is not entity and frame.has_trail(one))
        ):
            return None
        opacity = of_rows(pose.opacity, own)
        copies = around.entered(of_rows(pose.props, own), opacity)
        shown = ((copies.opacity > 0) & (copies.reveal > 0) & (copies.zoom > 0)).nonzero()[0]
        if not len(shown):
            continue
        if len(shown) < len(own):
            copies, own = copies.only(shown), own[shown]
        if one.spec.is_group:
            waiting += (_inside(frame, child, own, copies) for child in reversed(frame.children(one)))
        elif isinstance(builder, SpaceBuilder) and builder.can_batch(copies.props):
            shapes.append((builder, copies))
        else:
            return None

    def built() -> list[SceneNode]:
        nodes = tuple(
            node
            for builder, copies in shapes
            for node in builder.nodes(builder.whole(copies) if frame.measuring else copies)
        )
        return [GroupNode(nodes, name=entity.id or "")] if nodes else []

    if outer.row >= MOST_MEMOIZED:
        return built()
    inputs = outer, [(builder, _comparable(copies[1:])) for builder, copies in shapes]
    return list(frame.memo.keep((entity, "crowd", outer.row, frame.measuring), inputs, built))


def _comparable(value: Any) -> Any:
    """With bytes in place of arrays."""
    if isinstance(value, np.ndarray):
        return value.tobytes()
    if isinstance(value, dict):
        return {name: _comparable(item) for name, item in value.items()}
    return tuple(map(_comparable, value)) if isinstance(value, tuple) else value


def _inside(
    frame: FrameContext, child: Entity, rows: np.ndarray, group: PlacedCopies
) -> tuple[Entity, np.ndarray, PlacedCopies]:
    """A child's rows within these rows of its group, and the coordinates that each of them is in."""
    if child.own_copies is None:
        return child, rows, group
    parents = frame.state[child.own_copies.roster.index].parent
    first, stop = parents.searchsorted(rows), parents.searchsorted(rows + 1)
    return child, ranges(first, stop - first), group.only(np.arange(len(rows)).repeat(stop - first))
