"""What an array holds at one instant: a written list or a recorded one, and its pointers."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from animc.bind.entity import Entity
from animc.bind.plots.table_rows import evaluated
from animc.bind.programs.items import BoundItems, ItemKeys
from animc.bind.programs.playback import playbacks_in
from animc.bind.programs.recorded import shown
from animc.bind.text_choices import choices_of, literal_text
from animc.evaluate.properties import of_rows
from animc.expr import operations
from animc.expr.graph import Node
from animc.expr.program import Program, not_finite
from animc.expr.state import State
from animc.expr.values import NO_ITEM, Text, nodes_of
from animc.objects.programs.moves import ListVersion, values_aside
from animc.text.numerals import format_number

_LONGEST_LABEL = 24  # characters


class ArrayItem(NamedTuple):
    label: str
    number: float  # nan if it is none


class ArrayMoment(NamedTuple):
    arrangement: ListVersion
    pointers: tuple[float | None, ...]


class ArrayContents:
    """An array's list and pointers at any one instant."""

    def __init__(self, entity: Entity) -> None:
        bound: BoundItems = entity.contents
        self.entity, self.recorded = entity, bound.recorded.get()
        self.items: tuple[Node | Text, ...] = entity.values[ItemKeys.values]
        self.pointers: dict[str, Node] = bound.pointers.values.by_name()
        self._playback = None
        if self.recorded:
            record = self.recorded.record
            self._playback = next(one for one in playbacks_in(entity.root.scope) if one.record is record)
        own = [self.recorded.code, self._playback.step] if self.recorded and self._playback else None
        self.nodes = (*self.pointers.values(), *(own or nodes_of(self.items)))
        self._program = Program([node.graph.lift(node, entity.copies) for node in self.nodes])

    def item(self, key: Any) -> ArrayItem:
        binding = self.entity.binding
        if self.recorded:
            label, number = (
                shown(self.recorded.record, key, binding.language),
                self.recorded.lookups.number(key),
            )
        elif isinstance(key, str):
            label, number = key, math.nan
        else:
            is_whole = key == math.floor(key) and abs(key) < 1e15
            label, number = format_number(key if is_whole else float(f"{key:.4g}"), "", binding.language), key
        cut = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
        return ArrayItem(cut, number if math.isfinite(number) else math.nan)

    def _words(self, template: float) -> str:
        return literal_text(self.entity.binding.templates[int(template)])

    def known_keys(self) -> list[Hashable]:
        """Of the values that it may show, as far as that can be told without running the scene."""
        if self.recorded:
            return [*sorted(self.recorded.item_codes)]
        keys: list[Hashable] = []
        for item in self.items:
            if isinstance(item, Text):
                keys += map(self._words, choices_of(self.entity.binding, item))
            elif item.op == "call" and item.data[0] is operations.look_up:
                keys += [number for number in item.data[1][0] if number != NO_ITEM]
            elif item.constant not in (None, NO_ITEM):
                keys.append(item.constant)
        return keys

    def numbers_in(self, state: State) -> tuple[Any, ...]:
        return self._program(state)

    def is_awaited(self, state: State, row: int) -> bool:
        """Whether the running call has yet to set the variable that it shows."""
        return bool(self._awaited and self._awaited(of_rows(self.numbers_in(state), row)[-1]))

    @cached_property
    def _awaited(self) -> Callable[[float], bool] | None:
        recorded = self.recorded
        return recorded.record.awaited(recorded.variable) if recorded and recorded.variable else None

    def moment(self, numbers: tuple[Any, ...], row: int) -> ArrayMoment:
        numbers, count = of_rows(numbers, row), len(self.pointers)
        if self.recorded:
            code, step = numbers[count:]
            starts, aside = self._detours
            whole = self.recorded.lookups.container(code)
            arrangement = ListVersion(
                whole.items if whole else (), aside.get(bisect_right(starts, step) - 1, ())
            )
        else:
            present = (pair for pair in zip(self.items, numbers[count:], strict=True) if pair[1] != NO_ITEM)
            keys = (
                self._words(n) if isinstance(item, Text) else n for item, n in present if math.isfinite(n)
            )
            arrangement = ListVersion(tuple(keys))
        # Just outside the list is where a loop ends, or a search fails.
        length = len(arrangement.items)
        return ArrayMoment(arrangement, tuple(x if -1 <= x <= length else None for x in numbers[:count]))

    def require_finite(self, state: State, numbers: tuple[Any, ...], row: int) -> None:
        count = len(self.pointers)
        for node, column in () if self.recorded else zip(self.nodes[count:], numbers[count:], strict=True):
            if not math.isfinite(of_rows(column, row)):
                raise not_finite(node, state)

    @cached_property
    def _detours(self) -> tuple[list[int], dict[int, Any]]:
        """The steps at which a recorded list changes, and what is aside from each on."""
        recorded, playback, graph = self.recorded, self._playback, self.entity.graph
        if not (recorded and playback and recorded.code.reads == {graph.t.data}):
            return [], {}
        times = playback.middle_of(np.arange(len(recorded.record)))
        codes = np.nan_to_num(evaluated([recorded.code], {graph.t.data: times}, len(times))[0], nan=-1)
        starts = np.flatnonzero(np.diff(codes, prepend=-2))
        lists = (None if code < 0 else recorded.lookups.container(code) for code in codes[starts].tolist())
        return starts.tolist(), values_aside([one.items if one else () for one in lists])

    @property
    def sets_aside(self) -> bool:
        return bool(self._detours[1])
