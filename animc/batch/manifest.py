"""manifest.json: a batch's jobs and files, for other programs. It holds no dates, so it repeats exactly."""

from __future__ import annotations

import json
import os
from pathlib import Path

from animc.batch.jobs import Batch, Job, Target, as_typed
from animc.batch.results import BatchResults
from animc.batch.state import BatchState
from animc.version import VERSION

NAME = "manifest.json"
MARK = '"format": "animc-manifest"'
MANIFEST_VERSION = 1


def describe(batch: Batch, state: BatchState, results: BatchResults) -> str:
    slides = results.first_slides(state)

    def output(target: Target) -> dict[str, object]:
        file = relative_path(batch.gallery, target.file)
        if failure := results.failure(target):
            return {"file": file, "status": "failed", "errors": [each.message for each in failure.problems]}
        whole, own = state.entry(target.file), state.entry(target.output.file)
        return {
            "file": file,
            "status": "ok",
            **({"slide": slides[id(target)], "slides": own.slides} if target.deck else {}),
            "title": own.title,
            "bytes": whole.bytes,
            "size": own.size,
            "frames": own.frames,
            "seconds": own.seconds,
            "sha256": whole.files,
            "notices": own.notices,
            "warnings": own.warnings,
        }

    def describe_job(job: Job) -> dict[str, object]:
        return {
            "scene": relative_path(batch.gallery, job.scene),
            "values": job.values,
            "overrides": {name: as_typed(value) for name, value in job.overrides.items()},
            "outputs": list(map(output, job.targets)),
        }

    content = {
        "format": "animc-manifest",
        "version": MANIFEST_VERSION,
        "animc": VERSION,
        "title": batch.title,
        "jobs": list(map(describe_job, batch.jobs)),
    }
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def relative_path(folder: Path, path: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # It is on another drive.
        return path.absolute().as_posix()
