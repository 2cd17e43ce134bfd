"""A scene's whole simulation, from which the state at any instant can be had."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from animc import limits
from animc.bind.plan import Plan
from animc.bind.timing import can_end_early, require_few_steps
from animc.diagnostics import Diagnostic
from animc.expr.state import HISTORY, NEVER, TIME, Roster, State
from animc.simulate.accuracy.monitor import Monitor
from animc.simulate.clock import Clock
from animc.simulate.events.event_log import Journal
from animc.simulate.ode.clock_batching import SAME_INSTANT, at_time
from animc.simulate.past import Past
from animc.simulate.stepping import Stepping
from animc.simulate.world import World

_KEPT_BYTES = 32_000_000  # of checkpoints; past it, every other one goes
_MOST_CHECKPOINTS = 4096
_SLOT_BYTES = 40  # a list entry and its float
_RECENT = 8  # states kept beside the checkpoints, so that going forwards never repeats a step
_MOST_INSTANTS = 100_000


@dataclass
class RunRecord:
    """What a run keeps. It pickles, so that a worker need not simulate again."""

    stepping: Stepping
    checkpoints: list[State] = field(default_factory=list)  # after 0, stride, 2 * stride, ... steps
    stride: int = 1
    pauses: list[tuple[float, float]] = field(default_factory=list)
    stop: float = math.inf
    first_firings: dict[str, float] = field(default_factory=dict)  # t, by the event's id
    instants: list[float] = field(
        default_factory=list
    )  # of each `when` and switch, so that lines have corners
    findings: list[Diagnostic] = field(default_factory=list)  # warnings and notices


class Run:
    """With a record that is still empty, call `simulate` first."""

    def __init__(self, plan: Plan, record: RunRecord) -> None:
        self.plan, self.clock, self.record = plan, Clock(plan), record
        self.dt = record.stepping.dt  # of the steps really taken, which may be finer than the scene's
        self.world, self._dt = World(plan, record.stepping), float(self.dt)
        self._slack = SAME_INSTANT * self._dt
        self._recent: dict[int, State] = {}
        self.clock.pauses, self.clock.stop = self.record.pauses, self.record.stop
        self._take_stock()

    def _take_stock(self) -> None:
        self.last_t = self.clock.last_t
        self._past = Past(self)
        self._marks: dict[int, float] = {}
        for mark in self.plan.binding.marks:
            t = self.record.first_firings.get(mark.name, NEVER)
            self._marks |= {mark.t.index: t, mark.time.index: min(self.clock.time_of(t), NEVER)}

    def simulate(self, given: dict[int, float], monitor: Monitor) -> None:
        """`given` holds the slots that only the layout knows, by index."""
        self._step_through(given, monitor)
        monitor.finish()
        self._take_stock()
        self.record.instants += self._switch_times()[:_MOST_INSTANTS]

    def _switch_times(self) -> list[float]:
        return [t for t in self.record.stepping.switch_times if t < self.last_t]

    @np.errstate(all="ignore")
    def _step_through(self, given: dict[int, float], monitor: Monitor) -> None:
        world, record, journal, scene = self.world, self.record, Journal(monitor), self.plan.scene
        state = world.begin(given, journal)
        last_t, step, kept_bytes = self._noted(journal), 0, 0
        if not can_end_early(scene):
            require_few_steps(scene.spec, last_t / self._dt)
        while True:
            if step % record.stride == 0:
                kept_bytes = self._keep(state, kept_bytes)
            if world.still or world.time_of(step) >= last_t - self._slack:
                return
            if step >= limits.STEPS:
                require_few_steps(scene.spec, last_t / self._dt)
            step_end, journal, monitor.steps = world.time_of(step + 1), Journal(monitor), step
            state = world.bare_step(
                state, step, step_end if step_end <= last_t + self._slack else last_t, journal
            )
            whole = step_end <= last_t + self._slack
            if journal.firings:
                last_t = self._noted(journal)
            if not whole or record.stop < step_end:
                return
            step += 1

    def _keep(self, state: State, kept_bytes: int) -> int:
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

    def _noted(self, journal: Journal) -> float:
        """Records a step's firings, and returns how far t has to go now."""
        record = self.record
        for t, event, pause in sorted(journal.firings, key=lambda firing: firing.t):
            if event.mark:
                record.first_firings.setdefault(event.mark, t)
            if pause:
                self.clock.pause(t, pause)
            if event.watch and len(record.instants) < _MOST_INSTANTS:
                record.instants.append(t)
        if journal.stop is not None:
            record.stop = self.clock.stop = journal.stop
        return self.clock.last_t

    def _after(self, steps: int) -> State:
        record, recent = self.record, self._recent
        kept = min(steps // record.stride, len(record.checkpoints) - 1)
        step, state = kept * record.stride, record.checkpoints[kept]
        if step == steps:
            return state
        if nearer := [known for known in recent if step < known <= steps]:
            step = max(nearer)
            state = recent[step]
        for done in range(step, steps):
            state = self.world.step(state, done, self.world.time_of(done + 1), Journal())
        recent.pop(steps, None)
        recent[steps] = state
        if len(recent) > _RECENT:
            del recent[next(iter(recent))]
        return state

    def at(self, t: float, time: float | None = None) -> State:
        """The state at t, as a list of the caller's own. `time` is the video's, by default the same as t."""
        t = min(max(t, 0.0), self.record.stop)
        steps = 0 if self.world.still else math.floor((t + self._slack) / self._dt)
        state = self._after(steps)
        if t - self.world.time_of(steps) > self._slack and not self.world.still:
            state = self.world.step(state, steps, t, Journal())
        state = at_time(state, t)
        if time is not None:
            state[TIME] = time
        for index, value in self._marks.items():
            state[index] = value
        state[HISTORY] = self._past
        return state

    def shown_at(self, time: float) -> State:
        """The state that the video shows at that time."""
        return self.at(self.clock.t_at(time), time)

    def step_times(self) -> Iterator[float]:
        """0, the end of every step and of each part that a switch splits off, and the last t."""
        return heapq.merge(self._ends_of_steps(), self._switch_times())

    def _ends_of_steps(self) -> Iterator[float]:
        require_few_steps(self.plan.scene.spec, self.last_t / self._dt)
        step = 0
        while (t := self.world.time_of(step)) < self.last_t - self._slack:
            yield t
            step += 1
        yield self.last_t
