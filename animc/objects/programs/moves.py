"""Which value has gone where, as a list changes. Values are told apart only by being unequal."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from typing import NamedTuple

_LONGEST_DETOUR = 500  # changes of a list, between its losing a value and having it back


class ListVersion(NamedTuple):
    """A list at one moment. Its *entries* are the items, and after them the values that are `aside`."""

    items: tuple[Hashable, ...]
    # Overwritten values that will return, with their last places.
    aside: tuple[tuple[Hashable, int], ...] = ()

    @property
    def entries(self) -> list[Hashable]:
        return [*self.items, *(value for value, _ in self.aside)]

    def place(self, entry: int) -> int:
        return entry if entry < len(self.items) else self.aside[entry - len(self.items)][1]


def values_aside(versions: Sequence[tuple[int, ...]]) -> dict[int, tuple[tuple[int, int], ...]]:
    """`ListVersion.aside` for the successive versions of a list, where there are any.

    A swap through a temporary, an insertion and a merge all lose values for a while, and end with those that
    they began with, in another order. Any other overwritten value is gone for good.
    """
    contents: dict[tuple[int, ...], int] = {}
    kinds = [contents.setdefault(tuple(sorted(version)), len(contents)) for version in versions]
    following: list[int] = [0] * len(versions)  # the next version with the same values
    latest: dict[int, int] = {}
    for number in reversed(range(len(versions))):
        following[number], latest[kinds[number]] = latest.get(kinds[number], number), number
    found, start = {}, 0
    while start < len(versions):
        end, first = following[start], versions[start]
        detour = versions[start : end + 1] if 1 < end - start <= _LONGEST_DETOUR else []
        if not detour or versions[end] == first or any(len(one) != len(first) for one in detour):
            start += 1
            continue
        aside: list[tuple[int, int]] = []
        missing: Counter[int] = Counter()  # negative for a value that is there too often
        for number in range(start + 1, end):
            pairs = enumerate(zip(versions[number - 1], versions[number], strict=True))
            for place, old, new in ((place, old, new) for place, (old, new) in pairs if old != new):
                missing[old] += 1
                missing[new] -= 1
                aside.append((old, place))
            left, kept = missing.copy(), []
            for value, place in reversed(aside):
                left[value] -= 1
                kept += [(value, place)] * (left[value] >= 0)
            found[number] = tuple(aside := kept[::-1])
        start = end
    return found


def origins(before: ListVersion, after: ListVersion) -> list[int | None]:
    """For each entry after a change, the entry that it comes from; None if it is new.

    Two come from the same one where a value is copied.
    """
    old, new = before.entries, after.entries
    found: dict[int, int] = _unmoved(before.items, after.items)
    waiting = {pair: len(before.items) + n for n, pair in enumerate(before.aside)}
    for n, pair in enumerate(after.aside):
        if pair in waiting:
            found[len(after.items) + n] = waiting.pop(pair)
    free: dict[Hashable, deque[int]] = defaultdict(deque)
    for entry in sorted(set(range(len(old))) - set(found.values())):
        free[old[entry]].append(entry)
    for entry, value in enumerate(new):
        if entry not in found and free[value]:
            found[entry] = free[value].popleft()
    taken, is_detour = set(found.values()), bool(before.aside or after.aside)
    for entry in (entry for entry in range(len(after.items)) if entry not in found):
        equal = (
            [place for place, value in enumerate(before.items) if value == new[entry]] if is_detour else []
        )
        if equal:
            found[entry] = min(equal, key=lambda place: abs(place - entry))
        elif entry < len(before.items) and entry not in taken:
            found[entry] = entry  # another value in the same box
    return [found.get(entry) for entry in range(len(new))]


def _unmoved(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """Those that keep their places or, if the length changes, their distances from either end."""
    if len(old) == len(new):
        return {place: place for place in range(len(new)) if old[place] == new[place]}
    shorter, start, end = min(len(old), len(new)), 0, 0
    while start < shorter and old[start] == new[start]:
        start += 1
    while start + end < shorter and old[-1 - end] == new[-1 - end]:
        end += 1
    return {n: n for n in range(start)} | {len(new) - 1 - n: len(old) - 1 - n for n in range(end)}
