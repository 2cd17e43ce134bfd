"""The `scene` object: another scene inside this one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from animc.diagnostics import Report
from animc.expr.signal import Signal
from animc.schema.containers import OBJECT_TYPES
from animc.schema.keys import Deferred, Key, Named, Plain, Problem, Unread, Word
from animc.schema.objects import AREA, ObjectSpec

if TYPE_CHECKING:
    from animc.schema.document import Document

_OF_ALL_OBJECTS = ("id", "opacity", "visible", "start", "end", "fade")


class OuterScene(Protocol):
    """What an inner scene takes from the scene around it."""

    @property
    def language(self) -> str | None: ...

    def literal(self, signal: Signal) -> str | None:
        """A value written out in full, if it uses the outer scene's names."""

    def words(self, signal: Signal) -> str:
        """A text with the outer scene's params and strings filled in."""


class SceneOpener(Protocol):
    def __call__(self, spec: EmbeddedSceneSpec, around: OuterScene, report: Report) -> Document:
        """Reads the inner scene with its `set`, which has to wait until the outer params are known."""


class EmbeddedSceneSpec(ObjectSpec):
    """Another scene with its own simulation, on the same `time`, scaled to fit.

    Its `id` gives drawing and checks its params, model and objects, as in `euler.E` and `euler.ball.x`.
    """

    refused = tuple(name for name in ObjectSpec.keys if name not in _OF_ALL_OBJECTS)
    file = Key[Word](
        Plain(), "A scene file. Past its own duration, it shows its last picture.", required=True
    )
    set = Key[tuple[tuple[Word, Deferred], ...]](
        Named(Unread()), "Overrides, as with `--set`. They may use this scene's params."
    )
    area = Key[Signal | str | None](AREA, "Its part of the screen or of the panel around it; by default all.")

    @property
    def opener(self) -> SceneOpener | None:
        return self.given.get("opener")

    @property
    def is_body(self) -> bool:
        return False

    def problems(self) -> Iterator[Problem]:
        for name in self.refused:
            if self.has(name):
                places = name in ("at", "scale")
                hint = (
                    'place it with "area"' if places else 'change the inner scene, or its params with "set"'
                )
                yield Problem(name, f'a scene inside another takes no "{name}"', hint)


OBJECT_TYPES["scene"] = EmbeddedSceneSpec
