"""Draws one output's frames by number, and logs the samples that the check for flashing reads."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from animc.compose.frame_times import FrameTimes
from animc.encode.flashes import SAMPLE_BYTES, edge_color, first_flashing
from animc.render.renderable import DrawFrame, Renderable
from animc.render.settings import RenderSettings

if TYPE_CHECKING:
    from animc.encode.video.yuv import Box


class FrameSource:
    """It pickles without its frame pipeline, so that each worker sets up its own, once."""

    def __init__(self, scene: Renderable, settings: RenderSettings) -> None:
        self.scene, self.settings = scene, settings
        self.changed: Sequence[Box] | None = None  # areas that differ from the previous frame, if known
        self._last: tuple[Fraction, np.ndarray] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return FrameSource, (self.scene, self.settings), {"drawn": self.drawn}

    @cached_property
    def drawn(self) -> np.ndarray:
        """The numbers of the frames that need drawing. Each of the others is as the one before it."""
        settings, duration = self.settings, self.scene.duration
        if settings.count == 1:
            return np.zeros(1, np.intp)
        masks = [
            self._changes(slide.start, min(slide.rest, duration), len(clip), own_first=True)
            for slide, clip in zip(settings.slides, settings.clips, strict=True)
        ] or [self._changes(settings.start, duration, settings.count, own_first=False)]
        return np.concatenate(masks).nonzero()[0]

    def _changes(self, start: Fraction, last: Fraction, count: int, own_first: bool) -> np.ndarray:
        """For frames whose time stops at `last`. With `own_first`, the first shows another time."""
        times, mask = FrameTimes(start, self.settings.fps, count), np.zeros(count, bool)
        if running := times.before(last):
            mask[:running] = self.scene.changes(replace(times, count=running))
        mask[running : running + 1] = mask[: 1 + own_first] = True
        return mask

    def stretches(self, frames: range) -> list[range]:
        """The frames in runs that show one picture each."""
        first, stop = self.drawn.searchsorted([frames.start + 1, frames.stop])
        return [
            range(*ends) for ends in pairwise([frames.start, *self.drawn[first:stop].tolist(), frames.stop])
        ]

    def expect(self, indices: Iterable[int]) -> None:
        """These frames will be asked for next, in this order."""
        if expect := getattr(self._pipeline, "expect", None):
            times = [self._last[0] if self._last else None, *map(self._time, indices)]
            expect(time for before, time in pairwise(times) if time != before)

    def frame(self, index: int) -> np.ndarray:
        """The next call overwrites the array. A still stretch is drawn only once."""
        time, self.changed = self._time(index), []
        if self._last is None or self._last[0] != time:
            self._last = (time, self._pipeline(time))
            self.changed = getattr(self._pipeline, "changed", None)
        return self._last[1]

    @cached_property
    def _pipeline(self) -> DrawFrame:
        return self.scene.frame_pipeline(self.settings.size, not self.settings.transparent)

    def _time(self, index: int) -> Fraction:
        drawn = int(self.drawn[self.drawn.searchsorted(index, "right") - 1])
        return min(self.settings.time_of(drawn), self.scene.duration)


class SampleLog:
    """Flash samples, which arrive in any order and are read in order. On disk, so memory stays flat."""

    def __init__(self, path: Path, settings: RenderSettings) -> None:
        self._file, self._fps = path.open("w+b"), settings.fps
        self._places = np.zeros((settings.count, 2), np.int64)  # each frame's offset and length in the file

    def record(self, index: int, samples: bytes) -> None:
        """A frame that is not recorded counts as a repeat of the one before."""
        packed = zlib.compress(samples, 1)
        self._places[index] = self._file.tell(), len(packed)
        self._file.write(packed)

    @cached_property
    def first_flashing(self) -> int | None:
        """The first frame with harmful flashing. Read it only once all frames are recorded."""
        return first_flashing(self._read, self._fps)

    def edge_color(self, index: int) -> str:
        """The commonest colour around a frame's edge, as RRGGBB. Ask only once all frames are recorded."""
        offset, length = self._places[self._places[: index + 1, 1].nonzero()[0][-1]]
        self._file.seek(offset)
        return edge_color(zlib.decompress(self._file.read(length)))

    def _read(self) -> Iterator[bytes]:
        samples = bytes(SAMPLE_BYTES)
        for offset, length in self._places.tolist():
            if length:
                self._file.seek(offset)
                samples = zlib.decompress(self._file.read(length))
            yield samples

    def close(self) -> None:
        self._file.close()
