"""A take's frames by number, and the record of them that the flash warning is judged by."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from animc.encode.flashes import SAMPLE_BYTES, first_flashing
from animc.encode.video.yuv import Box
from animc.render.film import Camera, Film
from animc.render.settings import RenderSettings


class FrameSource:
    """It pickles without its camera, so that each worker sets up its own, once."""

    def __init__(self, film: Film, take: RenderSettings) -> None:
        self.film, self.take = film, take
        self.changed: Sequence[Box] | None = None  # since the frame asked for before, if the camera knows
        self._last: tuple[Fraction, np.ndarray] | None = None

    def __reduce__(self) -> tuple[type[FrameSource], tuple[Film, RenderSettings]]:
        return FrameSource, (self.film, self.take)

    def expect(self, indices: Iterable[int]) -> None:
        """These frames will be asked for next, in this order."""
        if expect := getattr(self._camera, "expect", None):
            times = [self._last[0] if self._last else None, *map(self._time, indices)]
            expect(time for before, time in pairwise(times) if time != before)

    def frame(self, index: int) -> np.ndarray:
        """The next call overwrites the array. The hold is drawn only once."""
        time, self.changed = self._time(index), []
        if self._last is None or self._last[0] != time:
            self._last = (time, self._camera(time))
            self.changed = getattr(self._camera, "changed", None)
        return self._last[1]

    @cached_property
    def _camera(self) -> Camera:
        _let_the_allocator_keep_memory()
        return self.film.camera(self.take.size, not self.take.transparent)

    def _time(self, index: int) -> Fraction:
        return min(self.take.start + index / self.take.fps, self.film.duration)


def _let_the_allocator_keep_memory() -> None:
    """glibc hands freed memory back to the system until it has once seen a large block freed.

    Until then every temporary array costs page faults, which makes converting a busy frame 4x slower.
    """
    np.empty(16 << 20, np.uint8)


class SampleLog:
    """Flash samples, which arrive in any order and are read in order. On disk, so memory stays flat."""

    def __init__(self, path: Path, take: RenderSettings) -> None:
        self._file, self._fps = path.open("w+b"), take.fps
        self._places = np.zeros((take.count, 2), np.int64)  # each frame's offset and length in the file

    def record(self, first_index: int, samples: bytes) -> None:
        for index, start in enumerate(range(0, len(samples), SAMPLE_BYTES), first_index):
            packed = zlib.compress(samples[start : start + SAMPLE_BYTES], 1)
            self._places[index] = self._file.tell(), len(packed)
            self._file.write(packed)

    @cached_property
    def first_flashing(self) -> int | None:
        """Ask only once all frames have been recorded."""
        return first_flashing(self._read, self._fps)

    def _read(self) -> Iterator[bytes]:
        samples = bytes(SAMPLE_BYTES)
        for offset, length in self._places:
            if length:  # A writer may skip a frame, which leaves the one before on show.
                self._file.seek(offset)
                samples = zlib.decompress(self._file.read(length))
            yield samples

    def close(self) -> None:
        self._file.close()
