"""The history of a run: values sampled over all of it, at times that depend only on the scene.

Subscribing is free. The first result that is read replays the run once, for all subscribers so far.
"""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import TIME, Population, State, T
from animc.simulate.run import Run

_LEAST_RATE, _MOST_RATE = 90, 240  # samples for a second of video
_CHEAP_SAMPLES, _MOST_SAMPLES = 4096, 65_536  # in a run; up to the first, no step is skipped
_MOST_INSTANTS = 4096  # of events; more bounces than this lie closer together than pixels do
_MOST_NUMBERS = 4_000_000  # in one track; past it, every other sample is dropped
_MOST_BISECTIONS = 256  # for jumps, in one track; more than that are the steps of a rule such as `every: dt`
_JUST_BEFORE = 1e-5  # as a share of dt

Observer = Callable[[State], None]


class Samples(NamedTuple):
    """One object's or one copy's values, in order of time. They need not be finite."""

    t: np.ndarray
    values: np.ndarray  # a row for each t and a column for each node
    jumps: np.ndarray  # true where the values got here by a jump and not by a motion

    def until(self, t: float) -> int:
        """How many of them are not later than t."""
        return int(np.searchsorted(self.t, t, side="right"))


def sample_times(run: Run) -> np.ndarray:
    """Ends of steps, more or fewer to suit the video's length, and both sides of each `when` event."""
    dt, seconds, last = run.dt, float(run.plan.settings.duration), run.last_t
    steps = max(math.ceil(last / dt - 1e-6), 1)
    parts, stride = math.ceil(min(_LEAST_RATE * seconds, _CHEAP_SAMPLES) / steps), 1
    # What needed finer steps needs finer samples too, or a quick oscillation would show false beats.
    rate = _MOST_RATE * run.plan.settings.dt / dt
    while steps > stride * min(max(rate * seconds, _CHEAP_SAMPLES), _MOST_SAMPLES):
        stride *= 2  # as the run's checkpoints are spaced, which spares steps
    grid = np.arange(0, steps * parts, stride) * float(dt.numerator) / float(dt.denominator * parts)
    instants = np.array([*run.record.instants[:_MOST_INSTANTS], *run.record.first_firings.values()])
    times = np.sort(np.concatenate([grid, instants, instants - _JUST_BEFORE * float(dt)]))
    times = np.append(times[(times >= 0) & (times < last)], last)
    return times[np.append(np.diff(times) > _JUST_BEFORE * float(dt) / 10, True)]


class History:
    def __init__(self, run: Run) -> None:
        self.run: Run = weakref.proxy(run)  # the run keeps its history alive, not the other way round
        self._subscribers: list[tuple[weakref.WeakMethod[Observer], bool, bool]] = []
        self._tracks = weakref.WeakValueDictionary[object, Track]()
        self._failure: Exception | None = None

    @cached_property
    def times(self) -> np.ndarray:
        return sample_times(self.run)

    def track(
        self, nodes: Sequence[Node], copies: Population | None = None, px: Mapping[int, float] | None = None
    ) -> Track:
        """The nodes over the run. `px` fills the px slots of views that are not fixed, by index."""
        key = tuple(nodes), copies, tuple((px or {}).items())
        if (track := self._tracks.get(key)) is None:
            self._tracks[key] = track = Track(self, nodes, copies, px or {})
            self.subscribe(track.observe, track.reads_time)
        return track

    def subscribe(self, observer: Observer, reads_time: bool = True, between_steps: bool = True) -> None:
        """Has the next replay call a method with each sampled state, which it must not change.

        States between the ends of steps cost a partial step each. The method is held weakly.
        """
        self._subscribers.append((weakref.WeakMethod(observer), reads_time, between_steps))

    def replay(self) -> None:
        """Calls the subscribers, if there are any, with each sampled state, and then drops them."""
        if self._failure:
            raise self._failure
        if not self._subscribers:
            return
        subscribers = [(alive, timed, wants) for held, timed, wants in self._subscribers if (alive := held())]
        self._subscribers = []
        reads_time = any(reads for _, reads, _ in subscribers)
        at_steps = [observer for observer, _, _ in subscribers]
        between = [observer for observer, _, wants in subscribers if wants]
        steps = self.times / float(self.run.dt)
        at_step = (np.abs(steps - np.rint(steps)) < _JUST_BEFORE / 10) | (self.times == self.times[-1])
        try:
            for t, is_step in zip(self.times.tolist(), at_step.tolist(), strict=True):
                if observers := at_steps if is_step else between:
                    state = self.state_at(t, reads_time)
                    for observer in observers:
                        observer(state)
        except Exception as error:
            self._failure = error  # so that no subscriber's half-finished result is read
            raise

    def state_at(self, t: float, reads_time: bool = True) -> State:
        """The state at t. With `reads_time`, it has the video time that first shows t, which can be slow."""
        state = self.run.at(t)
        if reads_time:
            state[TIME] = min(self.run.clock.time_of(t), float(self.run.plan.settings.duration))
        return state


