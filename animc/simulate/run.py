"""The main loop of the simulation, and `Run`, which gives the state at any instant afterwards."""

from __future__ import annotations

import heapq
from collections.abc import Iterator

import numpy as np

from animc import limits
from animc.bind.plan import Plan
from animc.bind.timing import can_end_early, require_few_steps
from animc.expr.state import HISTORY, NEVER, Roster, State
from animc.simulate.accuracy.monitor import AccuracyMonitor
from animc.simulate.clock_choice import clock_of
from animc.simulate.events.event_log import EventLog
from animc.simulate.ode.clock_batching import SAME_INSTANT
from animc.simulate.past import Past
from animc.simulate.record import RunRecord
from animc.simulate.replay import Replay
from animc.simulate.world import World

_KEPT_BYTES = 32_000_000  # of checkpoints; beyond it, every second one is dropped
_MOST_CHECKPOINTS = 4096
_SLOT_BYTES = 40  # a list entry and its float
_MOST_INSTANTS = 100_000


class Run:
    """A scene's simulation. If its record is still empty, call `simulate` first."""

    def __init__(self, plan: Plan, record: RunRecord) -> None:
        self.plan, self.clock, self.record = plan, clock_of(plan), record
        self.dt = record.stepping.dt  # of the steps really taken, which may be finer than the scene's
        self.world, self._dt = World(plan, record.stepping), float(self.dt)
        self._slack = SAME_INSTANT * self._dt
        self.clock.pauses, self.clock.stop = self.record.pauses, self.record.stop
        self._prepare_replay()

    def _prepare_replay(self) -> None:
        """Derives from the record what `at` needs. Simulating changes the record, so it calls this again."""
        self.last_t = self.clock.last_t
        event_times: dict[int, float] = {}
        for mark in self.plan.binding.event_times:
            t = self.record.first_firings.get(mark.name, NEVER)
            event_times |= {mark.t.index: t, mark.time.index: min(self.clock.time_of(t), NEVER)}
        self._replay = Replay(self.world, self.record, event_times, self.clock.awaited)
        spaces = (entity.inside for entity in self.plan.scene.subtree())
        px_slots = [slot for space in spaces if space for slot in space.px_slots]
        self._past = Past(self._replay, self.clock, self._dt, px_slots)

    def simulate(self, given: dict[int, float], monitor: AccuracyMonitor) -> None:
        """Steps to the end and fills the record. `given` holds the slots that the layout sets, by index."""
        self._step_through(given, monitor)
        monitor.finish()
        self._prepare_replay()
        self.record.instants += self._switch_times()[:_MOST_INSTANTS]

    def _switch_times(self) -> list[float]:
        return [t for t in self.record.stepping.switch_times if t < self.last_t]

    @np.errstate(all="ignore")
    def _step_through(self, given: dict[int, float], monitor: AccuracyMonitor) -> None:
        world, record, log, scene = self.world, self.record, EventLog(monitor), self.plan.scene
        state = world.begin(given, log)
        last_t, step, kept_bytes = self._record_firings(log), 0, 0
        if not can_end_early(scene):
            require_few_steps(scene.spec, last_t / self._dt)
        while True:
            if step % record.stride == 0:
                kept_bytes = self._add_checkpoint(state, kept_bytes)
            if world.is_static or world.time_of(step) >= last_t - self._slack:
                return
            if step >= limits.STEPS:
                require_few_steps(scene.spec, last_t / self._dt)
            step_end, log, monitor.steps = world.time_of(step + 1), EventLog(monitor), step
            whole = step_end <= last_t + self._slack
            state = world.raw_step(state, step, step_end if whole else last_t, log)
            if log.firings:
                last_t = self._record_firings(log)
            if not whole or record.stop < step_end:
                return
            step += 1

    def _add_checkpoint(self, state: State, kept_bytes: int) -> int:
        """Adds a checkpoint, thins them out if need be, and returns how many bytes they take now."""
        record = self.record
        kept_bytes += _SLOT_BYTES * len(state)
        if self.world.has_rows:
            state = [item[:] if isinstance(item, Roster) and item.memo else item for item in state]
            kept_bytes += sum(getattr(item, "nbytes", 0) for item in state)
        record.checkpoints.append(state)
        if len(record.checkpoints) <= (2 if kept_bytes > _KEPT_BYTES else _MOST_CHECKPOINTS):
            return kept_bytes
        record.checkpoints, record.stride = record.checkpoints[::2], 2 * record.stride
        return kept_bytes // 2

    def _record_firings(self, log: EventLog) -> float:
        """Records a step's firings, and returns the last t, which they may have moved."""
        record = self.record
        for t, event, pause in sorted(log.firings, key=lambda firing: firing.t):
            if event.id:
                record.first_firings.setdefault(event.id, t)
                self.clock.fired(event.id, t)
            if pause:
                self.clock.pause(t, pause)
            if event.condition and len(record.instants) < _MOST_INSTANTS:
                record.instants.append(t)
        if log.stop is not None:
            record.stop = self.clock.stop = log.stop
        return self.clock.last_t

    def at(self, t: float, time: float | None = None) -> State:
        """The state at t, as a list that the caller may change. `time` is the video time, by default t."""
        state = self._replay.at(t, time)
        state[HISTORY] = self._past
        return state

    def shown_at(self, time: float) -> State:
        """The state that the video shows at that time."""
        return self.at(self.clock.t_at(time), time)

    def step_times(self) -> Iterator[float]:
        """In order: 0, the end of every step, the switch times that split steps, and the last t."""
        return heapq.merge(self._ends_of_steps(), self._switch_times())

    def _ends_of_steps(self) -> Iterator[float]:
        require_few_steps(self.plan.scene.spec, self.last_t / self._dt)
        step = 0
        while (t := self.world.time_of(step)) < self.last_t - self._slack:
            yield t
            step += 1
        yield self.last_t
