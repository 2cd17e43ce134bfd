"""The box of a view with `z` as it is seen, before it has a size on the screen."""

from __future__ import annotations

import itertools
import math
from typing import Any, NamedTuple

import numpy as np

from animc.geometry.space.affine import Affine3, Triple, dot
from animc.scenegraph.projection import Projection

Flat = tuple[float, float]


class BoxView(NamedTuple):
    """Its *places* are measured from the middle of the box, whose corners are 1 away.

    They are seen at x to the right and y down, on the same scale.
    """

    projection: Projection
    half: Triple  # the places of the box's far corner
    turn: Affine3
    convergence: float  # 1 over the viewer's distance
    unit: float  # of x, as a length among places

    @staticmethod
    def of(projection: Projection) -> BoxView:
        pairs = zip(projection.ranges, projection.stretch, strict=True)
        x, y, z = ((high - low) / 2 * factor for (low, high), factor in pairs)
        unit = 1 / x / math.sqrt(1 + (y / x) * (y / x) + (z / x) * (z / x))
        return BoxView(
            projection, (x * unit, y * unit, z * unit), projection.turn, projection.convergence / unit, unit
        )

    @property
    def corners(self) -> list[Any]:
        return list(itertools.product(*((-side, side) for side in self.half)))

    def place(self, axis: int, value: Any) -> Any:
        """Of a coordinate, or an array of them."""
        low, high = self.projection.ranges[axis]
        return ((value - low) / (high - low) * 2 - 1) * self.half[axis]

    def seen(self, place: Any) -> tuple[Any, Any]:
        """The three parts may be arrays."""
        right, up, near = self.turn.vector(place)
        factor = self.magnification(near)
        return right * factor, -up * factor

    def magnification(self, near: Any) -> Any:
        away = 1 - near * self.convergence
        return 1 / (np.maximum(away, 0.1) if isinstance(away, np.ndarray) else max(away, 0.1))

    def way(self, direction: Any) -> Flat:
        """A direction as it is seen at the middle of the box."""
        return dot(self.turn.rows[0], direction), -dot(self.turn.rows[1], direction)

    def facing(self, axis: int, side: float) -> float:
        """How squarely the viewer sees the inside of a wall, as a sine. It is negative from the outside."""
        return self.half[axis] * self.convergence - side * self.turn.rows[2][axis]


class ZoomAnchor(NamedTuple):
    """The point that a zoom keeps where it is on the screen, however the camera turns after it."""

    point: Triple
    projection: Projection  # in which the zoom was measured

    def followed(self, x: Flat, y: Flat, projection: Projection) -> tuple[Flat, Flat]:
        """The ranges of the picture that were measured, for another projection."""
        then, now = views = BoxView.of(self.projection), BoxView.of(projection)
        before, after = (one.seen([one.place(*part) for part in enumerate(self.point)]) for one in views)
        left, right = ((end * then.unit + (after[0] - before[0])) / now.unit for end in x)
        bottom, top = ((end * then.unit - (after[1] - before[1])) / now.unit for end in y)
        return (left, right), (bottom, top)


def on_axis(axis: int, along: float, through: Any = (0.0, 0.0, 0.0)) -> Triple:
    """A place with one of its numbers replaced."""
    x, y, z = through
    return (along, y, z) if axis == 0 else (x, along, z) if axis == 1 else (x, y, along)
