"""What the user sees of a render: a bar on a terminal, then each written path with its notices."""

from __future__ import annotations

import os
import threading
from typing import TYPE_CHECKING

import click

from animc.cli.messages import discard_unwritable_output, on_terminal, say
from animc.diagnostics import printable

if TYPE_CHECKING:
    import rich.progress

    from animc.workflows.rendered import Rendered

_PATIENCE_SECONDS = 0.5  # A quicker pass shows no bar, and is spared the import of rich.


class ProgressBar:
    """A context manager. In a pipe, or when quiet, it shows nothing."""

    def __init__(self, quiet: bool) -> None:
        self.visible = not quiet and on_terminal()
        self._bar: rich.progress.Progress | None = None
        self._timer: threading.Timer | None = None
        self._done = 0

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()

    def start(self, label: str, frames: int) -> None:
        self.clear()
        self._done = 0
        if self.visible:  # On a timer, so that it also appears while a long simulation runs.
            self._timer = threading.Timer(_PATIENCE_SECONDS, self._show, [label, frames])
            self._timer.start()

    def advance(self) -> None:
        self._done += 1
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=self._done)

    def finish(self, rendered: Rendered) -> None:
        self.clear()
        try:
            click.echo(os.fspath(rendered.path))
        except BrokenPipeError:  # Nobody reads the paths any more, but the files are still wanted.
            discard_unwritable_output()
        if self.visible:
            say(f"  {rendered.summary}")
        for kind, messages in (("notice", rendered.notices), ("warning", rendered.warnings)):
            for message in messages:
                say(printable(f"{kind}: {rendered.path.name}: {message}"))

    def clear(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        bar, self._bar = self._bar, None
        if bar:
            bar.stop()

    def _show(self, label: str, frames: int) -> None:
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
        bar.add_task(printable(label), total=frames, completed=self._done)
        bar.start()
        self._bar = bar
