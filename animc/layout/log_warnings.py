"""Warns of series and curves with values that a logarithmic axis has no place for."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.bind.entity import Entity
from animc.diagnostics import Diagnostic, Span
from animc.evaluate.field_sampler import FieldSampler
from animc.evaluate.value_ranges import video_states
from animc.layout.pinned_text import objects_in
from animc.layout.scene_layout import SceneLayout
from animc.schema.keys import PairKey
from animc.schema.series import SeriesKeys
from animc.simulate.run import Run

_POINTS, _INSTANTS = 129, 9  # at which a curve is tried


def off_log_axes(run: Run, layout: SceneLayout) -> Iterator[Diagnostic]:
    layout.watch(run)
    for space in layout.spaces:
        if not any(space.logs):
            continue
        for series in layout.plot_data(space).series if space.stage.parts(SeriesKeys.series) else ():
            for axis in (0, 1):
                if space.logs[axis] and (lowest := series.lowest_off_axis(axis)) is not None:
                    yield _warning("series", axis, lowest, series.spec.span)
        for curve in objects_in(space.stage):
            if curve.spec.is_curve and not curve.binding.boxes and not space.stage.copies:
                yield from _of_curve(curve, run, layout)


def _of_curve(curve: Entity, run: Run, layout: SceneLayout) -> Iterator[Diagnostic]:
    """Only what is below 0: a value that has merely become too small to hold is out of sight anyway."""
    written, space, ends = curve.as_written, curve.space, curve.values.get(PairKey.named("range"))
    if "y" not in written and "point" not in written:
        return
    nodes = {1: written["y"].get()} if "y" in written else dict(enumerate(written["point"].get()))
    sampler, lowest = FieldSampler(curve, list(nodes.values())), dict.fromkeys(nodes, 0.0)
    for state in video_states(run, 1e3, _INSTANTS):
        state = state[:]
        usual = layout.enter(space, state, with_camera=False).x if "y" in written else (0.0, 1.0)
        low, high = (end.constant for end in ends) if ends else usual
        if low is None or high is None or (curve.copies and not curve.copies.size(state)):
            continue
        along = low + (high - low) * np.arange(_POINTS) / (_POINTS - 1)
        for axis, values in zip(nodes, sampler(state, 0, x=along, u=along), strict=True):
            lowest[axis] = float(values[np.isfinite(values)].min(initial=lowest[axis]))
    for axis, value in lowest.items():
        if space.logs[axis] and value < 0:
            yield _warning("curve", axis, value, curve.spec.span)


def _warning(noun: str, axis: int, lowest: float, span: Span) -> Diagnostic:
    name = "xy"[axis]
    message = f"this {noun} reaches {name} = {lowest:.3g}, and a logarithmic axis shows only what is above 0"
    hint = f'that part is left out; plot abs(...) of it, or remove "{name}_scale"'
    return Diagnostic(message, span, hint, "warning")
