"""The top level of a scene file."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from animc.expr.graph import Node
from animc.expr.signal import Formula, Signal, Unreadable
from animc.schema.behaviour import EntitySpec
from animc.schema.forms import (
    ByShape,
    Choice,
    DefinedTypes,
    FrameSize,
    Kind,
    Many,
    Named,
    Plain,
    RecordForm,
    SignalForm,
    Word,
)
from animc.schema.golden import TestKeys
from animc.schema.keys import Key, NumberKey, PairKey, SignalKey, ValueKey
from animc.schema.lesson import LessonKeys
from animc.schema.sources import DataSpec, SourceKeys
from animc.schema.spec import Problem, Spec
from animc.schema.stages import StageKeys
from animc.schema.steps import StepKeys
from animc.schema.theme import ThemeSpec

FORMAT_VERSION = 1
SETTINGS = ("dt", "integrator", "seed", "fps", "duration", "theme", "language")  # what overrides may name
INTEGRATORS = ("euler", "symplectic_euler", "verlet", "rk4", "adaptive")
STEPS_A_SECOND = 120  # of video, where no dt is written

_SPAN_OF_TIME = SignalForm(Kind.TIME, constant=True, positive=True)
_CONSTANT = SignalForm(Kind.NUMBER, constant=True)
_TESTED = SignalForm(Kind.ANY, follows_t=True)


class ParamSpec(Spec):
    """A named constant. A bare value is short for `{value: ...}`."""

    value = ValueKey(SignalForm(Kind.ANY, constant=True), "A formula, which may use other params.")
    text = Key[Word | None](Plain(), "Text, in place of a value.")
    texts = Key[tuple[Signal, ...]](
        Many(SignalForm(Kind.TEXT)), "A list of texts, which may hold maths; `{names[index]}` shows one."
    )
    min = NumberKey(_CONSTANT, "The low end of its slider in the preview.")
    max = NumberKey(_CONSTANT, "The high end of its slider.")

    @property
    def declared(self) -> Signal | None:
        """The value in the file, where an override has replaced it."""
        return self.given.get("declared")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a param", ParamSpec.value, ParamSpec.text, ParamSpec.texts)
        yield from self.only_with(ParamSpec.value, ParamSpec.min, ParamSpec.max)
        yield from self.only_with(ParamSpec.min, ParamSpec.max)
        yield from self.only_with(ParamSpec.max, ParamSpec.min)


class CheckSpec(Spec):
    """Something that must be true of the simulation."""

    at = SignalKey[Signal | str, Node, float](
        Choice("end", otherwise=SignalForm(Kind.TIME, constant=True, least=0)),
        "The `t` at which to look.",
        "end",
    )
    expect = ValueKey(_TESTED, "What to look at. Without `near`, it must be true.")
    near = ValueKey(_TESTED, "What it should be.")
    within = NumberKey(SignalForm(Kind.NUMBER, constant=True, least=0), "How far off it may be.", "1e-6")
    always = NumberKey(SignalForm(Kind.BOOLEAN, follows_t=True), "What must be true at every step.")

    def problems(self) -> Iterator[Problem]:
        yield from self.one_of("a check", CheckSpec.expect, CheckSpec.always)
        yield from self.only_with(CheckSpec.expect, CheckSpec.at, CheckSpec.near)
        yield from self.only_with(CheckSpec.near, CheckSpec.within)


class Document(StageKeys, EntitySpec, SourceKeys, StepKeys, LessonKeys, TestKeys):
    """A scene file. It needs `duration`, `steps`, `parts` or a program's record, and nothing else."""

    version = Key[Word | None](Plain(), "The version of the format, which is 1.")
    title = Key[Word | None](Plain(), "Metadata; it is not drawn.")
    size = PairKey(
        FrameSize(),
        "The design size: `WxH`, `[w, h]`, `720p`, `1080p` or `4k`. `--set` can change it.",
        "[1280, 720]",
    )
    duration = NumberKey(
        _SPAN_OF_TIME,
        "Seconds of video, pauses included. By default the sum of `steps` or `parts`, or a record's length.",
    )
    fps = NumberKey(SignalForm(Kind.NUMBER, constant=True, positive=True), "Frame k shows time k/fps.", "30")
    hold = NumberKey(
        SignalForm(Kind.TIME, constant=True, least=0),
        "Seconds added at the end, showing the last picture. With `steps`, by default 1.",
        "0",
    )
    dt = NumberKey(
        _SPAN_OF_TIME,
        "The step of the simulation. Left out, it is made finer where accuracy needs that.",
        f"1/{STEPS_A_SECOND}",
    )
    integrator = Key[str](Choice(*INTEGRATORS), "How a step is taken.", "rk4")
    tolerance = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, least=1e-15),
        "For `adaptive`: the error of a step, as a share of a variable's size.",
        "1e-9",
    )
    seed = NumberKey(SignalForm(Kind.NUMBER, constant=True, whole=True), "For all randomness.", "0")
    theme = Key[ThemeSpec | str](
        ByShape(RecordForm(ThemeSpec), Choice("light", "dark")), "Default colours, font and sizes.", "light"
    )
    params = Key[tuple[tuple[Word, ParamSpec], ...]](
        Named(RecordForm(ParamSpec, short="value")), "Named constants, which `--set` can change."
    )
    include = Key[tuple[Word, ...]](
        Many(Plain(), or_one=True),
        "Files whose `theme`, `params`, `strings` and `define` it takes; its own win.",
    )
    define = Key[None](DefinedTypes(), "Object types of your own, each with `params` and `objects`.")
    clock = NumberKey(SignalForm(Kind.TIME, least=0), "`t` as a signal of `time`: slow motion, rewinds.")
    simulate = NumberKey(
        _SPAN_OF_TIME, "How far `t` runs, evenly, while the video plays, such as `5ms` or `3 years`."
    )
    checks = Key[tuple[CheckSpec, ...]](
        Many(RecordForm(CheckSpec)), "What `animc check` and `animc test` verify."
    )

    @property
    def unused_instances(self) -> tuple[EntitySpec, ...]:
        """One of each type that it defines and does not use."""
        return self.given.get("unused_instances", ())

    @property
    def has_clock(self) -> bool:
        """Whether `clock`, `simulate` or steps make t differ from the video's time."""
        return self.has(Document.clock) or self.has(Document.simulate) or self.has_runs

    @property
    def has_captions(self) -> bool:
        return bool(self.captions) or self.speaks

    @property
    def _lasts_as_its_records(self) -> bool:
        return self.has_records and not any(
            map(self.has, (Document.steps, Document.clock, Document.simulate))
        )

    def get(self, key: Key[Any]) -> Any:
        if key == Document.objects and self.steps:
            return (*super().get(key), *self.shown_objects)
        if key != Document.duration or self.was_read(key):
            return super().get(key)
        if self._lasts_as_its_records and not self.has(Document.duration):
            lengths = ", ".join(f"{word.text}.trace.length" for word, spec in self.data if spec.is_record)
            return Formula.read(f"max([{lengths}])", self.where(Document.data))
        # A lesson is bound once with this placeholder, to find what its parts inherit.
        is_lesson = self.has(Document.parts) and not self.has(Document.duration)
        return Formula.read("1", self.span) if is_lesson else Unreadable(self.span)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key in filter(self.has, _OF_A_SIMULATION if self.has(Document.parts) else ()):
            hint = f'move "{key}" into a part, which can be written out as "- scene: {{duration: 5, ...}}"'
            yield Problem(key, f'a file cannot have both "parts" and "{key}"', hint)
        yield from self.one_of("a scene", Document.clock, Document.simulate, needed=False)
        yield from self._step_problems()
        if not (self.has(Document.parts) or self.speaks):
            for key in (Document.voice, Document.subtitles):
                if self.has(key) and not self.has(Document.captions):
                    needed = 'a step with "say"' if self.has(Document.steps) else '"captions"'
                    yield Problem(
                        key, f'"{key}" has no effect without {needed}', f"add {needed}, or remove it"
                    )
        is_unread = any(spec.has(DataSpec.file) and not spec.was_read(DataSpec.file) for _, spec in self.data)
        if not (
            any(map(self.has, (Document.duration, Document.parts, Document.steps)))
            or self._lasts_as_its_records
            or is_unread  # it may be a record
        ):
            hint = "add duration. Seconds of video, pauses included."
            if self.has(Document.define) and not self.has(Document.objects):
                hint = f'this file only defines types: name it under "include" in a scene, or {hint}'
            yield Problem(None, '"duration" is missing', hint)

    def _step_problems(self) -> Iterator[Problem]:
        for key in filter(self.has, (Document.clock, Document.simulate) if self.has_runs else ()):
            hint = f'remove "{key}", and give the runs a "speed"'
            yield Problem(
                key, f'steps with "run" or "rerun" decide what t is, so there can be no "{key}"', hint
            )
        if (
            self.has(Document.simulate)
            and self.has(Document.steps)
            and not (self.has_runs or self.has(Document.duration))
        ):
            hint = 'write a "duration"; or in its place, a step such as {run: 5ms, speed: 1ms}'
            yield Problem(Document.simulate, '"simulate" needs a written "duration"', hint)


_OF_A_SIMULATION = (
    Document.objects,
    Document.model,
    Document.events,
    Document.forces,
    Document.view,
    Document.axes,
    Document.clock,
    Document.simulate,
    Document.data,
    Document.fits,
    Document.checks,
    Document.steps,
)
