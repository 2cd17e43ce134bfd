"""What things in space look like from outside: their outlines on the screen, and what they hide."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from animc import portable_math
from animc.scenegraph.depth import Balls, Mesh, Polylines, Primitive
from animc.scenegraph.nodes import DepthNode, GroupNode, SceneNode

_SIDES = 32  # of a ball's outline; fewer where there are many
_MOST_POINTS = 16_384


def primitives_in(node: SceneNode, opacity: float = 1.0) -> Iterator[tuple[Primitive, float]]:
    """Each with its opacity. Trails and marks are left out, and so is a panel, which has its own depth."""
    if isinstance(node, DepthNode):
        yield from ((one, opacity * node.opacity) for one in node.primitives)
    elif isinstance(node, GroupNode) and not node.box:
        for child in node.children:
            yield from () if child.decoration else primitives_in(child, opacity * node.opacity)


def depth_range(node: SceneNode) -> tuple[float, float] | None:
    """The least and the greatest depth in it."""
    parts = [(one.centers if isinstance(one, Balls) else one.points)[:, 2] for one, _ in primitives_in(node)]
    depths = np.concatenate([np.empty(0), *parts])
    depths = depths[np.isfinite(depths)]
    return (float(depths.min()), float(depths.max())) if len(depths) else None


def middle_of(node: SceneNode) -> tuple[float, float, float]:
    """That of its box, halfway through its depth."""
    left, top, right, bottom = node.bounds() or (0.0, 0.0, 0.0, 0.0)
    near, far = depth_range(node) or (0.0, 0.0)
    return (left + right) / 2, (top + bottom) / 2, (near + far) / 2


def outline(primitive: Primitive) -> np.ndarray:
    """Segments, as two ends with x and y. A mesh has them at its rim, and where it turns away."""
    if isinstance(primitive, Balls):
        sides = min(max(_MOST_POINTS // max(len(primitive.radii), 1), 6), _SIDES)
        sin, cos = portable_math.sincos(np.arange(sides + 1) * (math.tau / sides))
        rings = primitive.centers[:, None, :2] + primitive.radii[:, None, None] * np.stack([cos, sin], axis=1)
        segments = np.stack([rings[:, :-1], rings[:, 1:]], axis=2).reshape(-1, 2, 2)
    elif isinstance(primitive, Polylines):
        starts = np.delete(
            np.arange(len(primitive.points)), primitive.sizes[primitive.sizes > 0].cumsum() - 1
        )
        segments = primitive.points[np.stack([starts, starts + 1], axis=1), :2]
    else:
        segments = primitive.points[_rim(primitive), :2]
    return segments[np.isfinite(segments).all(axis=(1, 2))]


def pieces(primitive: Primitive) -> list[np.ndarray]:
    """Lines in their order, and of all else the points of its outline."""
    if not isinstance(primitive, Polylines):
        return [outline(primitive).reshape(-1, 2)]
    points, ends = primitive.points[:, :2], primitive.sizes.cumsum()
    holes = (~np.isfinite(points).all(axis=1)).nonzero()[0]
    parts = np.split(points, np.unique(np.concatenate([ends, holes, holes + 1])))
    return [part for part in parts if len(part) and np.isfinite(part).all()]


@np.errstate(all="ignore")
def _rim(mesh: Mesh) -> np.ndarray:
    """The edges that have no neighbour which faces the same way."""
    a, b, c = mesh.points[mesh.triangles].transpose(1, 0, 2)
    areas = _cross(b - a, c - a)
    starts, ends = mesh.triangles.astype(np.int64), np.roll(mesh.triangles, -1, axis=1).astype(np.int64)
    keys = (np.minimum(starts, ends) * len(mesh.points) + np.maximum(starts, ends)) * 2 + (areas > 0)[:, None]
    found, counts = np.unique(keys[np.isfinite(areas)], return_counts=True)
    return np.stack(np.divmod(np.unique(found[counts == 1] // 2), max(len(mesh.points), 1)), axis=1)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


@np.errstate(all="ignore")
def transmission(node: SceneNode, points: np.ndarray) -> np.ndarray:
    """For points with a depth: the share of each that shows through the faces and balls in front of it."""
    shares = np.ones(len(points))
    for primitive, opacity in primitives_in(node):
        if isinstance(primitive, Mesh):
            corners = primitive.points[primitive.triangles]
            low, high = corners.min(axis=1), corners.max(axis=1)
            alphas = primitive.colors[primitive.triangles[:, 0], 3]
        elif isinstance(primitive, Balls):
            low, high = (primitive.centers + sign * primitive.radii[:, None] for sign in (-1, 1))
            alphas = primitive.colors[:, 3]
        else:
            continue
        for number, point in enumerate(points):
            near = ((low[:, 0] <= point[0]) & (point[0] <= high[:, 0])).nonzero()[0]
            near = near[(low[near, 1] <= point[1]) & (point[1] <= high[near, 1]) & (low[near, 2] < point[2])]
            if len(near):
                hides = (
                    _hides(corners[near] - point)
                    if isinstance(primitive, Mesh)
                    else _holds(primitive, near, point)
                )
                shares[number] *= 1 - opacity * alphas[near[hides]].max(initial=0.0)
    return shares


def _hides(corners: np.ndarray) -> np.ndarray:
    """Whether each triangle lies over the origin, and in front of it."""
    a, b, c = corners.transpose(1, 0, 2)
    u, v, w = _cross(b, c), _cross(c, a), _cross(a, b)
    total = u + v + w
    inside = (u * total >= 0) & (v * total >= 0) & (w * total >= 0)
    return inside & ((u * a[:, 2] + v * b[:, 2] + w * c[:, 2]) / total < 0)


def _holds(balls: Balls, rows: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Whether the point is in each ball, or behind it."""
    x, y, z = (balls.centers[rows] - point).T
    return x * x + y * y + np.maximum(z, 0) * z < balls.radii[rows] * balls.radii[rows]
