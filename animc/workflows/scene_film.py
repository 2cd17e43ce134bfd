"""The whole pipeline for one scene: load, bind, simulate, compose, rasterize."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from animc.bind.binder import bind
from animc.compose.composer import Composer, is_transparent
from animc.compose.layout import Layout
from animc.diagnostics import Diagnostic, InputError, Report
from animc.read.files import Files
from animc.read.overrides import Overrides
from animc.read.scenes import SceneSource, read_scene
from animc.signals.values import Color
from animc.simulate.run import Record, Run
from animc.workflows.film import Camera, Rgb


class SceneFilm:
    """A scene as a Film. It is simulated when that is first needed."""

    def __init__(
        self, source: SceneSource, overrides: Overrides, files: Files, record: Record | None = None
    ) -> None:
        self.source, self.overrides, self.files, self._record = source, overrides, files, record
        report = Report()
        try:
            self.plan = bind(read_scene(source, overrides, files, report), report)
        except InputError as error:
            with report.collecting():
                raise
            raise InputError(report.diagnostics or error.diagnostics) from None
        self.warnings = report.diagnostics
        self.layout = Layout(self.plan)

        settings, title = self.plan.settings, self.plan.scene.spec.title
        self.name = source.stem if isinstance(source, Path) else "scene"
        self.title = title.text if title else None
        self.size, self.fps, self.duration, self.hold = (
            settings.size,
            settings.fps,
            settings.duration,
            settings.hold,
        )
        self.transparent = is_transparent(self.plan.scene)

    def __reduce__(self) -> tuple[Any, ...]:
        return SceneFilm, (self.source, self.overrides, self.files, self._record)

    @property
    def scenes(self) -> tuple[SceneFilm, ...]:
        """The plain scenes that play in this film, in order. Each has a `plan` and a `run`."""
        return (self,)

    def failed_checks(self) -> list[Diagnostic]:
        from animc.simulate.checks import failed_checks

        return list(failed_checks(self.run))

    @cached_property
    def run(self) -> Run:
        run = Run(self.plan, self.layout.given(), self._record)
        self._record = run.record
        return run

    def camera(self, size: tuple[int, int], opaque: bool) -> Camera:
        from animc.raster.canvas import Canvas

        composer, canvas = Composer(self.run, self.layout, size, opaque), Canvas()

        def frame(time: Fraction) -> np.ndarray:
            return canvas.draw(composer.picture(float(min(time, self.duration))))

        return frame

    def flat_colors(self) -> Sequence[Rgb]:
        return list(dict.fromkeys((round(r), round(g), round(b)) for r, g, b, a in self._colors() if a == 1))

    def _colors(self) -> Iterator[Any]:
        for entity in self.plan.scene.family():
            if entity.inside:
                yield from entity.inside.palette.get()[:4]
            values = (value for record in entity.records() for value in record.values.values())
            for color in (value for value in values if isinstance(value, Color)):
                channels = [channel.constant for channel in color.channels]
                if all(channel is not None and 0 <= channel <= 255 for channel in channels):
                    yield channels


def load_film(source: SceneSource, overrides: Overrides) -> SceneFilm:
    return SceneFilm(source, dict(overrides), Files())
