"""Smooth motion between events: the equations, then collisions, then whatever rests on a boundary."""

from __future__ import annotations

from animc.bind.physics.system import Contact, System
from animc.diagnostics import AnimcError, RunError
from animc.expr.program import Program, is_finite
from animc.expr.state import TIME, Numbers, State, T
from animc.simulate.ode.clock_batching import (
    GLANCE,
    Mask,
    SharedClock,
    at_time,
    but,
    largest,
    most,
    some,
    where,
)
from animc.simulate.ode.integrators import Equations
from animc.simulate.ode.switch_times import Pieces
from animc.simulate.stepping import Stepping

_GENTLE = 1e-3  # an arrival slower than this share of one step's gain in speed is no bounce


class Floor:
    """A boundary on which a position can rest."""

    def __init__(self, contact: Contact, own_clocks: bool, dt: float) -> None:
        self.contact, self._dt = contact, dt
        self.position, self.velocity, self.resting = (slot.index for slot in contact[:3])
        nodes = (contact.boundary, contact.holds, contact.acceleration)
        lifted = [node.graph.lift(node, contact.position.copies) for node in nodes]
        self._boundary, self._terms = Program(lifted[:2], own_clocks), Program(lifted, own_clocks)

    def _speed(self, earlier: State, later: State, h: Numbers) -> Numbers:
        if not self.contact.carries:
            return 0.0
        return (self._boundary(later)[0] - self._boundary(earlier)[0]) / most(h, 1e-300)

    def hold(self, before: State, after: State, h: Numbers) -> None:
        """Keeps what rests on the boundary from sinking in, and lets go of what is pulled away."""
        side, (boundary, holds) = self.contact.side, self._boundary(after)
        speed = where(h >= GLANCE * self._dt, self._speed(before, after, h), before[self.velocity])
        depth, rising = side * (boundary - after[self.position]), side * (after[self.velocity] - speed)
        stays = (before[self.resting] != 0) & (holds != 0) & ((depth > 0) | ((depth == 0) & (rising <= 0)))
        after[self.position] = where(stays, boundary, after[self.position])
        after[self.velocity] = where(stays & (rising < 0), speed, after[self.velocity])
        after[self.resting] = stays * 1.0

    def landing(self, before: State, after: State, glance: State, rows: Mask) -> tuple[Mask, Mask]:
        """Of a firing: where the rebound would not last a step, and where it did not arrive at speed."""
        side, (boundary, _, acceleration) = self.contact.side, self._terms(after)
        speed = self._speed(after, glance, GLANCE * self._dt)
        arrival, rebound = -side * (before[self.velocity] - speed), side * (after[self.velocity] - speed)
        gain = most(-side * acceleration, 0.0) * self._dt
        close = 1e-9 * (abs(boundary) + (abs(arrival) + gain) * self._dt)
        turned_round = (side * after[self.velocity] >= 0) | (rebound >= -1e-6 * abs(speed))
        rests = rows & (abs(after[self.position] - boundary) <= close) & turned_round & (rebound <= gain)
        return rests, rests & (gain > 0) & (abs(arrival) <= _GENTLE * gain)

    def height_of_rebound(self, after: State, rows: Mask) -> float:
        """The highest that any would rise, if it did not come to rest."""
        speed, pull = after[self.velocity], -self.contact.side * self._terms(after)[2]
        return largest(where(rows & (pull > 0), speed * speed / most(2 * pull, 1e-300), 0.0))

    def overtaken(self, after: State, glance: State, rows: Mask) -> Mask:
        """Of a bounce: where the outline turns or grows into the wall faster than the body leaves it."""
        side = self.contact.side
        advance = side * (self._boundary(glance)[0] - self._boundary(after)[0]) / (GLANCE * self._dt)
        return rows & (advance > 0) & (advance >= side * after[self.velocity])

    def lay(self, state: State, glance: State, rows: Mask) -> None:
        speed = self._speed(state, glance, GLANCE * self._dt)
        state[self.position] = where(rows, self._boundary(state)[0], state[self.position])
        state[self.velocity] = where(rows, speed, state[self.velocity])
        state[self.resting] = where(rows, 1.0, state[self.resting])

    def disturb(self, before: State, after: State) -> None:
        """An event that moves or kicks what rests here ends its rest."""
        kicked = (before[self.position] != after[self.position]) | (
            before[self.velocity] != after[self.velocity]
        )
        after[self.resting] = but(after[self.resting] != 0, kicked) * 1.0


class Flight:
    def __init__(self, part: System, lanes: SharedClock, stepping: Stepping) -> None:
        self.system, self._lanes, self._stepping = part, lanes, stepping
        self.equations = equations = Equations(part.motions, part.rates, lanes, stepping)
        self._step = getattr(equations, stepping.integrator if equations.slots else "euler")
        dt = float(stepping.dt)
        self.pieces = Pieces.of(part, stepping)
        changing = {T, TIME, *equations.indices}
        read = (slot.index for node in equations.nodes[equations.positions :] for slot in node.reads)
        self.is_exact = changing.isdisjoint(read)  # as under uniform gravity, where rk4 makes no error
        self.floors = {
            event.firings: Floor(event.contact, lanes.own_clocks, dt)
            for event in part.events
            if event.contact
        }
        self._collisions = []
        if part.arenas:
            from animc.simulate.contacts.collisions import Collisions

            self._collisions = [Collisions(arena) for arena in part.arenas]

    def free(self, state: State, h: Numbers) -> State:
        """The variables h later, by the equations alone. No switch may lie in between."""
        if self.pieces is None:
            return self._step(state, h)
        start, h = self.pieces.clamped(state[T], h)
        return self._step(at_time(state, start), h)

    def by(self, state: State, h: Numbers, t: Numbers | None = None) -> State:
        """The state h later. `t` is that time, where it is known more exactly than by adding."""
        after = self.free(state, h) if self.pieces else self._step(state, h)
        after[T] = after[TIME] = state[T] + h if t is None else t
        for collisions in self._collisions:
            if h > 0:
                collisions.correct(state, after, h)
        for floor in self.floors.values():
            if some(state[floor.resting] != 0):
                floor.hold(state, after, h)
        return after

    def is_finite(self, state: State) -> bool:
        return all(map(is_finite, map(state.__getitem__, self.equations.indices)))

    def failure(self, state: State, h: Numbers) -> AnimcError:
        """Why a step from this state did not end in finite numbers."""
        part, stepping = self.system, self._stepping
        careful = Equations(part.motions, part.rates, self._lanes, stepping, checked=True)
        try:
            after = getattr(careful, stepping.integrator)(state, h)
        except AnimcError as error:
            return error
        slot = next((slot for slot in careful.slots if not is_finite(after[slot.index])), careful.slots[0])
        now = SharedClock().earliest(state[T])
        return RunError(
            f"{slot.name} grows beyond any number at t = {now:.6g}", slot.span, "try a smaller dt"
        )
