"""What the user sees of a render: a bar on a terminal, then each written path with its notices."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING

import click

from animc.cli.messages import on_terminal, say
from animc.diagnostics import printable

if TYPE_CHECKING:
    import rich.progress

    from animc.workflows.rendered import Rendered

_PATIENCE_SECONDS = 0.3  # A quicker pass shows no bar, and is spared the import of rich.


class ProgressBar:
    """A context manager. In a pipe, or when quiet, it shows nothing."""

    def __init__(self, quiet: bool) -> None:
        self.visible = not quiet and on_terminal()
        self._bar: rich.progress.Progress | None = None
        self._label, self._total, self._done, self._began = "", 0, 0, 0.0

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()

    def start(self, label: str, frames: int) -> None:
        self.clear()
        self._label, self._total, self._done, self._began = label, frames, 0, time.monotonic()

    def advance(self) -> None:
        self._done += 1
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=self._done)
        elif self.visible and self._done < self._total and time.monotonic() > self._began + _PATIENCE_SECONDS:
            self._show()

    def finish(self, rendered: Rendered) -> None:
        self.clear()
        click.echo(os.fspath(rendered.path))
        if self.visible:
            say(f"  {rendered.summary}")
        for kind, messages in (("notice", rendered.notices), ("warning", rendered.warnings)):
            for message in messages:
                say(printable(f"{kind}: {rendered.path.name}: {message}"))

    def clear(self) -> None:
        bar, self._bar = self._bar, None
        if bar:
            bar.stop()

    def _show(self) -> None:
        from rich import progress
        from rich.console import Console

        self._bar = progress.Progress(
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
        self._bar.add_task(printable(self._label), total=self._total, completed=self._done)
        self._bar.start()
