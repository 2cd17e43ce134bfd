"""Where things are at t = 0, from which a ground finds its solid side and a hinge that of its support."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from animc.bind.entity import Entity, Space
from animc.bind.groups.pins import ScreenSpace
from animc.bind.mechanics.outlines import placement
from animc.expr.program import Program
from animc.expr.values import nodes_of
from animc.frame.context import FrameContext


class Start:
    """One scene or panel at t = 0."""

    def __init__(self, frame: FrameContext, space: Space) -> None:
        self._state = frame.run.at(0.0)
        frame.layout.enter_all(self._state)
        copies = space.stage.copies
        has_view = not isinstance(space, ScreenSpace) and (copies is None or copies.size(self._state) > 0)
        self.scale = frame.layout.enter(space, self._state).scale if has_view else (1.0, space.direction(1))

    @np.errstate(all="ignore")
    def points(self, entity: Entity, points: Sequence[Any]) -> np.ndarray:
        """For each copy, points of the stage, as design px from its origin with y down."""
        count = entity.copies.size(self._state) if entity.copies else 1
        if not count:
            return np.empty((0, len(points), 2))
        program = Program([entity.graph.lift(node, entity.copies) for node in nodes_of(tuple(points))])
        columns = [np.broadcast_to(column, count) for column in program(self._state)]
        return np.stack(columns, axis=1).reshape(count, -1, 2) * self.scale

    def placed(self, entity: Entity, own: Sequence[Any] = ((0.0, 0.0),)) -> np.ndarray:
        """The same for points in the entity's own coordinates."""
        affine = placement(entity)
        return self.points(entity, [affine.point(*point) for point in own])
