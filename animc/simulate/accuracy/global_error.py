"""Estimates the global error of an island from its local errors, and decides whether it is visible.

Small errors may die away, add up or be magnified. Where their sum leaves doubt, the island is simulated
again with other steps, and the two are compared.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.diagnostics import AnimcError, Diagnostic
from animc.expr.graph import Node, walk
from animc.expr.loops.pair_tables import is_tabulated
from animc.expr.state import TIME, Numbers, Slot, State, T
from animc.simulate.accuracy.chatter import can_chatter, find_chatter
from animc.simulate.accuracy.local_error import LocalErrorEstimate
from animc.simulate.accuracy.rounding_noise import step_noise
from animc.simulate.events.event_log import EventLog
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.run import Run
from animc.simulate.step_settings import StepSettings
from animc.simulate.world import World

# As shares of a variable's range:
VISIBLE = 1e-3
_DOUBTFUL = 1e-4
_DIED_AWAY = 1e-6
_DOUBTFUL_IN_ORBIT = 1e-5  # a little energy changes the period, and so the place after many turns

_OTHER_STEP = Fraction(233, 144)  # how much finer; near the golden ratio, so that the two share no rhythm
_SHARE_SEEN = 0.85  # the share of the error that the two runs differ by: 1 - 0.618^4
_COMPARISONS = 256
_PERTURBATION = 1e-11  # of the initial state, as a share of a range
_SURELY_CHAOS = 1e7  # growth of the perturbation by this factor proves chaos
_SLOW_GROWTH = 6  # less growth over half of the run is not chaos; linear growth gives 2.3


class Deviation(NamedTuple):
    """A variable and its estimated error."""

    slot: Slot
    error: float  # as a share of its range


class GlobalErrorEstimate:
    """The accumulated error of one island. If it `is_doubtful`, `visible_error` simulates to find out."""

    def __init__(self, run: Run, estimate: LocalErrorEstimate) -> None:
        self._run, self._estimate, stepper = run, estimate, estimate.stepper
        blocks, self._chaotic = estimate.blocks, may_be_chaotic(stepper)
        errors, ranges = np.array([b.errors for b in blocks]), np.array([b.ranges for b in blocks])
        self._by_block = relative_errors(errors, estimate.ranges)
        # In what grows steadily, an early error grows along, so it counts against the range of its time.
        counted = self._by_block if self._chaotic else relative_errors(errors, ranges)
        sums = counted.cumsum(axis=0)
        totals, self._peak = sums[-1].copy(), float(relative_errors(estimate.peaks, estimate.ranges).max())
        # When all errors that count have been made and nothing grows much more, they may have died away.
        last = int(((totals - sums > _DOUBTFUL) | (2 * ranges < estimate.ranges)).any(axis=1).sum())
        self._settled = math.inf if self._chaotic or estimate.copies else blocks[last].end
        for place, copies in estimate.copies.items():
            self._peak = max(self._peak, copies.peak)
            if copies.total > VISIBLE:  # a generous sum, as each copy is charged its block's roughest step
                totals[place] = max(totals[place], copies.total)
        self._place = int(totals.argmax())
        self.worst = Deviation(estimate.slots[self._place], float(totals[self._place]))
        least = _DOUBTFUL_IN_ORBIT if self._chaotic and _has_distances(stepper) else _DOUBTFUL
        self.is_doubtful = self.worst.error > least or self._drift(errors) > _DOUBTFUL

    def _drift(self, errors: np.ndarray) -> float:
        """The relative error that velocity errors build up in positions that have no restoring force."""
        estimate, equations = self._estimate, self._estimate.stepper.equations
        count, left = (
            equations.positions,
            self._run.last_t - np.array([block.end for block in estimate.blocks]),
        )
        drifts = relative_errors(
            (errors[:, count : 2 * count] * left[:, None]).cumsum(axis=0)[-1], estimate.ranges[:count]
        )
        is_free = [
            equations.slots[place] not in equations.nodes[count + place].reads for place in range(count)
        ]
        return float(drifts[is_free].max(initial=0.0))

    def chatter(self) -> Diagnostic | None:
        roughest, equations = self._estimate.roughest.get(self._place), self._estimate.stepper.equations
        return find_chatter(equations, *roughest[1]) if roughest and can_chatter(equations) else None

    def visible_error(self) -> Deviation | None:
        """The worst variable, or None if no error is visible."""
        if self._peak > VISIBLE:
            return self.worst
        if not self._diverges():
            return None
        # In chaos any two runs diverge, and finer steps only delay that, so only local errors count.
        is_excused = self._chaotic and self._by_block.max() <= VISIBLE and self._is_chaos()
        return None if is_excused else self.worst._replace(error=max(self.worst.error, VISIBLE))

    def _diverges(self) -> bool:
        """Whether a run with another step size comes to differ visibly from this one."""
        record, before = self._run.record, 0.0
        for t, apart in self._differences(record.stepping.divided(_OTHER_STEP), record.checkpoints[0]):
            if min(before, apart) > _SHARE_SEEN * VISIBLE:  # one instant alone may lie between two bounces
                return True
            if t > self._settled and max(before, apart) < _DIED_AWAY:
                break
            before = apart
        return False

    def _is_chaos(self) -> bool:
        """Whether a tiny change of the start grows exponentially. In an orbit it grows in step with t."""
        start = self._run.record.checkpoints[0][:]
        for place, (slot, size) in enumerate(zip(self._estimate.slots, self._estimate.ranges, strict=True)):
            value = start[slot.index]
            rows = np.arange(len(value)) if isinstance(value, np.ndarray) else 0
            start[slot.index] = value + _PERTURBATION * float(size) * (1 + (place + rows) % 3)
        found = []
        for _, apart in self._differences(self._run.record.stepping, start):
            if apart > _PERTURBATION * _SURELY_CHAOS:
                return True
            found.append(apart)
        quarter = len(found) // 4
        return not quarter or not (
            0 < np.median(found[-quarter:]) < _SLOW_GROWTH * np.median(found[quarter : 2 * quarter])
        )

    def _differences(self, stepping: StepSettings, state: State) -> Iterator[tuple[float, float]]:
        """Over time, how far another simulation of the island is from the run, as a share of the range."""
        run, world = self._run, World(self._run.plan, stepping, only=self._estimate.slots[0].index)
        steps = math.ceil(run.last_t / stepping.dt)
        every = math.ceil(steps / _COMPARISONS)
        for step in range(steps):
            log = EventLog()
            try:
                state = world.step(state, step, min(world.time_of(step + 1), run.last_t), log)
            except AnimcError:
                return  # it failed on a trajectory that the run itself did not take
            if (steps - 1 - step) % every == 0:
                own = run.at(state[T])
                apart = (difference(own[index], state[index], size) for index, size in self._sizes.items())
                yield state[T], max(apart, default=0.0)
            if log.stop is not None:
                return

    @cached_property
    def _sizes(self) -> dict[int, Numbers]:
        """The range of each variable by slot, leaving out those that hold only rounding noise."""
        run, estimate = self._run, self._estimate
        noise = step_noise(estimate.stepper.equations, run.at(0.618 * run.last_t), run.last_t)
        return {
            slot.index: estimate.copies[place].ranges if place in estimate.copies else size
            for place, (slot, size) in enumerate(zip(estimate.slots, estimate.ranges.tolist(), strict=True))
            if VISIBLE * size > noise[place]
        }


def relative_errors(errors: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """Errors as shares of their ranges, capped at 1."""
    return errors / np.maximum(np.maximum(ranges, errors), 1e-300)


@np.errstate(all="ignore")
def difference(one: Numbers, other: Numbers, unit: Numbers = 1.0) -> float:
    """The largest absolute difference, in `unit`. It is infinite if the shapes differ."""
    if np.shape(one) != np.shape(other):
        return math.inf
    return float(np.max(np.abs(np.subtract(one, other)) / unit, initial=0.0))


def may_be_chaotic(stepper: ContinuousStepper) -> bool:
    """Whether it has events, collisions, or nonlinear equations in three or more dimensions."""
    equations, system = stepper.equations, stepper.system
    if system.collision_worlds or any(event.steps for event in system.events):
        return True
    variables, nodes = set(equations.slots), walk(equations.nodes)
    forced = any(slot.index in (T, TIME) for node in equations.nodes for slot in node.reads)
    coupled = any(node.op == "stateful" for node in nodes)
    return (len(variables) + forced > 2 or coupled) and not all(_is_linear(node, variables) for node in nodes)


def _has_distances(stepper: ContinuousStepper) -> bool:
    """Whether a force depends on a root or a power of positions, as in an orbit."""
    equations = stepper.equations
    positions = set(equations.slots[: equations.positions])
    return any(
        (
            node.op == "sqrt"
            or is_tabulated(node)
            or (node.op == "call" and node.data[0] is portable_math.power)
        )
        and not node.reads.isdisjoint(positions)
        for node in walk(equations.nodes)
    )


def _is_linear(node: Node, variables: set[Slot]) -> bool:
    """Whether the operation is linear in those of its arguments that depend on the variables."""
    moving = [not arg.reads.isdisjoint(variables) for arg in node.args]
    match node.op:
        case "+" | "-" | "negate" | "lift" | "each":
            return True
        case "*":
            return not all(moving)
        case "/":
            return not moving[1]
        case "select":
            return not moving[0]
        case "stateful":  # one copy of many, by its row
            return not any(moving[1:]) and (len(moving) == 2 or node.reads.isdisjoint(variables))
    return not any(moving)
