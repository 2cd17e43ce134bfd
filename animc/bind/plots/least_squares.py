"""Nonlinear least squares by Levenberg-Marquardt, on a QR factorisation with Householder reflections.

All sums are ordered, so the result has the same bits on every machine. Each parameter is measured by the
length of its column of the Jacobian, so it does not matter what units they are in.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from animc.portable_math import total

# From the parameters: the residuals, and the model's derivative by each parameter as a row.
Model = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]

_EPSILON = 2.0**-52
# Tried in turn: the first damping, and whether guesses keep their signs, which keeps F/k off its pole.
_STARTS = ((1e-3, False), (1e-3, True), (1e2, False), (1e-12, False))
_RESCALED_STARTS = 3
_MOST_DAMPING = 1e40
_MOST_STEPS, _LEAST_STEPS, _WORK = 1000, 60, 2e7  # steps for one start, and numbers of the Jacobian in all
_SETTLED = 1e-6  # the share of the residuals' length that a further step may still remove
_DEPENDENT = 1e-11  # how near a column of length 1 may come to the space of the others


class LeastSquares(NamedTuple):
    values: list[float]
    deviations: list[float]  # for residuals with a standard deviation of 1
    residual: float  # the length of the residuals


class NoSolution(Exception):
    """`dependent` are the parameters that cannot be told apart; none if it does not converge."""

    def __init__(self, values: np.ndarray, dependent: tuple[int, ...] = ()) -> None:
        self.values, self.dependent = values.tolist(), dependent


def norm(vector: np.ndarray) -> float:
    """Its length, without overflow or underflow."""
    largest = float(np.abs(vector).max(initial=0.0))
    if not 0 < largest < math.inf:
        return largest
    scaled = vector / largest
    return largest * math.sqrt(total(scaled * scaled))


def _triangular(columns: np.ndarray, target: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """R and the first entries of Qᵀ·target. A matrix is held with a row for each of its columns."""
    work, count = np.vstack([columns, target]), len(columns)
    for k in range(count):
        if length := norm(work[k, k:]):
            mirror = work[k, k:] / math.copysign(length, work[k, k])
            mirror[0] += 1.0
            shares = np.asarray(total(work[k:, k:] * mirror, axis=1)) / mirror[0]
            work[k:, k:] -= shares[:, None] * mirror
            work[k, k + 1 :] = 0.0
    return work[:count, :count], work[count, :count]


def _substituted(triangle: np.ndarray, target: np.ndarray) -> np.ndarray:
    solution = np.zeros(len(target))
    for k in reversed(range(len(target))):
        solution[k] = (target[k] - total(triangle[k + 1 :, k] * solution[k + 1 :])) / triangle[k, k]
    return solution


class _Linearised:
    """The problem about one set of parameters, with columns of length 1."""

    def __init__(self, values: np.ndarray, residuals: np.ndarray, jacobian: np.ndarray) -> None:
        self.values, self.residual = values, norm(residuals)
        self.lengths = np.array([norm(column) for column in jacobian])
        self.units = np.where(self.lengths > 0, self.lengths, 1.0)
        self.triangle, self.reachable = _triangular(jacobian / self.units[:, None], residuals)
        self.removable = norm(self.reachable)

    def remainder(self) -> float:
        """The length of the residuals after a full step, if the model were linear, but for rounding."""
        share = self.removable / self.residual if self.residual else 0.0
        return self.residual * math.sqrt(max(1 - share * share, 1e-12))

    def step(self, damping: np.ndarray) -> tuple[np.ndarray, float]:
        """The change of the parameters, and the share of the sum of squares that it should remove."""
        stacked = np.hstack([self.triangle, np.diag(damping)])
        step = _substituted(*_triangular(stacked, np.append(self.reachable, 0 * damping)))
        moved = norm(np.asarray(total(self.triangle * step[:, None]))) / self.residual
        held = norm(damping * step) / self.residual
        return step / self.units, moved * moved + 2 * held * held

    def dependent(self) -> tuple[int, ...]:
        for k in range(len(self.values)):
            if not abs(self.triangle[k, k]) > _DEPENDENT:
                shares = _substituted(self.triangle[:k, :k], self.triangle[k, :k])
                return (*np.flatnonzero(np.abs(shares) > 1e-6).tolist(), k)
        return ()

    def deviations(self) -> list[float]:
        """The roots of the diagonal of (JᵀJ)⁻¹, which are the lengths of the rows of R⁻¹."""
        inverse = np.array([_substituted(self.triangle, unit) for unit in np.eye(len(self.values))])
        return [norm(row) / float(unit) for row, unit in zip(inverse.T, self.units, strict=True)]


@np.errstate(all="ignore")
def least_squares(model: Model, guess: list[float], size: float) -> LeastSquares:
    """`size` is the length of the data, which tells how much of a residual is rounding."""
    start = _Linearised(np.array(guess), *model(np.array(guess)))
    rows = len(model(start.values)[0])
    steps = int(min(max(_WORK / len(_STARTS) / (rows * len(guess)), _LEAST_STEPS), _MOST_STEPS))
    failures = []
    for here, damping, keeps_signs in _attempts(model, start, steps):
        found = _descended(model, here, damping, steps, np.sign(here.values) * keeps_signs)
        if not found.dependent():
            found = _polished(model, found)
            rounding = 64 * _EPSILON * (size + norm(found.lengths * found.values))
            if found.removable <= _SETTLED * found.residual + rounding and not found.dependent():
                return LeastSquares(found.values.tolist(), found.deviations(), found.residual)
        failures.append(found)
    best = min(failures[: len(_STARTS)], key=lambda one: one.residual)
    # A parameter that had an effect at first, and has lost it, has run away.
    has_run_away = len(best.dependent()) == 1 and not start.dependent()
    raise NoSolution(best.values, () if has_run_away else best.dependent())


def _attempts(model: Model, start: _Linearised, trials: int) -> Iterator[tuple[_Linearised, float, bool]]:
    """From the guess; then with one parameter at the powers of ten that promise most.

    That mends a rate or a time in the wrong unit, where exp(-k*x) is 0 all over the data and shows no way.
    """
    for damping, keeps_signs in _STARTS:
        yield start, damping, keeps_signs
    count, others = len(start.values), []
    factors = [float(f"1e{sign}{power}") for power in range(1, 31) for sign in "-+"]
    for factor, k in islice(product(factors, np.flatnonzero(start.values)), trials):
        there = _tried(model, start.values * np.where(np.arange(count) == k, factor, 1.0), math.inf)
        if there and not there.dependent():
            others.append(there)
    for there in sorted(others, key=_Linearised.remainder)[:_RESCALED_STARTS]:
        yield there, 1e-3, False


def _tried(model: Model, values: np.ndarray, below: float) -> _Linearised | None:
    """The problem there, if it is finite and its residuals are shorter than `below`."""
    if not np.isfinite(values).all():
        return None
    residuals, jacobian = model(values)
    is_better = norm(residuals) < below and np.isfinite(jacobian).all()
    return _Linearised(values, residuals, jacobian) if is_better else None


def _descended(model: Model, here: _Linearised, damping: float, steps: int, signs: np.ndarray) -> _Linearised:
    """Nielsen's rule sets the damping. A column counts with the greatest length that it has had (Moré)."""
    longest, growth = here.lengths, 2.0
    for _ in range(steps):
        if here.removable <= _SETTLED * here.residual / 10 or damping > _MOST_DAMPING:
            break
        longest = np.maximum(longest, here.lengths)
        step, expected = here.step(math.sqrt(damping) * np.where(longest > 0, longest / here.units, 1.0))
        values = here.values + step
        if not (values * signs < 0).any() and (there := _tried(model, values, here.residual)):
            left = there.residual / here.residual
            gain = min(2 * (1 - left * left) / max(expected, 1e-300) - 1, 1.0)
            here, damping, growth = there, max(damping * max(1 / 3, 1 - gain * gain * gain), 1e-300), 2.0
        else:
            damping, growth = damping * growth, 2 * growth
    return here


def _polished(model: Model, here: _Linearised) -> _Linearised:
    """Undamped steps. Near the least sum, rounding hides its fall, but not that of the step's own length."""
    for _ in range(20):
        step = _substituted(here.triangle, here.reachable) / here.units
        there = _tried(model, here.values + step, here.residual * (1 + 1e-6))
        if there is None or not there.removable < here.removable:
            break
        here = there
    return here
