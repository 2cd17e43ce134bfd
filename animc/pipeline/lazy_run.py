"""A scene's simulation, which runs when it is first needed."""

from __future__ import annotations

from animc.bind.plan import Plan
from animc.compose.staging import StagedRun
from animc.layout.scene_layout import SceneLayout
from animc.pipeline.warning_log import WarningLog
from animc.simulate.accuracy.guard import simulate
from animc.simulate.record import RunRecord
from animc.simulate.run import Run


class LazyRun:
    """Call it to get the Run. The scene and its narration share it, and it refers to neither."""

    def __init__(self, plan: Plan, layout: SceneLayout, log: WarningLog) -> None:
        self.layout = layout  # may be replaced until the first call
        self.record: RunRecord | None = None  # if set before the first call, it is replayed
        self._plan, self._log = plan, log
        self._staged: StagedRun | None = None

    def __call__(self) -> Run:
        if self._staged is None:
            run = Run(self._plan, self.record) if self.record else simulate(self._plan, self.layout.given())
            self.record = run.record
            self._staged = StagedRun(run, self.layout)
            self._log.extend(self._staged.findings)
        return self._staged.run
