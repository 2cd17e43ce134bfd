"""Unions of axis-aligned boxes."""

from __future__ import annotations

import math

import numpy as np

from animc.geometry.path import Box

NOWHERE: Box = (math.inf, math.inf, -math.inf, -math.inf)  # the empty box, which a union ignores
FARTHEST_DATA = 1e200  # a coordinate beyond this counts as infinite


def union(*boxes: Box) -> Box:
    lefts, bottoms, rights, tops = zip(NOWHERE, *boxes, strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def box_of(points: np.ndarray) -> Box:
    """The box around those of the points that are finite."""
    points = points[(np.abs(points) < FARTHEST_DATA).all(axis=1)]
    return (*points.min(0).tolist(), *points.max(0).tolist()) if len(points) else NOWHERE
