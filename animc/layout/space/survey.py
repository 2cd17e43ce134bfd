"""Where the objects of a view with `z` go during the whole run, as a few outermost balls for each."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np

from animc.bind.entity import Entity, Space
from animc.bind.formulas.space_places import extents_of, in_stage, magnification
from animc.evaluate.field_sampler import FieldSampler
from animc.evaluate.history import History
from animc.evaluate.properties import is_changing
from animc.evaluate.value_ranges import video_states
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import State
from animc.geometry.boxes import FARTHEST_DATA
from animc.layout.auto_view_extents import shown_formula
from animc.layout.pinned_text import objects_in
from animc.layout.text_size import label_size, text_size
from animc.scenegraph.viewport import Range, Size
from animc.schema.objects import AreaKeys, ObjectSpec
from animc.schema.space.keys import SpaceExtent

_SAMPLES = (1, 257, 41, 9)  # along each sample name, by how many there are
_INSTANTS, _MOST_COPIES = 33, 8  # at which a curve or a surface is sampled, and of how many copies
_ROUGH_INSTANTS = 256
_MOST_ROWS = 20_000  # that are kept before the inner ones are dropped
_NO_BALLS = np.empty((0, 4))
_LATTICE = np.array([way for way in itertools.product(range(-2, 3), repeat=3) if 2 in map(abs, way)], float)


class Whereabouts(NamedTuple):
    balls: np.ndarray  # rows of x, y, z and a radius in units of x
    words: Size  # design px that its text or label may take at each side


def outermost(balls: np.ndarray) -> np.ndarray:
    """Those that are furthest in any of many directions, with or without their radius."""
    balls = balls[(np.abs(balls) < FARTHEST_DATA).all(axis=1)]
    if len(balls) <= len(_LATTICE):
        return balls
    spans = np.ptp(balls[:, :3], axis=0)
    (x, y, z), radius = (balls[:, :3] / np.where(spans > 0, spans, 1.0)).T, balls[:, 3:]
    rows = [(x * a + y * b + z * c).argmax() for a, b, c in _LATTICE.tolist()]
    rows += [*(balls[:, :3] + radius).argmax(axis=0), *(balls[:, :3] - radius).argmin(axis=0)]
    return balls[np.unique(rows)]


def _ball(entity: Entity, extent: SpaceExtent) -> list[Node]:
    factors = map(magnification, (entity, *entity.groups_around()))
    return [
        *in_stage(entity, extent.point),
        reduce(Node.__mul__, factors, extent.radius or entity.graph.number(0)),
    ]


class _Moving:
    """The extents of one object that read no sample names."""

    def __init__(self, entity: Entity, extents: list[SpaceExtent]) -> None:
        self.entity = entity
        nodes = [shown_formula(entity), *(node for extent in extents for node in _ball(entity, extent))]
        self.program = Program([entity.graph.lift(node, entity.copies) for node in nodes])
        self.varies = is_changing(entity, nodes) or bool(entity.copies and entity.copies.dynamic)
        self._numbers: list[float] = []
        self._tables: list[np.ndarray] = []
        self._rows = 0

    def observe(self, state: State) -> None:
        copies = self.entity.copies
        if copies is None:
            shown, *numbers = self.program(state)
            self._numbers += numbers if shown else ()
            self._rows += len(numbers) // 4
        elif count := copies.size(state):
            shown, *columns = (np.broadcast_to(column, count) for column in self.program(state))
            rows = shown.nonzero()[0]
            if len(rows) > 64:  # the furthest along each axis, and a few of the rest
                own = columns if len(rows) == count else [column[rows] for column in columns]
                ends = [
                    find(column) for column in own if column.strides[0] for find in (np.argmin, np.argmax)
                ]
                rows = rows[[*ends, *range(0, len(rows), len(rows) // 24)]]
            table = np.stack([column[rows] for column in columns], axis=1).reshape(-1, 4)
            self._tables.append(table)
            self._rows += len(table)
        if self._rows > _MOST_ROWS:
            self.balls()

    def balls(self) -> np.ndarray:
        kept = outermost(np.concatenate([np.reshape(self._numbers, (-1, 4)), *self._tables]))
        self._numbers, self._tables, self._rows = [], [kept], 0
        return kept


class _Sampled:
    """A curve or a surface."""

    def __init__(self, entity: Entity, extent: SpaceExtent) -> None:
        self.entity, self._ranges = entity, extent.ranges
        self.follows_view = None in extent.ranges.values()
        ball = _ball(entity, extent)
        outer = [shown_formula(entity), *(end for ends in extent.ranges.values() for end in ends or ())]
        self.nodes = [*outer, *ball]
        self._outer = Program([entity.graph.lift(node, entity.copies) for node in outer])
        self._sampler = FieldSampler(entity, ball)
        self.varies = is_changing(entity, self.nodes) or bool(entity.copies and entity.copies.dynamic)

    def balls(self, state: State, view: dict[str, Range]) -> list[np.ndarray]:
        count = self.entity.copies.size(state) if self.entity.copies else 1
        shown, *ends = (np.broadcast_to(column, count) for column in self._outer(state))
        rows = shown.nonzero()[0].tolist()
        found = []
        for row in dict.fromkeys([*rows[:: len(rows) // _MOST_COPIES + 1], *rows[-1:]]):
            own = iter(float(end[row]) for end in ends)
            ranges = {
                name: (next(own), next(own)) if pair else view[name] for name, pair in self._ranges.items()
            }
            found.append(self._without_poles(state, row, ranges))
        return found

    @np.errstate(all="ignore")
    def _at(self, state: State, row: int, ranges: dict[str, Range], count: int) -> tuple[np.ndarray, Any]:
        lines = (low + (high - low) * np.arange(count) / (count - 1) for low, high in ranges.values())
        names = {name: grid.ravel() for name, grid in zip(ranges, np.meshgrid(*lines), strict=True)}
        unread = dict.fromkeys(self.entity.sample_slots, np.zeros(count ** len(ranges)))
        balls = self._sampler(state, row, **unread | names).T
        finite = (np.abs(balls) < FARTHEST_DATA).all(axis=1)
        return balls[finite], {name: column[finite] for name, column in names.items()}

    def _without_poles(self, state: State, row: int, ranges: dict[str, Range]) -> np.ndarray:
        """Looked at ever more closely, a peak settles and a pole keeps growing."""
        count = _SAMPLES[len(ranges)]
        balls, names = self._at(state, row, ranges, count)
        keep = np.ones(len(balls), bool)
        for axis, sign in itertools.product(range(3), (-1, 1)) if len(balls) > 2 else ():
            reach = sign * balls[:, axis]
            ranked = np.sort(reach)
            usual, middle = ranked[len(ranked) * 49 // 50], ranked[len(ranked) // 2]
            if ranked[-1] - middle <= 2 * (usual - middle):
                continue
            near, places, share, heights = balls, names, 1 / (count - 1), []
            for _ in range(4):
                best = (sign * near[:, axis]).argmax()
                around = {
                    name: tuple(
                        np.clip(
                            places[name][best] + share * (b - a) * np.array([-1, 1]), min(a, b), max(a, b)
                        )
                    )
                    for name, (a, b) in ranges.items()
                }
                (near, places), share = self._at(state, row, around, 17), share / 8
                if not len(near):
                    break
                heights.append(float((sign * near[:, axis]).max()) - middle)
            if heights and (heights[-1] > 4 * heights[0] or heights[0] > 1e9 * (ranked[-2] - middle) > 0):
                keep &= reach <= usual
        return outermost(balls[keep])


def _words(entity: Entity) -> Size:
    width, height = (
        label_size(entity) if entity.spec.label_side or ObjectSpec.label in entity.values else (0, 0)
    )
    if entity.spec.faces_viewer and entity.spec.text_extent(entity.values):
        across, down = text_size(entity, None)
        shares = [max(share, 1 - share) for share in entity.spec.anchor_shares]
        return width + across * shares[0], height + down * shares[1]
    return width, height


class SpaceSurvey:
    """`without_px` takes a px as nearly 0, since its length depends on what is found here."""

    def __init__(self, space: Space, history: History, without_px: Callable[[State], State]) -> None:
        self._history, self._without_px = history, without_px
        self._moving, self._sampled = list[_Moving](), list[_Sampled]()
        reads_bbox = space.stage.binding.reads_bbox
        drawn = [
            one for one in objects_in(space.stage) if one.space is space and not one.spec.has(AreaKeys.area)
        ]
        self.is_filled = any(one.spec.samples and not one.spec.fits_view for one in drawn)  # as by a field
        for entity in (one for one in drawn if one.spec.fits_view and not one.target_keys()):
            extents = extents_of(entity)
            sampled = (_Sampled(entity, extent) for extent in extents if extent.ranges)
            self._sampled += [one for one in sampled if not reads_bbox(one.nodes)]
            if plain := [extent for extent in extents if not extent.ranges]:
                moving = _Moving(entity, plain)
                self._moving += [] if reads_bbox(moving.program.outputs) else [moving]
        self._varying = [one for one in self._moving if one.varies]
        run, time = history.run, space.stage.graph.time.data
        timed = any(time in node.reads for one in self._varying for node in one.program.outputs)
        # Where the two clocks differ, what follows the video's can be anywhere at one t.
        self._by_video = timed and bool(
            run.plan.scene.spec.has_clock or run.record.pauses or run.record.stop < math.inf
        )
        # With all ranges written, it only decides how closely the picture is framed, so a few looks will do.
        self._is_rough = all(map(space.written_range, range(3)))
        if self._varying and not (self._by_video or self._is_rough):
            history.subscribe(self._observe, timed)

    def _observe(self, state: State, objects: list[_Moving] | None = None) -> None:
        state = self._without_px(state)
        for one in self._varying if objects is None else objects:
            one.observe(state)

    @cached_property
    def bounded(self) -> list[Whereabouts]:
        """Of all that has a size of its own."""
        history = self._history
        if not self._is_rough:
            history.replay()
        if self._varying and (self._by_video or self._is_rough):
            for state in video_states(history.run, 60, _ROUGH_INSTANTS if self._is_rough else 8192):
                self._observe(state)
        self._observe(history.run.shown_at(0.0), self._moving)
        own = self._of_samples([one for one in self._sampled if not one.follows_view], {})
        return [*(Whereabouts(one.balls(), _words(one.entity)) for one in self._moving), *own]

    def graphs(self, x: Range, y: Range) -> list[Whereabouts]:
        """Of what reaches as far as the view does."""
        return self._of_samples([one for one in self._sampled if one.follows_view], {"x": x, "y": y})

    def _of_samples(self, objects: list[_Sampled], view: dict[str, Range]) -> list[Whereabouts]:
        found = {one: [_NO_BALLS] for one in objects}
        for place, state in enumerate(video_states(self._history.run, 1e3, _INSTANTS) if objects else ()):
            state = self._without_px(state)
            for one in objects:
                found[one] += one.balls(state, view) if one.varies or not place else []
            if not any(one.varies for one in objects):
                break
        return [Whereabouts(outermost(np.concatenate(found[one])), _words(one.entity)) for one in objects]
