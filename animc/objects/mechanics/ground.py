"""The `ground` object. Its line lies wholly on the solid side, so that bodies touch it and do not overlap."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from animc.bind.entity import Entity
from animc.frame.builder import BuildContext, Builder
from animc.geometry.measure import leading_part
from animc.geometry.path import Path
from animc.objects.mechanics.hatching import HATCH_OPACITY, HATCH_WIDTH, Border, without_repeats
from animc.objects.mechanics.solid_side import WAYS, Surroundings, hand_towards, usual_hand
from animc.objects.mechanics.start import Start
from animc.objects.shapes.line import LineSpec
from animc.scenegraph.nodes import Extent, PathNode, SceneNode
from animc.schema.forms import Choice
from animc.schema.keys import Key

_DEPTH, _SPACING = 12.0, 12.0  # px at 720p
_FARTHEST = 1e12  # output px, beyond which rounding would swallow the spacing


class GroundSpec(LineSpec):
    """A floor, ramp, wall or ceiling, hatched on its solid side. Bodies collide with it."""

    is_wall = True

    side = Key[str](
        Choice("auto", *WAYS, "inside", "outside"),
        "The hatched one, on screen at the start. `auto` is away from the bodies and from what hangs on it.",
        "auto",
    )


class GroundBuilder(Builder[GroundSpec]):
    spec_type = GroundSpec

    def __init__(self, entity: Entity[GroundSpec]) -> None:
        super().__init__(entity)
        self._start: Start | None = None
        self._hands: list[float | None] = []  # of the copies that are there from start to end

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return (PathNode(Path.polyline(self._points(context))),)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        points = self._points(context)
        if not np.abs(points).max() < 1e100 or len(points := without_repeats(points)) < 2:
            return ()
        pen = context.pen(context.paint_over(GroundSpec.stroke, points), "sharp")
        if pen is None:
            return ()
        start = self._started(context)
        known = self._hands[context.row] if context.row < len(self._hands) else None
        hand = known or self._hand(points, None)
        shown = without_repeats(leading_part(Path.polyline(points), context.reveal).points)
        if len(shown) < 2:
            return ()
        border, unit = Border(shown, hand), self.theme.unit * context.transform.zoom
        line = PathNode(border.inset(pen.width / 2), None, pen, extent=Extent(points))
        spacing = _SPACING * unit * _in_octave(context.transform.viewport.scale[0] / start.scale[0])
        if spacing < 0.5 or np.abs(points).max() > _FARTHEST:
            return (line,)
        depths = pen.width * 0.9, pen.width + _DEPTH * unit
        strokes = border.hatching(depths, spacing, HATCH_WIDTH * unit, context.transform.window)
        hatching = PathNode(strokes, pen.paint, name="hatching", opacity=HATCH_OPACITY, decoration=True)
        return (hatching, line) if len(strokes.points) else (line,)

    def _points(self, context: BuildContext) -> np.ndarray:
        return context.transform.affine.points(np.array(self.spec.bare_points(context.props), float))

    def _started(self, context: BuildContext) -> Start:
        """The solid side is settled once, so that it stays as the ground turns and as bodies pass."""
        if self._start is None:
            entity = self.entity
            self._start = start = Start(context.frame, entity.space)
            if not (entity.copies and entity.copies.dynamic):
                around = Surroundings(entity, start) if self.spec.side == "auto" else None
                lines = map(without_repeats, start.placed(entity, self.spec.corners(entity.values)))
                self._hands = [self._hand(line, around) if len(line) > 1 else None for line in lines]
        return self._start

    def _hand(self, points: np.ndarray, around: Surroundings | None) -> float:
        if self.spec.side != "auto":
            return hand_towards(points, self.spec.side)
        return around.hand(points) if around else usual_hand(points)


def _in_octave(zoom: float) -> float:
    """Halved or doubled until it is near 1. Strokes thus keep their places while the view zooms."""
    return math.frexp(abs(zoom) * math.sqrt(2))[0] * math.sqrt(2) if zoom != 1 else 1.0
