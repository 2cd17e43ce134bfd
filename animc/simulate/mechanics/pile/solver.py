"""The pile solver: divides a step so that nothing moves far in one part, and lets a pile at rest sleep."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics import validation
from animc.simulate.mechanics.dynamics import Dynamics
from animc.simulate.mechanics.exact.solver import MOST_AWAKE
from animc.simulate.mechanics.pile.arrays import PieceArrays
from animc.simulate.mechanics.pile.forces import PileForces
from animc.simulate.mechanics.pile.step import PileState, PileStep
from animc.simulate.ode.switch_times import SmoothIntervals

_FURTHEST = 0.8  # that a piece moves in one part of a step, in its own thicknesses
_MOST_TURN = 0.1  # radians, as a contact follows a corner only to second order
_MOST_PARTS = 32
_BRIEF = 1e-4  # of dt; over less, everything just drifts
_DROWSY = 5e-4  # of the speed after a fall by the smallest thickness
_SLEEP_AFTER, _CALM_AFTER = 60, 12  # steps of dt
_FEW_CONTACTS = 8  # which the exact solver can take back


class PileMotion(NamedTuple):
    """Where the pile solver has got to."""

    t: float
    state: PileState
    forces: PileForces
    calm_since: float  # from when there have been few contacts
    still_since: float  # from when nothing has moved

    @property
    def nbytes(self) -> int:
        """Roughly."""
        y, joints, _, warm = self.state
        return y.nbytes + 3 * warm.keys.nbytes + 2 * self.forces.points.values.nbytes + 500 * len(joints)


class PileSolver:
    def __init__(self, dynamics: Dynamics, intervals: SmoothIntervals | None) -> None:
        self._dynamics, self._intervals = dynamics, intervals
        self.hits: list[int] = []  # a frame for each time that it was hit

    def _step(self, t: float, h: float, state: PileState) -> PileStep:
        start, length = self._intervals.clamped(t, h) if self._intervals else (t, h)
        return PileStep(self._dynamics, (start, start + length), h, state)

    def begin(self, t: float, state: PileState, before: PileMotion | None = None) -> PileMotion:
        if before:
            return before._replace(t=t, state=state._replace(warm=before.state.warm), still_since=t)
        # A trial step finds the forces that the pile starts with.
        later, forces = self._step(t, self._dynamics.dt, state).take(0 * state.y[2 * self._dynamics.size :])
        return PileMotion(t, state._replace(warm=later.warm), forces, t, t)

    def advance(self, motion: PileMotion, until: float) -> PileMotion:
        dt, size = self._dynamics.dt, self._dynamics.size
        while (h := until - motion.t) > 0:
            y, is_asleep = motion.state.y, motion.t - motion.still_since >= _SLEEP_AFTER * dt
            if is_asleep or h < _BRIEF * dt:
                v = y[size : 2 * size] * (not is_asleep) + 0.0
                y = np.concatenate((y[:size] + h * v, v, y[2 * size :]))
                return motion._replace(t=until, state=motion.state._replace(y=y))
            parts = math.ceil(h / dt * self._parts(y[size : 2 * size]) - 1e-6) or 1
            motion = self._next(motion, h / parts, motion.t + h / parts if parts > 1 else until)
        return motion

    def _parts(self, v: np.ndarray) -> float:
        """Into which a whole step of dt must be divided."""
        pieces, dynamics = PieceArrays.of(self._dynamics.apparatus), self._dynamics
        thickness = np.where(pieces.is_solid, pieces.thickness, dynamics.apparatus.length)
        fastest = float((pieces.speeds(v) / thickness).max(initial=0.0)) / _FURTHEST
        spin = float(abs(v[2::3])[pieces.frame[~pieces.is_round]].max(initial=0.0)) / _MOST_TURN
        return min(max(fastest * dynamics.dt, spin * dynamics.dt, 1.0), _MOST_PARTS)

    def _next(self, motion: PileMotion, h: float, t: float) -> PileMotion:
        dynamics, size, apparatus = self._dynamics, self._dynamics.size, self._dynamics.apparatus
        step, slopes = self._step(motion.t, h, motion.state), np.empty(0)
        if dynamics.formulas.others.slots:  # by Heun's method
            slopes = np.array(dynamics.other_slopes(dynamics.state(motion.t, motion.state.y), motion.forces))
        state, forces = step.take(slopes)
        if len(slopes):
            later = np.array(dynamics.other_slopes(dynamics.state(t, state.y), forces))
            state.y[2 * size :] += h / 2 * (later - slopes)
        if not np.isfinite(state.y).all():
            dynamics.formulas.check(dynamics.state(motion.t, motion.state.y))
            raise validation.overflow(apparatus, t)
        self.hits += step.hits
        is_still = step.fastest <= _DROWSY * math.sqrt(step.pull * apparatus.length)
        is_still &= dynamics.formulas.is_uniform and not len(slopes)
        is_calm = forces.points.values.shape[1] <= _FEW_CONTACTS and len(apparatus.bodies) <= MOST_AWAKE
        if h < dynamics.dt / (2 * _MOST_PARTS):  # the forces of so short a step are mostly noise
            state, forces = state._replace(warm=motion.state.warm), motion.forces
        return PileMotion(
            t, state, forces, motion.calm_since if is_calm else t, motion.still_since if is_still else t
        )

    def is_calm(self, motion: PileMotion) -> bool:
        """Whether the exact solver should be tried again."""
        return (
            motion.t - motion.calm_since >= _CALM_AFTER * self._dynamics.dt
            and motion.calm_since < motion.still_since
        )
