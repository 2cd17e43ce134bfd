"""An object's outline in numbers: as solid convex pieces, as contours of splines, and its moments."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.collision import convex, spline_fitting, splines
from animc.geometry.collision.convex import Convex
from animc.geometry.collision.spline_fitting import Tracer
from animc.geometry.collision.splines import Spline
from animc.geometry.path import Affine, Vector
from animc.geometry.svg_path import SvgPath

# What the numbers of each kind are:
#   disc      its radius
#   polygon   the x and y of each corner; so for a polyline
#   box       its width, its height and the radius of its corners
#   arc       its radii along x and y, and the angles at which it begins and ends
#   path      none: it has SVG path data
#   curve     the ends of its parameter, and how far from its origin it counts; it has a tracer
ShapeKind = Literal["disc", "polygon", "polyline", "box", "arc", "path", "curve"]
Contour = tuple[Spline, ...]  # each begins where the one before ends

_JOINED = 1e-4  # share of a curve's size; stretches that end closer together are one contour


class CollisionShape(NamedTuple):
    kind: ShapeKind
    numbers: tuple[float, ...]
    affine: Affine  # from its own coordinates to those of its body or wall
    source: SvgPath | Tracer | None = None

    @property
    def corners(self) -> list[Vector]:
        """Of a polygon, a polyline or a box without its rounding."""
        numbers = self.numbers
        if self.kind == "box":
            x, y = abs(numbers[0]) / 2, abs(numbers[1]) / 2
            numbers = (-x, -y, x, -y, x, y, -x, y)
        return [self.affine.point(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]

    @property
    def scale(self) -> float:
        """Of one that is scaled alike along x and y."""
        return portable_math.hypot(self.affine.xx, self.affine.yx)

    def rounding(self) -> tuple[float, list[Vector]]:
        """The radius of a box's corners, and their centres, anticlockwise from that at +x and +y."""
        x, y = abs(self.numbers[0]) / 2, abs(self.numbers[1]) / 2
        radius = max(min(self.numbers[2], x, y), 0.0)
        x, y = x - radius, y - radius
        return radius, [(x, y), (-x, y), (-x, -y), (x, -y)]


@lru_cache(maxsize=256)
def solids(shape: CollisionShape) -> tuple[Convex, ...]:
    """The pieces that fill a disc, a box or a polygon. It raises NotSimple for one without an inside."""
    if shape.kind == "disc":
        if not shape.numbers[0] * shape.scale > 0:
            raise convex.NotSimple
        return (convex.disc(*shape.affine.point(0.0, 0.0), shape.numbers[0] * shape.scale),)
    radius, centres = shape.rounding() if shape.kind == "box" else (0.0, [])
    if not radius:
        return tuple(convex.decomposed(shape.corners))
    core = [shape.affine.point(*end) for ends in _ends_of_corners(radius, centres) for end in ends]
    discs = [
        convex.disc(*shape.affine.point(*centre), radius * shape.scale) for centre in dict.fromkeys(centres)
    ]
    return (*convex.decomposed(core), *discs)


def _ends_of_corners(radius: float, centres: Sequence[Vector]) -> Iterator[tuple[Vector, Vector]]:
    for (x, y), (dx, dy) in zip(
        centres, ((radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)), strict=True
    ):
        yield (x + dx, y + dy), (x - dy, y + dx)


@lru_cache(maxsize=256)
def moments(shape: CollisionShape) -> tuple[float, float, float, float]:
    """The area of a disc, a box or a polygon, its first moments, and its polar moment about the origin."""
    if shape.kind == "disc":
        radius = shape.numbers[0] * shape.scale
        area = math.pi * radius * radius
        return _about(shape.affine.point(0.0, 0.0), area, area * radius * radius / 2)
    radius, centres = shape.rounding() if shape.kind == "box" else (0.0, [])
    if not radius:
        area, along_x, along_y, polar = convex.moments(shape.corners)
        return (area, along_x, along_y, polar) if area > 0 else (-area, -along_x, -along_y, -polar)
    # A cross of two rectangles, and four quarter discs.
    r, x, y = (length * shape.scale for length in (radius, *centres[0]))
    bars = ((2 * x + 2 * r, 2 * y, 1), (2 * x, 2 * y + 2 * r, 1), (2 * x, 2 * y, -1))
    round_area = math.pi * r * r
    area = math.fsum(sign * w * h for w, h, sign in bars) + round_area
    polar = math.fsum(sign * w * h * (w * w + h * h) / 12 for w, h, sign in bars)
    polar += round_area * (r * r / 2 + x * x + y * y) + 8 * r * r * r / 3 * (x + y)
    return _about(shape.affine.point(0.0, 0.0), area, polar)


