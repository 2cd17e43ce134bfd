"""Divides a video into slides: one for each step, title card and part without steps."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from animc.render.renderable import Renderable

if TYPE_CHECKING:
    from animc.compose.cues import Cue
    from animc.lesson.outline import Section

_TAIL = Fraction(1, 10)  # s for which a clip repeats its last picture, as a player may stop a frame early
_MOST_NAMED = 5


class SlideSpan(NamedTuple):
    """A slide's stretch of the video."""

    sections: range  # in the outline: its own, after any steps that take no time
    lead: Fraction  # the time of its first picture, which is the last of the slide before
    start: Fraction
    rest: Fraction  # the time of its last picture
    end: Fraction

    def count(self, fps: Fraction) -> int:
        """The frames of its clip."""
        return max(1, math.ceil((self.end - self.start) * fps)) + math.ceil(_TAIL * fps)

    def time_of(self, frame: int, fps: Fraction) -> Fraction:
        return min(self.start + frame / fps, self.rest) if frame else self.lead


class SlideText(NamedTuple):
    heading: str  # of the card that it is, or of the chapter that it begins
    chapter: str  # the latest heading in its part
    cues: list[Cue]  # all that is said during it


def slide_spans(scene: Renderable, start: Fraction, end: Fraction) -> tuple[SlideSpan, ...]:
    """Those between two times, cut to them. It needs no simulation."""
    from animc.lesson.outline import JUST_BEFORE

    spans: list[SlideSpan] = []
    first, has_sound = 0, scene.narration.has_sound
    for index, section in enumerate(scene.outline(worded=False)):
        if section.start == section.end:  # There is no instant that shows it without the next step.
            continue
        begins, ends = max(start, section.start), min(end, section.end)
        if begins < ends:
            rest = max(begins, min(section.rest + section.overtime, ends - JUST_BEFORE))
            # A slide rests by itself, so it plays a hold only for the sound in it.
            ends = ends if has_sound else min(ends, rest + JUST_BEFORE)
            spans.append(
                SlideSpan(range(first, index + 1), spans[-1].rest if spans else begins, begins, rest, ends)
            )
        first = index + 1
    return tuple(spans)


def shared_slides(scene: Renderable, spans: Sequence[SlideSpan]) -> list[str]:
    """A notice, if any step has no slide of its own."""
    outline = scene.outline(worded=False)
    names = [_name(outline[index]) for span in spans for index in span.sections[:-1]]
    listed = ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
    notice = f'a step that takes no time is shown with the next one ({listed}); "wait: 0.1" keeps it apart'
    return [notice] if names else []


def _name(step: Section) -> str:
    assert step.step is not None
    of_part = f" of part {step.part_number}" if step.part else ""
    return (f'"{step.id}"' if step.id else f"step {step.step + 1}") + of_part


def slide_texts(scene: Renderable, spans: Sequence[SlideSpan]) -> list[SlideText]:
    outline, chapters = scene.outline(), []
    titled = outline[0]
    for section in outline:
        titled = section if section.title else titled
        chapters.append(titled.title if section.part[: len(titled.part)] == titled.part else "")
    texts = []
    for span in spans:
        headings = filter(None, (outline[index].title for index in reversed(span.sections)))
        texts.append(SlideText(next(headings, ""), chapters[span.sections[-1]], []))
    starts, ends = [span.start for span in spans], [span.end for span in spans]
    for cue in scene.narration.cues():
        for text in texts[bisect_right(ends, cue.start) : bisect_left(starts, cue.end)]:
            text.cues.append(cue)
    return texts
