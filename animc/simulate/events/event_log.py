"""The log of the events that fire in one step, with the guards against events that fire without end."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc import limits
from animc.bind.physics.system import Event
from animc.diagnostics import InputError
from animc.expr.state import Population, State, T
from animc.simulate.accuracy.monitor import AccuracyMonitor
from animc.simulate.ode.clock_batching import SAME_INSTANT, SharedClock

_FIRINGS_BEFORE_CHECK = 500  # before the search for an endless loop begins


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
    """Collects the firings of one step. It has a `monitor` in the first simulation, and none in replays."""

    def __init__(self, monitor: AccuracyMonitor | None = None) -> None:
        self.monitor = monitor
        self.firings: list[Firing] = []  # of events on a shared clock
        self.stop: float | None = None
        self._rounds: dict[Population | None, int] = {}  # firings, by the population that owns the event
        self._instants, self._last_checked = 0, -np.inf
        self._seen: list[bytes] = []

    def count_round(self, event: Event, state: State, deciding: list[int] | None) -> None:
        """Counts a firing, and raises an error if there are too many or the state repeats.

        `deciding` has the indices of the slots that determine what fires next, or is None if that is
        random.
        """
        rounds = self._rounds[event.copies] = self._rounds.get(event.copies, 0) + 1
        if rounds > limits.FIRINGS_PER_STEP:
            raise endless_firing_error(event, state)
        # Brent's cycle detection: save the state at each power of two, and compare the next ones with it.
        since = rounds - (1 << (rounds.bit_length() - 1))
        if deciding and rounds >= _FIRINGS_BEFORE_CHECK > since:
            now = [np.asarray(state[index]).tobytes() for index in deciding] + [event.name.encode()]
            if since and now == self._seen:
                raise endless_firing_error(event, state)
            self._seen = self._seen if since else now

    def count_instant(self, event: Event, state: State, dt: float) -> None:
        """Counts an instant with firings, and raises an error if hundreds pass while t stands still."""
        self._instants += 1
        if self._instants % _FIRINGS_BEFORE_CHECK == 0:
            now = SharedClock().earliest(state[T])
            if abs(now - self._last_checked) < SAME_INSTANT * dt:
                raise endless_firing_error(event, state)
            self._last_checked = now
