"""Draws many copies as one display item, with no work in Python for each of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.compose.figures import CirclePainter, ImagePainter, ShapePainter
from animc.compose.place import Place, tolerance
from animc.compose.readout import Shades, of_rows
from animc.display import Crowd, Figure
from animc.geometry.path import Affine
from animc.scene.containers import Group
from animc.signals.state import TIME, Numbers

if TYPE_CHECKING:
    from animc.compose.composer import Moment

_MANY = 150  # copies; more are drawn from stamps
_CLEAR = (0.0, 0.0, 0.0, 0.0)


class _Unlike(Exception):
    """The copies differ in a way that a crowd cannot show."""


class _Frame(NamedTuple):
    """Coordinates that are only moved, turned, evenly scaled and perhaps mirrored: one set for each copy."""

    x: Numbers
    y: Numbers
    angle: Numbers
    size: Numbers
    zoom: Numbers
    opacity: Numbers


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


def crowd_of(moment: Moment, entity: Entity, place: Place, rows: slice, stamped: bool) -> Crowd | None:
    """The copies in those rows, or None if they must be drawn one by one."""
    try:
        gathering = _Gathering(moment, place, rows)
        members = list(gathering.members(entity, None))
    except _Unlike:
        return None
    count = rows.stop - rows.start
    table = np.empty((14, count, len(members)))
    for kind, (_, columns) in enumerate(members):
        for column, value in zip(table, columns, strict=True):
            column[:, kind] = value
    table = table.reshape(14, -1)
    shown = ((table[4] > 0) & (table[2] > 0)).nonzero()[0]
    x, y, size, angle, opacity, width, *colors = table if len(shown) == table.shape[1] else table[:, shown]
    fill, stroke = (
        np.clip(np.stack(channels, axis=1), 0, (255, 255, 255, 1)) for channels in (colors[:4], colors[4:])
    )
    figures = tuple(figure for figure, _ in members)
    return Crowd(
        figures, shown % max(len(members), 1), x, y, size, angle, opacity, fill, stroke, width, stamped
    )


class _Gathering:
    def __init__(self, moment: Moment, place: Place, rows: slice) -> None:
        self._moment, self._place, self._rows = moment, place, rows
        rigid = place.rigid
        self._mirror = math.copysign(1, rigid.xx * rigid.yy - rigid.xy * rigid.yx)
        self._size = portable_math.hypot(rigid.xx, rigid.yx)
        self._stretched = not _is_even(place.affine, self._mirror)
        if place.reveal < 1 or not _is_even(rigid, self._mirror):
            raise _Unlike

    def members(self, entity: Entity, outer: _Frame | None) -> Iterator[tuple[Figure, tuple[Numbers, ...]]]:
        """Each shape of the copied object, with its columns."""
        pose = self._moment.pose(entity)
        if not pose.values:
            return
        values = of_rows(pose.values, self._rows)
        frame = self._frame(entity, values, outer, of_rows(pose.opacity, self._rows))
        if not isinstance(entity.spec, Group):
            yield self._member(entity, values, frame)
            return
        children = self._moment.children(entity)
        if any(child.own or self._moment.trails(child) for child in children):
            raise _Unlike
        parts = [member for child in children for member in self.members(child, frame)]
        showing = sum((columns[4] > 0) * 1 for _, columns in parts)
        if np.any((showing > 1) & (frame.opacity < 1)):  # a group fades as a whole
            raise _Unlike
        yield from parts

    def _frame(
        self, entity: Entity, values: dict[str, Any], outer: _Frame | None, opacity: Numbers
    ) -> _Frame:
        (x, y), (scale, scale_y), place = values["at"], values["scale"], self._place
        uneven = np.any(scale != scale_y) or np.any(scale < 0) or np.any(values["reveal"] < 1)
        if uneven or "dash" in values or (self._stretched and not entity.spec.rigid):
            raise _Unlike
        if outer is None:
            angle = portable_math.atan2(place.rigid.yx, place.rigid.xx)
            outer = _Frame(*place.affine.point(x, y), angle, self._size, place.zoom, 1.0)
        elif np.any(x) or np.any(y):
            sin, cos = portable_math.sincos(outer.angle)
            x, y = x * outer.size, y * outer.size * self._mirror
            outer = outer._replace(x=outer.x + x * cos - y * sin, y=outer.y + x * sin + y * cos)
        angle = outer.angle + self._mirror * values["rotation"]
        return _Frame(
            outer.x, outer.y, angle, outer.size * scale, outer.zoom * scale, outer.opacity * opacity
        )

    def _member(
        self, entity: Entity, values: dict[str, Any], frame: _Frame
    ) -> tuple[Figure, tuple[Numbers, ...]]:
        painter = self._moment.actor(entity).painter
        fill, stroke = values.get("fill", _CLEAR), values.get("stroke", _CLEAR)
        if (
            not isinstance(painter, ShapePainter | ImagePainter)
            or isinstance(fill, Shades)
            or isinstance(stroke, Shades)
        ):
            raise _Unlike
        size, unit = _in_proportion(
            {name: values[name] for name in painter.lengths if name in values}, frame.opacity > 0
        )
        size, mirrored = size * frame.size, Affine(yy=self._mirror)
        if isinstance(painter, ImagePainter):
            if "fill" in values or "stroke" in values or (painter.live and np.ndim(values.get("start", 0.0))):
                raise _Unlike
            across, down = self._place.directions
            played = self._moment.state[TIME] - (values.get("start", 0.0) if painter.live else 0.0)
            figure = Figure(painter.sprite(unit["size"], played, mirrored.after(Affine(across, 0, 0, down))))
        else:
            if any(np.ndim(values.get(name, 0.0)) for name in painter.counts):
                raise _Unlike
            unit |= {name: values[name] for name in painter.counts if name in values}
            largest = math.ldexp(1, math.frexp(float(np.max(np.where(frame.opacity > 0, size, 0.0))))[1])
            path = painter.outline(unit, self._place.directions, tolerance(Affine(largest, 0, 0, largest)))
            if not len(path.points):
                raise _Unlike
            figure = Figure(path.transformed(mirrored), painter.pen_style, isinstance(painter, CirclePainter))
            fill = fill if painter.filled else _CLEAR
        width = np.maximum(values["stroke_width"], 0.0) * frame.zoom
        return figure, (frame.x, frame.y, size, frame.angle, frame.opacity, width, *fill, *stroke)


def _is_even(affine: Affine, mirror: float) -> bool:
    off = abs(affine.xx - mirror * affine.yy) + abs(affine.yx + mirror * affine.xy)
    return off <= 1e-9 * (abs(affine.xx) + abs(affine.yx))


def _leaves(value: Any) -> Iterator[Numbers]:
    for item in value:
        yield from _leaves(item) if isinstance(item, tuple) else (item,)


def _in_proportion(lengths: dict[str, Any], shown: Numbers) -> tuple[Numbers, dict[str, Any]]:
    """The lengths as a factor for each copy, times those of one shape."""
    leaves = list(_leaves(lengths.values()))
    if not any(isinstance(leaf, np.ndarray) for leaf in leaves):
        return 1.0, lengths
    size = np.where(shown, np.abs(np.broadcast_arrays(*leaves)).max(axis=0), 0.0)
    largest = int(size.argmax())
    if not size[largest] > 0:
        raise _Unlike

    def unit(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(unit, value))
        share = round(of_rows(value, largest) / size.item(largest), 9)
        if np.any(shown & (np.abs(value - share * size) > 1e-6 * size)):
            raise _Unlike
        return share

    return size, {name: unit(value) for name, value in lengths.items()}
