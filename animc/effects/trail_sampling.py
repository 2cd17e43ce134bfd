"""Samples the path of an object and its copies, as straight steps in the coordinates of their stage.

Positions are sampled at instants that follow from the scene alone, and processed a chunk at a time,
so the steps up to some t are the same whichever frames came before.
"""

from __future__ import annotations

import math
from functools import reduce
from typing import NamedTuple, cast

import numpy as np

from animc.bind.entity import Entity
from animc.bind.group_matrices import through_matrix
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import State, T, is_within
from animc.expr.values import Color, GradientNodes, color_of, rotated
from animc.geometry.ragged import distinct
from animc.layout.scene_layout import SceneLayout
from animc.schema.objects import ObjectSpec, TrailSpec
from animc.simulate.run import Run

_RATE = 120  # samples in a second of video
_RATE_IN_SPACE = 240  # where orbits wind quickly, and are looked at for long
_SPARSEST_RATE = 24  # unless memory demands less
_QUICK_STEPS = 30_000  # on screen at once; beyond it samples are spread out, down to the sparsest rate
_MOST_STEPS = 400_000
_LONGEST_HOP = 48.0  # px; a sudden move that is shorter is a step of a walk, and is joined
_STRAY, _STRAY_OF_MANY = 0.04, 0.12  # px by which merged steps may leave the way
_SAME_STYLE = np.array([[3.0], [3.0], [3.0], [0.01], [0.02]])  # and by which their styles may differ
_MANY = 16  # copies

# The rows of a table of samples. X_PX and Y_PX are the px in a unit of the view at that instant.
X, Y, WHEN, BIRTH, FIRINGS, X_PX, Y_PX = range(7)
STYLE = slice(7, 12)
Z, Z_PX = 12, 13  # only in space
TRAVELLED = 3  # the row of a step's end that holds the px travelled
STEP_PLACES = [X, Y, 4]  # the rows of a step's end that hold x, y and z


class TrailSteps(NamedTuple):
    """One column for each step. Those of one copy are together, and in order."""

    serial: np.ndarray  # of its copy
    start: np.ndarray  # rows of x, y, t and the px travelled; in space then z
    end: np.ndarray
    style: np.ndarray  # rows of r, g, b, alpha and width

    def only(self, columns: np.ndarray) -> TrailSteps:
        return TrailSteps(*(table.take(columns, axis=-1) for table in self))

    @staticmethod
    def joined(parts: list[TrailSteps]) -> TrailSteps:
        return TrailSteps(*(np.concatenate(tables, axis=-1) for tables in zip(*parts, strict=True)))


class _Sample(NamedTuple):
    serial: np.ndarray
    table: np.ndarray


class _Distances(NamedTuple):
    """How many px each copy has travelled, which places its dashes."""

    serial: np.ndarray  # ascending
    travelled: np.ndarray


_ALONE = np.zeros(1, np.uint64)
_AT_START = _Distances(_ALONE, np.zeros(1))


def serials(entity: Entity, state: State) -> np.ndarray:
    return state[entity.copies.roster.index].serial if entity.copies else _ALONE


