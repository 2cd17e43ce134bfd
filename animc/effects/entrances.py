"""How a node looks while a step shows or hides it."""

from __future__ import annotations

from dataclasses import replace

from animc.effects.morph.gliding import faded, moved
from animc.effects.reveal import drawn_on, written_on
from animc.geometry.path import Affine
from animc.scenegraph.nodes import GroupNode, PathNode, SceneNode, TextNode

_SLIDE = 48.0  # px at 720p


def entering(
    node: SceneNode, share: float, effect: str, unit: float, pivot: tuple[float, float] | None = None
) -> list[SceneNode]:
    """`unit` is the output px for a px at 720p. It grows from `pivot`, by default its middle."""
    visible = min(max(share, 0.0), 1.0)
    if effect == "slide":
        return faded(moved(node, Affine(dy=(1 - share) * _SLIDE * unit)), visible)
    if effect == "grow":
        if share <= 0 or not (box := node.bounds()):
            return []
        x, y = pivot or ((box[0] + box[2]) / 2, (box[1] + box[3]) / 2)
        return [moved(node, Affine(share, 0, 0, share, x - share * x, y - share * y))]
    return faded(node, visible) if effect == "fade" else _revealed(node, visible)


def _revealed(node: SceneNode, share: float) -> list[SceneNode]:
    if isinstance(node, GroupNode):
        return [
            replace(node, children=tuple(part for one in node.children for part in _revealed(one, share)))
        ]
    if isinstance(node, TextNode):
        return written_on(node, share)
    if isinstance(node, PathNode) and node.pen and share > 0 and node.name != "halo":
        return faded(GroupNode(tuple(drawn_on(node, share))), node.opacity)
    return faded(node, share)
