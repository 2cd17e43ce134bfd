"""The `free_body` object."""

from __future__ import annotations

from collections.abc import Iterable

from animc.frame.builder import BuildContext, Builder
from animc.scenegraph.nodes import SceneNode
from animc.schema.mechanics.apparatus import FreeBodySpec


class FreeBodyBuilder(Builder[FreeBodySpec]):
    spec_type = FreeBodySpec

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        return ()
