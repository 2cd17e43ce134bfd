"""The item of the display list in which nearer things hide farther ones, and its primitives.

A point is x and y in output px, and a depth that grows away from the viewer. Depth is on the scale of px, and
is linear along any straight line on the screen. Colours are straight RGBA from 0 to 1, with their shading.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Mesh:
    """Triangles that share their corners, with colours that are interpolated between those."""

    points: np.ndarray  # (n, 3)
    triangles: np.ndarray  # (m, 3), indices into `points`
    colors: np.ndarray  # (n, 4)
    back_colors: np.ndarray | None = (
        None  # for triangles that run clockwise on the screen; by default the same
    )


@dataclass(frozen=True, eq=False, repr=False)
class Polylines:
    """Strokes with round ends and corners. One that lies on a surface shows over it."""

    points: np.ndarray  # (n, 3), of all lines end to end
    sizes: np.ndarray  # the number of points in each line
    colors: np.ndarray  # (n, 4)
    width: float
    dash: tuple[float, ...] = ()  # lengths on and off, in turn


@dataclass(frozen=True, eq=False, repr=False)
class Balls:
    """Spheres that are small enough to look like discs, so that many of them need no triangles."""

    centers: np.ndarray  # (n, 3)
    radii: np.ndarray
    colors: np.ndarray  # (n, 4), before shading
    shaded: bool = True  # else they are flat dots


Primitive = Mesh | Polylines | Balls


@dataclass(frozen=True, eq=False, repr=False)
class DepthGroup:
    """Primitives that are drawn by depth at each place. Of those at the same depth, the last is on top."""

    primitives: tuple[Primitive, ...]
    opacity: float = 1.0
