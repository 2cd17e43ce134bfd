"""Watches the first simulation of a run. Replays are not watched."""

from __future__ import annotations

from animc import limits
from animc.diagnostics import Diagnostic, RunError, Span
from animc.expr.state import Slot, State, T
from animc.simulate.accuracy.local_error import LocalError
from animc.simulate.accuracy.rounding import step_noise
from animc.simulate.ode.clock_batching import largest, some
from animc.simulate.ode.continuous_step import Flight
from animc.simulate.ode.integrators import Stages, Subdivision
from animc.simulate.stepping import Stepping

LARGE_SCALE = 1000  # against the 1 that `adaptive` assumes at first
_MANY_TRIES = 100  # in one step


class Monitor:
    """`estimates` says whether errors are wanted. `span` is what to blame for too many steps."""

    def __init__(self, estimates: bool, stepping: Stepping, span: Span) -> None:
        self._estimates, self._stepping, self._span = estimates, stepping, span
        self.errors: dict[Flight, LocalError] = {}
        self.warnings: dict[Span, Diagnostic] = {}
        self.lost_bounces: dict[Slot, float] = {}  # the highest that coming to rest has cut off
        self.steps = 0  # whole ones
        self._tries: dict[Flight, int] = {}

    def observe(
        self, flight: Flight, before: State, after: State, latest: Stages | Subdivision | None
    ) -> None:
        """A flight that the run really takes. An event may have cut it shorter than `latest` was."""
        estimate = self.errors.get(flight)
        if estimate and estimate.steps_to_skip:
            estimate.steps_to_skip -= 1
            return
        if latest is None or flight.is_exact or not (self._estimates and some(after[T] > before[T])):
            return
        estimate = estimate or self.errors.setdefault(flight, LocalError(flight))
        if not isinstance(latest, Subdivision):
            estimate.observe(before, after, latest)
            return
        estimate.observe_adaptive(before, after, latest)
        tries = self._tries[flight] = self._tries.get(flight, 0) + latest.tries
        hint = "raise the tolerance, or simulate a shorter time"
        most = self._stepping.most_tries or limits.STEPS
        limits.require_within(tries, most, "steps of the adaptive integrator", self._span, hint)
        if latest.tries > _MANY_TRIES and not self._stepping.scales:
            self._require_tolerance_above_rounding(flight, after)

    def _require_tolerance_above_rounding(self, flight: Flight, state: State) -> None:
        """Beside huge values, `adaptive` chases rounding until it is told each variable's scale."""
        noise = step_noise(flight.equations, state, float(self._stepping.dt)) / self._stepping.tolerance
        for slot, scale in zip(flight.equations.slots, noise.tolist(), strict=True):
            if scale > LARGE_SCALE * (1 + largest(abs(state[slot.index]))):
                raise RunError(f"the tolerance is below the rounding of {slot.name}", slot.span, "raise it")

    def note_event(self, flight: Flight) -> None:
        if estimate := self.errors.get(flight):
            estimate.end_calm()

    def note_rest(self, position: Slot, height: float) -> None:
        self.lost_bounces[position] = max(height, self.lost_bounces.get(position, 0.0))

    def finish(self) -> None:
        for estimate in self.errors.values():
            estimate.close_block()
