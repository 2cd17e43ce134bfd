"""Scales the tolerance of the `adaptive` integrator to each variable's size, so that any units work."""

from __future__ import annotations

from dataclasses import replace

from animc.diagnostics import RunError
from animc.simulate.accuracy.attempt import Attempt
from animc.simulate.accuracy.global_error import VISIBLE
from animc.simulate.accuracy.monitor import LARGE_SCALE
from animc.simulate.accuracy.rounding_noise import step_noise
from animc.simulate.step_settings import StepSettings

_TOLERANCES = 1000  # the allowed error, in multiples of the tolerance
_RESCALINGS = 40  # at most; each gets far closer to a variable's true size


def allowed_error(stepping: StepSettings) -> float:
    """The error, as a share of a variable's size, above which the scene is simulated again."""
    return min(_TOLERANCES * stepping.tolerance, VISIBLE) if stepping.integrator == "adaptive" else VISIBLE


def rescaled(attempt: Attempt) -> Attempt:
    """Simulates again with the variables' true sizes, if `adaptive`'s first guess of 1 was too far off."""
    for _ in range(_RESCALINGS):
        if attempt.failure and (chatter := attempt.chatter):
            raise RunError([replace(chatter[0], severity="error")])
        scales = _true_scales(attempt)
        if not scales:
            break
        attempt = attempt.again(replace(attempt.stepping, scales=attempt.stepping.scales | scales))
    return attempt


def _true_scales(attempt: Attempt) -> dict[int, float]:
    """The sizes, by slot, of variables that are far smaller than assumed, or after a failure far larger."""
    scales, tolerance = {}, attempt.stepping.tolerance
    for estimate in attempt.monitor.errors.values():
        assert estimate.last
        found = (estimate.magnitudes, estimate.peaks, step_noise(estimate.stepper.equations, *estimate.last))
        for slot, size, error, rounding in zip(
            estimate.slots, *(part.tolist() for part in found), strict=True
        ):
            scale, assumed = max(size, rounding / tolerance), attempt.stepping.scales.get(slot.index, 1.0)
            is_loose = scale < assumed / 10 and error > allowed_error(attempt.stepping) * scale > 0
            if is_loose or (attempt.failure and not attempt.stepping.scales and scale > LARGE_SCALE):
                scales[slot.index] = scale
    return scales
