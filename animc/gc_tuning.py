"""Garbage collector settings that speed up the command line and its workers. The API leaves them alone."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


def collect_garbage_rarely() -> None:
    """Raises the collector's threshold. At the default, imports spend a tenth of their time in it."""
    gc.set_threshold(20_000)


_freeze_once = cache(gc.freeze)  # a second freeze would keep the garbage of real work for good


@contextmanager
def starting_up() -> Iterator[None]:
    """Turns the collector off for a block of imports, then exempts what they made from collection."""
    gc.disable()
    try:
        yield
    finally:
        _freeze_once()
        gc.enable()
