"""The `pulley` object: a wheel with three holes, which show it turning."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from animc import color, portable_math
from animc.effects.reveal import drawn_on
from animc.expr.values import Value, color_of
from animc.frame.builder import BuildContext, Builder
from animc.geometry import outlines
from animc.geometry.path import Affine, Path
from animc.objects.mechanics.pins import PIN_RADIUS, pin
from animc.scenegraph.display_list import Gradient, Pen
from animc.scenegraph.nodes import Extent, PathNode, SceneNode
from animc.scenegraph.paints import paint
from animc.scenegraph.transform import tolerance
from animc.schema.mechanics.apparatus import PulleySpec

_HOLES, _HOLE_RADIUS, _HOLE_PLACE, _GROOVE, _AXLE = 3, 0.17, 0.5, 0.83, 0.16  # lengths for a radius of 1
_SHADE = 0.2  # of its line's colour, in a wheel with no `fill`


class PulleyBuilder(Builder[PulleySpec]):
    spec_type = PulleySpec

    def drawn_values(self) -> dict[str, Value]:
        """A `fill` colours the wheel alone, or its rim and its axle would not show."""
        values, painted = super().drawn_values(), (self.entity, *self.entity.groups_around())
        if not any(one.spec.has(PulleySpec.stroke) for one in painted):
            values[PulleySpec.stroke] = color_of(self.entity.graph, self.palette.ink)
        return values

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        radius, affine = max(context.props[PulleySpec.radius], 0.0), context.affine
        path = outlines.ellipse(radius, radius, tolerance(affine))
        return (PathNode(path, transform=affine, extent=Extent(((0.0, 0.0),), (radius, radius))),)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        props, affine, paper = context.props, context.affine, self.palette.paper
        (wheel,), radius = self.measure(context), props[PulleySpec.radius]
        assert isinstance(wheel, PathNode)
        stroke, fill = (
            paint(props.get(key), wheel.path.points, affine) for key in (PulleySpec.stroke, PulleySpec.fill)
        )
        if radius <= 0 or not (stroke or fill):
            return ()
        ink = stroke or self.palette.ink
        if PulleySpec.fill not in props:
            fill = color.mix(paper, ink.colors[0] if isinstance(ink, Gradient) else ink, _SHADE)
        pen, fine = context.pen(stroke), tolerance(affine)
        thin = pen and Pen(pen.paint, min(pen.width * 0.6, radius * affine.zoom / 16))
        hole = outlines.ellipse(_HOLE_RADIUS * radius, _HOLE_RADIUS * radius, fine)
        places = (portable_math.sincos(math.tau * n / _HOLES) for n in range(_HOLES))
        holes = [
            hole.transformed(Affine(dx=_HOLE_PLACE * radius * cos, dy=_HOLE_PLACE * radius * sin))
            for sin, cos in places
        ]
        axle = min(_AXLE * radius * affine.zoom, PIN_RADIUS * self.theme.unit * context.transform.zoom)
        parts = [
            replace(wheel, fill=fill, pen=pen),
            PathNode(outlines.ellipse(_GROOVE * radius, _GROOVE * radius, fine), None, thin, affine),
            PathNode(Path.joined(holes, simple=True), paper, thin, affine),
            pin((affine.dx, affine.dy), axle, ink, paper),
        ]
        return [node for part in parts for node in drawn_on(part, context.reveal)]
