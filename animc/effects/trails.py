"""Trails: the line that an object leaves behind it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from animc.bind.entity import BoundRecord, Entity
from animc.diagnostics import InputError
from animc.effects.trail_sampling import TRAVELLED, WHEN, TrailPath, TrailSteps, serials
from animc.evaluate.properties import Evaluator
from animc.expr.program import Program
from animc.expr.state import T
from animc.frame.context import FrameContext
from animc.layout.scene_layout import SceneLayout
from animc.scenegraph.display_list import Segments, TrailStroke
from animc.scenegraph.nodes import SceneNode, TrailNode
from animc.scenegraph.paints import dash_of
from animc.scenegraph.transform import Transform
from animc.schema.keys import NumberKey
from animc.schema.objects import ObjectSpec, TrailSpec
from animc.simulate.run import Run


def trail_of(entity: Entity) -> BoundRecord[TrailSpec]:
    trail = entity.part(ObjectSpec.trail)
    assert trail
    return trail


def seconds_of(entity: Entity, key: NumberKey) -> float:
    """The `length` or `every` of an object's trail; endless if it has none."""
    trail = trail_of(entity)
    if key not in trail.values:
        return math.inf
    if (seconds := trail.values[key].constant) is None:
        raise InputError(f'a trail\'s "{key}" must be the same for every copy', trail.spec.where(key))
    return seconds


def fades(entity: Entity) -> bool:
    trail = trail_of(entity).spec
    return trail.has(TrailSpec.length) if trail.fade is None else trail.fade


class TrailCopies(NamedTuple):
    """The copies whose trails show."""

    serial: np.ndarray  # ascending
    opacity: np.ndarray
    tail: np.ndarray  # the t at which the trail ends


@dataclass
class _Finished:
    """The segments of the first so many chunks, which stay as they are while the camera and the copies do."""

    chunks: int = 0
    segments: tuple[Segments, ...] = ()


