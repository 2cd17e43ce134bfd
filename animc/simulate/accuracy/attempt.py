"""One trial simulation of a scene with given step settings, and its errors and warnings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from animc.bind.plan import Plan
from animc.diagnostics import AnimcError, Diagnostic, RunError
from animc.geometry.ragged import distinct
from animc.schema.document import Document
from animc.simulate.accuracy.chatter import can_chatter, find_chatter
from animc.simulate.accuracy.global_error import Deviation, GlobalErrorEstimate, difference
from animc.simulate.accuracy.monitor import AccuracyMonitor
from animc.simulate.events.event_log import EventLog
from animc.simulate.ode.switch_times import Switches
from animc.simulate.record import RunRecord
from animc.simulate.run import Run
from animc.simulate.step_settings import StepSettings
from animc.simulate.world import World

_HIGHEST_LOST_BOUNCE = 0.01  # as a share of the position's range


def is_guarded(plan: Plan) -> bool:
    """Whether error control applies to the scene.

    It does not for the simpler integrators, nor for `rk4` written together with a dt: an author picks those
    to show the errors that they make.
    """
    spec = plan.scene.spec
    if spec.integrator == "rk4":
        return not (spec.has(Document.integrator) and spec.has(Document.dt))
    return spec.integrator == "adaptive"


class Attempt:
    """Simulates at once. A RunError is stored in `failure` and not raised, as a finer step may avoid it."""

    def __init__(
        self, plan: Plan, given: dict[int, float], stepping: StepSettings, switches: Switches
    ) -> None:
        self.plan, self.given, self.stepping, self.switches = plan, given, stepping, switches
        self.monitor = AccuracyMonitor(is_guarded(plan), stepping, plan.scene.spec.where(Document.integrator))
        self.run = Run(plan, RunRecord(stepping))
        self.horizon = self.run.last_t  # the last t, before any event has paused or stopped the run
        # Not the exception itself, whose traceback would hold this attempt in a cycle.
        self.failure: tuple[Diagnostic, ...] = ()
        self.findings: list[Diagnostic] = []  # about how it came to be chosen
        self.is_unstable = False  # whether it failed at a time that depends on the step
        try:
            self.run.simulate(given, self.monitor)
        except RunError as error:
            self.failure = error.diagnostics

    def again(self, stepping: StepSettings) -> Attempt:
        return Attempt(self.plan, self.given, stepping, self.switches)

    def finished(self, *findings: Diagnostic) -> Run:
        """Accepts this attempt: returns its run with all warnings recorded, or raises its failure."""
        if self.failure:
            raise RunError(self.failure)
        self.run.record.findings += [
            *self.switches.warnings,
            *self.monitor.warnings.values(),
            *(warning for stepper in self.run.world.steppers for warning in stepper.warnings),
            *self.chatter,
            *self.findings,
            *findings,
        ]
        return self.run

    @property
    def reached(self) -> float:
        """The t at which its last step began."""
        return self.run.world.time_of(self.monitor.steps)

    def with_switches(self) -> StepSettings:
        return self.switches.added_to(self.stepping)

    def misses_switches(self, share: float) -> bool:
        """Whether ending steps at the switches would change a variable by that share of its range."""
        run, world, dt = self.run, World(self.plan, self.with_switches()), float(self.stepping.dt)
        ranges = {
            slot.index: size
            for estimate in self.monitor.errors.values()
            for slot, size in zip(estimate.slots, estimate.ranges.tolist(), strict=True)
        }
        missed = dict.fromkeys(ranges, 0.0)
        # A switch at the end of a step may be seen by the steps on both sides.
        steps = np.floor(np.add.outer(np.array(self.switches.times) / dt, [-1e-6, 1e-6]))
        for step in map(int, distinct(steps).tolist()):
            if not 0 <= (start := world.time_of(step)) < run.last_t:
                continue
            end = min(world.time_of(step + 1), run.last_t)
            try:
                split = world.step(run.at(start), step, end, EventLog())
            except AnimcError:
                return True
            plain = run.at(end)
            for index, size in ranges.items():
                missed[index] += difference(plain[index], split[index])
                if missed[index] > share * size + 1e-12 * difference(plain[index], 0.0 * plain[index]):
                    return True
        return False

    @cached_property
    def _global_errors(self) -> list[GlobalErrorEstimate]:
        return [
            GlobalErrorEstimate(self.run, estimate)
            for estimate in self.monitor.errors.values()
            if estimate.blocks
        ]

    @cached_property
    def _doubtful(self) -> list[tuple[GlobalErrorEstimate, Diagnostic | None]]:
        """The islands whose error may be visible, each with a warning if its equations chatter."""
        return [
            (global_error, global_error.chatter())
            for global_error in self._global_errors
            if global_error.is_doubtful
        ]

    @property
    def worst(self) -> Deviation | None:
        """The variable with the largest error, visible or not. None if every step is exact."""
        deviations = [*(global_error.worst for global_error in self._global_errors), *self._lost_bounces()]
        return self.visible_error or max(deviations, key=lambda deviation: deviation.error, default=None)

    def _lost_bounces(self) -> Iterator[Deviation]:
        """The bounces that coming to rest cut off. With `simulate`, a step can outlast even a high one."""
        for slot, height in (
            self.monitor.lost_bounces.items() if self.plan.scene.spec.has(Document.simulate) else ()
        ):
            places = np.hstack([state[slot.index] for state in self.run.record.checkpoints])
            share = height / max(float(np.ptp(places)) if len(places) else 0.0, height, 1e-300)
            yield Deviation(slot, share)

    @cached_property
    def chatter(self) -> list[Diagnostic]:
        if self.stepping.integrator == "rk4" and is_guarded(self.plan):
            return [warning for _, warning in self._doubtful if warning]
        return list(filter(None, self._chatter_at_end()))

    def _chatter_at_end(self) -> Iterator[Diagnostic | None]:
        steppers = [stepper for stepper in self.run.world.steppers if can_chatter(stepper.equations)]
        if steppers and self.run.record.checkpoints:
            state = self.run.at(self.reached)
            for stepper in steppers:
                yield find_chatter(stepper.equations, state, float(self.stepping.dt))

    @cached_property
    def visible_error(self) -> Deviation | None:
        """The worst variable, if one is visibly wrong. Chatter is left out, as no step size cures it."""
        if self.failure:
            return None
        deviations = [global_error.visible_error() for global_error, chatter in self._doubtful if not chatter]
        deviations += [lost for lost in self._lost_bounces() if lost.error > _HIGHEST_LOST_BOUNCE]
        return max(filter(None, deviations), key=lambda deviation: deviation.error, default=None)
