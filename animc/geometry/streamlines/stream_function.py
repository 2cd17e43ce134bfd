"""The stream function of a field without sources. Its isolines are the field lines."""

from __future__ import annotations

import math

import numpy as np

from animc import portable_math
from animc.geometry.isolines.search import ScalarField, lattice
from animc.geometry.measure import dots
from animc.geometry.path import Box
from animc.geometry.streamlines.critical_points import PROBE, CriticalPoints
from animc.geometry.streamlines.vectors import VectorField, size_of, turned

_MISMATCH = 1e-3  # of the flux through the window, by which two ways of adding it up may differ
_MARGIN = 3  # cells


@np.errstate(all="ignore")
def stream_function(
    field: VectorField, found: CriticalPoints, window: Box, cell: float, check: bool = False
) -> ScalarField | None:
    """Higher values lie to the left of the field, as seen on the screen.

    With `check` it is None unless the field has one. The vortices' part is exact, and the rest is integrated.
    """
    if check and (found.flux.any() or found.is_dipole.any()):
        return None
    vortices = list(zip(found.points, (found.swirl * PROBE).tolist(), strict=True))
    xs, ys = (
        window[n]
        + (np.arange(math.ceil((window[n + 2] - window[n]) / cell) + 2 * _MARGIN + 2) - _MARGIN - 0.43) * cell
        for n in (0, 1)
    )
    fine = lattice(*((marks[0] + np.arange(2 * len(marks) - 1) * cell / 2) for marks in (xs, ys)))
    rest = field(fine)
    usual = np.sort(size_of(rest), axis=None)[rest.size // 4] * cell * (len(xs) + len(ys))
    for centre, strength in vortices:
        away = fine - centre
        rest = rest - strength * turned(away) / dots(away, away)[..., None]
    if check and not np.isfinite(rest).all():
        return None
    rest = np.nan_to_num(rest)
    across, down = _integrated(rest[::2, :, 1], cell), _integrated(-rest[:, ::2, 0].T, cell).T
    table = down[:, :1] + across
    if check and not np.abs(table - (across[:1] + down)).max() <= _MISMATCH * usual:
        return None
    table -= table[len(ys) // 2, len(xs) // 2]

    def value(points: np.ndarray) -> np.ndarray:
        total = _bicubic(table, (points[..., 0] - xs[0]) / cell, (points[..., 1] - ys[0]) / cell)
        for centre, strength in vortices:
            away = points - centre
            total += strength / 2 * portable_math.ln(dots(away, away) + 1e-300)
        return total

    return value


def _integrated(rows: np.ndarray, cell: float) -> np.ndarray:
    """The running integral along each row, by Simpson's rule on samples half a cell apart."""
    parts = (rows[:, :-2:2] + 4 * rows[:, 1::2] + rows[:, 2::2]) * (cell / 6)
    return np.column_stack([np.zeros(len(rows)), parts.cumsum(axis=1)])


def _bicubic(table: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Catmull-Rom interpolation at fractional columns and rows."""

    def weights(at: np.ndarray, size: int) -> tuple[np.ndarray, list[np.ndarray]]:
        whole = np.floor(np.nan_to_num(at)).clip(1, size - 3)
        u = at - whole
        v = 1 - u
        shares = [-u * v * v / 2, v + u * v * (1 - 1.5 * u), u + u * v * (1 - 1.5 * v), -u * u * v / 2]
        return whole.astype(np.intp) - 1, shares

    width = table.shape[1]
    (column, across), (row, down) = weights(x, width), weights(y, len(table))
    corner, total = row * width + column, np.zeros(x.shape)
    for m, share in enumerate(down):
        a, b, c, d = (across[n] * table.take(corner + (m * width + n)) for n in range(4))
        total += share * (a + b + c + d)
    return total
