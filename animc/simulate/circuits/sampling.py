"""A circuit is right with any dt, but plots and conditions see it only at the ends of steps."""

from __future__ import annotations

import numpy as np

from animc.bind.physics.system import nodes_in
from animc.bind.plan import Plan
from animc.diagnostics import Diagnostic
from animc.expr.graph import Node, walk
from animc.expr.program import Program
from animc.expr.times import shown_time
from animc.schema.document import CheckSpec, Document
from animc.schema.series import SeriesKeys
from animc.simulate.accuracy.attempt import Attempt
from animc.simulate.run import Run

_PROBES, _OFTEN = 40, 5  # steps that are tested, and how many may be off; a few jumps are not aliasing
_GOLDEN = 0.381966  # a share that matches no period
_FAR_OFF = 0.02  # of the range, from a straight line; a sine with 16 samples a period stays below it
_MOST_STEPS = 60_000


def _sampled_readings(plan: Plan) -> list[Node]:
    system = plan.binding.system
    series = (record for entity in plan.scene.subtree() for record in entity.parts(SeriesKeys.series))
    checks = (check.values.only(CheckSpec.always) for check in plan.scene.parts(Document.checks))
    values = [
        value for keys in (*(one.values.by_name() for one in series), *checks) for value in keys.values()
    ]
    roots = [*nodes_in([event.condition for event in system.events]), *nodes_in(values)]
    return [node for node in walk(roots) if not node.args and system.circuits[0].solution in node.reads]


def _aliased(run: Run, program: Program, dt: float) -> bool:
    starts = [(run.last_t - dt) * (n + (n + 1) * _GOLDEN % 1) / _PROBES for n in range(_PROBES)]
    first, between, last = (
        np.array([np.hstack(program(run.at(t + share * dt))) for t in starts]) for share in (0, _GOLDEN, 1)
    )
    seen = np.concatenate([first, between, last])
    allowed = np.maximum(_FAR_OFF * np.ptp(seen, axis=0), 1e-9 * abs(seen).max(axis=0))
    return bool(((abs(between - first - _GOLDEN * (last - first)) > allowed).sum(axis=0) >= _OFTEN).any())


def finely_sampled(attempt: Attempt) -> Attempt:
    """The attempt, or one with steps that are fine enough to show how its circuit swings."""
    plan, run, dt = attempt.plan, attempt.run, float(attempt.stepping.dt)
    if attempt.failure or run.last_t < 2 * dt or not (readings := _sampled_readings(plan)):
        return attempt
    program, parts = Program(readings), 1
    span = readings[0].origin.span if readings[0].origin else plan.binding.system.circuits[0].solution.span
    while _aliased(run, program, dt / parts):
        parts *= 2
        if plan.scene.spec.has(Document.dt) or parts * run.last_t / dt > _MOST_STEPS:
            message = (
                "the circuit swings faster than plots and conditions are sampled, so they miss much of it"
            )
            hint = 'show a shorter time in slow motion, as with "simulate: 5ms"'
            attempt.findings.append(Diagnostic(message, span, hint, "warning"))
            return attempt
    if parts == 1:
        return attempt
    finer = attempt.again(attempt.stepping.divided(parts))
    message = (
        f"the circuit swings too fast for the default dt, so it is sampled every {shown_time(dt / parts)}"
    )
    finer.findings.append(Diagnostic(message, span, 'to slow it down, write "simulate"', "notice"))
    return finer
