"""Loads a scene or lesson, and takes it through every stage: read, bind, simulate, compose, rasterize."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from animc.bind.binder import bind
from animc.bind.embedded import embedded_scenes
from animc.bind.entity import Entity
from animc.bind.inheritance import Inheritance
from animc.bind.plan import Plan
from animc.compose.composer import Composer
from animc.compose.frame_times import FrameTimes
from animc.compose.staging import StagedRun, check_texts, prepare_embedded
from animc.compose.tree_builder import is_transparent
from animc.diagnostics import Diagnostic, InputError, Report
from animc.expr.signal import Formula
from animc.expr.values import Color
from animc.layout.scene_layout import SceneLayout
from animc.lesson.narration import Narration
from animc.lesson.parts import (
    DisplayLists,
    PartContext,
    PartCount,
    PlacedPart,
    context_for_parts,
    place_parts,
)
from animc.pipeline.data_times import check_data_times
from animc.pipeline.last_frame import unfinished_tweens
from animc.pipeline.lazy_run import LazyRun
from animc.pipeline.warning_log import Listener, WarningLog
from animc.read.files import Files
from animc.read.overrides import Overrides
from animc.read.scenes import SceneReader, SceneSource, read_scene, read_scene_tree, rerun_of
from animc.render.renderable import DrawFrame, Rgb
from animc.schema.document import Document
from animc.schema.forms import Deferred
from animc.schema.steps import StepSpec
from animc.simulate.record import RunRecord
from animc.simulate.run import Run

if TYPE_CHECKING:
    from animc.bind.steps.timing import StepTiming
    from animc.lesson.outline import Section


class LoadedScene:
    """A scene or lesson that has been read and bound. It is simulated when that is first needed.

    A lesson has `parts`, each with a LoadedScene. Its own `plan` holds its params, theme and captions.
    """

    parts: tuple[PlacedPart[LoadedScene], ...] = ()
    plan: Plan

    def __init__(
        self,
        source: SceneSource | Deferred,
        overrides: Overrides,
        files: Files,
        context: PartContext | None = None,
        count: PartCount | None = None,
        timings: list[list[StepTiming]] | None = None,
    ) -> None:
        """A worker is given the `timings` of each storyboard in it, in order, and takes them off the list."""
        self.source, self.overrides, self.files = source, overrides, files
        self._context = context or PartContext()
        self._log = WarningLog()
        self.warnings = self._log.found  # and notices; simulating may add to them
        report = Report()
        try:
            document = self._read(report)
            plans, records = self._bind(document, timings, report)
            self.plan = plans[0]
            if document.unused_instances:
                from animc.bind.definitions.unused import refuse_mistakes_in_unused

                refuse_mistakes_in_unused(document)
            if document.has(Document.parts):
                self._load_parts(document, count or PartCount(), timings, report)
                plans = [self.plan]
            for plan in plans:
                prepare_embedded(plan, self._log.extend)
                check_texts(plan)
            report.extend(unfinished_tweens(self.plan))
            check_data_times(self.plan, report)
        except InputError as error:
            with report.collecting():
                raise
            raise InputError(report.diagnostics or error.diagnostics) from None
        inner: list[Diagnostic] = [warning for part in self.parts for warning in part.scene.warnings]
        self._log.extend(report.diagnostics + inner)
        for part in self.parts:
            part.scene.listen(self._log.add)
        self.lazy_run = LazyRun(plans, records, self._log)

        settings = self.plan.settings
        self.name = source.stem if isinstance(source, Path) else "scene"
        self.title = document.title.text if document.title else None
        self.size, self.fps = settings.size, settings.fps
        self.duration, self.hold = settings.duration, settings.hold
        if document.captions:  # Captions change during the hold, so it cannot be one repeated frame.
            self.duration, self.hold = self.duration + self.hold, Fraction(0)
        transparent: list[bool] = [part.scene.transparent for part in self.parts] or [
            is_transparent(self.plan.scene)
        ]
        self.transparent: bool = all(transparent)
        if self.narration.has_captions:
            self._make_room_for_captions(self, [])

    def _bind(
        self, document: Document, timings: list[list[StepTiming]] | None, report: Report
    ) -> tuple[list[Plan], list[RunRecord | None]]:
        """A plan for each take, and the records of those that binding has had to simulate."""
        if not document.has(Document.steps):
            return [bind(document, report)], [None]
        from animc.pipeline.takes import bind_takes

        def rerun(step: StepSpec, first: Plan) -> Document:
            return rerun_of(document, step, Inheritance(first.scene), self.folder, self.files)

        return bind_takes(document, rerun, timings.pop(0) if timings else None, report)

    def listen(self, listener: Listener) -> None:
        """Calls the listener with each warning and notice from now on, as simulating finds them."""
        self._log.listener = listener

    def _make_room_for_captions(self, root: LoadedScene, around: list[Plan]) -> None:
        """Lays each scene out clear of its own captions and those of the lessons around it."""
        from animc.compose.captions import caption_room

        captioned = [*around, self.plan]
        for part in self.parts:
            part.scene._make_room_for_captions(root, captioned)
        is_covered = not self.parts and root.narration.draws_captions
        self.lazy_run.caption_height = caption_room(root.plan, self.plan, captioned) if is_covered else 0.0

    def _read(self, report: Report) -> Document:
        source = self.source
        if isinstance(source, Deferred):
            reader = SceneReader(source.folder, self.files, report)
            document = read_scene_tree(source.node, self.overrides, reader)
        else:
            document = read_scene(source, self.overrides, self.files, report)
        return document.replacing(**self._context.keys)

    def _load_parts(
        self, document: Document, count: PartCount, timings: list[list[StepTiming]] | None, report: Report
    ) -> None:
        def open_part(source: Path | Deferred, overrides: Overrides, context: PartContext) -> LoadedScene:
            return LoadedScene(source, overrides, self.files, context, count, timings)

        context = context_for_parts(self._context, self.source, self.plan)
        self.parts = tuple(place_parts(self.plan, context, self.files, count, open_part, report))
        if not (report.failed or any(scene.plan.scene.spec.has_captions for scene in self._with_parts())):
            for key in filter(document.has, (Document.voice, Document.subtitles)):
                hint = 'add "captions" to the lesson or to a part, or remove it'
                report.error(f'"{key}" has no effect without captions', document.where(key), hint)
        report.raise_errors()
        if not document.has(Document.duration):
            total = Formula.read(repr(float(self.parts[-1].end)), document.where(Document.parts))
            self.plan = bind(document.replacing(duration=total), report)

    def __reduce__(self) -> tuple[Any, ...]:
        state = [scene.lazy_run.records for scene in self._with_parts()], self.narration.speech
        stories = filter(None, (scene.plan.storyboard for scene in self._with_parts()))
        timings = [[step.timing for step in story.steps] for story in stories]
        return LoadedScene, (self.source, self.overrides, self.files, self._context, None, timings), state

    def __setstate__(self, state: tuple[list[list[RunRecord | None]], dict[Any, bytes]]) -> None:
        records, self.narration.speech = state
        for scene, own in zip(self._with_parts(), records, strict=True):
            scene.lazy_run.records = own

    @property
    def has_depth(self) -> bool:
        return any(scene.plan.binding.has_depth for scene in self._with_parts())

    def _with_parts(self) -> Iterator[LoadedScene]:
        """This scene, then its parts at any depth."""
        yield self
        for part in self.parts:
            yield from part.scene._with_parts()

    @property
    def folder(self) -> Path:
        """The folder that its paths are relative to."""
        if isinstance(self.source, Deferred):
            return self.source.folder
        return self.source.parent if isinstance(self.source, Path) else Path()

    @property
    def scenes(self) -> tuple[LoadedScene, ...]:
        """The plain scenes that play, in order: itself, or a lesson's parts at any depth."""
        return tuple(scene for scene in self._with_parts() if not scene.parts)

    @property
    def has_steps(self) -> bool:
        return any(scene.plan.storyboard for scene in self.scenes)

    def outline(self, worded: bool = True) -> list[Section]:
        from animc.lesson.outline import outline_of

        return outline_of(self, worded)

    @cached_property
    def narration(self) -> Narration:
        return Narration(self)

    @property
    def layout(self) -> SceneLayout:
        return self.takes[0].layout

    @property
    def run(self) -> Run:
        """The first, if a storyboard has reruns."""
        return self.takes[0].run

    @property
    def takes(self) -> list[StagedRun]:
        return self.lazy_run.takes()

    @property
    def runs(self) -> Callable[[], list[Run]]:
        return self.lazy_run.runs

    def simulate(self) -> None:
        for scene in self._with_parts():
            for take in scene.takes:
                _start_inner_scenes(take.run.plan)

    def failed_checks(self) -> list[Diagnostic]:
        from animc.simulate.checks import failed_checks

        self.simulate()
        found = dict.fromkeys(each for scene in self.scenes for each in failed_checks(scene.run))
        self._log.extend(each for each in found if each.severity != "error")
        return [each for each in found if each.severity == "error"]

    def require_one_simulation(self) -> None:
        if self.parts:
            files = [str(scene.source) for scene in self.scenes if isinstance(scene.source, Path)]
            hint = f"ask for the data of one of them: {', '.join(dict.fromkeys(files))}"
            raise InputError(
                "a lesson has no data of its own, as each part has its own simulation",
                self.plan.scene.spec.where(Document.parts),
                hint if files else "move a part to a file of its own, and ask for that file's data",
            )

    def display_lists(self, size: tuple[int, int], opaque: bool) -> DisplayLists:
        """A function from video time to the display list, without captions."""
        composers: list[Composer] = []
        for take in self.takes:
            composers.append(Composer(take.run, take.layout, size, opaque, [one.trees for one in composers]))
        last, take_number = self.plan.settings.duration, self.lazy_run.take_number
        if not self.parts:
            return lambda time: composers[take_number(min(time, last))].display_list(float(min(time, last)))
        from animc.lesson.montage import Montage

        montage = Montage(self.plan, self.parts, composers[0], opaque or not self.transparent)
        return lambda time: montage.display_list(min(time, last))

    def frame_pipeline(self, size: tuple[int, int], opaque: bool) -> DrawFrame:
        """A function from video time to pixels, with captions."""
        from animc.render.frame_pipeline import FramePipeline

        display_lists = self.display_lists(size, opaque)
        if not self.narration.draws_captions:
            return FramePipeline(display_lists)
        from animc.compose.captions import CaptionOverlay

        overlay, narration = CaptionOverlay(self.plan, size), self.narration
        return FramePipeline(lambda time: overlay.over(display_lists(time), narration.cues_at(time)))

    def picture_changes(self, times: FrameTimes) -> np.ndarray:
        """The mask of these frames, without captions."""
        if not self.parts:
            return self.lazy_run.changes(times)
        from animc.lesson.montage import montage_changes

        mask, last = montage_changes(self.parts, times), self.plan.settings.duration
        mask[times.during(last, last)] = True
        return mask

    def changes(self, times: FrameTimes) -> np.ndarray:
        mask = self.picture_changes(times)
        if self.narration.draws_captions:
            for edge in self.narration.cue_edges(times.start, times.start + times.count / times.fps):
                mask[times.during(edge, edge)] = True
        return mask

    def flat_colors(self) -> Sequence[Rgb]:
        colors = (color for scene in self._with_parts() for color in _colors(scene.plan.scene))
        return list(dict.fromkeys((round(r), round(g), round(b)) for r, g, b, a in colors if a == 1))


def _start_inner_scenes(plan: Plan) -> None:
    for inset in embedded_scenes(plan.scene):
        _start_inner_scenes(inset.started.run.plan)


def _colors(scene: Entity) -> Iterator[Any]:
    for entity in scene.subtree():
        if entity.inside:
            yield from entity.inside.palette.get()[:4]
        values = (value for record in entity.records() for value in record.values.by_name().values())
        for color in (value for value in values if isinstance(value, Color)):
            channels = [channel.constant for channel in color.channels]
            if all(channel is not None and 0 <= channel <= 255 for channel in channels):
                yield channels
    for inset in embedded_scenes(scene):
        yield from _colors(inset.plan.get().scene)


def load_scene(source: SceneSource, overrides: Overrides) -> LoadedScene:
    return LoadedScene(source, dict(overrides), Files())
