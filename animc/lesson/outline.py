"""A video's outline: its title cards, its parts and their steps, one after another in video time."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal, NamedTuple

from animc.lesson.narration import part_name
from animc.lesson.parts import PartScene

JUST_BEFORE = Fraction(1, 1_000_000)  # s


class Section(NamedTuple):
    """A title card, a step, or a whole scene that has no steps. A scene's last step has its hold."""

    kind: Literal["card", "step", "scene"]
    start: Fraction
    end: Fraction
    rest: Fraction  # the time of its last picture, with all its motion done, and its caption still there
    part: tuple[int, ...]  # its place in each lesson around it, from 0; empty outside a lesson
    step: int | None = None  # its number in its storyboard, from 0
    id: str | None = None
    title: str = ""  # of a card, or of the chapter that a step begins
    words: str = ""  # what a step says, as plain text
    overtime: Fraction = Fraction(0)  # of a last step: how long a written `duration` goes on after it

    @property
    def part_number(self) -> str:
        """As users write it, such as 2.1."""
        return ".".join(str(index + 1) for index in self.part)


def outline_of(scene: PartScene, worded: bool = True) -> list[Section]:
    """They follow each other without gaps. A step that takes no time has `start` equal to `end`.

    Unless it is `worded`, it has no titles and words, and needs no simulation.
    """
    return list(_sections(scene, Fraction(0), scene.duration + scene.hold, (), worded))


def _sections(
    scene: PartScene, offset: Fraction, limit: Fraction, part: tuple[int, ...], worded: bool
) -> Iterator[Section]:
    end = min(limit, offset + scene.duration + scene.hold)
    cut = min(limit, offset + scene.plan.settings.duration)
    if scene.parts:
        found = list(_of_lesson(scene, offset, cut, part, worded))
    else:
        found = list(_of_steps(scene, offset, cut, end, part, worded))
        if found:
            found[-1] = found[-1]._replace(overtime=cut - found[-1].end)
    if not found:
        found = [Section("scene", offset, end, end - JUST_BEFORE, part)]
    yield from found[:-1]
    yield found[-1]._replace(end=end)


def _of_lesson(
    scene: PartScene, offset: Fraction, cut: Fraction, part: tuple[int, ...], worded: bool
) -> Iterator[Section]:
    for index, placed in enumerate(scene.parts):
        card_start, start = offset + placed.card_start, offset + placed.start
        if card_start < min(start, cut):
            end, title = (
                min(start, cut),
                part_name(scene.plan, scene.runs, scene.parts, index) if worded else "",
            )
            yield Section("card", card_start, end, end - JUST_BEFORE, (*part, index), title=title)
        if start < cut:
            yield from _sections(placed.scene, start, cut, (*part, index), worded)


def _of_steps(
    scene: PartScene, offset: Fraction, cut: Fraction, held: Fraction, part: tuple[int, ...], worded: bool
) -> Iterator[Section]:
    """`held` is the end of the hold, which shows what last steps that take no time have done."""
    if scene.plan.storyboard is None:
        return
    from animc.compose.cues import step_words

    texts = {found[0]: found[1:] for run in scene.runs() for found in step_words(run)} if worded else {}
    for number, step in enumerate(scene.plan.storyboard.steps):
        start, end, named = offset + step.start, min(offset + step.end, cut), step.record.spec.id
        if start < cut or offset + step.end == cut < held:
            rest, (title, words) = max(start, end - JUST_BEFORE), texts.get(number, ("", ""))
            yield Section("step", start, end, rest, part, number, named and named.text, title, words)
