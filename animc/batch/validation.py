"""Loads every job before any is rendered, to report all mistakes at once and to estimate the work."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from animc.batch.jobs import Batch, Job
from animc.batch.targets import identity, located, renamed
from animc.diagnostics import Diagnostic, InputError, Report, RunError
from animc.executor import Advance, Executor, InProcess
from animc.parallel.pool import ProcessPool
from animc.pipeline.loaded_scene import load_scene
from animc.render.chunks import chunk_count
from animc.render.formats import SHEET, SRT, VTT, format_of
from animc.render.outputs import check_outputs
from animc.render.render import prepare
from animc.render.settings import plan_outputs

_WORTH_A_POOL = 24  # jobs; fewer are loaded before a worker has started


@dataclass(frozen=True)
class Workload:
    job: Job
    frames: int
    pixels: int
    chunks: int
    """At most, of the longest output that several processes can share."""


@dataclass(frozen=True)
class _Findings:
    problems: list[Diagnostic]
    inputs: list[str]
    frames: int = 0
    pixels: int = 0
    chunks: int = 1


def validate(batch: Batch, jobs: Sequence[Job], cores: int, report: Report, speak: bool) -> list[Workload]:
    """Reports every job's problems. With `speak`, it also makes the speech, to find short captions."""
    found: dict[Job, _Findings] = {}
    many = len(jobs) >= _WORTH_A_POOL
    executor: Executor = ProcessPool(cores, includes_caller=True) if many else InProcess()
    executor.run(_inspect, speak, jobs, lambda: None, found.__setitem__)

    jobs_by_problem: dict[Diagnostic, list[Job]] = {}
    for job in jobs:
        for problem in found[job].problems:
            jobs_by_problem.setdefault(problem, []).append(job)
    for problem, affected in jobs_by_problem.items():
        first = affected[0]
        if first.values and len(affected) < sum(job.scene == first.scene for job in jobs):
            others = f" and {len(affected) - 1} more" if affected[1:] else ""
            problem = replace(problem, message=f"{problem.message}\nfor {first}{others}")
        report.extend([problem])
    _refuse_overwriting(batch, {name for findings in found.values() for name in findings.inputs}, report)
    return [Workload(job, found[job].frames, found[job].pixels, found[job].chunks) for job in jobs]


def _inspect(speak: bool, job: Job, advance: Advance) -> _Findings:
    report, scene, all_settings = Report(), None, []
    with report.collecting():
        scene = load_scene(job.scene, job.overrides)
    for target in job.targets:
        with report.collecting(), located(target.span):
            format_of(target.file)
            output = target.output_for(scene) if scene else target.output
            try:
                if scene is None:
                    check_outputs([output])
                else:
                    all_settings += [plan.settings for plan in plan_outputs(scene, [output])]
            except InputError as error:
                raise InputError(renamed(error.diagnostics, output.file, target.file)) from None
    if scene is None:
        return _Findings(report.diagnostics, [])
    if not report.failed:
        with report.collecting(), suppress(RunError):  # That fails only this job, when its turn comes.
            if speak:
                prepare(scene, [target.output_for(scene) for target in job.targets])
            else:
                scene.narration.check()
    all_settings = [settings for settings in all_settings if settings.format not in (SRT, VTT, SHEET)]
    longest_video = max((settings.count for settings in all_settings if settings.format.codec), default=0)
    return _Findings(
        [*scene.warnings, *report.diagnostics],
        list(scene.files.contents),
        sum(settings.count for settings in all_settings),
        sum(settings.count * math.prod(settings.size) for settings in all_settings),
        chunk_count(longest_video, scene.has_depth),
    )


def _refuse_overwriting(batch: Batch, inputs: set[str], report: Report) -> None:
    places = {identity(Path(name)) for name in inputs}
    for job in batch.jobs if places else ():
        for target in job.targets:
            if identity(target.file) in places:
                message = f'"{target.file}" is read by a scene of this batch, so it cannot be an output'
                report.error(message, target.span, "choose another name")
