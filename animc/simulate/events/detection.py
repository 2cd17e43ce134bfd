"""Event detection: finds, by root finding, the instant within a step at which a `when` turns true."""

from __future__ import annotations

from collections.abc import Sequence

from animc.bind.physics.system import Event
from animc.expr.program import Program
from animc.expr.state import Numbers, State, T
from animc.simulate.ode.clock_batching import (
    LOOKAHEAD,
    ROOT_WIDTH,
    Mask,
    SharedClock,
    and_not,
    any_true,
    maximum,
    minimum,
    where,
)
from animc.simulate.ode.continuous_step import ContinuousStepper

# The status of a condition, which is kept in the state.
ARMED = 0.0  # it was false, and fires on turning true
HELD = 1.0  # it was true, and must turn false before it can fire
LEAVING = 2.0  # it has just fired and is still true, but will be false a LOOKAHEAD later
RETURNING = 3.0  # armed again, less than _JUST_AFTER since it fired

_JUST_AFTER = 1000 * LOOKAHEAD  # as a share of dt
_MOST_TRIES = 200


class EventDetector:
    """The `when` conditions of one island."""

    def __init__(
        self, events: Sequence[Event], stepper: ContinuousStepper, clocks: SharedClock, dt: float
    ) -> None:
        self._stepper, self._clocks, self._dt = stepper, clocks, dt
        self.events = [event for event in events if event.condition]
        conditions = [
            (when.status.index, [node.graph.lift(node, event.copies) for node in (when.holds, when.margin)])
            for event in events
            if (when := event.condition)
        ]
        self.statuses = [status for status, _ in conditions]
        self.conditions = Program([nodes[0] for _, nodes in conditions], clocks.own_clocks)
        self._tests = [Program(nodes, clocks.own_clocks) for _, nodes in conditions]

    def first_crossing(self, start: State, end: State) -> State:
        """For each clock, the state at which a condition first turns true after `start`, or else `end`."""
        clocks, h = self._clocks, end[T] - start[T]
        searched = set()
        while True:
            for place, condition in enumerate(self.conditions.run(end)):
                if place not in searched and any_true(condition != 0):
                    crossed = clocks.any(self._armed(start, place, h) & (condition != 0))
                    if any_true(crossed):
                        break
            else:
                break
            searched.add(place)
            part = self._search(place, clocks.take(start, crossed), clocks.take(end, crossed))
            end = clocks.put(end, crossed, part)
            h = end[T] - start[T]
        for status in self.statuses:
            if any_true(leaving := start[status] == LEAVING):
                again = where(h < _JUST_AFTER * self._dt, RETURNING, ARMED)
                end[status] = where(leaving & (h >= 0.5 * LOOKAHEAD * self._dt), again, end[status])
        return end

    def _armed(self, start: State, place: int, h: Numbers) -> Mask:
        """Whether the condition at `place` may fire, h after `start`."""
        status = start[self.statuses[place]]
        return and_not(status != HELD, (status == LEAVING) & (h < LOOKAHEAD * self._dt))

    def _search(self, place: int, start: State, end: State) -> State:
        """The state just after the crossing, by regula falsi (Illinois variant) on a false-true bracket."""
        clocks, width = self._clocks, ROOT_WIDTH * self._dt

        def test(state: State, h: Numbers) -> tuple[Mask, Numbers]:
            condition, margin = self._tests[place].run(state)
            armed = self._armed(start, place, h)
            return clocks.any(armed & (condition != 0)), clocks.largest(where(armed, margin, -1e300))

        whole = high = end[T] - start[T]
        leaving = clocks.any(start[self.statuses[place]] == LEAVING)
        low = where(leaving, minimum(LOOKAHEAD * self._dt, high), 0.0 * high)
        early, below = test(self._stepper.advance(start, low) if any_true(leaving) else start, low)
        above = test(end, high)[1]
        low, high = where(early, 0.0, low), where(early, low, high)
        nudge, last = width + 0.0 * high, 0.0 * high  # `last` is 1 after a true try and -1 after a false one
        for attempt in range(_MOST_TRIES):
            gap = high - low
            if not any_true(open_ := gap > 2 * width):
                break
            usable = (above > below) & (below > -1e299) & (attempt % 8 < 7)
            guess = low + gap * where(usable, -below / where(usable, above - below, 1.0), 0.5)
            # A guess at an end is pushed inwards, further each time, to get past flat stretches of rounding.
            edge = minimum(nudge, gap / 2)
            middle = minimum(maximum(guess, low + edge), high - edge)
            nudge = where(middle != guess, nudge * 16, nudge)
            true, margin = test(self._stepper.advance(start, middle), middle)
            true, false = open_ & true, and_not(open_, true)
            below = where(false, margin, where(true & (last > 0), below / 2, below))
            above = where(true, margin, where(false & (last < 0), above / 2, above))
            low, high, last = where(false, middle, low), where(true, middle, high), where(true, 1.0, -1.0)
        return self._stepper.advance(start, high, where(high == whole, end[T], start[T] + high))
