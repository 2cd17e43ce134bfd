"""Renders a scene to its outputs: `render` checks them, fits any size budget, and writes each atomically."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from animc.diagnostics import InputError, RunError
from animc.encode.png import FrameNumbering
from animc.encode.video import subtitles
from animc.encode.video.muxer import VideoExtras
from animc.executor import Executor, usable_cores
from animc.files.atomic import publish, publish_all, scratch_beside
from animc.render import writers
from animc.render.formats import GIF, SEQUENCE, SHEET, SRT, VTT
from animc.render.frame_source import FrameSource, SampleLog
from animc.render.humanize import counted, format_bytes, format_size
from animc.render.outputs import Output, require_writable_output
from animc.render.renderable import Renderable
from animc.render.result import Rendered
from animc.render.settings import RenderPlan, RenderSettings, plan_outputs
from animc.render.workers import spare_worker

if TYPE_CHECKING:
    from animc.render import decks

__all__ = ["Output", "Progress", "Rendered", "prepare", "render"]

_ABORT_FACTOR = 3  # a GIF is abandoned once it is this many times its budget


class Progress(Protocol):
    def start(self, label: str, frames: int) -> None:
        """A pass over the frames begins. An output with a size budget may take several."""

    def advance(self) -> None: ...

    def finish(self, rendered: Rendered) -> None:
        """An output has been written, and stays even if a later one fails."""


class _Silent:
    def start(self, label: str, frames: int) -> None: ...
    def advance(self) -> None: ...
    def finish(self, rendered: Rendered) -> None: ...


def prepare(scene: Renderable, outputs: Sequence[Output]) -> None:
    """Checks the sound that these outputs need and synthesizes the speech, which then pickles too."""
    if scene.narration.has_sound and any(output.format_for(scene).codec for output in outputs):
        scene.narration.check()
        scene.narration.speak()


def render(
    scene: Renderable,
    outputs: Sequence[Output],
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> list[Rendered]:
    """Checks all outputs, then writes each whole or not at all.

    `jobs` is the most processes to draw in (default: the usable cores), unless an `executor` is given.
    """
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 1):
        raise InputError(f"--jobs must be 1 or more, not {jobs}", hint="leave it out to use every core")
    progress = progress or _Silent()
    plans, results = plan_outputs(scene, outputs), []
    for output in outputs:
        require_writable_output(output)
    if any(plan.settings.format.codec for plan in plans):
        from animc.encode.video.ffmpeg import find_in_advance

        find_in_advance()
    prepare(scene, outputs)
    for plan in plans:
        with scratch_beside(plan.path) as scratch:
            if plan.settings.format in (SRT, VTT):
                results.append(_write_subtitles(scene, plan, scratch))
            elif plan.settings.format is SHEET:
                results.append(_write_sheet(scene, plan, scratch))
            else:
                results.append(
                    _Render(scene, plan, scratch, jobs or usable_cores(), executor, progress).run()
                )
        progress.finish(results[-1])
    return results


class _Subtitles(Rendered):
    @property
    def summary(self) -> str:
        return f"subtitles, {format_bytes(self.bytes)}"


def _write_subtitles(scene: Renderable, plan: RenderPlan, scratch: Path) -> Rendered:
    settings = plan.settings
    cues = subtitles.within(scene.narration.subtitles(), settings.start, settings.seconds)
    size = (scratch / "text").write_bytes(
        subtitles.srt(cues) if settings.format is SRT else subtitles.vtt(cues)
    )
    publish(scratch / "text", plan.path)
    return _Subtitles(
        plan.path, settings.size, 0, size, () if cues else ("no caption falls in this stretch",)
    )


class _Sheet(Rendered):
    @property
    def summary(self) -> str:
        return f"{counted(self.frames, 'picture')}, {format_bytes(self.bytes)}"


def _write_sheet(scene: Renderable, plan: RenderPlan, scratch: Path) -> Rendered:
    """What `animc sheet` makes by default."""
    from animc.encode.pdf import write_pdf
    from animc.render.contact_sheet import WIDTH, draw_sheet, sheet_times
    from animc.render.handout import Handout

    start, end = plan.settings.start, plan.settings.start + plan.settings.seconds
    if scene.has_steps:
        handout = Handout(scene, start, end, WIDTH, paged=True)
        write_pdf(scratch / "sheet", handout.pages())
        size, count, notices = handout.size, handout.count, tuple(handout.notices)
    else:
        times = sheet_times(scene, start=start, end=None if start < scene.duration < end else end)
        page = draw_sheet(scene, times, WIDTH, language=scene.narration.language)
        write_pdf(scratch / "sheet", [page])
        size, count, notices = (WIDTH, len(page)), len(times), ()
    written = (scratch / "sheet").stat().st_size
    publish(scratch / "sheet", plan.path)
    return _Sheet(plan.path, size, count, written, notices)


class _FarTooLarge(Exception):
    """Ends an attempt early. Its argument is the file's estimated final size."""


