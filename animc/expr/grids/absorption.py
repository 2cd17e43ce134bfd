"""`laplace` with a rim that waves leave through. It takes the place of the plain one in their equations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from animc.expr.grids.lattice import Lattice, lines
from animc.expr.grids.stencils import Laplace
from animc.expr.state import Numbers, State

_STEEPEST = 1.5  # the most by which a matter wave is taken to grow from one cell to the next


class AbsorbingLaplace(Laplace):
    """It adds terms in the outermost cells to that with a `free` rim."""

    @property
    def gain(self) -> float:
        return 1.25 * super().gain  # allows for those terms


@lru_cache(maxsize=16)
def _rim(lattice: Lattice, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For a band of that size: the cells along its sides, the next ones inside, and 1/spacing across."""
    numbers = lattice.table(np.arange(size))
    sides = [
        (view[rim], view[inner], np.full(len(view[rim]), 1 / axis.spacing))
        for number, axis in enumerate(lattice.axes)
        for view in [lines(numbers, number)]
        for rim, inner in (((0, 1), (-1, -2)) if axis.cells > 1 else ())
    ]
    rim, inner, density = (np.concatenate([np.empty(0, np.intp), *(s[n] for s in sides)]) for n in range(3))
    return rim, inner, density


def _at(values: Numbers, cells: np.ndarray) -> Numbers:
    return values[cells] if isinstance(values, np.ndarray) else values


class OutgoingWave(AbsorbingLaplace):
    """For u'' = c² laplace(u): makes the outward slope -u'/c at the centres of the outermost cells.

    Of a wave that meets the rim squarely it returns tan²(kh/4), for a wave number k and a spacing h.
    """

    def __call__(self, state: State, *values: Numbers) -> np.ndarray:
        """The values are u, u' and 1/c."""
        u, v, slowness = values
        result, (rim, inner, density) = super().__call__(state, u), _rim(self.lattice, len(u))
        np.add.at(result, rim, ((u[inner] - u[rim]) * density - v[rim] * (2 * _at(slowness, rim))) * density)
        return result


@dataclass(frozen=True)
class OutgoingPacket(AbsorbingLaplace):
    """For psi' = i·a·laplace(psi): the real (0) or the imaginary (1) part of that `laplace`.

    The wave goes on past the rim with the ratio of its last two cells, turned outwards (Hadley's condition).
    """

    part: int

    @property
    def reading(self) -> int:
        return 2

    def __call__(self, state: State, *values: Numbers) -> np.ndarray:
        """The values are that part of psi, its other part, and the sign of a."""
        result, (rim, inner, density) = super().__call__(state, values[0]), _rim(self.lattice, len(values[0]))
        (own, other, sign), (own_in, other_in, _) = (
            [_at(v, cells) for v in values] for cells in (rim, inner)
        )
        inside, outside = own_in * own_in + other_in * other_in, own * own + other * other
        size = np.maximum(inside, np.sqrt(inside) * np.sqrt(outside) / _STEEPEST)
        size = np.where(size > 0, size, 1.0)
        # Swapping the parts conjugates the ratio, so one formula serves both.
        along = (own * own_in + other * other_in) / size - 1
        across = abs(other * own_in - own * other_in) / size * (sign if self.part else -sign)
        np.add.at(result, rim, (along * own + across * other) * density * density)
        return result
