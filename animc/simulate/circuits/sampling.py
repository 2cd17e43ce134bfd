"""A circuit is right with any dt, but plots and conditions see only the ends of steps, and viewers frames."""

from __future__ import annotations

from collections.abc import Iterator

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
_FRAME_PROBES, _FAR_OFF_A_FRAME = 16, 0.2  # a sine with 4 frames a period stays below it
_SLOWER = 'show a shorter time in slow motion, as with "simulate: 40ms"'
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
    return bool(_often_off(first, between, last, _FAR_OFF).any())


def _often_off(first: np.ndarray, between: np.ndarray, last: np.ndarray, share: float) -> np.ndarray:
    """For each column, whether many rows miss a straight line by that share of its range."""
    seen = np.concatenate([first, between, last])
    allowed = np.maximum(share * np.ptp(seen, axis=0), 1e-9 * abs(seen).max(axis=0))
    return (abs(between - first - _GOLDEN * (last - first)) > allowed).sum(axis=0) >= _OFTEN


def unseen_swings(run: Run) -> Iterator[Diagnostic]:
    """A warning if currents turn too often for the frames, in which dots and readings would then mislead."""
    plan, circuit = run.plan, run.plan.binding.system.circuits[0]
    frame, duration = 1 / float(plan.settings.fps), float(plan.settings.duration)
    if duration < 2 * frame:
        return
    probes = []
    for n in range(_FRAME_PROBES):
        time = (duration - frame) * (n + (n + 1) * _GOLDEN % 1) / _FRAME_PROBES
        ts = (min(run.clock.t_at(time + share * frame), run.last_t) for share in (0, _GOLDEN, 1))
        probes.append([run.at(t)[circuit.solution.index].of_all("current") for t in ts])
    first, between, last = np.array(probes).transpose(1, 0, 2)
    if (is_off := _often_off(first, between, last, _FAR_OFF_A_FRAME)).any():
        branch = run.at(0.0)[circuit.solution.index].wiring.branches[int(is_off.argmax())]
        message = f"the current in {branch.name} swings too fast for the frames of the video to show it"
        slower = 'give the runs a "speed", as in "speed: 10ms"' if plan.scene.spec.has_runs else _SLOWER
        yield Diagnostic(message, branch.span, slower, "warning")


def finely_sampled(attempt: Attempt) -> tuple[Attempt, list[Diagnostic]]:
    """The attempt, or one with steps that are fine enough to show how its circuit swings."""
    plan, run, dt = attempt.plan, attempt.run, float(attempt.stepping.dt)
    if attempt.failure or run.last_t < 2 * dt or not (readings := _sampled_readings(plan)):
        return attempt, []
    program, parts = Program(readings), 1
    span = readings[0].origin.span if readings[0].origin else plan.binding.system.circuits[0].solution.span
    while _aliased(run, program, dt / parts):
        parts *= 2
        if plan.scene.spec.has(Document.dt) or parts * run.last_t / dt > _MOST_STEPS:
            message = (
                "the circuit swings faster than plots and conditions are sampled, so they miss much of it"
            )
            return attempt, [Diagnostic(message, span, _SLOWER, "warning")]
    if parts == 1:
        return attempt, []
    finer = attempt.again(attempt.stepping.divided(parts))
    message = (
        f"the circuit swings too fast for the default dt, so it is sampled every {shown_time(dt / parts)}"
    )
    return finer, [Diagnostic(message, span, 'to slow it down, write "simulate"', "notice")]
