"""Begins a phase, from the places and velocities at which the last one ended."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf, sqrt
from operator import attrgetter

import numpy as np

from animc.simulate.mechanics.constraints import SMOOTH, TOUCH, Configuration, Constraint, Rows
from animc.simulate.mechanics.contacts import Manifold
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.impacts import Item, Scales, resolve_impacts, touching
from animc.simulate.mechanics.exact.modes import (
    Answer,
    Jammed,
    Mode,
    ModeSearch,
    force_tolerances,
    solve,
)
from animc.simulate.mechanics.exact.phases import BIAS, SINKING, Phase, RestingBodies, guards, projected
from animc.simulate.mechanics.exact.proximity import Laps, Pair, Proximity
from animc.simulate.mechanics.joints import Pin

_GAP = attrgetter("gap")
_DEEPEST = 10  # in gaps that count as closed: what overlaps by more is pushed apart
_HOP = 0.01  # in that unit too
_PUSHES = 12  # rounds of pushing apart
# The smallest scales, as shares of the smallest part for each step. They matter only while nothing moves.
_LEAST_SPEED, _LEAST_ACCELERATION = 1e-4, 1e-8


class PhaseStart:
    """Finds what touches, resolves the impacts, and decides what stays closed and what sticks."""

    def __init__(
        self, dynamics: Dynamics, t: float, y: np.ndarray, resting: Sequence[RestingBodies], laps: Laps
    ) -> None:
        self._dynamics, self._apparatus, self._inverse = (
            dynamics,
            dynamics.apparatus,
            dynamics.apparatus.inverse,
        )
        self._t, self.y, self._resting, self._laps = t, y, list(resting), dict(laps)
        self._proximity = Proximity.of(self._apparatus)
        self._awake = {*self._apparatus.bodies, *self._apparatus.driven}.difference(
            *(one.frames for one in resting)
        )
        self._applied, self._motors = dynamics.applied(dynamics.state(t, y))
        self._move(y[: dynamics.size].tolist(), y[dynamics.size : 2 * dynamics.size].tolist())
        self._pairs: list[Pair] = []
        self._least_speed = 0.0
        self.hits: list[Constraint] = []

    def _move(self, q: list[float], v: list[float]) -> None:
        self.pose = Configuration(q, v, self._motors)

    def items(self, joints: Sequence[Constraint]) -> list[Item]:
        """The joints and contacts of all that is awake. It wakes what that touches."""
        pose, travel = self.pose, [0.0] * self._dynamics.size
        while True:
            self._pairs = self._proximity.pairs(pose, self._awake, travel, self._laps)
            found: list[Constraint] = [
                one for pair in self._pairs for one in self._proximity.contacts(pair, pose)
            ]
            touched = {frame for contact in found for frame in (contact.a, contact.b)}
            woken = [block for block in self._resting if not touched.isdisjoint(block.frames)]
            if not woken:
                break
            self._resting = [block for block in self._resting if touched.isdisjoint(block.frames)]
            self._awake.update(*(block.frames for block in woken))
        for joint in joints:
            if joint.a in self._awake or joint.b in self._awake:
                moved = joint.relocated(pose)
                found += [moved, *moved.stops(pose, TOUCH * joint.scale)]
        found.sort(key=lambda constraint: max(constraint.a, constraint.b))  # keeps a chain's matrix narrow
        return [(constraint, constraint.rows(pose)) for constraint in found]

    def _assembled(self, joints: Sequence[Constraint]) -> list[Item]:
        """The items, after the least displacement that fits the joints and ends any overlap."""
        for _ in range(_PUSHES):
            items = self.items(joints)
            error, culprit = max(map(_misfit, items), key=lambda found: found[0], default=(0.0, None))
            if error <= 1:
                return items
            smooth: list[Item] = [(replace(constraint, friction=SMOOTH), rows) for constraint, rows in items]
            scale = max(
                abs(row.gap)
                for item in items
                for row, near in zip(item[1][0], touching(*item), strict=True)
                if near
            )
            search = ModeSearch(self._inverse, smooth, [0.0] * self._dynamics.size, _GAP, scale)
            every = [Mode((True,) * len(rows[0])) for _, rows in items]
            shift = search.run(every, [Mode(touching(*item)) for item in items])[1].result
            self._move([place + more for place, more in zip(self.pose.q, shift, strict=True)], self.pose.v)
        raise Jammed(None if culprit is None or culprit.is_contact else culprit)

    def phase(self, joints: Sequence[Constraint], speed: float = 0.0) -> Phase:
        """`speed` was typical of the phase before, and tells how exactly what stopped in it did so."""
        self._least_speed = speed / 2
        items, dynamics = self._assembled(joints), self._dynamics
        blocks = self._blocks(items)
        before = [self._scales(frames, own) for frames, own in blocks]
        v = self.pose.v
        for (_, own), scales in zip(blocks, before, strict=True):
            v, hits = resolve_impacts(self._inverse, own, v, scales, self._is_driven(own))
            self.hits += hits
        self._move(self.pose.q, v[:])
        if not dynamics.formulas.is_uniform:
            self._applied = dynamics.applied(dynamics.state(self._t, self._array()))[0]
        kept: list[tuple[Constraint, Mode, Scales]] = []
        for (frames, own), earlier in zip(blocks, before, strict=True):
            own = [(constraint, constraint.rows(self.pose)) for constraint, _ in own]
            scales = Scales(*map(max, earlier, self._scales(frames, own)))
            kept += [(*found, scales) for found in self._decide(frames, own, scales)]
        self.y = self._array()
        return self._completed(kept, Scales(*map(max, zip(self._scales((), ()), *before, strict=True))))

    def _array(self) -> np.ndarray:
        return np.concatenate((self.pose.q, self.pose.v, self.y[2 * self._dynamics.size :]))

    def _blocks(self, items: Sequence[Item]) -> list[tuple[list[int], list[Item]]]:
        """The sets of bodies that act on each other."""
        members = {frame: [frame] for frame in self._apparatus.bodies if frame in self._awake}
        for constraint, _ in items:
            one, other = members.get(constraint.a), members.get(constraint.b)
            if one and other and one is not other:
                one, other = (one, other) if len(one) >= len(other) else (other, one)
                one += other
                members.update(dict.fromkeys(other, one))
        blocks: dict[int, tuple[list[int], list[Item]]] = {
            frames[0]: (frames, []) for frames in members.values()
        }
        for item in items:
            if frames := members.get(item[0].a) or members.get(item[0].b):
                blocks[frames[0]][1].append(item)
        return list(blocks.values())

    def _is_driven(self, items: Sequence[Item]) -> bool:
        driven = self._apparatus.driven
        return any(
            (isinstance(one, Pin) and one.motor is not None) or one.a in driven or one.b in driven
            for one, _ in items
        )

    def _largest(self, values: Sequence[float], frames: Sequence[int]) -> float:
        reaches, length = self._apparatus.reaches, self._apparatus.length
        sizes = (
            abs(values[f]) + abs(values[f + 1]) + abs(values[f + 2]) * (reaches[f // 3] or length)
            for f in frames
        )
        return max(sizes, default=0.0)

    def _scales(self, frames: Sequence[int], items: Sequence[Item]) -> Scales:
        length, dt = self._apparatus.length, self._dynamics.dt
        frames, rows = [*frames, *self._apparatus.driven], [row for _, own in items for row in own[0]]
        pull = max(self._largest(self._applied, frames), _LEAST_ACCELERATION * length / (dt * dt))
        speed = max(
            self._largest(self.pose.v, frames),
            sqrt(pull * length),
            _LEAST_SPEED * length / dt,
            self._least_speed,
        )
        closed = (
            row for item in items for row, near in zip(item[1][0], touching(*item), strict=True) if near
        )
        return Scales(
            max([speed, *(abs(row.rate) for row in rows)]), max([pull, *(abs(row.bias) for row in closed)])
        )

    def _first_mode(self, constraint: Constraint, rows: Rows, scales: Scales, hop: float) -> Mode:
        """What may be closed, as it would not hop that far; and what slides."""
        v = self.pose.v
        closed = tuple(
            near and (not constraint.is_unilateral or row.times(v) <= scales.hop(constraint, row, hop))
            for row, near in zip(rows[0], touching(constraint, rows), strict=True)
        )
        slip = rows[1][closed.index(True)].times(v) if constraint.friction[0] and True in closed else 0.0
        slides = abs(slip) > 4 * scales.still
        return Mode(closed, (1 if slip > 0 else -1) * slides, slides)

    def _without_hops(self, items: list[Item], scales: Scales) -> list[Item]:
        """Closes at once the contacts that part too slowly to get anywhere, lest they hop without end."""
        first = [self._first_mode(*item, scales, _HOP) for item in items]
        if first == [self._first_mode(*item, scales, 0.0) for item in items]:
            return items
        with suppress(Jammed):
            modes = ModeSearch(self._inverse, items, self._applied, BIAS, scales.acceleration).run(first)[0]
            v = projected(self._inverse, items, modes, self.pose.v)
            self.pose.v[:] = resolve_impacts(self._inverse, items, v, scales, self._is_driven(items))[0]
        return [(constraint, constraint.rows(self.pose)) for constraint, _ in items]

    def _decide(self, frames: list[int], every: list[Item], scales: Scales) -> list[tuple[Constraint, Mode]]:
        """The modes of one block, or none if it is at rest."""
        v, first, items = self.pose.v, [], []
        for constraint, rows in self._without_hops(every, scales):
            mode = self._first_mode(constraint, rows, scales, 0.0)
            if isinstance(constraint, Manifold) and False in mode.closed:
                if True not in mode.closed:
                    continue
                constraint, mode = constraint.only(mode.closed), mode._replace(closed=(True,))
                rows = constraint.rows(self.pose)
            items.append((constraint, rows))
            first.append(mode)
        modes = ModeSearch(self._inverse, items, self._applied, BIAS, scales.acceleration).run(first)[0]
        v[:] = projected(self._inverse, items, modes, v)
        may_rest = self._dynamics.formulas.is_uniform and not self._is_driven(items)
        if may_rest and self._largest(v, frames) <= 4 * scales.still:
            answer = solve(self._inverse, items, modes, self._applied, lambda _: 0.0)
            if self._largest(answer.result, frames) <= 1e-9 * scales.acceleration:
                for frame in frames:
                    v[frame : frame + 3] = 0.0, 0.0, 0.0
                self._resting.append(RestingBodies(frozenset(frames), answer.loads))
                self._awake.difference_update(frames)
                return []
        kept: list[tuple[Constraint, Mode]] = []
        for (constraint, rows), mode in zip(items, modes, strict=True):
            if not isinstance(constraint, Manifold):
                kept.append((constraint, mode))
            elif count := mode.closed.count(True):
                kept.append((constraint.only(mode.closed, rows[0]), mode._replace(closed=(True,) * count)))
        return kept

    def _completed(self, kept: Sequence[tuple[Constraint, Mode, Scales]], scales: Scales) -> Phase:
        constraints, modes, pose = [one[0] for one in kept], [one[1] for one in kept], self.pose
        applied = self._applied[:]
        for block in self._resting:
            for frame in block.frames:
                applied[frame : frame + 3] = 0.0, 0.0, 0.0
        answer = solve(self._inverse, [(one, one.rows(pose)) for one in constraints], modes, applied, BIAS)
        floors, tolerances = [], []
        for value, tolerance in _with_tolerances(
            self._inverse, answer, modes, pose.v, [one[2] for one in kept]
        ):
            floors.append(min(value, 0.0) - tolerance)
            tolerances.append(tolerance)
        closed: dict[Pair, list[Manifold]] = {}
        for contact in constraints:
            if isinstance(contact, Manifold) and contact.features:
                closed.setdefault(contact.pair, []).append(contact)
        gaps = {pair: self._proximity.clearance(pair, pose, closed.get(pair, ()))[0] for pair in self._pairs}
        for pair in (*(pair for pair, gap in gaps.items() if gap <= 0), *closed):
            one, other = (self._apparatus.pieces[place] for place in pair)
            if other.part.turn is not None:
                self._laps[one.owner, other.owner] = other.part.turn
        return Phase(
            constraints,
            modes,
            self._resting,
            frozenset(self._awake),
            scales,
            (applied, self._motors) if self._dynamics.formulas.is_uniform else None,
            floors,
            tolerances,
            closed,
            {pair: gap for pair, gap in gaps.items() if gap < 0},
            self._laps,
        )


def _with_tolerances(
    inverse: Sequence[float],
    answer: Answer,
    modes: Sequence[Mode],
    v: Sequence[float],
    scales: Sequence[Scales],
) -> Iterator[tuple[float, float]]:
    """Each guard ends a phase only well past where the next would begin with other modes."""
    forces = force_tolerances(inverse, answer, [one.acceleration for one in scales])
    for value, kind, place in guards(answer.loads, modes, v):
        near, still = TOUCH * answer.loads[place].constraint.scale, scales[place].still
        sizes = {
            "force": 2 * forces[place],
            "gap": SINKING * near,
            "margin": 2 * near,
            "speed": still,
            "creep": 8 * still,
        }
        yield value, sizes[kind] or inf


def _misfit(item: Item) -> tuple[float, Constraint]:
    """How far it is from holding, as a multiple of what may be left."""
    constraint, gaps = item[0], [row.gap for row in item[1][0]]
    error = -min(gaps) / _DEEPEST if constraint.is_unilateral else max(map(abs, gaps)) * 100
    return error / (TOUCH * constraint.scale), constraint
