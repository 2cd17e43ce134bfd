"""Takes one island of coupled state through one step, from event to event."""

from __future__ import annotations

import numpy as np

from animc.expr.state import Numbers, State, T
from animc.simulate.events.event_log import Journal
from animc.simulate.events.firing import Events
from animc.simulate.ode.clock_batching import (
    SAME_INSTANT,
    Mask,
    OwnClocks,
    SharedClock,
    at_time,
    least,
    most,
    negated,
    some,
    where,
)
from animc.simulate.ode.continuous_step import Flight
from animc.simulate.particles.births import Schedule, Source
from animc.simulate.particles.spawning import Census
from animc.simulate.partition import Part
from animc.simulate.stepping import Stepping


class Island:
    """State on one clock."""

    def __init__(
        self,
        part: Part,
        sources: list[Island],
        census: Census,
        stepping: Stepping,
        lanes: SharedClock | None = None,
    ) -> None:
        dt, system = float(stepping.dt), part.system
        self.indices = [slot.index for slot in part.slots]
        self._lanes = lanes or SharedClock()
        self.sources, self._census, self._slack = sources, census, SAME_INSTANT * dt
        self.flight = Flight(system, self._lanes, stepping)
        self._events = Events(system.events, self.flight, self._lanes, dt)
        self._has_events = bool(system.events)
        self._uneventful = not (system.events or system.copies or self.flight.pieces)
        # Inner ones first, since a birth of an outer copy moves the rows that their schedules refer to.
        self._emitters = [Source(copies, census, dt) for copies in reversed(system.copies) if copies.emitter]
        self._mortal = [copies for copies in system.copies if copies.death]
        self._deaths = [copies.death.index for copies in self._mortal if copies.death]
        self._appointments = self._events.dues + (self._deaths if part.deaths_matter or part.alone else [])

    def begin(self, state: State, step_end: float, journal: Journal) -> State:
        """The state at t = 0, once what is due then has happened."""
        return self.advance(self._buried(self._events.settle(state, journal)), step_end, 0.0, journal)

    def advance(self, start: State, step_end: float, until: float, journal: Journal) -> State:
        """The state at `until`, on the way that the whole step takes."""
        if self._uneventful:
            state = self.flight.by(start, until - start[T], until)
            if not self.flight.is_finite(state):
                raise self.flight.failure(start, until - start[T])
            if journal.monitor:
                journal.monitor.observe(self.flight, start, state, self.flight.equations.latest)
            return state
        state = start
        while True:
            schedules = [Schedule(emitter, state, step_end) for emitter in self._emitters]
            target = step_end
            for schedule in schedules:
                target = min(target, schedule.next_time(step_end))
            before = state
            state, arrived = self._fly(state, target, step_end, until, journal)
            born = False
            for schedule in schedules:
                if fresh := schedule.deliver(state, state[T]):
                    self._census.start(self._with_sources(state, start, step_end, state[T]), fresh)
                    born = True
            state = self._buried(state)
            if not self.flight.is_finite(state):
                raise self.flight.failure(before, state[T] - before[T])
            if self._has_events:
                state = self._buried(self._events.settle(state, journal, arrived))
            until = until if journal.stop is None else min(until, journal.stop)
            if state[T] >= until and not born:
                return state

    def _fly(
        self, state: State, target: Numbers, step_end: float, until: float, journal: Journal
    ) -> tuple[State, Mask]:
        """On to the next instant at which something happens, and whether that came before `until` did."""
        now = state[T]
        for index in self._appointments:
            target = least(target, self._lanes.earliest(state[index]))
        target = most(where(target > step_end - self._slack, step_end, target), now)
        if self.flight.pieces:
            target = least(target, self.flight.pieces.next_stop(now, step_end))
        if self._events.triggers.events and some(now < until):
            # Only the whole step can tell whether a condition fires, even when less of it is wanted.
            end, latest = self.flight.by(state, target - now, target), self.flight.equations.latest
            end = self._events.triggers.first_crossing(state, end)
            arrived = end[T] <= until + self._slack
            if some(early := negated(arrived)):
                part = self._lanes.take(state, early)
                end = self._lanes.put(end, early, self.flight.by(part, until - part[T], until + 0 * part[T]))
        else:
            arrived = target <= until + self._slack
            target = where(arrived, target, most(until, now))
            end = self.flight.by(state, target - now, target) if some(target > now) else state[:]
            latest = self.flight.equations.latest
        if journal.monitor:
            journal.monitor.observe(self.flight, state, end, latest)
        return end, arrived

    def _buried(self, state: State) -> State:
        for copies in self._mortal:
            state = self._census.bury(state, copies, self._slack)
        return state

    def _with_sources(self, state: State, start: State, step_end: float, t: float) -> State:
        """Fills in the other islands that starting values read, as they are at a birth."""
        for source in self.sources:
            then = source.advance(start, step_end, t, Journal())
            for index in source.indices:
                state[index] = then[index]
        return state


