"""Ragged arrays: index arithmetic for lists of unequal length that are stored end to end."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """range(start, start + count) for each pair, end to end."""
    ends = counts.cumsum()
    indices = (starts - ends + counts).repeat(counts)
    indices += np.arange(len(indices))
    return indices


def sizes(ends: np.ndarray) -> np.ndarray:
    """The length of each list, given the index one past its last entry."""
    counts = ends.copy()
    counts[1:] -= ends[:-1]
    return counts


def successors(ends: np.ndarray) -> np.ndarray:
    """The index of the entry after each entry, where a list's first follows its last."""
    counts = sizes(ends)
    following = np.arange(1, (ends[-1] if len(ends) else 0) + 1)
    following[ends[counts > 0] - 1] = (ends - counts)[counts > 0]
    return following


def runs(mask: np.ndarray) -> np.ndarray:
    """A row for each stretch where the mask is true: its first index, and the one past its last."""
    padded = np.concatenate([[False], mask, [False]])
    return (padded[1:] != padded[:-1]).nonzero()[0].reshape(-1, 2)


def batches(costs: np.ndarray, budget: float) -> Iterator[slice]:
    """Consecutive slices that each cost no more than the budget, or else hold one entry."""
    spent = costs.cumsum()
    start = 0
    while start < len(costs):
        limit = spent[start] - costs[start] + budget
        stop = max(start + 1, int(spent.searchsorted(limit, side="right")))
        yield slice(start, stop)
        start = stop


def distinct(values: np.ndarray) -> np.ndarray:
    """The different values, sorted. Without the counts, `np.unique` would import numpy.ma, in 10 ms."""
    return np.unique(values, return_counts=True)[0]
