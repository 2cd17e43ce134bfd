"""A lesson's parts: what each is handed, and when it plays."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from animc import limits
from animc.bind.entity import BoundRecord
from animc.bind.inheritance import Inheritance
from animc.bind.plan import Plan
from animc.diagnostics import InputError, Report
from animc.read.files import Files, beside
from animc.read.inner_scenes import handed_overrides
from animc.read.overrides import DESIGN_SIZE
from animc.read.signal_reader import mistake
from animc.schema.document import Document
from animc.schema.keys import Deferred
from animc.syntax.documents import read_document
from animc.syntax.nodes import Mapping, Node, Scalar

if TYPE_CHECKING:
    from animc.pipeline.scene_film import SceneFilm

CARD_SECONDS = Fraction(5, 2)
MOST_PARTS = 1000  # in all, at any depth


@dataclass(frozen=True)
class Enclosure:
    """What a part knows of the lessons around it."""

    files: tuple[str, ...] = ()
    depth: int = 0
    keys: dict[str, Any] = field(default_factory=dict)  # as read, to take the place of its own


@dataclass
class Tally:
    parts: int = 0


@dataclass(frozen=True)
class Placed:
    """A part on its lesson's clock. Its title card, if it has one, shows from `opens` to `start`."""

    film: SceneFilm
    opens: Fraction
    start: Fraction

    @property
    def end(self) -> Fraction:
        return self.start + self.film.duration + self.film.hold


Opener = Callable[[Path | Deferred, dict[str, object], Enclosure], "SceneFilm"]


def inside(enclosure: Enclosure, source: object, lesson: Plan) -> Enclosure:
    """The enclosure of the parts of a lesson that lies in this one."""
    spec = lesson.scene.spec
    own = (os.path.normpath(source),) if isinstance(source, Path) else ()
    keys = Inheritance(lesson.scene).themed(Document({}, spec.span)).given
    return Enclosure(enclosure.files + own, enclosure.depth + 1, keys)


def place_parts(
    lesson: Plan, enclosure: Enclosure, files: Files, tally: Tally, open_part: Opener, report: Report
) -> Iterator[Placed]:
    """Loads the parts in turn, noting their mistakes in the report."""
    if not lesson.scene.spec.parts:
        report.error('"parts" is empty', lesson.scene.spec.where("parts"), "list a scene file under it")
    opens = Fraction(0)
    for part in lesson.scene.parts.get("parts", ()):
        tally.parts += 1
        if tally.parts > MOST_PARTS:
            report.error(f"too many parts: the limit is {MOST_PARTS:,}", lesson.scene.spec.where("parts"))
            return
        with report.collecting():
            limits.require_within(enclosure.depth, limits.SCENE_DEPTH, "scenes deep", part.spec.span)
            source, root = _source(part, enclosure, files)
            overrides = _overrides(part, root, lesson, report)
            keys = {name: value for name, value in enclosure.keys.items() if name not in overrides}
            film = open_part(source, overrides, replace(enclosure, keys=keys))
            placed = Placed(film, opens, opens + (CARD_SECONDS if part.spec.has("title") else 0))
            opens = placed.end
            yield placed


def _source(part: BoundRecord, enclosure: Enclosure, files: Files) -> tuple[Path | Deferred, Node]:
    """Where the part is, and its tree, which tells what kinds its params are."""
    node, folder = part.spec.scene
    if isinstance(node, Mapping):
        return part.spec.scene, node
    if not isinstance(node, Scalar):
        raise mistake(node, "a scene", "name a scene file, or write a scene out here")
    path = beside(folder, node.text)
    if os.path.normpath(path) in enclosure.files:
        loop = [*enclosure.files[enclosure.files.index(os.path.normpath(path)) :], str(path)]
        names = " → ".join(Path(file).name for file in loop)
        raise InputError(f"a lesson cannot be a part of itself: {names}", node.span, "remove this part")
    return path, read_document(files.read_scene(path, node.span), str(path), Report())


def _handed_down(lesson: Plan) -> dict[str, object]:
    spec, settings = lesson.scene.spec, lesson.settings
    values = {
        "dt": str(settings.dt),
        "integrator": settings.integrator,
        "seed": repr(lesson.scene.values["seed"].data),
    }
    handed: dict[str, object] = {
        name: Scalar(value, spec.where(name)) for name, value in values.items() if spec.has(name)
    }
    if lesson.binding.language:
        handed["language"] = Scalar(lesson.binding.language, spec.where("language"))
    return handed


def _overrides(part: BoundRecord, root: Node, lesson: Plan, report: Report) -> dict[str, object]:
    for name, _ in part.spec.set:
        if name.text == "fps":
            hint = 'write "fps" at the top of the lesson'
            raise InputError("a part plays at the lesson's fps", name.span, hint)
    handed = _handed_down(lesson)
    if lesson.scene.spec.given.get("resized") and isinstance(root, Mapping) and "size" not in root.entries:
        handed[DESIGN_SIZE] = Scalar("{}x{}".format(*lesson.settings.size), lesson.scene.spec.where("size"))
    return {**handed, **handed_overrides(root, part.spec.set, Inheritance(lesson.scene), report)}
