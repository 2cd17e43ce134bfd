"""Adaptive sampling of a parametric curve: finer where it bends on screen, with breaks at jumps and poles."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

_FIRST_STEPS = 509  # a prime, so that round periods and round singular points fall between samples
_SPLIT = np.arange(9) / 8
_LEVELS = 10
_MOST_SPLITS = (512, 2048, 1024, *[384] * (_LEVELS - 3))  # at each level; the longest steps come first
_FLATNESS = 0.04  # px
_LEAST_JUMP = 0.5  # px
_FAR = 1e12  # px


def sample_curve(
    points_at: Callable[[np.ndarray], np.ndarray], start: float, end: float, window: tuple[float, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """Samples the curve, and returns each parameter as a share of `start` to `end`, and its point.

    Points are in px, and nan at each break. Only the parts near `window` are refined.
    In space, that has three least and three greatest coordinates.
    """
    axes = len(window) // 2

    def sampled(shares: np.ndarray) -> np.ndarray:
        points = points_at((start * (1 - shares) + end * shares).ravel())
        points[~np.isfinite(points).all(axis=1)] = np.nan
        return points.clip(-_FAR, _FAR).reshape(*shares.shape, axes)

    shares = np.arange(_FIRST_STEPS + 1)[None] / _FIRST_STEPS  # each row is one stretch, evenly divided
    points = sampled(shares)
    found = [(shares.ravel(), points.reshape(-1, axes))]
    for most in _MOST_SPLITS:
        rough, lengths = _rough_steps(points, window)
        rows, steps = rough.nonzero()
        if not len(rows):
            break
        longest = np.argsort(-np.nan_to_num(lengths[rows, steps], nan=_FAR), kind="stable")[:most]
        rows, steps = rows[longest], steps[longest]
        shares = shares[rows, steps, None] * (1 - _SPLIT) + shares[rows, steps + 1, None] * _SPLIT
        points = sampled(shares)
        found.append((shares[:, 1:-1].ravel(), points[:, 1:-1].reshape(-1, axes)))
    else:  # a step that is still long, however finely it is cut, is a jump or a pole
        rough, lengths = _rough_steps(points, window)
        gaps = ((shares[:, :-1] + shares[:, 1:]) / 2)[rough & (lengths > _LEAST_JUMP)]
        found.append((gaps, np.full((len(gaps), axes), np.nan)))
    shares, points = (np.concatenate(column) for column in zip(*found, strict=True))
    order = np.argsort(shares, kind="stable")
    return shares[order], points[order]


def _rough_steps(points: np.ndarray, window: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Which steps between neighbours need dividing, and the length of each."""
    steps = np.diff(points, axis=1)
    lengths = np.abs(steps).max(axis=2)
    bends = _either_side(np.abs(np.diff(steps, axis=1)).max(axis=2), 1)
    first, second = points[:, :-1], points[:, 1:]
    low, high = window[: points.shape[2]], window[points.shape[2] :]
    beyond = np.maximum(low - np.fmax(first, second), np.fmin(first, second) - high).max(axis=2)
    # A chord strays by an eighth of the second difference. Next to a gap that is nan, and counts as rough.
    rough = ~(bends <= 8 * _FLATNESS) & (lengths > _FLATNESS) & ~(beyond > bends)
    # The edge of a gap is sought only while the curve still moves: closer in, rounding errors take over.
    edge = np.isnan(first[..., 0]) != np.isnan(second[..., 0])
    return rough | (edge & ~(_either_side(lengths, 2) < 2 * _FLATNESS)), lengths


def _either_side(values: np.ndarray, apart: int) -> np.ndarray:
    """The larger of each two values that are `apart` columns apart, after padding each row with nan."""
    padded = np.full((len(values), values.shape[1] + 2), np.nan)
    padded[:, 1:-1] = values
    return np.fmax(padded[:, :-apart], padded[:, apart:])
