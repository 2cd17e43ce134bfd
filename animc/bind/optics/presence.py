"""Whether an object is there for rays to meet: for as long as it is shown, however transparent it is."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from animc.bind.entity import Entity
from animc.bind.steps.storyboard import JUST_BEFORE, SAME_TIME, Storyboard, Transition
from animc.expr.graph import Node
from animc.expr.operations import count_reached
from animc.expr.signal import Formula
from animc.expr.state import Numbers
from animc.schema.document import Document
from animc.schema.objects import ObjectSpec


class Timetable:
    """When steps show one object. Formulas need it before the steps have times, so it is filled in later."""

    without_video_time = (
        "steps show or hide what this ray meets, so once a step runs t, only what is drawn can read the ray",
        'leave the mirrors, media and lenses in view, or switch them with a formula of t under "visible"',
    )

    def __init__(self) -> None:
        self.whole: tuple[float, ...] = ()  # the video times at which it goes, comes, goes and so on
        self.copies: dict[int | None, tuple[float, ...]] = {None: ()}  # by index; None for all others

    def __call__(self, time: Numbers, index: Numbers) -> Numbers:
        gone = count_reached(self.copies[None], time) % 2
        for copy, switches in self.copies.items():
            if copy is not None:
                gone = np.where(index == copy, count_reached(switches, time) % 2, gone)
        shown = (1 - gone) * (1 - count_reached(self.whole, time) % 2)
        return shown + 0 * index if np.ndim(time) or np.ndim(index) else float(shown)


class Presences:
    def __init__(self, scene: Entity[Document]) -> None:
        self._scene = scene
        self._timetables: dict[Entity, Timetable] = {}

    def of(self, entity: Entity) -> Node:
        there, time = entity.present, entity.graph.time
        for one in (entity, *entity.groups_around()):
            values = one.values
            there &= values[ObjectSpec.visible]
            if ObjectSpec.start in values:
                there &= time >= values[ObjectSpec.start] - SAME_TIME
            if ObjectSpec.end in values:
                there &= time < values[ObjectSpec.end] - SAME_TIME
            if self._is_in_steps(one):
                index = one.graph.read(one.copies.index) if one.copies else 0.0
                there &= one.graph.call(self._timetables.setdefault(one, Timetable()), time, index)
        return there

    def _is_in_steps(self, entity: Entity) -> bool:
        """Judged by the words of the steps, as binding their targets may need a ray."""
        named, scene = entity.spec.get(ObjectSpec.id), self._scene
        written_out = scene.children[len(scene.children) - len(scene.spec.shown_objects) :]
        if entity in written_out or (named and named.text in self._words):
            return True
        return bool(entity.parent and entity.parent.spec.is_group and self._is_in_steps(entity.parent))

    @cached_property
    def _words(self) -> set[str]:
        items = (
            one
            for step in self._scene.spec.steps
            for one in (*step.show, *step.hide, *step.next, *step.morph)
        )
        parts = (part for item in items if isinstance(item, Formula) for part in item.tree.walk())
        return {part.value for part in parts if part.kind in ("name", "member")}

    def settle(self, story: Storyboard) -> None:
        for entity, timetable in self._timetables.items():
            if own := story.visibility.get(entity):
                timetable.whole = tuple(_switches(own.whole, not own.hidden_at_first))
                for copy in {None, *(one.target.copy for one in own.copies)}:
                    mine = [one for one in own.copies if one.serves_rest or one.target.copy == copy]
                    first = next((one for one in mine if one.hides_before), None)
                    shown = not (own.copies_wait or (first and first.shows))
                    timetable.copies[copy] = tuple(_switches(mine, shown))


def _switches(transitions: Sequence[Transition], shown: bool) -> Iterator[float]:
    """It comes as its entrance begins, and goes as its exit ends."""
    last = -math.inf
    if not shown:
        yield last
    for one in transitions:
        if one.shows != shown:
            shown, (start, end) = one.shows, one.when[1:3]
            is_gradual = shown and 0 < start < end
            last = max(
                last, start + SAME_TIME if is_gradual else start - SAME_TIME if shown else end - JUST_BEFORE
            )
            yield last
