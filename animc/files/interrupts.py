"""Signal handling that lets clean-up code finish after Ctrl-C or SIGTERM."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

_TERMINATIONS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


@contextmanager
def _catching(signals: Iterable[int], react: Callable[[], None]) -> Iterator[None]:
    """Calls `react` on any of the signals, and hands the first of them on when the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield  # Python handles signals in the main thread only.
        return
    caught: list[int] = []

    def catch(number: int, frame: object) -> None:
        caught.append(number)
        if len(caught) == 1:
            react()

    # A handler of None was installed outside Python, and could not be put back.
    previous = {
        number: signal.signal(number, catch) for number in signals if signal.getsignal(number) is not None
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
        if caught:
            signal.raise_signal(caught[0])


def _interrupt() -> None:
    raise KeyboardInterrupt


@contextmanager
def unwinding_on_termination() -> Iterator[None]:
    """Makes SIGTERM and its kin unwind the block as Ctrl-C does, before they end the process."""
    with _catching([each for each in _TERMINATIONS if signal.getsignal(each) == signal.SIG_DFL], _interrupt):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and SIGTERM back until the block, which should be brief, has ended."""
    with _catching([signal.SIGINT, *_TERMINATIONS], lambda: None):
        yield
