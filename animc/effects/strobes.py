"""Strobe pictures: an object as it was at even intervals, as under a stroboscope."""

from __future__ import annotations

import math

import numpy as np

from animc import limits
from animc.bind.entity import Entity
from animc.effects.trails import fades, seconds_of, trail_of
from animc.expr.program import Program
from animc.expr.state import HISTORY, T
from animc.frame.context import FrameContext
from animc.frame.pose import scheduled
from animc.geometry.path import Affine
from animc.scenegraph.nodes import GroupNode, SceneNode
from animc.scenegraph.transform import Transform
from animc.schema.objects import TrailSpec
from animc.simulate.run import Run

_NOTHING = GroupNode(())
_EVERYWHERE = (-1e100, -1e100, 1e100, 1e100)


class Strobe:
    """Picture n shows the object at t = n * every, through the present camera."""

    def __init__(self, entity: Entity, run: Run) -> None:
        self.entity = entity
        self._outermost = [entity, *entity.groups_around()][-1]
        self._every, self._length = seconds_of(entity, TrailSpec.every), seconds_of(entity, TrailSpec.length)
        span, hint = trail_of(entity).spec.where(TrailSpec.every), 'make "every" longer'
        limits.require_within(run.last_t / self._every, limits.FRAMES, "strobe pictures", span, hint)
        # The pictures outlast a copy, but go with an object's `end` or `visible`.
        one = entity.graph.number(1)
        self._opacity = Program([one if entity.copies and entity.copies.dynamic else scheduled(entity, one)])
        self._reaches = np.empty((0, 5))  # of each picture: its middle, half its size in units, then in px

    def nodes(self, frame: FrameContext, transform: Transform) -> list[SceneNode]:
        opacity = float(np.max(self._opacity(frame.state)[0], initial=0.0))
        if not opacity > 0:
            return []
        stage = Transform.inside(transform.viewport, transform.screen, transform.row)
        count = math.floor(frame.state[T] / self._every + 1e-6) + 1
        if self._length < math.inf or fades(self.entity):
            return [
                GroupNode(self._latest(frame, stage, count), opacity=opacity, name="trail", decoration=True)
            ]

        def accumulated() -> SceneNode:
            return GroupNode(
                self._all(frame, stage, count),
                accumulates=True,
                opacity=opacity,
                name="trail",
                decoration=True,
            )

        return [frame.memo.keep((self, stage.row), (stage, count, opacity), accumulated)]

    def _all(self, frame: FrameContext, stage: Transform, count: int) -> tuple[SceneNode, ...]:
        pictures: list[SceneNode] = frame.memo.keep((self, stage.row, "pictures"), stage, list)
        if len(pictures) < count:
            fixed = self.entity.space.fixed
            seen = np.ones(count, bool) if fixed else self._in_sight(frame, stage, count)
            for number in range(len(pictures), count):
                pictures.append(self._picture(frame, stage, number) if seen[number] else _NOTHING)
        return tuple(pictures[:count])

    def _latest(self, frame: FrameContext, stage: Transform, count: int) -> tuple[SceneNode, ...]:
        now = frame.state[T]
        span = self._length if self._length < math.inf else now + self._every
        numbers = range(max(0, math.floor((now - span) / self._every + 1e-6) + 1), count)
        pictures: dict[int, SceneNode] = frame.memo.keep((self, stage.row, "pictures"), stage, dict)
        for number in pictures.keys() - numbers:
            del pictures[number]
        for number in numbers:
            if number not in pictures:
                pictures[number] = self._picture(frame, stage, number)
        slope = 1 / span if fades(self.entity) else 0.0
        return tuple(GroupNode((pictures[n],), opacity=1 - (now - n * self._every) * slope) for n in numbers)

    def _picture(self, frame: FrameContext, stage: Transform, number: int) -> SceneNode:
        state = frame.state[HISTORY].state(number * self._every, frame.state)
        return GroupNode(tuple(frame.strobe_frame(state, self.entity).nodes(self._outermost, stage)))

    def _in_sight(self, frame: FrameContext, stage: Transform, count: int) -> np.ndarray:
        """Which pictures the camera may see. Each may be sized in units or in px, so both are allowed for."""
        if self.entity.space.stage.copies or stage.space:
            return np.ones(count, bool)
        if len(self._reaches) < count:
            more = [self._reach(frame, number) for number in range(len(self._reaches), count)]
            self._reaches = np.concatenate([self._reaches, more])
        seen, viewport = np.ones(count, bool), stage.viewport
        for axis, (ends, scale) in enumerate(zip((viewport.x, viewport.y), viewport.scale, strict=True)):
            middle, units, px = self._reaches[:count, [axis, axis + 2, 4]].T
            margin = 2 * (units + (px + 4 / stage.zoom) / abs(scale))
            seen &= (middle + margin > min(ends)) & (middle - margin < max(ends))
        return seen

    def _reach(self, frame: FrameContext, number: int) -> tuple[float, ...]:
        """Measured through the camera of its own instant, so that it is the same in every frame."""
        t = number * self._every
        state = frame.run.at(t, frame.run.clock.time_of(t))
        spaces = [
            outer.inside for outer in self._outermost.outwards() if outer.inside and outer is not self.entity
        ]
        stage = Transform.inside(
            [frame.layout.enter(space, state) for space in reversed(spaces)][-1], Affine()
        )
        picture = GroupNode(tuple(frame.strobe_frame(state, self.entity).nodes(self._outermost, stage)))
        left, top, right, bottom = picture.ink_bounds() or _EVERYWHERE
        across, _, _, down, dx, dy = stage.affine
        px = max(right - left, bottom - top) / 2
        return (
            ((left + right) / 2 - dx) / across,
            ((top + bottom) / 2 - dy) / down,
            px / abs(across),
            px / abs(down),
            px,
        )
