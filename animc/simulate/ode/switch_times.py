"""Finds discontinuities in time (switches), as in `F if t < 2 else 0`, so that steps can end at them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from animc.bind.measurements import LinearInterpolator
from animc.bind.physics.system import System, nodes_in
from animc.diagnostics import Diagnostic
from animc.expr import operations
from animc.expr.graph import Node, walk
from animc.expr.program import Program
from animc.expr.state import TIME, Numbers, T
from animc.geometry.ragged import distinct
from animc.simulate.step_settings import StepSettings

_WIDTH = 1e-15  # as a share of the run, how closely an instant is found
_FEWEST_SAMPLES, _MOST_SAMPLES = 64, 1 << 18
_GOLDEN = 0.6180339887498949
_MOST_SWITCHES = 200_000  # of one operation
_CUTS = np.arange(9) / 8  # each round of the search cuts an interval at these shares

OfTime = Callable[[np.ndarray], np.ndarray]


class Switches(NamedTuple):
    """The times at which a system's formulas of t alone jump or bend."""

    times: tuple[float, ...]  # at each, the new value holds already
    width: float  # the uncertainty of each time
    brief_condition: bool  # whether some `when` can come and go within one step
    brief_term: bool  # whether a term of some equation can do so
    warnings: list[Diagnostic]  # of formulas that switch too often to be followed

    def added_to(self, stepping: StepSettings) -> StepSettings:
        return replace(stepping, switch_times=self.times, switch_width=self.width)


def find_switches(system: System, last_t: float, dt: float) -> Switches:
    terms = list(nodes_in((system.motions, system.rates, system.mechanisms, system.grids, system.circuits)))
    conditions = [event.condition.holds for event in system.events if event.condition]
    width, warnings = _WIDTH * last_t, []
    found: dict[Node, np.ndarray] = {}
    rows: dict[Node, np.ndarray] = {}  # where measured data bends
    for node in _switching(terms + conditions) if last_t else ():  # a take of steps may have no run
        if node.op == "call" and isinstance(line := node.data[0], LinearInterpolator):
            rows[node] = line.times[(line.times > 0) & (line.times < last_t)]
            continue
        inner = [(found | rows)[part] for part in walk([node]) if part in found or part in rows]
        times = _jumps(
            node, distinct(np.concatenate([_grid(last_t, 2 * math.ceil(last_t / dt)), *inner])), width
        )
        if times is None:
            warnings.append(_too_many_switches_warning(node))
            break
        found[node] = times

    def together(parts: Iterable[np.ndarray]) -> np.ndarray:
        times = distinct(np.concatenate([np.empty(0), *parts]))
        return times[np.diff(times, append=math.inf) > 2 * width]

    def any_brief(roots: list[Node]) -> bool:
        own = ((found[node] for node in walk([root]) if node in found) for root in roots if found)
        return any((np.diff(together(parts)) < 0.999 * dt).any() for parts in own)

    every = tuple(together((found | rows).values()).tolist())
    return Switches(every, width, any_brief(conditions), any_brief(terms), warnings)


def _too_many_switches_warning(node: Node) -> Diagnostic:
    message = (
        f"this switches over {_MOST_SWITCHES:,} times, too often for steps to follow: results may be far off"
    )
    hint = 'show a shorter time in slow motion with "simulate", or write the mean in its place'
    return Diagnostic(message, node.origin.span if node.origin else None, hint, "warning")


class SmoothIntervals:
    """The intervals of t between switches."""

    def __init__(self, times: Sequence[float], width: float) -> None:
        after = np.array(times)
        self._starts = np.concatenate(([-math.inf], after))
        self._ends = np.concatenate((after - 3 * width, [math.inf]))
        self._switches, self._near = np.concatenate((after, [math.inf])), 8 * width

    @staticmethod
    def of(system: System, stepping: StepSettings) -> SmoothIntervals | None:
        """None if nothing in the system switches."""
        conditions = [event.condition for event in system.events]
        nodes = nodes_in(
            (system.motions, system.rates, system.mechanisms, system.grids, system.circuits, conditions)
        )
        is_switched = stepping.switch_times and _switching(nodes)
        return SmoothIntervals(stepping.switch_times, stepping.switch_width) if is_switched else None

    def next_stop(self, now: Numbers, step_end: float) -> Numbers:
        """The next switch in the step, or its end."""
        switch = np.maximum(self._switches[self._switches.searchsorted(now, side="right")], now + self._near)
        return _like(now, np.where(switch < step_end - self._near, switch, step_end))

    def clamped(self, now: Numbers, h: Numbers) -> tuple[Numbers, Numbers]:
        """A step's start and length, moved just inside its interval so that no stage sees past a switch."""
        piece = self._switches.searchsorted(now + h / 2, side="right")
        start, end = np.maximum(now, self._starts[piece]), self._ends[piece]
        length = np.where((start == now) & (now + h <= end), h, np.minimum(now + h, end) - start)
        return _like(now, start), _like(now, np.maximum(length, 0.0))


