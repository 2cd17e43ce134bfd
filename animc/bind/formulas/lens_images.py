"""`lens.image(P)`: the thin lens equation."""

from __future__ import annotations

from typing import Any

from animc.bind.formulas.constructions import operands_of
from animc.bind.formulas.references import Reference
from animc.expr.derivatives import tagged
from animc.expr.graph import Node
from animc.expr.parser import Expr
from animc.expr.values import Point, WrongKind, as_point, rotated
from animc.schema.optics.keys import LensSpec

_NEAREST = 1e-9  # focal lengths from the focal plane; so an image is never quite at infinity


def bind_image(binder: Any, member: Expr, *arguments: Expr) -> Point:
    """In the coordinates of the lens's `at`."""
    lens, graph = binder.value_or_namespace(member.parts[0]), binder.graph
    if not (isinstance(lens, Reference) and isinstance(lens.entity.spec, LensSpec)):
        raise WrongKind('only a "lens" has image(...)', "for a mirror or a shape of glass, cross two rays")
    if len(arguments) != 1:
        raise WrongKind("image takes one point", f"write {lens.name}.image([x, y])")
    point = as_point(operands_of(binder, *arguments, beside=lens.entity)[0].figure)  # type: ignore[arg-type]
    keys = (LensSpec.at, LensSpec.rotation, LensSpec.scale, LensSpec.focal_length)
    with binder.binding.resolver.noting_units() as units:
        found: Any = [lens.member(key, binder.site) for key in keys]
        units.clear()
    at, angle, scale, focus = found
    x, y = rotated((point[0] - at[0], point[1] - at[1]), -angle)
    focus *= abs(scale[0])
    way = _way_of_light(binder.binding.image_ways, point, angle, x)
    # With the object at u, the image is at v = u·f/(u - f), and magnified by -v/u.
    beyond, least = -way * x - focus, abs(focus) * _NEAREST
    factor = -focus / (abs(beyond) <= least).select(least, beyond)
    across, up = rotated((x * factor, y * factor), angle)
    tag = graph.slot("image", varies=False)
    binder.binding.image_ways[tag] = rotated((way, graph.number(0)), angle)
    return tagged(at[0] + across, tag), tagged(at[1] + up, tag)


def _way_of_light(ways: dict[Any, Point], point: Point, angle: Node, x: Node) -> Node:
    """1 along the lens's axis, or -1. A point shines towards the lens, but the light of an image goes on."""
    tags = [slot for node in point for slot in node.reads if slot in ways]
    along = rotated(ways[max(tags, key=lambda slot: slot.index)], -angle)[0] if tags else -x
    return (along < 0).select(-1, 1)
