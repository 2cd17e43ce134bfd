"""Collects error estimates and warnings while a run is first simulated. Replays are not monitored."""

from __future__ import annotations

from animc import limits
from animc.diagnostics import Diagnostic, RunError, Span
from animc.expr.state import Slot, State, T
from animc.simulate.accuracy.local_error import LocalErrorEstimate
from animc.simulate.accuracy.rounding_noise import step_noise
from animc.simulate.ode.clock_batching import any_true, largest
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.ode.integrators import AdaptiveStep, Rk4Stages
from animc.simulate.step_settings import StepSettings

LARGE_SCALE = 1000  # far above the scale of 1 that `adaptive` first assumes for a variable
_MANY_TRIES = 100  # in one step


class AccuracyMonitor:
    """With `estimates` false it collects only warnings. `span` is where to report too many steps."""

    def __init__(self, estimates: bool, stepping: StepSettings, span: Span) -> None:
        self._estimates, self._stepping, self._span = estimates, stepping, span
        self.errors: dict[ContinuousStepper, LocalErrorEstimate] = {}
        self.warnings: dict[Span, Diagnostic] = {}
        self.lost_bounces: dict[Slot, float] = {}  # the highest rebound that was cut off by coming to rest
        self.steps = 0  # completed so far
        self._tries: dict[ContinuousStepper, int] = {}

    def observe(
        self,
        stepper: ContinuousStepper,
        before: State,
        after: State,
        last_step: Rk4Stages | AdaptiveStep | None,
    ) -> None:
        """Records a step that the run takes. An event may have cut it shorter than `last_step`."""
        estimate = self.errors.get(stepper)
        if estimate and estimate.steps_to_skip:
            estimate.steps_to_skip -= 1
            return
        if last_step is None or stepper.is_exact or not (self._estimates and any_true(after[T] > before[T])):
            return
        estimate = estimate or self.errors.setdefault(stepper, LocalErrorEstimate(stepper))
        if not isinstance(last_step, AdaptiveStep):
            estimate.observe(before, after, last_step)
            return
        estimate.observe_adaptive(before, after, last_step)
        tries = self._tries[stepper] = self._tries.get(stepper, 0) + last_step.tries
        hint = "raise the tolerance, or simulate a shorter time"
        most = self._stepping.most_tries or limits.STEPS
        limits.require_within(tries, most, "steps of the adaptive integrator", self._span, hint)
        if last_step.tries > _MANY_TRIES and not self._stepping.scales:
            self._require_tolerance_above_rounding(stepper, after)

    def _require_tolerance_above_rounding(self, stepper: ContinuousStepper, state: State) -> None:
        """Fails the attempt if `adaptive` is chasing rounding noise, so that it is rerun with true scales."""
        noise = step_noise(stepper.equations, state, float(self._stepping.dt)) / self._stepping.tolerance
        for slot, scale in zip(stepper.equations.slots, noise.tolist(), strict=True):
            if scale > LARGE_SCALE * (1 + largest(abs(state[slot.index]))):
                raise RunError(f"the tolerance is below the rounding of {slot.name}", slot.span, "raise it")

    def note_event(self, stepper: ContinuousStepper) -> None:
        if estimate := self.errors.get(stepper):
            estimate.stop_skipping()

    def note_rest(self, position: Slot, height: float) -> None:
        self.lost_bounces[position] = max(height, self.lost_bounces.get(position, 0.0))

    def finish(self) -> None:
        for estimate in self.errors.values():
            estimate.close_block()
