"""What a run shows of its rays: the room that their last stretches need, and which of them are cut short."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

from animc.bind.entity import Entity
from animc.bind.optics.rays import Launch
from animc.diagnostics import Diagnostic
from animc.evaluate.properties import of_rows
from animc.evaluate.value_ranges import video_states
from animc.expr.program import Program
from animc.expr.state import State
from animc.geometry.optics.tracer import Way
from animc.geometry.path import Box, Vector
from animc.schema.objects import ObjectSpec
from animc.schema.optics.keys import USUAL_TURNS, RaySpec
from animc.simulate.run import Run

_RATE, _INSTANTS = 8, 9  # a second, and in all; each traces every copy


def _ways(ray: Entity, run: Run, prepared: Callable[[State], State]) -> Iterator[tuple[Launch, Way]]:
    """Of the copies that are there, at some instants of the video."""
    bound = ray.contents.get()
    program = Program([ray.graph.lift(ray.values[ObjectSpec.visible], ray.copies), *bound.arguments])
    for state in map(prepared, video_states(run, _RATE, _INSTANTS)):
        visible, *numbers = program(state)
        for row, one in enumerate(bound.launcher.traced(state, numbers)):
            if one and of_rows(visible, row):
                yield one


def last_stretch_boxes(ray: Entity[Any], run: Run, without_px: Callable[[State], State]) -> Iterator[Box]:
    """Light goes out as far as it came in. A spectrum gets the length of the whole way, to fan out in."""
    if ray.binding.reads_bbox(ray.contents.get().inputs):
        return
    for _, way in _ways(ray, run, without_px):
        if way.meetings and not way.ends:
            start, first, tip = way.points[0], way.points[1], way.points[-1]
            length = _distance(start, first)
            if ray.spec.is_white and way.disperses:
                length = max(length, _distance(start, tip))
            x, y = tip[0] + way.direction[0] * length, tip[1] + way.direction[1] * length
            yield x, y, x, y


def _distance(a: Vector, b: Vector) -> float:
    dx, dy = b[0] - a[0], b[1] - a[1]
    return math.sqrt(dx * dx + dy * dy)


def cut_short(ray: Entity, run: Run, laid_out: Callable[[State], State]) -> Iterator[Diagnostic]:
    """A `max_turns` below the default is meant to end the ray, and so gets no word."""
    most = ray.values[RaySpec.max_turns].constant
    if most is None or most < USUAL_TURNS:
        return
    for launch, way in _ways(ray, run, laid_out):
        if len(way.meetings) > launch.most and way.meetings[-1].element.role != "stop":
            is_written = ray.spec.has(RaySpec.max_turns)
            yield Diagnostic(
                f'this ray is cut short after {launch.most:,} turns, and its "tip" with it',
                ray.spec.span_of(RaySpec.max_turns) if is_written else ray.spec.span,
                f'raise "max_turns"; for a ray that is trapped, write one below {USUAL_TURNS}',
                "notice" if is_written else "warning",
            )
            return
