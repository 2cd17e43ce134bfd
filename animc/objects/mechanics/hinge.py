"""The `hinge` object: a pin, on a hatched support if it is fixed to the world."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.mechanics.outlines import placement
from animc.bind.mechanics.targets import required_object
from animc.effects.reveal import drawn_on
from animc.expr.values import Value, map_nodes
from animc.frame.builder import BuildContext, Builder
from animc.geometry.path import Affine, Path
from animc.objects.mechanics.hatching import HATCH_OPACITY, HATCH_WIDTH, Border
from animc.objects.mechanics.pins import PIN_RADIUS, pin
from animc.objects.mechanics.start import Start
from animc.scenegraph.display_list import Paint, Pen
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.paints import paint
from animc.schema.keys import AnyKey, NumberKey
from animc.schema.mechanics.apparatus import HingeSpec
from animc.schema.objects import CENTRE_OF_MASS

_JOINED = NumberKey.named("joined")  # 0 once one of its bodies is removed
# The support, in px at 720p from the pin, with y down.
_TRIANGLE = np.array([(0.0, 0.0), (17.0, 30.0), (-17.0, 30.0)])
_BASE = np.array([(-28.0, 30.0), (28.0, 30.0)])
_HATCHING = Border(_BASE, 1.0).hatching((0.0, 10.0), 8.0, HATCH_WIDTH, (-99.0, -99.0, 99.0, 99.0))


class HingeBuilder(Builder[HingeSpec]):
    spec_type = HingeSpec

    def __init__(self, entity: Entity[HingeSpec]) -> None:
        super().__init__(entity)
        self._hanging: list[bool] | None = None

    def _body(self, key: AnyKey) -> Reference:
        return required_object(self.entity, self.spec.given[key], key)

    def drawn_values(self) -> dict[str, Value]:
        joined = self.entity.graph.number(1)
        for key in filter(self.spec.has, (HingeSpec.body, HingeSpec.to)):
            joined &= self._body(key).present()
        return super().drawn_values() | {_JOINED: joined}

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        props, unit = context.props, self.theme.unit * context.transform.px
        affine = context.transform.upright.after(Affine(unit, 0, 0, unit))
        stroke, fill = (
            paint(props.get(key), _TRIANGLE, affine) for key in (HingeSpec.stroke, HingeSpec.fill)
        )
        if not (props.get(_JOINED, 1) and stroke):
            return ()
        parts = [pin((affine.dx, affine.dy), PIN_RADIUS * affine.zoom, stroke, self.palette.paper)]
        if not self.spec.has(HingeSpec.to):
            affine = affine.after(Affine(-1, 0, 0, -1)) if self._hangs(context) else affine
            height = props[HingeSpec.height] / unit if HingeSpec.height in props else None
            parts[:0] = _support(affine, height, fill or self.palette.paper, context.pen(stroke))
        return [node for part in parts for node in drawn_on(part, context.reveal)]

    def _hangs(self, context: BuildContext) -> bool:
        """Whether the body starts well below the pin, so that the support belongs above."""
        entity = self.entity
        if self.spec.has(HingeSpec.rotation) or (entity.copies and entity.copies.dynamic):
            return False
        if self._hanging is None:
            found, own = self._body(HingeSpec.body), placement(entity)
            middle = placement(found.entity).point(*found.entity.values[CENTRE_OF_MASS])
            points = Start(context.frame, entity.space).points(
                entity, [own[4:], map_nodes(found.selected, middle)]
            )
            x, y = (points[:, 1] - points[:, 0]).T
            self._hanging = ((y > _TRIANGLE[1, 1] * self.theme.unit / 2) & (3 * y > np.abs(x))).tolist()
        return self._hanging[context.row]


def _support(affine: Affine, height: float | None, fill: Paint, pen: Pen | None) -> list[PathNode]:
    """`height` is in px at 720p."""
    corners = _TRIANGLE if height is None else _TRIANGLE * (max(height, 0.0) / _TRIANGLE[1, 1])
    triangle = PathNode(Path.polygon(corners), fill, pen, affine)
    if pen is None or height is not None:
        return [triangle]
    hatching = PathNode(_HATCHING, pen.paint, None, affine, opacity=HATCH_OPACITY)
    return [hatching, triangle, PathNode(Path.polyline(_BASE), None, pen, affine)]
