"""Runs the events that are due at an instant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from animc.bind.physics.system import Assignment, Event, nodes_in
from animc.diagnostics import Diagnostic
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import NEVER, Numbers, State, T
from animc.simulate.events.event_log import Firing, Journal, endless
from animc.simulate.events.triggers import ARMED, HELD, LEAVING, RETURNING, Triggers
from animc.simulate.ode.clock_batching import GLANCE, SAME_INSTANT, Mask, SharedClock, but, some, where
from animc.simulate.ode.continuous_step import Flight

_A_LITTLE = 0.01  # of dt; long enough for something that starts from rest to move


class _Action:
    """One event, compiled."""

    def __init__(self, event: Event, own_clocks: bool) -> None:
        def compiled(*nodes: Node) -> Program:
            return Program([node.graph.lift(node, event.copies) for node in nodes], own_clocks)

        self.event = event
        self.guard = compiled(event.guard) if event.guard else None
        watch = event.watch
        self.tie = (compiled(watch.tie), compiled(watch.condition)) if watch and watch.tie else None
        self.pause = compiled(event.pause) if event.pause else None
        self.timer = (compiled(event.timer.allowed), compiled(event.timer.following)) if event.timer else None
        self.steps = [(step, compiled(*nodes_in(step))) for step in event.steps]
        self.assigned = {part.slot.index for step in event.steps for part in step}
        reads_copies = any(
            slot.copies and slot is slot.copies.roster
            for node in nodes_in((event.guard, event.steps))
            for slot in node.reads
        )
        sets_others = any(p.row or p.slot.copies is not event.copies for step in event.steps for p in step)
        self.in_turn = event.copies is not None and (reads_copies or sets_others)

    def assign(self, state: State, rows: Mask) -> State:
        for step, program in self.steps:
            values, state = iter(program.checked(state, rows)), state[:]
            for part in step:
                value = next(values)
                _write(state, part, value, next(values) if part.row else None, rows, self.event)
        return state


def _write(state: State, part: Assignment, value: Numbers, row: Numbers, rows: Mask, event: Event) -> None:
    index = part.slot.index
    if row is None and part.slot.copies is event.copies:
        state[index] = where(rows, value, state[index])
        return
    value, row = (item[rows][0] if np.ndim(item) else item for item in (value, row))
    if row is None:
        state[index] = float(value)
    elif row >= 0:
        state[index] = state[index].copy()
        state[index][int(row)] = value


class Events:
    def __init__(self, events: Sequence[Event], flight: Flight, lanes: SharedClock, dt: float) -> None:
        self._flight, self._lanes, self._dt = flight, lanes, dt
        self.triggers = Triggers(events, flight, lanes, dt)
        self._actions = [_Action(event, lanes.own_clocks) for event in events]
        self._watching = [place for place, event in enumerate(events) if event.watch]
        self._timers = [(place, event.timer.due.index) for place, event in enumerate(events) if event.timer]
        self.dues = [due for _, due in self._timers]
        by_chance = any(
            e.firings in node.reads for e in events for node in nodes_in((e.watch, e.guard, e.steps))
        )
        assigned = sorted({index for action in self._actions for index in action.assigned})
        self._decisive = None if by_chance else [T, *assigned, *self.triggers.statuses, *self.dues]

    def settle(self, state: State, journal: Journal, tested: Mask = True) -> State:
        """Fires all that is due now, in order. Conditions are looked at only in the `tested` lanes."""
        pending: dict[int, Mask] = {}
        fired: dict[int, Mask] = {}
        hurried = [state[status] == RETURNING for status in self.triggers.statuses]
        while True:
            state = self._look(state, tested, pending)
            if not pending:
                break
            place = min(pending)
            rows, action = pending.pop(place), self._actions[place]
            journal.count_round(action.event, state, self._decisive)
            for chosen in _one_by_one(rows) if action.in_turn else [rows]:
                state, done = self._fire(action, state, chosen, journal)
                fired[place] = fired.get(place, False) | done
        if not fired:
            return state
        if journal.monitor:
            journal.monitor.note_event(self._flight)
        journal.count_instant(action.event, state, self._dt)
        return self._rearm(state, fired, hurried)

    def _look(self, state: State, tested: Mask, pending: dict[int, Mask]) -> State:
        for place, due in self._timers:
            if some(rows := state[due] <= state[T] + SAME_INSTANT * self._dt):
                pending[place] = rows
        if not (self._watching and some(tested)):
            return state
        conditions = self.triggers.conditions.run(state)
        for place, index, condition in zip(self._watching, self.triggers.statuses, conditions, strict=False):
            status = state[index]
            if not some(tested & (condition != status)):
                continue
            if some(condition != condition):
                self.triggers.conditions.checked(state, tested)
            true = condition != 0
            if some(rows := tested & true & ((status == ARMED) | (status == RETURNING))):
                pending[place] = pending.get(place, False) | rows
            state = state[:]
            state[index] = where(
                tested, where(true, where(status == LEAVING, LEAVING, HELD), 0 * status), status
            )
        return state

    def _fire(self, action: _Action, before: State, due: Mask, journal: Journal) -> tuple[State, Mask]:
        event, rows = action.event, due
        if action.timer:
            rows = allowed = rows & (action.timer[0](before)[0] != 0)
        if action.guard:
            rows = rows & (action.guard.checked(before, rows)[0] != 0)
        if (
            journal.monitor
            and event.span not in journal.monitor.warnings
            and self._is_tie(action, before, rows)
        ):
            journal.monitor.warnings[event.span] = _tie_warning(event)
        state = before[:]
        if some(rows):
            state, rows = self._assign(action, before, rows, journal)
        if some(rows) and not self._lanes.own_clocks and (event.watch or event.logged):
            pause = (
                self._lanes.largest(where(rows, action.pause.checked(state, rows)[0], 0.0))
                if action.pause
                else 0.0
            )
            journal.firings.append(Firing(state[T], event, max(pause, 0.0)))
            journal.stop = state[T] if event.stop else journal.stop
        # A discarded firing counts too, or a random "if" would get the same draw for ever.
        state[event.firings.index] = state[event.firings.index] + due
        if action.timer and event.timer:
            following = where(allowed, action.timer[1].checked(state, allowed)[0], NEVER)
            state[event.timer.due.index] = where(due, following, state[event.timer.due.index])
        return state, rows

    def _is_tie(self, action: _Action, state: State, rows: Mask) -> bool:
        """Whether it fires at birth on a boundary that it was about to leave."""
        if not (action.tie and some(rows := rows & (action.tie[0](state)[0] == 1))):
            return False
        return some(rows & (action.tie[1](self._flight.by(state, _A_LITTLE * self._dt))[0] == 0))

    def _assign(self, action: _Action, before: State, rows: Mask, journal: Journal) -> tuple[State, Mask]:
        state = action.assign(before[:], rows)
        rests: Mask = False
        if floor := self._flight.floors.get(action.event.firings):
            glance = self._flight.by(state, GLANCE * self._dt) if floor.contact.carries else state
            rests, silent = floor.landing(before, state, glance, rows)
            if some(silent):  # it was lying there already, which fires nothing
                rows = but(rows, silent)
                state = action.assign(before[:], rows) if some(rows) else before[:]
        for other in self._flight.floors.values():
            if other.position in action.assigned or other.velocity in action.assigned:
                other.disturb(before, state)
        if floor and some(rests):
            if journal.monitor and not floor.contact.carries:
                journal.monitor.note_rest(floor.contact.position, floor.height_of_rebound(state, rests))
            floor.lay(state, glance, rests)
        if floor and floor.contact.boundary.varies and not floor.contact.carries:
            # The wall pushes it along, and it keeps its speed for when it is free.
            pushed = floor.overtaken(state, self._flight.by(state, GLANCE * self._dt), rows)
            state[floor.resting] = where(pushed, 1.0, state[floor.resting])
        return state, rows

    def _rearm(self, state: State, fired: dict[int, Mask], hurried: list[Mask]) -> State:
        """A bounce ends just past its wall. If it is on its way back, it must be able to fire again."""
        glance = None
        for number, (place, index) in enumerate(zip(self._watching, self.triggers.statuses, strict=True)):
            if self._actions[place].steps and some(stuck := fired.get(place, False) & (state[index] == HELD)):
                glance = glance or self.triggers.conditions.run(self._flight.by(state, GLANCE * self._dt))
                if some(stuck & hurried[number] & (glance[number] != 0)):
                    raise endless(self._actions[place].event, state)
                state[index] = where(stuck & (glance[number] == 0), LEAVING, state[index])
        return state


def _tie_warning(event: Event) -> Diagnostic:
    message = f"{event.name} fires at the very start, as its two sides are equal there"
    return Diagnostic(message, event.span, "write < in place of <=, or > in place of >=", "warning")


def _one_by_one(rows: np.ndarray) -> Iterator[np.ndarray]:
    places = np.arange(len(rows))
    return (places == row for row in rows.nonzero()[0])
