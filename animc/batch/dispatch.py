"""Runs a batch's jobs in a local pool or on a cluster, and moves each finished file into place."""

from __future__ import annotations

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from animc.batch.job_renderer import JobResult, JobTask, render_job
from animc.batch.jobs import Batch, Target
from animc.batch.results import BatchResults
from animc.batch.state import BatchState, OutputRecord, writing
from animc.batch.validation import Workload
from animc.diagnostics import AnimcError, RunError
from animc.encode.png import FrameNumbering
from animc.files.interrupts import uninterrupted
from animc.parallel.pool import ProcessPool
from animc.render.formats import SEQUENCE
from animc.render.outputs import require_writable_output


class Dispatcher:
    def __init__(
        self,
        batch: Batch,
        workloads: Sequence[Workload],
        state: BatchState,
        results: BatchResults,
        debug: bool,
    ) -> None:
        self._batch, self._state, self._results, self._debug = batch, state, results, debug
        self._listener = results.listener
        # Largest first, so that the last job to end is a short one.
        self._workloads = sorted(workloads, key=lambda workload: -workload.pixels)

    def run_locally(self, cores: int) -> None:
        """Even one core gets a worker process, so that a crash cannot take the batch with it."""
        tasks = [replace(task, folder=self._folder(task)) for task in self._start(cores)]
        ProcessPool(cores).run(
            render_job, self._debug, tasks, self._listener.advance, self._collect, self._fail
        )

    def run_on_cluster(self, address: str) -> None:
        from animc.parallel.cluster import connect

        advance = self._listener.advance
        with connect(address, self._listener.notice) as cluster:
            tasks = self._start(cluster.slots())
            # A video that makes up much of the batch goes out in chunks, and every other job whole.
            split = [task for task in tasks if task.processes > 1 and self._chunks(task) > len(tasks)]
            for task in self._with_scenes(split):
                joined_here = replace(task, folder=self._folder(task))
                self._collect(task, render_job(self._debug, joined_here, advance, cluster))
            whole = [replace(task, processes=1) for task in tasks if task not in split]
            cluster.run(render_job, self._debug, self._with_scenes(whole), advance, self._collect, self._fail)

    def _start(self, cores: int) -> list[JobTask]:
        """Makes a task for each job. A job may use as many cores as its share of the work."""
        self._listener.start(len(self._workloads), sum(workload.frames for workload in self._workloads))
        total = sum(workload.pixels for workload in self._workloads) or 1
        tasks = []
        for number, each in enumerate(self._workloads):
            processes = max(1, round(cores * each.pixels / total))
            task = JobTask(number, each.job, each.frames, processes, None, self._batch.folder)
            if writable := self._with_writable_targets(task):
                tasks.append(writable)
        return tasks

    def _with_writable_targets(self, task: JobTask) -> JobTask | None:
        """Fails the outputs that cannot be written, and returns the task with the rest, if any."""
        targets = []
        for target in task.job.targets:
            try:
                require_writable_output(target.output)
            except RunError as error:
                self._results.fail(str(task.job), [target.output.file], error.diagnostics)
            else:
                targets.append(target)
        if not targets:
            self._listener.job_ended(task.frames)
            return None
        return replace(task, job=replace(task.job, targets=tuple(targets)))

    def _chunks(self, task: JobTask) -> int:
        return self._workloads[task.number].chunks

    def _folder(self, task: JobTask) -> Path:
        return self._state.scratch / str(task.number)

    def _with_scenes(self, tasks: Sequence[JobTask]) -> Iterator[JobTask]:
        for task in tasks:
            try:
                loaded = task.load()
            except AnimcError as error:
                self._fail(task, error)
            else:
                yield replace(task, loaded=loaded)

    def _fail(self, task: JobTask, error: AnimcError) -> None:
        self._collect(task, JobResult(problems=list(error.diagnostics)))

    def _collect(self, task: JobTask, result: JobResult) -> None:
        job, folder = task.job, self._folder(task)
        placed = 0
        try:
            for target, entry in zip(job.targets, result.entries, strict=False):
                with writing(target.file):
                    for name in entry.files if result.contents else ():
                        (folder / str(placed)).mkdir(parents=True, exist_ok=True)
                        (folder / str(placed) / name).write_bytes(result.contents[f"{placed}/{name}"])
                self._publish(target, entry, folder / str(placed))
                placed += 1
        except RunError as error:
            result.problems[:0] = error.diagnostics
        self._results.fail(str(job), (target.output.file for target in job.targets[placed:]), result.problems)
        shutil.rmtree(folder, ignore_errors=True)
        self._listener.job_ended(task.frames)

    def _publish(self, target: Target, entry: OutputRecord, folder: Path) -> None:
        file = target.output.file
        numbering = FrameNumbering.of(file) if target.output.format is SEQUENCE else None
        left_over = list(numbering.left_over(len(entry.files))) if numbering else []
        with uninterrupted():
            self._state.publish([folder / name for name in entry.files], file.parent, left_over)
            self._state.record(file, entry)
        if not target.deck:
            self._results.wrote(file, entry)
