"""The shape of a grid, and the roster of its cells. A value of the cells is a flat array, row after row."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from animc.expr import random_draws
from animc.expr.state import Numbers, Roster


class LatticeAxis(NamedTuple):
    cells: int
    low: float
    high: float

    @property
    def spacing(self) -> float:
        return (self.high - self.low) / self.cells


class Lattice(NamedTuple):
    """Values belong to the centres of the cells, so the rim lies half a cell beyond the outermost ones."""

    axes: tuple[LatticeAxis, ...]  # x, and y if it has two dimensions
    boundary: str

    @property
    def columns(self) -> int:
        return self.axes[0].cells

    @property
    def rows(self) -> int:
        return self.axes[1].cells if self.axes[1:] else 1

    @property
    def size(self) -> int:
        return self.columns * self.rows

    def table(self, values: Numbers) -> np.ndarray:
        """The values by row and column. They may be those of a band of rows, or one number for all cells."""
        if isinstance(values, np.ndarray):
            return values.reshape(-1, self.columns)
        return np.full((self.rows, self.columns), values)


def lines(table: np.ndarray, axis: int) -> np.ndarray:
    """A view whose first index runs along x (0) or y (1)."""
    return table if axis else table.T


class CellRoster(Roster):
    """Cells never come or go, so all states share one roster, and a record stores only its length."""

    __slots__ = ()

    def __init__(self, size: int) -> None:
        indices = np.arange(float(size))
        super().__init__(random_draws.serial(0, indices), np.broadcast_to(np.intp(0), size))

    def __getitem__(self, rows: np.ndarray | slice) -> Roster:
        return self if isinstance(rows, slice) and rows == slice(None) else super().__getitem__(rows)

    def __reduce__(self) -> tuple[type, tuple[int]]:  # type: ignore[override]
        return CellRoster, (len(self.serial),)

    @property
    def nbytes(self) -> int:
        return 0
