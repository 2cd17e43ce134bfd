"""`Affine3`, the map that moves points in space."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from animc import portable_math

Triple = tuple[float, float, float]
Rows = tuple[Triple, Triple, Triple]
ORIGIN: Triple = 0.0, 0.0, 0.0


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    """Of two triples of numbers, of arrays or of formula nodes."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Sequence[Any], b: Sequence[Any]) -> tuple[Any, Any, Any]:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def turn_rows(axis: Sequence[Any], sin: Any, cos: Any) -> Any:
    """The matrix of a right-handed turn about a unit vector, by Rodrigues' formula."""
    (x, y, z), rest = axis, 1 - cos
    return (
        (cos + x * x * rest, x * y * rest - z * sin, x * z * rest + y * sin),
        (x * y * rest + z * sin, cos + y * y * rest, y * z * rest - x * sin),
        (x * z * rest - y * sin, y * z * rest + x * sin, cos + z * z * rest),
    )


class Affine3(NamedTuple):
    """A point p goes to `rows` times p, plus `shift`."""

    rows: Rows = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
    shift: Triple = ORIGIN

    @staticmethod
    def scaling(factors: Sequence[float], shift: Triple = ORIGIN) -> Affine3:
        x, y, z = factors
        return Affine3(((x, 0.0, 0.0), (0.0, y, 0.0), (0.0, 0.0, z)), shift)

    @staticmethod
    def turning(axis: Sequence[float], angle: float) -> Affine3:
        """About an axis of any length. One of no length turns nothing."""
        if not (angle and (size := max(map(abs, axis)))):
            return Affine3()
        way = [part / size for part in axis]
        length = math.sqrt(dot(way, way))
        return Affine3(turn_rows([part / length for part in way], *portable_math.sincos(angle)))

    @property
    def columns(self) -> Rows:
        """Where the unit vectors go."""
        a, b, c = zip(*self.rows, strict=True)
        return a, b, c

    @property
    def determinant(self) -> float:
        return dot(self.rows[0], cross(self.rows[1], self.rows[2]))

    def after(self, inner: Affine3) -> Affine3:
        """The map that applies `inner` first."""
        a, b, c = inner.columns
        rows: Any = tuple((dot(row, a), dot(row, b), dot(row, c)) for row in self.rows)
        return Affine3(rows, self.point(inner.shift))

    def inverse(self) -> Affine3:
        """For a singular map it is huge but finite."""
        (a, b, c), determinant = self.columns, self.determinant or 1e-300
        minors = cross(b, c), cross(c, a), cross(a, b)
        rows: Any = tuple(tuple(part / determinant for part in row) for row in minors)
        x, y, z = Affine3(rows).vector(self.shift)
        return Affine3(rows, (-x, -y, -z))

    def vector(self, vector: Sequence[Any]) -> tuple[Any, Any, Any]:
        """Without the shift. Its three parts may be arrays."""
        return dot(self.rows[0], vector), dot(self.rows[1], vector), dot(self.rows[2], vector)

    def point(self, point: Sequence[Any]) -> tuple[Any, Any, Any]:
        """Its three parts may be arrays."""
        x, y, z = self.vector(point)
        return x + self.shift[0], y + self.shift[1], z + self.shift[2]

    def points(self, points: np.ndarray) -> np.ndarray:
        """An array whose last axis has x, y and z."""
        return np.stack(self.point(np.moveaxis(points, -1, 0)), axis=-1)  # type: ignore[arg-type]

    def vectors(self, vectors: np.ndarray) -> np.ndarray:
        return np.stack(self.vector(np.moveaxis(vectors, -1, 0)), axis=-1)  # type: ignore[arg-type]
