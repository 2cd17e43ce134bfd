"""What a run settles for the free-body diagrams of one scene or panel: their scale, and their room."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

from animc.bind.entity import Entity
from animc.evaluate.body_forces import ForceReader, FreeBody
from animc.evaluate.properties import Evaluator, of_rows
from animc.evaluate.value_ranges import sampled_states
from animc.expr.state import State, T
from animc.geometry.boxes import union
from animc.geometry.path import Box
from animc.layout.text_size import largest_size
from animc.scenegraph.viewport import Size, Viewport
from animc.schema.keys import Pair
from animc.schema.mechanics.apparatus import FreeBodySpec
from animc.simulate.run import Run

_INSTANTS = 96
_USUAL, _LONGEST = 140.0, 240.0  # px at 720p: the arrow of the median force, and of the largest that counts
_ROOMY = 560.0  # px at 720p; in a panel with a shorter side, arrows are shorter
_SPIKE = 3.0  # times the force that is exceeded in a tenth of the run; a larger one does not count
_MARGIN = 12.0  # px at 720p, between an arrow and the edge of a written view
_SHORTEST = 0.5  # of its length, to which an arrow shrinks for that
_VALUE = 4.6  # em that " = 12.3 N" takes

Sizes = list[list[float]]  # of the forces, for each instant at which there are any


class ForceSurvey:
    """`without_px` gives a state some length for a px, where the view is not yet known.

    `viewport` is that of a view which is written and stands still.
    """

    def __init__(
        self, stage: Entity, run: Run, without_px: Callable[[State], State], viewport: Viewport | None
    ) -> None:
        self._viewport = viewport
        self._fits_of_all_takes: list[float] | None = None
        self._stage, self._run, self._without_px = stage, run, without_px
        entities = (one for one in stage.subtree() if one.spec.shows_forces and one.space.stage is stage)
        self.readers = {one: ForceReader(one.diagram.get()) for one in entities}
        self._styles = {one: Evaluator(_style(one), one.copies) for one in self.readers}
        self._of_all_takes: Sizes | None = None
        self.arrangements: dict[Entity, Any] = {}  # kept for objects/mechanics/forces/arrangement.py

    @staticmethod
    def share_scale(surveys: Sequence[ForceSurvey]) -> None:
        """For the takes of a storyboard, so that twice the force has twice the arrow after a rerun."""
        sizes = [own for survey in surveys for own in survey._sizes]
        fits = [fit for survey in surveys for fit in survey._fits]
        for survey in surveys:
            survey._of_all_takes, survey._fits_of_all_takes = sizes, fits

    @cached_property
    def states(self) -> list[State]:
        return [self._without_px(state) for state in sampled_states(self._run, _INSTANTS)]

    @cached_property
    def _seen(self) -> list[tuple[State, Entity, int, FreeBody]]:
        return [
            (state, entity, row, body)
            for state in self.states
            for entity, reader in self.readers.items()
            for row in reader.rows(state)
            for body in reader.bodies(state, row)
        ]

    @cached_property
    def _sizes(self) -> Sizes:
        """An instant counts once, however long a step dwells on it."""
        by_t: dict[float, dict[object, float]] = {}
        for state, entity, _, body in self._seen:
            for one in body.forces:
                if one.kind not in entity.spec.get(FreeBodySpec.hide):
                    key = self.readers[entity].diagram.body, body.serial, *one[:2]
                    by_t.setdefault(state[T], {})[key] = one.size
        return [list(sizes.values()) for sizes in by_t.values()]

    @cached_property
    def _typical(self) -> tuple[float, float]:
        """The median force, and the largest but for brief spikes."""
        sizes = self._of_all_takes or self._sizes or [[1.0]]
        largest = sorted(map(max, sizes))
        most = _SPIKE * largest[(len(largest) - 1) * 9 // 10]
        every = sorted(size for own in sizes for size in own if size <= most)
        return every[len(every) // 2], every[-1]

    @cached_property
    def _automatic_scale(self) -> float:
        assert self._stage.inside
        unit, (median, largest) = self._stage.binding.theme.get().unit, self._typical
        sides = [side.constant for side in self._stage.inside.size if side.constant]
        scale = min(_USUAL / median, _LONGEST / largest) * min([unit, *(side / _ROOMY for side in sides)])
        fits = self._fits_of_all_takes or self._fits
        return min([scale, *(fit for fit in fits if fit >= _SHORTEST * scale)])

    @cached_property
    def _fits(self) -> list[float]:
        """For each arrow, the largest scale at which it stays in the view for half of the time."""
        if self._viewport is None:
            return []
        affine, window = self._viewport.affine, self._viewport.window
        margin = _MARGIN * self._stage.binding.theme.get().unit
        by_arrow: dict[object, list[float]] = {}
        for _, entity, row, body in self._seen:
            diagram = self.readers[entity].diagram
            if diagram.is_apart or diagram.origin is None or entity.spec.has(FreeBodySpec.force_scale):
                continue
            for one in body.forces:
                if one.kind not in entity.spec.get(FreeBodySpec.hide):
                    fit = math.inf
                    ways = (
                        one.force[0] * math.copysign(1, affine.xx),
                        one.force[1] * math.copysign(1, affine.yy),
                    )
                    for axis, (at, way) in enumerate(zip(affine.point(*one.point), ways, strict=True)):
                        room = window[axis + 2] - at if way > 0 else at - window[axis]
                        if abs(way) > 1e-3 * one.size:
                            fit = min(fit, (room - margin) / abs(way))
                    by_arrow.setdefault((entity, row, body.serial, *one[:2]), []).append(fit)
        return [sorted(fits)[len(fits) // 2] for fits in by_arrow.values()]

    def style(self, entity: Entity, state: State, row: int) -> tuple[float, float, float]:
        """The length of the arrow for a unit of force, the font size and the stroke width, in design px."""
        own = of_rows(self._styles[entity](state), row)
        return self._scale(own), own["font_size"], own["width"]

    def _scale(self, style: dict[str, Any]) -> float:
        return style.get("scale", self._automatic_scale)

    def origin(self, entity: Entity, state: State, row: int) -> Pair:
        return of_rows(self._styles[entity](state)["origin"], row)

    def boxes(self, px: Size, with_px: Callable[[State], State]) -> list[Box]:
        """Around the arrows and their labels, if a px is this long. `with_px` writes that into a state."""
        found = list(self._boxes(px, with_px))
        return [union(*found)] if found else []

    def _boxes(self, px: Size, with_px: Callable[[State], State]) -> Iterator[Box]:
        for seen, entity, row, body in self._seen:
            diagram = self.readers[entity].diagram
            if diagram.origin is None:
                continue
            own = of_rows(self._styles[entity](with_px(seen)), row)
            dot, flips = own["origin"] if diagram.is_apart else None, _flips(entity, diagram.body)
            yield from [(*dot, *dot)] if dot else ()
            if px[0] < 1e-90:
                continue
            scale = self._scale(own)
            for one in body.forces:
                if one.size <= self._typical[1] and one.kind not in entity.spec.get(FreeBodySpec.hide):
                    x, y = ((dot or one.point)[n] + one.force[n] * flips[n] * scale * px[n] for n in (0, 1))
                    width, height = (self._label_sizes[entity][n] * px[n] for n in (0, 1))
                    yield x - width, y - height, x + width, y + height

    @cached_property
    def _label_sizes(self) -> dict[Entity, Size]:
        sizes = {}
        for entity, reader in self.readers.items():
            em = entity.values[FreeBodySpec.font_size].constant or entity.binding.theme.get().font_size
            each = [largest_size(entity.binding, text, em) for text in reader.diagram.labels.values()]
            width, height = map(max, zip((0.0, 0.0), *each, strict=True))
            sizes[entity] = (
                width + (0.5 + _VALUE * entity.spec.get(FreeBodySpec.values)) * em,
                height + 0.2 * em,
            )
        return sizes


def _flips(entity: Entity, body: Entity) -> list[float]:
    """A diagram may be in another panel than its body, where an axis runs the other way."""
    return [entity.space.direction(axis) * body.space.direction(axis) for axis in (0, 1)]


def _style(entity: Entity) -> dict[str, Any]:
    values, diagram = entity.values, entity.diagram.get()
    style = {"font_size": values[FreeBodySpec.font_size], "width": values[FreeBodySpec.stroke_width]}
    if FreeBodySpec.force_scale in values:
        style["scale"] = values[FreeBodySpec.force_scale] / entity.space.px[0]
    return style | ({"origin": diagram.origin} if diagram.origin else {})
