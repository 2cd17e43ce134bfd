"""Builds a stage, which is the scene itself, a panel or a plot: background, axes, objects and border."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from animc.bind.entity import Entity
from animc.color import Rgba
from animc.effects.reveal import drawn_on
from animc.expr.state import TIME
from animc.frame.builder import BuildContext, Builder, S
from animc.frame.context import FrameContext
from animc.frame.cutting import passes_axes
from animc.geometry.clipping import grown
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.display_list import Bitmap, Pen
from animc.scenegraph.nodes import GroupNode, ImageNode, PathNode, SceneNode
from animc.scenegraph.paints import GradientValue, paint
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import centered, size_of
from animc.schema.objects import ObjectSpec
from animc.schema.stages import BackgroundImageSpec, StageKeys

if TYPE_CHECKING:
    from animc.objects.plot.axes import AxesBuilder
    from animc.objects.plot.space_axes import SpaceAxesBuilder

_AXES_BY = 0.3  # the share of a panel's reveal in which its axes fade in


class StageBuilder(Builder[S]):
    live = True

    def __init__(self, entity: Entity[S]) -> None:
        super().__init__(entity)
        assert entity.inside
        self.space = entity.inside
        self._axes: AxesBuilder | None = None
        self._space_axes: SpaceAxesBuilder | None = None
        self._resizes = any(side.varies for side in self.space.size)
        self._on_screen = {child: passes_axes(child) for child in entity.children}
        # The numbers of axes that cross lie over the last line, and under the cards and dots that follow it.
        self._over_numbers: set[Entity] = set()
        if (axes := entity.spec.get(StageKeys.axes)) and axes.style == "cross":
            self._over_numbers.update(takewhile(lambda one: not _draws_lines(one), entity.children[::-1]))

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        inside = self._inside(context)
        if min(size_of(inside.viewport.area)) < 1:
            return ()
        nodes, area = tuple(self.contents(context, inside)), inside.on_screen(inside.viewport.area)
        clip = area if self._resizes else None  # axes do not fit an area that is just opening
        return (context.frame.memo.get((self, "all", context.row), GroupNode, nodes, clip, area),)

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        inside = self._inside(context)
        return (GroupNode((), box=inside.on_screen(inside.viewport.area)),)

    def _inside(self, context: BuildContext) -> Transform:
        viewport = context.frame.layout.enter(self.space, context.frame.state, context.row)
        return context.outer.entering(viewport)._replace(reveal=context.reveal)

    def contents(self, context: BuildContext, inside: Transform, clip: bool = True) -> list[SceneNode]:
        """With `clip`, its objects are cut to its window."""
        frame, viewport, objects = context.frame, inside.viewport, list[SceneNode]()
        if self.space.has_depth:
            held = self._in_space(frame, inside, inside.on_screen(viewport.area) if clip else None)
            return [*self._background(context, inside), *held, *self._border(context, inside)]
        axes, numbers = self._axes_nodes(frame, inside)
        batches = groupby(
            frame.children(self.entity), lambda one: (self._on_screen[one], one in self._over_numbers)
        )
        for batch, ((on_screen, over_numbers), children) in enumerate(batches):
            if over_numbers:
                objects, numbers = objects + numbers, []
            nodes = [node for child in children for node in frame.nodes(child, inside)]
            box = inside.on_screen(viewport.area if on_screen else viewport.window)
            objects += [self.group(frame, inside, batch, nodes, box)] if clip else nodes
        return [
            *self._background(context, inside),
            *axes,
            *self.over_axes(frame, inside, objects + numbers),
            *self._border(context, inside),
        ]

    def _in_space(self, frame: FrameContext, inside: Transform, clip: Box | None) -> list[SceneNode]:
        """The far walls of the axes, and over them all else in one group that is drawn by depth."""
        objects = tuple(node for child in frame.children(self.entity) for node in frame.nodes(child, inside))
        under, among = list[SceneNode](), list[SceneNode]()
        if self.spec.has_axes:
            from animc.objects.plot.space_axes import SpaceAxesBuilder

            self._space_axes = self._space_axes or SpaceAxesBuilder(self.entity, frame)
            under, among = self._named_axes(frame, inside, self._space_axes.nodes(frame, inside, objects))
        held, span = (*among, *objects), self.spec.where(StageKeys.view)
        whole = frame.memo.keep(
            (self, "space", inside.row), (held, clip), lambda: GroupNode(held, clip, by_depth=True, span=span)
        )
        return [self.group(frame, inside, "under", under, clip), whole]

    def over_axes(self, frame: FrameContext, inside: Transform, objects: list[SceneNode]) -> list[SceneNode]:
        """All that lies over the axes. A plot adds its series and its legend."""
        return objects

    def group(
        self,
        frame: FrameContext,
        inside: Transform,
        key: Hashable,
        nodes: list[SceneNode],
        clip: Box | None = None,
        name: str = "",
        opacity: float = 1.0,
    ) -> GroupNode:
        """The nodes as one, which is the same as in the last frame if they are."""
        children = tuple(nodes)
        return frame.memo.keep(
            (self, key, inside.row),
            (children, clip, opacity),
            lambda: GroupNode(children, clip, name=name, opacity=opacity),
        )

    def _axes_nodes(self, frame: FrameContext, inside: Transform) -> tuple[list[SceneNode], list[SceneNode]]:
        """What lies under all objects, and the numbers that lie among them."""
        if self._axes is None and (axes := frame.layout.view_fit(self.space).axes):
            from animc.objects.plot.axes import AxesBuilder

            self._axes = AxesBuilder(axes, frame.run)
        if self._axes is None:
            return [], []
        return self._named_axes(frame, inside, self._axes.nodes(frame, inside))

    def _named_axes(
        self, frame: FrameContext, inside: Transform, layers: tuple[list[SceneNode], list[SceneNode]]
    ) -> tuple[list[SceneNode], list[SceneNode]]:
        opacity = min(1.0, inside.reveal / _AXES_BY)
        under, among = (
            [self.group(frame, inside, ("axes", layer), nodes, name="axes", opacity=opacity)] if nodes else []
            for layer, nodes in enumerate(layers)
        )
        return [*under], [*among]

    def _border(self, context: BuildContext, inside: Transform) -> list[SceneNode]:
        """A panel's `stroke`, just inside its area."""
        if ObjectSpec.stroke not in context.props:
            return []
        half = context.props[ObjectSpec.stroke_width] * inside.zoom / 2
        box = grown(inside.on_screen(inside.viewport.area), -half)
        stroke = paint(context.props[ObjectSpec.stroke], Path.boxes(box).points, Affine())
        pen = context._replace(transform=inside).pen(stroke, "sharp")
        return context.frame.memo.get((self, "border", inside.row), _outlined, box, pen, inside.reveal)

    def _background(self, context: BuildContext, inside: Transform) -> list[SceneNode]:
        written, box = self.spec.get(StageKeys.background), inside.on_screen(inside.viewport.area)
        memo, key = context.frame.memo, (self, "background", inside.row)
        if isinstance(written, BackgroundImageSpec):
            bitmap = written.image.bitmap_at(context.frame.state[TIME])
            return memo.get(key, _covered, box, bitmap, written.image.size)
        return memo.get(key, _filled, box, context.props.get(StageKeys.background), inside.directions)


def _covered(box: Box, bitmap: Bitmap, size: tuple[float, float]) -> list[SceneNode]:
    return [GroupNode((ImageNode(bitmap, centered(size, box, covering=True)),), clip=box, name="background")]


def _filled(box: Box, value: Rgba | GradientValue | None, directions: tuple[float, float]) -> list[SceneNode]:
    """A gradient's angle turns as all others in the view."""
    path, turned = Path.boxes(box), Affine(directions[0], 0, 0, directions[1])
    fill = paint(value, turned.points(path.points), turned)
    return [PathNode(path, fill, name="background")] if fill else []


def _outlined(box: Box, pen: Pen | None, reveal: float) -> list[SceneNode]:
    return drawn_on(PathNode(Path.boxes(box), None, pen, name="border"), reveal) if pen else []


def _draws_lines(entity: Entity) -> bool:
    spec = entity.spec
    if entity.part(ObjectSpec.trail) or spec.samples:  # curves and fields
        return True
    if spec.is_group and not spec.merges:
        return any(map(_draws_lines, entity.children))
    return ObjectSpec.stroke in entity.values and not (spec.stroke_is_halo or spec.fills_area)
