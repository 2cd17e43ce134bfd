"""Finds the way around other terms for one that must pass them. Lengths are in em."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from animc.effects.morph.blending import ramp
from animc.geometry.path import Vector

_SHARES = np.arange(1, 16) / 16  # at which overlaps are measured
_HEIGHTS = np.arange(1, 13) / 5  # of the arcs that are tried
_CLEARANCE = np.array([-0.08, -0.25, 0.08, 0.25])  # around a passing term
_SLIGHT = 0.3  # a way that needs no arc
_BELOW_SOURCE = 0.65  # the highest arc that stays under the line above
# Costs, against 1 for an em of overlap all the way.
_PER_SQUARED_HEIGHT = 0.04
_UNUSUAL_SIDE = 0.02  # terms that pass each other go clockwise, and so stay apart


class Arc(NamedTuple):
    """An offset from the straight way."""

    bulge: Vector = (0.0, 0.0)
    passing: Vector = (0.0, 0.0)  # how far it moves against the others; it steps aside before it sets off

    def offset(self, share: float) -> Vector:
        return self._offset(ramp(share))

    def offsets(self) -> np.ndarray:
        """To add to boxes, at each of the shares that are measured."""
        return np.stack(self._offset(_SHARES) * 2, axis=-1)

    def _offset(self, share: Any) -> tuple[Any, Any]:
        from_middle = abs(2 * share - 1)
        aside = 1 - from_middle * from_middle * from_middle
        delay = share * share * (3 - 2 * share) - share
        x, y = (self.bulge[n] * aside + self.passing[n] * delay for n in (0, 1))
        return x, y


def on_the_way(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each of some boxes, where it is at each of the shares that are measured."""
    return starts[:, None] + (ends - starts)[:, None] * _SHARES[:, None]


def overlaps(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How deep boxes reach into others, in thousandths. Whole numbers add up alike on every machine."""
    sides = np.minimum(own[..., 2:], others[..., 2:]) - np.maximum(own[..., :2], others[..., :2])
    return np.rint(1000 * sides.min(axis=-1).clip(0.0)).astype(np.int64)


def best_arc(own: np.ndarray, others: np.ndarray, passing: Vector, downwards: bool) -> Arc:
    """The lowest arc that keeps a box off others, which are all `on_the_way`.

    With `downwards` they are on their way to the next line, and the one that they leave is still there.
    """
    own = own + _CLEARANCE
    across, down = (_HEIGHTS[-1] + abs(way) / 10 for way in passing)  # the most that any arc strays
    others = others[overlaps(own + np.array([-across, -down, across, down]), others).any(axis=1)]
    costs = {Arc(): 0.0}
    for height in (*_HEIGHTS.tolist(), *(-_HEIGHTS).tolist()):
        cost = _PER_SQUARED_HEIGHT * height * height
        if abs(passing[0]) > _SLIGHT and not (downwards and height < -_BELOW_SOURCE):
            is_unusual = height < 0 if downwards else height * passing[0] > 0
            costs[Arc((0.0, height), (passing[0], 0.0))] = cost + _UNUSUAL_SIDE * is_unusual
        if abs(passing[1]) > max(abs(passing[0]), _SLIGHT):
            costs[Arc((height, 0.0), (0.0, passing[1]))] = cost + _UNUSUAL_SIDE * (height * passing[1] < 0)
    ways = own + np.array([arc.offsets() for arc in costs])
    depths = overlaps(ways[:, None], others).max(axis=1, initial=0).sum(axis=1) / (1000 * len(_SHARES))
    return list(costs)[int((depths + list(costs.values())).argmin())]
