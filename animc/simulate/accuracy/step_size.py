"""Chooses the step size: divides dt until `rk4` is accurate enough, and words the notice or warning."""

from __future__ import annotations

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from animc import limits
from animc.bind.timing import can_end_early
from animc.diagnostics import AnimcError, Diagnostic, RunError
from animc.expr.graph import Node, walk
from animc.expr.state import Slot, State, T
from animc.expr.times import shown_time
from animc.schema.document import Document
from animc.simulate.accuracy.attempt import Attempt
from animc.simulate.accuracy.global_error import VISIBLE, Deviation, difference
from animc.simulate.accuracy.tolerance_scaling import rescaled
from animc.simulate.ode.clock_batching import at_time
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.run import Run
from animc.simulate.step_settings import StepSettings

_TARGET_ERROR = 1e-6  # as a share of a range; well below what shows, so that printed digits are right too
_MOST_PARTS = 16  # by which one attempt is finer than the last; a wild error says little of the right step
_PARTS_AFTER_FAILURE = 4  # these attempts end early, so many of them cost little
# In steps of a small model. They count work and not seconds, so that every machine decides alike.
_BUDGET, _SMALL_BUDGET = 600_000, 30_000
_WORK_OF_A_TRY = 8  # of `adaptive`, in steps of `rk4`
_SURELY_STABLE = 2000  # steps; an unstable run overflows in fewer
_OVERSHOOT = 5  # steps by which a run may pass a singularity before it fails


class _FastestVariable(NamedTuple):
    """The variable that needs the smallest step, and the t at which it does."""

    slot: Slot
    seconds: float  # the step that it needs
    t: float


def refine_step(attempt: Attempt) -> Run:
    """Searches for a finer dt, for a scene that sets none and is inaccurate or fails with the default."""
    best, last = _search(attempt, _BUDGET, least_parts=4)
    if best and not best.visible_error:
        fine = _shown(best.stepping.dt)
        hint = f'to choose the step yourself, write "dt: {fine}" or any other'
        named = attempt.visible_error or best.worst
        assert named  # a failure that finer steps mend comes from steps that are not exact
        return best.finished(_notice(attempt, named.slot, f"steps are {fine} s", hint))
    kept = best if attempt.failure else attempt
    worst = kept.visible_error if kept else _fastest(last)
    # A stop may well come long before the steps run out.
    if (
        worst
        and (attempt.visible_error or can_end_early(attempt.plan.scene))
        and (subdivided := _adaptive(attempt))
    ):
        hint = 'to spare the search for a step, write "integrator: adaptive"'
        return subdivided.finished(_notice(attempt, worst.slot, "each step is subdivided as needed", hint))
    if kept is None:
        raise _failure(last)
    assert kept.visible_error
    hint = 'if a force grows without bound, tame it, as with "softening"; or try "integrator: adaptive"'
    if fastest := _fastest(kept):
        hint = (
            f"it changes within about {shown_time(fastest.seconds, 1)}: {_shorter(kept, fastest)}.\n"
            f'If such moments do not matter, write "dt: {_shown(kept.stepping.dt)}" and "integrator: rk4"'
        )
    return kept.finished(
        _warning(kept.visible_error, "and steps that are fine enough would take too long", hint)
    )


def _adaptive(attempt: Attempt) -> Attempt | None:
    """Tries `adaptive`, which suits brief episodes such as a near miss of two stars. None if it fails."""
    tries = math.ceil(_BUDGET / _WORK_OF_A_TRY / _work_of_a_step(attempt.run))
    stepping = replace(attempt.with_switches(), integrator="adaptive", most_tries=tries)
    try:
        subdivided = rescaled(attempt.again(stepping))
    except AnimcError:
        return None
    return None if subdivided.failure else subdivided


