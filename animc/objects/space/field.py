"""The `field` object in space: a lattice of arrows that fills the view's box."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from animc.bind.entity import Entity
from animc.diagnostics import InputError
from animc.evaluate.field_sampler import FieldSampler
from animc.frame.builder import BuildContext
from animc.geometry.solids.vectors import largest, norms, units
from animc.objects.plot.field import ArrowScale, FieldSpec, surveyed_views
from animc.objects.space.arrow import arrows
from animc.objects.space.box import SampleBox
from animc.objects.space.builder import DrawnInSpace, SampledBuilder, projected
from animc.objects.space.copies import PlacedCopies
from animc.scenegraph.nodes import SceneNode
from animc.scenegraph.paints import unit_colors
from animc.schema.spec import Problem

_ALONG_A_SIDE = 5  # arrows; more hide each other
_LONGEST = 0.72  # of the spacing
_MOST_ARROWS = 10_000
_SURVEYED_SIDE = 8
_HAZE = 0.75  # of the paper's colour in the farthest arrows, so that the layers can be told apart
_NO_MAP = 'use a "surface", whose "fill" can be a formula of x, y and z'


class SpaceFieldSpec(DrawnInSpace, FieldSpec):
    stroke_weight = 1.0
    flat_keys: ClassVar = {
        "lines": 'remove it for arrows, or let a "point" with a "trail" follow the field in a "model"',
        "fill": f'colour the arrows with "stroke", or {_NO_MAP}',
        "contours": _NO_MAP,
        "levels": _NO_MAP,
    }

    @property
    def samples(self) -> tuple[str, ...]:
        return ("x", "y", "z")

    def problems(self) -> Iterator[Problem]:
        for problem in super().problems():
            yield problem if problem.key else Problem(None, 'a field needs "vector"')


class SpaceFieldBuilder(SampledBuilder[SpaceFieldSpec]):
    spec_type = SpaceFieldSpec

    def __init__(self, entity: Entity[SpaceFieldSpec]) -> None:
        super().__init__(entity)
        values = entity.values
        self._vector = FieldSampler(entity, values[FieldSpec.vector])
        self._colors = (
            FieldSampler(entity, values[FieldSpec.stroke].channels) if FieldSpec.stroke in values else None
        )
        self.live = self._vector.changing or bool(self._colors and self._colors.changing)
        self._scale: ArrowScale | None = None

    def sampled_nodes(self, context: BuildContext, copy: PlacedCopies) -> list[SceneNode]:
        (box, to_eye), placement = SampleBox.around(context.transform), context.transform.placement
        state, row = context.frame.state, context.row
        places, steps = self._lattice(context, box)
        names = dict(zip("xyz", places.T, strict=True))
        vectors, middles = self._vector(state, row, **names).T, placement.to_eye.points(places)
        self._scale = self._scale or self._surveyed(context)
        spacing = np.sort(norms(np.array(placement.to_eye.columns) * steps[:, None]))[1]
        lengths = _LONGEST * spacing * copy.reveal[0] * self._scale.shares(norms(vectors))
        halves = units(placement.to_eye.vectors(units(vectors))) * lengths[:, None] / 2
        colors = unit_colors(
            self._colors(state, row, **names).T
            if self._colors
            else np.tile(self.palette.ink, (len(places), 1))
        )
        depth = float(np.abs(np.array(to_eye.rows[2]) * box.half).cumsum()[-1])
        haze = _HAZE * (0.5 + middles[:, 2:] / (2 * depth)).clip(0.0, 1.0)
        colors[:, :3] += (np.array(self.palette.paper[:3]) / 255 - colors[:, :3]) * haze
        shown = ((lengths > 0.1) & np.isfinite(colors).all(axis=1) & (colors[:, 3] > 0)).nonzero()[0]
        copies = copy.only(np.zeros(len(shown), np.intp))
        middles, halves, colors = middles[shown], halves[shown], colors[shown]
        unit = self.theme.unit * 0.7
        return projected(
            copies, arrows(self, copies, middles - halves, middles + halves, colors, colors, unit)
        )

    def _lattice(self, context: BuildContext, box: SampleBox) -> tuple[np.ndarray, np.ndarray]:
        """The places of the arrows in its own coordinates, and their spacing along each axis."""
        low, high = box.own_ranges().T
        if (spacing := context.props.get(FieldSpec.spacing)) is None:
            sizes = norms(np.array(box.from_own.columns))  # a flat box has fewer layers
            counts = np.maximum(
                np.rint(_ALONG_A_SIDE * (high - low) * sizes / ((high - low) * sizes).max()), 1
            )
            steps = (high - low) / counts
            first = low + steps / 2
        else:
            steps = np.full(3, spacing)
            first = np.ceil(low / spacing - 1e-9) * spacing  # one lies on the origin
            counts = np.floor((high - first) / spacing + 1e-9) + 1
        if not (steps.min() > 0 and math.prod(counts.tolist()) <= _MOST_ARROWS):
            hint = 'give a larger "spacing"; it is in the units of the view, unless written like 50px'
            message = f"this field would have more than {_MOST_ARROWS:,} arrows"
            raise InputError(message, self.spec.where(FieldSpec.spacing), hint)
        places = first + np.indices(counts.astype(int).tolist()).reshape(3, -1).T * steps
        places[np.abs(places) < 1e-9 * steps] = 0.0  # so that `z == 0` picks a layer
        return places[largest(box.from_own.points(places) / box.half) <= 1 + 1e-9], steps

    def _surveyed(self, context: BuildContext) -> ArrowScale:
        shares = (np.indices((_SURVEYED_SIDE,) * 3).reshape(3, -1).T + 0.5) / _SURVEYED_SIDE

        def strengths() -> Iterator[np.ndarray]:
            for state, row, view, offsets in surveyed_views(self.entity, context.frame):
                assert view.projection
                low, high = np.array(view.projection.ranges).T
                x, y, z = (low - np.cumsum(offsets, axis=0)[-1] + (high - low) * shares).T
                yield norms(self._vector(state, row, x=x, y=y, z=z).T)

        return ArrowScale.suiting(strengths())
