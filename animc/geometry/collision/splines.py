"""Smooth plane curves as piecewise polynomials, fitted to rounding, and the nearest point on one."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.collision.convex import Vector

Tracer = Callable[[np.ndarray], np.ndarray]  # from parameters to an array of x and one of y
Polynomial = tuple[Vector, ...]  # of s from -1 to 1, with the highest power first

_DEGREE = 12
_ERROR = 1e-13  # of a fit, as a share of the curve's size
_NARROWEST = 2.0**-26  # of a piece, as a share of the range; what still does not fit is a kink or a pole
_MOST_PIECES = 4000
_FACET = 0.04  # radians that a curve may turn along one edge of its `polyline`
_CUSP = 2.0**-14  # share of a piece that is cut off where the parameter comes to a halt


class TooRough(ValueError):
    """A curve has more kinks or waves than can be fitted."""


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


@cache
def _chebyshev() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The Lobatto nodes, the matrix from values there to Chebyshev terms, and from those to powers."""
    numbers = np.arange(_DEGREE + 1.0)
    halved = np.where((numbers == 0) | (numbers == _DEGREE), 0.5, 1.0)
    cosines = portable_math.cos(np.multiply.outer(numbers, numbers) * (math.pi / _DEGREE))
    powers = np.zeros((_DEGREE + 1, _DEGREE + 1))
    powers[0, 0] = powers[1, 1] = 1.0
    for n in range(2, _DEGREE + 1):
        powers[n] = 2 * np.roll(powers[n - 1], 1) - powers[n - 2]
    return cosines[1], cosines * np.multiply.outer(halved, halved) * (2 / _DEGREE), powers


@np.errstate(all="ignore")
def fitted(trace: Tracer, start: float, end: float, reach: float = math.inf) -> list[Spline]:
    """The smooth stretches of a traced curve, in order. They end at kinks, and where it leaves `reach`."""
    nodes, to_terms, to_powers = _chebyshev()

    def points(shares: np.ndarray) -> np.ndarray:
        found = trace(start + (end - start) * shares.ravel()).reshape(2, *shares.shape)
        return np.where((abs(found) <= reach).all(0), found, math.nan)

    survey = points(np.arange(257) / 256)
    survey = survey[:, np.isfinite(survey).all(0)]
    if not survey.size:
        return []
    error = _ERROR * (np.ptp(survey, axis=1).max() + abs(survey).max() / 10)
    lows, width = np.arange(4) / 4, 0.25
    found: list[Any] = []
    while len(lows) and width >= _NARROWEST:
        if len(found) + len(lows) > _MOST_PIECES:
            raise TooRough
        values = points(lows[:, None] + width * (nodes + 1) / 2)
        middle = values[:, :, _DEGREE // 2]
        terms = portable_math.total((values - middle[..., None])[..., None] * to_terms, axis=2)
        fits = abs(terms[..., -2:]).max((0, 2)) <= error
        for place in fits.nonzero()[0].tolist():
            own = terms[:, place]
            degree = int((abs(own).max(0) > error / 20).nonzero()[0].max(initial=0))
            powers = portable_math.total(own[:, : degree + 1, None] * to_powers[: degree + 1], axis=1)
            powers[:, 0] += middle[:, place]
            if degree:
                found.append((lows[place].item(), width, tuple(map(tuple, powers.T[degree::-1].tolist()))))
        lows = lows[~fits & np.isfinite(values).all(0).any(1)]
        width /= 2
        lows = np.concatenate((lows, lows + width))
    return _stretches(sorted(found), error)


def _stretches(pieces: list[tuple[float, float, Polynomial]], error: float) -> list[Spline]:
    """Joins the pieces that run into each other smoothly."""
    runs: list[Spline] = []
    for low, width, polynomial in pieces:
        piece = Spline((low, low + width), [polynomial])
        if _length(piece) < 1e6 * error:
            continue  # its direction is rounding noise
        piece = _without_cusps(piece)
        if runs and runs[-1].last == piece.first and _is_smooth(runs[-1], piece):
            before = runs.pop()
            if before.is_straight and piece.is_straight:
                piece = Spline(
                    (before.first, piece.last),
                    straight(before.at(before.first)[:2], piece.at(piece.last)[:2]).pieces,
                )
            else:
                piece = Spline([*before.breaks, piece.last], [*before.pieces, *piece.pieces])
        runs.append(piece)
    return runs


def _length(piece: Spline) -> float:
    """Roughly."""
    return max(abs(part) for term in piece.pieces[0][:-1] for part in term)


def _without_cusps(piece: Spline) -> Spline:
    """Where a parameter halts, as at the tips of a cycloid, the curve has no direction."""
    width = piece.last - piece.first
    first, last = (
        portable_math.hypot(*piece.at(u)[2:4]) * width < _CUSP * _length(piece)
        for u in (piece.first, piece.last)
    )
    return (
        piece.between(piece.first + first * _CUSP * width, piece.last - last * _CUSP * width)
        if first or last
        else piece
    )


def _is_smooth(before: Spline, after: Spline) -> bool:
    (_, _, ax, ay), (_, _, bx, by) = before.heading(before.last), after.heading(after.first)
    return ax * bx + ay * by > 0 and abs(ax * by - ay * bx) < 1e-4
