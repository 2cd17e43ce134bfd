"""What rays meet: outlines of exact pieces, each in its own coordinates, and combinations of them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from animc.geometry.optics.surfaces import Elliptic, Straight, Surface, bezier
from animc.geometry.path import Affine, Vector
from animc.geometry.svg_path import ArcSegment, BezierSegment, SvgPath

# Lengths count as equal within this share of the largest coordinate that went into them.
RESOLUTION = 1e-12
_ANY_WAY = 0.8191725133961645, 0.5735471369216523  # along no side that anybody would write

# How far along the line, the surface's unit normal there, the surface, and the resolution as a length.
Hit = tuple[float, float, float, Surface, float]


class ExactOutline:
    """Surfaces about their own origin. If they are closed, their inside follows the non-zero rule."""

    def __init__(self, surfaces: Sequence[Surface]) -> None:
        self.surfaces = surfaces
        xs, ys = zip(*[point for one in surfaces for point in one.hull()] or [(0.0, 0.0)], strict=True)
        self.box = min(xs), min(ys), max(xs), max(ys)


def joined(points: Sequence[Vector], closed: bool) -> list[Surface]:
    return [Straight(a, b) for a, b in pairwise([*points, *points[:closed]]) if a != b]


def rounded_box(middle: Vector, size: Vector, corner: float) -> list[Surface]:
    (x, y), across, up = middle, abs(size[0]) / 2, abs(size[1]) / 2
    if not (across and up):
        return []
    radius, surfaces = max(min(corner, across, up), 0.0), list[Surface]()
    signs = ((1, 1), (-1, 1), (-1, -1), (1, -1))
    centres = [(x + a * (across - radius), y + b * (up - radius)) for a, b in signs]
    for n, (u, v) in enumerate(((radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius))):
        surfaces += joined([(cx + u, cy + v) for cx, cy in (centres[n - 1], centres[n])], False)
        surfaces += [Elliptic(centres[n], (u, v), (-v, u), math.pi / 2)] if radius else []
    return surfaces


def of_svg_path(path: SvgPath, closed: bool) -> list[Surface]:
    """With `closed`, every subpath is closed, as a fill closes it."""
    surfaces: list[Surface] = []
    for start, segments, is_closed in path.subpaths:
        here = start
        for segment in segments:
            if isinstance(segment, BezierSegment):
                surfaces.append(bezier(segment.controls))
            elif isinstance(segment, ArcSegment):
                arc = segment.outward, segment.onward, segment.sweep
                surfaces.append(Elliptic((here[0] - arc[0][0], here[1] - arc[0][1]), *arc))
            else:
                surfaces += joined([here, segment.end], False)
            here = segment.end
        surfaces += joined([here, start], False) if closed or is_closed else []
    return surfaces


class PlacedOutline:
    """An outline with its place. The map must have an inverse."""

    def __init__(self, outline: ExactOutline, affine: Affine) -> None:
        self.outline, self.affine = outline, affine
        xx, xy, yx, yy, dx, dy = affine
        self._area = area = xx * yy - xy * yx
        self._back = yy / area, -xy / area, -yx / area, xx / area
        left, bottom, right, top = outline.box
        self._middle = affine.point((left + right) / 2, (bottom + top) / 2)
        zoom = math.sqrt(xx * xx + xy * xy + yx * yx + yy * yy)
        self._radius = zoom * (right - left + top - bottom) / 2
        self.resolution = RESOLUTION * (abs(dx) + abs(dy) + zoom * max(map(abs, outline.box)))

    def own_point(self, x: float, y: float) -> Vector:
        return self.own_way(x - self.affine.dx, y - self.affine.dy)

    def own_way(self, dx: float, dy: float) -> Vector:
        xx, xy, yx, yy = self._back
        return xx * dx + xy * dy, yx * dx + yy * dy

    def hits(self, x: float, y: float, dx: float, dy: float, resolution: float) -> Iterator[Hit]:
        """Of the whole line with this unit way. A normal points to the surface's own left."""
        resolution = max(resolution, self.resolution)
        across, up = self._middle[0] - x, self._middle[1] - y
        if max(abs(dx * up - dy * across), -dx * across - dy * up) > self._radius + resolution:
            return
        line = *self.own_point(x, y), *self.own_way(dx, dy), resolution / abs(self._area)
        xx, xy, yx, yy = self.affine[:4]
        for surface in self.outline.surfaces:
            for along, u, v in surface.crossings(*line):
                tx, ty = xx * u + xy * v, yx * u + yy * v
                if length := math.copysign(math.sqrt(tx * tx + ty * ty), self._area):
                    yield along, -ty / length, tx / length, surface, resolution

    def contains(self, x: float, y: float) -> bool:
        (x, y), (left, bottom, right, top) = self.own_point(x, y), self.outline.box
        if not (left < x < right and bottom < y < top):
            return False
        (dx, dy), turns = _ANY_WAY, 0
        for surface in self.outline.surfaces:
            for along, u, v in surface.crossings(x, y, dx, dy, 0.0):
                if along > 0:
                    turns += 1 if dx * v > dy * u else -1
        return turns != 0

    def beside_outline(self) -> Iterator[Vector]:
        """Points just to either side of it."""
        for surface in self.outline.surfaces:
            for x, y, u, v in surface.samples():
                if (length := (abs(u) + abs(v)) * self.affine.zoom) > 0:
                    step = 1e3 * self.resolution / length
                    yield self.affine.point(x - v * step, y + u * step)
                    yield self.affine.point(x + v * step, y - u * step)


class Combined:
    """The union, intersection or difference of shapes. Its hits are those of all its parts."""

    def __init__(self, mode: str, parts: Sequence[Shape]) -> None:
        self._mode, self._parts = mode, parts

    def hits(self, x: float, y: float, dx: float, dy: float, resolution: float) -> Iterator[Hit]:
        for part in self._parts:
            yield from part.hits(x, y, dx, dy, resolution)

    def contains(self, x: float, y: float) -> bool:
        inside = (part.contains(x, y) for part in self._parts)
        if self._mode == "difference":
            return next(inside, False) and not any(inside)
        return any(inside) if self._mode == "union" else bool(self._parts) and all(inside)

    def beside_outline(self) -> Iterator[Vector]:
        for part in self._parts:
            yield from part.beside_outline()


Shape = PlacedOutline | Combined
NOTHING = Combined("union", ())
