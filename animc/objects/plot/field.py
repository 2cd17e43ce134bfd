"""The `field` object: arrows on a grid or field lines, contours, and a map of colours."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from animc import limits, portable_math
from animc.bind.entity import Entity
from animc.diagnostics import InputError
from animc.evaluate.field_sampler import FieldSampler
from animc.evaluate.properties import Evaluator, of_rows, row_around
from animc.evaluate.value_ranges import sampled_states
from animc.expr.state import State
from animc.frame.builder import BuildContext, Builder
from animc.frame.context import FrameContext
from animc.geometry.arrowheads import arrow_corners, head_length, proportions
from animc.geometry.path import Affine, Path
from animc.scenegraph.display_list import Bitmap
from animc.scenegraph.nodes import GroupNode, ImageNode, PathNode, SceneNode
from animc.scenegraph.paints import pixels_of, rgba
from animc.scenegraph.viewport import Viewport
from animc.schema.forms import Kind, SignalForm
from animc.schema.keys import ColorKey, NumberKey, PairKey, ValueKey
from animc.schema.objects import ObjectSpec
from animc.schema.spec import Problem

if TYPE_CHECKING:
    from animc.objects.plot.contours import Contours
    from animc.objects.plot.field_lines import FieldLines

_SPACING = 54.0  # px at 720p
_LONGEST = 0.86  # of the spacing
_MOST_ARROWS = 50_000
_STILL_CELL, _LIVE_CELL = 1.5, 4.0  # px at 720p between the samples of a colour map
_SURVEYED_TIMES, _SURVEYED_COPIES, _SURVEYED_SIDE = 12, 4, 24
_STEEP = 3.0  # a field whose strong parts exceed its median by more is compressed


class ArrowScale(NamedTuple):
    """How strength turns into length. It holds for the whole run, so arrows change only as the field does."""

    full: float  # the strength of the longest arrow
    compressed: bool  # length goes as the root of strength, or an inverse square would be nearly all dots

    @staticmethod
    def suiting(surveys: Iterable[np.ndarray]) -> ArrowScale:
        """For the strongest of these sets of strengths."""
        strongest = np.zeros(1)
        for strength in surveys:
            strength = np.sort(strength[np.isfinite(strength) & (strength > 0)])
            if len(strength) and _quantile(strength, 0.9) > _quantile(strongest, 0.9):
                strongest = strength
        if not strongest[-1]:
            return ArrowScale(1.0, False)
        steep = _quantile(strongest, 0.97) > _STEEP * _quantile(strongest, 0.5)
        return ArrowScale(_quantile(strongest, 0.85 if steep else 1.0), steep)

    def shares(self, strength: np.ndarray) -> np.ndarray:
        share = np.minimum(strength, self.full) / self.full
        return np.sqrt(share) if self.compressed else share


class FieldSpec(ObjectSpec):
    """A vector field as arrows or lines, contours, or a colour map, as a formula of `x` and `y`."""

    takes_log_axes = True
    stroke_weight = 5 / 6

    vector = PairKey(SignalForm(Kind.POINT, sampled=True), "The vector at each point.")
    fill = ColorKey(SignalForm(Kind.COLOR, sampled=True), "The colour at each point.")
    stroke = ColorKey(SignalForm(Kind.COLOR, sampled=True), "The colour of the arrows and lines.")
    spacing = NumberKey(SignalForm(Kind.LENGTH, positive=True), "The distance between arrows.")
    lines = NumberKey(
        SignalForm(Kind.NUMBER, constant=True, whole=True, least=1, most=limits.FIELD_LINES),
        "Draws field lines in place of arrows: this many at the largest charge, or about this many in all.",
    )
    contours = NumberKey(
        SignalForm(Kind.NUMBER, sampled=True), "Draws the lines along which this is constant."
    )
    levels = ValueKey(
        SignalForm(Kind.LEVELS),
        "The values of the contours, or about how many round ones to draw; by default 10.",
    )

    @property
    def samples(self) -> tuple[str, ...]:
        return ("x", "y")

    @property
    def fits_view(self) -> bool:
        return False

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        for key in filter(self.has, self.target_keys):
            yield Problem(
                key, f'a field fills the view, so it cannot have "{key}"', 'move its origin with "at"'
            )
        if not (self.has(FieldSpec.vector) or self.has(FieldSpec.fill) or self.has(FieldSpec.contours)):
            yield Problem(None, 'a field needs "vector" or "fill" or "contours"')
        strokes = () if self.has(FieldSpec.contours) else (FieldSpec.stroke, FieldSpec.stroke_width)
        yield from self.only_with(FieldSpec.vector, FieldSpec.spacing, FieldSpec.lines, *strokes)
        yield from self.only_with(FieldSpec.contours, FieldSpec.levels)
        yield from self.one_of("a field", FieldSpec.lines, FieldSpec.spacing, needed=False)
        yield from self.not_a_switch(FieldSpec.lines, 'write how many, as in "lines: 12"')
        yield from self.not_a_switch(FieldSpec.contours, 'write a formula, as in "contours: x^2 + y^2"')
        if self.has(FieldSpec.dash) and not (self.has(FieldSpec.contours) or self.has(FieldSpec.lines)):
            yield Problem(FieldSpec.dash, "the arrows of a field cannot be dashed", "remove it")


class FieldBuilder(Builder[FieldSpec]):
    spec_type = FieldSpec

    def __init__(self, entity: Entity[FieldSpec]) -> None:
        super().__init__(entity)
        values = entity.values
        self._map = (
            FieldSampler(entity, values[FieldSpec.fill].channels) if FieldSpec.fill in values else None
        )
        self._vector = FieldSampler(entity, values[FieldSpec.vector]) if FieldSpec.vector in values else None
        self._colors = (
            FieldSampler(entity, values[FieldSpec.stroke].channels) if FieldSpec.stroke in values else None
        )
        self._scale: ArrowScale | None = None
        self._contours: Contours | None = None
        self._lines: FieldLines | None = None
        if FieldSpec.contours in values:
            from animc.objects.plot import contours

            self._contours = contours.Contours(entity, FieldSpec.contours, FieldSpec.levels)
        if self._vector and FieldSpec.lines in values:
            from animc.objects.plot import field_lines

            self._lines = field_lines.FieldLines(entity, self._vector, FieldSpec.lines)
        samplers = self._map, self._vector, self._colors, self._contours and self._contours.sampler
        self.live = any(part and part.changing for part in samplers)

    def build(self, context: BuildContext) -> Iterable[SceneNode]:
        if self._map and self._map.changing:
            yield self._color_map(context, self._map)
        elif self._map:
            transform, colors = context.transform, self._map
            yield context.frame.memo.keep(
                (self, context.row), (transform, context.reveal), lambda: self._color_map(context, colors)
            )
        if self._contours:
            yield from self._contours.nodes(context, self._colors, self.palette.muted)
        if self._lines:
            # Beside contours, they differ by colour and leave the dashes to those.
            ink = self.palette.ink if self._contours else self.palette.muted
            yield from self._lines.nodes(context, self._colors, ink, dashed=not self._contours)
        elif self._vector:
            yield from self._arrows(context, self._vector)

    def measure(self, context: BuildContext) -> Iterable[SceneNode]:
        return (GroupNode((), box=context.transform.window),)

    def _color_map(self, context: BuildContext, colors: FieldSampler) -> SceneNode:
        transform, entity = context.transform, self.entity
        left, top, right, bottom = transform.window
        still = entity.space.fixed and not colors.changing
        unit = transform.screen.xx
        if lens := context.frame.lens:  # only what the magnifier shows, and as finely as all else
            (left, top, right, bottom), unit = lens.part_of(transform.window), unit / lens.factor
        cell = max((_STILL_CELL if still else _LIVE_CELL) * entity.binding.theme.get().unit * unit, 1)
        cell = 1 if still and colors.is_fractal else cell
        columns, rows = (max(1, math.ceil(side / cell)) for side in (right - left, bottom - top))
        placement = Affine((right - left) / columns, 0, 0, (bottom - top) / rows, left, top)
        x, y = _lattice(
            transform.affine.inverse().after(placement), np.arange(columns) + 0.5, np.arange(rows) + 0.5
        )
        pixels = pixels_of(colors(context.frame.state, transform.row, x=x, y=y), rows, columns)
        return ImageNode(Bitmap(pixels), placement, opacity=context.reveal, name="map")

    def _arrows(self, context: BuildContext, vector: FieldSampler) -> list[SceneNode]:
        transform, state, unit = context.transform, context.frame.state, self.theme.unit
        spacing = context.props.get(FieldSpec.spacing, _SPACING * unit * transform.px)
        longest = _LONGEST * spacing / transform.px * transform.zoom
        middles = self._grid(context, spacing, longest / 2)
        x, y = transform.affine.inverse().points(middles).T
        components = vector(state, transform.row, x=x, y=y)
        self._scale = self._scale or _surveyed(self.entity, vector, context.frame)
        with np.errstate(all="ignore"):
            strength = portable_math.hypot(*components)
            ways = transform.affine._replace(dx=0.0, dy=0.0).points((components / strength).T)
            ways /= portable_math.hypot(*ways.T)[:, None]
            lengths = longest * context.reveal * self._scale.shares(strength)
        if self._colors:
            colors = self._colors(state, transform.row, x=x, y=y).T
        else:
            colors = np.tile(self.palette.muted, (len(x), 1))
        shown = (lengths > 0.1) & np.isfinite(ways).all(axis=1) & np.isfinite(colors).all(axis=1)
        width = context.props[FieldSpec.stroke_width] * transform.zoom
        if width <= 0 or not shown.any():
            return []
        middles, ways, lengths, colors = middles[shown], ways[shown], lengths[shown], colors[shown]
        widths, heads = proportions(lengths, width, head_length(width, unit * transform.zoom / 2))
        corners = arrow_corners(middles + ways * lengths[:, None] / 2, ways, lengths, widths, heads)
        if (colors == colors[0]).all():
            ends = tuple(range(7, 7 * len(corners) + 1, 7))
            path = Path(corners.reshape(-1, 2), ends, (True,) * len(ends), simple=True)
            return [PathNode(path, rgba(colors[0].tolist()))]
        return [
            PathNode(Path.polygon(arrow, simple=True), rgba(color))
            for arrow, color in zip(corners, colors.tolist(), strict=True)
        ]

    def _grid(self, context: BuildContext, spacing: float, reach: float) -> np.ndarray:
        """The middles of the arrows, in output px. One lies on the origin."""
        transform = context.transform
        left, top, right, bottom = transform.visible_part(transform.level)
        if not spacing > 0 or (right - left) * (bottom - top) > _MOST_ARROWS * spacing * spacing:
            where = self.spec.where(FieldSpec.spacing)
            hint = 'give a larger "spacing"; it is in the units of the view, unless written like 50px'
            raise InputError(f"this field would have more than {_MOST_ARROWS:,} arrows", where, hint)
        across, down = (
            (math.floor(low / spacing) + np.arange(math.ceil((high - low) / spacing) + 2.0)) * spacing
            for low, high in ((left, right), (top, bottom))
        )
        middles = np.stack(_lattice(transform.level, across, down), axis=1)
        # In a view that stands still, no arrow is cut by the edge. In one that moves, none may pop up.
        inset = reach if self.entity.space.fixed else -reach
        window = np.array(transform.window)
        return middles[((middles >= window[:2] + inset) & (middles <= window[2:] - inset)).all(axis=1)]


def _lattice(affine: Affine, across: np.ndarray, down: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of each crossing, row by row."""
    xx, xy, yx, yy, dx, dy = affine
    x, y = xx * across + (xy * down + dx)[:, None], yx * across + (yy * down + dy)[:, None]
    return x.ravel(), y.ravel()


