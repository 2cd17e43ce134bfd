"""Warns when the times of a measured data set do not overlap the simulated time, or barely do."""

from __future__ import annotations

import numpy as np

from animc.bind.embedded import embedded_scenes
from animc.bind.measurements import Dataset
from animc.bind.plan import Plan
from animc.diagnostics import Report
from animc.expr.times import TIME_UNITS
from animc.schema.document import Document
from animc.schema.sources import DataSpec
from animc.simulate.clock_choice import clock_of

_SLACK = 1e-9  # as a share of the simulated time
_SLIVER = 0.01  # a share of the simulated time or of the data's; less than this barely shows


def check_data_times(plan: Plan, report: Report) -> None:
    for inset in embedded_scenes(plan.scene):
        check_data_times(inset.plan.get(), report)
    used = [one for one in plan.scene.scope.names.values() if isinstance(one, Dataset) and one.is_used]
    if used:
        last_t = clock_of(plan).last_t
        for dataset in used:
            _check(dataset, last_t, plan, report)


def _check(dataset: Dataset, last_t: float, plan: Plan, report: Report) -> None:
    times = dataset.column("t")
    times = times[~np.isnan(times)]
    if not len(times):
        return
    first, last, span = float(times[0]), float(times[-1]), dataset.spec.where(DataSpec.offset)
    inside = np.count_nonzero((times >= -_SLACK * last_t) & (times <= last_t + _SLACK * last_t))
    ranges = f"its times go from {first:.12g} to {last:.12g} s, and t from 0 to {last_t:.6g} s"
    unit = dataset.readings.converted_from
    if not inside and (dataset.is_plotted or not first < 0 < last):
        message = f'no row of "{dataset.name}" falls in the run: {ranges}'
        report.warn(
            message,
            span,
            dataset.hint_to_start_at_zero() + (f"; its numbers are read in {unit}" if unit else ""),
        )
    elif (
        unit and last > max(first, 0) and (inside == 1 or not _SLIVER <= last / (last_t or 1) <= 1 / _SLIVER)
    ):
        clock = 'in place of "clock", ' if plan.scene.spec.has(Document.clock) else ""
        report.warn(
            f'"{dataset.name}" is in {unit}, so it barely shows in the run: {ranges}',
            span,
            f"to play all of it, {clock}give the scene simulate: {_in_fitting_unit(last)}; "
            f"or, to take its numbers for seconds, {dataset.spec.hint_to_add('time_unit: s')}",
        )


def _in_fitting_unit(seconds: float) -> str:
    units = ("years", "days", "hours", "min", "s", "ms", "us")
    unit = next((unit for unit in units if seconds >= 2 * TIME_UNITS[unit]), "ns")
    return f"{seconds / TIME_UNITS[unit]:.15g}{unit}"
