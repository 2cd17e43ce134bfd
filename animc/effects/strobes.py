"""The pictures that an object leaves of itself, as under a stroboscope."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from animc import limits
from animc.bind.entity import Entity
from animc.bind.outlines import groups_around
from animc.effects.trails import fades, seconds_of
from animc.expr.program import Program
from animc.expr.state import HISTORY, State, T
from animc.frame.builder import faded
from animc.frame.visibility import scheduled
from animc.geometry.clipping import bounds, grown
from animc.geometry.path import Affine, Box
from animc.layout.extents import union
from animc.scenegraph.display_list import Accumulation, Group, Item, Shape, Sprite
from animc.scenegraph.transform import Transform

if TYPE_CHECKING:
    from animc.compose.composer import Composer, Moment

_EVERYWHERE = (-1e100, -1e100, 1e100, 1e100)


class Strobe:
    """Picture n shows the object at t = n * every, through the present camera."""

    def __init__(self, entity: Entity, host: Entity, composer: Composer) -> None:
        self._entity, self._composer = entity, composer
        self._outermost = [entity, *groups_around(entity)][-1]
        self._every, self._length = seconds_of(entity, "every"), seconds_of(entity, "length")
        span, hint = entity.spec.trail.where("every"), 'make "every" longer'
        limits.require_within(composer.run.last_t / self._every, limits.FRAMES, "strobe pictures", span, hint)
        # The pictures outlast a copy, but go with an object's `end` or `visible`.
        one = entity.graph.number(1)
        self._opacity = Program([one if entity.copies and entity.copies.dynamic else scheduled(entity, one)])
        self._recent: dict[int, tuple[Transform, dict[int, list[Item]]]] = {}  # by the row of a copied panel
        self._piles: dict[int, tuple[Transform, Accumulation]] = {}
        self._reaches = np.empty((0, 5))  # of each picture: its middle, half its size in units, then in px

    def draw(self, moment: Moment, place: Transform) -> list[Item]:
        state = moment.state
        opacity = float(np.max(self._opacity(state)[0], initial=0.0))
        if not opacity > 0:
            return []
        stage = Transform.inside(place.viewport, place.screen, place.row)
        count = math.floor(state[T] / self._every + 1e-6) + 1
        if self._length < math.inf or fades(self._entity):
            return faded(self._latest(state, stage, count), opacity)
        known, pile = self._piles.get(stage.row, (None, None))
        if pile is None or known != stage or pile.count != count:
            layer: Callable[[int], Sequence[Item]] = partial(self._picture, state, stage)
            if not self._entity.space.fixed:
                layer = partial(_if_seen, self._in_sight(stage, count), layer)
            pile = Accumulation((self, stage.row), stage, count, layer)
            self._piles[stage.row] = stage, pile
        return faded([pile], opacity)

    def _picture(self, present: State, stage: Transform, number: int) -> list[Item]:
        return self._composer.moment(
            present[HISTORY].state(number * self._every, present), self._entity
        ).draw(self._outermost, stage)

    def _latest(self, state: State, stage: Transform, count: int) -> list[Item]:
        now, span = state[T], self._length if self._length < math.inf else state[T] + self._every
        known, pictures = self._recent.get(stage.row, (None, {}))
        pictures = {
            number: pictures[number]
            if known == stage and number in pictures
            else self._picture(state, stage, number)
            for number in range(max(0, math.floor((now - span) / self._every + 1e-6) + 1), count)
        }
        self._recent[stage.row] = stage, pictures
        slope = 1 / span if fades(self._entity) else 0.0
        return [
            item
            for number, items in pictures.items()
            for item in faded(items, 1 - (now - number * self._every) * slope)
        ]

    def _in_sight(self, stage: Transform, count: int) -> np.ndarray:
        """Which pictures the camera may see. Each may be sized in units or in px, so both are allowed for."""
        if self._entity.space.stage.copies:
            return np.ones(count, bool)
        if len(self._reaches) < count:
            more = [self._reach(number) for number in range(len(self._reaches), count)]
            self._reaches = np.concatenate([self._reaches, more])
        seen, viewport = np.ones(count, bool), stage.viewport
        for axis, (ends, scale) in enumerate(zip((viewport.x, viewport.y), viewport.scale, strict=True)):
            middle, units, px = self._reaches[:count, [axis, axis + 2, 4]].T
            margin = 2 * (units + (px + 4 / stage.zoom) / abs(scale))
            seen &= (middle + margin > min(ends)) & (middle - margin < max(ends))
        return seen

    def _reach(self, number: int) -> tuple[float, ...]:
        """Measured through the camera of its own instant, so that it is the same in every frame."""
        composer, t = self._composer, number * self._every
        state = composer.run.at(t, composer.run.clock.time_of(t))
        spaces = [
            outer.inside for outer in self._outermost.outwards() if outer.inside and outer is not self._entity
        ]
        stage = Transform.inside(
            [composer.layout.enter(space, state) for space in reversed(spaces)][-1], Affine()
        )
        left, top, right, bottom = _bounds(composer.moment(state, self._entity).draw(self._outermost, stage))
        across, _, _, down, dx, dy = stage.affine
        px = max(right - left, bottom - top) / 2
        return (
            ((left + right) / 2 - dx) / across,
            ((top + bottom) / 2 - dy) / down,
            px / abs(across),
            px / abs(down),
            px,
        )


def _if_seen(seen: np.ndarray, layer: Callable[[int], Sequence[Item]], number: int) -> Sequence[Item]:
    return layer(number) if seen[number] else ()


def _bounds(items: Iterable[Item]) -> Box:
    boxes = []
    for item in items:
        if isinstance(item, Shape):
            boxes.append(grown(item.path.bounds() or _EVERYWHERE, 2 * item.pen.width if item.pen else 0.0))
        elif isinstance(item, Sprite):
            height, width = item.bitmap.pixels.shape[:2]
            boxes.append(
                bounds(item.placement.points(np.array([(0, 0), (width, 0), (0, height), (width, height)])))
            )
        else:
            boxes.append(_bounds(item.items) if isinstance(item, Group) else _EVERYWHERE)
    return union(*boxes) if boxes else _EVERYWHERE