class Archipelago(Island):
    """Copies that never meet, stepped together as arrays, each from one of its own events to the next."""

    _lanes: OwnClocks

    def __init__(self, part: Part, sources: list[Island], census: Census, stepping: Stepping) -> None:
        population = part.alone
        assert population
        columns = [slot.index for slot in (population.roster, *census.columns[population])]
        variables = [slot.index for slot in part.slots if slot.index in columns[2:]]
        super().__init__(part, sources, census, stepping, OwnClocks(population, columns, variables))
        self._birth = next((copies.birth for copies in part.system.copies), None)

    def begin(self, state: State, step_end: float, journal: Journal) -> State:
        state = self._events.settle(at_time(state, np.zeros(self._lanes.population.size(state))), journal)
        return self.advance(at_time(state, 0.0), step_end, 0.0, journal)

    def advance(self, start: State, step_end: float, until: float, journal: Journal) -> State:
        lanes, state = self._lanes, self._with_births(start, step_end, until, journal)
        rows = None  # all of them
        while len(state[T]) if rows is None else len(rows):
            before = state if rows is None else lanes.take(state, rows)
            part, arrived = self._fly(before, step_end + 0 * before[T], step_end, until, journal)
            if not self.flight.is_finite(part):
                raise self.flight.failure(before, part[T] - before[T])
            if self._has_events:
                part = self._events.settle(part, journal, arrived)
            state = part if rows is None else lanes.put(state, rows, part)
            going = part[T] < until
            for death in self._deaths:
                going &= part[T] < part[death]
            rows = going.nonzero()[0] if rows is None else rows[going]
        return self._buried(at_time(state, until))

    def _with_births(self, start: State, step_end: float, until: float, journal: Journal) -> State:
        """The state with a clock for each copy, and with those born by `until`, each at its birth."""
        lanes, state = self._lanes, start[:]
        fresh = Schedule(self._emitters[0], start, step_end).deliver(state, until) if self._emitters else {}
        if not (fresh and self._birth):
            return at_time(state, np.full(lanes.population.size(state), start[T]))
        is_new = fresh[lanes.population]
        state = at_time(state, np.where(is_new, state[self._birth.index], start[T]))
        rows = is_new.nonzero()[0]
        newborn = lanes.take(state, rows)
        if self.sources:
            for t in np.unique(newborn[T]).tolist():
                cohort = self._with_sources(lanes.take(newborn, newborn[T] == t), start, step_end, t)
                self._census.start(cohort, {lanes.population: True}, own_clocks=True)
                newborn = lanes.put(newborn, newborn[T] == t, cohort)
        else:
            self._census.start(newborn, {lanes.population: True}, own_clocks=True)
        return lanes.put(state, rows, self._events.settle(newborn, journal) if self._has_events else newborn)
