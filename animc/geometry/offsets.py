"""Path offsetting in Python, for processors on which pyclipper's own differs (see `polygon_ops`).

Coordinates are whole numbers. The outlines still have loops, which a union removes.
Each point is the one that pyclipper finds on x86-64, so the order of the arithmetic matters throughout.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from animc import portable_math
from animc.geometry.rings import Point, Rings

_Normal = tuple[float, float]


class PathOffsetter:
    """Collects the outlines at a distance from the lines and polygons that are added."""

    def __init__(
        self, distance: float, mitre_limit: float | None, sag: float = 0.25, flat_ends: bool = True
    ) -> None:
        """Without a `mitre_limit`, corners are round, with chords that stray by at most `sag`."""
        self._distance, self._flat_ends = distance, flat_ends
        self._least_mitred = None if mitre_limit is None else 2 / (mitre_limit * mitre_limit)  # 1 + cosine
        self._chords, self._sin, self._cos = _circle(distance, sag)
        self._xy: list[float] = []
        self._ends: list[int] = []

    def add_polygon(self, points: Sequence[Point]) -> None:
        self._ring(points, _normals([*points, points[0]]))

    def add_line(self, points: Sequence[Point], closed: bool) -> None:
        if not self._chords:
            return
        points = [point for point, _ in groupby(points)]
        if closed and len(points) > 1 and points[0] == points[-1]:
            points.pop()
        if len(points) == 1:
            self._dot(*points[0])
        elif closed:
            if sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise([*points, points[0]])) < 0:
                points.reverse()
            there = _normals([*points, points[0]])
            first, *back = _reversed(there)
            self._ring(points, there)
            self._ring(points[::-1], [*back, first])
        else:
            there = _normals(points)
            for way, normals in (points, there), (points[::-1], _reversed(there)):
                self._side(way[1:-1], normals[1:], normals[0])
                self._cap(way[-1], normals[-1])
            self._close()

    def rings(self) -> Rings:
        xy = np.array(self._xy)
        xy += np.copysign(0.5, xy)
        return Rings(xy.astype(np.int64).reshape(-1, 2), np.array(self._ends, np.intp))

    def _close(self) -> None:
        self._ends.append(len(self._xy) // 2)

    def _ring(self, corners: Sequence[Point], normals: Sequence[_Normal]) -> None:
        self._side(corners, normals, normals[-1])
        self._close()

    def _side(self, corners: Sequence[Point], leaving: Iterable[_Normal], arriving: _Normal) -> None:
        """Adds the corners' joins. `leaving` has each outgoing normal, `arriving` the first incoming."""
        xy, distance, least_mitred = self._xy, self._distance, self._least_mitred
        one_chord = self._cos if self._chords > 2 else -2.0  # the cosine of a turn that surely takes just one
        ax, ay = arriving
        for (x, y), (bx, by) in zip(corners, leaving, strict=False):
            sine, cosine = ax * by - bx * ay, ax * bx + ay * by
            gap = sine * distance
            if -1 < gap < 1 and cosine > 0:  # Too slight to show, so it counts towards the next corner.
                xy += x + ax * distance, y + ay * distance
                continue
            if gap < 0:  # The inner side loops through the corner, and the union removes the loop.
                xy += x + ax * distance, y + ay * distance, x, y, x + bx * distance, y + by * distance
            elif least_mitred is None and cosine > one_chord:
                xy += x + ax * distance, y + ay * distance, x + bx * distance, y + by * distance
            elif least_mitred is None:
                # math.atan2 is portable enough here, as it only gives a count.
                self._arc(x, y, ax, ay, self._chords_for(math.atan2(sine, cosine)))
                xy += x + bx * distance, y + by * distance
            elif 1 + cosine >= least_mitred:
                reach = distance / (1 + cosine)
                xy += x + (ax + bx) * reach, y + (ay + by) * reach
            else:  # The mitre is cut off at the distance.
                cut = float(portable_math.tan(portable_math.atan2(sine, cosine) / 4))
                xy += x + distance * (ax - ay * cut), y + distance * (ay + ax * cut)
                xy += x + distance * (bx + by * cut), y + distance * (by - bx * cut)
            ax, ay = bx, by

    def _cap(self, point: Point, normal: _Normal) -> None:
        (x, y), (nx, ny) = point, normal
        self._arc(x, y, nx, ny, 1 if self._flat_ends else self._chords_for(math.pi))
        self._xy += x - nx * self._distance, y - ny * self._distance

    def _dot(self, x: int, y: int) -> None:
        if self._least_mitred is None:
            self._arc(x, y, 1.0, 0.0, int(self._chords))
        else:
            for across, down in (-1, -1), (1, -1), (1, 1), (-1, 1):
                self._xy += x + across * self._distance, y + down * self._distance
        self._close()

    def _chords_for(self, angle: float) -> int:
        return int(self._chords / math.tau * abs(angle) + 0.5) or 1

    def _arc(self, x: int, y: int, nx: float, ny: float, chords: int) -> None:
        """Adds the start of each chord of an arc about (x, y), beginning in the direction (nx, ny)."""
        xy, distance, sin, cos = self._xy, self._distance, self._sin, self._cos
        for _ in range(chords):
            xy += x + nx * distance, y + ny * distance
            nx, ny = nx * cos - sin * ny, nx * sin + ny * cos


@lru_cache(maxsize=256)
def _circle(radius: float, sag: float) -> tuple[float, float, float]:
    """How many chords make a circle, and the sine and cosine of one chord's angle. 0 for no radius."""
    if radius < 1e-20:
        return 0.0, 0.0, 1.0
    chords = min(math.pi / float(portable_math.acos(1 - min(sag, radius / 4) / radius)), radius * math.pi)
    sin, cos = portable_math.sincos(math.tau / chords)
    return chords, float(sin), float(cos)


def _normals(points: Sequence[Point]) -> list[_Normal]:
    normals = []
    for (x0, y0), (x1, y1) in pairwise(points):
        dx, dy = float(x1 - x0), float(y1 - y0)
        scale = 1 / math.sqrt(dx * dx + dy * dy)
        normals.append((dy * scale, -(dx * scale)))
    return normals


def _reversed(normals: Sequence[_Normal]) -> list[_Normal]:
    return [(-x, -y) for x, y in reversed(normals)]
