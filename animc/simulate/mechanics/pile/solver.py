"""The pile solver: divides a step so that nothing moves far in one part, and lets a pile at rest sleep."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics import validation
from animc.simulate.mechanics.constraints import Constraint
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.proximity import Laps
from animc.simulate.mechanics.exact.solver import MOST_AWAKE
from animc.simulate.mechanics.pile.arrays import PieceArrays
from animc.simulate.mechanics.pile.forces import PileForces
from animc.simulate.mechanics.pile.step import PileStep, WarmStart
from animc.simulate.ode.switch_times import SmoothIntervals

_FURTHEST = 0.8  # that a piece moves in one part of a step, in its own thicknesses
_MOST_PARTS = 32
_BRIEF = 1e-4  # of dt; over less, everything just drifts
_DROWSY = 5e-4  # of the speed after a fall by the smallest thickness
_SLEEP_AFTER, _CALM_AFTER = 60, 30  # steps of dt
_FEW_CONTACTS = 8  # which the exact solver can take back


class PileMotion(NamedTuple):
    """Where the pile solver has got to."""

    t: float
    y: np.ndarray
    joints: Sequence[Constraint]
    laps: Laps
    warm: WarmStart
    forces: PileForces
    calm_since: float  # from when there have been few contacts
    still_since: float  # from when nothing has moved

    @property
    def nbytes(self) -> int:
        return (
            self.y.nbytes
            + 3 * self.warm.keys.nbytes
            + 2 * self.forces.points.values.nbytes
            + 500 * len(self.joints)
        )


class PileSolver:
    def __init__(self, dynamics: Dynamics, intervals: SmoothIntervals | None) -> None:
        self._dynamics, self._intervals = dynamics, intervals
        self.hits: list[int] = []  # a frame for each time that it was hit

    def _step(
        self, t: float, h: float, y: np.ndarray, joints: Sequence[Constraint], laps: Laps, warm: WarmStart
    ) -> PileStep:
        start, length = self._intervals.clamped(t, h) if self._intervals else (t, h)
        return PileStep(self._dynamics, (start, start + length), h, y, joints, laps, warm)

    def begin(
        self, t: float, y: np.ndarray, joints: Sequence[Constraint], laps: Laps, before: PileMotion | None
    ) -> PileMotion:
        if before:
            return before._replace(t=t, y=y, joints=joints, still_since=t)
        # A trial step finds the forces that the pile starts with.
        step = self._step(
            t, self._dynamics.dt, y, joints, laps, WarmStart(np.empty(0, np.uint64), np.empty((2, 0)))
        )
        step.take(np.zeros(len(y) - 2 * self._dynamics.size))
        return PileMotion(t, y, joints, laps, step.warm, step.forces, t, t)

    def advance(self, motion: PileMotion, until: float) -> PileMotion:
        dynamics, size = self._dynamics, self._dynamics.size
        while (h := until - motion.t) > 0:
            if motion.t - motion.still_since >= _SLEEP_AFTER * dynamics.dt:
                y = motion.y.copy()
                y[size:] = 0.0
                return motion._replace(t=until, y=y)
            if h < _BRIEF * dynamics.dt:
                y = motion.y.copy()
                y[:size] += h * y[size : 2 * size]
                return motion._replace(t=until, y=y)
            parts = math.ceil(h / dynamics.dt * self._parts(motion.y[size : 2 * size]) - 1e-6) or 1
            motion = self._next(motion, h / parts, motion.t + h / parts if parts > 1 else until)
        return motion

    def _parts(self, v: np.ndarray) -> float:
        """Into which a whole step of dt must be divided."""
        pieces, dynamics = PieceArrays.of(self._dynamics.apparatus), self._dynamics
        thickness = np.where(pieces.is_solid, pieces.thickness, dynamics.apparatus.length)
        fastest = float((pieces.speeds(v) / thickness).max(initial=0.0))
        return min(max(fastest * dynamics.dt / _FURTHEST, 1.0), _MOST_PARTS) if fastest < math.inf else 1.0

    def _next(self, motion: PileMotion, h: float, t: float) -> PileMotion:
        dynamics, size = self._dynamics, self._dynamics.size
        step, slopes = self._step(motion.t, h, motion.y, motion.joints, motion.laps, motion.warm), np.empty(0)
        if dynamics.formulas.others.slots:  # by Heun's method
            slopes = np.array(dynamics.other_slopes(dynamics.state(motion.t, motion.y), motion.forces))
        y = step.take(slopes)
        if len(slopes):
            y[2 * size :] += (
                h / 2 * (np.array(dynamics.other_slopes(dynamics.state(t, y), step.forces)) - slopes)
            )
        if not np.isfinite(y).all():
            dynamics.formulas.check(dynamics.state(motion.t, motion.y))
            raise validation.overflow(dynamics.apparatus, t)
        self.hits += step.hits
        apparatus = dynamics.apparatus
        speeds = abs(y[size : 2 * size]).reshape(-1, 3) * np.array(
            [(1.0, 1.0, r or apparatus.length) for r in apparatus.reaches]
        )
        is_still = speeds.max() <= _DROWSY * math.sqrt(step.pull * apparatus.length)
        is_still &= dynamics.formulas.is_uniform and not len(slopes)
        is_calm = step.forces.points.values.shape[1] <= _FEW_CONTACTS and len(apparatus.bodies) <= MOST_AWAKE
        return PileMotion(
            t,
            y,
            [joint for joint in step.joints if not joint.is_contact],
            step.laps,
            step.warm if h > dynamics.dt / (2 * _MOST_PARTS) else motion.warm,
            step.forces,
            motion.calm_since if is_calm else t,
            motion.still_since if is_still else t,
        )

    def is_calm(self, motion: PileMotion) -> bool:
        """Whether the exact solver should be tried again."""
        return (
            motion.t - motion.calm_since >= _CALM_AFTER * self._dynamics.dt
            and motion.calm_since < motion.still_since
        )
