"""Builds a stage, which is the scene itself, a panel or a plot: background, axes, objects and border."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from itertools import groupby

from animc.bind.drawn_keys import measured_keys
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.effects.instancing import is_many
from animc.effects.reveal import drawn_on
from animc.expr.state import TIME
from animc.expr.values import nodes_of
from animc.frame.builder import BuildContext, Builder, S
from animc.frame.context import FrameContext
from animc.geometry.clipping import grown
from animc.geometry.path import Affine, Box, Path
from animc.objects.plot.axes import AxesBuilder
from animc.scenegraph.display_list import Bitmap, Pen
from animc.scenegraph.nodes import GroupNode, ImageNode, PathNode, SceneNode
from animc.scenegraph.paints import GradientValue, paint
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import centered, size_of
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.stages import BackgroundImageSpec, StageKeys

_AXES_BY = 0.3  # the share of a panel's reveal in which its axes fade in


class StageBuilder(Builder[S]):
    live = True

    def __init__(self, entity: Entity[S]) -> None:
        super().__init__(entity)
        assert entity.inside
        self.space = entity.inside
        self._axes: AxesBuilder | None = None
        self._resizes = any(side.varies for side in self.space.size)
        self._on_screen = {child: any(map(passes_axes, child.subtree())) for child in entity.children}
        if (axes := entity.spec.get(StageKeys.axes)) and axes.style == "cross":  # no frame cuts them off
            self._on_screen |= dict.fromkeys(filter(_is_marker, entity.children), True)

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
        for batch, (on_screen, children) in enumerate(
            groupby(frame.children(self.entity), self._on_screen.get)
        ):
            nodes = [node for child in children for node in frame.nodes(child, inside)]
            box = inside.on_screen(viewport.area if on_screen else viewport.window)
            objects += [self.group(frame, inside, batch, nodes, box)] if clip else nodes
        return [
            *self._background(context, inside),
            *self._axes_nodes(frame, inside),
            *self.over_axes(frame, inside, objects),
            *self._border(context, inside),
        ]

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

    def _axes_nodes(self, frame: FrameContext, inside: Transform) -> list[SceneNode]:
        if self._axes is None and (axes := frame.layout.view_fit(self.space).axes):
            self._axes = AxesBuilder(axes, frame.run)
        if self._axes is None:
            return []
        opacity = min(1.0, inside.reveal / _AXES_BY)
        return [
            self.group(frame, inside, "axes", self._axes.nodes(frame, inside), name="axes", opacity=opacity)
        ]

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


def _is_marker(entity: Entity) -> bool:
    """Whether it is a dot, a word or the like, or a group of such."""
    if entity.spec.is_group:
        return all(map(_is_marker, entity.children))
    return entity.spec.keeps_proportions


def passes_axes(entity: Entity) -> bool:
    """What is placed by `area` or by a box may lie beside the axes, so it is not cut to the window."""
    spec, binding = entity.spec, entity.binding
    if entity.inside or spec.has(AreaKeys.area) or spec.passes_axes:
        return True
    if spec.is_point and entity.parent is entity.space.stage and not is_many(entity):
        return True
    return bool(binding.boxes) and binding.reads_bbox(
        nodes_of(tuple(entity.values.only(*measured_keys(entity)).values()))
    )
