"""The notice for a tween that ends after the last frame, so that its final value is never shown."""

from __future__ import annotations

import math
from collections.abc import Iterator

from animc.bind.plan import Plan
from animc.bind.timing import can_end_early
from animc.diagnostics import Diagnostic
from animc.simulate.clock_choice import clock_of


def unfinished_tweens(plan: Plan) -> Iterator[Diagnostic]:
    """At most one notice. The last frame is just before the duration; only a hold shows the end."""
    settings, tweens = plan.settings, plan.binding.tweens
    if settings.hold or not tweens:
        return
    duration, last = (
        float(settings.duration),
        float((math.ceil(settings.duration * settings.fps) - 1) / settings.fps),
    )
    unseen = {plan.scene.graph.time: (last, duration)}
    if not can_end_early(plan.scene):
        clock = clock_of(plan)
        unseen[plan.scene.graph.t] = clock.t_at(last), clock.t_at(duration)
    for clock_node, end, span in sorted(tweens, key=lambda tween: (tween.span.line, tween.span.column)):
        shown, reached = unseen.get(clock_node, (0.0, 0.0))
        if shown * (1 + 1e-9) < end <= reached * (1 + 1e-9):
            message = (
                f"this ends after the last frame, which shows {last:.4g} s, so its final value is not seen"
            )
            hint = 'add "hold: 1" to stay on the end for a second; a seamless loop needs none'
            yield Diagnostic(message, span, hint, "notice")
            return
