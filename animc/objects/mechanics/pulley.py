"""The `pulley` object."""

from __future__ import annotations

from collections.abc import Iterable

from animc.frame.builder import BuildContext, Builder
from animc.scenegraph.nodes import SceneNode
from animc.schema.mechanics.apparatus import PulleySpec


class PulleyBuilder(Builder[PulleySpec]):
    spec_type = PulleySpec

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        return ()
