"""The terms that let waves leave through the rim. They are added to an equation whose rim is `free`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from animc.expr.grids.lattice import lines
from animc.expr.grids.stencils import Stencil
from animc.expr.state import Numbers, State

_STEEPEST = 1.5  # the most by which a matter wave is taken to grow from one cell to the next


class RimTerm(Stencil):
    """It is 0 in all but the outermost cells."""

    @property
    def gain(self) -> float:
        return 0.0  # that of `Laplace` allows for it

    def _sides(self, *values: Numbers) -> Iterator[tuple[float, int, int, list[Numbers]]]:
        """For each side: the spacing, its line, the line inside that, and the values by line."""
        for number, axis in enumerate(self.lattice.axes):
            views = [lines(self.lattice.table(v), number) if np.ndim(v) else _Uniform(v) for v in values]
            if axis.cells > 1:
                yield axis.spacing, 0, 1, views
                yield axis.spacing, -1, -2, views


class _Uniform:
    """One number in place of a table."""

    def __init__(self, value: float) -> None:
        self._value = value

    def __getitem__(self, _: int) -> float:
        return self._value


class OutgoingWave(RimTerm):
    """For u'' = c² laplace(u): makes the outward slope -u'/c at the centres of the outermost cells.

    Of a wave that meets the rim squarely it returns tan²(kh/4), for a wave number k and a spacing h.
    """

    def __call__(self, _: State, *values: Numbers) -> np.ndarray:
        """The values are u, u' and c²."""
        result = np.zeros(len(values[0]))
        for h, rim, inner, (term, u, v, squared) in self._sides(result, *values):
            speed = np.sqrt(np.maximum(squared[rim], 0.0))
            term[rim] += speed / h * (speed / h * (u[inner] - u[rim]) - 2 * v[rim])
        return result


@dataclass(frozen=True)
class OutgoingPacket(RimTerm):
    """For psi' = i·a·laplace(psi): the real or the imaginary part of what the rim adds to laplace(psi).

    The wave goes on past the rim with the ratio of its last two cells, turned outwards (Hadley's condition).
    """

    part: int

    def __call__(self, _: State, *values: Numbers) -> np.ndarray:
        """The values are psi.re, psi.im and a."""
        result = np.zeros(len(values[0]))
        for h, rim, inner, (term, re, im, a) in self._sides(result, *values):
            inside, outside = (re[line] * re[line] + im[line] * im[line] for line in (inner, rim))
            size = np.maximum(inside, np.sqrt(inside) * np.sqrt(outside) / _STEEPEST)
            size = np.where(size > 0, size, 1.0)
            along = (re[rim] * re[inner] + im[rim] * im[inner]) / size - 1
            across = abs(im[rim] * re[inner] - re[rim] * im[inner]) / size * np.sign(a[rim])
            step = along * im[rim] + across * re[rim] if self.part else along * re[rim] - across * im[rim]
            term[rim] += step / (h * h)
        return result
