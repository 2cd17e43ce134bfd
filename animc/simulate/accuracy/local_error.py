"""Estimates the local (per-step) error of each variable while a run is simulated.

Step doubling measures a step's error, but costs two more steps. So every step gets only a cheap indicator,
its roughness, from the stages that it has computed anyway. In each block of steps, the roughest are
measured.
"""

from __future__ import annotations

import math
import operator
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.expr.graph import Node, walk
from animc.expr.loops.pair_tables import is_tabulated
from animc.expr.state import TIME, Numbers, State, T
from animc.simulate.accuracy.copy_errors import CopyErrors
from animc.simulate.accuracy.rounding_noise import step_noise
from animc.simulate.ode.clock_batching import any_true, at_time, largest
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.ode.integrators import AdaptiveStep, Rk4Stages

_BLOCK = 64  # observed steps in a block
_SMOOTH_STRIDE = 8  # while errors are negligible, only every so many steps are observed
_WIDEN_EVERY = 7  # steps, for the ranges of single copies
_SMOOTH = ("+", "-", "*", "/", "negate", "sqrt", "slot")
_SPLIT = 0.381966  # the golden section: halves would fall into step with a force of 240 or 480 Hz
_SHARE_SEEN = 0.9  # the share of its error that a step and its two parts differ by: 1 - 0.382^5 - 0.618^5
# As shares of a range:
_NEGLIGIBLE = 1e-8
_MAYBE_ROUNDING = 1e-5  # below it, rounding does no harm by being taken for an error


class SampledStep(NamedTuple):
    """A step that can be taken again: the state before it, and its length."""

    state: State
    h: Numbers


class StepBlock(NamedTuple):
    """The errors of a block of steps, for each variable in its own unit. Among copies, the worst counts."""

    end: float  # the t at its end
    errors: np.ndarray  # added up over its steps
    ranges: np.ndarray  # of the variables, from the start of the run


