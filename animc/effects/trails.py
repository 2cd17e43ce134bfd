"""The line that an object leaves behind it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc.bind.entity import Entity
from animc.diagnostics import InputError
from animc.effects.trail_sampling import WHEN, TrailPath, TrailSteps, serials
from animc.evaluate.properties import Evaluator
from animc.expr.program import Program
from animc.expr.state import T
from animc.scenegraph.display_list import Item, Segments, TrailStroke
from animc.scenegraph.paints import dash_of
from animc.scenegraph.transform import Transform

if TYPE_CHECKING:
    from animc.compose.composer import Composer, Moment


def seconds_of(entity: Entity, key: str) -> float:
    """The `length` or `every` of an object's trail; endless if it has none."""
    trail = entity.parts["trail"][0]
    if key not in trail.values:
        return math.inf
    if trail.values[key].constant is None:
        raise InputError(f'a trail\'s "{key}" must be the same for every copy', trail.spec.where(key))
    return trail.values[key].constant


def fades(entity: Entity) -> bool:
    trail = entity.spec.trail
    return trail.has("length") if trail.fade is None else trail.fade


class _Copies(NamedTuple):
    """Those whose trails show."""

    serial: np.ndarray  # ascending
    opacity: np.ndarray
    tail: np.ndarray  # the t at which the trail ends


class _Settled(NamedTuple):
    """Streaks that stay as they are while the camera and the copies do."""

    looks: object
    chunks: int
    streaks: tuple[Segments, ...]


class Trail:
    """It is drawn just before `host`, which is the object or a group around it."""

    def __init__(self, entity: Entity, host: Entity, composer: Composer) -> None:
        self._entity, self._host = entity, host
        trail = entity.parts["trail"][0]
        self._length, self._fades = seconds_of(entity, "length"), fades(entity)
        dash = trail.values.get("dash", ())
        if any(node.copies for node in dash):
            raise InputError('a trail\'s "dash" must be the same for every copy', trail.spec.where("dash"))
        self._dash = Evaluator({"dash": dash})
        self._birth = Program([entity.graph.lift(entity.birth, entity.copies)])
        self._track = TrailPath(entity, composer.run, composer.layout, self._length, measured=bool(dash))
        self._boxes = np.empty((0, 5))  # around each chunk, and then its widest stroke
        self._settled: dict[int, _Settled] = {}  # by the row of the copy around the host

    def draw(self, moment: Moment, place: Transform) -> list[Item]:
        state, track = moment.state, self._track
        opacities = self._opacities(moment, place)
        rows = opacities.nonzero()[0]
        if not len(rows):
            return []
        serial, strongest = serials(self._entity, state), float(opacities.max())
        rows = rows[np.argsort(serial[rows], kind="stable")]
        births = self._birth(state)[0] + np.zeros(len(serial))
        now, stage = state[T], Transform.inside(place.viewport, place.screen)
        tails = births[rows] if self._length == math.inf else np.full(len(rows), now - self._length)
        copies = _Copies(serial[rows], opacities[rows] / strongest, tails)

        first, last = track.chunk_at(max(now - self._length, births.min())), track.chunk_at(now)
        track.forget_before(first)
        settled: tuple[Segments, ...] = ()
        if self._length == math.inf and not self._fades:
            looks = stage, copies.serial.tobytes(), copies.opacity.tobytes()
            known = self._settled.get(place.row)
            if known and known.looks == looks and known.chunks <= last:
                first, settled = known.chunks, known.streaks
            if chunks := self._in_sight(first, last, stage):
                settled = (*settled, self._streaks(chunks, copies, stage, now))
            self._settled[place.row], first = _Settled(looks, last, settled), last
        fresh = self._streaks([*self._in_sight(first, last, stage), track.latest(state)], copies, stage, now)
        return [TrailStroke(settled, fresh, dash_of(self._dash(state)["dash"], stage.zoom), strongest)]

    def _opacities(self, moment: Moment, place: Transform) -> np.ndarray:
        """That of each copy, with the groups up to the host; 0 outside the copy being drawn."""
        entity, state = self._entity, moment.state
        opacities = np.ones(len(serials(entity, state)))
        for outer in entity.outwards():
            opacity = moment.pose(outer).opacity
            if entity.copies and outer.copies and np.ndim(opacity):
                opacity = opacity[entity.copies.rows_in(outer.copies, state)]
            opacities *= opacity
            if outer is self._host:
                break
        if entity.copies and self._host.parent and (around := self._host.parent.copies):
            opacities *= entity.copies.rows_in(around, state) == place.row
        return opacities

    def _in_sight(self, first: int, stop: int, stage: Transform) -> list[TrailSteps]:
        """Those chunks, without the ones that a camera has left far behind."""
        if first or stop - first < 8:
            return [self._track.chunk(number) for number in range(first, stop)]
        if len(self._boxes) < stop:
            more = [_box(self._track.chunk(number)) for number in range(len(self._boxes), stop)]
            self._boxes = np.concatenate([self._boxes, more])
        left, top, right, bottom, width = self._boxes[:stop].T
        (x, y), (across, down) = stage.viewport[2:4], stage.viewport.scale
        margin = width + 4 / stage.zoom
        seen = (right > min(x) - margin / abs(across)) & (left < max(x) + margin / abs(across))
        seen &= (bottom > min(y) - margin / abs(down)) & (top < max(y) + margin / abs(down))
        return [self._track.chunk(number) for number in seen.nonzero()[0].tolist()]

    @np.errstate(all="ignore")
    def _streaks(self, chunks: list[TrailSteps], copies: _Copies, stage: Transform, now: float) -> Segments:
        steps = TrailSteps.joined(chunks)
        row = copies.serial.searchsorted(steps.serial).clip(max=len(copies.serial) - 1)
        kept = ((copies.serial[row] == steps.serial) & (steps.end[WHEN] > copies.tail[row])).nonzero()[0]
        (_, start, end, look), row = steps.only(kept), row[kept]
        tail = copies.tail[row]
        start += (end - start) * np.maximum((tail - start[WHEN]) / (end[WHEN] - start[WHEN]), 0.0)
        ends = np.stack([start, end], axis=1)
        alpha = np.clip(look[3], 0.0, 1.0) * copies.opacity[row] + np.zeros((2, 1))
        if self._fades:
            alpha *= np.clip((ends[WHEN] - tail) / np.maximum(now - tail, 1e-300), 0.0, 1.0)
        x, y = stage.affine.points(ends[:2].T).T
        return Segments(x, y, alpha, ends[3] * stage.zoom, look[:3].T, look[4] * stage.zoom)


def _box(steps: TrailSteps) -> tuple[float, ...]:
    points = np.concatenate([steps.start[:2], steps.end[:2]], axis=1)
    low, high = points.min(axis=1, initial=math.inf), points.max(axis=1, initial=-math.inf)
    return *low, *high, steps.look[4].max(initial=0.0)
