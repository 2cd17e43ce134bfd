"""Pairs a golden's parts and steps with the present ones, and so maps its times to theirs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from fractions import Fraction
from itertools import product
from typing import TypeVar

from animc.golden.inputs import SceneInputs, changed_inputs, differences
from animc.golden.steps.outline import GoldenOutline, GoldenSection

T = TypeVar("T")
_MOST_COMPARED = 400  # pairs of steps whose words are compared; more are paired in order
_SAME_TIME = Fraction(1, 1_000_000)  # s, to which the times of cues are rounded


class Alignment:
    """An outline that is aligned with itself leaves every time where it is."""

    def __init__(self, old: GoldenOutline, new: GoldenOutline) -> None:
        self.old, self.new = old, new
        self._scenes = [
            (old.scenes[a], new.scenes[b]) for a, b in _paired(old.scenes, new.scenes, _SCENE_KEYS)
        ]
        self.parts = {then.part: now.part for then, now in self._scenes}
        self.pairs = dict(self._paired_sections())  # the index of a present section, by that of the golden's
        self._gaps = []  # for each old section: the present time that follows the one before
        end = Fraction(0)
        for index in range(len(old.sections) + 1):
            self._gaps.append(end)
            end = new.sections[self.pairs[index]].end if index in self.pairs else end

    def _paired_sections(self) -> Iterator[tuple[int, int]]:
        groups: list[dict[tuple[tuple[int, ...], str], list[int]]] = [{}, {}]
        for outline, grouped in zip((self.old, self.new), groups, strict=True):
            for index, section in enumerate(outline.sections):
                grouped.setdefault((section.part, section.kind), []).append(index)
        for (part, kind), olds in groups[0].items():
            news = groups[1].get((self.parts[part], kind), []) if part in self.parts else []
            then, now = [self.old.sections[n] for n in olds], [self.new.sections[n] for n in news]
            yield from ((olds[a], news[b]) for a, b in _paired(then, now, _STEP_KEYS, _likeness))

    @property
    def moves(self) -> bool:
        """Whether a section is new or gone, or has other times, while there is one to compare."""
        olds, news = self.old.sections, self.new.sections
        if not self.pairs or self.old.is_plain or self.new.is_plain:
            return False
        return not len(olds) == len(news) == len(self.pairs) or any(
            (olds[a].start, olds[a].end) != (news[b].start, news[b].end) for a, b in self.pairs.items()
        )

    def partner(self, index: int) -> GoldenSection | None:
        return self.new.sections[self.pairs[index]] if index in self.pairs else None

    def gap(self, index: int) -> Fraction:
        """The present time at which a section that is gone would be."""
        return self._gaps[index]

    def moved(self, time: Fraction) -> Fraction | None:
        """The time that is as far into the same section now, if that is still there and lasts so long."""
        index = self.old.index_at(time)
        offset, now = time - self.old.sections[index].start, self.partner(index)
        return now.start + offset if now and offset < now.length else None

    def cue_times(self, seconds: float) -> list[float]:
        """Where a cue's start or end may be now. Between sections, it may belong to any that meet there."""
        time, found = Fraction(seconds), []
        first, last = (self.old.index_at(time + side * _SAME_TIME) for side in (-1, 1))
        for index in range(last, first - 1, -1):
            then, now = self.old.sections[index], self.partner(index)
            if now is None:
                found.append(self.gap(index))
            elif abs(time - then.end) <= _SAME_TIME:
                found.append(now.end)
            else:
                found.append(min(now.start + time - then.start, now.end))
        # A chapter stays at the start of its part, and a sound is cut off at its end, whatever is put there.
        for then_scene, now_scene in self._scenes:
            if abs(time - then_scene.start) <= _SAME_TIME:
                found.append(now_scene.start)
        if time >= self.old.sections[-1].end - _SAME_TIME:
            found.append(self.new.sections[-1].end)
        return [float(round(each, 6)) for each in found]

    def causes(self) -> Iterator[str]:
        """The params, the settings and the keys of steps that are written otherwise."""
        yield from changed_inputs(self._scenes)
        for a, b in sorted(self.pairs.items()):
            then, now = self.old.sections[a], self.new.sections[b]
            yield from (f"{line} (in {now.label})" for _, line in differences(then.written, now.written, {}))


_SCENE_KEYS: list[Callable[[SceneInputs], Hashable]] = [
    lambda scene: (len(scene.part), scene.name, *scene.params.items()) if scene.part else 0,
    lambda scene: (len(scene.part), scene.name),
    lambda scene: len(scene.part),
]
_STEP_KEYS: list[Callable[[GoldenSection], Hashable]] = [
    lambda step: (step.id, *sorted(step.written.items())),
    lambda step: step.id or object(),
    lambda step: step.written.get("say") or object(),
]


def _likeness(old: GoldenSection, new: GoldenSection) -> float:
    keys = SequenceMatcher(None, sorted(old.written), sorted(new.written)).ratio()
    then, now = (" ".join(step.written.values())[:200] for step in (old, new))
    return keys + SequenceMatcher(None, then, now, autojunk=False).ratio()


def _paired(
    old: Sequence[T],
    new: Sequence[T],
    keys: Sequence[Callable[[T], Hashable]],
    likeness: Callable[[T, T], float] | None = None,
) -> Iterator[tuple[int, int]]:
    """Pairs items in order: by each key in turn between the pairs found so far, and at last by likeness."""

    def by_key(olds: range, news: range, level: int) -> Iterator[tuple[int, int]]:
        if level == len(keys):
            yield from by_likeness(olds, news) if likeness else ()
            return
        a = b = 0
        for i, j in _common([keys[level](old[n]) for n in olds], [keys[level](new[n]) for n in news]):
            if i > a and j > b:
                yield from by_key(olds[a:i], news[b:j], level + 1)
            yield olds[i], news[j]
            a, b = i + 1, j + 1
        yield from by_key(olds[a:], news[b:], level + 1)

    def by_likeness(olds: range, news: range) -> Iterator[tuple[int, int]]:
        if len(olds) == len(news) or not 0 < len(olds) * len(news) <= _MOST_COMPARED:
            yield from zip(olds, news, strict=False)
            return
        assert likeness
        a, b = max(product(olds, news), key=lambda pair: likeness(old[pair[0]], new[pair[1]]))
        yield from by_likeness(range(olds.start, a), range(news.start, b))
        yield a, b
        yield from by_likeness(range(a + 1, olds.stop), range(b + 1, news.stop))

    return by_key(range(len(old)), range(len(new)), 0)


def _common(old: list[Hashable], new: list[Hashable]) -> Iterator[tuple[int, int]]:
    """The indices of a common subsequence. Both ends come first: among many like steps, difflib may slip."""
    most = min(len(old), len(new))
    head = next((n for n in range(most) if old[n] != new[n]), most)
    tail = next((n for n in range(most - head) if old[-1 - n] != new[-1 - n]), most - head)
    yield from ((n, n) for n in range(head))
    matcher = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail], autojunk=False)
    for a, b, size in matcher.get_matching_blocks():
        yield from ((head + a + n, head + b + n) for n in range(size))
    yield from ((len(old) - n, len(new) - n) for n in range(tail, 0, -1))
