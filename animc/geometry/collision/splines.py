"""Smooth plane curves as piecewise polynomials, and the nearest point on one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.path import Vector

Polynomial = tuple[Vector, ...]  # of s from -1 to 1, with the highest power first

_FACET = 0.04  # radians that a curve may turn along one edge of its `polyline`


class Foot(NamedTuple):
    """The point of a spline that is nearest to another point."""

    u: float
    nx: float  # the normal on the left of the way
    ny: float
    distance: float  # along that normal
    curvature: float  # of the parallel curve through the other point; positive if it turns left
    margin: float  # the length to the nearer end; negative beyond it


class Spline:
    """A curve whose direction and curvature are continuous. Its parameter runs over `breaks`."""

    def __init__(self, breaks: Sequence[float], pieces: Sequence[Polynomial]) -> None:
        self.breaks, self.pieces = list(breaks), list(pieces)
        self.first, self.last = breaks[0], breaks[-1]
        self.is_straight = len(pieces) == 1 and len(pieces[0]) == 2

    def at(self, u: float) -> tuple[float, float, float, float, float, float]:
        """The point, and its first and second derivatives."""
        breaks = self.breaks
        place = bisect_right(breaks, u, 1, len(breaks) - 1) - 1
        rate = 2 / (breaks[place + 1] - breaks[place])
        s = (u - breaks[place]) * rate - 1
        x = y = dx = dy = ddx = ddy = 0.0
        for cx, cy in self.pieces[place]:
            ddx = ddx * s + dx
            ddy = ddy * s + dy
            dx = dx * s + x
            dy = dy * s + y
            x = x * s + cx
            y = y * s + cy
        return x, y, dx * rate, dy * rate, ddx * 2 * rate * rate, ddy * 2 * rate * rate

    def heading(self, u: float) -> tuple[float, float, float, float]:
        """The point and the unit tangent."""
        x, y, dx, dy, _, _ = self.at(u)
        speed = sqrt(dx * dx + dy * dy)
        return x, y, dx / speed, dy / speed

    def stepped(self, u: float, step: float) -> tuple[float, bool]:
        """A step of Newton's method, kept short and in range, and whether it was too small to matter."""
        breaks = self.breaks
        place = bisect_right(breaks, u, 1, len(breaks) - 1)
        width = breaks[place] - breaks[place - 1]
        new = min(max(u + min(max(step, -width / 2), width / 2), self.first), self.last)
        return new, abs(new - u) < 1e-8 * width

    def foot(self, px: float, py: float, u: float) -> Foot:
        """The nearest point around `u`. Past its ends, the curve goes on as its osculating circle."""
        for _ in range(60):
            x, y, dx, dy, ddx, ddy = self.at(u)
            x, y, square = px - x, py - y, dx * dx + dy * dy
            new, done = self.stepped(u, (x * dx + y * dy) / max(square - x * ddx - y * ddy, 0.01 * square))
            if done:
                break
            u = new
        speed = sqrt(square)
        tx, ty, bend = dx / speed, dy / speed, (dx * ddy - dy * ddx) / (square * speed)
        along, aside = x * tx + y * ty, y * tx - x * ty
        across, back = 1 - bend * aside, bend * along
        ratio = sqrt(across * across + back * back)
        if ratio < 1e-12:  # at the centre of curvature, every normal serves
            across, back, ratio = 1e-12, 0.0, 1e-12
        return Foot(
            u,
            (-ty * across - tx * back) / ratio,
            (tx * across - ty * back) / ratio,
            (2 * aside - bend * (along * along + aside * aside)) / (1 + ratio),
            bend / ratio,
            min((u - self.first) * speed + along, (self.last - u) * speed - along),
        )

    def level(self, nx: float, ny: float, u: float) -> float:
        """The parameter around `u` at which the curve runs square to a direction."""
        for _ in range(60):
            _, _, dx, dy, ddx, ddy = self.at(u)
            change = ddx * nx + ddy * ny
            u, done = self.stepped(u, -(dx * nx + dy * ny) / change if change else 0.0)
            if done:
                break
        return u

    @cached_property
    def polyline(self) -> list[tuple[float, float, float, float, float]]:
        """Points close enough to stand for it: each one's parameter, place and unit tangent."""
        found = [(self.first, *self.heading(self.first))]
        for start, end in zip(self.breaks, self.breaks[1:], strict=False):
            count = 1 if self.is_straight else 4
            pending = [end, *(start + (end - start) * n / count for n in range(count - 1, 0, -1))]
            while pending:
                before, point = found[-1], self.heading(pending[-1])
                is_flat = before[3] * point[2] + before[4] * point[3] > 1 - _FACET * _FACET / 2
                if is_flat or pending[-1] - before[0] < (end - start) / 1024:
                    found.append((pending.pop(), *point))
                else:
                    pending.append((before[0] + pending[-1]) / 2)
        return found

    def nearest(self, px: float, py: float) -> tuple[float, float]:
        """The distance to the nearest point of all, and its parameter."""
        start = min(self.polyline, key=lambda p: (p[1] - px) * (p[1] - px) + (p[2] - py) * (p[2] - py))
        u = self.foot(px, py, start[0]).u
        x, y = self.at(u)[:2]
        return portable_math.hypot(px - x, py - y), u

    def between(self, first: float, last: float) -> Spline:
        """The same curve over a part of its range."""
        breaks = [first, *(u for u in self.breaks if first < u < last), last]
        if self.is_straight:
            return straight(self.at(first)[:2], self.at(last)[:2])
        pieces = []
        for start, end in pairwise(breaks):
            place = bisect_right(self.breaks, (start + end) / 2, 1, len(self.breaks) - 1) - 1
            low, high = self.breaks[place : place + 2]
            scale, shift = (end - start) / (high - low), (start + end - low - high) / (high - low)
            pieces.append(_substituted(self.pieces[place], scale, shift))
        return Spline(breaks, pieces)


def _substituted(polynomial: Polynomial, scale: float, shift: float) -> Polynomial:
    """The polynomial of scale·s + shift."""
    result = np.zeros((len(polynomial), 2))
    for coefficient in polynomial:
        result = np.concatenate((result[1:] * scale, [coefficient])) + result * shift
    return tuple((x, y) for x, y in result.tolist())


def straight(start: Vector, end: Vector) -> Spline:
    half = (end[0] - start[0]) / 2, (end[1] - start[1]) / 2
    return Spline((0.0, 1.0), [(half, (start[0] + half[0], start[1] + half[1]))])


def parabola(start: Vector, control: Vector, end: Vector) -> Spline:
    """A quadratic Bézier curve."""
    a, b, c = map(np.array, (start, control, end))
    terms = (a + c - 2 * b) / 4, (c - a) / 2, (a + c + 2 * b) / 4
    return Spline((0.0, 1.0), [tuple(tuple(term.tolist()) for term in terms)])