def keep_written_step(attempt: Attempt) -> Run:
    """Keeps a scene's own dt or integrator. If the result is inaccurate, it warns and suggests a dt."""
    if not attempt.visible_error:
        return attempt.finished()
    dt, best = _shown(attempt.plan.settings.dt), _search(attempt, _SMALL_BUDGET)[0]
    key, other = (
        ("dt", "integrator: rk4") if attempt.plan.scene.spec.has(Document.dt) else ("integrator", f"dt: {dt}")
    )
    hint = f'remove "{key}", and animc chooses the step'
    if best and not best.visible_error:
        hint = f'write "dt: {_shown(best.stepping.dt)}"; or {hint}'
    hint += f'. To show the error on purpose, add "{other}"'
    return attempt.finished(_warning(attempt.visible_error, f"as a dt of {dt} s is too coarse for it", hint))


def _search(attempt: Attempt, budget: float, least_parts: int = 1) -> tuple[Attempt | None, Attempt]:
    """Tries ever finer steps. Returns the finest attempt that finished, and the one to blame if all fail."""
    best, cause = None, attempt
    is_exact = all(stepper.is_exact for stepper in attempt.run.world.steppers)
    if not attempt.run.record.checkpoints or (attempt.failure and is_exact):
        return best, cause
    last_t = attempt.horizon if attempt.failure else attempt.run.last_t
    work, fewest = _work_of_a_step(attempt.run), least_parts * (last_t / attempt.stepping.dt + 1)
    while last_t:
        is_right = not (attempt.failure or attempt.visible_error)
        if is_right and (not attempt.worst or attempt.worst.error <= _TARGET_ERROR or attempt.chatter):
            break
        most_steps = _SMALL_BUDGET / work if is_right else min(max(budget / work, fewest), limits.STEPS)
        if (stepping := _finer(attempt, last_t, most_steps)) is None:
            break
        coarse, attempt = attempt, attempt.again(stepping)
        if is_right and (attempt.failure or attempt.visible_error):
            break
        if not attempt.failure:
            best, last_t = attempt, attempt.run.last_t
        elif not (coarse.failure and _fail_alike(coarse, attempt)):
            cause, attempt.is_unstable = attempt, True
        elif attempt.monitor.steps >= _SURELY_STABLE:
            cause.is_unstable = False
            break
    return best, cause


def _finer(attempt: Attempt, last_t: float, most_steps: float) -> StepSettings | None:
    """The next settings to try, or None if a useful dt needs too many steps. Errors fall as dt^4."""
    stepping, parts = attempt.stepping, 1
    while stepping.dt >= 2 * last_t:  # the whole run is only a part of one step
        stepping = stepping.divided(2)
    worst = None if attempt.failure else attempt.worst
    wanted = math.sqrt(math.sqrt(worst.error / _TARGET_ERROR)) if worst else _PARTS_AFTER_FAILURE
    while parts < min(wanted, _MOST_PARTS) and 2 * parts * last_t / stepping.dt <= most_steps:
        parts *= 2
    needed = math.sqrt(math.sqrt(attempt.visible_error.error / VISIBLE)) if attempt.visible_error else 1.0
    if parts == 1 or needed * last_t / stepping.dt > most_steps:
        return None
    return attempt.switches.added_to(stepping.divided(parts))


def _fail_alike(coarse: Attempt, fine: Attempt) -> bool:
    """Whether both fail at about the same t, as in a true singularity. An instability moves with dt."""
    return abs(coarse.reached - fine.reached) <= _OVERSHOOT * coarse.stepping.dt and (
        fine.reached >= coarse.reached / 2
    )


def _failure(attempt: Attempt) -> RunError:
    assert attempt.failure
    fastest = _fastest(attempt)
    if fastest is None:
        return RunError(attempt.failure)
    since = f" from t = {shown_time(fastest.t)}" if fastest.t else ""
    message = (
        f"{fastest.slot.name} changes within about {shown_time(fastest.seconds, 1)}{since},"
        f" which is too fast to follow for {shown_time(attempt.horizon)}"
    )
    return RunError(message, fastest.slot.span, _shorter(attempt, fastest))


