"""Finds a field's sources, sinks, vortices and dipoles, as the places that its direction winds around."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from animc import portable_math
from animc.geometry.isolines.crossings import TooIntricate
from animc.geometry.isolines.grid import SHIFTS
from animc.geometry.isolines.search import lattice
from animc.geometry.measure import distances, dots
from animc.geometry.path import Box
from animc.geometry.streamlines.vectors import VectorField, size_of, turned

_MARGIN = np.cumsum(np.cumprod(np.full(36, 1.12)))  # cells beyond the window: about five times its width
_FINER = (np.arange(13) - 6.0 + 0.137) / 4
_ROUNDS = 9
_RING = np.stack(portable_math.sincos((np.arange(16) + 0.25) * (math.tau / 16))[::-1], axis=1)
PROBE = 0.05  # px from a point at which its strength is measured
_LEAST_FLUX = 0.01  # of the field's strength there, for a source or a sink


class CriticalPoints(NamedTuple):
    """A row for each point, with means of the field on a small circle around it."""

    points: np.ndarray
    flux: np.ndarray  # outwards; 0 for a vortex or a dipole
    swirl: np.ndarray  # along the circle, from +x towards +y
    moment: np.ndarray  # a unit vector along the axis of a dipole; 0 for the others

    @property
    def is_dipole(self) -> np.ndarray:
        return np.asarray(self.moment.any(axis=1))


def _windings(vectors: np.ndarray) -> np.ndarray:
    """How often the field turns around each cell of a grid; 0 where a corner has no direction."""
    units = vectors / size_of(vectors)[..., None]

    def passes(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """1 or -1 where the short way from a to b leads past the direction of -x."""
        cross, (from_y, to_y) = dots(turned(a), b), (a[..., 1] >= 0, b[..., 1] >= 0)
        return 1.0 * (from_y & ~to_y & (cross > 0)) - (~from_y & to_y & (cross < 0)) + 0 * cross

    across = passes(units[..., :, :-1, :], units[..., :, 1:, :])
    down = passes(units[..., :-1, :, :], units[..., 1:, :, :])
    return np.nan_to_num(across[..., :-1, :] + down[..., :, 1:] - across[..., 1:, :] - down[..., :, :-1])


@np.errstate(all="ignore")
def critical_points(field: VectorField, window: Box, cell: float, most: int) -> CriticalPoints:
    """Those in the window and well beyond it, but no saddles. Raises TooIntricate for more than `most`."""
    marks = []
    for n in (0, 1):
        inner = np.arange(math.ceil((window[n + 2] - window[n]) / cell) + 2) - SHIFTS[n]
        marks.append(
            window[n] + cell * np.concatenate([inner[0] - _MARGIN[::-1], inner, inner[-1] + _MARGIN])
        )
    xs, ys = marks
    rows, columns = (_windings(field(lattice(xs, ys))) > 0).nonzero()
    if len(rows) > 2 * most:
        raise TooIntricate
    points = np.stack([xs[columns] + xs[columns + 1], ys[rows] + ys[rows + 1]], axis=1) / 2
    sides = np.maximum(np.diff(xs)[columns], np.diff(ys)[rows])
    fine, middles = lattice(_FINER, _FINER), lattice(*[(_FINER[:-1] + _FINER[1:]) / 2] * 2).reshape(-1, 2)
    for _ in range(_ROUNDS):
        if not len(points):
            break
        # A point near the edge of a cell may be counted next door, so the neighbours are searched too.
        inside = _windings(field(points[:, None, None] + sides[:, None, None, None] * fine)) > 0
        which, cells = inside.reshape(len(points), -1).nonzero()
        if len(which) > 8 * most:
            raise TooIntricate
        points, sides = points[which] + sides[which, None] * middles[cells], sides[which] / 4
        points, sides = _merged(points, sides)
    points = _merged(points, np.full(len(points), PROBE))[0]
    if len(points) > most:
        raise TooIntricate
    return _classified(field, points)


def _merged(points: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Without those that lie within their side of an earlier one."""
    near = np.abs(points[:, None] - points).max(axis=2) < sides[:, None]
    keep = ~np.tril(near, -1).any(axis=1)
    return points[keep], sides[keep]


def _classified(field: VectorField, points: np.ndarray) -> CriticalPoints:
    if not len(points):
        return CriticalPoints(points, np.zeros(0), np.zeros(0), points)
    vectors = field(points[:, None] + PROBE * _RING)
    outwards, along = dots(vectors, _RING), dots(vectors, turned(_RING))
    flux, swirl, strength = (
        np.asarray(portable_math.total(part, 1)) / len(_RING) for part in (outwards, along, size_of(vectors))
    )
    moment = np.asarray(portable_math.total(outwards[..., None] * _RING, 1)) / len(_RING)
    dipole = distances(moment * 0, moment) > np.abs(flux) + np.abs(swirl)
    flux = np.where(dipole | (np.abs(flux) < _LEAST_FLUX * strength), 0.0, flux)
    moment = np.where(dipole[:, None], moment / size_of(moment)[:, None], 0.0)
    known = strength > 0
    return CriticalPoints(points[known], flux[known], swirl[known], moment[known])
