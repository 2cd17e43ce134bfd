"""The step size and integrator of a run: the scene's own, or those that the accuracy guard chose."""

from __future__ import annotations

from dataclasses import field, replace
from fractions import Fraction

from animc.bind.plan import Settings
from animc.immutable import immutable


@immutable()
class StepSettings:
    """How a run is stepped."""

    dt: Fraction
    integrator: str
    tolerance: float
    switch_times: tuple[float, ...] = ()  # discontinuities in t, at which steps are split; in order
    switch_width: float = 0.0  # the uncertainty of each of those times
    scales: dict[int, float] = field(default_factory=dict)  # typical sizes for `adaptive`, by slot; default 1
    most_tries: int | None = None  # a cap on the trial steps of `adaptive`, in place of limits.STEPS
    horizon: float = 0.0  # the t that the run is sure to reach, by which a grid foresees too many steps

    @staticmethod
    def written(settings: Settings) -> StepSettings:
        """The settings as the scene gives them."""
        return StepSettings(settings.dt, settings.integrator, settings.tolerance)

    def divided(self, parts: int | Fraction) -> StepSettings:
        """The same with dt divided by `parts`."""
        return replace(self, dt=self.dt / parts)
