"""The view's box on the scale of px, in which curves and surfaces are sampled and cut.

It does not turn with the camera, so what was sampled in it serves every frame in which only that moves.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from animc.geometry.space.affine import Affine3, Triple
from animc.scenegraph.transform import Transform

_LARGEST = 4096.0  # px along a side; a zoom goes no finer


class SampleBox(NamedTuple):
    """It has its middle at the origin."""

    from_own: Affine3  # from the object's coordinates
    half: Triple

    @staticmethod
    def around(transform: Transform) -> tuple[SampleBox, Affine3]:
        """The box of an object with these coordinates, and the map from the box to the eye."""
        stage = Transform.inside(transform.viewport, transform.screen)
        view = stage.placement.projection
        sides = [
            abs((high - low) * factor) for (low, high), factor in zip(view.ranges, view.stretch, strict=True)
        ]
        # The nearest power of two, so that a camera that comes nearer seldom changes it.
        scale = math.ldexp(
            1.0, math.frexp(min(abs(stage.affine.xx) / math.sqrt(2), _LARGEST / max(sides)))[1]
        )
        x, y, z = view.middle
        to_box = Affine3.scaling([scale * factor for factor in view.stretch]).after(
            Affine3(shift=(-x, -y, -z))
        )
        to_world = Affine3.scaling([1 / (scale * factor) for factor in view.stretch], view.middle)
        x, y, z = (side * scale / 2 for side in sides)
        return SampleBox(to_box.after(transform.placement.to_world), (x, y, z)), stage.placement.to_eye.after(
            to_world
        )

    @property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        return -np.array(self.half), np.array(self.half)

    def own_ranges(self) -> np.ndarray:
        """(3, 2): the least and greatest x, y and z that it reaches in the object's coordinates."""
        (a, b, c), shift = self.from_own
        if not any((a[2], b[2], c[2])):  # flattened, as a graph is while it rises from the floor
            c = (0.0, 0.0, 1.0)
        back = Affine3((a, b, c), shift).inverse()
        x, y, z = (np.abs(back.rows) * self.half).T
        return np.array(back.shift)[:, None] + (x + y + z)[:, None] * (-1.0, 1.0)
