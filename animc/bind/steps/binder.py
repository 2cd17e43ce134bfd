"""Binds a scene's `steps`: gives the scene its duration and its clock, and gathers the storyboard."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate
from typing import Any

from animc.bind.entity import BoundRecord, Entity, Site
from animc.bind.formulas.event_times import EventTime
from animc.bind.formulas.signals import bind_ease
from animc.bind.lazy import Lazy
from animc.bind.physics.events import bind_event
from animc.bind.physics.system import Event
from animc.bind.records import declare_keys
from animc.bind.scope import Namespace
from animc.bind.steps.actions import listed_actions, morph_ends, zoom_of
from animc.bind.steps.changes import Changes
from animc.bind.steps.simulated_changes import SimulatedChanges
from animc.bind.steps.speech import seconds_to_say
from animc.bind.steps.storyboard import Highlight, Interval, Morph, Step, Storyboard
from animc.bind.steps.targets import drawn_target_of
from animc.bind.steps.timing import Advance, Pace, StepTiming, timings_of
from animc.bind.steps.unseen import unseen_actions
from animc.bind.steps.visibility import Action, VisibilityBuilder
from animc.bind.timing import NO_VIDEO_TIME
from animc.diagnostics import InputError
from animc.expr.keyframes import Ease
from animc.expr.signal import Formula, Signal
from animc.expr.times import exact
from animc.expr.tokens import as_name
from animc.expr.values import Value, WrongKind
from animc.schema.document import STEPS_A_SECOND, Document
from animc.schema.dynamics import EventSpec
from animc.schema.forms import Word
from animc.schema.keys import AnyKey, NumberKey
from animc.schema.steps import RunSpec, StepSpec

_HOLD = 1.0  # s


def _unbound(spec: StepSpec) -> tuple[AnyKey, ...]:
    """What is bound elsewhere, and the defaults, as a long storyboard has thousands of them."""
    defaults = (key for key in (StepSpec.wait, StepSpec.speed, StepSpec.stagger) if not spec.has(key))
    return StepSpec.show, StepSpec.run, *defaults


class StepTimes(Namespace):
    """What a step's id is in a formula."""

    def __init__(self, name: str, steps: Lazy[list[Step]], number: int) -> None:
        self.name, self._steps, self._number = name, steps, number

    @property
    def example(self) -> str:
        return f"{self.name}.start"

    def member(self, name: str, site: Site) -> Value:
        if name not in ("start", "end"):
            raise WrongKind(f'a step has no "{name}"', f"it has {self.name}.start and {self.name}.end")
        step = self._steps.get()[self._number]
        return site.scope.entity.binding.video_time(float(step.start if name == "start" else step.end))


