"""Moves and fades whole nodes: for what has no outline to morph, or no partner."""

from __future__ import annotations

from dataclasses import replace

from animc import portable_math
from animc.effects.morph.blending import centre_of, lerp, moved_paint, moved_pen
from animc.geometry.path import Affine, Box
from animc.scenegraph.nodes import (
    DepthNode,
    GroupNode,
    ImageNode,
    InstancesNode,
    PathNode,
    SceneNode,
    TextNode,
    TrailNode,
)

_MOST_GROWTH = 4.0  # a gliding picture is scaled by no more than this, as pens and pixels grow with it


def faded(node: SceneNode, opacity: float) -> list[SceneNode]:
    if opacity <= 0:
        return []
    return [node if opacity >= 1 else replace(node, opacity=node.opacity * opacity)]


def glided(node: SceneNode, own: Box | None, goal: Box | None, share: float) -> SceneNode:
    """The node on its way from one box to another. It keeps its proportions."""
    if own is None or goal is None or own == goal:
        return node
    size, wanted = (portable_math.hypot(box[2] - box[0], box[3] - box[1]) for box in (own, goal))
    growth = min(max(wanted / size, 1 / _MOST_GROWTH), _MOST_GROWTH) if size > 0 else 1.0
    zoom = max(lerp(1.0, growth, share), 0.01)
    (x, y), (to_x, to_y) = centre_of(own), centre_of(goal)
    return moved(
        node, Affine(zoom, 0, 0, zoom, lerp(x, to_x, share) - zoom * x, lerp(y, to_y, share) - zoom * y)
    )


def moved(node: SceneNode, by: Affine) -> SceneNode:
    """The node after a shift and an even scaling in output px."""
    zoom = by.xx
    match node:
        case PathNode():
            fill, pen = moved_paint(node.fill, by), moved_pen(node.pen, by, zoom)
            return replace(node, transform=by.after(node.transform), fill=fill, pen=pen)
        case TextNode():
            fill, halo = moved_paint(node.fill, by), moved_pen(node.halo, by, zoom)
            return replace(node, transform=by.after(node.transform), fill=fill, halo=halo)
        case ImageNode():
            return replace(node, transform=by.after(node.transform))
        case InstancesNode(instances=rows):
            x, y, width = rows.x * zoom + by.dx, rows.y * zoom + by.dy, rows.stroke_width * zoom
            return replace(node, instances=replace(rows, x=x, y=y, size=rows.size * zoom, stroke_width=width))
        case DepthNode():
            from animc.effects.morph.gliding_depth import moved_in_depth

            return moved_in_depth(node, by)
        case TrailNode(stroke=stroke):
            segments = tuple(
                replace(part, x=part.x * zoom + by.dx, y=part.y * zoom + by.dy) for part in stroke.segments
            )
            return replace(node, stroke=replace(stroke, segments=segments))
    assert isinstance(node, GroupNode)
    children = tuple(moved(child, by) for child in node.children)
    clip, box = (own and by.box(own) for own in (node.clip, node.box))
    return replace(node, children=children, clip=clip, box=box, accumulates=False)
