"""The `path` object, from SVG path data."""

from __future__ import annotations

import math
from functools import lru_cache

from animc.bind.entity import Entity
from animc.expr.values import Point
from animc.frame.instanced_builder import Directions
from animc.geometry.path import Path
from animc.geometry.svg_path import SvgPath
from animc.objects.shapes.outline import OutlineBuilder
from animc.schema.behaviour import CollisionOutline, DefaultPaint
from animc.schema.forms import PathData
from animc.schema.keys import Key, Properties, Values
from animc.schema.optics.keys import OpticalKeys


class PathSpec(OpticalKeys):
    """Any outline, written as in SVG. Without colours, a closed one is filled and an open one stroked."""

    d = Key[SvgPath](PathData(), "SVG path data, such as `M 0 0 L 10 0 Q 10 10 0 10 Z`.", required=True)

    def _rough(self) -> tuple[list[list[float]], bool]:
        """Its points, flattened coarsely, and whether any contour is closed."""
        coarse = self.d.flattened(math.inf)
        box = coarse.bounds() or (0, 0, 0, 0)
        path = self.d.flattened(max(box[2] - box[0], box[3] - box[1], 1e-9) / 500)
        return path.points.tolist(), any(path.closed)

    @property
    def default_paint(self) -> DefaultPaint:
        filled = self.has(PathSpec.fill) or (self.was_read(PathSpec.d) and self._rough()[1])
        return ("fill", "accent") if filled else ("stroke", "ink")

    def collision_outline(self, values: Values) -> CollisionOutline:
        return CollisionOutline("path", (), self.d)

    def corners(self, values: Values) -> list[Point]:
        graph = values[PathSpec.rotation].graph
        return [(graph.number(x), graph.number(y)) for x, y in self._rough()[0]]


class PathBuilder(OutlineBuilder[PathSpec]):
    spec_type = PathSpec
    pen_style = "round"

    def __init__(self, entity: Entity[PathSpec]) -> None:
        super().__init__(entity)
        self._flattened = lru_cache(maxsize=8)(entity.spec.d.flattened)

    def outline(self, props: Properties, directions: Directions, tolerance: float) -> Path:
        # A power of two, so that a path that grows or turns is seldom flattened again.
        return self._flattened(math.ldexp(0.5, math.frexp(tolerance)[1]))
