"""The room of a pinned group, and how it is wrapped and shrunk to fit there. Boxes are in design px."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from animc.bind.entity import Entity, Space
from animc.bind.text_choices import ROW_TEXTS
from animc.evaluate.properties import Evaluator
from animc.expr.state import Numbers, State
from animc.geometry.path import Box
from animc.layout.memoized import memoized
from animc.layout.pinned_text import MARGIN, PinnedTextMargins, objects_in
from animc.scenegraph.transform import Transform
from animc.scenegraph.viewport import Size, Viewport, size_of
from animc.schema.common_forms import ANCHORS
from animc.schema.objects import LayoutKeys

_SHRINKAGES = (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3)  # tried in turn, as smaller text has longer lines


def screen_coordinates(outer: Transform) -> Transform:
    """Design px from the top left of the stage that `outer` is in."""
    area = outer.viewport.area
    width, height = size_of(area)
    return Transform.inside(Viewport(area, area, (0.0, width), (0.0, height)), outer.screen, outer.row)


class PinnedGroups:
    """Answers the formulas of bind/groups/pins.py. `viewport` gives that of a space in a state."""

    def __init__(self, margins: PinnedTextMargins, viewport: Callable[[Space, State], Viewport]) -> None:
        self._margins, self._viewport = margins, viewport
        self._wrapped: dict[Entity, tuple[object, dict[Entity, float]]] = {}

    def place(self, group: Entity, state: State, box: Box) -> list[float]:
        """The x and y of the group's origin, and the factor, that put this box about it in its room."""
        room, shares = self.room(group, state), group.spec.anchor_shares
        free, size = [max(side, 0.0) for side in size_of(room)], size_of(box)
        factor = min(1.0, *(free[axis] / size[axis] if size[axis] > 0 else 1.0 for axis in (0, 1)))
        x, y = (room[n] + shares[n] * (free[n] - factor * size[n]) - factor * box[n] for n in (0, 1))
        return [x, y, factor]

    def text_widths(
        self,
        group: Entity,
        state: State,
        boxes: Mapping[Entity, tuple[Numbers, ...]],
        gaps: Mapping[Entity, tuple[Numbers, Numbers]],
    ) -> dict[Entity, float]:
        """Where each text wraps. `boxes` are those of the other objects, with a row for each copy."""
        sizes = {one: _largest((box[2] - box[0], box[3] - box[1])) for one, box in boxes.items()}
        spacing = {one: _largest(gap) for one, gap in gaps.items()}
        width, height = size_of(self.room(group, state))
        inputs = width, height, sizes, spacing
        if group not in self._wrapped or self._wrapped[group][0] != inputs:
            from animc.layout.group_size import GroupSizer

            sizer = GroupSizer(sizes, spacing)
            for factor in _SHRINKAGES:
                if sizer.size(group, max(width, 1.0) / factor)[1] * factor <= height:
                    break
            self._wrapped[group] = inputs, sizer.widths
        return self._wrapped[group][1]

    def room(self, group: Entity, state: State) -> Box:
        """From the top left of its stage."""
        if group.spec.pin is None:
            left, top, width, height = self._written(group)(state)[LayoutKeys.area]
            return left, top, left + width, top + height
        stage, margins, (across, down) = group.space.stage, self._margins, ANCHORS[group.spec.pin]
        assert stage.inside
        area, window = self._viewport(stage.inside, state[:])[:2]
        width, height = size_of(area)
        margin = min(MARGIN * stage.binding.theme.get().unit, min(width, height) / 16)
        left, top, right, bottom = (
            margin,
            margin,
            width - margin,
            height - margin - margins.caption_height(stage),
        )
        if down == 0.5:  # between what is pinned above and below, and in the middle of any axes
            _, above, _, under = margins.reserved(stage)
            top = max(top, window[1] - area[1], above and above + margin / 2)
            bottom = min(bottom, window[3] - area[1], height - under - margin / 2)
        elif ROW_TEXTS in group.values and margins.takes_column(group):  # clear of a title
            _, above, _, under = margins.reserved(stage)
            top, bottom = max(top, above and above + margin / 2), min(bottom, height - under - margin / 2)
        elif (band := margins.band_height(group)) is not None:
            top, bottom = (bottom + margin - band, bottom) if down else (top, band)
        if margins.takes_column(group):
            column = margins.column_width(stage, int(across)) or width
        elif down == 0.5 and across != 0.5 and self._has_neighbour(group):
            column = (width - margin) / 2
        elif down == 0.5:
            return max(left, window[0] - area[0]), top, min(right, window[2] - area[0]), bottom
        else:
            return left, top, right, bottom
        return (
            (max(left, width - column), top, right, bottom)
            if across
            else (left, top, min(right, column), bottom)
        )

    @memoized
    def _written(self, group: Entity) -> Evaluator:
        return Evaluator(group.values.only(LayoutKeys.area))

    @memoized
    def _has_neighbour(self, group: Entity) -> bool:
        """Whether the other half of the stage is in use: by a view, or by something pinned there."""
        stage, opposite = group.space.stage, "left" if group.spec.pin == "right" else "right"
        assert stage.inside
        areas = (one.spec.get(LayoutKeys.area) for one in objects_in(stage))
        return not stage.inside.in_pixels or any(isinstance(area, str) and opposite in area for area in areas)


def _largest(size: tuple[Numbers, Numbers]) -> Size:
    """Among the copies."""
    return float(np.max(size[0], initial=0.0)), float(np.max(size[1], initial=0.0))
