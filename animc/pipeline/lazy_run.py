"""A scene's simulations, which run when they are first needed. Each `rerun` of a storyboard adds one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from animc.bind.plan import Plan
from animc.compose.frame_times import FrameTimes
from animc.compose.staging import StagedRun, stage_takes
from animc.pipeline.warning_log import WarningLog
from animc.simulate.record import RunRecord
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.compose.change_forecast import ChangeForecast


class LazyRun:
    """The scene and its narration share it, and it refers to neither."""

    def __init__(self, plans: Sequence[Plan], records: list[RunRecord | None], log: WarningLog) -> None:
        self.caption_height = 0.0  # may be replaced until they run
        self.records = records  # those that are set before then are replayed
        self._plans, self._log = plans, log
        self._starts = [plan.storyboard.start for plan in plans[1:] if plan.storyboard]
        self._takes: list[StagedRun] = []
        self._forecasts: list[ChangeForecast] = []

    def runs(self) -> list[Run]:
        return [take.run for take in self.takes()]

    def takes(self) -> list[StagedRun]:
        if not self._takes:
            self._takes = stage_takes(self._plans, self.records, self.caption_height)
            self.records = [take.run.record for take in self._takes]
            self._log.extend([finding for take in self._takes for finding in take.findings])
        return self._takes

    def take_number(self, time: Fraction | float) -> int:
        """Of the take that is on screen at a video time."""
        return bisect_right(self._starts, time + 1e-9)

    def changes(self, times: FrameTimes) -> np.ndarray:
        """The mask of these frames. Those past the duration show the picture at the duration."""
        from animc.compose.change_forecast import ChangeForecast

        self._forecasts = self._forecasts or [ChangeForecast(take.run, take.layout) for take in self.takes()]
        mask, duration = np.zeros(times.count, bool), self._plans[0].settings.duration
        edges = [Fraction(0), *(min(start, duration) for start in self._starts), duration]
        for forecast, start, end in zip(self._forecasts, edges, edges[1:], strict=False):
            frames, own = times.between(start, end)
            if own.count:
                mask[frames] = forecast.changes(replace(own, start=own.start + start))
        for edge in edges[1:]:
            mask[times.during(edge, edge)] = True
        return mask
