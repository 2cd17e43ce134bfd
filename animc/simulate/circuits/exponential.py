"""The exact solution of z' = M·z, by the matrix exponential. No time constant is too short for it."""

from __future__ import annotations

from decimal import Decimal

import numpy as np

from animc.simulate.circuits.equations import ONE, zeros

STEP = 1 << 80  # ticks in a step of dt; times are whole numbers of ticks
_SMALL = 256  # a series is summed over times in which nothing changes by more than 1/_SMALL
_FEW = 12
_BITS = 72  # to which it is summed


class Exponential:
    """It keeps exp(M·h) and its integral for lengths h that double. numpy multiplies decimals in order."""

    def __init__(self, rates: np.ndarray) -> None:
        self._rates = rates
        norm = max(abs(rates).sum(axis=1).max(), ONE)
        self._lowest = STEP.bit_length() - 1 - int(norm * _SMALL).bit_length()  # as a power of two, in ticks
        self._levels: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def _series(self, start: np.ndarray, ticks: Decimal) -> tuple[np.ndarray, np.ndarray]:
        h = ticks / STEP
        term = integral = start * h
        smallness = _SMALL.bit_length() - 1 + max(self._lowest - int(ticks).bit_length(), 0)  # in bits
        for order in range(2, max(_BITS // smallness, 2) + 1):
            term = self._rates.dot(term) * (h / order)
            integral = integral + term
        return start + self._rates.dot(integral), integral

    def _level(self, power: int) -> tuple[np.ndarray, np.ndarray]:
        if power not in self._levels:
            if power <= self._lowest:
                identity = zeros(*self._rates.shape)
                np.fill_diagonal(identity, ONE)
                self._levels[power] = self._series(identity, Decimal(2) ** power)
            else:
                for lower in range(self._lowest, power):
                    if lower + 1 not in self._levels:
                        change, integral = self._level(lower)
                        self._levels[lower + 1] = change.dot(change), integral + change.dot(integral)
        return self._levels[power]

    def after(self, z: np.ndarray, ticks: int, integral: np.ndarray | None = None) -> np.ndarray:
        """z so much later. Its integral over that time, in steps, is added to `integral`."""
        # A search by halving needs the same short lengths again and again, so small matrices keep those too.
        is_kept = ticks.bit_count() == 1 and len(z) <= _FEW
        while ticks and ((power := ticks.bit_length() - 1) >= self._lowest or is_kept):
            change, summed = self._level(power)
            if integral is not None:
                integral += summed.dot(z)
            z, ticks = change.dot(z), ticks - (1 << power)
        if ticks:
            z, rest = self._series(z, Decimal(ticks))
            if integral is not None:
                integral += rest
        return z
