"""Retries what Windows refuses while a virus scanner, indexer or sync client has a file or folder open."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # seconds


def replace_file(source: Path, destination: Path) -> None:
    """os.replace, which Windows refuses while another program has either file open."""
    _retrying(os.replace, source, destination)


def wait_until_closed(file: Path) -> None:
    """Raises PermissionError if Windows will not let the file be moved. It changes nothing."""
    _retrying(os.rename, file, file)


def remove_until_gone(remove: Callable[[Path], None], path: Path) -> None:
    """Repeats a removal that fails in silence. What is still there in the end is left."""
    for pause in (0, *_PAUSES):
        time.sleep(pause)
        remove(path)
        if not os.path.lexists(path):
            return


def _retrying(move: Callable[[Path, Path], None], source: Path, destination: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return move(source, destination)
        time.sleep(pause)
    move(source, destination)
