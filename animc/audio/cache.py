"""Writes files in the user's cache, which other processes may be reading and writing too."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from animc.diagnostics import RunError
from animc.files.retrying import replace_file

BLOCK = 1 << 20  # bytes read at once; a voice's settings fit in one


@contextmanager
def cache_entry(path: Path) -> Iterator[BinaryIO]:
    """A file that appears whole or not at all. Of two writers, both succeed."""
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
        try:
            replace_file(draft, path)
        except PermissionError:  # Windows will not replace a file that is being read.
            if not path.is_file():
                raise
    except OSError as error:
        raise RunError(
            f'cannot write to the cache "{path.parent}": {error.strerror or error}',
            hint="set the environment variable ANIMC_CACHE to a folder that you may write to",
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