class Trail:
    """It is drawn just before `host`, which is the object or a group around it."""

    def __init__(self, entity: Entity, host: Entity, run: Run, layout: SceneLayout) -> None:
        self.entity, self._host = entity, host
        trail = trail_of(entity)
        self._length, self._fades = seconds_of(entity, TrailSpec.length), fades(entity)
        dash = trail.values.get(TrailSpec.dash) or ()
        if any(node.copies for node in dash):
            raise InputError(
                'a trail\'s "dash" must be the same for every copy', trail.spec.where(TrailSpec.dash)
            )
        self._dash = Evaluator({"dash": dash})
        self._birth = Program([entity.graph.lift(entity.birth, entity.copies)])
        self._path = TrailPath(entity, run, layout, self._length, measured=bool(dash))
        self._boxes = np.empty((0, 5))  # around each chunk, and then its widest stroke

    def nodes(self, frame: FrameContext, transform: Transform) -> list[SceneNode]:
        state, path = frame.state, self._path
        opacities = self._opacities(frame, transform)
        rows = opacities.nonzero()[0]
        if not len(rows):
            return []
        serial, strongest = serials(self.entity, state), float(opacities.max())
        rows = rows[np.argsort(serial[rows], kind="stable")]
        births = self._birth(state)[0] + np.zeros(len(serial))
        now, stage = state[T], Transform.inside(transform.viewport, transform.screen)
        tails = births[rows] if self._length == math.inf else np.full(len(rows), now - self._length)
        copies = TrailCopies(serial[rows], opacities[rows] / strongest, tails)

        first, last = path.chunk_at(max(now - self._length, births.min())), path.chunk_at(now)
        path.forget_before(first)
        return self._drawn(frame, stage._replace(row=transform.row), copies, range(first, last), strongest)

    def _drawn(
        self,
        frame: FrameContext,
        stage: Transform,
        copies: TrailCopies,
        finished_chunks: range,
        opacity: float,
    ) -> list[SceneNode]:
        state, path, now = frame.state, self._path, frame.state[T]
        first, last = finished_chunks.start, finished_chunks.stop
        older: tuple[Segments, ...] = ()
        if self._length == math.inf and not self._fades:
            inputs = stage, copies.serial.tobytes(), copies.opacity.tobytes()
            finished = frame.memo.keep((self, stage.row), inputs, _Finished)
            if 0 < finished.chunks <= last:
                first, older = finished.chunks, finished.segments
            if chunks := self._in_sight(first, last, stage):
                older = (*older, self._segments(chunks, copies, stage, now))
            finished.chunks, finished.segments, first = last, older, last
        newest = self._segments([*self._in_sight(first, last, stage), path.latest(state)], copies, stage, now)
        stroke = TrailStroke((*older, newest), dash_of(self._dash(state)["dash"], stage.zoom), opacity)
        return [TrailNode(stroke, name="trail", decoration=True)]

    def _opacities(self, frame: FrameContext, transform: Transform) -> np.ndarray:
        """The opacity of each copy, with the groups up to the host; 0 outside the copy being drawn."""
        entity, state = self.entity, frame.state
        opacities = np.ones(len(serials(entity, state)))
        for outer in entity.outwards():
            opacity = frame.pose(outer).opacity
            if entity.copies and outer.copies and np.ndim(opacity):
                opacity = opacity[entity.copies.rows_in(outer.copies, state)]
            opacities *= opacity
            if outer is self._host:
                break
        if entity.copies and self._host.parent and (around := self._host.parent.copies):
            opacities *= entity.copies.rows_in(around, state) == transform.row
        return opacities

    def _in_sight(self, first: int, stop: int, stage: Transform) -> list[TrailSteps]:
        """The chunks from `first` up to `stop`, without the ones that a camera has left far behind."""
        if first or stop - first < 8:
            return [self._path.chunk(number) for number in range(first, stop)]
        if len(self._boxes) < stop:
            more = [_box(self._path.chunk(number)) for number in range(len(self._boxes), stop)]
            self._boxes = np.concatenate([self._boxes, more])
        left, top, right, bottom, width = self._boxes[:stop].T
        (x, y), (across, down) = stage.viewport[2:4], stage.viewport.scale
        margin = width + 4 / stage.zoom
        seen = (right > min(x) - margin / abs(across)) & (left < max(x) + margin / abs(across))
        seen &= (bottom > min(y) - margin / abs(down)) & (top < max(y) + margin / abs(down))
        return [self._path.chunk(number) for number in seen.nonzero()[0].tolist()]

    def _segments(
        self, chunks: list[TrailSteps], copies: TrailCopies, stage: Transform, now: float
    ) -> Segments:
        ends, style, alpha = self._shown(TrailSteps.joined(chunks), copies, now)
        with np.errstate(all="ignore"):
            x, y = stage.affine.points(ends[:2].T).T
        return Segments(x, y, alpha, ends[TRAVELLED] * stage.zoom, style[:3].T, style[4] * stage.zoom)

    @np.errstate(all="ignore")
    def _shown(self, steps: TrailSteps, copies: TrailCopies, now: float) -> tuple[np.ndarray, ...]:
        """Of the steps that show: the table of both their ends, their styles, and the alpha at both ends."""
        row = copies.serial.searchsorted(steps.serial).clip(max=len(copies.serial) - 1)
        kept = ((copies.serial[row] == steps.serial) & (steps.end[WHEN] > copies.tail[row])).nonzero()[0]
        (_, start, end, style), row = steps.only(kept), row[kept]
        tail = copies.tail[row]
        start += (end - start) * np.maximum((tail - start[WHEN]) / (end[WHEN] - start[WHEN]), 0.0)
        ends = np.stack([start, end], axis=1)
        alpha = np.clip(style[3], 0.0, 1.0) * copies.opacity[row] + np.zeros((2, 1))
        if self._fades:
            alpha *= np.clip((ends[WHEN] - tail) / np.maximum(now - tail, 1e-300), 0.0, 1.0)
        return ends, style, alpha


def _box(steps: TrailSteps) -> tuple[float, ...]:
    points = np.concatenate([steps.start[:2], steps.end[:2]], axis=1)
    low, high = points.min(axis=1, initial=math.inf), points.max(axis=1, initial=-math.inf)
    return *low, *high, steps.style[4].max(initial=0.0)
