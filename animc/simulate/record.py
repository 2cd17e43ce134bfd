"""The stored result of a simulation: its checkpoints, and the times at which things happened."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from animc.diagnostics import Diagnostic
from animc.expr.state import State
from animc.simulate.step_settings import StepSettings


@dataclass
class RunRecord:
    """All that is needed to replay a run. It pickles, so that a worker need not simulate again."""

    stepping: StepSettings
    checkpoints: list[State] = field(default_factory=list)  # after 0, stride, 2 * stride, ... steps
    stride: int = 1
    pauses: list[tuple[float, float]] = field(default_factory=list)  # as in `Clock`
    stop: float = math.inf  # the t at which an event stopped the run
    first_firings: dict[str, float] = field(default_factory=dict)  # t, by the event's id
    # The t of each `when` event and switch, so that plotted lines and trails get sharp corners there.
    instants: list[float] = field(default_factory=list)
    findings: list[Diagnostic] = field(default_factory=list)  # warnings and notices
