"""Sends frames down a pipe. On Linux the reader can copy them straight from our memory."""

from __future__ import annotations

import ctypes
import errno
import select
import sys
from contextlib import suppress
from typing import IO, Any

import numpy as np

_CAPACITY = 1 << 20  # the most that Linux allows by default; its usual 64 kB takes 48 turns a 1080p frame


class Pipe:
    """The writing end, unbuffered."""

    def __init__(self, file: IO[bytes], lends: bool) -> None:
        """With `lends`, the reader must take the bytes with read(), and not splice them on elsewhere."""
        self._file = file
        self._vmsplice: Any = None
        self._lent: np.ndarray | None = None  # held, so that its memory is not given to something else
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, _CAPACITY)
            if lends:
                self._vmsplice = getattr(ctypes.CDLL(None, use_errno=True), "vmsplice", None)

    def write(self, data: memoryview) -> None:
        rest = data.cast("B")
        while rest:
            rest = rest[self._file.write(rest) :]

    def lend(self, data: memoryview) -> None:
        """As `write`, but the data must not change until `reclaim` has returned or the reader has ended."""
        self.reclaim()
        rest = np.frombuffer(data, np.uint8)
        if self._vmsplice and len(rest) > _CAPACITY:  # Smaller ones are better queued than waited for.
            self._lent = rest
            while len(rest):
                span = (ctypes.c_size_t * 2)(rest.ctypes.data, len(rest))
                taken = self._vmsplice(self._file.fileno(), span, ctypes.c_size_t(1), 0)
                if taken > 0:
                    rest = rest[taken:]
                elif not taken or ctypes.get_errno() != errno.EINTR:
                    break  # Some sandboxes forbid it. Any other fault shows again in writing.
        self.write(rest.data)

    def reclaim(self) -> None:
        """Waits until what was lent has been read. The reader is in the midst of it, so that is soon."""
        if sys.platform == "linux" and self._lent is not None:
            import fcntl
            import termios

            unread, hang_up = ctypes.c_int(), select.poll()
            hang_up.register(self._file, 0)
            while (
                not fcntl.ioctl(self._file, termios.FIONREAD, unread) and unread.value and not hang_up.poll(1)
            ):
                pass
            self._lent = None
