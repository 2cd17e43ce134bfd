"""Detects chatter: equations that switch back and forth without end, like dry friction with sign()."""

from __future__ import annotations

import numpy as np

from animc.diagnostics import Diagnostic
from animc.expr.graph import Node, walk
from animc.expr.state import Numbers, Slot, State, T
from animc.simulate.accuracy.rounding_noise import slope_noise
from animc.simulate.ode.clock_batching import SharedClock
from animc.simulate.ode.integrators import Equations

_STEPS_AHEAD = 4
_COARSE, _FINE = 64, 256  # substeps into which those steps are divided
_FEWEST_SWITCHES = 8
_OF_A_DIRECTION = ("sign", "abs", "sqrt")  # the last two as in v/abs(v) and v/length(v)
_JUMPING = (*_OF_A_DIRECTION, "<", "<=", "floor")


def can_chatter(equations: Equations) -> bool:
    """Whether some equation may jump as a variable changes."""
    variables = set(equations.slots)
    jumps = (node for node in walk(equations.nodes) if node.op in _JUMPING)
    return any(not node.reads.isdisjoint(variables) for node in jumps)


@np.errstate(all="ignore")
def find_chatter(equations: Equations, state: State, h: Numbers) -> Diagnostic | None:
    """A warning if a slope chatters: finer steps only make it jump more often, between the same bounds."""
    coarse, fine = (
        _variation(equations, state, _STEPS_AHEAD * h / parts, parts) for parts in (_COARSE, _FINE)
    )
    noise = slope_noise(equations, state)
    for place in range(equations.positions, len(equations.slots)):
        (few, wide), (many, narrow) = coarse[place], fine[place]
        same_bounds = (narrow > 0.5 * wide) & (narrow < 2 * wide) & (narrow > noise[place])
        if np.any(same_bounds & (many > 2.5 * few) & (many > _FEWEST_SWITCHES * narrow)):
            acceleration = equations.nodes[place] if place < 2 * equations.positions else None
            return _warning(equations.slots[place], acceleration, SharedClock().earliest(state[T]))
    return None


def _variation(equations: Equations, state: State, h: Numbers, steps: int) -> list[tuple[Numbers, Numbers]]:
    """The total variation and the range of each slope, over some Euler steps with t held fixed."""
    before = low = high = equations.slopes(state)
    total = [0.0 * slope for slope in before]
    for _ in range(steps):
        state = state[:]
        for index, slope in zip(equations.indices, before, strict=True):
            state[index] = state[index] + h * slope
        after = equations.slopes(state)
        total = [moved + abs(new - old) for moved, new, old in zip(total, after, before, strict=True)]
        before, low, high = after, list(map(np.minimum, low, after)), list(map(np.maximum, high, after))
    return [(moved, top - bottom) for moved, top, bottom in zip(total, high, low, strict=True)]


def _warning(slot: Slot, acceleration: Node | None, t: float) -> Diagnostic:
    message = (
        f"the equation for {slot.name} chatters near t = {t:.3g}: it switches back and forth in every step,"
        " so what should stay put creeps or trembles"
    )
    hint = "let events do the switching: stop it where it arrives, or leave a gap between on and off"
    if acceleration and any(
        node.op in _OF_A_DIRECTION and slot in node.reads for node in walk([acceleration])
    ):
        name = "v" if slot.copies or "[" in slot.name else slot.name
        hint = (
            f"let an event do the switching. For dry friction, write d for sign({name}), with d(0) 1 or -1,\n"
            'end the equation with "if d != 0 else 0", and add the event\n'
            f"{{when: d*{name} < 0, set: {{{name}: 0, d: 0}}}}; where it slides back, set d to -d"
        )
    return Diagnostic(message, slot.span, hint, "warning")
