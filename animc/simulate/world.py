"""All islands together: one step of the whole scene, as a pure function of the state before it."""

from __future__ import annotations

import numpy as np

from animc.bind.plan import Plan
from animc.expr.state import State
from animc.simulate.events.event_log import Journal
from animc.simulate.island import Archipelago, Island
from animc.simulate.ode.clock_batching import at_time
from animc.simulate.particles.spawning import Census
from animc.simulate.partition import Part, partition
from animc.simulate.stepping import Stepping


class World:
    def __init__(self, plan: Plan, stepping: Stepping, only: int | None = None) -> None:
        """With `only`, the index of a slot, it steps just that island and those that it is born from."""
        self._dt = stepping.dt.as_integer_ratio()
        self._census = Census(plan.binding.system, plan.binding.graph)
        islands: dict[Part, Island] = {}
        for part in partition(plan.binding.system, self._census):
            kind = Archipelago if part.alone else Island
            islands[part] = kind(part, [islands[source] for source in part.sources], self._census, stepping)
        self._islands = list(islands.values())
        if only is not None:
            island = next(island for island in self._islands if only in island.indices)
            self._islands = [*island.sources, island]
        self.flights = [island.flight for island in self._islands]
        self.has_rows = any(slot.copies for part in islands for slot in part.slots)  # arrays that change

    @property
    def still(self) -> bool:
        """Whether there is nothing to step."""
        return not self._islands

    def time_of(self, step: int) -> float:
        """Rounded once, so that it equals any frame time that is the same fraction."""
        return step * self._dt[0] / self._dt[1]

    @np.errstate(all="ignore")
    def begin(self, given: dict[int, float], journal: Journal) -> State:
        state = self._census.first_state(given)
        for island in self._islands:
            state = _merged(state, island, island.begin(state, self.time_of(1), journal))
        return state

    @np.errstate(all="ignore")
    def step(self, state: State, step: int, until: float, journal: Journal) -> State:
        """From the state after so many steps to `until` within the next, or to where an event stops it."""
        return self.bare_step(state, step, until, journal)

    def bare_step(self, state: State, step: int, until: float, journal: Journal) -> State:
        """For a loop that turns numpy's warnings off itself, as that costs a fifth of a small step."""
        result = at_time(state, until)
        for island in self._islands:
            result = _merged(result, island, island.advance(state, self.time_of(step + 1), until, journal))
        if journal.stop is not None and journal.stop < until:
            stop = journal.stop
            journal.firings = [firing for firing in journal.firings if firing.t <= stop]
            return self.step(state, step, stop, Journal())
        return result


def _merged(state: State, island: Island, changed: State) -> State:
    for index in island.indices:
        state[index] = changed[index]
    return state
