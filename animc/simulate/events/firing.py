"""Fires the events that are due at an instant: tests their guards and applies their assignments.

A body without `collide` bounces off the edges here: `bind/physics/edges` makes that an event.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from animc.bind.physics.system import Assignment, Event, nodes_in
from animc.diagnostics import Diagnostic
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import NEVER, Numbers, State, T
from animc.simulate.events.detection import ARMED, HELD, LEAVING, RETURNING, EventDetector
from animc.simulate.events.event_log import EventLog, Firing, endless_firing_error
from animc.simulate.ode.clock_batching import (
    LOOKAHEAD,
    SAME_INSTANT,
    Mask,
    SharedClock,
    and_not,
    any_true,
    where,
)
from animc.simulate.ode.continuous_step import ContinuousStepper

_TIE_LOOKAHEAD = 0.01  # as a share of dt; long enough for something that starts from rest to move


class _CompiledEvent:
    """The programs of one event."""

    def __init__(self, event: Event, own_clocks: bool) -> None:
        def compiled(*nodes: Node) -> Program:
            lifted = [node.graph.lift(node, event.copies) for node in nodes] if event.copies else nodes
            return Program(lifted, own_clocks)

        self.event = event
        self.guard = compiled(event.guard) if event.guard else None
        when = event.condition
        self.tie = (compiled(when.tie), compiled(when.holds)) if when and when.tie else None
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
        self.one_by_one = event.copies is not None and not event.together and (reads_copies or sets_others)

    def assign(self, state: State, rows: Mask) -> State:
        for step, program in self.steps:
            values, state = iter(program.checked(state, rows)), state[:]
            for part in step:
                value = next(values)
                _write(state, part, value, next(values) if part.row else None, rows, self.event)
        return state


def _write(state: State, part: Assignment, value: Numbers, row: Numbers, rows: Mask, event: Event) -> None:
    """Stores one assignment. `rows` are the firing copies, and `row` is the target if it is another copy."""
    index = part.slot.index
    if part.slot.copies and part.slot.copies.is_grid:
        state[index] = value if isinstance(value, np.ndarray) else np.full(len(state[index]), value)
        return
    if row is None and part.slot.copies is event.copies:
        state[index] = where(rows, value, state[index])
        return
    value, row = (item[rows][0] if np.ndim(item) else item for item in (value, row))
    if row is None:
        state[index] = float(value)
    elif row >= 0:
        state[index] = state[index].copy()
        state[index][int(row)] = value


class EventRunner:
    """The events of one island."""

    def __init__(
        self, events: Sequence[Event], stepper: ContinuousStepper, clocks: SharedClock, dt: float
    ) -> None:
        self._stepper, self._clocks, self._dt = stepper, clocks, dt
        self.detector = EventDetector(events, stepper, clocks, dt)
        self._compiled = [_CompiledEvent(event, clocks.own_clocks) for event in events]
        self._whens = [place for place, event in enumerate(events) if event.condition]
        self._timers = [(place, event.timer.due.index) for place, event in enumerate(events) if event.timer]
        self.due_indices = [due for _, due in self._timers]
        is_random = any(
            e.firings in node.reads for e in events for node in nodes_in((e.condition, e.guard, e.steps))
        )
        assigned = sorted({index for action in self._compiled for index in action.assigned})
        self._deciding = None if is_random else [T, *assigned, *self.detector.statuses, *self.due_indices]

    def fire_due(self, state: State, log: EventLog, tested: Mask = True) -> State:
        """Fires events in order until none is due. Conditions are tested only where `tested` is true."""
        pending: dict[int, Mask] = {}
        fired: dict[int, Mask] = {}
        returning = [state[status] == RETURNING for status in self.detector.statuses]
        while True:
            state = self._find_due(state, tested, pending)
            if not pending:
                break
            place = min(pending)
            rows, action = pending.pop(place), self._compiled[place]
            log.count_round(action.event, state, self._deciding)
            for chosen in _one_by_one(rows) if action.one_by_one else [rows]:
                state, done = self._fire(action, state, chosen, log)
                fired[place] = fired.get(place, False) | done
        if not fired:
            return state
        if log.monitor:
            log.monitor.note_event(self._stepper)
        log.count_instant(action.event, state, self._dt)
        return self._rearm(state, fired, returning)

    def _find_due(self, state: State, tested: Mask, pending: dict[int, Mask]) -> State:
        """Adds the due events to `pending`, and returns the state with each condition's status updated."""
        for place, due in self._timers:
            if any_true(rows := state[due] <= state[T] + SAME_INSTANT * self._dt):
                pending[place] = rows
        if not (self._whens and any_true(tested)):
            return state
        conditions = self.detector.conditions.run(state)
        for place, index, condition in zip(self._whens, self.detector.statuses, conditions, strict=False):
            status = state[index]
            if not any_true(tested & (condition != status)):
                continue
            if any_true(condition != condition):
                self.detector.conditions.checked(state, tested)
            true = condition != 0
            if any_true(rows := tested & true & ((status == ARMED) | (status == RETURNING))):
                pending[place] = pending.get(place, False) | rows
            state = state[:]
            state[index] = where(
                tested, where(true, where(status == LEAVING, LEAVING, HELD), 0 * status), status
            )
        return state

    def _fire(self, action: _CompiledEvent, before: State, due: Mask, log: EventLog) -> tuple[State, Mask]:
        """Fires one event for the `due` copies. Returns the state, and the copies that passed the guard."""
        event, rows = action.event, due
        if action.timer:
            rows = allowed = rows & (action.timer[0](before)[0] != 0)
        if action.guard:
            rows = rows & (action.guard.checked(before, rows)[0] != 0)
        if log.monitor and event.span not in log.monitor.warnings and self._is_tie(action, before, rows):
            log.monitor.warnings[event.span] = _tie_warning(event)
        state = before[:]
        if any_true(rows):
            state, rows = self._assign(action, before, rows, log)
        if any_true(rows) and not self._clocks.own_clocks and (event.condition or event.logged):
            pause = (
                self._clocks.largest(where(rows, action.pause.checked(state, rows)[0], 0.0))
                if action.pause
                else 0.0
            )
            log.firings.append(Firing(state[T], event, max(pause, 0.0)))
            log.stop = state[T] if event.stop else log.stop
        # A discarded firing counts too, or a random "if" would get the same draw for ever.
        state[event.firings.index] = state[event.firings.index] + due
        if action.timer and event.timer:
            following = where(allowed, action.timer[1].checked(state, allowed)[0], NEVER)
            state[event.timer.due.index] = where(due, following, state[event.timer.due.index])
        return state, rows

    def _is_tie(self, action: _CompiledEvent, state: State, rows: Mask) -> bool:
        """Whether it fires at the start only because of <= or >=, on a boundary that it is leaving."""
        if not (action.tie and any_true(rows := rows & (action.tie[0](state)[0] == 1))):
            return False
        later = self._stepper.advance(state, _TIE_LOOKAHEAD * self._dt)
        return any_true(rows & (action.tie[1](later)[0] == 0))

    def _assign(self, action: _CompiledEvent, before: State, rows: Mask, log: EventLog) -> tuple[State, Mask]:
        """Applies the assignments, and puts a body to rest if its rebound would be too small."""
        state = action.assign(before[:], rows)
        rests: Mask = False
        if contact := self._stepper.resting_contacts.get(action.event.firings):
            ahead = self._stepper.advance(state, LOOKAHEAD * self._dt) if contact.spec.moves else state
            rests, silent = contact.landing(before, state, ahead, rows)
            if any_true(silent):  # the body was resting already, which is no firing
                rows = and_not(rows, silent)
                state = action.assign(before[:], rows) if any_true(rows) else before[:]
        for other in self._stepper.resting_contacts.values():
            if other.position in action.assigned or other.velocity in action.assigned:
                other.wake(before, state)
        if contact and any_true(rests):
            if log.monitor and not contact.spec.moves:
                log.monitor.note_rest(contact.spec.position, contact.height_of_rebound(state, rests))
            contact.put_to_rest(state, ahead, rests)
        if contact and contact.spec.boundary.varies and not contact.spec.moves:
            # The wall pushes the body along, which keeps its velocity for when it comes free.
            pushed = contact.overtaken(state, self._stepper.advance(state, LOOKAHEAD * self._dt), rows)
            state[contact.resting] = where(pushed, 1.0, state[contact.resting])
        return state, rows

    def _rearm(self, state: State, fired: dict[int, Mask], returning: list[Mask]) -> State:
        """Marks as LEAVING the conditions that have fired and are about to turn false.

        A bounce ends just past its wall, where its condition is still true. It must be able to fire again
        even if the body comes back within the same step.
        """
        ahead = None
        for number, (place, index) in enumerate(zip(self._whens, self.detector.statuses, strict=True)):
            if self._compiled[place].steps and any_true(
                stuck := fired.get(place, False) & (state[index] == HELD)
            ):
                ahead = ahead or self.detector.conditions.run(
                    self._stepper.advance(state, LOOKAHEAD * self._dt)
                )
                if any_true(stuck & returning[number] & (ahead[number] != 0)):
                    raise endless_firing_error(self._compiled[place].event, state)
                state[index] = where(stuck & (ahead[number] == 0), LEAVING, state[index])
        return state


def _tie_warning(event: Event) -> Diagnostic:
    message = f"{event.name} fires at the very start, as its two sides are equal there"
    return Diagnostic(message, event.span, "write < in place of <=, or > in place of >=", "warning")


def _one_by_one(rows: np.ndarray) -> Iterator[np.ndarray]:
    places = np.arange(len(rows))
    return (places == row for row in rows.nonzero()[0])
