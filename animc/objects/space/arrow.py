"""Arrows in space: a stroke and a lit cone, both sized in px so that no view stretches the head."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from animc import portable_math
from animc.frame.builder import BuildContext
from animc.geometry.arrowheads import BARB, head_length, proportions
from animc.geometry.solids.heads import foreshortening, head_axes, unit_head
from animc.geometry.solids.shapes import sides_for
from animc.geometry.solids.vectors import norms, units
from animc.objects.annotations.arrow import ArrowBuilder, ArrowSpec
from animc.objects.space.builder import DrawnInSpace, SpaceBuilder
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.depth import Primitive
from animc.scenegraph.nodes import SceneNode
from animc.schema.keys import Values

_SHADING = 0.5  # of a head, which must look like its shaft


class SpaceArrowSpec(DrawnInSpace, ArrowSpec):
    def corners(self, values: Values) -> list[Any]:
        tail = values[ArrowSpec.from_]
        if self.has(ArrowSpec.to):
            return [tail, values[ArrowSpec.to]]
        return [tail, tuple(a + b for a, b in zip(tail, values[ArrowSpec.vector], strict=True))]


class SpaceArrowBuilder(ArrowBuilder, SpaceBuilder[Any]):
    spec_type = SpaceArrowSpec

    def can_batch(self, props: Any) -> bool:
        return ArrowSpec.label not in props and super().can_batch(props)

    def _ends(self, copies: PlacedCopies) -> tuple[np.ndarray, np.ndarray]:
        props: Any = copies.props
        ends = copies.placed_own(self.spec.bare_points(props))
        return ends[:, 0], ends[:, 0] + (ends[:, 1] - ends[:, 0]) * copies.reveal[:, None]

    def primitives(self, copies: PlacedCopies) -> Iterable[Primitive]:
        stroke, fill = copies.colors(ArrowSpec.stroke), copies.colors(ArrowSpec.fill)
        if (shafts := fill if stroke is None else stroke) is None:
            return ()
        heads = shafts if fill is None else fill
        return arrows(self, copies, *self._ends(copies), shafts, heads, self.theme.unit)

    def build_from(self, context: BuildContext, reading: Any) -> Iterable[SceneNode]:
        copies, props, zoom = PlacedCopies.of(context), context.props, context.transform.zoom
        nodes, ends = self.nodes(copies), np.concatenate(self._ends(copies))
        if not (reading and nodes and copies.placement.in_front(ends[1])):
            return nodes
        (x, y, _), (tip_x, tip_y, _) = copies.placement.project(ends).tolist()
        head = head_length(props[ArrowSpec.stroke_width] * zoom, self.theme.unit * zoom)
        # Seen end on, it has no direction on the screen, so the label rises to stand above it.
        across, down = tip_x - x, tip_y - y
        down -= max(head - portable_math.hypot(across, down), 0.0)
        seen = portable_math.hypot(across, down)
        way = (across / seen, down / seen) if seen else (0.0, -1.0)
        opacity = min(1.0, float(norms(ends[1] - ends[0])) / (8 * zoom)) * min(
            1.0, max(0.0, 4 * context.reveal - 3)
        )
        color = context.paint_over(ArrowSpec.stroke, ends) or self.palette.ink
        middle = self._label_position(context, reading, (tip_x, tip_y), way, head)
        return [*nodes, self.label_node(context, reading, middle, color, opacity)]


def arrows(
    builder: SpaceBuilder[Any],
    copies: PlacedCopies,
    tails: np.ndarray,
    tips: np.ndarray,
    shaft_colors: np.ndarray,
    head_colors: np.ndarray,
    unit: float,
) -> Iterator[Primitive]:
    """One for each copy, between points in the eye's coordinates. `unit` is as for `head_length`."""
    lengths, widths = norms(tips - tails), copies.numbers(ArrowSpec.stroke_width) * copies.zoom
    shown = ((lengths > 1e-6) & (lengths < 1e100) & (widths > 0)).nonzero()[0]
    if not len(shown):
        return
    copies, tails, tips, lengths, widths = (
        copies.only(shown),
        tails[shown],
        tips[shown],
        lengths[shown],
        widths[shown],
    )
    ways, nearness = units(tips - tails), copies.placement.magnification(tips)
    sights = units(tips * copies.placement.convergence + (0.0, 0.0, 1.0))
    seen = nearness * foreshortening(ways, sights)  # px on the screen for one along the arrow
    widths, heads = proportions(lengths * seen, widths, head_length(widths, unit * copies.zoom))
    cone = unit_head(sides_for(BARB * float(heads.max()) / 2))
    builder.require_faces(len(shown) * len(cone.triangles))
    necks = tips - ways * (heads / seen)[:, None]
    axes = head_axes(ways, sights, BARB * heads / nearness, heads / seen)
    # Dashes count from the head.
    yield from copies._replace(reveal=np.ones(len(shown))).lines(
        np.stack([necks, tails], axis=1), shaft_colors[shown], widths
    )
    yield copies._replace(origins=necks, axes=axes).mesh(
        cone, head_colors[shown], closed=True, strength=_SHADING
    )
