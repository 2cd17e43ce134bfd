"""How long each frame of an animated image shows, in the whole ticks that its format counts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from animc.encode import flashes
from animc.encode.clip import Clip


def timed_frames(clip: Clip, ticks_per_second: int) -> Iterator[tuple[np.ndarray, int]]:
    """Draws the frames in order, each with its delay."""
    return shown_frames(clip, delays(clip, ticks_per_second), 0)


def shown_frames(clip: Clip, delays: Iterable[int], first: int) -> Iterator[tuple[np.ndarray, int]]:
    """Draws the frames from `first` on, each with its delay, skipping those whose delay is 0."""
    timed = list(enumerate(delays, first))
    clip.expect([k for k, delay in timed if delay])
    for k, delay in timed:
        if delay:
            frame = clip.frame(k)
            clip.sampled(k, flashes.sample(frame))
            yield frame, delay
        clip.advance()


def delays(clip: Clip, ticks_per_second: int) -> Iterator[int]:
    """The delay of each frame, in ticks. They add up to the clip's duration.

    Times are rounded, not delays, so errors never pile up. A frame too brief to play gets 0 and gives its
    time to the next one, and the last frame always shows.
    """

    def ticks(seconds: Fraction) -> int:
        return int(seconds * ticks_per_second + Fraction(1, 2))

    shortest = shortest_delay(ticks_per_second)
    end = max(shortest, ticks(clip.duration))
    start = 0
    for k in range(clip.count):
        stop = end if k == clip.count - 1 else min(ticks((k + 1) / Fraction(clip.fps)), end - shortest)
        delay = stop - start if stop - start >= shortest else 0
        yield delay
        start += delay


def shortest_delay(ticks_per_second: int) -> int:
    """Browsers stretch a delay of 10 ms or less to 100 ms."""
    return ticks_per_second // 100 + 1


def split_delay(delay: int, longest: int) -> list[int]:
    """The delay in as few parts as a format can store, nearly equal so that none is too brief."""
    parts = -(-delay // longest)
    return [(delay + k) // parts for k in range(parts)]
