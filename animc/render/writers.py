"""One writer function for each output format, which draws and encodes the frames to a temporary path."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from animc.encode.png import write_png
from animc.encode.video.muxer import VideoExtras, mux
from animc.executor import Advance, Executor
from animc.immutable import immutable
from animc.render import formats
from animc.render.frame_source import FrameSource, SampleLog
from animc.render.workers import choose_executor

if TYPE_CHECKING:
    from animc.encode.clip import Clip
    from animc.parallel.pool import SpareWorker
    from animc.render import decks


@immutable()
class WriteJob:
    """What a writer needs for one file."""

    source: FrameSource
    path: Path
    """In a scratch folder, where a writer may leave other files. For a sequence it is a folder."""
    advance: Advance
    samples: SampleLog
    processes: int
    executor: Executor | None
    extras: VideoExtras
    on_written: Callable[[int, int], None]
    """Called with the frames and the bytes written so far, by a writer that knows them."""
    slides: Sequence[decks.SlideContent] = ()
    spare: SpareWorker | None = None


def write(job: WriteJob) -> None:
    _WRITERS[job.source.settings.format.name](job)


def _encode_chunks(job: WriteJob, frame_ranges: list[range], folder: Path) -> None:
    from animc.render import chunks

    executor = job.executor or choose_executor(job.source, len(frame_ranges), job.processes, job.spare)
    chunks.encode_chunks(
        job.source, frame_ranges, folder, executor, job.advance, job.samples.record, overlap=job.processes > 1
    )


def _write_video(job: WriteJob) -> None:
    from animc.render import chunks

    settings = job.source.settings
    frame_ranges = chunks.video_chunks(job.source, range(settings.count))
    _encode_chunks(job, frame_ranges, job.path.parent)
    parts = [(chunks.file_name(settings, frames.start), len(frames)) for frames in frame_ranges]
    mux(
        parts,
        job.path,
        settings.encoding,
        replace(job.extras, title=job.extras.title or job.source.scene.title),
        meanwhile=lambda: job.samples.first_flashing,
    )


def _write_sequence(job: WriteJob) -> None:
    from animc.render import chunks

    job.path.mkdir()
    _encode_chunks(job, chunks.sequence_chunks(job.source), job.path)


def _write_still(job: WriteJob) -> None:
    settings = job.source.settings
    write_png(job.path, job.source.frame(0), alpha=settings.transparent, quality=settings.quality)
    job.advance()


def _clip(job: WriteJob) -> Clip:
    from animc.encode.clip import Clip

    source, settings = job.source, job.source.settings
    return Clip(
        settings.size,
        settings.fps,
        settings.count,
        source.frame,
        settings.transparent,
        source.scene.flat_colors(),
        advance=job.advance,
        seconds=settings.seconds,
        sampled=job.samples.record,
        expect=source.expect,
    )


def _write_gif(job: WriteJob) -> None:
    from animc.encode.gif.writer import CHUNK_FRAMES, write_gif

    settings = job.source.settings
    chunk_count = 1 if settings.transparent else settings.count // CHUNK_FRAMES
    executor = job.executor or choose_executor(job.source, chunk_count, job.processes, job.spare)
    write_gif(
        job.path,
        _clip(job),
        plays=settings.plays,
        colors=settings.colors,
        dither=settings.dither,
        executor=executor,
        on_written=job.on_written,
    )


def _write_webp(job: WriteJob) -> None:
    from animc.encode.webp import write_webp

    write_webp(job.path, _clip(job), plays=job.source.settings.plays, quality=job.source.settings.quality)


def _write_apng(job: WriteJob) -> None:
    from animc.encode.apng import write_apng

    write_apng(job.path, _clip(job), plays=job.source.settings.plays, quality=job.source.settings.quality)


def _write_deck(job: WriteJob) -> None:
    from animc.encode.deck import Slide, write_deck

    scene, gif = job.source.scene, job.path.with_suffix(".gif")
    _write_gif(replace(job, path=gif))
    title = scene.title or scene.name
    write_deck(job.path, [Slide(title, gif, alt_text=title)])


def _write_video_deck(job: WriteJob) -> None:
    from animc.encode.deck import write_deck
    from animc.encode.web_deck import write_web_deck
    from animc.render import chunks, decks

    scene, settings, folder = job.source.scene, job.source.settings, job.path.parent
    of_slides = [chunks.video_chunks(job.source, clip) for clip in settings.clips]
    _encode_chunks(job, [frames for ranges in of_slides for frames in ranges], folder)
    slides = list(decks.finished_slides(settings, of_slides, job.slides, job.samples, folder))
    if settings.format is formats.STEP_DECK:
        write_deck(job.path, slides, scene.title or scene.name)
    else:
        write_web_deck(job.path, slides, scene.title or scene.name)


_WRITERS: dict[str, Callable[[WriteJob], None]] = {
    formats.MP4.name: _write_video,
    formats.WEBM.name: _write_video,
    formats.MOV.name: _write_video,
    formats.GIF.name: _write_gif,
    formats.WEBP.name: _write_webp,
    formats.APNG.name: _write_apng,
    formats.DECK.name: _write_deck,
    formats.STEP_DECK.name: _write_video_deck,
    formats.WEB_DECK.name: _write_video_deck,
    formats.PNG.name: _write_still,
    formats.SEQUENCE.name: _write_sequence,
}
