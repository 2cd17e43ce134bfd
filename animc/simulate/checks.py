"""Evaluates a scene's `checks`: the assertions that its author makes about the simulation."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.bind.entity import BoundRecord
from animc.diagnostics import Diagnostic
from animc.expr.program import Program
from animc.expr.state import State
from animc.expr.values import Value, WrongKind, as_number, map_nodes, nodes_of, shaped_like
from animc.schema.document import CheckSpec, Document
from animc.simulate.run import Run

_LEAST_MARGIN = 100  # the expected value should be this many times its tolerance
_ROUNDING = 1e-13  # as a share of the largest value
_SAMPLES = 24


def failed_checks(run: Run) -> Iterator[Diagnostic]:
    """An error for each check that fails, and a warning for each that is too loose to fail."""
    checks = run.plan.scene.parts(Document.checks)
    always = {
        check: Program([check.values[CheckSpec.always]])
        for check in checks
        if CheckSpec.always in check.values
    }
    failures = {check: _at_one_time(check, run) for check in checks if check not in always}
    for t in run.step_times():
        if not always:
            break
        state = run.at(t)
        for check in [check for check, program in always.items() if not program.checked(state)[0]]:
            failures[check] = Diagnostic(
                f"check failed: this is false at t = {t:.9g}", check.spec.span_of(CheckSpec.always)
            )
            del always[check]
    yield from filter(None, map(failures.get, checks))


def _at_one_time(check: BoundRecord, run: Run) -> Diagnostic | None:
    values, span = check.values, check.spec.span_of(CheckSpec.expect)
    t = Program([values[CheckSpec.at]]).checked(run.at(0.0))[0] if CheckSpec.at in values else run.last_t
    if t > run.last_t * (1 + 1e-12):
        message = f"check failed: t never reaches {t:g}; it ends at {run.last_t:.9g}"
        return Diagnostic(message, check.spec.where(CheckSpec.at), 'use an earlier time, or "at: end"')
    state = run.at(t)
    try:
        if CheckSpec.near not in values:
            true = Program([as_number(values[CheckSpec.expect])]).checked(state)[0]
            return None if true else Diagnostic(f"check failed: this is false at t = {t:.9g}", span)
        # If only one of the two is complex, the other becomes so.
        expected = map_nodes(lambda node, _: node, values[CheckSpec.expect], values[CheckSpec.near])
        near = shaped_like(values[CheckSpec.near], expected)
    except WrongKind as error:
        raise error.at(span) from None
    found, wanted, (allowed,) = (
        _numbers(value, state) for value in (expected, near, values[CheckSpec.within])
    )
    off = float(np.abs(found - wanted).max(initial=0.0))
    if off <= allowed:
        return (
            None if check.spec.has(CheckSpec.within) else _too_wide(check, run, np.abs(wanted).max(), allowed)
        )
    message = f"check failed: at t = {t:.9g} this is {_shown(found)}, not {_shown(wanted)}"
    return Diagnostic(f"{message}\nit is off by {off:.3g}, and {allowed:g} is allowed", span)


def _too_wide(check: BoundRecord, run: Run, size: float, allowed: float) -> Diagnostic | None:
    """A warning if the default tolerance is so large against the expected value that it proves little."""
    if not 0 < size < _LEAST_MARGIN * allowed:
        return None
    program = Program(list(nodes_of(check.values[CheckSpec.expect])))
    samples = np.abs([program(run.at(t)) for t in np.linspace(0, run.last_t, _SAMPLES).tolist()])
    if size < _ROUNDING * samples[np.isfinite(samples)].max(initial=0.0):
        return None  # a zero, as sin(pi) gives it
    relation = "exceeds" if allowed > size else "is over 1% of"
    message = f'this check says little: the default "within" of {allowed:g} {relation} the value {size:.3g}'
    return Diagnostic(
        message, check.spec.where(CheckSpec.near), f'add "within: {size / 1000:.0e}"', "warning"
    )


def _numbers(value: Value, state: State) -> np.ndarray:
    return np.array(Program(list(nodes_of(value))).checked(state))


def _shown(numbers: np.ndarray) -> str:
    parts = ", ".join(f"{number:.12g}" for number in numbers)
    return parts if len(numbers) == 1 else f"[{parts}]"
