"""Emitters: works out when particles are born, and adds them through the `Spawner`.

Arrays have a row for each copy that encloses the emitter, or one row if it is not inside copies.
"""

from __future__ import annotations

import numpy as np

from animc import limits
from animc.bind.physics.system import Copies
from animc.expr.program import Program
from animc.expr.state import NEVER, Numbers, Slot, State, T
from animc.simulate.ode.clock_batching import LOOKAHEAD, SAME_INSTANT, at_time
from animc.simulate.particles.copy_rows import NewRows, Spawner, expand_counts, whole_numbers

_GAUSS = 0.28867513459481287  # the offset of the two Gauss-Legendre points, as a share of the interval


class CompiledEmitter:
    """The programs of one object's `emit`."""

    def __init__(self, copies: Copies, spawner: Spawner, dt: float) -> None:
        assert copies.emitter
        self.copies, self.emitter, self.spawner, self.dt = copies, copies.emitter, spawner, dt
        emitter, self.outer = copies.emitter, copies.population.parent
        lift = emitter.start.graph.lift
        self.terms = Program(
            [lift(node, self.outer) for node in (emitter.start, emitter.end, emitter.burst, emitter.allowed)]
        )
        self.rate = Program([lift(emitter.rate, self.outer)]) if emitter.rate else None


class BirthSchedule:
    """The births of one emitter, from a state's time to the end of its step.

    A varying rate is taken as linear over that interval, with the variables that it reads held constant.
    """

    def __init__(self, source: CompiledEmitter, state: State, step_end: float) -> None:
        self._source, emitter = source, source.emitter
        self._now, self._slack = state[T], SAME_INSTANT * source.dt
        self._zeros = np.zeros(source.outer.size(state) if source.outer else 1)
        self._start, end, self._burst, allowed = (self._zeros + term for term in source.terms.checked(state))
        self._end = np.where(allowed, end, -NEVER) - self._slack
        self._made, self._accrued = self._zeros + state[emitter.births.index], state[emitter.accrued.index]
        self._varies = emitter.rate is not None and emitter.rate.varies
        if source.rate and self._varies:
            span = max(step_end - self._now, LOOKAHEAD * source.dt)
            early, late = (
                np.maximum(source.rate.checked(at_time(state, self._now + span * share))[0], self._zeros)
                for share in (0.5 - _GAUSS, 0.5 + _GAUSS)
            )
            self._rate, rise = (early + late) / 2, (late - early) / (2 * _GAUSS)
            rise = np.where(np.abs(rise) > 2.000001 * self._rate, 0.0, rise)  # it must not dip below zero
            self._first_rate, self._slope = np.maximum(self._rate - rise / 2, 0.0), rise / span
            self._before_start = self._integral(np.maximum(self._start, self._now))
        elif source.rate:
            self._rate = source.rate.checked(state)[0] + self._zeros

    def _integral(self, t: Numbers) -> np.ndarray:
        elapsed = t - self._now
        return (self._first_rate + self._slope * elapsed / 2) * elapsed

    def _accrued_by(self, t: float) -> np.ndarray:
        """The integral of a varying rate, from the emitter's start up to t."""
        begun = np.maximum(self._start, self._now)
        reached = np.minimum(t, self._end)
        return self._accrued + np.where(reached > begun, self._integral(reached) - self._before_start, 0.0)

    def _count_by(self, t: float) -> np.ndarray:
        """How many births are due by t, counted from the start of the run."""
        limit = np.minimum(t + self._slack, self._end)
        if self._source.rate is None:
            count: Numbers = 1.0
        else:
            accrued = (
                self._accrued_by(t + self._slack) if self._varies else (limit - self._start) * self._rate
            )
            count = np.where(self._rate > 0, np.floor(accrued) + 1, 0.0)
        return np.maximum(np.where(self._start <= limit, count, 0.0), self._made)

    def _times(self, rows: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """The time of the birth with each number, for the emitters in `rows`."""
        if self._source.rate is None:
            return self._start[rows]
        if not self._varies:
            return self._start[rows] + numbers / self._rate[rows]
        needed = np.maximum(numbers - (self._accrued - self._before_start)[rows], 0.0)
        first = self._first_rate[rows]
        root = first + np.sqrt(np.maximum(first * first + 2 * self._slope[rows] * needed, 0.0))
        return np.maximum(self._now + np.where(needed > 0, 2 * needed / root, 0.0), self._start[rows])

    def next_time(self, step_end: float) -> float:
        """The time of the next birth in this step, or NEVER."""
        due = self._count_by(step_end) - self._made
        what = "births in one step, of copies that interact with something"
        limits.require_within(
            due.sum(), limits.INTERACTING_COPIES, what, self._source.copies.span, "emit fewer"
        )
        rows = due.nonzero()[0]
        return float(self._times(rows, self._made[rows]).min()) if len(rows) else NEVER

    def spawn_due(self, state: State, until: float) -> NewRows:
        """Adds the copies born by `until` to the state. They still need `Spawner.initialize`."""
        source, count = self._source, self._count_by(until)
        if self._varies:
            self._store(state, source.emitter.accrued, self._accrued_by(until))
        due = count - self._made
        if not due.any():
            return {}
        burst = whole_numbers(self._burst, "burst", source.copies)
        source.spawner.require_room(state, source.copies, due * burst)
        self._store(state, source.emitter.births, count)
        parents, places = expand_counts(due * burst)
        indices = (self._made * burst)[parents] + places
        times = np.clip(self._times(parents, indices // burst[parents]), self._now, until)
        times = np.where(times > until - self._slack, until, times)
        return source.spawner.add(state, source.copies, parents, indices, times)

    def _store(self, state: State, slot: Slot, values: np.ndarray) -> None:
        state[slot.index] = values if self._source.outer else float(values[0])
