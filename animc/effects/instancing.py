"""Draws many copies as one display item, with no work in Python for each of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.effects.instance_keys import Appearance, InstanceKeys, NotInstanceable, glows, likeness
from animc.evaluate.properties import GradientValue, of_rows
from animc.expr.state import TIME, Numbers
from animc.geometry.path import Affine, Path
from animc.objects.shapes.shape import CirclePainter, ImagePainter, LinePainter, ShapePainter
from animc.scenegraph.display_list import Instances, Prototype
from animc.scenegraph.transform import Transform
from animc.schema.containers import GroupSpec

if TYPE_CHECKING:
    from animc.compose.composer import Moment

_MANY = 150  # copies; more are drawn from stamps
_CLEAR = (0.0, 0.0, 0.0, 0.0)
_UNIT_LINE = Prototype(Path.polyline(np.array([(0.0, 0.0), (1.0, 0.0)])), "round")


class _Frame(NamedTuple):
    """Coordinates that are only moved, turned, evenly scaled and perhaps mirrored: one set for each copy."""

    x: Numbers
    y: Numbers
    angle: Numbers
    size: Numbers
    zoom: Numbers
    opacity: Numbers
    order: tuple[Numbers, ...]  # its row in each level of copies and its place in each group, outermost first


class _Members(NamedTuple):
    """The copies of one shape."""

    figures: list[Prototype]
    order: tuple[Numbers, ...]
    columns: tuple[Numbers, ...]  # figure, x, y, size, angle, opacity, stroke width, fill (4), stroke (4)


def is_many(entity: Entity) -> bool:
    """Whether the scene may have very many of it. This must not depend on the frame."""
    expected = 1.0
    for outer in entity.outwards():
        if emit := outer.part("emit"):
            life = outer.binding.system.starts[outer.life].constant if outer.life else None
            rate = emit.values["rate"].constant if "rate" in emit.values else 0.0
            births = _MANY if rate is None else rate * (life or outer.root.values["duration"].data)
            expected *= (1 + births) * (emit.values["burst"].constant or _MANY)
        elif outer.own:
            expected *= outer.values["count"].constant or _MANY
    return expected > _MANY


def crowd_of(
    moment: Moment, entity: Entity, place: Transform, rows: slice, stamped: bool
) -> Instances | None:
    """The copies in those rows, or None if they must be drawn one by one."""
    opacity = np.broadcast_to(of_rows(moment.pose(entity).opacity, rows), rows.stop - rows.start)
    inside = list(entity.family())[1:]
    several = sum(not isinstance(one.spec, GroupSpec) for one in inside) > 1 or any(one.own for one in inside)
    bundled = several and bool(((opacity > 0) & (opacity < 1)).any())  # a group fades as a whole
    try:
        parts = list(_Gathering(moment, place, stamped, bundled).members(entity, rows, None))
    except NotInstanceable:
        return None
    ends = np.cumsum([0, *(len(part.order[0]) for part in parts)]).tolist()
    table = np.empty((15, ends[-1]))
    order = np.zeros((max((len(part.order) for part in parts), default=1), ends[-1]), np.intp)
    figures: list[Prototype] = []
    for part, start, stop in zip(parts, ends, ends[1:], strict=False):
        for column, value in (*zip(table, part.columns, strict=True), *zip(order, part.order, strict=False)):
            column[start:stop] = value
        table[0, start:stop] += len(figures)
        figures += part.figures
    shown = ((table[5] > 0) & (table[3] > 0)).nonzero()[0]
    if len(parts) > 1:
        shown = shown[np.lexsort(order[::-1, shown])]
    if len(parts) > 1 or len(shown) < ends[-1]:
        table = table.take(shown, axis=1)
    figure, x, y, size, angle, own_opacity, width = table[:7]
    fill, stroke = (np.clip(channels.T, 0, (255, 255, 255, 1)) for channels in (table[7:11], table[11:]))
    copy = order[0, shown]
    bundles = (copy, opacity) if bundled and (copy[1:] == copy[:-1]).any() else None
    if bundled and not bundles:  # each copy shows only one of its parts
        own_opacity = own_opacity * opacity[copy]
    columns = x, y, size, angle, own_opacity, fill, stroke, width
    return Instances(tuple(figures), figure.astype(np.intp), *columns, stamped, bundles)


class _Gathering:
    def __init__(self, moment: Moment, place: Transform, stamped: bool, bundled: bool) -> None:
        self._moment, self._place, self._stamped, self._bundled = moment, place, stamped, bundled
        rigid, affine = place.rigid, place.affine
        self._mirror = math.copysign(1, rigid.xx * rigid.yy - rigid.xy * rigid.yx)
        self._stretched = not _is_even(affine, self._mirror)
        if place.reveal < 1 or not _is_even(rigid, self._mirror) or (self._stretched and rigid.xy):
            raise NotInstanceable
        self._stretch = affine.yy / rigid.yy if self._stretched else 1.0  # of y, for what is not rigid

    def members(self, entity: Entity, rows: slice, outer: _Frame | None) -> Iterator[_Members]:
        pose = self._moment.pose(entity)
        if not pose.values or rows.start == rows.stop:
            return
        values, opacity = of_rows(pose.values, rows), of_rows(pose.opacity, rows)
        if outer is None and self._bundled:
            opacity = (opacity > 0) * 1.0
        frame = self._frame(entity, values, outer, opacity, rows.stop - rows.start)
        if not isinstance(entity.spec, GroupSpec):
            yield self._copies_of_shape(entity, values, frame)
            return
        parts: list[_Members] = []
        for place, child in enumerate(self._moment.children(entity)):
            if self._moment.trails(child):
                raise NotInstanceable
            parts += self.members(
                child, *self._entered(child, rows, frame._replace(order=(*frame.order, place)))
            )
        several = len(parts) > 1 or any(inner.own for inner in list(entity.family())[1:])
        if several and np.any((opacity > 0) & (opacity < 1)):
            raise NotInstanceable
        yield from parts

    def _entered(self, child: Entity, rows: slice, frame: _Frame) -> tuple[slice, _Frame]:
        """A child's rows, and the frame that each of them is in."""
        if child.own is None:
            return rows, frame
        parents = self._moment.state[child.own.roster.index].parent
        inner = slice(*parents.searchsorted((rows.start, rows.stop)).tolist())
        frame = _Frame(*of_rows(tuple(frame), parents[inner] - rows.start))
        return inner, frame._replace(order=(*frame.order, np.arange(inner.start, inner.stop)))

    def _frame(
        self, entity: Entity, values: dict[str, Any], outer: _Frame | None, opacity: Numbers, count: int
    ) -> _Frame:
        (x, y), (across, down), place = values["at"], values["scale"], self._place
        warps = isinstance(entity.spec, GroupSpec) and np.any((across != down) | (across < 0))
        shears = self._stretched and not entity.spec.rigid and np.any(values["rotation"])
        if warps or shears or "dash" in values or np.any(values["reveal"] < 1):
            raise NotInstanceable
        if outer is None:
            angle = portable_math.atan2(place.rigid.yx, place.rigid.xx)
            size = portable_math.hypot(place.rigid.xx, place.rigid.yx)
            outer = _Frame(*place.affine.point(x, y), angle, size, place.zoom, 1.0, (np.arange(count),))
        else:
            outer = _moved(outer, x, y * self._mirror * self._stretch)
        return outer._replace(
            angle=outer.angle + self._mirror * values["rotation"],
            size=outer.size * np.maximum(abs(across), abs(down)),
            zoom=outer.zoom * np.sqrt(abs(across * down)),
            opacity=outer.opacity * opacity,
        )

    def _copies_of_shape(self, entity: Entity, values: dict[str, Any], frame: _Frame) -> _Members:
        painter = self._moment.actor(entity).painter
        fill, stroke = values.get("fill", _CLEAR), values.get("stroke", _CLEAR)
        across, down = values["scale"]
        radial = isinstance(painter, CirclePainter) and isinstance(fill, GradientValue) and fill.radial
        glowing = radial and self._stamped and "stroke" not in values and np.all(across == down)
        graded = (isinstance(fill, GradientValue) and not glowing) or isinstance(stroke, GradientValue)
        framed = isinstance(painter, ImagePainter) and ("fill" in values or "stroke" in values)
        stretched_corners = self._stretched and np.any(values.get("corner", 0.0))
        if not isinstance(painter, ShapePainter | ImagePainter) or graded or framed or stretched_corners:
            raise NotInstanceable
        shown = np.broadcast_to((frame.opacity > 0) & (frame.zoom > 0), len(frame.order[0]))
        larger = np.maximum(np.maximum(abs(across), abs(down)), 1e-300)
        warp = across / larger, down / larger * self._mirror * (1.0 if entity.spec.rigid else self._stretch)
        if glowing:
            like, fill = glows(fill.colors, values["radius"] * frame.size, shown), _CLEAR
        elif isinstance(painter, LinePainter) and "points" not in values:
            (x, y), (to_x, to_y) = (
                (end[0] * warp[0], end[1] * warp[1]) for end in (values["from"], values["to"])
            )
            frame = _moved(frame, x, y)._replace(angle=frame.angle + portable_math.atan2(to_y - y, to_x - x))
            length = np.maximum(portable_math.hypot(to_x - x, to_y - y) * frame.size, 1 / 64)
            like = InstanceKeys([_UNIT_LINE], 0, np.where(shown, length, 0.0))
        else:
            played = self._moment.state[TIME] - values.get("start", 0.0) if painter.live else 0.0
            seen = Appearance(shown, frame.size, warp, self._place.directions, self._stamped)
            like = likeness(painter, values, seen, played)
        fill = _CLEAR if isinstance(painter, LinePainter) else fill
        width = np.maximum(values["stroke_width"], 0.0) * frame.zoom
        columns = like.figure, frame.x, frame.y, like.size, frame.angle, frame.opacity, width, *fill, *stroke
        return _Members(like.figures, frame.order, columns)


def _moved(frame: _Frame, x: Numbers, y: Numbers) -> _Frame:
    if not (np.any(x) or np.any(y)):
        return frame
    sin, cos = portable_math.sincos(frame.angle)
    x, y = x * frame.size, y * frame.size
    return frame._replace(x=frame.x + x * cos - y * sin, y=frame.y + x * sin + y * cos)


def _is_even(affine: Affine, mirror: float) -> bool:
    off = abs(affine.xx - mirror * affine.yy) + abs(affine.yx + mirror * affine.xy)
    return off <= 1e-9 * (abs(affine.xx) + abs(affine.yx))
