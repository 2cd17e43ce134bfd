"""Results kept from one frame to the next, so that what has not changed is the same object."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

V = TypeVar("V")
_MOST_NAMES = 4096


class Kept:
    def __init__(self) -> None:
        self._last: dict[Hashable, tuple[tuple[Any, ...], Any]] = {}

    def get(self, name: Hashable, make: Callable[..., V], *arguments: Any) -> V:
        """`make(*arguments)`, unless the last call under this name had equal arguments."""
        last = self._last.get(name)
        if last is None or last[0] != arguments:
            if len(self._last) > _MOST_NAMES:
                self._last.clear()
            last = self._last[name] = arguments, make(*arguments)
        return last[1]
