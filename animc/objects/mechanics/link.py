"""What rods and ropes share: a line between two ends, which passes behind the bodies that it holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from animc.bind.entity import Entity
from animc.bind.formulas.references import Reference
from animc.bind.mechanics.outlines import placement
from animc.bind.mechanics.targets import named_object
from animc.bind.outline_formulas import center, origin
from animc.expr.signal import Signal
from animc.expr.values import Value, WrongKind, map_nodes
from animc.frame.builder import BuildContext, Builder
from animc.geometry import outlines
from animc.geometry.clipping import bounds
from animc.geometry.measure import leading_part
from animc.geometry.path import Affine, Path
from animc.objects.mechanics.pins import PIN_RADIUS, pin
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.keys import NumberKey, ValueKey
from animc.schema.mechanics.apparatus import FIRST_END, SECOND_END, LinkSpec, RopeSpec
from animc.schema.mechanics.ends import EndSpec
from animc.schema.objects import ObjectSpec

L = TypeVar("L", bound=LinkSpec)

_JOINED = NumberKey.named("joined")  # 0 once an end or a pulley is removed
# For an end at the `at` of a shape: the map from the shape's middle, and the numbers of its outline.
_COVERS = ValueKey.named("first cover"), ValueKey.named("second cover")
_FLATNESS = 0.1  # output px


class LinkBuilder(Builder[L]):
    """An end that no shape covers gets a pin."""

    _kinds: dict[str, str]  # of the outline of each cover

    def course(self, context: BuildContext) -> np.ndarray:
        """Its points from end to end, in the coordinates around it."""
        return np.array([context.props[FIRST_END], context.props[SECOND_END]])

    def drawn_values(self) -> dict[str, Value]:
        values, joined, self._kinds = super().drawn_values(), self.entity.graph.number(1), {}
        for key, end in zip(_COVERS, self.spec.between, strict=True):
            if found := self._named(end.body if isinstance(end, EndSpec) else end):
                joined &= found.present()
                if not (isinstance(end, EndSpec) and end.has(EndSpec.at)):
                    values |= self._cover(key, found)
        for pulley in filter(None, map(self._named, self.spec.get(RopeSpec.over))):
            joined &= pulley.present()
        return values | {_JOINED: joined}

    def _named(self, signal: Signal | None) -> Reference | None:
        return named_object(self.entity, signal, "between")

    def _cover(self, key: str, found: Reference) -> dict[str, Value]:
        shape = _middle_shape(found.entity)
        try:
            outline = shape.spec.collision_outline(shape.values)
        except WrongKind:  # a polygon whose corners vary in number
            return {}
        if outline is None or outline.kind not in ("disc", "box", "polygon"):
            return {}
        self._kinds[key], affine, (left, top) = outline.kind, placement(shape), origin(self.entity)
        *linear, x, y = map(found.selected, (*affine[:4], *affine.point(*center(shape))))
        return {key: ((*linear, x - left, y - top), map_nodes(found.selected, outline.numbers))}

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return (
            (PathNode(self._seen(context, self._pixels(context))),) if context.props.get(_JOINED, 1) else ()
        )

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        points = self._pixels(context)
        pen = context.pen(context.paint_over(ObjectSpec.stroke, points))
        if not (pen and context.props[_JOINED] and np.abs(points).max() < 1e100):
            return ()
        path = leading_part(self._seen(context, points), context.reveal)
        nodes: list[SceneNode] = (
            [PathNode(path, None, replace(pen, style="sharp"))] if len(path.points) else []
        )
        radius = max(PIN_RADIUS * self.theme.unit * context.transform.zoom, pen.width)
        for key, end, reached in zip(_COVERS, points[[0, -1]].tolist(), (0, 1), strict=True):
            if key not in self._kinds and context.reveal >= reached:
                nodes.append(replace(pin(end, radius, pen.paint, self.palette.paper), decoration=True))
        return nodes

    def _pixels(self, context: BuildContext) -> np.ndarray:
        return context.transform.affine.points(self.course(context))

    def _seen(self, context: BuildContext, points: np.ndarray) -> Path:
        """What the shapes at its ends leave of it, so that it looks the same before or after them."""
        lines = [points]
        for key in _COVERS:
            if key in context.props:
                ring = _ring(context, self._kinds[key], *context.props[key])
                lines = [part for line in lines for part in _outside(line, ring)]
        return Path.joined([Path.polyline(line) for line in lines])


def _middle_shape(body: Entity) -> Entity:
    """Of a group, the first of its shapes that lies at its own `at`."""
    for child in body.children if body.spec.is_group else ():
        is_centred = all(part.constant == 0 for part in child.values[ObjectSpec.at])
        if is_centred and not child.own_copies and (child.spec.is_group or child.spec.has_inside):
            return _middle_shape(child)
    return body


def _ring(context: BuildContext, kind: str, placed: Any, numbers: Any) -> np.ndarray:
    """A cover's outline in output px."""
    affine = context.transform.affine.after(Affine(*placed))
    if kind == "disc":  # it keeps its proportions
        affine = Affine(*context.transform.rigid.after(Affine(*placed))[:4], affine.dx, affine.dy)
    tolerance = _FLATNESS / max(affine.zoom, 1e-300)
    if kind == "disc":
        return affine.points(outlines.ellipse(numbers[0], numbers[0], tolerance).points)
    if kind == "box":
        width, height, corner = numbers
        corner = min(corner, abs(width) / 2, abs(height) / 2)
        return affine.points(outlines.rounded_rect(width, height, corner, corner, tolerance).points)
    return affine.points(np.reshape(numbers, (-1, 2)))


def _outside(line: np.ndarray, ring: np.ndarray) -> Iterator[np.ndarray]:
    """The stretches of a polyline that are outside a polygon."""
    left, top, right, bottom = bounds(ring)
    # Coming in from a point outside, each crossing of the outline switches between shown and hidden.
    way = np.vstack([(2 * left - right - 1, top - 0.37 * (bottom - top)), line])
    (dx, dy), (ex, ey) = (
        np.diff(way, axis=0).T[..., None],
        (np.roll(ring, -1, axis=0) - ring).T,
    )
    x, y = np.moveaxis(ring - way[:-1, None], -1, 0)
    is_left = x * dy - y * dx > 0
    with np.errstate(all="ignore"):
        shares = (x * ey - y * ex) / (dx * ey - dy * ex)
    segment, edge = ((is_left != np.roll(is_left, -1, axis=1)) & (shares >= 0) & (shares < 1)).nonzero()
    cuts = [0.0, *sorted((segment + shares[segment, edge]).tolist()), float(len(line))]

    def at(place: float) -> np.ndarray:
        before = min(int(place), len(line) - 1)
        return way[before] + (way[before + 1] - way[before]) * (place - before)

    for start, end in zip(cuts[::2], cuts[1::2], strict=False):
        if end > (start := max(start, 1.0)):
            yield np.vstack([at(start), way[int(start) + 1 : int(np.ceil(end))], at(end)])
