"""Steps all islands of a scene together. A step is a pure function of the state before it."""

from __future__ import annotations

import numpy as np

from animc.bind.plan import Plan
from animc.expr.state import State
from animc.simulate.events.event_log import EventLog
from animc.simulate.island import BatchedIsland, Island
from animc.simulate.ode.clock_batching import at_time
from animc.simulate.particles.copy_rows import Spawner
from animc.simulate.partition import IslandPlan, partition
from animc.simulate.step_settings import StepSettings


class World:
    """The compiled islands of a scene."""

    def __init__(self, plan: Plan, stepping: StepSettings, only: int | None = None) -> None:
        """With `only`, the index of a slot, it steps just that slot's island and the island's sources."""
        self._dt = stepping.dt.as_integer_ratio()
        self._spawner = Spawner(plan.binding.system, plan.binding.graph)
        islands: dict[IslandPlan, Island] = {}
        for part in partition(plan.binding.system, self._spawner):
            kind = BatchedIsland if part.independent else Island
            islands[part] = kind(part, [islands[source] for source in part.sources], self._spawner, stepping)
        self._islands = list(islands.values())
        if only is not None:
            island = next(island for island in self._islands if only in island.indices)
            self._islands = [*island.sources, island]
        self.steppers = [island.stepper for island in self._islands]
        self.has_rows = any(  # whether arrays change
            part.system.mechanisms or any(slot.copies for slot in part.slots) for part in islands
        )

    @property
    def is_static(self) -> bool:
        """Whether there is nothing to step."""
        return not self._islands

    def time_of(self, step: int) -> float:
        """The t after so many steps. It is rounded once, so that it equals a frame time of the same value."""
        return step * self._dt[0] / self._dt[1]

    @np.errstate(all="ignore")
    def begin(self, given: dict[int, float], log: EventLog) -> State:
        """The state at t = 0. `given` holds the slots that the layout sets, by index."""
        state = self._spawner.first_state(given)
        for island in self._islands:
            state = _merged(state, island, island.begin(state, self.time_of(1), log))
        return state

    @np.errstate(all="ignore")
    def step(self, state: State, step: int, until: float, log: EventLog) -> State:
        """Advances the state after `step` steps to `until` within the next, or to an event that stops it."""
        return self.raw_step(state, step, until, log)

    def raw_step(self, state: State, step: int, until: float, log: EventLog) -> State:
        """`step` for a loop that turns numpy's warnings off itself, as that costs a fifth of a small step."""
        result = at_time(state, until)
        for island in self._islands:
            result = _merged(result, island, island.advance(state, self.time_of(step + 1), until, log))
        if log.stop is not None and log.stop < until:
            stop = log.stop
            log.firings = [firing for firing in log.firings if firing.t <= stop]
            return self.step(state, step, stop, EventLog())
        return result


def _merged(state: State, island: Island, changed: State) -> State:
    for index in island.indices:
        state[index] = changed[index]
    return state
