"""The whole pipeline for one scene or lesson: load, bind, simulate, compose, rasterize."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any

from animc.bind.binder import bind
from animc.bind.embedded import embedded_scenes
from animc.bind.entity import Entity
from animc.bind.plan import Plan
from animc.compose.composer import Composer, is_transparent
from animc.diagnostics import Diagnostic, InputError, Report
from animc.evaluate.aliasing import aliased_series
from animc.evaluate.text_templates import check_texts
from animc.expr.signal import Formula
from animc.expr.values import Color
from animc.gc_tuning import free_earlier_scenes
from animc.layout.scene_layout import SceneLayout
from animc.lesson.narration import Narration
from animc.lesson.parts import Enclosure, Placed, Tally, inside, place_parts
from animc.objects.containers.scene import start_insets
from animc.pipeline.data_times import check_data_times
from animc.pipeline.last_frame import unfinished_tweens
from animc.read.files import Files
from animc.read.overrides import Overrides
from animc.read.scenes import SceneReader, SceneSource, read_scene, read_scene_tree
from animc.render.film import Camera, Rgb
from animc.scenegraph.display_list import DisplayList
from animc.schema.document import Document
from animc.schema.keys import Deferred
from animc.simulate.accuracy.guard import simulate
from animc.simulate.record import RunRecord
from animc.simulate.run import Run

Pictures = Callable[[Fraction], DisplayList]  # by video time
Listener = Callable[[Diagnostic], None]


class SceneFilm:
    """A scene as a Film. It is simulated when that is first needed.

    A lesson has `parts`, each a SceneFilm. Its own `plan` holds its params, theme and captions.
    """

    parts: tuple[Placed, ...] = ()
    plan: Plan

    def __init__(
        self,
        source: SceneSource | Deferred,
        overrides: Overrides,
        files: Files,
        enclosure: Enclosure | None = None,
        tally: Tally | None = None,
    ) -> None:
        if tally is None:  # not a part of a lesson
            free_earlier_scenes()
        self.source, self.overrides, self.files = source, overrides, files
        self._enclosure = enclosure or Enclosure()
        self._record: RunRecord | None = None
        self._listener: Listener | None = None
        self.warnings: list[Diagnostic] = []  # and notices; simulating may add to them
        report = Report()
        try:
            document = self._read(report)
            self.plan = bind(document, report)
            if document.has("parts"):
                self._join_parts(document, tally or Tally(), report)
            start_insets(self.plan, self._note)
            check_texts(self.plan)
            report.extend(unfinished_tweens(self.plan))
            check_data_times(self.plan, report)
        except InputError as error:
            with report.collecting():
                raise
            raise InputError(report.diagnostics or error.diagnostics) from None
        inner: list[Diagnostic] = [warning for part in self.parts for warning in part.film.warnings]
        self._note(report.diagnostics + inner)
        for part in self.parts:
            part.film.listen(lambda found: self._note([found]))
        self.layout = SceneLayout(self.plan)

        settings = self.plan.settings
        self.name = source.stem if isinstance(source, Path) else "scene"
        self.title = document.title.text if document.title else None
        self.size, self.fps = settings.size, settings.fps
        self.duration, self.hold = settings.duration, settings.hold
        if document.captions:  # They come and go during the hold, which is then no still picture.
            self.duration, self.hold = self.duration + self.hold, Fraction(0)
        shown: list[bool] = [part.film.transparent for part in self.parts] or [
            is_transparent(self.plan.scene)
        ]
        self.transparent: bool = all(shown)
        if self.narration.has_captions:
            self._make_room(self, [])

    def listen(self, listener: Listener) -> None:
        """Has the listener told of each warning and notice from now on, as simulating finds them."""
        self._listener = listener

    def _note(self, diagnostics: Iterable[Diagnostic]) -> None:
        for found in diagnostics:
            if found not in self.warnings:
                self.warnings.append(found)
                if self._listener:
                    self._listener(found)

    def _make_room(self, shown: SceneFilm, around: list[Plan]) -> None:
        """Lays each scene out clear of its own captions and those of the lessons around it."""
        from animc.compose.captions import caption_room

        speaking = [*around, self.plan]
        for part in self.parts:
            part.film._make_room(shown, speaking)
        if not self.parts and shown.narration.draws_captions:
            self.layout = SceneLayout(self.plan, caption_room(shown.plan, self.plan, speaking))
        else:
            self.layout = SceneLayout(self.plan)

    def _read(self, report: Report) -> Document:
        source = self.source
        if isinstance(source, Deferred):
            reader = SceneReader(source.folder, self.files, report)
            document = read_scene_tree(source.node, self.overrides, reader)
        else:
            document = read_scene(source, self.overrides, self.files, report)
        return document.replacing(**self._enclosure.keys)

    def _join_parts(self, document: Document, tally: Tally, report: Report) -> None:
        def open_part(source: Path | Deferred, overrides: Overrides, enclosure: Enclosure) -> SceneFilm:
            return SceneFilm(source, overrides, self.files, enclosure, tally)

        enclosure = inside(self._enclosure, self.source, self.plan)
        self.parts = tuple(place_parts(self.plan, enclosure, self.files, tally, open_part, report))
        if not (report.failed or any(film.plan.scene.spec.captions for film in self._family())):
            for key in filter(document.has, ("voice", "subtitles")):
                hint = 'add "captions" to the lesson or to a part, or remove it'
                report.error(f'"{key}" has no effect without captions', document.where(key), hint)
        report.raise_errors()
        if not document.has("duration"):
            total = Formula.read(repr(float(self.parts[-1].end)), document.where("parts"))
            self.plan = bind(document.replacing(duration=total), report)

    def __reduce__(self) -> tuple[Any, ...]:
        state = [film._record for film in self._family()], self.narration.speech
        return SceneFilm, (self.source, self.overrides, self.files, self._enclosure), state

    def __setstate__(self, state: tuple[list[RunRecord | None], dict[Any, bytes]]) -> None:
        records, self.narration.speech = state
        for film, record in zip(self._family(), records, strict=True):
            film._record = record

    def _family(self) -> Iterator[SceneFilm]:
        yield self
        for part in self.parts:
            yield from part.film._family()

    @property
    def folder(self) -> Path:
        """What the paths in it are relative to."""
        if isinstance(self.source, Deferred):
            return self.source.folder
        return self.source.parent if isinstance(self.source, Path) else Path()

    @property
    def scenes(self) -> tuple[SceneFilm, ...]:
        """The plain scenes that play in this film, in order. Each has a `plan` and a `run`."""
        return tuple(film for film in self._family() if not film.parts)

    @cached_property
    def narration(self) -> Narration:
        return Narration(self)

    @cached_property
    def run(self) -> Run:
        run = Run(self.plan, self._record) if self._record else simulate(self.plan, self.layout.given())
        self._record = run.record
        self._note([*run.record.findings, *aliased_series(run)])
        return run

    def simulate(self) -> None:
        for film in self._family():
            _ = film.run
            _start_inner_scenes(film.plan)

    def failed_checks(self) -> list[Diagnostic]:
        from animc.simulate.checks import failed_checks

        self.simulate()
        found = dict.fromkeys(each for scene in self.scenes for each in failed_checks(scene.run))
        self._note(each for each in found if each.severity != "error")
        return [each for each in found if each.severity == "error"]

    def require_one_simulation(self) -> None:
        if self.parts:
            files = [str(scene.source) for scene in self.scenes if isinstance(scene.source, Path)]
            hint = f"ask for the data of one of them: {', '.join(dict.fromkeys(files))}"
            raise InputError(
                "a lesson has no data of its own, as each part has its own simulation",
                self.plan.scene.spec.where("parts"),
                hint if files else "move a part to a file of its own, and ask for that file's data",
            )

    def pictures(self, size: tuple[int, int], opaque: bool) -> Pictures:
        """What it shows, without captions."""
        composer, last = Composer(self.run, self.layout, size, opaque), self.plan.settings.duration
        if not self.parts:
            return lambda time: composer.picture(float(min(time, last)))
        from animc.lesson.montage import Montage

        montage = Montage(self, composer, opaque or not self.transparent)
        return lambda time: montage.picture(min(time, last))

    def camera(self, size: tuple[int, int], opaque: bool) -> Camera:
        from animc.render.frame_pipeline import FramePipeline

        pictures = self.pictures(size, opaque)
        if not self.narration.draws_captions:
            return FramePipeline(pictures)
        from animc.compose.captions import CaptionPainter

        painter = CaptionPainter(self.plan, size)
        return FramePipeline(lambda time: painter.over(pictures(time), self.narration.cues_at(time)))

    def flat_colors(self) -> Sequence[Rgb]:
        colors = (color for film in self._family() for color in _colors(film.plan.scene))
        return list(dict.fromkeys((round(r), round(g), round(b)) for r, g, b, a in colors if a == 1))


def _start_inner_scenes(plan: Plan) -> None:
    for inset in embedded_scenes(plan.scene):
        _start_inner_scenes(inset.started.run.plan)


def _colors(scene: Entity) -> Iterator[Any]:
    for entity in scene.family():
        if entity.inside:
            yield from entity.inside.palette.get()[:4]
        values = (value for record in entity.records() for value in record.values.values())
        for color in (value for value in values if isinstance(value, Color)):
            channels = [channel.constant for channel in color.channels]
            if all(channel is not None and 0 <= channel <= 255 for channel in channels):
                yield channels
    for inset in embedded_scenes(scene):
        yield from _colors(inset.plan.get().scene)


def load_film(source: SceneSource, overrides: Overrides) -> SceneFilm:
    return SceneFilm(source, dict(overrides), Files())
