"""Resting contact for bounces that are events: at the edges, or from a `when` that reverses a velocity.

Ever smaller bounces would take endless events (Zeno behaviour), so a body whose rebound would not last a
step is put to rest on the boundary, and held there until something pulls or kicks it away.
"""

from __future__ import annotations

from animc.bind.physics.system import Contact
from animc.expr.program import Program
from animc.expr.state import Numbers, State
from animc.simulate.ode.clock_batching import LOOKAHEAD, Mask, and_not, largest, maximum, where

_GENTLE = 1e-3  # an arrival slower than this share of one step's gain in speed is no bounce


class RestingContact:
    """One coordinate and a boundary on which it can rest, such as a ball's y and the floor."""

    def __init__(self, contact: Contact, own_clocks: bool, dt: float) -> None:
        self.spec, self._dt = contact, dt
        self.position, self.velocity, self.resting = (slot.index for slot in contact[:3])
        nodes = (contact.boundary, contact.holds, contact.acceleration)
        lifted = [node.graph.lift(node, contact.position.copies) for node in nodes]
        self._boundary, self._terms = Program(lifted[:2], own_clocks), Program(lifted, own_clocks)

    def _speed(self, earlier: State, later: State, h: Numbers) -> Numbers:
        """The velocity of the boundary, if it carries what rests on it."""
        if not self.spec.moves:
            return 0.0
        return (self._boundary(later)[0] - self._boundary(earlier)[0]) / maximum(h, 1e-300)

    def hold(self, before: State, after: State, h: Numbers) -> None:
        """Keeps resting bodies from sinking in during a step, and releases those that are pulled away."""
        side, (boundary, holds) = self.spec.side, self._boundary(after)
        speed = where(h >= LOOKAHEAD * self._dt, self._speed(before, after, h), before[self.velocity])
        depth, rising = side * (boundary - after[self.position]), side * (after[self.velocity] - speed)
        stays = (before[self.resting] != 0) & (holds != 0) & ((depth > 0) | ((depth == 0) & (rising <= 0)))
        after[self.position] = where(stays, boundary, after[self.position])
        after[self.velocity] = where(stays & (rising < 0), speed, after[self.velocity])
        after[self.resting] = stays * 1.0

    def landing(self, before: State, after: State, ahead: State, rows: Mask) -> tuple[Mask, Mask]:
        """For a bounce, two masks: the bodies that come to rest, and those of them that hardly moved.

        A body comes to rest if its rebound would not last a step. `ahead` is the state a LOOKAHEAD later.
        """
        side, (boundary, _, acceleration) = self.spec.side, self._terms(after)
        speed = self._speed(after, ahead, LOOKAHEAD * self._dt)
        arrival, rebound = -side * (before[self.velocity] - speed), side * (after[self.velocity] - speed)
        gain = maximum(-side * acceleration, 0.0) * self._dt
        close = 1e-9 * (abs(boundary) + (abs(arrival) + gain) * self._dt)
        turned_round = (side * after[self.velocity] >= 0) | (rebound >= -1e-6 * abs(speed))
        rests = rows & (abs(after[self.position] - boundary) <= close) & turned_round & (rebound <= gain)
        return rests, rests & (gain > 0) & (abs(arrival) <= _GENTLE * gain)

    def height_of_rebound(self, after: State, rows: Mask) -> float:
        """The greatest height that these bodies would reach if they were not put to rest."""
        speed, pull = after[self.velocity], -self.spec.side * self._terms(after)[2]
        return largest(where(rows & (pull > 0), speed * speed / maximum(2 * pull, 1e-300), 0.0))

    def overtaken(self, after: State, ahead: State, rows: Mask) -> Mask:
        """After a bounce, the bodies whose outline turns or grows into the wall faster than they leave it."""
        side = self.spec.side
        advance = side * (self._boundary(ahead)[0] - self._boundary(after)[0]) / (LOOKAHEAD * self._dt)
        return rows & (advance > 0) & (advance >= side * after[self.velocity])

    def put_to_rest(self, state: State, ahead: State, rows: Mask) -> None:
        speed = self._speed(state, ahead, LOOKAHEAD * self._dt)
        state[self.position] = where(rows, self._boundary(state)[0], state[self.position])
        state[self.velocity] = where(rows, speed, state[self.velocity])
        state[self.resting] = where(rows, 1.0, state[self.resting])

    def wake(self, before: State, after: State) -> None:
        """Ends the rest of bodies whose position or velocity an event has changed."""
        kicked = (before[self.position] != after[self.position]) | (
            before[self.velocity] != after[self.velocity]
        )
        after[self.resting] = and_not(after[self.resting] != 0, kicked) * 1.0
