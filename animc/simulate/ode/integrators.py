"""The ODE integrators: Euler, symplectic Euler, velocity Verlet, RK4 and adaptive Dormand-Prince."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from animc import portable_math
from animc.bind.physics.system import Motion, Rate
from animc.diagnostics import RunError
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import TIME, Numbers, Slot, State, T
from animc.simulate.ode.clock_batching import SharedClock, any_true, at_time, maximum, minimum, negated, where
from animc.simulate.step_settings import StepSettings

Slopes = Sequence[Numbers]

# Dormand and Prince's pair of orders 5 and 4: the stages' weights, and those of the error estimate.
STAGES = (
    (1 / 5, (1 / 5,)),
    (3 / 10, (3 / 40, 9 / 40)),
    (4 / 5, (44 / 45, -56 / 15, 32 / 9)),
    (8 / 9, (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729)),
    (1.0, (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656)),
    (1.0, (35 / 384, 0.0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84)),
)
ERROR_WEIGHTS = (71 / 57600, 0.0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40)
_MOST_TRIES = 20_000  # in one step
_SMALLEST_SHARE = 1e-13  # of a step; below it, time itself no longer advances


# Of a step of `rk4`: its length, and its first, third and fourth slopes. A plain tuple is quickest.
Rk4Stages = tuple[Numbers, Slopes, Slopes, Slopes]


class AdaptiveStep(NamedTuple):
    """What a step of `adaptive` took: its trial steps, and its error estimates."""

    tries: int
    errors: Sequence[Numbers]  # for each variable, the largest that was accepted


def first_order(motions: Sequence[Motion], rates: Sequence[Rate]) -> list[tuple[Slot, Node]]:
    """Each variable with its slope: the positions, the velocities, and then all others."""
    positions = [(motion.position, motion.acceleration.graph.read(motion.velocity)) for motion in motions]
    return [*positions, *((motion.velocity, motion.acceleration) for motion in motions), *rates]


class Equations:
    """An island's ODEs, with a method for each integrator that takes one step of length h.

    The variables are ordered as positions, velocities, then first-order variables, and so are their slopes
    (time derivatives). Values may be floats or arrays, and so may h.
    """

    def __init__(
        self,
        motions: Sequence[Motion],
        rates: Sequence[Rate],
        clocks: SharedClock,
        stepping: StepSettings,
        checked: bool = False,
    ) -> None:
        def compiled(nodes: Sequence[Node]) -> Callable[[State], Slopes]:
            program = Program(nodes, clocks.own_clocks)
            return program.checked if checked else program.run

        pairs = first_order(motions, rates)
        nodes = [node.graph.lift(node, slot.copies) for slot, node in pairs]
        self.slots = [slot for slot, _ in pairs]
        self.indices = [slot.index for slot in self.slots]
        self.positions = len(motions)
        self.last_step: Rk4Stages | AdaptiveStep | None = None  # only for error estimates
        self._clocks, self._tolerance = clocks, stepping.tolerance
        self._scales = [stepping.scales.get(index, 1.0) for index in self.indices]
        self.slopes = compiled(nodes)
        self._compiled, self.nodes = compiled, nodes
        self._in_turn: list[tuple[int, Callable[[State], Slopes]]] | None = None
        read = {slot.index for node in nodes for slot in node.reads}
        self._read = [(place, index) for place, index in enumerate(self.indices) if index in read]

    def _stage(self, state: State, h: Numbers, slopes: Slopes) -> State:
        """The state after an Euler step of h, with only the variables that the equations read updated."""
        stage = state[:]
        stage[T] = stage[TIME] = state[T] + h
        for place, index in self._read:
            stage[index] = state[index] + h * slopes[place]
        return stage

    def euler(self, state: State, h: Numbers) -> State:
        result = state[:]
        for index, slope in zip(self.indices, self.slopes(state), strict=True):
            result[index] = state[index] + h * slope
        return result

    def symplectic_euler(self, state: State, h: Numbers) -> State:
        count, result = self.positions, state[:]
        if self._in_turn is None:
            self._accelerations = self._compiled(self.nodes[count : 2 * count])
            others = zip(self.indices[2 * count :], self.nodes[2 * count :], strict=True)
            self._in_turn = [(index, self._compiled([node])) for index, node in others]
        for place, acceleration in enumerate(self._accelerations(state)):
            position, velocity = self.indices[place], self.indices[count + place]
            result[velocity] = state[velocity] + h * acceleration
            result[position] = state[position] + h * result[velocity]
        for index, slope in self._in_turn:
            result[index] = state[index] + h * slope(result)[0]
        return result

    def verlet(self, state: State, h: Numbers) -> State:
        """Velocity Verlet. Forces that read a velocity get a predicted one, which keeps the order at 2."""
        count, before = self.positions, self.slopes(state)
        result = self._stage(state, h, before)
        for place, index in enumerate(self.indices[:count]):
            result[index] = state[index] + h * (before[place] + 0.5 * h * before[count + place])
        after = self.slopes(result)
        for place, index in enumerate(self.indices[count:], count):
            result[index] = state[index] + 0.5 * h * (before[place] + after[place])
        return result

    def rk4(self, state: State, h: Numbers) -> State:
        half, sixth = 0.5 * h, h / 6
        first = self.slopes(state)
        second = self.slopes(self._stage(state, half, first))
        third = self.slopes(self._stage(state, half, second))
        fourth = self.slopes(self._stage(state, h, third))
        self.last_step, result = (h, first, third, fourth), state[:]
        for index, a, b, c, d in zip(self.indices, first, second, third, fourth, strict=False):
            result[index] = state[index] + sixth * (a + d + 2.0 * (b + c))
        return result

    def adaptive(self, state: State, h: Numbers) -> State:
        """Subdivides the step. It tries the whole of it first, so that no step depends on earlier ones."""
        left = size = h
        accepted: list[Numbers] = [0.0] * len(self.indices)
        for tries in range(1, _MOST_TRIES + 1):
            size = minimum(size, left)
            trial, errors, error = self._trial(state, size)
            good = error <= 1
            if any_true(good):
                accepted = [
                    maximum(where(good, new, 0.0), old) for new, old in zip(errors, accepted, strict=True)
                ]
            state = state[:]
            for index in (T, TIME, *self.indices):
                state[index] = where(good, trial[index], state[index])
            left = where(good, left - size, left)
            if not any_true(left > 0):
                self.last_step = AdaptiveStep(tries, accepted)
                return state
            growth = 0.9 * portable_math.power(maximum(error, 1e-10), -0.2)
            size = size * where(error < 1e10, minimum(maximum(growth, 0.2), 5.0), 0.2)
            if any_true((size < _SMALLEST_SHARE * h) & (left > size)):
                break
        self.last_step = None
        if any_true(negated(error < 1e300)):
            return trial  # it is not finite, and the caller finds the formula to blame
        now = self._clocks.earliest(state[T]) if not self._clocks.own_clocks else float(state[T][left > 0][0])
        shares = [SharedClock().largest(share) for share in self._shares(state, trial, errors)]
        slot = self.slots[shares.index(max(shares))]
        message = f"the adaptive integrator cannot keep to its tolerance at t = {now:.6g}, for {slot.name}"
        hint = "the motion may have a singularity there; or raise the tolerance"
        if tries == _MOST_TRIES:
            hint = f'{slot.name} changes far faster than the video plays: show a shorter time with "simulate"'
        raise RunError(message, slot.span, hint)

    def _trial(self, state: State, h: Numbers) -> tuple[State, list[Numbers], Numbers]:
        """One Dormand-Prince step, each variable's estimated error, and the largest error over tolerance."""
        slopes = [self.slopes(state)]
        for share, weights in STAGES:
            stage = at_time(state, state[T] + share * h)
            for place, index in enumerate(self.indices):
                stage[index] = state[index] + h * _weighted(weights, slopes, place)
            slopes.append(self.slopes(stage))
        errors = [abs(h * _weighted(ERROR_WEIGHTS, slopes, place)) for place in range(len(self.indices))]
        worst: Numbers = 0.0
        for share in map(self._clocks.largest, self._shares(state, stage, errors)):
            worst = where((share > worst) | (share != share), share, worst)
        return stage, [self._clocks.largest(error) for error in errors], worst

    def _shares(self, before: State, after: State, errors: Sequence[Numbers]) -> Iterator[Numbers]:
        """Each variable's error as a multiple of what the tolerance allows."""
        for index, scale, error in zip(self.indices, self._scales, errors, strict=True):
            yield error / (self._tolerance * (scale + maximum(abs(before[index]), abs(after[index]))))


def _weighted(weights: Sequence[float], slopes: Sequence[Slopes], place: int) -> Numbers:
    # Not sum(), which rounds floats differently from Python 3.12 on.
    total = 0.0
    for weight, slope in zip(weights, slopes, strict=True):
        total = total + weight * slope[place]
    return total
