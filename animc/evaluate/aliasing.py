"""Warns of aliasing: a series that oscillates faster than its plot is sampled shows a false shape."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.diagnostics import Diagnostic
from animc.evaluate.history import sample_times
from animc.expr.program import Program
from animc.expr.state import T
from animc.schema.series import SeriesKeys, SeriesSpec
from animc.simulate.run import Run

_BETWEEN = 0.381966  # of the way to the next sample; the golden section, so that no period matches it
_FAR_OFF = 0.15  # of the range; a sine with six samples a period stays below it
_ROUNDING = 1e-9
_OFTEN = 0.25  # of the samples; a few jumps are not aliasing


def aliased_series(run: Run) -> Iterator[Diagnostic]:
    """Tests formulas of t alone. A variable with an equation is sampled as finely as it is stepped."""
    for entity in run.plan.scene.subtree():
        for series in entity.parts(SeriesKeys.series):
            is_formula = series.spec.has(SeriesSpec.y) and not series.spec.has(SeriesSpec.data)
            node = series.values[SeriesSpec.y] if is_formula else None
            if node is None or [slot.index for slot in node.reads] != [T] or node.copies:
                continue
            t, program = sample_times(run), Program([node], own_clocks=True)
            if len(t) < 2:
                continue
            drawn, true = (program([each])[0] for each in (t, t[:-1] + _BETWEEN * np.diff(t)))
            with np.errstate(all="ignore"):
                off = abs(true - drawn[:-1] - _BETWEEN * np.diff(drawn))
                is_far = off > max(_FAR_OFF * np.ptp(np.append(drawn, true)), _ROUNDING * abs(true).max())
            if np.count_nonzero(is_far) > _OFTEN * len(t):
                message = "this swings faster than the plot is sampled, so its curve has a false shape"
                hint = 'show a shorter time in slow motion, as with "simulate: 50ms"'
                yield Diagnostic(message, series.spec.where(SeriesSpec.y), hint, "warning")
