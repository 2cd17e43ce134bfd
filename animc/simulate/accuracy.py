"""The guard on accuracy: simulates a scene as it is written, and again only if that is visibly wrong."""

from __future__ import annotations

from dataclasses import replace

from animc.bind.plan import Plan
from animc.scene.document import STEPS_A_SECOND
from animc.signals.times import exact
from animc.simulate.attempt import Attempt, is_guarded
from animc.simulate.clock import Clock
from animc.simulate.refinement import as_written, refined
from animc.simulate.rescaling import allowed_error, rescaled
from animc.simulate.run import Run
from animc.simulate.stepping import Stepping

_SHORTEST_RUN = 1e-3  # of dt; in less, instants of the run would count as one


def simulate(plan: Plan, given: dict[int, float]) -> Run:
    """`given` holds the slots that only the layout knows, by index. The run's record has what was found."""
    attempt = Attempt(plan, given, _first_stepping(plan))
    if _needs_switches(attempt):
        attempt = attempt.again(attempt.with_switches())
    if not is_guarded(plan):
        return attempt.finished()
    if plan.settings.integrator == "adaptive":
        return rescaled(attempt).finished()
    if not (attempt.failure or attempt.fault):
        return attempt.finished()
    spec = plan.scene.spec
    return as_written(attempt) if spec.has("dt") or spec.has("integrator") else refined(attempt)


def _first_stepping(plan: Plan) -> Stepping:
    stepping, spec = Stepping.written(plan.settings), plan.scene.spec
    last_t = Clock(plan).last_t
    if not 0 < last_t < _SHORTEST_RUN * stepping.dt:
        return stepping
    # A written dt still covers the whole run in one step.
    steps = 1 if spec.has("dt") else STEPS_A_SECOND * plan.settings.duration
    return replace(stepping, dt=exact(last_t) / steps)


def _needs_switches(attempt: Attempt) -> bool:
    switches, stepping = attempt.switches, attempt.stepping
    if not switches.times:
        return False
    if switches.brief_condition:
        return True
    if not is_guarded(attempt.plan):
        return switches.brief_term
    return bool(attempt.failure or attempt.misses_switches(allowed_error(stepping)) or attempt.fault)
