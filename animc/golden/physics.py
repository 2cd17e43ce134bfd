"""Samples a simulation's variables for a golden, and compares them with the recorded samples."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from animc.golden.outcome import Drift, Finding, in_seconds
from animc.golden.tolerances import Tolerances
from animc.golden.variables import VariableTable
from animc.render.humanize import counted

_MOST_INTERVALS, _FEWEST_INTERVALS = 20, 4
_MOST_SAMPLES = 1200  # over all variables, unless that leaves too few for each
_DIGEST = 4  # hex digits
_NAMED = 4  # variables in a message


class SampledSeries(NamedTuple):
    at: list[float]  # at each sampled frame
    mean: list[float]  # over the frames after the sample before, so that no frame goes unseen


class PhysicsSamples(NamedTuple):
    frames: list[int]
    variables: dict[str, SampledSeries]
    digests: str  # of each frame's numbers; they only tell at which frame a change begins


class _Change(NamedTuple):
    sample: int
    name: str
    expected: float
    actual: float
    is_mean: bool


def sample(table: VariableTable, frames: list[int] | None = None) -> PhysicsSamples:
    if frames is None:
        intervals = min(max(_MOST_SAMPLES // max(len(table.names), 1), _FEWEST_INTERVALS), _MOST_INTERVALS)
        count = len(table.rows)
        frames = sorted({min(n * count // intervals, count - 1) for n in range(intervals + 1)})
    with np.errstate(all="ignore"):  # cumsum adds in order, and so alike on every machine
        means = np.array(
            [np.cumsum(table.rows[a + 1 : b + 1] / (b - a), axis=0)[-1] for a, b in pairwise([-1, *frames])]
        )
    variables = {
        name: SampledSeries(_rounded(table.rows[frames, column]), _rounded(means[:, column]))
        for column, name in enumerate(table.names)
    }
    rows = table.rows[: None if table.names else 0].astype("<f8")
    return PhysicsSamples(
        frames, variables, "".join(f"{zlib.crc32(row.tobytes()):08x}"[:_DIGEST] for row in rows)
    )


def _rounded(numbers: np.ndarray) -> list[float]:
    return [float(f"{number:.12g}") for number in numbers.tolist()]


def compare_physics(
    golden: PhysicsSamples, table: VariableTable, tolerances: Tolerances
) -> tuple[list[Finding], list[Drift]]:
    """Compares the recorded samples with the table, over the frames that both have."""
    now = sample(table, [frame for frame in golden.frames if frame < len(table.rows)])
    times = [float(frame / table.fps) for frame in now.frames]
    changes = [
        change
        for name, series in golden.variables.items()
        if name in now.variables and (change := _first_change(name, series, now.variables[name], tolerances))
    ]
    changes.sort(key=lambda change: (change.sample, change.is_mean))
    messages = [_describe(changes, golden, now, float(table.fps), tolerances)] if changes else []
    messages += _added_and_removed(golden, now, tolerances)
    drifts = [
        Drift(table.label + name, times, golden.variables[name].at[: len(times)], now.variables[name].at)
        for _, name, _, _, is_mean in changes[:_NAMED]
        if not is_mean
    ]
    return [Finding("physics", table.label + message) for message in messages], drifts


def _first_change(
    name: str, expected: SampledSeries, actual: SampledSeries, tolerances: Tolerances
) -> _Change | None:
    largest = max((abs(number) for row in expected for number in row if math.isfinite(number)), default=0.0)
    allowed = tolerances.absolute + tolerances.relative * largest
    for n in range(len(actual.at)):
        for is_mean, (old, new) in enumerate(
            [(expected.at[n], actual.at[n]), (expected.mean[n], actual.mean[n])]
        ):
            if not (old == new or abs(new - old) <= allowed or (math.isnan(old) and math.isnan(new))):
                return _Change(n, name, old, new, bool(is_mean))
    return None


def _describe(
    changes: list[_Change], old: PhysicsSamples, new: PhysicsSamples, fps: float, tolerances: Tolerances
) -> str:
    def interval(sample: int) -> range:
        return range(new.frames[sample - 1] + 1 if sample else 0, new.frames[sample] + 1)

    def digest(samples: PhysicsSamples, frame: int) -> str:
        return samples.digests[_DIGEST * frame : _DIGEST * (frame + 1)]

    suspects = interval(changes[0].sample)
    first = next((frame for frame in suspects if digest(old, frame) != digest(new, frame)), suspects[0])
    subject = changes[0].name + (f" and {counted(len(changes) - 1, 'other')}" if changes[1:] else "")
    lines = [f"{subject} changed, first at {in_seconds(first / fps)} (frame {first})"]
    for change in changes[:_NAMED]:
        start, end = (in_seconds(interval(change.sample)[n] / fps) for n in (0, -1))
        when = (
            f"from {start} to {end}, {change.name} averages"
            if change.is_mean
            else f"at {end}, {change.name} is"
        )
        off = change.actual - change.expected
        lines.append(f"{when} {change.actual:.12g}, not {change.expected:.12g} (off by {off:+.3g})")
    return "\n".join([*lines, f"tolerance: {tolerances.of_physics}"])


def _added_and_removed(old: PhysicsSamples, new: PhysicsSamples, tolerances: Tolerances) -> Iterator[str]:
    """Reports new and lost variables, but not renamed ones: without an id, names follow position."""
    added = [name for name in new.variables if name not in old.variables]
    removed = []
    for name, series in old.variables.items():
        if name not in new.variables:
            twins = (
                other for other in added if not _first_change(name, series, new.variables[other], tolerances)
            )
            if twin := next(twins, None):
                added.remove(twin)
            else:
                removed.append(name)
    if removed:
        yield f"the scene no longer has {_listed(removed)}"
    if added and not tolerances.another_renderer:  # which may follow more of the state
        yield f"the golden does not have {_listed(added)}"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED} more" if names[_NAMED:] else "")
