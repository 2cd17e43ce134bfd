"""A simulated scene with all that its formulas need, and the same for the scenes inside it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from animc.bind.embedded import embedded_scenes
from animc.bind.plan import Plan
from animc.compose.box_measurer import BoxMeasurer
from animc.diagnostics import Diagnostic
from animc.evaluate.aliasing import aliased_series
from animc.layout.scene_layout import SceneLayout
from animc.simulate.accuracy.guard import simulate
from animc.simulate.run import Run


class StagedRun:
    """A run with its layout. Formulas that read a `bbox` can be evaluated for as long as this is kept."""

    def __init__(self, run: Run, layout: SceneLayout) -> None:
        self.run, self.layout = run, layout
        self._measurer = BoxMeasurer(run, layout)

    @property
    def findings(self) -> list[Diagnostic]:
        """The warnings and notices that only the simulation could give."""
        return [*self.run.record.findings, *aliased_series(self.run)]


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
    layout = SceneLayout(plan)
    staged = StagedRun(simulate(plan, layout.given()), layout)
    note(staged.findings)
    return staged
