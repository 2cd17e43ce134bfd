"""Solves for the impulses of all contacts at once, by an accelerated projected gradient method.

Nesterov's momentum carries a load down a stack in about as many iterations as it has layers. Gauss-Seidel
would need the square of that, and cannot work on whole arrays.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc.simulate.mechanics.pile.rows import RowArrays

_CHECK_EVERY = 5
_USUAL, _MOST = 60, 2000  # iterations; past the first figure, it goes on only while the error would show


class Cone(NamedTuple):
    """The impulses that are allowed."""

    least: np.ndarray  # for each normal row: 0, or minus infinity for a joint that also pulls
    rough: np.ndarray  # the normal row of each tangent
    friction: np.ndarray


def impulses(
    rows: RowArrays,
    inverse: np.ndarray,
    offset: np.ndarray,
    cone: Cone,
    guess: np.ndarray,
    tolerance: float,
    bearable: np.ndarray,
) -> np.ndarray:
    """Those for which each row's speed, offset + J·M⁻¹·Jᵀ·λ, is 0 unless the cone stops it.

    It aims for errors in those speeds below `tolerance`, and insists on errors below what is `bearable`.
    """
    size, count = len(inverse), len(cone.least)
    if not len(offset):
        return guess
    effects = rows._replace(values=rows.values * inverse[rows.places])
    # A bound on each row of the matrix, by Gershgorin's theorem, makes a safe step.
    load = effects._replace(values=abs(effects.values)).forces(np.ones(len(offset)), size)
    stiffness = rows._replace(values=abs(rows.values)).times(load)
    step = np.where(stiffness > 0, 1 / stiffness, 0.0)
    current = ahead = guess
    run = 0
    for iteration in range(1, _MOST):
        new = ahead - step * (rows.times(effects.forces(ahead, size)) + offset)
        np.maximum(new[:count], cone.least, out=new[:count])
        if len(cone.rough):
            limit = cone.friction * new[cone.rough]
            np.minimum(np.maximum(new[count:], -limit), limit, out=new[count:])
        change, run = new - current, run + 1
        if iteration % _CHECK_EVERY == 1:
            errors = (new - ahead) * stiffness
            if abs(errors).max() <= tolerance or (iteration > _USUAL and (abs(errors) <= bearable).all()):
                return new
            if np.cumsum(errors * change)[-1] < 0:  # the momentum has carried it too far
                run = 1
        current, ahead = new, new + (run - 1) / (run + 2) * change
    return current
