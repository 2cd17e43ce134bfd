"""The entry point of the simulation: runs a scene as written, and again if it is visibly inaccurate."""

from __future__ import annotations

from dataclasses import replace

from animc.bind.plan import Plan
from animc.bind.timing import can_end_early
from animc.expr.times import exact
from animc.schema.document import STEPS_A_SECOND, Document
from animc.simulate.accuracy.attempt import Attempt, is_guarded
from animc.simulate.accuracy.tolerance_scaling import allowed_error, rescaled
from animc.simulate.clock_choice import clock_of
from animc.simulate.ode.switch_times import find_switches
from animc.simulate.run import Run
from animc.simulate.step_settings import StepSettings

_SHORTEST_RUN = 1e-3  # as a share of dt; in a shorter run, distinct instants would count as equal


def simulate(plan: Plan, given: dict[int, float]) -> Run:
    """The run, with warnings in its record. `given` holds the slots that the layout sets, by index."""
    system, last_t = plan.binding.system, clock_of(plan).horizon
    stepping, is_adaptive = _first_stepping(plan, last_t), plan.settings.integrator == "adaptive"
    switches = find_switches(system, last_t, float(stepping.dt))
    # `adaptive` would spend dozens of tries on each of many switches, only to be simulated again.
    is_dense = is_adaptive and len(switches.times) > last_t / stepping.dt
    is_brief = switches.brief_condition or (switches.brief_term and (is_dense or not is_guarded(plan)))
    if system.grids and not can_end_early(plan.scene):
        stepping = replace(stepping, horizon=last_t)
    if is_brief or system.mechanisms or system.grids or system.circuits:
        stepping = switches.added_to(stepping)
    attempt = Attempt(plan, given, stepping, switches)
    if not system.circuits:
        return _accurate(attempt)
    from animc.simulate.circuits.sampling import finely_sampled, unseen_swings

    attempt, findings = finely_sampled(attempt)
    run = _accurate(attempt)
    run.record.findings += [*findings, *unseen_swings(run)]
    return run


def _accurate(attempt: Attempt) -> Run:
    """The attempt's run, or that of a finer one if its errors show."""
    plan, stepping, switches = attempt.plan, attempt.stepping, attempt.switches
    spec, is_adaptive = plan.scene.spec, plan.settings.integrator == "adaptive"
    if not is_guarded(plan):
        return attempt.finished()
    if switches.times and not stepping.switch_times and _needs_switches(attempt):
        attempt = attempt.again(attempt.with_switches())
    if is_adaptive:
        return rescaled(attempt).finished()
    if switches.warnings or not (attempt.failure or attempt.visible_error):
        return attempt.finished()
    from animc.simulate.accuracy.step_size import keep_written_step, refine_step

    return (
        keep_written_step(attempt)
        if spec.has(Document.dt) or spec.has(Document.integrator)
        else refine_step(attempt)
    )


def _first_stepping(plan: Plan, last_t: float) -> StepSettings:
    """The scene's own settings, with a smaller dt if the whole run is a tiny part of one step."""
    stepping = StepSettings.written(plan.settings)
    if not 0 < last_t < _SHORTEST_RUN * stepping.dt:
        return stepping
    # A written dt still covers the whole run in one step.
    steps = 1 if plan.scene.spec.has(Document.dt) else STEPS_A_SECOND * plan.settings.duration
    return replace(stepping, dt=exact(last_t) / steps)


def _needs_switches(attempt: Attempt) -> bool:
    """Whether to simulate again with steps that end at the switch times."""
    return bool(
        attempt.failure or attempt.misses_switches(allowed_error(attempt.stepping)) or attempt.visible_error
    )
