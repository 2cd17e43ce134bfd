"""A projector in a process of its own, so that a slow scene can be dropped and never holds up the page."""

from __future__ import annotations

import pickle
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from animc.parallel.worker import FAILED, command, receive, send
from animc.preview.frame_renderer import Projector

Answer = TypeVar("Answer")


class BoothClosed(Exception):
    """The process has been stopped, or has died."""


class Booth:
    def __init__(self, projector: Projector) -> None:
        self.turn = threading.RLock()  # held from a question to its answer
        # In a process group of its own, it does not hear Ctrl-C. It ends when its input does.
        self._process = subprocess.Popen(
            command(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._orders, self._answers = self._process.stdin, self._process.stdout
        self._ready = False
        with suppress(OSError):  # The first question finds out.
            send(self._orders, pickle.dumps((Projector.obey, projector)))

    @property
    def closed(self) -> bool:
        return self._process.poll() is not None

    def wait_until_ready(self) -> None:
        """Until the process has started and imported everything, or has failed to."""
        with self.turn, suppress(EOFError, OSError, ValueError):
            if not self._ready:
                self._ready = True
                self._answer()

    def ask(self, method: Callable[..., Answer], *arguments: Any) -> Answer:
        """Calls a method of the projector, and waits for its result."""
        with self.turn:
            self.wait_until_ready()
            try:
                send(self._orders, pickle.dumps((method, *arguments)))
                return self._answer()
            except (EOFError, OSError, ValueError):
                self.close()
                raise BoothClosed from None

    def _answer(self) -> Any:
        kind, content = pickle.loads(receive(self._answers))
        if kind == FAILED:
            raise EOFError from content
        return content

    def free(self, patience: float) -> bool:
        """Whether it answers the question in hand within so many seconds."""
        if not self.turn.acquire(timeout=patience):
            return False
        self.turn.release()
        return not self.closed

    def stop(self) -> None:
        """Whoever is waiting for an answer gets BoothClosed."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.stop()
        with self.turn, suppress(OSError):
            self._answers.close()
            self._orders.close()
