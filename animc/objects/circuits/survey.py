"""What is settled once for a whole run: the scales of dots and glow, and which sources alternate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from animc.evaluate.value_ranges import sampled_states
from animc.expr.state import TIME, State, T
from animc.simulate.circuits.solution import CircuitSolution
from animc.simulate.run import Run

_SAMPLES = 64
_PASSING = 4.0  # dots that pass a point in a second of video, at the largest current
_MOST_A_FRAME = 0.2  # of their spacing; from 0.5 on they would seem to run backwards
_surveys: WeakKeyDictionary[Run, Survey] = WeakKeyDictionary()


class Survey(NamedTuple):
    flow: float  # the largest current, in C for a second of video
    power: float  # of the brightest lamp
    alternating: frozenset[int]  # branches
    live: frozenset[int]  # branches that ever carry a current
    throws: dict[int, list[float]]  # the values of t at which each switch is thrown


def solution_in(run: Run, state: State) -> CircuitSolution:
    return state[run.plan.binding.system.circuits[0].solution.index]


def _peak(values: list[float]) -> float:
    """The largest, unless that is a lone spike, beside which all else would seem to be nothing."""
    values = sorted(values)
    return min(values[-1], 2 * values[-3]) if values[-3] > 1e-6 * values[-1] else values[-1]


def survey_of(run: Run) -> Survey:
    if run in _surveys:
        return _surveys[run]
    flows, powers, frame = [], [], 1 / float(run.plan.settings.fps)
    signs: dict[int, set[bool]] = {}
    live: set[int] = set()
    for state in sampled_states(run, _SAMPLES):
        solution, now = solution_in(run, state), state[TIME]
        branches = solution.wiring.branches
        currents, voltages = (solution.of_all(what) for what in ("current", "voltage"))
        speed = (
            max(abs(run.clock.t_at(time) - state[T]) for time in (max(now - frame, 0.0), now + frame)) / frame
        )
        flows.append(max(map(abs, currents), default=0.0) * speed)
        live.update(number for number, current in enumerate(currents) if current)
        lamps = (n for n, one in enumerate(branches) if one.kind == "lamp")
        powers.append(max((currents[n] * voltages[n] for n in lamps), default=0.0))
        for number, one in enumerate(branches):
            if one.kind == "battery" and voltages[number]:
                signs.setdefault(number, set()).add(voltages[number] > 0)
    throws: dict[int, list[float]] = {}
    end = solution_in(run, run.at(run.last_t))
    largest = max(map(abs, end.charges), default=0.0)
    live.update(n for n, charge in enumerate(end.charges) if abs(charge) > max(1e-12 * largest, 1e-24))
    for t, number in end.segment.tally.throws:
        throws.setdefault(number, []).append(t)
    alternating = frozenset(number for number, seen in signs.items() if len(seen) > 1)
    return _surveys.setdefault(run, Survey(_peak(flows), _peak(powers), alternating, frozenset(live), throws))


def dots_per_coulomb(runs: Sequence[Run]) -> float:
    """A rerun keeps the scale of the first run, unless its dots would then be too fast to follow."""
    flows, fps = [survey_of(run).flow for run in runs], float(runs[-1].plan.settings.fps)
    flow = max(next(filter(None, flows), math.inf), flows[-1] / 2)
    return min(_PASSING, _MOST_A_FRAME * fps) / flow


def full_power(runs: Sequence[Run]) -> float:
    """At which a lamp glows fully: the most in the first run that lights any."""
    return next(filter(None, (survey_of(run).power for run in runs)), math.inf)
