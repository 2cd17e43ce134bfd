"""One frame while its scene tree is built, as builders and effects see it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from animc.bind.embedded import EmbeddedScene
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.expr.state import State
from animc.frame.pose import Pose
from animc.geometry.path import Affine, Box
from animc.layout.scene_layout import SceneLayout
from animc.scenegraph.memo import Memo
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.simulate.run import Run


class Lens(NamedTuple):
    """What a magnifier shows of a frame."""

    factor: float
    area: Box  # in output px

    def part_of(self, box: Box) -> Box:
        """The part of a box in output px that shows. If none does, a px at its corner."""
        left, top = max(box[0], self.area[0]), max(box[1], self.area[1])
        right, bottom = min(box[2], self.area[2]), min(box[3], self.area[3])
        return (
            (left, top, right, bottom)
            if left < right and top < bottom
            else (*box[:2], box[0] + 1, box[1] + 1)
        )


class FrameContext(ABC):
    """Use it only during the call that it is passed to."""

    measuring = False  # whether it is built to measure a box, and not to be drawn
    lens: Lens | None = None  # if it is built to be seen in a magnifier

    def __init__(self, run: Run, layout: SceneLayout, memo: Memo, state: State) -> None:
        self.run, self.layout, self.memo, self.state = run, layout, memo, state
        self.readings: dict[object, Any] = {}  # what a builder works out once for all its copies

    @abstractmethod
    def pose(self, entity: Entity) -> Pose:
        """The opacity and the properties of all the entity's copies."""

    @abstractmethod
    def nodes(self, entity: Entity, outer: Transform) -> Sequence[SceneNode]:
        """The entity's trails and copies, in the copy of its parent that `outer` belongs to."""

    @abstractmethod
    def children(self, parent: Entity) -> Sequence[Entity]:
        """Those that this frame draws."""

    @abstractmethod
    def has_trail(self, entity: Entity) -> bool:
        """Whether a trail or strobe pictures are drawn just beneath the entity."""

    @abstractmethod
    def strobe_frame(self, state: State, entity: Entity) -> FrameContext:
        """A frame of another state that draws only this entity, inside its groups and without trails."""

    @abstractmethod
    def embedded_tree(self, entity: EmbeddedScene, screen: Affine) -> tuple[Rgba, GroupNode]:
        """The background colour and the tree of an inner scene. `screen` takes its design px to output px."""

    @abstractmethod
    def shapes(self, entity: Entity, outer: Transform) -> list[list[SceneNode]]:
        """The outlines of each of its copies, whole and regardless of paint. One that is hidden has none."""

    @abstractmethod
    def magnified(self, magnifier: Entity, inside: Transform, lens: Lens) -> list[SceneNode]:
        """All of the magnifier's scene or panel, with these coordinates."""

    def earlier_series(self, plot: Entity, inside: Transform) -> list[SceneNode]:
        """What a plot keeps of the runs before a `rerun`."""
        return []

    def earlier_runs(self) -> list[Run]:
        """Those before a `rerun`, from the first."""
        return []

    def rows(self, entity: Entity, outer_row: int) -> slice:
        """The rows of the entity's copies that lie in one copy of its parent."""
        if entity.own_copies is None:
            return slice(outer_row, outer_row + 1)
        parents = self.state[entity.own_copies.roster.index].parent
        return slice(*np.searchsorted(parents, (outer_row, outer_row + 1)).tolist())
