"""The extents of a stage's objects over the whole run, for fitting its automatic view.

A size in px depends on the view that is being fitted. So the run is searched once, with px taken as nearly 0,
for the instants at which each object goes furthest; only those are measured again.
What depends on a bbox is left out, as boxes are laid out in the view.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from animc.bind import outline_formulas as symbolic
from animc.bind.entity import Entity, Space
from animc.bind.group_matrices import against_matrix, through_matrix
from animc.bind.text_choices import TextRowsSpec, can_change, nodes_in
from animc.evaluate.history import History
from animc.evaluate.text_templates import TextFiller
from animc.evaluate.value_ranges import video_states
from animc.expr.graph import Node
from animc.expr.program import Program
from animc.expr.state import State
from animc.expr.values import Point, WrongKind, rotated
from animc.geometry.boxes import FARTHEST_DATA, union
from animc.geometry.path import Box
from animc.layout.pinned_text import objects_in
from animc.layout.text_size import label_size
from animc.scenegraph.viewport import LOG_OF_ZERO, Range, Size
from animc.schema.behaviour import CurveExtent
from animc.schema.common_forms import ANCHORS
from animc.schema.objects import ObjectSpec

if TYPE_CHECKING:
    from animc.layout.force_survey import ForceSurvey

NO_PX = (1e-100, 1e-100)  # a px of nearly no length
_SIDES = ((-1, 0), (0, -1), (1, 0), (0, 1))
_CURVE_POINTS, _CURVE_INSTANTS = 257, 49
_MOST_CURVES = 16  # copies of one curve that are looked at
_READING = 4.4  # em that a changing value with its unit may take
_MOST_LABELS = 64  # copies of one text that are measured


def with_px(state: State, spaces: list[Space], px: Size) -> State:
    """A copy of the state in which a px has this length in each of the spaces."""
    state = state[:]
    for space in spaces:
        for slot, length in zip(space.px_slots, (*px, px[0]), strict=False):
            state[slot.index] = np.full(slot.copies.size(state), length) if slot.copies else length
    return state


def shown_formula(entity: Entity) -> Node:
    """Whether the entity is drawn, as a formula."""
    shown = entity.present
    for one in entity.outwards():
        if one.parent:
            values, time = one.values, one.graph.time
            shown &= values[ObjectSpec.visible] & (values[ObjectSpec.opacity] > 0)
            shown &= time >= values[ObjectSpec.start] - 1e-9 if ObjectSpec.start in values else shown
            shown &= time <= values[ObjectSpec.end] if ObjectSpec.end in values else shown
    return shown


def _in_stage(entity: Entity, point: Point) -> Point:
    """A point in the entity's own coordinates, in those of its scene or panel."""
    for one in (entity, *entity.groups_around()):
        at, scale = one.values[ObjectSpec.at], one.values[ObjectSpec.scale]
        point = through_matrix(one, point)
        x, y = rotated((point[0] * scale[0], point[1] * scale[1]), one.values[ObjectSpec.rotation])
        point = at[0] + x, at[1] + y
    return point


def _reach(entity: Entity, side: tuple[int, int]) -> Node:
    """How far its outline and stroke go towards one side."""
    graph, values = entity.graph, entity.values
    direction: Point = graph.number(side[0]), graph.number(side[1])
    for group in reversed(list(entity.groups_around())):
        x, y = rotated(direction, -group.values[ObjectSpec.rotation])
        direction = x * group.values[ObjectSpec.scale][0], y * group.values[ObjectSpec.scale][1]
        direction = direction if entity.spec.is_point else against_matrix(group, direction)
    try:
        outline = symbolic.reach(entity, direction)
    except WrongKind:  # a polygon or star whose corners vary in number
        outline = entity.spec.circumradius(values) * abs(values[ObjectSpec.scale][0])
    origin = _in_stage(entity, (graph.number(0), graph.number(0)))
    stroke = (
        values[ObjectSpec.stroke_width] / 2 * entity.space.px[abs(side[1])]
        if ObjectSpec.stroke in values
        else 0.0
    )
    return origin[abs(side[1])] * sum(side) + outline + stroke


