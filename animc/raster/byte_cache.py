"""A cache with a limit on its size in bytes."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")
MEGABYTE = 1 << 20
ENTRY_BYTES = 600  # roughly what Python spends on a key, a tuple and an array or two


class ByteCache(Generic[Value]):
    """Evicts first in, first out, so that a look-up costs no more than a dictionary's."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.used = 0
        self._values: dict[Hashable, Value] = {}
        self._order: deque[tuple[Hashable, int]] = deque()
        self.get = self._values.get

    def put(self, key: Hashable, value: Value, nbytes: int) -> Value:
        nbytes += ENTRY_BYTES
        if nbytes <= self.budget and key not in self._values:
            self._values[key] = value
            self._order.append((key, nbytes))
            self.used += nbytes
            while self.used > self.budget:
                oldest, freed = self._order.popleft()
                del self._values[oldest]
                self.used -= freed
        return value
