"""Fields, as arrows on a grid and as a map of colours."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.bind.outlines import groups_around
from animc.diagnostics import InputError
from animc.evaluate.field_sampler import FieldSampler, visible_part
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.value_ranges import sampled_states
from animc.frame.builder import Painter, Sketch
from animc.geometry.path import Affine, Path
from animc.objects.annotations.arrow import arrow_corners, head_length, proportions
from animc.scenegraph.display_list import Bitmap, Item, Shape, Sprite
from animc.scenegraph.memo import Kept
from animc.scenegraph.paints import rgba

if TYPE_CHECKING:
    from animc.compose.composer import Composer

_SPACING = 54.0  # px at 720p
_LONGEST = 0.86  # of the spacing
_MOST_ARROWS = 50_000
_STILL_CELL, _LIVE_CELL = 1.5, 4.0  # px at 720p between the samples of a colour map
_SURVEYED_TIMES, _SURVEYED_COPIES, _SURVEYED_SIDE = 12, 4, 24
_STEEP = 3.0  # a field whose strong parts exceed its median by more is compressed


class _Scale(NamedTuple):
    """How strength turns into length. It holds for the whole run, so arrows change only as the field does."""

    full: float  # the strength of the longest arrow
    compressed: bool  # length goes as the root of strength, or an inverse square would be nearly all dots

    def shares(self, strength: np.ndarray) -> np.ndarray:
        share = np.minimum(strength, self.full) / self.full
        return np.sqrt(share) if self.compressed else share


class FieldPainter(Painter):
    def __init__(self, entity: Entity) -> None:
        super().__init__(entity)
        values = entity.values
        self._map = FieldSampler(entity, values["fill"].channels) if "fill" in values else None
        self._vector = FieldSampler(entity, values["vector"]) if "vector" in values else None
        self._colors = FieldSampler(entity, values["stroke"].channels) if "stroke" in values else None
        self._scale: _Scale | None = None
        self.live = any(part and part.changing for part in (self._map, self._vector, self._colors))
        self._kept = Kept()

    def paint(self, sketch: Sketch) -> Iterable[Item]:
        if self._map and self._map.changing:
            yield self._color_map(sketch, self._map)
        elif self._map:
            place, colors = sketch.place, self._map
            yield self._kept.get(place.row, lambda *_: self._color_map(sketch, colors), place, sketch.reveal)
        if self._vector:
            yield from self._arrows(sketch, self._vector)

    def _color_map(self, sketch: Sketch, colors: FieldSampler) -> Item:
        place, entity = sketch.place, self.entity
        left, top, right, bottom = place.on_screen(place.viewport.window)
        still = entity.space.fixed and not colors.changing
        cell = max(
            (_STILL_CELL if still else _LIVE_CELL) * entity.binding.theme.get().unit * place.screen.xx, 1
        )
        columns, rows = (max(1, math.ceil(side / cell)) for side in (right - left, bottom - top))
        placement = Affine((right - left) / columns, 0, 0, (bottom - top) / rows, left, top)
        x, y = _lattice(
            place.affine.inverse().after(placement), np.arange(columns) + 0.5, np.arange(rows) + 0.5
        )
        channels = colors(sketch.moment.state, place.row, x=x, y=y)
        channels[3] *= 255
        unknown = np.isnan(channels).any(axis=0)
        if unknown.any():
            channels[:, unknown] = 0.0
        pixels = np.empty((rows * columns, 4), np.uint8)
        pixels.T[:] = channels.clip(0, 255, out=channels) + 0.5
        return Sprite(Bitmap(pixels.reshape(rows, columns, 4)), placement, sketch.reveal)

    def _arrows(self, sketch: Sketch, vector: FieldSampler) -> list[Item]:
        place, state, unit = sketch.place, sketch.moment.state, self.entity.binding.theme.get().unit
        spacing = sketch.values.get("spacing", _SPACING * unit * place.px)
        longest = _LONGEST * spacing / place.px * place.zoom
        middles = self._grid(sketch, spacing, longest / 2)
        x, y = place.affine.inverse().points(middles).T
        components = vector(state, place.row, x=x, y=y)
        self._scale = self._scale or _surveyed(self.entity, vector, sketch.moment.composer)
        with np.errstate(all="ignore"):
            strength = portable_math.hypot(*components)
            ways = place.affine._replace(dx=0.0, dy=0.0).points((components / strength).T)
            ways /= portable_math.hypot(*ways.T)[:, None]
            lengths = longest * sketch.reveal * self._scale.shares(strength)
        if self._colors:
            colors = self._colors(state, place.row, x=x, y=y).T
        else:
            colors = np.tile(self.entity.space.palette.get().muted, (len(x), 1))
        shown = (lengths > 0.1) & np.isfinite(ways).all(axis=1) & np.isfinite(colors).all(axis=1)
        width = sketch.values["stroke_width"] * place.zoom
        if width <= 0 or not shown.any():
            return []
        middles, ways, lengths, colors = middles[shown], ways[shown], lengths[shown], colors[shown]
        widths, heads = proportions(lengths, width, head_length(width, unit * place.zoom / 2))
        corners = arrow_corners(middles + ways * lengths[:, None] / 2, ways, lengths, widths, heads)
        if (colors == colors[0]).all():
            ends = tuple(range(7, 7 * len(corners) + 1, 7))
            path = Path(corners.reshape(-1, 2), ends, (True,) * len(ends), simple=True)
            return [Shape(path, rgba(colors[0].tolist()))]
        return [
            Shape(Path.polygon(arrow, simple=True), rgba(color))
            for arrow, color in zip(corners, colors.tolist(), strict=True)
        ]

    def _grid(self, sketch: Sketch, spacing: float, reach: float) -> np.ndarray:
        """The middles of the arrows, in output px. One lies on the origin."""
        place = sketch.place
        left, top, right, bottom = visible_part(place, place.rigid)
        if not spacing > 0 or (right - left) * (bottom - top) > _MOST_ARROWS * spacing * spacing:
            where = self.entity.spec.where("spacing")
            hint = 'give a larger "spacing"; it is in the units of the view, unless written like 50px'
            raise InputError(f"this field would have more than {_MOST_ARROWS:,} arrows", where, hint)
        across, down = (
            (math.floor(low / spacing) + np.arange(math.ceil((high - low) / spacing) + 2.0)) * spacing
            for low, high in ((left, right), (top, bottom))
        )
        middles = np.stack(_lattice(place.rigid, across, down), axis=1)
        # In a view that stands still, no arrow is cut by the edge. In one that moves, none may pop up.
        inset = reach if self.entity.space.fixed else -reach
        window = np.array(place.on_screen(place.viewport.window))
        return middles[((middles >= window[:2] + inset) & (middles <= window[2:] - inset)).all(axis=1)]


def _lattice(affine: Affine, across: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of each crossing, row by row."""
    xx, xy, yx, yy, dx, dy = affine
    x, y = xx * across + (xy * down + dx)[:, None], yx * across + (yy * down + dy)[:, None]
    return x.ravel(), y.ravel()


