"""When Python looks for garbage. By itself it goes by the count of objects, not by their size."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


def collect_garbage_rarely() -> None:
    """For a process of our own. At Python's usual pace, imports spend a tenth of their time collecting."""
    gc.set_threshold(20_000)


_freeze_once = cache(gc.freeze)  # a second time, it would keep the garbage of real work


@contextmanager
def starting_up() -> Iterator[None]:
    """For a process of our own. What the block makes lasts, so it is never searched for garbage."""
    gc.disable()
    try:
        yield
    finally:
        _freeze_once()
        gc.enable()
