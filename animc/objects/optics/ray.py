"""The `ray` object."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from animc.bind.entity import Entity
from animc.bind.optics.rays import BoundRay, Launch
from animc.evaluate.properties import of_rows
from animc.expr.program import Program
from animc.frame.builder import BuildContext, ReadingBuilder
from animc.frame.context import FrameContext
from animc.geometry.clipping import grown
from animc.geometry.optics.tracer import Way
from animc.geometry.path import Affine, Box, Path, Vector
from animc.objects.optics.fans import WAVELENGTHS, fan_nodes, shared_stretches, spectrum_of
from animc.objects.optics.stretches import RayStretch, backwards, stretches_of
from animc.portable_math import atan2
from animc.scenegraph.display_list import Instances, Pen, Prototype
from animc.scenegraph.nodes import Extent, InstancesNode, PathNode, SceneNode
from animc.scenegraph.paints import GradientValue, rgba
from animc.scenegraph.transform import Transform
from animc.schema.keys import Properties
from animc.schema.optics.keys import RaySpec

_HEAD, _DASH, _OVERSHOOT = 8.0, (9.0, 7.0), 10.0  # px at 720p; a head also grows with the pen
_HEAD_OUTLINE = Path.polygon(np.array([(0.5, 0.0), (-0.5, 0.36), (-0.3, 0.0), (-0.5, -0.36)]), simple=True)
_PROTOTYPES = Prototype(Path.polyline(np.array([(0.0, 0.0), (1.0, 0.0)]))), Prototype(_HEAD_OUTLINE)
_BUNDLE = 8  # copies, from which they are drawn as instances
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

    def crowd(self, frame: FrameContext, outer: Transform, rows: slice) -> list[SceneNode] | None:
        """A bundle of plain rays is one table of lines and heads."""
        pose, spec = frame.pose(self.entity), self.spec
        is_plain = not (spec.is_white or spec.has(RaySpec.scale) or RaySpec.dash in pose.props)
        if not is_plain or rows.stop - rows.start < _BUNDLE or np.any(pose.props[RaySpec.virtual]):
            return None
        traced = self._traced(frame)
        copies = [
            (pose.of_copy(n), of_rows(pose.opacity, n), traced[n]) for n in range(rows.start, rows.stop)
        ]
        return frame.memo.get((self, "bundle", outer.row), self._bundle, outer, copies)

    def _bundle(
        self, outer: Transform, copies: list[tuple[Properties, float, tuple[Launch, Way] | None]]
    ) -> list[SceneNode] | None:
        table, window, spec = list[tuple[float, ...]](), outer.window, self.spec
        for props, opacity, reading in copies:
            stroke, width = props[RaySpec.stroke], props[RaySpec.stroke_width] * outer.zoom
            if isinstance(stroke, GradientValue) or (spec.arrows and 0 < opacity < 1):
                return None  # a faded head would show the line beneath it
            if not (reading and opacity > 0 and width > 0):
                continue
            stretches = stretches_of(reading[1], outer.affine.after(reading[0].outer.inverse()))
            seen, color = [one.within(window) for one in stretches], rgba(stroke)
            front = _front(seen, outer.reveal * min(max(props[RaySpec.reveal], 0.0), 1.0))
            drawn = stretches[: front[0] + 1]
            for one, first, last in _parts(drawn, front, grown(window, width)):
                table.append((0, *one.at(first), last - first, *one.way, opacity, width, *color))
            for at, way, size in (
                _heads(drawn, seen, front, self._head(width, outer.zoom)) if spec.arrows else ()
            ):
                table.append((1, *at, size, *way, opacity, 0.0, *color))
        return [InstancesNode(_instances(np.array(table)), name=self.entity.id or "")] if table else []

    def _head(self, width: float, zoom: float) -> float:
        return _HEAD * self.theme.unit * zoom + 2.8 * width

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
            ways = spectrum_of(launch)
            plain = shared_stretches([stretches_of(one, affine) for one in ways.values()])
            nodes += fan_nodes(ways, affine, plain, front, pen.width, box)
        drawn = stretches[: min(plain, front[0] + 1)]
        for line in _lines(drawn, front, box):
            nodes.append(PathNode(line, None, pen, extent=Extent(line.points.clip(window[:2], window[2:]))))
        unit = self.theme.unit * zoom
        heads = [
            _HEAD_OUTLINE.transformed(Affine(dx * size, -dy * size, dy * size, dx * size, *at))
            for at, (dx, dy), size in _heads(drawn, seen, front, self._head(pen.width, zoom))
            if self.spec.arrows
        ]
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


def _parts(stretches: list[RayStretch], front: Front, box: Box) -> Iterator[tuple[RayStretch, float, float]]:
    """Those that show in the box up to the front, each with from where to where."""
    for number, one in enumerate(stretches):
        first, last = one.within(box)
        if first < (last := min(last, front[1]) if number == front[0] else last):
            yield one, first, last


def _lines(stretches: list[RayStretch], front: Front, box: Box) -> list[Path]:
    lines: list[list[Vector]] = []
    is_joined = False
    for one, first, last in _parts(stretches, front, box):
        if is_joined and not first and len(lines[-1]) <= _JOINED:
            lines[-1].append(one.at(last))
        else:
            lines.append([one.at(first), one.at(last)])
        is_joined = last == one.length
    return [Path.polyline(np.array(line)) for line in lines]


def _instances(table: np.ndarray) -> Instances:
    kind, x, y, size, dx, dy, opacity, width = table[:, :8].T
    color, is_head = table[:, 8:], kind[:, None]
    paints = color * is_head, color * (1 - is_head)
    return Instances(_PROTOTYPES, kind.astype(np.intp), x, y, size, atan2(dy, dx), opacity, *paints, width)


def _heads(
    stretches: list[RayStretch], seen: list[tuple[float, float]], front: Front, size: float
) -> Iterator[tuple[Vector, Vector, float]]:
    """Place, way and size of each. It grows with what shows of its stretch, so that none pops up."""
    for number, (one, (first, last)) in enumerate(zip(stretches, seen, strict=False)):
        middle = (first + last) / 2
        grown_by = min(2 * (last - first) / (size * _ROOM_FOR_HEAD) - 1, 1.0)
        if number == front[0]:
            grown_by = min(grown_by, (front[1] - middle) / size + 0.5)
        if grown_by > 0:
            yield one.at(middle), one.way, size * grown_by


def _dashes(back: RayStretch, share: float, pen: Pen, unit: float, box: Box) -> list[SceneNode]:
    first, last = back._replace(length=back.length + _OVERSHOOT * unit).within(box)
    if not first < last:
        return []
    dash = tuple(length * unit for length in _DASH)
    ends = back.at(first - first % (dash[0] + dash[1])), back.at(first + (last - first) * share)
    thin = replace(pen, width=pen.width * 0.8, dash=dash)
    return [PathNode(Path.polyline(np.array(ends)), None, thin, name="virtual", decoration=True)]
