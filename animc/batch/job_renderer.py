"""Renders one batch job, in a worker process or on a cluster's machine."""

from __future__ import annotations

import base64
import io
import tempfile
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from animc.batch.inputs import VoiceInput, digest_of, files_of, voices_of
from animc.batch.jobs import Job, Target, recipe
from animc.batch.state import OutputRecord
from animc.batch.targets import in_batch_terms, renamed
from animc.diagnostics import AnimcError, Diagnostic
from animc.executor import Advance, Executor
from animc.pipeline.loaded_scene import LoadedScene, load_scene
from animc.render.formats import SHEET
from animc.render.render import Rendered, prepare, render
from animc.render.settings import RenderSettings, plan_outputs

_THUMBNAIL_SIDE = 400  # px


@dataclass(frozen=True)
class LoadedJob:
    """A job's scene, with the hashes of what it read."""

    scene: LoadedScene
    inputs: dict[str, str]
    voices: list[VoiceInput]


@dataclass(frozen=True)
class JobTask:
    """What a worker is sent for one job."""

    number: int
    job: Job
    """With only the targets that are to be rendered."""
    frames: int
    processes: int
    folder: Path | None
    """Target n is written to the folder n in it. With none, the files are returned."""
    batch_folder: Path
    loaded: LoadedJob | None = None
    """Sent along to a worker that cannot load the scene itself."""

    def load(self) -> LoadedJob:
        scene = load_scene(self.job.scene, self.job.overrides)
        outputs = [target.output_for(scene) for target in self.job.targets]
        prepare(scene, outputs)
        spoken = any(output.format_for(scene).codec for output in outputs)
        voices = voices_of(scene, self.batch_folder) if spoken else []
        return LoadedJob(scene, files_of(scene, self.batch_folder), voices)


@dataclass
class JobResult:
    entries: list[OutputRecord] = field(default_factory=list)
    """For the targets that were finished, in order."""
    problems: list[Diagnostic] = field(default_factory=list)
    contents: dict[str, bytes] = field(default_factory=dict)


def render_job(debug: bool, task: JobTask, advance: Advance, executor: Executor | None = None) -> JobResult:
    """Renders the job's targets. A failure is returned; with `debug`, a fault in animc is raised."""
    if task.folder is None:
        with tempfile.TemporaryDirectory(prefix="animc-") as folder:
            result = render_job(debug, replace(task, folder=Path(folder)), advance)
            for number, entry in enumerate(result.entries):
                for name in entry.files:
                    result.contents[f"{number}/{name}"] = Path(folder, str(number), name).read_bytes()
            return result

    result = JobResult()
    try:
        renderer = _JobRenderer(task.loaded or task.load(), task, advance, executor)
        for number, target in enumerate(task.job.targets):
            result.entries.append(renderer.render_target(target, task.folder / str(number)))
    except AnimcError as error:
        result.problems += error.diagnostics
    except MemoryError:
        result.problems.append(Diagnostic("out of memory", hint="try a smaller size or fewer --jobs"))
    except BrokenPipeError:  # The batch's own process has ended.
        raise
    except Exception as error:
        if debug:
            raise
        hint = "this is a fault in animc; run it again with --debug, and report what that prints"
        result.problems.append(Diagnostic(f"unexpected {type(error).__name__}: {error}"[:500], hint=hint))
    return result


class _JobRenderer:
    """Renders a job's targets, and serves as the Progress of those renders."""

    def __init__(self, loaded: LoadedJob, task: JobTask, advance: Advance, executor: Executor | None) -> None:
        self._scene, self._loaded, self._task, self._executor = loaded.scene, loaded, task, executor
        self._advance, self._frames_left = advance, task.frames
        self._thumbnail = cache(partial(_draw_thumbnail, loaded.scene))
        # Only what simulating finds: the warnings from reading were shown before the batch began.
        self._findings: list[Diagnostic] = []
        self._scene.listen(self._findings.append)
        self._scene.simulate()

    def start(self, label: str, frames: int) -> None: ...
    def finish(self, rendered: Rendered) -> None: ...

    def advance(self) -> None:
        self._frames_left -= 1
        if self._frames_left >= 0:  # Fitting a size budget can take more frames than were announced.
            self._advance()

    def _found(self, severity: str) -> list[str]:
        return [_in_one_line(found) for found in self._findings if found.severity == severity]

    def render_target(self, target: Target, folder: Path) -> OutputRecord:
        output = target.output_for(self._scene)
        output = replace(output, file=folder / output.file.name)
        try:
            settings = plan_outputs(self._scene, [output])[0].settings
            rendered, *_ = render(
                self._scene, [output], jobs=self._task.processes, progress=self, executor=self._executor
            )
        except AnimcError as error:
            problems = renamed(error.diagnostics, output.file, target.file)
            raise AnimcError(in_batch_terms(problem, target.span) for problem in problems) from error
        files = sorted(folder.iterdir(), key=lambda file: (file != output.file, file.name))
        return OutputRecord(
            recipe=recipe(self._task.job, target.output, self._task.batch_folder),
            inputs=self._loaded.inputs,
            voices=self._loaded.voices if settings.format.codec else [],
            files={file.name: digest_of(file) or "" for file in files},
            bytes=rendered.bytes,
            title=self._scene.title,
            size=list(rendered.size) if rendered.frames else None,
            frames=rendered.frames,
            seconds=float(settings.seconds) if settings.count > 1 else None,
            notices=[*self._found("notice"), *rendered.notices],
            warnings=[*self._found("warning"), *rendered.warnings],
            thumbnail=self._thumbnail(_thumbnail_time(settings)) if rendered.frames else "",
            slides=rendered.slides or 1,
        )


def _draw_thumbnail(scene: LoadedScene, time: Fraction) -> str:
    from PIL import Image

    scale = min(1, _THUMBNAIL_SIDE / max(scene.size))
    width, height = (max(1, round(side * scale)) for side in scene.size)
    frame = scene.frame_pipeline((width, height), True)(min(time, scene.duration))
    packed = io.BytesIO()
    Image.fromarray(frame[..., :3]).save(packed, "WEBP", quality=75, method=1)
    return base64.b64encode(packed.getvalue()).decode()


def _thumbnail_time(settings: RenderSettings) -> Fraction:
    """Two thirds of the way through, as scenes tend to start empty and some fade out."""
    if settings.slides:
        return settings.slides[len(settings.slides) * 2 // 3].rest
    if settings.format is SHEET:
        return settings.start + settings.seconds * 2 / 3
    return settings.time_of(settings.count * 2 // 3)


def _in_one_line(found: Diagnostic) -> str:
    """Without this machine's folder."""
    place = f" ({Path(str(found.span)).name})" if found.span else ""
    return "; ".join(filter(None, (found.message + place, found.hint))).replace("\n", " ")
