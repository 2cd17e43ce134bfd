"""A scene's steps once they are bound: plain records of what happens when. Times are seconds of video."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from animc.bind.entity import BoundRecord, Entity, Space
from animc.bind.steps.timing import Pace, StepTiming
from animc.diagnostics import Span
from animc.expr.values import Point, Text
from animc.scenegraph.parts import ObjectPart
from animc.schema.steps import StepSpec

SAME_TIME = 1e-9  # s
JUST_BEFORE = 1e-6  # s; so long before a step begins, nothing of it shows, such as a rerun or a jump
MARKING = 0.25  # s for a highlight to come


class Step(NamedTuple):
    record: BoundRecord[StepSpec]
    start: Fraction
    timing: StepTiming

    @property
    def end(self) -> Fraction:
        return self.start + self.timing.length


class Interval(NamedTuple):
    """When a motion takes place, and how it is eased."""

    step: int
    start: float
    end: float
    ease: Callable[[float], float]

    def has_begun(self, time: float) -> bool:
        return time >= self.start - SAME_TIME

    def is_over(self, time: float) -> bool:
        return time >= self.end - SAME_TIME

    def share(self, time: float) -> float:
        """Exactly 0 before it and 1 after it. In between, an easing may overshoot."""
        if self.is_over(time):
            return 1.0
        return self.ease((time - self.start) / (self.end - self.start)) if time > self.start else 0.0


def begun(starts: list[float], time: float) -> int:
    """How many of these starts, which are in order, have been reached."""
    return bisect_right(starts, time + SAME_TIME)


class StepTarget(NamedTuple):
    """An object, one of its copies, or a part of either."""

    entity: Entity
    copy: int | None
    part: ObjectPart | None
    text: str  # as written
    span: Span

    @property
    def is_whole(self) -> bool:
        return self.copy is None and self.part is None


class Transition(NamedTuple):
    """A target comes or goes."""

    target: StepTarget
    when: Interval
    shows: bool
    effect: str  # as in the file, or "write" for the default of what is shown
    version: int = 0  # of the object's text: how often steps have changed it
    # A `show` of the whole, after some of it has been shown or hidden, serves only what is left.
    serves_rest: bool = False
    hides_before: bool = True  # if it shows, and is the first for something


@dataclass
class Visibility:
    """All the transitions of one object, in order of their starts."""

    whole: list[Transition] = field(default_factory=list)
    copies: list[Transition] = field(default_factory=list)
    parts: list[Transition] = field(default_factory=list)
    hidden_at_first: bool = False
    copies_wait: bool = False  # for `next`
    items_wait: set[int] = field(default_factory=set)  # in these versions of its text


class TextChange(NamedTuple):
    key: str
    before: Text
    after: Text
    when: Interval


class Morph(NamedTuple):
    source: StepTarget
    goal: StepTarget
    when: Interval


class Highlight(NamedTuple):
    target: StepTarget
    step: int
    start: float
    end: float


class Zoom(NamedTuple):
    targets: tuple[StepTarget, ...]  # none for `zoom: out`
    space: Space | None  # whose view it moves; None where it magnifies the picture
    when: Interval


class ViewChange(NamedTuple):
    x: Point | None
    y: Point | None
    when: Interval


@dataclass
class Storyboard:
    """A `rerun` begins a new *take*, which has a plan of its own. All takes have the same times."""

    steps: list[Step]
    paces: list[Pace]  # by the params of this take
    take: range  # the steps that belong to it
    visibility: dict[Entity, Visibility]
    text_changes: dict[Entity, list[TextChange]]
    view_changes: dict[Space, list[ViewChange]]
    morphs: list[Morph]
    highlights: list[Highlight]
    zooms: list[Zoom]

    @property
    def start(self) -> Fraction:
        """Of this take."""
        return self.steps[self.take.start].start

    def is_in_take(self, time: Fraction | float) -> bool:
        is_last = self.take.stop == len(self.steps)
        return self.start <= max(time, 0) + SAME_TIME and (
            is_last or time + SAME_TIME < self.steps[self.take.stop].start
        )
