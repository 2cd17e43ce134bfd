"""A ray object with its copies, traced from numbers; and `tip` and its kin as formulas."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from animc import limits
from animc.bind.entity import Entity
from animc.bind.optics.bench import Bench, outer_map, own_map
from animc.bind.optics.recipes import Workshop, fingerprint, in_row
from animc.diagnostics import InputError, RunError, Span
from animc.expr.functions import polar
from animc.expr.graph import Node
from animc.expr.state import Numbers, Population, Slot, State
from animc.expr.values import WrongKind, as_number
from animc.geometry.optics.tracer import Tracer, Way
from animc.geometry.path import Affine, Vector
from animc.schema.optics.keys import SODIUM_LINE, RaySpec

_SHORTEST = 2.0  # nm; a wavelength up to this was written in metres or micrometres
_NO_LIGHT = '"wavelength" is in nm, and {:g} nm is no light'
_IN_NM = "write 650 for red light, not 650e-9 or 0.65"
_RESULTS = 5  # the tip, the direction and the turns


class Launch(NamedTuple):
    """One copy of a ray at one instant, in the coordinates of its scene or panel."""

    tracer: Tracer
    outer: Affine  # from the coordinates of its `at`
    start: Vector
    direction: Vector
    wavelength: float
    most: int
    reflect_at: tuple[float, ...]

    def traced(self) -> Way:
        return self.tracer.trace(*self[2:])


class Launcher:
    """Takes the numbers of `BoundRay.inputs`. It keeps what it has traced while those stay."""

    def __init__(self, workshop: Workshop, own: int, copies: Population | None, span: Span) -> None:
        self._workshop, self._own, self._copies, self._span = workshop, own, copies, span
        self._latest: tuple[object, list[tuple[Launch, Way] | None]] = None, []

    def traced(
        self, state: State, numbers: Sequence[Numbers], whole: bool = False
    ) -> list[tuple[Launch, Way] | None]:
        """For each copy; None if it has no direction. With `whole`, it also meets what is hidden."""
        own, copies, stage = numbers[: self._own], self._copies, self._workshop.stage
        count = copies.size(state) if copies else 1
        limits.require_within(count, limits.RAYS, "copies of a ray", self._span)
        tracer = self._workshop.tracers(state, numbers[self._own :], whole)
        panels = copies.rows_in(stage, state).tolist() if copies and stage else [0] * count
        tracers = list(map(tracer, panels))
        latest, key = self._latest, (fingerprint(own), tracers)
        if latest[0] != key:
            found, turns = list[tuple[Launch, Way] | None](), 0
            for row in range(count):
                if launch := self._launch(tracers[row], in_row(own, row)):
                    turns += len((way := launch.traced()).meetings)
                    self.require_few(turns)
                found.append((launch, way) if launch else None)
            latest = self._latest = key, found
        return latest[1]

    def require_few(self, turns: int) -> None:
        hint = 'lower its "count" or its "max_turns"'
        limits.require_within(turns, limits.RAY_STRETCHES, "stretches of one ray's copies", self._span, hint)

    def _launch(self, tracer: Tracer, numbers: tuple[float, ...]) -> Launch | None:
        outer, (x, y, dx, dy, wavelength, most, *reflect_at) = Affine(*numbers[:6]), numbers[6:]
        if not (all(map(math.isfinite, numbers)) and outer.zoom > 0 and (size := abs(dx) + abs(dy))):
            return None
        if wavelength <= _SHORTEST:
            raise RunError(_NO_LIGHT.format(wavelength), self._span, _IN_NM)
        direction = outer._replace(dx=0.0, dy=0.0).point(dx / size, dy / size)
        turns = min(max(int(most), 0), limits.RAY_TURNS)
        return Launch(tracer, outer, outer.point(x, y), direction, wavelength, turns, tuple(reflect_at))


def _results(state: State, launcher: Launcher, many: bool, *numbers: Numbers) -> tuple[Numbers, ...]:
    rows = [
        _of_last_stretch(*one) if one else (math.nan,) * _RESULTS for one in launcher.traced(state, numbers)
    ]
    return tuple(np.array(rows, float).reshape(-1, _RESULTS).T) if many else rows[0]


def _of_last_stretch(launch: Launch, way: Way) -> tuple[float, ...]:
    back = launch.outer.inverse()
    dx, dy = back._replace(dx=0.0, dy=0.0).point(*way.direction)
    length = math.sqrt(dx * dx + dy * dy)
    return *back.point(*way.points[-1]), dx / length, dy / length, float(len(way.meetings) - way.ends)


class BoundRay:
    def __init__(self, ray: Entity[RaySpec], bench: Bench, marker: Slot) -> None:
        """Every result reads the marker."""
        graph, values, copies = ray.graph, ray.values, ray.copies
        at = values[RaySpec.at]
        if goal := values.get(RaySpec.towards):
            direction = goal[0] - at[0], goal[1] - at[1]
            if all(part.constant == 0 for part in direction):
                hint = '"towards" is a point, in the same coordinates as "at"'
                raise InputError("this ray aims at its own start", ray.spec.where(RaySpec.towards), hint)
        else:
            x, y = polar(graph.number(1), values[RaySpec.angle])
            xx, xy, yx, yy = own_map(ray)[:4]
            direction = xx * x + xy * y, yx * x + yy * y
        own = [
            *outer_map(ray),
            *at,
            *direction,
            _wavelength(ray),
            values[RaySpec.max_turns],
            *_reflections(ray),
        ]
        rosters = [*bench.rosters, *([copies.roster] if copies else [])]
        arguments = [*(graph.lift(node, copies) for node in own), *bench.inputs]
        self.arguments = tuple(arguments)  # of the launcher
        self.inputs = (*arguments, *map(graph.read, rosters))  # all that its way depends on
        self.launcher = Launcher(bench.workshop, len(own), copies, ray.spec.span)
        self._fields = (
            arguments,
            (_results, (self.launcher, copies is not None)),
            copies,
            None,
            [marker, *rosters],
        )

    def result(self, place: int) -> Node:
        graph, copies = self.arguments[0].graph, self._fields[2]
        return graph.node("item", (graph.node("stateful", *self._fields),), place, copies)


def _wavelength(ray: Entity[RaySpec]) -> Node:
    if RaySpec.wavelength not in ray.values:
        return ray.graph.number(SODIUM_LINE)
    wavelength = ray.values[RaySpec.wavelength]
    if (wavelength <= _SHORTEST).constant:
        message = _NO_LIGHT.format(wavelength.constant)
        raise InputError(message, ray.spec.span_of(RaySpec.wavelength), _IN_NM)
    return wavelength


def _reflections(ray: Entity[RaySpec]) -> list[Node]:
    written = ray.values.get(RaySpec.reflect_at) or ()
    try:
        numbers = list(map(as_number, written if isinstance(written, tuple) else (written,)))
        if any(one.constant is not None and (one.constant < 0 or one.constant % 1) for one in numbers):
            raise WrongKind("boundaries are counted in whole numbers, from 1")
    except WrongKind as error:
        hint = "write 2 for the inner reflection of a raindrop, or [2, 3] for two"
        raise InputError(error.message, ray.spec.span_of(RaySpec.reflect_at), hint) from None
    return numbers
