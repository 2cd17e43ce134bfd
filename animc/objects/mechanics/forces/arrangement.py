"""Lays out together all the diagrams that are drawn on the bodies of one view, so that they keep apart."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import NamedTuple

from animc.bind.entity import Entity
from animc.evaluate.body_forces import serial_of
from animc.evaluate.properties import row_around
from animc.expr.state import State
from animc.frame.context import FrameContext
from animc.geometry.boxes import union
from animc.geometry.path import Affine, Box, Vector
from animc.layout.force_survey import ForceSurvey
from animc.layout.scene_layout import SceneLayout
from animc.objects.mechanics.forces.arrows import ArrowMaker, ForceArrow
from animc.objects.mechanics.forces.label_places import Spots, choose_spots, label_places
from animc.objects.mechanics.forces.lanes import Lanes, choose_lanes, in_lanes

_EVERYWHERE = (-1e9, -1e9, 1e9, 1e9)  # px
_MOST_ARROWS = 600  # that are looked at for the choice of lanes and spots, at all instants together
_LONGEST_STRIDE = 16  # through the instants of the survey

PlacedArrow = tuple[ForceArrow, Vector | None]  # with the middle of its label


class _Choices(NamedTuple):
    lanes: Lanes
    spots: Spots
    extent: Box  # of all the arrows over the run


class ForceArrangement:
    """Of some diagrams, in each copy of their panel; or of one that is apart, in each of its own copies."""

    def __init__(self, makers: Sequence[ArrowMaker], survey: ForceSurvey) -> None:
        self._makers, self._survey, first = makers, survey, makers[0].entity
        self._is_apart, self._space = makers[0].diagram.is_apart, makers[0].diagram.body.space
        self._copies = first.copies if self._is_apart else first.space.stage.copies
        self._unit = first.binding.theme.get().unit
        self._choices: dict[int, _Choices] = {}
        self._latest: tuple[State, dict[int, list[PlacedArrow]]] = [], {}

    def placed(self, frame: FrameContext, entity: Entity, row: int) -> list[PlacedArrow]:
        """For one copy of one diagram. They are in design px, from its dot if it is apart."""
        state = frame.state
        group = row_around(entity.copies, self._copies, state, row)
        if self._latest[0] is not state:
            self._latest = state, {}
        if group not in self._latest[1]:
            lanes, spots, _ = self._chosen(frame.layout, serial_of(self._copies, state, group))
            arrows, window = self._arrows(frame.layout, state, group)
            arrows = in_lanes(arrows, lanes)
            self._latest[1][group] = list(zip(arrows, label_places(arrows, spots, window), strict=True))
        owner = entity, serial_of(entity.copies, state, row)
        return [one for one in self._latest[1][group] if one[0].owner == owner]

    def extent(self, frame: FrameContext, row: int) -> Box:
        """For a diagram that is apart: around all that it ever draws."""
        return self._chosen(frame.layout, serial_of(self._copies, frame.state, row)).extent

    def _arrows(
        self, layout: SceneLayout, state: State, group: int, with_camera: bool = True
    ) -> tuple[list[ForceArrow], Box]:
        if self._is_apart:
            view = Affine(self._space.direction(0), 0, 0, self._space.direction(1))
            return list(self._makers[0].arrows(state, group, view)), _EVERYWHERE
        viewport, arrows = layout.enter(self._space, state, group, with_camera), list[ForceArrow]()
        for maker in self._makers:
            copies, rows = maker.entity.copies, list(maker.reader.rows(state))
            if copies and self._copies:
                rows = (copies.rows_in(self._copies, state) == group).nonzero()[0].tolist()
            for row in rows:
                arrows += maker.arrows(state, row, viewport.affine)
        return arrows, viewport.window

    def _chosen(self, layout: SceneLayout, serial: int) -> _Choices:
        if serial in self._choices:
            return self._choices[serial]
        seen, count = [], sum(maker.sightings for maker in self._makers)
        stride = min(count // _MOST_ARROWS + 1, _LONGEST_STRIDE)
        for state in (state[:] for state in self._survey.states[::stride]):
            serials = state[self._copies.roster_index].serial.tolist() if self._copies else [0]
            if serial in serials:
                layout.enter_all(state)
                seen.append(self._arrows(layout, state, serials.index(serial), with_camera=False))
        lanes = choose_lanes([arrows for arrows, _ in seen])
        some = [(in_lanes(arrows, lanes), window) for arrows, window in seen]
        spots = choose_spots(some, self._unit, not self._is_apart)
        boxes = [(0.0, 0.0, 0.0, 0.0)]
        for arrows, window in some if self._is_apart else ():
            for arrow, middle in zip(arrows, label_places(arrows, spots, window), strict=True):
                (x, y), (across, down) = middle or arrow.tail, arrow.half
                boxes += [(*arrow.point(arrow.length),) * 2, (x - across, y - down, x + across, y + down)]  # type: ignore[list-item]
        self._choices[serial] = _Choices(lanes, spots, union(*boxes))
        return self._choices[serial]


def arrangement_of(entity: Entity, frame: FrameContext) -> ForceArrangement:
    survey = frame.layout.force_surveys[entity.space.stage]
    if not survey.arrangements:
        survey = weakref.proxy(survey)  # it keeps them alive, not the other way round
        groups: list[list[ArrowMaker]] = []
        for maker in (ArrowMaker(one, survey, frame.run) for one in survey.readers):
            group = next((group for group in groups if all(_go_together(maker, one) for one in group)), None)
            if group:
                group.append(maker)
            else:
                groups.append([maker])
        for group in groups:
            survey.arrangements |= dict.fromkeys(
                (maker.entity for maker in group), ForceArrangement(group, survey)
            )
    return survey.arrangements[entity]


def _go_together(one: ArrowMaker, other: ArrowMaker) -> bool:
    """Two of the same body are shown in turn, and so need not make way for each other."""
    a, b = one.diagram, other.diagram
    return not (a.is_apart or b.is_apart or (a.body is b.body and a.row is b.row))
