"""Tabulates a simulation's variables at every frame: its state, its derived values and its copies."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.embedded import embedded_scenes
from animc.bind.lazy import Lazy
from animc.bind.plan import Plan, video_slots
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import Population, State
from animc.expr.tokens import as_name
from animc.expr.values import Text, item_suffixes, nodes_of
from animc.golden.inputs import part_label
from animc.pipeline.loaded_scene import LoadedScene
from animc.simulate.run import Run
from animc.simulate.step_clock import StepClock

_FEW_COPIES = 6  # Up to so many are followed one by one; more are summed up.
_WEIGHT_STEP = 0.6180339887498949  # Its multiples never repeat, so no two copies weigh the same.


class SimulationPlace(NamedTuple):
    """Which of a video's simulations it is. The times are on its part's clock."""

    part: tuple[int, ...]
    step: int  # that begins its take, from 0
    inside: str  # for a scene inside another, such as "in left: "
    start: Fraction  # of its take
    end: Fraction


class Moment(NamedTuple):
    """A time on a part's clock, at which to look at what a golden saw at another."""

    time: Fraction
    step_start: Fraction | None = None
    elapsed: float = 0.0  # since that start, with the very rounding that it had in the golden


class VariableTable(NamedTuple):
    names: list[str]
    rows: np.ndarray  # by moment and name


class Simulation(NamedTuple):
    """That of a plain scene, of one take of a storyboard, or of a scene inside either."""

    label: str  # to put before a message
    origin: SimulationPlace
    run: Run
    fps: Fraction

    @property
    def frame_count(self) -> int:
        settings = self.run.plan.settings
        return math.ceil((settings.duration + settings.hold) * self.fps)

    @property
    def frames(self) -> range:
        """Those of its take. With steps, the first frame after it is added, which has its last state."""
        last = self.frame_count - 1
        first = min(math.ceil(self.origin.start * self.fps), last)
        if self.origin.step or self.origin.end < self.run.plan.settings.duration or self.run.plan.storyboard:
            last = min(math.ceil(self.origin.end * self.fps), last)
        return range(first, last + 1)

    def table(self, moments: Sequence[Moment] | None = None) -> VariableTable:
        """By default, for each of its frames."""
        return _table(self.run, [Moment(n / self.fps) for n in self.frames] if moments is None else moments)


def simulations_of(scene: LoadedScene, part: tuple[int, ...] = ()) -> Iterator[Simulation]:
    """One for each part of a lesson, for each rerun, and for each scene inside another."""
    for index, placed in enumerate(scene.parts):
        for inner in simulations_of(placed.scene, (*part, index)):
            yield inner._replace(fps=scene.fps)
    for rerun, take in enumerate([] if scene.parts else scene.takes):
        label = f"{part_label(part)}: " * bool(part) + f"rerun {rerun}: " * bool(rerun)
        story, end = take.run.plan.storyboard, take.run.plan.settings.duration
        origin = SimulationPlace(part, 0, "", Fraction(0), end)
        if story:
            end = min(story.steps[story.take.stop].start, end) if story.steps[story.take.stop :] else end
            origin = SimulationPlace(part, story.take.start, "", story.start, end)
        for inside, run in _with_insets(take.run, ""):
            own = origin._replace(inside=inside)
            if inside and not story:
                own = own._replace(end=run.plan.settings.duration)
            yield Simulation(label + inside, own, run, scene.fps)


def _with_insets(run: Run, inside: str) -> Iterator[tuple[str, Run]]:
    yield inside, run
    for inset in embedded_scenes(run.plan.scene):
        yield from _with_insets(inset.started.run, f"{inside}in {inset.name}: ")


def _states(run: Run, moments: Sequence[Moment]) -> Iterator[State]:
    stretches = {each.start: each for each in run.clock.stretches} if isinstance(run.clock, StepClock) else {}
    for moment in moments:
        time = float(min(moment.time, run.plan.settings.duration))
        t = run.clock.t_at(time)
        stretch = None if moment.step_start is None else stretches.get(float(moment.step_start))
        if stretch and t != stretch.t_to:
            # A step that has moved rounds t otherwise, which would be enough to flip `t > 1` in some frame.
            as_before = stretch.t_from + stretch.speed * moment.elapsed
            t = as_before if math.isclose(t, as_before, rel_tol=1e-9) else t
        yield run.at(t, time)


@np.errstate(all="ignore")
def _table(run: Run, moments: Sequence[Moment]) -> VariableTable:
    """Goldens store these names and numbers, so their meanings may never change."""
    first = run.at(0.0)
    nodes = dict(_variables(run.plan))
    program = Program(list(nodes.values()))
    populations = [
        copies.population for copies in run.plan.binding.system.copies if copies.population.dynamic
    ]
    names = [f"{population.name}.count" for population in populations]
    ids = {entity.id for entity in run.plan.scene.subtree()}
    for name, node in nodes.items():
        if node.copies is None:
            names.append(name)
        elif _are_few(node.copies, first):
            owner, _, key = name.partition(".") if name.startswith(f"{node.copies.name}.") else (name, "", "")
            if node.copies.name in ids and name.startswith(f"{node.copies.name}."):  # which may have dots
                owner, key = node.copies.name, name.removeprefix(f"{node.copies.name}.")
            names += [f"{owner}[{row}].{key}".rstrip(".") for row in range(node.copies.size(first))]
        else:
            names += [f"mean({name})", f"weighted_mean({name})"]

    rows = np.empty((len(moments), len(names)))
    for frame, state in enumerate(_states(run, moments)):
        row = [float(population.size(state)) for population in populations]
        for node, value in zip(nodes.values(), program(state), strict=True):
            row += [value] if node.copies is None else _of_copies(value, node.copies, state)
        rows[frame] = row
    return VariableTable(names, np.where(np.isnan(rows), np.nan, rows + 0.0))  # One nan and one zero.


def _variables(plan: Plan) -> Iterator[tuple[str, Node]]:
    graph, of_drawing = plan.binding.graph, video_slots(plan.scene)
    for slot in plan.binding.system.shown:
        yield slot.name, graph.read(slot)
    for entity in plan.scene.subtree():
        for word, _ in entity.spec.model:
            name = as_name(word.text) or ""
            derived = entity.names.get(name)
            if name.endswith("'") or not isinstance(derived, Lazy) or isinstance(derived.get(), Text):
                continue
            value = entity.space.resolve_px(derived.get())
            for part, node in zip(item_suffixes(value, plan.binding.has_depth), nodes_of(value), strict=True):
                if node.reads.isdisjoint(of_drawing):
                    yield derived.name + ("" if value is node else part), node


def _are_few(copies: Population, state: State) -> bool:
    return not copies.dynamic and copies.size(state) <= _FEW_COPIES


def _of_copies(value: float | np.ndarray, copies: Population, state: State) -> list[float]:
    count = copies.size(state)
    values = np.broadcast_to(np.asarray(value, float), count)
    if _are_few(copies, state):
        return values.tolist()
    if count == 0:
        return [0.0, 0.0]
    # The weights show changes that cancel in the mean, as when two copies trade momentum.
    weights = 0.5 + np.arange(count) * _WEIGHT_STEP % 1
    return [float(portable_math.total(terms)) / count for terms in (values, values * weights)]
