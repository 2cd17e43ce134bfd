"""The user's cache folder, and writing to it while other processes may use it too."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from animc.diagnostics import RunError
from animc.files.atomic import atomic_write

BLOCK = 1 << 20  # bytes read at once; a voice's settings fit in one


def cache_folder() -> Path:
    """Where voices and speech are kept. It must not move, or users would download their voices again."""
    if chosen := os.environ.get("ANIMC_CACHE"):
        return Path(chosen).absolute()
    if sys.platform == "darwin":  # There platformdirs 4.6 and later would follow XDG_CACHE_HOME.
        return Path.home() / "Library" / "Caches" / "animc"
    from platformdirs import user_cache_path

    return user_cache_path("animc", appauthor=False).absolute()


@contextmanager
def cache_entry(path: Path) -> Iterator[BinaryIO]:
    """Opens a cache file for an atomic write. If two processes write the same one, both succeed."""
    written = False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as unfinished:
            with unfinished.open("wb") as file:
                yield file
            written = True
    except OSError as error:
        if written and isinstance(error, PermissionError) and path.is_file():
            return  # Windows will not replace the other writer's file while it is being read.
        raise RunError(
            f'cannot write to the cache "{path.parent}": {error.strerror or error}',
            hint="set the environment variable ANIMC_CACHE to a folder that you may write to",
        ) from error
