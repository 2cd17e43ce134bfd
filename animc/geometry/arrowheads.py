"""The outlines of arrows, one or many at a time. Units are output px."""

from __future__ import annotations

from typing import Any

import numpy as np

BARB = 0.42  # half the width of a head, for its length
NECK = 0.82  # where the shaft meets it, for its length
_LARGEST_HEAD = 0.6  # of the whole arrow


Numbers = Any  # a float, or an array with one for each arrow


def head_length(width: Numbers, unit: Numbers) -> Numbers:
    """For a shaft of this width. `unit` is a px at 720p: a thin arrow still needs a head that shows."""
    return 3.25 * width + (np.minimum if np.ndim(width) else min)(7 * unit, 5 * width)


def proportions(length: Numbers, width: Numbers, head: Numbers) -> tuple[Numbers, Numbers]:
    """The width and the head of arrows that may be too short for them. The head shrinks first."""
    fitting = np.minimum(head, _LARGEST_HEAD * length)
    return np.minimum(width, 0.36 * fitting), fitting


def arrow_corners(
    tip: np.ndarray, way: np.ndarray, length: Numbers, width: Numbers, head: Numbers
) -> np.ndarray:
    """The seven corners of each arrow. `tip` and the unit vector `way` have x and y on their last axis."""
    back = np.stack([0 * head, head, NECK * head, length, length, NECK * head, head], axis=-1)[..., None]
    barb, half = BARB * head, width / 2
    aside = np.stack([0 * head, barb, half, half, -half, -half, -barb], axis=-1)[..., None]
    normal = way[..., ::-1] * (-1.0, 1.0)
    return tip[..., None, :] - back * way[..., None, :] + aside * normal[..., None, :]
