"""How a run is stepped: what the scene says, with whatever the guard on accuracy has added."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction

from animc.bind.plan import Settings


@dataclass(frozen=True)
class StepSettings:
    dt: Fraction
    integrator: str
    tolerance: float
    switch_times: tuple[float, ...] = ()  # values of t at which steps end, in order
    switch_width: float = 0.0  # how closely they are known
    scales: dict[int, float] = field(default_factory=dict)  # for `adaptive`, by slot; 1 where missing
    most_tries: int | None = None  # of `adaptive` in the whole run, if fewer than the limit on steps

    @staticmethod
    def written(settings: Settings) -> StepSettings:
        return StepSettings(settings.dt, settings.integrator, settings.tolerance)

    def divided(self, parts: int | Fraction) -> StepSettings:
        return replace(self, dt=self.dt / parts)
