"""The item of the display list in which nearer things hide farther ones, and its primitives.

A point is x and y in output px, and a depth that grows away from the viewer. Depth is on the scale of px, and
is linear along any straight line on the screen. Colours are straight RGBA from 0 to 1, with their shading.

A point that is not finite is a hole: no triangle or segment that ends there is drawn.

The light lines on a surface are its `MeshLines`, and not Polylines: they cost little, stay on the faces,
and are hidden with them. Polylines are for edges, outlines and curves.
"""

from __future__ import annotations

import numpy as np

from animc.diagnostics import Span
from animc.immutable import immutable


@immutable(eq=False)
class MeshLines:
    """Lines on a mesh, wherever one of two coordinates is a whole number. They keep the faces' opacity."""

    coordinates: np.ndarray  # (n, 2), at the mesh's points; a constant 0.5 gives no lines
    color: tuple[float, float, float, float]
    width: float


@immutable(eq=False)
class Mesh:
    """Triangles that share their corners, with colours that are interpolated between those."""

    points: np.ndarray  # (n, 3)
    triangles: np.ndarray  # (m, 3), indices into `points`
    colors: np.ndarray  # (n, 4)
    # For triangles that run clockwise on the screen; by default the same.
    back_colors: np.ndarray | None = None
    lines: MeshLines | None = None
    closed: bool = False  # a solid seen from outside: if it is opaque, its back faces are skipped


@immutable(eq=False)
class Polylines:
    """Strokes with round ends and corners. One that lies on a surface shows over it."""

    points: np.ndarray  # (n, 3), of all lines end to end
    sizes: np.ndarray  # the number of points in each line
    colors: np.ndarray  # (n, 4)
    width: float
    dash: tuple[float, ...] = ()  # lengths on and off, in turn


@immutable(eq=False)
class Balls:
    """Spheres that are small enough to look like discs, so that many of them need no triangles."""

    centers: np.ndarray  # (n, 3)
    radii: np.ndarray
    colors: np.ndarray  # (n, 4), before shading
    shaded: bool = True  # else they are flat dots


Primitive = Mesh | Polylines | Balls


@immutable()
class DepthGroup:
    """Primitives that are drawn by depth at each place. Of those at the same depth, the last is on top.

    Groups of the very same primitives are equal, so a still picture is kept while the text over it changes.
    """

    primitives: tuple[Primitive, ...]
    opacity: float = 1.0  # of all as a whole
    fades: tuple[float, ...] = ()  # a factor on the alpha of each primitive; by default 1
    span: Span | None = None  # where to report that it is too much to draw


def places(primitive: Primitive) -> tuple[np.ndarray, np.ndarray]:
    """The x and y of its points but for holes, and how far it reaches around each, without strokes."""
    if isinstance(primitive, Balls):
        points, radii = primitive.centers, primitive.radii
    else:
        points, radii = primitive.points, np.zeros(len(primitive.points))
    finite = np.isfinite(points).all(axis=1) & np.isfinite(radii)
    return points[finite, :2], radii[finite]