def _surveyed(entity: Entity, vector: FieldSampler, composer: Composer) -> _Scale:
    """The scale that suits the field when it is at its strongest."""
    offsets = [outer.values["at"] for outer in (entity, *groups_around(entity))]
    origins = Evaluator({str(n): at for n, at in enumerate(offsets)}, entity.copies)
    shares = (np.arange(_SURVEYED_SIDE) + 0.5) / _SURVEYED_SIDE
    strongest = np.zeros(1)
    for state in sampled_states(composer.run, _SURVEYED_TIMES):
        count = entity.copies.size(state) if entity.copies else 1
        for row in range(0, count, max(1, count // _SURVEYED_COPIES)):
            stage = entity.space.stage.copies
            stage_row = int(entity.copies.rows_in(stage, state)[row]) if stage and entity.copies else 0
            view = composer.layout.enter(entity.space, state, stage_row)
            left, top = view.x[0], view.y[0]
            for x, y in of_rows(origins(state, False), row).values():
                left, top = left - x, top - y
            window = Affine(view.x[1] - view.x[0], 0, 0, view.y[1] - view.y[0], left, top)
            x, y = _lattice(window, shares, shares)
            strength = portable_math.hypot(*vector(state, row, x=x, y=y))
            strength = np.sort(strength[np.isfinite(strength) & (strength > 0)])
            if len(strength) and _quantile(strength, 0.9) > _quantile(strongest, 0.9):
                strongest = strength
    if not strongest[-1]:
        return _Scale(1.0, False)
    steep = _quantile(strongest, 0.97) > _STEEP * _quantile(strongest, 0.5)
    return _Scale(_quantile(strongest, 0.85 if steep else 1.0), steep)


def _quantile(ordered: np.ndarray, share: float) -> float:
    return float(ordered[round(share * (len(ordered) - 1))])
