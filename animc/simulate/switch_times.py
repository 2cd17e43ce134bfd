"""The instants at which a formula of t alone jumps, such as `F if t < 2 else 0`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from animc.bind.system import System, nodes_in
from animc.signals import operations
from animc.signals.graph import Node, walk
from animc.signals.program import Program
from animc.signals.state import TIME, Numbers, T

_WIDTH = 1e-12  # as a share of dt, how closely an instant is found
_FEWEST_SAMPLES, _MOST_SAMPLES = 64, 1 << 18
_GOLDEN = 0.6180339887498949
_MOST_SWITCHES = 100_000  # of one formula; more are left to the estimate of errors
_CUTS = np.arange(9) / 8  # a stretch is searched in so many parts at a time

OfTime = Callable[[np.ndarray], np.ndarray]


class Switches(NamedTuple):
    times: tuple[float, ...]  # at each, the new value holds already
    brief_condition: bool  # whether some `when` can come and go within one step
    brief_term: bool  # and likewise a term of some equation


def find_switches(system: System, last_t: float, dt: float) -> Switches:
    terms = list(nodes_in((system.motions, system.rates)))
    conditions = [event.watch.condition for event in system.events if event.watch]
    grid = _grid(last_t, 2 * math.ceil(last_t / dt))
    found: dict[Node, np.ndarray] = {}
    for node in _step_functions(terms + conditions):
        inner = [found[part] for part in walk([node]) if part in found]
        found[node] = _jumps(node, np.unique(np.concatenate([grid, *inner])), dt)

    def together(nodes: Iterable[Node]) -> np.ndarray:
        times = np.unique(np.concatenate([np.empty(0), *(found[node] for node in nodes if node in found)]))
        return times[np.diff(times, append=math.inf) > 2 * _width(times, dt)]

    def any_brief(roots: list[Node]) -> bool:
        gaps = (np.diff(together(walk([root]))) for root in roots if found)
        return any((each < 0.999 * dt).any() for each in gaps)

    return Switches(tuple(together(found).tolist()), any_brief(conditions), any_brief(terms))


class Pieces:
    """The stretches of t between switches."""

    def __init__(self, times: Sequence[float], dt: float) -> None:
        after = np.array(times)
        self._starts = np.concatenate(([-math.inf], after))
        self._ends = np.concatenate((after - 3 * _width(after, dt), [math.inf]))
        self._switches, self._dt = np.concatenate((after, [math.inf])), dt

    @staticmethod
    def of(system: System, times: Sequence[float], dt: float) -> Pieces | None:
        """None if nothing in the system switches."""
        conditions = [event.watch for event in system.events]
        is_switched = times and _step_functions(nodes_in((system.motions, system.rates, conditions)))
        return Pieces(times, dt) if is_switched else None

    def next_stop(self, now: Numbers, step_end: float) -> Numbers:
        """The next switch in the step, or its end."""
        near = 8 * float(_width(step_end, self._dt))
        switch = np.maximum(self._switches[self._switches.searchsorted(now, side="right")], now + near)
        return _like(now, np.where(switch < step_end - near, switch, step_end))

    def clamped(self, now: Numbers, h: Numbers) -> tuple[Numbers, Numbers]:
        """A step's start and length, kept off the switches at its ends so that no stage sees past them."""
        piece = self._switches.searchsorted(now + h / 2, side="right")
        start, end = np.maximum(now, self._starts[piece]), self._ends[piece]
        length = np.where((start == now) & (now + h <= end), h, np.minimum(now + h, end) - start)
        return _like(now, start), _like(now, np.maximum(length, 0.0))


def _like(model: Numbers, value: np.ndarray) -> Numbers:
    return value if isinstance(model, np.ndarray) else float(value)


def _width(t: Numbers, dt: float) -> np.ndarray:
    return np.maximum(_WIDTH * dt, 1e-15 * t)


def _step_functions(roots: Iterable[Node]) -> list[Node]:
    """The operations on t alone that jump, inner ones first."""

    def jumps(node: Node) -> bool:
        is_keyed = node.op == "call" and node.data[0] is operations.count_reached
        return is_keyed or node.op in ("<", "<=", "sign", "floor", "%")

    def of_t_alone(node: Node) -> bool:
        return bool(node.reads) and not node.copies and all(slot.index in (T, TIME) for slot in node.reads)

    return [node for node in walk(roots) if jumps(node) and of_t_alone(node)]


def _of_time(node: Node) -> OfTime:
    program = Program([node], own_clocks=True)
    return lambda t: program([t.ravel(), t.ravel()])[0].reshape(t.shape)


@np.errstate(all="ignore")
def _jumps(node: Node, grid: np.ndarray, dt: float) -> np.ndarray:
    if node.op in ("<", "<=", "sign"):
        margin = node.args[0] if node.op == "sign" else node.args[0] - node.args[1]
        grid = _with_near_misses(_of_time(margin), grid, dt)
    level = _of_time((node.args[0] / node.args[1]).apply("floor") if node.op == "%" else node)
    times = grid[None, :]
    while True:
        values = level(times)
        changes = abs(np.diff(values)) > 0
        low, high = times[:, :-1][changes], times[:, 1:][changes]
        if len(low) > _MOST_SWITCHES:
            return np.empty(0)
        if (high - low <= _width(high, dt)).all():
            return high
        times = _cut(low, high)


def _grid(last_t: float, count: int) -> np.ndarray:
    """Uneven, so that nothing periodic can hide between its times."""
    numbers = np.arange(min(max(count, _FEWEST_SAMPLES), _MOST_SAMPLES))
    return np.append((numbers + numbers * numbers * _GOLDEN % 1 / 2) / len(numbers) * last_t, last_t)


def _with_near_misses(margin: OfTime, grid: np.ndarray, dt: float) -> np.ndarray:
    """Adds where the margin turns back between two samples. If it crosses zero there, that is a pulse."""
    while True:
        values = margin(grid)
        size = np.concatenate(([math.inf], abs(values), [math.inf]))
        turns = ((size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:])).nonzero()[0]
        if len(turns) < len(grid) / 8 or len(grid) > _MOST_SAMPLES:
            break
        grid = np.union1d(grid, _grid(grid[-1], 4 * len(grid)))  # it swings faster than it was sampled
    low, high = grid[np.maximum(turns - 1, 0)], grid[np.minimum(turns + 1, len(grid) - 1)]
    side, rows, best = np.where(values[turns] < 0, -1.0, 1.0)[:, None], np.arange(len(turns)), low
    while (high - low > 4 * _width(high, dt)).any():
        times = _cut(low, high)
        least = (side * margin(times)).argmin(axis=1)
        best = times[rows, least]
        low, high = times[rows, np.maximum(least - 1, 0)], times[rows, np.minimum(least + 1, len(_CUTS) - 1)]
    return np.union1d(grid, best)


def _cut(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    times = low[:, None] + (high - low)[:, None] * _CUTS
    times[:, -1] = high
    return times
