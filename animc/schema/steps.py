"""The keys of a storyboard's steps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property
from typing import Any, NamedTuple

from animc.diagnostics import Source, Span
from animc.expr.signal import Formula, Signal
from animc.schema.common_forms import TARGET, TEXT
from animc.schema.forms import (
    AnyFile,
    Asset,
    ByShape,
    Choice,
    Deferred,
    Form,
    Kind,
    Many,
    Name,
    Named,
    Plain,
    RecordForm,
    SignalForm,
    Typed,
    Unread,
    Word,
)
from animc.schema.keys import Key, NumberKey, TextKey
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Problem, Spec

_SECONDS = SignalForm(Kind.TIME, constant=True, least=0)
_POSITIVE = SignalForm(Kind.TIME, constant=True, positive=True)
_CONDITIONS = ("compare", "and", "or", "not")
_TARGETS = Many(TARGET, or_one=True)


@cache
def _usual_easing() -> Formula:
    return Formula.read("ease_in_out", Span(Source("the default ease")))


class NewValue(NamedTuple):
    """One entry of `change`. How its value is read depends on the key, which only binding can look up."""

    key: Word
    read: Callable[[Form], Any]


class SaySpec(Spec):
    """What a step says. Bare words are short for `{text: ...}`."""

    text = TextKey(TEXT, "The caption. Values in it are those as the step begins.", required=True)
    file = Key[Asset | None](AnyFile(), "A recording, which plays in place of the voice and sets the length.")

    @property
    def recorded_seconds(self) -> Fraction | None:
        return self.given.get("recorded_seconds")


class RunSpec(Spec):
    """How far a step advances `t`. A bare time is short for `{by: ...}`."""

    by = NumberKey(_POSITIVE, "By this much.")
    until = NumberKey(
        SignalForm(Kind.BOOLEAN, follows_t=True),
        "To the instant that this next turns true, or that the event with this id next fires.",
    )
    to = NumberKey(_SECONDS, "To this `t`, backwards too.")
    limit = NumberKey(_POSITIVE, "The seconds of video within which `until` must come.", "60")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a run", RunSpec.by, RunSpec.until, RunSpec.to)
        yield from self.only_with(RunSpec.until, RunSpec.limit)
        if isinstance(by := self.by, Formula) and (by.tree.kind in _CONDITIONS or by.text.lower() == "true"):
            hint = (
                f"write run: {{until: {by.text}}}"
                if by.tree.kind in _CONDITIONS
                else "write a time, or {until: ...}"
            )
            yield Problem(RunSpec.by, "a run needs to know how far to go", hint)


class StepSpec(Spec):
    """One step of a storyboard. Its actions begin together, and the next step begins when it is over."""

    say = Key[SaySpec | None](RecordForm(SaySpec, short="text"), "A caption, which a `voice` speaks.")
    show = Key[tuple[Signal | ObjectSpec, ...]](
        Many(ByShape(Typed("object"), TARGET), or_one=True),
        "Targets, or objects written out. What is first shown is hidden before.",
    )
    hide = Key[tuple[Signal, ...]](_TARGETS, "Targets that go.")
    next = Key[tuple[Signal, ...]](_TARGETS, "Shows the first item, line, row, member or copy not yet shown.")
    change = Key[tuple[tuple[Word, Deferred], ...]](
        Named(Unread()), "Moves drawn keys and params to new values: `{box.fill: red, view.x: [0, 5], k: 3}`."
    )
    morph = Key[tuple[Signal, ...]](Many(TARGET), "`[a, b]`: `a` turns into `b`.")
    highlight = Key[tuple[Signal, ...]](_TARGETS, "Marks targets for the length of the step.")
    zoom = Key[tuple[Signal, ...]](_TARGETS, "Moves the camera to fit targets; `out` returns it.")
    run = Key[RunSpec | None](RecordForm(RunSpec, short="by"), "Advances `t`, which otherwise stands still.")
    rerun = Key[tuple[tuple[Word, Deferred], ...]](
        Named(Unread()), "Returns to t = 0 at once, with the file's params and these."
    )
    duration = NumberKey(_SECONDS, "Seconds of its motion; by default 1, or the length of its run.")
    wait = NumberKey(_SECONDS, "Seconds more, after its motion and its words.", "0")
    speed = NumberKey(_POSITIVE, "For `run`: how much `t` passes in a second, such as `0.25` or `2ms`.", "1")
    stagger = NumberKey(_SECONDS, "Seconds by which each target, or each part of a single one, follows.", "0")
    effect = Key[str | None](
        Choice("fade", "draw", "grow", "slide", "none"),
        "How targets come and go. By default text is written, strokes are drawn, and all else fades.",
    )
    ease = Key[Word | None](Plain(), "The easing of its motion, but not of `t`; by default `ease_in_out`.")
    id = Key[Word | None](Name(), "Makes its video times readable as `id.start` and `id.end`.")
    title = TextKey(TEXT, "Begins a chapter of this name.")

    @property
    def new_values(self) -> tuple[NewValue, ...]:
        return self.given.get("new_values", ())

    @property
    def easing(self) -> Formula:
        return self.given.get("easing") or _usual_easing()

    @property
    def moves(self) -> bool:
        """Whether it has motion other than that of a run."""
        comes_or_goes = self.effect != "none" and any(map(self.has, _VISIBILITY))
        return comes_or_goes or any(map(self.has, (*_EASED, StepSpec.highlight)))

    def problems(self) -> Iterator[Problem]:
        if not self.spans:
            yield Problem(None, "this step does nothing", 'give it "say", "show", "run" or "wait"')
        yield from self.only_with(StepSpec.run, StepSpec.speed)
        if self.has(StepSpec.speed) and self.has(StepSpec.duration):
            hint = '"speed" sets how long the run takes, so keep one of them'
            yield Problem(StepSpec.duration, 'a step cannot have both "speed" and "duration"', hint)
        for key in (StepSpec.effect, StepSpec.stagger):
            if self.has(key) and not any(map(self.has, _VISIBILITY)):
                yield Problem(key, f'"{key}" has no effect without "show", "hide" or "next"', "remove it")
        if self.has(StepSpec.ease) and not any(map(self.has, (*_VISIBILITY, *_EASED))):
            hint = (
                'remove it; t runs evenly, at the step\'s "speed"' if self.has(StepSpec.run) else "remove it"
            )
            yield Problem(StepSpec.ease, '"ease" has nothing to shape in this step', hint)
        if self.was_read(StepSpec.morph) and len(self.morph) != 2:
            yield Problem(StepSpec.morph, '"morph" takes two targets', "write it like [square, circle]")
        for name in (*_VISIBILITY, StepSpec.change, StepSpec.highlight, StepSpec.zoom):
            if self.was_read(name) and not self.given[name]:
                yield Problem(name, f'"{name}" is empty', "name a target, or remove it")


_VISIBILITY = (StepSpec.show, StepSpec.hide, StepSpec.next)
_EASED = (StepSpec.change, StepSpec.morph, StepSpec.zoom)


class StepKeys(Spec):
    steps = Key[tuple[StepSpec, ...]](
        Many(RecordForm(StepSpec)), "A storyboard: what is shown, said and run, one step after another."
    )

    @cached_property
    def speaks(self) -> bool:
        return any(step.has(StepSpec.say) for step in self.steps)

    @cached_property
    def zooms(self) -> bool:
        return any(step.zoom for step in self.steps)

    @cached_property
    def has_runs(self) -> bool:
        """Whether steps decide what `t` is."""
        return any(step.has(StepSpec.run) or step.has(StepSpec.rerun) for step in self.steps)

    @cached_property
    def shown_objects(self) -> tuple[ObjectSpec, ...]:
        """Those that are written out under `show`."""
        return tuple(item for step in self.steps for item in step.show if isinstance(item, ObjectSpec))
