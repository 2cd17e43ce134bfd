"""The exact solver: from segment to segment, and from phase to phase, up to a given time."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics.constraints import Constraint
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.modes import Jammed
from animc.simulate.mechanics.exact.phase_start import PhaseStart
from animc.simulate.mechanics.exact.phases import RestingBodies
from animc.simulate.mechanics.exact.proximity import Laps
from animc.simulate.mechanics.exact.segments import PhaseMotion, Segment, Window
from animc.simulate.mechanics.solution import Forces
from animc.simulate.ode.switch_times import SmoothIntervals

MOST_COLLIDING = 64  # bodies
MOST_AWAKE = 32  # of those
# A phase costs about as much as it has contacts. If they come too thick and fast, the pile solver takes over.
_WORK_PER_STEP, _MOST_WORK = 30, 3000
_MOST_SEGMENTS = 20_000  # in one step of dt
# The drift off the constraints that is left, as a share of their scales:
_SHOWN_DRIFT, _KEPT_DRIFT = 2e-9, 1e-10


class ExactMotion(NamedTuple):
    """Where the exact solver has got to."""

    segment: Segment
    work: float  # that has not been made up for by quiet steps

    def work_left(self, t: float, dt: float) -> float:
        return max(self.work - _WORK_PER_STEP * (t - self.segment.start) / dt, 0.0)


class Overwhelmed(Exception):
    """The exact solver stops at this instant."""

    def __init__(
        self, t: float, y: np.ndarray, joints: Sequence[Constraint], laps: Laps, jam: Jammed | None
    ) -> None:
        self.t, self.y, self.joints, self.laps, self.jam = t, y, joints, laps, jam


class ExactSolver:
    def __init__(self, dynamics: Dynamics, intervals: SmoothIntervals | None) -> None:
        self._dynamics, self._intervals = dynamics, intervals
        self.hits: list[int] = []  # a frame for each time that it was hit

    def _window(self, t: float) -> tuple[Window, float]:
        """And the next switch."""
        if self._intervals is None:
            return (-inf, inf), inf
        stop = self._intervals.next_stop(t, inf)
        start, length = self._intervals.clamped(t, min(stop - t, 1e3 * self._dynamics.dt))
        return (start, start + length), stop

    def begin(
        self,
        t: float,
        y: np.ndarray,
        joints: Sequence[Constraint],
        laps: Laps,
        before: ExactMotion | None = None,
        resting: Sequence[RestingBodies] = (),
    ) -> ExactMotion:
        """A new phase, and its first segment."""
        dynamics, (window, stop) = self._dynamics, self._window(t)
        work, h, peaks = 0.0, dynamics.dt, np.zeros(len(y) - 2 * dynamics.size)
        if before:
            work = before.work_left(t, dynamics.dt)
            h = max(before.segment.next_h, h / 16)
            peaks = before.segment.peaks if len(before.segment.peaks) == len(peaks) else peaks
        colliding = {piece.frame for piece in dynamics.apparatus.pieces if piece.meets_others}
        colliding.intersection_update(dynamics.apparatus.bodies)
        if len(colliding) > MOST_COLLIDING or work > _MOST_WORK:
            raise Overwhelmed(t, y, joints, laps, None)
        now = max(t, window[0])
        y = dynamics.synchronised(y, dynamics.state(now, y)) if dynamics.apparatus.driven else y
        try:
            start = PhaseStart(dynamics, now, y, resting, laps)
            phase = start.phase(joints, before.segment.phase.scales.speed if before else 0.0)
            if len(colliding & phase.awake) > MOST_AWAKE:
                raise Overwhelmed(t, y, joints, laps, None)
            segment = PhaseMotion(dynamics, phase, phase.constraints, window).segment(
                t, start.y, h, stop, peaks
            )
        except Jammed as jam:
            raise Overwhelmed(t, y, joints, laps, jam) from None
        self.hits += [frame for contact in start.hits for frame in (contact.a, contact.b)]
        return ExactMotion(segment, work + 1 + sum(len(one) for one in phase.closed.values()) * 2)

    def advance(
        self, motion: ExactMotion, until: float, pause_after: float, pause_before: float
    ) -> ExactMotion:
        """The motion whose segment holds that time, or else ends a phase between the other two."""
        for _ in range(_MOST_SEGMENTS):
            end = motion.segment.end
            if end >= until or (motion.segment.ends_phase and pause_after < end < pause_before):
                return motion
            motion = self._next(motion)
        segment = motion.segment
        raise Overwhelmed(
            segment.start, segment.interpolant.start, self.joints(motion), segment.phase.laps, Jammed()
        )

    @staticmethod
    def joints(motion: ExactMotion) -> list[Constraint]:
        segment = motion.segment
        every = (*segment.constraints, *(load.constraint for load in segment.phase.resting_loads))
        return [constraint for constraint in every if not constraint.is_contact]

    def _next(self, motion: ExactMotion) -> ExactMotion:
        dynamics, segment = self._dynamics, motion.segment
        t, y, phase = segment.end, segment.interpolant.at(segment.share), segment.phase
        is_over = segment.ends_phase
        if dynamics.apparatus.driven and not is_over:
            given = dynamics.synchronised(y, dynamics.state(min(t, segment.window[1]), y))
            jumps = abs(given - y)[: 2 * dynamics.size].reshape(2, -1).max(1).tolist()
            is_over = jumps[0] > 1e-7 * dynamics.apparatus.length or jumps[1] > 1e-5 * phase.scales.speed
            y = given
        equations = PhaseMotion(dynamics, phase, segment.constraints, segment.window)
        pose = equations.pose(t, y)
        constraints = [constraint.followed(pose) for constraint in segment.constraints]
        y = equations.corrected(
            y, pose, [(one, one.rows(pose)) for one in constraints], _KEPT_DRIFT, always=True
        )
        resting = (load.constraint for load in phase.resting_loads)
        joints = [constraint for constraint in (*constraints, *resting) if not constraint.is_contact]
        if is_over:
            return self.begin(t, y, joints, phase.laps, motion, phase.resting)
        window, stop = self._window(t)
        try:
            following = PhaseMotion(dynamics, phase, constraints, window).segment(
                t, y, segment.next_h, stop, segment.peaks
            )
        except Jammed as jam:
            raise Overwhelmed(t, y, joints, phase.laps, jam) from None
        return ExactMotion(following, motion.work_left(t, dynamics.dt))

    def at(self, motion: ExactMotion, t: float) -> tuple[np.ndarray, Forces]:
        """The variables and the forces at a time within its segment."""
        dynamics, segment = self._dynamics, motion.segment
        y = segment.interpolant.at(min((t - segment.start) / segment.h, segment.share))
        equations = PhaseMotion(dynamics, segment.phase, segment.constraints, segment.window)
        instant = equations.at(t, y)
        items = [(load.constraint, load.rows) for load in instant.answer.loads]
        y = equations.corrected(y, instant.pose, items, _SHOWN_DRIFT, always=False)
        if self._intervals and (t < segment.window[0] or t > segment.window[1]):
            # On a switch, the forces must go with what the formulas give at just this t.
            try:
                start = PhaseStart(dynamics, t, y, (), segment.phase.laps)
                phase = start.phase(self.joints(motion))
                equations = PhaseMotion(dynamics, phase, phase.constraints, (t, t))
                instant = equations.at(t, start.y)
            except Jammed:
                pass
        return y, equations.forces(instant.pose, instant.answer)