class LocalErrorEstimate:
    """The local errors and the ranges of one island's variables."""

    def __init__(self, stepper: ContinuousStepper) -> None:
        self.stepper, self.slots = stepper, stepper.equations.slots
        self._indices, count = stepper.equations.indices, len(self.slots)
        self.blocks: list[StepBlock] = []
        self.peaks = np.zeros(count)  # the largest error of a single step
        self.last: SampledStep | None = None
        self.roughest: dict[int, tuple[float, SampledStep]] = {}  # by variable: its error and a bad step
        self._low, self._high = [math.inf] * count, [-math.inf] * count
        # In smooth equations errors grow gradually, so most steps are skipped while they are negligible.
        self._is_smooth = _is_smooth(stepper)
        self._stride, self._calm = 1, [0.0] * count
        self.steps_to_skip = 0
        self.copies: dict[int, CopyErrors] = {}
        self._first: tuple[State, Numbers] | None = None
        self._begin_block()

    def _begin_block(self) -> None:
        count = len(self.slots)
        self._seen = 0
        self._taken, self._totals, self._roughness = 0, [0.0] * count, [-1.0] * count
        self._where: list[tuple[State, Numbers] | None] = [None] * count

    @property
    def ranges(self) -> np.ndarray:
        return np.maximum(np.subtract(self._high, self._low), 0.0)

    @property
    def magnitudes(self) -> np.ndarray:
        return np.maximum(np.maximum(self._high, np.negative(self._low)), 0.0)

    def observe(self, before: State, after: State, stages: Rk4Stages) -> None:
        """Records a step of `rk4`. This runs for every step, so it is written for speed."""
        step = before, after[T] - before[T]
        h, first, third, fourth = stages
        low, high, totals, roughness = self._low, self._high, self._totals, self._roughness
        stride = self._stride
        for place, index in enumerate(self._indices):
            rough = abs(h * (first[place] + fourth[place] - 2.0 * third[place]))
            least = most = before[index]
            if type(least) is not float:
                rough, (least, most) = largest(rough), _min_max(least)
            totals[place] += rough * stride
            if rough > roughness[place]:
                roughness[place], self._where[place] = rough, step
                if rough > self._calm[place]:
                    self._stride = 1
            if least < low[place]:
                low[place] = least
            if most > high[place]:
                high[place] = most
        if self._seen % _WIDEN_EVERY == 0:
            self._widen_copies(before, step)
        self._taken += stride
        self._seen += 1
        self._last_state, self.steps_to_skip = after, self._stride - 1
        if self._seen == _BLOCK:
            self.close_block()

    def _widen_copies(self, state: State, step: tuple[State, Numbers]) -> None:
        if self._first is None:
            self._first, self.copies = step, CopyErrors.of(self.stepper, state)
        for copies in self.copies.values():
            copies.widen(state)

    def stop_skipping(self) -> None:
        self._stride, self.steps_to_skip = 1, 0

    def observe_adaptive(self, before: State, after: State, taken: AdaptiveStep) -> None:
        self._widen(before)
        self._widen(after)
        self.last = SampledStep(after, after[T] - before[T])
        self.peaks = np.maximum(self.peaks, [largest(error) for error in taken.errors])

    def _widen(self, state: State) -> None:
        for place, index in enumerate(self._indices):
            least, most = _min_max(state[index])
            self._low[place], self._high[place] = min(self._low[place], least), max(self._high[place], most)

    @np.errstate(all="ignore")
    def close_block(self) -> None:
        """Measures the roughest steps of the current block, and scales their errors up to the whole block."""
        if not self._taken:
            return
        self._widen(self._last_state)
        ranges, totals = self.ranges, np.array(self._totals)
        # Each variable is also measured in turn, so that one that is pure rounding noise hides no other.
        worst = int(np.nan_to_num(totals / ranges).argmax()), len(self.blocks) % len(totals)
        errors = np.zeros(len(totals))
        steps = [self._where[place] for place in worst] + [None if self.blocks else self._first]
        for step in {id(step): SampledStep(*step) for step in steps if step}.values():
            error, rough = self._measure(step, ranges)
            self.peaks = np.maximum(self.peaks, error)
            error *= np.where(rough * self._taken > totals, np.maximum(totals / rough, 1.0), self._taken)
            errors = np.maximum(errors, error)
            for place in (error > _NEGLIGIBLE * ranges).nonzero()[0].tolist():
                if error[place] > 2 * self.roughest.get(place, (0.0,))[0]:
                    self.roughest[place] = error[place], step
        self.blocks.append(StepBlock(largest(self._last_state[T]), errors, ranges))
        self._calm = (_NEGLIGIBLE * ranges).tolist()
        is_calm = (
            all(map(operator.le, self._roughness, self._calm)) and (errors <= _NEGLIGIBLE * ranges).all()
        )
        self._stride = _SMOOTH_STRIDE if self._is_smooth and is_calm else 1
        self._begin_block()

    def _measure(self, step: SampledStep, ranges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The error of a step in each variable, found by taking it again in two parts, and its roughness."""
        state, h = step
        whole, stages = self.stepper.integrate(state, h), self.stepper.equations.last_step
        assert stages and not isinstance(stages, AdaptiveStep)
        rough = [largest(abs(h * (a + d - 2.0 * c))) for a, c, d in zip(*stages[1:], strict=True)]
        part = at_time(self.stepper.integrate(state, _SPLIT * h), state[T] + _SPLIT * h)
        parts = self.stepper.integrate(part, h - _SPLIT * h)
        errors = [abs(whole[index] - parts[index]) for index in self._indices]
        for place, copies in self.copies.items():
            copies.widen(parts)
            copies.add(errors[place] / _SHARE_SEEN, self._taken)
        error = np.array([largest(each) for each in errors])
        error = np.where(np.isfinite(error), error / _SHARE_SEEN, 0.0)
        if any_true(error > _MAYBE_ROUNDING * ranges):
            error = np.where(error > step_noise(self.stepper.equations, part, h), error, 0.0)
        return error, np.array(rough)


def _is_smooth(stepper: ContinuousStepper) -> bool:
    """Whether the equations have no jumps, so that only an event can cause a sudden change."""
    changing = {T, TIME, *stepper.equations.indices}

    def is_smooth(node: Node) -> bool:
        deciding = node.args[0] if node.op == "select" else node
        is_wave = node.op == "call" and node.data[0] in (portable_math.sin, portable_math.cos)
        is_plain = node.op in _SMOOTH or is_wave or is_tabulated(node)
        return is_plain or changing.isdisjoint(slot.index for slot in deciding.reads)

    system = stepper.system
    if system.copies or system.collision_worlds:
        return False
    return all(map(is_smooth, walk(stepper.equations.nodes)))


def _min_max(values: Numbers) -> tuple[float, float]:
    if isinstance(values, np.ndarray):
        return float(values.min(initial=math.inf)), float(values.max(initial=-math.inf))
    return values, values
