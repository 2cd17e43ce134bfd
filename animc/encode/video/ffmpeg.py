"""Runs imageio-ffmpeg's ffmpeg as a subprocess, and turns any failure into an error."""

from __future__ import annotations

import errno
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO

from animc.diagnostics import RunError
from animc.files.interrupts import uninterrupted
from animc.install_hints import install_hint

_MOST_REUSED_BYTES = 32 << 20  # glibc's limit
_PIPE_BYTES = 1 << 20  # the most that Linux allows by default
_DISK_ERRORS = {
    "No space left on device": errno.ENOSPC,
    "Disk quota exceeded": errno.EDQUOT,
    "File too large": errno.EFBIG,
}


def _remedy() -> str:
    if os.environ.get("IMAGEIO_FFMPEG_EXE"):
        return "remove the environment variable IMAGEIO_FFMPEG_EXE, to use the ffmpeg that comes with animc"
    return install_hint("imageio-ffmpeg", "--force-reinstall", purpose="to install it again")


_searching = threading.Lock()


def _program() -> str:
    """The path of ffmpeg. The first call is slow, as imageio-ffmpeg runs it once to check it."""
    import imageio_ffmpeg

    with _searching:
        program = imageio_ffmpeg.get_ffmpeg_exe()
    return os.path.abspath(shutil.which(program) or program)


@cache
def find_in_advance() -> None:
    """Looks for ffmpeg in the background. A failure is reported when it is needed."""
    import imageio_ffmpeg  # noqa: F401  (here, so that no two threads import at once)

    def find() -> None:
        with suppress(Exception):
            _program()

    threading.Thread(target=find).start()


def allocator_settings(reused_bytes: int | None) -> dict[str, str]:
    """Environment variables that make glibc reuse ffmpeg's frame buffers, which avoids page faults.

    Larger, long-lived buffers are still mapped by themselves: only then do they get huge pages.
    """
    threshold = min((reused_bytes or _MOST_REUSED_BYTES) + (256 << 10), _MOST_REUSED_BYTES)
    return {"MALLOC_MMAP_THRESHOLD_": str(threshold), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


def _enlarge_pipe(pipe: IO[bytes]) -> None:
    """Linux's usual 64 kB would take 48 context switches for one 1080p frame."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


class Ffmpeg:
    """A running ffmpeg. End it with `finish` or `abort`, or use it as a context manager."""

    def __init__(self, arguments: Sequence[str], folder: Path, reused_bytes: int | None = None) -> None:
        """File names in `arguments` are relative to `folder`, so that ffmpeg never parses a user's path.

        `reused_bytes` is the largest buffer that it allocates anew for each frame, if that is known.
        """
        try:
            self._process = subprocess.Popen(
                [_program(), "-v", "error", "-nostdin", "-y", *arguments],
                cwd=folder,
                env={**allocator_settings(reused_bytes), **os.environ},
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                restore_signals=False,  # a file size limit is then an error with a message, not SIGXFSZ
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, RuntimeError) as error:
            raise RunError(f"cannot start the video encoder, ffmpeg: {error}", hint=_remedy()) from error
        assert self._process.stdin and self._process.stderr
        self._input, self._errors = self._process.stdin, self._process.stderr
        _enlarge_pipe(self._input)
        # Kept in memory: a log file would be empty just when the disk is full.
        self._messages: deque[bytes] = deque(maxlen=20)
        self._listener = threading.Thread(target=self._messages.extend, args=[self._errors], daemon=True)
        self._listener.start()

    def __enter__(self) -> Ffmpeg:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if kind is None:
            self.finish()
        else:
            self.abort()

    def feed(self, data: memoryview) -> None:
        """Writes all of it to ffmpeg's standard input."""
        rest = data.cast("B")
        try:
            while rest:
                rest = rest[self._input.write(rest) :]
        except OSError:
            self.finish()
            raise RunError("the video encoder, ffmpeg, ended before the last frame", hint=_remedy()) from None

    def end_input(self) -> None:
        """Lets it complete the file, without waiting for that."""
        self._input.close()

    def finish(self) -> None:
        """Waits for the file to be complete. Raises OSError if the disk is at fault, otherwise RunError."""
        try:
            self.end_input()
            self._listener.join()
            status = self._process.wait()
        finally:
            self.abort()
        messages = b"".join(self._messages).decode("utf-8", "replace").strip()
        for text, number in _DISK_ERRORS.items():
            if text in messages:
                raise OSError(number, text)
        if status:
            raise RunError(
                "\n".join([f"the video encoder, ffmpeg, {how_it_ended(status)}", *messages.splitlines()[:4]]),
                hint="if memory ran out, try a smaller --size or fewer --jobs",
            )

    def abort(self) -> None:
        with uninterrupted():
            self._process.kill()
            self._process.wait()
            self._input.close()
            self._listener.join(timeout=1)
            self._errors.close()


def how_it_ended(status: int) -> str:
    """Words for a child process's return code."""
    if status < 0 and -status in set(signal.Signals):
        return f"was killed by {signal.Signals(-status).name}"
    return f"stopped with exit status {status}"
