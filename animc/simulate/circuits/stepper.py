"""Advances the island that has the circuits."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import localcontext

from animc.bind.physics.system import System, slots_in
from animc.diagnostics import InputError
from animc.expr.state import TIME, Numbers, State, T, is_unchanged
from animc.simulate.circuits.equations import DIGITS
from animc.simulate.circuits.segments import SegmentSolver
from animc.simulate.circuits.solution import CircuitSegment, CircuitSolution
from animc.simulate.circuits.timeline import Timeline
from animc.simulate.ode.clock_batching import SharedClock, at_time
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.step_settings import StepSettings


class CircuitStepper(ContinuousStepper):
    """It integrates the island's other variables too, whatever the scene's integrator."""

    def __init__(self, part: System, clocks: SharedClock, stepping: StepSettings) -> None:
        super().__init__(part, clocks, stepping)
        (self._circuit,) = part.circuits
        if part.mechanisms or part.grids:
            other = "a grid" if part.grids else "rigid, resting or jointed bodies"
            hint = 'let them not read each other, or use a "model" or a plain body with a "velocity"'
            raise InputError(f"a circuit cannot be simulated with {other}", self._circuit.solution.span, hint)
        self.is_exact, self._slot = True, self._circuit.solution.index
        self._timeline = Timeline(stepping)
        read = {slot.index for slot in slots_in([part.circuits, part.motions, part.rates]) if slot.varies}
        self._watched = sorted(read - {T, TIME, self._slot})
        self._solver: SegmentSolver | None = None

    def _solver_for(self, state: State) -> SegmentSolver:
        """Only a state tells where the copies are."""
        if self._solver is None:
            self._solver = SegmentSolver(self._circuit, self.equations, self._timeline, state)
            self.warnings = self._solver.wiring.warnings
        return self._solver

    def settled(self, state: State) -> State:
        """Starts a new segment if anything else has changed what the circuit depends on."""
        known = state[self._slot]
        if isinstance(known, CircuitSolution) and all(
            map(is_unchanged, known.written, map(state.__getitem__, self._watched))
        ):
            return state
        with localcontext(DIGITS):
            solver = self._solver_for(state)
            if isinstance(known, CircuitSolution):
                segment = solver.restarted(known.segment, known.tick, state)
            else:
                segment = solver.first(state)
        return self._with_solution(state[:], segment, segment.start)

    def _with_solution(self, state: State, segment: CircuitSegment, tick: int) -> State:
        for index, trajectory in zip(self.equations.indices, segment.variables_at(tick), strict=True):
            state[index] = trajectory.start
        state[self._slot] = CircuitSolution(segment, tick, [state[index] for index in self._watched])
        return state

    def _stepped(self, state: State, h: Numbers, t: Numbers) -> State:
        state = self.settled(state)
        if t <= 3 * self._timeline.near:  # the island's stop at `t > 0` still counts as the start
            return state[:]
        segment, tick = state[self._slot].segment, self._timeline.tick(t)
        while self._is_over(segment, t, tick, state):
            with localcontext(DIGITS):
                segment = self._solver_for(state).following(segment, state)
        return self._with_solution(state[:], segment, min(max(tick, segment.start), segment.end))

    def _is_over(self, segment: CircuitSegment, t: float, tick: int, state: State) -> bool:
        """At the very instant of a switch the formulas decide, as `t > 2` and `t >= 2` differ there."""
        timeline = self._timeline
        if segment.end < timeline.end_of(segment.piece):
            return tick > segment.end
        switch, near = timeline.switches[segment.piece], timeline.near
        if abs(t - switch) > near:
            return t > switch
        before, now, after = (
            self._solver_for(state).varying_values(at_time(state, when))
            for when in (max(switch - near, 0.0), t, switch + near)
        )
        return _gap(now, after) < _gap(now, before)


def _gap(one: Sequence[float], other: Sequence[float]) -> float:
    return max((abs(a - b) for a, b in zip(one, other, strict=True)), default=0.0)
