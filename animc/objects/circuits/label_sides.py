"""Chooses for all parts together the side on which each has its label."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from animc import portable_math
from animc.bind.entity import Entity
from animc.bind.text_choices import can_change
from animc.evaluate.properties import Evaluator
from animc.evaluate.text_templates import TextFiller
from animc.expr.state import State
from animc.frame.context import FrameContext
from animc.geometry.path import Vector
from animc.objects.circuits.board_scale import board_scale
from animc.objects.circuits.dots import DOT_RADIUS
from animc.objects.circuits.drawing_plan import plan_of
from animc.objects.text.label import clearance, extent_along
from animc.schema.circuits.parts import CAPTION, SYMBOL_REACH, CircuitPartSpec
from animc.schema.common_forms import ANCHORS
from animc.schema.objects import LabelSpec
from animc.simulate.circuits.wiring import Wiring

_READING = 2.2  # em: half the width of a reading such as −12.3 mA
_sides: WeakKeyDictionary[Wiring, dict[int, float]] = WeakKeyDictionary()


class _Label(NamedTuple):
    """In design px, with y down."""

    branch: int
    written: float  # the side that the file asks for, or 0
    middle: np.ndarray  # of its branch
    out: Vector  # towards side 1
    length: float  # of its branch
    reach: float  # of its symbol
    half: Vector  # of its box
    is_mirrored: bool  # whether the board's y is up

    @property
    def depth(self) -> float:
        return self.reach + 2 * extent_along(self.half, self.out)

    def box(self, side: float) -> np.ndarray:
        centre = self.middle + np.array(self.out) * side * (self.depth + self.reach) / 2
        return np.concatenate([centre - self.half, centre + self.half])


def written_side(spec: CircuitPartSpec, out: Vector) -> float:
    """1 if the label's `side` lies towards `out`, -1 if it lies opposite, and 0 if it tells neither."""
    label = spec.get(CircuitPartSpec.label)
    if not isinstance(label, LabelSpec) or label.side == "auto":
        return 0.0
    across, down = ANCHORS.get(
        label.usual_side.replace("above", "top").replace("below", "bottom"), (0.5, 0.5)
    )
    towards = out[0] * (across - 0.5) + out[1] * (down - 0.5)
    return math.copysign(1, towards) if abs(towards) > 1e-9 else 0.0


def label_sides(frame: FrameContext, wiring: Wiring) -> dict[int, float]:
    """By branch: 1 for the side that +y is of +x on the screen, or -1. It holds for the whole run.

    Each takes the side where lines and earlier labels leave more room; then the outside; then above or right.
    """
    if wiring in _sides:
        return _sides[wiring]
    sides, taken, plan = dict[int, float](), dict[int, list[np.ndarray]](), plan_of(wiring)
    for label in sorted(_labels(frame, wiring), key=lambda one: not one.written):
        boxes = taken.setdefault(wiring.boards[wiring.branches[label.branch].start], [])
        merits, (x, y) = {}, label.out
        for side in (1.0, -1.0):
            room = plan.rooms(label.branch)[(side < 0) != label.is_mirrored]
            free = min(room.free * label.length / label.depth, 1.0) - _covered(label.box(side), boxes)
            merits[side] = round(free, 6), room.is_outside, side * (x - 1.001 * y)
        sides[label.branch] = label.written or max(merits, key=merits.__getitem__)
        if all(label.half):
            boxes.append(label.box(sides[label.branch]))
    return _sides.setdefault(wiring, sides)


def _covered(box: np.ndarray, others: list[np.ndarray]) -> float:
    """The largest share of the box that another hides. A sliver, which is only their gaps, counts as none."""
    table, size = np.array(others).reshape(-1, 4), box[2:] - box[:2]
    shared = (np.minimum(table[:, 2:], box[2:]) - np.maximum(table[:, :2], box[:2]) - size[1] / 8).clip(0)
    return float((shared[:, 0] * shared[:, 1]).max(initial=0) / (size[0] * size[1] or 1.0))


def _labels(frame: FrameContext, wiring: Wiring) -> Iterator[_Label]:
    parts: list[Entity[Any]] = [one for one in frame.run.plan.scene.subtree() if one.spec.is_circuit_part]
    scales = {one: board_scale(frame, one) for one in parts}
    entities, places = {one.identity: one for one in parts}, np.array(wiring.places)
    state = frame.run.at(0.0)
    frame.layout.enter_all(state)
    for (identity, row), own in wiring.of_copy.items():
        entity = entities[identity]
        scale, half = scales[entity], _half_size(state, entity, row)
        number = plan_of(wiring).main(own)
        start, end = places[[wiring.branches[number].start, wiring.branches[number].end]] * scale
        x, y = (end - start).tolist()
        if length := portable_math.hypot(x, y):
            out = -y / length, x / length
            reach = (
                DOT_RADIUS if entity.spec.kind == "wire" else SYMBOL_REACH
            ) * entity.binding.theme.get().unit
            written, is_mirrored = written_side(entity.spec, out), scale[0] * scale[1] < 0
            yield _Label(number, written, (start + end) / 2, out, length, reach, half, is_mirrored)


def _half_size(state: State, entity: Entity[CircuitPartSpec], row: int) -> Vector:
    """As it reads at the start, but wide enough for any reading."""
    filler = TextFiller(entity.binding, entity.copies)
    values = Evaluator(entity.values.only(CAPTION, CircuitPartSpec.font_size), entity.copies)(state)
    number, size = (
        np.atleast_1d(values[key]).take(row, mode="clip").item()
        for key in (CAPTION, CircuitPartSpec.font_size)
    )
    if not size > 0 or (block := filler.block(number, state, row, size=size)).width <= 0:
        return 0.0, 0.0
    across, down = clearance(block, size, 1.0)
    return max(across, _READING * size * can_change(entity.binding, entity.values[CAPTION])), down