class _Render:
    """The attempts at one output. Without a budget there is just one."""

    def __init__(
        self,
        scene: Renderable,
        plan: RenderPlan,
        scratch: Path,
        jobs: int,
        executor: Executor | None,
        progress: Progress,
    ) -> None:
        self._scene, self._plan, self._scratch = scene, plan, scratch
        self._jobs, self._executor, self._progress = jobs, executor, progress
        self._attempts = 0
        self._extras = VideoExtras()
        self._slides: list[decks.SlideContent] = []
        # For each attempt that fits: its file, and its first flashing frame.
        self._written: dict[RenderSettings, tuple[Path, int | None]] = {}

    def run(self) -> Rendered:
        plan, notices = self._plan, list(self._plan.notices)
        if plan.settings.slides:
            from animc.render import decks

            bitrate = self._bitrate(notices)
            self._slides = decks.slide_contents(self._scene, plan.settings, bitrate, self._scratch)
        elif plan.settings.format.codec:
            self._extras = self._gather_extras(notices)
        if plan.budget is None:
            settings, size = plan.settings, self._attempt(plan.settings)
        else:
            settings, size = self._fit(plan.budget)
            if size > plan.budget:
                raise RunError(
                    f'"{plan.path}" does not fit in {format_bytes(plan.budget)}: even at'
                    f" {format_size(settings.size)} and the lowest quality it takes about"
                    f" {format_bytes(size)}",
                    hint="raise --max-size, or render a shorter stretch with --from and --to"
                    + ("; an MP4 is usually far smaller" if settings.format is GIF else ""),
                )
            if settings != plan.settings:
                from animc.render import size_budget

                losses = size_budget.what_was_given_up(plan.settings, settings)
                notices.append(f"reduced to fit {format_bytes(plan.budget)}: {losses}")
        if settings.stored_size != settings.size:
            notices.append(
                f"padded from {format_size(settings.size)} to {format_size(settings.stored_size)}:"
                f" {settings.format.name} needs even sides"
            )
        file, flashing = self._written[settings]
        self._publish(file, settings)
        warnings = () if flashing is None else (_flash_warning(settings, flashing),)
        return Rendered(
            plan.path,
            settings.stored_size,
            settings.count,
            size,
            tuple(notices),
            warnings,
            len(settings.slides),
        )

    def _bitrate(self, notices: list[str]) -> int | None:
        """Of the sound, if there is any."""
        if not self._scene.narration.has_sound:
            return None
        from animc.render.soundtrack import BITRATE, bitrate_within

        bitrate = bitrate_within(self._plan.budget, self._plan.settings.seconds)
        if bitrate < BITRATE:
            notices.append(f"sound reduced from {BITRATE // 1000} to {bitrate // 1000} kbit/s")
        return bitrate

    def _gather_extras(self, notices: list[str]) -> VideoExtras:
        narration, settings, sound = self._scene.narration, self._plan.settings, None
        if bitrate := self._bitrate(notices):
            from animc.render.soundtrack import write_soundtrack

            sound = write_soundtrack(narration.sounds(), settings, bitrate, self._scratch)
        cues = [] if narration.draws_captions else narration.subtitles()
        chapters, cues = (
            subtitles.within(each, settings.start, settings.seconds) for each in (narration.chapters(), cues)
        )
        return VideoExtras(self._scene.title, chapters, cues, sound, narration.language)

    def _fit(self, limit: int) -> tuple[RenderSettings, int]:
        """The sound is the same in every attempt, so the picture is fitted into what it leaves."""
        tracks = self._extras.sound, *(slide.sound for slide in self._slides)
        sound = sum(track.stat().st_size for track in tracks if track)
        if sound >= limit:
            raise RunError(
                f'"{self._plan.path}" does not fit in {format_bytes(limit)}:'
                f" its sound alone takes {format_bytes(sound)}",
                hint="raise --max-size, or render a shorter stretch with --from and --to",
            )
        from animc.render import size_budget

        settings, size = size_budget.fit(
            self._plan.settings, limit - sound, lambda settings: max(1, self._attempt(settings) - sound)
        )
        return settings, size + sound

    def _attempt(self, settings: RenderSettings) -> int:
        """Writes the output with these settings in the scratch folder, and returns its size in bytes."""
        self._attempts += 1
        path = self._scratch / f"attempt-{self._attempts}{self._plan.path.suffix.lower()}"
        limit, advance = self._plan.budget, self._progress.advance

        def on_written(frames: int, size: int) -> None:
            if limit and frames > settings.count / 8 and size > _ABORT_FACTOR * limit:
                raise _FarTooLarge(size * settings.count // frames)

        again = f" (try {self._attempts} to fit)" if self._attempts > 1 else ""
        self._progress.start(self._plan.path.name + again, settings.count)
        with (
            closing(SampleLog(self._scratch / "samples", settings)) as samples,
            spare_worker(settings, 1 if self._executor else self._jobs) as spare,
        ):
            if settings.count > 1:
                self._scene.simulate()
            source = FrameSource(self._scene, settings)
            job = writers.WriteJob(
                source,
                path,
                advance,
                samples,
                self._jobs,
                self._executor,
                self._extras,
                on_written,
                self._slides,
                spare,
            )
            try:
                writers.write(job)
            except _FarTooLarge as stopped:
                path.unlink()
                return stopped.args[0]
            size = (
                sum(each.stat().st_size for each in path.iterdir()) if path.is_dir() else path.stat().st_size
            )
            if limit and size > limit:
                path.unlink()
            else:
                self._written[settings] = (path, samples.first_flashing)
        return size

    def _publish(self, file: Path, settings: RenderSettings) -> None:
        numbering = FrameNumbering.of(self._plan.path) if settings.format is SEQUENCE else None
        if numbering is None:
            publish(file, self._plan.path)
        else:
            from animc.render import chunks

            frames = {file / chunks.file_name(settings, n): numbering.path(n) for n in range(settings.count)}
            publish_all(frames, numbering.left_over(settings.count), self._scratch)


def _flash_warning(settings: RenderSettings, frame: int) -> str:
    return (
        "a large area flashes more than three times a second"
        f" near {float(settings.time_of(frame)):.1f} s,"
        " which can cause seizures (WCAG 2.3.1); slow it down, or make it smaller or fainter"
    )
