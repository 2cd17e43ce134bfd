"""A worker process's main loop: reads pickled tasks from standard input, and answers on standard output."""

from __future__ import annotations

import _thread
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import IO

from animc.files.streams import writer
from animc.gc_tuning import collect_garbage_rarely, starting_up

READY, ADVANCED, DONE, FAILED = "ready", "advanced", "done", "failed"
_LENGTH_BYTES = 8
_USUALLY_NEEDED = (
    "numpy",
    "animc.pipeline.loaded_scene",
    "animc.render.frame_pipeline",
    "animc.render.chunks",
    "animc.syntax.yaml_tree",
    "imageio.v3",
    "animc.text.layout",
)


def command() -> list[str]:
    """The command line that starts a worker with this process's module path."""
    start = "import sys; sys.path[:] = sys.argv[1:]; from animc.parallel.worker import serve; serve()"
    return [sys.executable, "-P", "-c", start, *map(str, sys.path)]


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_LENGTH_BYTES, "big"))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES), "big")
    message = pipe.read(length)
    if not length or len(message) < length:
        raise EOFError
    return message


def serve() -> None:
    # The pipes move off the standard streams, where a stray print would garble them.
    requests, responses = os.fdopen(os.dup(0), "rb"), writer(os.dup(1))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # It is ignored in a shell's background job.
    collect_garbage_rarely()
    inbox: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        with suppress(EOFError, OSError):
            while True:
                inbox.put(receive(requests))
        _thread.interrupt_main()  # The pool has stopped us, or has died.
        inbox.put(b"")

    def respond(kind: str, content: object = None) -> None:
        send(responses, pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))

    with suppress(KeyboardInterrupt, BrokenPipeError):
        threading.Thread(target=listen, daemon=True).start()
        try:
            with starting_up():
                _preload(inbox)
                work, shared = pickle.loads(inbox.get())
            respond(READY)
            while task := inbox.get():
                respond(DONE, work(shared, pickle.loads(task), lambda: respond(ADVANCED)))
        except Exception as error:
            respond(FAILED, _picklable(error))
    os._exit(0)  # All is cleaned up, and the pool is waiting: spare it the interpreter's slow shutdown.


def _preload(inbox: SimpleQueue[bytes]) -> None:
    """Imports the usual modules while waiting for the first message."""
    for module in _USUALLY_NEEDED:
        if inbox.empty():
            import_module(module)


def _picklable(error: Exception) -> Exception:
    """The error with its traceback as a note, in a form that survives pickling."""
    import traceback

    trace = "".join(traceback.format_exception(error))
    try:
        error = pickle.loads(pickle.dumps(error))
    except Exception:
        error = RuntimeError(f"{type(error).__name__}: {error}")
    error.add_note(f"In a worker process:\n{trace}")
    return error
