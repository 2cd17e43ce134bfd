"""Draws a DepthGroup: every primitive is cut into fragments, which are sorted by depth at each sample."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from animc.raster.pillow_bridge import PixelBox
from animc.raster.surface import Patch, Tile
from animc.scenegraph.depth import Balls, DepthGroup, Mesh, Polylines

_SAMPLES = 2
_Fragments = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # x, y, depth, colour


def depth_patches(group: DepthGroup, clip: PixelBox) -> Iterator[Patch]:
    parts = []
    for each, fade in zip(group.primitives, group.fades or (1.0,) * len(group.primitives), strict=True):
        with np.errstate(all="ignore"):
            x, y, z, color = (
                _mesh(each, clip)
                if isinstance(each, Mesh)
                else _balls(each, clip)
                if isinstance(each, Balls)
                else _lines(each, clip)
            )
        parts.append((x, y, z, color * (1, 1, 1, fade)))
    if not parts:
        return
    x, y, z, color = (np.concatenate(each)[::-1] for each in zip(*parts, strict=True))
    width, height = clip[2] - clip[0], clip[3] - clip[1]
    pixel = ((y // _SAMPLES - clip[1]) * width + (x // _SAMPLES - clip[0])).astype(int)
    sample = pixel * _SAMPLES**2 + (y % _SAMPLES * _SAMPLES + x % _SAMPLES).astype(int)
    order = np.lexsort((np.round(z * 64), sample))
    sample, pixel, color = sample[order], pixel[order], color[order].clip(0, 1)
    through = np.ones(len(sample))
    at = np.flatnonzero(np.diff(sample, prepend=-1))
    following = np.append(np.diff(sample) == 0, False)
    while len(at := at[following[at]] + 1):
        through[at] = through[at - 1] * (1 - color[at - 1, 3])
    weight = through * color[:, 3] * (255 * group.opacity / _SAMPLES**2)
    image = np.empty((width * height, 4), np.uint8)
    for channel in range(4):
        image[:, channel] = (
            np.bincount(pixel, weight * (color[:, channel] if channel < 3 else 1), len(image)) + 0.5
        )
    yield Tile.of(image.view(np.uint32)[:, 0], clip)


def _samples(low: np.ndarray, high: np.ndarray, clip: PixelBox) -> tuple[np.ndarray, ...]:
    good = np.isfinite(low + high).all(axis=1)[:, None]
    low, high = (
        np.where(good, np.ceil(side[:, :2].clip(clip[:2], clip[2:]) * _SAMPLES - 0.5), 0).astype(int)
        for side in (low, high)
    )
    width, height = (high - low).T
    count = width * height
    owner = np.arange(len(count)).repeat(count)
    row, column = np.divmod(np.arange(len(owner)) - (count.cumsum() - count)[owner], width[owner])
    x, y = column + low[owner, 0], row + low[owner, 1]
    return owner, x, y, (x + 0.5) / _SAMPLES + 1e-7, (y + 0.5) / _SAMPLES + 3e-8


def _mesh(mesh: Mesh, clip: PixelBox) -> _Fragments:
    corners = mesh.points[mesh.triangles]
    owner, x, y, px, py = _samples(corners.min(axis=1), corners.max(axis=1), clip)
    dx, dy = corners[owner, :, 0].T - px, corners[owner, :, 1].T - py
    weights = np.array([dx[i - 2] * dy[i - 1] - dx[i - 1] * dy[i - 2] for i in range(3)])
    area = weights[0] + weights[1] + weights[2]
    weights /= area
    inside = (weights >= 0).all(axis=0)
    weights, index = weights[:, inside], mesh.triangles[owner[inside]].T

    def mixed(values: np.ndarray) -> np.ndarray:
        a, b, c = (values[index[i]] * weights[i][:, None] for i in range(3))
        return a + b + c

    color = mixed(mesh.colors)
    if mesh.back_colors is not None:
        color = np.where(area[inside, None] > 0, mixed(mesh.back_colors), color)
    return x[inside], y[inside], mixed(mesh.points[:, 2:])[:, 0], color


def _balls(balls: Balls, clip: PixelBox) -> _Fragments:
    owner, x, y, px, py = _samples(
        balls.centers - balls.radii[:, None], balls.centers + balls.radii[:, None], clip
    )
    (cx, cy, cz), radius = balls.centers[owner].T, balls.radii[owner]
    height = np.sqrt(radius * radius - (px - cx) * (px - cx) - (py - cy) * (py - cy))
    color, inside = balls.colors[owner].astype(float), height > 0
    if balls.shaded:
        color[:, :3] *= (0.6 + 0.4 * height / radius)[:, None]
    return x[inside], y[inside], (cz - height)[inside], color[inside]


def _lines(lines: Polylines, clip: PixelBox) -> _Fragments:
    first = np.delete(np.arange(len(lines.points)), np.cumsum(lines.sizes) - 1)
    a, b, reach = lines.points[first], lines.points[first + 1], lines.width / 2
    owner, x, y, px, py = _samples(np.minimum(a, b) - reach, np.maximum(a, b) + reach, clip)
    (dx, dy, dz), px, py = (b - a)[owner].T, px - a[owner, 0], py - a[owner, 1]
    along = np.nan_to_num((px * dx + py * dy) / (dx * dx + dy * dy)).clip(0, 1)
    px, py = px - along * dx, py - along * dy
    inside = px * px + py * py < reach * reach
    z = a[owner, 2] + along * dz - 2 * reach - 2
    return x[inside], y[inside], z[inside], lines.colors[first[owner[inside]]]
