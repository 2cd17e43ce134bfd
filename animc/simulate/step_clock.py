"""The clock of a storyboard, whose runs decide what t is, and the search for where those runs end."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from animc.bind.plan import Plan
from animc.bind.steps.storyboard import JUST_BEFORE, SAME_TIME, Step
from animc.bind.steps.timing import Advance, Pace
from animc.expr.state import NEVER
from animc.simulate.clock import Clock

_SAME_T = 1e-9  # as a share of dt; an event this close to the start of a run has fired before it


class Stretch(NamedTuple):
    """From one video time to another, t goes evenly from one value to another."""

    start: float
    end: float
    t_from: float
    t_to: float
    speed: float  # negative if backwards. It is exact, though the end is rounded.


def _stretch(step: Step, pace: Pace) -> Stretch:
    motion, _, _, t_from, t_to = step.timing
    assert pace.advance
    speed = abs(t_to - t_from) / pace.duration if pace.duration else pace.advance.speed
    return Stretch(
        float(step.start), float(step.start + motion), t_from, t_to, math.copysign(speed, t_to - t_from)
    )


class StepClock(Clock):
    """For one take. Before the take, t is 0, and after it, t stays where the take left it."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        story = plan.storyboard
        assert story
        if any(pace.advance for pace in story.paces):
            runs = [(story.steps[n], story.paces[n]) for n in story.take if story.paces[n].advance]
            self.stretches = [
                _stretch(step, pace) for step, pace in runs if step.timing.t_from != step.timing.t_to
            ]
            self.awaited = frozenset(
                step.timing.t_to for step, pace in runs if pace.advance and pace.advance.kind == "until"
            )
        else:  # it only reruns, and t keeps pace with the video in between
            start, is_last = float(story.start), story.take.stop == len(story.steps)
            end = max(self._duration, start) if is_last else float(story.steps[story.take.stop].start)
            self.stretches = [Stretch(start, end, 0.0, end - start, 1.0)]
        self._starts = [stretch.start for stretch in self.stretches]
        self._reached = list(accumulate((stretch.t_to for stretch in self.stretches), max))
        self._take_start = float(story.start)

    def t_at(self, time: float) -> float:
        if not (place := bisect_right(self._starts, time + SAME_TIME)):
            return 0.0
        start, end, t_from, t_to, speed = self.stretches[place - 1]
        t = t_from + speed * max(time - start, 0.0)
        # A step's last picture is just before its end, and must show what the run has waited for.
        is_over = time >= end - JUST_BEFORE - SAME_TIME or (t > t_to if speed > 0 else t < t_to)
        return min(t_to if is_over else t, self.stop)

    def time_of(self, t: float) -> float:
        """For t = 0, the time at which the first run begins."""
        place = bisect_left(self._reached, t)
        if place == len(self.stretches):
            return self._take_start if t <= 0 else NEVER
        start, end, t_from, t_to, speed = self.stretches[place]
        return end if t == t_to else min(start + max(t - t_from, 0.0) / speed, end)

    @property
    def last_t(self) -> float:
        shown = bisect_right(self._starts, self._duration) - 1  # a written duration may cut the steps short
        return min(max(self._reached[shown - 1] if shown > 0 else 0.0, self.t_at(self._duration)), self.stop)

    @property
    def busy_times(self) -> list[tuple[float, float]]:
        return [
            (start, min(end, self._duration)) for start, end, *_ in self.stretches if start < self._duration
        ]


class RunSearch(StepClock):
    """Lets the simulation go on for as long as an `until` waits, and notes where each run ends."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        story = plan.storyboard
        assert story
        self._ends: dict[int, float] = {}
        self._runs = [(n, advance) for n in story.take if (advance := story.paces[n].advance)]
        self._waiting = self._runs[::-1]
        self._firings: dict[str, list[float]] = defaultdict(list)
        self._watched = {advance.event for _, advance in self._waiting}
        self._dt = float(plan.settings.dt)
        self.t = self._furthest_t = 0.0  # where the runs so far end, and how far they went

    def fired(self, event: str, t: float) -> None:
        if event in self._watched:
            self._firings[event].append(t)

    @property
    def unmet(self) -> Advance | None:
        """The `until` that has not come so far."""
        self._settle()
        return self._waiting[-1][1] if self._waiting else None

    def finish(self) -> dict[int, float]:
        """The t at which each run ends, by step. A stop may have come after some were settled."""
        self.t, self._waiting = 0.0, self._runs[::-1]
        self._settle()
        return self._ends

    def last_firing(self, event: str) -> float | None:
        """Before the run that waits for it."""
        return max((t for t in self._firings[event] if t <= self.t + _SAME_T * self._dt), default=None)

    def _settle(self) -> None:
        while self._waiting:
            number, advance = self._waiting[-1]
            end = advance.target(self.t)
            if advance.kind == "until":
                firings = self._firings[advance.event]
                place = bisect_right(firings, self.t + _SAME_T * self._dt)
                found = min(firings[place] if place < len(firings) else math.inf, self.stop)
                if found > end:
                    return
                end = found
            self.t = self._ends[number] = min(end, self.stop)
            self._furthest_t = max(self._furthest_t, self.t)
            self._waiting.pop()

    @property
    def last_t(self) -> float:
        """A waiting run gets two steps more than its limit, so that no step which counts is cut short."""
        advance = self.unmet
        waiting = advance.target(self.t) + 2 * self._dt if advance else 0.0
        return min(max(self._furthest_t, waiting), self.stop)

    @property
    def horizon(self) -> float:
        t = furthest = self.t
        for _, advance in reversed(self._waiting):
            t = advance.target(t)
            furthest = max(furthest, t)
        return max(furthest, self.last_t)