class TrailPath:
    """`length` is the most seconds of it that are ever wanted. `measured` fills in the px travelled."""

    def __init__(self, entity: Entity, run: Run, layout: SceneLayout, length: float, measured: bool) -> None:
        self._entity, self._run, self._layout, self._measured = entity, run, layout, measured
        point = _traced_point(entity)
        nodes = [
            *point[:2],
            entity.graph.t,
            entity.birth,
            _firings(entity, point),
            *_style(entity),
            *point[2:],
        ]
        self._program = Program([entity.graph.lift(node, entity.copies) for node in nodes])
        self._reads_time = any(entity.graph.time.data in node.reads for node in nodes)
        self._spaces = [outer.inside for outer in entity.outwards() if outer.inside and outer is not entity]
        self._scale: tuple[float, ...] | None = None
        self._keeps_scale = all(space.fixed for space in self._spaces)
        if entity.space.has_depth:  # a camera that turns keeps its scale
            ranges = [node for axis in range(3) for node in entity.space.written_range(axis) or ()]
            reads_px = any(not node.reads.isdisjoint(entity.space.px_slots) for node in nodes)
            self._keeps_scale = not (reads_px or any(node.varies for node in ranges))
        population = max(len(serials(entity, state)) for state in run.record.checkpoints)
        self._interval = self._choose_interval(population, length)
        self._times = np.arange(int(run.last_t / self._interval) + 2) * self._interval
        if population < _MANY and run.record.instants:  # a bounce is a corner
            instants = np.array(run.record.instants)
            off_grid = np.abs(instants / self._interval - np.rint(instants / self._interval)) > 1e-6
            self._times = np.sort(np.append(self._times, distinct(instants[off_grid])))
        self._size = 32 if population < _MANY else 8  # steps in a chunk
        self._stray = _STRAY if population < _MANY else _STRAY_OF_MANY
        self._samples: dict[int, _Sample] = {}
        self._chunks: dict[int, TrailSteps] = {}
        self._distances = [_AT_START]  # at the start of each chunk

    def _choose_interval(self, population: int, length: float) -> float:
        """A multiple or a whole fraction of dt."""
        run, entity = self._run, self._entity
        dt, duration = float(run.dt), float(run.plan.settings.duration)
        duration = math.fsum(end - start for start, end in run.clock.busy_times) or duration
        pace = run.last_t / duration if run.last_t > 0 else 1.0
        oldest = run.last_t
        if entity.birth.op != "constant":
            ages = (state[T] - state[entity.birth.data.index] for state in run.record.checkpoints)
            oldest = max(float(age.max(initial=0.0)) for age in ages) + run.record.stride * dt
        seconds = population * min(length, oldest)
        wanted = pace / (_RATE_IN_SPACE if entity.space.has_depth else _RATE)
        if all(slot.index < 2 for node in self._program.outputs[:2] for slot in node.reads):
            wanted /= 2  # a formula of time may be far quicker than anything that dt resolves
        wanted = max(wanted, min(seconds / _QUICK_STEPS, pace / _SPARSEST_RATE), seconds / _MOST_STEPS)
        return dt / round(dt / wanted) if wanted < dt else dt * round(wanted / dt)

    def chunk_at(self, t: float) -> int:
        return self._last_sample(t) // self._size

    def _last_sample(self, t: float) -> int:
        return max(int(self._times.searchsorted(t + 1e-6 * self._interval, side="right")) - 1, 0)

    def chunk(self, number: int) -> TrailSteps:
        if number not in self._chunks:
            self._chunks[number] = _merged(*self._steps(number, (number + 1) * self._size), self._stray)
        return self._chunks[number]

    def forget_before(self, number: int) -> None:
        if number:
            self._chunks = {kept: steps for kept, steps in self._chunks.items() if kept >= number}

    def latest(self, state: State) -> TrailSteps:
        """The steps from the start of the present chunk to the present."""
        t, last = state[T], self._last_sample(state[T])
        between = t - self._times[last] > 1e-6 * self._interval
        head = self._sample(t, None if self._reads_time else state) if between else None
        return self._steps(last // self._size, last, head)[0]

    def _sample(self, t: float, state: State | None = None) -> _Sample:
        state = (
            state[:] if state else self._run.at(t, self._run.clock.time_of(t) if self._reads_time else None)
        )
        scale = self._scale
        if scale is None:
            # A scale that is kept is that of the start, whichever frame comes first.
            seen = self._run.shown_at(0.0)[:] if self._keeps_scale and self._entity.space.has_depth else state
            views = [self._layout.enter(space, seen, with_camera=False) for space in reversed(self._spaces)]
            scale = views[-1].scales
            self._scale = scale if self._keeps_scale else None
        values = self._program(state)
        values = (*values[:X_PX], *scale[:2], *values[X_PX:], *scale[2:])
        serial = serials(self._entity, state)
        if self._entity.copies is None:
            return _Sample(serial, np.array(values, float)[:, None])
        table = np.empty((len(values), len(serial)))
        for row, value in zip(table, values, strict=True):
            row[:] = value
        return _Sample(serial, table)

    def _steps(self, number: int, last: int, head: _Sample | None = None) -> tuple[TrailSteps, np.ndarray]:
        """The steps of a chunk as far as a sample, and the px in a unit at each."""
        while self._measured and len(self._distances) <= number:
            self._steps(len(self._distances) - 1, len(self._distances) * self._size)
        first = number * self._size
        # One sample more, to know the speed before the first step.
        known, self._samples = self._samples, {}
        for n in range(max(first - 1, 0), last + 1):
            self._samples[n] = known.get(n) or self._sample(self._times.item(n))
        samples = [*self._samples.values(), *([head] if head else [])]
        serial = np.concatenate([sample.serial for sample in samples])
        table = np.concatenate([sample.table for sample in samples], axis=1)
        if self._entity.copies:
            order = np.argsort(serial, kind="stable")
            serial, table = serial[order], table.take(order, axis=1)
        steps, scale, lengths = _between(serial, table, self._times[first] - 1e-6 * self._interval)
        if self._measured:
            reading = _measure(steps, lengths, self._distances[number])
            if last == first + self._size and len(self._distances) == number + 1:
                self._distances.append(reading)
        return steps, scale


def _traced_point(entity: Entity) -> tuple[Node, ...]:
    """Its `at`, or the end of a line that moves while `at` does not, in the coordinates of the stage."""
    values = entity.values
    point, frames = values[ObjectSpec.at], list(entity.groups_around())
    if (end := entity.spec.moving_end(values)) and not any(node.varies for node in point):
        point, frames = end, [entity, *frames]
    if entity.space.has_depth:
        from animc.bind.formulas.space_places import in_parent

        return reduce(lambda inner, frame: in_parent(frame, inner), frames, cast("tuple[Node, ...]", point))
    for frame in frames:
        (x, y), scale, rotation = (
            frame.values[ObjectSpec.at],
            frame.values[ObjectSpec.scale],
            frame.values[ObjectSpec.rotation],
        )
        point = point if frame is entity else through_matrix(frame, point)
        point = point[0] * scale[0], point[1] * scale[1]
        point = point if rotation.constant == 0 else rotated(point, rotation)
        point = x + point[0], y + point[1]
    return point


def _firings(entity: Entity, point: tuple[Node, ...]) -> Node:
    """How often an event that may put it elsewhere has fired."""
    count, reads = entity.graph.number(0), {slot for node in point for slot in node.reads}
    for event in entity.binding.system.events:
        moves = any(part.slot in reads for step in event.steps for part in step)
        walks = event.timer is not None and not entity.is_body
        if moves and not walks and not event.contact and is_within(entity.copies, event.copies):
            count += entity.graph.read(event.firings)
    return count


def _style(entity: Entity) -> list[Node]:
    """The colour's channels and the width."""
    trail, graph = entity.inner[ObjectSpec.trail][0].values, entity.graph
    owners = [one for one in entity.subtree() if one.copies is entity.copies]
    paints = [
        trail.get(TrailSpec.stroke),
        *(one.values.get(key) for one in owners for key in (ObjectSpec.fill, ObjectSpec.stroke)),
    ]
    colors = (paint.colors[-1] if isinstance(paint, GradientNodes) else paint for paint in paints)
    usable = (
        color
        for color in colors
        if isinstance(color, Color)
        and (color is paints[0] or color.channels[3].constant != 0)
        and all(is_within(entity.copies, node.copies) for node in color.channels)
    )
    color = next(usable, None) or color_of(graph, entity.space.palette.get().ink)
    return [
        *color.channels,
        graph.number(trail.get(TrailSpec.stroke_width) or entity.binding.theme.get().stroke_width),
    ]


@np.errstate(all="ignore")
def _between(
    serial: np.ndarray, table: np.ndarray, since: float
) -> tuple[TrailSteps, np.ndarray, np.ndarray]:
    """The unbroken steps between samples, from a t on, with their scales and their lengths in px."""
    before, after = table[:, :-1], table[:, 1:]
    moved = after[: WHEN + 1] - before[: WHEN + 1]
    across, down = moved[X] * after[X_PX], moved[Y] * after[Y_PX]
    square, has_z = across * across + down * down, len(table) > Z
    if has_z:
        up = (after[Z] - before[Z]) * after[Z_PX]
        square += up * up
    length = np.sqrt(square)
    same = serial[1:] == serial[:-1]
    expected = np.full(len(length), math.inf)
    expected[1:] = np.where(same[:-1], length[:-1] / moved[WHEN, :-1] * moved[WHEN, 1:], math.inf)
    put_elsewhere = (after[FIRINGS] != before[FIRINGS]) & (length > 1.5 * expected + 1)
    leaps = (length > _LONGEST_HOP) & (length > 4 * expected)
    sound = np.isfinite(length) & np.isfinite(after[STYLE]).all(axis=0)
    kept = (same & sound & (before[WHEN] >= since) & ~put_elsewhere & ~leaps).nonzero()[0]

    start, end = np.zeros((2, 4 + has_z, len(kept)))
    start[:3], end[:3] = before[:3].take(kept, axis=1), after[:3].take(kept, axis=1)
    if has_z:
        start[4], end[4] = before[Z, kept], after[Z, kept]
    # A copy that was born between two samples is followed back to its birth.
    early = (start[WHEN] - before[BIRTH, kept]) / moved[WHEN, kept]
    early = np.where((expected[kept] == math.inf) & (early < 8), early, 0.0)
    start -= (end - start) * early
    steps = TrailSteps(serial[kept], start, end, after[STYLE].take(kept, axis=1))
    scale = after[[X_PX, Y_PX, Z_PX]] if has_z else after[X_PX : Y_PX + 1]
    return steps, scale.take(kept, axis=1), length[kept] * (1 + early)


def _measure(steps: TrailSteps, lengths: np.ndarray, before: _Distances) -> _Distances:
    """Fills in how far each copy has travelled, and returns that for the end of the steps."""
    if not len(lengths):
        return before
    serial, first, copy = np.unique(steps.serial, return_index=True, return_inverse=True)
    row = before.serial.searchsorted(serial).clip(max=len(before.serial) - 1)
    carried = np.where(before.serial[row] == serial, before.travelled[row], 0.0)
    total = lengths.cumsum()
    steps.end[TRAVELLED] = total + (carried - (total - lengths)[first])[copy]
    steps.start[TRAVELLED] = steps.end[TRAVELLED] - lengths
    return _Distances(serial, steps.end[TRAVELLED, np.append(first[1:], len(lengths)) - 1])


@np.errstate(all="ignore")
def _merged(steps: TrailSteps, scale: np.ndarray, stray: float) -> TrailSteps:
    """Neighbours that go straight on at a steady speed become one step."""
    rows = STEP_PLACES if len(scale) == 3 else slice(2)
    for _ in range(4):
        serial, start, end, style = steps
        one, other = slice(0, -1, 2), slice(1, None, 2)
        share = (end[WHEN, one] - start[WHEN, one]) / (end[WHEN, other] - start[WHEN, one])
        off = (start[rows, one] + (end[rows, other] - start[rows, one]) * share - end[rows, one]) * scale[
            :, one
        ]
        joins = (serial[one] == serial[other]) & (end[WHEN, one] == start[WHEN, other])
        joins &= (np.abs(off) < stray).all(axis=0)
        joins &= (np.abs(style[:, one] - style[:, other]) <= _SAME_STYLE).all(axis=0)
        firsts = 2 * joins.nonzero()[0]
        if not len(firsts):
            break
        end[:, firsts] = end[:, firsts + 1]
        kept = np.delete(np.arange(len(serial)), firsts + 1)
        steps, scale = steps.only(kept), scale[:, kept]
    return steps