def _like(model: Numbers, value: np.ndarray) -> Numbers:
    """The value as a float, unless `model` is an array."""
    return value if isinstance(model, np.ndarray) else float(value)


def _switching(roots: Iterable[Node]) -> list[Node]:
    """The operations on t alone that jump or bend, inner ones first."""

    def jumps(node: Node) -> bool:
        is_keyed = node.op == "call" and (
            node.data[0] is operations.count_reached or isinstance(node.data[0], LinearInterpolator)
        )
        return is_keyed or node.op in ("<", "<=", "sign", "floor", "%")

    def of_t_alone(node: Node) -> bool:
        return bool(node.reads) and not node.copies and all(slot.index in (T, TIME) for slot in node.reads)

    return [node for node in walk(roots) if jumps(node) and of_t_alone(node)]


def _of_time(node: Node) -> OfTime:
    program = Program([node], own_clocks=True)
    return lambda t: program([t.ravel(), t.ravel()])[0].reshape(t.shape)


@np.errstate(all="ignore")
def _jumps(node: Node, grid: np.ndarray, width: float) -> np.ndarray | None:
    """The times at which the node jumps, each to within `width`. None if there are too many."""
    if node.op in ("<", "<=", "sign"):
        margin = node.args[0] if node.op == "sign" else node.args[0] - node.args[1]
        grid = _with_near_misses(_of_time(margin), grid, width)
    level = _of_time((node.args[0] / node.args[1]).apply("floor") if node.op == "%" else node)
    times = grid[None, :]
    while True:
        values = level(times)
        changes = abs(np.diff(values)) > 0
        low, high = times[:, :-1][changes], times[:, 1:][changes]
        if len(low) > _MOST_SWITCHES:
            return None
        if (high - low <= width).all():
            return high
        times = _cut(low, high)


def _grid(last_t: float, count: int) -> np.ndarray:
    """Sample times, unevenly spaced so that nothing periodic can hide between them."""
    numbers = np.arange(min(max(count, _FEWEST_SAMPLES), _MOST_SAMPLES))
    return np.append((numbers + numbers * numbers * _GOLDEN % 1 / 2) / len(numbers) * last_t, last_t)


def _with_near_misses(margin: OfTime, grid: np.ndarray, width: float) -> np.ndarray:
    """The grid plus the local minima of abs(margin), where a brief pulse could cross zero unseen."""
    while True:
        values = margin(grid)
        size = np.concatenate(([math.inf], abs(values), [math.inf]))
        turns = ((size[1:-1] < size[:-2]) & (size[1:-1] <= size[2:])).nonzero()[0]
        if len(turns) < len(grid) / 8 or len(grid) > _MOST_SAMPLES:
            break
        grid = distinct(np.append(grid, _grid(grid[-1], 4 * len(grid))))  # it swings faster than sampled
    low, high = grid[np.maximum(turns - 1, 0)], grid[np.minimum(turns + 1, len(grid) - 1)]
    side, rows, best = np.where(values[turns] < 0, -1.0, 1.0)[:, None], np.arange(len(turns)), low
    while (high - low > 4 * width).any():
        times = _cut(low, high)
        least = (side * margin(times)).argmin(axis=1)
        best = times[rows, least]
        low, high = times[rows, np.maximum(least - 1, 0)], times[rows, np.minimum(least + 1, len(_CUTS) - 1)]
    return distinct(np.append(grid, best))


def _cut(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    times = low[:, None] + (high - low)[:, None] * _CUTS
    times[:, -1] = high
    return times
