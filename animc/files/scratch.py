"""Hidden scratch folders for unfinished files. One left by a killed process is cleared by a later one.

Its owner locks a file in it, and the system frees that lock however the process ends.
"""

from __future__ import annotations

import os
import platform
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from animc.files.interrupts import uninterrupted
from animc.files.retrying import remove_until_gone

_NAME = re.compile(r"\.animc-[0-9a-f]{12}")
_OWNER, _WORK = "owner", "w"  # short, as Windows limits the length of a path


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """An empty folder that is removed however the block ends."""
    # Not mkdtemp: on Windows its owner-only access would follow the files out of the folder.
    hidden = folder / f".animc-{os.urandom(6).hex()}"
    try:
        (hidden / _WORK).mkdir(parents=True)
        with (hidden / _OWNER).open("wb", buffering=0) as owner:
            with suppress(OSError):  # On a disk without locks it stays unsigned, and nobody else clears it.
                _lock(owner)
                owner.write(_signature())
            yield hidden / _WORK
    finally:
        with uninterrupted():
            remove_until_gone(_remove, hidden)


def set_aside(scratch: Path, number: int) -> Path:
    """Where a file waits while it is being replaced. After a kill this may be its only copy, and stays."""
    return scratch / f"replaced-{number}"


def clear_abandoned(folder: Path) -> None:
    with suppress(OSError):
        for name in filter(_NAME.fullmatch, os.listdir(folder)):
            with suppress(OSError):
                if _is_abandoned(folder / name):
                    _remove(folder / name)


def _is_abandoned(hidden: Path) -> bool:
    """Raises OSError if it is in use."""
    if hidden.is_symlink() or not set(os.listdir(hidden)) <= {_OWNER, _WORK, ".DS_Store"}:
        return False
    with (hidden / _OWNER).open("r+b", buffering=0) as owner:
        _lock(owner)
        return owner.read(1000) == _signature() and not os.path.lexists(set_aside(hidden / _WORK, 0))


def _signature() -> bytes:
    """Names this machine, as the locks of another that shares or syncs the folder may not show here."""
    return f"animc on {sys.platform} {platform.node()!a}\n".encode()


def _lock(file: BinaryIO) -> None:
    """Locks the file or raises OSError. Not filelock, whose import would add 30 ms to every render."""
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _remove(hidden: Path) -> None:
    """The owner's file goes last, so that what Windows will not delete yet is tried again another time."""
    shutil.rmtree(hidden / _WORK, ignore_errors=True)
    if not os.path.lexists(hidden / _WORK):
        shutil.rmtree(hidden, ignore_errors=True)
