"""Progress bars for renders and batches, and the printing of each written path with its notices."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from animc.cli.messages import on_terminal, print_if_read, say
from animc.diagnostics import Diagnostic, printable

if TYPE_CHECKING:
    import rich.progress

    from animc.batch.state import OutputRecord
    from animc.render.result import Rendered

_DELAY_SECONDS = 0.5  # A quicker pass shows no bar, and is spared the import of rich.


class ProgressBar:
    """A context manager. In a pipe, or when quiet, it shows nothing."""

    def __init__(self, quiet: bool) -> None:
        self.visible = not quiet and on_terminal()
        self._bar: rich.progress.Progress | None = None
        self._timer: threading.Timer | None = None
        self._drawing = threading.Lock()
        self._label, self.done = "", 0

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()

    def start(self, label: str, frames: int) -> None:
        self.clear()
        self._label, self.done = label, 0
        if self.visible:  # On a timer, so that it also appears while a long simulation runs.
            self._timer = threading.Timer(_DELAY_SECONDS, self._show, [frames])
            self._timer.start()

    def advance(self) -> None:
        self.update(self._label, self.done + 1)

    def update(self, label: str, done: int) -> None:
        self._label, self.done = label, done
        if self._bar:
            self._bar.update(self._bar.task_ids[0], description=printable(label), completed=done)

    def finish(self, rendered: Rendered) -> None:
        self.clear()
        _print_path(rendered.path)
        if self.visible:
            say(f"  {rendered.summary}")
        _print_notes(rendered.path, rendered.notices, rendered.warnings)

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Takes the bar off the screen while lines are printed."""
        with self._drawing:
            if self._bar:
                self._bar.stop()
            yield
            if self._bar:
                self._bar.start()

    def clear(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        bar, self._bar = self._bar, None
        if bar:
            bar.stop()

    def _show(self, frames: int) -> None:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(compact=True),
            progress.TextColumn("left"),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        with self._drawing:
            bar.add_task(printable(self._label), total=frames, completed=self.done)
            bar.start()
            self._bar = bar


class BatchProgress:
    """A context manager: one bar for all the frames of a batch, below the paths written so far."""

    def __init__(self, quiet: bool) -> None:
        self._bar = ProgressBar(quiet)
        self._jobs = self._jobs_ended = self._frames_ended = 0

    def __enter__(self) -> BatchProgress:
        return self

    def __exit__(self, *error: object) -> None:
        self._bar.clear()

    def notice(self, message: str) -> None:
        with self._bar.paused():
            say(printable(f"notice: {message}"))

    def warn(self, warnings: Sequence[Diagnostic]) -> None:
        for warning in warnings:
            say(warning)

    def start(self, jobs: int, frames: int) -> None:
        self._jobs = jobs
        self._bar.start(self._label(), frames)

    def advance(self) -> None:
        self._bar.advance()

    def wrote(self, file: Path, entry: OutputRecord) -> None:
        with self._bar.paused():
            _print_path(shortest(file))
            _print_notes(file, entry.notices, entry.warnings)

    def job_ended(self, frames: int) -> None:
        self._jobs_ended += 1
        self._frames_ended += frames  # A job that failed has not counted all of its own.
        self._bar.update(self._label(), max(self._bar.done, self._frames_ended))

    def _label(self) -> str:
        return f"{self._jobs_ended} of {self._jobs} jobs"


def shortest(path: Path) -> Path:
    """The path without "..", unless a symbolic link makes that a different file."""
    direct = os.path.normpath(path)
    return Path(direct) if os.path.realpath(direct) == os.path.realpath(path) else path


def _print_path(path: Path) -> None:
    print_if_read(os.fspath(path), sys.stdout)


def _print_notes(path: Path, notices: Sequence[str], warnings: Sequence[str]) -> None:
    for kind, messages in (("notice", notices), ("warning", warnings)):
        for message in messages:
            say(printable(f"{kind}: {path.name}: {message}"))
