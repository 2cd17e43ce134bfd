"""A streaming GIF writer. It works in chunks of frames, which any process can encode."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import imageio.v3 as iio
from imageio.core.request import Request
from imageio.core.v3_plugin_api import PluginV3

from animc.encode.clip import Clip
from animc.encode.frame_delays import delays, shown_frames
from animc.encode.gif import format
from animc.encode.gif.indexing import GifColors
from animc.encode.gif.painter import ChunkEnds, GifPainter, visible
from animc.encode.gif.palette_survey import ColorSurvey
from animc.executor import Advance, Executor, InProcess

CHUNK_FRAMES = 25
_SAMPLED_FRAMES = 16


@dataclass(frozen=True)
class _Gif:
    """What all chunks share."""

    clip: Clip
    entries: int
    dither: bool

    @cached_property
    def colors(self) -> GifColors:
        clip = self.clip
        samples = sorted({k * (clip.count - 1) // (_SAMPLED_FRAMES - 1) for k in range(_SAMPLED_FRAMES)})
        clip.expect(samples)
        survey = ColorSurvey.of_frames(visible(clip.frame(k), clip.transparent) for k in samples)
        return GifColors(survey, clip.flat_colors, clip.size, self.entries, self.dither)

    def __getstate__(self) -> dict[str, Any]:
        """Chooses the palette only now, so that this overlaps with the workers' start-up."""
        return {**vars(self), "colors": self.colors}


class _Chunk(NamedTuple):
    first: int
    delays: list[int]
    follows: int | None  # the frame that shows before it


class _Painted(NamedTuple):
    images: bytes
    ends: ChunkEnds
    flash_samples: list[tuple[int, bytes]]


def write_gif(
    path: Path,
    clip: Clip,
    *,
    plays: int = 0,
    colors: int = 256,
    dither: bool = True,
    executor: Executor | None = None,
    on_written: Callable[[int, int], None] = lambda frames, size: None,
) -> None:
    """Writes the clip to play `plays` times (0 is endless), with palettes of at most `colors` entries.

    `on_written` is called with the frames and the bytes so far, the same for any executor.
    """
    entries = min(max(colors, 4), 256) - 1  # one is the transparent one
    gif = _Gif(replace(clip, advance=Clip.advance, sampled=Clip.sampled), entries, dither)
    chunks = _chunks(clip)
    with path.open("wb") as file, iio.imopen(file, "w", plugin=GifPlugin, gif=gif, plays=plays) as plugin:
        assert isinstance(plugin, GifPlugin)
        early: dict[int, tuple[_Chunk, _Painted]] = {}
        done = 0

        def collect(chunk: _Chunk, painted: _Painted) -> None:
            nonlocal done
            early[chunk.first] = chunk, painted
            while done in early:
                chunk, painted = early.pop(done)
                plugin.painter.append(painted.images, painted.ends)
                for sample in painted.flash_samples:
                    clip.sampled(*sample)
                done += len(chunk.delays)
                on_written(done, file.tell())

        if clip.transparent:  # What an image erases depends on all before it.
            painter = plugin.painter
            for chunk in chunks:
                for frame, delay in shown_frames(clip, chunk.delays, chunk.first):
                    painter.add(frame, delay)
                on_written(chunk.first + len(chunk.delays), file.tell())
        else:
            (executor or InProcess()).run(_paint, gif, chunks, clip.advance, collect)
        plugin.finish()


def _chunks(clip: Clip) -> list[_Chunk]:
    chunks, follows, waiting = [], None, delays(clip, format.TICKS_PER_SECOND)
    for first in range(0, clip.count, CHUNK_FRAMES):
        chunks.append(_Chunk(first, own := list(islice(waiting, CHUNK_FRAMES)), follows))
        follows = max((k for k, delay in enumerate(own, first) if delay), default=follows)
    return chunks


def _paint(gif: _Gif, chunk: _Chunk, advance: Advance) -> _Painted:
    images: list[bytes] = []
    samples: list[tuple[int, bytes]] = []
    clip = replace(gif.clip, advance=advance, sampled=lambda *sample: samples.append(sample))
    painter = GifPainter(clip.size, gif.colors, False, images.append)
    if chunk.follows is not None:
        painter.resume(clip.frame(chunk.follows))
    for frame, delay in shown_frames(clip, chunk.delays, chunk.first):
        painter.add(frame, delay)
    return _Painted(b"".join(images), painter.ends, samples)


class GifPlugin(PluginV3):
    """An imageio plugin: give its `painter` the frames, then `finish`.

    imageio hides errors raised in a constructor and calls `close` even on Ctrl-C, so neither does any work.
    """

    def __init__(self, request: Request, *, gif: _Gif, plays: int) -> None:
        super().__init__(request)
        self._gif, self._plays = gif, plays

    @cached_property
    def painter(self) -> GifPainter:
        file, clip, colors = self.request.get_file(), self._gif.clip, self._gif.colors
        file.write(format.header(clip.size, colors.palette.colors, self._plays))
        return GifPainter(clip.size, colors, clip.transparent, file.write)

    def finish(self) -> None:
        self.painter.finish(repeats=self._plays != 1)
        self.request.get_file().write(format.TRAILER)
