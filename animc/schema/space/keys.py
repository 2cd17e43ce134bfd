"""What the object types of a view with `z` share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from animc.expr.graph import Node
from animc.expr.values import Vector
from animc.schema.dynamics import EdgesSpec
from animc.schema.keys import AnyKey, Values
from animc.schema.objects import BESIDE_KEYS, CONTACT_KEYS, LayoutKeys, ObjectSpec
from animc.schema.spec import Problem, Spec

_MEETING = (ObjectSpec.collide, *CONTACT_KEYS, ObjectSpec.inertia)


class SpaceExtent(NamedTuple):
    """Something that an automatic view must show: a ball about a point in the object's own coordinates."""

    point: Vector
    radius: Node | None = None  # in units of x
    # For each sample name that the point reads, the range to survey. None is the view's own, for x or y.
    ranges: Mapping[str, tuple[Node, Node] | None] = {}


class InSpace(ObjectSpec):
    """The first base of a type that has depth, as in `class SpaceLineSpec(InSpace, LineSpec)`.

    Its keys of the kinds POINT and POINTS have three numbers, as have sizes that are `in_depth`. Its builder
    finds its maps in `context.transform.placement`. objects/registry.py says which types exist in space.
    """

    faces_viewer = False

    def space_extents(self, values: Values, samples: Mapping[str, Node]) -> list[SpaceExtent]:
        """`samples` has a node for each of its sample names. By default, its `corners` or its origin."""
        zero = values[ObjectSpec.rotation].graph.number(0)
        corners: list[Vector] = [*self.corners(values)] or [(zero, zero, zero)]
        return [SpaceExtent(point) for point in corners]


def is_written(spec: Spec, key: AnyKey) -> bool:
    """Other than as `false`."""
    return spec.has(key) and spec.given.get(key) is not False


def problems_in_space(spec: ObjectSpec) -> Iterator[Problem]:
    """The keys of any object that a view with z has no use for."""
    for key in (key for key in _MEETING if is_written(spec, key)):
        hint = 'bodies and forces work there; for a bounce, write "edges: bounce" or an event'
        yield Problem(key, f'nothing collides in a view with "z", so "{key}" does not work there', hint)
    for side in ("left", "right") if isinstance(spec.edges, EdgesSpec) else ():
        if spec.edges.has(EdgesSpec.keys[side]):  # type: ignore[union-attr]
            hint = 'name "bottom" and "top", which are along z, or write one word for all six sides'
            yield Problem(ObjectSpec.edges, f'a space has no "{side}", as that depends on the camera', hint)
    for key in filter(spec.has, BESIDE_KEYS):
        if spec.is_group or not spec.faces_viewer:
            yield Problem(
                key, f'in a view with "z", "{key}" places only text and images', 'place it with "at"'
            )
        elif spec.has(ObjectSpec.trail):
            yield Problem(
                ObjectSpec.trail, f'what "{key}" places has no way through space', 'place it with "at"'
            )
    if spec.is_group and spec.has(LayoutKeys.layout) and not spec.has(LayoutKeys.area):
        hint = 'pin it to the screen, as in "area: top_left"'
        yield Problem(
            LayoutKeys.layout, 'a row or a column is flat, so a view with "z" has no place for it', hint
        )
    if spec.is_group and spec.keys[ObjectSpec.axis] is not ObjectSpec.axis:
        message = 'in a view with "z", every group has an "axis", so no param can have that name'
        yield Problem(None, message, "rename it")
    if spec.faces_viewer and not spec.is_group and spec.has(ObjectSpec.axis):
        hint = 'remove it; "rotation" turns it on the screen'
        yield Problem(ObjectSpec.axis, 'this always faces the viewer, so it has no "axis"', hint)