class StepBinder:
    """Create it once the objects are declared, and before anything is bound.

    The document may hold `timings` that the simulation has settled, and which `take` this is.
    """

    def __init__(self, scene: Entity[Document]) -> None:
        self._scene, self._report, self._specs = scene, scene.binding.report, scene.spec.steps
        self._span = scene.spec.where(Document.steps)
        self._records = [
            declare_keys(BoundRecord(spec), scene, scene.scope, f"steps[{n}].", skip=_unbound(spec))
            for n, spec in enumerate(self._specs)
        ]
        self._runs = {
            n: declare_keys(
                BoundRecord(spec.run), scene, scene.scope, f"steps[{n}].run.", skip=(RunSpec.until,)
            )
            for n, spec in enumerate(self._specs)
            if spec.run
        }
        scene.inner[Document.steps] = tuple(self._records)
        self._settling = self._lazy(self._longest_settling)
        self._paces = self._lazy(self._all_paces)
        simulated = self._lazy(lambda: SimulatedChanges(scene, self._paces.get(), self._take()))
        self._changes = Changes(scene, self._interval, self._ease, simulated)
        self._actions = self._lazy(partial(listed_actions, scene, self._changes.text_in_step))
        self._steps = self._lazy(self._timed_steps)
        self._eases: dict[str, Ease] = {}
        self._declare_settings()
        self._declare_names()

    def _lazy(self, compute: Any, name: str = "the timing of the steps") -> Lazy[Any]:
        resolver = self._scene.binding.resolver
        return Lazy(resolver, name, self._span, compute, cycle_hint=NO_VIDEO_TIME, is_written=False)

    def _declare_settings(self) -> None:
        scene, graph = self._scene, self._scene.graph
        defaults = {
            Document.duration: lambda: graph.number(float(self._length())),
            Document.hold: lambda: graph.number(_HOLD),
            Document.dt: lambda: graph.number(float(self._least_speed() / STEPS_A_SECOND)),
        }
        for key, compute in defaults.items():
            if not scene.spec.has(key) and (key is not Document.dt or self._runs):
                scene.values.lazies[key] = self._lazy(compute, key)

    def _declare_names(self) -> None:
        scene = self._scene
        for number, spec in enumerate(self._specs):
            with self._report.collecting():
                if spec.id:
                    scene.scope.define(
                        spec.id.text, StepTimes(spec.id.text, self._steps, number), spec.id.span
                    )
        for number, spec in enumerate(self._specs):
            for value in spec.new_values:
                with self._report.collecting():
                    self._changes.declare(number, value)
        changed = self._changes.params
        for word in (word for spec in self._specs for word, _ in spec.rerun):
            if span := changed.get(as_name(word.text) or ""):
                message = f'"{word.text}" is changed on line {span.line}, so a rerun cannot set it'
                self._report.error(message, word.span, 'use either "change" or "rerun" for this param')

    def _number(self, record: BoundRecord[Any], key: NumberKey) -> Fraction:
        if not record.spec.has(key):
            return Fraction(key.default)
        if (number := record.values[key].constant) is None:
            message = f'"{key}" must be known before the simulation runs'
            raise InputError(message, record.spec.where(key), NO_VIDEO_TIME)
        return exact(number)

    def _least_speed(self) -> Fraction:
        written = (record for record in self._records if record.spec.has(StepSpec.speed))
        return min((self._number(record, StepSpec.speed) for record in written), default=Fraction(1))

    def _length(self) -> Fraction:
        steps = self._steps.get()
        if not (steps and steps[-1].end):
            self._report.raise_errors()  # which may be the cause
            raise InputError("these steps take no time", self._span, 'add one with "say", "show" or "wait"')
        return steps[-1].end

    def _all_paces(self) -> list[Pace]:
        followers = [0] * len(self._specs)
        # Counting parts may bind their values, which may need these times. So only `stagger` asks for it.
        is_staggered = any(spec.has(StepSpec.stagger) for spec in self._specs)
        for action in self._actions.get().actions if is_staggered else ():
            followers[action.step] = max(followers[action.step], action.place)
        paces = []
        for number, count in enumerate(followers):
            with self._report.collecting():
                paces.append(self._pace(number, count))
        if len(paces) < len(followers):
            raise InputError([])  # they have been reported
        return paces

    def _pace(self, number: int, followers: int) -> Pace:
        record, spec = self._records[number], self._specs[number]
        duration = None if spec.run else Fraction(spec.moves)
        if spec.has(StepSpec.duration):
            duration = self._number(record, StepSpec.duration)
        speech = seconds_to_say(self._scene, spec.say) if spec.say else Fraction(0)
        stagger, wait = (self._number(record, key) for key in (StepSpec.stagger, StepSpec.wait))
        advance = self._advance(number) if spec.run else None
        settling = self._settling.get() if spec.run else Fraction(0)
        return Pace(duration, stagger, followers, speech, wait, advance, spec.has(StepSpec.rerun), settling)

    def _longest_settling(self) -> Fraction:
        return exact(max(one.spec.settling_time(one) for one in self._scene.subtree()))

    def _advance(self, number: int) -> Advance:
        run, speed = self._runs[number], self._number(self._records[number], StepSpec.speed)
        if run.spec.until:
            most = float(self._number(run, RunSpec.limit) * speed)
            return Advance("until", most, float(speed), run.spec.until.span, self._event_id(run.spec.until))
        key = next(filter(run.spec.was_read, (RunSpec.by, RunSpec.to)), None)
        if key is None or any(run.spec.problems()):
            raise InputError([])  # which has been reported
        written = run.spec.given[key]
        if isinstance(written, Formula) and not self._event_id(written).startswith("until "):
            raise InputError(
                f'"{written.text}" is an event, not a time',
                written.span,
                f"write run: {{until: {written.text}}}",
            )
        amount = float(self._number(run, key))
        return Advance("by" if key is RunSpec.by else "to", amount, float(speed), run.spec.span_of(key))

    def _event_id(self, until: Signal) -> str:
        """That of the event that it names, or else one for its condition, which no file can have."""
        if not isinstance(until, Formula):
            raise InputError(
                '"until" takes a condition or the id of an event', until.span, "as in ball.y < 0"
            )
        named = self._scene.scope.find(until.tree.value) if until.tree.kind == "name" else None
        return named.name if isinstance(named, EventTime) else f"until {until.text}"

    def events(self) -> Iterator[Event]:
        """An event that does nothing for each condition of an `until`, so that its instants are found."""
        conditions = {
            pace.advance.event: self._runs[number].spec
            for number, pace in reversed(list(enumerate(self._paces.get())))
            if pace.advance and pace.advance.event.startswith("until ")
        }
        for place, (name, run) in enumerate(conditions.items(), len(self._scene.spec.events)):
            with self._report.collecting():
                span = run.span_of(RunSpec.until)
                spec = EventSpec({"id": Word(name, span), "when": run.until}, span, {"when": span})
                yield bind_event(self._scene, spec, place)._replace(name="this condition")

    def _timed_steps(self) -> list[Step]:
        timings: list[StepTiming] = self._scene.spec.given.get("timings") or timings_of(self._paces.get(), {})
        starts = accumulate((timing.length for timing in timings), initial=Fraction(0))
        return list(map(Step, self._records, starts, timings))

    def _ease(self, number: int) -> Ease:
        formula = self._specs[number].easing
        if formula.text not in self._eases:
            ease = bind_ease(formula, self._scene.site(f"steps[{number}].ease", follows_t=False))
            if any(node.constant is None for node in ease.arguments):
                raise InputError("a step's easing must not change over time", formula.span)
            self._eases[formula.text] = ease
        return self._eases[formula.text]

    def _interval(self, number: int, place: int = 0) -> Interval:
        step, (function, arguments) = self._steps.get()[number], self._ease(number)
        start = step.start + place * step.timing.stagger
        ease = partial(function, *(node.data for node in arguments))
        return Interval(number, float(start), float(start + step.timing.motion), ease)

    def _interval_of(self, action: Action) -> Interval:
        when = self._interval(action.step, action.place)
        if action.at_end:
            return when._replace(start=when.end)
        return when._replace(end=when.start) if action.effect == "none" else when

    def _take(self) -> range:
        """The steps from one rerun to the next."""
        reruns = [number for number, spec in enumerate(self._specs) if spec.has(StepSpec.rerun)]
        bounds, take = [0, *reruns, len(self._specs)], self._scene.spec.given.get("take", 0)
        return range(bounds[take], bounds[take + 1])

    def storyboard(self) -> Storyboard:
        steps, highlights, zooms, morphs = self._steps.get(), [], [], []
        for number, (spec, step) in enumerate(zip(self._specs, steps, strict=True)):
            for item in spec.highlight:
                with self._report.collecting():
                    highlights.append(
                        Highlight(
                            drawn_target_of(self._scene, item), number, float(step.start), float(step.end)
                        )
                    )
            with self._report.collecting():
                zooms += [zoom_of(self._scene, spec, self._interval(number))] if spec.zoom else []
            with self._report.collecting():
                if len(spec.morph) == 2:
                    source, goal = morph_ends(self._scene, spec)
                    morphs.append(Morph(source, goal, self._interval(number)))
        visibility = VisibilityBuilder(self._actions.get(), self._interval_of, self._report).visibility
        story = Storyboard(
            steps,
            self._paces.get(),
            self._take(),
            dict(visibility),
            self._changes.text_changes(),
            self._changes.view_changes(),
            morphs,
            highlights,
            zooms,
        )
        self._report.extend(unseen_actions(story, self._actions.get().actions))
        return story
