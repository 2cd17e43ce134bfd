"""Hatches the back of a mirror: the side that fewer rays strike at the start."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from animc.bind.entity import Entity
from animc.expr.program import Program
from animc.frame.builder import BuildContext
from animc.frame.context import FrameContext
from animc.geometry.optics.tracer import Way
from animc.objects.mechanics.hatching import HATCH_OPACITY, HATCH_WIDTH, Border, without_repeats
from animc.objects.mechanics.solid_side import hand_towards, usual_hand
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.optics.keys import RaySpec

_DEPTH, _SPACING = 10.0, 10.0  # px at 720p
_FARTHEST = 1e12  # output px


class MirrorBacks:
    """The side is settled once, so that it stays as a mirror turns and as rays pass."""

    def __init__(self, scene: Entity) -> None:
        self._rays = [one for one in scene.subtree() if isinstance(one.spec, RaySpec)]
        self._struck: dict[object, tuple[bool, bool]] | None = None  # from its left; from its inside

    def _usual_sides(self, frame: FrameContext) -> dict[object, tuple[bool, bool]]:
        if self._struck is None:
            state, found = frame.run.shown_at(0.0), defaultdict[object, Counter[tuple[bool, bool]]](Counter)
            frame.layout.enter_all(state)
            for ray in (one.contents.get() for one in self._rays):
                for _, way in filter(None, ray.launcher.traced(state, Program(ray.arguments)(state), True)):
                    for owner, sides in _strikes(way):
                        found[owner][sides] += 1
            self._struck = {owner: votes.most_common(1)[0][0] for owner, votes in found.items()}
        return self._struck

    def hatching(self, context: BuildContext, outline: Iterable[SceneNode]) -> Iterator[SceneNode]:
        """`outline` is what the mirror draws."""
        identity, transform = context.entity.identity, context.transform
        struck = self._usual_sides(context.frame).get((identity, context.row))
        unit = context.entity.binding.theme.get().unit * transform.zoom
        for node in outline:
            if not (isinstance(node, PathNode) and node.pen and _SPACING * unit > 0.5):
                continue
            for points, closed in node.output_path.contours():
                if not (len(points) and np.abs(points).max() < _FARTHEST):
                    continue
                points = without_repeats(np.concatenate([points, points[:closed]]))
                if len(points) < 2:
                    continue
                depths = node.pen.width * 0.4, node.pen.width / 2 + _DEPTH * unit
                border = Border(points, _hand(context, points, closed, struck))
                strokes = border.hatching(depths, _SPACING * unit, HATCH_WIDTH * unit, transform.window)
                if len(strokes.points):
                    opacity = HATCH_OPACITY * max(0.0, 4 * context.reveal - 3)
                    yield PathNode(strokes, node.pen.paint, name="hatching", opacity=opacity, decoration=True)


def _strikes(way: Way) -> Iterator[tuple[object, tuple[bool, bool]]]:
    for meeting, (x, y), (u, v) in zip(way.meetings, way.points, way.points[1:], strict=False):
        if meeting.element.role == "mirror":
            is_inside = meeting.element.shape.contains(u + (x - u) * 1e-4, v + (y - v) * 1e-4)
            yield meeting.element.owner, (meeting.from_left, is_inside)


def _hand(context: BuildContext, points: np.ndarray, closed: bool, struck: tuple[bool, bool] | None) -> float:
    """As in hatching.py. What no ray strikes is hatched inside if it is closed, and else as a ground is."""
    if closed:
        return hand_towards(points, "outside" if struck and struck[1] else "inside")
    if struck is None:
        return usual_hand(points)
    xx, xy, yx, yy = context.transform.affine[:4]
    return -1.0 if struck[0] == (xx * yy > xy * yx) else 1.0