def _surveyed(entity: Entity, vector: FieldSampler, frame: FrameContext) -> ArrowScale:
    shares = (np.arange(_SURVEYED_SIDE) + 0.5) / _SURVEYED_SIDE

    def strengths() -> Iterator[np.ndarray]:
        for state, row, view, offsets in surveyed_views(entity, frame):
            left, top = view.x[0], view.y[0]
            for x, y in offsets:
                left, top = left - x, top - y
            window = Affine(view.x[1] - view.x[0], 0, 0, view.y[1] - view.y[0], left, top)
            x, y = _lattice(window, shares, shares)
            yield portable_math.hypot(*vector(state, row, x=x, y=y))

    return ArrowScale.suiting(strengths())


def surveyed_views(field: Entity, frame: FrameContext) -> Iterator[tuple[State, int, Viewport, list[Any]]]:
    """Some instants and copies, each with its view, and the `at` of the field and of the groups around it."""
    offsets = [outer.values[FieldSpec.at] for outer in (field, *field.groups_around())]
    origins = Evaluator({str(n): at for n, at in enumerate(offsets)}, field.copies)
    for state in sampled_states(frame.run, _SURVEYED_TIMES):
        count = field.copies.size(state) if field.copies else 1
        for row in range(0, count, max(1, count // _SURVEYED_COPIES)):
            stage = field.space.stage.copies
            stage_row = row_around(field.copies, stage, state, row)
            view = frame.layout.enter(field.space, state, stage_row)
            yield state, row, view, list(of_rows(origins(state, False), row).values())


def _quantile(ordered: np.ndarray, share: float) -> float:
    return float(ordered[round(share * (len(ordered) - 1))])
