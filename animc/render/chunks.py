"""Renders a video or a PNG sequence as chunks of frames, which any process can draw and encode."""

from __future__ import annotations

import math
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from animc.encode import flashes
from animc.encode.codecs import H264, LONGEST_GROUP
from animc.encode.png import write_png
from animc.executor import Advance, Executor, InProcess
from animc.immutable import immutable
from animc.render.formats import STEP_DECK
from animc.render.frame_source import FrameSource
from animc.render.settings import RenderSettings

# Each chunk opens with a key frame: at 120 frames a chunk a quiet video grows by 20%, at 30 by 175%.
_UNSPLIT_FRAMES = 160
# Frames in space are slow to draw, and more worth sharing. Split at 48, a turning surface grows by 10%.
_UNSPLIT_IN_SPACE, _LONGEST_IN_SPACE = 48, 120
_SEQUENCE_CHUNK = 8


@immutable()
class Chunk:
    """Consecutive frames that one process draws and encodes."""

    frames: range
    folder: Path | None
    """Where its files go. With none, they are returned."""


@immutable()
class Encoded:
    """A chunk's result. `files` is empty unless the chunk had no folder to write to."""

    flash_samples: dict[int, bytes]  # of the frames that were drawn
    files: dict[str, bytes]


def chunk_count(frames: int, in_space: bool) -> int:
    """For so many frames to encode. An even number keeps two cores busy."""
    unsplit, longest = (
        (_UNSPLIT_IN_SPACE, _LONGEST_IN_SPACE) if in_space else (_UNSPLIT_FRAMES, LONGEST_GROUP)
    )
    return 1 if frames < unsplit else 2 * math.ceil(frames / (2 * longest))


def video_chunks(source: FrameSource, frames: range) -> list[range]:
    """Ranges of about equal work, which depend only on the scene and the settings."""
    is_h264 = source.settings.format.codec == H264  # The others encode repeats too.
    work = [each.start for each in source.stretches(frames)] if is_h264 else frames
    parts = chunk_count(len(work), source.scene.has_depth)
    starts = (work[len(work) * n // parts] for n in range(parts))
    return [range(*ends) for ends in pairwise([*starts, frames.stop])]


def sequence_chunks(source: FrameSource) -> list[range]:
    starts = source.drawn[::_SEQUENCE_CHUNK].tolist()
    return [range(*ends) for ends in pairwise([*starts, source.settings.count])]


def file_name(settings: RenderSettings, first_frame: int) -> str:
    codec = settings.format.codec
    return f"{first_frame}.{codec.chunk_format if codec else 'png'}"


def poster_name(first_frame: int) -> str:
    return f"poster-{first_frame}"


def encode_chunks(
    source: FrameSource,
    frame_ranges: list[range],
    folder: Path,
    executor: Executor,
    advance: Advance,
    record: Callable[[int, bytes], None],
    overlap: bool,
) -> None:
    """Leaves the chunks' files in `folder`, and hands their flash samples to `record`.

    With `overlap`, this process may briefly run two encoders, which takes more memory.
    """

    def collect(chunk: Chunk, encoded: Encoded) -> None:
        for index, samples in encoded.flash_samples.items():
            record(index, samples)
        for _ in range(len(chunk.frames) - len(encoded.flash_samples)):  # Workers report only what they draw.
            advance()
        for name, content in encoded.files.items():
            (folder / name).write_bytes(content)

    # Last first: scenes tend to grow busier, and the slowest chunk should not be the one left to wait for.
    # But a deck's chunks are many and short, and a simulation is quickest forwards.
    ordered = frame_ranges if source.settings.slides else reversed(frame_ranges)
    chunks = [Chunk(frames, folder if executor.shares_disk else None) for frames in ordered]
    if overlap and isinstance(executor, InProcess) and source.settings.format.codec:
        with ExitStack() as unfinished:
            for chunk in chunks:
                with unfinished.pop_all():  # Meanwhile the previous encoder finishes.
                    collect(chunk, _feed_encoder(source, chunk.frames, folder, advance, unfinished))
    else:
        executor.run(encode_chunk, source, chunks, advance, collect)


def encode_chunk(source: FrameSource, chunk: Chunk, advance: Advance) -> Encoded:
    if chunk.folder is None:
        with tempfile.TemporaryDirectory(prefix="animc-") as folder:
            encoded = encode_chunk(source, replace(chunk, folder=Path(folder)), advance)
            return replace(encoded, files={path.name: path.read_bytes() for path in Path(folder).iterdir()})

    settings, samples = source.settings, {}
    if settings.format.codec:
        with ExitStack() as unfinished:
            return _feed_encoder(source, chunk.frames, chunk.folder, advance, unfinished)
    for first, *repeats in source.stretches(chunk.frames):
        frame, path = source.frame(first), chunk.folder / file_name(settings, first)
        write_png(path, frame, alpha=settings.transparent, quality=settings.quality)
        for index in repeats:
            shutil.copyfile(path, chunk.folder / file_name(settings, index))
        samples[first] = flashes.sample(frame)
        advance()
    return Encoded(samples, {})


def _feed_encoder(
    source: FrameSource, frames: range, folder: Path, advance: Advance, unfinished: ExitStack
) -> Encoded:
    """Draws the frames into a new encoder. Its file is complete once `unfinished` has been exited."""
    import imageio.v3 as imageio

    from animc.encode.video.writer import VideoPlugin

    settings, samples, stretches = source.settings, {}, source.stretches(frames)
    path = folder / file_name(settings, frames.start)
    encoding = replace(settings.encoding, has_pauses=bool(source.drawn[-1] >= len(source.drawn)))
    video = imageio.imopen(path, "w", plugin=VideoPlugin, encoding=encoding, count=len(frames))
    assert isinstance(video, VideoPlugin)
    unfinished.enter_context(video)
    source.expect(stretch.start for stretch in stretches)
    if settings.format == STEP_DECK and any(frames.start == clip.start for clip in settings.clips):
        poster = source.frame(frames.start)
        write_png(folder / poster_name(frames.start), poster, alpha=False, quality=settings.quality)
    for stretch in stretches:
        frame = source.frame(stretch.start)
        video.write(frame, source.changed, len(stretch))
        samples[stretch.start] = flashes.sample(frame)
        advance()
    video.end_input()
    return Encoded(samples, {})
