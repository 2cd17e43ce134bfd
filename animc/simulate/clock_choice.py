"""Picks the clock of a plan. That of a storyboard is imported only for one."""

from __future__ import annotations

from animc.bind.plan import Plan
from animc.bind.timing import awaits_run_ends
from animc.simulate.clock import Clock


def clock_of(plan: Plan) -> Clock:
    if plan.storyboard is None or not plan.scene.spec.has_runs:
        return Clock(plan)
    from animc.simulate.step_clock import RunSearch, StepClock

    return RunSearch(plan) if awaits_run_ends(plan.scene) else StepClock(plan)
