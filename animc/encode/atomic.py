"""Outputs that appear whole or not at all."""

from __future__ import annotations

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from animc.diagnostics import RunError
from animc.encode.interrupts import uninterrupted, unwinding_on_termination

_HINTS = {
    errno.ENOSPC: "the disk is full: free some space, or write somewhere else",
    errno.EDQUOT: "your share of the disk is used up: free some space, or write somewhere else",
    errno.EACCES: "close any program that has the file open, or choose a folder that you may write to",
    errno.EROFS: "choose a folder that you may write to",
    errno.EFBIG: "this disk takes no file so large: write somewhere else, or use a smaller --size",
    errno.ENAMETOOLONG: "choose a shorter name",
}


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden folder from which a file reaches `path` by renaming. It is removed however the block ends.

    Missing folders are made, and removed again if they stay empty. An OSError becomes a RunError.
    """
    folder = Path(os.path.realpath(path)).parent
    # Not mkdtemp: on Windows its owner-only access would follow the files out of the folder.
    scratch = folder / f".animc-{os.urandom(6).hex()}"
    missing = [each for each in (folder, *folder.parents) if not os.path.lexists(each)]
    with unwinding_on_termination():
        try:
            scratch.mkdir(parents=True)
            yield scratch
        except OSError as error:
            cause = error.strerror or str(error)
            raise RunError(
                f'cannot write "{path}": {cause[:1].lower()}{cause[1:]}', hint=_HINTS.get(error.errno or 0)
            ) from error
        finally:
            with uninterrupted():
                shutil.rmtree(scratch, ignore_errors=True)
                for each in missing:
                    with suppress(OSError):
                        each.rmdir()


def publish(finished: Path, path: Path) -> None:
    """Puts a file from the scratch folder in its place. A symbolic link there is written through."""
    os.replace(finished, os.path.realpath(path))


@contextmanager
def atomic_output(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which becomes `path` if the block succeeds."""
    with scratch_beside(path) as scratch:
        unfinished = scratch / f"output{path.suffix}"
        yield unfinished
        publish(unfinished, path)


def publish_all(finished: Mapping[Path, Path], stale: Iterable[Path], scratch: Path) -> None:
    """Moves each finished file to its place and removes the stale ones, or else changes nothing."""
    replaced = [path for path in (*finished.values(), *stale) if os.path.lexists(path)]
    for path in replaced:
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, f'"{path.name}" is a folder')
    moves = [(path, scratch / f"replaced-{n}") for n, path in enumerate(replaced)] + list(finished.items())
    with uninterrupted():
        for done, (source, destination) in enumerate(moves):
            try:
                os.replace(source, destination)
            except OSError:
                for origin, moved in reversed(moves[:done]):
                    os.replace(moved, origin)
                raise
