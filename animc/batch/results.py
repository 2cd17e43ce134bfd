"""Which of a batch's outputs were written and which failed, and the listener for its progress."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from animc.batch.jobs import Batch, Target
from animc.batch.state import BatchState, OutputRecord
from animc.diagnostics import Diagnostic


class BatchListener(Protocol):
    def notice(self, message: str) -> None: ...
    def warn(self, warnings: Sequence[Diagnostic]) -> None: ...
    def start(self, jobs: int, frames: int) -> None: ...
    def advance(self) -> None: ...
    def wrote(self, file: Path, entry: OutputRecord) -> None: ...
    def job_ended(self, frames: int) -> None: ...


class JobFailure(NamedTuple):
    name: str
    problems: tuple[Diagnostic, ...]


class BatchResults:
    def __init__(self, batch: Batch, listener: BatchListener) -> None:
        self.batch, self.listener = batch, listener
        self.written: set[Path] = set()
        self.failed: dict[Path, JobFailure] = {}

    def wrote(self, file: Path, entry: OutputRecord) -> None:
        self.written.add(file)
        self.listener.wrote(file, entry)

    def fail(self, name: str, files: Iterable[Path], problems: Iterable[Diagnostic]) -> None:
        self.failed |= dict.fromkeys(files, JobFailure(name, tuple(problems)))

    def failure(self, target: Target) -> JobFailure | None:
        return self.failed.get(target.output.file) or self.failed.get(target.file)

    def first_slides(self, state: BatchState) -> dict[int, int]:
        """The number in its deck of each target's first slide, by the target's id."""
        firsts = {}
        for members in self.batch.decks.values():
            number = 1
            for _, member in members:
                firsts[id(member)] = number
                number += 1 if self.failure(member) else state.entry(member.output.file).slides
        return firsts

    @property
    def failures(self) -> list[JobFailure]:
        """In the order of the batch, however the work was shared out."""
        found = (self.failure(target) for job in self.batch.jobs for target in job.targets)
        return list(dict.fromkeys([*filter(None, found), *self.failed.values()]))

    @property
    def counts(self) -> tuple[int, int, int]:
        """Outputs written, unchanged and failed."""
        files = {target.file for job in self.batch.jobs for target in job.targets}
        failed = files & self.failed.keys()
        return len(self.written), len(files - self.written - failed), len(failed)
