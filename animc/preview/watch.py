"""Detects changed files by their content, as editors and cloud folders make modification times unreliable."""

from __future__ import annotations

import hashlib
import os
import stat
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from animc.diagnostics import Span
from animc.read.files import Files

Fingerprints = Mapping[Path, bytes | None]  # None for what cannot be read

_ALWAYS_READ_BYTES = 256_000  # a larger file is read again only when its size, times or identity change


def fingerprint(path: Path) -> bytes | None:
    try:
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):
            return None
        if found.st_size <= _ALWAYS_READ_BYTES:
            return _digest(path)
        return _cached_digest(path, (found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino))
    except (OSError, ValueError):
        return None


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


@lru_cache(maxsize=1024)
def _cached_digest(path: Path, stamp: tuple[int, ...]) -> bytes:
    return _digest(path)


def current_fingerprints(earlier: Fingerprints) -> Fingerprints:
    return {path: fingerprint(path) for path in earlier}


class WatchedFiles(Files):
    """Fingerprints every file that a scene asks for, even a missing one, which may turn up later."""

    def __init__(self) -> None:
        super().__init__()
        self.fingerprints: dict[Path, bytes | None] = {}

    def read(self, path: Path, span: Span | None = None, most_bytes: int | None = None) -> bytes:
        if path not in self.fingerprints:  # Taken first, so that a save during the read counts as a change.
            self.fingerprints[path] = fingerprint(path)
        return super().read(path, span, most_bytes)
