"""The base class of builders, which turn one object's evaluated keys into nodes of the scene tree."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar, Generic, Literal, NamedTuple

import numpy as np

from animc.bind.drawn_keys import drawn_keys
from animc.bind.entity import Entity, S
from animc.evaluate.properties import is_changing
from animc.expr.graph import Node
from animc.expr.values import Value
from animc.frame.context import FrameContext
from animc.geometry.path import Affine
from animc.scenegraph.display_list import Paint, Pen
from animc.scenegraph.nodes import SceneNode
from animc.scenegraph.paints import GradientValue, dash_of, paint
from animc.scenegraph.transform import Transform
from animc.schema.behaviour import EntitySpec
from animc.schema.keys import PaintKey, Properties
from animc.schema.objects import ObjectSpec
from animc.schema.theme import Palette, Theme

PenStyle = Literal["round", "sharp"]
MOST_MEMOIZED = 256  # copies of one object whose nodes are kept for the next frame


class BuildContext(NamedTuple):
    """One object, or one copy of it, in one frame."""

    frame: FrameContext
    entity: Entity
    props: Properties
    outer: Transform  # the coordinates that its `at` is in
    transform: Transform  # its own, with the origin at `at`

    @property
    def row(self) -> int:
        return self.outer.row

    @property
    def affine(self) -> Affine:
        """From its own coordinates to output px."""
        return self.transform.rigid if self.entity.spec.keeps_proportions else self.transform.affine

    @property
    def reveal(self) -> float:
        """From 0 to 1, with that of the groups around it."""
        return self.outer.reveal * min(max(self.props[ObjectSpec.reveal], 0.0), 1.0)

    def pen(self, stroke: Paint | None, style: PenStyle = "round") -> Pen | None:
        """A pen with its `stroke_width` and `dash`, if that draws anything."""
        zoom, width = self.transform.zoom, self.props[ObjectSpec.stroke_width]
        dash = dash_of(self.props.get(ObjectSpec.dash, ()), zoom)
        return Pen(stroke, width * zoom, style, dash) if stroke and width > 0 else None

    def paint_over(self, key: PaintKey, pixels: np.ndarray) -> Paint | None:
        """Its `fill` or `stroke`, for a shape whose points are already in output px."""
        value, affine = self.props.get(key), self.transform.rigid
        points = affine.inverse().points(pixels) if isinstance(value, GradientValue) else pixels
        return paint(value, points, affine)


class Builder(Generic[S]):
    """Builds the nodes of one object, frame after frame. No frame may depend on those before it.

    Opacity, timing, copies, trails and placement are handled around it, the same for every type.
    """

    spec_type: ClassVar[type[EntitySpec]]  # the keys of its object type

    # Whether it reads more of the frame than its properties. If not, `build` is skipped while those hold.
    live = False

    def __init__(self, entity: Entity[S]) -> None:
        self.entity, self.spec = entity, entity.spec

    @property
    def theme(self) -> Theme:
        return self.entity.binding.theme.get()

    @property
    def palette(self) -> Palette:
        """The theme's colours, as they suit the background that it is drawn on."""
        return self.entity.space.palette.get()

    def drawn_values(self) -> dict[str, Value]:
        """The bound values that become its properties."""
        return self.entity.values.only(*drawn_keys(self.entity))

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        """Its parts from the bottom up, at full opacity."""
        raise NotImplementedError

    def crowd(self, frame: FrameContext, outer: Transform, rows: slice) -> list[SceneNode] | None:
        """Those copies all at once, for a type that has a quicker way of its own than one by one."""
        return None

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        """Nodes with the same bounds as those of `build`. A type overrides it to spare work."""
        return self.build(context)


class ReadingBuilder(Builder[S]):
    """Reads more of the frame than its properties, and builds anew only when that reading differs too."""

    def __init__(self, entity: Entity[S], nodes: Iterable[Node]) -> None:
        """`nodes` are all the formulas that `read` depends on."""
        super().__init__(entity)
        self.live = is_changing(entity, nodes)

    def read(self, context: BuildContext) -> Any:
        raise NotImplementedError

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        raise NotImplementedError

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        reading = self.read(context)
        if context.row >= MOST_MEMOIZED:
            return self.build_from(context, reading)
        inputs = reading, context.props, context.outer
        return context.frame.memo.keep(
            (self, context.row), inputs, lambda: tuple(self.build_from(context, reading))
        )
