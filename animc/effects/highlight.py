"""The mark of `highlight`, as from a marker pen: a band behind text, and a glow along outlines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from animc.color import Rgba
from animc.geometry.boxes import union
from animc.geometry.clipping import grown
from animc.geometry.outlines import rounded_rect
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.depth import Balls, Polylines, Primitive
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import (
    DepthNode,
    GroupNode,
    InstancesNode,
    PathNode,
    SceneNode,
    TextNode,
    enclosing,
)
from animc.scenegraph.paints import unit_colors
from animc.scenegraph.parts import ObjectPart, Selected, occurrences

_INK = (255.0, 208.0, 20.0, 1.0)
_ON_LIGHT, _ON_DARK = 0.55, 0.34  # its opacity, at which the theme's ink keeps a contrast above 6:1
_GLOW = 9.0  # px at 720p, beyond an outline
# In heights of a capital:
_PADDING, _LEAST_HEIGHT, _CORNER = 0.17, 1.05, 0.25
_LINE_GAP, _WORD_GAP = 0.4, 3.0  # clusters that are further apart get bands of their own


def marked(
    node: SceneNode, source: SceneNode, part: ObjectPart | None, strength: float, paper: Rgba, unit: float
) -> SceneNode:
    """An object's node with a mark under its ink, where the part lies in `source`."""
    mark = _faint(_marks_of_part(source, part, unit) if part else _marks(source, unit), strength, paper)
    if not isinstance(node, GroupNode):
        return GroupNode((mark, node))
    behind = int(bool(node.children) and node.children[0].name == "box")
    return replace(node, children=(*node.children[:behind], mark, *node.children[behind:]))


def framed(node: SceneNode, strength: float, paper: Rgba, unit: float) -> SceneNode:
    """A panel's node with a mark along its edge. It lies on top, as a background would cover it."""
    return GroupNode((node, _faint(_marks(node, unit), strength, paper)), name=node.name)


def _faint(marks: Iterable[SceneNode], strength: float, paper: Rgba) -> SceneNode:
    opacity = strength * (_ON_LIGHT if paper[0] + paper[1] + paper[2] > 384 else _ON_DARK)
    return GroupNode(tuple(marks), opacity=opacity, name="highlight", decoration=True)


def _marks(node: SceneNode, unit: float) -> Iterator[SceneNode]:
    width = 2 * _GLOW * unit
    if isinstance(node, TextNode):
        yield from _bands(node, node.drawn)
    elif isinstance(node, PathNode):
        pen = Pen(_INK, width + (node.pen.width if node.pen else 0.0))
        yield PathNode(node.path, _INK if node.fill and node.name != "box" else None, pen, node.transform)
    elif isinstance(node, InstancesNode) and all(
        isinstance(p.shape, Path) for p in node.instances.prototypes
    ):
        table = node.instances
        ink = np.tile(_INK, (len(table.x), 1))
        yield InstancesNode(
            replace(
                table,
                fill=ink * (table.fill[:, 3:] > 0),
                stroke=ink,
                stroke_width=table.stroke_width + width / 2,
            )
        )
    elif isinstance(node, DepthNode):
        yield from _glow_behind(node, width)
    elif isinstance(node, GroupNode) and not node.box:
        for child in node.children:
            yield from () if child.decoration else _marks(child, unit)
    elif box := node.bounds():
        is_panel = isinstance(node, GroupNode)
        yield PathNode(
            Path.boxes(grown(box, -width / 4) if is_panel else box), None, Pen(_INK, width / (1 + is_panel))
        )


def _glow_behind(node: DepthNode, width: float) -> Iterator[SceneNode]:
    """Around the outline of what has depth. A line has its own glow just behind it, wherever it runs."""
    from animc.scenegraph.silhouettes import depth_range, outline

    def ink(count: int) -> np.ndarray:
        return np.tile(unit_colors(np.array(_INK)), (count, 1))

    farthest, glows = (depth_range(node) or (0.0, 0.0))[1], list[Primitive]()
    for one in node.primitives:
        if isinstance(one, Polylines):
            behind = np.add(one.points, (0.0, 0.0, 2 * (width + one.width)))
            glows.append(Polylines(behind, one.sizes, ink(len(behind)), one.width + width))
        elif isinstance(one, Balls):
            behind = one.centers + np.outer(2 * one.radii + width, (0.0, 0.0, 1.0))
            glows.append(Balls(behind, one.radii + width / 2, ink(len(behind)), shaded=False))
        elif len(ends := outline(one).reshape(-1, 2)):
            behind = np.column_stack([ends, np.full(len(ends), farthest + 2 * width)])
            glows.append(Polylines(behind, np.full(len(ends) // 2, 2), ink(len(ends)), width))
    yield DepthNode(tuple(glows))


def _marks_of_part(root: SceneNode, part: ObjectPart, unit: float) -> Iterator[SceneNode]:
    cells = dict(_cells(root))
    for found in occurrences(root, part):
        if found and (cell := cells.get(id(found[0].leaf))):  # it would cover a band behind its text
            yield from _marks(cell, unit)
            continue
        yield from (mark for one in found if one.leaf.name == "arrow" for mark in _marks(one.leaf, unit))
        texts = [one for one in found if isinstance(one.leaf, TextNode)]
        if len(texts) > 1:
            yield _band_over(texts)
        elif texts and isinstance(drawn := texts[0].node, TextNode):
            yield from _bands(drawn, drawn.drawn)


def _cells(node: SceneNode) -> Iterator[tuple[int, SceneNode]]:
    """The box, bar or disc of an array or a network, by the id of itself and of the text on it."""
    if isinstance(node, GroupNode):
        for child in node.children:
            if node.children[0].name == "cell":
                yield id(child), node.children[0]
            else:
                yield from _cells(child)


def _band_over(texts: Sequence[Selected]) -> SceneNode:
    """One band for the cells of a row, in the coordinates of the first."""
    first = texts[0].leaf
    assert isinstance(first, TextNode)
    box = enclosing(text.outline.bounds(first.transform.inverse()) for text in texts)
    return _band(first, box or (0.0, 0.0, 0.0, 0.0))


def _bands(node: TextNode, clusters: Sequence[int]) -> Iterator[SceneNode]:
    boxes, cap, runs = node.block.cluster_boxes, node.block.cap_height, list[Box]()
    for box in (boxes[index] for index in clusters):
        if runs and _gap(runs[-1], box, 1) < _LINE_GAP * cap and _gap(runs[-1], box, 0) < _WORD_GAP * cap:
            runs[-1] = union(runs[-1], box)
        else:
            runs.append(box)
    return (_band(node, box) for box in runs)


def _gap(one: Box, other: Box, axis: int) -> float:
    return max(one[axis] - other[axis + 2], other[axis] - one[axis + 2])


def _band(node: TextNode, box: Box) -> SceneNode:
    cap, (left, top, right, bottom) = node.block.cap_height, box
    width, height = (
        right - left + 2 * _PADDING * cap,
        max(bottom - top, _LEAST_HEIGHT * cap) + 2 * _PADDING * cap,
    )
    transform = node.transform.after(Affine(dx=(left + right) / 2, dy=(top + bottom) / 2))
    corner = _CORNER * cap
    return PathNode(
        rounded_rect(width, height, corner, corner, 0.02 / max(transform.zoom, 1e-9)), _INK, None, transform
    )
