"""Judges from an island's local errors whether its run is visibly wrong.

Small errors may die away, add up or be magnified. Where their sum leaves doubt, the island is simulated
again with other steps, and the two are compared.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from animc.diagnostics import AnimcError, Diagnostic
from animc.signals.graph import Node, walk
from animc.signals.state import TIME, Slot, State, T
from animc.simulate.chatter import can_chatter, find_chatter
from animc.simulate.flight import Flight
from animc.simulate.journal import Journal
from animc.simulate.local_error import LocalError
from animc.simulate.run import Run
from animc.simulate.stepping import Stepping
from animc.simulate.world import World

# As shares of a variable's range:
VISIBLE = 1e-3
_DOUBTFUL = 1e-4
_DOUBTFUL_IN_ORBIT = 1e-5  # a little energy changes the period, and so the place after many turns

_OTHER_STEP = Fraction(233, 144)  # how much finer; near the golden ratio, so that the two share no rhythm
_SHARE_SEEN = 0.85  # of the error, in the difference between the two: 1 - 0.618^4
_COMPARISONS = 256
_NUDGE = 1e-11  # of a range
_SURELY_CHAOS = 1e7  # the growth of a nudge
_SLOW_GROWTH = 6  # over half of the run, in which steady growth makes it 2.3 times as large


class Fault(NamedTuple):
    slot: Slot
    error: float  # as a share of its range


class Verdict:
    def __init__(self, run: Run, estimate: LocalError) -> None:
        self._run, self._estimate = run, estimate
        blocks, self._chaotic = estimate.blocks, may_be_chaotic(estimate.flight)
        errors = np.array([block.errors for block in blocks])
        self._by_block = shares(errors, estimate.ranges)
        # In what grows steadily, an early error grows along, so it counts against the range of its time.
        counted = self._by_block if self._chaotic else shares(errors, np.array([b.ranges for b in blocks]))
        sums = counted.cumsum(axis=0)
        self._totals = sums[-1]
        # Where errors are not magnified, the time after the last of them need not be looked at.
        last = int((sums[-1] - sums > _DOUBTFUL).any(axis=1).sum()) + 1
        self._until = run.last_t if self._chaotic or last >= len(blocks) else blocks[last].end
        self._place = int(self._totals.argmax())
        self.worst = Fault(estimate.slots[self._place], float(self._totals[self._place]))
        self._is_orbit = self._chaotic and _is_conservative(estimate.flight)
        self.is_doubtful = self.worst.error > (_DOUBTFUL_IN_ORBIT if self._is_orbit else _DOUBTFUL)

    def chatter(self) -> Diagnostic | None:
        roughest, equations = self._estimate.roughest.get(self._place), self._estimate.flight.equations
        return find_chatter(equations, *roughest[1]) if roughest and can_chatter(equations) else None

    def fault(self) -> Fault | None:
        estimate, stepping = self._estimate, self._run.record.stepping
        if shares(estimate.peaks, estimate.ranges).max() > VISIBLE:
            return self.worst
        if self._chaotic and not self._is_orbit and self.worst.error <= VISIBLE:
            return None
        others = self._differences(stepping.divided(_OTHER_STEP), self._run.record.checkpoints[0])
        # One instant alone may lie between the two runs' bounces.
        if not any(min(pair) > _SHARE_SEEN * VISIBLE for pair in pairwise(others)):
            return None
        # Chaos parts any two runs, and finer steps would only put that off. Then the steps alone are judged.
        is_excused = self._chaotic and self._by_block.max() <= VISIBLE and self._is_chaos()
        return None if is_excused else self.worst

    def _is_chaos(self) -> bool:
        """Whether a tiny change of the start grows exponentially. In an orbit it grows in step with t."""
        start = self._run.record.checkpoints[0][:]
        for place, (slot, size) in enumerate(zip(self._estimate.slots, self._estimate.ranges, strict=True)):
            value = start[slot.index]
            rows = np.arange(len(value)) if isinstance(value, np.ndarray) else 0
            start[slot.index] = value + _NUDGE * float(size) * (1 + (place + rows) % 3)
        found = []
        for apart in self._differences(self._run.record.stepping, start):
            if apart > _NUDGE * _SURELY_CHAOS:
                return True
            found.append(apart)
        quarter = len(found) // 4
        return not quarter or not (
            0 < np.median(found[-quarter:]) < _SLOW_GROWTH * np.median(found[quarter : 2 * quarter])
        )

    def _differences(self, stepping: Stepping, state: State) -> Iterator[float]:
        """Over time, how far another simulation of the island is from the run, as a share of the range."""
        run, estimate = self._run, self._estimate
        world = World(run.plan, stepping, only=estimate.slots[0].index)
        suspects = [
            (slot.index, size)
            for slot, size, total in zip(estimate.slots, estimate.ranges.tolist(), self._totals, strict=True)
            if total > self.worst.error / 1000 and size
        ]
        steps = math.ceil(self._until / stepping.dt)
        every = math.ceil(steps / _COMPARISONS)
        for step in range(steps):
            journal = Journal()
            try:
                state = world.step(state, step, min(world.time_of(step + 1), self._until), journal)
            except AnimcError:
                return  # on a way that the run itself did not take
            if (steps - 1 - step) % every == 0:
                own = run.at(state[T])
                yield max(
                    (difference(own[index], state[index]) / size for index, size in suspects), default=0
                )
            if journal.stop is not None:
                return


def shares(errors: np.ndarray, ranges: np.ndarray) -> np.ndarray:
    """No error counts for more than a whole range."""
    return errors / np.maximum(np.maximum(ranges, errors), 1e-300)


@np.errstate(all="ignore")
def difference(one: float | np.ndarray, other: float | np.ndarray) -> float:
    if np.shape(one) != np.shape(other):
        return math.inf
    return float(np.max(np.abs(np.subtract(one, other)), initial=0.0))


def may_be_chaotic(flight: Flight) -> bool:
    """Chaos takes events, or else equations that are not linear in three dimensions or more."""
    equations, system = flight.equations, flight.system
    if system.arenas or any(event.steps for event in system.events):
        return True
    variables, nodes = set(equations.slots), walk(equations.nodes)
    forced = any(slot.index in (T, TIME) for node in equations.nodes for slot in node.reads)
    coupled = any(node.op == "stateful" for node in nodes)
    return (len(variables) + forced > 2 or coupled) and not all(_is_linear(node, variables) for node in nodes)


def _is_conservative(flight: Flight) -> bool:
    """Whether it is bodies under forces that depend on their places alone."""
    equations, count = flight.equations, flight.equations.positions
    others = {T, TIME, *equations.indices[count:]}
    read = (slot.index for node in equations.nodes[count : 2 * count] for slot in node.reads)
    return bool(count) and not flight.system.arenas and others.isdisjoint(read)


def _is_linear(node: Node, variables: set[Slot]) -> bool:
    """In its arguments that depend on the variables."""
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
