"""Where the scene and each panel lie on the screen, and what part of the world they show."""

from __future__ import annotations

import math
from typing import NamedTuple

from animc.bind.entity import Space
from animc.bind.plan import Plan
from animc.compose.readout import Readout, of_rows
from animc.diagnostics import RunError
from animc.geometry.path import Affine, Box
from animc.signals.state import State, T

Range = tuple[float, float]


class Viewport(NamedTuple):
    """A space at one instant. Boxes are in design px, from the top left of the scene or panel around it."""

    area: Box
    window: Box  # the area without the room made for axes
    x: Range  # the coordinates at the window's left and right
    y: Range  # and at its top and bottom

    @property
    def scale(self) -> tuple[float, float]:
        """Design px for a unit along x and y, negative where the coordinate runs against the screen's."""
        left, top, right, bottom = self.window
        return (right - left) / (self.x[1] - self.x[0]), (bottom - top) / (self.y[1] - self.y[0])

    @property
    def affine(self) -> Affine:
        across, down = self.scale
        return Affine(
            across, 0, 0, down, self.window[0] - across * self.x[0], self.window[1] - down * self.y[0]
        )


class Layout:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.spaces = [entity.inside for entity in plan.scene.family() if entity.inside]
        self._readouts = {space: Readout(self._written(space), space.stage.copies) for space in self.spaces}

    @staticmethod
    def _written(space: Space) -> dict:
        zero = space.stage.graph.number(0)
        area = space.stage.values["area"] if space.stage.parent else (zero, zero, *space.size)
        ranges = {name: space.written_range(axis) for axis, name in enumerate("xy")}
        return {"area": area} | {name: ends for name, ends in ranges.items() if ends}

    def given(self) -> dict[int, float]:
        """The length of a px in each view where that is known before the simulation, by slot."""
        state = [math.nan] * len(self._plan.binding.graph.slots)
        fixed = [space for space in self.spaces if space.fixed]
        for space in fixed:
            self.enter(space, state)
        return {slot.index: state[slot.index] for space in fixed for slot in space.px_slots}

    def enter(self, space: Space, state: State, row: int = 0) -> Viewport:
        """The space's viewport. From now on, the state knows how long a px is in it."""
        viewport = self._viewport(space, state, row)
        for slot, scale in zip(space.px_slots, viewport.scale, strict=False):
            state[slot.index] = (
                1 / abs(scale) if slot.copies is None else state[slot.copies.index.index] * 0 + 1 / abs(scale)
            )
        return viewport

    def _viewport(self, space: Space, state: State, row: int) -> Viewport:
        written = of_rows(self._readouts[space](state), row)
        left, top, width, height = written["area"]
        width, height = max(width, 1e-3), max(height, 1e-3)
        area = left, top, left + width, top + height
        if space.in_pixels:
            return Viewport(area, area, (0.0, width), (0.0, height))
        x, y = written["x"], written["y"]
        if not all(1e-100 < abs(high - low) < 1e100 for low, high in (x, y)):
            raise RunError(
                f"the view is empty or endless at t = {state[T]:.6g}", space.stage.spec.where("view")
            )
        if not space.stage.spec.stretched:
            px = max(abs(x[1] - x[0]) / width, abs(y[1] - y[0]) / height)
            x, y = _widened(x, px * width), _widened(y, px * height)
        return Viewport(area, area, x, (y[1], y[0]))


def _widened(ends: Range, length: float) -> Range:
    extra = math.copysign(max(length - abs(ends[1] - ends[0]), 0.0), ends[1] - ends[0]) / 2
    return ends[0] - extra, ends[1] + extra
