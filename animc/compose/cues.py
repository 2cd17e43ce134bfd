"""When each caption shows, and what it says."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from animc.bind.entity import Entity
from animc.bind.text_choices import can_change
from animc.diagnostics import Report, Span
from animc.evaluate.properties import Evaluator
from animc.evaluate.text_templates import TextFiller
from animc.expr.values import Text
from animc.schema.document import Document
from animc.schema.lesson import CaptionSpec
from animc.schema.steps import SaySpec, StepSpec
from animc.simulate.run import Run
from animc.text.pieces import Maths, Words

if TYPE_CHECKING:
    from animc.evaluate.text_templates import Pieces


@dataclass(frozen=True, eq=False)
class Cue:
    """A caption with its times known and its values filled in."""

    start: Fraction
    end: Fraction
    pieces: Pieces
    span: Span
    filler: TextFiller
    template: int
    scene: Entity
    step_seconds: Fraction | None = None  # of the step that says it, even if that is cut short
    is_recorded: bool = False

    @cached_property
    def text(self) -> str:
        return plain_text(self.pieces, self.scene.binding.language)


def plain_text(pieces: Pieces, language: str | None) -> str:
    """As a subtitle has it, with any maths in plain characters."""
    from animc.text.characters import composed
    from animc.text.maths.plain import plain_maths

    return "".join(
        composed(piece.text) if isinstance(piece, Words) else plain_maths(composed(piece.latex), language)
        for piece in pieces
    )


def to_microseconds(seconds: float) -> Fraction:
    """An event is found only to within rounding, which must not move its caption by a frame."""
    return Fraction(round(Fraction(seconds) * 1_000_000), 1_000_000)


def cues_of(run: Run) -> list[Cue]:
    """The captions that start in this take, in order, on the scene's own clock."""
    plan, report, cues = run.plan, Report(), []
    length, filler = plan.settings.duration + plan.settings.hold, TextFiller(plan.binding)
    captions, beginning = plan.scene.parts(Document.captions), run.at(0.0)
    keys = CaptionSpec.start, CaptionSpec.end
    evaluated = (Evaluator(caption.values.only(*keys))(beginning) for caption in captions)
    times = [{key: to_microseconds(seconds) for key, seconds in each.items()} for each in evaluated]
    for caption, written in zip(captions, times, strict=True):
        start = written[CaptionSpec.start]
        if start >= length or (plan.storyboard and not plan.storyboard.is_in_take(start)):
            continue
        following = (other[CaptionSpec.start] for other in times if other[CaptionSpec.start] > start)
        end = written[CaptionSpec.end] if CaptionSpec.end in written else min(following, default=length)
        if start < 0:
            message = f"this caption starts before the video, at {float(start):g} s"
            report.error(message, caption.spec.where(CaptionSpec.start), "use max(0, ...)")
        elif end <= start:
            message = f"this caption ends at {float(end):g} s, but only starts at {float(start):g} s"
            report.error(
                message, caption.spec.where(CaptionSpec.end), '"end" is a time in the video, not a length'
            )
        else:
            when = min(start, plan.settings.duration)
            template, pieces = words_at(run, caption.values[CaptionSpec.text], when, filler)
            cues.append(Cue(start, min(end, length), pieces, caption.spec.span, filler, template, plan.scene))
    report.raise_errors()
    return sorted([*(cue for cue in cues if cue.text.strip()), *_said_in(run)], key=lambda cue: cue.start)


def _said_in(run: Run) -> Iterator[Cue]:
    """What the steps of one take say, in order."""
    plan, story = run.plan, run.plan.storyboard
    length, filler = plan.settings.duration + plan.settings.hold, TextFiller(plan.binding)
    for record, start, timing in story.steps[story.take.start : story.take.stop] if story else ():
        if (say := record.part(StepSpec.say)) and start < plan.settings.duration:
            template, pieces = words_at(run, say.values[SaySpec.text], start, filler)
            shown = [to_microseconds(float(time)) for time in (start, start + timing.length)]
            span = say.spec.span_of(SaySpec.text)
            cue = Cue(
                shown[0],
                min(shown[1], length),
                pieces,
                span,
                filler,
                template,
                plan.scene,
                timing.length,
                bool(say.spec.file),
            )
            yield from [cue] * any(map(_has_ink, pieces))


def step_words(run: Run) -> Iterator[tuple[int, str, str]]:
    """For each step of one take: its number, its title and what it says, as plain text."""
    story, filler = run.plan.storyboard, TextFiller(run.plan.binding)
    for number in story.take if story else ():
        assert story
        record, start, _ = story.steps[number]
        say = record.part(StepSpec.say)
        texts = record.values.get(StepSpec.title), say and say.values[SaySpec.text]
        title, words = (
            plain_text(words_at(run, text, start, filler)[1], run.plan.binding.language) if text else ""
            for text in texts
        )
        yield number, title, words


def _has_ink(piece: Words | Maths) -> bool:
    return bool((piece.text if isinstance(piece, Words) else piece.latex).strip())


def words_at(run: Run, text: Text, time: Fraction, filler: TextFiller) -> tuple[int, Pieces]:
    """A text's template, and how it reads, at a video time."""
    state = run.shown_at(float(time)) if can_change(run.plan.binding, text) else [0.0, 0.0]
    template = int(Evaluator({"text": text})(state)["text"])
    return template, filler.pieces(template, state)
