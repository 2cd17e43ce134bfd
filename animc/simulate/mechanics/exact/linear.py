"""Finds the multipliers that keep some rows at zero, by sparse Gaussian elimination."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from animc.simulate.mechanics.constraints import Row

_DEPENDENT = 1e-9  # a pivot below this share of its diagonal belongs to a row that others imply
_REGULARISATION = 1e-8  # added to the diagonal then, which shares the load evenly among redundant supports

Column = Sequence[Any]  # the first eight entries of a Row: the forces that a multiplier of 1 exerts


class LinearSystem:
    """J·(base + M⁻¹·Gᵀ·λ) + offset = 0. G differs from J only by the friction of what slides."""

    def __init__(self, inverse: Sequence[float], rows: Sequence[Row], columns: Sequence[Column]) -> None:
        self._rows = rows
        effects: dict[int, list[tuple[int, float, float, float]]] = {}
        for place, column in enumerate(columns):
            for frame, x, y, w in (column[:4], column[4:8]):
                linear, angular = inverse[frame], inverse[frame + 2]
                if linear or angular:
                    effects.setdefault(frame, []).append((place, x * linear, y * linear, w * angular))
        self._effects = effects
        self.is_redundant = not self._factor(0.0)
        if self.is_redundant:
            self._factor(_REGULARISATION)

    def _factor(self, regularisation: float) -> bool:
        matrix, diagonal, effects = [], [], self._effects
        for place, row in enumerate(self._rows):
            entries = {place: 0.0}
            for frame, x, y, w in (row[:4], row[4:8]):
                for other, ex, ey, ew in effects.get(frame, ()):
                    entries[other] = entries.get(other, 0.0) + (x * ex + y * ey + w * ew)
            diagonal.append(abs(entries[place]))
            entries[place] += regularisation * diagonal[place]
            matrix.append(entries)
        self._lower: list[tuple[int, int, float]] = []
        self._upper: list[tuple[int, float, list[tuple[int, float]]]] = []
        for place, entries in enumerate(matrix):
            pivot = entries[place]
            if not abs(pivot) > _DEPENDENT * diagonal[place]:
                if not regularisation:
                    return False
                self._upper.append((place, 0.0, []))
                continue
            later = [item for item in entries.items() if item[0] > place]
            for other, _ in later:
                target = matrix[other]
                if factor := target.get(place, 0.0) / pivot:
                    self._lower.append((other, place, factor))
                    for column, value in later:
                        target[column] = target.get(column, 0.0) - factor * value
            self._upper.append((place, 1 / pivot, later))
        self._upper.reverse()
        return True

    def solve(self, base: Sequence[float], offsets: Sequence[float]) -> tuple[list[float], list[float]]:
        """The multipliers, and the base with their effects."""
        multipliers, result = self._pass(list(base), offsets)
        if self.is_redundant:  # a second pass takes out what the regularisation has left
            more, result = self._pass(result, offsets)
            multipliers = [one + other for one, other in zip(multipliers, more, strict=True)]
        return multipliers, result

    def _pass(self, result: list[float], offsets: Sequence[float]) -> tuple[list[float], list[float]]:
        values = [-(row.times(result) + offset) for row, offset in zip(self._rows, offsets, strict=True)]
        for place, other, factor in self._lower:
            values[place] -= factor * values[other]
        for place, reciprocal, later in self._upper:
            value = values[place]
            for other, entry in later:
                value -= entry * values[other]
            values[place] = value * reciprocal
        for frame, effects in self._effects.items():
            x, y, w = result[frame : frame + 3]
            for place, ex, ey, ew in effects:
                value = values[place]
                x, y, w = x + ex * value, y + ey * value, w + ew * value
            result[frame : frame + 3] = x, y, w
        return values, result


def own_mass(row: Row, inverse: Sequence[float]) -> float:
    """The mass that a force along this row alone would feel; 0 if it could move nothing."""
    a, ax, ay, aw, b, bx, by, bw = row[:8]
    total = (ax * ax + ay * ay) * inverse[a] + aw * aw * inverse[a + 2]
    total += (bx * bx + by * by) * inverse[b] + bw * bw * inverse[b + 2]
    return 1 / total if total else 0.0
