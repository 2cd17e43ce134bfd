"""Advances an island that has grids. It divides each step into as many as the equations need."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from animc import limits
from animc.bind.physics.system import System, nodes_in
from animc.diagnostics import AnimcError, InputError, RunError
from animc.expr.program import is_finite
from animc.expr.state import Numbers, Slot, State, T
from animc.expr.times import shown_time
from animc.simulate.grids.scheme import GridScheme
from animc.simulate.grids.step_length import StepControl, StepRate
from animc.simulate.ode.clock_batching import SharedClock
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.ode.switch_times import SmoothIntervals
from animc.simulate.step_settings import StepSettings

_OVERSHOOT = 1.1  # by which a step may turn out too long at its end; the rates leave that much room
_MOST_HALVINGS = 12
_HUGE = 1e100


class GridStepper(ContinuousStepper):
    """Its `equations` are empty, so that the scene's error control leaves the island to it."""

    def __init__(self, part: System, clocks: SharedClock, stepping: StepSettings) -> None:
        super().__init__(replace(part, rates=[], motions=[]), clocks, stepping)
        if part.mechanisms:
            message = "a grid cannot be simulated together with rigid, resting or jointed bodies"
            hint = 'let them not read each other, or use a plain body with a "velocity"'
            raise InputError(message, part.grids[0].span, hint)
        self.intervals, self._grids = SmoothIntervals.of(part, stepping), part.grids
        equations = [(m.position, m.acceleration.graph.read(m.velocity)) for m in part.motions]
        equations += [*((m.velocity, m.acceleration) for m in part.motions), *part.rates]
        self._slots = [slot for slot, _ in equations] + [
            slot for grid in part.grids for slot in grid.variables
        ]
        self._scheme = GridScheme(equations, part.grids)
        held = list(nodes_in([grid.held for grid in part.grids]))
        self._control = StepControl(equations, held) if equations else None
        self._has_fixed_cells = bool(held)
        self._step = self._subdivided

    def settled(self, state: State) -> State:
        if not self._has_fixed_cells:
            return state
        held = self._scheme.held(state)
        if not self.is_finite(held):
            self._scheme.require_finite(state, 0.0)
        return held

    def _subdivided(self, state: State, h: float) -> State:
        if self._control is None or not h > 0:
            return self._scheme.step(state, h)
        rate = self._control.rate(state)
        self._require_few_steps(rate, state)
        if not self._control.varies:
            parts = max(1, math.ceil(h * rate.steps))
            for _ in range(parts):
                state = self._scheme.step(state, h / parts)
            return state
        while h > 0:
            size = h / max(1, math.ceil(h * rate.steps))
            for halvings in range(_MOST_HALVINGS + 1):
                size /= 2 if halvings else 1
                after = self._scheme.step(state, size)
                rate, finite = self._control.rate(after), self.is_finite(after)
                if finite and size * rate.steps <= _OVERSHOOT:
                    break
            if not finite:
                raise self.failure(state, size)
            self._require_few_steps(rate, after)
            state, h = after, h - size
        return state

    def _require_few_steps(self, rate: StepRate, state: State) -> None:
        """Refuses a rate at which the whole run would take too many steps."""
        cells = sum(grid.lattice.size for grid in self._grids)
        most = min(limits.STEPS, limits.CELL_STEPS // cells)
        seconds = max(self._stepping.horizon, state[T], float(self._stepping.dt))
        if rate.steps * seconds <= most:
            return
        if isinstance(rate.cause, Slot):
            name, span = rate.cause.name.removesuffix(".re").removesuffix(".im").rstrip("'"), rate.cause.span
        else:
            origin = rate.cause.origin if rate.cause else None
            name, span = "this", origin.span if origin else self._grids[0].span
        steps = rate.steps * seconds
        since = f" from t = {shown_time(state[T])}" if state[T] else ""
        count = f"{steps:,.0f}" if steps < 1e12 else "far too many"
        message = (
            f"{name} changes so fast{since} that {shown_time(seconds)} would take {count} steps:"
            f" the limit is {most:,} for {cells:,} cells"
        )
        hint = "it may grow without bound there; check the equation and its signs"
        if not since and math.isfinite(rate.steps):
            shorter = shown_time(min(most / 2, 2000) / rate.steps, 1)
            hint = (
                f'show a shorter time, as with "simulate: {shorter}"'
                + ", or use fewer cells" * rate.is_spatial
            )
        raise InputError(message, span, hint)

    def is_finite(self, state: State) -> bool:
        return all(is_finite(state[index]) for index in self._scheme.changed)

    def failure(self, state: State, h: Numbers) -> AnimcError:
        largest = max(self._slots, key=lambda slot: float(np.max(np.abs(state[slot.index]), initial=0.0)))
        if np.max(np.abs(state[largest.index])) < _HUGE:
            steps = self._control.rate(state).steps if self._control else 0.0
            parts = max(1, math.ceil(h * steps))
            try:
                for _ in range(parts):
                    self._scheme.require_finite(state, h / parts)
                    state = self._scheme.step(state, h / parts)
            except AnimcError as error:
                return error
        message = f"{largest.name} grows beyond any number at t = {state[T]:.6g}"
        return RunError(message, largest.span, "the equation itself makes it grow; check its signs")
