"""Atomic writes: output files that appear whole or not at all."""

from __future__ import annotations

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from animc.diagnostics import RunError
from animc.files.interrupts import uninterrupted, unwinding_on_termination
from animc.files.names import require_possible_name
from animc.files.retrying import replace_file, wait_until_closed
from animc.files.scratch import clear_abandoned, scratch_in, set_aside

_HINTS = {
    errno.ENOSPC: "the disk is full: free some space, or write somewhere else",
    errno.EDQUOT: "your share of the disk is used up: free some space, or write somewhere else",
    errno.EACCES: "close any program that has the file open, or choose a folder that you may write to",
    errno.EROFS: "choose a folder that you may write to",
    errno.EFBIG: "this disk takes no file so large: write somewhere else, or use a smaller --size",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.EINVAL: "the disk may not take such a name: use plain letters and digits",
}
_MAX_PATH = 260  # characters on Windows, unless long paths are switched on


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden folder from which a file reaches `path` by renaming. It is removed however the block ends.

    Missing folders are made, and removed again if they stay empty. An OSError becomes a RunError.
    """
    with _writing(path), _scratch_beside(path) as scratch:
        yield scratch


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    folder = Path(os.path.realpath(path)).parent
    missing = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    with unwinding_on_termination():
        clear_abandoned(folder)
        try:
            with scratch_in(folder) as scratch:
                yield scratch
        finally:
            with uninterrupted():
                for each in missing:
                    with suppress(OSError):
                        each.rmdir()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        raise RunError(
            f'cannot write "{path}": {cause[:1].lower()}{cause[1:]}', hint=_HINTS.get(error.errno or 0)
        ) from error


def require_writable(path: Path, replaced: Iterable[Path] = ()) -> None:
    """Raises now, before the work, if `path` could not be written or those files not replaced."""
    require_possible_name(path)
    with unwinding_on_termination(), _writing(path):
        real = Path(os.path.realpath(path))
        nearest = next((each for each in real.parents if os.path.lexists(each)), real.parent)
        with scratch_in(nearest) as scratch:
            # Only the disk knows which names it takes. Windows might refuse the probe's longer path.
            if sys.platform != "win32":
                (probe := scratch / real.relative_to(nearest)).parent.mkdir(parents=True, exist_ok=True)
                probe.touch()
            elif len(str(real)) >= _MAX_PATH:
                _require_long_paths(scratch)
    for each in filter(os.path.isfile, (path, *replaced)):
        with _writing(each):
            _require_unlocked(each)


def _require_long_paths(scratch: Path) -> None:
    try:
        (scratch / ("x" * 255)).touch()
    except OSError:
        raise OSError(
            errno.ENAMETOOLONG, f"Windows takes paths of up to {_MAX_PATH - 1} characters"
        ) from None


def _require_unlocked(file: Path) -> None:
    if getattr(os.stat(file), "st_flags", 0) & stat.UF_IMMUTABLE:  # macOS's "Locked"
        raise RunError(f'cannot write "{file}": it is locked', hint="unlock it, or choose another name")
    if sys.platform == "win32":
        if not os.access(file, os.W_OK):
            raise RunError(
                f'cannot write "{file}": it is read-only', hint="change that, or choose another name"
            )
        wait_until_closed(Path(os.path.realpath(file)))


def publish(finished: Path, path: Path) -> None:
    """Puts a file from the scratch folder in its place. A symbolic link there is written through."""
    replace_file(finished, Path(os.path.realpath(path)))


@contextmanager
def atomic_write(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which becomes `path` if the block succeeds. It may raise OSError."""
    with _scratch_beside(path) as scratch:
        unfinished = scratch / f"output{path.suffix}"
        yield unfinished
        publish(unfinished, path)


@contextmanager
def atomic_output(path: Path) -> Iterator[Path]:
    """`atomic_write` for a user's file: it is checked beforehand, and an OSError becomes a RunError."""
    require_writable(path)
    with _writing(path), atomic_write(path) as unfinished:
        yield unfinished


def publish_all(finished: Mapping[Path, Path], stale: Iterable[Path], scratch: Path) -> None:
    """Moves each finished file to its place and removes the stale ones, or else changes nothing."""
    replaced = [path for path in (*finished.values(), *stale) if os.path.lexists(path)]
    for path in replaced:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, f'"{path.name}" is a folder')
    moves = [(path, set_aside(scratch, n)) for n, path in enumerate(replaced)] + list(finished.items())
    with uninterrupted():
        for done, (source, destination) in enumerate(moves):
            try:
                replace_file(source, destination)
            except OSError:
                for origin, moved in reversed(moves[:done]):
                    replace_file(moved, origin)
                raise
