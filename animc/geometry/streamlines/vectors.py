"""Vectors in the plane, with x and y on the last axis of an array, and fields of them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from animc import portable_math

VectorField = Callable[[np.ndarray], np.ndarray]  # from points to vectors; nan where there is none


def size_of(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(portable_math.hypot(vectors[..., 0], vectors[..., 1]))


def turned(vectors: np.ndarray) -> np.ndarray:
    """By a right angle, from +x towards +y."""
    return vectors[..., ::-1] * (-1.0, 1.0)
