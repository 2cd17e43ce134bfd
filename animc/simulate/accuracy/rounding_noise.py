"""Estimates rounding noise in the equations, as where two forces cancel. No finer step removes it."""

from __future__ import annotations

import numpy as np

from animc.expr.state import Numbers, State, T
from animc.simulate.ode.clock_batching import at_time, largest
from animc.simulate.ode.integrators import Equations

_NUDGE, _NUDGES = 1e-11, 24  # as a share of each variable
_MARGIN = 30


@np.errstate(all="ignore")
def slope_noise(equations: Equations, state: State) -> np.ndarray:
    """The noise in each slope, from second differences over nearby states, which cancel its smooth part."""
    slopes = []
    for number in range(1, _NUDGES + 1):
        nudged = at_time(state, state[T] * (1 + number * _NUDGE))
        for place, index in enumerate(equations.indices):
            nudged[index] = state[index] * (1 + number * _NUDGE * (1 + place % 5) / 3)
        slopes.append(equations.slopes(nudged))
    noise = [largest(abs(np.diff(np.array(column), 2, axis=0))) for column in zip(*slopes, strict=True)]
    return _MARGIN * np.nan_to_num(noise, posinf=0.0)


@np.errstate(all="ignore")
def step_noise(equations: Equations, state: State, h: Numbers) -> np.ndarray:
    """How far rounding may move each variable in a step."""
    moved, positions = slope_noise(equations, state) * largest(h), equations.positions
    moved[:positions] += moved[positions : 2 * positions] * largest(h)
    return moved + _MARGIN * 1e-16 * np.array([largest(abs(state[index])) for index in equations.indices])
