"""Loads a lesson's parts: the settings that each inherits, and when it plays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from animc import limits
from animc.bind.entity import BoundRecord
from animc.bind.inheritance import Inheritance
from animc.bind.plan import Plan
from animc.compose.frame_times import FrameTimes
from animc.diagnostics import InputError, Report
from animc.immutable import immutable
from animc.read.files import Files, resolve_path
from animc.read.includes import with_includes
from animc.read.inner_scenes import inner_overrides
from animc.read.overrides import DESIGN_SIZE, Overrides
from animc.read.signal_reader import unexpected
from animc.scenegraph.display_list import DisplayList
from animc.schema.document import Document
from animc.schema.forms import Deferred
from animc.schema.lesson import PartSpec
from animc.simulate.run import Run
from animc.syntax.documents import read_document
from animc.syntax.nodes import Mapping, Node, Scalar

CARD_SECONDS = Fraction(5, 2)
MOST_PARTS = 1000  # in all, at any depth

DisplayLists = Callable[[Fraction], DisplayList]  # by video time


@immutable()
class PartContext:
    """What a part inherits from the lessons around it."""

    files: tuple[str, ...] = ()  # of those lessons, to detect one that includes itself
    depth: int = 0
    keys: dict[str, Any] = field(default_factory=dict)  # top-level keys that replace the part's own


@dataclass
class PartCount:
    """The parts loaded so far, shared by all levels of a lesson."""

    parts: int = 0


class PartScene(Protocol):
    """What lessons need of a loaded scene, which may itself be a lesson."""

    plan: Plan
    name: str
    title: str | None
    duration: Fraction
    hold: Fraction
    overrides: Overrides

    @property
    def source(self) -> object:
        """Its Path, if it is a file of its own."""

    @property
    def folder(self) -> Path: ...

    @property
    def parts(self) -> Sequence[PlacedPart[PartScene]]: ...

    @property
    def runs(self) -> Callable[[], list[Run]]:
        """Gives that of each take. It simulates at the first call, and does not keep the scene alive."""

    def display_lists(self, size: tuple[int, int], opaque: bool) -> DisplayLists: ...

    def picture_changes(self, times: FrameTimes) -> np.ndarray: ...


SceneT = TypeVar("SceneT", bound=PartScene, covariant=True)


@immutable()
class PlacedPart(Generic[SceneT]):
    """A part with its times in the lesson. Its title card, if any, shows from `card_start` to `start`."""

    scene: SceneT
    card_start: Fraction
    start: Fraction

    @property
    def end(self) -> Fraction:
        return self.start + self.scene.duration + self.scene.hold


def context_for_parts(context: PartContext, source: object, lesson: Plan) -> PartContext:
    """The context for a lesson's parts, given the lesson's own."""
    spec = lesson.scene.spec
    own = (os.path.normpath(source),) if isinstance(source, Path) else ()
    keys = Inheritance(lesson.scene).themed(Document({}, spec.span)).given
    return PartContext(context.files + own, context.depth + 1, keys)


def place_parts(
    lesson: Plan,
    context: PartContext,
    files: Files,
    count: PartCount,
    open_part: Callable[[Path | Deferred, dict[str, object], PartContext], SceneT],
    report: Report,
) -> Iterator[PlacedPart[SceneT]]:
    """Loads the parts in turn, noting their mistakes in the report."""
    if not lesson.scene.spec.parts:
        report.error(
            '"parts" is empty', lesson.scene.spec.where(Document.parts), "list a scene file under it"
        )
    card_start = Fraction(0)
    for part in lesson.scene.parts(Document.parts):
        count.parts += 1
        if count.parts > MOST_PARTS:
            report.error(
                f"too many parts: the limit is {MOST_PARTS:,}", lesson.scene.spec.where(Document.parts)
            )
            return
        with report.collecting():
            limits.require_within(context.depth, limits.SCENE_DEPTH, "scenes deep", part.spec.span)
            source, root = _source(part, context, files)
            folder = source.parent if isinstance(source, Path) else source.folder
            overrides = _overrides(part, with_includes(root, folder, files, Report()), lesson, report)
            keys = {name: value for name, value in context.keys.items() if name not in overrides}
            scene = open_part(source, overrides, replace(context, keys=keys))
            placed = PlacedPart(
                scene, card_start, card_start + (CARD_SECONDS if part.spec.has(PartSpec.title) else 0)
            )
            card_start = placed.end
            yield placed


def _source(part: BoundRecord[PartSpec], context: PartContext, files: Files) -> tuple[Path | Deferred, Node]:
    """The part's path or inline scene, and its syntax tree, which gives the types of its params."""
    node, folder = part.spec.scene
    if isinstance(node, Mapping):
        return part.spec.scene, node
    if not isinstance(node, Scalar):
        raise unexpected(node, "a scene", "name a scene file, or write a scene out here")
    path = resolve_path(folder, node.text)
    if os.path.normpath(path) in context.files:
        loop = [*context.files[context.files.index(os.path.normpath(path)) :], str(path)]
        names = " → ".join(Path(file).name for file in loop)
        raise InputError(f"a lesson cannot be a part of itself: {names}", node.span, "remove this part")
    return path, read_document(files.read_scene(path, node.span), str(path), Report())


def _inherited_settings(lesson: Plan) -> dict[str, object]:
    spec, settings = lesson.scene.spec, lesson.settings
    values = {
        "dt": str(settings.dt),
        "integrator": settings.integrator,
        "seed": repr(lesson.scene.values[Document.seed].data),
    }
    inherited: dict[str, object] = {
        name: Scalar(value, spec.spans.get(name, spec.span))
        for name, value in values.items()
        if spec.has(Document.keys[name])
    }
    if lesson.binding.language:
        inherited["language"] = Scalar(lesson.binding.language, spec.where(Document.language))
    return inherited


def _overrides(part: BoundRecord[PartSpec], root: Node, lesson: Plan, report: Report) -> dict[str, object]:
    for name, _ in part.spec.set:
        if name.text == "fps":
            hint = 'write "fps" at the top of the lesson'
            raise InputError("a part plays at the lesson's fps", name.span, hint)
    inherited = _inherited_settings(lesson)
    if lesson.scene.spec.given.get("resized") and isinstance(root, Mapping) and "size" not in root.entries:
        inherited[DESIGN_SIZE] = Scalar(
            "{}x{}".format(*lesson.settings.size), lesson.scene.spec.where(Document.size)
        )
    return {**inherited, **inner_overrides(root, part.spec.set, Inheritance(lesson.scene), report)}
