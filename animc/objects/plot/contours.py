"""The contours of a field and the choice of their levels, and the lines of a curve with an `equation`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial

import numpy as np

from animc import limits
from animc.bind.entity import Entity
from animc.color import Rgba
from animc.diagnostics import InputError
from animc.evaluate.field_sampler import FieldSampler
from animc.frame.builder import BuildContext
from animc.geometry.clipping import grown
from animc.geometry.isolines.crossings import TooIntricate
from animc.geometry.isolines.dashes import steady_dashes
from animc.geometry.isolines.lines import isolines
from animc.geometry.isolines.search import ScalarField, lattice, peaks
from animc.geometry.measure import distances, leading_part
from animc.geometry.path import Path
from animc.geometry.regions import FINEST_DASH_PERIOD, MOST_DASHES
from animc.geometry.simplification import simplified
from animc.objects.plot.plane import Plane, colored, kept_while_still, path_of, surveyed_planes
from animc.scenegraph.display_list import Pen
from animc.scenegraph.nodes import PathNode, SceneNode
from animc.schema.keys import AnyKey, NumberKey, Pair, ValueKey
from animc.schema.objects import ObjectSpec

_USUAL_LEVELS = 10
_ROUND_STEPS = (1, 2, 5, 10, Fraction(5, 2), Fraction(1, 2))
_SURVEYED = (np.arange(64) + 0.4142) / 64  # shares of the window
_NEAR_POLE = 0.015  # the share of the picture around a pole that gets no contours


def traced_levels(
    context: BuildContext, f: ScalarField, levels: Sequence[float], key: AnyKey
) -> list[np.ndarray]:
    """The isolines in the window, and as far beyond it as their strokes show."""
    plane = Plane.of(context)
    window = grown(plane.window, max(context.props[ObjectSpec.stroke_width], 0.0) * context.transform.zoom)
    try:
        found = isolines(f, levels, window, plane.cell, limits.GRID_CROSSINGS)
    except TooIntricate:
        hint = "show a smaller part of the plane" + ', or fewer "levels"' * (key == "contours")
        raise InputError(
            "these lines lie too close together to be drawn", context.entity.spec.where(key), hint
        ) from None
    return [simplified(line.points) for line in found]


def stroked(context: BuildContext, path: Path, pen: Pen, changing: bool) -> tuple[Path, Pen]:
    """What to draw for isolines. If they change, that is their dashes, so that these hold still."""
    period = math.fsum(pen.dash)
    if not changing or period < FINEST_DASH_PERIOD:
        return path, pen
    lines = [np.concatenate([points, points[:closed]]) for points, closed in path.contours()]
    length = math.fsum(step for line in lines for step in distances(line[:-1], line[1:]).tolist())
    if length / period * len(pen.dash) / 2 > MOST_DASHES:
        return path, pen
    pattern, affine = np.array(pen.dash * (1 + len(pen.dash) % 2)), context.transform.affine
    found = (dash for line in lines for dash in steady_dashes(line, pattern, (affine.dx, affine.dy)))
    return Path.joined([Path.polyline(dash) for dash in found]), Pen(pen.paint, pen.width, "sharp")


def scalar_field(plane: Plane, sampler: FieldSampler) -> ScalarField:
    return lambda points: plane.values(sampler, points)[0]


def implicit_lines(
    context: BuildContext, sampler: FieldSampler, key: AnyKey, ends: Pair | None
) -> list[Path]:
    """Where the sampler gives 0 and x lies between the `ends`, ordered from left to right."""
    plane = Plane.of(context)

    def f(points: np.ndarray) -> np.ndarray:
        values = plane.values(sampler, points)[0]
        if ends:
            x = plane.affine.inverse().points(points)[..., 0]
            values[(x < min(ends)) | (x > max(ends))] = np.nan
        return values

    def place(line: np.ndarray) -> float:
        x, y = (line.min(axis=0) + line.max(axis=0)).tolist()
        return x - y / 7

    return [path_of(line) for line in sorted(traced_levels(context, f, [0.0], key), key=place)]


class Contours:
    def __init__(self, entity: Entity, formula: NumberKey, levels: ValueKey) -> None:
        self._formula, self._key, where = formula, levels, entity.spec.where
        self.sampler = FieldSampler(entity, (entity.values[formula],))
        if self.sampler.is_uniform:
            hint = 'write a formula such as x^2 + y^2; their number goes under "levels"'
            raise InputError("the formula of these contours has neither x nor y in it", where(formula), hint)
        written = entity.values.get(levels)
        self._listed = isinstance(written, tuple)
        count = _USUAL_LEVELS if written is None else len(written) if self._listed else written.constant
        if count is None or count < 1 or count % 1:
            hint = "write a count such as 10, or the values as a list such as [0.5] or [1, 2, 4]"
            raise InputError(
                "a count of levels is a whole number from 1 that does not change", where(levels), hint
            )
        limits.require_within(count, limits.CONTOUR_LEVELS, "levels", where(levels))
        self._count = int(count)
        self._round: list[float] | None = None

    def levels(self, context: BuildContext) -> Sequence[float]:
        if self._listed:
            return context.props[self._key]
        if self._round is None:
            planes = surveyed_planes(context.entity, context.frame, self.sampler.changing)
            ends = usual_range((scalar_field(plane, self.sampler), plane) for plane in planes)
            self._round = round_levels(*ends, self._count) if ends else []
        return self._round

    def nodes(self, context: BuildContext, colors: FieldSampler | None, usual: Rgba) -> Iterable[SceneNode]:
        make = partial(self._nodes, context, colors, usual)
        return kept_while_still(self, context, make, self.sampler, colors)

    def _nodes(self, context: BuildContext, colors: FieldSampler | None, usual: Rgba) -> Iterator[SceneNode]:
        f = scalar_field(Plane.of(context), self.sampler)
        found = traced_levels(context, f, self.levels(context), self._formula)
        lines = [leading_part(path_of(line, untangled=True), context.reveal) for line in found]
        for color, paths in colored(context, lines, colors, usual).items():
            if pen := context.pen(color):
                for path in paths:
                    drawn, own = stroked(context, path, pen, self.sampler.changing)
                    yield PathNode(drawn, None, own, name="contour")


@np.errstate(all="ignore")
def usual_range(fields: Iterable[tuple[ScalarField, Plane]]) -> Pair | None:
    """The least and the greatest value in any of the windows, apart from those close to a pole."""
    lows, highs = [], []
    for f, plane in fields:
        left, top, right, bottom = plane.window
        points = lattice(left + (right - left) * _SURVEYED, top + (bottom - top) * _SURVEYED).reshape(-1, 2)
        values = f(points)
        order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
        if not len(order):
            continue
        reach, sign = ((right - left) / 64, (bottom - top) / 64), np.array([-1.0, 1.0])
        ends, middle = values[order[[0, -1]]], values[order[len(order) // 2]]
        # Looked at ever more closely, a peak settles and a pole keeps growing.
        near, nearer = (peaks(f, points[order[[0, -1]]], sign, reach, rounds)[1] for rounds in (3, 9))
        is_pole = sign * (nearer - near) > 0.2 * sign * (near - middle)
        skipped = int(_NEAR_POLE * len(order))
        low, high = np.where(is_pole, values[order[[skipped, -1 - skipped]]], ends).tolist()
        lows.append(low)
        highs.append(high)
    return (min(lows), max(highs)) if lows and 0 < max(highs) - min(lows) < math.inf else None


def round_levels(low: float, high: float, count: int) -> list[float]:
    """The multiples of a round step between two values, as nearly `count` of them as can be."""
    decade = Fraction(10) ** Decimal((high - low) / (count + 1)).adjusted()
    steps = [decade * size for size in _ROUND_STEPS]

    def multiples(step: Fraction) -> range:
        return range(math.floor(Fraction(low) / step) + 1, math.ceil(Fraction(high) / step))

    step = min(steps, key=lambda step: abs(len(multiples(step)) - count - 0.25))
    return [float(n * step) for n in multiples(step)]
