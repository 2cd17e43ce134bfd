"""Closed contours with integer coordinates, converted between pyclipper's lists and numpy arrays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from typing import NamedTuple

import numpy as np

Point = Sequence[int]
Contours = list[list[Point]]


class Rings(NamedTuple):
    points: np.ndarray  # (n, 2) int64
    ends: np.ndarray  # one past the last point of each contour

    @staticmethod
    def of(contours: Contours) -> Rings:
        points = np.fromiter(chain.from_iterable(chain.from_iterable(contours)), np.int64).reshape(-1, 2)
        return Rings(points, np.fromiter(accumulate(map(len, contours)), np.intp))

    def contours(self) -> Contours:
        points: list[Point] = list(zip(*self.points.T.tolist(), strict=True))
        return [points[start:end] for start, end in pairwise([0, *self.ends.tolist()])]
