"""Finds the groups of bodies that act on each other."""

import numpy as np


def clusters(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Connected components: labels each body with the lowest row that the given pairs join it to."""
    label = np.arange(count)
    a, b = first, second
    while (a != b).any():
        np.minimum.at(label, np.maximum(a, b), np.minimum(a, b))
        while ((root := label[label]) != label).any():
            label = root[root]
        a, b = label[first], label[second]
    return label
