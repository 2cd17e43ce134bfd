"""How far t runs and in what steps: `simulate`, the default `dt` and the limit on steps."""

from __future__ import annotations

from fractions import Fraction

from animc import limits
from animc.bind.entity import Entity
from animc.expr.graph import Node
from animc.expr.times import exact
from animc.schema.document import STEPS_A_SECOND, Document


def declare_time_scale(scene: Entity) -> None:
    """Gives a scene with `simulate` its clock, and a dt to suit."""
    values, graph, span = scene.values, scene.graph, scene.spec.where("simulate")
    if "simulate" not in values:
        return
    values.lazies["clock"] = scene.lazy(
        "clock", span, lambda: graph.time / values["duration"] * values["simulate"]
    )
    if not scene.spec.has("dt"):
        values.lazies["dt"] = scene.lazy("dt", span, lambda: graph.number(float(exact_dt(scene))))


def exact_dt(scene: Entity) -> Fraction:
    values = scene.values
    if scene.spec.has("dt") or "simulate" not in values:
        return exact(values["dt"].data)
    return exact(values["simulate"].data) / exact(values["duration"].data) / STEPS_A_SECOND


def end_of_t(scene: Entity) -> Node:
    """Where t ends, unless a `clock` or an event has a say."""
    return scene.values["simulate" if "simulate" in scene.values else "duration"]


def can_end_early(scene: Entity) -> bool:
    return any(event.stop or event.has("pause") for one in scene.family() for event in one.spec.events)


def require_few_steps(spec: Document, steps: float) -> None:
    key = next(key for key in ("dt", "clock", "duration") if spec.has(key) or key == "duration")
    hint = "use a larger dt"
    if key == "clock":
        hint += ', or write how far t runs in place of the clock, as in "simulate: 3 days"'
    limits.require_within(steps - 1e-6, limits.STEPS, "steps", spec.where(key), hint)
