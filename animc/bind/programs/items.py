"""Binds an array's `values` and `pointers`, and the name `value` that its `fill` reads."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from animc import limits
from animc.bind.entity import BoundRecord, Entity
from animc.bind.formulas.signals import bind_signal, dynamic_value
from animc.bind.programs.playback import playbacks_in
from animc.bind.programs.recorded import Recorded
from animc.diagnostics import InputError
from animc.expr.graph import Node
from animc.expr.signal import Listed, Signal
from animc.expr.values import Value, WrongKind, map_nodes
from animc.schema.forms import Kind, Named, SignalForm, Word
from animc.schema.keys import Key, NumberKey, ValueKey
from animc.schema.spec import Spec

ITEMS = SignalForm(Kind.ITEMS, sampled=True)  # as its builder evaluates it, at many times
POINTER = SignalForm(Kind.NUMBER)


class ItemKeys(Spec):
    values = ValueKey(
        ITEMS, "A list of numbers or words, or a program's list such as `run.a`.", required=True
    )
    pointers = Key[tuple[tuple[Word, Signal], ...]](
        Named(POINTER), "Names under the items, each with its index, as in `{i: run.i}`."
    )


class BoundItems:
    """An entity's `contents`."""

    def __init__(self, entity: Entity) -> None:
        spec, where = entity.spec, entity.spec.where(ItemKeys.values)
        self._entity = entity
        self.recorded = entity.lazy("values", where, self._recorded)
        self.written = entity.values.lazies[ItemKeys.values] = entity.lazy("values", where, self._values)
        self.versions = [self.written]  # its list at first, and after each step that changes it
        self._as_written: Value | None = None
        entity.sample_extras["value"] = entity.lazy("value", where, self._value)

        # A record with a key for each pointer, so that a step can change `row.pointers.i`.
        pointers = spec.get(ItemKeys.pointers)
        keys = Spec({word.text: signal for word, signal in pointers}, spec.where(ItemKeys.pointers))
        vars(keys)["keys"] = {word.text: NumberKey(POINTER, "", name=word.text) for word, _ in pointers}
        self.pointers = BoundRecord(keys)
        entity.inner[ItemKeys.pointers] = (self.pointers,)
        for word, signal in pointers:
            name = f"pointers.{word.text}"
            self.pointers.values.lazies[word.text] = entity.lazy(
                name, word.span, partial(self._pointer, name, signal)
            )

    @property
    def _signal(self) -> Signal:
        if (signal := self._entity.spec.get(ItemKeys.values)) is None:
            raise InputError([])  # that it is missing has been reported
        return signal

    def _recorded(self) -> Recorded | None:
        found = dynamic_value(self._signal, self._entity.site("values", False))
        if not isinstance(found, Recorded):
            return None
        found.require_stored()
        if not found.containers or any(one.keys for one in found.containers):
            hint = 'to show any value, use the type "variables"'
            if keys := next((one.keys for one in found.containers if one.kind == "dict" and one.keys), None):
                hint = f"pick an item, as in {found.name}[{found.record.written(keys[0], 20)}]; or, {hint}"
            raise WrongKind(f"{found.described()}, and an array shows a list or a text", hint)
        return found

    def _values(self) -> Value:
        site = self._entity.site("values", False)
        if (recorded := self.recorded.get()) is None:
            return bind_signal(self._signal, ITEMS, site)
        count = max(len(one.items) for one in recorded.containers)
        limits.require_within(count, limits.ARRAY_ITEMS, "items in an array", self._signal.span)
        self._as_written = tuple(recorded.number_at(place) for place in range(max(count, 1)))
        return self._as_written

    def most_items(self) -> int:
        """Counts a list as written where it can, since its values may depend on the times of steps."""
        first, *later = self.versions
        written = len(self._signal.items) if isinstance(self._signal, Listed) else 0
        count = written if written > 1 else len(first.get())  # a lone item may be a comprehension
        return max([count, *(len(version.get()) for version in later)])

    def require_unchanged_record(self) -> None:
        if self.written.get() is not self._as_written and self.recorded.get():
            hint = 'write the list out, or "morph" into a second array'
            message = "these values follow a program, so a step cannot change them"
            raise InputError(message, self._entity.spec.where(ItemKeys.values), hint)

    def _value(self) -> Any:
        graph = self._entity.graph
        index = graph.read(self._entity.sample_slots["index"])
        if recorded := self.recorded.get():
            return recorded.item(index, self._entity.site("value", False))
        return map_nodes(lambda *nodes: graph.pick(index, nodes), *self.written.get())

    def _pointer(self, name: str, signal: Signal) -> Node:
        """It is nan, and so not drawn, while a variable that it reads does not exist."""
        site = self._entity.site(name, False)
        found = dynamic_value(signal, site)
        if isinstance(found, Recorded) and all(value is None for value in found.possible):
            return site.graph.number(math.nan)
        node = bind_signal(signal, POINTER, site)
        for playback in playbacks_in(self._entity.root.scope):
            node = playback.while_defined(node)
        return node
