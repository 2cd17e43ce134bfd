"""When Python looks for garbage. By itself it goes by the count of objects, not by their size."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

_WORK_PER_SEARCH = 20  # seconds for each second of searching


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


class Sweeper:
    """Call it before each scene of many. Those before refer to themselves, so their arrays would pile up.

    A search takes as long as the process is large, so it is left out where it would cost too much.
    """

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._due: float | None = None

    def __call__(self) -> None:
        now = self._clock()
        if self._due is None:  # the first scene
            self._due = now
        elif now >= self._due and gc.isenabled():
            gc.collect()
            self._due = now + _WORK_PER_SEARCH * (self._clock() - now)


free_earlier_scenes = Sweeper()