def _about(centre: Vector, area: float, own: float) -> tuple[float, float, float, float]:
    x, y = centre
    return area, area * x, area * y, own + area * (x * x + y * y)


def contours(shape: CollisionShape) -> tuple[Contour, ...]:
    """Its outline. It raises TooRough for a curve that cannot be fitted."""
    return tuple(filter(None, map(tuple, _contours(shape))))


def _contours(shape: CollisionShape) -> Iterator[list[Spline]]:
    kind, numbers, affine = shape.kind, shape.numbers, shape.affine

    def fitted(trace: Tracer, start: float, end: float, reach: float = math.inf) -> list[Spline]:
        return spline_fitting.fitted(lambda u: affine.points(trace(u).T).T, start, end, reach)

    if kind == "disc":
        yield fitted(_ellipse((0.0, 0.0), numbers[0], numbers[0]), 0.0, math.tau)
    elif kind == "arc":
        sweep = min(max(numbers[3] - numbers[2], -math.tau), math.tau)
        yield fitted(_ellipse((0.0, 0.0), *numbers[:2]), numbers[2], numbers[2] + sweep)
    elif kind == "box" and (rounding := shape.rounding())[0]:
        radius, centres = rounding
        ends, parts = list(_ends_of_corners(radius, centres)), []
        for n, centre in enumerate(centres):
            parts += _lines([affine.point(*ends[n - 1][1]), affine.point(*ends[n][0])])
            parts += fitted(_ellipse(centre, radius, radius), n * math.pi / 2, (n + 1) * math.pi / 2)
        yield parts
    elif isinstance(shape.source, SvgPath):
        for stretches in shape.source.stretches():
            yield [
                part
                for start, end, trace in stretches
                for part in (
                    fitted(trace, 0.0, 1.0) if trace else _lines([affine.point(*start), affine.point(*end)])
                )
            ]
    elif shape.source:
        reach = numbers[2] * shape.scale + abs(affine.dx) + abs(affine.dy)
        yield from _chained(fitted(shape.source, numbers[0], numbers[1], reach))
    else:
        corners = shape.corners
        yield _lines(corners if kind == "polyline" else [*corners, corners[0]])


def _ellipse(centre: Vector, across: float, up: float) -> Tracer:
    def trace(angle: np.ndarray) -> np.ndarray:
        sin, cos = portable_math.sincos(angle)
        return np.array([centre[0] + across * cos, centre[1] + up * sin])

    return trace


def _lines(points: Sequence[Vector]) -> list[Spline]:
    return [
        splines.straight(a, b)
        for a, b in pairwise(points)
        if abs(a[0] - b[0]) + abs(a[1] - b[1]) > 1e-12 * (abs(a[0]) + abs(a[1]))
    ]


def _chained(parts: list[Spline]) -> Iterator[list[Spline]]:
    near, chain = _JOINED * size_of(parts), parts[:1]
    for part in parts[1:]:
        if gap_between(chain[-1], part) > near:
            yield chain
            chain = []
        chain.append(part)
    yield chain


def size_of(parts: Sequence[Spline]) -> float:
    """The longer side of the box around them."""
    points = [point[1:3] for part in parts for point in part.polyline]
    return float(np.ptp(points, axis=0).max()) if points else 0.0


def gap_between(before: Spline, after: Spline) -> float:
    (x, y), (next_x, next_y) = before.at(before.last)[:2], after.at(after.first)[:2]
    return portable_math.hypot(next_x - x, next_y - y)


def is_closed(contour: Contour) -> bool:
    return gap_between(contour[-1], contour[0]) <= 1e-8 * size_of(contour)


def turn_between(before: Spline, after: Spline) -> float:
    """The angle of the corner where they meet."""
    (_, _, ax, ay), (_, _, bx, by) = before.heading(before.last), after.heading(after.first)
    return portable_math.atan2(ax * by - ay * bx, ax * bx + ay * by)


def wall_pieces(contour: Contour) -> list[Convex | Spline]:
    """Straight parts as segments, the others as they are, and a point at each corner or end of those."""
    pieces: list[Convex | Spline] = []
    closed = is_closed(contour)
    for place, part in enumerate(contour):
        start, end = part.at(part.first)[:2], part.at(part.last)[:2]
        if part.is_straight:
            pieces.append(convex.convex([start, end]))
            continue
        pieces.append(part)
        before, is_last = contour[place - 1], place == len(contour) - 1
        if not (place or closed) or (not before.is_straight and abs(turn_between(before, part)) > 1e-7):
            pieces.append(convex.disc(*start, 0.0))
        if is_last and not closed:
            pieces.append(convex.disc(*end, 0.0))
    return pieces
