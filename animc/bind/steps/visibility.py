"""`show`, `hide` and `next`: works out, step by step, what comes and goes, and what is hidden before."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from animc.bind.entity import Entity
from animc.bind.steps.storyboard import Interval, StepTarget, Transition, Visibility
from animc.bind.steps.targets import StepText, parts_of, whole
from animc.diagnostics import InputError, Report

TextInStep = Callable[[Entity, int], tuple[int, StepText | None]]  # see `Changes.text_in_step`


class Action(NamedTuple):
    """One target of a step's `show`, `hide` or `next`, or one end of its `morph`."""

    target: StepTarget
    step: int
    shows: bool
    effect: str
    place: int  # in the step's order, for `stagger`
    version: int
    at_end: bool = False  # of the step's motion
    implied: bool = False  # by another one, so no warning is about it


class ActionList:
    """Gathers the actions in order. It needs no times, as the times depend on how many there are."""

    def __init__(self, text: TextInStep) -> None:
        self.actions: list[Action] = []
        # The parts that `next` has left, by object, copy and version of its text.
        self.waiting: dict[tuple[Entity, int | None, int], list[StepTarget]] = {}
        self._text = text
        self._is_shown: dict[Hashable, bool] = {}  # by the latest action on exactly this target
        self._ever_shown: set[Hashable] = set()

    def add(
        self, target: StepTarget, step: int, shows: bool, effect: str, place: int = 0, **flags: bool
    ) -> None:
        self.actions.append(Action(target, step, shows, effect, place, self._version(target, step), **flags))
        self._is_shown[key := self._key(target, step)] = shows
        self._ever_shown.update([key] * shows)

    def _version(self, target: StepTarget, step: int) -> int:
        return self._text(target.entity, step)[0]

    def _key(self, target: StepTarget, step: int) -> Hashable:
        return _key(target, self._version(target, step))

    def parts(self, target: StepTarget, step: int) -> list[StepTarget] | None:
        return parts_of(target, self._text(target.entity, step)[1])

    def add_part_by_part(self, target: StepTarget, step: int, shows: bool, effect: str) -> None:
        """For `stagger` on a single target. In the end, it is as if the whole had been shown or hidden."""
        if not (parts := self.parts(target, step)):
            hint = "name several targets, or one with copies, members or items"
            raise InputError(f'"{target.text}" has no parts for "stagger" to delay', target.span, hint)
        states = [self._is_shown.get(self._key(part, step)) for part in parts]
        whole_state = self._is_shown.get(self._key(target, step))
        rest = "fade" if target.entity.spec.has_items and effect != "none" else "none"  # such as headings
        if not shows:
            parts = [part for part, state in zip(parts, states, strict=True) if state is not False] or parts
        elif whole_state is False or (whole_state is None and True not in states):
            self.add(target, step, True, rest)
            for part in parts:
                self.add(part, step, False, "none", implied=True)
        else:
            parts = [part for part, state in zip(parts, states, strict=True) if not state] or parts[:1]
        for place, part in enumerate(parts):
            self.add(part, step, shows, effect, place)
        if not shows:
            self.add(target, step, False, rest, place, at_end=rest == "none")
            for part in parts:
                self.add(part, step, True, "none", place, at_end=True, implied=True)

    def next_part(self, target: StepTarget, step: int) -> StepTarget:
        key = target.entity, target.copy, self._version(target, step)
        if target.part is not None or key not in self.waiting:
            if not (parts := self.parts(target, step)):
                hint = (
                    '"next" takes a Markdown list, a derivation, a table, a group, or an object with "count"'
                )
                raise InputError(f'"{target.text}" has no parts to show one by one', target.span, hint)
            self.waiting[key] = parts[::-1]
        left = self.waiting[key]
        while left and self._key(left[-1], step) in self._ever_shown:
            left.pop()
        if not left:
            count = len(self.parts(target, step) or ())
            message = f'"{target.text}" has {count} part{"s" * (count > 1)}, and none is left to show'
            raise InputError(message, target.span, 'add one to it, or remove this "next"')
        return left.pop()._replace(span=target.span)


