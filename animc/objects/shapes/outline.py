"""What the shapes that are one outline have in common: fill, stroke, dashes, reveal and instancing."""

from __future__ import annotations

from collections.abc import Iterable
from typing import ClassVar

from animc.effects.reveal import drawn_on
from animc.expr.values import Color, Value, color_of
from animc.frame.builder import BuildContext, PenStyle, S
from animc.frame.instanced_builder import Directions, InstancedBuilder
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Bitmap, Prototype
from animc.scenegraph.nodes import Extent, PathNode, SceneNode
from animc.scenegraph.paints import paint
from animc.scenegraph.transform import tolerance
from animc.schema.behaviour import DefaultPaint
from animc.schema.keys import Properties
from animc.schema.objects import ObjectSpec
from animc.schema.optics.keys import OpticalKeys

NO_OUTLINE = Path.joined([])
_EDGE = 2 / 3  # of the theme's stroke width


class FilledSpec(OpticalKeys):
    usual_paint: ClassVar[DefaultPaint] = ("fill", "accent")


class OutlineBuilder(InstancedBuilder[S]):
    """A subclass needs only `outline`."""

    pen_style: ClassVar[PenStyle] = "sharp"

    @property
    def _pen_style(self) -> PenStyle:
        """A stop has flat ends, so that a slit is drawn as wide as it is."""
        return "sharp" if self.spec.get(OpticalKeys.opaque) and not self.spec.is_round else self.pen_style

    def drawn_values(self) -> dict[str, Value]:
        """A rigid shape with sides gets an edge, or those of one colour would merge where they touch."""
        values = super().drawn_values()
        if self.spec.is_rigid and not self.spec.is_round and ObjectSpec.stroke not in values:
            fill, ink = values[ObjectSpec.fill], color_of(self.entity.graph, self.palette.ink)
            values[ObjectSpec.stroke] = (
                Color((*ink.channels[:3], fill.channels[3])) if isinstance(fill, Color) else ink
            )
            values[ObjectSpec.stroke_width] = self.entity.values[ObjectSpec.stroke_width] * _EDGE
        return values

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        """In its own coordinates. A flattened curve may stray by `tolerance`."""
        raise NotImplementedError

    def node(self, context: BuildContext) -> PathNode:
        """The outline with its paints. A shape with curves overrides this to give its exact extent."""
        path = self.outline(context.props, context.transform.directions, tolerance(context.affine))
        return self.painted(context, path)

    def painted(self, context: BuildContext, path: Path, extent: Extent | None = None) -> PathNode:
        props, affine = context.props, context.affine
        fill = paint(props.get(ObjectSpec.fill), path.points, affine) if self.filled else None
        pen = context.pen(paint(props.get(ObjectSpec.stroke), path.points, affine), self._pen_style)
        return PathNode(path, fill, pen, affine, extent)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        node, reveal = self.node(context), context.reveal
        if not (len(node.path.points) and (node.fill or node.pen)):
            return ()
        return (node,) if reveal >= 1 else drawn_on(node, reveal, context.pen(node.fill, self._pen_style))

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return (self.node(context),)

    def prototype(
        self, props: Properties, directions: Directions, warp: Affine, scale: float, bitmap: Bitmap | None
    ) -> Prototype | None:
        path = self.outline(props, directions, tolerance(Affine(scale * warp.xx, 0, 0, scale * warp.yy)))
        is_disc = self.spec.is_round and len(path.ends) == 1 and abs(warp.xx) == abs(warp.yy)
        return Prototype(path.transformed(warp), self._pen_style, is_disc) if len(path.points) else None
