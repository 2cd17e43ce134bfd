"""Where an array's values and pointers are in a frame, while they glide from change to change.

The list is sampled on a fixed grid of video times, and each change in the last moments is eased in. So a
frame needs only the time, and not the frames before it.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from animc.bind.steps.storyboard import JUST_BEFORE
from animc.effects.morph.blending import smoothstep
from animc.evaluate.properties import is_changing
from animc.expr.state import HISTORY, TIME, State
from animc.objects.programs.array_contents import ArrayContents, ArrayItem, ArrayMoment
from animc.objects.programs.moves import origins
from animc.schema.behaviour import GLIDE_SAMPLES


class ArrayTile(NamedTuple):
    """One value, as it is drawn. Places count in items from the first."""

    item: ArrayItem
    slot: int | None  # its index; None if it is not in the list just now
    x: float
    raised: float = 0.0  # 1 while it is set aside
    swerve: float = 0.0  # from -1 to 1, to pass the others
    opacity: float = 1.0


class PointerPlace(NamedTuple):
    name: str
    x: float
    opacity: float


class _Change(NamedTuple):
    before: ArrayMoment
    after: ArrayMoment
    left: float  # the share of its way that is still to go
    is_jump: bool  # and not one sample of a value that changes all the time


class ArrayMotion:
    def __init__(self, contents: ArrayContents) -> None:
        self._contents, entity = contents, contents.entity
        self.intervals = entity.binding.changes.intervals_of(contents.nodes)
        self.is_changing = is_changing(entity, contents.nodes)
        # Copies that come and go have no lasting rows to look back at.
        self._glides = self.is_changing and not (
            entity.copies and any(one.dynamic for one in entity.copies.lineage())
        )
        self._key = (entity.graph.read(entity.sample_slots["index"]), *contents.nodes)

    def settled(self, state: State) -> State:
        """The state as if the step that is changing the array had finished doing so."""
        for start, end in self.intervals:
            if start <= state[TIME] < end:
                return _at_time(state, end)
        return state

    def at(
        self, state: State, row: int, glide: float
    ) -> tuple[tuple[ArrayTile, ...], tuple[PointerPlace, ...]]:
        contents, settled = self._contents, self.settled(state)
        numbers = contents.numbers_in(settled)
        contents.require_finite(settled, numbers, row)
        now = contents.moment(numbers, row)
        changes = list(self._changes(state, row, glide, now))[::-1] if self._glides and glide else []
        return tuple(self._tiles(now, changes)), tuple(self._pointers(now, changes))

    def _changes(self, state: State, row: int, glide: float, now: ArrayMoment) -> Iterator[_Change]:
        """Those that are still being eased in, oldest first."""
        contents, time = self._contents, state[TIME]
        first = max(math.floor((time - glide) * GLIDE_SAMPLES), 0)
        times = {n / GLIDE_SAMPLES for n in range(first, math.floor(time * GLIDE_SAMPLES) + 1)}
        lengths = {start: end - start for start, end in self.intervals if start <= time < end + glide}
        times = {one for one in times if all(abs(one - start) > JUST_BEFORE for start in lengths)}
        times |= {one for start in lengths for one in (start - 2 * JUST_BEFORE, start)}
        keep = not contents.entity.binding.reads_bbox(contents.nodes)

        def numbers_at(when: float) -> tuple[Any, ...]:
            if when < 0:  # before a first step, which has no earlier frame
                return contents.numbers_in(_at_time(state, when))
            return state[HISTORY].sampled(
                self._key, when, state, lambda then: contents.numbers_in(self.settled(then)), keep
            )

        moments, latest = [], None
        for when in sorted(one for one in times if one < time):
            numbers = numbers_at(when)
            if contents.entity.copies or numbers != latest:
                moments.append((when, contents.moment(numbers, row)))
            latest = numbers
        for (_, before), (when, after) in pairwise([*moments, (time, now)]):
            left = 1 - smoothstep((time - when) / (lengths[when] or 1e-9 if when in lengths else glide))
            if left and before != after:
                yield _Change(before, after, left, bool(contents.recorded) or when in lengths)

    def _tiles(self, now: ArrayMoment, changes: list[_Change]) -> Iterator[ArrayTile]:
        """`changes` has the newest first."""
        item, final = self._contents.item, now.arrangement
        tiles = [
            ArrayTile(item(key), entry if entry < len(final.items) else None, final.place(entry))
            for entry, key in enumerate(final.entries)
        ]
        tiles = [tile._replace(raised=float(tile.slot is None)) for tile in tiles]
        entries: list[int | None] = list(range(len(tiles)))  # what each tile was, after the change in hand
        for (before, _), (after, _), left, is_jump in changes:
            if before == after:
                continue
            sources, old, new = origins(before, after), before.entries, after.entries
            ways = {e: after.place(e) - before.place(s) for e, s in enumerate(sources) if s is not None}
            crosses = min([0, *ways.values()]) < 0 < max([0, *ways.values()])
            for number, entry in enumerate(entries):
                if entry is None:
                    continue
                tile, source = tiles[number], sources[entry]
                entries[number] = source
                if source is None:
                    tiles[number] = tile._replace(opacity=tile.opacity * (1 - left))
                    continue
                way, rise = ways[entry], (entry >= len(after.items)) - (source >= len(before.items))
                if way and not rise and (crosses or (after.aside and abs(way) > 1)):
                    tile = tile._replace(swerve=tile.swerve + math.copysign(_hump(left), way))
                if is_jump and old[source] != new[entry]:  # a bar grows to its new value
                    growth = item(new[entry]).number - item(old[source]).number
                    if not math.isnan(growth):
                        tile = tile._replace(item=tile.item._replace(number=tile.item.number - growth * left))
                # It rises at once and comes down late, so that it passes over the others.
                lag = left * left * left if rise > 0 else 1 - (1 - left) * (1 - left) * (1 - left)
                tiles[number] = tile._replace(x=tile.x - way * left, raised=tile.raised - rise * lag)
            for gone in sorted(set(range(len(old))) - set(sources)):
                raised = float(gone >= len(before.items))
                yield ArrayTile(item(old[gone]), None, before.place(gone), raised, opacity=left)
        yield from sorted(tiles, key=lambda tile: tile.x != tile.slot)  # what moves is in front

    def _pointers(self, now: ArrayMoment, changes: list[_Change]) -> Iterator[PointerPlace]:
        for number, name in enumerate(self._contents.pointers):
            x = now.pointers[number]
            opacity = float(x is not None)
            for change in changes:
                before, after = change.before.pointers[number], change.after.pointers[number]
                opacity -= ((after is not None) - (before is not None)) * change.left
                x = before if x is None else x
                if x is not None and before is not None and after is not None:
                    x -= (after - before) * change.left
            if x is not None and opacity > 0:
                yield PointerPlace(name, x, min(opacity, 1.0))


def _at_time(state: State, time: float) -> State:
    return [*state[:TIME], time, *state[TIME + 1 :]]


def _hump(share: float) -> float:
    """From 0 to 1 and back, steeply at both ends."""
    return math.sqrt(4 * share * (1 - share))
