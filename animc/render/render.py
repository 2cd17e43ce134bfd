"""From a film to finished files."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Protocol

from animc.diagnostics import InputError, RunError
from animc.encode.png import Numbering
from animc.encode.video import subtitles
from animc.encode.video.ffmpeg import find_in_advance
from animc.encode.video.join import Extras
from animc.executor import Executor, usable_cores
from animc.files.atomic import publish, publish_all, scratch_beside
from animc.render import chunks, size_budget, writers
from animc.render.amounts import show_bytes, show_size
from animc.render.film import Film
from animc.render.formats import GIF, SEQUENCE, SRT, VTT
from animc.render.frame_source import FrameSource, SampleLog
from animc.render.outputs import Output, try_place
from animc.render.result import Rendered
from animc.render.settings import RenderPlan, RenderSettings, plan_outputs

__all__ = ["Output", "Progress", "Rendered", "prepare", "render"]

_HOPELESS = 3  # budgets; a GIF that has grown so large is not written to its end


class Progress(Protocol):
    def start(self, label: str, frames: int) -> None:
        """A pass over the frames begins. An output with a size budget may take several."""

    def advance(self) -> None: ...

    def finish(self, rendered: Rendered) -> None:
        """An output is in its place, and stays there even if a later one fails."""


class _Silent:
    def start(self, label: str, frames: int) -> None: ...
    def advance(self) -> None: ...
    def finish(self, rendered: Rendered) -> None: ...


def prepare(film: Film, outputs: Sequence[Output]) -> None:
    """Checks the sound that these outputs need, and has the speech made. A pickled film then carries it."""
    if film.narration.has_sound and any(output.format.codec for output in outputs):
        film.narration.check()
        film.narration.speak()


def render(
    film: Film,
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
    plans, results = plan_outputs(film, outputs), []
    for output in outputs:
        try_place(output)
    if any(plan.take.format.codec for plan in plans):
        find_in_advance()
    prepare(film, outputs)
    for plan in plans:
        with scratch_beside(plan.path) as scratch:
            if plan.take.format in (SRT, VTT):
                results.append(_write_subtitles(film, plan, scratch))
            else:
                results.append(_Render(film, plan, scratch, jobs or usable_cores(), executor, progress).run())
        progress.finish(results[-1])
    return results


class _Subtitles(Rendered):
    @property
    def summary(self) -> str:
        return f"subtitles, {show_bytes(self.bytes)}"


def _write_subtitles(film: Film, plan: RenderPlan, scratch: Path) -> Rendered:
    take = plan.take
    cues = subtitles.within(film.narration.subtitles(), take.start, take.seconds)
    size = (scratch / "text").write_bytes(subtitles.srt(cues) if take.format is SRT else subtitles.vtt(cues))
    publish(scratch / "text", plan.path)
    return _Subtitles(plan.path, take.size, 0, size, () if cues else ("no caption falls in this stretch",))


class _FarTooLarge(Exception):
    """Ends an attempt early. Its argument is the size that the file was heading for."""


class _Render:
    """The attempts at one output. Without a budget there is just one."""

    def __init__(
        self,
        film: Film,
        plan: RenderPlan,
        scratch: Path,
        jobs: int,
        executor: Executor | None,
        progress: Progress,
    ) -> None:
        self._film, self._plan, self._scratch = film, plan, scratch
        self._jobs, self._executor, self._progress = jobs, executor, progress
        self._attempts = 0
        self._extras = Extras()
        self._written: dict[
            RenderSettings, tuple[Path, int | None]
        ] = {}  # the file, and its first flashing frame

    def run(self) -> Rendered:
        plan, notices = self._plan, list(self._plan.notices)
        if plan.take.format.codec:
            self._extras = self._gather_extras(notices)
        if plan.budget is None:
            take, size = plan.take, self._attempt(plan.take)
        else:
            take, size = self._fit(plan.budget)
            if size > plan.budget:
                raise RunError(
                    f'"{plan.path}" does not fit in {show_bytes(plan.budget)}: even at {show_size(take.size)}'
                    f" and the lowest quality it takes about {show_bytes(size)}",
                    hint="raise --max-size, or render a shorter stretch with --from and --to"
                    + ("; an MP4 is usually far smaller" if take.format is GIF else ""),
                )
            if take != plan.take:
                losses = size_budget.what_was_given_up(plan.take, take)
                notices.append(f"reduced to fit {show_bytes(plan.budget)}: {losses}")
        if take.stored_size != take.size:
            notices.append(
                f"padded from {show_size(take.size)} to {show_size(take.stored_size)}:"
                f" {take.format.name} needs even sides"
            )
        file, flashing = self._written[take]
        self._publish(file, take)
        warnings = () if flashing is None else (_flash_warning(take, flashing),)
        return Rendered(plan.path, take.stored_size, take.count, size, tuple(notices), warnings)

    def _gather_extras(self, notices: list[str]) -> Extras:
        narration, take, sound = self._film.narration, self._plan.take, None
        if narration.has_sound:
            from animc.render import soundtrack

            bitrate = soundtrack.bitrate_within(self._plan.budget, take.seconds)
            sound = soundtrack.write_soundtrack(narration.sounds(), take, bitrate, self._scratch)
            if bitrate < soundtrack.BITRATE:
                notices.append(f"sound reduced from {soundtrack.BITRATE // 1000} to {bitrate // 1000} kbit/s")
        cues = [] if narration.draws_captions else narration.subtitles()
        chapters, cues = (
            subtitles.within(each, take.start, take.seconds) for each in (narration.chapters(), cues)
        )
        return Extras(self._film.title, chapters, cues, sound, narration.language)

    def _fit(self, limit: int) -> tuple[RenderSettings, int]:
        """The sound is the same in every attempt, so the picture is fitted into what it leaves."""
        sound = self._extras.sound.stat().st_size if self._extras.sound else 0
        if sound >= limit:
            raise RunError(
                f'"{self._plan.path}" does not fit in {show_bytes(limit)}:'
                f" its sound alone takes {show_bytes(sound)}",
                hint="raise --max-size, or render a shorter stretch with --from and --to",
            )
        take, size = size_budget.fit(
            self._plan.take, limit - sound, lambda take: max(1, self._attempt(take) - sound)
        )
        return take, size + sound

    def _attempt(self, take: RenderSettings) -> int:
        """Writes the take in the scratch folder, and gives its bytes."""
        self._attempts += 1
        path = self._scratch / f"attempt-{self._attempts}{self._plan.path.suffix.lower()}"
        limit, advance = self._plan.budget, self._progress.advance

        def grown(frames: int, size: int) -> None:
            if limit and frames > take.count / 8 and size > _HOPELESS * limit:
                raise _FarTooLarge(size * take.count // frames)

        again = f" (try {self._attempts} to fit)" if self._attempts > 1 else ""
        self._progress.start(self._plan.path.name + again, take.count)
        with closing(SampleLog(self._scratch / "samples", take)) as samples:
            if take.count > 1:
                self._film.simulate()
            footage = FrameSource(self._film, take)
            try:
                writers.write(
                    writers.Job(
                        footage, path, advance, samples, self._jobs, self._executor, self._extras, grown
                    )
                )
            except _FarTooLarge as stopped:
                path.unlink()
                return stopped.args[0]
            size = (
                sum(each.stat().st_size for each in path.iterdir()) if path.is_dir() else path.stat().st_size
            )
            if limit and size > limit:
                path.unlink()
            else:
                self._written[take] = (path, samples.first_flashing)
        return size

    def _publish(self, file: Path, take: RenderSettings) -> None:
        numbering = Numbering.of(self._plan.path) if take.format is SEQUENCE else None
        if numbering is None:
            publish(file, self._plan.path)
        else:
            frames = {file / chunks.file_name(take, n): numbering.path(n) for n in range(take.count)}
            publish_all(frames, numbering.left_over(take.count), self._scratch)


def _flash_warning(take: RenderSettings, frame: int) -> str:
    return (
        "a large area flashes more than three times a second"
        f" near {float(take.start + frame / take.fps):.1f} s,"
        " which can cause seizures (WCAG 2.3.1); slow it down, or make it smaller or fainter"
    )
