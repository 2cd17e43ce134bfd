"""Chooses the simulated times for the rows of `animc data` and `Scene.data`."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction

from animc import limits
from animc.diagnostics import InputError
from animc.simulate.run import Run


def sample_times(run: Run, at: Sequence[Fraction] = (), every: Fraction | None = None) -> list[float]:
    """Values of t: those given, a grid up to the last t, or by default each that a frame shows."""
    last, settings = run.last_t, run.plan.settings
    if at and every is not None:
        raise InputError("--at and --every do not go together", hint="give one of them")
    for t in at:
        if not 0 <= t <= last * (1 + 1e-12):
            raise InputError(f"t = {float(t):g} is outside the simulation, which runs from 0 to {last:.9g}")
    if at:
        return list(map(float, at))
    if every is None:
        frames = range(math.ceil(settings.duration * settings.fps))
        return [t for t, _ in itertools.groupby(run.clock.t_at(float(k / settings.fps)) for k in frames)]
    if every <= 0:
        raise InputError("--every must be above 0")
    limits.require_within(last / every, limits.STEPS, "rows", None, "use a larger --every")
    return [
        k * every.numerator / every.denominator for k in range(math.floor(last / every * (1 + 1e-12)) + 1)
    ]
