"""Fits splines to a traced curve with Chebyshev polynomials, to within rounding."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from animc import portable_math
from animc.geometry.collision.splines import Polynomial, Spline, straight

Tracer = Callable[[np.ndarray], np.ndarray]  # from parameters to an array of x and one of y

_DEGREE = 12
_ERROR = 1e-13  # of a fit, as a share of the curve's size
_NARROWEST = 2.0**-26  # of a piece, as a share of the range; what still does not fit is a kink or a pole
_MOST_PIECES = 4000
_CUSP = 2.0**-14  # share of a piece that is cut off where the parameter comes to a halt


class TooRough(ValueError):
    """A curve has more kinks or waves than can be fitted."""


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
