"""The event loop of one step: advances an island from one event, birth or death to the next.

An island is a set of variables that depend on each other and on no other changing state (see `partition`).
"""

from __future__ import annotations

import numpy as np

from animc.expr.state import Numbers, State, T
from animc.geometry.ragged import distinct
from animc.simulate.events.event_log import EventLog
from animc.simulate.events.firing import EventRunner
from animc.simulate.ode.clock_batching import (
    SAME_INSTANT,
    Mask,
    OwnClocks,
    SharedClock,
    any_true,
    at_time,
    maximum,
    minimum,
    negated,
    where,
)
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.particles.copy_rows import Spawner
from animc.simulate.particles.emitters import BirthSchedule, CompiledEmitter
from animc.simulate.partition import IslandPlan
from animc.simulate.step_settings import StepSettings


class Island:
    """An island whose variables all share one clock."""

    def __init__(
        self,
        part: IslandPlan,
        sources: list[Island],
        spawner: Spawner,
        stepping: StepSettings,
        clocks: SharedClock | None = None,
    ) -> None:
        dt, system = float(stepping.dt), part.system
        self.indices = [slot.index for slot in part.slots]
        self._clocks = clocks or SharedClock()
        self.sources, self._spawner, self._slack = sources, spawner, SAME_INSTANT * dt
        kind = ContinuousStepper
        if system.circuits:
            from animc.simulate.circuits.stepper import CircuitStepper

            kind = CircuitStepper
        elif system.grids:
            from animc.simulate.grids.stepper import GridStepper

            kind = GridStepper
        elif system.mechanisms:
            from animc.simulate.mechanics.stepper import MechanicsStepper

            kind = MechanicsStepper
        self.stepper = kind(system, self._clocks, stepping)
        self._events = EventRunner(system.events, self.stepper, self._clocks, dt)
        self._has_events = bool(system.events)
        self._is_smooth = not (system.events or system.copies or self.stepper.intervals)
        # Inner emitters first, since a birth of an outer copy moves the rows that their schedules refer to.
        self._emitters = [
            CompiledEmitter(copies, spawner, dt) for copies in reversed(system.copies) if copies.emitter
        ]
        self._with_lifetime = [copies for copies in system.copies if copies.death]
        self._deaths = [copies.death.index for copies in self._with_lifetime if copies.death]
        splits_at_deaths = part.deaths_matter or part.independent
        # The slots that hold a time at which the step must be split.
        self._due_indices = self._events.due_indices + (self._deaths if splits_at_deaths else [])

    def begin(self, state: State, step_end: float, log: EventLog) -> State:
        """The state at t = 0, after the events and births that are due then."""
        state = self._events.fire_due(self.stepper.settled(state), log)
        return self.advance(self._without_dead(state), step_end, 0.0, log)

    def advance(self, start: State, step_end: float, until: float, log: EventLog) -> State:
        """The state at `until`, within the step from `start` to `step_end`.

        Events are located over the whole step, so that a partial step lies on the same trajectory.
        """
        if self._is_smooth:
            state = self.stepper.advance(start, until - start[T], until)
            if not self.stepper.is_finite(state):
                raise self.stepper.failure(start, until - start[T])
            if log.monitor:
                log.monitor.observe(self.stepper, start, state, self.stepper.equations.last_step)
            return state
        state = start
        while True:
            schedules = [BirthSchedule(emitter, state, step_end) for emitter in self._emitters]
            target = step_end
            for schedule in schedules:
                target = min(target, schedule.next_time(step_end))
            before = state
            state, arrived = self._advance_to_next_event(state, target, step_end, until, log)
            born = False
            for schedule in schedules:
                if new_rows := schedule.spawn_due(state, state[T]):
                    self._spawner.initialize(self._with_sources(state, start, step_end, state[T]), new_rows)
                    born = True
            state = self._without_dead(state)
            if not self.stepper.is_finite(state):
                raise self.stepper.failure(before, state[T] - before[T])
            if self._has_events:
                state = self._without_dead(self._events.fire_due(state, log, arrived))
            until = until if log.stop is None else min(until, log.stop)
            state = self.stepper.settled(state)
            if state[T] >= until and not born:
                return state

    def _advance_to_next_event(
        self, state: State, target: Numbers, step_end: float, until: float, log: EventLog
    ) -> tuple[State, Mask]:
        """The state at the next event or at `until`, whichever is first, and whether it reached the event."""
        now = state[T]
        for index in self._due_indices:
            target = minimum(target, self._clocks.earliest(state[index]))
        target = maximum(where(target > step_end - self._slack, step_end, target), now)
        if self.stepper.intervals:
            target = minimum(target, self.stepper.intervals.next_stop(now, step_end))
        if self._events.detector.events and any_true(now < until):
            # Only the whole step can tell whether a condition fires, even when less of it is wanted.
            end = self.stepper.advance_smoothly(state, target - now, target)
            last_step = self.stepper.equations.last_step
            end = self._events.detector.first_crossing(state, end)
            arrived = end[T] <= until + self._slack
            if any_true(early := negated(arrived)):
                part = self._clocks.take(state, early)
                part = self.stepper.advance(part, until - part[T], until + 0 * part[T])
                end = self._clocks.put(end, early, part)
        else:
            arrived = target <= until + self._slack
            target = where(arrived, target, maximum(until, now))
            end = self.stepper.advance(state, target - now, target) if any_true(target > now) else state[:]
            last_step = self.stepper.equations.last_step
        if log.monitor:
            log.monitor.observe(self.stepper, state, end, last_step)
        return end, arrived

    def _without_dead(self, state: State) -> State:
        for copies in self._with_lifetime:
            state = self._spawner.remove_dead(state, copies, self._slack)
        return state

    def _with_sources(self, state: State, start: State, step_end: float, t: float) -> State:
        """Fills in the state at t of the other islands that the initial values of new copies read."""
        for source in self.sources:
            then = source.advance(start, step_end, t, EventLog())
            for index in source.indices:
                state[index] = then[index]
        return state