class Track:
    """The samples of some nodes over the run, for one object or for each of its copies."""

    def __init__(
        self, history: History, nodes: Sequence[Node], copies: Population | None, px: Mapping[int, float]
    ) -> None:
        self._history, self._copies, self._px, self._width = history, copies, px, len(nodes)
        self._program = Program([node.graph.lift(node, copies) for node in nodes])
        self.reads_time = any(node.graph.time.data in node.reads for node in nodes)
        self._samples: list[tuple[float, np.ndarray | None, Sequence[float] | np.ndarray]] = []
        self._seen, self._stride, self._numbers = 0, 1, 0
        self._of_copy: dict[int, Samples] = {}

    def read(self, state: State) -> Sequence[float] | np.ndarray:
        """The nodes in one state: a number for each, or with copies a row for each copy."""
        if self._px:
            state = state[:]
            for index, length in self._px.items():
                state[index] = length
        values = self._program(state)
        if self._copies is None:
            return values
        table = np.empty((self._copies.size(state), self._width))
        for column, value in enumerate(values):
            table[:, column] = value
        return table

    def observe(self, state: State) -> None:
        self._seen += 1
        if (self._seen - 1) % self._stride:
            return
        serials = state[self._copies.roster.index].serial if self._copies else None
        self._samples.append((state[T], serials, self.read(state)))
        self._numbers += (self._width + 2) * (1 if serials is None else len(serials))
        if self._numbers > _MOST_NUMBERS and len(self._samples) % 2:
            self._samples = self._samples[::2]
            self._stride, self._numbers = 2 * self._stride, self._numbers // 2

    def of(self, serial: int | None = None) -> Samples:
        """Without copies, all samples. With them, those of the copy with this number in its roster."""
        if self._copies is None:
            return self._single
        if serial not in self._of_copy:
            assert serial is not None
            serials, t, values = self.table
            wanted = serials.dtype.type(serial)
            rows = slice(np.searchsorted(serials, wanted), np.searchsorted(serials, wanted, side="right"))
            self._of_copy[serial] = Samples(t[rows], values[rows], find_jumps(t[rows], values[rows]))
        return self._of_copy[serial]

    @cached_property
    def table(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For copies: the serial, t and values of every sample, ordered by serial and then by t."""
        self._history.replay()
        times, serials, values = zip(*self._samples, strict=True)
        self._samples = []
        t, every = np.repeat(times, [len(alive) for alive in serials]), np.concatenate(serials)
        order = np.argsort(every, kind="stable")
        return every[order], t[order], np.concatenate(values)[order]

    @cached_property
    def _single(self) -> Samples:
        self._history.replay()
        t = np.array([row[0] for row in self._samples])
        values = np.array([row[2] for row in self._samples], float)
        self._samples = []
        jumps, width = find_jumps(t, values), 2 * _JUST_BEFORE * float(self._history.run.dt)
        unsure = (jumps[1:] & (np.diff(t) > width)).nonzero()[0] + 1
        jumps[unsure] = False
        places, added = [], []
        for row in unsure.tolist() if len(unsure) <= _MOST_BISECTIONS else ():
            sides = self._jump_between((t[row - 1], values[row - 1]), (t[row], values[row]), width)
            if sides:
                jumps[row] = sides[1][0] == t[row]
                fresh = [(*side, bool(n)) for n, side in enumerate(sides) if t[row - 1] < side[0] < t[row]]
                places += [row] * len(fresh)
                added += fresh
        if not added:
            return Samples(t, values, jumps)
        old, new = (t, values, jumps), zip(*added, strict=True)
        return Samples(*(np.insert(a, places, b, axis=0) for a, b in zip(old, new, strict=True)))

    def _jump_between(
        self, before: tuple[float, np.ndarray], after: tuple[float, np.ndarray], width: float
    ) -> list[tuple[float, np.ndarray]]:
        """Bisects to the two sides of a jump. It gives nothing if the change turns out to be gradual."""
        whole = _change(before[1], after[1])
        while after[0] - before[0] > width:
            t = float(before[0] + after[0]) / 2
            middle = t, np.array(self.read(self._history.state_at(t, self.reads_time)), float)
            early, late = _change(before[1], middle[1]), _change(middle[1], after[1])
            if not max(early, late) > whole / 4:
                return []
            before, after = (before, middle) if early > late else (middle, after)
        return [before, after]


@np.errstate(all="ignore")
def _change(before: np.ndarray, after: np.ndarray) -> float:
    return float(np.abs(after - before).max())


@np.errstate(all="ignore")
def find_jumps(t: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Marks the samples that some value reaches far faster than it moves just before and just after."""
    found = np.zeros(len(t), bool)
    if len(t) > 2:
        change = np.abs(np.diff(values, axis=0))
        rate = change / np.diff(t)[:, None]
        padded = np.concatenate([rate[1:2], rate, rate[-2:-1]])
        spread = np.fmax.reduce(values, axis=0) - np.fmin.reduce(values, axis=0)
        found[1:] = ((rate > 6 * np.fmax(padded[:-2], padded[2:])) & (change > spread / 200)).any(axis=1)
    return found


_HISTORIES: weakref.WeakKeyDictionary[Run, History] = weakref.WeakKeyDictionary()


def history_of(run: Run) -> History:
    if run not in _HISTORIES:
        _HISTORIES[run] = History(run)
    return _HISTORIES[run]
