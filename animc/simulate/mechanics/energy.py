"""Keeps an impact, or a step of a pile, from adding energy, as friction and rounding in time can."""

from __future__ import annotations

from math import sqrt

import numpy as np

from animc import portable_math


def without_gain(
    masses: np.ndarray, before: np.ndarray, work: np.ndarray | float, stopped: np.ndarray, after: np.ndarray
) -> np.ndarray:
    """The velocities `after`, or as near to them from those without any rebound as the energy allows.

    `work` is what applied forces have added to each velocity's square. A coordinate with no mass is left out.
    """
    rebound = after - stopped
    terms = np.array(
        [
            (before - stopped) * (before + stopped) + work,
            stopped * rebound,
            rebound * rebound,
            stopped * stopped,
        ]
    )
    spare, linear, square, least = portable_math.total((terms * masses).T).tolist()
    if square + 2 * linear <= spare + 1e-12 * (square + least):
        return after
    if (
        square
        and (root := linear * linear + square * spare) >= 0
        and 0 <= (share := (sqrt(root) - linear) / square) <= 1
    ):
        return stopped + share * rebound
    return np.where(masses > 0, sqrt(max(1 + spare / least, 0.0)) * stopped, after) if least else stopped
