"""Turns the scene tree into the items of a display list. Nothing else makes them from nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from animc.diagnostics import Span
from animc.scenegraph.depth import DepthGroup, Primitive
from animc.scenegraph.display_list import Accumulation, Gradient, Group, Item, Shape, Sprite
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

Items = tuple[Item, ...]


def emit(node: SceneNode) -> Items:
    """The same node always gives the same items, so that the rasterizer can tell what has not changed."""
    attributes = vars(node)  # a node is frozen; this is how cached_property stores a result too
    if (items := attributes.get("_items")) is None:
        items = _EMITTERS[type(node)](node)
        items = attributes["_items"] = items if node.opacity >= 1 else _faded(items, node.opacity)
    return items


def _faded(items: Items, opacity: float) -> Items:
    """One item takes the opacity itself. Several need a layer, or they would show through each other."""
    if len(items) == 1 and isinstance(items[0].opacity, float):
        return (replace(items[0], opacity=items[0].opacity * opacity),)  # type: ignore[arg-type]
    return (Group(items, opacity),) if items else ()


def _path(node: PathNode) -> Items:
    return (Shape(node.output_path, node.fill, node.pen),)


def _text(node: TextNode) -> Items:
    halo = (Shape(node.path.transformed(node.transform), None, node.halo),) if node.halo else ()
    letters = (Shape(path.transformed(node.transform), fill) for path, fill in node.filled_paths())
    return (*halo, *letters, *_pictures(node))


def _pictures(node: TextNode) -> Iterator[Item]:
    """Emoji keep their colours, but are as transparent as the text."""
    for cluster in node.drawn if node.block.pictures else ():
        if cluster in node.block.pictures and (fill := node.fill_of(cluster)):
            from animc.scenegraph.pictures import layer_item

            layers = node.block.layers(cluster, node.transform.zoom)
            items = tuple(
                layer_item(path, paint, node.transform.after(to), fill) for path, paint, to in layers
            )
            opacity = 1.0 if isinstance(fill, Gradient) else fill[3]
            yield from items if opacity >= 1 else _faded(items, opacity)


def _group(node: GroupNode) -> Items:
    if node.accumulates:
        return (Accumulation(tuple(map(emit, node.children))),)
    children = node.children
    items = emit(children[0]) if len(children) == 1 else tuple(chain.from_iterable(map(emit, children)))
    if node.by_depth:
        items = _gathered(items, node.span)
    return (Group(items, 1.0, node.clip),) if node.clip and items else items


def _gathered(items: Items, span: Span | None) -> Items:
    """One item for all that has depth, and over it the rest."""
    found: list[tuple[Primitive, float]] = []
    flat = _without_depth(items, 1.0, found)
    if not found:
        return flat
    primitives, fades = zip(*found, strict=True)
    return (DepthGroup(primitives, fades=fades, span=span), *flat)


def _without_depth(items: Items, opacity: float, found: list[tuple[Primitive, float]]) -> Items:
    """Moves primitives to `found`, each with its opacity. What has a clip of its own is another stage."""
    flat: list[Item] = []
    for item in items:
        before = len(found)
        if isinstance(item, DepthGroup):
            fades = item.fades or (1.0,) * len(item.primitives)
            found += zip(item.primitives, (fade * item.opacity * opacity for fade in fades), strict=True)
        elif isinstance(item, Group) and item.clip is None:
            rest = _without_depth(item.items, opacity * item.opacity, found)
            flat += (item,) if len(found) == before else _faded(rest, item.opacity)
        elif isinstance(item, Accumulation):
            layers = tuple(_without_depth(layer, opacity * item.opacity, found) for layer in item.layers)
            if len(found) == before or any(layers):
                flat.append(item if len(found) == before else replace(item, layers=layers))
        else:
            flat.append(item)
    return tuple(flat)


_EMITTERS: dict[type[SceneNode], Callable[[Any], Items]] = {
    PathNode: _path,
    TextNode: _text,
    ImageNode: lambda node: (Sprite(node.bitmap, node.transform),),
    InstancesNode: lambda node: (node.instances,),
    TrailNode: lambda node: (node.stroke,),
    DepthNode: lambda node: (DepthGroup(node.primitives),),
    GroupNode: _group,
}
