"""Instancing: draws many copies as one node of arrays, with no work in Python for each of them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.effects.instance_keys import Appearance, InstanceKeys, NotInstanceable, glow_keys, instance_keys
from animc.evaluate.properties import of_rows
from animc.expr.state import TIME, Numbers
from animc.frame.builder import Builder
from animc.frame.context import FrameContext
from animc.frame.cutting import RIM, is_plotted_point
from animc.frame.instanced_builder import InstancedBuilder
from animc.geometry.clipping import grown
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Instances, Prototype
from animc.scenegraph.paints import GradientValue
from animc.scenegraph.transform import Transform
from animc.schema.keys import ArrayProperties
from animc.schema.objects import MATRIX, ObjectSpec

_CLEAR = (0.0, 0.0, 0.0, 0.0)
_UNIT_LINE = Prototype(Path.polyline(np.array([(0.0, 0.0), (1.0, 0.0)])), "round")


class _Placement(NamedTuple):
    """Coordinates that are only moved, turned, evenly scaled and perhaps mirrored: one set for each copy."""

    x: Numbers
    y: Numbers
    angle: Numbers
    size: Numbers
    zoom: Numbers
    opacity: Numbers
    order: tuple[Numbers, ...]  # its row in each level of copies and its place in each group, outermost first


class _ShapeCopies(NamedTuple):
    """The copies of one shape."""

    prototypes: list[Prototype]
    order: tuple[Numbers, ...]
    columns: tuple[Numbers, ...]  # prototype, x, y, size, angle, opacity, stroke width, fill (4), stroke (4)


def instances_of(
    frame: FrameContext,
    builders: Mapping[Entity, Builder],
    entity: Entity,
    transform: Transform,
    rows: slice,
    snapped: bool,
) -> Instances | None:
    """The copies in those rows, or None if they must be drawn one by one."""
    opacity = np.broadcast_to(of_rows(frame.pose(entity).opacity, rows), rows.stop - rows.start)
    inside = list(entity.subtree())[1:]
    several = sum(not one.spec.is_group for one in inside) > 1 or any(one.own_copies for one in inside)
    grouped = several and bool(((opacity > 0) & (opacity < 1)).any())  # a group fades as a whole
    try:
        parts = list(_Collector(frame, builders, transform, snapped, grouped).copies(entity, rows, None))
    except NotInstanceable:
        return None
    ends = np.cumsum([0, *(len(part.order[0]) for part in parts)]).tolist()
    table = np.empty((15, ends[-1]))
    order = np.zeros((max((len(part.order) for part in parts), default=1), ends[-1]), np.intp)
    prototypes: list[Prototype] = []
    for part, start, stop in zip(parts, ends, ends[1:], strict=False):
        for column, value in (*zip(table, part.columns, strict=True), *zip(order, part.order, strict=False)):
            column[start:stop] = value
        table[0, start:stop] += len(prototypes)
        prototypes += part.prototypes
    shown = ((table[5] > 0) & (table[3] > 0)).nonzero()[0]
    if len(parts) > 1:
        shown = shown[np.lexsort(order[::-1, shown])]
    if len(parts) > 1 or len(shown) < ends[-1]:
        table = table.take(shown, axis=1)
    prototype, x, y, size, angle, own_opacity, width = table[:7]
    fill, stroke = (np.clip(channels.T, 0, (255, 255, 255, 1)) for channels in (table[7:11], table[11:]))
    copy = order[0, shown]
    groups = (copy, opacity) if grouped and (copy[1:] == copy[:-1]).any() else None
    if grouped and not groups:  # each copy shows only one of its parts
        own_opacity = own_opacity * opacity[copy]
    columns = x, y, size, angle, own_opacity, fill, stroke, width
    return Instances(tuple(prototypes), prototype.astype(np.intp), *columns, snapped, groups)


class _Collector:
    """Walks a copied object, and gathers the copies of each shape in it as columns."""

    def __init__(
        self,
        frame: FrameContext,
        builders: Mapping[Entity, Builder],
        transform: Transform,
        snapped: bool,
        grouped: bool,
    ) -> None:
        self._frame, self._transform, self._snapped, self._grouped = frame, transform, snapped, grouped
        self._builders = builders
        rigid, affine = transform.rigid, transform.affine
        self._mirror = math.copysign(1, rigid.xx * rigid.yy - rigid.xy * rigid.yx)
        self._stretched = not _is_even(affine, self._mirror)
        if transform.reveal < 1 or not _is_even(rigid, self._mirror) or (self._stretched and rigid.xy):
            raise NotInstanceable
        self._stretch = affine.yy / rigid.yy if self._stretched else 1.0  # of y, for what is not rigid

    def copies(self, entity: Entity, rows: slice, outer: _Placement | None) -> Iterator[_ShapeCopies]:
        pose = self._frame.pose(entity)
        if not pose.props or rows.start == rows.stop:
            return
        props, opacity = of_rows(pose.props, rows), of_rows(pose.opacity, rows)
        if outer is None and self._grouped:
            opacity = (opacity > 0) * 1.0
        placement = self._placement(entity, props, outer, opacity, rows.stop - rows.start)
        if entity.spec.merges or MATRIX in props or (entity.spec.is_point and self._transform.undistorted):
            raise NotInstanceable
        if not entity.spec.is_group:
            yield self._copies_of_shape(entity, props, placement)
            return
        parts: list[_ShapeCopies] = []
        for place, child in enumerate(self._frame.children(entity)):
            if self._frame.has_trail(child):
                raise NotInstanceable
            parts += self.copies(
                child, *self._entered(child, rows, placement._replace(order=(*placement.order, place)))
            )
        several = len(parts) > 1 or any(inner.own_copies for inner in list(entity.subtree())[1:])
        if several and np.any((opacity > 0) & (opacity < 1)):
            raise NotInstanceable
        yield from parts

    def _entered(self, child: Entity, rows: slice, placement: _Placement) -> tuple[slice, _Placement]:
        """A child's rows, and the placement that each of them is in."""
        if child.own_copies is None:
            return rows, placement
        parents = self._frame.state[child.own_copies.roster.index].parent
        inner = slice(*parents.searchsorted((rows.start, rows.stop)).tolist())
        placement = _Placement(*of_rows(tuple(placement), parents[inner] - rows.start))
        return inner, placement._replace(order=(*placement.order, np.arange(inner.start, inner.stop)))

    def _placement(
        self, entity: Entity, props: ArrayProperties, outer: _Placement | None, opacity: Numbers, count: int
    ) -> _Placement:
        (x, y), (across, down), transform = props[ObjectSpec.at], props[ObjectSpec.scale], self._transform
        warps = entity.spec.is_group and np.any((across != down) | (across < 0))
        shears = self._stretched and not entity.spec.keeps_proportions and np.any(props[ObjectSpec.rotation])
        if warps or shears or ObjectSpec.dash in props or np.any(props[ObjectSpec.reveal] < 1):
            raise NotInstanceable
        if outer is None:
            angle = portable_math.atan2(transform.rigid.yx, transform.rigid.xx)
            size = portable_math.hypot(transform.rigid.xx, transform.rigid.yx)
            outer = _Placement(
                *transform.affine.point(x, y), angle, size, transform.zoom, 1.0, (np.arange(count),)
            )
        else:
            outer = _moved(outer, x, y * self._mirror * self._stretch)
        return outer._replace(
            angle=outer.angle + self._mirror * props[ObjectSpec.rotation],
            size=outer.size * np.maximum(abs(across), abs(down)),
            zoom=outer.zoom * np.sqrt(abs(across * down)),
            opacity=outer.opacity * opacity,
        )

    def _copies_of_shape(self, entity: Entity, props: ArrayProperties, placement: _Placement) -> _ShapeCopies:
        builder = self._builders[entity]
        if not (isinstance(builder, InstancedBuilder) and builder.can_instance(props, self._stretched)):
            raise NotInstanceable
        if is_plotted_point(entity):
            (left, top, right, bottom), x, y = grown(self._transform.window, RIM), placement.x, placement.y
            within = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
            placement = placement._replace(opacity=placement.opacity * within)
        fill, stroke = props.get(ObjectSpec.fill, _CLEAR), props.get(ObjectSpec.stroke, _CLEAR)
        (across, down), radius = props[ObjectSpec.scale], builder.disc_radius(props)
        radial = radius is not None and isinstance(fill, GradientValue) and fill.radial
        glowing = radial and self._snapped and ObjectSpec.stroke not in props and np.all(across == down)
        if (isinstance(fill, GradientValue) and not glowing) or isinstance(stroke, GradientValue):
            raise NotInstanceable
        shown = np.broadcast_to((placement.opacity > 0) & (placement.zoom > 0), len(placement.order[0]))
        larger = np.maximum(np.maximum(abs(across), abs(down)), 1e-300)
        warp = (
            across / larger,
            down / larger * self._mirror * (1.0 if entity.spec.keeps_proportions else self._stretch),
        )
        if glowing:
            keys, fill = glow_keys(fill.colors, radius * placement.size, shown), _CLEAR
        elif ends := builder.segment(props):
            (x, y), (to_x, to_y) = ((end[0] * warp[0], end[1] * warp[1]) for end in ends)
            placement = _moved(placement, x, y)._replace(
                angle=placement.angle + portable_math.atan2(to_y - y, to_x - x)
            )
            length = np.maximum(portable_math.hypot(to_x - x, to_y - y) * placement.size, 1 / 64)
            keys = InstanceKeys([_UNIT_LINE], 0, np.where(shown, length, 0.0))
        else:
            played = self._frame.state[TIME] - props.get(ObjectSpec.start, 0.0) if builder.live else 0.0
            appearance = Appearance(shown, placement.size, warp, self._transform.directions, self._snapped)
            keys = instance_keys(builder, self._frame.memo, props, appearance, played)
        fill = fill if builder.filled else _CLEAR
        width = np.maximum(props[ObjectSpec.stroke_width], 0.0) * placement.zoom
        columns = (
            keys.prototype,
            placement.x,
            placement.y,
            keys.size,
            placement.angle,
            placement.opacity,
            width,
            *fill,
            *stroke,
        )
        return _ShapeCopies(keys.prototypes, placement.order, columns)


def _moved(placement: _Placement, x: Numbers, y: Numbers) -> _Placement:
    if not (np.any(x) or np.any(y)):
        return placement
    sin, cos = portable_math.sincos(placement.angle)
    x, y = x * placement.size, y * placement.size
    return placement._replace(x=placement.x + x * cos - y * sin, y=placement.y + x * sin + y * cos)


def _is_even(affine: Affine, mirror: float) -> bool:
    off = abs(affine.xx - mirror * affine.yy) + abs(affine.yx + mirror * affine.xy)
    return off <= 1e-9 * (abs(affine.xx) + abs(affine.yx))
