"""What happened in one step, and whether an event is firing without end."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc import limits
from animc.bind.physics.system import Event
from animc.diagnostics import InputError
from animc.expr.state import Population, State, T
from animc.simulate.accuracy.monitor import AccuracyMonitor
from animc.simulate.ode.clock_batching import SAME_INSTANT, SharedClock

_FIRINGS_BEFORE_CHECK = 500  # firings before any sign of going in circles is looked for


class Firing(NamedTuple):
    t: float
    event: Event
    pause: float


def endless_firing_error(event: Event, state: State) -> InputError:
    message = f"{event.name} fires without end at t = {SharedClock().earliest(state[T]):.6g}"
    hint = (
        f"the limit is {limits.FIRINGS_PER_STEP:,} firings in a step. Leave a gap between conditions that"
        ' undo each other. A bounce comes to rest only if its "when" compares one position with a boundary'
    )
    return InputError(message, event.span, hint)


class EventLog:
    def __init__(self, monitor: AccuracyMonitor | None = None) -> None:
        self.monitor = monitor
        self.firings: list[Firing] = []  # of events on a shared clock
        self.stop: float | None = None
        self._rounds: dict[Population | None, int] = {}  # by whose events they were
        self._instants, self._last_checked = 0, -np.inf
        self._seen: list[bytes] = []

    def count_round(self, event: Event, state: State, deciding: list[int] | None) -> None:
        """`decisive` are the slots that settle what fires next, unless chance has a part in it."""
        rounds = self._rounds[event.copies] = self._rounds.get(event.copies, 0) + 1
        if rounds > limits.FIRINGS_PER_STEP:
            raise endless_firing_error(event, state)
        # Brent's search for a cycle: a state is noted at each power of two, and sought for a while after.
        since = rounds - (1 << (rounds.bit_length() - 1))
        if deciding and rounds >= _FIRINGS_BEFORE_CHECK > since:
            now = [np.asarray(state[index]).tobytes() for index in deciding] + [event.name.encode()]
            if since and now == self._seen:
                raise endless_firing_error(event, state)
            self._seen = self._seen if since else now

    def count_instant(self, event: Event, state: State, dt: float) -> None:
        """Hundreds of flights that together take no time never reach the end of the step."""
        self._instants += 1
        if self._instants % _FIRINGS_BEFORE_CHECK == 0:
            now = SharedClock().earliest(state[T])
            if abs(now - self._last_checked) < SAME_INSTANT * dt:
                raise endless_firing_error(event, state)
            self._last_checked = now
