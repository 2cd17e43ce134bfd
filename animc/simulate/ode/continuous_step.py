"""Advances an island between events: integrates, then corrects for collisions and resting contacts."""

from __future__ import annotations

from collections.abc import Sequence

from animc.bind.physics.system import System
from animc.diagnostics import AnimcError, Diagnostic, RunError
from animc.expr.program import is_finite
from animc.expr.state import TIME, Numbers, State, T
from animc.simulate.contacts.boundary_rest import RestingContact
from animc.simulate.ode.clock_batching import (
    SharedClock,
    any_true,
    at_time,
)
from animc.simulate.ode.integrators import Equations
from animc.simulate.ode.switch_times import SmoothIntervals
from animc.simulate.step_settings import StepSettings


class ContinuousStepper:
    """The continuous motion of one island."""

    warnings: Sequence[Diagnostic] = ()  # about what it is given

    def __init__(self, part: System, clocks: SharedClock, stepping: StepSettings) -> None:
        self.system, self._clocks, self._stepping = part, clocks, stepping
        self.equations = equations = Equations(part.motions, part.rates, clocks, stepping)
        self._step = getattr(equations, stepping.integrator if equations.slots else "euler")
        dt = float(stepping.dt)
        self.intervals = SmoothIntervals.of(part, stepping)
        changing = {T, TIME, *equations.indices}
        read = (slot.index for node in equations.nodes[equations.positions :] for slot in node.reads)
        self.is_exact = changing.isdisjoint(read)  # as under uniform gravity, where rk4 makes no error
        self.resting_contacts = {
            event.firings: RestingContact(event.contact, clocks.own_clocks, dt)
            for event in part.events
            if event.contact
        }
        self._collisions = []
        if part.collision_worlds:
            from animc.simulate.contacts.collisions import Collisions

            self._collisions = [Collisions(collision_world) for collision_world in part.collision_worlds]

    def integrate(self, state: State, h: Numbers) -> State:
        """The variables h later, by the equations alone. No switch time may lie in between."""
        if self.intervals is None:
            return self._step(state, h)
        start, h = self.intervals.clamped(state[T], h)
        return self._step(at_time(state, start), h)

    def _stepped(self, state: State, h: Numbers, t: Numbers) -> State:
        return self.integrate(state, h) if self.intervals else self._step(state, h)

    def settled(self, state: State) -> State:
        """The state with what follows at once from an event or a birth. Only the solvers have any."""
        return state

    def advance(self, state: State, h: Numbers, t: Numbers | None = None) -> State:
        """The state h later. `t` is that time, where it is known more exactly than by adding."""
        t = state[T] + h if t is None else t
        return self._corrected(state, self._stepped(state, h, t), h, t)

    def _corrected(self, state: State, after: State, h: Numbers, t: Numbers) -> State:
        after[T] = after[TIME] = t
        for collisions in self._collisions:
            if h > 0:
                collisions.correct(state, after, h)
        for contact in self.resting_contacts.values():
            if any_true(state[contact.resting] != 0):
                contact.hold(state, after, h)
        return after

    def advance_smoothly(self, state: State, h: Numbers, t: Numbers) -> State:
        """Like `advance`, but a mechanism stops at an impact, as a condition may hold only there."""
        return self.advance(state, h, t)

    def is_finite(self, state: State) -> bool:
        return all(map(is_finite, map(state.__getitem__, self.equations.indices)))

    def failure(self, state: State, h: Numbers) -> AnimcError:
        """The error that explains why a step from this state gave numbers that are not finite."""
        part, stepping = self.system, self._stepping
        careful = Equations(part.motions, part.rates, self._clocks, stepping, checked=True)
        try:
            after = getattr(careful, stepping.integrator)(state, h)
        except AnimcError as error:
            return error
        slot = next((slot for slot in careful.slots if not is_finite(after[slot.index])), careful.slots[0])
        now = SharedClock().earliest(state[T])
        return RunError(
            f"{slot.name} grows beyond any number at t = {now:.6g}", slot.span, "try a smaller dt"
        )
