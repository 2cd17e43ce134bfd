"""Follows a ray among media, mirrors, stops and thin lenses.

A ray remembers no medium. Each stretch asks which one lies between two crossings of its line, so shapes
may nest, overlap and touch, and a ray may start anywhere.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from animc.geometry.optics.shapes import RESOLUTION, Combined, Hit, PlacedOutline, Shape
from animc.geometry.optics.surfaces import Straight, Surface
from animc.geometry.path import Vector

Role = Literal["medium", "mirror", "stop", "lens"]

_GRAZING = 1e-7  # the cosine of an angle of incidence at which a ray only touches
_CRITICAL = 1e-13  # within which the squared sine of refraction counts as 1
_PARALLEL = 1e-6  # the sine of the angle between two surfaces that make no corner
_SIDESTEP = 1e3  # resolutions, by which a ray passes a corner
_SIDESTEPS = 3


class Element(NamedTuple):
    role: Role
    shape: Shape
    owner: object = None
    index_at: Callable[[float], float] | None = None  # of a medium, by the wavelength
    disperses: bool = False
    focal_length: float = 0.0  # of a lens, which lies along its own y axis


class Meeting(NamedTuple):
    element: Element
    surface: Surface
    from_left: bool  # of the surface, in its own coordinates
    reflected: bool


class Way(NamedTuple):
    """A traced ray."""

    points: list[Vector]  # its start, and where it meets anything
    direction: Vector  # of its last stretch
    ends: bool  # at its last point; if not, it goes on from there for ever
    meetings: list[Meeting]
    disperses: bool  # whether another wavelength may take another way

    @property
    def images_sharply(self) -> bool:
        """Whether all rays from its start that meet the same things have one image."""
        return all(
            one.element.role == "lens" or (one.reflected and isinstance(one.surface, Straight))
            for one in self.meetings
        )


class _Boundary(NamedTuple):
    """Where something happens to a ray."""

    hit: Hit
    element: Element
    media: tuple[Element | None, Element | None]  # before and behind it
    is_corner: bool


class Tracer:
    """The elements are in drawing order."""

    def __init__(self, elements: Sequence[Element]) -> None:
        self.elements = elements
        self._media = [one for one in elements if one.role == "medium"]
        self._nested: dict[tuple[int, int], bool] = {}

    def trace(
        self, start: Vector, direction: Vector, wavelength: float, most: int, reflect_at: Sequence[float] = ()
    ) -> Way:
        """It ends where it would be turned more than `most` times.

        `reflect_at` numbers the boundaries between media that reflect it, from 1.
        """
        (x, y), (dx, dy) = start, _unit(*direction)
        points, meetings = [start], list[Meeting]()
        resolution, boundaries, disperses = 0.0, 0, False
        while True:
            resolution = max(resolution, RESOLUTION * (abs(x) + abs(y)))
            found = self._next(x, y, dx, dy, resolution, wavelength)
            for _ in range(_SIDESTEPS):  # a corner has no normal, so the ray passes just beside it
                if not (found and found.is_corner):
                    break
                step, ahead = _SIDESTEP * found.hit[4], found.hit[0] / 2
                x, y = x + dx * ahead - dy * step, y + dy * ahead + dx * step
                found = self._next(x, y, dx, dy, resolution, wavelength)
            if found is None:
                return Way(points, (dx, dy), False, meetings, disperses)
            (along, nx, ny, surface, resolution), element = found.hit, found.element
            x, y, cos = x + dx * along, y + dy * along, dx * nx + dy * ny
            points.append((x, y))
            turned: Vector | None = None
            is_last = element.role == "stop" or (element.role == "lens" and not element.focal_length)
            if is_last or len(meetings) >= most:
                meetings.append(Meeting(element, surface, cos < 0, False))
                return Way(points, (dx, dy), True, meetings, disperses)
            if element.role == "lens":
                turned = _through_lens(element, x, y, dx, dy)
            elif element.role == "medium":
                boundaries += 1
                disperses = disperses or any(one and one.disperses for one in found.media)
                before, behind = (_index(one, wavelength) for one in found.media)
                turned = None if boundaries in reflect_at else _refracted(dx, dy, nx, ny, before / behind)
            meetings.append(Meeting(element, surface, cos < 0, turned is None))
            dx, dy = _unit(*(turned or (dx - 2 * cos * nx, dy - 2 * cos * ny)))

    def _next(
        self, x: float, y: float, dx: float, dy: float, resolution: float, wavelength: float
    ) -> _Boundary | None:
        ahead, aside = list[tuple[Hit, int]](), 0.0
        for number, element in enumerate(self.elements):
            for hit in element.shape.hits(x, y, dx, dy, resolution):
                cos = abs(dx * hit[1] + dy * hit[2])
                if hit[0] != hit[0]:
                    aside = max(aside, 8 * hit[4])
                elif cos > _GRAZING and hit[0] * cos > hit[4]:  # and so not the surface that it leaves
                    ahead.append((hit, number))
        if not ahead:
            return None
        ahead.sort(key=lambda one: one[0][0])
        clusters = list(_clustered(ahead, dx, dy))

        def probes(place: int) -> list[Vector]:
            """Before a cluster. Where the ray runs along a side, it is only in what lies on both hands."""
            if place == len(clusters):
                return []
            along = _probed(clusters[place - 1][-1][0][0] if place else 0.0, clusters[place][0][0][0])
            steps = (aside, -aside) if aside else (0.0,)
            return [(x + dx * along - dy * step, y + dy * along + dx * step) for step in steps]

        def medium(points: list[Vector]) -> Element | None:
            found = [self._medium_at(*point) for point in points] or [None]
            return min(found, key=lambda one: _index(one, wavelength)) if found[1:] else found[0]

        near = probes(0)
        before = medium(near)
        for place, cluster in enumerate(clusters):
            far = probes(place + 1)
            behind, chosen = medium(far), None
            for hit, number in sorted(cluster, key=lambda one: one[1]):  # the one on top counts
                element = self.elements[number]
                if element.role != "medium" and _is_outline(element.shape, near, far):
                    chosen = hit, element
            if chosen is None and _index(before, wavelength) != _index(behind, wavelength):
                own = ((hit, self.elements[number]) for hit, number in cluster)
                chosen = next((one for one in own if one[1].role == "medium"), None)
            if chosen:
                (_, nx, ny, _, _), element = chosen
                rivals = (
                    hit for hit, n in cluster if element.role == "medium" or self._acts_like(n, element)
                )
                is_corner = any(abs(nx * hit[2] - ny * hit[1]) > _PARALLEL for hit in rivals)
                return _Boundary(*chosen, (before, behind), is_corner and element.role != "stop")
            near, before = far, behind
        return None

    def _acts_like(self, number: int, element: Element) -> bool:
        return self.elements[number].role == element.role

    def _medium_at(self, x: float, y: float) -> Element | None:
        """The one on top, unless another lies wholly in it."""
        found = None
        for number, medium in enumerate(self._media):
            if medium.shape.contains(x, y) and (
                found is None or not self._lies_in(found, number) or self._lies_in(number, found)
            ):
                found = number
        return None if found is None else self._media[found]

    def _lies_in(self, inner: int, outer: int) -> bool:
        if (inner, outer) not in self._nested:
            own, other = self._media[inner].shape, self._media[outer].shape
            points = (point for point in own.beside_outline() if own.contains(*point))
            self._nested[inner, outer] = all(other.contains(*point) for point in points)
        return self._nested[inner, outer]


def _probed(start: float, end: float) -> float:
    """Off the middle, which is where a symmetric figure has the ray touch something."""
    return start + (end - start) * 0.4142135623730951


def _clustered(hits: list[tuple[Hit, int]], dx: float, dy: float) -> Iterator[list[tuple[Hit, int]]]:
    """Those at one place, as on a face that two shapes share."""
    cluster = hits[:1]
    for one in hits[1:]:
        last, hit = cluster[-1][0], one[0]
        cos = min(abs(dx * each[1] + dy * each[2]) for each in (last, hit))
        if (hit[0] - last[0]) * cos > 2 * max(last[4], hit[4]):
            yield cluster
            cluster = []
        cluster.append(one)
    yield cluster


def _is_outline(shape: Shape, near: list[Vector], far: list[Vector]) -> bool:
    """Only some of what the parts of a combination draw is its outline."""
    if not isinstance(shape, Combined):
        return True
    before, behind = (bool(side) and all(shape.contains(*point) for point in side) for side in (near, far))
    return before != behind


def _index(medium: Element | None, wavelength: float) -> float:
    return medium.index_at(wavelength) if medium and medium.index_at else 1.0


def _unit(x: float, y: float) -> Vector:
    length = math.sqrt(x * x + y * y)
    return x / length, y / length


def _refracted(dx: float, dy: float, nx: float, ny: float, ratio: float) -> Vector | None:
    """Snell's law, or None for total reflection. At the critical angle it runs along the surface."""
    sin = ratio * (dy * nx - dx * ny)
    room = (1 - sin) * (1 + sin)
    if room < -_CRITICAL:
        return None
    cos = math.copysign(math.sqrt(room), dx * nx + dy * ny) if room > _CRITICAL else 0.0
    return cos * nx - sin * ny, cos * ny + sin * nx


def _through_lens(lens: Element, x: float, y: float, dx: float, dy: float) -> Vector:
    """Its slope falls by its height over the focal length, so all rays from one point have one image."""
    shape = lens.shape
    assert isinstance(shape, PlacedOutline)
    height, (u, v) = shape.own_point(x, y)[1], shape.own_way(dx, dy)
    size = abs(lens.focal_length)  # as a factor, since a quotient could overflow
    u, v = u * size, v * size - abs(u) * height * math.copysign(1.0, lens.focal_length)
    return shape.affine._replace(dx=0.0, dy=0.0).point(u, v)