class BatchedIsland(Island):
    """An island of copies that never interact. Each has its own clock, and all are stepped as arrays.

    An event of one copy then splits the step only for that copy.
    """

    _clocks: OwnClocks

    def __init__(
        self, part: IslandPlan, sources: list[Island], spawner: Spawner, stepping: StepSettings
    ) -> None:
        population = part.independent
        assert population
        columns = [slot.index for slot in (population.roster, *spawner.columns[population])]
        variables = [slot.index for slot in part.slots if slot.index in columns[2:]]
        super().__init__(part, sources, spawner, stepping, OwnClocks(population, columns, variables))
        self._birth = next((copies.birth for copies in part.system.copies), None)

    def begin(self, state: State, step_end: float, log: EventLog) -> State:
        state = self._events.fire_due(at_time(state, np.zeros(self._clocks.population.size(state))), log)
        return self.advance(at_time(state, 0.0), step_end, 0.0, log)

    def advance(self, start: State, step_end: float, until: float, log: EventLog) -> State:
        clocks, state = self._clocks, self._with_births(start, step_end, until, log)
        rows = None  # the copies that have not yet reached `until`; None for all
        while len(state[T]) if rows is None else len(rows):
            before = state if rows is None else clocks.take(state, rows)
            part, arrived = self._advance_to_next_event(
                before, step_end + 0 * before[T], step_end, until, log
            )
            if not self.stepper.is_finite(part):
                raise self.stepper.failure(before, part[T] - before[T])
            if self._has_events:
                part = self._events.fire_due(part, log, arrived)
            state = part if rows is None else clocks.put(state, rows, part)
            going = part[T] < until
            for death in self._deaths:
                going &= part[T] < part[death]
            rows = going.nonzero()[0] if rows is None else rows[going]
        return self._without_dead(at_time(state, until))

    def _with_births(self, start: State, step_end: float, until: float, log: EventLog) -> State:
        """The state with a clock for each copy. Copies born by `until` are added, at their birth times."""
        clocks, state = self._clocks, start[:]
        new_rows = (
            BirthSchedule(self._emitters[0], start, step_end).spawn_due(state, until)
            if self._emitters
            else {}
        )
        if not (new_rows and self._birth):
            return at_time(state, np.full(clocks.population.size(state), start[T]))
        is_new = new_rows[clocks.population]
        state = at_time(state, np.where(is_new, state[self._birth.index], start[T]))
        rows = is_new.nonzero()[0]
        newborn = clocks.take(state, rows)
        if self.sources:
            for t in distinct(newborn[T]).tolist():
                born_together = self._with_sources(clocks.take(newborn, newborn[T] == t), start, step_end, t)
                self._spawner.initialize(born_together, {clocks.population: True}, own_clocks=True)
                newborn = clocks.put(newborn, newborn[T] == t, born_together)
        else:
            self._spawner.initialize(newborn, {clocks.population: True}, own_clocks=True)
        return clocks.put(state, rows, self._events.fire_due(newborn, log) if self._has_events else newborn)
