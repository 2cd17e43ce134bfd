"""Advances an island that has grids. It divides each step into as many as the equations need."""

from __future__ import annotations

import math
import weakref
from dataclasses import replace
from functools import partial

import numpy as np

from animc import limits
from animc.bind.physics.system import System, nodes_in
from animc.diagnostics import AnimcError, InputError, RunError
from animc.expr.state import Numbers, Slot, State, T
from animc.expr.times import shown_time
from animc.simulate.grids.scheme import GridScheme
from animc.simulate.grids.step_length import StepControl, StepRate
from animc.simulate.ode.clock_batching import SharedClock
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.ode.integrators import first_order
from animc.simulate.ode.switch_times import SmoothIntervals
from animc.simulate.step_settings import StepSettings

_OVERSHOOT = 1.1  # by which a step may turn out too long at its end; the rates leave that much room
_BRIEF = 40  # steps, for which a rate may be past the limit, as when a square root passes through 0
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
        equations = first_order(part.motions, part.rates)
        self._slots = [slot for slot, _ in equations] + [
            slot for grid in part.grids for slot in grid.variables
        ]
        self._scheme = GridScheme(equations, part.grids)
        held = list(nodes_in([grid.held for grid in part.grids]))
        self._control = StepControl(equations, held) if equations else None
        self._cells = sum(grid.lattice.size for grid in part.grids)
        self._most_steps = min(limits.STEPS, limits.CELL_STEPS // self._cells)
        self._has_fixed_cells = bool(held)
        self._step = partial(GridStepper._subdivided, weakref.proxy(self))  # which makes no cycle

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
        if self._control.varies:
            return self._followed(self._control, state, h)
        rate = self._control.rate(state)
        if rate.steps * self._length(state) > self._most_steps:
            raise self._too_many_steps(rate, state)
        parts = max(1, math.ceil(h * rate.steps))
        for _ in range(parts):
            state = self._scheme.step(state, h / parts)
        return state

    def _followed(self, control: StepControl, state: State, h: float) -> State:
        """For rates that change: each step must suit the rate at its end too."""
        rate, shortest = control.rate(state), self._length(state) / self._most_steps
        too_long, first = 0, (rate, state)  # the steps in a row that should be shorter still, and their start
        while h > 0:
            size = h / max(1, math.ceil(h * min(rate.steps, 1 / shortest)))
            while True:
                after = self._scheme.step(state, size)
                next_rate, finite = control.rate(after), self.is_finite(after)
                if size <= shortest or (finite and size * next_rate.steps <= _OVERSHOOT):
                    break
                size /= 2
            first = first if too_long else (rate, state)
            too_long = too_long + 1 if size * rate.steps > _OVERSHOOT else 0
            if too_long > (_BRIEF if finite else 0):
                raise self._too_many_steps(*first)
            if not finite:
                raise self.failure(state, size)
            state, rate, h = after, next_rate, h - size
        return state

    def _length(self, state: State) -> float:
        """How long the run is, at the least."""
        return max(self._stepping.horizon, state[T], float(self._stepping.dt))

    def _too_many_steps(self, rate: StepRate, state: State) -> InputError:
        if isinstance(rate.cause, Slot):
            name, span = rate.cause.name.removesuffix(".re").removesuffix(".im").rstrip("'"), rate.cause.span
            name = name.rpartition(".")[2] if name.startswith("objects[") else name
        else:
            origin = rate.cause.origin if rate.cause else None
            name, span = "this", origin.span if origin else self._grids[0].span
        seconds = self._length(state)
        since = f" from t = {shown_time(state[T])}" if state[T] else ""
        count = f"{rate.steps * seconds:,.0f}" if rate.steps * seconds < 1e12 else "far too many"
        message = (
            f"{name} changes so fast{since} that {shown_time(seconds)} would take {count} steps:"
            f" the limit is {self._most_steps:,} for {self._cells:,} cells"
        )
        hint = "it may grow without bound there; check the equation and its signs"
        if not since and math.isfinite(rate.steps):
            shorter = shown_time(min(self._most_steps / 2, 2000) / rate.steps, 1)
            hint = f'show a shorter time, as with "simulate: {shorter}"'
            hint += ", or use fewer cells" * rate.is_spatial
        return InputError(message, span, hint)

    def is_finite(self, state: State) -> bool:
        return self._scheme.is_finite(state)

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
