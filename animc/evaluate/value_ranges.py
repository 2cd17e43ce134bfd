"""The ranges of values over a whole run, so that layout and number formats can stay the same throughout."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np

from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import State

if TYPE_CHECKING:
    from animc.simulate.run import Run

_GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples match no period, which avoids aliasing
_TIMES = 64
_cache: WeakKeyDictionary[Run, dict[Node, list[float]]] = WeakKeyDictionary()


def video_states(run: Run, rate: float, most: int) -> Iterator[State]:
    """States at even times from the start of the video to its end: `rate` a second, and `most` in all."""
    duration = float(run.plan.settings.duration)
    count = min(max(math.ceil(duration * rate), 1), most - 1)
    times = [duration * n / count for n in range(count + 1)]
    if run.clock.busy_times:
        times = sorted([*times, *_busy_times(run, count)])
    return map(run.shown_at, times)


def uneven_times(start: float, end: float, count: int) -> list[float]:
    """One in each of so many equal stretches, at places that match no period."""
    return [start + (end - start) * (n + (n + 1) * _GOLDEN % 1) / count for n in range(count)]


def _busy_times(run: Run, count: int) -> Iterator[float]:
    """Uneven times within a storyboard's runs, which may be a small part of it. Each run's end is one."""
    total = math.fsum(end - start for start, end in run.clock.busy_times)
    for start, end in run.clock.busy_times:
        own = math.floor(count * (end - start) / total) if total else 0
        yield from uneven_times(start, end, own)
        yield end


def sampled_states(run: Run, count: int) -> Iterator[State]:
    """States from all over the video at uneven times, with its first and its last."""
    duration, dt = float(run.plan.settings.duration), float(run.dt)
    between_checkpoints = run.record.stride * dt
    yield run.shown_at(0.0)
    for time in uneven_times(0.0, duration, count - 2):
        t = run.clock.t_at(time)
        if run.record.stride > 1:  # just after a checkpoint, a state costs one step
            t = min(t, t // between_checkpoints * between_checkpoints + _GOLDEN * dt)
        yield run.at(t, time)
    yield run.shown_at(duration)
    yield from map(run.shown_at, _busy_times(run, count))


def extremes(run: Run, nodes: list[Node]) -> dict[Node, list[float]]:
    """The least and the greatest finite value of each node, at each of many times."""
    known = _cache.setdefault(run, {})
    if fresh := [node for node in dict.fromkeys(nodes) if node not in known]:
        found: list[list[float]] = [[] for _ in fresh]
        program = Program(fresh)
        for state in sampled_states(run, _TIMES):
            for values, column in zip(found, program(state), strict=True):
                finite = np.atleast_1d(column)[np.atleast_1d(np.isfinite(column))]
                values += [float(finite.min()), float(finite.max())] if len(finite) else []
        known.update(zip(fresh, found, strict=True))
    return known