class _ObjectExtent:
    """One object with its copies, and the states in which it is furthest towards each side."""

    def __init__(self, entity: Entity) -> None:
        self.entity, shown = entity, shown_formula(entity)
        reaches = [shown.select(_reach(entity, side), -FARTHEST_DATA) for side in _SIDES]
        self.program = Program([entity.graph.lift(node, entity.copies) for node in reaches])
        self._text = entity.spec.text_extent(entity.values)
        text_nodes = [*nodes_in(entity.binding, self._text.text), self._text.font_size] if self._text else []
        wrap = [self._text.max_width] if self._text and self._text.max_width else []
        self.reads_bbox = entity.binding.reads_bbox([*reaches, *text_nodes, *wrap])
        self.varies = any(node.varies for node in reaches) or bool(entity.copies and entity.copies.dynamic)
        self._furthest = [-FARTHEST_DATA] * 4
        self._states: dict[int, State] = {}

    def reaches(self, state: State) -> list[float]:
        if self.entity.copies and not self.entity.copies.size(state):
            return [-FARTHEST_DATA] * 4
        values = self.program(state)
        return [value if isinstance(value, float) else float(np.fmax.reduce(value)) for value in values]

    def observe(self, state: State) -> None:
        for side, reach in enumerate(self.reaches(state)):
            if self._furthest[side] < reach < FARTHEST_DATA:
                self._furthest[side], self._states[side] = reach, state

    def boxes(self, space: Space, px: Size) -> Iterator[Box]:
        for seen in {id(state): state for state in self._states.values()}.values():
            state = with_px(seen, [space], px)
            left, bottom, right, top = reaches = self.reaches(state)
            if all(abs(reach) < FARTHEST_DATA for reach in reaches):
                own = [(-left, -bottom, right, top), *(self._text_boxes(state, px) if px != NO_PX else ())]
                yield from own
                if self.entity.spec.label_side and px != NO_PX:
                    yield self._with_label(union(*own), px)

    def _with_label(self, box: Box, px: Size) -> Box:
        """With room on the side of its label, or on all sides if that is yet to be chosen."""
        side, (left, bottom, right, top) = self.entity.spec.label_side or "", box
        width, height = (length * unit for length, unit in zip(self._label_size, px, strict=True))
        x, y = (left + right) / 2, (bottom + top) / 2
        names = ("left", "below", "right", "above")
        room = [side == "auto" or name in side for name in names]
        for axis, usual in enumerate((1, -1)):
            if self.entity.space.direction(axis) != usual:
                room[axis::2] = room[axis::2][::-1]
        grown = (
            left - width * room[0],
            bottom - height * room[1],
            right + width * room[2],
            top + height * room[3],
        )
        return union(grown, (x - width / 2, y - height / 2, x + width / 2, y + height / 2))

    @cached_property
    def _label_size(self) -> Size:
        return label_size(self.entity)

    @cached_property
    def _text_layout(self) -> tuple[TextFiller, Program] | None:
        """For text and labels: a filler, and a program for its template, visibility, place and size."""
        entity, text, zero = self.entity, self._text, self.entity.graph.number(0)
        if text is None:
            return None
        wrap = text.max_width / entity.space.px[0] if text.max_width else zero
        at = _in_stage(entity, text.point or (zero, zero))
        nodes = (
            text.text.number,
            shown_formula(entity),
            *at,
            text.font_size,
            wrap,
            *entity.values[ObjectSpec.scale],
        )
        program = Program([entity.graph.lift(node, entity.copies) for node in nodes])
        return TextFiller(entity.binding, entity.copies), program

    def _text_boxes(self, state: State, px: Size) -> Iterator[Box]:
        if self._text is None or self._text_layout is None:
            return
        (filler, program), anchor, copies = self._text_layout, self._text.anchor, self.entity.copies
        count = copies.size(state) if copies else 1
        table = np.stack([np.broadcast_to(column, count) for column in program(state)], axis=1)
        outermost = np.concatenate([table[:, 2:4].argmin(0), table[:, 2:4].argmax(0)]).tolist()
        for row in range(count) if count <= _MOST_LABELS else outermost:
            number, shown, x, y, size, wrap, wider, higher = table[row].tolist()
            if not (shown and np.isfinite(table[row]).all() and size > 0):
                continue
            if isinstance(self.entity.spec, TextRowsSpec):
                width, height = self.entity.spec.estimated_size(self.entity, size, None)
            else:
                block = filler.block(number, state, row, size=size, max_width=round(wrap) or None)
                width, height = block.width, block.height
                if self._text.clearance and can_change(self.entity.binding, self._text.text):
                    width = max(width, _READING * size)
            width, height = width * abs(wider) * px[0], height * abs(higher) * px[1]
            if anchor:
                across, down = ANCHORS[anchor]
                yield x - across * width, y - (1 - down) * height, x + (1 - across) * width, y + down * height
            else:  # it may be on any side
                clearance = self._text.clearance * self.entity.binding.theme.get().unit
                width, height = width + clearance * px[0], height + clearance * px[1]
                yield x - width, y - height, x + width, y + height


