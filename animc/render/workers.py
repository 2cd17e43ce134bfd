"""Decides how many processes draw one output."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

import numpy as np

from animc.encode import flashes
from animc.executor import Executor, InProcess
from animc.render.formats import DECK, GIF, SEQUENCE
from animc.render.frame_source import FrameSource
from animc.render.settings import RenderSettings

if TYPE_CHECKING:
    from animc.parallel.pool import SpareWorker

# In all frames. A smaller output seldom needs a worker.
_SPARE_PIXELS, _SPARE_VIDEO_PIXELS = 100_000_000, 1_000_000_000
_WORKER_START_SECONDS = 0.4
_ENCODER_CORES = 2  # that one encoder keeps busy
_FEED_NANOSECONDS_PER_PIXEL = 1.5
_PNG_NANOSECONDS_PER_PIXEL = 20
_GIF_NANOSECONDS_PER_PIXEL = 3  # at the least


@contextmanager
def spare_worker(settings: RenderSettings, jobs: int) -> Iterator[SpareWorker | None]:
    """For a large output, a worker starts while the scene is simulated and tried."""
    is_shared = settings.format.codec or settings.format in (GIF, DECK, SEQUENCE)
    least = _SPARE_VIDEO_PIXELS if settings.format.codec else _SPARE_PIXELS
    if jobs < 2 or not is_shared or settings.count * math.prod(settings.size) < least:
        yield None
        return
    from animc.parallel.pool import SpareWorker

    with closing(SpareWorker()) as spare:
        spare.start()
        yield spare


def choose_executor(source: FrameSource, chunks: int, jobs: int, spare: SpareWorker | None) -> Executor:
    """A pool only where it saves more than it costs. The choice never changes the bytes."""
    if (processes := _processes(source, chunks, jobs)) > 1:
        from animc.parallel.pool import ProcessPool

        return ProcessPool(processes, includes_caller=True, spare=spare)
    if spare:
        spare.close()
    return InProcess()


def _processes(source: FrameSource, chunks: int, jobs: int) -> int:
    """One already keeps several cores busy, as its encoder runs beside it on threads of its own."""
    if min(jobs, chunks) < 2:
        return 1
    settings = source.settings
    codec, pixels = settings.format.codec, math.prod(settings.size) * 1e-9
    drawing, moving = _try_drawing(source)
    packing = _PNG_NANOSECONDS_PER_PIXEL if settings.format is SEQUENCE else _GIF_NANOSECONDS_PER_PIXEL
    drawing += pixels * (_FEED_NANOSECONDS_PER_PIXEL if codec else packing)
    # With 2% of the pixels changing, x264 takes twice its time for a quiet picture; with 25%, over thrice.
    encoding = pixels * codec.nanoseconds_per_pixel * min(1 + 5 * math.sqrt(moving), 3.5) if codec else 0
    on_all_cores = (drawing + encoding) / jobs
    in_one_process = max(drawing, encoding / _ENCODER_CORES, on_all_cores)
    processes = min(jobs, chunks, math.ceil(in_one_process / on_all_cores))
    saved = len(source.drawn) * (in_one_process - max(on_all_cores, in_one_process / processes))
    return 1 if saved < _WORKER_START_SECONDS else processes


def _try_drawing(source: FrameSource) -> tuple[float, float]:
    """The seconds to draw a typical frame with warm caches, and the share of its pixels that change."""
    middle = source.drawn.take(len(source.drawn) // 2 + np.arange(4), mode="clip").tolist()
    source.expect(middle[:2])  # which lets the first frame keep its backdrop
    source.frame(middle[0])
    timings, samples = [], []
    for index in middle[2:]:
        began = time.perf_counter()
        samples.append(np.frombuffer(flashes.sample(source.frame(index)), np.uint32))
        timings.append(time.perf_counter() - began)
    return min(timings), float(np.mean(samples[0] != samples[1]))
