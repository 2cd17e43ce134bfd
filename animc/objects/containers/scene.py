"""The `scene` object: another scene in the middle of an area. Its keys are in schema/embedded.py."""

from __future__ import annotations

from collections.abc import Iterable

from animc.bind.embedded import EmbeddedScene
from animc.color import Rgba
from animc.evaluate.properties import Evaluator, of_rows
from animc.frame.builder import BuildContext, Builder
from animc.geometry.path import Box, Path
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode
from animc.scenegraph.viewport import centered
from animc.schema.embedded import EmbeddedSceneSpec


class EmbeddedSceneBuilder(Builder[EmbeddedSceneSpec]):
    spec_type = EmbeddedSceneSpec
    live = True

    def __init__(self, entity: EmbeddedScene) -> None:
        super().__init__(entity)
        self._scene, self._size = entity, entity.plan.get().settings.size
        self._around = Evaluator({"height": entity.space.size[1]}, entity.copies)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        if (area := self._area(context)) is None:
            return ()
        memo, row, screen = context.frame.memo, context.row, centered(self._size, area)
        color, tree = context.frame.embedded_tree(self._scene, screen)
        nodes = [memo.get((self, "background", row), _background, area, color)] if color[3] else []
        # Each is clipped by itself, so that those which do not change stay the same nodes.
        clip = screen.box((0, 0, *self._size))
        nodes += [
            memo.get((self, n, row), GroupNode, (child,), clip) for n, child in enumerate(tree.children)
        ]
        return (GroupNode(tuple(nodes), box=area, opacity=context.reveal),)

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return (GroupNode((), box=self._area(context)),)

    def _area(self, context: BuildContext) -> Box | None:
        """In output px."""
        outer, frame, written = context.outer, context.frame, context.props[EmbeddedSceneSpec.area]
        if min(written[2:]) <= 0:
            return None
        around = of_rows(self._around(frame.state), outer.row)["height"]
        left, top, right, bottom = frame.layout.margins.area(self.entity, written, around)
        x, y = outer.viewport.area[:2]
        return outer.on_screen((x + left, y + top, x + right, y + bottom))


def _background(area: Box, color: Rgba) -> SceneNode:
    """A flat background fills all of the area."""
    left, top, right, bottom = map(round, area)  # so that neighbours leave no seam
    return PathNode(Path.boxes((left, top, right, bottom)), color, name="background")
