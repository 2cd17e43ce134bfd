"""Integrates a phase in *segments*: steps of the integrator's own choosing, which may span several of dt."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import inf, sqrt
from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics.constraints import TOUCH, Configuration, Constraint
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.crossings import first_failure, first_touch
from animc.simulate.mechanics.exact.dense_output import Interpolant, dormand_prince
from animc.simulate.mechanics.exact.impacts import Item
from animc.simulate.mechanics.exact.linear import LinearSystem
from animc.simulate.mechanics.exact.modes import Answer, Jammed, solve
from animc.simulate.mechanics.exact.phases import BIAS, SINKING, Phase, guards, projected
from animc.simulate.mechanics.exact.proximity import Pair, Proximity
from animc.simulate.mechanics.pieces import scale_of
from animc.simulate.mechanics.solution import Forces

_TOLERANCE = 4e-9  # of a step's error, as a share of the smallest part and of the speeds
# In steps of dt:
_LONGEST = 8
_SHORTEST = 1e-11
# Other variables have no known scale, and one of pure rounding must not stall it.
_SHORTEST_FOR_OTHERS = 1 / 16

Window = tuple[float, float]  # the times between two switches, to which formulas are held


@dataclass(frozen=True, eq=False)
class Segment:
    phase: Phase
    constraints: Sequence[Constraint]  # those of the phase, followed up to here
    start: float
    h: float
    interpolant: Interpolant
    window: Window
    share: float  # of the step, at which it ends
    ends_phase: bool
    next_h: float
    peaks: np.ndarray  # the largest that the other variables have been

    @property
    def end(self) -> float:
        return self.start + self.share * self.h


class Instant(NamedTuple):
    pose: Configuration
    answer: Answer
    slope: np.ndarray | None


class PhaseMotion:
    """The equations of motion of one phase."""

    def __init__(
        self, dynamics: Dynamics, phase: Phase, constraints: Sequence[Constraint], window: Window
    ) -> None:
        self._dynamics, self._phase, self._constraints, self._window = dynamics, phase, constraints, window
        self._size, self._inverse = dynamics.size, dynamics.apparatus.inverse
        self._has_others = bool(dynamics.formulas.others.slots)

    def at(self, t: float, y: np.ndarray, with_slope: bool = False) -> Instant:
        dynamics, size, values, state = self._dynamics, self._size, y.tolist(), None
        applied = self._phase.applied
        if applied is None or (with_slope and self._has_others):
            state = dynamics.state(min(max(t, self._window[0]), self._window[1]), y, values)
            applied = applied or dynamics.applied(state)
        pose = Configuration(values[:size], values[size : 2 * size], applied[1])
        items = [(constraint, constraint.rows(pose)) for constraint in self._constraints]
        answer = solve(self._inverse, items, self._phase.modes, applied[0], BIAS)
        if not with_slope:
            return Instant(pose, answer, None)
        others = dynamics.other_slopes(state, self.forces(pose, answer)) if state and self._has_others else []
        return Instant(pose, answer, np.array(pose.v + answer.result + others))

    def pose(self, t: float, y: np.ndarray) -> Configuration:
        dynamics, now = self._dynamics, min(max(t, self._window[0]), self._window[1])
        motors = (self._phase.applied or dynamics.applied(dynamics.state(now, y)))[1]
        return Configuration(y[: self._size].tolist(), y[self._size : 2 * self._size].tolist(), motors)

    def forces(self, pose: Configuration, answer: Answer) -> Forces:
        loads = answer.loads + self._phase.resting_loads
        return Forces(self._dynamics.apparatus.ids, loads, pose.v, 100 * self._phase.scales.still)

    def corrected(
        self, y: np.ndarray, pose: Configuration, items: Sequence[Item], allowed: float, always: bool
    ) -> np.ndarray:
        """Without the drift off its constraints, if that is more than the `allowed` share of their scales.

        The drift of the velocities is taken out along with that, or `always`.
        """
        size, phase = self._size, self._phase
        closed = [
            (row, constraint.scale)
            for (constraint, rows), mode in zip(items, phase.modes, strict=True)
            for row, is_closed in zip(rows[0], mode.closed, strict=True)
            if is_closed
        ]
        if not any(abs(row.gap) > allowed * scale for row, scale in closed):
            if not (always and closed):
                return y
        else:
            rows = [row for row, _ in closed]
            shift = LinearSystem(self._inverse, rows, rows).solve([0.0] * size, [row.gap for row in rows])[1]
            pose = Configuration(
                [place + more for place, more in zip(pose.q, shift, strict=True)], pose.v, pose.motors
            )
        return np.concatenate((pose.q, projected(self._inverse, items, phase.modes, pose.v), y[2 * size :]))

    def _guards(self, instant: Instant) -> list[float]:
        phase = self._phase
        every = zip(
            guards(instant.answer.loads, phase.modes, instant.pose.v),
            phase.floors,
            phase.tolerances,
            strict=True,
        )
        return [
            (found[0] - floor) / tolerance if tolerance < inf else 1.0 for found, floor, tolerance in every
        ]

    def segment(self, t: float, y: np.ndarray, h: float, stop: float, peaks: np.ndarray) -> Segment:
        """The next step, of about h and at most to `stop`, cut off where the phase ends."""
        dynamics, first = self._dynamics, self.at(t, y, True)
        assert first.slope is not None
        if not np.isfinite(first.slope).all():
            dynamics.formulas.check(dynamics.state(t, y))
            raise Jammed
        stages = [first]

        def slope_at(share: float, stage: np.ndarray) -> np.ndarray:
            if not np.isfinite(stage).all():
                return stage
            stages[1:] = [self.at(t + share * step, stage, True)]
            return stages[1].slope  # type: ignore[return-value]

        h = min(h, dynamics.dt * (_LONGEST if dynamics.formulas.is_smooth else 1))
        while True:
            step = min(h, stop - t)
            interpolant, errors = dormand_prince(slope_at, y, first.slope, step)
            error = self._error(interpolant, errors, step, peaks)
            # The fourth root is a little bolder than the fifth, and is the same on every machine.
            factor = (
                min(max(0.85 / sqrt(sqrt(error)), 0.2), 4.0) if error > 1e-9 else 4.0 if error >= 0 else 0.2
            )
            if error <= 1:
                break
            if (h := step * factor) < _SHORTEST * dynamics.dt:
                dynamics.formulas.check(dynamics.state(t + 5 * step, y + 5 * step * first.slope))
                raise Jammed(self._most_loaded(first))
        share, ends_phase = self._end(t, step, interpolant, first, stages[1])
        peaks = np.maximum(peaks, abs(y[2 * self._size :])) if self._has_others else peaks
        next_h = h if step < h else step * factor
        ends_phase |= share == 1 and step == stop - t
        return Segment(
            self._phase,
            self._constraints,
            t,
            step,
            interpolant,
            self._window,
            share,
            ends_phase,
            next_h,
            peaks,
        )

    def _most_loaded(self, instant: Instant) -> Constraint | None:
        loads = [load for load in instant.answer.loads if any(load.normals)]
        worst = max(loads, key=lambda load: max(map(abs, load.normals)), default=None)
        return None if worst is None or worst.constraint.is_contact else worst.constraint

    def _error(self, step: Interpolant, errors: np.ndarray, h: float, peaks: np.ndarray) -> float:
        """As a multiple of what is allowed; nan if the step is not finite."""
        size, apparatus = self._size, self._dynamics.apparatus
        sizes = abs(step.start) + abs(step.change)
        (place, speed), (furthest, fastest) = (
            (part[: 2 * size].reshape(2, -1) * apparatus.levers).max(1).tolist() for part in (errors, sizes)
        )
        error = place / (apparatus.length + 1e-4 * furthest) + speed / max(fastest, self._phase.scales.speed)
        if self._has_others:
            others = float(
                (errors[2 * size :] / (np.maximum(sizes[2 * size :], peaks) + 1e-300)).max(initial=0.0)
            )
            error += others * (h > _SHORTEST_FOR_OTHERS * self._dynamics.dt)
        return error / _TOLERANCE

    def _end(
        self, t: float, h: float, step: Interpolant, first: Instant, last: Instant
    ) -> tuple[float, bool]:
        """The share of the step that counts, and whether the phase ends there."""
        phase, size, pieces = self._phase, self._size, self._dynamics.apparatus.pieces
        failure = first_failure(
            lambda share: self._guards(self.at(t + share * h, step.at(share))),
            self._guards(first),
            self._guards(last),
        )
        limit, ends_phase = (1.0, False) if failure is None else (failure, True)
        if not (pieces and phase.awake):
            return limit, ends_phase
        proximity, travel = Proximity.of(self._dynamics.apparatus), step.travel()[:size].tolist()
        poses = {0.0: first.pose, 1.0: last.pose}

        def clearance(pair: Pair, share: float) -> tuple[float, float]:
            pose = poses.get(share) or poses.setdefault(
                share, Configuration(step.at(share)[:size].tolist(), first.pose.v)
            )
            return proximity.clearance(pair, pose, phase.closed.get(pair, ()))

        for pair in proximity.pairs(first.pose, phase.awake, travel, phase.laps):
            one, other = pieces[pair[0]], pieces[pair[1]]
            a, b = one.frame, other.frame
            if not limit or phase.is_sealed(pair, self._dynamics):
                continue
            speed = step.relative_travel(a, b) + step.relative_travel(a + 1, b + 1)
            if speed := speed + travel[a + 2] * one.part.sweep + travel[b + 2] * other.part.sweep:
                slack = SINKING * TOUCH * scale_of(one, other)
                share, touches = first_touch(
                    partial(clearance, pair), speed, phase.sunk.get(pair, 0.0), slack, limit
                )
                if touches or share < limit:
                    limit, ends_phase = share, touches
        return limit, ends_phase
