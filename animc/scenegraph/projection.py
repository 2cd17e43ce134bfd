"""How a view with `z` is seen, and the maps from an object's coordinates there to the screen.

    own ─`to_world`→ world ─`Projection.to_picture`→ picture ─viewport→ eye ─`project`→ output px and depth

*Picture* coordinates run right, up and towards the viewer from the middle of the view's box, all in units
of x. The flat `Viewport` shows their first two, so zooms, boxes and labels work on them as in any view.

*Eye* coordinates are output px to the right, down and away, before perspective. They are right-handed and
have one scale, so that is where to shape what must not stretch, and where to find normals and to shade.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from animc import portable_math
from animc.geometry.path import Affine
from animc.geometry.space.affine import Affine3, Triple, dot
from animc.scenegraph.depth import Primitive
from animc.scenegraph.near_plane import NEAREST, projected

P = TypeVar("P", bound=Primitive)
Ranges = tuple[tuple[float, float], ...]


class Projection(NamedTuple):
    """The camera of a view at one instant."""

    ranges: Ranges  # of x, y and z: the view's box, as written or fitted; one may run backwards
    stretch: Triple  # the picture's units for a unit along each axis; negative if its range runs backwards
    azimuth: float
    elevation: float
    convergence: float  # 1 over the viewer's distance, in the picture's units; 0 for a parallel projection

    @property
    def limits(self) -> Ranges:
        """The ranges, each from its least to its greatest value."""
        return tuple((min(ends), max(ends)) for ends in self.ranges)

    @property
    def middle(self) -> Triple:
        x, y, z = (low / 2 + high / 2 for low, high in self.ranges)
        return x, y, z

    @property
    def turn(self) -> Affine3:
        """Its rows point right, up and to the viewer."""
        (sin, cos), (rise, level) = portable_math.sincos(self.azimuth), portable_math.sincos(self.elevation)
        return Affine3(
            ((-sin, cos, 0.0), (-rise * cos, -rise * sin, level), (level * cos, level * sin, rise))
        )

    @property
    def to_picture(self) -> Affine3:
        x, y, z = self.middle
        return self.turn.after(Affine3.scaling(self.stretch)).after(Affine3(shift=(-x, -y, -z)))


class Placement(NamedTuple):
    """An object's coordinates in space. It is `Transform.space`. Arrays have x, y and z on their last axis.

    A builder takes its points to the eye with `to_eye.points`, makes primitives there, and gives each to
    `projected`. A design px is `Transform.zoom` long in the eye's coordinates.
    """

    projection: Projection
    to_world: Affine3
    to_eye: Affine3
    rigid: Affine3  # as `to_eye`, for what keeps its proportions, such as a sphere; measured by the x scale
    center: tuple[float, float]  # the output px that the viewer looks at
    convergence: float  # 1 over the viewer's distance in px; the viewer is that far up the eye's -z

    @staticmethod
    def of_view(projection: Projection, picture: Affine) -> Placement:
        """`picture` takes the picture's first two coordinates to output px."""
        scale = picture.xx
        to_px = Affine3.scaling((scale, -scale, -scale))
        to_eye = to_px.after(projection.to_picture)
        signs = Affine3.scaling([1.0 if factor > 0 else -1.0 for factor in projection.stretch])
        rigid = to_px.after(projection.turn).after(signs)._replace(shift=to_eye.shift)
        center = picture.dx, picture.dy
        return Placement(projection, Affine3(), to_eye, rigid, center, projection.convergence / scale)

    def moved(
        self, at: Sequence[float], rotation: float, axis: Sequence[float], scale: Sequence[float]
    ) -> Placement:
        own = Affine3.turning(axis, rotation).after(Affine3.scaling(scale))
        return self.through(own._replace(shift=(at[0], at[1], at[2])))

    def distorted(self, matrix: Any) -> Placement:
        """Inside a group with this matrix of three rows."""
        return self.through(Affine3(tuple(matrix)))

    def through(self, own: Affine3) -> Placement:
        to_eye = self.to_eye.after(own)
        rigid = self.rigid.after(own)._replace(shift=to_eye.shift)
        return self._replace(to_world=self.to_world.after(own), to_eye=to_eye, rigid=rigid)

    def magnification(self, eye: np.ndarray) -> np.ndarray:
        """The factor by which perspective enlarges what is at these points."""
        return 1 / np.maximum(1 + eye[..., 2] * self.convergence, 1 - NEAREST)

    def in_front(self, eye: np.ndarray) -> np.ndarray:
        """Whether the points are far enough in front of the viewer to be drawn."""
        return eye[..., 2] * self.convergence >= -NEAREST

    def project(self, eye: np.ndarray) -> np.ndarray:
        """Output px and depth. For a point that is not `in_front` they are finite, but mean nothing."""
        return eye * self.magnification(eye)[..., None] + (*self.center, 0.0)

    def on_screen(self, points: np.ndarray) -> np.ndarray:
        """The same for points in its own coordinates."""
        return self.project(self.to_eye.points(points))

    def unprojected(self, point: Triple) -> Triple:
        """From output px and depth to its own coordinates."""
        x, y, depth = point
        factor = max(1 - depth * self.convergence, 1e-9)
        eye = (x - self.center[0]) / factor, (y - self.center[1]) / factor, depth / factor
        return self.to_eye.inverse().point(eye)

    def to_viewer(self, eye: np.ndarray) -> np.ndarray:
        """Unit vectors from these points, in the eye's coordinates."""
        way = -eye * self.convergence - (0.0, 0.0, 1.0)
        parts = way[..., 0], way[..., 1], way[..., 2]
        return way / np.maximum(np.sqrt(dot(parts, parts)), 1e-300)[..., None]

    def projected(self, primitive: P) -> P:
        """A primitive in the eye's coordinates as the rasterizer takes it, less what is not `in_front`.

        The radii of balls follow the perspective. The widths of lines do not.
        """
        return projected(primitive, self)
