"""An Executor that runs tasks in a pool of freshly started Python processes.

Not multiprocessing: its spawned workers import the caller's script again, which fails in Jupyter and in a
script with no `__main__` guard.

Not loky, which needs no guard. Measured with loky 3.7 on Linux: one crashed worker failed 9 of 10 tasks,
where a batch may lose only one; its workers were still running 15 s after their parent was killed; stopping
them left their temporary folders behind; and a run with two workers took 0.6 s more CPU time.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any

from animc.diagnostics import RunError
from animc.encode.video.ffmpeg import how_it_ended
from animc.executor import Advance, Result, Shared, Task
from animc.files.interrupts import uninterrupted
from animc.parallel.worker import ADVANCED, DONE, FAILED, READY, command, receive, send

_GRACE_SECONDS = 3  # for a worker to clean up, before it is killed

_LOST = "lost"

_Event = tuple[str, Any]


@dataclass(frozen=True)
class ProcessPool:
    """Its processes live for one `run`, and each takes the next task as soon as it is free."""

    processes: int
    includes_caller: bool = False
    """Whether the calling process counts as one of them, and works while the others start."""
    spare: SpareWorker | None = None
    shares_disk = True

    def run(
        self,
        work: Callable[[Shared, Task, Advance], Result],
        shared: Shared,
        tasks: Sequence[Task],
        advance: Advance,
        collect: Callable[[Task, Result], None],
        lost: Callable[[Task, RunError], None] | None = None,
    ) -> None:
        """With `lost`, a worker's crash costs only its task, and a new worker takes its place."""
        waiting = deque(tasks)
        unfinished = len(tasks)
        events: SimpleQueue[_Event] = SimpleQueue()

        def handle(kind: str, content: Any) -> None:
            nonlocal unfinished
            if kind == _LOST and lost is None:
                kind, content = FAILED, content[2]
            if kind == FAILED:
                try:
                    raise content
                finally:
                    del content  # Its traceback holds this frame, so it would keep `shared` in a cycle.
            if kind == ADVANCED:
                advance()
            elif kind == _LOST and lost:
                worker, task, crash = content
                unfinished -= 1
                replace(worker)
                lost(task, crash)
            else:
                unfinished -= 1
                collect(*content)

        def replace(crashed: _Worker) -> None:
            with uninterrupted():
                workers.remove(crashed)
                crashed.stop()
                crashed.wait()
                if waiting:
                    workers.append(_Worker())
                    workers[-1].begin(pickle.dumps((work, shared), pickle.HIGHEST_PROTOCOL), waiting, events)

        def advance_here() -> None:
            advance()
            while not events.empty():
                handle(*events.get())

        workers: list[_Worker] = []
        try:
            for _ in range(min(self.processes, len(tasks)) - self.includes_caller):
                with uninterrupted():
                    workers.append((self.spare and self.spare.take()) or _Worker())
            packed_shared = pickle.dumps((work, shared), pickle.HIGHEST_PROTOCOL) if workers else b""
            for worker in workers:
                worker.begin(packed_shared, waiting, events)
            del packed_shared
            while self.includes_caller and (taken := _take(waiting)):
                handle(DONE, (taken[0], work(shared, taken[0], advance_here)))
            while unfinished:
                with suppress(Empty):  # With no timeout, Windows would not deliver Ctrl-C.
                    handle(*events.get(timeout=0.2))
        finally:
            with uninterrupted():
                waiting.clear()
                for worker in workers:
                    worker.stop()
                for worker in workers:
                    worker.wait()


class SpareWorker:
    """A process that starts on an idle core, before it is known whether a pool will need it."""

    def __init__(self) -> None:
        self._worker: _Worker | None = None

    def start(self) -> None:
        with uninterrupted(), suppress(RunError):  # A pool reports that for itself.
            self._worker = _Worker()

    def take(self) -> _Worker | None:
        worker, self._worker = self._worker, None
        return worker

    def close(self) -> None:
        with uninterrupted():
            if worker := self.take():
                worker.stop()
                worker.wait()


def _take(waiting: deque[Task]) -> tuple[Task] | None:
    try:
        return (waiting.popleft(),)
    except IndexError:
        return None


class _Worker:
    """A process, and the thread that hands it tasks and turns its answers into events."""

    def __init__(self) -> None:
        self._ready = False
        try:
            # In a process group of its own, it hears of Ctrl-C only from us, and its children can be found.
            self._process = subprocess.Popen(
                command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise RunError(f"cannot start a worker process: {error}", hint="try --jobs 1") from error
        assert self._process.stdin and self._process.stdout and self._process.stderr
        self._requests, self._responses, self._errors = (
            self._process.stdin,
            self._process.stdout,
            self._process.stderr,
        )
        self._stderr_tail: deque[bytes] = deque(maxlen=3)
        self._threads = [threading.Thread(target=self._stderr_tail.extend, args=[self._errors], daemon=True)]
        self._threads[0].start()

    def begin(self, packed_shared: bytes, waiting: deque[Any], events: SimpleQueue[_Event]) -> None:
        self._waiting, self._events = waiting, events
        thread = threading.Thread(target=self._feed_tasks, args=[[packed_shared]], daemon=True)
        thread.start()
        self._threads.append(thread)

    def _feed_tasks(self, packed_shared: list[bytes]) -> None:
        taken = None
        try:
            send(self._requests, packed_shared.pop())  # Popped, so that the bytes are freed once sent.
            self._await(READY)
            self._ready = True
            while taken := _take(self._waiting):
                send(self._requests, pickle.dumps(taken[0], pickle.HIGHEST_PROTOCOL))
                self._events.put((DONE, (taken[0], self._await(DONE))))
            self.stop()
        except _TaskError as failure:
            self._events.put((FAILED, failure.args[0]))
        except (EOFError, OSError):
            crash = self._crash()
            self._events.put((_LOST, (self, taken[0], crash)) if taken else (FAILED, crash))
        except Exception as error:
            self._events.put((FAILED, error))

    def _await(self, wanted: str) -> Any:
        while True:
            kind, content = pickle.loads(receive(self._responses))
            if kind == wanted:
                return content
            if kind == FAILED:
                raise _TaskError(content)
            self._events.put((kind, content))

    def _crash(self) -> RunError:
        status = self._process.wait()
        self._threads[0].join(timeout=1)
        last_lines = b"".join(self._stderr_tail).decode("utf-8", "replace").splitlines()
        return RunError(
            "\n".join([f"a worker process {how_it_ended(status)}", *last_lines]),
            hint="if memory ran out, try fewer --jobs or a smaller --size",
        )

    def stop(self) -> None:
        """Closes the worker's input, which tells it to drop its task and clean up."""
        if not self._ready:
            self._process.kill()
        with suppress(OSError):
            self._requests.close()

    def wait(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_GRACE_SECONDS)
        if self._process.returncode != 0 and sys.platform != "win32":
            with suppress(OSError):  # On Windows an orphaned encoder ends by itself, at the end of its input.
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()
        for thread in self._threads:
            thread.join()
        self._responses.close()
        self._errors.close()


class _TaskError(Exception):
    """Carries a task's own exception, which must not be taken for a broken pipe to its worker."""
