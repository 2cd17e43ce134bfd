"""The one cache between frames. Its entries are keyed by value, so no pixel can depend on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

V = TypeVar("V")
_CROWDED = 8192  # entries, from which on the unused ones are dropped


class Memo:
    """Keeps the latest result under each key, so that what has not changed is the same object again.

    A key begins with its owner, such as a builder or an entity. Results and inputs must not hold a frame.
    """

    def __init__(self) -> None:
        self._recent: dict[Hashable, tuple[object, Any]] = {}
        self._older: dict[Hashable, tuple[object, Any]] = {}

    def get(self, key: Hashable, make: Callable[..., V], *arguments: Any) -> V:
        """`make(*arguments)`, unless the last result under this key was made from equal arguments."""
        entry = self._recent.get(key) or self._revived(key)
        if entry is None or entry[0] != arguments:
            entry = self._recent[key] = arguments, make(*arguments)
        return entry[1]

    def keep(self, key: Hashable, inputs: object, make: Callable[[], V]) -> V:
        """`make()`, unless the last result under this key was made with equal `inputs`."""
        entry = self._recent.get(key) or self._revived(key)
        if entry is None or entry[0] != inputs:
            entry = self._recent[key] = inputs, make()
        return entry[1]

    def next_frame(self) -> None:
        """Bounds the memory. What the last frame used is always kept, however much that is."""
        if len(self._recent) > _CROWDED:
            self._older, self._recent = self._recent, {}

    def _revived(self, key: Hashable) -> tuple[object, Any] | None:
        if entry := self._older.pop(key, None):
            self._recent[key] = entry
        return entry
