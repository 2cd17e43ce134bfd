"""The `lens` object: a line with arrowheads that point out if it converges, and in if it diverges."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from animc.bind.entity import Entity
from animc.effects.reveal import drawn_on
from animc.frame.builder import BuildContext, Builder
from animc.geometry import outlines
from animc.geometry.measure import distances
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.scenegraph.transform import tolerance
from animc.schema.optics.keys import LensSpec

_BARB, _DOT = 13.0, 5.0  # px at 720p
_STEPS, _TINT = 48, 0.18  # of a body of glass
_FARTHEST = 1e9  # output px


class LensBuilder(Builder[LensSpec]):
    spec_type = LensSpec

    def __init__(self, entity: Entity[LensSpec]) -> None:
        super().__init__(entity)
        width, height = entity.values[LensSpec.size]
        self._has_body = width is not height

    def _body(self, context: BuildContext, pen: Pen) -> PathNode:
        """Thick in the middle if it converges, and at the rim if it diverges."""
        (width, height), up = context.props[LensSpec.size], np.arange(-_STEPS, _STEPS + 1) / _STEPS
        across = 1 - up * up if context.props[LensSpec.focal_length] > 0 else 0.25 + 0.75 * up * up
        side = np.stack([across * width, up * height], axis=1) / 2
        path = Path.polygon(np.concatenate([side, -side])).transformed(context.transform.affine)
        fill = context.paint_over(LensSpec.fill, path.points) or (*self.palette.accents[0][:3], _TINT)
        return PathNode(path, fill, replace(pen, width=pen.width * 2 / 3))

    def _ends(self, context: BuildContext) -> np.ndarray:
        half = context.props[LensSpec.size][1] / 2
        return context.transform.affine.points(np.array([(0.0, -half), (0.0, half)]))

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        ends, focus = self._ends(context), context.props[LensSpec.focal_length]
        length, unit = float(distances(ends[:1], ends[1:])[0]), self.theme.unit * context.transform.zoom
        pen = context.pen(context.paint_over(LensSpec.stroke, ends))
        if not (pen and 1e-6 < length < _FARTHEST and context.props[LensSpec.size][1] > 0):
            return ()
        up = (ends[1] - ends[0]) / length * min(_BARB * unit, length / 6)
        aside, back = up[::-1] * (0.85, -0.85), up if focus < 0 else -up
        barbs = [
            Path.polyline(np.array([end + way - aside, end, end + way + aside]))
            for end, way in ((ends[0], -back), (ends[1], back))
        ]
        late = max(0.0, 3 * context.reveal - 2)
        if self._has_body:
            nodes = drawn_on(self._body(context, pen), context.reveal)
            middle = replace(pen, width=pen.width / 2, dash=(6 * unit, 5 * unit))
            nodes.append(PathNode(Path.polyline(ends), None, middle, opacity=late))
        else:
            nodes = drawn_on(PathNode(Path.polyline(ends), None, pen), context.reveal)
            nodes.append(PathNode(Path.joined(barbs), None, Pen(pen.paint, pen.width), opacity=late))
        if self.spec.foci:
            dot = outlines.ellipse(_DOT * unit, _DOT * unit, tolerance(Affine()))
            places = (context.transform.affine.point(x, 0.0) for x in (-focus, focus))
            dots = [dot.transformed(Affine(dx=x, dy=y)) for x, y in places if abs(x) + abs(y) < _FARTHEST]
            if dots:
                nodes.append(
                    PathNode(Path.joined(dots), pen.paint, name="foci", opacity=late, decoration=True)
                )
        return nodes
