"""Vectors of three numbers, on the last axis of an array. Sums are written out, so their order is fixed."""

from __future__ import annotations

from functools import reduce

import numpy as np


def dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1] + a[..., 2] * b[..., 2]


def crosses(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    (ax, ay, az), (bx, by, bz) = ((one[..., 0], one[..., 1], one[..., 2]) for one in (a, b))
    return np.stack([ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx], axis=-1)


def largest(vectors: np.ndarray) -> np.ndarray:
    """The size of each vector's largest component."""
    sizes = np.abs(vectors)
    return reduce(np.maximum, (sizes[..., n] for n in range(sizes.shape[-1])))


@np.errstate(all="ignore")
def norms(vectors: np.ndarray) -> np.ndarray:
    """Their lengths, without overflow."""
    scale = np.maximum(largest(vectors), 1e-300)
    scaled = vectors / scale[..., None]
    return scale * np.sqrt(dots(scaled, scaled))


@np.errstate(all="ignore")
def units(vectors: np.ndarray) -> np.ndarray:
    """Of length 1; nan where one has no direction."""
    scaled = vectors / largest(vectors)[..., None]
    return scaled / np.sqrt(dots(scaled, scaled))[..., None]


def combined(weights: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """`weights @ axes`, for three axes in the rows of the last two dimensions."""
    return np.stack([dots(weights, axes[..., n]) for n in range(3)], axis=-1)


def cofactors(axes: np.ndarray) -> np.ndarray:
    """The axes that carry normals along with these, up to a factor. They exist for flattened ones too."""
    axes = axes / np.maximum(largest(largest(axes)), 1e-300)[..., None, None]
    return crosses(axes[..., (1, 2, 0), :], axes[..., (2, 0, 1), :])


def frames_along(ways: np.ndarray) -> np.ndarray:
    """Right-handed unit axes whose third is each of these unit vectors.

    They are x, y and z turned by the shortest way, so they change smoothly except straight down.
    """
    x, y, z = ways[..., 0], ways[..., 1], ways[..., 2]
    down = z < -1 + 1e-9
    k = 1 / np.where(down, np.inf, 1 + z)
    first = np.stack([np.where(down, -1.0, 1 - x * x * k), -x * y * k, -x], axis=-1)
    return np.stack([first, crosses(ways, first), ways], axis=-2)