def _key(target: StepTarget, version: int) -> Hashable:
    return target.entity, target.copy, target.part, version if target.part else 0


class VisibilityBuilder:
    """Turns the actions into transitions, and warns of those that cannot be seen."""

    def __init__(self, listed: ActionList, interval: Callable[[Action], Interval], report: Report) -> None:
        self.visibility: dict[Entity, Visibility] = defaultdict(Visibility)
        self._interval, self._report = interval, report
        self._is_shown: dict[Hashable, bool] = {}  # by the latest action on exactly this target
        self._acted_within: set[Entity] = set()  # on a copy, a part or a member of it
        self._shown_within: set[Entity] = set()
        self._on_whole: dict[Entity, list[Action]] = defaultdict(list)
        for action in listed.actions:
            self._on_whole[action.target.entity] += [action] * action.target.is_whole
        for (entity, copy, version), left in listed.waiting.items():
            if entity.own_copies and copy is None:
                self.visibility[entity].copies_wait = True
            elif entity.spec.has_items:
                self.visibility[entity].items_wait.add(version)
            for target in left if entity.children else ():
                self.visibility[target.entity].hidden_at_first |= target.is_whole
        for action in listed.actions:
            if not (self._apply(action) or action.implied):
                state = "shown" if action.shows else "hidden"
                message = f'"{action.target.text}" is {state} already, so this does nothing'
                report.warn(message, action.target.span, "remove it")
        for each in self.visibility.values():
            for transitions in (each.whole, each.copies, each.parts):
                transitions.sort(key=lambda transition: transition.when.start)

    def _apply(self, action: Action) -> bool:
        """Whether it does anything."""
        target, entity = action.target, action.target.entity
        key, own = _key(target, action.version), self.visibility[entity]
        was_shown = self._is_shown.get(key)
        self._is_shown[key] = action.shows
        if action.shows and target.is_whole and was_shown is not False and entity in self._acted_within:
            # What is in none of the items that `next` shows, such as a heading, is there from the start.
            is_first = was_shown is None and entity in self._shown_within and not own.items_wait
            return self._show_rest(action, is_first)
        if was_shown == action.shows:
            return False
        transition = Transition(target, self._interval(action), action.shows, action.effect, action.version)
        (own.parts if target.part else own.whole if target.is_whole else own.copies).append(transition)
        if target.is_whole and was_shown is None:
            own.hidden_at_first = action.shows
        around = list(entity.outwards())[target.is_whole :]
        self._acted_within.update(around)
        self._shown_within.update(around if action.shows else ())
        return True

    def _show_rest(self, action: Action, is_first: bool) -> bool:
        entity = action.target.entity
        own, when = self.visibility[entity], self._interval(action)
        rest = Transition(action.target, when, True, action.effect, action.version, True, is_first)
        used = [transitions for transitions in (own.copies, own.parts) if transitions]
        if used:
            used[0].append(rest)
            self._is_shown = {
                key: shown for key, shown in self._is_shown.items() if not _is_within(key, entity)
            }
            return True
        return any(list(self._show_members(action, is_first)))

    def _show_members(self, action: Action, is_first: bool) -> Iterator[bool]:
        for child in action.target.entity.children:
            member = action._replace(target=whole(child, action.target.span), version=0)
            was_shown = self._is_shown.get(_key(member.target, 0))
            is_hidden = was_shown is False or (
                was_shown is None and (is_first or self.visibility[child].hidden_at_first)
            )
            is_shown_next = next(
                (one.shows for one in self._on_whole[child] if one.step > action.step), False
            )
            if (is_hidden or child in self._acted_within) and not is_shown_next:
                yield self._apply(member)


def _is_within(key: Hashable, entity: Entity) -> bool:
    """Whether the key is that of a copy or a part of the entity."""
    return isinstance(key, tuple) and key[0] is entity and key[1:3] != (None, None)
