"""How far t runs and in what steps: `simulate`, the default `dt` and the limit on steps."""

from __future__ import annotations

from fractions import Fraction

from animc import limits
from animc.bind.entity import Entity
from animc.expr.graph import Node
from animc.expr.times import exact
from animc.schema.document import STEPS_A_SECOND, Document
from animc.schema.dynamics import EventSpec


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


def end_of_t(scene: Entity[Document]) -> Node:
    """Where t ends, unless a `clock` or an event changes that."""
    return scene.values[Document.simulate if Document.simulate in scene.values else Document.duration]


def can_end_early(scene: Entity[Document]) -> bool:
    return any(
        event.stop or event.has(EventSpec.pause) for one in scene.subtree() for event in one.spec.events
    )


def require_few_steps(spec: Document, steps: float) -> None:
    key = next(
        key
        for key in (Document.dt, Document.clock, Document.duration)
        if spec.has(key) or key == Document.duration
    )
    hint = "use a larger dt"
    if key == Document.clock:
        hint += ', or write how far t runs in place of the clock, as in "simulate: 3 days"'
    limits.require_within(steps - 1e-6, limits.STEPS, "steps", spec.where(key), hint)