def _shorter(attempt: Attempt, fastest: _FastestVariable) -> str:
    """The hint to simulate a shorter time."""
    start = "start the scene at that moment, and " * bool(fastest.t)
    instead = ' in place of "clock"' * attempt.plan.scene.spec.has(Document.clock)
    seconds = shown_time(10 * fastest.seconds, 1)
    return f'{start}show a shorter time in slow motion, as with "simulate: {seconds}"{instead}'


@np.errstate(all="ignore")
def _fastest(attempt: Attempt) -> _FastestVariable | None:
    """The variable that is too fast for the attempt's steps: at the start, or else where it failed."""
    run, dt = attempt.run, float(attempt.stepping.dt)
    states = run.record.checkpoints[:1]
    if states and attempt.failure and attempt.is_unstable:
        # The state at the failure, but with the variables as they were before they blew up.
        late, sane = run.at(attempt.reached), run.at(attempt.reached - _SURELY_STABLE * dt)
        for index in (index for stepper in run.world.steppers for index in stepper.equations.indices):
            late[index] = sane[index] if np.shape(sane[index]) == np.shape(late[index]) else late[index]
        states.append(late)
    for state in states:
        found = []
        for stepper in run.world.steppers:
            h, slot = dt, None
            while h > 1e-40 * dt and (wrong := _wrong_in_one_step(stepper, state, h)):
                h, slot = h / 2, wrong
            found += [_FastestVariable(slot, h, state[T])] if slot and h > 1e-40 * dt else []
        if found:
            return min(found, key=lambda fastest: fastest.seconds)
    return None


def _wrong_in_one_step(stepper: ContinuousStepper, state: State, h: float) -> Slot | None:
    """The first variable for which one step of h and two of h/2 disagree by over 5% of its change."""
    whole, halves = (
        stepper.integrate(state, h),
        stepper.integrate(at_time(stepper.integrate(state, h / 2), state[T] + h / 2), h / 2),
    )
    for slot in stepper.equations.slots:
        start, one, two = state[slot.index], whole[slot.index], halves[slot.index]
        if (
            not difference(one, two)
            <= 0.05 * difference(start, two) + 1e-14 * difference(start, 0 * start)
            < math.inf
        ):
            return slot
    return None


def _work_of_a_step(run: Run) -> float:
    """The rough cost of a step, as a multiple of a small model's."""
    state = run.record.checkpoints[-1]

    def work(node: Node) -> float:
        numbers = math.prod(copies.size(state) for copies in (node.copies, node.each) if copies)
        each = 0.3 + numbers / 3000 if node.copies or node.each else 0.015
        return each * (25 if node.op == "call" else 1)

    total = 0.0
    for stepper in run.world.steppers:
        system, equations = stepper.system, stepper.equations
        total += 0.5 + 30 * len(system.collision_worlds) + 10 * len(system.copies) + 0.3 * len(system.events)
        total += math.fsum(map(work, walk(equations.nodes)))
        total += math.fsum(3 * work(run.plan.scene.graph.read(slot)) for slot in equations.slots)
    return max(total, 1.0)


def _notice(attempt: Attempt, slot: Slot, outcome: str, hint: str) -> Diagnostic:
    usual = _shown(attempt.plan.settings.dt)
    message = f"{slot.name} changes too fast for the default dt of {usual} s, so {outcome}"
    return Diagnostic(message, slot.span, hint, "notice")


def _warning(deviation: Deviation, reason: str, hint: str) -> Diagnostic:
    amount = "far off" if deviation.error > 0.1 else "off by more than 0.1% of its range"
    return Diagnostic(
        f"{deviation.slot.name} comes out {amount}, {reason}", deviation.slot.span, hint, "warning"
    )


def _shown(dt: Fraction) -> str:
    """A dt as it would be written in a scene."""
    is_decimal = Fraction(f"{float(dt):.3g}") == dt
    return str(dt) if dt.numerator == 1 and dt.denominator < 10**6 and not is_decimal else f"{float(dt):.3g}"
