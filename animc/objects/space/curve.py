"""The `curve` object in space."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from animc.bind.entity import Entity
from animc.effects.space_lines import strokes
from animc.evaluate.field_sampler import FieldSampler
from animc.expr.graph import Node
from animc.frame.builder import BuildContext
from animc.geometry.adaptive_sampling import sample_curve
from animc.geometry.solids.cutting import line_in_box, line_until
from animc.objects.plot.curve import CurveSpec
from animc.objects.space.box import SampleBox
from animc.objects.space.builder import DrawnInSpace, SampledBuilder, projected
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.nodes import SceneNode
from animc.scenegraph.paints import dash_of
from animc.schema.keys import Values
from animc.schema.space.keys import SpaceExtent

_NO_FILL = 'colour it with "stroke"; for an area, use a "surface", as in point: [u, v*sin(u), 0]'


class SpaceCurveSpec(DrawnInSpace, CurveSpec):
    flat_keys: ClassVar = {
        "equation": 'give it as a "point" of u, as in point: [cos(u), sin(u), 0]',
        "fill": _NO_FILL,
        "fill_to": _NO_FILL,
    }

    def traced(self, values: Values, samples: Mapping[str, Node]) -> tuple[Node, ...]:
        if CurveSpec.point in values:
            return values[CurveSpec.point]
        return samples["x"], values[CurveSpec.y], samples["x"].graph.number(0)

    def space_extents(self, values: Values, samples: Mapping[str, Node]) -> list[SpaceExtent]:
        ends, number = values.get(CurveSpec.range), values[CurveSpec.rotation].graph.number
        ranges = {"u": ends or (number(0), number(1))} if CurveSpec.point in values else {"x": ends}
        return [SpaceExtent(self.traced(values, samples), ranges=ranges)]


class SpaceCurveBuilder(SampledBuilder[SpaceCurveSpec]):
    spec_type = SpaceCurveSpec

    def __init__(self, entity: Entity[SpaceCurveSpec]) -> None:
        super().__init__(entity)
        samples = {name: entity.graph.read(slot) for name, slot in entity.sample_slots.items()}
        self._sampler = FieldSampler(entity, self.spec.traced(entity.values, samples))
        self.live = self._sampler.changing

    def sampled_nodes(self, context: BuildContext, copy: PlacedCopies) -> list[SceneNode]:
        if (colors := copy.colors(CurveSpec.stroke)) is None:
            return []
        (box, to_eye), frame = SampleBox.around(context.transform), context.frame
        ends, reveal = context.props.get(CurveSpec.range), float(copy.reveal[0])
        inputs = box, ends, self._sampler.inputs(frame.state), self._sampler.px_lengths(frame.state)
        line = frame.memo.keep((self, context.row, "line"), inputs, lambda: self._sampled(context, box, ends))
        if reveal < 1:
            line = line_until(line, np.fmax.accumulate(np.nan_to_num(line[:, 3])), reveal)
        zoom = context.transform.zoom
        width, dash = (
            copy.props[CurveSpec.stroke_width] * zoom,
            dash_of(copy.props.get(CurveSpec.dash, ()), zoom),
        )
        return projected(copy, strokes(to_eye.points(line[:, :3]), colors, width, dash))

    def _sampled(self, context: BuildContext, box: SampleBox, ends: Any) -> np.ndarray:
        """Rows of a point in the box and its share of the range."""

        def points_at(along: np.ndarray) -> np.ndarray:
            points = self._sampler(context.frame.state, context.row, x=along, u=along)
            return box.from_own.points(points.T)

        start, end = ends or ((0.0, 1.0) if self.spec.has(CurveSpec.point) else box.own_ranges()[0].tolist())
        low, high = box.ends
        shares, points = sample_curve(points_at, start, end, (*low, *high))
        return line_in_box(np.column_stack([points, shares]), low, high) if start != end else np.empty((0, 4))
