"""Turns a step's `change` of a circuit's value into a signal of t, which is all that the simulation knows."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from animc.bind.entity import Entity
from animc.bind.steps.timing import Pace, timings_of
from animc.bind.timing import has_pauses
from animc.diagnostics import InputError, Span
from animc.expr.graph import Node
from animc.expr.keyframes import Ease, keyed
from animc.expr.times import exact
from animc.schema.document import Document

_BY_EVENT = 'let the part read a variable, and an event "set" that'


class SimulatedChanges:
    """Its times are those of the paces alone, so every binding of a take gives the same simulation."""

    def __init__(self, scene: Entity[Document], paces: Sequence[Pace], take: range) -> None:
        self._scene, self._paces, self._take = scene, paces, take
        self._timings = timings_of(paces, {})
        self._starts = list(accumulate((timing.length for timing in self._timings), initial=Fraction(0)))

    def changed(
        self, before: Node, after: Node, step: int, ease: Ease | None, label: str, span: Span
    ) -> Node:
        """A truth value has no `ease`. What an earlier take has changed holds from the start."""
        if step not in self._take:
            return after if step < self._take.start else before
        has_runs, graph = any(pace.advance for pace in self._paces), self._scene.graph
        start, end = (self._of_run if has_runs else self._of_video)(step, label, span)
        if ease is None or start == end:
            # Not `>=`: t rests at the start of a run, and the steps before must show the old value.
            return (graph.number(start if has_runs else (start + end) / 2) < graph.t).select(after, before)
        value = keyed(
            graph.t, [graph.number(start), graph.number(end)], [before, after], [ease] * 2, None, False
        )
        assert isinstance(value, Node)
        return value

    def _of_run(self, step: int, label: str, span: Span) -> tuple[float, float]:
        advance, (*_, start, end) = self._paces[step].advance, self._timings[step]
        earlier = range(self._take.start, step)
        if advance is None:
            hint = 'give the step a run, such as "run: 1"'
            raise InputError(f"{label} cannot change in this step, as t stands still", span, hint)
        if any((run := self._paces[n].advance) and run.kind == "until" for n in earlier):
            message = f'{label} cannot change after an "until", whose end only the simulation finds'
            raise InputError(message, span, f'end that run at a time, as in "run: {{to: 2}}"; or {_BY_EVENT}')
        if end <= start or any(self._timings[n].t_to > start for n in earlier):
            message = f"{label} cannot change at a t that has been shown already"
            raise InputError(message, span, 'start again with "rerun: {}"')
        return start, start if advance.kind == "until" else end

    def _of_video(self, step: int, label: str, span: Span) -> tuple[float, float]:
        scene = self._scene
        pauses = has_pauses(scene)
        if pauses or scene.spec.has(Document.clock):
            message = f'{label} cannot change in a scene with "{"pause" if pauses else "clock"}"'
            raise InputError(message, span, 'let the steps "run" t, each at its "speed"')
        speed = Fraction(1)
        if scene.spec.has(Document.simulate):
            speed = exact(scene.values[Document.simulate].data) / exact(scene.values[Document.duration].data)
        start = self._starts[step] - self._starts[self._take.start]
        return float(start * speed), float((start + self._timings[step].motion) * speed)
