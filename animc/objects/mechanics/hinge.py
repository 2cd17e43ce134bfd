"""The `hinge` object."""

from __future__ import annotations

from collections.abc import Iterable

from animc.frame.builder import BuildContext, Builder
from animc.scenegraph.nodes import SceneNode
from animc.schema.mechanics.apparatus import HingeSpec


class HingeBuilder(Builder[HingeSpec]):
    spec_type = HingeSpec

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        return ()
