"""A slow reference for what is drawn by depth, which shares nothing with the rasterizer, and things to draw."""

import numpy as np

from animc.scenegraph.depth import Balls, DepthGroup, Mesh, Polylines
from tests.raster.drawing import draw

SIZE = 48


def picture(*primitives, size=SIZE, **keys):
    """Red, green and blue over black, from 0 to 255."""
    return draw(DepthGroup(primitives), size=(size, size), **keys)[..., :3]


def ray_cast(*primitives, size=SIZE, rays=12):
    """Meshes and the outlines of balls, with rays x rays jittered rays in each pixel."""
    rng = np.random.default_rng(0)
    y, x = (np.indices((size * rays,) * 2) + rng.random((2, size * rays, size * rays))) / rays
    hits = []
    for each in primitives:
        hits += _ball_hits(each, x, y) if isinstance(each, Balls) else _mesh_hits(each, x, y, rays)
    ray, depth, color = (np.concatenate(part) for part in zip(*hits, strict=True))
    order = np.lexsort((-depth.round(6), ray))
    ray, color = ray[order], color[order]
    layer = np.arange(len(ray)) - np.searchsorted(ray, ray)
    image = np.zeros((x.size, 3))
    for number in range(layer.max(initial=0) + 1):
        at, paint = ray[layer == number], color[layer == number]
        image[at] += (paint[:, :3] - image[at]) * paint[:, 3:]
    return 255 * image.reshape(size, rays, size, rays, 3).mean(axis=(1, 3))


def _mesh_hits(mesh, x, y, rays):
    numbers = np.arange(x.size).reshape(x.shape)
    for corners in mesh.triangles:
        points = mesh.points[corners]
        matrix = np.vstack([points[:, :2].T, np.ones(3)])
        if not np.isfinite(points).all() or abs(area := np.linalg.det(matrix)) < 1e-9:
            continue
        (left, top), (right, bottom) = (
            (side[:2] * rays).clip(0, len(x)).astype(int) for side in (points.min(0), points.max(0) + 1)
        )
        ray = numbers[top:bottom, left:right].ravel()
        weights = (np.linalg.inv(matrix) @ [x.flat[ray], y.flat[ray], np.ones(len(ray))]).T
        inside = (weights >= 0).all(axis=1)
        colors = mesh.back_colors if area > 0 and mesh.back_colors is not None else mesh.colors
        yield ray[inside], weights[inside] @ points[:, 2], weights[inside] @ colors[corners]


def _ball_hits(balls, x, y):
    for (cx, cy, cz), radius, color in zip(balls.centers, balls.radii, balls.colors, strict=True):
        square = (radius**2 - (x - cx) ** 2 - (y - cy) ** 2).ravel()
        ray = np.flatnonzero(square > 0)
        yield ray, cz - np.sqrt(square[ray]), np.tile(color, (len(ray), 1))


def seen(points, azimuth=0.5, elevation=0.5, size=SIZE):
    """Points within 1 of the origin, in a parallel view."""
    x, y, z = np.transpose(points)
    right, near = y * np.cos(azimuth) - x * np.sin(azimuth), x * np.cos(azimuth) + y * np.sin(azimuth)
    up, near = (
        z * np.cos(elevation) - near * np.sin(elevation),
        near * np.cos(elevation) + z * np.sin(elevation),
    )
    return np.stack([1 + 0.9 * right, 1 - 0.9 * up, -0.9 * near], axis=1) * size / 2


def sheet(point, cells, color, *view, **keys):
    """The mesh of point(u, v), with both from -1 to 1."""
    u, v = (each.ravel() for each in np.meshgrid(*[np.linspace(-1, 1, cells + 1)] * 2))
    corner = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    triangles = (corner + np.array([0, 1, cells + 2, 0, cells + 2, cells + 1])).reshape(-1, 3)
    points = seen(np.transpose(np.broadcast_arrays(*point(u, v))), *view)
    return Mesh(points, triangles, np.broadcast_to(color, (len(u), 4)), **keys)


def globe(u, v, radius=0.9):
    ring = radius * np.cos(v * np.pi / 2)
    return ring * np.cos(u * np.pi), ring * np.sin(u * np.pi), radius * np.sin(v * np.pi / 2)


def face(points, color):
    """A convex polygon, in px."""
    fan = [(0, n, n + 1) for n in range(1, len(points) - 1)]
    return Mesh(np.array(points, float), np.array(fan), np.broadcast_to(color, (len(points), 4)))


def wall(z, color, size=SIZE):
    return face([(0, 0, z), (0, size, z), (size, size, z), (size, 0, z)], color)


def stroke(points, color, width, dash=()):
    colors = np.broadcast_to(color, (len(points), 4))
    return Polylines(np.array(points, float), np.array([len(points)]), colors, width, dash)


def balls(centers, radii, color, shaded=True):
    count = len(centers)
    return Balls(
        np.array(centers, float), np.broadcast_to(radii, count), np.broadcast_to(color, (count, 4)), shaded
    )
