"""The `ray` object."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from animc.bind.entity import Entity
from animc.bind.optics.rays import BoundRay, Launch
from animc.expr.program import Program
from animc.frame.builder import BuildContext, ReadingBuilder
from animc.frame.context import FrameContext
from animc.geometry.clipping import grown
from animc.geometry.optics.tracer import Way
from animc.geometry.path import Affine, Box, Path
from animc.objects.optics.fans import WAVELENGTHS, fan_nodes, shared_stretches
from animc.objects.optics.stretches import Stretch, backwards, stretches_of
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import Extent, PathNode, SceneNode
from animc.schema.optics.keys import RaySpec

_HEAD, _DASH, _OVERSHOOT = 8.0, (9.0, 7.0), 10.0  # px at 720p; a head also grows with the pen
_HEAD_OUTLINE = np.array([(0.5, 0.0), (-0.5, 0.36), (-0.3, 0.0), (-0.5, -0.36)])  # along and aside
_ROOM_FOR_HEAD = 4.0  # its lengths, that a stretch must have
_JOINED = 8  # stretches in one stroke, whose cost grows with how often it crosses itself
_REAL_SHARE = 0.75  # of the reveal, before the dashes of a virtual ray begin


class RayBuilder(ReadingBuilder[RaySpec]):
    spec_type = RaySpec

    def __init__(self, entity: Entity[RaySpec]) -> None:
        self._ray: BoundRay = entity.contents.get()
        super().__init__(entity, self._ray.inputs)
        self._program = Program(self._ray.arguments)

    def read(self, context: BuildContext) -> tuple[Launch, Way] | None:
        return self._traced(context.frame)[context.row]

    def _traced(self, frame: FrameContext) -> list[tuple[Launch, Way] | None]:
        """All copies, once in a frame. In a copied panel, each copy has its own length of a px."""
        if self not in frame.readings or self.entity.space.stage.copies:
            traced = self._ray.launcher.traced(frame.state, self._program(frame.state))
            fanned = (one[1] for one in traced if one and one[1].disperses and self.spec.is_white)
            self._ray.launcher.require_few(len(WAVELENGTHS) * sum(len(way.points) for way in fanned))
            frame.readings[self] = traced
        return frame.readings[self]

    def build_from(self, context: BuildContext, reading: tuple[Launch, Way] | None) -> Iterable[SceneNode]:
        if reading is None:
            return ()
        launch, way = reading
        affine, zoom = context.outer.affine.after(launch.outer.inverse()), context.transform.zoom
        window = context.transform.window
        box = grown(window, max(context.props[RaySpec.stroke_width], 0.0) * zoom)
        stretches, is_virtual = stretches_of(way, affine), context.props[RaySpec.virtual]
        back = backwards(launch, way, affine) if is_virtual and not context.frame.measuring else None
        seen = [one.within(window) for one in stretches]
        corners = [one.at(end) for one, ends in zip(stretches, seen, strict=True) for end in ends if ends[1]]
        pen = context.pen(context.paint_over(RaySpec.stroke, np.array(corners or [stretches[0].start])))
        if pen is None:
            return ()
        front = _front(seen, context.reveal / (_REAL_SHARE if back else 1.0))
        nodes, plain = list[SceneNode](), len(stretches)
        if self.spec.is_white and way.disperses:
            ways = [launch._replace(wavelength=one).traced() for one in WAVELENGTHS.tolist()]
            plain = shared_stretches([stretches_of(one, affine) for one in ways])
            nodes += fan_nodes(ways, affine, plain, front, pen.width, box)
        drawn = stretches[: min(plain, front[0] + 1)]
        for line in _lines(drawn, front, box):
            nodes.append(PathNode(line, None, pen, extent=Extent(line.points.clip(window[:2], window[2:]))))
        unit = self.theme.unit * zoom
        size = _HEAD * unit + 2.8 * pen.width
        heads = list(_heads(drawn, seen, front, size)) if self.spec.arrows else []
        for first in range(0, len(heads), _JOINED):
            path = Path.joined(heads[first : first + _JOINED])
            nodes.append(PathNode(path, pen.paint, name="arrows", decoration=True))
        if back and context.reveal > _REAL_SHARE:
            nodes += _dashes(back, (context.reveal - _REAL_SHARE) / (1 - _REAL_SHARE), pen, unit, box)
        return nodes


Front = tuple[int, float]  # the last stretch that shows, and the length of it that does


def _front(seen: list[tuple[float, float]], share: float) -> Front:
    """The share is of the way that lies in view."""
    left = share * math.fsum(last - first for first, last in seen)
    for number, (first, last) in enumerate(seen if share < 1 else ()):
        if left < last - first:
            return number, first + left
        left -= last - first
    return 1 << 30, math.inf


def _lines(stretches: list[Stretch], front: Front, box: Box) -> list[Path]:
    """What lies in the box, up to the front."""
    lines: list[list[tuple[float, float]]] = []
    is_joined = False
    for number, one in enumerate(stretches):
        first, last = one.within(box)
        last = min(last, front[1]) if number == front[0] else last
        if first < last:
            if is_joined and not first and len(lines[-1]) <= _JOINED:
                lines[-1].append(one.at(last))
            else:
                lines.append([one.at(first), one.at(last)])
        is_joined = first < last == one.length
    return [Path.polyline(np.array(line)) for line in lines]


def _heads(
    stretches: list[Stretch], seen: list[tuple[float, float]], front: Front, size: float
) -> Iterator[Path]:
    """In the middle of what shows of each. One grows with its stretch, so that none pops up."""
    for number, (one, (first, last)) in enumerate(zip(stretches, seen, strict=False)):
        middle = (first + last) / 2
        grown_by = min(2 * (last - first) / (size * _ROOM_FOR_HEAD) - 1, 1.0)
        if number == front[0]:
            grown_by = min(grown_by, (front[1] - middle) / size + 0.5)
        if grown_by > 0:
            dx, dy = (part * size * grown_by for part in one.way)
            yield Path.polygon(Affine(dx, -dy, dy, dx, *one.at(middle)).points(_HEAD_OUTLINE))


def _dashes(back: Stretch, share: float, pen: Pen, unit: float, box: Box) -> list[SceneNode]:
    first, last = back._replace(length=back.length + _OVERSHOOT * unit).within(box)
    if not first < last:
        return []
    dash = tuple(length * unit for length in _DASH)
    ends = back.at(first - first % (dash[0] + dash[1])), back.at(first + (last - first) * share)
    thin = replace(pen, width=pen.width * 0.8, dash=dash)
    return [PathNode(Path.polyline(np.array(ends)), None, thin, name="virtual", decoration=True)]
