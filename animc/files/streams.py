"""A binary stream for which a closed pipe raises BrokenPipeError, on Windows too."""

from __future__ import annotations

import errno
import io
import sys
from typing import Any


class _Stream(io.FileIO):
    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if sys.platform == "win32" and error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, "Broken pipe") from None
            raise


def writer(descriptor: int) -> io.BufferedWriter:
    """A buffered writer on the descriptor. Closing it leaves the descriptor open."""
    return io.BufferedWriter(_Stream(descriptor, "w", closefd=False))
