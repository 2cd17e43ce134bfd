"""A simulated scene with all that its formulas need, and the same for the scenes inside it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from animc.bind.embedded import embedded_scenes
from animc.bind.plan import Plan
from animc.compose.box_measurer import BoxMeasurer
from animc.diagnostics import Diagnostic
from animc.evaluate.aliasing import aliased_series
from animc.layout.scene_layout import SceneLayout
from animc.simulate.accuracy.guard import simulate
from animc.simulate.record import RunRecord
from animc.simulate.run import Run


class StagedRun:
    """A run with its layout. Formulas that read a `bbox` can be evaluated for as long as this is kept."""

    def __init__(self, run: Run, layout: SceneLayout) -> None:
        self.run, self.layout = run, layout
        self.measurer = BoxMeasurer(run, layout)

    @property
    def findings(self) -> list[Diagnostic]:
        """The warnings and notices that only the simulation could give."""
        found = [*self.run.record.findings, *aliased_series(self.run)]
        if any(any(space.logs) for space in self.layout.spaces):
            from animc.layout.log_warnings import off_log_axes

            found += off_log_axes(self.run, self.layout)
        if rays := [one for one in self.run.plan.scene.subtree() if one.spec.is_ray]:
            from animc.layout.ray_survey import cut_short

            self.layout.watch(self.run)
            found += (each for ray in rays for each in cut_short(ray, self.run, self.layout.with_views))
        return found


def stage_takes(
    plans: Sequence[Plan], records: Sequence[RunRecord | None], caption_height: float
) -> list[StagedRun]:
    """Simulates the plans that have no record. There are several only in a storyboard with reruns."""
    takes = []
    for plan, record in zip(plans, records, strict=True):
        layout = SceneLayout(plan, caption_height)
        takes.append(StagedRun(Run(plan, record) if record else simulate(plan, layout.given()), layout))
    if takes[1:]:
        for take in takes:
            take.layout.watch(take.run)
        SceneLayout.fit_together([take.layout for take in takes])
    if plans[0].storyboard or plans[0].binding.parts_read:
        from animc.compose.part_checks import check_parts

        for take in takes:
            check_parts(take.run, take.measurer)
    if plans[0].scene.spec.zooms:
        from animc.compose.steps.zooms import zoomed_ranges

        zoomed = {step: ranges for take in takes for step, ranges in zoomed_ranges(take.run, take.layout)}
        anchors = {step: one for take in takes for step, one in take.layout.zoom_anchors.items()}
        for take in takes:
            take.layout.zoomed.update(zoomed.items())
            take.layout.zoom_anchors.update(anchors)
            take.measurer.forget()
    return takes


def check_texts(plan: Plan) -> None:
    """Raises the mistakes in the scene's texts. A scene without any does not load the text engine."""
    if plan.binding.templates or plan.binding.theme.get().font is not None:
        from animc.evaluate.text_validation import validate_texts

        validate_texts(plan)


def prepare_embedded(plan: Plan, note: Callable[[list[Diagnostic]], None]) -> None:
    """Lets each inner scene simulate itself when it is first read or drawn, and checks its texts.

    `note` gets what the simulations find.
    """
    for scene in embedded_scenes(plan.scene):
        inner = scene.plan.get()
        scene.start = partial(_start, inner, note)
        prepare_embedded(inner, note)
        check_texts(inner)
        plan.binding.report.extend(inner.binding.report.diagnostics)


def _start(plan: Plan, note: Callable[[list[Diagnostic]], None]) -> StagedRun:
    (staged,) = stage_takes([plan], [None], 0.0)
    note(staged.findings)
    return staged
