"""Follows a circuit, and the model variables that are coupled to it, one segment at a time.

Within a segment the circuit is solved exactly, for inputs that are polynomials. A segment is halved until
those fit. What depends on the circuit in turn is found by iteration, which makes it a collocation method.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from animc import limits
from animc.bind.circuits.records import Circuit
from animc.expr.graph import Node
from animc.expr.program import Program, is_finite
from animc.expr.state import State
from animc.simulate.circuits import faults, polynomials
from animc.simulate.circuits.equations import ONE, TERMS, Columns, decimal, zeros
from animc.simulate.circuits.exponential import STEP
from animc.simulate.circuits.modes import CircuitMode, Modes
from animc.simulate.circuits.polynomials import Trajectory
from animc.simulate.circuits.solution import CircuitSegment, MeterReadings, Tally
from animc.simulate.circuits.timeline import Timeline
from animc.simulate.circuits.wiring import wire_up
from animc.simulate.ode.clock_batching import at_time
from animc.simulate.ode.integrators import Equations

_TOLERANCE = 1e-9  # as a share of a value's largest size
_CONVERGED = 1e-12
_MOST_ROUNDS, _MOST_ROUNDS_AT_START = 20, 500
_SHORTEST = STEP >> 60  # ticks; what does not fit even then is a jump
_BRIEF, _MOST_BRIEF_JUMPS = STEP >> 30, 16  # so many jumps within so few ticks each are chatter
_DRIFT = 0.06  # share by which a value may leave its nominal one
_SHARES = (*polynomials.SHARES, polynomials.TEST_SHARE)
_TESTS_A_TRIAL = 8  # tests of diodes that count as one trial segment


class _Start(NamedTuple):
    """Where a segment begins."""

    state: State
    tick: int
    piece: int
    mode: CircuitMode
    z: np.ndarray
    variables: list[Trajectory]


class _Trial(NamedTuple):
    mode: CircuitMode
    z: np.ndarray
    variables: list[Trajectory]
    scales: list[float]
    error: float  # as a share of what is allowed
    thrown: int = 0  # the ticks of the first sample at which a switch has moved


def _size(value: Any) -> float:
    return abs(value) if isinstance(value, float) else float(np.max(abs(value), initial=0.0))


class SegmentSolver:
    def __init__(self, circuit: Circuit, equations: Equations, timeline: Timeline, state: State) -> None:
        self._slot, self._equations, self._timeline = circuit.solution.index, equations, timeline
        self.wiring = wiring = wire_up(circuit.parts, state)
        self._parts, branches = circuit.parts, wiring.branches
        self._varying = [n for n, branch in enumerate(branches) if circuit.parts[branch.part].value.varies]
        self._columns = columns = Columns(wiring, self._varying)
        for numbers, most, what in (
            (list(columns.stores), limits.CIRCUIT_STORES, "capacitors and inductors"),
            (list(columns.inputs), limits.CIRCUIT_INPUTS, "parts whose values change"),
            (columns.diodes, limits.CIRCUIT_DIODES, "diodes"),
        ):
            limits.require_within(len(numbers), most, what, branches[numbers[-1]].span if numbers else None)
        self._modes = Modes(wiring, columns, timeline.dt)
        self._values = self._program([part.value for part in circuit.parts])
        self._reads_circuit = any(circuit.solution in part.value.reads for part in circuit.parts)
        self._adjusted = [number for number in columns.inputs if branches[number].kind != "battery"]
        self._switches = [number for number in self._varying if number not in columns.inputs]
        self._is_coupled = bool(self._reads_circuit or self._adjusted or equations.slots)
        # Formulas are sampled at least once a step.
        self._longest = STEP * (4 if self._varying or equations.slots else 64)

    def _program(self, nodes: Sequence[Node]) -> Program:
        return Program([n.graph.lift(n, part.copies) for n, part in zip(nodes, self._parts, strict=True)])

    def _of_branches(self, values: Sequence[Any], numbers: Sequence[int]) -> dict[int, float]:
        found = {}
        for number in numbers:
            branch = self.wiring.branches[number]
            value = values[branch.part]
            value = value if isinstance(value, float) else value.item(branch.row)
            found[number] = 1 - value if branch.is_opposite else value
        return found

    def varying_values(self, state: State) -> list[float]:
        return list(self._of_branches(self._values(state), self._varying).values())

    def _is_allowed(self, number: int, value: float) -> bool:
        kind = self.wiring.branches[number].kind
        return math.isfinite(value) and (
            kind == "battery" or value > 0 or (value == 0 and number not in self._columns.stores)
        )

    def _checked_values(self, state: State, numbers: Sequence[int]) -> dict[int, float]:
        values = self._of_branches(self._values.checked(state), numbers)
        for number, value in values.items():
            if not self._is_allowed(number, value):
                raise faults.out_of_range(self.wiring.branches[number], value, state[0])
        return values

    def first(self, state: State) -> CircuitSegment:
        columns, everything = self._columns, range(len(self.wiring.branches))
        setting = self._checked_values(state, everything)
        setting |= {number: 0.0 for number in columns.inputs if number not in self._adjusted}
        initial = self._program([part.initial for part in self._parts]).checked(state)
        z = zeros(columns.size)
        z[: columns.one + 1] = [*map(decimal, self._of_branches(initial, list(columns.stores)).values()), ONE]
        variables = [Trajectory(state[index]) for index in self._equations.indices]
        scales = (0.0,) * (len(columns.inputs) + len(variables))
        tally = Tally(zeros(len(setting)), scales, zeros(columns.one))
        return self._segment(
            _Start(state, 0, 0, self._modes.of(tuple(setting.values())), z, variables), tally, 0
        )

    def restarted(self, before: CircuitSegment, tick: int, state: State) -> CircuitSegment:
        """From an instant at which an event has changed the state."""
        z, charges = before.z_and_charges(tick)
        variables = [Trajectory(state[index]) for index in self._equations.indices]
        start = _Start(state, tick, before.piece, before.mode, z, variables)
        return self._segment(start, before.tally._replace(charges=charges), 0)

    def following(self, before: CircuitSegment, state: State) -> CircuitSegment:
        z, charges = before.z_and_charges(before.end)
        switches = before.end >= self._timeline.end_of(before.piece)
        start = _Start(
            state, before.end, before.piece + switches, before.mode, z, before.variables_at(before.end)
        )
        return self._segment(
            start, before.tally._replace(charges=charges), 0 if switches else before.next_length
        )

    def _state_at(
        self,
        start: _Start,
        readings: MeterReadings | None,
        ticks: int = 0,
        variables: Sequence[Any] | None = None,
    ) -> State:
        state = at_time(start.state, self._timeline.time_in(start.piece, start.tick + ticks))
        variables = variables or [trajectory.start for trajectory in start.variables]
        for index, value in zip(self._equations.indices, variables, strict=True):
            state[index] = value
        if readings:
            state[self._slot] = readings
        return state

    def _segment(self, start: _Start, tally: Tally, length: int) -> CircuitSegment:
        """With a `length` of 0 anything may have jumped."""
        t, before, stores = self._timeline.time(start.tick), start.mode.setting, self._columns.one
        tally = tally._replace(stored=np.maximum(tally.stored, abs(start.z[:stores])))
        jumped = not length
        if jumped or self._has_drifted(start):
            start = self._after_jumps(start, tally, t)
            throws = [(t, n) for n in self._switches if start.mode.setting[n] != before[n]]
            tally = tally._replace(throws=(*tally.throws, *throws)) if throws else tally
        length, room = length or self._longest, self._timeline.end_of(start.piece) - start.tick
        earned = limits.CIRCUIT_TRIALS_PER_STEP * start.tick // STEP  # what was not used is not saved up
        scales, work, allowed = list(tally.scales), max(tally.work, earned), earned + limits.CIRCUIT_TRIALS
        while True:
            # It ends on a multiple of its length, as such times take the fewest products to reach.
            window = (start.tick + length * 3 // 2) // length * length - start.tick
            window = int(max(room, 0)) if room < window + length // 4 else window
            trial, work = self._trial(start, window, scales) if window >= _SHORTEST else None, work + 1
            if trial and trial.error <= 1:
                next_length = min(2 * length, self._longest) if trial.error < 1 / 200 else length
                break
            if window <= 2 * _SHORTEST:
                trial, next_length = self._held(start, window, scales), 0
                break
            length = min(length // 2, 1 << (window.bit_length() - 1))
        lasts = window
        if trial.thrown:
            lasts, next_length, work = self._first_throw(start, trial, window), 0, work + _TESTS_A_TRIAL
        if self._columns.diodes:
            lasts, tests = trial.mode.lasts(trial.z, lasts, (allowed - work + 1) * _TESTS_A_TRIAL)
            work += tests // _TESTS_A_TRIAL
        if jumped and not next_length and 0 < lasts < _BRIEF and lasts != room:
            work += limits.CIRCUIT_TRIALS // _MOST_BRIEF_JUMPS
        if work > allowed:
            culprit = self.wiring.branches[[*self._varying, *self._columns.diodes, 0][0]]
            raise faults.too_fast(culprit, t, self._reads_circuit)
        if trial.mode.may_short:
            for ticks in (0, lasts // 2, lasts * 15 // 16):
                faults.require_no_short(
                    self.wiring, trial.mode, trial.mode.exponential.after(trial.z, ticks), t
                )
        return CircuitSegment(
            *(self.wiring, self._timeline.dt, trial.mode, trial.z, start.tick, start.tick + lasts, window),
            *(
                trial.variables,
                start.piece,
                next_length,
                tally._replace(scales=tuple(trial.scales), work=work),
            ),
        )

    def _has_drifted(self, start: _Start) -> bool:
        if not self._adjusted:
            return False
        state = self._state_at(start, MeterReadings(self.wiring, start.mode, start.z))
        values, nominal = self._checked_values(state, self._adjusted), start.mode.setting
        return any(abs(value - nominal[number]) > _DRIFT * value for number, value in values.items())

    def _after_jumps(self, start: _Start, tally: Tally, t: float) -> _Start:
        """The start with the values that hold now. Those that read the circuit are found by iteration."""
        columns, mode = self._columns, start.mode
        readings = MeterReadings(self.wiring, mode, start.z) if start.tick else None
        values: dict[int, float] = {}
        for attempt in range(_MOST_ROUNDS_AT_START):
            wanted = self._checked_values(self._state_at(start, readings), self._varying)
            moved = [n for n in values if abs(wanted[n] - values[n]) > _CONVERGED * abs(wanted[n])]
            if attempt and not moved:
                break
            # Half steps calm a value that overshoots, as a lamp's resistance does.
            damped = attempt > 4
            values = {
                n: (v + values[n]) / 2 if damped and n in columns.inputs else v for n, v in wanted.items()
            }
            setting, before = list(start.mode.setting), start.z.copy()
            for number, value in values.items():
                is_source = self.wiring.branches[number].kind == "battery"
                if first := columns.inputs.get(number):
                    before[first : first + TERMS] = zeros(TERMS)
                    before[first] += Decimal(value) * is_source
                if number in columns.stores:  # it keeps its charge or its flux
                    before[columns.stores[number]] *= decimal(setting[number]) / decimal(value)
                setting[number] = 0.0 if is_source else value
            mode, z = self._modes.settled(self._modes.of(tuple(setting)), before)
            readings = MeterReadings(self.wiring, mode, z)
            if not self._reads_circuit:
                break
            if attempt == _MOST_ROUNDS_AT_START - 1 or max(map(abs, values.values())) > 1e30:
                raise faults.no_steady_value(self.wiring.branches[(moved or self._varying)[0]], t)
        faults.require_no_short(self.wiring, mode, z, t)
        faults.require_steady_inductors(self.wiring, columns, mode, before, z, tally.stored, t)
        return start._replace(mode=mode, z=z)

    def _held(self, start: _Start, window: int, scales: list[float]) -> _Trial:
        """For the instant in which something jumps: the inputs and the slopes stay as they are."""
        z = start.z.copy()
        for first in self._columns.inputs.values():
            z[first + 1 : first + TERMS] = zeros(TERMS - 1)
        mode, z = self._modes.settled(start.mode, z)
        state = self._state_at(start, MeterReadings(self.wiring, mode, z))
        slopes, h = Program(self._equations.nodes).checked(state), self._timeline.time(window)
        variables = [
            one._replace(terms=[h * slope]) for one, slope in zip(start.variables, slopes, strict=True)
        ]
        return _Trial(mode, z, variables, scales, 0.0)

    def _sampled(self, start: _Start, trial: _Trial, window: int, ticks: int) -> State:
        z = trial.mode.exponential.after(trial.z, ticks) if self._is_coupled else trial.z
        variables = [trajectory.at(ticks / window) for trajectory in trial.variables]
        return self._state_at(start, MeterReadings(self.wiring, trial.mode, z), ticks, variables)

    def _is_thrown(self, values: Sequence[Any], mode: CircuitMode) -> bool:
        return any(value != mode.setting[n] for n, value in self._of_branches(values, self._switches).items())

    def _first_throw(self, start: _Start, trial: _Trial, window: int) -> int:
        """For a switch that follows the state: the ticks until just after it moves."""
        low, high = 0, trial.thrown
        while high - low > _SHORTEST:
            middle = low + (1 << (high - low - 1).bit_length() - 1)
            moved = self._is_thrown(self._values(self._sampled(start, trial, window, middle)), trial.mode)
            low, high = (low, middle) if moved else (middle, high)
        return high

    def _inputs(self, values: Sequence[Any], now: MeterReadings) -> list[tuple[float, float]] | None:
        """Each input, and the size that its error is measured by. None if a value is out of range."""
        inputs, stores = [], self._columns.stores
        for number, value in self._of_branches(values, list(self._columns.inputs)).items():
            nominal = now.mode.setting[number]
            if not self._is_allowed(number, value):
                return None
            if number in stores:
                stored = float(now.z[stores[number]])
                inputs.append((stored * (nominal / value - 1), abs(stored)))
            elif number in self._adjusted:
                current = now.of_branch("current", number)
                inputs.append((current * (value - nominal), abs(current * value)))
            else:
                inputs.append((value, abs(value)))
        return inputs

    def _with_inputs(self, z: np.ndarray, inputs: Sequence[Sequence[float]], window: int) -> np.ndarray:
        """Each polynomial starts where the last one ended, as a gap would send a pulse of current."""
        z, per_step = z.copy(), Decimal(STEP) / window
        powers = np.array([per_step**power for power in range(TERMS)], object)
        for first, samples in zip(self._columns.inputs.values(), inputs, strict=True):
            rises = np.array([0, *(Decimal(sample) - z[first] for sample in samples[1:TERMS])], object)
            z[first + 1 : first + TERMS] = (polynomials.COEFFICIENTS.dot(rises) * powers)[1:]
        return z

    def _trial(self, start: _Start, window: int, scales: list[float]) -> _Trial | None:
        """None if it cannot be had at this length. It raises the `scales` of sources to what it sees."""
        ticks, h = [int(window * share) for share in _SHARES], self._timeline.time(window)
        count, mixing = len(self._columns.inputs), _Anderson()
        trial = _Trial(start.mode, start.z, start.variables, scales, 0.0)
        last: list[Sequence[Any]] | None = None
        for _ in range(_MOST_ROUNDS):
            states = [self._sampled(start, trial, window, tick) for tick in ticks]
            values = list(map(self._values, states))
            found = [self._inputs(row, state[self._slot]) for row, state in zip(values, states, strict=True)]
            inputs = [row for row in found if row is not None]
            slopes = list(zip(*map(self._equations.slopes, states), strict=True))
            if len(inputs) < len(found) or not all(is_finite(slope) for own in slopes for slope in own):
                return None
            series: list[Sequence[Any]] = [[row[n][0] for row in inputs] for n in range(count)]
            sizes = [max(scales[n], *(row[n][1] for row in inputs)) for n in range(count)]
            guess = mixing.next_guess(series, sizes) if self._reads_circuit or self._adjusted else series
            mode, z = trial[:2]
            if last is None or not all(map(operator.eq, guess, last)):
                mode, z = self._modes.settled(start.mode, self._with_inputs(start.z, guess, window))
            variables = [one.with_slopes(own, h) for one, own in zip(start.variables, slopes, strict=True)]
            sizes += (
                max(scale, _size(one.start), _size(one.at(1.0)))
                for scale, one in zip(scales[count:], variables, strict=True)
            )
            trial, series = _Trial(mode, z, variables, sizes, 0.0), series + slopes
            # A slope may be off by as much as keeps its variable right.
            floor = _rounding_of_readings(mode, z) if variables else 0.0
            units = [*sizes[:count], *(size / h + floor for size in sizes[count:])]
            if not self._is_coupled or (last is not None and all(map(_agree, series, last, units))):
                break
            last = [*guess, *slopes]
        else:
            return None
        if not self._is_coupled:
            scales[:] = sizes
        blur = min(64 * math.ulp(self._timeline.time(start.tick + window)) / h, 1e-6)  # as t is rounded
        errors = [
            _size(polynomials.misfit(own)) / (_TOLERANCE * unit + blur * _size(own[-2] - own[0]) + 1e-300)
            for own, unit in zip(series, units, strict=True)
        ]
        thrown = (max(tick, 1) for tick, row in zip(ticks, values, strict=True) if self._is_thrown(row, mode))
        return trial._replace(error=max(errors, default=0.0), thrown=min(thrown, default=0))


class _Anderson:
    """Speeds up an iteration by a secant step, which also finds a fixed point that it would swing around."""

    def __init__(self) -> None:
        self._guess: np.ndarray | None = None
        self._before: tuple[np.ndarray, np.ndarray] | None = None  # the last result, and its residual

    def next_guess(self, series: Sequence[Sequence[float]], sizes: Sequence[float]) -> list[Sequence[float]]:
        guess = result = np.array(series).reshape(len(sizes), len(_SHARES))
        if self._guess is not None:
            residual = ((result - self._guess) / (np.array(sizes)[:, None] + 1e-300)).ravel()
            if self._before:
                change = residual - self._before[1]
                if squared := math.fsum(change * change):
                    guess = result - math.fsum(change * residual) / squared * (result - self._before[0])
            self._before = result, residual
        self._guess = guess
        return guess.tolist()


def _agree(one: Sequence[Any], other: Sequence[Any], unit: float) -> bool:
    return all(_size(a - b) <= _CONVERGED * unit for a, b in zip(one, other, strict=True))


def _rounding_of_readings(mode: CircuitMode, z: np.ndarray) -> float:
    """A slope that is a difference of powers may be nothing but their rounding, which no segment can fit."""
    return 1e-3 * float(abs(mode.currents.dot(z) * mode.voltages.dot(z)).max(initial=0))
