"""Advances an island that has mechanisms, with whichever of the two solvers suits it just now."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np

from animc.bind.mechanics.results import CopyId, Reaction, Solution
from animc.bind.physics.system import System, nodes_in, slots_in
from animc.diagnostics import RunError
from animc.expr.program import Program
from animc.expr.state import TIME, Numbers, State, T, is_unchanged
from animc.simulate.mechanics import validation
from animc.simulate.mechanics.apparatus import Apparatus, Assembler
from animc.simulate.mechanics.constraints import Configuration, Constraint
from animc.simulate.mechanics.dynamics import Dynamics, Formulas
from animc.simulate.mechanics.exact.proximity import Laps
from animc.simulate.mechanics.exact.solver import ExactMotion, ExactSolver, Overwhelmed
from animc.simulate.mechanics.joints import Bead
from animc.simulate.mechanics.pile.solver import PileMotion, PileSolver
from animc.simulate.mechanics.pile.step import PileState
from animc.simulate.ode.clock_batching import SAME_INSTANT, SharedClock
from animc.simulate.ode.continuous_step import ContinuousStepper
from animc.simulate.step_settings import StepSettings

_KEPT = 4  # apparatus, for going to and fro across a birth


@dataclass(frozen=True, eq=False)
class Memory:
    """What the solvers keep in the state. It is also the `Solution` that formulas read."""

    structure: Hashable  # which copies exist, and all else that the apparatus is built from
    hollow: frozenset[CopyId]
    written: Sequence[Any]  # the slots that it depends on, as it left them
    motion: ExactMotion | PileMotion
    forces: Solution

    @property
    def reactions(self) -> Mapping[CopyId, Sequence[Reaction]]:
        return self.forces.reactions

    @property
    def tensions(self) -> Mapping[CopyId, float]:
        return self.forces.tensions

    @property
    def nbytes(self) -> int:
        """Roughly."""
        return (
            self.motion.nbytes
            if isinstance(self.motion, PileMotion)
            else 1000 * len(self.motion.segment.constraints)
        )

    @property
    def joints(self) -> Sequence[Constraint]:
        return (
            self.motion.state.joints
            if isinstance(self.motion, PileMotion)
            else ExactSolver.joints(self.motion)
        )

    @property
    def laps(self) -> Laps:
        return (
            self.motion.state.laps if isinstance(self.motion, PileMotion) else self.motion.segment.phase.laps
        )


class MechanicsStepper(ContinuousStepper):
    """It integrates the island's other variables too, whatever the scene's integrator."""

    def __init__(self, part: System, clocks: SharedClock, stepping: StepSettings) -> None:
        super().__init__(part, clocks, stepping)
        self.is_exact, self._dt = True, float(stepping.dt)
        self._assembler = assembler = Assembler(part.mechanisms)
        self._formulas = Formulas(part.mechanisms, assembler, self.equations)
        self._slot, self._span = self._formulas.solutions[0], part.mechanisms[0].span
        read = {slot for slot in slots_in([part.mechanisms, part.motions, part.rates]) if slot.varies}
        rosters = {slot.copies.roster for slot in read if slot.copies}
        ignored = {
            T,
            TIME,
            *self._formulas.solutions,
            *(body.hits.index for body in assembler.bodies if body.hits),
        }
        self._watched = sorted({slot.index for slot in read | rosters} - ignored)
        self._rosters = sorted(
            slot.index for slot in read | rosters if slot.copies and slot is slot.copies.roster
        )
        structural = [
            *((body.of, body.edges) for body in assembler.bodies),
            *(joint._replace(motor=()) for joint in assembler.joints),
            *(mechanism.colliders for mechanism in part.mechanisms),
        ]
        self._changing = Program([node for node in dict.fromkeys(nodes_in(structural)) if node.varies])
        self._built: dict[Hashable, Apparatus] = {}

    def _structure(self, state: State) -> Hashable:
        values = (
            value if isinstance(value, float) else value.tobytes() for value in self._changing.run(state)
        )
        return *values, *(state[index].serial.tobytes() for index in self._rosters)

    def _dynamics(self, state: State, structure: Hashable, hollow: frozenset[CopyId]) -> Dynamics:
        key = structure, hollow
        if (apparatus := self._built.get(key)) is None:
            if len(self._built) >= _KEPT:
                del self._built[next(iter(self._built))]
            apparatus = self._built[key] = self._assembler.build(state, hollow)
        return Dynamics(apparatus, self._formulas, state, self._dt)

    def settled(self, state: State) -> State:
        """Starts the solver afresh if anything else has changed what it depends on."""
        memory = state[self._slot]
        before = memory if isinstance(memory, Memory) else None
        structure = self._structure(state)
        now = map(state.__getitem__, self._watched)
        if before and before.structure == structure and all(map(is_unchanged, before.written, now)):
            return state
        t, hollow = state[T], before.hollow if before else frozenset()
        self._formulas.check(state)
        dynamics = self._dynamics(state, structure, hollow)
        y, size = dynamics.read(), dynamics.size
        pose = Configuration(y[:size].tolist(), y[size : 2 * size].tolist(), dynamics.applied(state)[1])
        if (found := dynamics.apparatus.hollow_pegs(pose) | hollow) != hollow:
            dynamics, hollow = self._dynamics(state, structure, found), found
        apparatus, earlier = dynamics.apparatus, before.joints if before else ()
        beads = {joint.sources: joint for joint in earlier if isinstance(joint, Bead)}
        joints = [
            one.threaded(pose, beads.get(one.sources)) if isinstance(one, Bead) else one
            for one in apparatus.joints
        ]
        validation.require_lengths(apparatus, pose, joints, {joint.sources[0] for joint in earlier})
        if not before:
            validation.require_no_overlap(apparatus, pose)
        exact, pile, motion = (
            ExactSolver(dynamics, self.intervals),
            PileSolver(dynamics, self.intervals),
            before.motion if before else None,
        )
        laps = before.laps if before else {}
        if isinstance(motion, PileMotion):
            motion = pile.begin(t, PileState(y, joints, laps), motion)
        else:
            try:
                motion = exact.begin(t, y, joints, laps, motion)
            except Overwhelmed as stop:
                motion = self._handed_over(dynamics, pile, stop)
        return self._written(dynamics, structure, hollow, motion, t, exact, [])

    def _handed_over(self, dynamics: Dynamics, pile: PileSolver, stop: Overwhelmed) -> PileMotion:
        apparatus = dynamics.apparatus
        if stop.jam and stop.jam.culprit and not (stop.t and apparatus.pieces):
            raise validation.broken_joint(apparatus, stop.jam.culprit, stop.t)
        if stop.jam and not (apparatus.pieces or any(joint.is_unilateral for joint in stop.joints)):
            hint = (
                'a force may be infinite there, or flip without end; or show a shorter time with "simulate"'
            )
            raise RunError(f"this moves too fast to be followed at t = {stop.t:.6g}", self._span, hint)
        return pile.begin(stop.t, PileState(stop.y, stop.joints, stop.laps))

    def advance_smoothly(self, state: State, h: Numbers, t: Numbers) -> State:
        after = self._stepped(state, h, t, state[T] + SAME_INSTANT * self._dt)
        return self._corrected(state, after, h if after[T] == t else after[T] - state[T], after[T])

    def _stepped(self, state: State, h: Numbers, t: Numbers, pause_after: float = inf) -> State:
        """It stops at the first end of a phase that is later than `pause_after`."""
        state = self.settled(state)
        memory: Memory = state[self._slot]
        if t <= state[T]:
            return state[:]
        dynamics, motion = self._dynamics(state, memory.structure, memory.hollow), memory.motion
        exact, hits = ExactSolver(dynamics, self.intervals), []
        if isinstance(motion, ExactMotion):
            try:
                motion = exact.advance(motion, t, pause_after, t - SAME_INSTANT * self._dt)
                t = min(t, motion.segment.end)
            except Overwhelmed as stop:
                motion = self._handed_over(dynamics, PileSolver(dynamics, self.intervals), stop)
        if isinstance(motion, PileMotion):
            pile = PileSolver(dynamics, self.intervals)
            motion = pile.advance(motion, t)
            hits = pile.hits
            if pile.is_calm(motion):
                motion = motion._replace(calm_since=t)
                with suppress(Overwhelmed):
                    motion = exact.begin(t, *motion.state[:3])
        return self._written(dynamics, memory.structure, memory.hollow, motion, t, exact, hits)

    def _written(
        self,
        dynamics: Dynamics,
        structure: Hashable,
        hollow: frozenset[CopyId],
        motion: ExactMotion | PileMotion,
        t: float,
        exact: ExactSolver,
        hits: list[int],
    ) -> State:
        y, forces = (
            exact.at(motion, t) if isinstance(motion, ExactMotion) else (motion.state.y, motion.forces)
        )
        state = dynamics.state(t, y)
        if hits := hits + exact.hits:
            counts = np.bincount(np.array(hits) // 3, minlength=dynamics.size // 3).astype(float)
            for body in self._formulas.bodies:
                first, copies = dynamics.apparatus.first_frames[body.of.identity] // 3, body.of.copies
                if body.hits:
                    more = counts[first : first + copies.size(state)] if copies else float(counts[first])
                    state[body.hits.index] = state[body.hits.index] + more
        memory = Memory(structure, hollow, [state[index] for index in self._watched], motion, forces)
        for index in self._formulas.solutions:
            state[index] = memory
        return state