class _SampledCurve:
    """A curve, sampled at some instants of the video."""

    @staticmethod
    def all_of(entity: Entity) -> list[_SampledCurve]:
        samples = {name: entity.graph.read(slot) for name, slot in entity.sample_slots.items()}
        return [_SampledCurve(entity, curve) for curve in entity.spec.curve_extents(entity.values, samples)]

    def __init__(self, entity: Entity, curve: CurveExtent) -> None:
        from animc.evaluate.field_sampler import FieldSampler

        self.entity, graph = entity, entity.graph
        point, ends = _in_stage(entity, curve.point), curve.range or ()
        self.follows_view = not ends
        nodes = [shown_formula(entity), *ends]
        self.reads_bbox = entity.binding.reads_bbox([*nodes, *point])
        self._outer = Program([graph.lift(node, entity.copies) for node in nodes])
        self._sampler = FieldSampler(entity, point)
        read = {slot for node in (*nodes, *point) for slot in node.reads if slot.varies}
        self.varies = bool(
            read - {*entity.sample_slots.values()} or (entity.copies and entity.copies.dynamic)
        )

    def points(self, state: State, view: Range) -> list[np.ndarray]:
        count = self.entity.copies.size(state) if self.entity.copies else 1
        columns: list[Any] = [*self._outer(state), *(view if self.follows_view else ())]
        shown, low, high = (np.broadcast_to(column, count) for column in columns)
        rows = shown.nonzero()[0].tolist()
        rows = rows if len(rows) <= _MOST_CURVES else [*rows[:: len(rows) // _MOST_CURVES + 1], rows[-1]]
        return [self._without_poles(state, row, *sorted((low[row], high[row]))) for row in rows]

    @np.errstate(all="ignore")
    def _without_poles(self, state: State, row: int, low: float, high: float) -> np.ndarray:
        """Its points, without the stretches that run off towards a pole."""

        def at(parameter: np.ndarray) -> np.ndarray:
            return self._sampler(state, row, x=parameter, u=parameter).T

        gap = (high - low) / (_CURVE_POINTS - 1)
        parameter = low + gap * np.arange(_CURVE_POINTS)
        points = at(parameter)
        finite = (np.abs(points) < FARTHEST_DATA).all(axis=1)
        points, parameter = points[finite], parameter[finite]
        keep = np.ones(len(points), bool)
        for axis, sign in ((0, -1), (0, 1), (1, -1), (1, 1)) if len(points) > 2 else ():
            reach = sign * points[:, axis]
            ranked = np.sort(reach)
            usual, middle = ranked[len(ranked) * 19 // 20], ranked[len(ranked) // 2]
            if ranked[-1] - middle <= 3 * (usual - middle):
                continue
            # Looked at ever more closely, a peak settles and a pole keeps growing.
            centre, width, heights = parameter[reach.argmax()], gap, [ranked[-1]]
            for _ in range(3):
                near = (centre + width * np.arange(-16, 17) / 16).clip(low, high)
                closer = np.nan_to_num(sign * at(near)[:, axis], nan=-np.inf)
                centre, width = near[closer.argmax()], width / 16
                heights.append(closer.max())
            if heights[-1] - middle > min(4 * (heights[1] - middle), 1e9 * (ranked[-2] - middle) or np.inf):
                keep &= reach <= usual
        return points[keep]


class Extents:
    """The extents of one stage's objects. `unfixed` are the spaces whose px the simulation does not know."""

    def __init__(
        self, space: Space, unfixed: list[Space], history: History, forces: ForceSurvey | None = None
    ) -> None:
        self._space, self._unfixed, self._history, self._forces = space, unfixed, history, forces
        drawn = [
            one
            for one in objects_in(space.stage)
            if (one.spec.fits_view and not one.spec.shows_forces)
            or (one.spec.is_group and one.spec.label_side)
        ]
        curves = (one for entity in drawn if entity.spec.is_curve for one in _SampledCurve.all_of(entity))
        outlines = (_ObjectExtent(entity) for entity in drawn if not entity.spec.is_curve)
        self._curves = [curve for curve in curves if not curve.reads_bbox]
        self._outlines = [outline for outline in outlines if not outline.reads_bbox]
        self._moving = [outline for outline in self._outlines if outline.varies]
        self._curve_points: dict[Range | None, np.ndarray] = {}
        run, time = history.run, space.stage.graph.time.data
        timed = any(time in node.reads for outline in self._moving for node in outline.program.outputs)
        # Where the two clocks differ, what follows the video's can be anywhere at one t.
        self._by_video = timed and bool(
            run.plan.scene.spec.has_clock or run.record.pauses or run.record.stop < math.inf
        )
        if self._moving and not self._by_video:
            history.subscribe(self._observe, timed)

    def _observe(self, state: State, outlines: list[_ObjectExtent] | None = None) -> None:
        state = with_px(state, self._unfixed, NO_PX)
        for outline in self._moving if outlines is None else outlines:
            outline.observe(state)

    @cached_property
    def _searched(self) -> list[_ObjectExtent]:
        history = self._history
        history.replay()
        for state in video_states(history.run, 60, 8192) if self._by_video else ():
            self._observe(state)
        self._observe(history.run.shown_at(0.0), self._outlines)
        return self._outlines

    @cached_property
    def _ray_boxes(self) -> list[Box]:
        if not (rays := [one for one in objects_in(self._space.stage) if one.spec.is_ray]):
            return []
        from animc.layout.ray_survey import last_stretch_boxes

        without_px = partial(with_px, spaces=self._unfixed, px=NO_PX)
        boxes = [box for ray in rays for box in last_stretch_boxes(ray, self._history.run, without_px)]
        return [union(*boxes)] if boxes else []

    def boxes(self, px: Size) -> list[Box]:
        """Boxes around the objects where they go furthest, if a px is this long. Curves are left out."""
        boxes = [box for outline in self._searched for box in outline.boxes(self._space, px)]
        boxes += self._ray_boxes
        if self._forces:
            boxes += self._forces.boxes(px, partial(with_px, spaces=[self._space], px=px))
        return boxes

    def curves(self, view: Range | None = None) -> np.ndarray:
        """Points of the curves that have a range, or with an x range, of those that follow the view."""
        if view not in self._curve_points:
            found = [np.empty((0, 2))]
            curves = [curve for curve in self._curves if curve.follows_view == (view is not None)]
            for n, state in enumerate(
                video_states(self._history.run, 1e3, _CURVE_INSTANTS) if curves else ()
            ):
                state = with_px(state, self._unfixed, NO_PX)
                for curve in curves:
                    found += curve.points(state, view or (0, 1)) if curve.varies or not n else []
            points = np.concatenate(found)
            self._curve_points[view] = points[points[:, 1] != LOG_OF_ZERO] if self._space.logs[1] else points
        return self._curve_points[view]
