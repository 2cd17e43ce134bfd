"""Keeps an impact, or a step of a pile, from adding energy, as friction and finite steps can."""

from __future__ import annotations

import numpy as np

_MOST_PAID = 0.05  # of its kinetic energy, in one step


@np.errstate(all="ignore")
def without_gain(
    masses: np.ndarray,
    groups: np.ndarray,
    before: np.ndarray,
    work: np.ndarray,
    stopped: np.ndarray,
    after: np.ndarray,
    is_lifted: np.ndarray | None = None,
) -> np.ndarray:
    """The velocities `after`, or as near to them from those without any rebound as the energy allows.

    All are by coordinate. `groups` numbers the bodies that act on each other, and each group is kept to its
    own energy. `work` is what applied forces have added. What has no mass is left alone.
    A group that is nearly at rest need not pay for rising where a body `is_lifted` out of an overlap.
    """
    rebound = after - stopped
    spare = masses * (before - stopped) * (before + stopped) + 2 * work
    terms = spare, masses * stopped * rebound, masses * rebound * rebound, masses * stopped * stopped
    spare, linear, square, least = (np.bincount(groups, term)[groups] for term in terms)
    if is_lifted is not None:
        rise = -np.bincount(groups, work)[groups] * (np.bincount(groups, is_lifted)[groups] > 0)
        spare += np.maximum(2 * rise - _MOST_PAID * least, 0.0)
    gains = (square + 2 * linear > spare + 1e-12 * (square + least)) & (masses > 0)
    if not gains.any():
        return after
    share = (np.sqrt(linear * linear + square * spare) - linear) / square
    slowed = np.where(least > -spare, np.sqrt(1 + np.minimum(spare, 0.0) / (least + 1e-300)), 0.0) * stopped
    return np.where(gains, np.where((share >= 0) & (share <= 1), stopped + share * rebound, slowed), after)
