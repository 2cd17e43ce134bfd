"""Morphs any node into any other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from animc.effects.morph.blending import blended_affine, blended_box, lerp, ramp, rotation, smoothstep
from animc.effects.morph.gliding import faded, glided
from animc.effects.morph.lines import paired_lines
from animc.effects.morph.reading import tokens_of
from animc.effects.morph.shapes import MOST_CONTOURS, can_morph, morphed_shape
from animc.effects.morph.text import morphed_text
from animc.geometry.path import Affine, Box, Path
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import (
    CODE_LINE,
    GroupNode,
    ImageNode,
    InstancesNode,
    PathNode,
    SceneNode,
    TextNode,
)
from animc.scenegraph.paints import rgba

_COPY_SHOWN_BY = 0.12  # the share by which a copy has faded in over its original
_CLEAR_OF_SOURCE = 0.4
_MOST_INSTANCES = 64  # more copies than this glide as one picture

_Pair = tuple[int | None, int | None]


def morphed(before: SceneNode, after: SceneNode, share: float, keep_source: bool = False) -> list[SceneNode]:
    """What is drawn at `share` of the way, which is already eased and may overshoot.

    With `keep_source` the caller goes on drawing `before`: copies of what both have travel from it, and the
    rest of `after` fades in.
    """
    if share == 1:
        return [after]
    if share == 0 and not keep_source:
        return [before]
    # Copies are pale while they still lie over their source.
    shown = smoothstep(share / _CLEAR_OF_SOURCE) if keep_source else 1.0
    nodes = _between(before, after, share, keep_source) if shown else []
    return faded(GroupNode(tuple(nodes), name=after.name, item=after.item), shown)


def _between(a: SceneNode, b: SceneNode, share: float, keep_source: bool) -> list[SceneNode]:
    if a is b:
        return [b]
    a, b = _unwrapped(_expanded(a)), _unwrapped(_expanded(b))
    if _turns_into_shapes(a, b) or _turns_into_shapes(b, a):
        one, other = _as_shapes(a, b), _as_shapes(b, a)
        halos = [node.halo if isinstance(node, TextNode) else None for node in (a, b)]
        behind = (
            _between(_only_pen(one, halos[0]), _only_pen(other, halos[1]), share, keep_source)
            if any(halos)
            else []
        )
        return behind + _between(one, other, share, keep_source)
    if isinstance(a, GroupNode) or isinstance(b, GroupNode):
        return [_groups(_as_group(a), _as_group(b), share, keep_source)]
    if isinstance(a, TextNode) and isinstance(b, TextNode):
        return [morphed_text(a, b, share, keep_source)]
    if isinstance(a, PathNode) and isinstance(b, PathNode) and can_morph(a.path) and can_morph(b.path):
        return [morphed_shape(a, b, share)]
    if isinstance(a, ImageNode) and isinstance(b, ImageNode) and a.bitmap is b.bitmap:
        width, height = a.bitmap.size
        middle = Affine(dx=width / 2, dy=height / 2)
        transform = blended_affine(a.transform.after(middle), b.transform.after(middle), share)
        opacity = lerp(a.opacity, b.opacity, ramp(share))
        return [replace(b, transform=transform.after(middle.inverse()), opacity=opacity)]
    start, end = _box(a), _box(b)
    leaving = faded(glided(a, start, end, share), 1 - smoothstep(ramp(share, 0.25, 1.0)))
    return leaving + faded(glided(b, end, start, 1 - share), smoothstep(ramp(share, 0.0, 0.75)))


def _box(node: SceneNode) -> Box | None:
    """A part of a text has the bounds of the whole, so it goes by its ink."""
    return node.ink_bounds() if any(text.only for text in _texts(node)) else node.bounds()


def _unwrapped(node: SceneNode) -> SceneNode:
    """A group of one node is that node."""
    while isinstance(node, GroupNode) and len(node.children) == 1 and not node.clip:
        if (child := node.children[0]).decoration:
            break
        node = child if node.opacity == 1 else replace(child, opacity=child.opacity * node.opacity)
    return node


def _as_group(node: SceneNode) -> GroupNode:
    return node if isinstance(node, GroupNode) else GroupNode((node,))


def _shapes_in(node: SceneNode) -> list[SceneNode]:
    return [
        one
        for one in _as_group(node).children
        if isinstance(one, PathNode | GroupNode) and not one.decoration
    ]


def _turns_into_shapes(node: SceneNode, partner: SceneNode) -> bool:
    if not isinstance(node, TextNode) or any(_texts(partner)) or not _shapes_in(partner):
        return False
    return 0 < len(node.drawn) <= MOST_CONTOURS and node.block.pictures.isdisjoint(node.drawn)


def _only_pen(node: SceneNode, pen: Pen | None) -> SceneNode:
    """Its outlines with this pen and no other paint."""
    if isinstance(node, PathNode):
        return replace(node, fill=None, pen=pen)
    children = tuple(_only_pen(child, pen) for child in node.children) if isinstance(node, GroupNode) else ()
    return GroupNode(children, name=node.name, opacity=node.opacity, decoration=node.decoration)


def _as_shapes(node: SceneNode, partner: SceneNode) -> SceneNode:
    """A text as outlines, with a stretch of it for each of the shapes that it turns into."""
    if not isinstance(node, TextNode):
        return node
    count, boxes = min(len(_shapes_in(partner)), len(node.drawn)), node.block.cluster_boxes
    clusters = sorted(node.drawn, key=lambda cluster: boxes[cluster][0]) if count > 1 else list(node.drawn)
    parts = [
        replace(node, only=tuple(clusters[n * len(clusters) // count : (n + 1) * len(clusters) // count]))
        for n in range(count)
    ]
    paths = [
        PathNode(path, fill, None, node.transform) for part in parts for path, fill in part.filled_paths()
    ]
    paths = paths or [PathNode(node.path, None, None, node.transform)]  # it is only a halo
    return _unwrapped(GroupNode(tuple(paths), name=node.name, opacity=node.opacity))


def _expanded(node: SceneNode) -> SceneNode:
    """A few copies of shapes as a group of paths, so that each can morph."""
    inner = _unwrapped(node)
    if not isinstance(inner, InstancesNode):
        return node
    rows = inner.instances
    if len(rows.x) > _MOST_INSTANCES or rows.groups or rows.snapped:
        return node
    paths = []
    for n, number in enumerate(rows.prototype.tolist()):
        prototype = rows.prototypes[number]
        if not isinstance(prototype.shape, Path):
            return node
        x, y, size, angle, width, opacity = (
            column.item(n)
            for column in (rows.x, rows.y, rows.size, rows.angle, rows.stroke_width, rows.opacity)
        )
        fill, stroke = (rgba(colors[n].tolist()) for colors in (rows.fill, rows.stroke))
        pen = Pen(stroke, width, prototype.pen_style) if stroke[3] and width else None
        transform = Affine(size, 0, 0, size, x, y).after(rotation(angle))
        paths.append(PathNode(prototype.shape, fill if fill[3] else None, pen, transform, opacity=opacity))
    return GroupNode(tuple(paths), name=inner.name, opacity=inner.opacity)


def _groups(a: GroupNode, b: GroupNode, share: float, keep_source: bool) -> SceneNode:
    pairs = _paired_children(a.children, b.children)
    lonely = any(None in pair for pair in pairs)
    start, end = (_box(a), _box(b)) if lonely else (None, None)
    layers: list[tuple[_Pair, list[SceneNode]]] = []
    seen_before, seen_after = set[int](), set[int]()
    for i, j in pairs:
        nodes: list[SceneNode] = []
        if i is not None and j is not None:
            # Where one splits into several, the further copies must not add to its ink at first.
            shown = ramp(share, 0.0, _COPY_SHOWN_BY) if i in seen_before else 1.0
            shown *= ramp(1 - share, 0.0, _COPY_SHOWN_BY) if j in seen_after else 1.0
            seen_before.add(i)
            seen_after.add(j)
            between = _between(a.children[i], b.children[j], share, keep_source)
            nodes = [node for one in between for node in faded(one, shown)]
        elif j is not None:
            nodes = faded(glided(b.children[j], end, start, 1 - share), smoothstep(ramp(share, 0.5, 1.0)))
        elif i is not None and not keep_source:
            nodes = faded(glided(a.children[i], start, end, share), 1 - smoothstep(ramp(share, 0.0, 0.5)))
        layers.append(((i, j), nodes))
    side = int(share >= 0.5)  # what has no place in the order of this side is invisible by now
    layers.sort(key=lambda layer: layer[0][side] or 0)
    clip = None
    if (a.clip or b.clip) and (one := a.clip or a.ink_bounds()) and (other := b.clip or b.ink_bounds()):
        clip = blended_box(one, other, share)
    children = tuple(node for _, nodes in layers for node in nodes)
    opacity = lerp(a.opacity, b.opacity, ramp(share))
    return GroupNode(children, clip, name=b.name, opacity=opacity, decoration=a.decoration and b.decoration)


def _paired_children(a: Sequence[SceneNode], b: Sequence[SceneNode]) -> list[_Pair]:
    """Like goes with like, in drawing order. Places play no part, as they may change in every frame."""
    ones, others = _by_role(a), _by_role(b)
    if not ones.keys() & others.keys() & {"text", "shape"}:  # then text and shapes turn into each other
        for roles in ones, others:
            if "shape" not in roles and "text" in roles:
                roles["shape"] = roles.pop("text")
    pairs: list[_Pair] = []
    for role, left in ones.items():
        if not (right := others.get(role)):
            continue
        if role == "shape":
            count = max(len(left), len(right))
            pairs += [(left[n * len(left) // count], right[n * len(right) // count]) for n in range(count)]
        else:
            found = _paired_texts([a[i] for i in left], [b[j] for j in right])
            pairs += [(left[i], right[j]) for i, j in found]
    left_over = (
        sorted({*range(len(a))} - {i for i, _ in pairs}),
        sorted({*range(len(b))} - {j for _, j in pairs}),
    )
    return [*pairs, *((i, None) for i in left_over[0]), *((None, j) for j in left_over[1])]


def _by_role(nodes: Sequence[SceneNode]) -> dict[str, list[int]]:
    roles: dict[str, list[int]] = {}
    for n, node in enumerate(nodes):
        if isinstance(node, TextNode) and node.only == ():  # such as a line that is scrolled out of view
            continue
        role = f"decoration {node.name}" if node.decoration else "text" if any(_texts(node)) else "shape"
        roles.setdefault(role, []).append(n)
    return roles


def _texts(node: SceneNode) -> Iterator[TextNode]:
    if isinstance(node, TextNode):
        yield node
    elif isinstance(node, GroupNode):
        for child in node.children:
            if not child.decoration:
                yield from _texts(child)


def _paired_texts(a: Sequence[SceneNode], b: Sequence[SceneNode]) -> Iterator[tuple[int, int]]:
    """Those that say the same, and between them the others in order."""
    ones, others = (
        [
            tuple(token.key for text in _texts(node) for token in tokens_of(text.block).tokens)
            for node in nodes
        ]
        for nodes in (a, b)
    )
    if all(node.name == CODE_LINE for node in (*a, *b)):
        yield from paired_lines(tuple(ones), tuple(others))
        return
    for _, i, i_end, j, j_end in SequenceMatcher(None, ones, others, autojunk=False).get_opcodes():
        yield from zip(range(i, i_end), range(j, j_end), strict=False)
