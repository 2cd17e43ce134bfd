"""Looks up earlier states of a run, for `past()` in formulas and for strobe pictures."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from animc.expr.graph import Node
from animc.expr.program import program_for
from animc.expr.state import HISTORY, Slot, State
from animc.geometry.ragged import distinct
from animc.simulate.clock import Clock
from animc.simulate.replay import Replay

_FEWEST_SAMPLES, _MOST_SAMPLES = 2048, 65_536  # in the grid of `along`, over the whole run
_KEPT_SAMPLES = 96  # of one formula, by `sampled`


class Past:
    """Every state of a run holds this in its HISTORY slot."""

    def __init__(self, replay: Replay, clock: Clock, dt: float, px_slots: list[Slot]) -> None:
        self._replay, self._clock, self._last_t, self._px = replay, clock, clock.last_t, px_slots
        self._tables: dict[Node, np.ndarray] = {}
        self._samples: dict[tuple[Node, ...], dict[object, Any]] = {}
        steps = max(self._last_t / dt, 1)
        self._spacing = dt * math.ceil(steps / _MOST_SAMPLES) / math.ceil(_FEWEST_SAMPLES / steps)

    def state(self, t: float, present: State, with_time: bool = True) -> State:
        """The state at another t. The length of a px is taken from `present`."""
        t = min(max(t, 0.0), self._last_t)
        return self._completed(self._replay.at(t, self._clock.time_of(t) if with_time else None), present)

    def sampled(
        self, nodes: tuple[Node, ...], time: float, present: State, read: Callable[[State], Any], keep: bool
    ) -> Any:
        """What `read` finds in the state at a video time. With `keep`, it depends only on the nodes."""
        lengths = (present[slot.index] for slot in self._px if any(slot in node.reads for node in nodes))
        key, kept = (time, *(np.asarray(px).tobytes() for px in lengths)), self._samples.setdefault(nodes, {})
        found = kept.pop(key, None)
        if found is None:
            found = read(self._completed(self._replay.at(self._clock.t_at(time), time), present))
        if keep:
            kept[key] = found
            if len(kept) > _KEPT_SAMPLES:
                del kept[next(iter(kept))]
        return found

    def _completed(self, state: State, present: State) -> State:
        state[HISTORY] = self
        for slot in self._px:
            state[slot.index] = present[slot.index]
        return state

    def along(self, node: Node, times: np.ndarray, present: State) -> np.ndarray:
        """A scalar node at many times, as a curve needs it: interpolated linearly from a cached grid."""
        last = self._last_t
        size = math.ceil(last / self._spacing) + 2
        table = self._tables[node] if node in self._tables else np.full(size, math.nan)
        if node.reads.isdisjoint(self._px):  # a px may have another length in the next frame
            self._tables[node] = table
        known = np.isfinite(times)
        t = np.clip(np.where(known, times, 0.0), 0.0, last)
        left = (t / self._spacing).astype(np.intp)
        wanted = distinct(np.concatenate((left, left + 1)))
        program, with_time = program_for((node,)), node.graph.time.data in node.reads
        for sample in wanted[np.isnan(table[wanted])].tolist():
            table[sample] = program(self.state(sample * self._spacing, present, with_time))[0]
        start = left * self._spacing
        share = (t - start) / np.maximum(np.minimum(start + self._spacing, last) - start, 1e-300)
        return np.where(known, table[left] + (table[left + 1] - table[left]) * share, math.nan)
