"""How far t runs and in what steps: `simulate`, the default `dt` and the limit on steps."""

from __future__ import annotations

from fractions import Fraction

from animc import limits
from animc.bind.entity import Entity
from animc.expr.graph import Node
from animc.expr.times import exact
from animc.schema.document import STEPS_A_SECOND, Document
from animc.schema.dynamics import EventSpec

NO_VIDEO_TIME = (
    'the simulation, params and the timing of steps cannot read "duration" or any time of the video'
)


def declare_time_scale(scene: Entity[Document]) -> None:
    """Gives a scene with `simulate` its clock, and a dt to suit."""
    values, graph, span = scene.values, scene.graph, scene.spec.where(Document.simulate)
    if Document.simulate not in values:
        return
    values.lazies[Document.clock] = scene.lazy(
        "clock", span, lambda: graph.time / values[Document.duration] * values[Document.simulate]
    )
    if not scene.spec.has(Document.dt):
        values.lazies[Document.dt] = scene.lazy("dt", span, lambda: graph.number(float(exact_dt(scene))))


def exact_dt(scene: Entity[Document]) -> Fraction:
    values = scene.values
    if scene.spec.has(Document.dt) or Document.simulate not in values:
        return exact(values[Document.dt].data)
    return exact(values[Document.simulate].data) / exact(values[Document.duration].data) / STEPS_A_SECOND


def duration_of(scene: Entity[Document]) -> Node:
    """As formulas read it. In a storyboard it is no constant, as the simulation may decide it."""
    duration = scene.values[Document.duration]
    return scene.binding.video_time(duration.data) if scene.spec.has(Document.steps) else duration


def end_of_t(scene: Entity[Document]) -> Node:
    """Where t ends, unless a `clock`, a step or an event changes that."""
    return scene.values[Document.simulate] if Document.simulate in scene.values else duration_of(scene)


def awaits_run_ends(scene: Entity[Document]) -> bool:
    """Whether the times of its steps are provisional, as only the simulation can tell where runs end."""
    runs = [step.run for step in scene.spec.steps if step.run]
    if not runs or scene.spec.given.get("timings"):
        return False
    return any(run.until for run in runs) or any(event.stop for event in scene.subtree_events())


def has_pauses(scene: Entity[Document]) -> bool:
    return any(event.has(EventSpec.pause) for event in scene.subtree_events())


def can_end_early(scene: Entity[Document]) -> bool:
    return awaits_run_ends(scene) or has_pauses(scene) or any(event.stop for event in scene.subtree_events())


def require_few_steps(spec: Document, steps: float) -> None:
    key = next(
        key
        for key in (Document.dt, Document.clock, Document.steps, Document.duration)
        if spec.has(key) or key == Document.duration
    )
    hint = "use a larger dt"
    if key == Document.clock:
        hint += ', or write how far t runs in place of the clock, as in "simulate: 3 days"'
    if key == Document.steps and spec.has_runs:
        hint += ', or give the runs a "speed", as in "speed: 3 days"'
    limits.require_within(steps - 1e-6, limits.STEPS, "steps", spec.where(key), hint)
