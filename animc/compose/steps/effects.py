"""A storyboard's effects, arranged so that a frame can look up those of each object."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from animc.bind.entity import Entity
from animc.bind.steps.storyboard import (
    JUST_BEFORE,
    MARKING,
    SAME_TIME,
    Highlight,
    Morph,
    StepTarget,
    Storyboard,
    begun,
)
from animc.compose.steps.presence import HIDDEN, SHOWN, ObjectPresence, Presence
from animc.compose.steps.text_changes import ChangingTexts

_UNMARKING = 0.15  # s for a highlight to go as the next step begins, so the last picture of its step has it


class Mark(NamedTuple):
    """A highlight in one frame."""

    target: StepTarget
    strength: float
    shown_at: float  # the video time whose parts it marks; while it goes, the end of its step


class StepEffects:
    def __init__(self, story: Storyboard) -> None:
        self.presences = {
            entity: ObjectPresence(own, entity.spec.carries_terms) for entity, own in story.visibility.items()
        }
        self.texts = {entity: ChangingTexts(entity, own) for entity, own in story.text_changes.items()}
        self._starts = [float(step.start) for step in story.steps]
        self._comes = {
            (entity, one.when.step) for entity, own in story.visibility.items() for one in own.whole
        }
        self._children: dict[Entity, tuple[int, Sequence[Entity]]] = {}
        self.morphs = {morph.when.step: morph for morph in story.morphs}
        self._highlights: dict[int, list[Highlight]] = {}
        for highlight in _joined(story.highlights):
            self._highlights.setdefault(highlight.step, []).append(highlight)
        acted_on = [*self.presences, *self.texts, *(one.target.entity for one in story.highlights)]
        # What is in a group is written one by one, and what holds a changing object changes with it.
        inside = (one for entity in self.presences if entity.spec.is_group for one in entity.subtree())
        self.touched = {*inside, *(outer for entity in acted_on for outer in entity.outwards())}

    def presence(self, entity: Entity, time: float) -> Presence:
        return self.presences[entity].whole(time) if entity in self.presences else SHOWN

    def children(self, parent: Entity, time: float) -> Sequence[Entity]:
        """Without those that are hidden for all of the present step, which then cost its frames nothing."""
        step = begun(self._starts, time) - 1
        if parent not in self._children or self._children[parent][0] != step:
            start = self._starts[max(step, 0)]
            shown = [
                child
                for child in parent.children
                if (child, step) in self._comes or self.presence(child, start) is not HIDDEN
            ]
            self._children[parent] = step, shown
        return self._children[parent][1]

    def morph(self, time: float) -> Morph | None:
        morph = self.morphs.get(begun(self._starts, time) - 1)
        return morph if morph and not morph.when.is_over(time) else None

    def highlights(self, time: float) -> Iterator[Mark]:
        step = begun(self._starts, time) - 1
        marked = {one.target[:3]: one for n in (step - 1, step) for one in self._highlights.get(n, ())}
        for target, _, start, end in marked.values():
            if time >= end - SAME_TIME:
                strength, when = 1 - (time - end) / _UNMARKING, end - JUST_BEFORE
            else:
                strength, when = (time - start) / (MARKING * min(1.0, end - start) or MARKING), time
            if strength > 0:
                yield Mark(target, min(strength, 1.0), when)


def _joined(highlights: list[Highlight]) -> list[Highlight]:
    """A target that the next step marks too stays marked in between."""
    found = {(one.target[:3], one.step): one for one in highlights}
    for (target, step), one in found.items():
        if earlier := found.get((target, step - 1)):
            found[target, step] = one._replace(start=earlier.start)
    for target, step in reversed(found):
        if later := found.get((target, step + 1)):
            found[target, step] = found[target, step]._replace(end=later.end)
    return list(found.values())
