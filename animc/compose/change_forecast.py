"""Tells, without drawing them, which frames may differ from the one before. In doubt, a frame may."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from animc.bind.embedded import embedded_scenes
from animc.bind.entity import Entity
from animc.bind.steps.storyboard import MARKING
from animc.bind.text_choices import fields_of
from animc.compose.frame_times import FrameTimes, differs
from animc.diagnostics import AnimcError
from animc.evaluate.series_data import MeasuredData, TimeSeriesData
from animc.expr.graph import Node, walk
from animc.expr.numbers.complex_numbers import Complex
from animc.expr.program import Program
from animc.expr.state import NEVER, TIME, T
from animc.expr.values import Color, GradientNodes, Text, TextTemplate, nodes_of
from animc.frame.pose import opacity_of
from animc.layout.scene_layout import SceneLayout
from animc.schema.behaviour import GLIDE_SAMPLES
from animc.schema.objects import ObjectSpec
from animc.schema.series import SeriesKeys, SeriesSpec
from animc.schema.stages import BackgroundImageSpec, StageKeys
from animc.simulate.run import Run

_BLOCK_NUMBERS = 1 << 21  # that one evaluation of the formulas may hold


class ChangeForecast:
    """Of one take. A picture depends on the two clocks, `t` and `time`, in three ways.

    Steps and fading ticks move it at known times. The simulation, trails and their kin move it whenever a
    clock runs. All else reads the clocks through formulas, which are evaluated for many frames at once.
    """

    def __init__(self, run: Run, layout: SceneLayout) -> None:
        layout.watch(run)
        self._run, entities = run, list(run.plan.scene.subtree())
        self._motions = np.reshape(list(_motions(run, layout)), (-1, 2))
        hidden = [entity.spec.hidden_motion(entity) for entity in entities]
        self._glide = max(each.glide for each in hidden)
        signals, opaque = _signals(run, entities, [node for each in hidden for node in each.formulas])
        clocks = {slot.index for node in opaque for slot in node.reads}
        self._program, self._block = (
            Program(signals, own_clocks=True),
            _BLOCK_NUMBERS // (len(walk(signals)) + 1),
        )
        # Up to these readings of each clock, any change of it shows.
        self._live_t = NEVER if T in clocks or not run.world.is_static else _live_t(entities, layout)
        self._live_time = (
            NEVER if TIME in clocks or any(each.plays for each in hidden) else _live_time(run, entities)
        )

    def changes(self, times: FrameTimes) -> np.ndarray:
        """The mask of frames that all belong to this take."""
        mask = self._changes(times)
        if self._glide:
            # A glide can follow a change that is undone before the next frame, so look where it looks.
            reach, seconds = self._glide + 2 / GLIDE_SAMPLES, times.seconds
            first = math.floor((seconds[0] - reach) * GLIDE_SAMPLES)
            count = math.ceil((seconds[-1] + reach) * GLIDE_SAMPLES) - first + 1
            samples = FrameTimes(Fraction(first, GLIDE_SAMPLES), Fraction(GLIDE_SAMPLES), count)
            changes = samples.seconds[1:][self._changes(samples)[1:]]
            mask[1:] |= changes.searchsorted(seconds[:-1] - reach) < changes.searchsorted(seconds[1:] + reach)
        return mask

    def _changes(self, times: FrameTimes) -> np.ndarray:
        seconds = times.seconds.clip(0.0, float(self._run.plan.settings.duration))
        t = np.array([self._run.clock.t_at(time) for time in seconds.tolist()], float)
        mask = _runs_below(t, self._live_t) | _runs_below(seconds, self._live_time)
        # A deck asks for each slide by itself, so far motions must cost nothing.
        (starts, ends), margin = self._motions.T, 2 / float(times.fps)
        is_near = (ends >= times.seconds[0] - margin) & (starts <= times.seconds[-1] + margin)
        for start, end in self._motions[is_near].tolist():
            mask[times.during(start, end)] = True
        for first in range(0, times.count, self._block + 1) if self._program.outputs else ():
            if len(frames := (~mask[first : first + self._block + 1]).nonzero()[0] + first):
                mask[frames] = self._formulas_change(frames, t, seconds)
        return mask

    def _formulas_change(self, frames: np.ndarray, t: np.ndarray, seconds: np.ndarray) -> np.ndarray | bool:
        needed = np.union1d(frames - 1, frames)
        state, changes = self._run.at(0.0), np.zeros(len(needed), bool)
        state[T], state[TIME] = t[needed], seconds[needed]
        try:
            for values in self._program(state):
                changes |= differs(np.broadcast_to(values, needed.shape).view(np.int64))  # so nan equals nan
        except AnimcError:  # It is a mistake only if a frame shows it.
            return True
        return changes[needed.searchsorted(frames)]


def _runs_below(clock: np.ndarray, limit: float) -> np.ndarray:
    return differs(clock) & np.append(True, np.minimum(clock[1:], clock[:-1]) <= limit)


def _motions(run: Run, layout: SceneLayout) -> Iterator[tuple[float, float]]:
    """From when to when steps act, and ticks fade."""
    if story := run.plan.storyboard:
        for step, pace in zip(story.steps, story.paces, strict=True):
            seconds = step.timing.motion + pace.followers * step.timing.stagger
            yield float(step.start), float(step.start) + max(float(seconds), MARKING)
        yield from ((float(step.end), float(step.end) + MARKING) for step in story.steps[-1:])
    for space in layout.spaces:
        if axes := layout.view_fit(space).axes:
            yield from axes.crossfades()


def _live_t(entities: list[Entity], layout: SceneLayout) -> float:
    last = -NEVER
    for entity in entities:
        if entity.part(ObjectSpec.trail):
            return NEVER
        for series in (
            layout.plot_data(entity.inside).series
            if entity.inside and entity.parts(SeriesKeys.series)
            else ()
        ):
            if isinstance(series, TimeSeriesData) or series.spec.has(SeriesSpec.window):
                return NEVER
            if isinstance(series, MeasuredData):
                last = max(last, series.last_t)
    return last


def _live_time(run: Run, entities: list[Entity]) -> float:
    backgrounds = (entity.spec.get(StageKeys.background) for entity in entities if entity.inside)
    images = (each.image for each in backgrounds if isinstance(each, BackgroundImageSpec))
    if any(image.animated for image in images):
        return NEVER
    insets = embedded_scenes(run.plan.scene)
    return max((float(inset.plan.get().settings.duration) for inset in insets), default=-NEVER)


def _signals(run: Run, entities: list[Entity], hidden: list[Node]) -> tuple[list[Node], list[Node]]:
    """The last nodes that depend on the clocks alone, and those that read a clock where it cannot be seen."""
    binding = run.plan.binding
    values = [tuple(record.values.by_name().values()) for entity in entities for record in entity.records()]
    views = list(story.view_changes.values()) if (story := run.plan.storyboard) else []
    boxes = list(binding.boxes)  # The key of a box has the formula that picks its copy.
    roots = [*_nodes_in([*values, binding.templates, views, boxes]), *map(opacity_of, entities), *hidden]
    clocks = {binding.graph.t, binding.graph.time}
    plain: set[Node] = set()
    used, opaque = list(roots), []
    for node in walk(roots):
        if node.op == "slot":
            is_plain = node in clocks or not (node.varies or node.copies)
        else:
            is_plain = not (node.op == "stateful" or node.copies or node.each) and plain.issuperset(node.args)
        if is_plain:
            plain.add(node)
        else:
            used += node.args
        # Any other operation on the state changes only with its arguments, or with what it measures.
        if node.op == "stateful" and _holds_formulas(node.data[1]):
            opaque.append(node)
    return [node for node in dict.fromkeys(used) if node in plain and node.varies], opaque


def _nodes_in(values: Any) -> Iterator[Node]:
    for value in values:
        if isinstance(value, Node | Complex | Color | Text | GradientNodes):
            yield from nodes_of(value)
        elif isinstance(value, TextTemplate):
            yield from _nodes_in(field.value for field in fields_of(value))
        elif isinstance(value, tuple | list):
            yield from _nodes_in(value)


def _holds_formulas(fixed: object) -> bool:
    """As past() and smooth() do, which evaluate them by themselves."""
    return any(map(_holds_formulas, fixed)) if isinstance(fixed, tuple) else isinstance(fixed, Node | Program)
